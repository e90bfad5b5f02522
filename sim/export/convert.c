#include "export/convert.h"

#include "base/output.h"
#include "circuit/rewiring.h"
#include "export/verilog.h"
#include "read/netlist.h"
#include "run/cells.h"
#include "run/stimulus.h"

bool cmb_form_of(const char *path, cmb_form *form, cmb_diags *diags)
{
    static const char *const extensions[] = {[CMB_FORM_NETLIST] = ".net",
                                             [CMB_FORM_BLUEPRINT] = ".txt",
                                             [CMB_FORM_JSON] = ".json",
                                             [CMB_FORM_VERILOG] = ".v"};

    for (*form = 0; *form < CMB_COUNT(extensions); ++*form) {
        if (cmb_path_has_extension(path, extensions[*form]))
            return true;
    }
    cmb_fail(diags, "cannot tell what to write from the name '%s'", path);
    return cmb_hint(diags,
                    "end it in .net for a netlist, .txt for a blueprint string, .json, or .v for Verilog");
}

cmb_circuit *cmb_edited_circuit(const cmb_world *world)
{
    cmb_circuit *copy = cmb_circuit_copy(world->circuit);

    if (world->grid.width == 1 && world->grid.height == 1) {
        CMB_EACH (const cmb_edit, edit, world->edits)
            copy->units.items[edit->site.unit].settings = cmb_circuit_settings(copy, edit->settings);
    }
    cmb_circuit_drop_destroyed(copy);
    return copy;
}

static bool has_edits(const cmb_world *world)
{
    CMB_EACH (const cmb_edit, edit, world->edits) {
        if (edit->settings != world->circuit->units.items[edit->site.unit].settings)
            return true;
    }
    return false;
}

static bool has_live_cells(cmb_sim *sim)
{
    cmb_board board = {0};
    bool has_any = !cmb_sim_read_board(sim, CMB_VIEW_SHOWN, &board) || cmb_board_population(&board) > 0;

    cmb_board_free(&board);
    return has_any;
}

/* What the simulation was given that a netlist, or else a blueprint, cannot hold; or NULL. */
static const char *what_is_lost(cmb_sim *sim, bool is_netlist, bool has_board)
{
    const cmb_world *world = &sim->world;
    bool is_repeated = world->grid.edge != CMB_EDGE_DEAD || world->grid.width * world->grid.height > 1;

    if (is_netlist && cmb_circuit_is_cell(world->circuit) &&
        (has_board || !world->circuit->cell.hold_derived) && has_live_cells(sim))
        return "a board's cells";
    CMB_EACH (const cmb_press, press, sim->presses) {
        if (press->kind == CMB_PRESS)
            return "a press that is still to come";
        if (press->kind != CMB_PULSE_END && !is_netlist && !world->circuit->stimuli.count)
            return "stimulus that is still to come";
    }
    if (is_netlist && is_repeated && has_edits(world))
        return "edits to single copies of a tile";
    if (is_netlist && is_repeated && has_board)
        return "a grid or its edge";
    return is_netlist && (world->origin.x != 0 || world->origin.y != 0) ? "an origin" : NULL;
}

static bool put_netlist(cmb_sim *sim, cmb_text *out)
{
    cmb_circuit *circuit = cmb_edited_circuit(&sim->world);

    cmb_sim_copy_stimuli(sim, circuit);
    cmb_netlist_write(out, circuit);
    cmb_circuit_free(circuit);
    return true;
}

static bool put_verilog(cmb_sim *sim, cmb_text *out, cmb_diags *diags)
{
    cmb_verilog verilog = {0};
    bool made = cmb_verilog_make(&verilog, sim, diags);

    if (made)
        cmb_text_append(out, verilog.text.items, verilog.text.count);
    cmb_verilog_free(&verilog);
    return made;
}

bool cmb_convert(cmb_sim *sim, cmb_form form, cmb_export_options options, cmb_text *out, cmb_text *script,
                 cmb_diags *diags)
{
    bool is_netlist = form == CMB_FORM_NETLIST;

    if (form == CMB_FORM_VERILOG)
        return put_verilog(sim, out, diags);
    const char *lost = what_is_lost(sim, is_netlist, options.has_board);

    if (lost) {
        cmb_fail(diags, "a %s cannot hold %s", is_netlist ? "netlist" : "blueprint", lost);
        return cmb_hint(diags, "a snapshot keeps everything: use 'run --save FILE'. For the circuit alone, "
                               "convert it without a board, or use sim:netlist() in Lua");
    }
    if (is_netlist)
        return put_netlist(sim, out);
    if (sim->partners || sim->world.circuit->stimuli.count)
        cmb_note(diags, "a blueprint holds no readings, so the stimulus is left out");
    options.json = form == CMB_FORM_JSON;
    return cmb_export_blueprint(sim, &options, out, script, diags);
}
