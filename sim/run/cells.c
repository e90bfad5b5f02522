/* Reading cells, and loading them by their hold form. */
#include "run/cells.h"

#include <string.h>

#include "engine/fold/fold.h"
#include "engine/hashlife/hashlife.h"
#include "run/history.h"

enum { NODES_A_CHUNK = 8, MOST_UNFOLDED_CHUNKS = 1 << 14 };

bool cmb_require_cell(const cmb_circuit *circuit, const char *what, cmb_diags *diags)
{
    if (cmb_circuit_is_cell(circuit))
        return true;
    cmb_fail(diags, "%s needs a circuit that declares a cell, and this one does not", what);
    return cmb_hint(diags, "a netlist declares one with a 'state' line; for a bare blueprint use --script, "
                           "--ticks, and --print lamps or json");
}

/* Adds one field of one cell of each of these tiles, which lie within a chunk, to those of `area`. */
static void add_field(cmb_cell_source source, cmb_spot spot, int number, cmb_rect tiles, cmb_rect area,
                      uint8_t *cells)
{
    const cmb_cell *cell = source.cell;
    cmb_field field = cmb_cell_field(cell, spot, number);
    uint32_t highest = (uint32_t)field.states - 1, weight = (uint32_t)cmb_cell_weight(cell, number);
    int columns = cmb_cell_columns(cell), rows = cmb_cell_rows(cell);
    int32_t values[CMB_CHUNK * CMB_CHUNK];

    cmb_observe_wire_plane(source.engine, source.drivers, field.wire, field.signal,
                           cmb_rect_moved(tiles, field.dx, field.dy), values);
    cells += (tiles.y * rows + spot.y - area.y) * area.width + (tiles.x * columns + spot.x - area.x);
    for (int64_t y = 0; y < tiles.height; y++) {
        for (int64_t x = 0; x < tiles.width; x++)
            cells[y * rows * area.width + x * columns] +=
                (uint8_t)(CMB_MIN((uint32_t)values[y * tiles.width + x], highest) * weight);
    }
}

void cmb_sim_read_cells(cmb_sim *sim, cmb_view view, cmb_rect area, uint8_t *cells)
{
    cmb_cell_source source = cmb_fold_cells(sim->engine, &sim->drivers);
    const cmb_cell *cell = source.cell;
    int fields = view == CMB_VIEW_SHOWN ? 1 : cell->field_count;

    memset(cells, 0, (size_t)(area.width * area.height));
    for (int i = 0; i < cmb_cell_count(cell); i++) {
        cmb_spot spot = cmb_cell_spot(cell, i);
        cmb_rect tiles = cmb_tiles_with(cell, spot, area);

        for (cmb_rect part = {0}; cmb_rect_next_part(tiles, &part);) {
            for (int field = 0; field < fields; field++)
                add_field(source, spot, field, part, area, cells);
        }
    }
}

int64_t cmb_sim_generation(const cmb_sim *sim)
{
    if (sim->world.held)
        return sim->held_generation;
    return (sim->tick - sim->generation_origin) / sim->world.circuit->cell.period;
}

void cmb_sim_restart_generations(cmb_sim *sim)
{
    cmb_history_record(sim, (cmb_change){.kind = CMB_CHANGE_RESTART});
    sim->generation_origin = sim->tick;
}

bool cmb_require_hold_form(const cmb_circuit *circuit, int highest_state, cmb_diags *diags)
{
    if (!cmb_require_cell(circuit, "setting cells", diags))
        return false;
    if (highest_state >= circuit->cell.states)
        return cmb_fail(diags, "the pattern has the state %d, and this cell's states are 0 to %d",
                        highest_state, circuit->cell.states - 1);
    return true;
}

static void hold(cmb_sim *sim, const cmb_board *board)
{
    sim->world.held = board;
    sim->engine->type->held_changed(sim->engine);
    sim->revision++;
}

bool cmb_sim_reload(cmb_sim *sim, const cmb_board *board, cmb_diags *diags)
{
    bool stopped = sim->world.held != NULL;

    if (stopped && board != &sim->held)
        cmb_board_copy(&sim->held, board);
    hold(sim, stopped ? &sim->held : board);
    bool settled = cmb_sim_settle(sim, sim->world.circuit->cell.settle, diags);

    if (!stopped)
        hold(sim, NULL);
    return settled;
}

/* Under a rule whose background blinks, a live one belongs to odd generations. */
static void count_from(cmb_sim *sim, uint8_t background)
{
    sim->held_generation = background && cmb_cell_blinks(sim->world.circuit);
    sim->generation_origin = sim->tick - sim->held_generation * sim->world.circuit->cell.period;
}

bool cmb_sim_load(cmb_sim *sim, const cmb_board *board, cmb_diags *diags)
{
    if (!cmb_require_hold_form(sim->world.circuit, cmb_board_highest_state(board), diags))
        return false;
    cmb_history_record(sim, (cmb_change){.kind = CMB_CHANGE_LOAD, .board = board});
    count_from(sim, board->background);
    sim->stopped = NULL;
    return cmb_sim_reload(sim, board, diags);
}

/* A tree that shares few of its squares is loaded sooner as chunks. */
static bool load_unfolded(cmb_sim *sim, const cmb_quadtree *cells, uint8_t background, cmb_diags *diags)
{
    cmb_board board = {.background = background};
    bool loaded =
        (cmb_quadtree_to_board(cells, &board) || cmb_fail_too_many_cells(diags, "loading this tree")) &&
        cmb_sim_load(sim, &board, diags);

    cmb_board_free(&board);
    return loaded;
}

bool cmb_sim_load_tree(cmb_sim *sim, const cmb_quadtree *cells, uint8_t background, cmb_diags *diags)
{
    cmb_board empty = {.background = background};
    double chunks = cmb_quadtree_count_chunks(cells);
    int level = cmb_cell_level(&sim->world.circuit->cell);

    if (level < 0 ||
        (level > 0 && (!cells->root || (int)cmb_quadtree_node(cells, cells->root)->level <= level)) ||
        (!sim->required_engine && chunks <= MOST_UNFOLDED_CHUNKS &&
         chunks * NODES_A_CHUNK <= (double)cells->nodes.count))
        return load_unfolded(sim, cells, background, diags);
    if (!cmb_require_hold_form(sim->world.circuit, cells->highest_state, diags) ||
        (!sim->engine->type->hold_cells && !cmb_sim_move_state(sim, &cmb_hashlife_engine, NULL, diags)))
        return false;
    count_from(sim, background);
    cmb_run run = {.until = sim->world.circuit->cell.settle, .ignore_stops = true};

    hold(sim, &empty);
    sim->engine->type->hold_cells(sim->engine, cells);
    /* Not cmb_sim_settle(): an engine that took over would know nothing of the tree. */
    cmb_outcome outcome = sim->engine->type->run(sim->engine, &run, diags);

    hold(sim, NULL);
    return outcome == CMB_RAN ||
           (outcome == CMB_INTERRUPTED && cmb_fail(diags, "interrupted while the cells settled"));
}

bool cmb_sim_finish_generation(cmb_sim *sim, cmb_diags *diags)
{
    int period = sim->world.circuit->cell.period;

    for (int64_t part; !sim->world.held && (part = (sim->tick - sim->generation_origin) % period) != 0;) {
        cmb_outcome outcome = cmb_sim_run(sim, period - part, diags);

        if (outcome == CMB_FAILED)
            return false;
        if (outcome == CMB_INTERRUPTED)
            return cmb_fail(diags, "interrupted before the generation ended");
    }
    return true;
}

bool cmb_sim_stop_cells(cmb_sim *sim, cmb_diags *diags)
{
    if (!cmb_require_hold_form(sim->world.circuit, 0, diags) || !cmb_sim_finish_generation(sim, diags))
        return false;
    if (!sim->world.held && !cmb_sim_read_board(sim, CMB_VIEW_STATE, &sim->held))
        return cmb_fail_too_many_cells(diags, "stopping the board");
    cmb_history_record(sim, (cmb_change){.kind = CMB_CHANGE_STOP});
    if (!sim->world.held) {
        sim->held_generation = cmb_sim_generation(sim);
        hold(sim, &sim->held);
    }
    return cmb_sim_settle(sim, sim->world.circuit->cell.settle, diags);
}

bool cmb_sim_start_cells(cmb_sim *sim, cmb_diags *diags)
{
    if (!cmb_require_hold_form(sim->world.circuit, 0, diags))
        return false;
    if (sim->world.held) {
        cmb_history_record(sim, (cmb_change){.kind = CMB_CHANGE_START});
        hold(sim, NULL);
        cmb_board_free(&sim->held);
        sim->generation_origin = sim->tick - sim->held_generation * sim->world.circuit->cell.period;
    }
    return true;
}
