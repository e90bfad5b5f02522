/* Requests that change the running circuit: cells, units' settings, and console commands. */
#include "base/limits.h"
#include "base/source.h"
#include "workbench/api.h"

/* Setting cells costs in step with the rectangle around them, so scattered ones are set a patch at a time. A
 * patch costs about as much as reloading this many cells of the whole board. */
enum { PATCH = 8, PATCH_WORTH = 4096 };

typedef struct dab {
    int64_t x, y;
    uint8_t state;
} dab;

typedef CMB_LIST(dab) dab_list;

/* Cells are [x, y, state]. On a torus they wrap. A stroke may stray off the board, but a stamp may not. */
static bool read_dabs(wb_call *call, dab_list *dabs)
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
            CMB_PUSH(*dabs, (dab){x, y, (uint8_t)state});
        else if (!wb_flag(call, "stroke"))
            return cmb_fail(&call->diags,
                            "the stamp reaches over the edge of the board, so it was not placed");
    }
    return true;
}

static int compare_patches(const void *left, const void *right)
{
    const dab *a = left, *b = right;
    int64_t down = (a->y & -PATCH) - (b->y & -PATCH), order = down ? down : (a->x & -PATCH) - (b->x & -PATCH);

    return (order > 0) - (order < 0);
}

static size_t patch_length(const dab *first, const dab *end)
{
    const dab *next = first;

    while (next < end && compare_patches(first, next) == 0)
        next++;
    return (size_t)(next - first);
}

static bool is_cheaper_at_once(const cmb_sim *sim, const dab_list *dabs)
{
    cmb_grid grid = cmb_world_board(&sim->world);
    int64_t patches = 0;

    CMB_EACH (const cmb_wire, wire, sim->world.circuit->wires) {
        if (wire->scope != CMB_LOCAL) /* then any change reloads the whole board */
            return true;
    }
    for (size_t i = 0; i < dabs->count; i += patch_length(dabs->items + i, dabs->items + dabs->count))
        patches++;
    return grid.edge != CMB_EDGE_OPEN && patches * PATCH_WORTH > grid.width * grid.height;
}

/* A state of the field that boards show leaves the other fields, such as an ant, as they are. */
static bool set_dabs(wb_call *call, const dab *dabs, size_t count)
{
    int shown = call->workspace->circuit->cell.fields[0].states;
    cmb_rect area = {0};

    for (size_t i = 0; i < count; i++)
        area = cmb_rect_union(area, (cmb_rect){dabs[i].x, dabs[i].y, 1, 1});
    uint8_t *states = cmb_alloc((size_t)area.width, (size_t)area.height);

    cmb_sim_read_cells(call->sim, CMB_VIEW_STATE, area, states);
    for (const dab *each = dabs; each < dabs + count; each++) {
        uint8_t *state = &states[(each->y - area.y) * area.width + (each->x - area.x)];

        *state = (uint8_t)(each->state < shown ? *state - *state % shown + each->state : each->state);
    }
    bool set = cmb_sim_set_cells(call->sim, area, states, &call->diags);

    free(states);
    return set;
}

/* A stroke that starts on a cell of its own state erases. */
static bool draw(wb_call *call)
{
    dab_list dabs = {0};
    bool drawn =
        read_dabs(call, &dabs) && (!dabs.count || cmb_sim_finish_generation(call->sim, &call->diags));

    if (drawn && dabs.count) {
        uint8_t first;

        cmb_sim_read_cells(call->sim, CMB_VIEW_SHOWN, (cmb_rect){dabs.items->x, dabs.items->y, 1, 1}, &first);
        bool erases = wb_flag(call, "stroke") && first == dabs.items->state;

        CMB_EACH (dab, each, dabs)
            each->state = erases ? 0 : each->state;
        qsort(dabs.items, dabs.count, sizeof(dab), compare_patches);
    }
    bool at_once = is_cheaper_at_once(call->sim, &dabs);

    for (size_t done = 0, length; drawn && done < dabs.count; done += length) {
        length = at_once ? dabs.count : patch_length(dabs.items + done, dabs.items + dabs.count);
        drawn = !call->bench->progress.stop && set_dabs(call, dabs.items + done, length);
    }
    free(dabs.items);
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
    {"draw", .on_bench = draw, .changes = true, .undo = "drawing"},
    {"formula", .on_bench = set_formula, .changes = true, .undo = "formula"},
    {"operate", .on_bench = operate, .changes = true, .undo = "switch"},
    {"console", .on_bench = console, .changes = true, .undo = "command"},
    {"undo", .on_bench = undo, .changes = true},
    {0},
};
