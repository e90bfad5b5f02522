/* One decider a cell, wired as in netlists/life-small-tile.net, for Factorio 2.0. */
#ifndef CMB_CELL_GENERATE_TILE_H
#define CMB_CELL_GENERATE_TILE_H

#include "read/rule.h"

/* Writes the netlist if the rule has two states and looks no further than the eight cells around. Otherwise
 * it writes nothing, and returns false. */
bool cmb_generate_tile(cmb_text *out, const cmb_rule *rule);

#endif
