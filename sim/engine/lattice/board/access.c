#include "engine/lattice/board/access.h"

#include <string.h>

#include "base/limits.h"
#include "engine/engine.h"

static const uint64_t *row_of(const uint64_t *block, const cmb_channel *channel, int64_t y)
{
    return block + (size_t)channel->plane * CMB_BLOCK + (y & (CMB_BLOCK - 1));
}

int32_t cmb_block_get(const uint64_t *block, const cmb_channel *channel, int64_t x, int64_t y)
{
    uint32_t digits = 0;

    for (uint32_t i = 0; i < channel->bits; i++)
        digits |= (uint32_t)(row_of(block, channel, y)[i * CMB_BLOCK] >> (x & 63) & 1) << i;
    return cmb_add(channel->origin, (int32_t)digits);
}

void cmb_block_fill(uint64_t *block, const cmb_channel *channel, int32_t value)
{
    uint32_t digits = (uint32_t)value - (uint32_t)channel->origin;

    for (uint32_t i = 0; i < channel->bits; i++)
        memset(block + (size_t)(channel->plane + i) * CMB_BLOCK, -(int)(digits >> i & 1),
               CMB_BLOCK * sizeof *block);
}

/* By doubling, since the compiler leaves a plain loop a value at a time. */
static void fill(int32_t *values, size_t count, int32_t value)
{
    if (count > 0)
        values[0] = value;
    for (size_t done = 1; done < count; done *= 2)
        memcpy(values + done, values, CMB_MIN(done, count - done) * sizeof *values);
}

/* The values start as the channel's origin. */
static void unpack(const uint64_t *row, const cmb_channel *channel, cmb_stretch across, int32_t *values)
{
    for (uint32_t i = 0; i < channel->bits; i++) {
        uint64_t set = row[i * CMB_BLOCK] >> (across.at & 63) & cmb_bit_run(0, across.length);

        for (; set; set &= set - 1)
            values[__builtin_ctzll(set)] = cmb_add(values[__builtin_ctzll(set)], (int32_t)(1u << i));
    }
}

void cmb_store_read(const cmb_store *store, cmb_epoch epoch, const cmb_channel *channel, cmb_rect area,
                    int32_t *values)
{
    const cmb_block_group *recent = NULL;
    cmb_stretch down, across;
    size_t count = (size_t)(area.width * area.height);

    if (!channel || area.x > CMB_FAR - CMB_LIMIT_COORDINATE) {
        fill(values, count, channel ? cmb_block_get(store->backgrounds[epoch], channel, 0, 0) : 0);
        return;
    }
    fill(values, count, channel->origin);
    for (int64_t y = 0; y < area.height; y += down.length) {
        down = cmb_stretch_down(store, area.y + y, area.height - y);
        for (int64_t x = 0; x < area.width; x += across.length) {
            across = cmb_stretch_across(store, area.x + x, area.width - x);
            const uint64_t *block = down.outside || across.outside
                                        ? store->zeros[epoch]
                                        : cmb_store_block(store, epoch, across.at, down.at, &recent);

            for (int row = 0; row < down.length; row++)
                unpack(row_of(block, channel, down.at + row), channel, across,
                       values + (y + row) * area.width + x);
        }
    }
}

/* The block is touched only if a value differs, so that writing the background allocates nothing. */
static void write_part(cmb_store *store, const cmb_channel *channel, cmb_rect part, const int32_t *values,
                       int64_t stride)
{
    const cmb_block_group *recent = NULL;
    const uint64_t *block = cmb_store_block(store, CMB_NOW, part.x, part.y, &recent);
    uint64_t mask = cmb_bit_run(part.x, part.width), *edited = NULL;

    for (int64_t y = part.y; y < part.y + part.height; y++, values += stride) {
        uint64_t words[CMB_WORD_BITS] = {0};

        for (int64_t x = 0; x < part.width; x++) {
            for (uint32_t digits = (uint32_t)values[x] - (uint32_t)channel->origin; digits;
                 digits &= digits - 1)
                words[__builtin_ctz(digits)] |= (uint64_t)1 << ((part.x + x) & 63);
        }
        for (uint32_t i = 0; i < channel->bits; i++) {
            ptrdiff_t at = row_of(block, channel, y) + i * CMB_BLOCK - block;

            if ((block[at] & mask) == words[i])
                continue;
            if (!edited)
                block = edited = cmb_store_edit_block(store, part);
            edited[at] = (edited[at] & ~mask) | words[i];
        }
    }
}

bool cmb_store_write(cmb_store *store, cmb_channel_key key, cmb_rect area, const int32_t *values)
{
    const cmb_layout *layout = &store->layouts[CMB_NOW];
    cmb_range range = {0, 0};
    cmb_stretch down, across;

    for (int64_t i = 0; i < area.width * area.height; i++)
        range = cmb_range_union(range, (cmb_range){values[i], values[i]});
    bool widens = !cmb_layout_holds(layout, key, range);

    if (widens) {
        cmb_channel wider = cmb_layout_widened(layout, key, range, range);

        cmb_store_change_layout(store, &wider, 1);
    }
    const cmb_channel *channel = cmb_layout_find(layout, key);

    for (int64_t y = 0; channel && y < area.height; y += down.length) {
        down = cmb_stretch_down(store, area.y + y, area.height - y);
        for (int64_t x = 0; x < area.width; x += across.length) {
            across = cmb_stretch_across(store, area.x + x, area.width - x);
            if (!down.outside && !across.outside)
                write_part(store, channel, (cmb_rect){across.at, down.at, across.length, down.length},
                           values + y * area.width + x, area.width);
        }
    }
    return widens;
}

/* Bit `digit` of each of 64 bytes. The multiplication gathers eight at a time into the top byte. */
static uint64_t pack_bytes(const uint8_t *bytes, uint32_t digit)
{
    uint64_t word = 0;

    for (int i = 0; i < 8; i++) {
        uint64_t eight;

        memcpy(&eight, bytes + 8 * i, sizeof eight);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        eight = __builtin_bswap64(eight);
#endif
        word |= (eight >> digit & 0x0101010101010101) * 0x0102040810204080 >> 56 << 8 * i;
    }
    return word;
}

static void fill_channel(cmb_store *store, const cmb_channel *channel, int32_t value)
{
    cmb_block_fill(cmb_store_edit_background(store), channel, value);
    CMB_EACH (cmb_block_group *, group, store->groups) {
        for (CMB_BITS_OF(block, (*group)->present))
            cmb_block_fill(cmb_store_edit_block(store, cmb_block_rect(*group, block)), channel, value);
    }
}

void cmb_store_write_board(cmb_store *store, const cmb_channel *channel, const cmb_board *board)
{
    _Static_assert((int)CMB_CHUNK == (int)CMB_BLOCK, "a chunk fills one block");

    uint8_t states[CMB_BLOCK * CMB_BLOCK];

    if (board->background)
        fill_channel(store, channel, board->background);
    CMB_EACH (const cmb_chunk, chunk, board->chunks) {
        cmb_rect area = {chunk->x, chunk->y, CMB_BLOCK, CMB_BLOCK};
        cmb_rect part =
            store->grid.edge == CMB_EDGE_OPEN ? area : cmb_rect_intersect(area, cmb_grid_rect(store->grid));

        if (part.width == 0 || part.height == 0)
            continue;
        uint64_t *planes = cmb_store_edit_block(store, part) + (size_t)channel->plane * CMB_BLOCK;
        const uint8_t *cells = board->background ? states : chunk->cells;

        for (size_t i = 0; board->background && i < sizeof states; i++)
            states[i] = cmb_state_against(chunk->cells[i], board->background);
        for (uint32_t i = 0; i < channel->bits; i++) {
            for (int row = 0; row < CMB_BLOCK; row++)
                planes[i * CMB_BLOCK + row] = pack_bytes(cells + row * CMB_CHUNK, i);
        }
    }
}

static cmb_rect counted_part(const cmb_store *store, const cmb_block_group *group, uint32_t block)
{
    cmb_rect area = cmb_block_rect(group, block);

    return store->grid.edge == CMB_EDGE_OPEN ? area : cmb_rect_intersect(area, cmb_grid_rect(store->grid));
}

static uint64_t count_background(const cmb_store *store)
{
    uint64_t count = (uint64_t)(store->grid.width * store->grid.height);

    CMB_EACH (cmb_block_group *const, group, store->groups) {
        for (CMB_BITS_OF(block, (*group)->present)) {
            cmb_rect part = counted_part(store, *group, block);

            count -= (uint64_t)(part.width * part.height);
        }
    }
    return count;
}

bool cmb_store_shows_background(const cmb_store *store)
{
    return store->grid.edge == CMB_EDGE_OPEN || count_background(store) > 0;
}

uint64_t cmb_store_count_nonzero(const cmb_store *store, const cmb_channel *channel)
{
    uint32_t zero = -(uint32_t)channel->origin;
    uint64_t count = 0;

    if (store->grid.edge != CMB_EDGE_OPEN && cmb_block_get(store->backgrounds[CMB_NOW], channel, 0, 0) != 0)
        count = count_background(store);
    CMB_EACH (cmb_block_group *const, group, store->groups) {
        for (CMB_BITS_OF(block, (*group)->present)) {
            cmb_rect part = counted_part(store, *group, block);

            for (int64_t y = part.y; part.width > 0 && y < part.y + part.height; y++) {
                const uint64_t *row = row_of((*group)->now[block], channel, y);
                uint64_t nonzero = 0;

                for (uint32_t i = 0; i < channel->bits; i++)
                    nonzero |= row[i * CMB_BLOCK] ^ cmb_spread(zero >> i);
                count += (uint64_t)__builtin_popcountll(nonzero & cmb_bit_run(part.x, part.width));
            }
        }
    }
    return count;
}

/* Adds what a block holds over and above the background. */
static void add_excess(const cmb_store *store, const uint64_t *block, const uint64_t *background,
                       const cmb_channel *channel, cmb_rect part, cmb_scope scope, uint32_t *sums)
{
    for (uint32_t i = 0; i < channel->bits; i++) {
        uint64_t usual = row_of(background, channel, 0)[i * CMB_BLOCK];
        uint32_t weight = usual ? -(1u << i) : 1u << i;

        for (int64_t y = part.y; y < part.y + part.height; y++) {
            uint64_t unusual =
                (row_of(block, channel, y)[i * CMB_BLOCK] ^ usual) & cmb_bit_run(part.x, part.width);

            if (scope != CMB_COLUMN)
                sums[scope == CMB_ROW ? y - store->domain.y : 0] +=
                    weight * (uint32_t)__builtin_popcountll(unusual);
            for (; scope == CMB_COLUMN && unusual; unusual &= unusual - 1)
                sums[cmb_chunk_start(part.x) + __builtin_ctzll(unusual) - store->domain.x] += weight;
        }
    }
}

void cmb_store_sum(const cmb_store *store, cmb_epoch epoch, const cmb_channel *channel, cmb_scope scope,
                   int32_t *sums)
{
    cmb_rect domain = store->domain;
    const uint64_t *background = store->backgrounds[epoch];
    int64_t count = scope == CMB_ROW ? domain.height : scope == CMB_COLUMN ? domain.width : 1;
    uint32_t usual = (uint32_t)cmb_block_get(background, channel, 0, 0);

    for (int64_t i = 0; i < count; i++)
        sums[i] = (int32_t)(usual * (uint32_t)(domain.width * domain.height / count));
    CMB_EACH (cmb_block_group *const, group, store->groups) {
        const cmb_block_group *recent = *group;

        for (CMB_BITS_OF(block, (*group)->present | (*group)->kept)) {
            cmb_rect part = cmb_rect_intersect(cmb_block_rect(*group, block), domain);

            add_excess(store, cmb_store_block(store, epoch, part.x, part.y, &recent), background, channel,
                       part, scope, (uint32_t *)sums);
        }
    }
}

cmb_range cmb_word_range(const uint64_t *planes, long stride, const cmb_channel *channel, uint64_t mask)
{
    cmb_range range = {channel->origin, channel->origin};
    uint64_t least = mask, greatest = mask;

    for (uint32_t i = channel->bits; i-- > 0;) {
        uint64_t set = planes[(channel->plane + i) * stride];

        range.low += (int64_t) !(least & ~set) << i;
        range.high += (int64_t) !!(greatest & set) << i;
        least = least & ~set ? least & ~set : least;
        greatest = greatest & set ? greatest & set : greatest;
    }
    return range;
}

cmb_range cmb_store_range(const cmb_store *store, const cmb_channel *channel)
{
    cmb_range range = cmb_word_range(store->backgrounds[CMB_NOW], CMB_BLOCK, channel, 1);

    CMB_EACH (cmb_block_group *const, group, store->groups) {
        for (CMB_BITS_OF(block, (*group)->present)) {
            cmb_rect part = cmb_rect_intersect(cmb_block_rect(*group, block), store->domain);

            for (int64_t y = part.y; y < part.y + part.height; y++)
                range = cmb_range_union(range, cmb_word_range((*group)->now[block] + (y & 63), CMB_BLOCK,
                                                              channel, cmb_bit_run(part.x, part.width)));
        }
    }
    return cmb_range_union(range, (cmb_range){0, 0});
}
