#include "engine/observe.h"

#include <string.h>

void cmb_drivers_init(cmb_drivers *drivers, const cmb_circuit *circuit)
{
    /* A counting sort, in which first[w + 1] moves from the start of wire w's drivers to their end. */
    size_t *first = cmb_alloc(circuit->wires.count + 2, sizeof *first);

    *drivers = (cmb_drivers){.first = first};
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        for (int side = 0; side < 2; side++) {
            if (unit->out[side].wire != CMB_NONE)
                first[unit->out[side].wire + 2]++;
        }
    }
    for (size_t wire = 0; wire < circuit->wires.count; wire++)
        first[wire + 2] += first[wire + 1];
    drivers->items = cmb_alloc(first[circuit->wires.count + 1], sizeof *drivers->items);
    for (uint32_t unit = 0; unit < circuit->units.count; unit++) {
        for (int side = 0; side < 2; side++) {
            cmb_port port = circuit->units.items[unit].out[side];

            if (port.wire != CMB_NONE)
                drivers->items[first[port.wire + 1]++] = (cmb_driver){unit, port.dx, port.dy};
        }
    }
}

void cmb_drivers_free(cmb_drivers *drivers)
{
    free(drivers->items);
    free(drivers->first);
    *drivers = (cmb_drivers){0};
}

cmb_rect cmb_driver_tiles(const cmb_world *world, uint32_t wire, cmb_driver driver, int64_t x, int64_t y)
{
    cmb_scope scope = world->circuit->wires.items[wire].scope;
    cmb_grid grid = world->grid;
    cmb_rect tiles = {x - driver.dx, y - driver.dy, 1, 1};

    if (grid.edge == CMB_EDGE_OPEN)
        return tiles;
    if (grid.edge == CMB_EDGE_WRAP)
        tiles = (cmb_rect){cmb_wrap(tiles.x, grid.width), cmb_wrap(tiles.y, grid.height), 1, 1};
    if (!cmb_scope_varies_in_x(scope))
        tiles = (cmb_rect){0, tiles.y, grid.width, 1};
    if (!cmb_scope_varies_in_y(scope))
        tiles = (cmb_rect){tiles.x, 0, tiles.width, grid.height};
    return cmb_rect_intersect(tiles, cmb_grid_rect(grid));
}

int32_t *cmb_planes_add(cmb_planes *planes, cmb_signal signal, size_t size)
{
    CMB_PUSH(planes->signals, signal);
    CMB_RESERVE(planes->values, planes->signals.count * size);
    planes->values.count = planes->signals.count * size;
    return memset(planes->values.items + planes->values.count - size, 0, size * sizeof(int32_t));
}

int32_t *cmb_planes_find(const cmb_planes *planes, cmb_signal signal, size_t size)
{
    for (size_t i = 0; i < planes->signals.count; i++) {
        if (planes->signals.items[i] == signal)
            return planes->values.items + i * size;
    }
    return NULL;
}

int32_t *cmb_planes_entry(cmb_planes *planes, cmb_signal signal, size_t size)
{
    int32_t *plane = cmb_planes_find(planes, signal, size);

    return plane ? plane : cmb_planes_add(planes, signal, size);
}

void cmb_planes_get(const cmb_planes *planes, size_t size, size_t tile, cmb_set *out)
{
    out->count = 0;
    for (size_t i = 0; i < planes->signals.count; i++)
        CMB_PUSH(*out, (cmb_entry){planes->signals.items[i], planes->values.items[i * size + tile]});
    cmb_set_normalize(out);
}

void cmb_planes_free(cmb_planes *planes)
{
    free(planes->signals.items);
    free(planes->values.items);
    *planes = (cmb_planes){0};
}

static cmb_site site_in(cmb_rect area, uint32_t unit, size_t tile)
{
    return (cmb_site){unit, area.x + (int64_t)tile % area.width, area.y + (int64_t)tile / area.width};
}

void cmb_observe_planes(cmb_engine *engine, uint32_t unit, cmb_rect area, cmb_planes *planes)
{
    size_t size = (size_t)(area.width * area.height);
    cmb_set output = {0};

    planes->signals.count = planes->values.count = 0;
    if (engine->type->read_planes) {
        engine->type->read_planes(engine, unit, area, planes);
        return;
    }
    for (size_t tile = 0; tile < size; tile++) {
        engine->type->output(engine, site_in(area, unit, tile), &output);
        CMB_EACH (const cmb_entry, entry, output) {
            int32_t *plane = tile == 0 ? NULL : cmb_planes_find(planes, entry->signal, size);

            (plane ? plane : cmb_planes_add(planes, entry->signal, size))[tile] = entry->value;
        }
    }
    cmb_set_free(&output);
}

void cmb_engine_write_planes(cmb_engine *engine, uint32_t unit, cmb_rect area, const cmb_planes *planes)
{
    size_t size = (size_t)(area.width * area.height);
    cmb_set output = {0};

    if (engine->type->write_planes) {
        engine->type->write_planes(engine, unit, area, planes);
        return;
    }
    for (size_t tile = 0; tile < size; tile++) {
        cmb_planes_get(planes, size, tile, &output);
        engine->type->set_output(engine, site_in(area, unit, tile), &output);
    }
    cmb_set_free(&output);
}

static void add_outputs_over(cmb_engine *engine, uint32_t unit, cmb_rect tiles, cmb_set *sum)
{
    cmb_planes planes = {0};

    for (cmb_rect part = {0}; cmb_rect_next_part(tiles, &part);) {
        size_t size = (size_t)(part.width * part.height);

        cmb_observe_planes(engine, unit, part, &planes);
        for (size_t i = 0; i < planes.signals.count; i++) {
            int32_t total = 0;

            for (size_t tile = 0; tile < size; tile++)
                total = cmb_add(total, planes.values.items[i * size + tile]);
            cmb_set_add(sum, planes.signals.items[i], total);
        }
    }
    cmb_planes_free(&planes);
}

void cmb_observe_wire(cmb_engine *engine, const cmb_drivers *drivers, uint32_t wire, int64_t x, int64_t y,
                      cmb_set *out)
{
    cmb_set output = {0};

    out->count = 0;
    if (engine->type->read_wire && cmb_grid_contains(engine->world->grid, x, y) &&
        engine->type->read_wire(engine, wire, x, y, out))
        return;
    for (size_t i = drivers->first[wire]; i < drivers->first[wire + 1]; i++) {
        cmb_driver driver = drivers->items[i];
        cmb_rect tiles = cmb_driver_tiles(engine->world, wire, driver, x, y);

        if (tiles.width * tiles.height == 1) {
            engine->type->output(engine, (cmb_site){driver.unit, tiles.x, tiles.y}, &output);
            cmb_set_add_all(out, &output);
        } else {
            add_outputs_over(engine, driver.unit, tiles, out);
        }
    }
    cmb_set_free(&output);
}

/* Adds a driver's share of one signal to a local wire's plane, a stretch of the grid at a time. */
static void add_driver_plane(cmb_engine *engine, cmb_driver driver, cmb_signal signal, cmb_rect area,
                             int32_t *values, cmb_planes *planes)
{
    cmb_grid grid = engine->world->grid;
    cmb_rect from = {area.x - driver.dx, area.y - driver.dy, area.width, area.height};
    cmb_rect wanted = grid.edge == CMB_EDGE_DEAD ? cmb_rect_intersect(from, cmb_grid_rect(grid)) : from;
    cmb_rect piece = {0};

    for (int64_t y = wanted.y; y < wanted.y + wanted.height; y += piece.height) {
        for (int64_t x = wanted.x; x < wanted.x + wanted.width; x += piece.width) {
            piece = (cmb_rect){x, y, wanted.x + wanted.width - x, wanted.y + wanted.height - y};
            if (grid.edge == CMB_EDGE_WRAP) {
                piece =
                    (cmb_rect){cmb_wrap(x, grid.width), cmb_wrap(y, grid.height), piece.width, piece.height};
                piece = cmb_rect_intersect(piece, cmb_grid_rect(grid));
            }
            cmb_observe_planes(engine, driver.unit, piece, planes);
            const int32_t *plane = cmb_planes_find(planes, signal, (size_t)(piece.width * piece.height));
            for (int64_t row = 0; plane && row < piece.height; row++) {
                int32_t *to = values + (y - from.y + row) * area.width + (x - from.x);

                for (int64_t column = 0; column < piece.width; column++)
                    to[column] = cmb_add(to[column], plane[row * piece.width + column]);
            }
        }
    }
}

void cmb_observe_wire_plane(cmb_engine *engine, const cmb_drivers *drivers, uint32_t wire, cmb_signal signal,
                            cmb_rect area, int32_t *values)
{
    cmb_grid grid = engine->world->grid;
    size_t size = (size_t)(area.width * area.height);
    bool on_grid = cmb_grid_contains(grid, area.x, area.y) &&
                   cmb_grid_contains(grid, area.x + area.width - 1, area.y + area.height - 1);

    if (size == 0 || (on_grid && engine->type->read_wire_plane &&
                      engine->type->read_wire_plane(engine, wire, signal, area, values)))
        return;
    if (engine->world->circuit->wires.items[wire].scope == CMB_LOCAL) {
        cmb_planes planes = {0};

        memset(values, 0, size * sizeof *values);
        for (size_t i = drivers->first[wire]; i < drivers->first[wire + 1]; i++)
            add_driver_plane(engine, drivers->items[i], signal, area, values, &planes);
        cmb_planes_free(&planes);
        return;
    }
    cmb_set value = {0};
    for (size_t tile = 0; tile < size; tile++) {
        cmb_site site = site_in(area, 0, tile);

        cmb_observe_wire(engine, drivers, wire, site.x, site.y, &value);
        values[tile] = cmb_set_get(&value, signal);
    }
    cmb_set_free(&value);
}

uint8_t cmb_observe_cell(cmb_engine *engine, const cmb_drivers *drivers, cmb_location at, int fields)
{
    const cmb_cell *cell = &engine->world->circuit->cell;
    uint32_t state = 0;

    for (int i = 0; i < fields; i++) {
        cmb_field field = cmb_cell_field(cell, at.spot, i);
        int32_t value;

        cmb_observe_wire_plane(engine, drivers, field.wire, field.signal,
                               (cmb_rect){at.x + field.dx, at.y + field.dy, 1, 1}, &value);
        state += CMB_MIN((uint32_t)value, (uint32_t)field.states - 1) * (uint32_t)cmb_cell_weight(cell, i);
    }
    return (uint8_t)state;
}

void cmb_observe_regions(cmb_engine *engine, cmb_rects *regions)
{
    if (engine->world->grid.edge == CMB_EDGE_OPEN) {
        engine->type->regions(engine, regions);
        return;
    }
    for (cmb_rect part = {0}; cmb_rect_next_part(cmb_grid_rect(engine->world->grid), &part);)
        CMB_PUSH(*regions, part);
}
