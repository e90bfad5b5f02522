#include "cell/reverse.h"

#include "cell/unknown_board.h"
#include "cell/verify.h"
#include "run/cells.h"

/* For finding out whether the circuit departs from the rule. */
#define CHECK_SECONDS 5

/* Outside this area, an empty board stays empty, and the target is empty too. */
static cmb_rect area_in_play(const cmb_reversal *reversal)
{
    cmb_rect grid = cmb_grid_rect(reversal->grid);
    cmb_rect reached =
        cmb_rect_grow(reversal->box, (int64_t)reversal->generations * cmb_rule_reach(reversal->rule));

    if (!cmb_rule_stays_empty(reversal->rule) || reversal->grid.edge == CMB_EDGE_WRAP)
        return grid;
    return cmb_rect_union(cmb_rect_intersect(reached, grid), cmb_board_bounds(reversal->target));
}

static void solve(const cmb_reversal *reversal, cmb_predecessor *found)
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
    found->answer = cmb_unknown_board_solve(&board, CMB_TRUE, reversal->smallest, &area, &found->cells);
    found->is_smallest = board.found_fewest;
    cmb_unknown_board_free(&board);
    cmb_logic_free(&logic);
}

static bool fail_departs(cmb_diags *diags, const char *how)
{
    cmb_fail(diags, "the rule has %s", how);
    return cmb_hint(diags, "'combsim verify' shows where a cell departs from its rule");
}

static bool makes_target(const cmb_reversal *reversal, const cmb_circuit *circuit, const cmb_board *found,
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
        ok = cmb_board_equal(&reached, reversal->target) ||
             fail_departs(diags, "a predecessor, but this circuit makes another board of it");
    }
    cmb_board_free(&reached);
    cmb_sim_free(sim);
    return ok;
}

static bool is_refuted(const cmb_circuit *circuit, const cmb_rule *rule, cmb_edge edge)
{
    cmb_proof proof;
    bool refuted =
        cmb_verify(circuit, rule, edge, CHECK_SECONDS, &proof, NULL) && proof.verdict == CMB_REFUTED;

    cmb_proof_free(&proof);
    return refuted;
}

/* The search takes only the rule's own states, and one ant at most. */
static bool check_target(const cmb_reversal *reversal, cmb_diags *diags)
{
    const cmb_rule *rule = reversal->rule;
    int highest = cmb_board_highest_state(reversal->target);
    size_t ants = 0;

    if (highest >= rule->states)
        return cmb_fail(diags, "the board has the state %d, and the rule's states are 0 to %d", highest,
                        rule->states - 1);
    CMB_EACH (const cmb_chunk, chunk, reversal->target->chunks) {
        for (int i = 0; rule->family == CMB_ANT && i < CMB_CHUNK * CMB_CHUNK; i++)
            ants += chunk->cells[i] >= rule->colors;
    }
    return ants <= 1 || cmb_fail(diags, "the board has %zu ants, and only one can be followed back", ants);
}

bool cmb_reverse(const cmb_reversal *reversal, const cmb_circuit *circuit, cmb_predecessor *found,
                 cmb_diags *diags)
{
    if (!check_target(reversal, diags))
        return false;
    solve(reversal, found);
    if (found->answer == CMB_POSSIBLE)
        return makes_target(reversal, circuit, &found->cells, diags);
    return found->answer == CMB_UNKNOWN || !is_refuted(circuit, reversal->rule, reversal->grid.edge) ||
           fail_departs(diags, "no predecessor, but this circuit does not play that rule");
}
