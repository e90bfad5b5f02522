/* What a simulation can be written as: reports, netlists, diagrams and recordings. */
#include "combsim/natives.h"
#include "read/netlist.h"
#include "view/mentions.h"

static int native_report(cmb_lua_call *call)
{
    cmb_module_conclude(call, cmb_workspace_report(cmb_module_workspace(call, 1),
                                                   cmb_lua_string(call, 2, "the report"), &call->text,
                                                   &call->diags));
    return cmb_lua_push_text(call);
}

static int native_netlist(cmb_lua_call *call)
{
    cmb_workspace_netlist(cmb_module_workspace(call, 1), &call->text, &call->diags);
    cmb_module_conclude(call, true);
    return cmb_lua_push_text(call);
}

static int native_spell_name(cmb_lua_call *call)
{
    cmb_netlist_put_name(&call->text, cmb_lua_string(call, 1, "a name"));
    return cmb_lua_push_text(call);
}

static int native_export(cmb_lua_call *call)
{
    cmb_workspace *workspace = cmb_module_workspace(call, 1);
    const char *path = cmb_lua_string(call, 2, "the path");
    cmb_export_options options = {.game = cmb_lua_optional_string(call, 3, "game")};
    cmb_form form;

    cmb_module_conclude(
        call, cmb_form_of(path, &form, &call->diags) &&
                  cmb_workspace_convert(workspace, form, options, &call->text, NULL, &call->diags) &&
                  cmb_workspace_write(workspace, path, &call->text, &call->diags));
    return 0;
}

static int native_save(cmb_lua_call *call)
{
    cmb_module_conclude(call, cmb_workspace_save(cmb_module_workspace(call, 1),
                                                 cmb_lua_string(call, 2, "the path"), &call->diags));
    return 0;
}

static void release_findings(void *findings)
{
    cmb_findings_free(findings);
}

static int native_check(cmb_lua_call *call)
{
    const cmb_workspace *workspace = cmb_module_workspace(call, 1);
    cmb_findings *findings = cmb_lua_scratch(call, sizeof *findings, release_findings);
    lua_State *L = call->L;

    cmb_workspace_check(workspace, findings);
    lua_newtable(L);
    CMB_EACH (const cmb_finding, finding, *findings) {
        lua_newtable(L);
        cmb_lua_set_string(L, "kind", cmb_finding_kind_name(finding->kind));
        cmb_lua_set_string(L, "message", finding->message);
        lua_newtable(L);
        for (size_t i = 0; i < finding->units.count; i++) {
            lua_pushinteger(L, workspace->circuit->units.items[finding->units.items[i]].id);
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
        lua_setfield(L, -2, "units");
        lua_rawseti(L, -2, finding - findings->items + 1);
    }
    return 1;
}

static void release_matches(void *matches)
{
    free(((cmb_mentions *)matches)->items);
}

static int native_find(cmb_lua_call *call)
{
    const cmb_circuit *circuit = cmb_module_workspace(call, 1)->circuit;
    cmb_mentions *matches = cmb_lua_scratch(call, sizeof *matches, release_matches);
    lua_State *L = call->L;

    cmb_find_mentions(circuit, cmb_lua_string(call, 2, "the text"), matches);
    lua_newtable(L);
    CMB_EACH (const cmb_mention, match, *matches) {
        lua_newtable(L);
        cmb_lua_set_string(L, "reason", match->reason);
        if (match->unit == CMB_NONE) {
            cmb_wire_put_name(&call->text, circuit, match->wire);
        } else {
            cmb_unit_put_name(&call->text, &circuit->units.items[match->unit]);
            cmb_lua_set_integer(L, "id", circuit->units.items[match->unit].id);
        }
        cmb_lua_push_text(call);
        lua_setfield(L, -2, match->unit == CMB_NONE ? "wire" : "unit");
        lua_rawseti(L, -2, match - matches->items + 1);
    }
    return 1;
}

static int native_draw(cmb_lua_call *call)
{
    cmb_lua_string(call, 2, "the path");
    cmb_module_conclude(call, cmb_workspace_draw(cmb_module_workspace(call, 1),
                                                 cmb_module_options(call, 3, cmb_draw_options, NULL),
                                                 lua_toboolean(call->L, 4), &call->diags));
    return 0;
}

static int native_record(cmb_lua_call *call)
{
    cmb_workspace *workspace = cmb_module_workspace(call, 1);
    const cmb_options *options = cmb_module_options(call, 2, cmb_recording_options, cmb_view_options);

    cmb_module_conclude(call,
                        cmb_recording_start(workspace, options, cmb_module_probes(call, 3),
                                            CMB_USUAL_STEPS * cmb_workspace_period(workspace), &call->diags));
    lua_pushinteger(call->L, (lua_Integer)workspace->recordings.count);
    return 1;
}

static int native_finish(cmb_lua_call *call)
{
    const cmb_workspace *workspace = cmb_module_workspace(call, 1);
    int64_t number = cmb_lua_integer(call, 2, "the recording", 1, (int64_t)workspace->recordings.count);

    cmb_module_conclude(call, cmb_recording_end(workspace->recordings.items[number - 1],
                                                lua_toboolean(call->L, 3), NULL, &call->diags));
    return 0;
}

const cmb_lua_function cmb_module_file_natives[] = {
    {"report", native_report},
    {"netlist", native_netlist},
    {"spell_name", native_spell_name},
    {"export", native_export},
    {"save", native_save},
    {"check", native_check},
    {"find", native_find},
    {"draw", native_draw},
    {"record", native_record},
    {"finish", native_finish},
    {0},
};
