/* What a rule does to a board. Proofs hold cells to this. */
#include "read/rule.h"

#include <string.h>

cmb_offset cmb_heading_offset(int heading, int stride)
{
    return (cmb_offset){stride * ((heading == CMB_EAST) - (heading == CMB_WEST)),
                        stride * ((heading == CMB_SOUTH) - (heading == CMB_NORTH))};
}

static void add_neighbor(cmb_rule *rule, cmb_offset offset)
{
    for (int i = 0; i < rule->neighbor_count; i++) {
        if (rule->neighbors[i].dx == offset.dx && rule->neighbors[i].dy == offset.dy)
            return;
    }
    rule->neighbors[rule->neighbor_count++] = offset;
}

static bool is_neighbor(cmb_neighborhood neighborhood, int dx, int dy)
{
    if (dx == 0 || dy == 0)
        return dx != dy;
    /* Golly skews a hexagonal grid so that north-east and south-west are not neighbours. */
    return neighborhood == CMB_MOORE || (neighborhood == CMB_HEXAGONAL && dx == dy);
}

int cmb_neighborhood_offsets(cmb_neighborhood neighborhood, cmb_offset offsets[8])
{
    int count = 0;

    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            if (is_neighbor(neighborhood, dx, dy))
                offsets[count++] = (cmb_offset){dx, dy};
        }
    }
    return count;
}

void cmb_rule_complete(cmb_rule *rule)
{
    rule->neighbor_count = 0;
    if (rule->family == CMB_ANT) {
        rule->states = rule->colors * CMB_HEADINGS;
        for (int color = 0; color < rule->colors; color++) {
            for (int heading = CMB_NORTH; heading < CMB_HEADINGS; heading++)
                add_neighbor(rule, cmb_heading_offset(heading, rule->moves[color].stride));
        }
        return;
    }
    rule->neighbor_count = cmb_neighborhood_offsets(rule->neighborhood, rule->neighbors);
}

int cmb_rule_sent(const cmb_rule *rule, int neighbor, int state)
{
    if (rule->family != CMB_ANT)
        return (state == 1) << (rule->family == CMB_SHAPES ? neighbor : 0);
    const cmb_ant_move *move = &rule->moves[state % rule->colors];
    int heading = cmb_heading_turn(state / rule->colors, move->turn);
    cmb_offset step = cmb_heading_offset(heading, move->stride), from = rule->neighbors[neighbor];

    return step.dx == -from.dx && step.dy == -from.dy ? heading : CMB_NO_ANT;
}

int cmb_rule_start(const cmb_rule *rule, int state)
{
    return rule->family == CMB_TABLE ? (int)cmb_tree_child(&rule->tree, rule->root, 0, state) : 0;
}

int cmb_rule_see(const cmb_rule *rule, int neighbor, int received, int state)
{
    if (rule->family == CMB_TABLE)
        return (int)cmb_tree_child(&rule->tree, (cmb_node)received, 1 + neighbor, state);
    return received + cmb_rule_sent(rule, neighbor, state);
}

static bool lives(const cmb_rule *rule, int state, int received)
{
    if (rule->family == CMB_TOTALISTIC)
        return (state ? rule->survival : rule->birth) >> received & 1;
    return rule->lives[state][received];
}

static int next_wireworld(int state, int heads)
{
    if (state == CMB_WIREWORLD_COPPER)
        return heads == 1 || heads == 2 ? CMB_WIREWORLD_HEAD : state;
    return state ? state + 1 : 0;
}

static int next_ant(const cmb_rule *rule, int state, int arriving)
{
    int color = state < rule->colors ? state : rule->moves[state % rule->colors].next_color;

    return color + rule->colors * (arriving % CMB_HEADINGS);
}

int cmb_rule_next(const cmb_rule *rule, int state, int received)
{
    switch (rule->family) {
    case CMB_WIREWORLD: return next_wireworld(state, received);
    case CMB_ANT: return next_ant(rule, state, received);
    case CMB_TABLE: return received;
    default: break;
    }
    if (state < 2 && lives(rule, state, received))
        return 1;
    return state ? (state + 1) % rule->states : 0;
}

/* The next state of a cell whose first `count` neighbours are in state 1, and the others in state 0. */
static int next_with(const cmb_rule *rule, int state, int count)
{
    int received = cmb_rule_start(rule, state);

    for (int i = 0; i < rule->neighbor_count; i++)
        received = cmb_rule_see(rule, i, received, i < count);
    return cmb_rule_next(rule, state, received);
}

bool cmb_rule_stays_empty(const cmb_rule *rule)
{
    return next_with(rule, 0, 0) == 0;
}

static uint32_t see_cell(const void *context, int level, uint32_t kept, int state)
{
    const cmb_rule *rule = context;
    bool ages = rule->family == CMB_TOTALISTIC || rule->family == CMB_SHAPES || rule->family == CMB_RANGED;

    if (level > 0)
        return (uint32_t)cmb_rule_see(rule, level - 1, (int)kept, state);
    return ages && state > 1 ? CMB_NONE : (uint32_t)cmb_rule_start(rule, state);
}

static cmb_node next_state(const void *rule, int own, uint32_t kept)
{
    return (cmb_node)cmb_rule_next(rule, own, (int)kept);
}

static cmb_node change_of_state(const void *rule, int own, uint32_t kept)
{
    return CMB_NO_CHANGE + next_state(rule, own, kept) - (cmb_node)own;
}

cmb_node cmb_rule_tabulate(const cmb_rule *rule, bool as_change, cmb_tree *tree)
{
    return cmb_tree_tabulate(tree, &(cmb_tree_function){rule, 1 + rule->neighbor_count, false, see_cell,
                                                        as_change ? change_of_state : next_state});
}

static bool has_neighborhood(const cmb_rule *rule, cmb_neighborhood neighborhood)
{
    cmb_offset offsets[8];

    for (int i = 0; i < rule->neighbor_count; i++) {
        cmb_offset at = rule->neighbors[i];

        if (abs(at.dx) > 1 || abs(at.dy) > 1 || !is_neighbor(neighborhood, at.dx, at.dy))
            return false;
    }
    return rule->neighbor_count == cmb_neighborhood_offsets(neighborhood, offsets);
}

/* For rules with the same states and neighbours. */
static bool agree(const cmb_rule *a, const cmb_rule *b)
{
    cmb_tree tree = {.states = a->states};
    cmb_node first = cmb_rule_tabulate(a, false, &tree);
    bool same = first == cmb_rule_tabulate(b, false, &tree) && !cmb_tree_gave_up(&tree);

    cmb_tree_free(&tree);
    return same;
}

void cmb_rule_simplify(cmb_rule *rule)
{
    cmb_rule plain = *rule;

    /* Only Golly's B/S and MAP rules keep their files against a live background. */
    if (rule->family != CMB_SHAPES && !cmb_rule_stays_empty(rule))
        return;
    for (plain.neighborhood = CMB_MOORE; !has_neighborhood(rule, plain.neighborhood); plain.neighborhood++) {
        if (plain.neighborhood == CMB_HEXAGONAL)
            return;
    }
    bool has_wires = rule->states == 4 && plain.neighborhood == CMB_MOORE && next_with(rule, 3, 0) == 3;

    plain.family = has_wires ? CMB_WIREWORLD : CMB_TOTALISTIC;
    for (int live = 0; live <= rule->neighbor_count && !has_wires; live++) {
        plain.birth |= (uint32_t)(next_with(rule, 0, live) == 1) << live;
        plain.survival |= (uint32_t)(next_with(rule, 1, live) == 1) << live;
    }
    if (!agree(rule, &plain))
        return;
    memset(plain.lives, 0, sizeof plain.lives);
    cmb_rule_complete(&plain);
    *rule = plain;
}

uint8_t cmb_rule_background(const cmb_rule *rule, int64_t generation)
{
    return (rule->family == CMB_TOTALISTIC || rule->family == CMB_SHAPES) && rule->states == 2 &&
           !cmb_rule_stays_empty(rule) && (generation % 2 || next_with(rule, 1, rule->neighbor_count));
}

bool cmb_rule_blinks(const cmb_rule *rule)
{
    return cmb_rule_background(rule, 0) != cmb_rule_background(rule, 1);
}

void cmb_rule_invert(cmb_rule *rule)
{
    cmb_rule old = *rule;
    int full = rule->family == CMB_SHAPES ? (1 << rule->neighbor_count) - 1 : rule->neighbor_count;

    rule->name[0] = '\0';
    rule->birth = rule->survival = 0;
    for (int state = 0; state < 2; state++) {
        for (int received = 0; received <= full; received++) {
            bool is_live = !lives(&old, !state, full - received);

            if (rule->family == CMB_SHAPES)
                rule->lives[state][received] = is_live;
            else
                *(state ? &rule->survival : &rule->birth) |= (uint32_t)is_live << received;
        }
    }
}

int cmb_rule_reach(const cmb_rule *rule)
{
    int reach = 0;

    for (int i = 0; i < rule->neighbor_count; i++)
        reach = CMB_MAX(reach, CMB_MAX(abs(rule->neighbors[i].dx), abs(rule->neighbors[i].dy)));
    return reach;
}

static int state_at(cmb_grid grid, const uint8_t *cells, int64_t x, int64_t y)
{
    if (grid.edge == CMB_EDGE_WRAP)
        return cells[cmb_wrap(y, grid.height) * grid.width + cmb_wrap(x, grid.width)];
    return cmb_grid_contains(grid, x, y) ? cells[y * grid.width + x] : 0;
}

void cmb_rule_step(const cmb_rule *rule, cmb_grid grid, const uint8_t *cells, uint8_t *next)
{
    for (int64_t y = 0; y < grid.height; y++) {
        for (int64_t x = 0; x < grid.width; x++) {
            int received = cmb_rule_start(rule, cells[y * grid.width + x]);

            for (int i = 0; i < rule->neighbor_count; i++) {
                cmb_offset from = rule->neighbors[i];

                received = cmb_rule_see(rule, i, received, state_at(grid, cells, x + from.dx, y + from.dy));
            }
            next[y * grid.width + x] = (uint8_t)cmb_rule_next(rule, cells[y * grid.width + x], received);
        }
    }
}

bool cmb_rule_equal(const cmb_rule *a, const cmb_rule *b)
{
    return a->family == b->family && a->states == b->states && a->neighborhood == b->neighborhood &&
           a->birth == b->birth && a->survival == b->survival &&
           memcmp(a->moves, b->moves, (size_t)a->colors * sizeof *a->moves) == 0 &&
           memcmp(a->lives, b->lives, sizeof a->lives) == 0 && a->neighbor_count == b->neighbor_count &&
           memcmp(a->neighbors, b->neighbors, (size_t)a->neighbor_count * sizeof *a->neighbors) == 0 &&
           (a->family != CMB_TABLE || agree(a, b));
}

int cmb_rule_file_state(const cmb_rule *rule, int state)
{
    static const int clockwise[] = {[CMB_NORTH] = 0, [CMB_EAST] = 1, [CMB_SOUTH] = 2, [CMB_WEST] = 3};

    if (rule->family != CMB_ANT || state < rule->colors)
        return state;
    return rule->colors + 4 * (state % rule->colors) + clockwise[state / rule->colors];
}
