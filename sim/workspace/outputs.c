/* What a workspace is written as, and which files it may write. */
#include <inttypes.h>

#include "base/limits.h"
#include "base/output.h"
#include "export/layout/color.h"
#include "read/netlist.h"
#include "run/snapshot.h"
#include "run/stimulus.h"
#include "view/report.h"
#include "view/why.h"
#include "workspace/drawing.h"

enum { DEEPEST_WHY = 200 };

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

cmb_sim *cmb_workspace_buildable(cmb_workspace *workspace, cmb_diags *diags)
{
    cmb_sim *sim = workspace->sim;

    return workspace->facts.plane_by_default && sim->world.edits.count == 0 ? cmb_setup_enclose(sim, diags)
                                                                            : sim;
}

bool cmb_workspace_convert(cmb_workspace *workspace, cmb_form form, cmb_export_options options, cmb_text *out,
                           cmb_text *script, cmb_diags *diags)
{
    cmb_sim *sim = form == CMB_FORM_NETLIST ? workspace->sim : cmb_workspace_buildable(workspace, diags);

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
    cmb_sim_copy_stimuli(workspace->sim, circuit);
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

bool cmb_check_why_options(const cmb_options *options, cmb_diags *diags)
{
    const char *path = cmb_options_get(options, "output");
    cmb_graph_format format;
    int64_t depth;

    return cmb_options_integer(options, "depth", 1, DEEPEST_WHY, &depth, diags) &&
           (!path || cmb_graph_format_of(path, &format, diags));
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
