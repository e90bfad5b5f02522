/* How `auto` runs an open board. The lattice engine is quicker on chaos and hashlife on all that repeats, and
 * only trying tells which a pattern is. So the lattice engine runs, and now and then hashlife gets a trial on
 * a copy, with a stake of work to lose. docs/hashlife.md explains the sums. */
#ifndef CMB_RUN_RACE_H
#define CMB_RUN_RACE_H

#include "engine/engine.h"

struct cmb_sim;

/* All zeros is a race that has not begun. */
typedef struct cmb_race {
    cmb_rival lattice;
    double tick_work;          /* what a tick has cost the lattice engine of late */
    double next_trial;         /* the lattice engine's work from which one is due */
    double last_stake, staked; /* on the last trial that was due, and on all that were held */
    /* The cells with which the simulation began, until anything is edited. Loading them again is far
     * quicker than copying every output. */
    cmb_board first_cells;
    uint64_t first_revision;
} cmb_race;

/* Call this once a new simulation has been loaded with these cells. */
void cmb_race_keep_cells(struct cmb_sim *sim, const cmb_board *cells);
/* Does what the engine's run() does, except that it may end early, and on another engine. */
cmb_outcome cmb_race_run(struct cmb_sim *sim, cmb_run *run, cmb_diags *diags);

#endif
