/* Requests that bring text in or take it out. Text from the page never names a file. */
#include <inttypes.h>

#include "base/limits.h"
#include "base/source.h"
#include "read/netlist.h"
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
    const char *comma = "";

    if (cmb_board_population(board) > CMB_LIMIT_STAMP_CELLS)
        return cmb_fail(&call->diags, "a stamp has at most %d cells; open this pattern instead",
                        CMB_LIMIT_STAMP_CELLS);
    cmb_text_putc(wb_put_name(call, "cells"), '[');
    CMB_EACH (const cmb_chunk, chunk, board->chunks) {
        for (int i = 0; i < CMB_CHUNK * CMB_CHUNK; i++) {
            if (!chunk->cells[i])
                continue;
            cmb_text_printf(&call->members, "%s[%" PRId64 ",%" PRId64 ",%d]", comma,
                            chunk->x + i % CMB_CHUNK - bounds.x - bounds.width / 2,
                            chunk->y + i / CMB_CHUNK - bounds.y - bounds.height / 2, chunk->cells[i]);
            comma = ",";
        }
    }
    cmb_text_putc(&call->members, ']');
    return true;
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

static bool export_blueprint(wb_call *call)
{
    cmb_export_options options = {.block = wb_flag(call, "block")};

    if ((wb_has(call, "game") && !wb_string(call, "game", &options.game)) ||
        !cmb_workspace_convert(call->workspace, CMB_FORM_BLUEPRINT, options, &call->scratch, NULL,
                               &call->diags))
        return false;
    wb_put_scratch(call, "text");
    cmb_diags_render(&call->diags, &call->scratch);
    wb_put_scratch(call, "notes");
    return true;
}

static bool export_rle(wb_call *call)
{
    if (!cmb_workspace_report(call->workspace, "rle", &call->scratch, &call->diags))
        return false;
    wb_put_scratch(call, "text");
    return true;
}

static bool export_netlist(wb_call *call)
{
    cmb_circuit *circuit = cmb_edited_circuit(&call->sim->world);

    cmb_netlist_write(&call->scratch, circuit);
    cmb_circuit_free(circuit);
    wb_put_scratch(call, "text");
    return true;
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
