/* Reading a netlist line by line: blocks, loops, and what describes the circuit as a whole. */
#include <string.h>

#include "base/limits.h"
#include "read/netlist/parser.h"

enum { LONGEST_PERIOD = 1000 };

void cmb_nl_leave_block(cmb_nl_parser *p, const cmb_token *opener)
{
    while (opener->partner)
        opener += opener->partner;
    p->at.token = opener + 1;
}

/* 'netlist' NUMBER */
static void version_statement(cmb_nl_parser *p)
{
    const cmb_token *token = p->at.token;
    int32_t version = cmb_nl_integer(p, 1, INT32_MAX);

    if (version > CMB_NETLIST_VERSION &&
        cmb_nl_error(p, token, "this is netlist format %d, and we read up to %d", (int)version,
                     CMB_NETLIST_VERSION))
        cmb_hint(p->diags, "a newer combsim reads it");
}

/* ('cell' | 'circuit') name?, then a block. An included file gives its modules but not its own circuit. */
static void main_block(cmb_nl_parser *p)
{
    const cmb_token *opener = p->at.token - 1;

    if (p->include_depth == 0) {
        if (p->has_main_block && cmb_nl_error(p, opener, "a netlist has only one 'cell' or 'circuit'"))
            cmb_hint(p->diags, "make the others modules");
        p->has_main_block = true;
        if (p->at.token->kind < CMB_TOKEN_LINE_END)
            p->circuit->name = cmb_circuit_string(p->circuit, p->at.token->kind == CMB_TOKEN_STRING
                                                                  ? cmb_nl_string(p)
                                                                  : cmb_nl_name(p, "a name"));
        cmb_nl_body(p, opener + opener->partner);
        if (strcmp(opener->text, "cell") == 0 && !cmb_circuit_is_cell(p->circuit) && p->error_count == 0) {
            cmb_warn(p->diags, "%s: the cell has no 'state' line, so it cannot be read as a board",
                     p->at.file->source.name);
            cmb_hint(p->diags, "say how it is read, as in 'state alive = A on WIRE'");
        }
    }
    cmb_nl_leave_block(p, opener);
}

/* 'for' WORD 'in' expression '..' expression, then a block */
static void for_statement(cmb_nl_parser *p)
{
    const cmb_token *opener = p->at.token - 1;
    const char *name = cmb_nl_name(p, "a name to count with");
    size_t bindings = p->bindings.count, errors = p->error_count;

    cmb_nl_expect(p, "in");
    int64_t first = cmb_nl_to_int32(p, opener, cmb_nl_expression(p));
    cmb_nl_expect(p, "..");
    int64_t last = cmb_nl_to_int32(p, opener, cmb_nl_expression(p));

    for (int64_t i = first; i <= last && p->error_count == errors && !p->failed; i++) {
        cmb_nl_bind(p, name, (cmb_nl_value){.number = (double)i});
        cmb_nl_body(p, opener + opener->partner);
        cmb_nl_unbind(p, bindings);
    }
    cmb_nl_leave_block(p, opener);
}

/* 'if' expression, then a block and perhaps 'else' and another */
static void if_statement(cmb_nl_parser *p)
{
    const cmb_token *opener = p->at.token - 1, *middle = opener + opener->partner;

    if (cmb_nl_to_int32(p, opener + 1, cmb_nl_expression(p))) {
        cmb_nl_body(p, middle);
    } else if (p->at.token->kind < CMB_TOKEN_LINE_END) {
        cmb_nl_expected(p, "the end of the line");
    } else if (middle->partner) {
        p->at.token = middle + 1;
        cmb_nl_body(p, middle + middle->partner);
    }
    cmb_nl_leave_block(p, opener);
}

/* 'const' name '=' (expression | list) (',' ...)* */
static void const_statement(cmb_nl_parser *p)
{
    do {
        const char *name = cmb_nl_name(p, "the constant's name");

        cmb_nl_expect(p, "=");
        cmb_nl_bind(p, name, cmb_nl_accept(p, "[") ? cmb_nl_list(p) : cmb_nl_expression(p));
    } while (cmb_nl_accept(p, ","));
}

static void game_statement(cmb_nl_parser *p)
{
    if (p->circuit->units.count > 0)
        cmb_nl_error(p, p->at.token - 1, "'game' must come before the first unit, whose rules it decides");
    cmb_circuit_set_game(p->circuit, cmb_nl_version(p));
}

/* 'pitch' atom 'x' atom */
static void pitch_statement(cmb_nl_parser *p)
{
    p->circuit->pitch.x = cmb_nl_number(p, 0, CMB_LIMIT_POSITION);
    cmb_nl_expect(p, "x");
    p->circuit->pitch.y = cmb_nl_number(p, 0, CMB_LIMIT_POSITION);
}

static void period_statement(cmb_nl_parser *p)
{
    p->circuit->cell.period = cmb_nl_integer(p, 1, LONGEST_PERIOD);
}

static void rule_statement(cmb_nl_parser *p)
{
    p->circuit->cell.rule = cmb_circuit_string(p->circuit, cmb_nl_string(p));
}

/* 'show' ('hexagons' | 'colors' atom (',' atom)*) */
static void show_statement(cmb_nl_parser *p)
{
    cmb_cell *cell = &p->circuit->cell;

    if (cmb_nl_accept(p, "hexagons")) {
        cell->hexagons = true;
        return;
    }
    if (!cmb_nl_accept(p, "colors"))
        cmb_nl_expected(p, "'hexagons' or 'colors'");
    cell->color_count = 0;
    do
        cell->colors[cell->color_count++] = (uint32_t)cmb_nl_integer(p, 0, 0xFFFFFF);
    while (cell->color_count < CMB_MAX_STATES && cmb_nl_accept(p, ","));
}

static void note_statement(cmb_nl_parser *p)
{
    p->circuit->description = cmb_circuit_string(p->circuit, cmb_nl_string(p));
}

static void extra_statement(cmb_nl_parser *p)
{
    p->circuit->extra = cmb_circuit_string(p->circuit, cmb_nl_string(p));
}

static const struct statement {
    const char *keyword;
    void (*read)(cmb_nl_parser *p);
    bool in_hold_form;
} statements[] = {
    {"wire", cmb_nl_wire_statement, false},
    {"link", cmb_nl_link_statement, false},
    {"netlist", version_statement, false},
    {"include", cmb_nl_include_statement, false},
    {"module", cmb_nl_module_statement, false},
    {"cell", main_block, false},
    {"circuit", main_block, false},
    {"const", const_statement, true},
    {"param", cmb_nl_param_statement, false},
    {"for", for_statement, true},
    {"if", if_statement, true},
    {"game", game_statement, false},
    {"pitch", pitch_statement, false},
    {"note", note_statement, false},
    {"extra", extra_statement, false},
    {"period", period_statement, false},
    {"rule", rule_statement, false},
    {"show", show_statement, false},
    {"cells", cmb_nl_cells_statement, false},
    {"state", cmb_nl_state_statement, false},
    {"start", cmb_nl_start_statement, false},
    {"hold", cmb_nl_hold_statement, false},
    {"supply", cmb_nl_supply_statement, false},
    {"stop", cmb_nl_stop_statement, false},
};

void cmb_nl_offer_keywords(cmb_suggestion *suggestion)
{
    for (size_t i = 0; i < CMB_COUNT(statements); i++)
        cmb_suggestion_offer(suggestion, statements[i].keyword);
    for (cmb_kind kind = 0; kind < CMB_KIND_COUNT; kind++) {
        if (cmb_kinds[kind].keyword)
            cmb_suggestion_offer(suggestion, cmb_kinds[kind].keyword);
    }
}

/* The format's later keywords give way to a module or a constant of that name. */
static bool is_users_word(cmb_nl_parser *p, const char *keyword)
{
    return (strcmp(keyword, "cells") == 0 || strcmp(keyword, "show") == 0 || strcmp(keyword, "param") == 0) &&
           (cmb_index_find(&p->module_names, keyword, strlen(keyword)) != CMB_NONE ||
            cmb_nl_find_binding(p, keyword));
}

static void read_statement(cmb_nl_parser *p)
{
    const cmb_token *start = p->at.token;

    for (size_t i = 0; i < CMB_COUNT(statements) && !cmb_token_is_label(start); i++) {
        if (!cmb_nl_sees(p, statements[i].keyword) || is_users_word(p, statements[i].keyword))
            continue;
        cmb_nl_next(p);
        if (p->held_state < 0 || statements[i].in_hold_form) {
            statements[i].read(p);
        } else {
            cmb_nl_error(p, start, "'%s' cannot be used in a hold form", start->text);
            cmb_nl_leave_block(p, start);
        }
        return;
    }
    if (p->held_state < 0)
        cmb_nl_unit_statement(p);
    else
        cmb_nl_held_unit(p);
}

static void read_statements(cmb_nl_parser *p, const cmb_token *end)
{
    while (p->at.token < end && !cmb_nl_gave_up(p)) {
        if (p->at.token->kind != CMB_TOKEN_LINE_END)
            read_statement(p);
        if (p->at.token->kind < CMB_TOKEN_LINE_END)
            cmb_nl_expected(p, "the end of the line");
        while (p->at.token->kind < CMB_TOKEN_LINE_END)
            p->at.token++;
        p->at.token++;
        p->failed = false;
    }
}

void cmb_nl_body(cmb_nl_parser *p, const cmb_token *end)
{
    const cmb_token *start = p->at.token;

    if (start->kind < CMB_TOKEN_LINE_END)
        cmb_nl_expected(p, "the end of the line");
    cmb_nl_next(p); /* counts as work, so that an empty loop ends too */
    if (!p->failed && cmb_nl_descend(p, start)) {
        read_statements(p, end);
        p->depth--;
    }
    p->at.token = start;
}

void cmb_nl_read_file(cmb_nl_parser *p, cmb_nl_file *file)
{
    cmb_nl_place resume = p->at;

    CMB_PUSH(p->files, file);
    if (!cmb_tokens_read(&file->tokens, &file->source, p->diags)) {
        p->error_count++;
        return;
    }
    file->being_read = true;
    p->at = (cmb_nl_place){file, file->tokens.list.items};
    read_statements(p, &file->tokens.list.items[file->tokens.list.count - 1]);
    p->at = resume;
    file->being_read = false;
}
