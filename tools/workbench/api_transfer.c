/* Requests that bring text in or take it out. Text from the page never names a file. */
#include <inttypes.h>

#include "base/limits.h"
#include "base/source.h"
#include "cell/generate.h"
#include "export/blueprint.h"
#include "export/convert.h"
#include "read/netlist.h"
#include "run/cells.h"
#include "workbench/api.h"
#include "workspace/setup_pattern.h"

/* A pasted pattern that spans more cells than this gets an open board. */
enum { LARGEST_PASTED_GRID = 1 << 24 };

typedef struct pasting {
    wb_call *call;
    cmb_setup setup;
    cmb_source text;
    cmb_sim *sim;
} pasting;

static cmb_sim *open_pattern(cmb_setup *setup, cmb_pattern *pattern, cmb_diags *diags)
{
    cmb_circuit *circuit = cmb_setup_generate(setup, pattern, diags);
    cmb_board board = {0};
    cmb_grid grid;

    if ((double)pattern->frame.width * (double)pattern->frame.height > LARGEST_PASTED_GRID) {
        setup->has_edge = true;
        setup->grid.edge = CMB_EDGE_OPEN;
    }
    if (!circuit || !cmb_setup_grid(setup, pattern, circuit, &grid, diags)) {
        cmb_circuit_free(circuit);
        return NULL;
    }
    cmb_sim *sim = cmb_sim_new(circuit, grid, NULL, &setup->engine_options, 0, diags);

    if (sim && !(cmb_setup_place(setup, pattern, circuit, sim->world.grid, &board, diags) &&
                 cmb_sim_load(sim, &board, diags))) {
        cmb_sim_free(sim);
        sim = NULL;
    }
    cmb_board_free(&board);
    return sim;
}

static void open_text(void *context)
{
    pasting *it = context;
    cmb_diags *diags = &it->call->diags;
    cmb_pattern pattern = {0};

    if (!cmb_pattern_recognize(&it->text)) {
        it->setup.circuit_text = &it->text;
        it->sim = cmb_setup_open(&it->setup, diags);
    } else if (cmb_pattern_parse(&pattern, &it->text, diags)) {
        it->sim = open_pattern(&it->setup, &pattern, diags);
    }
    cmb_pattern_free(&pattern);
}

static bool paste(wb_call *call)
{
    pasting it = {.call = call, .setup.engine_options.interrupt = &cli_interrupted};
    const char *text;

    if (!wb_string(call, "text", &text) || (wb_has(call, "pick") && !wb_string(call, "pick", &it.setup.pick)))
        return false;
    it.text = cmb_source_of("pasted text", text);
    if (!cmb_protect(open_text, &it))
        return cmb_fail(&call->diags, "the pasted text needs more memory than there is");
    if (it.sim)
        wb_bench_adopt(call->bench, (cli_session){.sim = it.sim}, NULL);
    return it.sim != NULL;
}

static bool reload(wb_call *call)
{
    const char *operand = cli_circuit_operand(call->bench->args);

    if (operand && operand[0] == '-' && !operand[1])
        return cmb_fail(&call->diags, "standard input cannot be read again");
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
        !cmb_export_blueprint(call->sim, &options, &call->scratch, NULL, &call->diags))
        return false;
    wb_put_scratch(call, "text");
    cmb_diags_render(&call->diags, &call->scratch);
    wb_put_scratch(call, "notes");
    return true;
}

static bool export_rle(wb_call *call)
{
    cmb_board board = {0};
    cmb_rule rule;

    if (!cmb_require_cell(call->sim->world.circuit, "RLE", &call->diags))
        return false;
    cmb_sim_read_board(call->sim, CMB_VIEW_STATE, &board);
    cmb_pattern_write(&call->scratch, CMB_RLE, &board, call->sim->world.grid,
                      cmb_claimed_rule(call->sim->world.circuit, &rule) ? &rule : NULL);
    cmb_board_free(&board);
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
