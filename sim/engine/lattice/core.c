/* Running with the core alone.
 *
 * Some wires of a cell only carry work in progress: once its state wires have stood still for a few ticks,
 * they follow from those. The other wires are the core. A routine that derives the former on the fly takes
 * the core through a whole generation, and is far smaller than the ticks that it stands for, since most of
 * those compute what the one before did. It needs no proof beforehand. The engine enters the core only if
 * deriving gives back the present board, and each pass checks that the next derivation will hold too. */
#include "engine/lattice/state.h"

enum {
    /* Entering and leaving cost about this many ticks of every block. */
    ENTRY_TICKS = 24,
    /* So little of a run's future counts towards making a routine, since its board may fall quiet. */
    FORESEEN_TICKS = 512,
    FIRST_PATIENCE = 64,
};

void cmb_core_init(cmb_core *core, const cmb_circuit *circuit)
{
    *core = (cmb_core){.patience = FIRST_PATIENCE};
    cmb_wire_roles_init(&core->roles, circuit);
}

static bool would_pay(const cmb_lattice *lattice, int64_t ticks)
{
    const cmb_routine *tick = lattice->routines[CMB_ROUTINE_TICK];
    double present = (double)lattice->store.present_count + 1;
    double busy = lattice->restless ? present : (double)lattice->blocks_changed + 1;

    return tick->stride > 1 && ticks > lattice->base.world->circuit->cell.period &&
           (lattice->minimises_at_once || busy * (double)ticks > present * ENTRY_TICKS) &&
           (lattice->routines[CMB_ROUTINE_CORE] ||
            cmb_lattice_is_hot(lattice, busy * (double)CMB_MIN(ticks, FORESEEN_TICKS)));
}

static bool has_quicker_routine(cmb_lattice *lattice)
{
    if (!cmb_lattice_compile(lattice, CMB_ROUTINE_CORE, true, NULL))
        return false;
    const cmb_routine *core = lattice->routines[CMB_ROUTINE_CORE];

    return core->stride > 1 && core->work < (size_t)core->ticks * lattice->routines[CMB_ROUTINE_TICK]->work &&
           cmb_lattice_compile(lattice, CMB_ROUTINE_DERIVE, false, NULL);
}

static cmb_step_result derive(cmb_lattice *lattice, bool only_looks)
{
    lattice->restless = true;
    cmb_step_result result =
        cmb_lattice_step(lattice, (cmb_step_request){lattice->routines[CMB_ROUTINE_DERIVE], .passes = 1,
                                                     .only_looks = only_looks});

    lattice->restless = true;
    return result;
}

static void put_off(cmb_lattice *lattice)
{
    lattice->core.failed_tries = 0;
    lattice->core.next_try = lattice->age + lattice->core.patience;
    lattice->core.patience = CMB_MIN(2 * lattice->core.patience, INT32_MAX);
}

/* The core is enough at one tick of each generation, if at all, so each is tried in turn. */
bool cmb_core_try(cmb_lattice *lattice, int64_t ticks)
{
    cmb_core *core = &lattice->core;
    int period = lattice->base.world->circuit->cell.period;

    if (core->roles.depth == 0 || core->refused || lattice->age < core->next_try ||
        !would_pay(lattice, ticks))
        return false;
    core->refused = !has_quicker_routine(lattice);
    if (core->refused)
        return false;
    if (core->failed_tries == 0 && core->phase_is_known && lattice->age % period != core->phase)
        return true;
    cmb_step_result result = derive(lattice, true);

    core->entered = core->phase_is_known = !result.changes && !result.escaped && !result.too_big;
    core->phase = (int)(lattice->age % period);
    core->failed_tries = core->entered ? 0 : core->failed_tries + 1;
    if (core->failed_tries > period)
        put_off(lattice);
    return core->failed_tries > 0;
}

/* Without the tick before, neither compiling nor a step of one pass is refused. */
void cmb_core_leave(cmb_lattice *lattice, bool failed)
{
    cmb_core *core = &lattice->core;

    if (core->entered && failed)
        put_off(lattice);
    while (core->stale && cmb_lattice_compile(lattice, CMB_ROUTINE_DERIVE, false, NULL) &&
           !derive(lattice, false).taken)
        cmb_lattice_widen(lattice, CMB_ROUTINE_DERIVE, 0, NULL);
    core->entered = core->stale = false;
}
