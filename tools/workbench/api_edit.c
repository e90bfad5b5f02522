/* Requests that change the running circuit: cells, units' settings, and console commands. */
#include "base/limits.h"
#include "base/source.h"
#include "workbench/api.h"

typedef struct dab {
    int64_t x, y;
    uint8_t state;
} dab;

/* A cell is [x, y, state]. On a torus it wraps. False if it is no such list, or lies off the board. */
static bool read_dab(const json_t *cell, cmb_grid grid, dab *out)
{
    json_int_t x, y, state;

    if (json_unpack((json_t *)cell, "[III]", &x, &y, &state) != 0 || state < 0 || state >= CMB_MAX_STATES ||
        CMB_MIN(x, y) < -WB_FARTHEST || CMB_MAX(x, y) > WB_FARTHEST)
        return false;
    *out = grid.edge == CMB_EDGE_WRAP
               ? (dab){cmb_wrap(x, grid.width), cmb_wrap(y, grid.height), (uint8_t)state}
               : (dab){x, y, (uint8_t)state};
    return cmb_grid_contains(grid, out->x, out->y);
}

/* With "toggle", a stroke that starts on a cell of its own state erases. */
static bool draw(wb_call *call)
{
    const json_t *cells = json_object_get(call->request, "cells"), *cell;
    cmb_grid grid = call->sim->world.grid;
    cmb_rect area = {0};
    bool erases = false;
    size_t number;
    dab each;

    json_array_foreach (cells, number, cell) {
        if (read_dab(cell, grid, &each))
            area = cmb_rect_union(area, (cmb_rect){each.x, each.y, 1, 1});
    }
    if (area.width == 0)
        return true;
    if (area.width > CMB_LIMIT_STROKE_CELLS / area.height)
        return cmb_fail(&call->diags, "one stroke may span at most %d cells; zoom in to draw",
                        CMB_LIMIT_STROKE_CELLS);
    if (!cmb_require_hold_form(call->sim->world.circuit, 0, &call->diags) ||
        !cmb_sim_finish_generation(call->sim, &call->diags))
        return false;
    uint8_t *states = cmb_alloc((size_t)area.width, (size_t)area.height);

    cmb_sim_read_cells(call->sim, CMB_VIEW_STATE, area, states);
    json_array_foreach (cells, number, cell) {
        if (!read_dab(cell, grid, &each))
            continue;
        uint8_t *state = &states[(each.y - area.y) * area.width + (each.x - area.x)];

        erases |= number == 0 && wb_flag(call, "toggle") && *state == each.state;
        *state = erases ? 0 : each.state;
    }
    bool drawn = cmb_sim_set_cells(call->sim, area, states, &call->diags);

    free(states);
    return drawn && wb_answer(call, "{sb}", "erased", erases);
}

static bool set_formula(wb_call *call)
{
    const char *formula;
    cmb_site site;

    return wb_site(call, true, &site) && wb_string(call, "formula", &formula) &&
           cmb_workspace_edit(call->workspace, site, formula, &call->diags);
}

/* Flips a constant combinator's switch, or presses a button. With "press" it presses any source. */
static bool operate(wb_call *call)
{
    cmb_site site;

    if (!wb_site(call, true, &site))
        return false;
    cmb_settings settings = *cmb_world_unheld_settings(&call->sim->world, site);

    if (!cmb_kind_is_source(settings.kind))
        return true;
    if (wb_flag(call, "press") || settings.kind == CMB_BUTTON) {
        cmb_sim_press(call->sim, site, call->sim->tick + 1);
    } else if (settings.kind == CMB_CONSTANT) {
        settings.constant.on = !settings.constant.on;
        cmb_sim_edit(call->sim, site, &settings);
    }
    return true;
}

/* A script's error belongs in the console's log, and is no failure of the request. */
static bool console(wb_call *call)
{
    const char *text;

    if (!wb_string(call, "text", &text))
        return false;
    cmb_source script = cmb_source_of("console", text);

    wb_log_add(&call->bench->log, WB_COMMAND, text);
    cmb_workspace_command(call->workspace, &script, &call->diags);
    return true;
}

const wb_route wb_edit_routes[] = {
    {"draw", draw, true},
    {"formula", set_formula, true},
    {"operate", operate, true},
    {"console", console, true},
    {0},
};
