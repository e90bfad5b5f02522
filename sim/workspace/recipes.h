/* With the game's data, a machine that reads its ingredients needs nobody to supply them. */
#ifndef CMB_WORKSPACE_RECIPES_H
#define CMB_WORKSPACE_RECIPES_H

#include <jansson.h>

#include "run/sim.h"

/* Supplies those of fixed recipes now, and those of a recipe that is set from the wires whenever it changes.
 * The data must outlive the simulation's runs. */
bool cmb_sim_follow_recipes(cmb_sim *sim, json_t *game_data, cmb_diags *diags);

#endif
