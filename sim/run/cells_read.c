/* Reading a whole board of cells: as chunks, as a tree, or as its population and bounds. */
#include "base/limits.h"
#include "engine/fold/fold.h"
#include "read/rule.h"
#include "run/cells.h"

static bool is_open(const cmb_sim *sim)
{
    return sim->world.grid.edge == CMB_EDGE_OPEN;
}

static bool has_tree(const cmb_sim *sim)
{
    return is_open(sim) && sim->engine->type->read_cells && cmb_cell_level(&sim->world.circuit->cell) >= 0;
}

uint8_t cmb_sim_background(cmb_sim *sim, cmb_view view)
{
    cmb_cell_source source = cmb_fold_cells(sim->engine, &sim->drivers);

    return is_open(sim)
               ? cmb_observe_cell(source.engine, source.drivers, (cmb_location){.x = CMB_FAR, .y = CMB_FAR},
                                  view == CMB_VIEW_SHOWN ? 1 : source.cell->field_count)
               : 0;
}

uint8_t cmb_cell_background(const cmb_circuit *circuit, uint8_t in_file)
{
    cmb_rule rule;
    bool claims = circuit->cell.rule && cmb_rule_parse(&rule, circuit->cell.rule, NULL, NULL);

    return claims ? cmb_rule_background(&rule, in_file) : in_file;
}

bool cmb_cell_blinks(const cmb_circuit *circuit)
{
    cmb_rule rule;

    return circuit->cell.rule && cmb_rule_parse(&rule, circuit->cell.rule, NULL, NULL) &&
           cmb_rule_blinks(&rule);
}

uint8_t cmb_sim_pattern_background(cmb_sim *sim)
{
    const cmb_circuit *circuit = sim->world.circuit;

    if (is_open(sim))
        return cmb_sim_background(sim, CMB_VIEW_STATE);
    return cmb_cell_background(circuit, cmb_cell_blinks(circuit) && cmb_sim_generation(sim) % 2);
}

void cmb_sim_copy_area(cmb_sim *sim, cmb_view view, cmb_rect area, uint8_t background, cmb_board *board)
{
    uint8_t cells[CMB_CHUNK * CMB_CHUNK];

    for (cmb_rect part = {0}; cmb_rect_next_part(area, &part);) {
        cmb_sim_read_cells(sim, view, part, cells);
        for (int64_t i = 0; background && i < part.width * part.height; i++)
            cells[i] = cmb_state_against(cells[i], background);
        cmb_board_write(board, part, cells);
    }
}

/* Units may drive a field's wire in tiles that are themselves still background. */
static int field_margin(cmb_cell_source source)
{
    const cmb_drivers *drivers = source.drivers;
    int margin = 0;

    for (int n = 0; n < source.cell->field_count * cmb_cell_count(source.cell); n++) {
        cmb_field field = cmb_cell_nth_field(source.cell, n);

        for (size_t i = drivers->first[field.wire]; i < drivers->first[field.wire + 1]; i++)
            margin = CMB_MAX(
                margin, CMB_MAX(abs(drivers->items[i].dx - field.dx), abs(drivers->items[i].dy - field.dy)));
    }
    return margin;
}

static void read_regions(cmb_sim *sim, cmb_view view, cmb_board *board)
{
    cmb_cell_source source = cmb_fold_cells(sim->engine, &sim->drivers);
    int margin = is_open(sim) ? field_margin(source) : 0;
    uint8_t background = cmb_sim_background(sim, view);
    cmb_rects regions = {0};

    cmb_observe_regions(source.engine, &regions);
    CMB_EACH (const cmb_rect, region, regions) {
        cmb_rect area = cmb_cells_of(source.cell, cmb_rect_grow(*region, margin));

        cmb_sim_copy_area(sim, view, is_open(sim) ? area : cmb_rect_intersect(area, cmb_sim_extent(sim)),
                          background, board);
    }
    free(regions.items);
}

bool cmb_sim_read_board(cmb_sim *sim, cmb_view view, cmb_board *board)
{
    cmb_quadtree tree = {0};

    cmb_board_free(board);
    board->background = cmb_sim_background(sim, view);
    if (!has_tree(sim)) {
        read_regions(sim, view, board);
        return true;
    }
    cmb_sim_read_tree(sim, view, &tree);
    bool fits = cmb_quadtree_to_board(&tree, board);

    cmb_quadtree_free(&tree);
    return fits;
}

bool cmb_sim_read_pattern(cmb_sim *sim, cmb_board *board)
{
    bool fits = cmb_sim_read_board(sim, CMB_VIEW_STATE, board);

    cmb_board_rebase(board, cmb_grid_rect(cmb_world_board(&sim->world)), cmb_sim_pattern_background(sim));
    return fits;
}

bool cmb_fail_too_many_cells(cmb_diags *diags, const char *what)
{
    return cmb_fail(
        diags,
        "%s needs every cell written out, and these fill more than the limit of %zu squares of %d x %d", what,
        CMB_LIMIT_PATTERN_CHUNKS, CMB_CHUNK, CMB_CHUNK);
}

void cmb_sim_read_tree(cmb_sim *sim, cmb_view view, cmb_quadtree *tree)
{
    cmb_board board = {0};

    if (has_tree(sim)) {
        sim->engine->type->read_cells(sim->engine, view == CMB_VIEW_SHOWN, tree);
        return;
    }
    read_regions(sim, view, &board);
    cmb_quadtree_from_board(tree, &board, 0, 0);
    cmb_board_free(&board);
}

/* False if the engine cannot count. It counts wires on the grid, and at a dead edge a cell's may be off it.
 */
static bool count_present(cmb_sim *sim, uint64_t *count)
{
    cmb_cell_source source = cmb_fold_cells(sim->engine, &sim->drivers);
    const cmb_cell *cell = source.cell;
    cmb_engine *engine = source.engine;

    if (!engine->type->count_present || cmb_sim_background(sim, CMB_VIEW_SHOWN) != 0 ||
        (sim->world.grid.edge == CMB_EDGE_DEAD && cmb_cell_count(cell) > 1))
        return false;
    for (int i = 0; i < cmb_cell_count(cell); i++) {
        cmb_field shown = cmb_cell_field(cell, cmb_cell_spot(cell, i), 0);
        uint64_t part;

        if (!engine->type->count_present(engine, shown.wire, shown.signal, &part))
            return false;
        *count += part;
    }
    return true;
}

static cmb_count count_cells(cmb_sim *sim)
{
    cmb_quadtree tree = {0};
    cmb_board board = {0};
    uint64_t present = 0;

    if (count_present(sim, &present))
        return present;
    if (has_tree(sim))
        cmb_sim_read_tree(sim, CMB_VIEW_SHOWN, &tree);
    else
        read_regions(sim, CMB_VIEW_SHOWN, &board);
    cmb_count count = cmb_quadtree_population(&tree) + cmb_board_population(&board);

    cmb_quadtree_free(&tree);
    cmb_board_free(&board);
    return count;
}

cmb_count cmb_sim_count_cells(cmb_sim *sim)
{
    cmb_count count = count_cells(sim);
    cmb_grid board = cmb_world_board(&sim->world);

    return !is_open(sim) && cmb_sim_pattern_background(sim) ? (cmb_count)(board.width * board.height) - count
                                                            : count;
}

uint64_t cmb_sim_population(cmb_sim *sim)
{
    cmb_count count = cmb_sim_count_cells(sim);

    return (uint64_t)CMB_MIN(count, UINT64_MAX);
}

cmb_rect cmb_sim_extent(cmb_sim *sim)
{
    cmb_quadtree tree = {0};

    if (!is_open(sim))
        return cmb_grid_rect(cmb_world_board(&sim->world));
    if (!cmb_circuit_is_cell(sim->world.circuit))
        return (cmb_rect){0, 0, 1, 1};
    cmb_sim_read_tree(sim, CMB_VIEW_STATE, &tree);
    cmb_rect bounds = cmb_quadtree_bounds(&tree);

    cmb_quadtree_free(&tree);
    return bounds;
}
