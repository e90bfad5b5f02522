/* Reading and changing the tiles of a plane. A change makes new nodes, so older planes stay as they were. */
#ifndef CMB_HASHLIFE_PLANE_H
#define CMB_HASHLIFE_PLANE_H

#include "engine/hashlife/nodes.h"
#include "engine/hashlife/packs.h"

typedef cmb_tile cmb_tile_change(cmb_tiles *tiles, cmb_tile tile, void *context);

cmb_plane cmb_plane_uniform(cmb_nodes *nodes, cmb_tile tile);
/* The same plane with a root of at least that level, or one that holds the area, or the smallest. */
cmb_plane cmb_plane_pad(cmb_nodes *nodes, cmb_plane plane, int level);
cmb_plane cmb_plane_trim(cmb_nodes *nodes, cmb_plane plane);

/* `tiles` is the area row by row. */
void cmb_plane_read(const cmb_nodes *nodes, cmb_plane plane, cmb_rect area, cmb_tile *tiles);
cmb_plane cmb_plane_write(cmb_nodes *nodes, cmb_plane plane, cmb_rect area, const cmb_tile *tiles);
/* The same for a single node, whose rows lie `pitch` apart. */
void cmb_square_read(const cmb_nodes *nodes, uint32_t node, cmb_tile *tiles, size_t pitch);
uint32_t cmb_square_make(cmb_nodes *nodes, int level, const cmb_tile *tiles, size_t pitch);

/* Changes every tile, the background too. The cost follows the distinct squares, not the area. */
cmb_plane cmb_plane_map(cmb_nodes *nodes, cmb_plane plane, cmb_tile_change *change, void *context);
/* Keeps the grid's tiles, and puts `outside` everywhere else. */
cmb_plane cmb_plane_crop(cmb_nodes *nodes, cmb_plane plane, cmb_grid grid, cmb_tile outside);
/* A root of that level, filled with copies of the grid. */
uint32_t cmb_plane_repeat(cmb_nodes *nodes, cmb_plane plane, cmb_grid grid, int level);

/* In how many chunks two planes differ, up to UINT32_MAX. */
uint32_t cmb_plane_count_changes(cmb_nodes *nodes, cmb_plane a, cmb_plane b);

static inline int cmb_plane_level(const cmb_nodes *nodes, cmb_plane plane)
{
    return cmb_node_at(nodes, plane.root)->level;
}

/* The level of the squares that its tiles stand for. */
static inline int cmb_plane_scale(const cmb_nodes *nodes, cmb_plane plane)
{
    return cmb_tile_is_pack(&nodes->tiles, plane.background) ? CMB_PACK_LEVEL : 0;
}

#endif
