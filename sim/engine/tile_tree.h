/* Every unit's output on an open board, as a quadtree, so that a regular board of any size stays small. */
#ifndef CMB_ENGINE_TILE_TREE_H
#define CMB_ENGINE_TILE_TREE_H

#include "engine/engine.h"

struct cmb_tile_tree {
    cmb_quadtree tree; /* centred on (0, 0). Its leaves are kinds of tile, of which 0 is the background */
    size_t kind_count, unit_count;
    cmb_planes *outputs; /* by unit, with a value for each kind */
};

/* Leaves it without kinds. */
void cmb_tile_tree_init(cmb_tile_tree *tiles, size_t unit_count);
void cmb_tile_tree_free(cmb_tile_tree *tiles);
/* The state of any engine's open board. `twins` says of each unit whether its output is sure to be that of
 * the one before. An interruption leaves it unfinished. */
void cmb_engine_read_tree(cmb_engine *engine, const bool *twins, cmb_tile_tree *tiles,
                          const cmb_engine_options *options);
/* Gives a new engine that state. One that keeps no tree gets it chunk by chunk, unless that would take
 * more than the options' memory, in which case the result is false. An interruption leaves it unfinished. */
bool cmb_engine_write_tree(cmb_engine *engine, const cmb_tile_tree *tiles, const cmb_engine_options *options);

#endif
