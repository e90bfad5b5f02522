#include "read/blueprint/lua_table.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/limits.h"

typedef struct parser {
    const cmb_source *source;
    const char *at;
    int depth;
    cmb_diags *diags;
} parser;

static json_t *parse_value(parser *p);

static json_t *expected(parser *p, const char *what)
{
    size_t offset = (size_t)(p->at - p->source->text);

    if (offset >= p->source->size)
        cmb_fail_at(p->diags, p->source, offset, "the blueprint is cut short");
    else
        cmb_fail_at(p->diags, p->source, offset, "expected %s in the blueprint's table", what);
    return NULL;
}

static void skip_space(parser *p)
{
    for (p->at += strspn(p->at, " \t\r\n"); strncmp(p->at, "--", 2) == 0; p->at += strspn(p->at, " \t\r\n")) {
        const char *ending = strncmp(p->at, "--[[", 4) == 0 ? "]]" : "\n", *end = strstr(p->at, ending);

        p->at = end ? end + strlen(ending) : p->at + strlen(p->at);
    }
}

static bool accept(parser *p, const char *token)
{
    skip_space(p);
    if (strncmp(p->at, token, strlen(token)) != 0)
        return false;
    p->at += strlen(token);
    return true;
}

static size_t name_length(const char *text)
{
    size_t length = 0;

    while (isalpha((unsigned char)text[length]) || text[length] == '_' ||
           (length && isdigit((unsigned char)text[length])))
        length++;
    return length;
}

/* What follows a backslash: up to three decimal digits, a letter, or the character itself. */
static char parse_escape(parser *p)
{
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    const char *letter = strchr(letters, *p->at);
    int code = 0;

    if (!isdigit((unsigned char)*p->at)) {
        p->at++;
        return letter ? meanings[letter - letters] : p->at[-1];
    }
    for (int i = 0; i < 3 && isdigit((unsigned char)*p->at); i++)
        code = code * 10 + *p->at++ - '0';
    return (char)code;
}

static json_t *parse_string(parser *p)
{
    char quote = *p->at++;
    cmb_text text = {0};

    while (*p->at && *p->at != quote) {
        char c = *p->at++;

        cmb_text_putc(&text, c == '\\' && *p->at ? parse_escape(p) : c);
    }
    for (size_t i = 0, length; i < text.count; i += length ? length : 1) {
        length = cmb_utf8_length(text.items + i, text.count - i);
        text.items[i] = length ? text.items[i] : '?';
    }
    json_t *string =
        accept(p, (char[]){quote, 0}) ? json_string(cmb_text_string(&text)) : expected(p, "a quote");

    cmb_text_free(&text);
    return string;
}

/* Jansson reads the digits, because strtod() follows the host program's locale. */
static json_t *parse_number(parser *p)
{
    size_t length = strspn(p->at, "+-0123456789.eE");
    json_t *number = json_loadb(p->at, length, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    double value = json_real_value(number);

    if (!number)
        return expected(p, "a value");
    p->at += length;
    if (value != floor(value) || fabs(value) > 9e15)
        return number;
    json_decref(number);
    return json_integer((json_int_t)value);
}

/* key: name '=' | '[' (string | integer) ']' '='. Leaves `key` empty before a positional item. */
static bool parse_key(parser *p, cmb_text *key)
{
    const char *start = p->at;

    cmb_text_clear(key);
    if (!accept(p, "[")) {
        size_t length = name_length(start);

        p->at += length;
        if (length && accept(p, "="))
            cmb_text_append(key, start, length);
        else
            p->at = start;
        return true;
    }
    json_t *value = parse_value(p);

    if (!value)
        return false;
    if (json_is_integer(value))
        cmb_text_printf(key, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_string(value))
        cmb_text_put(key, json_string_value(value));
    json_decref(value);
    return (key->count && accept(p, "]") && accept(p, "=")) || expected(p, "a key, then ']='");
}

static bool parse_fields(parser *p, json_t *items, json_t *members)
{
    cmb_text key = {0};
    bool ok = true;

    while (ok && !accept(p, "}")) {
        json_t *value = parse_key(p, &key) ? parse_value(p) : NULL;

        if (key.count)
            json_object_set_new(members, key.items, value);
        else
            json_array_append_new(items, value);
        ok = value && (accept(p, ",") || accept(p, ";") || *p->at == '}' || expected(p, "',' or '}'"));
    }
    cmb_text_free(&key);
    return ok;
}

/* table: '{' ([key] value [',' | ';'])* '}' */
static json_t *parse_table(parser *p)
{
    if (p->depth == CMB_LIMIT_NESTING) {
        cmb_fail_at(p->diags, p->source, (size_t)(p->at - p->source->text),
                    "tables nest past the limit of %d", CMB_LIMIT_NESTING);
        return NULL;
    }
    json_t *items = json_array(), *members = json_object(), *table = NULL;

    p->depth++;
    if (parse_fields(p, items, members))
        table = json_incref(json_object_size(members) ? members : items);
    p->depth--;
    for (size_t i = 0; table == members && i < json_array_size(items); i++) {
        char key[24];

        snprintf(key, sizeof key, "%zu", i + 1);
        json_object_set(members, key, json_array_get(items, i));
    }
    json_decref(items);
    json_decref(members);
    return table;
}

static json_t *parse_value(parser *p)
{
    if (accept(p, "{"))
        return parse_table(p);
    if (*p->at == '"' || *p->at == '\'')
        return parse_string(p);
    if (accept(p, "true"))
        return json_true();
    if (accept(p, "false"))
        return json_false();
    return accept(p, "nil") ? json_null() : parse_number(p);
}

json_t *cmb_lua_table_parse(const cmb_source *source, size_t offset, cmb_diags *diags)
{
    parser p = {source, source->text + offset, 0, diags};

    if (accept(&p, "do") && accept(&p, "local")) {
        skip_space(&p);
        p.at += name_length(p.at);
        accept(&p, "=");
    } else {
        accept(&p, "return");
    }
    return accept(&p, "{") ? parse_table(&p) : expected(&p, "'{'");
}
