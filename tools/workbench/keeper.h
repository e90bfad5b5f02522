/* Takes the history's checkpoints of a large board in a child, since they would hold the page up. */
#ifndef COMBSIM_WORKBENCH_KEEPER_H
#define COMBSIM_WORKBENCH_KEEPER_H

#include "run/sim.h"
#include "workbench/child.h"

/* Starts a checkpoint if one is due, or hands over one that is ready. */
void wb_keeper_work(wb_child *keeper, cmb_sim *sim);
/* Drops the one that is under way, before the bench turns to another simulation. */
void wb_keeper_stop(wb_child *keeper);

#endif
