/* Stepping through tokens, reading names, and reporting errors. */
#include <stdio.h>
#include <string.h>

#include "base/limits.h"
#include "read/netlist/parser.h"

enum { MOST_ERRORS = 20, LONGEST_NAME = 1000 };

bool cmb_nl_gave_up(const cmb_nl_parser *p)
{
    return p->error_count >= MOST_ERRORS;
}

const cmb_token *cmb_nl_next(cmb_nl_parser *p)
{
    const cmb_token *token = p->at.token;

    if (++p->work > CMB_LIMIT_EXPANDED_TOKENS) {
        cmb_nl_error(p, token, "loops and modules expand past the limit of %d tokens",
                     CMB_LIMIT_EXPANDED_TOKENS);
        p->error_count = MOST_ERRORS;
    }
    p->at.token += token->kind < CMB_TOKEN_LINE_END;
    return token;
}

bool cmb_nl_sees(const cmb_nl_parser *p, const char *text)
{
    const cmb_token *token = p->at.token;

    return !p->failed && token->kind != CMB_TOKEN_STRING && token->text[0] == text[0] &&
           strcmp(token->text, text) == 0;
}

bool cmb_nl_accept(cmb_nl_parser *p, const char *text)
{
    return cmb_nl_sees(p, text) && cmb_nl_next(p);
}

bool cmb_nl_expect(cmb_nl_parser *p, const char *text)
{
    char quoted[32];

    if (cmb_nl_accept(p, text))
        return true;
    snprintf(quoted, sizeof quoted, "'%s'", text);
    cmb_nl_expected(p, quoted);
    return false;
}

bool cmb_nl_error(cmb_nl_parser *p, const cmb_token *token, const char *format, ...)
{
    bool reported = !p->failed && !cmb_nl_gave_up(p);
    va_list values;

    p->failed = true;
    if (reported) {
        va_start(values, format);
        cmb_diags_add(p->diags, CMB_ERROR, &p->at.file->source, token->offset, format, values);
        va_end(values);
        p->error_count++;
    }
    return reported;
}

bool cmb_nl_expected(cmb_nl_parser *p, const char *what)
{
    const cmb_token *token = p->at.token;

    if (token->kind >= CMB_TOKEN_LINE_END)
        return cmb_nl_error(p, token, "expected %s before the end of the line", what);
    return cmb_nl_error(p, token, "expected %s, not '%.60s'", what, token->text);
}

void cmb_nl_suggest(cmb_nl_parser *p, const cmb_suggestion *suggestion, const char *otherwise)
{
    if (suggestion->best)
        cmb_hint(p->diags, "did you mean '%s'?", suggestion->best);
    else
        cmb_hint(p->diags, "%s", otherwise);
}

bool cmb_nl_descend(cmb_nl_parser *p, const cmb_token *token)
{
    if (p->depth < CMB_LIMIT_NESTING) {
        p->depth++;
        return true;
    }
    cmb_nl_error(p, token, "modules, blocks and expressions nest past the limit of %d", CMB_LIMIT_NESTING);
    p->error_count = MOST_ERRORS;
    return false;
}

const char *cmb_nl_string(cmb_nl_parser *p)
{
    if (p->failed || p->at.token->kind != CMB_TOKEN_STRING) {
        cmb_nl_expected(p, "a string in quotes");
        return "";
    }
    p->work += strlen(p->at.token->text) / 4; /* so that a loop cannot multiply a long one for free */
    return cmb_nl_next(p)->text;
}

/* Equal names share their memory, however often a loop builds them. */
static const char *keep_name(cmb_nl_parser *p, cmb_text *name)
{
    if (name->count > LONGEST_NAME)
        cmb_nl_error(p, p->at.token, "a name is longer than the limit of %d bytes", LONGEST_NAME);
    uint32_t number = cmb_index_add(&p->built_names, name->items, p->failed ? 0 : name->count);

    p->work += name->count / 4;
    cmb_text_free(name);
    return p->built_names.keys.items[number].bytes;
}

/* name: STRING | WORD ('{' expression '}' piece*)*, with no spaces outside the braces */
const char *cmb_nl_name(cmb_nl_parser *p, const char *what)
{
    cmb_text name = {0};

    if (p->failed || (p->at.token->kind != CMB_TOKEN_WORD && p->at.token->kind != CMB_TOKEN_STRING) ||
        !p->at.token->text[0]) {
        cmb_nl_expected(p, what);
        return "";
    }
    cmb_text_put(&name, cmb_nl_next(p)->text);
    while (p->at.token->glued && cmb_nl_accept(p, "{")) {
        const cmb_token *start = p->at.token;

        cmb_text_printf(&name, "%d", (int)cmb_nl_to_int32(p, start, cmb_nl_expression(p)));
        cmb_nl_expect(p, "}");
        while (!p->failed && p->at.token->glued &&
               (p->at.token->kind == CMB_TOKEN_WORD || cmb_nl_sees(p, ".") || cmb_nl_sees(p, "-")))
            cmb_text_put(&name, cmb_nl_next(p)->text);
    }
    return keep_name(p, &name);
}

const char *cmb_nl_in_scope(cmb_nl_parser *p, const char *name)
{
    cmb_text full = {0};

    if (!p->scope.prefix[0])
        return name;
    cmb_text_put(&full, p->scope.prefix);
    cmb_text_put(&full, name);
    return keep_name(p, &full);
}
