/* Requests that bring text in or take it out. Text from the page never names a file. */
#include "base/limits.h"
#include "base/source.h"
#include "workbench/api.h"
#include "workspace/setup_pattern.h"

static bool paste(wb_call *call)
{
    const char *text, *pick = NULL;

    if (!wb_string(call, "text", &text) || (wb_has(call, "pick") && !wb_string(call, "pick", &pick)))
        return false;
    cmb_source source = cmb_source_of("pasted text", text);

    return wb_bench_paste(call->bench, &source, pick, &call->diags);
}

static bool reload(wb_call *call)
{
    CMB_EACH (char *const, path, call->workspace->inputs) {
        if (strcmp(*path, "-") == 0)
            return cmb_fail(&call->diags, "standard input cannot be read again");
    }
    wb_bench_reload(call->bench);
    return true;
}

static bool put_cells(wb_call *call, const cmb_board *board)
{
    cmb_rect bounds = cmb_board_bounds(board);

    if (cmb_board_population(board) > CMB_LIMIT_STAMP_CELLS)
        return cmb_fail(&call->diags, "a stamp has at most %d cells; open this pattern instead",
                        CMB_LIMIT_STAMP_CELLS);
    json_t *cells = json_array();

    CMB_EACH (const cmb_chunk, chunk, board->chunks) {
        json_int_t left = chunk->x - bounds.x - bounds.width / 2,
                   top = chunk->y - bounds.y - bounds.height / 2;

        for (int i = 0; i < CMB_CHUNK * CMB_CHUNK; i++) {
            if (chunk->cells[i])
                json_array_append_new(
                    cells, json_pack("[IIi]", left + i % CMB_CHUNK, top + i / CMB_CHUNK, chunk->cells[i]));
        }
    }
    return wb_answer(call, "{so}", "cells", cells);
}

/* The cells of a classic or of a pattern's text, around their middle, for the page to place. */
static bool stamp(wb_call *call)
{
    const cmb_circuit *circuit = call->sim->world.circuit;
    cmb_pattern pattern = {0};
    cmb_board board = {0};
    const char *text;

    if (!wb_string(call, "text", &text) || !cmb_require_hold_form(circuit, 0, &call->diags))
        return false;
    const cmb_classic *classic = cmb_classic_find(text);
    cmb_source source = cmb_source_of("pasted text", classic ? classic->rle : text);
    bool read = cmb_pattern_parse(&pattern, &source, &call->diags) &&
                cmb_setup_place(&(cmb_setup){0}, &pattern, circuit, (cmb_grid){.edge = CMB_EDGE_OPEN}, &board,
                                &call->diags) &&
                put_cells(call, &board);

    cmb_pattern_free(&pattern);
    cmb_board_free(&board);
    return read;
}

static bool put_export(wb_call *call)
{
    json_t *text = wb_take_scratch(call);

    cmb_diags_render(&call->diags, &call->scratch);
    return wb_answer(call, "{soso}", "text", text, "notes", wb_take_scratch(call));
}

static bool export_blueprint(wb_call *call)
{
    cmb_export_options options = {.block = wb_flag(call, "block")};

    return (!wb_has(call, "game") || wb_string(call, "game", &options.game)) &&
           cmb_workspace_convert(call->workspace, CMB_FORM_BLUEPRINT, options, &call->scratch, NULL,
                                 &call->diags) &&
           put_export(call);
}

static bool export_rle(wb_call *call)
{
    return cmb_workspace_report(call->workspace, "rle", &call->scratch, &call->diags) && put_export(call);
}

static bool export_netlist(wb_call *call)
{
    cmb_workspace_netlist(call->workspace, &call->scratch, &call->diags);
    return put_export(call);
}

const wb_route wb_transfer_routes[] = {
    {"paste", paste, true},
    {"reload", reload, true},
    {"stamp", stamp, false},
    {"export-blueprint", export_blueprint, false},
    {"export-rle", export_rle, false},
    {"export-netlist", export_netlist, false},
    {0},
};
