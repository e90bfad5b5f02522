/* Requests that design a circuit: the editor's text, the schematic's changes to it, and a cell's board. */
#include "base/source.h"
#include "read/netlist.h"
#include "read/rewrite.h"
#include "workbench/api.h"
#include "workbench/opening.h"
#include "workspace/cost.h"

static bool answer_designs(wb_call *call)
{
    return wb_answer(call, "{sI}", "designs", (json_int_t)call->bench->designs);
}

static bool get_netlist(wb_call *call)
{
    wb_design_put_netlist(call->bench, &call->scratch);
    return wb_answer(call, "{so}", "text", wb_take_scratch(call)) && answer_designs(call);
}

static bool edit(wb_call *call)
{
    const char *text;

    if (!wb_string(call, "text", &text))
        return false;
    wb_open_netlist(call->bench, text, wb_flag(call, "merges"));
    return answer_designs(call);
}

/* Line 0 is for one that lies in no line of the editor. */
static json_t *problem_of(const cmb_diag *diag)
{
    static const char prefix[] = WB_NETLIST_NAME ":";
    bool is_here = diag->place && strncmp(diag->place, prefix, strlen(prefix)) == 0;
    char *rest = NULL;
    long line = is_here ? strtol(diag->place + strlen(prefix), &rest, 10) : 0;
    long column = is_here && *rest ? strtol(rest + 1, NULL, 10) : 0;

    return json_pack("{sbsisisoso}", "isError", diag->severity == CMB_ERROR, "line", (int)line, "column",
                     (int)column, "message", cmb_json_text(diag->message), "hint", cmb_json_text(diag->hint));
}

/* What is wrong with a text, and what it costs. */
static bool check(wb_call *call)
{
    const char *text;

    if (!wb_string(call, "text", &text))
        return false;
    cmb_source source = cmb_source_of(WB_NETLIST_NAME, text);
    cmb_circuit *circuit = cmb_netlist_parse(&source, CMB_INCLUDE_LIBRARY, &call->diags);
    json_t *problems = json_array();

    if (circuit) {
        cmb_check_warn(circuit, WB_NETLIST_NAME, &call->diags);
        wb_answer(call, "{so*}", "cost", cmb_cost(circuit, WB_NETLIST_NAME, NULL, NULL, NULL));
    }
    CMB_EACH (const cmb_diag, diag, call->diags.list)
        json_array_append_new(problems, problem_of(diag));
    cmb_circuit_free(circuit);
    return wb_answer(call, "{so}", "problems", problems);
}

/* Only gives the new text, which the page then treats as if it had been typed. */
static bool rewrite(wb_call *call)
{
    static const char *const kinds[] = {[CMB_ADD_WIRE] = "add-wire",
                                        [CMB_ADD_UNIT] = "add-unit",
                                        [CMB_DELETE_UNIT] = "delete",
                                        [CMB_SET_FORMULA] = "formula",
                                        [CMB_SET_INPUTS] = "in",
                                        [CMB_SET_OUTPUTS] = "out",
                                        NULL};
    cmb_rewrite change = {.name = wb_text(call, "name"), .text = wb_text(call, "value")};
    const char *text, *kind;
    int64_t id = 0;
    int chosen = 0;

    if (!wb_string(call, "text", &text) || !wb_string(call, "kind", &kind) ||
        !cmb_parse_choice("kind", kind, kinds, &chosen, &call->diags) ||
        (wb_has(call, "id") && !wb_integer(call, "id", 1, UINT32_MAX, &id)))
        return false;
    cmb_source source = cmb_source_of(WB_NETLIST_NAME, text);

    change.kind = (cmb_rewrite_kind)chosen;
    change.id = (uint32_t)id;
    return cmb_netlist_rewrite(&call->scratch, &source, &change, &call->diags) &&
           wb_answer(call, "{sosI}", "text", wb_take_scratch(call), "id", (json_int_t)change.id);
}

static bool set_board(wb_call *call)
{
    cmb_options options = {0};

    wb_options(call, cmb_circuit_options, "grid edge", &options);
    wb_options(call, cmb_setup_options, "soup seed", &options);
    bool set = wb_open_board(call->bench, "new board", &options, NULL, wb_flag(call, "keeps"), &call->diags);

    cmb_options_free(&options);
    return set;
}

/* The user's own board goes aside, so that it can come back without undoing the edits that mend the cell. */
static bool show_counterexample(wb_call *call)
{
    wb_bench *bench = call->bench;
    const char *text;

    if (!wb_string(call, "pattern", &text) ||
        !cmb_require_cell(call->workspace->circuit, "a board", &call->diags))
        return false;
    cmb_source pattern = cmb_source_of("counterexample", text);
    bool sets_aside = !wb_design_text(bench->design, "aside") && cmb_sim_population(call->sim) > 0 &&
                      cmb_workspace_report(call->workspace, "macrocell", &call->scratch, NULL);

    if (!wb_open_board(bench, "counterexample", NULL, &pattern, false, &call->diags))
        return false;
    if (sets_aside)
        json_object_set_new(bench->design, "aside", wb_take_scratch(call));
    return true;
}

static bool bring_board_back(wb_call *call)
{
    const char *text = wb_design_text(call->bench->design, "aside");

    if (!text)
        return cmb_fail(&call->diags, "no board has been set aside");
    cmb_source pattern = cmb_source_of("the board", text);

    if (!wb_open_board(call->bench, "new board", NULL, &pattern, false, &call->diags))
        return false;
    json_object_del(call->bench->design, "aside");
    return true;
}

const wb_route wb_design_routes[] = {
    {"netlist", .on_bench = get_netlist},
    {"edit", .on_bench = edit, .changes = true},
    {"check", .aside = check},
    {"rewrite", .aside = rewrite},
    {"board", .on_bench = set_board, .changes = true},
    {"counterexample", .on_bench = show_counterexample, .changes = true},
    {"board-back", .on_bench = bring_board_back, .changes = true},
    {0},
};
