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
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            if (is_neighbor(rule->neighborhood, dx, dy))
                add_neighbor(rule, (cmb_offset){dx, dy});
        }
    }
}

int cmb_rule_sent(const cmb_rule *rule, int neighbor, int state)
{
    if (rule->family != CMB_ANT)
        return state == 1;
    const cmb_ant_move *move = &rule->moves[state % rule->colors];
    int heading = cmb_heading_turn(state / rule->colors, move->turn);
    cmb_offset step = cmb_heading_offset(heading, move->stride), from = rule->neighbors[neighbor];

    return step.dx == -from.dx && step.dy == -from.dy ? heading : CMB_NO_ANT;
}

static int next_totalistic(const cmb_rule *rule, int state, int live)
{
    if (state == 0)
        return (int)(rule->birth >> live & 1);
    return state == 1 && rule->survival >> live & 1 ? 1 : (state + 1) % rule->states;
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
    case CMB_TOTALISTIC: break;
    }
    return next_totalistic(rule, state, received);
}

uint8_t cmb_rule_background(const cmb_rule *rule, int64_t generation)
{
    return rule->family == CMB_TOTALISTIC && rule->states == 2 && rule->birth & 1 &&
           (rule->survival >> rule->neighbor_count & 1 || generation % 2);
}

bool cmb_rule_blinks(const cmb_rule *rule)
{
    return cmb_rule_background(rule, 0) != cmb_rule_background(rule, 1);
}

void cmb_rule_invert(cmb_rule *rule)
{
    uint32_t birth = 0, survival = 0;

    for (int live = 0; live <= rule->neighbor_count; live++) {
        birth |= (~rule->survival >> (rule->neighbor_count - live) & 1) << live;
        survival |= (~rule->birth >> (rule->neighbor_count - live) & 1) << live;
    }
    rule->birth = birth;
    rule->survival = survival;
}

int cmb_rule_reach(const cmb_rule *rule)
{
    int reach = 0;

    for (int i = 0; i < rule->neighbor_count; i++)
        reach = CMB_MAX(reach, abs(rule->neighbors[i].dx));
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
            int received = 0;

            for (int i = 0; i < rule->neighbor_count; i++) {
                cmb_offset from = rule->neighbors[i];

                received += cmb_rule_sent(rule, i, state_at(grid, cells, x + from.dx, y + from.dy));
            }
            next[y * grid.width + x] = (uint8_t)cmb_rule_next(rule, cells[y * grid.width + x], received);
        }
    }
}

bool cmb_rule_equal(const cmb_rule *a, const cmb_rule *b)
{
    return a->family == b->family && a->states == b->states && a->neighborhood == b->neighborhood &&
           a->birth == b->birth && a->survival == b->survival &&
           memcmp(a->moves, b->moves, (size_t)a->colors * sizeof *a->moves) == 0;
}

int cmb_rule_file_state(const cmb_rule *rule, int state)
{
    static const int clockwise[] = {[CMB_NORTH] = 0, [CMB_EAST] = 1, [CMB_SOUTH] = 2, [CMB_WEST] = 3};

    if (rule->family != CMB_ANT || state < rule->colors)
        return state;
    return rule->colors + 4 * (state % rule->colors) + clockwise[state / rule->colors];
}
