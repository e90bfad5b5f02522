#include "workspace/setup_pattern.h"

#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "cell/generate.h"
#include "run/cells.h"
#include "run/idle.h"

/* An ant's board is odd, so that it has a centre, and large enough for Langton's to build its highway. */
enum { BOARD_SIDE = 64, ANT_BOARD_SIDE = 101, MARGIN = 54, WIDEST_MARGIN = 2048 };

/* Under a rule whose background is always live, a file's cells are the dead ones, and Golly's bounded plane
 * has live cells beyond its edge. A dead edge gives the same if live and dead change places in the rule. */
static void suit_edge(cmb_rule *rule, const cmb_setup *setup, const cmb_pattern *pattern)
{
    const char *text = setup->rule && strchr(setup->rule, ':') ? setup->rule : pattern->rule;
    cmb_grid own = {0};

    if (text)
        cmb_rule_parse_grid(&own, text, NULL, NULL);
    bool is_dead = setup->has_edge ? setup->grid.edge == CMB_EDGE_DEAD
                                   : own.edge == CMB_EDGE_DEAD && (own.width || setup->grid.width ||
                                                                   setup->purpose == CMB_FOR_BUILDING);

    if (pattern->name && is_dead && !pattern->has_dead_edge && cmb_rule_background(rule, 0))
        cmb_rule_invert(rule);
}

cmb_rule_finder cmb_setup_rule_finder(const cmb_setup *setup)
{
    cmb_rule_finder finder = {{setup->pattern, setup->circuit},
                              setup->rules,
                              setup->read_lua_rule,
                              setup->engine_options.interrupt};

    /* Text that was pasted has no folder of its own. */
    if (!setup->pattern && !setup->circuit && (setup->rule || (!setup->pattern_text && !setup->circuit_text)))
        finder.beside[0] = ".";
    return finder;
}

static bool load_asked_rule(cmb_rule *rule, const cmb_setup *setup, const cmb_pattern *pattern,
                            cmb_diags *diags)
{
    cmb_rule_finder finder = cmb_setup_rule_finder(setup);

    if (setup->rule)
        return cmb_rule_load(rule, setup->rule, NULL, &finder, diags);
    return cmb_rule_load(rule, pattern->rule ? pattern->rule : "B3/S23", pattern->name, &finder, diags);
}

static size_t count_ants(const cmb_pattern *pattern, const cmb_rule *rule)
{
    size_t ants = 0;

    CMB_EACH (const cmb_chunk, chunk, pattern->board.chunks) {
        for (size_t i = 0; i < (size_t)CMB_CHUNK * CMB_CHUNK; i++)
            ants += chunk->cells[i] >= rule->colors;
    }
    return ants;
}

/* Our ants may not meet. Golly's files for them say what happens then. */
static bool suit_ants(cmb_rule *rule, const cmb_setup *setup, const cmb_pattern *pattern)
{
    cmb_rule_finder finder = cmb_setup_rule_finder(setup);
    cmb_text name = {0};
    cmb_rule table;

    if (rule->family != CMB_ANT || count_ants(pattern, rule) < 2)
        return false;
    cmb_rule_put_golly_name(&name, rule);
    cmb_text_put(&name, ".rule");
    bool found = cmb_rule_load(&table, name.items, pattern->name, &finder, NULL);

    if (found)
        *rule = table;
    else
        cmb_rule_free(&table);
    cmb_text_free(&name);
    return found;
}

cmb_circuit *cmb_setup_generate(const cmb_setup *setup, const cmb_pattern *pattern, cmb_diags *diags)
{
    cmb_circuit *circuit = NULL;
    cmb_rule rule;

    if (load_asked_rule(&rule, setup, pattern, diags)) {
        suit_edge(&rule, setup, pattern);
        suit_ants(&rule, setup, pattern);
        circuit = cmb_generate_circuit(&rule, setup->for_game_1_1 ? CMB_ERA_1_1 : CMB_ERA_2_0, diags);
    }
    cmb_rule_free(&rule);
    return circuit;
}

/* Whether the text is the name or the path of the file that a cell's claim stands for. */
static bool names_claimed_file(const char *text, const char *claim)
{
    size_t end = cmb_rule_name_length(text), extension = cmb_rule_extension_length(text);
    const char *slash = memrchr(text, '/', end), *name = slash ? slash + 1 : text;
    size_t length = (size_t)(text + end - name) - extension;
    cmb_rule built_in;

    return length == cmb_rule_name_length(claim) - cmb_rule_extension_length(claim) &&
           memcmp(name, claim, length) == 0 && !cmb_rule_parse(&built_in, claim, NULL, NULL);
}

static bool plays(const cmb_setup *setup, const cmb_pattern *pattern, const char *claim,
                  const cmb_rule *asked)
{
    cmb_rule_finder finder = cmb_setup_rule_finder(setup);
    cmb_rule claimed, suited = *asked;
    bool known = cmb_rule_load(&claimed, claim, "the cell", &finder, NULL);

    suit_edge(&suited, setup, pattern);
    bool has_table = suit_ants(&suited, setup, pattern);
    bool same = known && (cmb_rule_equal(asked, &claimed) || cmb_rule_equal(&suited, &claimed));

    if (has_table)
        cmb_rule_free(&suited);
    cmb_rule_free(&claimed);
    return same;
}

bool cmb_setup_check_rule(const cmb_setup *setup, const cmb_pattern *pattern, const cmb_circuit *circuit,
                          cmb_diags *diags)
{
    const char *text = setup->rule ? setup->rule : pattern->rule, *claim = circuit->cell.rule;
    cmb_rule asked;

    if (!text || setup->tests_rule || (claim ? names_claimed_file(text, claim) : !setup->rule))
        return true;
    bool known = load_asked_rule(&asked, setup, pattern,
                                 setup->rule && cmb_rule_extension_length(text) ? diags : NULL);
    bool same = known && claim && plays(setup, pattern, claim, &asked);

    cmb_rule_free(&asked);
    if (!same && !setup->rule)
        cmb_warn(diags, "%s names the rule '%.100s', but this cell plays %s", pattern->name, text, claim);
    if (same || !setup->rule)
        return true;
    cmb_fail(diags, "--rule names '%.100s', but this circuit %s %s", text, claim ? "plays" : "names",
             claim ? claim : "no rule that is known");
    return cmb_hint(diags, "leave the circuit out to run a cell for that rule, or leave --rule out");
}

/* The size is 0 if neither the options, the pattern nor the cell gives one. */
static bool given_grid(const cmb_setup *setup, const cmb_pattern *pattern, const cmb_circuit *circuit,
                       cmb_grid *grid, cmb_diags *diags)
{
    const char *own = pattern->rule && strchr(pattern->rule, ':') ? pattern->rule : circuit->cell.rule;
    cmb_grid asked = setup->grid;
    bool spelled_out = setup->has_edge && (asked.width || asked.edge == CMB_EDGE_OPEN);

    *grid = (cmb_grid){0};
    if (setup->rule && !cmb_rule_parse_grid(grid, setup->rule, NULL, diags))
        return false;
    if (grid->width && ((asked.width && (asked.width != grid->width || asked.height != grid->height)) ||
                        (setup->has_edge && asked.edge != grid->edge)))
        return cmb_fail(diags, "the board that --rule %.100s names is not that of --grid and --edge",
                        setup->rule);
    if (!grid->width && own && !spelled_out &&
        !cmb_rule_parse_grid(grid, own, own == pattern->rule ? pattern->name : "the cell's rule", diags))
        return cmb_hint(diags, "--grid and --edge together run it on another board");
    if (grid->width && grid->edge == CMB_EDGE_DEAD && !spelled_out && !pattern->has_dead_edge &&
        (cmb_cell_background(circuit, 0) || cmb_cell_blinks(circuit))) {
        cmb_fail(diags,
                 "under B0 a bounded plane has live cells beyond the edge, and this cell's board has none");
        return cmb_hint(diags, "--grid and --edge together run it on another board");
    }
    if (asked.width && asked.edge == CMB_EDGE_OPEN && !setup->has_soup)
        return cmb_fail(diags, "an open board has no size, so --grid is only for a --soup on it");
    if (asked.width)
        *grid = (cmb_grid){asked.width, asked.height, grid->edge};
    if (setup->has_edge)
        grid->edge = asked.edge;
    return true;
}

static bool surround(const cmb_setup *setup, const cmb_pattern *pattern, int64_t margin, int64_t least,
                     cmb_grid *grid, cmb_diags *diags)
{
    grid->width =
        CMB_MAX((setup->has_at ? CMB_MAX(setup->at_x, 0) : margin) + pattern->frame.width + margin, least);
    grid->height =
        CMB_MAX((setup->has_at ? CMB_MAX(setup->at_y, 0) : margin) + pattern->frame.height + margin, least);
    if (CMB_MAX(grid->width, grid->height) <= CMB_LIMIT_GRID_SIDE &&
        grid->width * grid->height <= CMB_LIMIT_GRID_TILES)
        return true;
    return cmb_fail(diags, "%s needs a grid of %" PRId64 "x%" PRId64 ", and the limit is %" PRId64 " cells",
                    pattern->name, grid->width, grid->height, CMB_LIMIT_GRID_TILES);
}

/* The margin that no run of this set-up can cross, or 0 if none is known. */
static int64_t safe_margin(const cmb_setup *setup, const cmb_circuit *circuit)
{
    cmb_rule rule;

    if (setup->last_step == 0 || setup->last_step > WIDEST_MARGIN || setup->has_at || setup->scripts.count ||
        !cmb_claimed_rule(circuit, &rule) || !cmb_rule_stays_empty(&rule))
        return 0;
    return CMB_MAX((setup->last_step + 1) * cmb_rule_reach(&rule), MARGIN);
}

static bool choose_plane(const cmb_setup *setup, const cmb_pattern *pattern, cmb_circuit *circuit,
                         cmb_grid *grid, cmb_diags *diags)
{
    int64_t margin = safe_margin(setup, circuit);

    if (cmb_check_open_board(circuit, margin ? NULL : diags)) {
        grid->edge = CMB_EDGE_OPEN;
        return true;
    }
    if (margin)
        return surround(setup, pattern, margin, 0, grid, diags);
    return cmb_hint(diags, "a pattern gets an open board unless you give it a board with --grid WxH");
}

/* A torus whose size was left to us gets one that the tile divides. */
static void round_to_tiles(const cmb_cell *cell, cmb_grid *grid)
{
    cmb_rect whole = cmb_cells_of(cell, cmb_tiles_over(cell, cmb_grid_rect(*grid)));

    if (grid->edge == CMB_EDGE_WRAP)
        *grid = (cmb_grid){whole.width, whole.height, grid->edge};
}

bool cmb_setup_grid(const cmb_setup *setup, const cmb_pattern *pattern, cmb_circuit *circuit, cmb_grid *grid,
                    cmb_diags *diags)
{
    int64_t least = circuit->cell.start_value ? ANT_BOARD_SIDE : 0;

    if ((pattern->name && !cmb_require_cell(circuit, "--pattern", diags)) ||
        !cmb_setup_check_rule(setup, pattern, circuit, diags) ||
        !given_grid(setup, pattern, circuit, grid, diags))
        return false;
    if (setup->facts)
        *setup->facts = (cmb_setup_facts){
            .has_cells = pattern->name || setup->has_soup,
            .has_board = pattern->name || setup->has_soup || grid->width || setup->has_edge,
            .sized_by_pattern = pattern->name && !grid->width,
        };
    if (grid->edge == CMB_EDGE_OPEN)
        return cmb_check_open_board(circuit, diags);
    if (grid->width)
        return true;
    if (!pattern->name) {
        grid->width = grid->height = cmb_circuit_is_cell(circuit) ? CMB_MAX(least, BOARD_SIDE) : 1;
    } else if (!setup->has_edge && !setup->has_soup && !least && setup->purpose != CMB_FOR_BUILDING) {
        return choose_plane(setup, pattern, circuit, grid, diags);
    } else if (!surround(setup, pattern, MARGIN, least, grid, diags)) {
        return false;
    }
    round_to_tiles(&circuit->cell, grid);
    return true;
}

static bool fits(cmb_rect rect, const int64_t offset[2], cmb_grid grid)
{
    int64_t x = rect.x + offset[0], y = rect.y + offset[1];

    return rect.width == 0 || (cmb_grid_contains(grid, x, y) &&
                               cmb_grid_contains(grid, x + rect.width - 1, y + rect.height - 1));
}

static bool is_own_grid(const cmb_pattern *pattern, cmb_grid grid)
{
    cmb_grid own;

    return pattern->rule && cmb_rule_parse_grid(&own, pattern->rule, NULL, NULL) && own.width == grid.width &&
           own.height == grid.height;
}

/* As Golly centres. An empty border that is too large for the grid is left out of account. */
static int64_t centering(int64_t frame, int64_t frame_size, int64_t cells, int64_t cells_size, int64_t side)
{
    return frame_size <= side ? side / 2 - frame_size / 2 - frame : side / 2 - cells_size / 2 - cells;
}

static bool refuse_misfit(const cmb_pattern *pattern, cmb_grid grid, int64_t width, int64_t height,
                          cmb_diags *diags)
{
    return cmb_fail(diags,
                    "%s does not fit on %" PRId64 "x%" PRId64 ": it needs a grid of %" PRId64 "x%" PRId64,
                    pattern->name, grid.width, grid.height, width, height);
}

/* The side of the smallest grid around Golly's origin that holds these coordinates. */
static int64_t side_around_origin(int64_t first, int64_t size)
{
    return CMB_MAX(-2 * first, 2 * (first + size) - 1);
}

/* How far the pattern moves from its own coordinates. Fails if it does not fit. */
static bool pattern_offset(const cmb_setup *setup, const cmb_pattern *pattern, cmb_grid grid,
                           int64_t offset[2], cmb_diags *diags)
{
    cmb_rect frame = pattern->frame, cells = pattern->bounds;

    offset[0] = setup->has_at ? setup->at_x - frame.x : 0;
    offset[1] = setup->has_at ? setup->at_y - frame.y : 0;
    if (grid.edge == CMB_EDGE_OPEN)
        return true;
    if (setup->has_at) {
        if (cells.width && (cells.x + offset[0] < 0 || cells.y + offset[1] < 0))
            return cmb_fail(diags, "%s does not fit: --at puts cells before the grid's corner, 0,0",
                            pattern->name);
        return fits(cells, offset, grid) || refuse_misfit(pattern, grid, cells.x + offset[0] + cells.width,
                                                          cells.y + offset[1] + cells.height, diags);
    }
    if (is_own_grid(pattern, grid)) {
        offset[0] = grid.width / 2;
        offset[1] = grid.height / 2;
        return fits(cells, offset, grid) ||
               refuse_misfit(pattern, grid, side_around_origin(cells.x, cells.width),
                             side_around_origin(cells.y, cells.height), diags);
    }
    offset[0] = centering(frame.x, frame.width, cells.x, cells.width, grid.width);
    offset[1] = centering(frame.y, frame.height, cells.y, cells.height, grid.height);
    return fits(cells, offset, grid) || refuse_misfit(pattern, grid, cells.width, cells.height, diags);
}

/* False unless the cell plays an ant, which is the one family whose files number the states otherwise. */
static bool find_ant_states(const cmb_circuit *circuit, cmb_rule *rule, uint8_t states[CMB_MAX_STATES])
{
    if (!cmb_claimed_rule(circuit, rule) || rule->family != CMB_ANT || rule->states != circuit->cell.states)
        return false;
    for (int state = 0; state < rule->states; state++)
        states[cmb_rule_file_state(rule, state)] = (uint8_t)state;
    return true;
}

static void renumber_ants(cmb_pattern *pattern, const cmb_rule *rule, const uint8_t *states, cmb_diags *diags)
{
    size_t ants = count_ants(pattern, rule);

    CMB_EACH (cmb_chunk, chunk, pattern->board.chunks) {
        for (size_t i = 0; i < (size_t)CMB_CHUNK * CMB_CHUNK; i++)
            chunk->cells[i] = states[chunk->cells[i]];
    }
    if (ants > 1)
        cmb_warn(diags, "%s has %zu ants, and the rule does not say what happens if they meet", pattern->name,
                 ants);
}

bool cmb_setup_place(const cmb_setup *setup, cmb_pattern *pattern, const cmb_circuit *circuit, cmb_grid grid,
                     cmb_board *board, cmb_diags *diags)
{
    uint8_t states[CMB_MAX_STATES] = {0};
    int64_t offset[2];
    cmb_rule rule;

    if (!pattern->name)
        return true;
    if (!cmb_pattern_check_states(pattern, circuit->cell.states, diags) ||
        !pattern_offset(setup, pattern, grid, offset, diags) || !cmb_pattern_expand(pattern, diags))
        return false;
    if (find_ant_states(circuit, &rule, states))
        renumber_ants(pattern, &rule, states, diags);
    cmb_board_paste(board, &pattern->board, offset[0], offset[1]);
    board->background = cmb_cell_background(circuit, pattern->board.background);
    return true;
}

bool cmb_setup_place_tree(const cmb_setup *setup, const cmb_pattern *pattern, const cmb_circuit *circuit,
                          cmb_quadtree *tree, cmb_diags *diags)
{
    uint8_t states[CMB_MAX_STATES] = {0};
    int64_t offset[2];
    cmb_rule rule;

    if (!cmb_pattern_check_states(pattern, circuit->cell.states, diags) ||
        !pattern_offset(setup, pattern, (cmb_grid){.edge = CMB_EDGE_OPEN}, offset, diags))
        return false;
    cmb_quadtree_center(tree, &pattern->tree, -offset[0], -offset[1],
                        find_ant_states(circuit, &rule, states) ? states : NULL);
    tree->x += offset[0];
    tree->y += offset[1];
    return true;
}
