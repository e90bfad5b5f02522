/* Making and freeing the lattice engine, and the settings of single tiles. */
#include "engine/lattice/lattice.h"

#include "engine/fold/fold.h"
#include "engine/lattice/state.h"

enum { MOST_THREADS = 256 };

static bool drives_wires(const cmb_unit *unit)
{
    return unit->out[0].wire != CMB_NONE || unit->out[1].wire != CMB_NONE;
}

static void edited(cmb_engine *engine, cmb_site site)
{
    cmb_lattice *lattice = (cmb_lattice *)engine;
    const cmb_world *world = engine->world;
    cmb_channel_key key = {CMB_CHANNEL_VARIANT, site.unit, 0};
    cmb_rect tile = {site.x, site.y, 1, 1};
    bool added = false;
    int32_t number;

    cmb_store_read(&lattice->store, CMB_NOW, cmb_layout_find(cmb_lattice_layout(lattice), key), tile,
                   &number);
    number = (int32_t)cmb_edits_change(&lattice->edits, site.unit, (uint32_t)number,
                                       cmb_world_unheld_settings(world, site), lattice->age, &added);
    cmb_lattice_write(lattice, key, tile, &number);
    if (added && drives_wires(&world->circuit->units.items[site.unit]))
        cmb_lattice_drop_routines(lattice);
    cmb_lattice_note_edit(lattice);
    if (!world->held || !lattice->held[CMB_NOW])
        return;
    cmb_rect cell = cmb_site_cell(world->circuit, site);

    cmb_lattice_write(lattice,
                      cmb_held_key(&world->circuit->cell, world->circuit->units.items[site.unit].cell), tile,
                      &(int32_t){cmb_board_state(world->held, cell.x, cell.y)});
}

/* Fills an empty board with one cell of each tile. */
static void sample_board(cmb_board *tiles, const cmb_board *cells, const cmb_cell *cell, cmb_spot spot)
{
    uint8_t states[CMB_CHUNK * CMB_CHUNK];

    tiles->background = cells->background;
    CMB_EACH (const cmb_chunk, chunk, cells->chunks) {
        cmb_rect area = cmb_tiles_with(cell, spot, (cmb_rect){chunk->x, chunk->y, CMB_CHUNK, CMB_CHUNK});
        cmb_rect from = cmb_rect_moved(cmb_cells_of(cell, area), spot.x - chunk->x, spot.y - chunk->y);

        for (int64_t y = 0; y < area.height; y++) {
            for (int64_t x = 0; x < area.width; x++)
                states[y * area.width + x] = chunk->cells[(from.y + y * cmb_cell_rows(cell)) * CMB_CHUNK +
                                                          from.x + x * cmb_cell_columns(cell)];
        }
        cmb_board_write(tiles, area, states);
    }
}

static void held_changed(cmb_engine *engine)
{
    cmb_lattice *lattice = (cmb_lattice *)engine;
    const cmb_world *world = engine->world;
    const cmb_cell *cell = &world->circuit->cell;
    size_t count = (size_t)cmb_cell_count(cell);
    cmb_channel *states = cmb_alloc(count, sizeof *states);

    for (size_t i = 0; i < count; i++)
        states[i].key = cmb_held_key(cell, cmb_cell_spot(cell, (int)i));
    if (cmb_layout_find(cmb_lattice_layout(lattice), states->key))
        cmb_lattice_change_layout(lattice, states, count);
    if (world->held && cell->states > 1) {
        for (size_t i = 0; i < count; i++)
            states[i].bits = cmb_range_bits((cmb_range){0, cell->states - 1});
        cmb_lattice_change_layout(lattice, states, count);
        for (size_t i = 0; i < count; i++) {
            cmb_board tiles = {0};

            if (count > 1)
                sample_board(&tiles, world->held, cell, cmb_cell_spot(cell, (int)i));
            cmb_store_write_board(&lattice->store,
                                  cmb_layout_find(cmb_lattice_layout(lattice), states[i].key),
                                  count > 1 ? &tiles : world->held);
            cmb_board_free(&tiles);
        }
    }
    free(states);
    cmb_lattice_drop_routines(lattice);
    lattice->held[CMB_NOW] = world->held != NULL;
    lattice->restless = true;
}

static bool count_present(cmb_engine *engine, uint32_t wire, cmb_signal signal, uint64_t *count)
{
    cmb_lattice *lattice = (cmb_lattice *)engine;
    const cmb_channel *channel =
        cmb_layout_find(cmb_lattice_layout(lattice), (cmb_channel_key){CMB_CHANNEL_WIRE, wire, signal});

    if (cmb_lattice_scope(lattice, wire) != CMB_LOCAL)
        return false;
    *count = channel ? cmb_store_count_nonzero(&lattice->store, channel) : 0;
    return true;
}

static void destroy(cmb_engine *engine)
{
    cmb_lattice *lattice = (cmb_lattice *)engine;

    cmb_crew_free(lattice->crew);
    for (cmb_routine_kind kind = 0; kind < CMB_ROUTINE_KINDS; kind++)
        cmb_native_finish(&lattice->natives[kind]);
    cmb_lattice_drop_routines(lattice);
    cmb_store_free(&lattice->store);
    cmb_totals_clear(&lattice->totals[CMB_NOW]);
    cmb_totals_clear(&lattice->totals[CMB_BEFORE]);
    cmb_patches_clear(&lattice->patches);
    cmb_edits_free(&lattice->edits);
    cmb_output_scratch_free(&lattice->scratch);
    for (int i = 0; i < lattice->options.threads; i++)
        cmb_window_free(&lattice->windows[i]);
    free(lattice->windows);
    free(lattice->feeds_back);
    free(lattice->core.roles.items);
    free(lattice->tasks.items);
    free(lattice->totals_read.items);
    free(lattice->last_totals.items);
    free(lattice);
}

/* Returns how far beyond a dead edge wires are driven. */
static int survey_wires(cmb_lattice *lattice, const cmb_circuit *circuit)
{
    int margin = 0;

    lattice->feeds_back = cmb_alloc(circuit->wires.count, sizeof *lattice->feeds_back);
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        for (int side = 0; drives_wires(unit) && side < 2; side++) {
            cmb_port in = unit->in[side], out = unit->out[side];

            if (in.wire != CMB_NONE && cmb_lattice_scope(lattice, in.wire) != CMB_LOCAL)
                lattice->has_shared_reads = lattice->feeds_back[in.wire] = true;
            if (out.wire != CMB_NONE)
                margin = CMB_MAX(margin, CMB_MAX(abs(out.dx), abs(out.dy)));
        }
    }
    CMB_EACH (const cmb_stop, stop, circuit->stops)
        lattice->has_shared_stops |= cmb_lattice_scope(lattice, stop->wire) != CMB_LOCAL;
    return margin;
}

static void take_options(cmb_lattice *lattice, const cmb_engine_options *options)
{
    lattice->options = *options;
    lattice->options.tuning = NULL;
    lattice->options.threads =
        CMB_MIN(options->threads > 0 ? options->threads : cmb_crew_cores(), MOST_THREADS);
    lattice->options.memory = cmb_engine_memory(options);
    lattice->vectors = cmb_engine_vectors(options);
    lattice->minimises_at_once =
        cmb_engine_tuned(options, "tier=native") || cmb_engine_tuned(options, "minimise=always");
    lattice->skips = !cmb_engine_tuned(options, "skip=off");
    for (cmb_routine_kind kind = 0; kind < CMB_ROUTINE_KINDS; kind++)
        lattice->natives[kind] = cmb_native_new(options);
}

/* It may have threads, a loaded kernel and a compiler at work. */
static void release(void *engine)
{
    destroy(engine);
}

static cmb_engine *create_unfolded(const cmb_world *world, const cmb_engine_options *options,
                                   cmb_diags *diags)
{
    if (world->grid.edge == CMB_EDGE_OPEN && !cmb_engine_check_uniform(world, diags))
        return NULL;
    cmb_lattice *lattice = cmb_alloc(1, sizeof *lattice);

    lattice->base = (cmb_engine){&cmb_lattice_engine, world};
    take_options(lattice, options);
    lattice->windows = cmb_alloc((size_t)lattice->options.threads, sizeof *lattice->windows);
    lattice->scratch.evaluator.signals = &world->circuit->signals;
    lattice->last_ticks = 1;
    lattice->tidy_at = INT64_MAX;
    cmb_store_init(&lattice->store, world->grid, survey_wires(lattice, world->circuit));
    cmb_core_init(&lattice->core, world->circuit);
    cmb_edits_init(&lattice->edits, world->circuit);
    held_changed(&lattice->base);
    CMB_EACH (const cmb_edit, edit, world->edits)
        edited(&lattice->base, edit->site);
    if (cmb_lattice_start(lattice, diags))
        return cmb_hold(&lattice->base, release);
    destroy(&lattice->base);
    return NULL;
}

static cmb_engine *create(const cmb_world *world, const cmb_engine_options *options, cmb_diags *diags)
{
    cmb_engine *folded = cmb_fold_create(world, options, create_unfolded);

    return folded ? folded : create_unfolded(world, options, diags);
}

cmb_lattice_costs cmb_lattice_costs_of(const cmb_engine *engine)
{
    const cmb_lattice *lattice = (const cmb_lattice *)cmb_fold_running(engine);
    bool uses_core = lattice->routines[CMB_ROUTINE_CORE] && !lattice->core.refused;
    const cmb_routine *routine = lattice->routines[uses_core ? CMB_ROUTINE_CORE : CMB_ROUTINE_TICK];

    return (cmb_lattice_costs){lattice->compilations,
                               lattice->block_ticks,
                               lattice->core_ticks,
                               lattice->store.present_count,
                               lattice->most_block_bytes,
                               routine ? routine->plan.program.instructions.count : 0,
                               routine && routine->kernel.native,
                               lattice->block_tick_work};
}

const cmb_engine_type cmb_lattice_engine = {
    .name = "lattice",
    .runs_unsliced = true,
    .is_sparse = true,
    .create = create,
    .destroy = destroy,
    .run = cmb_lattice_run,
    .output = cmb_lattice_output,
    .set_output = cmb_lattice_set_output,
    .edited = edited,
    .held_changed = held_changed,
    .read_planes = cmb_lattice_read_planes,
    .write_planes = cmb_lattice_write_planes,
    .read_wire = cmb_lattice_read_wire,
    .read_wire_plane = cmb_lattice_read_wire_plane,
    .count_present = count_present,
    .regions = cmb_lattice_regions,
    .set_background = cmb_lattice_set_background,
};
