#include "run/lamps.h"

#include <math.h>

static cmb_rect add_spots(cmb_lamp_map *map, const cmb_circuit *circuit, bool placed, cmb_rect bounds)
{
    cmb_rect next_in_row = {bounds.x, bounds.y + bounds.height, 1, 1};

    for (uint32_t i = 0; i < circuit->units.count; i++) {
        const cmb_unit *unit = &circuit->units.items[i];
        cmb_rect spot = next_in_row;

        if (unit->settings->kind != CMB_LAMP || unit->placed != placed)
            continue;
        if (placed)
            spot = (cmb_rect){(int64_t)floor(unit->position.x), (int64_t)floor(unit->position.y), 1, 1};
        next_in_row.x++;
        bounds = cmb_rect_union(bounds, spot);
        CMB_PUSH(map->spots, (cmb_lamp_spot){i, spot.x, spot.y});
    }
    return bounds;
}

void cmb_lamp_map_init(cmb_lamp_map *map, const cmb_circuit *circuit, cmb_rect copies)
{
    *map = (cmb_lamp_map){0};
    cmb_rect bounds = add_spots(map, circuit, false, add_spots(map, circuit, true, (cmb_rect){0}));

    if (map->spots.count == 0)
        return;
    CMB_EACH (cmb_lamp_spot, spot, map->spots) {
        spot->x -= bounds.x;
        spot->y -= bounds.y;
    }
    map->pitch_x = circuit->pitch.x >= 1 ? llround(circuit->pitch.x) : bounds.width;
    map->pitch_y = circuit->pitch.y >= 1 ? llround(circuit->pitch.y) : bounds.height;
    map->width = bounds.width + (copies.width - 1) * map->pitch_x;
    map->height = bounds.height + (copies.height - 1) * map->pitch_y;
}
