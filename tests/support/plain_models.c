#include "support/plain_models.h"

#include <string.h>

static bool lives_at(cmb_grid grid, const uint8_t *cells, int64_t x, int64_t y)
{
    if (grid.edge == CMB_EDGE_WRAP) {
        x = (x + grid.width) % grid.width;
        y = (y + grid.height) % grid.height;
    }
    return x >= 0 && y >= 0 && x < grid.width && y < grid.height && cells[y * grid.width + x];
}

void plain_life_step(const char *birth, const char *survival, char shape, cmb_grid grid, uint8_t *cells)
{
    const char *mask = shape == 'M' ? "111101111" : shape == 'V' ? "010101010" : "110101011";
    size_t size = (size_t)(grid.width * grid.height);
    uint8_t *before = memcpy(cmb_alloc(size, 1), cells, size);

    for (int64_t i = 0; i < (int64_t)size; i++) {
        int count = 0;

        for (int k = 0; k < 9; k++)
            count += mask[k] == '1' &&
                     lives_at(grid, before, i % grid.width + k % 3 - 1, i / grid.width + k / 3 - 1);
        cells[i] = strchr(before[i] ? survival : birth, '0' + count) != NULL;
    }
    free(before);
}

int64_t plain_ant_walk(plain_ant ant, cmb_grid grid, int64_t steps, uint8_t *colors)
{
    int64_t x = grid.width / 2, y = grid.height / 2, dx = 0, dy = -1, step = 0;

    memset(colors, 0, (size_t)(grid.width * grid.height));
    for (; step < steps && x >= 0 && y >= 0 && x < grid.width && y < grid.height; step++) {
        uint8_t *color = &colors[y * grid.width + x];
        int stride = ant.strides[*color] - '0';

        for (const char *turn = "NRUL"; *turn != ant.turns[*color]; turn++) {
            int64_t old_dx = dx;

            dx = -dy;
            dy = old_dx;
        }
        *color = (uint8_t)(ant.leaves ? ant.leaves[*color] - '0' : (*color + 1) % (int)strlen(ant.turns));
        x += dx * stride;
        y += dy * stride;
        if (grid.edge == CMB_EDGE_WRAP) {
            x = cmb_wrap(x, grid.width);
            y = cmb_wrap(y, grid.height);
        }
    }
    return step;
}
