/* Requests that put a solver to work on the cell. */
#include "workbench/api.h"
#include "workbench/design.h"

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

const wb_route wb_study_routes[] = {
    {"prove", .on_bench = require_running_text, .in_child = prove},
    {0},
};
