/* Requests that change the running circuit: cells, units' settings, and console commands. */
#include "base/limits.h"
#include "base/source.h"
#include "workbench/api.h"

/* Cells are [x, y, state]. On a torus they wrap. A stroke may stray off the board, but a stamp may not. */
static bool read_dabs(wb_call *call, wb_dabs *dabs)
{
    const json_t *cells = json_object_get(call->request, "cells");
    cmb_grid grid = cmb_world_board(&call->sim->world);
    json_int_t x, y, state;

    if (json_array_size(cells) > CMB_LIMIT_STAMP_CELLS)
        return cmb_fail(&call->diags, "one stroke may have at most %d cells; zoom in to draw",
                        CMB_LIMIT_STAMP_CELLS);
    for (size_t i = 0; i < json_array_size(cells); i++) {
        if (json_unpack(json_array_get(cells, i), "[III]", &x, &y, &state) != 0 || state < 0 ||
            state >= CMB_MAX_STATES || CMB_MIN(x, y) < -WB_FARTHEST || CMB_MAX(x, y) > WB_FARTHEST)
            return cmb_fail(&call->diags, "a cell must be a list of x, y and a state");
        if (!cmb_require_hold_form(call->workspace->circuit, (int)state, &call->diags))
            return false;
        if (grid.edge == CMB_EDGE_WRAP) {
            x = cmb_wrap(x, grid.width);
            y = cmb_wrap(y, grid.height);
        }
        if (cmb_grid_contains(grid, x, y))
            CMB_PUSH(*dabs, (wb_dab){x, y, (uint8_t)state});
        else if (!wb_flag(call, "stroke"))
            return cmb_fail(&call->diags,
                            "the stamp reaches over the edge of the board, so it was not placed");
    }
    return true;
}

/* A stroke that starts on a cell of its own state erases. */
static bool draw(wb_call *call)
{
    wb_step step = {.name = wb_flag(call, "stroke") ? "drawing" : "stamp"};
    bool drawn = read_dabs(call, &step.dabs) &&
                 (!step.dabs.count || cmb_sim_finish_generation(call->sim, &call->diags));

    if (drawn && step.dabs.count) {
        wb_dab first = step.dabs.items[0];
        uint8_t present;

        cmb_sim_read_cells(call->sim, CMB_VIEW_SHOWN, (cmb_rect){first.x, first.y, 1, 1}, &present);
        CMB_EACH (wb_dab, dab, step.dabs)
            dab->state = wb_flag(call, "stroke") && present == first.state ? 0 : dab->state;
        step.tick = call->sim->tick;
        drawn = wb_dabs_swap(&step.dabs, call->sim, true, &call->diags);
        wb_autosave_begin(call->bench, NULL);
        wb_undo_push(call->bench, &step);
    }
    wb_step_free(&step);
    return drawn;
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

static bool undo(wb_call *call)
{
    return wb_undo_take(call->bench, wb_flag(call, "redo"), &call->diags);
}

const wb_route wb_edit_routes[] = {
    {"draw", .on_bench = draw, .changes = true},
    {"formula", .on_bench = set_formula, .changes = true, .undo = "formula"},
    {"operate", .on_bench = operate, .changes = true, .undo = "switch"},
    {"console", .on_bench = console, .changes = true, .undo = "command"},
    {"undo", .on_bench = undo, .changes = true},
    {0},
};
