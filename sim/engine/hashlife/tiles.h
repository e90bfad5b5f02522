/* The states of single tiles, each kept once under a number, and what follows from a neighbourhood of them.
 */
#ifndef CMB_HASHLIFE_TILES_H
#define CMB_HASHLIFE_TILES_H

#include <stddef.h>

#include "circuit/evaluate.h"
#include "engine/hashlife/cone.h"
#include "engine/hashlife/tuples.h"

typedef uint32_t cmb_tile;

/* The words of a tile. */
typedef enum cmb_tile_word {
    CMB_TILE_VARIANT, /* its units' settings, or CMB_WALL beyond an edge */
    CMB_TILE_NOTE,    /* see below; in the answer to a query about cells, the number of its `states` */
    CMB_TILE_OUTPUTS, /* a set for each unit, or 0 in mid-jump, where only the outlets are kept */
    CMB_TILE_OUTLETS, /* a set for each outlet, from here on */
} cmb_tile_word;

enum { CMB_WALL = 0 };
/* A watching tile tests the stop conditions at each tick, and once one holds, keeps its number for good.
 * A pack has other words after this one; see packs.h. */
enum {
    CMB_UNWATCHED,
    CMB_CORE_ONLY,
    CMB_PACK,
    CMB_WATCHING,
    CMB_FIRST_STOP,
    CMB_FIRST_STATES = CMB_FIRST_STOP
};

/* What a collection starts afresh. Set 0 is the empty one. */
typedef struct cmb_tile_tables {
    cmb_tuples sets, outputs, tiles;
    cmb_tuples answers; /* a query with all that it reads, and attached to it the tile that results */
} cmb_tile_tables;

typedef struct cmb_tiles {
    const cmb_world *world;
    cmb_cone cone;
    size_t unit_count, length; /* of a tile, in words */
    cmb_tile_tables tables;
    cmb_index variants; /* of arrays of settings, numbered from 1 */
    cmb_index states;   /* of arrays with a state for each of a tile's cells */

    /* Scratch space. */
    cmb_evaluator evaluator;
    cmb_set wires[2], output, *outlets;
    uint32_t *words, *outputs, *question;
    const cmb_settings **settings;
} cmb_tiles;

void cmb_tiles_init(cmb_tiles *tiles, const cmb_world *world);
void cmb_tiles_free(cmb_tiles *tiles);
void cmb_tile_tables_free(cmb_tile_tables *tables);
size_t cmb_tiles_bytes(const cmb_tiles *tiles);
/* Carries a tile over from tables that a collection has replaced. */
cmb_tile cmb_tiles_adopt(cmb_tiles *tiles, cmb_tile_tables *old, cmb_tile tile);

uint32_t cmb_tiles_add_set(cmb_tiles *tiles, const cmb_set *set);
/* Borrowed until the next set is added. */
cmb_set cmb_tiles_set(const cmb_tiles *tiles, uint32_t set);

/* The settings that the world gives the tile at (x, y). */
uint32_t cmb_tiles_variant_at(cmb_tiles *tiles, int64_t x, int64_t y);
/* Those of a tile without edits, whose cells are held in that state if the world is held. */
uint32_t cmb_tiles_plain_variant(cmb_tiles *tiles, uint8_t state);
/* The same with a state for each cell, in rows that are `pitch` apart, against the held board's background.
 */
uint32_t cmb_tiles_held_variant(cmb_tiles *tiles, const uint8_t *cells, size_t pitch);

/* A tile before any tick has run. */
cmb_tile cmb_tile_initial(cmb_tiles *tiles, uint32_t variant);
/* Takes the sets in `outlets`, and leaves them empty. */
cmb_tile cmb_tile_of_outlets(cmb_tiles *tiles, uint32_t variant, uint32_t note);
/* For the variant or the note. */
cmb_tile cmb_tile_with(cmb_tiles *tiles, cmb_tile tile, cmb_tile_word word, uint32_t value);
/* Without its outputs, and if `core_only`, without the outlets outside the core. */
cmb_tile cmb_tile_stripped(cmb_tiles *tiles, cmb_tile tile, bool core_only);
/* `sets` has one for each unit. */
cmb_tile cmb_tile_with_outputs(cmb_tiles *tiles, cmb_tile tile, const uint32_t *sets);
cmb_tile cmb_tile_with_output(cmb_tiles *tiles, cmb_tile tile, uint32_t unit, uint32_t set);
/* `tile` points into rows that are `pitch` apart, and that extend as far as the query's taps. */
cmb_tile cmb_tile_answer(cmb_tiles *tiles, cmb_query query, const cmb_tile *tile, ptrdiff_t pitch);

static inline uint32_t cmb_tile_get(const cmb_tiles *tiles, cmb_tile tile, size_t word)
{
    return cmb_tuple_words(&tiles->tables.tiles, tile)[word];
}

static inline uint32_t cmb_tile_output(const cmb_tiles *tiles, cmb_tile tile, uint32_t unit)
{
    uint32_t outputs = cmb_tile_get(tiles, tile, CMB_TILE_OUTPUTS);

    return outputs ? cmb_tuple_words(&tiles->tables.outputs, outputs)[unit] : 0;
}

#endif
