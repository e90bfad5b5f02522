/* Automata: generating a cell, proving one, and what becomes of a pattern or came before it. */
#include "base/limits.h"
#include "combsim/natives.h"
#include "console/console.h"

static int native_generate(cmb_lua_call *call)
{
    cmb_host host = {.console = &cmb_game_console,
                     .interrupt = ((const cmb_module *)call->context)->interrupt};

    cmb_module_conclude(call, cmb_generate_cell(cmb_lua_string(call, 1, "the rule"),
                                                cmb_module_options(call, 2, cmb_generate_options, NULL),
                                                &host, &call->text, NULL, &call->diags));
    return cmb_lua_push_text(call);
}

static void release_verification(void *result)
{
    cmb_text_free(&((cmb_verification *)result)->report);
    cmb_text_free(&((cmb_verification *)result)->counterexample);
}

static int native_verify(cmb_lua_call *call)
{
    static const char *const verdicts[] = {
        [CMB_UNDECIDED] = "undecided", [CMB_PROVED] = "proved", [CMB_REFUTED] = "refuted"};
    cmb_verification *result = cmb_lua_scratch(call, sizeof *result, release_verification);

    cmb_module_conclude(call, cmb_workspace_verify(cmb_module_workspace(call, 1),
                                                   cmb_module_options(call, 2, cmb_verify_options, NULL),
                                                   result, &call->diags));
    lua_pushstring(call->L, verdicts[result->verdict]);
    lua_pushstring(call->L, result->report.items);
    return 2;
}

static int native_analyze(cmb_lua_call *call)
{
    cmb_sim *sim = cmb_module_sim(call);
    lua_State *L = call->L;
    cmb_analysis analysis;

    cmb_lua_check(call, cmb_require_cell(sim->world.circuit, "analyze()", &call->diags));
    int64_t generations = lua_isnil(L, 2) ? CMB_WATCHED_GENERATIONS
                                          : cmb_lua_integer(call, 2, "the number of generations", 0,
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
        if (analysis.until != CMB_NEVER)
            cmb_lua_set_integer(L, "last", analysis.until);
    }
    return 1;
}

static int native_reverse(cmb_lua_call *call)
{
    const cmb_options *options = cmb_module_options(call, 2, cmb_reverse_options, NULL);
    cmb_pattern_box *pattern = cmb_module_new_pattern(call->L);
    cmb_predecessor found = {0};
    bool searched = cmb_workspace_reverse(cmb_module_workspace(call, 1), options, &found, &call->diags);

    pattern->board = found.cells;
    cmb_module_conclude(call, searched);
    if (found.answer != CMB_POSSIBLE) {
        lua_pushnil(call->L);
        lua_pushstring(call->L, found.answer == CMB_IMPOSSIBLE ? "impossible" : "undecided");
        return 2;
    }
    cmb_rule_put_name(&call->text, &found.rule);
    pattern->rule = cmb_text_take(&call->text);
    pattern->frame = cmb_board_bounds(&pattern->board);
    return 1;
}

const cmb_lua_function cmb_module_rule_natives[] = {
    {"generate", native_generate},
    {"verify", native_verify},
    {"analyze", native_analyze},
    {"reverse", native_reverse},
    {0},
};
