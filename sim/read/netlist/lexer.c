#include "read/netlist/lexer.h"

#include <string.h>

#include "base/limits.h"

typedef struct lexer {
    cmb_tokens *tokens;
    cmb_diags *diags;
    const char *text;
    size_t at;
    bool glued;
    int open_parentheses;
} lexer;

/* Longest first. The second column is the spelling that the parser sees. */
static const char *const marks[][2] = {
    {"->", "->"}, {"==", "=="}, {"!=", "!="}, {"<=", "<="}, {">=", ">="}, {"<<", "<<"},
    {">>", ">>"}, {"??", "??"}, {"..", ".."}, {"~=", "!="}, {"≠", "!="},  {"≤", "<="},
    {"≥", ">="},  {"→", "->"},  {"−", "-"},   {"×", "*"},
};

/* Beyond ASCII, all but the blocks of symbols and punctuation counts as a letter. */
static size_t letter_length(const char *at)
{
    unsigned char c = (unsigned char)*at;

    if (c < 0x80)
        return (c | 0x20) >= 'a' && (c | 0x20) <= 'z' ? 1 : c == '_';
    return c == 0xC2 || c == 0xE2 || c == 0xEF || strncmp(at, "×", 2) == 0
               ? 0
               : cmb_utf8_length(at, strnlen(at, 4));
}

size_t cmb_netlist_word_length(const char *text)
{
    size_t length = letter_length(text);

    while (length) {
        /* Hyphens join the game's names, but `A-1` is a subtraction. */
        bool joiner = text[length] == '.' || (text[length] == '-' && length > 1);
        const char *next = text + length + joiner;
        size_t step = cmb_is_digit(*next) ? 1 : letter_length(next);

        if (step == 0)
            break;
        length += joiner + step;
    }
    return length;
}

static size_t number_length(const char *text)
{
    size_t length = 0;

    if (text[0] == '0' && text[1] && strchr("xXb", text[1]))
        return 2 + strspn(text + 2, "0123456789abcdefABCDEF_");
    while (cmb_is_digit(text[length]) ||
           (text[length] && strchr("._", text[length]) && cmb_is_digit(text[length + 1])))
        length++;
    if (text[length] == 'e' && text[length + 1] && strchr("+-", text[length + 1]) &&
        cmb_is_digit(text[length + 2]))
        length += 2 + strspn(text + length + 2, "0123456789");
    return length;
}

static void add_token(lexer *lex, cmb_token_kind kind, const char *text, size_t length, size_t consumed)
{
    cmb_index *texts = &lex->tokens->texts;
    uint32_t number = cmb_index_add(texts, text, length);

    CMB_PUSH(lex->tokens->list,
             (cmb_token){texts->keys.items[number].bytes, (uint32_t)lex->at, kind, lex->glued, 0});
    lex->at += consumed;
    lex->glued = true;
}

static int hex_digit(char c)
{
    return cmb_is_digit(c) ? c - '0' : (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

/* Appends the character that an escape stands for, and returns the escape's length or 0. */
static size_t read_escape(const char *at, cmb_text *out)
{
    static const char letters[] = "nrt\\\"'", meanings[] = "\n\r\t\\\"'";
    const char *letter = at[1] ? strchr(letters, at[1]) : NULL;

    if (letter) {
        cmb_text_putc(out, meanings[letter - letters]);
        return 2;
    }
    if (at[1] != 'x' || hex_digit(at[2]) < 0 || hex_digit(at[3]) < 0 || (at[2] == '0' && at[3] == '0'))
        return 0;
    cmb_text_putc(out, (char)(hex_digit(at[2]) * 16 + hex_digit(at[3])));
    return 4;
}

static bool read_string(lexer *lex)
{
    const cmb_source *source = lex->tokens->source;
    cmb_text value = {0};
    size_t at = lex->at + 1;
    bool ok = true;

    while (ok && lex->text[at] != lex->text[lex->at]) {
        char c = lex->text[at];
        size_t step = c == '\\' ? read_escape(lex->text + at, &value) : 1;

        if (c == '\0' || c == '\n' || c == '\r') {
            ok = cmb_fail_at(lex->diags, source, lex->at, "this string has no closing quote on its line");
        } else if (step == 0) {
            cmb_fail_at(lex->diags, source, at, "unknown escape in a string");
            ok = cmb_hint(lex->diags, "the escapes are \\n, \\r, \\t, \\\\, \\\", \\' and \\x01 to \\xFF");
        } else if (c != '\\') {
            cmb_text_putc(&value, c);
        }
        at += step;
    }
    if (ok)
        add_token(lex, CMB_TOKEN_STRING, value.items, value.count, at + 1 - lex->at);
    cmb_text_free(&value);
    return ok;
}

/* A statement goes on past a line that ends in a comma or inside parentheses. */
static void end_line(lexer *lex)
{
    const cmb_token *last =
        lex->tokens->list.count ? &lex->tokens->list.items[lex->tokens->list.count - 1] : NULL;
    bool continues =
        lex->open_parentheses > 0 || (last && last->kind == CMB_TOKEN_MARK && last->text[0] == ',');

    if (last && last->kind != CMB_TOKEN_LINE_END && !continues)
        add_token(lex, CMB_TOKEN_LINE_END, "", 0, 0);
    lex->at++;
    lex->glued = false;
}

static size_t blank_length(const char *at)
{
    size_t length;

    if (*at == '#')
        return strcspn(at, "\r\n");
    if (*at == '\\') {
        length = 1 + strspn(at + 1, " \t");
        return at[length] == '\r' || at[length] == '\n'
                   ? length + 1 + (at[length] == '\r' && at[length + 1] == '\n')
                   : 0;
    }
    return !letter_length(at) && cmb_plain_blank(at, &length) ? length : strspn(at, " \t\f\x1A");
}

static bool read_mark(lexer *lex)
{
    const char *at = lex->text + lex->at;

    for (size_t i = 0; i < CMB_COUNT(marks); i++) {
        if (*at == marks[i][0][0] && strncmp(at, marks[i][0], strlen(marks[i][0])) == 0) {
            add_token(lex, CMB_TOKEN_MARK, marks[i][1], strlen(marks[i][1]), strlen(marks[i][0]));
            return true;
        }
    }
    if (*at && strchr("+-*/%^<>=?:,@()[]{}.", *at)) {
        lex->open_parentheses += (*at == '(') - (*at == ')' && lex->open_parentheses > 0);
        add_token(lex, CMB_TOKEN_MARK, at, 1, 1);
        return true;
    }
    size_t length = cmb_utf8_length(at, lex->tokens->source->size - lex->at);

    cmb_fail_at(lex->diags, lex->tokens->source, lex->at, "a netlist has no use for the character '%.*s'",
                (int)CMB_MAX(length, 1), *at ? at : "0");
    if (*at == '&' || *at == '|')
        return cmb_hint(lex->diags,
                        "write AND or OR for bitwise operations, and 'and' or 'or' between conditions");
    return cmb_hint(lex->diags, "comments start with #, and strings take straight quotes");
}

static bool read_token(lexer *lex)
{
    const char *at = lex->text + lex->at;
    size_t length = blank_length(at);

    if (length) {
        lex->at += length;
        lex->glued = false;
    } else if (*at == '\n' || *at == '\r') {
        end_line(lex);
    } else if (cmb_is_digit(*at)) {
        length = number_length(at);
        add_token(lex, CMB_TOKEN_NUMBER, at, length, length);
        if (at[length] == 'x' && cmb_is_digit(at[length + 1])) /* a size such as 6x6 */
            add_token(lex, CMB_TOKEN_WORD, "x", 1, 1);
    } else if (*at == '"' || *at == '\'') {
        return read_string(lex);
    } else if (letter_length(at)) {
        length = cmb_netlist_word_length(at);
        add_token(lex, CMB_TOKEN_WORD, at, length, length);
    } else {
        return read_mark(lex);
    }
    return true;
}

bool cmb_token_is_label(const cmb_token *token)
{
    if (token->kind != CMB_TOKEN_WORD && token->kind != CMB_TOKEN_STRING)
        return false;
    return token[1].kind == CMB_TOKEN_MARK &&
           (token[1].text[0] == ':' || (token[1].text[0] == '{' && token[1].glued));
}

static bool opens_block(const char *word)
{
    static const char *const openers[] = {"cell", "circuit", "module", "hold", "for", "if"};

    for (size_t i = 0; i < CMB_COUNT(openers); i++) {
        if (strcmp(word, openers[i]) == 0)
            return true;
    }
    return false;
}

/* Pairs each block with its end once, so that skipping one takes no time. */
static bool match_blocks(cmb_tokens *tokens, cmb_diags *diags)
{
    cmb_token *open[CMB_LIMIT_NESTING];
    size_t depth = 0;

    CMB_EACH (cmb_token, token, tokens->list) {
        if (token->kind != CMB_TOKEN_WORD || cmb_token_is_label(token) ||
            (token > tokens->list.items && token[-1].kind != CMB_TOKEN_LINE_END))
            continue;
        bool is_else = strcmp(token->text, "else") == 0;

        if (is_else && (depth == 0 || strcmp(open[depth - 1]->text, "if") != 0)) {
            cmb_fail_at(diags, tokens->source, token->offset, "this 'else' follows no 'if'");
            return cmb_hint(diags, "to go on with a decider's outputs, end the line before with a backslash");
        }
        if (is_else || strcmp(token->text, "end") == 0) {
            if (depth-- == 0)
                return cmb_fail_at(diags, tokens->source, token->offset, "this 'end' closes no block");
            open[depth]->partner = (unsigned)(token - open[depth]);
        }
        if (is_else || opens_block(token->text)) {
            if (depth == CMB_LIMIT_NESTING)
                return cmb_fail_at(diags, tokens->source, token->offset, "blocks nest past the limit of %d",
                                   CMB_LIMIT_NESTING);
            open[depth++] = token;
        }
    }
    if (depth == 0)
        return true;
    cmb_fail_at(diags, tokens->source, open[depth - 1]->offset, "this '%s' is never closed",
                open[depth - 1]->text);
    return cmb_hint(diags, "add a line that says 'end'");
}

bool cmb_tokens_read(cmb_tokens *tokens, const cmb_source *source, cmb_diags *diags)
{
    lexer lex = {.tokens = tokens, .diags = diags, .text = source->text};
    size_t outermost_parenthesis = 0;

    *tokens = (cmb_tokens){.source = source};
    while (lex.at < source->size) {
        if (lex.open_parentheses == 0)
            outermost_parenthesis = lex.at;
        if (!read_token(&lex))
            return false;
        if (lex.open_parentheses > CMB_LIMIT_NESTING)
            return cmb_fail_at(diags, source, lex.at - 1, "parentheses nest past the limit of %d",
                               CMB_LIMIT_NESTING);
        if (tokens->list.count > CMB_LIMIT_EXPANDED_TOKENS)
            return cmb_fail_at(diags, source, lex.at, "the netlist is past the limit of %d tokens",
                               CMB_LIMIT_EXPANDED_TOKENS);
    }
    if (lex.open_parentheses > 0)
        return cmb_fail_at(diags, source, outermost_parenthesis, "this parenthesis is never closed");
    add_token(&lex, CMB_TOKEN_LINE_END, "", 0, 0);
    add_token(&lex, CMB_TOKEN_FILE_END, "", 0, 0);
    return match_blocks(tokens, diags);
}

void cmb_tokens_free(cmb_tokens *tokens)
{
    free(tokens->list.items);
    cmb_index_free(&tokens->texts);
}
