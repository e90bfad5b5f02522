#include "run/state.h"

#include <string.h>

#include "base/limits.h"
#include "base/varint.h"

typedef struct capture {
    cmb_state *state;
    cmb_index signal_places;
    cmb_planes planes;
    cmb_text unit, previous_unit;
} capture;

static void put_plane(cmb_text *out, const int32_t *values, size_t size)
{
    int32_t least = values[0], most = values[0];
    uint64_t pending = 0;
    unsigned width = 0, pending_bits = 0;

    for (size_t i = 0; i < size; i++) {
        least = CMB_MIN(least, values[i]);
        most = CMB_MAX(most, values[i]);
    }
    while (((int64_t)most - least) >> width)
        width++;
    cmb_put_signed(out, least);
    cmb_put_unsigned(out, width);
    CMB_RESERVE(*out, out->count + (size * width + 7) / 8 + 1);
    for (size_t i = 0; width && i < size; i++) {
        pending |= (uint64_t)((uint32_t)values[i] - (uint32_t)least) << pending_bits;
        for (pending_bits += width; pending_bits >= 8; pending_bits -= 8, pending >>= 8)
            out->items[out->count++] = (char)pending;
    }
    if (pending_bits)
        out->items[out->count++] = (char)pending;
}

static void put_unit(capture *c, size_t size)
{
    cmb_text before = c->previous_unit;

    c->unit.count = 0;
    cmb_put_unsigned(&c->unit, 1 + c->planes.signals.count);
    for (size_t i = 0; i < c->planes.signals.count; i++) {
        uint32_t place = cmb_index_add(&c->signal_places, &c->planes.signals.items[i], sizeof(cmb_signal));

        if (place == c->state->signals.count)
            CMB_PUSH(c->state->signals, c->planes.signals.items[i]);
        cmb_put_unsigned(&c->unit, place);
        put_plane(&c->unit, c->planes.values.items + i * size, size);
    }
    if (before.count == c->unit.count && memcmp(before.items, c->unit.items, before.count) == 0)
        cmb_put_unsigned(&c->state->bytes, 0);
    else
        cmb_text_append(&c->state->bytes, c->unit.items, c->unit.count);
    c->previous_unit = c->unit;
    c->unit = before;
}

static void put_area(capture *c, cmb_engine *engine, cmb_rect area)
{
    cmb_set background = {0};

    cmb_put_signed(&c->state->bytes, area.x);
    cmb_put_signed(&c->state->bytes, area.y);
    cmb_put_unsigned(&c->state->bytes, (uint64_t)area.width);
    cmb_put_unsigned(&c->state->bytes, (uint64_t)area.height);
    c->previous_unit.count = 0;
    for (uint32_t unit = 0; unit < c->state->unit_count; unit++) {
        if (area.width) {
            cmb_observe_planes(engine, unit, area, &c->planes);
        } else {
            engine->type->output(engine, (cmb_site){unit, CMB_FAR, CMB_FAR}, &background);
            c->planes.signals.count = 0;
            CMB_EACH (const cmb_entry, entry, background)
                *cmb_planes_add(&c->planes, entry->signal, 1) = entry->value;
        }
        put_unit(c, (size_t)CMB_MAX(area.width * area.height, 1));
    }
    cmb_set_free(&background);
}

void cmb_state_capture(cmb_state *state, cmb_engine *engine)
{
    capture c = {.state = state};
    cmb_rects areas = {0};

    *state = (cmb_state){.unit_count = engine->world->circuit->units.count};
    if (engine->world->grid.edge == CMB_EDGE_OPEN)
        put_area(&c, engine, (cmb_rect){0});
    cmb_observe_regions(engine, &areas);
    CMB_EACH (const cmb_rect, area, areas)
        put_area(&c, engine, *area);
    free(areas.items);
    cmb_index_free(&c.signal_places);
    cmb_planes_free(&c.planes);
    cmb_text_free(&c.unit);
    cmb_text_free(&c.previous_unit);
}

static void read_plane(cmb_reader *reader, int32_t *values, size_t size)
{
    uint32_t least = (uint32_t)cmb_read_signed(reader, INT32_MIN, INT32_MAX);
    unsigned width = (unsigned)cmb_read_unsigned(reader, 32), pending_bits = 0;
    const unsigned char *bytes = cmb_read_bytes(reader, (size * width + 7) / 8);
    uint64_t pending = 0;

    for (size_t i = 0; bytes && i < size; i++, pending >>= width, pending_bits -= width) {
        for (; pending_bits < width; pending_bits += 8)
            pending |= (uint64_t)*bytes++ << pending_bits;
        values[i] = (int32_t)(least + (uint32_t)(pending & (((uint64_t)1 << width) - 1)));
    }
}

/* Leaves the planes as they are for "as the unit before". `last_use` catches a signal named twice. */
static void read_unit(cmb_reader *reader, const cmb_state *state, size_t size, cmb_planes *planes,
                      const unsigned char **last_use)
{
    uint64_t count = cmb_read_unsigned(reader, state->signals.count + 1);
    const unsigned char *this_unit = reader->at;

    if (count > 0)
        planes->signals.count = planes->values.count = 0;
    for (; count > 1 && !reader->failed; count--) {
        uint64_t place = cmb_read_unsigned(reader, state->signals.count - 1);

        reader->failed |= last_use[place] == this_unit;
        last_use[place] = this_unit;
        read_plane(reader, cmb_planes_add(planes, state->signals.items[place], size), size);
    }
}

static cmb_rect read_area(cmb_reader *reader, cmb_grid grid)
{
    cmb_rect area;

    area.x = cmb_read_signed(reader, -4 * CMB_LIMIT_COORDINATE, 4 * CMB_LIMIT_COORDINATE);
    area.y = cmb_read_signed(reader, -4 * CMB_LIMIT_COORDINATE, 4 * CMB_LIMIT_COORDINATE);
    area.width = (int64_t)cmb_read_unsigned(reader, CMB_CHUNK);
    area.height = (int64_t)cmb_read_unsigned(reader, CMB_CHUNK);
    if (area.width == 0)
        reader->failed |= grid.edge != CMB_EDGE_OPEN;
    else
        reader->failed |= area.height == 0 || !cmb_grid_contains(grid, area.x, area.y) ||
                          !cmb_grid_contains(grid, area.x + area.width - 1, area.y + area.height - 1);
    return area;
}

static void set_background(cmb_engine *engine, uint32_t unit, const cmb_planes *planes)
{
    cmb_set output = {0};

    for (size_t i = 0; i < planes->signals.count; i++)
        cmb_set_add(&output, planes->signals.items[i], planes->values.items[i]);
    engine->type->set_background(engine, unit, &output);
    cmb_set_free(&output);
}

bool cmb_state_restore(const cmb_state *state, cmb_engine *engine)
{
    cmb_reader reader = cmb_reader_of(state->bytes.items, state->bytes.count);
    const unsigned char **last_use = cmb_alloc(state->signals.count, sizeof *last_use);
    cmb_planes planes = {0};

    reader.failed = state->unit_count > engine->world->circuit->units.count;
    while (reader.at < reader.end && !reader.failed) {
        cmb_rect area = read_area(&reader, engine->world->grid);

        planes.signals.count = planes.values.count = 0;
        for (uint32_t unit = 0; unit < state->unit_count && !reader.failed; unit++) {
            read_unit(&reader, state, (size_t)CMB_MAX(area.width * area.height, 1), &planes, last_use);
            if (!reader.failed && area.width)
                cmb_engine_write_planes(engine, unit, area, &planes);
            else if (!reader.failed)
                set_background(engine, unit, &planes);
        }
    }
    cmb_planes_free(&planes);
    free(last_use);
    return !reader.failed;
}

void cmb_state_free(cmb_state *state)
{
    free(state->signals.items);
    cmb_text_free(&state->bytes);
    *state = (cmb_state){0};
}
