#include "export/convert.h"

#include "base/output.h"
#include "export/verilog.h"
#include "read/netlist.h"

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
    return copy;
}

static bool put_netlist(cmb_sim *sim, cmb_text *out)
{
    cmb_circuit *circuit = cmb_edited_circuit(&sim->world);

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
    if (form == CMB_FORM_NETLIST)
        return put_netlist(sim, out);
    if (form == CMB_FORM_VERILOG)
        return put_verilog(sim, out, diags);
    options.json = form == CMB_FORM_JSON;
    return cmb_export_blueprint(sim, &options, out, script, diags);
}
