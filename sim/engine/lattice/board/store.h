/* The board's state: the layout's planes in blocks of 64 x 64 tiles. A block that is not there is like
 * the background, in which all tiles are alike, so memory follows what has happened and not the grid.
 *
 * Only wires are kept. A unit's output is worked out when asked for, from the wires of the tick before,
 * so the store also remembers those of each block that has changed since. */
#ifndef CMB_LATTICE_STORE_H
#define CMB_LATTICE_STORE_H

#include "engine/lattice/compile/layout.h"

enum {
    CMB_BLOCK = 64, /* a block is, for each plane, this many words */
    CMB_GROUP_COLUMNS = 8,
    CMB_GROUP_ROWS = 4,
    CMB_GROUP_BLOCKS = CMB_GROUP_COLUMNS * CMB_GROUP_ROWS,
    CMB_GROUP_WIDTH = CMB_GROUP_COLUMNS * CMB_BLOCK,
    CMB_GROUP_HEIGHT = CMB_GROUP_ROWS * CMB_BLOCK,
};

typedef enum cmb_epoch { CMB_NOW, CMB_BEFORE } cmb_epoch;

/* A bit for each block of a group, row by row. */
typedef uint32_t cmb_block_mask;

/* The head of a `for` loop over the positions of the bits that are set. */
#define CMB_BITS_OF(bit, mask)                            \
    uint32_t rest_ = (mask), bit;                         \
    rest_ && ((bit) = (uint32_t)__builtin_ctz(rest_), 1); \
    rest_ &= rest_ - 1

/* Tiles of one block. */
typedef struct cmb_box {
    uint8_t x, y, width, height;
} cmb_box;

/* Neighbouring blocks, which are looked up and scheduled together. */
typedef struct cmb_block_group {
    int64_t x, y; /* its top-left tile */
    uint64_t *now[CMB_GROUP_BLOCKS], *before[CMB_GROUP_BLOCKS];
    cmb_block_mask present; /* `now` is not NULL */
    cmb_block_mask kept;    /* `before` counts, even if it is NULL; otherwise it was as `now` is */
    cmb_block_mask changed; /* by the last step or since, within `changes` */
    cmb_box changes[CMB_GROUP_BLOCKS];
    cmb_block_mask awake; /* the next step must compute these, within `awake_area` */
    cmb_rect awake_area;

    bool lively;
    size_t position;               /* in `groups` */
    struct cmb_block_group *chain; /* the next in its bucket */
} cmb_block_group;

typedef struct cmb_store {
    cmb_grid grid;
    cmb_rect domain; /* the tiles whose wires can be driven. Bits of blocks beyond it mean nothing */
    cmb_layout layouts[2];
    uint64_t *backgrounds[2], *zeros[2]; /* `zeros` has 0 on every channel */
    bool has_before;
    bool before_is_stale; /* its layout or background is not the present one */

    CMB_LIST(cmb_block_group *) groups;
    CMB_LIST(cmb_block_group *) lively; /* those that may have a block kept, changed or awake */
    cmb_block_group **buckets;
    size_t bucket_count;
    CMB_LIST(uint64_t *) spare; /* blocks of the present layout's size */
    size_t present_count;
} cmb_store;

/* The part of a run of tiles that lies in one block, or outside the domain. */
typedef struct cmb_stretch {
    int64_t at; /* where it starts, after wrapping */
    int length;
    bool outside;
} cmb_stretch;

/* `margin` is how far beyond a dead edge wires are driven. */
void cmb_store_init(cmb_store *store, cmb_grid grid, int margin);
void cmb_store_free(cmb_store *store);
/* Gives an epoch the present layout and background of `from`. */
void cmb_store_copy_background(cmb_store *store, cmb_epoch epoch, const cmb_store *from);
/* Merges the changes into the layout. Values stay as they are, so they must fit. */
void cmb_store_change_layout(cmb_store *store, const cmb_channel *changes, size_t count);

/* The group that holds a tile: NULL if there is none, or made on demand and listed as lively. */
cmb_block_group *cmb_store_find_group(const cmb_store *store, int64_t x, int64_t y);
cmb_block_group *cmb_store_stir_group(cmb_store *store, int64_t x, int64_t y);
/* Drops from the lively list those with nothing changed or awake, and frees those that are empty. */
void cmb_store_prune(cmb_store *store);

/* The block that holds a tile, or the background. `recent` may save a look-up, and starts as NULL. */
const uint64_t *cmb_store_block(const cmb_store *store, cmb_epoch epoch, int64_t x, int64_t y,
                                const cmb_block_group **recent);
/* The block that holds `area`, for changing those tiles between ticks. */
uint64_t *cmb_store_edit_block(cmb_store *store, cmb_rect area);
/* For changing every tile that no block holds. */
uint64_t *cmb_store_edit_background(cmb_store *store);

/* Its contents are arbitrary. */
uint64_t *cmb_store_take_block(cmb_store *store);
void cmb_store_recycle_block(cmb_store *store, uint64_t *block);
/* Makes `next`, or the background if that is NULL, a group's block. */
void cmb_store_replace_block(cmb_store *store, cmb_block_group *group, uint32_t block, uint64_t *next);
/* Forgets the tick before. With `remember`, the present state takes its place from now on. */
void cmb_store_turn_over(cmb_store *store, bool remember);

static inline size_t cmb_store_block_bytes(const cmb_store *store)
{
    return (size_t)store->layouts[CMB_NOW].stored_planes * CMB_BLOCK * sizeof(uint64_t);
}

static inline uint32_t cmb_block_number(int64_t x, int64_t y)
{
    return (uint32_t)((y & (CMB_GROUP_HEIGHT - 1)) / CMB_BLOCK * CMB_GROUP_COLUMNS +
                      (x & (CMB_GROUP_WIDTH - 1)) / CMB_BLOCK);
}

static inline cmb_rect cmb_block_rect(const cmb_block_group *group, uint32_t block)
{
    return (cmb_rect){group->x + block % CMB_GROUP_COLUMNS * CMB_BLOCK,
                      group->y + block / CMB_GROUP_COLUMNS * CMB_BLOCK, CMB_BLOCK, CMB_BLOCK};
}

/* The box around the set bits of `count` rows, of which the first is row `top`. Empty if there are none.
 * `columns` has the bits that are set in any. */
static inline cmb_box cmb_box_within(const uint64_t *rows, int top, int count, uint64_t columns)
{
    int first = 0;

    if (!columns)
        return (cmb_box){0};
    while (!rows[first])
        first++;
    while (!rows[count - 1])
        count--;
    int west = __builtin_ctzll(columns), east = 64 - __builtin_clzll(columns);

    return (cmb_box){(uint8_t)west, (uint8_t)(top + first), (uint8_t)(east - west), (uint8_t)(count - first)};
}

static inline cmb_box cmb_box_around(const uint64_t rows[CMB_BLOCK])
{
    uint64_t columns = 0;

    for (int row = 0; row < CMB_BLOCK; row++)
        columns |= rows[row];
    return cmb_box_within(rows, 0, CMB_BLOCK, columns);
}

/* `count` bits from bit `first` on; there is at least one. */
static inline uint64_t cmb_bit_run(int64_t first, int64_t count)
{
    return UINT64_MAX >> (64 - count) << (first & 63);
}

static inline cmb_stretch cmb_stretch_from(int64_t at, int64_t most, int64_t start, int64_t size,
                                           cmb_edge edge)
{
    bool outside = edge != CMB_EDGE_OPEN && (at < start || at >= start + size);

    most = CMB_MIN(most, CMB_BLOCK);
    if (outside && edge == CMB_EDGE_DEAD)
        return (cmb_stretch){0, (int)(at < start ? CMB_MIN(most, start - at) : most), true};
    if (outside)
        at = cmb_wrap(at, size);
    if (edge != CMB_EDGE_OPEN)
        most = CMB_MIN(most, start + size - at);
    return (cmb_stretch){at, (int)CMB_MIN(most, CMB_BLOCK - (at & (CMB_BLOCK - 1))), false};
}

static inline cmb_stretch cmb_stretch_across(const cmb_store *store, int64_t x, int64_t most)
{
    return cmb_stretch_from(x, most, store->domain.x, store->domain.width, store->grid.edge);
}

static inline cmb_stretch cmb_stretch_down(const cmb_store *store, int64_t y, int64_t most)
{
    return cmb_stretch_from(y, most, store->domain.y, store->domain.height, store->grid.edge);
}

#endif
