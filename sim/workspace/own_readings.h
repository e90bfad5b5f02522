/* Readings that follow from a machine's own state. */
#ifndef CMB_WORKSPACE_OWN_READINGS_H
#define CMB_WORKSPACE_OWN_READINGS_H

#include <jansson.h>

#include "run/sim.h"

/* Supplies the ingredients of fixed recipes now, and those of a recipe that is set from the wires whenever it
 * changes. The data must outlive the simulation's runs. */
bool cmb_sim_follow_recipes(cmb_sim *sim, json_t *game_data, cmb_diags *diags);
/* Keeps a rail signal from reading green while its condition closes it. */
void cmb_sim_follow_rail_signals(cmb_sim *sim);

#endif
