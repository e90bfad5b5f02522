/* Where a world's lamps lie, in whole game tiles. */
#ifndef CMB_RUN_LAMPS_H
#define CMB_RUN_LAMPS_H

#include "circuit/world.h"

typedef struct cmb_lamp_spot {
    uint32_t unit;
    int64_t x, y; /* in the first copy, from the top left of the whole picture */
} cmb_lamp_spot;

/* Lamps without a position stand in a row below the others, and copies without a pitch side by side. */
typedef struct cmb_lamp_map {
    CMB_LIST(cmb_lamp_spot) spots;
    int64_t pitch_x, pitch_y;
    int64_t width, height; /* of all copies' lamps together */
} cmb_lamp_map;

/* `copies` is the area of the grid to show; only its size matters. free(map->spots.items) releases it. */
void cmb_lamp_map_init(cmb_lamp_map *map, const cmb_circuit *circuit, cmb_rect cells);

#endif
