#include "workbench/api.h"

#include <inttypes.h>
#include <string.h>

const wb_route *wb_route_find(const char *name)
{
    static const wb_route *const tables[] = {
        wb_view_routes, wb_inspect_routes, wb_diagram_routes, wb_edit_routes,   wb_design_routes,
        wb_file_routes, wb_study_routes,   wb_part_routes,    wb_puzzle_routes, wb_desk_routes};

    for (size_t i = 0; i < CMB_COUNT(tables); i++) {
        for (const wb_route *route = tables[i]; route->name; route++) {
            if (strcmp(route->name, name) == 0)
                return route;
        }
    }
    return NULL;
}

bool wb_call_read(wb_call *call, const cmb_text *body)
{
    const char *text = cmb_text_string(body);
    size_t length = strlen(text), skipped = CMB_MIN(length + 1, body->count);
    json_error_t error;

    call->answer = json_object();
    call->upload = (cmb_source){"upload", text + skipped, body->count - skipped};
    call->request = json_loadb(text, length, 0, &error);
    return call->request || cmb_fail(&call->diags, "the request is not JSON: %s", error.text);
}

bool wb_call_on_bench(wb_call *call, const wb_route *route, wb_bench *bench)
{
    wb_step step = {0};

    call->bench = bench;
    call->workspace = bench->workspace;
    call->sim = bench->workspace->sim;
    uint64_t revision = call->sim->revision;

    if (route->undo && !(wb_flag(call, "merges") && wb_undo_can_merge(bench, route->undo)))
        step = wb_step_before_edit(bench, route->undo);
    bool answered = !route->on_bench || route->on_bench(call);

    if (route->undo && call->sim->revision != revision) {
        wb_autosave_begin(bench, NULL);
        wb_undo_push(bench, &step);
    }
    wb_step_free(&step);
    bench->version += route->changes;
    if (route->changes && answered)
        wb_log_diags(&bench->log, &call->diags);
    return answered;
}

void wb_call_put_answer(wb_call *call, bool succeeded, cmb_text *out)
{
    if (!succeeded) {
        json_object_clear(call->answer);
        wb_answer(call, "{so}", "error", wb_notes(call));
    }
    cmb_json_put(out, json_incref(call->answer), JSON_COMPACT);
    if (succeeded && call->attachment.count) {
        cmb_text_putc(out, '\0');
        cmb_text_append(out, call->attachment.items, call->attachment.count);
    }
}

void wb_call_free(wb_call *call)
{
    json_decref(call->request);
    json_decref(call->answer);
    cmb_text_free(&call->attachment);
    cmb_text_free(&call->scratch);
    cmb_circuit_free(call->circuit);
    cmb_graph_free(&call->graph);
    cmb_diags_free(&call->diags);
}

bool wb_integer(wb_call *call, const char *name, int64_t least, int64_t most, int64_t *value)
{
    const json_t *member = json_object_get(call->request, name);

    *value = json_integer_value(member);
    return (json_is_integer(member) && *value >= least && *value <= most) ||
           cmb_fail(&call->diags, "'%s' must be a whole number from %" PRId64 " to %" PRId64, name, least,
                    most);
}

bool wb_string(wb_call *call, const char *name, const char **value)
{
    *value = wb_text(call, name);
    if (!*value)
        cmb_fail(&call->diags, "'%s' must be a string", name);
    return *value != NULL;
}

const char *wb_text(const wb_call *call, const char *name)
{
    return json_string_value(json_object_get(call->request, name));
}

bool wb_has(const wb_call *call, const char *name)
{
    return json_object_get(call->request, name) != NULL;
}

bool wb_flag(const wb_call *call, const char *name)
{
    return json_is_true(json_object_get(call->request, name));
}

bool wb_point(wb_call *call, int64_t *x, int64_t *y)
{
    *y = 0;
    return wb_integer(call, "x", -WB_FARTHEST, WB_FARTHEST, x) &&
           wb_integer(call, "y", -WB_FARTHEST, WB_FARTHEST, y);
}

bool wb_site(wb_call *call, bool has_unit, cmb_site *site)
{
    const cmb_world *world = &call->sim->world;
    int64_t id = 0;

    if (!wb_point(call, &site->x, &site->y) || (has_unit && !wb_integer(call, "id", 1, UINT32_MAX, &id)))
        return false;
    if (!cmb_workspace_check_area(call->workspace, (cmb_rect){site->x, site->y, 1, 1}, &call->diags))
        return false;
    for (site->unit = 0; has_unit && site->unit < world->circuit->units.count; site->unit++) {
        if (world->circuit->units.items[site->unit].id == id)
            return true;
    }
    return !has_unit || cmb_fail(&call->diags, "there is no unit #%" PRId64, id);
}

void wb_options(const wb_call *call, const cmb_option *table, const char *names, cmb_options *options)
{
    for (; table->name; table++) {
        const char *value = wb_text(call, table->name);

        if (value && *value && cmb_is_among(table->name, names))
            cmb_options_add(options, table, value);
    }
}

bool wb_answer(wb_call *call, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    json_t *members = json_vpack_ex(NULL, 0, format, values);

    va_end(values);
    json_object_update(call->answer, members);
    json_decref(members);
    return true;
}

json_t *wb_take_scratch(wb_call *call)
{
    json_t *text = cmb_json_text(cmb_text_string(&call->scratch));

    cmb_text_clear(&call->scratch);
    return text;
}

json_t *wb_notes(wb_call *call)
{
    cmb_text_clear(&call->scratch);
    cmb_diags_render(&call->diags, &call->scratch);
    return wb_take_scratch(call);
}

json_t *wb_rect(cmb_rect rect)
{
    return json_pack("{sIsIsIsI}", "x", (json_int_t)rect.x, "y", (json_int_t)rect.y, "width",
                     (json_int_t)rect.width, "height", (json_int_t)rect.height);
}
