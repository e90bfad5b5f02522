/* Requests that bring text in or take it out. Text from the page never names a file. */
#include "base/limits.h"
#include "base/source.h"
#include "read/netlist.h"
#include "workbench/api.h"
#include "workbench/opening.h"
#include "workspace/setup_pattern.h"

/* Whether any line is more than a comment of a netlist or a pattern. */
static bool has_substance(const char *text)
{
    while (*(text += strspn(text, " \t\r\n")) == '#' || *text == '!')
        text += strcspn(text, "\r\n");
    return *text != '\0';
}

/* The upload is pasted text, or with "title" a file. */
static bool open_upload(wb_call *call)
{
    const char *title = wb_text(call, "title"), *name = title ? "the file" : "pasted text";
    cmb_options options = {0};
    cmb_source text;

    wb_options(call, cmb_circuit_options, "pick", &options);
    bool opened =
        cmb_source_decode(&text, name, call->upload.text, call->upload.size, &call->diags) &&
        (has_substance(text.text) || cmb_fail(&call->diags, "%s holds no circuit and no pattern", name)) &&
        wb_open_text(call->bench, title ? "opening" : "paste", &text, title ? title : name, &options,
                     &call->diags);

    if (opened)
        wb_autosave_begin(call->bench, NULL);
    cmb_source_free(&text);
    cmb_options_free(&options);
    return opened;
}

static bool reload(wb_call *call)
{
    if (call->bench->operand && strcmp(call->bench->operand, "-") == 0)
        return cmb_fail(&call->diags, "standard input cannot be read again");
    return wb_open_named(call->bench, &call->diags);
}

/* A netlist starts with a comment, whose first sentence says what it is. */
static json_t *example_of(wb_call *call, const cmb_source *file)
{
    for (const char *at = file->text; *at == '#'; at++) {
        for (at++; *at && *at != '\n' && !(at[-1] == '.' && *at == ' '); at++)
            cmb_text_putc(&call->scratch, *at);
        if (at[-1] == '.' || !*at)
            break;
    }
    return json_pack("{ssso}", "name", file->name, "about", wb_take_scratch(call));
}

static bool note_origin(wb_call *call)
{
    return wb_answer(call, "{sI}", "origin", call->bench->origin);
}

static bool list_starts(wb_call *call)
{
    json_t *examples = json_array();

    for (const cmb_source *file = cmb_embedded_netlists; file->name; file++)
        json_array_append_new(examples, example_of(call, file));
    return wb_answer(call, "{soso}", "examples", examples, "works", wb_autosave_list());
}

/* A netlist of the library, or else the page's own "text". A cell gets a soup to show what it does. */
static bool open_example(wb_call *call)
{
    const char *name, *own = wb_text(call, "text");
    cmb_options options = {0};

    if (!wb_string(call, "name", &name))
        return false;
    cmb_source given = cmb_source_of(WB_NETLIST_NAME, own ? own : "");
    const cmb_source *text = own ? &given : cmb_library_find(name);
    cmb_circuit *circuit = text ? cmb_netlist_parse(text, CMB_INCLUDE_LIBRARY, NULL) : NULL;

    if (circuit && cmb_circuit_is_cell(circuit) && !circuit->cell.start_value) {
        wb_options(call, cmb_circuit_options, "grid", &options);
        wb_options(call, cmb_setup_options, "soup", &options);
    }
    bool opened = text ? wb_open_text(call->bench, "opening", text, name, &options, &call->diags)
                       : cmb_fail(&call->diags, "the library has no '%s'", name);

    cmb_circuit_free(circuit);
    cmb_options_free(&options);
    return opened;
}

static bool restore(wb_call *call)
{
    cmb_source snapshot = {0};
    int64_t work;
    bool opened = wb_integer(call, "work", 1, INT64_MAX, &work) &&
                  wb_autosave_read(&snapshot, work, &call->diags) &&
                  wb_open_text(call->bench, "opening", &snapshot, "earlier work", NULL, &call->diags);

    cmb_source_free(&snapshot);
    return opened;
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

/* The editor's own text, unless the run has edits that a netlist can hold. */
static bool put_netlist(wb_call *call)
{
    const cmb_world *world = &call->sim->world;
    bool has_edits = false;

    CMB_EACH (const cmb_edit, edit, world->edits)
        has_edits |= edit->settings != world->circuit->units.items[edit->site.unit].settings;
    if (has_edits)
        cmb_workspace_netlist(call->workspace, &call->attachment, &call->diags);
    if (has_edits && call->diags.list.count == 0 && !wb_design_is_stale(call->bench)) {
        cmb_note(&call->diags,
                 "this is the running circuit with its edits, so it lacks the editor's comments");
        return true;
    }
    if (wb_design_is_stale(call->bench))
        cmb_warn(&call->diags, "this is the editor's text, which does not run%s",
                 has_edits ? ", without the edits to the run" : "");
    cmb_text_clear(&call->attachment);
    wb_design_put_netlist(call->bench, &call->attachment);
    return true;
}

/* It is the same on any board, even one that the game cannot build. */
static bool put_block(wb_call *call, cmb_export_options options)
{
    cmb_setup setup = {.purpose = CMB_FOR_BUILDING, .engine = &cmb_reference_engine};
    cmb_sim *sim = cmb_setup_open_circuit(&setup, cmb_circuit_copy(call->workspace->circuit), &call->diags);

    options.block = true;
    return sim && cmb_convert(sim, CMB_FORM_BLUEPRINT, options, &call->attachment, NULL, &call->diags);
}

static bool put_format(wb_call *call, const char *format)
{
    cmb_export_options options = {.game = wb_text(call, "game")};

    call->workspace->facts.plane_by_default = call->sim->world.grid.edge == CMB_EDGE_OPEN;
    if (strcmp(format, "snapshot") == 0)
        return wb_design_put_snapshot(call->bench, false, &call->attachment, &call->diags);
    if (strcmp(format, "netlist") == 0)
        return put_netlist(call);
    if (strcmp(format, "block") == 0)
        return put_block(call, options);
    if (strcmp(format, "blueprint") == 0 && call->sim->world.grid.edge == CMB_EDGE_WRAP)
        return cmb_fail(&call->diags, "the game cannot build a board that wraps around, so give it dead "
                                      "edges under Board, or export one block");
    if (cmb_is_among(format, "rle macrocell"))
        return cmb_workspace_report(call->workspace, format, &call->attachment, &call->diags);
    if (!cmb_is_among(format, "blueprint verilog"))
        return cmb_fail(&call->diags, "there is no format named '%s'", format);
    return cmb_workspace_convert(call->workspace, *format == 'v' ? CMB_FORM_VERILOG : CMB_FORM_BLUEPRINT,
                                 options, &call->attachment, NULL, &call->diags);
}

static bool export(wb_call *call)
{
    const char *format;

    return wb_string(call, "format", &format) && put_format(call, format) &&
           wb_answer(call, "{so}", "notes", wb_notes(call));
}

const wb_route wb_file_routes[] = {
    {"open", .on_bench = open_upload, .changes = true},
    {"reload", .on_bench = reload, .changes = true},
    {"starts", .on_bench = note_origin, .aside = list_starts},
    {"example", .on_bench = open_example, .changes = true},
    {"restore", .on_bench = restore, .changes = true},
    {"stamp", .on_bench = stamp},
    {"export", .in_child = export},
    {0},
};
