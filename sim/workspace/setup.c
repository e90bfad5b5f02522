/* From set-up options to a loaded simulation. */
#include "workspace/setup.h"

#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "base/output.h"
#include "base/source.h"
#include "check/check.h"
#include "circuit/hold.h"
#include "circuit/tiling/tile.h"
#include "circuit/wiring.h"
#include "export/convert.h"
#include "run/cells.h"
#include "run/room.h"
#include "run/snapshot.h"
#include "run/stimulus.h"
#include "workspace/load.h"
#include "workspace/setup_pattern.h"
#include "workspace/setup_stimulus.h"

enum { OPEN_SOUP_SIDE = 64 };

static bool repeats(const cmb_setup *setup)
{
    return setup->grid.width > 1 || setup->grid.height > 1 || setup->grid.edge != CMB_EDGE_DEAD ||
           setup->pitch.x != 0;
}

/* Warns of where a run will differ from the game, and makes a blueprint a tile. Frees it on failure. */
static cmb_circuit *prepare(cmb_circuit *circuit, const cmb_setup *setup, const char *name, cmb_diags *diags)
{
    if (setup->pitch.x != 0 || setup->pitch.y != 0)
        circuit->pitch = setup->pitch;
    bool valid = !setup->keeps_long_wires || cmb_circuit_keep_long_wires(circuit, diags);

    if (valid && setup->purpose != CMB_FOR_CHECKING)
        cmb_check_warn(circuit, name, diags);
    if (valid && (!repeats(setup) || !cmb_circuit_needs_tiling(circuit) ||
                  cmb_circuit_tile(circuit, circuit->pitch, setup->grid, diags)))
        return circuit;
    cmb_circuit_free(circuit);
    return NULL;
}

/* What the set-up's files hold. Each is read once, since it may be a pipe. */
typedef struct material {
    cmb_source file;
    const cmb_source *text; /* of the circuit, or NULL if it is to be generated */
    cmb_pattern pattern;
} material;

static bool read_pattern(const cmb_setup *setup, cmb_pattern *pattern, cmb_diags *diags)
{
    if (setup->pattern_text)
        return cmb_pattern_parse(pattern, setup->pattern_text, diags);
    if (setup->pattern)
        return cmb_pattern_read(pattern, setup->pattern, diags);
    return !setup->has_at || cmb_fail(diags, "--at places a pattern, so it needs --pattern");
}

/* A pattern may stand where the circuit would. Free the material on failure too. */
static bool read_material(const cmb_setup *setup, material *read, cmb_diags *diags)
{
    *read = (material){.text = setup->circuit_text};
    if (!read->text && setup->circuit) {
        if (!cmb_circuit_source(&read->file, setup->circuit, diags))
            return false;
        read->text = &read->file;
    }
    if (!read->text || cmb_is_snapshot(read->text) || !cmb_pattern_recognize(read->text))
        return read_pattern(setup, &read->pattern, diags);
    const cmb_source *pattern = read->text;

    read->text = NULL;
    if (setup->pattern || setup->pattern_text)
        return cmb_fail(diags, "%s is a pattern, and --pattern gives another", pattern->name);
    return cmb_pattern_parse(&read->pattern, pattern, diags);
}

static void free_material(material *read)
{
    cmb_source_free(&read->file);
    cmb_pattern_free(&read->pattern);
}

static cmb_circuit *parse_circuit(const cmb_setup *setup, const cmb_source *text, cmb_diags *diags)
{
    cmb_parameters own = {0}, *parameters = setup->parameters ? setup->parameters : &own;
    const char *output = setup->options ? cmb_options_get(setup->options, "output") : NULL;
    bool valid = !setup->game_data || cmb_parameters_read_game_data(parameters, setup->game_data, diags);
    cmb_circuit *circuit = NULL;

    /* A blueprint or a netlist can still ask for its parameters, and Verilog cannot. */
    parameters->keeps_template =
        setup->purpose == CMB_FOR_BUILDING && !(output && cmb_path_has_extension(output, ".v"));
    CMB_EACH (const char *const, argument, setup->arguments)
        valid = valid && cmb_parameters_give(parameters, *argument, diags);
    if (valid)
        circuit = cmb_circuit_parse(text, setup->circuit_text ? CMB_INCLUDE_LIBRARY : CMB_INCLUDE_FILES,
                                    setup->pick, parameters, diags);
    if (circuit && setup->purpose == CMB_FOR_RUNNING)
        cmb_parameters_warn(parameters, diags);
    cmb_parameters_free(&own);
    return circuit;
}

static cmb_circuit *circuit_of(const cmb_setup *setup, const material *read, cmb_diags *diags)
{
    cmb_circuit *circuit = NULL;

    if (read->text)
        circuit = parse_circuit(setup, read->text, diags);
    else if (setup->arguments.count || setup->game_data)
        cmb_fail(diags, "a generated cell has no parameters");
    else if (!setup->rule && !read->pattern.name)
        cmb_fail(diags, "there is nothing to run: name a circuit, or give --rule or --pattern");
    else if (setup->pick)
        cmb_fail(diags, "--pick chooses from a blueprint book, and none is named");
    else
        circuit = cmb_setup_generate(setup, &read->pattern, diags);
    return circuit ? prepare(circuit, setup, read->text ? read->text->name : "circuit", diags) : NULL;
}

static bool uses_field(const cmb_board *board, const cmb_cell *cell, int field)
{
    CMB_EACH (const cmb_chunk, chunk, board->chunks) {
        for (size_t i = 0; i < (size_t)CMB_CHUNK * CMB_CHUNK; i++) {
            if (chunk->cells[i] && cmb_cell_field_of(cell, chunk->cells[i], field))
                return true;
        }
    }
    return false;
}

static void place_start(cmb_board *board, const cmb_cell *cell, cmb_grid grid)
{
    int64_t x = grid.width / 2, y = grid.height / 2;

    if (cell->start_value && !uses_field(board, cell, cell->start_field))
        cmb_board_set(board, x, y,
                      (uint8_t)(cmb_board_get(board, x, y) +
                                cell->start_value * cmb_cell_weight(cell, cell->start_field)));
}

static bool tree_uses_field(const cmb_quadtree *tree, const cmb_cell *cell, int field)
{
    CMB_EACH (const cmb_quad, quad, tree->nodes) {
        for (int i = 0; i < 4 && quad->level == 1; i++) {
            if (cmb_cell_field_of(cell, (int)quad->parts[i], field))
                return true;
        }
    }
    return false;
}

static bool keeps_folded(const cmb_sim *sim, const cmb_setup *setup, const cmb_pattern *pattern)
{
    return pattern->tree.root && sim->world.grid.edge == CMB_EDGE_OPEN && !setup->has_soup &&
           (!setup->engine || setup->engine->hold_cells);
}

static bool load_folded(cmb_sim *sim, const cmb_setup *setup, const cmb_pattern *pattern, cmb_diags *diags)
{
    const cmb_cell *cell = &sim->world.circuit->cell;
    cmb_rect origin = {0, 0, 1, 1};
    cmb_quadtree tree = {0};
    bool loaded = cmb_setup_place_tree(setup, pattern, sim->world.circuit, &tree, diags) &&
                  cmb_sim_load_tree(
                      sim, &tree, cmb_cell_background(sim->world.circuit, pattern->board.background), diags);

    if (loaded && cell->start_value && !tree_uses_field(&tree, cell, cell->start_field)) {
        uint8_t state;

        cmb_sim_read_cells(sim, CMB_VIEW_STATE, origin, &state);
        state += (uint8_t)(cell->start_value * cmb_cell_weight(cell, cell->start_field));
        loaded = cmb_sim_set_cells(sim, origin, &state, diags);
    }
    cmb_quadtree_free(&tree);
    return loaded;
}

static bool load_cells(cmb_sim *sim, const cmb_setup *setup, cmb_pattern *pattern, cmb_diags *diags)
{
    cmb_grid grid = cmb_world_board(&sim->world), soup = setup->grid.width ? setup->grid : grid;
    const cmb_circuit *circuit = sim->world.circuit;
    cmb_board board = {0};

    if ((pattern->name || setup->has_soup) && !cmb_require_forcible(circuit, diags))
        return false;
    if (keeps_folded(sim, setup, pattern))
        return load_folded(sim, setup, pattern, diags);
    if (setup->has_soup) {
        soup = soup.width ? soup : (cmb_grid){.width = OPEN_SOUP_SIDE, .height = OPEN_SOUP_SIDE};
        if (!cmb_require_cell(circuit, "--soup", diags) ||
            !cmb_sim_check_room(sim, soup.width, soup.height, diags))
            return false;
        cmb_board_fill_soup(&board, soup.width, soup.height, setup->soup, setup->seed,
                            circuit->cell.fields[0].states);
    } else if (!pattern->name && (!cmb_circuit_is_cell(circuit) ||
                                  (circuit->cell.hold_derived && !circuit->cell.start_value))) {
        return true; /* a cell with no hold form may start by itself */
    }
    bool loaded = cmb_sim_check_pattern_room(sim, &pattern->board, diags) &&
                  cmb_setup_place(setup, pattern, circuit, grid, &board, diags);

    /* A soup on a bounded board is of the cells as they are. */
    if (setup->has_soup)
        board.background = sim->world.grid.edge == CMB_EDGE_OPEN ? cmb_cell_background(circuit, 0) : 0;
    cmb_pattern_free(pattern);
    place_start(&board, &circuit->cell, grid);
    loaded = loaded && cmb_sim_load(sim, &board, diags);
    cmb_board_free(&board);
    return loaded;
}

static cmb_sim *open_with(const cmb_setup *setup, cmb_circuit *circuit, cmb_pattern *pattern,
                          cmb_diags *diags)
{
    cmb_grid grid;

    if (!cmb_setup_grid(setup, pattern, circuit, &grid, diags)) {
        cmb_circuit_free(circuit);
        return NULL;
    }
    if (circuit->flat)
        grid = (cmb_grid){1, 1, CMB_EDGE_DEAD};
    cmb_sim *sim = cmb_sim_new(circuit, grid, setup->engine, &setup->engine_options, setup->seed, diags);

    if (!sim)
        return NULL;
    sim->world.origin = setup->origin;
    if (setup->facts)
        setup->facts->plane_by_default = grid.edge == CMB_EDGE_OPEN && !setup->has_edge;
    if (load_cells(sim, setup, pattern, diags) && cmb_setup_stimulate(sim, setup, false, diags))
        return sim;
    cmb_sim_free(sim);
    return NULL;
}

cmb_sim *cmb_setup_open_circuit(const cmb_setup *setup, cmb_circuit *circuit, cmb_diags *diags)
{
    cmb_pattern pattern = {0};
    cmb_sim *sim = NULL;

    if (read_pattern(setup, &pattern, diags))
        sim = open_with(setup, circuit, &pattern, diags);
    else
        cmb_circuit_free(circuit);
    cmb_pattern_free(&pattern);
    return sim;
}

cmb_sim *cmb_setup_enclose(cmb_sim *open, cmb_diags *diags)
{
    cmb_pattern pattern = {.name = cmb_strdup("the board")};
    cmb_sim *sim = NULL;

    if (cmb_sim_background(open, CMB_VIEW_STATE) != 0) {
        cmb_fail(diags, "no board with edges holds this one, whose cells are alive without end");
    } else if (cmb_sim_read_board(open, CMB_VIEW_STATE, &pattern.board) ||
               cmb_fail_too_many_cells(diags, "a board with edges")) {
        pattern.frame = pattern.bounds = cmb_board_bounds(&pattern.board);
        sim = open_with(&(cmb_setup){.purpose = CMB_FOR_BUILDING}, cmb_circuit_copy(open->world.circuit),
                        &pattern, diags);
    }
    cmb_pattern_free(&pattern);
    return sim;
}

/* The first of the options that a snapshot has settled otherwise, or NULL. */
static const char *overruled_option(const cmb_setup *setup, const cmb_world *world)
{
    const struct {
        const char *name;
        bool overruled;
    } options[] = {
        {"pattern", setup->pattern || setup->pattern_text},
        {"soup", setup->has_soup},
        {"rule", setup->rule && !setup->tests_rule},
        {"long-wires", setup->keeps_long_wires},
        {"pick", setup->pick != NULL},
        {"param", setup->arguments.count > 0},
        {"grid", setup->grid.width && (setup->grid.width != cmb_world_board(world).width ||
                                       setup->grid.height != cmb_world_board(world).height)},
        {"edge", setup->has_edge && setup->grid.edge != world->grid.edge},
        {"seed", setup->has_seed && setup->seed != world->seed},
        {"pitch",
         (setup->pitch.x != 0 || setup->pitch.y != 0) &&
             (setup->pitch.x != world->circuit->pitch.x || setup->pitch.y != world->circuit->pitch.y)},
        {"origin", (setup->origin.x != 0 || setup->origin.y != 0) &&
                       (setup->origin.x != world->origin.x || setup->origin.y != world->origin.y)},
    };

    for (size_t i = 0; i < CMB_COUNT(options); i++) {
        if (options[i].overruled)
            return options[i].name;
    }
    return NULL;
}

static cmb_sim *resume(const cmb_setup *setup, const cmb_source *snapshot, cmb_diags *diags)
{
    cmb_sim *sim = cmb_snapshot_open(snapshot, setup->engine, &setup->engine_options, diags);
    const char *overruled = sim ? overruled_option(setup, &sim->world) : NULL;

    if (setup->facts)
        *setup->facts =
            (cmb_setup_facts){.resumed = true, .snapshot_file = !setup->circuit_text, .has_board = true};
    if (overruled)
        cmb_fail(diags, "%s is a snapshot, which has its own board and state, so --%s cannot be changed",
                 snapshot->name, overruled);
    else if (sim && cmb_sim_wake_chests(sim, CMB_NONE, diags) && cmb_setup_stimulate(sim, setup, true, diags))
        return sim;
    cmb_sim_free(sim);
    return NULL;
}

cmb_sim *cmb_setup_open(const cmb_setup *setup, cmb_diags *diags)
{
    cmb_circuit *circuit = NULL;
    cmb_sim *sim = NULL;
    material read;

    if (read_material(setup, &read, diags)) {
        if (read.text && cmb_is_snapshot(read.text))
            sim = resume(setup, read.text, diags);
        else
            circuit = circuit_of(setup, &read, diags);
    }
    cmb_source_free(&read.file);
    if (circuit)
        sim = open_with(setup, circuit, &read.pattern, diags);
    free_material(&read);
    return sim;
}

cmb_circuit *cmb_setup_circuit(const cmb_setup *setup, cmb_diags *diags)
{
    cmb_circuit *circuit = NULL;
    material read;
    bool valid = read_material(setup, &read, diags);

    if (valid && read.text && cmb_is_snapshot(read.text)) {
        cmb_sim *sim = resume(setup, read.text, diags);

        circuit = sim ? cmb_edited_circuit(&sim->world) : NULL;
        cmb_sim_free(sim);
    } else if (valid && (circuit = circuit_of(setup, &read, diags)) != NULL &&
               !cmb_setup_check_rule(setup, &read.pattern, circuit, diags)) {
        cmb_circuit_free(circuit);
        circuit = NULL;
    }
    free_material(&read);
    return circuit;
}
