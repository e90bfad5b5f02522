#include "run/idle.h"

#include "base/limits.h"
#include "engine/observe.h"

/* Says whether the tile's outputs were the same at an earlier tick. */
static bool seen_before(cmb_engine *engine, cmb_index *seen)
{
    size_t known = seen->keys.count;
    cmb_text outputs = {0};
    cmb_set output = {0};

    for (uint32_t unit = 0; unit < engine->world->circuit->units.count; unit++) {
        engine->type->output(engine, (cmb_site){.unit = unit}, &output);
        CMB_PUSH(output, (cmb_entry){CMB_SIGNAL_NONE, 0});
        cmb_text_append(&outputs, output.items, output.count * sizeof(cmb_entry));
    }
    uint64_t hash = cmb_hash_bytes(cmb_text_string(&outputs), outputs.count);

    cmb_text_free(&outputs);
    cmb_set_free(&output);
    return cmb_index_add(seen, &hash, sizeof hash) < known;
}

/* A board has one state for its background. */
static bool cells_are_alike(cmb_engine *engine, const cmb_drivers *drivers)
{
    const cmb_cell *cell = &engine->world->circuit->cell;
    uint8_t first = cmb_observe_cell(engine, drivers, (cmb_location){0}, cell->field_count);

    for (int i = 1; i < cmb_cell_count(cell); i++) {
        if (cmb_observe_cell(engine, drivers, (cmb_location){.spot = cmb_cell_spot(cell, i)},
                             cell->field_count) != first)
            return false;
    }
    return true;
}

static void run_for(cmb_engine *engine, int ticks)
{
    if (ticks > 0)
        engine->type->run(engine, &(cmb_run){.until = ticks, .ignore_stops = true}, NULL);
}

/* A torus of one tile is its own neighbour on every side, just as a tile of an empty plane is. */
static bool check_idle_state(cmb_circuit *circuit, cmb_diags *diags)
{
    cmb_board empty = {0};
    cmb_world world = {.circuit = circuit, .grid = {1, 1, CMB_EDGE_WRAP}};
    cmb_engine *engine = cmb_reference_engine.create(&world, &(cmb_engine_options){0}, diags);
    cmb_index seen = {0};
    cmb_drivers drivers;
    bool alike = true;
    int tick = 0;

    if (!engine)
        return false;
    world.held = &empty;
    engine->type->held_changed(engine);
    run_for(engine, circuit->cell.settle);
    world.held = NULL;
    engine->type->held_changed(engine);
    cmb_drivers_init(&drivers, circuit);
    for (; tick <= CMB_LIMIT_IDLE_TICKS && !seen_before(engine, &seen); tick++) {
        alike = alike && (tick % CMB_MAX(circuit->cell.period, 1) || cells_are_alike(engine, &drivers));
        run_for(engine, 1);
    }
    cmb_drivers_free(&drivers);
    engine->type->destroy(engine);
    cmb_index_free(&seen);
    if (!alike) {
        cmb_fail(diags, "on an empty board the cells of this tile come to differ, so an open board of it has "
                        "no background");
        return cmb_hint(diags, "run it on a --grid with --edge dead or wrap");
    }
    if (tick <= CMB_LIMIT_IDLE_TICKS)
        return true;
    cmb_fail(
        diags,
        "an open board needs a tile with an idle state, and an empty board of these does not repeat itself "
        "within the limit of %d ticks",
        CMB_LIMIT_IDLE_TICKS);
    return cmb_hint(diags, "something in it counts for ever; run it on a --grid with --edge dead or wrap");
}

bool cmb_check_open_board(cmb_circuit *circuit, cmb_diags *diags)
{
    return cmb_engine_check_uniform(&(cmb_world){.circuit = circuit, .grid.edge = CMB_EDGE_OPEN}, diags) &&
           check_idle_state(circuit, diags);
}
