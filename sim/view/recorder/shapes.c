#include "view/recorder/shapes.h"

#include <math.h>

/* From this scale on, a line of the floor shows between hexagons. */
enum { SEAM_SCALE = 8 };

static void resize(cmb_frame *picture, int width, int height)
{
    picture->width = width;
    picture->height = height;
    CMB_RESERVE(picture->pixels, (size_t)width * (size_t)height);
    picture->pixels.count = (size_t)width * (size_t)height;
}

void cmb_draw_hexagons(cmb_frame *picture, const cmb_frame *cells, int scale, uint32_t floor_color)
{
    /* Whole pixels between rows make all hexagons alike. A tip reaches a third of that into the next row. */
    int pitch = (int)lround(scale * sqrt(3) / 2), tip = (pitch + 2) / 3;
    double seam = scale >= SEAM_SCALE ? 0.5 : -0.01;

    resize(picture, cells->width * scale + cells->height * scale / 2, cells->height * pitch + tip);
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            uint32_t color = floor_color;

            for (int row = CMB_MAX(y / pitch - 1, 0); row <= CMB_MIN(y / pitch, cells->height - 1); row++) {
                double along = x + 0.5 - (cells->height - 1 - row) * scale / 2.0,
                       column = floor(along / scale);
                double dx = fabs(along - (column + 0.5) * scale),
                       dy = fabs(y + 0.5 - (row + 2.0 / 3) * pitch);

                /* Where two hexagons of a row meet between pixels, the left one gives up its last. */
                if (column >= 0 && column < cells->width && (seam < 0 || along <= (column + 1) * scale - 1) &&
                    CMB_MAX(dx, dx / 2 + 0.75 * dy * scale / pitch) <= scale / 2.0 - seam)
                    color = cells->pixels.items[(size_t)row * (size_t)cells->width + (size_t)column];
            }
            picture->pixels.items[(size_t)y * (size_t)picture->width + (size_t)x] = color;
        }
    }
}

void cmb_draw_marked_squares(cmb_frame *picture, const cmb_frame *cells, int scale, uint32_t ant)
{
    int line = CMB_MAX(scale / 7, 1), rings = scale >= 7 ? 2 : 1;
    uint32_t *pixel;

    resize(picture, cells->width * scale, cells->height * scale);
    pixel = picture->pixels.items;
    for (int y = 0; y < picture->height; y++) {
        const uint32_t *cell = cells->pixels.items + (size_t)(y / scale) * (size_t)cells->width;
        int down = CMB_MIN(y % scale, scale - 1 - y % scale);

        for (int column = 0; column < cells->width; column++, cell++) {
            for (int x = 0; x < scale; x++) {
                int ring = *cell == ant ? CMB_MIN(down, CMB_MIN(x, scale - 1 - x)) / line : rings;

                *pixel++ = ring >= rings ? *cell : ring == rings - 1 ? 0xFFFFFF : 0x000000;
            }
        }
    }
}
