/* Making, reading and editing a simulation. advance.c runs it. */
#include "run/sim.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/limits.h"
#include "circuit/evaluate.h"
#include "circuit/wiring.h"
#include "engine/hashlife/hashlife.h"
#include "engine/open_flat.h"
#include "run/checkpoint.h"
#include "run/history.h"
#include "run/stimulus.h"

static bool check_torus(const cmb_cell *cell, cmb_grid grid, cmb_diags *diags)
{
    int columns = cmb_cell_columns(cell), rows = cmb_cell_rows(cell);
    cmb_rect above = cmb_cells_of(cell, cmb_tiles_over(cell, cmb_grid_rect(grid)));

    if (above.width == grid.width && above.height == grid.height)
        return true;
    int64_t width = CMB_MAX(grid.width - grid.width % columns, columns),
            height = CMB_MAX(grid.height - grid.height % rows, rows);
    char smaller[64] = "";

    if (width != above.width || height != above.height)
        snprintf(smaller, sizeof smaller, "%" PRId64 "x%" PRId64 " or ", width, height);
    cmb_fail(diags,
             "a tile of %d x %d cells does not divide a torus of %" PRId64 "x%" PRId64
             ": the width must be a multiple of %d and the height of %d, as in %s%" PRId64 "x%" PRId64,
             columns, rows, grid.width, grid.height, columns, rows, smaller, above.width, above.height);
    return cell->rule &&
           cmb_hint(diags,
                    "for this torus, write a cell that fits any: `combsim cell '%s' --single -o FILE` "
                    "(in Lua, single = true)",
                    cell->rule);
}

static bool check_grid(const cmb_cell *cell, cmb_grid grid, cmb_diags *diags)
{
    if (grid.edge == CMB_EDGE_OPEN)
        return true;
    if (grid.width < 1 || grid.height < 1 || grid.width > CMB_LIMIT_GRID_SIDE ||
        grid.height > CMB_LIMIT_GRID_SIDE || grid.width * grid.height > CMB_LIMIT_GRID_TILES)
        return cmb_fail(diags,
                        "a grid of %" PRId64 " x %" PRId64 " is outside the limits: 1 to %" PRId64
                        " a side, and %" PRId64 " tiles in all",
                        grid.width, grid.height, CMB_LIMIT_GRID_SIDE, CMB_LIMIT_GRID_TILES);
    return grid.edge != CMB_EDGE_WRAP || check_torus(cell, grid, diags);
}

cmb_engine *cmb_sim_create_engine(const cmb_sim *sim, const cmb_engine_type *type,
                                  const cmb_engine_type *excluded, cmb_diags *diags)
{
    if (type && !type->regions && sim->world.grid.edge == CMB_EDGE_OPEN)
        return cmb_open_flat_create(type, &sim->world, &sim->options, diags);
    return type ? type->create(&sim->world, &sim->options, diags)
                : cmb_engine_choose(&sim->world, &sim->options, excluded, diags);
}

void cmb_sim_replace_engine(cmb_sim *sim, cmb_engine *engine)
{
    cmb_engine *old = sim->engine;

    sim->engine = engine;
    sim->slice = 0;
    if (old)
        old->type->destroy(old);
}

cmb_sim *cmb_sim_new(cmb_circuit *circuit, cmb_grid grid, const cmb_engine_type *engine,
                     const cmb_engine_options *options, uint64_t seed, cmb_diags *diags)
{
    cmb_sim *sim = cmb_alloc(1, sizeof *sim);

    if (grid.edge == CMB_EDGE_OPEN)
        grid.width = grid.height = 0;
    sim->world = (cmb_world){.circuit = circuit, .seed = seed};
    sim->required_engine = engine;
    if (options) {
        sim->options = *options;
        sim->options.tuning = options->tuning ? cmb_strdup(options->tuning) : NULL;
    }
    cmb_drivers_init(&sim->drivers, circuit);
    sim->partners = cmb_reading_partners(circuit);
    if (check_grid(&circuit->cell, grid, diags)) {
        cmb_world_set_board(&sim->world, grid);
        sim->engine = cmb_sim_create_engine(sim, engine, NULL, diags);
    }
    if (sim->engine)
        return sim;
    cmb_sim_free(sim);
    return NULL;
}

void cmb_sim_free(cmb_sim *sim)
{
    if (!sim)
        return;
    cmb_history_free(sim);
    cmb_race_free(&sim->race);
    cmb_sim_replace_engine(sim, NULL);
    cmb_world_clear_edits(&sim->world);
    cmb_circuit_free(sim->world.circuit);
    cmb_drivers_free(&sim->drivers);
    cmb_board_free(&sim->held);
    free((char *)sim->options.tuning);
    free(sim->partners);
    free(sim->presses.items);
    free(sim->hooks.items);
    json_decref(sim->recipes);
    free(sim);
}

bool cmb_sim_move_state(cmb_sim *sim, const cmb_engine_type *type, const cmb_engine_type *excluded,
                        cmb_diags *diags)
{
    cmb_engine *engine = cmb_sim_create_engine(sim, type, excluded, diags);
    bool moved = engine && cmb_state_copy(engine, sim->engine, &sim->options, diags);

    if (moved)
        cmb_sim_replace_engine(sim, engine);
    else if (engine)
        engine->type->destroy(engine);
    return moved;
}

bool cmb_sim_use_engine(cmb_sim *sim, const cmb_engine_type *engine, cmb_diags *diags)
{
    if (engine != sim->engine->type && !cmb_sim_move_state(sim, engine, NULL, diags))
        return false;
    sim->required_engine = engine;
    return true;
}

bool cmb_sim_rebuild(cmb_sim *sim, const cmb_state *state, cmb_diags *diags)
{
    bool wants_tree = !sim->required_engine && cmb_state_is_tree(state);
    cmb_engine *engine =
        cmb_sim_create_engine(sim, wants_tree ? &cmb_hashlife_engine : sim->required_engine, NULL, diags);

    if (!engine)
        return false;
    cmb_sim_replace_engine(sim, engine);
    cmb_drivers_free(&sim->drivers);
    cmb_drivers_init(&sim->drivers, sim->world.circuit);
    uint32_t *partners = cmb_reading_partners(sim->world.circuit);

    free(sim->partners);
    sim->partners = partners;
    sim->stopped = NULL;
    sim->world.outputs_inherited = true;
    return cmb_state_restore(state, engine, cmb_engine_memory(&sim->options), diags);
}

bool cmb_sim_reshape(cmb_sim *sim, void (*change)(cmb_circuit *circuit, void *context), void *context,
                     cmb_diags *diags)
{
    cmb_circuit *circuit = sim->world.circuit;
    cmb_shape *before = cmb_shape_of(circuit);
    cmb_state state;

    cmb_state_capture(&state, sim->engine);
    change(circuit, context);
    cmb_circuit_wire_readings(circuit);
    /* A destroyed unit has become another kind, and keeps no edit. */
    CMB_EACH (cmb_edit, edit, sim->world.edits) {
        if (edit->site.unit < circuit->units.count &&
            edit->settings->kind != circuit->units.items[edit->site.unit].settings->kind)
            edit->settings = circuit->units.items[edit->site.unit].settings;
    }
    bool rebuilt = cmb_sim_rebuild(sim, &state, diags);

    if (rebuilt) {
        cmb_stimulus_follow_shape(sim);
        cmb_history_record(sim, (cmb_change){.kind = CMB_CHANGE_RESHAPE});
    } else {
        cmb_shape_apply(circuit, before); /* the old engine is still there, and needs its circuit back */
    }
    sim->revision++;
    cmb_state_free(&state);
    cmb_shape_release(before);
    return rebuilt;
}

void cmb_sim_output(cmb_sim *sim, cmb_site site, cmb_set *out)
{
    sim->engine->type->output(sim->engine, site, out);
}

void cmb_sim_wire(cmb_sim *sim, uint32_t wire, int64_t x, int64_t y, cmb_set *out)
{
    out->count = 0;
    if (wire < CMB_STATE_WIRE)
        cmb_observe_wire(sim->engine, &sim->drivers, wire, x, y, out);
    else if (cmb_grid_contains(sim->world.grid, x, y))
        cmb_sim_output(sim, (cmb_site){wire - CMB_STATE_WIRE, x, y}, out);
}

void cmb_sim_port(cmb_sim *sim, cmb_port port, int64_t x, int64_t y, cmb_set *out)
{
    out->count = 0;
    if (port.wire != CMB_NONE)
        cmb_sim_wire(sim, port.wire, x + port.dx, y + port.dy, out);
}

int32_t cmb_sim_shown(cmb_sim *sim, cmb_site site)
{
    cmb_set output = {0};

    cmb_sim_output(sim, site, &output);
    int32_t shown = cmb_set_get(&output, CMB_SIGNAL_SHOWN) + cmb_set_get(&output, CMB_SIGNAL_ENABLED);

    cmb_set_free(&output);
    return shown;
}

uint32_t cmb_sim_lamp_color(cmb_sim *sim, cmb_site site)
{
    const cmb_unit *unit = &sim->world.circuit->units.items[site.unit];
    const cmb_lamp *lamp = &cmb_world_settings(&sim->world, site)->lamp;
    cmb_set wires[2] = {{0}};
    cmb_inputs inputs = {.wires = {&wires[0], &wires[1]}, .connected = cmb_unit_has_input(unit)};

    for (int side = 0; side < 2 && lamp->color_mode != CMB_COLORS_OFF; side++)
        cmb_sim_port(sim, unit->in[side], site.x, site.y, &wires[side]);
    uint32_t color = cmb_lamp_color(sim->world.circuit, lamp, &inputs);

    cmb_set_free(&wires[0]);
    cmb_set_free(&wires[1]);
    return color;
}

void cmb_sim_edit(cmb_sim *sim, cmb_site site, const cmb_settings *settings)
{
    cmb_settings stored = *settings;

    if (stored.kind == CMB_BUTTON && stored.constant.on) {
        stored.constant.on = false;
        cmb_sim_press(sim, site, sim->tick + 1);
    }
    settings = cmb_circuit_settings(sim->world.circuit, &stored);
    if (settings == cmb_world_unheld_settings(&sim->world, site))
        return;
    cmb_history_record(sim, (cmb_change){.kind = CMB_CHANGE_EDIT, .site = site, .settings = settings});
    cmb_sim_put_settings(sim, site, settings);
    if (settings->kind == CMB_MACHINE || settings->kind == CMB_READING)
        cmb_stimulus_refit(sim, site);
}

void cmb_sim_put_settings(cmb_sim *sim, cmb_site site, const cmb_settings *settings)
{
    settings = cmb_circuit_settings(sim->world.circuit, settings);
    if (settings == cmb_world_unheld_settings(&sim->world, site))
        return;
    cmb_world_edit(&sim->world, site, settings);
    sim->engine->type->edited(sim->engine, site);
    sim->revision++;
}
