/* What a workspace is written as, and which files it may write. */
#include <inttypes.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/output.h"
#include "export/layout/color.h"
#include "read/netlist.h"
#include "run/snapshot.h"
#include "view/diagram.h"
#include "view/floor_plan.h"
#include "view/report.h"
#include "view/why.h"
#include "workspace/workspace.h"

enum { DEEPEST_WHY = 200 };

const cmb_option cmb_draw_options[] = {
    CMB_OPTION("output", "FILE", "a .svg, .png, .pdf or .dot file; - is DOT on standard output",
               .traits = CMB_OPTION_WRITES),
    CMB_OPTION("layout", NULL, "draw the exported blueprint's floor plan, to scale"),
    CMB_OPTION("game", "1.1|2.0|2.1", "the game version to lay out for, or to generate the cell for",
               .needs = "layout rule"),
    CMB_OPTION("neighbours", NULL, "draw the cell among its eight neighbours"),
    CMB_OPTION("collapse", NULL, "draw each module as one box"),
    CMB_OPTION("open", "MODULE", "collapse all modules but this one", .traits = CMB_OPTION_REPEATS),
    CMB_OPTION("feeds", "WIRE|UNIT", "draw only what feeds this"),
    CMB_OPTION("depth", "N", "go back from that through at most N units", .needs = "feeds"),
    CMB_OPTION("labels", "N", "draw a wire with more than N readers as labels, not lines (6)"),
    CMB_OPTION("cell", "X,Y", "the cell whose values to show (the middle one)"),
    CMB_OPTION("no-legend", NULL, "leave the legend out"),
    {0},
};

const cmb_option cmb_why_options[] = {
    CMB_OPTION("depth", "N", "how many units to follow back (a cell's period, else 6)"),
    CMB_OPTION("all", NULL, "also show the drivers that gave nothing"),
    CMB_OPTION("output", "FILE", "draw the tree instead: .dot, .svg, .png or .pdf",
               .traits = CMB_OPTION_WRITES),
    {0},
};

static bool may_write(const cmb_workspace *workspace, const char *path, bool as_snapshot, cmb_diags *diags)
{
    /* A snapshot is the first file to be read. */
    for (size_t i = as_snapshot && workspace->facts.snapshot_file; i < workspace->inputs.count; i++) {
        if (cmb_output_replaces(path, workspace->inputs.items[i])) {
            cmb_fail(diags, "will not overwrite %s, which is also read", path);
            return cmb_hint(diags, "give the output another name");
        }
    }
    return true;
}

bool cmb_workspace_check_outputs(const cmb_workspace *workspace, const cmb_options *options, cmb_diags *diags)
{
    CMB_EACH (const cmb_given, given, options->given) {
        if (!(given->option->traits & CMB_OPTION_WRITES))
            continue;
        if (!may_write(workspace, given->value, cmb_given_is(given, "save"), diags) ||
            !cmb_output_check(given->value, diags))
            return false;
        for (const cmb_given *other = options->given.items; other < given; other++) {
            if (other->option != given->option && other->option->traits & CMB_OPTION_WRITES &&
                cmb_outputs_collide(given->value, other->value))
                return cmb_fail(diags, "--%s and --%s need different files, and both name %s",
                                other->option->name, given->option->name, given->value);
        }
    }
    return true;
}

bool cmb_workspace_write(const cmb_workspace *workspace, const char *path, const cmb_text *bytes,
                         cmb_diags *diags)
{
    return may_write(workspace, path, false, diags) &&
           cmb_write_file(path, bytes->items, bytes->count, diags);
}

bool cmb_workspace_save(cmb_workspace *workspace, const char *path, cmb_diags *diags)
{
    return may_write(workspace, path, true, diags) && cmb_snapshot_save(workspace->sim, path, diags);
}

bool cmb_workspace_report(cmb_workspace *workspace, const char *what, cmb_text *out, cmb_diags *diags)
{
    const cmb_report *report = cmb_report_find(what, workspace->circuit, diags);

    if (!report)
        return false;
    FILE *stream = cmb_text_open(out);
    bool written = report->write(stream, workspace->sim, (cmb_rect){0}, diags);

    cmb_text_close(stream);
    return written;
}

cmb_export_options cmb_workspace_export_options(const cmb_workspace *workspace, const cmb_options *options)
{
    return (cmb_export_options){
        .game = cmb_options_get(options, "game"),
        .with_switch = workspace->facts.has_cells,
        .block = !workspace->facts.has_board && !cmb_options_any(options, "script setup-script"),
    };
}

/* The simulation itself, or if its plane was not asked for, a new one whose board can be built. */
static cmb_sim *buildable(cmb_workspace *workspace, cmb_diags *diags)
{
    cmb_sim *sim = workspace->sim;

    return workspace->facts.plane_by_default && sim->world.edits.count == 0 ? cmb_setup_enclose(sim, diags)
                                                                            : sim;
}

bool cmb_workspace_convert(cmb_workspace *workspace, cmb_form form, cmb_export_options options, cmb_text *out,
                           cmb_text *script, cmb_diags *diags)
{
    cmb_sim *sim = form == CMB_FORM_NETLIST ? workspace->sim : buildable(workspace, diags);

    options.has_board = workspace->facts.has_board;
    bool converted = sim && cmb_convert(sim, form, options, out, script, diags);

    if (sim != workspace->sim)
        cmb_sim_free(sim);
    if (converted && workspace->facts.resumed && !cmb_circuit_is_cell(workspace->circuit) &&
        form != CMB_FORM_VERILOG)
        cmb_note(diags,
                 "this is the snapshot's circuit with its edits; only a snapshot holds what is on the wires");
    return converted;
}

void cmb_workspace_netlist(const cmb_workspace *workspace, cmb_text *out, cmb_diags *diags)
{
    const cmb_world *world = &workspace->sim->world;
    cmb_circuit *circuit = cmb_edited_circuit(world);

    if (world->edits.count && world->grid.width * world->grid.height != 1)
        cmb_warn(diags,
                 "a netlist is one tile, so the edits to single copies are not in it; a snapshot keeps them");
    cmb_netlist_write(out, circuit);
    cmb_circuit_free(circuit);
}

void cmb_workspace_check(const cmb_workspace *workspace, cmb_findings *findings)
{
    cmb_circuit *circuit = workspace->sim ? cmb_edited_circuit(&workspace->sim->world) : workspace->circuit;

    cmb_check_fidelity(circuit, findings);
    cmb_check_colors(circuit, findings);
    cmb_check_design(circuit, findings);
    if (workspace->sim)
        cmb_circuit_free(circuit);
}

static bool draw_layout(cmb_workspace *workspace, const cmb_options *options, const char *path,
                        cmb_diags *diags)
{
    const char *unused =
        cmb_options_any(options, "neighbours collapse open feeds labels cell no-legend ticks gens");
    cmb_export_options wanted = cmb_workspace_export_options(workspace, options);
    cmb_graph graph = {0};

    if (unused)
        return cmb_fail(diags, "--%s is for a wiring diagram, and does nothing with --layout", unused);
    cmb_sim *sim = buildable(workspace, diags);
    bool drawn =
        sim && cmb_floor_plan_draw(sim, &wanted, &graph, diags) && cmb_graph_write(&graph, path, diags);

    if (sim != workspace->sim)
        cmb_sim_free(sim);
    cmb_graph_free(&graph);
    return drawn;
}

bool cmb_workspace_draw(cmb_workspace *workspace, const cmb_options *options, bool with_values,
                        cmb_diags *diags)
{
    const char *path = cmb_options_get(options, "output"), *cell = cmb_options_get(options, "cell");
    cmb_rect extent = with_values ? cmb_sim_extent(workspace->sim) : (cmb_rect){0};
    int64_t depth = 0, readers = 0, at[] = {extent.x + extent.width / 2, extent.y + extent.height / 2};
    CMB_LIST(const char *) opened = {0};

    if (!may_write(workspace, path, false, diags))
        return false;
    if (cmb_options_get(options, "layout"))
        return draw_layout(workspace, options, path, diags);
    if (!cmb_options_integer(options, "depth", 1, CMB_LIMIT_ENTITIES, &depth, diags) ||
        !cmb_options_integer(options, "labels", 1, CMB_LIMIT_ENTITIES, &readers, diags) ||
        (cell &&
         !cmb_parse_integer_pair("--cell", cell, -CMB_LIMIT_COORDINATE, CMB_LIMIT_COORDINATE, at, diags)))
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
        .depth = (int)depth,
        .readers = (int)readers,
        .no_legend = cmb_options_get(options, "no-legend") != NULL,
        .sim = with_values ? workspace->sim : NULL,
        .x = at[0],
        .y = at[1],
    };
    bool drawn = cmb_diagram_write(workspace->circuit, &diagram, path, diags);

    free(opened.items);
    return drawn;
}

bool cmb_workspace_why(cmb_workspace *workspace, cmb_probe probe, const cmb_options *options, cmb_why *why,
                       cmb_text *text, cmb_diags *diags)
{
    const char *path = cmb_options_get(options, "output");
    cmb_graph graph = {0};
    int64_t depth = 0;

    why->all = cmb_options_get(options, "all") != NULL;
    if (!cmb_options_integer(options, "depth", 1, DEEPEST_WHY, &depth, diags) ||
        !cmb_why_explain(why, workspace->sim, probe, (int)depth, diags))
        return false;
    if (text)
        cmb_why_put_text(text, why, &workspace->sim->world);
    if (!path)
        return true;
    cmb_why_draw(&graph, why, &workspace->sim->world);
    bool drawn = may_write(workspace, path, false, diags) && cmb_graph_write(&graph, path, diags);

    cmb_graph_free(&graph);
    return drawn;
}
