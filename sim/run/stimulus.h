/* Stimulus: values that the user puts on the wires of machines, chests, constants and mods' entities. */
#ifndef CMB_RUN_STIMULUS_H
#define CMB_RUN_STIMULUS_H

#include "circuit/readings.h"
#include "run/sim.h"

/* Has the value on the wires of that unit in tile (x, y) at its tick, which is the present one or later.
 * Fails, saying why, unless the unit's settings emit it. */
bool cmb_sim_supply(cmb_sim *sim, cmb_stimulus stimulus, int64_t x, int64_t y, cmb_diags *diags);
/* Moves the site from a machine or a mod's entity to its reading, which may have to be added. */
bool cmb_sim_find_source(cmb_sim *sim, cmb_site *site, cmb_diags *diags);
/* What the entity puts on its wires: for a machine its reading, and not its state. */
void cmb_sim_emitted(cmb_sim *sim, cmb_site site, cmb_set *out);
/* The value that was last supplied for good, or that a source holds, whether or not it is emitted. */
int32_t cmb_sim_supplied(const cmb_sim *sim, cmb_site site, cmb_signal signal);

/* Gives a copy of the circuit, in place of its readings, what they emit now and all stimulus to come, counted
 * from the present tick. Only that of the first tile is kept. */
void cmb_sim_copy_stimuli(cmb_sim *sim, cmb_circuit *copy);

/* The rest is for the simulation itself, and leaves no trace in its history. */

void cmb_stimulus_apply(cmb_sim *sim, const cmb_press *press);
/* After a machine or its reading was edited: withholds what it no longer emits, and lets out what it does
 * again. */
void cmb_stimulus_refit(cmb_sim *sim, cmb_site machine);

#endif
