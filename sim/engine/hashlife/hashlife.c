/* Making the engine, and reading and editing its tiles. */
#include "engine/hashlife/hashlife.h"

#include <string.h>

#include "engine/hashlife/state.h"

/* Numbers are 32 bits, which allows the tables about this much. */
#define MOST_BUDGET ((uint64_t)14 << 30)

static const cmb_tile *read_area(cmb_hashlife *hashlife, cmb_rect area)
{
    cmb_hashlife_unpack(hashlife);
    if (memcmp(&hashlife->seen_plane, &hashlife->plane, sizeof hashlife->plane) != 0 ||
        memcmp(&hashlife->seen_area, &area, sizeof area) != 0) {
        CMB_RESERVE(hashlife->seen, (size_t)(area.width * area.height));
        cmb_plane_read(&hashlife->nodes, hashlife->plane, area, hashlife->seen.items);
        hashlife->seen_plane = hashlife->plane;
        hashlife->seen_area = area;
    }
    return hashlife->seen.items;
}

/* Changes a unit's output to a set, or with CMB_NONE for the unit, the variant. */
static cmb_tile change_tile(cmb_tiles *tiles, cmb_tile tile, uint32_t unit, uint32_t value)
{
    return unit == CMB_NONE ? cmb_tile_with(tiles, tile, CMB_TILE_VARIANT, value)
                            : cmb_tile_with_output(tiles, tile, unit, value);
}

/* Applies change_tile() with a value for each tile of the area. */
static void change_area(cmb_hashlife *hashlife, cmb_rect area, uint32_t unit, const uint32_t *values)
{
    struct {
        cmb_tile from, to;
        uint32_t value;
    } recent[61] = {{0}};
    bool changed = false;

    read_area(hashlife, area);
    for (int64_t i = 0; i < area.width * area.height; i++) {
        cmb_tile *tile = &hashlife->seen.items[i];
        size_t slot = (*tile * 31 + values[i]) % CMB_COUNT(recent);

        if (recent[slot].from != *tile || recent[slot].value != values[i]) {
            recent[slot].from = *tile;
            recent[slot].value = values[i];
            recent[slot].to = change_tile(&hashlife->nodes.tiles, *tile, unit, values[i]);
        }
        changed |= *tile != recent[slot].to;
        *tile = recent[slot].to;
    }
    if (changed)
        hashlife->seen_plane = hashlife->plane =
            cmb_plane_write(&hashlife->nodes, hashlife->plane, area, hashlife->seen.items);
    if (cmb_nodes_bytes(&hashlife->nodes) > CMB_MAX(hashlife->budget, 2 * hashlife->kept))
        cmb_hashlife_collect(hashlife, NULL);
}

static void output(cmb_engine *engine, cmb_site site, cmb_set *out)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;
    cmb_tile tile = *read_area(hashlife, (cmb_rect){site.x, site.y, 1, 1});
    cmb_set set =
        cmb_tiles_set(&hashlife->nodes.tiles, cmb_tile_output(&hashlife->nodes.tiles, tile, site.unit));

    cmb_set_copy(out, &set);
}

static void set_output(cmb_engine *engine, cmb_site site, const cmb_set *value)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;
    uint32_t set = cmb_tiles_add_set(&hashlife->nodes.tiles, value);

    change_area(hashlife, (cmb_rect){site.x, site.y, 1, 1}, site.unit, &set);
}

static void read_planes(cmb_engine *engine, uint32_t unit, cmb_rect area, cmb_planes *planes)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;

    cmb_hashlife_read_outputs(hashlife, unit, read_area(hashlife, area), (size_t)(area.width * area.height),
                              planes);
}

static void write_planes(cmb_engine *engine, uint32_t unit, cmb_rect area, const cmb_planes *planes)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;
    size_t size = (size_t)(area.width * area.height);
    uint32_t *sets = cmb_alloc(size, sizeof *sets);

    cmb_hashlife_add_sets(hashlife, planes, size, sets, 1);
    change_area(hashlife, area, unit, sets);
    free(sets);
}

typedef struct replacement {
    uint32_t unit, from, to;
} replacement;

static cmb_tile replace_output(cmb_tiles *tiles, cmb_tile tile, void *context)
{
    const replacement *r = context;

    return cmb_tile_output(tiles, tile, r->unit) == r->from
               ? cmb_tile_with_output(tiles, tile, r->unit, r->to)
               : tile;
}

static void set_background(cmb_engine *engine, uint32_t unit, const cmb_set *value)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;

    cmb_hashlife_unpack(hashlife);
    replacement r = {unit, cmb_tile_output(&hashlife->nodes.tiles, hashlife->plane.background, unit),
                     cmb_tiles_add_set(&hashlife->nodes.tiles, value)};

    hashlife->plane = cmb_plane_map(&hashlife->nodes, hashlife->plane, replace_output, &r);
}

static void edited(cmb_engine *engine, cmb_site site)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;
    uint32_t variant = cmb_tiles_variant_at(&hashlife->nodes.tiles, site.x, site.y);

    hashlife->timed_edits |= cmb_settings_depend_on_tick(cmb_world_settings(engine->world, site));
    change_area(hashlife, (cmb_rect){site.x, site.y, 1, 1}, CMB_NONE, &variant);
}

static cmb_tile give_variant(cmb_tiles *tiles, cmb_tile tile, void *variant)
{
    if (cmb_tile_get(tiles, tile, CMB_TILE_VARIANT) == CMB_WALL)
        return tile;
    return cmb_tile_with(tiles, tile, CMB_TILE_VARIANT, *(uint32_t *)variant);
}

/* `area` is of tiles, and lies within a chunk. */
static void hold_area(cmb_hashlife *hashlife, cmb_rect area, const uint32_t *by_state)
{
    const cmb_world *world = hashlife->base.world;
    const cmb_cell *cell = &world->circuit->cell;
    cmb_rect cells = cmb_cells_of(cell, area);
    uint32_t variants[CMB_CHUNK * CMB_CHUNK];
    uint8_t *states = cmb_alloc((size_t)cells.width, (size_t)cells.height);

    cmb_board_read(world->held, cells, states);
    for (int64_t i = 0; i < area.width * area.height; i++) {
        if (cmb_cell_count(cell) == 1)
            variants[i] = by_state[cmb_state_against(states[i], world->held->background)];
        else
            variants[i] = cmb_tiles_held_variant(&hashlife->nodes.tiles,
                                                 states + i / area.width * cmb_cell_rows(cell) * cells.width +
                                                     i % area.width * cmb_cell_columns(cell),
                                                 (size_t)cells.width);
    }
    free(states);
    change_area(hashlife, area, CMB_NONE, variants);
}

static void hold_board(cmb_hashlife *hashlife, const cmb_board *board)
{
    const cmb_world *world = hashlife->base.world;
    uint32_t by_state[CMB_MAX_STATES] = {0};

    for (int state = 0; state < world->circuit->cell.states; state++)
        by_state[state] = cmb_tiles_plain_variant(&hashlife->nodes.tiles, (uint8_t)state);
    CMB_EACH (const cmb_chunk, chunk, board->chunks) {
        cmb_rect area =
            cmb_tiles_over(&world->circuit->cell, (cmb_rect){chunk->x, chunk->y, CMB_CHUNK, CMB_CHUNK});

        if (world->grid.edge != CMB_EDGE_OPEN)
            area = cmb_rect_intersect(area, cmb_grid_rect(world->grid));
        for (cmb_rect part = {0}; cmb_rect_next_part(area, &part);)
            hold_area(hashlife, part, by_state);
    }
}

/* Gives each tile of the area the settings that the world has for it. */
static void refresh_area(cmb_hashlife *hashlife, cmb_rect area)
{
    uint32_t variants[CMB_CHUNK * CMB_CHUNK];

    for (cmb_rect part = {0}; cmb_rect_next_part(area, &part);) {
        for (int64_t i = 0; i < part.width * part.height; i++)
            variants[i] = cmb_tiles_variant_at(&hashlife->nodes.tiles, part.x + i % part.width,
                                               part.y + i / part.width);
        change_area(hashlife, part, CMB_NONE, variants);
    }
}

void cmb_hashlife_refresh_settings(cmb_engine *engine)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;
    const cmb_board *held = engine->world->held;
    cmb_grid grid = engine->world->grid;
    uint32_t plain = cmb_tiles_plain_variant(&hashlife->nodes.tiles, held ? held->background : 0);

    cmb_hashlife_unpack(hashlife);
    hashlife->plane = cmb_plane_map(&hashlife->nodes, hashlife->plane, give_variant, &plain);
    if (held)
        hold_board(hashlife, held);
    if (engine->world->cut.x)
        refresh_area(hashlife, (cmb_rect){grid.width - 1, 0, 1, grid.height});
    if (engine->world->cut.y)
        refresh_area(hashlife, (cmb_rect){0, grid.height - 1, grid.width, 1});
    CMB_EACH (const cmb_edit, edit, engine->world->edits)
        edited(engine, edit->site);
}

static cmb_tile start_afresh(cmb_tiles *tiles, cmb_tile tile, void *context)
{
    (void)context;
    return cmb_tile_initial(tiles, cmb_tile_get(tiles, tile, CMB_TILE_VARIANT));
}

static void destroy(cmb_engine *engine)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;

    cmb_mover_free(&hashlife->mover);
    cmb_nodes_free(&hashlife->nodes);
    free(hashlife->seen.items);
    free(hashlife);
}

/* It may have a loaded kernel, and a compiler at work. */
static void release(void *engine)
{
    destroy(engine);
}

static cmb_engine *create(const cmb_world *world, const cmb_engine_options *options, cmb_diags *diags)
{
    if (!cmb_engine_check_uniform(world, diags))
        return NULL;
    cmb_hashlife *hashlife = cmb_alloc(1, sizeof *hashlife);
    cmb_nodes *nodes = &hashlife->nodes;

    hashlife->base = (cmb_engine){&cmb_hashlife_engine, world};
    hashlife->interrupt = options->interrupt;
    hashlife->memory = cmb_engine_memory(options);
    /* The rest is for tables in the act of growing, and for reading the result. */
    hashlife->budget = (size_t)CMB_MIN(hashlife->memory / 4 * 3, MOST_BUDGET);
    cmb_nodes_init(nodes, world);
    cmb_mover_init(&hashlife->mover, nodes, options);
    hashlife->plane =
        cmb_plane_uniform(nodes, cmb_tile_initial(&nodes->tiles, cmb_tiles_plain_variant(&nodes->tiles, 0)));
    if (world->grid.edge != CMB_EDGE_OPEN)
        hashlife->plane =
            cmb_plane_crop(nodes, hashlife->plane, world->grid, cmb_tile_initial(&nodes->tiles, CMB_WALL));
    cmb_hashlife_refresh_settings(&hashlife->base);
    hashlife->plane = cmb_plane_map(nodes, hashlife->plane, start_afresh, NULL);
    return cmb_hold(&hashlife->base, release);
}

const cmb_engine_type cmb_hashlife_engine = {
    .name = "hashlife",
    .runs_unsliced = true,
    .create = create,
    .destroy = destroy,
    .run = cmb_hashlife_run,
    .output = output,
    .set_output = set_output,
    .edited = edited,
    .held_changed = cmb_hashlife_refresh_settings,
    .read_planes = read_planes,
    .write_planes = write_planes,
    .read_wire_plane = cmb_hashlife_read_wire_plane,
    .regions = cmb_hashlife_regions,
    .set_background = set_background,
    .read_tree = cmb_hashlife_read_tree,
    .write_tree = cmb_hashlife_write_tree,
    .read_cells = cmb_hashlife_read_cells,
    .hold_cells = cmb_hashlife_hold_cells,
};
