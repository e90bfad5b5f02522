/* The flat engine runs a torus made of the plane's columns and rows that lie near an unusual tile: one whose
 * outputs, edits or held state are not the background's. Where columns or rows were left out, the torus has
 * a seam. It does as the plane does while nothing unusual comes near a seam, and its tile (0, 0), which lies
 * at one, is the background. Before that ends, the unusual tiles go into a list and a new torus is made. */
#include "engine/open_flat.h"

#include <string.h>

#include "base/limits.h"
#include "circuit/evaluate.h"

enum { LEAST_LEEWAY = 12, BYTES_A_UNIT = 160 };

typedef struct place {
    int64_t x, y;
} place;

typedef CMB_LIST(place) places;

/* A column or row of the torus. */
typedef struct line {
    int64_t at;        /* on the plane */
    int64_t clearance; /* how many lines lie between it and the nearest seam */
} line;

typedef CMB_LIST(line) axis;

typedef struct open_flat {
    cmb_engine base;
    cmb_engine_type type;
    const cmb_engine_type *flat;
    cmb_engine_options options;
    size_t units, most_tiles;
    int64_t reach; /* how many tiles a change can travel in a tick */
    cmb_set output;

    /* The state is in this list, which starts with the background, or else in the torus. */
    cmb_index listed;          /* places */
    CMB_LIST(cmb_set) outputs; /* by place, then unit */
    cmb_arena entries;         /* of those sets, which never change and so can be shared */

    cmb_engine *torus;
    cmb_world world;
    cmb_board held;
    axis columns, rows;
    int64_t margin;    /* the least clearance of an unusual tile when the torus was made */
    int64_t fixed;     /* no edited or held tile has less clearance */
    int64_t clearance; /* no unusual tile has less */
    uint64_t surveys;  /* since the last change from outside */
    cmb_text earlier;  /* what one of them found */
    bool repeats;
} open_flat;

static place listed_place(const open_flat *engine, size_t number)
{
    return *(const place *)(const void *)engine->listed.keys.items[number].bytes;
}

static const cmb_set *listed_output(const open_flat *engine, cmb_site site)
{
    uint32_t number = cmb_index_find(&engine->listed, &(place){site.x, site.y}, sizeof(place));

    return &engine->outputs.items[(number == CMB_NONE ? 0 : number * engine->units) + site.unit];
}

/* A tile that is new to the list has the background's outputs. */
static cmb_set *list_tile(open_flat *engine, place at)
{
    size_t first = cmb_index_add(&engine->listed, &at, sizeof at) * engine->units;

    CMB_RESERVE(engine->outputs, first + engine->units + 1);
    for (size_t *count = &engine->outputs.count; *count < first + engine->units; ++*count)
        engine->outputs.items[*count] = first ? engine->outputs.items[*count - first] : (cmb_set){0};
    return engine->outputs.items + first;
}

static cmb_set keep_set(open_flat *engine, const cmb_set *set)
{
    return (cmb_set){.items = cmb_arena_copy(&engine->entries, set->items, set->count, sizeof *set->items),
                     .count = set->count};
}

static void list_output(open_flat *engine, cmb_site site, const cmb_set *value)
{
    if (!cmb_set_equal(value, listed_output(engine, site)))
        list_tile(engine, (place){site.x, site.y})[site.unit] = keep_set(engine, value);
}

static void free_list(open_flat *engine)
{
    cmb_index_free(&engine->listed);
    cmb_arena_free(&engine->entries);
    free(engine->outputs.items);
    memset(&engine->outputs, 0, sizeof engine->outputs);
}

static void free_torus(open_flat *engine)
{
    if (engine->torus)
        engine->flat->destroy(engine->torus);
    engine->torus = NULL;
    cmb_world_clear_edits(&engine->world);
    cmb_board_free(&engine->held);
}

/* Walks the torus, unit by unit. */
static cmb_site next_site(const open_flat *engine, cmb_site site)
{
    if (site.x + 1 < engine->world.grid.width)
        return (cmb_site){site.unit, site.x + 1, site.y};
    if (site.y + 1 < engine->world.grid.height)
        return (cmb_site){site.unit, 0, site.y + 1};
    return (cmb_site){site.unit + 1, 0, 0};
}

static cmb_site on_plane(const open_flat *engine, cmb_site site)
{
    return (cmb_site){site.unit, engine->columns.items[site.x].at, engine->rows.items[site.y].at};
}

static int64_t clearance_at(const open_flat *engine, cmb_site site)
{
    return CMB_MIN(engine->columns.items[site.x].clearance, engine->rows.items[site.y].clearance);
}

static const cmb_set *torus_output(open_flat *engine, cmb_site site)
{
    engine->flat->output(engine->torus, site, &engine->output);
    return &engine->output;
}

static void leave_torus(open_flat *engine)
{
    if (!engine->torus)
        return;
    list_tile(engine, (place){CMB_FAR, CMB_FAR});
    for (uint32_t unit = 0; unit < engine->units; unit++)
        engine->outputs.items[unit] = keep_set(engine, torus_output(engine, (cmb_site){.unit = unit}));
    for (cmb_site site = {0}; site.unit < engine->units; site = next_site(engine, site)) {
        if (!cmb_set_equal(torus_output(engine, site), &engine->outputs.items[site.unit]))
            list_output(engine, on_plane(engine, site), &engine->output);
    }
    free_torus(engine);
}

static int compare_lines(const void *a, const void *b)
{
    int64_t first = ((const line *)a)->at, second = ((const line *)b)->at;

    return (first > second) - (first < second);
}

/* The lines within `margin` of a tile, or the first `most` of them and a few more. */
static void lay_out(axis *lines, const places *tiles, bool rows, int64_t margin, size_t most)
{
    line *wanted = cmb_alloc(tiles->count, sizeof *wanted);
    int64_t next = INT64_MIN;

    for (size_t i = 0; i < tiles->count; i++)
        wanted[i].at = rows ? tiles->items[i].y : tiles->items[i].x;
    qsort(wanted, tiles->count, sizeof *wanted, compare_lines);
    lines->count = 0;
    for (size_t i = 0; i < tiles->count && lines->count <= most; i++) {
        int64_t since_seam = next < wanted[i].at - margin ? 0 : lines->items[lines->count - 1].clearance + 1;

        for (next = CMB_MAX(next, wanted[i].at - margin); next <= wanted[i].at + margin; next++)
            CMB_PUSH(*lines, (line){next, since_seam++});
    }
    if (lines->count == 0) /* the plane is all background */
        CMB_PUSH(*lines, (line){0});
    for (size_t i = lines->count, until_seam = 0; i-- > 0;) {
        line *it = &lines->items[i];
        size_t further = it->clearance ? until_seam + 1 : 0;

        it->clearance = CMB_MIN(it->clearance, (int64_t)until_seam);
        until_seam = further;
    }
    free(wanted);
}

/* Moves a site from the plane to the torus, and returns its clearance. One that is left out goes to the
 * background's tile. */
static int64_t locate(const open_flat *engine, cmb_site *site)
{
    const axis *columns = &engine->columns, *rows = &engine->rows;
    const line *column =
        bsearch(&(line){.at = site->x}, columns->items, columns->count, sizeof(line), compare_lines);
    const line *row = bsearch(&(line){.at = site->y}, rows->items, rows->count, sizeof(line), compare_lines);

    site->x = column && row ? column - columns->items : 0;
    site->y = column && row ? row - rows->items : 0;
    return clearance_at(engine, *site);
}

static bool fail_too_large(const open_flat *engine, cmb_diags *diags)
{
    cmb_fail(
        diags,
        "the %s engine keeps every unit in and around a pattern, and this one needs more than the %zu tiles "
        "that its limit on units and its memory allow",
        engine->flat->name, engine->most_tiles);
    return cmb_hint(diags, "the lattice and hashlife engines run larger patterns");
}

/* Fails if the held tiles alone are too many. */
static bool find_held_and_edited(const open_flat *engine, places *tiles, cmb_diags *diags)
{
    const cmb_world *world = engine->base.world;

    for (size_t i = 0; world->held && i < world->held->chunks.count; i++) {
        const cmb_chunk *chunk = &world->held->chunks.items[i];

        for (int cell = 0; cell < CMB_CHUNK * CMB_CHUNK; cell++) {
            if (!chunk->cells[cell])
                continue;
            cmb_location at = cmb_cell_locate(&world->circuit->cell, chunk->x + cell % CMB_CHUNK,
                                              chunk->y + cell / CMB_CHUNK);

            CMB_PUSH(*tiles, (place){at.x, at.y});
        }
        if (tiles->count / (size_t)cmb_cell_count(&world->circuit->cell) > engine->most_tiles)
            return fail_too_large(engine, diags);
    }
    CMB_EACH (const cmb_edit, edit, world->edits) {
        if (edit->settings != world->circuit->units.items[edit->site.unit].settings)
            CMB_PUSH(*tiles, (place){edit->site.x, edit->site.y});
    }
    return true;
}

/* With less clearance, a tile's wires could reach across a seam. */
static int64_t least_clearance(const open_flat *engine)
{
    return engine->reach + 1;
}

/* A larger pattern gets a wider margin, since its torus costs more to make. */
static bool plan_torus(open_flat *engine, cmb_diags *diags)
{
    places tiles = {0};
    bool found = find_held_and_edited(engine, &tiles, diags);
    int64_t leeway = LEAST_LEEWAY + CMB_MIN(engine->world.grid.width, engine->world.grid.height) / 32;

    for (size_t i = 1; i < engine->listed.keys.count; i++)
        CMB_PUSH(tiles, listed_place(engine, i));
    engine->margin = least_clearance(engine) + CMB_MAX(engine->reach, leeway);
    engine->clearance = engine->fixed = engine->margin;
    engine->surveys = 0;
    engine->repeats = false;
    lay_out(&engine->columns, &tiles, false, engine->margin, engine->most_tiles);
    lay_out(&engine->rows, &tiles, true, engine->margin, engine->most_tiles);
    free(tiles.items);
    return found && (engine->columns.count * engine->rows.count <= engine->most_tiles ||
                     fail_too_large(engine, diags));
}

static void copy_held_cells(open_flat *engine, cmb_site tile)
{
    const cmb_world *plane = engine->base.world;
    cmb_site there = on_plane(engine, tile);
    cmb_rect from = cmb_cells_of(&plane->circuit->cell, (cmb_rect){there.x, there.y, 1, 1});

    for (int64_t y = 0; y < from.height; y++) {
        for (int64_t x = 0; x < from.width; x++)
            cmb_board_set(&engine->held, tile.x * from.width + x, tile.y * from.height + y,
                          cmb_board_state(plane->held, from.x + x, from.y + y));
    }
}

static bool enter_torus(open_flat *engine, cmb_diags *diags)
{
    const cmb_world *plane = engine->base.world;

    if (!cmb_engine_check_uniform(plane, diags) || !plan_torus(engine, diags))
        return false;
    engine->world =
        (cmb_world){.circuit = plane->circuit,
                    .grid = {(int64_t)engine->columns.count, (int64_t)engine->rows.count, CMB_EDGE_WRAP},
                    .held = plane->held ? &engine->held : NULL};
    CMB_EACH (const cmb_edit, edit, plane->edits) {
        cmb_site site = edit->site;

        if (locate(engine, &site))
            cmb_world_edit(&engine->world, site, edit->settings);
    }
    for (cmb_site tile = {0}; plane->held && tile.unit == 0; tile = next_site(engine, tile))
        copy_held_cells(engine, tile);
    engine->torus = engine->flat->create(&engine->world, &engine->options, diags);
    if (!engine->torus) {
        free_torus(engine);
        return false;
    }
    for (cmb_site site = {0}; site.unit < engine->units; site = next_site(engine, site)) {
        const cmb_set *value = listed_output(engine, on_plane(engine, site));

        if (!cmb_set_equal(torus_output(engine, site), value))
            engine->flat->set_output(engine->torus, site, value);
    }
    free_list(engine);
    return true;
}

static void put_output(cmb_text *state, cmb_site site, const cmb_set *value)
{
    int64_t heading[] = {site.x, site.y, (int64_t)value->count};

    cmb_text_append(state, heading, sizeof heading);
    cmb_text_append(state, value->items, value->count * sizeof *value->items);
}

/* A unit that drives no wire changes nothing else, so it need not be looked at. A torus that is as it was at
 * an earlier survey only repeats what it has safely done, and so needs no more of them (Brent's method). */
static void survey(open_flat *engine)
{
    cmb_set background = {0};
    cmb_text state = {0};

    engine->clearance = engine->fixed;
    for (uint32_t unit = 0; unit < engine->units; unit++) {
        const cmb_port *out = engine->world.circuit->units.items[unit].out;

        if (out[0].wire == CMB_NONE && out[1].wire == CMB_NONE)
            continue;
        cmb_set_copy(&background, torus_output(engine, (cmb_site){.unit = unit}));
        put_output(&state, (cmb_site){0}, &background);
        for (cmb_site site = {.unit = unit}; site.unit == unit; site = next_site(engine, site)) {
            if (!cmb_set_equal(torus_output(engine, site), &background)) {
                engine->clearance = CMB_MIN(engine->clearance, clearance_at(engine, site));
                put_output(&state, site, &engine->output);
            }
        }
    }
    engine->repeats = engine->surveys > 0 && state.count == engine->earlier.count &&
                      memcmp(cmb_text_string(&state), cmb_text_string(&engine->earlier), state.count) == 0;
    engine->surveys++;
    if ((engine->surveys & (engine->surveys - 1)) == 0) {
        engine->earlier.count = 0;
        cmb_text_append(&engine->earlier, state.items, state.count);
    }
    cmb_text_free(&state);
    cmb_set_free(&background);
}

static int64_t safe_ticks(const open_flat *engine)
{
    return engine->repeats ? INT64_MAX : (engine->clearance - least_clearance(engine)) / engine->reach;
}

static cmb_outcome run_ticks(cmb_engine *base, cmb_run *run, cmb_diags *diags)
{
    open_flat *engine = (open_flat *)base;
    cmb_outcome outcome = CMB_RAN;

    while (outcome == CMB_RAN && run->tick < run->until) {
        if (engine->torus && safe_ticks(engine) == 0) {
            survey(engine);
            if (safe_ticks(engine) == 0 || engine->clearance < engine->margin / 3)
                leave_torus(engine);
        }
        if (!engine->torus && !enter_torus(engine, diags))
            return CMB_FAILED;
        int64_t start = run->tick, until = run->until;

        run->until = start + CMB_MIN(until - start, safe_ticks(engine));
        outcome = engine->flat->run(engine->torus, run, diags);
        run->until = until;
        engine->clearance = engine->repeats ? least_clearance(engine)
                                            : engine->clearance - (run->tick - start) * engine->reach;
    }
    return outcome;
}

static void output(cmb_engine *base, cmb_site site, cmb_set *out)
{
    open_flat *engine = (open_flat *)base;

    if (engine->torus) {
        locate(engine, &site);
        engine->flat->output(engine->torus, site, out);
    } else {
        cmb_set_copy(out, listed_output(engine, site));
    }
}

/* Moves the site to the torus, if that can take a change there. Otherwise the state goes into the list. */
static bool make_unusual(open_flat *engine, cmb_site *site)
{
    cmb_site there = *site;
    int64_t clearance = engine->torus ? locate(engine, &there) : 0;

    if (clearance < least_clearance(engine)) {
        leave_torus(engine);
        return false;
    }
    *site = there;
    engine->surveys = 0;
    engine->repeats = false;
    engine->fixed = CMB_MIN(engine->fixed, clearance);
    engine->clearance = CMB_MIN(engine->clearance, clearance);
    return true;
}

static void set_output(cmb_engine *base, cmb_site site, const cmb_set *value)
{
    open_flat *engine = (open_flat *)base;

    if (make_unusual(engine, &site))
        engine->flat->set_output(engine->torus, site, value);
    else
        list_output(engine, site, value);
}

static void held_changed(cmb_engine *base)
{
    leave_torus((open_flat *)base);
}

static void edited(cmb_engine *base, cmb_site site)
{
    open_flat *engine = (open_flat *)base;
    const cmb_settings *settings = cmb_world_unheld_settings(base->world, site);

    if (base->world->held || cmb_settings_depend_on_tick(settings)) {
        leave_torus(engine);
    } else if (make_unusual(engine, &site)) {
        cmb_world_edit(&engine->world, site, settings);
        engine->flat->edited(engine->torus, site);
    }
}

/* How many lines from this one on are neighbours on the plane, within one chunk. */
static size_t stretch(const axis *lines, size_t first)
{
    size_t end = first + 1;

    while (end < lines->count && lines->items[end].at == lines->items[end - 1].at + 1 &&
           lines->items[end].at % CMB_CHUNK)
        end++;
    return end - first;
}

static void regions(cmb_engine *base, cmb_rects *areas)
{
    const open_flat *engine = (const open_flat *)base;
    const axis *columns = &engine->columns, *rows = &engine->rows;
    cmb_index seen = {0};

    for (size_t i = 1; i < engine->listed.keys.count; i++) {
        place at = listed_place(engine, i);
        cmb_rect chunk = {cmb_chunk_start(at.x), cmb_chunk_start(at.y), CMB_CHUNK, CMB_CHUNK};
        size_t known = seen.keys.count;

        if (cmb_index_add(&seen, &chunk, sizeof chunk) == known)
            CMB_PUSH(*areas, chunk);
    }
    for (size_t y = 0; engine->torus && y < rows->count; y += stretch(rows, y)) {
        for (size_t x = 0; x < columns->count; x += stretch(columns, x))
            CMB_PUSH(*areas, (cmb_rect){columns->items[x].at, rows->items[y].at, (int64_t)stretch(columns, x),
                                        (int64_t)stretch(rows, y)});
    }
    cmb_index_free(&seen);
}

static void set_background(cmb_engine *base, uint32_t unit, const cmb_set *value)
{
    open_flat *engine = (open_flat *)base;

    leave_torus(engine);
    engine->outputs.items[unit] = keep_set(engine, value);
}

static bool is_overfull(const cmb_engine *base)
{
    const open_flat *engine = (const open_flat *)base;

    return engine->listed.keys.count > engine->most_tiles;
}

static void destroy(cmb_engine *base)
{
    open_flat *engine = (open_flat *)base;

    free_torus(engine);
    free_list(engine);
    cmb_set_free(&engine->output);
    cmb_text_free(&engine->earlier);
    free(engine->columns.items);
    free(engine->rows.items);
    free(engine);
}

static void list_initial_outputs(open_flat *engine, place at)
{
    const cmb_world *world = engine->base.world;

    for (cmb_site site = {0, at.x, at.y}; site.unit < engine->units; site.unit++) {
        cmb_initial_output(cmb_world_settings(world, site),
                           cmb_unit_has_input(&world->circuit->units.items[site.unit]), &engine->output);
        list_output(engine, site, &engine->output);
    }
}

cmb_engine *cmb_open_flat_create(const cmb_engine_type *flat, const cmb_world *world,
                                 const cmb_engine_options *options, cmb_diags *diags)
{
    open_flat *engine = cmb_alloc(1, sizeof *engine);
    size_t most_units = CMB_MIN((size_t)CMB_LIMIT_FLAT_UNITS, cmb_engine_memory(options) / BYTES_A_UNIT);
    cmb_offsets offsets = cmb_circuit_offsets(world->circuit);
    places tiles = {0};

    *engine = (open_flat){
        .base = {&engine->type, world},
        .type = {.name = flat->name,
                 .destroy = destroy,
                 .run = run_ticks,
                 .output = output,
                 .set_output = set_output,
                 .edited = edited,
                 .held_changed = held_changed,
                 .regions = regions,
                 .set_background = set_background,
                 .is_overfull = is_overfull},
        .flat = flat,
        .options = *options,
        .units = world->circuit->units.count,
        .most_tiles = most_units / CMB_MAX(world->circuit->units.count, 1),
        .reach = CMB_MAX(offsets.in + offsets.out, 1),
    };
    bool created = cmb_engine_check_uniform(world, diags) && find_held_and_edited(engine, &tiles, diags);

    list_tile(engine, (place){CMB_FAR, CMB_FAR});
    list_initial_outputs(engine, (place){CMB_FAR, CMB_FAR});
    for (size_t i = 0; created && i < tiles.count; i++)
        list_initial_outputs(engine, tiles.items[i]);
    free(tiles.items);
    if (created)
        return &engine->base;
    destroy(&engine->base);
    return NULL;
}
