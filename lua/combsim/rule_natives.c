/* Automata: making a cell, weighing and proving one, and what becomes of a pattern or came before it. */
#include "base/limits.h"
#include "base/source.h"
#include "bind/values.h"
#include "combsim/natives.h"
#include "console/console.h"
#include "workspace/cell_search.h"
#include "workspace/cost.h"
#include "workspace/lift.h"
#include "workspace/rules.h"

static cmb_host host_of(const cmb_lua_call *call)
{
    return (cmb_host){.console = &cmb_game_console,
                      .interrupt = ((const cmb_module *)call->context)->interrupt};
}

static void release_text(void *text)
{
    cmb_text_free(text);
}

static int lift(cmb_lua_call *call)
{
    cmb_host host = host_of(call);
    const cmb_options *options = cmb_module_options(call, 2, cmb_lift_options, NULL);
    cmb_text *report = cmb_lua_scratch(call, sizeof *report, release_text);

    lua_getfield(call->L, 2, "text");
    const char *text = cmb_lua_optional_string(call, -1, "text");
    cmb_source source = cmb_source_of("text", text ? text : "");

    cmb_module_conclude(
        call, cmb_lift_cell(text ? &source : NULL, options, &host, &call->text, report, &call->diags));
    cmb_lua_push_text(call);
    lua_pushstring(call->L, report->items);
    return 2;
}

static int native_generate(cmb_lua_call *call)
{
    cmb_host host = host_of(call);

    if (lua_isnil(call->L, 1))
        return lift(call);
    cmb_module_conclude(call, cmb_generate_cell(cmb_lua_string(call, 1, "the rule"),
                                                cmb_module_options(call, 2, cmb_generate_options, NULL),
                                                &host, &call->text, NULL, &call->diags));
    return cmb_lua_push_text(call);
}

static void release_circuit(void *circuit)
{
    cmb_circuit_free(*(cmb_circuit **)circuit);
}

/* It lasts until the call ends. */
static const cmb_circuit *edited_circuit(cmb_lua_call *call, const cmb_workspace *workspace)
{
    cmb_circuit **circuit = cmb_lua_scratch(call, sizeof *circuit, release_circuit);

    return *circuit = cmb_edited_circuit(&workspace->sim->world);
}

static int native_cost(cmb_lua_call *call)
{
    const cmb_workspace *workspace = cmb_module_workspace(call, 1);
    const char *name = cmb_lua_optional_string(call, 2, "the name");
    json_t *cost = cmb_cost(edited_circuit(call, workspace), name ? name : workspace->circuit->name,
                            cmb_module_options(call, 3, cmb_cost_options, NULL), workspace, &call->diags);

    cmb_module_conclude(call, cost && cmb_lua_keep_json(call, cost));
    cmb_lua_push_json(call->L, cost);
    return 1;
}

static void release_search(void *result)
{
    cmb_search_result_free(result);
}

static int native_search(cmb_lua_call *call)
{
    const char *rule = cmb_lua_optional_string(call, 1, "the rule");
    const cmb_workspace *start = lua_isnil(call->L, 2) ? NULL : cmb_module_workspace(call, 2);
    const cmb_options *options = cmb_module_options(call, 3, cmb_search_options, NULL);
    cmb_search_result *result = cmb_lua_scratch(call, sizeof *result, release_search);
    cmb_host host = host_of(call);
    cmb_rule_finder rules = start && !rule ? start->rules : cmb_host_rule_finder(&host, options);

    cmb_module_conclude(call, cmb_search_cell(rule, start ? edited_circuit(call, start) : NULL, options,
                                              (cmb_search_watch){host.interrupt, .rules = &rules}, result,
                                              &call->diags));
    lua_pushstring(call->L, result->found ? result->netlist.items : NULL);
    lua_pushstring(call->L, result->report.items);
    lua_pushboolean(call->L, result->exhausted);
    return 3;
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
    if (result->found_rule[0])
        lua_pushstring(call->L, result->found_rule);
    return result->found_rule[0] ? 3 : 2;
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
    {"cost", native_cost},
    {"search", native_search},
    {"verify", native_verify},
    {"analyze", native_analyze},
    {"reverse", native_reverse},
    {0},
};
