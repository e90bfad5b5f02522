#include "run/state.h"

#include <string.h>

#include "base/limits.h"
#include "base/varint.h"
#include "engine/tile_tree.h"

/* It reads as an area that nothing else can be. */
static const char tree_mark[] = {0, 0, 0, 1};

enum { HIGHEST_TREE_LEVEL = 62 };

typedef struct capture {
    cmb_state *state;
    cmb_index signal_places;
    cmb_planes planes;
    cmb_text unit, previous_unit;
    bool *twins; /* by unit: whether it is sure to show what the unit before does */
    const cmb_engine_options *options;
} capture;

/* Most of a cell's units may be one block of like lamps, and reading each would take most of the time. */
static bool *find_twins(const cmb_world *world)
{
    size_t count = world->circuit->units.count;
    bool *twins = cmb_alloc(count + 1, sizeof *twins);

    for (size_t i = 1; i < count && !world->outputs_inherited; i++) {
        const cmb_unit *unit = &world->circuit->units.items[i], *before = unit - 1;

        twins[i] = unit->settings->kind == CMB_LAMP && unit->settings == before->settings && !unit->held &&
                   !before->held && cmb_port_equal(unit->in[0], before->in[0]) &&
                   cmb_port_equal(unit->in[1], before->in[1]);
    }
    CMB_EACH (const cmb_edit, edit, world->edits)
        twins[edit->site.unit] = twins[edit->site.unit + 1] = false;
    return twins;
}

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
        if (c->twins[unit]) {
            cmb_put_unsigned(&c->state->bytes, 0);
            continue;
        }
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

static void put_tree(capture *c, cmb_engine *engine)
{
    cmb_text *out = &c->state->bytes;
    cmb_tile_tree tiles;

    engine->type->read_tree(engine, &tiles);
    cmb_text_append(out, tree_mark, sizeof tree_mark);
    cmb_put_unsigned(out, tiles.kind_count);
    for (size_t unit = 0; unit < tiles.unit_count; unit++) {
        c->planes = tiles.outputs[unit];
        put_unit(c, tiles.kind_count);
    }
    c->planes = (cmb_planes){0};
    for (uint32_t node = 1; node <= tiles.tree.root; node++) {
        const cmb_quad *quad = cmb_quadtree_node(&tiles.tree, node);

        cmb_put_unsigned(out, quad->level);
        for (int i = 0; i < 4; i++)
            cmb_put_unsigned(out, quad->level > 1 && quad->parts[i] ? node - quad->parts[i] : quad->parts[i]);
    }
    cmb_tile_tree_free(&tiles);
}

/* Lists the areas to go through, and says whether the engine has a background for the other tiles. */
static bool list_areas(cmb_engine *engine, cmb_rects *areas)
{
    cmb_grid grid = engine->world->grid;
    bool has_background =
        grid.edge == CMB_EDGE_OPEN ||
        (engine->type->is_sparse && CMB_MIN(grid.width, grid.height) > 2 * CMB_LIMIT_WIRE_OFFSET &&
         cmb_engine_check_uniform(engine->world, NULL));

    if (has_background)
        engine->type->regions(engine, areas);
    else
        cmb_observe_regions(engine, areas);
    return has_background;
}

static void put_areas(capture *c, cmb_engine *engine)
{
    cmb_rects areas = {0};

    c->twins = find_twins(engine->world);
    if (list_areas(engine, &areas))
        put_area(c, engine, (cmb_rect){0});
    for (size_t i = 0; i < areas.count && !cmb_engine_interrupted(c->options); i++)
        put_area(c, engine, areas.items[i]);
    free(areas.items);
    free(c->twins);
}

static void capture_state(cmb_state *state, cmb_engine *engine, const cmb_engine_options *options)
{
    capture c = {.state = state, .options = options};

    *state = (cmb_state){.unit_count = engine->world->circuit->units.count};
    if (engine->world->grid.edge == CMB_EDGE_OPEN && engine->type->read_tree)
        put_tree(&c, engine);
    else
        put_areas(&c, engine);
    cmb_index_free(&c.signal_places);
    cmb_planes_free(&c.planes);
    cmb_text_free(&c.unit);
    cmb_text_free(&c.previous_unit);
}

void cmb_state_capture(cmb_state *state, cmb_engine *engine)
{
    capture_state(state, engine, &(cmb_engine_options){0});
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
    if (area.width > 0)
        reader->failed |= area.height == 0 || !cmb_grid_contains(grid, area.x, area.y) ||
                          !cmb_grid_contains(grid, area.x + area.width - 1, area.y + area.height - 1);
    return area;
}

/* Gives the unit this output in every tile, those of the engine's own regions included. */
static void set_background(cmb_engine *engine, uint32_t unit, const cmb_planes *background)
{
    cmb_set output = {0};
    cmb_rects areas = {0};
    cmb_planes planes = {0};

    cmb_planes_get(background, 1, 0, &output);
    if (list_areas(engine, &areas))
        engine->type->set_background(engine, unit, &output);
    CMB_EACH (const cmb_rect, area, areas) {
        size_t size = (size_t)(area->width * area->height);

        planes.signals.count = 0;
        CMB_EACH (const cmb_entry, entry, output) {
            int32_t *values = cmb_planes_add(&planes, entry->signal, size);

            for (size_t tile = 0; tile < size; tile++)
                values[tile] = entry->value;
        }
        cmb_engine_write_planes(engine, unit, *area, &planes);
    }
    cmb_planes_free(&planes);
    free(areas.items);
    cmb_set_free(&output);
}

static void restore_areas(cmb_reader *reader, const cmb_state *state, cmb_engine *engine,
                          const cmb_engine_options *options, const unsigned char **last_use)
{
    cmb_planes planes = {0};

    while (reader->at < reader->end && !reader->failed && !cmb_engine_is_overfull(engine) &&
           !cmb_engine_interrupted(options)) {
        cmb_rect area = read_area(reader, engine->world->grid);

        planes.signals.count = planes.values.count = 0;
        for (uint32_t unit = 0; unit < state->unit_count && !reader->failed; unit++) {
            read_unit(reader, state, (size_t)CMB_MAX(area.width * area.height, 1), &planes, last_use);
            if (!reader->failed && area.width)
                cmb_engine_write_planes(engine, unit, area, &planes);
            else if (!reader->failed)
                set_background(engine, unit, &planes);
        }
    }
    cmb_planes_free(&planes);
}

static void read_kinds(cmb_reader *reader, const cmb_state *state, cmb_tile_tree *tiles,
                       const unsigned char **last_use)
{
    size_t most_values = CMB_LIMIT_UNPACKED_BYTES / sizeof(int32_t), values = 0;
    size_t kinds =
        (size_t)cmb_read_unsigned(reader, CMB_MIN(state->bytes.count, most_values / (state->unit_count + 1)));
    cmb_planes planes = {0};

    tiles->kind_count = kinds;
    reader->failed |= kinds == 0 || state->signals.count > most_values / kinds;
    for (size_t unit = 0; unit < tiles->unit_count && !reader->failed; unit++) {
        read_unit(reader, state, kinds, &planes, last_use);
        values += planes.values.count;
        reader->failed |= values > most_values;
        for (size_t i = 0; i < planes.signals.count; i++)
            memcpy(cmb_planes_add(&tiles->outputs[unit], planes.signals.items[i], kinds),
                   planes.values.items + i * kinds, kinds * sizeof(int32_t));
    }
    cmb_planes_free(&planes);
}

static void read_nodes(cmb_reader *reader, cmb_tile_tree *tiles)
{
    cmb_quadtree *tree = &tiles->tree;

    while (reader->at < reader->end && !reader->failed) {
        uint32_t level = (uint32_t)cmb_read_unsigned(reader, HIGHEST_TREE_LEVEL), node = tree->root + 1,
                 parts[4];

        for (int i = 0; i < 4; i++) {
            parts[i] = (uint32_t)cmb_read_unsigned(reader, level == 1 ? tiles->kind_count - 1 : tree->root);
            if (level != 1 && parts[i]) {
                parts[i] = node - parts[i];
                reader->failed |= cmb_quadtree_node(tree, parts[i])->level + 1 != level;
            }
        }
        if (reader->failed || cmb_quadtree_join(tree, level, parts) != node) {
            reader->failed = true;
            return;
        }
        tree->root = node;
        tree->x = tree->y = -((int64_t)1 << (level - 1));
    }
}

bool cmb_state_is_tree(const cmb_state *state)
{
    return state->bytes.count >= sizeof tree_mark &&
           memcmp(state->bytes.items, tree_mark, sizeof tree_mark) == 0;
}

static bool check_arrival(const cmb_engine *engine, bool fits, const cmb_engine_options *options,
                          cmb_diags *diags)
{
    if (cmb_engine_interrupted(options))
        return cmb_fail(diags, "interrupted while the board moved to the %s engine", engine->type->name);
    return (fits && !cmb_engine_is_overfull(engine)) ||
           cmb_fail(diags, "this board is too large for the %s engine, which keeps every tile in use",
                    engine->type->name);
}

static bool restore_state(const cmb_state *state, cmb_engine *engine, const cmb_engine_options *options,
                          cmb_diags *diags)
{
    cmb_reader reader = cmb_reader_of(state->bytes.items, state->bytes.count);
    const unsigned char **last_use = cmb_alloc(state->signals.count, sizeof *last_use);
    bool fits = true;

    reader.failed = state->unit_count > engine->world->circuit->units.count;
    if (!reader.failed && cmb_state_is_tree(state) && engine->world->grid.edge == CMB_EDGE_OPEN) {
        cmb_tile_tree tiles;

        cmb_tile_tree_init(&tiles, state->unit_count);
        cmb_read_bytes(&reader, sizeof tree_mark);
        read_kinds(&reader, state, &tiles, last_use);
        read_nodes(&reader, &tiles);
        fits = reader.failed || cmb_engine_write_tree(engine, &tiles, options);
        cmb_tile_tree_free(&tiles);
    } else {
        restore_areas(&reader, state, engine, options, last_use);
    }
    free(last_use);
    if (!check_arrival(engine, fits, options, diags))
        return false;
    return !reader.failed || cmb_fail(diags, "the saved state does not fit the circuit");
}

bool cmb_state_restore(const cmb_state *state, cmb_engine *engine, size_t memory, cmb_diags *diags)
{
    return restore_state(state, engine, &(cmb_engine_options){.memory = memory}, diags);
}

static bool copy_tree(cmb_engine *to, cmb_engine *from, const cmb_engine_options *options, cmb_diags *diags)
{
    bool *twins = find_twins(from->world);
    cmb_tile_tree tiles;

    cmb_engine_read_tree(from, twins, &tiles, options);
    bool fits = cmb_engine_interrupted(options) || cmb_engine_write_tree(to, &tiles, options);

    cmb_tile_tree_free(&tiles);
    free(twins);
    return check_arrival(to, fits, options, diags);
}

bool cmb_state_copy(cmb_engine *to, cmb_engine *from, const cmb_engine_options *options, cmb_diags *diags)
{
    cmb_state state;

    if (from->world->grid.edge == CMB_EDGE_OPEN && (to->type->write_tree || from->type->read_tree))
        return copy_tree(to, from, options, diags);
    capture_state(&state, from, options);
    bool copied = restore_state(&state, to, options, diags);

    cmb_state_free(&state);
    return copied;
}

void cmb_state_free(cmb_state *state)
{
    free(state->signals.items);
    cmb_text_free(&state->bytes);
    *state = (cmb_state){0};
}
