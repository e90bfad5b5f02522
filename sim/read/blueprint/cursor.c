#include "read/blueprint/cursor.h"

#include <string.h>

#include "base/limits.h"

bool cmb_cursor_fail(cmb_cursor *cursor, const char *format, ...)
{
    va_list values;

    if (cursor->failed)
        return false;
    cursor->failed = true;
    if (cursor->at >= cursor->json->size)
        return cmb_fail_at(cursor->diags, cursor->json, cursor->json->size,
                           "the blueprint's JSON is cut short");
    va_start(values, format);
    cmb_diags_add(cursor->diags, CMB_ERROR, cursor->json, cursor->at, format, values);
    va_end(values);
    return false;
}

static char peek(cmb_cursor *cursor)
{
    const char *text = cursor->json->text;

    while (text[cursor->at] == ' ' || text[cursor->at] == '\n' || text[cursor->at] == '\r' ||
           text[cursor->at] == '\t')
        cursor->at++;
    return cursor->failed ? '\0' : text[cursor->at];
}

static bool accept(cmb_cursor *cursor, char c)
{
    if (peek(cursor) != c)
        return false;
    cursor->at++;
    return true;
}

static char closing(char bracket)
{
    return bracket == '{' ? '}' : ']';
}

bool cmb_cursor_enter(cmb_cursor *cursor, char bracket, const char *what)
{
    char first = peek(cursor);
    size_t start = cursor->at;

    if (first == 'n' && strncmp(cursor->json->text + start, "null", 4) == 0) {
        cursor->at += 4;
        return false;
    }
    if (first == '{' || first == '[') {
        cursor->at++;
        if (accept(cursor, closing(first)))
            return false;
        if (first == bracket)
            return true;
    }
    cursor->at = start;
    return cmb_cursor_fail(cursor, "%s must be a JSON %s", what, bracket == '{' ? "object" : "list");
}

bool cmb_cursor_next(cmb_cursor *cursor, char bracket)
{
    if (accept(cursor, ','))
        return true;
    if (!accept(cursor, closing(bracket)))
        cmb_cursor_fail(cursor, "expected ',' or '%c' in the blueprint's JSON", closing(bracket));
    return false;
}

static void skip_string(cmb_cursor *cursor)
{
    const char *text = cursor->json->text, *at = text + cursor->at + 1;

    while (*at && *at != '"')
        at += *at == '\\' && at[1] ? 2 : 1;
    cursor->at = (size_t)(at - text) + (*at == '"');
    if (!*at)
        cmb_cursor_fail(cursor, "a JSON string cannot hold a zero byte");
}

bool cmb_cursor_read_key(cmb_cursor *cursor, cmb_cursor_key *key)
{
    if (peek(cursor) != '"')
        return cmb_cursor_fail(cursor, "expected a key in double quotes in the blueprint's JSON");
    size_t start = cursor->at + 1;

    skip_string(cursor);
    *key = (cmb_cursor_key){cursor->json->text + start, cursor->at - start - 1};
    if (!accept(cursor, ':'))
        return cmb_cursor_fail(cursor, "expected ':' in the blueprint's JSON");
    return peek(cursor) || cmb_cursor_fail(cursor, "expected a value in the blueprint's JSON");
}

bool cmb_cursor_key_is(cmb_cursor_key key, const char *name)
{
    return strlen(name) == key.length && memcmp(key.text, name, key.length) == 0;
}

void cmb_cursor_skip(cmb_cursor *cursor)
{
    char open[CMB_LIMIT_NESTING], c = peek(cursor);
    size_t depth = 0;

    if (c && !strchr("\"{}[],", c)) {
        cursor->at += strcspn(cursor->json->text + cursor->at, ",]} \t\r\n");
        return;
    }
    do {
        c = peek(cursor);
        if (c == '"') {
            skip_string(cursor);
            continue;
        }
        if ((c == '{' || c == '[') && depth == CMB_LIMIT_NESTING)
            cmb_cursor_fail(cursor, "the JSON nests past the limit of %d", CMB_LIMIT_NESTING);
        else if (c == '{' || c == '[')
            open[depth++] = c;
        else if (depth == 0 || c == '\0')
            cmb_cursor_fail(cursor, "expected a value in the blueprint's JSON");
        else if ((c == '}' || c == ']') && c != closing(open[--depth]))
            cmb_cursor_fail(cursor, "expected '%c' in the blueprint's JSON", closing(open[depth]));
        cursor->at += !cursor->failed;
    } while (depth > 0 && !cursor->failed);
}

json_t *cmb_cursor_read(cmb_cursor *cursor)
{
    json_error_t error;

    peek(cursor);
    size_t start = cursor->at;

    cmb_cursor_skip(cursor);
    if (cursor->failed)
        return NULL;
    json_t *value =
        json_loadb(cursor->json->text + start, cursor->at - start, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);

    if (!value) {
        cursor->at = start + (size_t)CMB_MAX(error.position - 1, 0);
        cmb_cursor_fail(cursor, "the blueprint's JSON is broken: %s", error.text);
    }
    return value;
}
