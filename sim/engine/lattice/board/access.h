/* One channel of the store as ordinary integers. Areas are row by row and may lie anywhere: they wrap,
 * or read 0 beyond the domain. */
#ifndef CMB_LATTICE_ACCESS_H
#define CMB_LATTICE_ACCESS_H

#include "engine/lattice/board/store.h"

/* `channel` is of that epoch's layout, or NULL for one that is 0. */
void cmb_store_read(const cmb_store *store, cmb_epoch epoch, const cmb_channel *channel, cmb_rect area,
                    int32_t *values);
/* Widens the layout first if the values need it, and returns whether it did. */
bool cmb_store_write(cmb_store *store, cmb_channel_key key, cmb_rect area, const int32_t *values);
/* Gives a channel that is 0 the states of a board. It has origin 0, and they fit. */
void cmb_store_write_board(cmb_store *store, const cmb_channel *channel, const cmb_board *board);

/* The value of tile (x, y) of a block; only the coordinates' low bits count. */
int32_t cmb_block_get(const uint64_t *block, const cmb_channel *channel, int64_t x, int64_t y);
/* Gives every tile of a block the value. */
void cmb_block_fill(uint64_t *block, const cmb_channel *channel, int32_t value);

/* How many tiles of the grid do not have 0; on an open board, only those that blocks hold. */
uint64_t cmb_store_count_nonzero(const cmb_store *store, const cmb_channel *channel);
/* The least and greatest values that there are, 0 included. */
cmb_range cmb_store_range(const cmb_store *store, const cmb_channel *channel);
/* Whether some tile of a bounded grid is in no block. */
bool cmb_store_shows_background(const cmb_store *store);
/* Sums a channel over each row of the domain, each column, or all of it. */
void cmb_store_sum(const cmb_store *store, cmb_epoch epoch, const cmb_channel *channel, cmb_scope scope,
                   int32_t *sums);

/* The least and greatest values of a channel in the masked tiles of one word. Its planes are `stride` apart.
 */
cmb_range cmb_word_range(const uint64_t *planes, long stride, const cmb_channel *channel, uint64_t mask);

#endif
