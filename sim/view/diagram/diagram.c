/* From a circuit, through its schematic and DOT, to a picture. */
#include "view/diagram.h"

#include <inttypes.h>

#include "base/limits.h"
#include "view/diagram/schematic.h"
#include "view/moment.h"

enum { TURNED_BOXES = 40 }; /* more are no page either way, and not worth laying out three times */

static bool check_options(const cmb_circuit *circuit, const cmb_diagram_options *options, cmb_diags *diags)
{
    if (options->sim && !cmb_grid_contains(options->sim->world.grid, options->x, options->y))
        return cmb_fail(diags, "tile %" PRId64 ",%" PRId64 " is not on the grid", options->x, options->y);
    if (options->hold && !cmb_circuit_is_cell(circuit))
        return cmb_fail(diags, "--hold needs a cell, and this circuit declares no state");
    if (options->sheet && options->neighbours)
        return cmb_fail(diags, "give --sheet or --neighbours, not both");
    if (options->neighbours && !cmb_circuit_is_cell(circuit) && cmb_circuit_largest_offset(circuit) == 0) {
        cmb_fail(diags, "--neighbours needs a circuit whose wires reach its neighbours");
        return cmb_hint(diags, "--grid and --pitch make a tile of a blueprint");
    }
    return true;
}

/* One panel of a sheet. */
static void put_panel(const cmb_schematic *schematic, int number, cmb_graph *graph)
{
    const cmb_sim *sim = schematic->options->sim;
    char prefix[16];

    snprintf(prefix, sizeof prefix, "t%d", number);
    cmb_text_printf(&graph->dot,
                    "subgraph cluster_%s {\nlabelloc=t; labeljust=l; style=rounded; color=\"#a8a29e\"; "
                    "label=<<font point-size=\"18\"><b>tick %" PRId64 "</b>",
                    prefix, sim->tick);
    if (cmb_circuit_is_cell(schematic->circuit)) {
        cmb_text_put(&graph->dot, "  ");
        cmb_put_generation(&graph->dot, sim);
    }
    cmb_text_put(&graph->dot, "</font>>\n");
    cmb_schematic_put_dot(schematic, prefix, graph);
    cmb_text_put(&graph->dot, "}\n");
}

static void put_panels(cmb_graph *panels, int count, cmb_text *dot)
{
    int columns = count > 3 ? 2 : 1, rows = (count + columns - 1) / columns;

    cmb_text_printf(dot, "pack=16; packmode=array_i%d\n", rows);
    for (int i = 0; i < rows * columns; i++) {
        int panel = cmb_packed_part(i, rows, columns);

        cmb_text_put(dot, panel < count ? cmb_text_string(&panels[panel].dot) : "gap [style=invis]\n");
    }
}

static bool step(cmb_schematic *schematic, cmb_diags *diags)
{
    const cmb_diagram_options *options = schematic->options;
    cmb_outcome outcome = cmb_sim_run(options->sim, 1, diags);

    if (outcome > CMB_STOPPED)
        return outcome == CMB_INTERRUPTED && cmb_fail(diags, "interrupted");
    cmb_schematic_free(schematic);
    return cmb_schematic_build(schematic, options->sim->world.circuit, options, diags);
}

/* The last panel is the next generation, which the others lead to. */
static bool put_sheet(cmb_schematic *schematic, cmb_graph *graph, cmb_diags *diags)
{
    int64_t count = (int64_t)CMB_MAX(schematic->circuit->cell.period, 1) + 1;
    bool ok = true;

    if ((int64_t)CMB_MAX(schematic->boxes.count, 1) * count > CMB_LIMIT_DIAGRAM_BOXES) {
        cmb_fail(diags,
                 "the sheet is too large to lay out: it has %" PRId64 " times %zu boxes, and the limit is %d",
                 count, schematic->boxes.count, CMB_LIMIT_DIAGRAM_BOXES);
        return cmb_hint(diags, "draw a part with --feeds or --drives, or fold it with --collapse");
    }
    cmb_graph *panels = cmb_alloc((size_t)count, sizeof *panels);

    for (int panel = 0; panel < count && (panel == 0 || (ok = step(schematic, diags))); panel++)
        put_panel(schematic, panel, &panels[panel]);
    put_panels(panels, (int)count, &graph->dot);
    for (int panel = 0; panel < count; panel++)
        cmb_graph_free(&panels[panel]);
    free(panels);
    return ok;
}

bool cmb_diagram_graph(const cmb_circuit *circuit, const cmb_diagram_options *options,
                       cmb_graph_format format, cmb_graph *graph, cmb_diags *diags)
{
    bool laid_out = format != CMB_GRAPH_DOT || options->neighbours;
    cmb_schematic schematic = {0};
    cmb_diagram_options folded = *options;
    bool ok =
        check_options(circuit, options, diags) && cmb_schematic_build(&schematic, circuit, options, diags);

    if (ok && laid_out && options->may_fold && !options->collapse &&
        !cmb_schematic_check_size(&schematic, NULL)) {
        cmb_note(
            diags,
            "the whole diagram, of %zu boxes, is too large to lay out, so it is folded as by --collapse. "
            "--open BOX looks "
            "inside a box, --feeds or --drives with a small --depth draws a part, and a .dot file has it all",
            schematic.boxes.count);
        folded.collapse = true;
        options = &folded;
        cmb_schematic_free(&schematic);
        ok = cmb_schematic_build(&schematic, circuit, options, diags);
    }
    ok = ok && (!laid_out || cmb_schematic_check_size(&schematic, diags));
    if (ok) {
        graph->may_turn = options->collapse && !options->neighbours && !options->sheet &&
                          schematic.boxes.count <= TURNED_BOXES;
        cmb_schematic_put_header(&schematic, &graph->dot);
        if (options->sheet)
            ok = put_sheet(&schematic, graph, diags);
        else
            cmb_schematic_put_dot(&schematic, "", graph);
    }
    if (ok && !options->no_caption) {
        cmb_text_put(&graph->dot, "label=<");
        cmb_schematic_put_caption(&schematic, &graph->dot);
        cmb_text_put(&graph->dot, ">\n");
    }
    cmb_text_put(&graph->dot, "}\n");
    cmb_schematic_free(&schematic);
    return ok;
}
