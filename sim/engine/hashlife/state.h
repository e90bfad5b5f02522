/* The engine's state, shared by its parts. */
#ifndef CMB_HASHLIFE_STATE_H
#define CMB_HASHLIFE_STATE_H

#include "engine/hashlife/move.h"
#include "engine/observe.h"
#include "engine/tile_tree.h"

typedef struct cmb_hashlife {
    cmb_engine base;
    cmb_nodes nodes;
    cmb_mover mover;
    /* Its tiles have their outputs, unless it is packed. Then they follow from `before`, which is one pass
     * earlier, and are worked out only if someone asks. Otherwise that has a root of 0. */
    cmb_plane plane, before;
    const volatile sig_atomic_t *interrupt;
    size_t memory, budget; /* what the user allows, and what the nodes may take of that */
    size_t kept;           /* bytes in use after the last collection */
    bool timed_edits;      /* some tile has been given a `time` or `random` selector */

    /* The tiles last read, since callers ask for one area unit by unit. A root of 0 is none. */
    CMB_LIST(cmb_tile) seen;
    cmb_plane seen_plane;
    cmb_rect seen_area;
} cmb_hashlife;

/* run.c */
/* For a move that must not fail. */
void cmb_hashlife_move(cmb_hashlife *hashlife, cmb_plane *plane, int move);
cmb_outcome cmb_hashlife_run(cmb_engine *engine, cmb_run *run, cmb_diags *diags);
/* Unpacks the engine's plane, if need be. */
void cmb_hashlife_unpack(cmb_hashlife *hashlife);
/* Keeps the engine's planes, and `other` unless that is NULL. */
void cmb_hashlife_collect(cmb_hashlife *hashlife, cmb_plane *other);

/* hashlife.c: gives every tile the settings that the world has for it. */
void cmb_hashlife_refresh_settings(cmb_engine *engine);

/* exchange.c */
/* Replaces `planes` with one unit's outputs in these tiles. */
void cmb_hashlife_read_outputs(cmb_hashlife *hashlife, uint32_t unit, const cmb_tile *tiles, size_t count,
                               cmb_planes *planes);
/* The reverse: numbers the set that the planes give each tile, and stores those `pitch` apart. */
void cmb_hashlife_add_sets(cmb_hashlife *hashlife, const cmb_planes *planes, size_t count, uint32_t *sets,
                           size_t pitch);
bool cmb_hashlife_read_wire_plane(cmb_engine *engine, uint32_t wire, cmb_signal signal, cmb_rect area,
                                  int32_t *values);
void cmb_hashlife_regions(cmb_engine *engine, cmb_rects *chunks);
void cmb_hashlife_read_tree(cmb_engine *engine, cmb_tile_tree *tiles);
void cmb_hashlife_write_tree(cmb_engine *engine, const cmb_tile_tree *from);
void cmb_hashlife_read_cells(cmb_engine *engine, bool shown_only, cmb_quadtree *cells);
void cmb_hashlife_hold_cells(cmb_engine *engine, const cmb_quadtree *cells);

#endif
