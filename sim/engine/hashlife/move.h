/* Moving a plane on in time, by Gosper's recursion: a square decides its own centre for as long as news
 * from outside cannot reach it, and each node remembers that result. */
#ifndef CMB_HASHLIFE_MOVE_H
#define CMB_HASHLIFE_MOVE_H

#include <setjmp.h>
#include <signal.h>

#include "engine/hashlife/plane.h"

/* A move is a query (cone.h) put to every tile, or what cmb_mover_jump() gives, or a change of form. Packing
 * needs a plane whose other wires follow from its core, and unpacking gives the core alone. */
enum { CMB_MOVE_STRIDES = CMB_QUERY_COUNT, CMB_MOVE_PACK = UINT8_MAX - 1, CMB_MOVE_UNPACK };

typedef enum cmb_move_result {
    CMB_MOVED,
    CMB_MOVE_FULL,
    CMB_MOVE_INTERRUPTED,
    CMB_MOVE_TOO_FAR,
    CMB_MOVE_OVERDUE,
    CMB_MOVE_UNSETTLED, /* the tiles keep only their cores or are packed, and somewhere that is not enough */
} cmb_move_result;

/* The work (see cmb_rival) of a node. */
enum { CMB_NODE_WORK = 170 };

typedef struct cmb_mover {
    cmb_nodes *nodes;
    cmb_packs packs;
    int tile_level; /* of the squares that decide one stride, and are computed tile by tile */
    bool packed;    /* the plane that is being moved */
    int base_level; /* where its recursion ends */
    cmb_tile unpacked[CMB_TILE_CODES]; /* or 0 */
    size_t pitch;
    uint64_t answer_work; /* in nodes, that a tile's tables add to each new answer */
    cmb_tile *sheets[2];  /* such a square before and after a tick, with a margin */

    /* A move is given up once the nodes take more than `budget` bytes, their work passes `most_work`, or
     * `interrupt` is set. What it has learnt stays, so trying again goes on from there. */
    size_t budget;
    uint64_t most_work;
    const volatile sig_atomic_t *interrupt;
    jmp_buf escape;
} cmb_mover;

void cmb_mover_init(cmb_mover *mover, cmb_nodes *nodes, const cmb_engine_options *options);
void cmb_mover_free(cmb_mover *mover);
/* Changes the plane only if it gives CMB_MOVED. */
cmb_move_result cmb_move(cmb_mover *mover, cmb_plane *plane, int move);

/* The move of 2^power strides, or for a packed plane of as many passes. Those that are shorter than a sheet
 * of packs allows have the numbers of the queries. */
static inline int cmb_mover_jump(const cmb_mover *mover, bool packed, int power)
{
    return CMB_MOVE_STRIDES + power - (packed ? mover->packs.power : 0);
}

/* The greatest n for which a move of 2^n strides is allowed. */
static inline int cmb_mover_longest(const cmb_mover *mover)
{
    return CMB_HIGHEST_ROOT - 1 - mover->tile_level;
}

#endif
