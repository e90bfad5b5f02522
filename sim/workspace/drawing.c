/* Wiring diagrams and floor plans of a workspace. */
#include "workspace/drawing.h"

#include <inttypes.h>

#include "base/limits.h"
#include "base/number.h"
#include "view/diagram.h"
#include "view/floor_plan.h"
#include "workspace/excursion.h"

const cmb_option cmb_draw_options[] = {
    CMB_OPTION("output", "FILE", "a .svg, .png, .pdf or .dot file; - is DOT on standard output",
               .traits = CMB_OPTION_WRITES),
    CMB_OPTION("layout", NULL, "draw the exported blueprint's floor plan, to scale"),
    CMB_OPTION("game", "1.1|2.0|2.1", "the game version to lay out for, or to generate the cell for",
               .needs = "layout rule"),
    CMB_OPTION("neighbours", NULL, "draw the cell among its eight neighbours"),
    CMB_OPTION("hold", NULL, "also show the settings that pin the cell to a state"),
    CMB_OPTION("sheet", NULL, "draw it at each tick of a generation"),
    CMB_OPTION("collapse", NULL, "draw each module, repeated part and group as one box"),
    CMB_OPTION("open", "BOX", "collapse all but this box or module; '#12' is the one that holds entity 12",
               .traits = CMB_OPTION_REPEATS),
    CMB_OPTION("feeds", "WIRE|UNIT", "draw only what feeds this"),
    CMB_OPTION("drives", "WIRE|UNIT", "draw only what this drives"),
    CMB_OPTION("depth", "N", "go from that through at most N units", .needs = "feeds drives"),
    CMB_OPTION("find", "TEXT", "draw only the units with this name, description or signal"),
    CMB_OPTION("labels", "N", "draw a wire with more than N readers as labels, not lines (6)"),
    CMB_OPTION("cell", "X,Y", "the cell whose values and colours to show (the middle one)"),
    CMB_OPTION("no-legend", NULL, "leave the legend out"),
    {0},
};

static bool draw_layout(cmb_workspace *workspace, const cmb_options *options, cmb_graph *graph,
                        cmb_diags *diags)
{
    const char *unused = cmb_options_any(
        options, "neighbours hold sheet collapse open feeds drives find labels cell no-legend ticks gens");
    cmb_export_options wanted = cmb_workspace_export_options(workspace, options);

    if (unused)
        return cmb_fail(diags, "--%s is for a wiring diagram, and does nothing with --layout", unused);
    cmb_sim *sim = cmb_workspace_buildable(workspace, diags);
    bool drawn = sim && cmb_floor_plan_draw(sim, &wanted, graph, diags);

    if (sim != workspace->sim)
        cmb_sim_free(sim);
    return drawn;
}

static bool choose_tile(const cmb_workspace *workspace, const char *cell, cmb_diagram_options *diagram,
                        cmb_diags *diags)
{
    cmb_rect extent = diagram->sim ? cmb_sim_extent(diagram->sim) : (cmb_rect){0};
    int64_t at[] = {extent.x + extent.width / 2, extent.y + extent.height / 2};
    cmb_grid board = diagram->sim ? cmb_world_board(&diagram->sim->world) : (cmb_grid){.edge = CMB_EDGE_OPEN};

    if (cell &&
        !cmb_parse_integer_pair("--cell", cell, -CMB_LIMIT_COORDINATE, CMB_LIMIT_COORDINATE, at, diags))
        return false;
    if (!cmb_grid_contains(board, at[0], at[1]))
        return cmb_fail(diags, "cell %" PRId64 ",%" PRId64 " is not on the %" PRId64 "x%" PRId64 " grid",
                        at[0], at[1], board.width, board.height);
    cmb_location location = cmb_cell_locate(&workspace->circuit->cell, at[0], at[1]);

    diagram->x = location.x;
    diagram->y = location.y;
    return true;
}

static bool draw_sheet(const cmb_diagram_options *diagram, cmb_graph_format format, cmb_graph *graph,
                       cmb_diags *diags)
{
    if (!diagram->sim || !diagram->sim->history)
        return cmb_fail(diags,
                        "a sheet shows the values of the coming ticks, so it needs values and history");
    cmb_excursion excursion = cmb_excursion_start(diagram->sim);
    bool drawn = cmb_diagram_graph(diagram->sim->world.circuit, diagram, format, graph, diags);

    return cmb_excursion_end(&excursion, diags) && drawn;
}

typedef enum shown_values { NO_VALUES, PRESENT_VALUES, VALUES_AS_ASKED } shown_values;

static bool draw_wiring(cmb_workspace *workspace, const cmb_options *options, shown_values values,
                        cmb_graph_format format, cmb_graph *graph, cmb_diags *diags)
{
    int64_t depth = 0, readers = 0;
    CMB_LIST(const char *) opened = {0};

    if (!cmb_options_integer(options, "depth", 1, CMB_LIMIT_ENTITIES, &depth, diags) ||
        !cmb_options_integer(options, "labels", 1, CMB_LIMIT_ENTITIES, &readers, diags))
        return false;
    CMB_EACH (const cmb_given, given, options->given) {
        if (cmb_given_is(given, "open"))
            CMB_PUSH(opened, given->value);
    }
    cmb_diagram_options diagram = {
        .neighbours = cmb_options_get(options, "neighbours") != NULL,
        .collapse = cmb_options_any(options, "collapse open") != NULL,
        .open = {opened.items, opened.count},
        .feeds = cmb_options_get(options, "feeds"),
        .drives = cmb_options_get(options, "drives"),
        .find = cmb_options_get(options, "find"),
        .depth = (int)depth,
        .readers = (int)readers,
        .hold = cmb_options_get(options, "hold") != NULL,
        .may_fold = true,
        .no_legend = cmb_options_get(options, "no-legend") != NULL,
        .sim = values != NO_VALUES ? workspace->sim : NULL,
        .sheet = values != PRESENT_VALUES && cmb_options_get(options, "sheet"),
    };
    bool drawn = choose_tile(workspace, cmb_options_get(options, "cell"), &diagram, diags) &&
                 (diagram.sheet ? draw_sheet(&diagram, format, graph, diags)
                                : cmb_diagram_graph(workspace->circuit, &diagram, format, graph, diags));

    free(opened.items);
    return drawn;
}

bool cmb_workspace_check_drawing(cmb_workspace *workspace, const cmb_options *options, cmb_diags *diags)
{
    cmb_graph graph = {0};
    /* Silently at first, since the drawing itself gives the warnings. */
    bool drawn = draw_wiring(workspace, options, PRESENT_VALUES, CMB_GRAPH_DOT, &graph, NULL);

    cmb_graph_free(&graph);
    graph = (cmb_graph){0};
    drawn = drawn || draw_wiring(workspace, options, PRESENT_VALUES, CMB_GRAPH_DOT, &graph, diags);
    cmb_graph_free(&graph);
    return drawn;
}

bool cmb_workspace_draw(cmb_workspace *workspace, const cmb_options *options, bool with_values,
                        cmb_diags *diags)
{
    const char *path = cmb_options_get(options, "output");
    cmb_graph_format format;
    cmb_graph graph = {0};
    bool drawn = cmb_graph_format_of(path, &format, diags) &&
                 cmb_workspace_check_outputs(workspace, options, diags) &&
                 (cmb_options_get(options, "layout")
                      ? draw_layout(workspace, options, &graph, diags)
                      : draw_wiring(workspace, options, with_values ? VALUES_AS_ASKED : NO_VALUES, format,
                                    &graph, diags)) &&
                 cmb_graph_write(&graph, path, diags);

    cmb_graph_free(&graph);
    return drawn;
}
