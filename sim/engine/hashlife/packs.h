/* Squares of 16 x 16 tiles as bit planes, which a kernel of the lattice engine's compiler moves on far sooner
 * than look-ups could. A pack takes the place of a tile, so a plane of packs is like any other, only smaller.
 *
 * A pack has the cell's fields and nothing else. That will do for an open board without edits, if the
 * cell's other wires follow from its state wires, or echo its state. */
#ifndef CMB_HASHLIFE_PACKS_H
#define CMB_HASHLIFE_PACKS_H

#include "engine/hashlife/tiles.h"
#include "engine/lattice/compile/plan.h"
#include "engine/lattice/kernel/kernel.h"

enum {
    CMB_PACK_LEVEL = 4,
    CMB_PACK_SIDE = 1 << CMB_PACK_LEVEL,
    CMB_PACK_TILES = CMB_PACK_SIDE * CMB_PACK_SIDE
};

/* A tile's bits in a pack, one from each plane. */
typedef uint8_t cmb_tile_code;
enum { CMB_MOST_PACK_PLANES = 8, CMB_TILE_CODES = 1 << CMB_MOST_PACK_PLANES };

typedef struct cmb_packs {
    cmb_tiles *tiles;
    cmb_vectors vectors;
    cmb_native native;
    bool tried;
    uint64_t *window; /* NULL unless the circuit can be packed, in which case the rest is set */

    uint32_t variant; /* of every tile */
    cmb_wire_roles roles;
    cmb_layout layout;
    cmb_tile_plan plan;
    cmb_kernel kernel;
    cmb_halo cone[CMB_PACK_SIDE + 1]; /* by passes */
    int ticks;                        /* of a pass */
    int power;                        /* four by four packs decide their centre for 2^power passes */
    double moves;
} cmb_packs;

void cmb_packs_init(cmb_packs *packs, cmb_tiles *tiles, const cmb_engine_options *options);
void cmb_packs_free(cmb_packs *packs);
/* Whether the circuit can be packed. The first call compiles it. */
bool cmb_packs_prepare(cmb_packs *packs);

/* Tiles go row by row. The result is 0 if one of them has more than a pack can hold. */
cmb_tile cmb_pack_of(cmb_packs *packs, const cmb_tile tiles[CMB_PACK_TILES]);
/* The pack whose top-left tile is bit `column` of word `row` in each plane. NULL is a plane of zeros. */
cmb_tile cmb_pack_of_planes(cmb_packs *packs, const uint64_t *const *planes, int column, int row);
void cmb_pack_read(const cmb_packs *packs, cmb_tile pack, cmb_tile_code codes[CMB_PACK_TILES]);
/* The tile, with its core and any echoes alone. */
cmb_tile cmb_packs_tile(cmb_packs *packs, cmb_tile_code code);

/* Makes so many passes over four by four packs, and gives the four in the centre. False if a wire leaves its
 * field's range, or the other wires cease to follow from the state. */
bool cmb_packs_move(cmb_packs *packs, const cmb_tile sheet[16], int passes, cmb_tile centre[4]);

static inline bool cmb_tile_is_pack(const cmb_tiles *tiles, cmb_tile tile)
{
    return cmb_tile_get(tiles, tile, CMB_TILE_NOTE) == CMB_PACK;
}

static inline int32_t cmb_code_value(const cmb_channel *channel, cmb_tile_code code)
{
    return code >> channel->plane & ((1 << channel->bits) - 1);
}

#endif
