/* The switch of an exported board: off holds the pattern, and on runs it.
 *
 * The game cannot swap a unit's formula as the hold form does, so the switch reaches the same state by
 * adding to the cell's wires. First, enough units are gated (made to give a fixed output) to cut every
 * feedback loop, so that the held board settles from any state. Then each wire gets the difference between
 * what it would settle to and what the hold form gives. The gates open one tick before those corrections
 * end, so that the wires carry generation 0 for exactly one tick of the running cell. Nothing is put in a
 * signal's way, so a generation takes as long as before. */
#ifndef CMB_EXPORT_LAYOUT_SWITCH_H
#define CMB_EXPORT_LAYOUT_SWITCH_H

#include "base/diag.h"
#include "circuit/world.h"

#define CMB_SWITCH_NAME "switch"

/* Adds units to the world's cell, and edits that give them the board's pattern. `modern` allows condition
 * lists. `bus` gets the wire that reaches every cell. */
bool cmb_switch_add_to_cell(cmb_world *world, const cmb_board *board, bool modern, uint32_t *bus,
                            cmb_diags *diags);
/* Adds the switch itself, beside the top left of the repeated board. `bus` is a wire of that circuit.
 * Returns the switch's unit. */
uint32_t cmb_switch_add_to_board(cmb_circuit *board, uint32_t bus, const cmb_cell *cell);

#endif
