/* Running a simulation to look at other ticks, unseen by its recordings. */
#ifndef CMB_WORKSPACE_EXCURSION_H
#define CMB_WORKSPACE_EXCURSION_H

#include "run/history.h"

typedef struct cmb_excursion {
    cmb_sim *sim;
    int64_t present;
    CMB_LIST(cmb_hook) observers;
} cmb_excursion;

cmb_excursion cmb_excursion_start(cmb_sim *sim);
/* Comes back to the tick at which it started, which takes history if the simulation has run past that. */
bool cmb_excursion_end(cmb_excursion *excursion, cmb_diags *diags);

#endif
