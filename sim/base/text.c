#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio_ext.h>
#include <string.h>

void cmb_text_append(cmb_text *text, const void *bytes, size_t length)
{
    CMB_RESERVE(*text, text->count + length + 1);
    if (length)
        memcpy(text->items + text->count, bytes, length);
    text->count += length;
    text->items[text->count] = '\0';
}

void cmb_text_put(cmb_text *text, const char *string)
{
    cmb_text_append(text, string, strlen(string));
}

void cmb_text_putc(cmb_text *text, char c)
{
    cmb_text_append(text, &c, 1);
}

void cmb_text_vprintf(cmb_text *text, const char *format, va_list values)
{
    va_list again;

    CMB_RESERVE(*text, text->count + 64);
    va_copy(again, values);
    size_t room = text->capacity - text->count;
    int length = vsnprintf(text->items + text->count, room, format, again);
    va_end(again);
    if (length < 0)
        cmb_out_of_memory();
    if ((size_t)length >= room) {
        CMB_RESERVE(*text, text->count + (size_t)length + 1);
        vsnprintf(text->items + text->count, (size_t)length + 1, format, values);
    }
    text->count += (size_t)length;
}

void cmb_text_printf(cmb_text *text, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    cmb_text_vprintf(text, format, values);
    va_end(values);
}

typedef struct sink {
    cmb_text *text;
    const char *bytes; /* those at hand */
    size_t size;
    bool ran_out;
} sink;

static void append(void *context)
{
    const sink *it = context;

    cmb_text_append(it->text, it->bytes, it->size);
}

/* A failure waits for the close, since Graphviz exits on a short write. */
static ssize_t write_sink(void *cookie, const char *bytes, size_t size)
{
    sink *it = cookie;

    it->bytes = bytes;
    it->size = size;
    it->ran_out = it->ran_out || !cmb_protect(append, it);
    return (ssize_t)size;
}

static int close_sink(void *cookie)
{
    bool ran_out = ((sink *)cookie)->ran_out;

    free(cookie);
    return ran_out ? EOF : 0;
}

/* The text may be gone by now. */
static void drop_stream(void *stream)
{
    __fpurge(stream);
    fclose(stream);
}

/* Not open_memstream(), which loses bytes in silence when it cannot grow. */
FILE *cmb_text_open(cmb_text *text)
{
    sink *cookie = cmb_alloc(1, sizeof *cookie);

    cookie->text = text;
    FILE *stream =
        fopencookie(cookie, "w", (cookie_io_functions_t){.write = write_sink, .close = close_sink});

    if (!stream)
        cmb_out_of_memory();
    return cmb_hold(stream, drop_stream);
}

void cmb_text_close(FILE *stream)
{
    if (fclose(cmb_let_go(stream)) != 0)
        cmb_out_of_memory();
}

char *cmb_format(const char *format, ...)
{
    cmb_text text = {0};
    va_list values;

    va_start(values, format);
    cmb_text_vprintf(&text, format, values);
    va_end(values);
    return text.items;
}

uint32_t cmb_utf8_code(const char *bytes, size_t length)
{
    uint32_t code = (unsigned char)bytes[0] & (length > 1 ? 0x7Fu >> length : 0xFF);

    for (size_t i = 1; i < length; i++)
        code = code << 6 | (bytes[i] & 0x3F);
    return code;
}

size_t cmb_utf8_length(const char *bytes, size_t available)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)bytes;

    if (available == 0 || at[0] < 0x80)
        return available != 0;
    size_t length = at[0] >= 0xF8 ? 0 : at[0] >= 0xF0 ? 4 : at[0] >= 0xE0 ? 3 : at[0] >= 0xC0 ? 2 : 0;
    if (length == 0 || length > available)
        return 0;
    for (size_t i = 1; i < length; i++) {
        if (!cmb_utf8_continues(bytes[i]))
            return 0;
    }
    uint32_t code = cmb_utf8_code(bytes, length);
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < smallest[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

const char *cmb_plain_blank(const char *text, size_t *length)
{
    static const struct {
        uint32_t first, last;
        const char *plain;
    } blanks[] = {
        {0xA0, 0xA0, " "},     {0xAD, 0xAD, ""},      {0x2000, 0x200A, " "}, {0x200B, 0x200F, ""},
        {0x202A, 0x202E, ""},  {0x202F, 0x202F, " "}, {0x205F, 0x205F, " "}, {0x2060, 0x2069, ""},
        {0x3000, 0x3000, " "}, {0xFEFF, 0xFEFF, ""},
    };

    *length = cmb_utf8_length(text, strnlen(text, 4));
    for (size_t i = 0; *length > 1 && i < CMB_COUNT(blanks); i++) {
        if (cmb_utf8_code(text, *length) - blanks[i].first <= blanks[i].last - blanks[i].first)
            return blanks[i].plain;
    }
    return NULL;
}

void cmb_text_put_plain_blanks(cmb_text *text, const char *string, size_t size)
{
    const char *pending = string, *end = string + size;
    size_t length;

    for (const char *at = string; at < end; at++) {
        const char *plain = (unsigned char)*at >= 0xC0 ? cmb_plain_blank(at, &length) : NULL;

        if (plain) {
            cmb_text_append(text, pending, (size_t)(at - pending));
            cmb_text_put(text, plain);
            pending = at + length;
        }
    }
    cmb_text_append(text, pending, (size_t)(end - pending));
}

const char *cmb_trimmed(cmb_arena *arena, const char *start, const char *end)
{
    cmb_text plain = {0};

    cmb_text_put_plain_blanks(&plain, start, (size_t)(end - start));
    while (plain.count && plain.items[plain.count - 1] == ' ')
        plain.items[--plain.count] = '\0';
    const char *text = cmb_arena_strdup(arena, cmb_text_string(&plain));

    cmb_text_free(&plain);
    return text + strspn(text, " ");
}

void cmb_text_put_printable(cmb_text *text, const char *string, size_t length)
{
    for (size_t i = 0; i < length;) {
        const unsigned char *at = (const unsigned char *)string + i;
        size_t width = cmb_utf8_length(string + i, length - i);
        bool control = at[0] < 0x20 || at[0] == 0x7F || (width == 2 && at[0] == 0xC2 && at[1] < 0xA0);

        if (width == 0 || control) {
            cmb_text_printf(text, "\\x%02X", at[0]);
            width = 1;
        } else {
            cmb_text_append(text, at, width);
        }
        i += width;
    }
}

void cmb_text_put_count(cmb_text *text, cmb_count count)
{
    if (count >= 10)
        cmb_text_put_count(text, count / 10);
    cmb_text_putc(text, (char)('0' + count % 10));
}

const char *cmb_text_string(const cmb_text *text)
{
    return text->items ? text->items : "";
}

void cmb_text_clear(cmb_text *text)
{
    text->count = 0;
    if (text->items)
        text->items[0] = '\0';
}

char *cmb_text_take(cmb_text *text)
{
    char *taken = text->items ? text->items : cmb_strdup("");

    *text = (cmb_text){0};
    return taken;
}

void cmb_text_free(cmb_text *text)
{
    free(text->items);
    *text = (cmb_text){0};
}

enum { LONGEST_SUGGESTION = 48 };

/* Edit distance, where case is free and swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];

    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            size_t best = CMB_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;

            best = CMB_MIN(best, cost[i - 1][j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = CMB_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

void cmb_suggestion_offer(cmb_suggestion *suggestion, const char *candidate)
{
    size_t typed_length = strlen(suggestion->typed), length = strlen(candidate);

    if (typed_length > LONGEST_SUGGESTION || length > LONGEST_SUGGESTION)
        return;
    size_t distance = edit_distance(suggestion->typed, typed_length, candidate, length);
    if (distance <= (typed_length + 1) / 3 && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

bool cmb_is_among(const char *name, const char *patterns)
{
    while (*patterns) {
        char pattern[48];
        size_t length = strcspn(patterns, " ");

        snprintf(pattern, sizeof pattern, "%.*s", (int)length, patterns);
        if (fnmatch(pattern, name, 0) == 0)
            return true;
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}
