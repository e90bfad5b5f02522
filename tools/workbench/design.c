#include "workbench/design.h"

#include "read/blueprint.h"
#include "read/netlist.h"
#include "read/pattern.h"
#include "run/snapshot.h"

const char *wb_design_text(const json_t *design, const char *name)
{
    return json_string_value(json_object_get(design, name));
}

bool wb_design_is_stale(const wb_bench *bench)
{
    return json_is_true(json_object_get(bench->design, "stale"));
}

void wb_design_put_netlist(const wb_bench *bench, cmb_text *out)
{
    const char *text = wb_design_text(bench->design, "netlist");

    if (text)
        cmb_text_put(out, text);
    else
        cmb_netlist_write(out, bench->workspace->circuit);
}

bool wb_design_put_snapshot(const wb_bench *bench, bool for_autosave, cmb_text *out, cmb_diags *diags)
{
    json_t *design = json_copy(bench->design);
    cmb_text note = {0};

    json_object_del(design, "work");
    if (!for_autosave)
        json_object_del(design, "origin");
    cmb_json_put(&note, design, JSON_COMPACT | JSON_ENSURE_ASCII);
    bool written = cmb_snapshot_write_noted(out, bench->workspace->sim, note.items, diags);

    cmb_text_free(&note);
    return written;
}

/* Whether the page could have sent this netlist, which is so unless it includes a file. */
static bool stands_alone(const cmb_source *text, const cmb_workspace *workspace)
{
    cmb_circuit *alone =
        strstr(text->text, "include") ? cmb_netlist_parse(text, CMB_INCLUDE_LIBRARY, NULL) : NULL;
    bool is_whole = !strstr(text->text, "include") || workspace->inputs.count <= 1;
    cmb_text written[2] = {{0}};

    if (alone && !is_whole) {
        cmb_netlist_write(&written[0], alone);
        cmb_netlist_write(&written[1], workspace->circuit);
        is_whole = strcmp(written[0].items, written[1].items) == 0;
    }
    cmb_text_free(&written[0]);
    cmb_text_free(&written[1]);
    cmb_circuit_free(alone);
    return is_whole;
}

json_t *wb_design_of(const cmb_source *text, const cmb_workspace *workspace, const char *title)
{
    json_t *design = json_pack("{so}", "title", cmb_json_text(title));
    cmb_text note = {0};

    if (text && cmb_is_snapshot(text)) {
        cmb_snapshot_put_note(&note, text);
        json_object_update_new(design, json_loads(cmb_text_string(&note), 0, NULL));
        json_object_del(design, "work");
        cmb_text_free(&note);
    } else if (text && !cmb_pattern_recognize(text)) {
        if (cmb_blueprint_detect(text))
            json_object_set_new(design, "blueprint", cmb_json_text(text->text));
        else if (stands_alone(text, workspace))
            json_object_set_new(design, "netlist", cmb_json_text(text->text));
    }
    return design;
}
