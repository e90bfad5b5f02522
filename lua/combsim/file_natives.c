/* What a simulation can be written as: reports, netlists, diagrams and pictures. */
#include <string.h>

#include "base/limits.h"
#include "base/output.h"
#include "check/check.h"
#include "combsim/natives.h"
#include "export/convert.h"
#include "read/netlist.h"
#include "view/diagram.h"
#include "view/recorder.h"
#include "view/report.h"

typedef struct memory_file {
    FILE *stream;
    char *bytes;
    size_t size;
} memory_file;

static void release_memory_file(void *object)
{
    memory_file *file = object;

    if (file->stream)
        fclose(file->stream);
    free(file->bytes);
}

static int native_report(cmb_lua_call *call)
{
    cmb_sim *sim = cmb_module_sim(call);
    const cmb_report *report =
        cmb_report_find(cmb_lua_string(call, 2, "the report"), sim->world.circuit, &call->diags);
    memory_file *file = cmb_lua_scratch(call, sizeof *file, release_memory_file);

    cmb_lua_check(call, report != NULL);
    file->stream = open_memstream(&file->bytes, &file->size);
    if (file->stream)
        cmb_module_conclude(call,
                            report->write(file->stream, sim, cmb_grid_rect(sim->world.grid), &call->diags));
    if (!file->stream || fflush(file->stream) != 0 || ferror(file->stream))
        cmb_lua_fail(call, "out of memory");
    lua_pushlstring(call->L, file->bytes, file->size);
    return 1;
}

static void release_circuit(void *circuit)
{
    cmb_circuit_free(*(cmb_circuit **)circuit);
}

const cmb_circuit *cmb_module_edited_circuit(cmb_lua_call *call, const cmb_sim *sim)
{
    cmb_circuit **copy = cmb_lua_scratch(call, sizeof(cmb_circuit *), release_circuit);

    *copy = cmb_edited_circuit(&sim->world);
    return *copy;
}

static int native_netlist(cmb_lua_call *call)
{
    cmb_netlist_write(&call->text, cmb_module_edited_circuit(call, cmb_module_sim(call)));
    return cmb_lua_push_text(call);
}

static int native_spell_name(cmb_lua_call *call)
{
    const char *name = cmb_lua_string(call, 1, "a name");

    if (cmb_netlist_is_plain_name(name))
        cmb_text_put(&call->text, name);
    else
        cmb_text_put_json(&call->text, name);
    return cmb_lua_push_text(call);
}

static int native_export(cmb_lua_call *call)
{
    cmb_sim *sim = cmb_module_sim(call);
    const char *path = cmb_lua_string(call, 2, "the path");
    cmb_export_options options = {.game = cmb_module_string_option(call, 3, "game")};
    cmb_form form;

    cmb_module_conclude(call, cmb_form_of(path, &form, &call->diags) &&
                                  cmb_convert(sim, form, options, &call->text, NULL, &call->diags) &&
                                  cmb_write_file(path, call->text.items, call->text.count, &call->diags));
    return 0;
}

static void release_findings(void *findings)
{
    cmb_findings_free(findings);
}

static int native_check(cmb_lua_call *call)
{
    const cmb_circuit *circuit = cmb_module_edited_circuit(call, cmb_module_sim(call));
    cmb_findings *findings = cmb_lua_scratch(call, sizeof *findings, release_findings);
    lua_State *L = call->L;

    cmb_check_fidelity(circuit, findings);
    cmb_check_design(circuit, findings);
    lua_newtable(L);
    CMB_EACH (const cmb_finding, finding, *findings) {
        lua_newtable(L);
        cmb_lua_set_string(L, "kind", cmb_finding_kind_name(finding->kind));
        cmb_lua_set_string(L, "message", finding->message);
        lua_newtable(L);
        for (size_t i = 0; i < finding->units.count; i++) {
            lua_pushinteger(L, circuit->units.items[finding->units.items[i]].id);
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
        lua_setfield(L, -2, "units");
        lua_rawseti(L, -2, finding - findings->items + 1);
    }
    return 1;
}

static void read_opened_modules(cmb_lua_call *call, int table, cmb_diagram_options *diagram)
{
    if (cmb_lua_raw_field(call->L, table, "open") == LUA_TNIL)
        return;
    cmb_lua_expect_table(call, -1, "open");
    int list = lua_gettop(call->L);
    size_t count = lua_rawlen(call->L, list);
    const char **names = cmb_arena_alloc(&call->arena, count, sizeof *names);

    for (size_t i = 0; i < count; i++, lua_pop(call->L, 1)) {
        lua_rawgeti(call->L, list, (lua_Integer)i + 1);
        names[i] = cmb_lua_string(call, -1, "a module's name");
    }
    diagram->open.items = names;
    diagram->open.count = count;
    diagram->collapse = true;
}

static int native_draw(cmb_lua_call *call)
{
    cmb_sim *sim = cmb_module_sim(call);
    const char *path = cmb_lua_string(call, 2, "the path");
    const int options = 3;
    const int64_t far = CMB_LIMIT_COORDINATE;
    cmb_diagram_options diagram = {
        .neighbours = cmb_module_flag_option(call, options, "neighbours", false),
        .collapse = cmb_module_flag_option(call, options, "collapse", false),
        .feeds = cmb_module_string_option(call, options, "feeds"),
        .depth = (int)cmb_module_integer_option(call, options, "depth", 1, CMB_LIMIT_ENTITIES, 0),
        .readers = (int)cmb_module_integer_option(call, options, "labels", 1, CMB_LIMIT_ENTITIES, 0),
        .no_legend = !cmb_module_flag_option(call, options, "legend", true),
        .sim = cmb_module_flag_option(call, options, "values", true) ? sim : NULL,
        .x = cmb_module_integer_option(call, options, "x", -far, far, sim->world.grid.width / 2),
        .y = cmb_module_integer_option(call, options, "y", -far, far, sim->world.grid.height / 2),
    };

    read_opened_modules(call, options, &diagram);
    cmb_module_conclude(call, cmb_diagram_write(sim->world.circuit, &diagram, path, &call->diags));
    return 0;
}

cmb_attachment *cmb_module_attach(cmb_lua_call *call, bool (*finish)(void **, cmb_diags *),
                                  void (*release)(void *))
{
    cmb_sim_box *box = cmb_module_sim_box(call, 1);

    CMB_PUSH(box->attachments, (cmb_attachment){NULL, finish, release});
    lua_pushinteger(call->L, (lua_Integer)box->attachments.count);
    return &box->attachments.items[box->attachments.count - 1];
}

static int native_finish(cmb_lua_call *call)
{
    cmb_sim_box *box = cmb_module_sim_box(call, 1);
    cmb_attachment *attachment =
        &box->attachments
             .items[cmb_lua_integer(call, 2, "the recording", 1, (int64_t)box->attachments.count) - 1];

    if (!attachment->object)
        return 0;
    bool finished = !lua_toboolean(call->L, 3) || attachment->finish(&attachment->object, &call->diags);
    if (attachment->object)
        attachment->release(attachment->object);
    attachment->object = NULL;
    cmb_module_conclude(call, finished);
    return 0;
}

static bool finish_recorder(void **recorder, cmb_diags *diags)
{
    return cmb_recorder_finish(*recorder, diags);
}

static void release_recorder(void *recorder)
{
    cmb_recorder_free(recorder);
}

static cmb_subject subject_option(cmb_lua_call *call, int options)
{
    const char *name = cmb_module_string_option(call, options, "show");

    if (name && strcmp(name, "board") != 0 && strcmp(name, "lamps") != 0)
        cmb_lua_fail(call, "show must be \"board\" or \"lamps\"");
    return !name ? CMB_SUBJECT_AUTO : strcmp(name, "board") == 0 ? CMB_SUBJECT_BOARD : CMB_SUBJECT_LAMPS;
}

static int native_record(cmb_lua_call *call)
{
    enum { LARGEST_SCALE = 256 };
    const int options = 2;
    cmb_recorder_options pictures = {
        .gif = cmb_module_string_option(call, options, "gif"),
        .png = cmb_module_string_option(call, options, "png"),
        .html = cmb_module_string_option(call, options, "html"),
        .subject = subject_option(call, options),
        .palette = cmb_module_string_option(call, options, "palette"),
        .scale = (int)cmb_module_integer_option(call, options, "scale", 1, LARGEST_SCALE, 0),
        .shrink = cmb_module_integer_option(call, options, "shrink", 1, CMB_LIMIT_GRID_SIDE, 0),
        .every = cmb_module_integer_option(call, options, "every", 1, INT32_MAX, 0),
        .fps = (int)cmb_module_integer_option(call, options, "fps", 1, CMB_MOST_FPS, 0),
    };

    if (cmb_lua_raw_field(call->L, options, "window") != LUA_TNIL)
        pictures.area = cmb_module_rect(call, -1, "window");
    cmb_attachment *attachment = cmb_module_attach(call, finish_recorder, release_recorder);
    attachment->object = cmb_recorder_start(cmb_module_sim(call), &pictures, &call->diags);
    cmb_module_conclude(call, attachment->object != NULL);
    return 1;
}

const cmb_lua_function cmb_module_file_natives[] = {
    {"report", native_report}, {"netlist", native_netlist}, {"spell_name", native_spell_name},
    {"export", native_export}, {"check", native_check},     {"draw", native_draw},
    {"record", native_record}, {"finish", native_finish},   {0},
};
