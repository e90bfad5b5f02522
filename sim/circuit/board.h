/* Cell states on an endless plane, 0 wherever nothing was set. Memory follows the chunks in use. */
#ifndef CMB_CIRCUIT_BOARD_H
#define CMB_CIRCUIT_BOARD_H

#include "base/index.h"

typedef struct cmb_rect {
    int64_t x, y, width, height;
} cmb_rect;

typedef CMB_LIST(cmb_rect) cmb_rects;

enum { CMB_CHUNK = 64 };

typedef struct cmb_chunk {
    int64_t x, y;   /* its top-left cell, in multiples of CMB_CHUNK */
    uint8_t *cells; /* CMB_CHUNK rows; may be all 0 */
} cmb_chunk;

/* All zeros is the empty board. */
typedef struct cmb_board {
    CMB_LIST(cmb_chunk) chunks; /* in no order */
    cmb_index index;
    cmb_arena arena;
    /* The cells are cmb_state_against() this. Only the functions that say so heed it. */
    uint8_t background;
} cmb_board;

uint8_t cmb_board_get(const cmb_board *board, int64_t x, int64_t y);
void cmb_board_set(cmb_board *board, int64_t x, int64_t y, uint8_t state);
/* The cells of the chunk that holds (x, y), which is made on demand. */
uint8_t *cmb_board_make_chunk(cmb_board *board, int64_t x, int64_t y);
/* `cells` is the area row by row. */
void cmb_board_read(const cmb_board *board, cmb_rect area, uint8_t *cells);
void cmb_board_write(cmb_board *board, cmb_rect area, const uint8_t *cells);
/* Copies the cells that are not 0, moved by (dx, dy). */
void cmb_board_paste(cmb_board *to, const cmb_board *from, int64_t dx, int64_t dy);
/* Fills an empty board from (0, 0) with random states below `states`, of which `density` are not 0. Each
 * follows from the seed and its place alone, so that a larger soup holds the smaller. */
void cmb_board_fill_soup(cmb_board *board, int64_t width, int64_t height, double density, uint64_t seed,
                         int states);
/* Replaces `to`, its background too. */
void cmb_board_copy(cmb_board *to, const cmb_board *from);
/* Gives a board that lies within the area another background, and keeps the states there as they are. */
void cmb_board_rebase(cmb_board *board, cmb_rect area, uint8_t background);
/* The smallest rectangle around the cells that are not 0. Its size is 0 on an empty board. */
cmb_rect cmb_board_bounds(const cmb_board *board);
uint64_t cmb_board_population(const cmb_board *board);
uint8_t cmb_board_highest_state(const cmb_board *board);
bool cmb_board_equal(const cmb_board *a, const cmb_board *b);
/* Leaves the board empty and usable. */
void cmb_board_free(cmb_board *board);

/* Its size is 0 if they do not meet. */
cmb_rect cmb_rect_intersect(cmb_rect a, cmb_rect b);
cmb_rect cmb_rect_union(cmb_rect a, cmb_rect b);

static inline cmb_rect cmb_rect_grow(cmb_rect rect, int64_t margin)
{
    return (cmb_rect){rect.x - margin, rect.y - margin, rect.width + 2 * margin, rect.height + 2 * margin};
}

static inline cmb_rect cmb_rect_moved(cmb_rect rect, int64_t dx, int64_t dy)
{
    return (cmb_rect){rect.x + dx, rect.y + dy, rect.width, rect.height};
}

static inline bool cmb_rect_contains(cmb_rect rect, int64_t x, int64_t y)
{
    return x >= rect.x && x - rect.x < rect.width && y >= rect.y && y - rect.y < rect.height;
}

/* A board cannot hold an endless background other than 0, so that state and 0 change places. */
static inline uint8_t cmb_state_against(uint8_t state, uint8_t background)
{
    return state == background ? 0 : state ? state : background;
}

/* A cell as it is, and not as the board stores it. */
static inline uint8_t cmb_board_state(const cmb_board *board, int64_t x, int64_t y)
{
    return cmb_state_against(cmb_board_get(board, x, y), board->background);
}

static inline int64_t cmb_chunk_start(int64_t coordinate)
{
    return coordinate & ~(int64_t)(CMB_CHUNK - 1);
}

/* Walks the parts of `area` that lie in one chunk each. Start with `part` all zeros. */
bool cmb_rect_next_part(cmb_rect area, cmb_rect *part);

#endif
