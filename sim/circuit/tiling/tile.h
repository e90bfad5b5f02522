/* Repeating a blueprint as a player would stamp it: where a copy's pole lands on another's there is one
 * pole, with the wires of both. */
#ifndef CMB_CIRCUIT_TILING_TILE_H
#define CMB_CIRCUIT_TILING_TILE_H

#include "base/diag.h"
#include "circuit/world.h"

/* Whether it has positions, and does not yet say how its copies join: it is no cell, and has no wire that
 * leaves its tile. */
bool cmb_circuit_needs_tiling(const cmb_circuit *circuit);

/* The blueprint's snap-to-grid size, or zeros. */
cmb_point cmb_circuit_snap(const cmb_circuit *circuit);

/* Joins the wires of copies `pitch` apart; zeros take the blueprint's snap-to-grid size. The result is one
 * tile, whose wires reach its neighbours or span a row, a column or the board. Where no tile gives exactly
 * the networks of this grid, it is all the copies laid out flat, and is marked `flat`. A grid
 * without a size is endless. On failure the circuit may only be freed. */
bool cmb_circuit_tile(cmb_circuit *circuit, cmb_point pitch, cmb_grid grid, cmb_diags *diags);

#endif
