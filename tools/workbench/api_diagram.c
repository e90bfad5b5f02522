/* The request for a schematic. Only reading the values needs the bench; Graphviz works aside. */
#include <inttypes.h>

#include "view/diagram.h"
#include "workbench/api.h"

enum { DEEPEST = 40, MOST_OPEN = 64 };

/* With "id", what feeds that unit or what it drives, less deep if that is too much to lay out. With "open",
 * the blocks, which have no values and so need only a copy of the circuit. */
static bool read_bench(wb_call *call)
{
    const cmb_circuit *circuit = call->workspace->circuit;
    bool has_unit = wb_has(call, "id");
    cmb_site site = {0};
    int64_t depth = 0;
    char name[16];

    if (wb_has(call, "open")) {
        call->circuit = cmb_circuit_copy(circuit);
        return true;
    }
    if (!wb_site(call, has_unit, &site) || (has_unit && !wb_integer(call, "depth", 1, DEEPEST, &depth)))
        return false;
    cmb_diagram_options options = {
        .sim = call->sim, .x = site.x, .y = site.y, .depth = (int)depth, .no_caption = true};

    if (has_unit) {
        snprintf(name, sizeof name, "#%" PRIu32, circuit->units.items[site.unit].id);
        *(wb_flag(call, "drives") ? &options.drives : &options.feeds) = name;
    }
    for (; !cmb_diagram_graph(circuit, &options, CMB_GRAPH_SVG, &call->graph,
                              options.depth > 1 ? NULL : &call->diags);
         options.depth--) {
        cmb_graph_free(&call->graph);
        if (options.depth <= 1)
            return false;
    }
    return wb_answer(call, "{si}", "depth", options.depth);
}

static bool fold(wb_call *call)
{
    const json_t *given = json_object_get(call->request, "open");
    const char *names[MOST_OPEN];
    cmb_diagram_options options = {
        .collapse = true, .open = {names, json_array_size(given)}, .no_caption = true};

    for (size_t i = 0; i < options.open.count; i++) {
        if (i == MOST_OPEN || !(names[i] = json_string_value(json_array_get(given, i))))
            return cmb_fail(&call->diags, "'open' must list at most %d names", MOST_OPEN);
    }
    return cmb_diagram_graph(call->circuit, &options, CMB_GRAPH_SVG, &call->graph, &call->diags);
}

static bool lay_out(wb_call *call)
{
    return (!call->circuit || fold(call)) &&
           cmb_graph_render(&call->graph, CMB_GRAPH_SVG, &call->scratch, &call->diags) &&
           wb_answer(call, "{so}", "svg", wb_take_scratch(call));
}

const wb_route wb_diagram_routes[] = {
    {"diagram", .on_bench = read_bench, .aside = lay_out},
    {0},
};
