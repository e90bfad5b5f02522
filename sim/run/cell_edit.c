/* Setting some cells of a running board. The cells around them are loaded on a small board of their
 * own, and the outputs that the change can have reached are copied back. */
#include <inttypes.h>

#include "base/limits.h"
#include "run/cells.h"
#include "run/history.h"

/* Windows up to this size are quickest on the engine that compiles nothing. */
enum { SMALL_WINDOW_TILES = 1024 };

/* How far a held state spreads while the cell settles, or -1 if shared wires carry it anywhere. */
static int64_t settling_radius(const cmb_circuit *circuit)
{
    cmb_offsets offsets = cmb_circuit_offsets(circuit);

    CMB_EACH (const cmb_wire, wire, circuit->wires) {
        if (wire->scope != CMB_LOCAL)
            return -1;
    }
    return (int64_t)(circuit->cell.settle - 1) * (offsets.in + offsets.out) + offsets.out;
}

static cmb_rect clip(cmb_grid grid, cmb_rect area)
{
    return grid.edge == CMB_EDGE_DEAD ? cmb_rect_intersect(area, cmb_grid_rect(grid)) : area;
}

static cmb_site site_on(cmb_grid grid, uint32_t unit, int64_t x, int64_t y)
{
    if (grid.edge == CMB_EDGE_WRAP)
        return (cmb_site){unit, cmb_wrap(x, grid.width), cmb_wrap(y, grid.height)};
    return (cmb_site){unit, x, y};
}

static void copy_edits(cmb_world *to, const cmb_world *from, cmb_rect window)
{
    for (int64_t tile = 0; from->edits.count && tile < window.width * window.height; tile++) {
        for (uint32_t unit = 0; unit < from->circuit->units.count; unit++) {
            cmb_site site = {unit, tile % window.width, tile / window.width};
            const cmb_settings *settings = cmb_world_unheld_settings(
                from, site_on(from->grid, unit, window.x + site.x, window.y + site.y));

            if (settings != from->circuit->units.items[unit].settings)
                cmb_world_edit(to, site, settings);
        }
    }
}

static void copy_outputs(cmb_sim *sim, cmb_engine *from, cmb_rect window, cmb_rect area)
{
    cmb_set output = {0};

    for (int64_t y = area.y; y < area.y + area.height; y++) {
        for (int64_t x = area.x; x < area.x + area.width; x++) {
            for (uint32_t unit = 0; unit < sim->world.circuit->units.count; unit++) {
                from->type->output(from, (cmb_site){unit, x - window.x, y - window.y}, &output);
                sim->engine->type->set_output(sim->engine, site_on(sim->world.grid, unit, x, y), &output);
            }
        }
    }
    cmb_set_free(&output);
}

static bool reload_window(cmb_sim *sim, cmb_rect area, const uint8_t *states, int64_t radius,
                          cmb_diags *diags)
{
    const cmb_cell *cell = &sim->world.circuit->cell;
    cmb_rect tiles = cmb_tiles_over(cell, area),
             window = clip(sim->world.grid, cmb_rect_grow(tiles, 2 * radius));
    cmb_rect cells = clip(cmb_world_board(&sim->world), cmb_cells_of(cell, window));
    uint8_t *around = cmb_alloc((size_t)cells.width, (size_t)cells.height);
    cmb_board board = {0};
    cmb_world world = {.circuit = sim->world.circuit, .held = &board};
    cmb_run run = {.until = world.circuit->cell.settle, .ignore_stops = true};
    cmb_engine_options options = {.threads = 1};

    cmb_world_set_board(&world, (cmb_grid){cells.width, cells.height, CMB_EDGE_DEAD});
    cmb_sim_read_cells(sim, CMB_VIEW_STATE, cells, around);
    cmb_board_write(&board, cmb_rect_moved(cells, -cells.x, -cells.y), around);
    cmb_board_write(&board, cmb_rect_moved(area, -cells.x, -cells.y), states);
    copy_edits(&world, &sim->world, window);
    cmb_engine *engine = window.width * window.height <= SMALL_WINDOW_TILES
                             ? cmb_reference_engine.create(&world, &options, diags)
                             : cmb_engine_choose(&world, &options, NULL, diags);
    bool settled = engine && engine->type->run(engine, &run, diags) == CMB_RAN;

    if (settled)
        copy_outputs(sim, engine, window, clip(sim->world.grid, cmb_rect_grow(tiles, radius)));
    if (engine)
        engine->type->destroy(engine);
    cmb_world_clear_edits(&world);
    cmb_board_free(&board);
    free(around);
    return settled;
}

static bool reload_everything(cmb_sim *sim, cmb_rect area, const uint8_t *states, cmb_diags *diags)
{
    cmb_board board = {0};

    cmb_sim_read_board(sim, CMB_VIEW_STATE, &board);
    cmb_board_write(&board, area, states);
    bool loaded = cmb_sim_reload(sim, &board, diags);

    cmb_board_free(&board);
    return loaded;
}

static void update_held(cmb_sim *sim, cmb_rect area, const uint8_t *states)
{
    for (int64_t i = 0; i < area.width * area.height; i++)
        cmb_board_set(&sim->held, area.x + i % area.width, area.y + i / area.width,
                      cmb_state_against(states[i], sim->held.background));
    for (uint32_t number = 0; number < sim->world.circuit->units.count; number++) {
        const cmb_unit *unit = &sim->world.circuit->units.items[number];
        cmb_rect tiles = cmb_tiles_with(&sim->world.circuit->cell, unit->cell, area);

        for (int64_t i = 0; unit->held && i < tiles.width * tiles.height; i++)
            sim->engine->type->edited(
                sim->engine, (cmb_site){number, tiles.x + i % tiles.width, tiles.y + i / tiles.width});
    }
}

bool cmb_sim_set_cells(cmb_sim *sim, cmb_rect area, const uint8_t *states, cmb_diags *diags)
{
    cmb_grid grid = sim->world.grid, board = cmb_world_board(&sim->world);
    uint8_t highest = 0;

    if (area.width <= 0 || area.height <= 0)
        return true;
    if (!cmb_rect_contains(cmb_rect_grow((cmb_rect){0}, CMB_LIMIT_COORDINATE), area.x, area.y) ||
        !cmb_grid_contains(board, area.x, area.y) ||
        !cmb_grid_contains(board, area.x + area.width - 1, area.y + area.height - 1))
        return cmb_fail(
            diags, "%" PRId64 " x %" PRId64 " cells at (%" PRId64 ", %" PRId64 ") do not lie on the board",
            area.width, area.height, area.x, area.y);
    for (int64_t i = 0; i < area.width * area.height; i++)
        highest = CMB_MAX(highest, states[i]);
    if (!cmb_require_hold_form(sim->world.circuit, highest, diags) || !cmb_sim_finish_generation(sim, diags))
        return false;
    int64_t radius = settling_radius(sim->world.circuit);
    cmb_rect window = cmb_rect_grow(cmb_tiles_over(&sim->world.circuit->cell, area), 2 * radius);
    bool meets_itself =
        grid.edge == CMB_EDGE_WRAP && (window.width > grid.width || window.height > grid.height);
    /* Copying outputs back costs far more a cell than loading does. */
    bool is_large =
        window.width * window.height > CMB_MAX(SMALL_WINDOW_TILES, grid.width * grid.height / 256);

    cmb_history_record(sim, (cmb_change){.kind = CMB_CHANGE_CELLS, .area = area, .states = states});
    sim->revision++;
    if (radius < 0 || meets_itself || (is_large && grid.edge != CMB_EDGE_OPEN))
        return reload_everything(sim, area, states, diags);
    if (sim->world.held)
        update_held(sim, area, states);
    return reload_window(sim, area, states, radius, diags);
}
