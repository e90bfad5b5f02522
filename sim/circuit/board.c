#include "circuit/board.h"

#include <string.h>

enum { CHUNK_CELLS = CMB_CHUNK * CMB_CHUNK };

static const uint8_t empty_cells[CHUNK_CELLS];

static size_t offset_in_chunk(int64_t x, int64_t y)
{
    return (size_t)((y & (CMB_CHUNK - 1)) * CMB_CHUNK + (x & (CMB_CHUNK - 1)));
}

/* NULL if no chunk holds (x, y). */
static const uint8_t *find_chunk(const cmb_board *board, int64_t x, int64_t y)
{
    int64_t key[] = {cmb_chunk_start(x), cmb_chunk_start(y)};
    uint32_t number = cmb_index_find(&board->index, key, sizeof key);

    return number == CMB_NONE ? NULL : board->chunks.items[number].cells;
}

uint8_t *cmb_board_make_chunk(cmb_board *board, int64_t x, int64_t y)
{
    int64_t key[] = {cmb_chunk_start(x), cmb_chunk_start(y)};
    uint32_t number = cmb_index_add(&board->index, key, sizeof key);

    if (number == board->chunks.count)
        CMB_PUSH(board->chunks, (cmb_chunk){key[0], key[1], cmb_arena_alloc(&board->arena, CHUNK_CELLS, 1)});
    return board->chunks.items[number].cells;
}

uint8_t cmb_board_get(const cmb_board *board, int64_t x, int64_t y)
{
    const uint8_t *cells = find_chunk(board, x, y);

    return cells ? cells[offset_in_chunk(x, y)] : 0;
}

void cmb_board_set(cmb_board *board, int64_t x, int64_t y, uint8_t state)
{
    if (state || find_chunk(board, x, y))
        cmb_board_make_chunk(board, x, y)[offset_in_chunk(x, y)] = state;
}

void cmb_board_read(const cmb_board *board, cmb_rect area, uint8_t *cells)
{
    for (cmb_rect part = {0}; cmb_rect_next_part(area, &part);) {
        const uint8_t *chunk = find_chunk(board, part.x, part.y);

        for (int64_t y = part.y; y < part.y + part.height; y++)
            memcpy(cells + (y - area.y) * area.width + (part.x - area.x),
                   (chunk ? chunk : empty_cells) + offset_in_chunk(part.x, y), (size_t)part.width);
    }
}

void cmb_board_write(cmb_board *board, cmb_rect area, const uint8_t *cells)
{
    for (cmb_rect part = {0}; cmb_rect_next_part(area, &part);) {
        uint8_t *chunk =
            find_chunk(board, part.x, part.y) ? cmb_board_make_chunk(board, part.x, part.y) : NULL;

        for (int64_t y = part.y; y < part.y + part.height; y++) {
            const uint8_t *row = cells + (y - area.y) * area.width + (part.x - area.x);

            if (!chunk && memcmp(row, empty_cells, (size_t)part.width) != 0)
                chunk = cmb_board_make_chunk(board, part.x, part.y);
            if (chunk)
                memcpy(chunk + offset_in_chunk(part.x, y), row, (size_t)part.width);
        }
    }
}

/* With `restrict`, compilers make vector code of this. */
static void overlay(uint8_t *restrict kept, const uint8_t *restrict pasted)
{
    for (size_t i = 0; i < CHUNK_CELLS; i++)
        kept[i] = (uint8_t)(pasted[i] | (pasted[i] ? 0 : kept[i]));
}

void cmb_board_paste(cmb_board *to, const cmb_board *from, int64_t dx, int64_t dy)
{
    uint8_t merged[CHUNK_CELLS];

    CMB_EACH (const cmb_chunk, chunk, from->chunks) {
        cmb_rect target = {chunk->x + dx, chunk->y + dy, CMB_CHUNK, CMB_CHUNK};

        cmb_board_read(to, target, merged);
        overlay(merged, chunk->cells);
        cmb_board_write(to, target, merged);
    }
}

void cmb_board_copy(cmb_board *to, const cmb_board *from)
{
    cmb_board_free(to);
    cmb_board_paste(to, from, 0, 0);
    to->background = from->background;
}

void cmb_board_rebase(cmb_board *board, cmb_rect area, uint8_t background)
{
    uint8_t cells[CHUNK_CELLS];

    for (cmb_rect part = {0}; background != board->background && cmb_rect_next_part(area, &part);) {
        cmb_board_read(board, part, cells);
        for (int64_t i = 0; i < part.width * part.height; i++)
            cells[i] = cmb_state_against(cmb_state_against(cells[i], board->background), background);
        cmb_board_write(board, part, cells);
    }
    board->background = background;
}

cmb_rect cmb_board_bounds(const cmb_board *board)
{
    cmb_rect bounds = {0};

    CMB_EACH (const cmb_chunk, chunk, board->chunks) {
        uint8_t columns[CMB_CHUNK] = {0};
        int top = CMB_CHUNK, bottom = 0, left = 0, right = CMB_CHUNK;

        for (int y = 0; y < CMB_CHUNK; y++) {
            const uint8_t *row = chunk->cells + y * CMB_CHUNK;

            if (memcmp(row, empty_cells, CMB_CHUNK) == 0)
                continue;
            top = CMB_MIN(top, y);
            bottom = y + 1;
            for (int x = 0; x < CMB_CHUNK; x++)
                columns[x] |= row[x];
        }
        if (bottom == 0)
            continue;
        while (!columns[left])
            left++;
        while (!columns[right - 1])
            right--;
        bounds =
            cmb_rect_union(bounds, (cmb_rect){chunk->x + left, chunk->y + top, right - left, bottom - top});
    }
    return bounds;
}

uint64_t cmb_board_population(const cmb_board *board)
{
    uint64_t population = 0;

    CMB_EACH (const cmb_chunk, chunk, board->chunks) {
        for (size_t i = 0; i < CHUNK_CELLS; i++)
            population += chunk->cells[i] != 0;
    }
    return population;
}

uint8_t cmb_board_highest_state(const cmb_board *board)
{
    uint8_t highest = 0;

    CMB_EACH (const cmb_chunk, chunk, board->chunks) {
        for (size_t i = 0; i < CHUNK_CELLS; i++)
            highest = CMB_MAX(highest, chunk->cells[i]);
    }
    return highest;
}

static bool chunks_match(const cmb_board *board, const cmb_board *other)
{
    CMB_EACH (const cmb_chunk, chunk, board->chunks) {
        const uint8_t *cells = find_chunk(other, chunk->x, chunk->y);

        if (memcmp(chunk->cells, cells ? cells : empty_cells, CHUNK_CELLS) != 0)
            return false;
    }
    return true;
}

bool cmb_board_equal(const cmb_board *a, const cmb_board *b)
{
    return chunks_match(a, b) && chunks_match(b, a);
}

void cmb_board_free(cmb_board *board)
{
    free(board->chunks.items);
    cmb_index_free(&board->index);
    cmb_arena_free(&board->arena);
    *board = (cmb_board){0};
}

cmb_rect cmb_rect_intersect(cmb_rect a, cmb_rect b)
{
    int64_t left = CMB_MAX(a.x, b.x), right = CMB_MIN(a.x + a.width, b.x + b.width);
    int64_t top = CMB_MAX(a.y, b.y), bottom = CMB_MIN(a.y + a.height, b.y + b.height);

    return left < right && top < bottom ? (cmb_rect){left, top, right - left, bottom - top} : (cmb_rect){0};
}

cmb_rect cmb_rect_union(cmb_rect a, cmb_rect b)
{
    if (a.width == 0 || b.width == 0)
        return a.width ? a : b;
    int64_t left = CMB_MIN(a.x, b.x), right = CMB_MAX(a.x + a.width, b.x + b.width);
    int64_t top = CMB_MIN(a.y, b.y), bottom = CMB_MAX(a.y + a.height, b.y + b.height);

    return (cmb_rect){left, top, right - left, bottom - top};
}

bool cmb_rect_next_part(cmb_rect area, cmb_rect *part)
{
    int64_t x = part->width ? part->x + part->width : area.x, y = part->width ? part->y : area.y;

    if (x >= area.x + area.width) {
        x = area.x;
        y += part->height;
    }
    if (area.width <= 0 || y >= area.y + area.height)
        return false;
    *part =
        cmb_rect_intersect(area, (cmb_rect){cmb_chunk_start(x), cmb_chunk_start(y), CMB_CHUNK, CMB_CHUNK});
    return true;
}

void cmb_board_fill_soup(cmb_board *board, int64_t width, int64_t height, double density, uint64_t seed,
                         int states)
{
    uint64_t threshold = (uint64_t)(density * 65536 + 0.5);

    for (cmb_rect part = {0}; cmb_rect_next_part((cmb_rect){0, 0, width, height}, &part);) {
        uint8_t *cells = cmb_board_make_chunk(board, part.x, part.y);

        for (int64_t y = 0; y < part.height; y++) {
            uint64_t row = cmb_hash_mix(cmb_hash_mix(seed) ^ (uint64_t)(part.y + y)), draws = 0;

            for (int64_t x = 0; x < part.width; x++, draws >>= 16) {
                draws = x % 4 ? draws : cmb_hash_mix(row + (uint64_t)(part.x + x));
                uint64_t state =
                    states > 2 ? 1 + cmb_hash_mix(row - (uint64_t)(part.x + x) - 1) % (uint64_t)(states - 1)
                               : 1;

                cells[y * CMB_CHUNK + x] = (uint8_t)(state * ((draws & 0xFFFF) < threshold));
            }
        }
    }
}
