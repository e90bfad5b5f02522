#include "run/lamps.h"

#include <math.h>

static cmb_rect add_spots(cmb_lamp_map *map, const cmb_circuit *circuit, bool placed, cmb_rect bounds)
{
    cmb_rect next_in_row = {bounds.x, bounds.y + bounds.height, 1, 1};
    int64_t top = next_in_row.y;

    for (uint32_t i = 0; i < circuit->units.count; i++) {
        const cmb_unit *unit = &circuit->units.items[i];
        cmb_rect spot = next_in_row;

        if (unit->settings->kind != CMB_LAMP || unit->placed != placed)
            continue;
        if (placed)
            spot = (cmb_rect){(int64_t)floor(unit->position.x), (int64_t)floor(unit->position.y), 1, 1};
        else if (cmb_cell_count(&circuit->cell) > 1)
            spot = (cmb_rect){unit->cell.x, top + unit->cell.y, 1, 1};
        next_in_row.x++;
        bounds = cmb_rect_union(bounds, spot);
        CMB_PUSH(map->spots, (cmb_lamp_spot){i, spot.x, spot.y});
    }
    return bounds;
}

void cmb_lamp_map_init(cmb_lamp_map *map, const cmb_circuit *circuit, cmb_rect cells)
{
    *map = (cmb_lamp_map){0};
    cmb_rect bounds = add_spots(map, circuit, false, add_spots(map, circuit, true, (cmb_rect){0}));
    cmb_rect first = cmb_tiles_over(&circuit->cell, cells), all = {0};

    if (map->spots.count == 0)
        return;
    map->pitch_x = circuit->pitch.x >= 1 ? llround(circuit->pitch.x) : bounds.width;
    map->pitch_y = circuit->pitch.y >= 1 ? llround(circuit->pitch.y) : bounds.height;
    CMB_EACH (const cmb_lamp_spot, spot, map->spots) {
        cmb_rect tiles = cmb_rect_moved(
            cmb_tiles_with(&circuit->cell, circuit->units.items[spot->unit].cell, cells), -first.x, -first.y);

        if (tiles.width)
            all = cmb_rect_union(
                all, (cmb_rect){spot->x + tiles.x * map->pitch_x, spot->y + tiles.y * map->pitch_y,
                                (tiles.width - 1) * map->pitch_x + 1, (tiles.height - 1) * map->pitch_y + 1});
    }
    CMB_EACH (cmb_lamp_spot, spot, map->spots) {
        spot->x -= all.x;
        spot->y -= all.y;
    }
    map->width = all.width;
    map->height = all.height;
}
