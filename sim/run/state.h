/* Every unit's output in every tile, packed, in a form that belongs to no engine. It carries state
 * between engines, into checkpoints and into snapshots, so its layout is part of the snapshot format. */
#ifndef CMB_RUN_STATE_H
#define CMB_RUN_STATE_H

#include "engine/observe.h"

/* All zeros is empty. `bytes` holds, as varints (signed ones zigzagged):
 *
 *   area:   x, y, width, height, then `unit_count` units; a width of 0 is the background of all other tiles
 *   unit:   0 for "as the unit before", else 1 + its number of planes, then those
 *   plane:  the signal's place in `signals`, the least value, a bit width, then each tile's excess
 *           over the least in that many bits, lowest first, padded to a byte
 *
 * An open board may instead be one tree (see engine/tile_tree.h):
 *
 *   tree:   0, 0, 0, 1, the number of kinds, `unit_count` units with a tile for each kind, then nodes
 *   node:   its level and four parts: kinds at level 1, else 0 or how many nodes back. The last is the root
 */
typedef struct cmb_state {
    size_t unit_count;
    CMB_LIST(cmb_signal) signals;
    cmb_text bytes;
} cmb_state;

void cmb_state_capture(cmb_state *state, cmb_engine *engine);
/* The engine must be new, and may have further units. Fails if the bytes do not fit its world, or if they
 * are a tree that it would need more than `memory` to spread out. */
bool cmb_state_restore(const cmb_state *state, cmb_engine *engine, size_t memory, cmb_diags *diags);
/* Both in turn. It also fails on an interruption. */
bool cmb_state_copy(cmb_engine *to, cmb_engine *from, const cmb_engine_options *options, cmb_diags *diags);
bool cmb_state_is_tree(const cmb_state *state);
void cmb_state_free(cmb_state *state);

#endif
