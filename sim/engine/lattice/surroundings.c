/* What a kernel reads besides the store: the board's edge, shared wires, the clock and random draws. */
#include <string.h>

#include "circuit/evaluate.h"
#include "engine/lattice/window.h"

static void fill_exists(const cmb_step_setting *setting, uint32_t lacking, cmb_rect word, bool everywhere,
                        uint64_t *plane)
{
    cmb_grid grid = setting->store->grid;
    cmb_rect tiles = {0, 0, grid.width - !!(lacking & CMB_LACKS_COLUMN),
                      grid.height - !!(lacking & CMB_LACKS_ROW)};
    cmb_rect inside = everywhere ? word : cmb_rect_intersect(word, tiles);

    memset(plane, 0, (size_t)word.height * sizeof *plane);
    if (inside.width == 0)
        return;
    uint64_t mask = cmb_bit_run(inside.x - word.x, inside.width);

    for (int64_t row = 0; row < inside.height; row++)
        plane[inside.y - word.y + row] = mask;
}

static int32_t draw_at(const cmb_step_setting *setting, cmb_channel_key key, int64_t x, int64_t y)
{
    cmb_site site = {key.id / CMB_DRAW_PIECES, cmb_stretch_across(setting->store, x, 1).at,
                     cmb_stretch_down(setting->store, y, 1).at};
    uint64_t draw =
        cmb_random_draw(cmb_world_random_key(setting->world, site), setting->tick, (int32_t)key.signal);

    return (int32_t)(draw >> key.id % CMB_DRAW_PIECES * CMB_DRAW_PIECE_BITS &
                     cmb_bit_run(0, CMB_DRAW_PIECE_BITS));
}

static uint32_t digits_at(const cmb_step_setting *setting, size_t read, int64_t x, int64_t y)
{
    const cmb_channel *channel = &setting->routine->plan.reads.items[read];
    int64_t value = setting->tick;

    if (channel->key.kind == CMB_CHANNEL_TICK_OF_DAY)
        value %= CMB_TICKS_A_DAY;
    else if (channel->key.kind == CMB_CHANNEL_DRAW)
        value = draw_at(setting, channel->key, x, y);
    else if (channel->key.kind == CMB_CHANNEL_TOTAL)
        value = setting->totals[read] ? cmb_total_at(setting->totals[read], setting->store, x, y) : 0;
    return (uint32_t)value - (uint32_t)channel->origin;
}

/* `word` is at most 64 tiles wide. Rows or columns that must be alike are worked out once. */
static void fill_values(const cmb_step_setting *setting, size_t read, cmb_rect word, uint64_t *planes)
{
    const cmb_channel *channel = &setting->routine->plan.reads.items[read];
    cmb_scope scope = setting->totals[read] ? setting->totals[read]->scope : CMB_BOARD;
    bool random = channel->key.kind == CMB_CHANNEL_DRAW;
    bool by_x = random || scope == CMB_COLUMN, by_y = random || scope == CMB_ROW;
    uint64_t words[CMB_WORD_BITS];

    for (int64_t row = 0; row < word.height; row++) {
        if (row == 0 || by_y) {
            memset(words, 0, sizeof words);
            for (int64_t x = 0; x < (by_x ? word.width : 1); x++) {
                for (CMB_BITS_OF(digit, digits_at(setting, read, word.x + x, word.y + row)))
                    words[digit] |= by_x ? (uint64_t)1 << x : UINT64_MAX;
            }
        }
        for (uint32_t i = 0; i < channel->bits; i++)
            planes[i * setting->routine->kernel.strides.plane + row] = words[i];
    }
}

void cmb_fill_surroundings(const cmb_step_setting *setting, size_t read, cmb_rect area, bool everywhere,
                           uint64_t *planes)
{
    for (int64_t x = 0; x < area.width; x += CMB_BLOCK, planes += setting->routine->kernel.strides.column) {
        cmb_rect word = {area.x + x, area.y, CMB_MIN(area.width - x, CMB_BLOCK), area.height};

        if (setting->routine->plan.reads.items[read].key.kind == CMB_CHANNEL_EXISTS)
            fill_exists(setting, setting->routine->plan.reads.items[read].key.id, word, everywhere, planes);
        else
            fill_values(setting, read, word, planes);
    }
}
