#include "cell/reverse.h"

#include "cell/unknown_board.h"
#include "run/cells.h"

/* Outside this area, an empty board stays empty, and the target is empty too. */
static cmb_rect area_in_play(const cmb_reversal *reversal)
{
    cmb_rect grid = cmb_grid_rect(reversal->grid);
    cmb_rect reached =
        cmb_rect_grow(reversal->box, (int64_t)reversal->generations * cmb_rule_reach(reversal->rule));

    if (cmb_rule_next(reversal->rule, 0, 0) || reversal->grid.edge == CMB_EDGE_WRAP)
        return grid;
    return cmb_rect_union(cmb_rect_intersect(reached, grid), cmb_board_bounds(reversal->target));
}

cmb_answer cmb_reverse(const cmb_reversal *reversal, cmb_board *found)
{
    cmb_rect area = area_in_play(reversal);
    cmb_unknown_board board;
    cmb_logic logic;

    cmb_logic_init(&logic, reversal->seconds);
    cmb_unknown_board_init(&board, &logic, reversal->rule);
    cmb_unknown_board_confine(&board, reversal->grid, reversal->box);
    for (int64_t y = area.y; y < area.y + area.height && !logic.exhausted; y++) {
        for (int64_t x = area.x; x < area.x + area.width; x++) {
            cmb_choice state = cmb_unknown_board_state(&board, reversal->generations, x, y);

            cmb_logic_require_either(&logic, cmb_choice_is(state, cmb_board_get(reversal->target, x, y)),
                                     CMB_FALSE);
        }
    }
    cmb_answer answer = cmb_unknown_board_solve(&board, CMB_TRUE, reversal->smallest, &area, found);

    cmb_unknown_board_free(&board);
    cmb_logic_free(&logic);
    return answer;
}

bool cmb_reverse_check(const cmb_reversal *reversal, const cmb_circuit *circuit, const cmb_board *found,
                       cmb_diags *diags)
{
    cmb_circuit *copy = cmb_circuit_copy(circuit);
    cmb_board reached = {0};

    copy->stops.count = 0;
    cmb_sim *sim = cmb_sim_new(copy, reversal->grid, NULL, NULL, 0, diags);
    bool ok = sim && cmb_sim_load(sim, found, diags) &&
              cmb_sim_run(sim, (int64_t)reversal->generations * circuit->cell.period, diags) == CMB_RAN;

    if (ok) {
        cmb_sim_read_board(sim, CMB_VIEW_STATE, &reached);
        ok = cmb_board_equal(&reached, reversal->target);
        if (!ok) {
            cmb_fail(diags, "the rule has a predecessor, but this circuit makes another board of it");
            cmb_hint(diags, "'combsim verify' shows where a cell departs from its rule");
        }
    }
    cmb_board_free(&reached);
    cmb_sim_free(sim);
    return ok;
}
