#include "read/rewrite.h"

#include <inttypes.h>
#include <string.h>

#include "base/source.h"
#include "read/netlist/parser.h"

typedef struct rewriter {
    const char *text;
    cmb_tokens tokens;
    cmb_nl_unit_lines lines;
    cmb_text *out;
    size_t copied; /* of the old text */
} rewriter;

/* Drops the old text from `from` to `to`. What is appended next takes its place. */
static void cut(rewriter *r, size_t from, size_t to)
{
    cmb_text_append(r->out, r->text + r->copied, from - r->copied);
    r->copied = to;
}

static const cmb_token *token_at(const rewriter *r, size_t offset)
{
    const cmb_token *token = r->tokens.list.items;

    while (token->offset < offset)
        token++;
    return token;
}

static size_t end_of(const rewriter *r, const cmb_token *token)
{
    size_t at = token->offset + 1;

    if (token->kind != CMB_TOKEN_STRING)
        return token->offset + strlen(token->text);
    while (r->text[at] != r->text[token->offset])
        at += r->text[at] == '\\' ? 2 : 1;
    return at + 1;
}

static const cmb_token *line_end(const cmb_token *token)
{
    while (token->kind < CMB_TOKEN_LINE_END)
        token++;
    return token;
}

static size_t line_start(const rewriter *r, size_t offset)
{
    while (offset > 0 && !strchr("\r\n", r->text[offset - 1]))
        offset--;
    return offset;
}

static size_t next_line(const rewriter *r, const cmb_token *token)
{
    size_t at = line_end(token)->offset;

    at += r->text[at] == '\r';
    return at + (r->text[at] == '\n');
}

static bool is_keyword(const cmb_token *token, const char *words)
{
    return token->kind == CMB_TOKEN_WORD && !cmb_token_is_label(token) && cmb_is_among(token->text, words);
}

/* The statement after this one, and after its block if it opens one. */
static const cmb_token *next_statement(const cmb_token *token)
{
    while (token->partner)
        token += token->partner;
    return line_end(token) + 1;
}

/* The first statement of the `cell` or `circuit` block, or of the file if it has none. */
static const cmb_token *main_statements(const rewriter *r)
{
    const cmb_token *token = r->tokens.list.items;

    while (token->kind != CMB_TOKEN_FILE_END && !is_keyword(token, "cell circuit"))
        token = next_statement(token);
    return token->kind == CMB_TOKEN_FILE_END ? r->tokens.list.items : line_end(token) + 1;
}

static bool ends_statements(const cmb_token *token)
{
    return token->kind >= CMB_TOKEN_LINE_END || is_keyword(token, "end");
}

static bool is_unit(const rewriter *r, const cmb_token *token)
{
    CMB_EACH (const cmb_nl_unit_line, line, r->lines) {
        if (line->start == token->offset)
            return true;
    }
    return cmb_token_is_label(token);
}

/* Starts a line after the last main statement that is a wire, or with `for_unit` a wire or a unit; failing
 * that, after those that must come first. */
static void start_line(rewriter *r, bool for_unit)
{
    const cmb_token *first = main_statements(r), *last = NULL, *heading = NULL, *token = first;
    bool past_units = false;

    for (; !ends_statements(token) && !is_keyword(token, "hold"); token = next_statement(token)) {
        past_units |= !for_unit && (is_unit(r, token) || is_keyword(token, "for if"));
        if (!past_units && (is_keyword(token, "wire") || (for_unit && is_unit(r, token))))
            last = token;
        if (is_keyword(token, "netlist game cells") ||
            (!last && !past_units && is_keyword(token, "rule period pitch note")))
            heading = token;
    }
    last = !last || (for_unit && heading > last) ? heading : last;
    size_t at = last                               ? next_line(r, last)
                : first->kind < CMB_TOKEN_LINE_END ? line_start(r, first->offset)
                                                   : first->offset;
    size_t like = line_start(r, (last ? last : first)->offset);

    cut(r, at, at);
    if (at > 0 && !strchr("\r\n", r->text[at - 1]))
        cmb_text_putc(r->out, '\n');
    if (is_keyword(first, "end"))
        cmb_text_put(r->out, "  ");
    cmb_text_append(r->out, r->text + like, strspn(r->text + like, " \t"));
}

static void delete_unit(rewriter *r, const cmb_token *start)
{
    cut(r, line_start(r, start->offset), next_line(r, start));
    for (const cmb_token *hold = next_statement(start); cmb_token_is_label(start) && !ends_statements(hold);
         hold = next_statement(hold)) {
        for (const cmb_token *line = hold; is_keyword(hold, "hold") && line < hold + hold->partner;
             line = line_end(line) + 1) {
            if (cmb_token_is_label(line) && strcmp(line->text, start->text) == 0 && line[1].text[0] == ':')
                cut(r, line_start(r, line->offset), next_line(r, line));
        }
    }
}

/* The last token of the list of wires that follows `in` or `out`. */
static const cmb_token *end_of_wires(const cmb_token *keyword)
{
    const cmb_token *last = keyword + 1;

    for (int depth = 0; last[1].kind < CMB_TOKEN_LINE_END; last++) {
        bool is_mark = last->kind == CMB_TOKEN_MARK;

        depth += is_mark ? (strchr("({", last->text[0]) != NULL) - (strchr(")}", last->text[0]) != NULL) : 0;
        if (depth == 0 && !last[1].glued && last[1].kind != CMB_TOKEN_MARK &&
            !(is_mark && strchr(",@", last->text[0])))
            break;
    }
    return last;
}

static void set_wires(rewriter *r, const cmb_nl_unit_line *line, bool is_output, const char *wires)
{
    if (line->wires[is_output]) {
        const cmb_token *keyword = token_at(r, line->wires[is_output]);

        cut(r, *wires ? keyword[1].offset : end_of(r, keyword - 1), end_of(r, end_of_wires(keyword)));
    } else if (*wires) {
        size_t at = end_of(r, is_output && line->wires[0] ? end_of_wires(token_at(r, line->wires[0]))
                                                          : token_at(r, line->attributes) - 1);

        cut(r, at, at);
        cmb_text_put(r->out, is_output ? "   out " : "   in ");
    }
    cmb_text_put(r->out, wires);
}

static const cmb_nl_unit_line *find_line(const rewriter *r, const cmb_circuit *circuit, uint32_t id,
                                         cmb_diags *diags)
{
    const cmb_nl_unit_line *found = NULL;
    size_t unit = 0, times = 0;

    while (unit < circuit->units.count && circuit->units.items[unit].id != id)
        unit++;
    CMB_EACH (const cmb_nl_unit_line, line, r->lines)
        found = unit >= line->first_unit && unit < line->end_unit ? line : found;
    CMB_EACH (const cmb_nl_unit_line, line, r->lines)
        times += found && line->start == found->start;
    if (unit == circuit->units.count)
        cmb_fail(diags, "there is no unit #%" PRIu32, id);
    else if (!found)
        cmb_fail(diags, "this unit comes from a module, so change it in the text");
    else if (times > 1)
        cmb_fail_at(diags, r->tokens.source, found->start,
                    "a loop makes %zu units of this line, so change it in the text", times);
    return times == 1 ? found : NULL;
}

static bool apply(rewriter *r, const cmb_circuit *circuit, const cmb_rewrite *change, cmb_diags *diags)
{
    const char *text = change->text ? change->text : "";

    if (text[strcspn(text, "\r\n")])
        return cmb_fail(diags, "a formula or a list of wires is one line");
    if (change->kind == CMB_ADD_WIRE || change->kind == CMB_ADD_UNIT) {
        start_line(r, change->kind == CMB_ADD_UNIT);
        cmb_text_put(r->out, change->kind == CMB_ADD_WIRE ? "wire " : "");
        cmb_netlist_put_name(r->out, change->name ? change->name : "");
        cmb_text_printf(r->out, change->kind == CMB_ADD_WIRE ? "%.0s\n" : ": %s\n", text);
        return true;
    }
    const cmb_nl_unit_line *line = find_line(r, circuit, change->id, diags);

    if (line && change->kind == CMB_DELETE_UNIT) {
        delete_unit(r, token_at(r, line->start));
    } else if (line && change->kind == CMB_SET_FORMULA) {
        cut(r, line->formula, end_of(r, token_at(r, line->attributes) - 1));
        cmb_text_put(r->out, text);
    } else if (line) {
        set_wires(r, line, change->kind == CMB_SET_OUTPUTS, text);
    }
    return line != NULL;
}

/* The old text's warnings are nothing new. */
static cmb_circuit *parse(const cmb_source *source, cmb_nl_unit_lines *lines, cmb_diags *diags)
{
    cmb_parameters none = {0};
    cmb_diags said = {0};
    cmb_circuit *circuit = cmb_nl_parse(source, CMB_INCLUDE_LIBRARY, &none, lines, &said);

    cmb_parameters_free(&none);
    cmb_diags_move(circuit ? NULL : diags, &said);
    return circuit;
}

bool cmb_netlist_rewrite(cmb_text *out, const cmb_source *source, cmb_rewrite *change, cmb_diags *diags)
{
    rewriter r = {.text = source->text, .out = out};
    cmb_circuit *before = parse(source, &r.lines, diags), *after = NULL;
    size_t start = out->count;

    if (before && cmb_tokens_read(&r.tokens, source, diags) && apply(&r, before, change, diags)) {
        cut(&r, source->size, source->size);
        cmb_source result = cmb_source_of(source->name, out->items + start);

        after = parse(&result, NULL, diags);
    }
    uint32_t added =
        after && change->kind == CMB_ADD_UNIT ? cmb_circuit_find_unit(after, change->name) : CMB_NONE;

    if (added != CMB_NONE)
        change->id = after->units.items[added].id;
    cmb_circuit_free(before);
    cmb_circuit_free(after);
    cmb_tokens_free(&r.tokens);
    free(r.lines.items);
    return after != NULL;
}
