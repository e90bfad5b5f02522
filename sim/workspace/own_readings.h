/* Readings that follow from a machine's own state. */
#ifndef CMB_WORKSPACE_OWN_READINGS_H
#define CMB_WORKSPACE_OWN_READINGS_H

#include <jansson.h>

#include "run/sim.h"

/* Supplies the ingredients of fixed recipes. If a recipe is set from the wires, the simulation keeps the
 * data. */
bool cmb_sim_take_recipes(cmb_sim *sim, json_t *game_data, cmb_diags *diags);
/* From now on, ingredients change with a recipe that is set from the wires, and a rail signal does not read
 * green while its condition closes it. */
void cmb_sim_follow_own_readings(cmb_sim *sim);

#endif
