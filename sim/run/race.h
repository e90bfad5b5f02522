/* How `auto` runs an open board. The lattice engine is quicker on chaos and hashlife on all that repeats, and
 * only trying tells which a pattern is. So the lattice engine runs, and now and then hashlife gets a trial on
 * a copy, with a stake of work to lose. docs/internals/hashlife.md explains the sums. */
#ifndef CMB_RUN_RACE_H
#define CMB_RUN_RACE_H

#include "engine/engine.h"

struct cmb_sim;

/* All zeros is a race that has not begun. */
typedef struct cmb_race {
    double work;           /* of the lattice engine so far; see cmb_rival */
    double chunk_tick;     /* its work for a tick of one chunk */
    double tick_work;      /* and of late, for a tick of the whole board */
    double middle, growth; /* the tick around which that was, and the power of the time by which it grows */
    double learning;       /* the work that hashlife was expected to need, at the last look */
    double next_trial;     /* the lattice engine's work from which one is due */
    double last_stake;
    double staked;        /* the work of all trials */
    double before_kernel; /* that of hashlife while it had the board */
    /* Between the trials of one run, hashlife keeps what it has learnt, and the state of an earlier tick. */
    cmb_engine *hashlife;
    int64_t hashlife_tick; /* or -1 if it has no state yet */
    uint64_t revision;     /* the simulation's, to which that belongs */
} cmb_race;

void cmb_race_free(cmb_race *race);
/* The cell of a table starts on hashlife, unless loading its board there costs more than a kernel would. */
void cmb_race_before_settling(struct cmb_sim *sim);
/* Does what the engine's run() does, except that it may end early, and on another engine. */
cmb_outcome cmb_race_run(struct cmb_sim *sim, cmb_run *run, cmb_diags *diags);

#endif
