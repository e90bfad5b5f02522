/* Stimulus: values that the user puts on the wires of machines, chests, constants and mods' entities. */
#ifndef CMB_RUN_STIMULUS_H
#define CMB_RUN_STIMULUS_H

#include "circuit/readings.h"
#include "run/sim.h"

/* Has the value on the wires of that unit in tile (x, y) at its tick, which is the present one or later.
 * Fails, saying why, unless the unit's settings emit it. */
bool cmb_sim_supply(cmb_sim *sim, cmb_stimulus stimulus, int64_t x, int64_t y, cmb_diags *diags);
/* Whether the entity is set to read that signal in pulses, as a belt can be. */
bool cmb_sim_reads_in_pulses(const cmb_sim *sim, cmb_site site, cmb_signal signal);
/* Moves the site from a machine or a mod's entity to its reading, which may have to be added. */
bool cmb_sim_find_source(cmb_sim *sim, cmb_site *site, cmb_diags *diags);
/* What the entity puts on its wires: for a machine its reading, and not its state. */
void cmb_sim_emitted(cmb_sim *sim, cmb_site site, cmb_set *out);
/* The value that was last supplied for good, or that a source holds, whether or not it is emitted. */
int32_t cmb_sim_supplied(const cmb_sim *sim, cmb_site site, cmb_signal signal);

/* Makes machines of the chests that are set to do more than emit their contents, which they keep: of that
 * unit, or for CMB_NONE of all. On a grid only empty chests change. */
bool cmb_sim_wake_chests(cmb_sim *sim, uint32_t only, cmb_diags *diags);
/* The signal that a rail signal does not emit while it is closed, or CMB_SIGNAL_NONE. */
cmb_signal cmb_machine_silenced_signal(const cmb_machine *machine);

/* Gives a copy of the circuit, in place of its readings, what they emit now and all stimulus to come, counted
 * from the present tick. Only that of the first tile is kept. */
void cmb_sim_copy_stimuli(cmb_sim *sim, cmb_circuit *copy);

/* The rest is for the simulation itself, and leaves no trace in its history. */

void cmb_stimulus_apply(cmb_sim *sim, const cmb_press *press);
/* After a machine or its reading was edited: withholds what it no longer emits, and lets out what it does
 * again. */
void cmb_stimulus_refit(cmb_sim *sim, cmb_site machine);
/* After a change of shape: what was to come for a chest that is now a machine goes to its reading, and that
 * for a destroyed unit goes. */
void cmb_stimulus_follow_shape(cmb_sim *sim);

#endif
