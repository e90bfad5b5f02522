/* The SAT solver: CaDiCaL, or the slower PicoSAT where there is none, as on Ubuntu 22.04.
 * A clause ends with the literal 0. Solving gives 10 for satisfiable and 20 for unsatisfiable. */
#ifndef CMB_CELL_SOLVER_H
#define CMB_CELL_SOLVER_H

#ifdef CMB_PICOSAT
#include <picosat/picosat.h>

#define cmb_solver_free picosat_reset
#define cmb_solver_add picosat_add
#define cmb_solver_assume picosat_assume
#define cmb_solver_value picosat_deref

static inline void *cmb_solver_new(void *context, int (*gives_up)(void *context))
{
    PicoSAT *solver = picosat_init();

    picosat_set_global_default_phase(solver, 0);
    picosat_set_interrupt(solver, context, gives_up);
    return solver;
}

static inline int cmb_solver_solve(void *solver, int conflict_limit)
{
    enum { DECISIONS_A_CONFLICT = 4 };

    return picosat_sat(solver, conflict_limit ? conflict_limit * DECISIONS_A_CONFLICT : -1);
}
#else
#include <ccadical.h>

#define cmb_solver_free ccadical_release
#define cmb_solver_add ccadical_add
#define cmb_solver_assume ccadical_assume
#define cmb_solver_value ccadical_val

static inline void *cmb_solver_new(void *context, int (*gives_up)(void *context))
{
    CCaDiCaL *solver = ccadical_init();

    ccadical_set_option(solver, "quiet", 1);
    /* Guessing "false" first, and nothing else, makes for sparse patterns. */
    ccadical_set_option(solver, "phase", 0);
    ccadical_set_option(solver, "forcephase", 1);
    ccadical_set_option(solver, "lucky", 0);
    ccadical_set_terminate(solver, context, gives_up);
    return solver;
}

static inline int cmb_solver_solve(void *solver, int conflict_limit)
{
    if (conflict_limit)
        ccadical_limit(solver, "conflicts", conflict_limit);
    return ccadical_solve(solver);
}
#endif

#endif
