#include "read/blueprint/cursor.h"

#include <math.h>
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

bool cmb_cursor_is_at(cmb_cursor *cursor, char bracket)
{
    return peek(cursor) == bracket;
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

/* Its closing quote, or the end of the text. */
static inline const char *end_of_string(const char *at)
{
    static const bool stops[UINT8_MAX + 1] = {['\0'] = true, ['"'] = true, ['\\'] = true};

    for (at++;; at += 2) {
        while (!stops[(uint8_t)*at])
            at++;
        if (*at != '\\' || !at[1])
            return at + (*at == '\\');
    }
}

static void skip_string(cmb_cursor *cursor)
{
    const char *end = end_of_string(cursor->json->text + cursor->at);

    cursor->at = (size_t)(end - cursor->json->text) + (*end == '"');
    if (!*end)
        cmb_cursor_fail(cursor, "a JSON string cannot hold a zero byte");
}

/* Moves to the next bracket, or to a string that is not closed, or to the end. */
static char find_bracket(cmb_cursor *cursor)
{
    static const bool stops[UINT8_MAX + 1] = {
        ['\0'] = true, ['"'] = true, ['{'] = true, ['}'] = true, ['['] = true, [']'] = true};
    const char *at = cursor->json->text + cursor->at, *end;

    for (;; at = end + 1) {
        while (!stops[(uint8_t)*at])
            at++;
        if (*at != '"' || !*(end = end_of_string(at)))
            break;
    }
    cursor->at = (size_t)(at - cursor->json->text);
    return *at;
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
        c = depth > 0 ? find_bracket(cursor) : c;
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

/* Nearly every number is a short decimal, which is a whole number over a power of ten, both exact. */
static bool read_short_decimal(cmb_cursor *cursor, double *number)
{
    enum { EXACT_DIGITS = 15 };
    bool negative = peek(cursor) == '-';
    const char *start = cursor->json->text + cursor->at + negative, *at = start, *point = NULL;
    double digits = 0, scale = 1;

    for (; (*at >= '0' && *at <= '9') || (*at == '.' && !point); at++) {
        point = *at == '.' ? at : point;
        digits = *at == '.' ? digits : digits * 10 + (*at - '0');
        scale *= point && point != at ? 10 : 1;
    }
    const char *whole_end = point ? point : at;

    if (cursor->failed || whole_end == start || point == at - 1 || (*start == '0' && whole_end > start + 1) ||
        at - start > EXACT_DIGITS || (*at != ',' && *at != '}' && *at != ']'))
        return false;
    *number = (negative ? 0 - digits : digits) / scale;
    cursor->at = (size_t)(at - cursor->json->text);
    return true;
}

double cmb_cursor_read_number(cmb_cursor *cursor)
{
    double number;

    if (read_short_decimal(cursor, &number))
        return number;
    json_t *value = cmb_cursor_read(cursor);

    number = json_is_number(value) ? json_number_value(value) : NAN;
    json_decref(value);
    return number;
}

void cmb_cursor_put_key(cmb_text *out, cmb_cursor_key key)
{
    if (out->items[out->count - 1] != '{')
        cmb_text_putc(out, ',');
    cmb_text_append(out, key.text - 1, key.length + 2);
    cmb_text_putc(out, ':');
}

/* Jansson judges whatever is not plainly right. */
static void check_scalar(cmb_cursor *cursor)
{
    const char *text = cursor->json->text + cursor->at, *at = text + 1;
    double number;

    while (*text == '"' && *at >= ' ' && *at != '"' && *at != '\\')
        at++;
    if (*text == '"' && *at == '"')
        cursor->at += (size_t)(at + 1 - text);
    else if (!read_short_decimal(cursor, &number))
        json_decref(cmb_cursor_read(cursor));
}

static void copy_value(cmb_cursor *cursor, cmb_text *out)
{
    char first = peek(cursor);
    size_t start = cursor->at;
    cmb_cursor_key key;

    if (first != '{' && first != '[') {
        check_scalar(cursor);
        cmb_text_append(out, cursor->json->text + start, cursor->failed ? 0 : cursor->at - start);
        return;
    }
    cmb_text_putc(out, first);
    for (bool more = cmb_cursor_enter(cursor, first, "it"); more; more = cmb_cursor_next(cursor, first)) {
        if (first == '{' && cmb_cursor_read_key(cursor, &key)) {
            cmb_cursor name = {cursor->json, (size_t)(key.text - 1 - cursor->json->text), cursor->diags,
                               false};

            check_scalar(&name);
            cursor->failed = name.failed;
            cmb_cursor_put_key(out, key);
        } else if (out->items[out->count - 1] != '[') {
            cmb_text_putc(out, ',');
        }
        copy_value(cursor, out);
    }
    cmb_text_putc(out, closing(first));
}

/* Skipping it first bounds the recursion. */
void cmb_cursor_copy(cmb_cursor *cursor, cmb_text *out)
{
    size_t start = cursor->at;

    cmb_cursor_skip(cursor);
    if (cursor->failed)
        return;
    cursor->at = start;
    copy_value(cursor, out);
}
