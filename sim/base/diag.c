#include "base/diag.h"

#include <string.h>

/* A blueprint string is one line of megabytes, so only the part around the caret is shown. */
enum { EXCERPT_MARGIN = 70, LONGEST_MESSAGE = 2000 };

static char *format_printable(const char *format, va_list values) CMB_PRINTF(1, 0);
static char *format_printable(const char *format, va_list values)
{
    cmb_text raw = {0}, printable = {0};

    cmb_text_vprintf(&raw, format, values);
    cmb_text_put_printable(&printable, raw.items, CMB_MIN(raw.count, LONGEST_MESSAGE));
    if (raw.count > LONGEST_MESSAGE)
        cmb_text_put(&printable, "...");
    cmb_text_free(&raw);
    return cmb_text_take(&printable);
}

static size_t count_characters(const char *text, size_t length)
{
    size_t count = 0;

    for (size_t i = 0; i < length; i++)
        count += !cmb_utf8_continues(text[i]);
    return count;
}

static void put_source(cmb_text *out, const char *text, size_t from, size_t to)
{
    for (size_t i = from; i <= to; i++) {
        if (i < to && text[i] != '\t')
            continue;
        cmb_text_put_printable(out, text + from, i - from);
        if (i < to)
            cmb_text_putc(out, ' ');
        from = i + 1;
    }
}

static char *make_excerpt(const cmb_source *source, size_t line_start, size_t offset)
{
    const char *text = source->text;
    size_t from = offset - CMB_MIN(offset - line_start, EXCERPT_MARGIN), to = offset;
    cmb_text out = {0};

    while (from < offset && cmb_utf8_continues(text[from]))
        from++;
    while (
        to < source->size && text[to] != '\n' && text[to] != '\r' &&
        (to - offset < EXCERPT_MARGIN || (cmb_utf8_continues(text[to]) && to - offset < EXCERPT_MARGIN + 3)))
        to++;
    cmb_text_put(&out, from > line_start ? "  ..." : "  ");
    put_source(&out, text, from, offset);
    int caret = (int)count_characters(out.items, out.count);
    put_source(&out, text, offset, to);
    cmb_text_printf(&out, "\n%*s^", caret, "");
    return cmb_text_take(&out);
}

static void locate(cmb_diag *diag, const cmb_source *source, size_t offset)
{
    cmb_text place = {0};

    cmb_text_put_printable(&place, source->name, strlen(source->name));
    if (offset <= source->size) {
        size_t line = 1, line_start = 0;

        for (size_t i = 0; i < offset; i++) {
            if (source->text[i] == '\n' || (source->text[i] == '\r' && source->text[i + 1] != '\n')) {
                line++;
                line_start = i + 1;
            }
        }
        cmb_text_printf(&place, ":%zu:%zu", line,
                        count_characters(source->text + line_start, offset - line_start) + 1);
        diag->excerpt = make_excerpt(source, line_start, offset);
    }
    diag->place = cmb_text_take(&place);
}

/* The length of a blank, or of a lone character beyond ASCII, which may look like one that would do. */
static size_t misleading_length(const char *at, bool follows_ascii)
{
    size_t length;

    if (cmb_plain_blank(at, &length))
        return length;
    return length > 1 && follows_ascii && (unsigned char)at[length] < 0x80 ? length : 0;
}

/* Gives the number of the first such character that the message quotes, or else of the one at the caret. */
static void name_misleading_character(cmb_diag *diag, const char *caret)
{
    const char *at = diag->message;

    for (bool quoted = false; *at && !(quoted && misleading_length(at, (unsigned char)at[-1] < 0x80)); at++)
        quoted ^= *at == '\'';
    at = *at ? at : caret;
    size_t length = misleading_length(at, true);
    char *message = diag->message;

    if (length == 0)
        return;
    diag->message = cmb_format("%s ('%.*s' is U+%04X)", message, (int)length, at, cmb_utf8_code(at, length));
    free(message);
}

void cmb_diags_add(cmb_diags *diags, cmb_severity severity, const cmb_source *source, size_t offset,
                   const char *format, va_list values)
{
    if (!diags)
        return;
    cmb_diag diag = {.severity = severity, .message = format_printable(format, values)};

    if (source)
        locate(&diag, source, offset);
    if (severity == CMB_ERROR)
        name_misleading_character(&diag, source && offset < source->size ? source->text + offset : "");
    CMB_PUSH(diags->list, diag);
    diags->error_count += severity == CMB_ERROR;
}

#define ADD_FORMATTED(severity, source, offset)                         \
    do {                                                                \
        va_list values;                                                 \
        va_start(values, format);                                       \
        cmb_diags_add(diags, severity, source, offset, format, values); \
        va_end(values);                                                 \
    } while (0)

bool cmb_fail(cmb_diags *diags, const char *format, ...)
{
    ADD_FORMATTED(CMB_ERROR, NULL, 0);
    return false;
}

bool cmb_fail_at(cmb_diags *diags, const cmb_source *source, size_t offset, const char *format, ...)
{
    ADD_FORMATTED(CMB_ERROR, source, offset);
    return false;
}

void cmb_warn(cmb_diags *diags, const char *format, ...)
{
    ADD_FORMATTED(CMB_WARNING, NULL, 0);
}

void cmb_note(cmb_diags *diags, const char *format, ...)
{
    ADD_FORMATTED(CMB_NOTE, NULL, 0);
}

bool cmb_hint(cmb_diags *diags, const char *format, ...)
{
    if (!diags || diags->list.count == 0)
        return false;
    cmb_diag *latest = &diags->list.items[diags->list.count - 1];
    va_list values;

    va_start(values, format);
    char *hint = format_printable(format, values);
    va_end(values);
    free(latest->hint);
    latest->hint = hint;
    return false;
}

void cmb_diags_move(cmb_diags *to, cmb_diags *from)
{
    if (to && from) {
        CMB_RESERVE(to->list, to->list.count + from->list.count);
        CMB_EACH (cmb_diag, diag, from->list)
            CMB_PUSH(to->list, *diag);
        to->error_count += from->error_count;
        from->list.count = 0;
    }
    cmb_diags_free(from);
}

void cmb_diags_render(const cmb_diags *diags, cmb_text *out)
{
    static const char *const severities[] = {"error", "warning", "note"};

    if (!diags)
        return;
    CMB_EACH (const cmb_diag, diag, diags->list) {
        if (diag->place)
            cmb_text_printf(out, "%s: ", diag->place);
        cmb_text_printf(out, "%s: %s\n", severities[diag->severity], diag->message);
        if (diag->excerpt)
            cmb_text_printf(out, "%s\n", diag->excerpt);
        if (diag->hint)
            cmb_text_printf(out, "hint: %s\n", diag->hint);
    }
}

void cmb_diags_free(cmb_diags *diags)
{
    if (!diags)
        return;
    CMB_EACH (cmb_diag, diag, diags->list) {
        free(diag->place);
        free(diag->message);
        free(diag->excerpt);
        free(diag->hint);
    }
    free(diags->list.items);
    *diags = (cmb_diags){0};
}
