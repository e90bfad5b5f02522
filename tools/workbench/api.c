#include "workbench/api.h"

#include <inttypes.h>
#include <string.h>

const wb_route *wb_route_find(const char *name)
{
    static const wb_route *const tables[] = {wb_view_routes, wb_inspect_routes, wb_edit_routes,
                                             wb_transfer_routes, wb_puzzle_routes};

    for (size_t i = 0; i < CMB_COUNT(tables); i++) {
        for (const wb_route *route = tables[i]; route->name; route++) {
            if (strcmp(route->name, name) == 0)
                return route;
        }
    }
    return NULL;
}

static void put_pixels(cmb_text *out, const cmb_frame *frame)
{
    CMB_RESERVE(*out, out->count + 4 * frame->pixels.count + 2);
    uint8_t *at = (uint8_t *)out->items + out->count + 1;

    CMB_EACH (const uint32_t, pixel, frame->pixels) {
        uint32_t color = *pixel;

        memcpy(at, (uint8_t[]){(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, 0xFF}, 4);
        at += 4;
    }
    *at = '\0';
    out->count += 1 + 4 * frame->pixels.count;
}

void wb_route_call(const wb_route *route, wb_bench *bench, const cmb_text *body, cmb_text *out)
{
    json_error_t error;
    wb_call call = {.bench = bench,
                    .workspace = bench->workspace,
                    .sim = bench->workspace->sim,
                    .answer = json_object(),
                    .request = json_loadb(cmb_text_string(body), body->count, 0, &error)};
    bool answered = call.request ? route->answer(&call)
                                 : cmb_fail(&call.diags, "the request is not JSON: %s", error.text);

    bench->version += route->changes;
    if (route->changes)
        wb_log_diags(&bench->log, &call.diags);
    if (!answered) {
        json_object_clear(call.answer);
        cmb_text_clear(&call.scratch);
        cmb_diags_render(&call.diags, &call.scratch);
        wb_answer(&call, "{so}", "error", wb_take_scratch(&call));
    }
    cmb_json_put(out, call.answer, JSON_COMPACT);
    if (answered && call.frame.pixels.count)
        put_pixels(out, &call.frame);
    json_decref(call.request);
    cmb_text_free(&call.scratch);
    cmb_frame_free(&call.frame);
    cmb_diags_free(&call.diags);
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
    *value = json_string_value(json_object_get(call->request, name));
    if (!*value)
        cmb_fail(&call->diags, "'%s' must be a string", name);
    return *value != NULL;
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

json_t *wb_rect(cmb_rect rect)
{
    return json_pack("{sIsIsIsI}", "x", (json_int_t)rect.x, "y", (json_int_t)rect.y, "width",
                     (json_int_t)rect.width, "height", (json_int_t)rect.height);
}
