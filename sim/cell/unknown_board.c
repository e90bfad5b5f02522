#include "cell/unknown_board.h"

void cmb_unknown_board_init(cmb_unknown_board *board, cmb_logic *logic, const cmb_rule *rule)
{
    *board = (cmb_unknown_board){
        .logic = logic, .rule = rule, .edgeless = cmb_logic_variable(logic), .has_ant = CMB_FALSE};
    for (int i = 0; i < 4; i++) {
        cmb_literal origin = cmb_logic_variable(logic);

        cmb_logic_require_either(logic, -board->edgeless, origin);
        CMB_PUSH(board->edges[i].inward, origin);
        CMB_PUSH(board->edges[i].outward, origin);
    }
}

void cmb_unknown_board_confine(cmb_unknown_board *board, cmb_grid grid, cmb_rect box)
{
    board->grid = grid;
    board->box = box;
}

void cmb_unknown_board_free(cmb_unknown_board *board)
{
    for (int i = 0; i < 4; i++) {
        free(board->edges[i].inward.items);
        free(board->edges[i].outward.items);
    }
    free(board->cells.items);
    cmb_choice_memo_free(&board->memo);
}

/* Whatever is further in than a cell on the inner side is on the inner side too. */
static cmb_literal is_inside(cmb_unknown_board *board, cmb_unknown_edge *edge, int64_t depth)
{
    cmb_logic *logic = board->logic;

    while ((int64_t)edge->inward.count <= depth) {
        cmb_literal further = cmb_logic_variable(logic);

        cmb_logic_require_either(logic, -edge->inward.items[edge->inward.count - 1], further);
        CMB_PUSH(edge->inward, further);
    }
    while ((int64_t)edge->outward.count <= -depth) {
        cmb_literal further = cmb_logic_variable(logic);

        cmb_logic_require_either(logic, -further, edge->outward.items[edge->outward.count - 1]);
        cmb_logic_require_either(logic, -board->edgeless, further);
        CMB_PUSH(edge->outward, further);
    }
    return depth >= 0 ? edge->inward.items[depth] : edge->outward.items[-depth];
}

static cmb_literal is_between(cmb_unknown_board *board, cmb_unknown_edge edges[2], int64_t coordinate,
                              int tile)
{
    cmb_literal after_first = is_inside(board, &edges[0], coordinate - cmb_wrap(coordinate, tile));

    return cmb_logic_and(board->logic, after_first, is_inside(board, &edges[1], -coordinate));
}

cmb_literal cmb_unknown_board_contains(cmb_unknown_board *board, int64_t x, int64_t y)
{
    board->window = cmb_rect_union(board->window, (cmb_rect){x, y, 1, 1});
    if (board->grid.width)
        return cmb_grid_contains(board->grid, x, y) ? CMB_TRUE : CMB_FALSE;
    cmb_literal in_columns = is_between(board, board->edges, x, board->last_of_tile.x + 1);

    return cmb_logic_and(board->logic, in_columns,
                         is_between(board, board->edges + 2, y, board->last_of_tile.y + 1));
}

static uint32_t with_ant(void *board, uint32_t heading, uint32_t color)
{
    return color + (uint32_t)((cmb_unknown_board *)board)->rule->colors * heading;
}

static cmb_choice any_state(cmb_unknown_board *board)
{
    cmb_logic *logic = board->logic;

    if (board->rule->family != CMB_ANT)
        return cmb_choice_any(logic, (uint32_t)board->rule->states);
    cmb_choice heading = cmb_choice_any(logic, CMB_HEADINGS);
    cmb_literal no_ant = cmb_choice_is(heading, CMB_NO_ANT);

    cmb_logic_require_either(logic, -board->has_ant, no_ant);
    board->has_ant = cmb_logic_or(logic, board->has_ant, -no_ant);
    return cmb_choice_combine(logic, with_ant, board, heading,
                              cmb_choice_any(logic, (uint32_t)board->rule->colors));
}

typedef struct look {
    const cmb_rule *rule;
    int neighbor;
} look;

static uint32_t start(void *board, uint32_t unused, uint32_t state)
{
    (void)unused;
    return (uint32_t)cmb_rule_start(((cmb_unknown_board *)board)->rule, (int)state);
}

/* The lowest state that the transition cannot tell from this one, which keeps the formulas small. */
static uint32_t first_alike(void *context, uint32_t unused, uint32_t state)
{
    const look *at = context;
    int alike = at->rule->family == CMB_TABLE ? (int)state : 0;

    (void)unused;
    while (cmb_rule_sent(at->rule, at->neighbor, alike) != cmb_rule_sent(at->rule, at->neighbor, (int)state))
        alike++;
    return (uint32_t)alike;
}

static uint32_t see(void *context, uint32_t state, uint32_t received)
{
    const look *at = context;

    return (uint32_t)cmb_rule_see(at->rule, at->neighbor, (int)received, (int)state);
}

static uint32_t next(void *board, uint32_t state, uint32_t received)
{
    return (uint32_t)cmb_rule_next(((cmb_unknown_board *)board)->rule, (int)state, (int)received);
}

static cmb_choice successor(cmb_unknown_board *board, int generation, int64_t x, int64_t y)
{
    cmb_logic *logic = board->logic;
    cmb_choice own = cmb_unknown_board_state(board, generation, x, y);
    cmb_choice received = cmb_choice_map(logic, start, board, 0, own);

    for (look at = {board->rule, 0}; at.neighbor < board->rule->neighbor_count; at.neighbor++) {
        cmb_offset from = board->rule->neighbors[at.neighbor];
        cmb_choice neighbor = cmb_unknown_board_state(board, generation, x + from.dx, y + from.dy);

        received = cmb_choice_combine(logic, see, &at, cmb_choice_map(logic, first_alike, &at, 0, neighbor),
                                      received);
    }
    return cmb_choice_combine(logic, next, board, own, received);
}

cmb_choice cmb_unknown_board_state(cmb_unknown_board *board, int generation, int64_t x, int64_t y)
{
    if (board->grid.edge == CMB_EDGE_WRAP) {
        x = cmb_wrap(x, board->grid.width);
        y = cmb_wrap(y, board->grid.height);
    }
    int64_t key[] = {generation, x, y};
    cmb_choice state;

    if (cmb_choice_recall(&board->memo, key, sizeof key, &state))
        return state;
    cmb_literal on_board = cmb_unknown_board_contains(board, x, y);

    if (on_board == CMB_FALSE || board->logic->exhausted ||
        (generation == 0 && board->grid.width && !cmb_rect_contains(board->box, x, y)))
        return cmb_choice_fixed(board->logic, 0);
    state = cmb_choice_if(board->logic, on_board,
                          generation ? successor(board, generation - 1, x, y) : any_state(board));
    if (generation == 0)
        CMB_PUSH(board->cells, (cmb_unknown_cell){x, y, state});
    return cmb_choice_remember(&board->memo, key, sizeof key, state);
}

/* How far from 0 the inner side goes, in the solver's answer, up to `most`. */
static int64_t distance_to_edge(const cmb_unknown_board *board, const cmb_unknown_edge *edge, int64_t most)
{
    int64_t distance = 0;

    while (distance < most && cmb_logic_holds(board->logic, edge->outward.items[distance + 1]))
        distance++;
    return distance;
}

/* The goal must have put (0, 0) on the board. */
static cmb_rect read_area(const cmb_unknown_board *board)
{
    cmb_rect window = board->window;

    if (board->grid.width)
        return cmb_grid_rect(board->grid);
    int64_t left = distance_to_edge(board, &board->edges[0], -window.x);
    int64_t right = distance_to_edge(board, &board->edges[1], window.x + window.width - 1);
    int64_t top = distance_to_edge(board, &board->edges[2], -window.y);
    int64_t bottom = distance_to_edge(board, &board->edges[3], window.y + window.height - 1);

    return (cmb_rect){-left, -top, left + 1 + right, top + 1 + bottom};
}

static void read_answer(const cmb_unknown_board *board, cmb_rect *area, cmb_board *pattern)
{
    *area = read_area(board);
    cmb_board_free(pattern);
    CMB_EACH (const cmb_unknown_cell, cell, board->cells)
        cmb_board_set(pattern, cell->x - area->x, cell->y - area->y,
                      (uint8_t)cmb_choice_value(board->logic, cell->state));
}

/* Turns "at least n of the first i cells are set", for each i, into the same for n + 1. */
static void count_one_more(cmb_unknown_board *board, cmb_literal *at_least)
{
    cmb_literal fewer = at_least[0];

    at_least[0] = CMB_FALSE;
    for (size_t i = 0; i < board->cells.count; i++) {
        cmb_literal reached =
            cmb_logic_and(board->logic, fewer, -cmb_choice_is(board->cells.items[i].state, 0));

        fewer = at_least[i + 1];
        at_least[i + 1] = cmb_logic_or(board->logic, at_least[i], reached);
    }
}

cmb_answer cmb_unknown_board_solve(cmb_unknown_board *board, cmb_literal goal, bool smallest, cmb_rect *area,
                                   cmb_board *pattern)
{
    cmb_answer answer = cmb_logic_ask(board->logic, goal, CMB_TRUE);

    if (answer != CMB_POSSIBLE)
        return answer;
    read_answer(board, area, pattern);
    cmb_literal *at_least = cmb_alloc(board->cells.count + 1, sizeof *at_least);

    for (size_t i = 0; i <= board->cells.count; i++)
        at_least[i] = CMB_TRUE;
    board->found_fewest = smallest;
    for (uint64_t allowed = 0; smallest && allowed < cmb_board_population(pattern); allowed++) {
        count_one_more(board, at_least);
        answer = cmb_logic_ask(board->logic, goal, -at_least[board->cells.count]);
        board->found_fewest &= answer != CMB_UNKNOWN;
        if (answer == CMB_POSSIBLE)
            read_answer(board, area, pattern);
    }
    free(at_least);
    return CMB_POSSIBLE;
}
