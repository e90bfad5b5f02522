/* Automata: generating a cell, proving one, and what becomes of a pattern or came before it. */
#include <string.h>

#include "base/limits.h"
#include "cell/analyze.h"
#include "cell/generate.h"
#include "cell/reverse.h"
#include "cell/verify.h"
#include "combsim/natives.h"

/* The option `rule`, else what the cell claims to play. */
static const cmb_rule *rule_option(cmb_lua_call *call, const cmb_sim *sim, int options)
{
    const char *text = cmb_module_string_option(call, options, "rule");
    cmb_rule *rule = cmb_lua_scratch(call, sizeof *rule, NULL);

    if (text)
        cmb_lua_check(call, cmb_rule_parse(rule, text, NULL, &call->diags));
    else if (!cmb_claimed_rule(sim->world.circuit, rule))
        cmb_lua_fail(call, "the circuit does not say which rule it plays, so give the option 'rule'");
    return rule;
}

static double seconds_option(cmb_lua_call *call, int options)
{
    enum { DEFAULT_SECONDS = 60 };

    return (double)cmb_module_integer_option(call, options, "seconds", 1, INT32_MAX, DEFAULT_SECONDS);
}

static int native_generate(cmb_lua_call *call)
{
    const char *game = cmb_module_string_option(call, 2, "game");
    bool old = game && strcmp(game, "1.1") == 0;
    cmb_rule rule;

    if (game && !old && strcmp(game, "2.0") != 0)
        cmb_lua_fail(call, "game must be \"1.1\" or \"2.0\"");
    cmb_lua_check(call, cmb_rule_parse(&rule, cmb_lua_string(call, 1, "the rule"), NULL, &call->diags));
    cmb_generate_netlist(&call->text, &rule, old ? CMB_ERA_1_1 : CMB_ERA_2_0);
    return cmb_lua_push_text(call);
}

static void release_proof(void *proof)
{
    cmb_proof_free(proof);
}

static int native_verify(cmb_lua_call *call)
{
    static const char *const verdicts[] = {
        [CMB_UNDECIDED] = "undecided", [CMB_PROVED] = "proved", [CMB_REFUTED] = "refuted"};
    const cmb_sim *sim = cmb_module_sim(call);
    const cmb_circuit *circuit = cmb_module_edited_circuit(call, sim);
    const cmb_rule *rule = rule_option(call, sim, 2);
    cmb_proof *proof = cmb_lua_scratch(call, sizeof *proof, release_proof);

    cmb_module_conclude(call, cmb_verify(circuit, rule, seconds_option(call, 2), proof, &call->diags));
    lua_pushstring(call->L, verdicts[proof->verdict]);
    cmb_proof_describe(&call->text, proof, circuit, rule);
    return 1 + cmb_lua_push_text(call);
}

static int native_analyze(cmb_lua_call *call)
{
    cmb_sim *sim = cmb_module_sim(call);
    lua_State *L = call->L;
    cmb_analysis analysis;

    cmb_lua_check(call, cmb_require_cell(sim->world.circuit, "analyze()", &call->diags));
    int64_t generations = cmb_lua_integer(call, 2, "the number of generations", 0,
                                          CMB_LIMIT_TICK / sim->world.circuit->cell.period);
    cmb_module_conclude_run(call, cmb_analyze(sim, generations, &analysis, &call->diags));
    cmb_analysis_describe(&call->text, &analysis);
    lua_newtable(L);
    cmb_lua_set_string(L, "fate", cmb_fate_name(analysis.fate));
    cmb_lua_set_string(L, "description", cmb_text_string(&call->text));
    if (analysis.fate != CMB_FATE_UNKNOWN) {
        cmb_lua_set_integer(L, "start", analysis.start);
        cmb_lua_set_integer(L, "period", analysis.period);
        cmb_lua_set_integer(L, "dx", analysis.dx);
        cmb_lua_set_integer(L, "dy", analysis.dy);
    }
    return 1;
}

static int native_reverse(cmb_lua_call *call)
{
    enum { MOST_GENERATIONS = 16 };
    cmb_sim *sim = cmb_module_sim(call);
    cmb_board *target = cmb_module_scratch_board(call);

    cmb_lua_check(call, cmb_require_cell(sim->world.circuit, "reverse()", &call->diags));
    if (sim->world.grid.edge == CMB_EDGE_OPEN)
        cmb_lua_fail(call, "reverse() needs a board with edges");
    cmb_reversal reversal = {
        .rule = rule_option(call, sim, 2),
        .grid = sim->world.grid,
        .target = target,
        .box = cmb_grid_rect(sim->world.grid),
        .generations = (int)cmb_module_integer_option(call, 2, "generations", 1, MOST_GENERATIONS, 1),
        .smallest = cmb_module_flag_option(call, 2, "smallest", false),
        .seconds = seconds_option(call, 2),
    };
    int64_t margin = cmb_module_integer_option(call, 2, "margin", 0, CMB_LIMIT_GRID_SIDE, -1);

    cmb_sim_read_board(sim, CMB_VIEW_STATE, target);
    if (margin >= 0)
        reversal.box = cmb_rect_intersect(cmb_rect_grow(cmb_board_bounds(target), margin), reversal.box);
    cmb_pattern_box *found = cmb_module_new_pattern(call->L);
    cmb_answer answer = cmb_reverse(&reversal, &found->board);

    if (answer != CMB_POSSIBLE) {
        lua_pushnil(call->L);
        lua_pushstring(call->L, answer == CMB_IMPOSSIBLE ? "impossible" : "undecided");
        return 2;
    }
    cmb_module_conclude(call, cmb_reverse_check(&reversal, sim->world.circuit, &found->board, &call->diags));
    cmb_rule_put_name(&call->text, reversal.rule);
    found->rule = cmb_text_take(&call->text);
    found->frame = cmb_board_bounds(&found->board);
    return 1;
}

const cmb_lua_function cmb_module_rule_natives[] = {
    {"generate", native_generate},
    {"verify", native_verify},
    {"analyze", native_analyze},
    {"reverse", native_reverse},
    {0},
};
