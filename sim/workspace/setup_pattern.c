#include "workspace/setup_pattern.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "base/limits.h"
#include "base/source.h"
#include "cell/generate.h"
#include "read/netlist.h"
#include "run/cells.h"

/* An ant's board is odd, so that it has a centre, and large enough for Langton's to build its highway.
 * Nothing in Life outruns c/2, so nothing crosses the margin in a run of the default 100 generations. */
enum { BOARD_SIDE = 64, ANT_BOARD_SIDE = 101, MARGIN = 54 };

bool cmb_setup_read_pattern(const cmb_setup *setup, cmb_pattern *pattern, cmb_diags *diags)
{
    *pattern = (cmb_pattern){0};
    if (setup->pattern_text)
        return cmb_pattern_parse(pattern, setup->pattern_text, diags);
    if (setup->pattern)
        return cmb_pattern_read(pattern, setup->pattern, diags);
    return !setup->has_at || cmb_fail(diags, "--at places a pattern, so it needs --pattern");
}

cmb_circuit *cmb_setup_generate(const cmb_setup *setup, const cmb_pattern *pattern, cmb_diags *diags)
{
    const char *own_rule = pattern->rule ? pattern->rule : "Life";
    cmb_rule rule;

    if (!cmb_rule_parse(&rule, setup->rule ? setup->rule : own_rule, setup->rule ? NULL : pattern->name,
                        diags))
        return NULL;
    return cmb_generate_circuit(&rule, setup->for_game_1_1 ? CMB_ERA_1_1 : CMB_ERA_2_0, diags);
}

/* A named circuit runs as it is, whatever rule is asked for. */
static void warn_of_other_rule(const char *text, const char *place, const cmb_circuit *circuit,
                               cmb_diags *diags)
{
    cmb_rule claimed, asked;

    if (text && cmb_claimed_rule(circuit, &claimed) &&
        !(cmb_rule_parse(&asked, text, NULL, NULL) && cmb_rule_equal(&asked, &claimed)))
        cmb_warn(diags, "%s names the rule '%.100s', but this cell plays %s", place, text,
                 circuit->cell.rule);
}

static bool bounded_grid(const cmb_setup *setup, const cmb_pattern *pattern, cmb_grid *grid, cmb_diags *diags)
{
    bool spelled_out = setup->has_edge && (setup->grid.width || setup->grid.edge == CMB_EDGE_OPEN);

    *grid = (cmb_grid){0};
    if (setup->rule && !cmb_rule_parse_grid(grid, setup->rule, NULL, diags))
        return false;
    if (grid->width || !pattern->rule || spelled_out ||
        cmb_rule_parse_grid(grid, pattern->rule, pattern->name, diags))
        return true;
    return cmb_hint(diags, "--grid and --edge together run it on another board");
}

bool cmb_setup_guesses_grid(const cmb_setup *setup, const cmb_pattern *pattern)
{
    cmb_grid grid;

    return pattern->name && !setup->grid.width && !setup->has_edge && !setup->has_soup &&
           bounded_grid(setup, pattern, &grid, NULL) && !grid.width;
}

static int64_t side_for(int64_t size, bool has_at, int64_t at, int64_t least)
{
    return CMB_MAX((has_at ? CMB_MAX(at, 0) : MARGIN) + size + MARGIN, least);
}

static bool default_size(const cmb_setup *setup, const cmb_pattern *pattern, const cmb_circuit *circuit,
                         cmb_grid *grid, cmb_diags *diags)
{
    int64_t least = circuit->cell.start_value ? ANT_BOARD_SIDE : 0;

    if (!pattern->name || grid->edge == CMB_EDGE_OPEN) {
        grid->width = grid->height = cmb_circuit_is_cell(circuit) ? CMB_MAX(least, BOARD_SIDE) : 1;
        return true;
    }
    grid->width = side_for(pattern->frame.width, setup->has_at, setup->at_x, least);
    grid->height = side_for(pattern->frame.height, setup->has_at, setup->at_y, least);
    if (CMB_MAX(grid->width, grid->height) <= CMB_LIMIT_GRID_SIDE &&
        grid->width * grid->height <= CMB_LIMIT_GRID_TILES)
        return true;
    return cmb_fail(diags, "%s needs a grid of %" PRId64 "x%" PRId64 ", and the limit is %" PRId64 " cells",
                    pattern->name, grid->width, grid->height, CMB_LIMIT_GRID_TILES);
}

bool cmb_setup_grid(const cmb_setup *setup, const cmb_pattern *pattern, const cmb_circuit *circuit,
                    cmb_grid *grid, cmb_diags *diags)
{
    if ((pattern->name && !cmb_require_cell(circuit, "--pattern", diags)) ||
        !bounded_grid(setup, pattern, grid, diags))
        return false;
    warn_of_other_rule(setup->rule ? setup->rule : pattern->rule, setup->rule ? "--rule" : pattern->name,
                       circuit, diags);
    if (setup->has_edge)
        grid->edge = setup->grid.edge;
    if (setup->grid.width) {
        grid->width = setup->grid.width;
        grid->height = setup->grid.height;
    }
    if (grid->width && !cmb_circuit_is_cell(circuit) && !setup->grid.width)
        return cmb_require_cell(circuit, "a rule's bounded grid", diags);
    return grid->width || default_size(setup, pattern, circuit, grid, diags);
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

static bool names_pattern(const char *name)
{
    struct stat facts;
    cmb_source source;

    if (stat(name, &facts) != 0)
        return !cmb_library_find(name) && cmb_classic_find(name);
    /* A pipe could not be read a second time. */
    if (!S_ISREG(facts.st_mode) || !cmb_source_read(&source, name, NULL))
        return false;
    bool is_pattern = cmb_pattern_recognize(&source);

    cmb_source_free(&source);
    return is_pattern;
}

void cmb_setup_name(cmb_setup *setup, const char *name)
{
    if (name && !setup->pattern && !setup->pattern_text && names_pattern(name))
        setup->pattern = name;
    else
        setup->circuit = name;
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

static bool check_states(const cmb_pattern *pattern, const cmb_circuit *circuit, cmb_diags *diags)
{
    return pattern->highest_state < circuit->cell.states ||
           cmb_fail(diags, "%s has the state %d, and this cell's states are 0 to %d", pattern->name,
                    pattern->highest_state, circuit->cell.states - 1);
}

static void renumber_ants(cmb_pattern *pattern, const cmb_rule *rule, const uint8_t *states, cmb_diags *diags)
{
    size_t ants = 0;

    CMB_EACH (cmb_chunk, chunk, pattern->board.chunks) {
        for (size_t i = 0; i < (size_t)CMB_CHUNK * CMB_CHUNK; i++) {
            chunk->cells[i] = states[chunk->cells[i]];
            ants += chunk->cells[i] >= rule->colors;
        }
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
    if (!check_states(pattern, circuit, diags) || !pattern_offset(setup, pattern, grid, offset, diags) ||
        !cmb_pattern_expand(pattern, diags))
        return false;
    if (find_ant_states(circuit, &rule, states))
        renumber_ants(pattern, &rule, states, diags);
    cmb_board_paste(board, &pattern->board, offset[0], offset[1]);
    return true;
}

bool cmb_setup_place_tree(const cmb_setup *setup, const cmb_pattern *pattern, const cmb_circuit *circuit,
                          cmb_quadtree *tree, cmb_diags *diags)
{
    uint8_t states[CMB_MAX_STATES] = {0};
    int64_t offset[2];
    cmb_rule rule;

    if (!check_states(pattern, circuit, diags) ||
        !pattern_offset(setup, pattern, (cmb_grid){.edge = CMB_EDGE_OPEN}, offset, diags))
        return false;
    cmb_quadtree_center(tree, &pattern->tree, -offset[0], -offset[1],
                        find_ant_states(circuit, &rule, states) ? states : NULL);
    tree->x += offset[0];
    tree->y += offset[1];
    return true;
}
