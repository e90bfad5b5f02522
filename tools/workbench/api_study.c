/* Requests that put a solver to work on the cell. They run in a child, which frees nothing. */
#include "workbench/api.h"
#include "workbench/design.h"
#include "workspace/cell_search.h"

static bool require_running_text(wb_call *call)
{
    return !wb_design_is_stale(call->bench) ||
           cmb_fail(&call->diags, "the netlist has errors, so mend those first");
}

static bool prove(wb_call *call)
{
    static const char *const verdicts[] = {
        [CMB_UNDECIDED] = "undecided", [CMB_PROVED] = "proved", [CMB_REFUTED] = "refuted"};
    cmb_verification result = {0};
    cmb_options options = {0};

    wb_options(call, cmb_verify_options, "edge seconds", &options);
    if (!cmb_workspace_verify(call->workspace, &options, &result, &call->diags))
        return false;
    if (result.verdict == CMB_REFUTED)
        wb_answer(call, "{s{sosIsIsI}}", "counterexample", "pattern",
                  cmb_json_text(result.counterexample.items), "x", (json_int_t)result.x, "y",
                  (json_int_t)result.y, "tick",
                  (json_int_t)result.generation * call->workspace->circuit->cell.period);
    return wb_answer(call, "{ssso}", "verdict", verdicts[result.verdict], "report",
                     cmb_json_text(result.report.items));
}

static void show_progress(void *context, const char *line)
{
    wb_progress *progress = context;

    snprintf(progress->text, sizeof progress->text, "%s", line);
}

/* For "rule", starting from the running cell if "fromCell" is there. */
static bool search(wb_call *call)
{
    const char *rule = wb_text(call, "rule");
    cmb_rule_finder finder = call->workspace->rules;
    cmb_search_watch watch = {&call->progress->stop, show_progress, call->progress, &finder};
    cmb_search_result result;
    cmb_options options = {0};

    finder.interrupt = watch.interrupt;
    memset(finder.beside, 0, sizeof finder.beside);
    if (rule && cmb_rule_extension_length(rule))
        return cmb_fail(
            &call->diags,
            "the page cannot name a rule's file; give its folder with --rules, and its plain name here");
    wb_options(call, cmb_search_options, "game period seconds edge", &options);
    bool from_cell = wb_has(call, "fromCell");

    return (!from_cell || require_running_text(call)) &&
           cmb_search_cell(rule && *rule ? rule : NULL, from_cell ? call->workspace->circuit : NULL, &options,
                           watch, &result, &call->diags) &&
           wb_answer(call, "{soso}", "netlist", cmb_json_text(result.found ? result.netlist.items : ""),
                     "report", cmb_json_text(cmb_text_string(&result.report)));
}

const wb_route wb_study_routes[] = {
    {"prove", .on_bench = require_running_text, .in_child = prove},
    {"search", .in_child = search},
    {0},
};
