#include "read/pattern/reader.h"

#include <string.h>
#include <strings.h>

#include "base/limits.h"

static bool is_space(char c)
{
    return c == ' ' || c == '\t';
}

static void skip_spaces(cmb_pattern_reader *reader)
{
    while (reader->at < reader->end && is_space(*reader->at))
        reader->at++;
}

/* Lines end in LF, CR or CRLF, or in the CR CR LF of a file that was converted twice. */
static const char *after_line_break(const char *at)
{
    if (at[0] == '\r' && at[1] == '\r' && at[2] == '\n')
        return at + 3;
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

bool cmb_reader_next_line(cmb_pattern_reader *reader)
{
    const char *start = reader->next_line ? reader->next_line : reader->source->text;
    const char *limit = reader->source->text + reader->source->size, *end = start;

    if (start >= limit)
        return false;
    /* DOS ends a file with Ctrl-Z. */
    while (end < limit && *end != '\n' && *end != '\r' && *end != '\x1A')
        end++;
    reader->next_line = end < limit ? after_line_break(end) : limit;
    while (end > start && is_space(end[-1]))
        end--;
    reader->line = reader->at = start;
    reader->end = end;
    skip_spaces(reader);
    return true;
}

/* "#N/A" and "#REF!" are a spreadsheet's failed cells, whose row must not go missing. */
static bool is_comment(const cmb_pattern_reader *reader)
{
    if (*reader->at != '#')
        return *reader->at == '!';
    const char *after_word = reader->at + 1 + strspn(reader->at + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");

    return strncmp(reader->at, "#N/A", 4) != 0 &&
           (after_word < reader->at + 4 || (*after_word != '!' && *after_word != '?')) &&
           !(reader->hash_is_live && cmb_reader_line_is_all(reader, CMB_HASH_ROW));
}

bool cmb_reader_next_row(cmb_pattern_reader *reader)
{
    while (cmb_reader_next_line(reader)) {
        if (!is_comment(reader))
            return true;
        bool names_rule = cmb_reader_accept(reader, "#R ") || cmb_reader_accept(reader, "!Rule:") ||
                          cmb_reader_accept(reader, "! Rule:");

        if (names_rule && reader->pattern)
            cmb_reader_take_rule(reader);
    }
    return false;
}

bool cmb_reader_line_has(const cmb_pattern_reader *reader, char c)
{
    return memchr(reader->at, c, (size_t)(reader->end - reader->at)) != NULL;
}

bool cmb_reader_line_is_all(const cmb_pattern_reader *reader, const char *characters)
{
    return reader->at + strspn(reader->at, characters) >= reader->end;
}

bool cmb_reader_accept(cmb_pattern_reader *reader, const char *word)
{
    size_t length = strlen(word);

    skip_spaces(reader);
    if ((size_t)(reader->end - reader->at) < length || strncasecmp(reader->at, word, length) != 0)
        return false;
    reader->at += length;
    return true;
}

bool cmb_reader_number(cmb_pattern_reader *reader, const char *what, int64_t *number)
{
    bool negative = !cmb_reader_accept(reader, "+") && cmb_reader_accept(reader, "-");

    if (!cmb_is_digit(*reader->at))
        return cmb_reader_fail(reader, "expected %s", what);
    for (*number = 0; cmb_is_digit(*reader->at); reader->at++) {
        *number = *number * 10 + (*reader->at - '0');
        if (*number > CMB_LIMIT_PATTERN_COORDINATE)
            return cmb_reader_fail(reader, "this number is too large: the limit is 2^58");
    }
    *number = negative ? -*number : *number;
    return true;
}

void cmb_reader_take_generation(cmb_pattern_reader *reader)
{
    size_t length = strspn(reader->at, "0123456789,");

    reader->is_odd = length > 0 && reader->at[length - 1] % 2;
}

void cmb_reader_take_rule(cmb_pattern_reader *reader)
{
    const char *end = reader->end;

    skip_spaces(reader);
    if (end > reader->at && end[-1] == ',')
        end--;
    free(reader->pattern->rule);
    reader->pattern->rule = NULL;
    if (end > reader->at)
        reader->pattern->rule = cmb_strndup(reader->at, (size_t)(end - reader->at));
    reader->at = reader->end;
}

static bool check_chunk_count(cmb_pattern_reader *reader, size_t count)
{
    return count <= CMB_LIMIT_PATTERN_CHUNKS ||
           cmb_reader_fail(reader, "the pattern covers more than the limit of %zu squares of 64 x 64 cells",
                           CMB_LIMIT_PATTERN_CHUNKS);
}

/* Where the cell is kept, or NULL if there are too many. */
static uint8_t *place_of(cmb_pattern_reader *reader, int64_t x, int64_t y)
{
    cmb_board *board = &reader->pattern->board;
    cmb_chunk *chunk = &reader->chunk;

    if (!chunk->cells || chunk->x != cmb_chunk_start(x) || chunk->y != cmb_chunk_start(y)) {
        *chunk = (cmb_chunk){cmb_chunk_start(x), cmb_chunk_start(y), cmb_board_make_chunk(board, x, y)};
        if (!check_chunk_count(reader, board->chunks.count))
            return NULL;
    }
    return chunk->cells + (y - chunk->y) * CMB_CHUNK + (x - chunk->x);
}

bool cmb_reader_put(cmb_pattern_reader *reader, int64_t x, int64_t y, int64_t count, uint8_t state)
{
    if (!check_chunk_count(reader, (size_t)(count / CMB_CHUNK))) /* before the run has taken any memory */
        return false;
    reader->pattern->highest_state = CMB_MAX(reader->pattern->highest_state, state);
    for (int64_t end = x + count, length; x < end; x += length) {
        uint8_t *place = place_of(reader, x, y);

        if (!place)
            return false;
        length = CMB_MIN(end, cmb_chunk_start(x) + CMB_CHUNK) - x;
        memset(place, state, (size_t)length);
    }
    return true;
}

bool cmb_reader_put_row(cmb_pattern_reader *reader, int64_t x, int64_t y, const uint8_t *cells, int64_t count)
{
    for (int64_t end = x + count, length; x < end; x += length, cells += length) {
        length = CMB_MIN(end, cmb_chunk_start(x) + CMB_CHUNK) - x;
        if (!memchr(cells, 1, (size_t)length))
            continue;
        uint8_t *place = place_of(reader, x, y);

        if (!place)
            return false;
        reader->pattern->highest_state = CMB_MAX(reader->pattern->highest_state, 1);
        memcpy(place, cells, (size_t)length);
    }
    return true;
}

bool cmb_reader_fail(cmb_pattern_reader *reader, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    cmb_diags_add(reader->diags, CMB_ERROR, reader->source, (size_t)(reader->at - reader->source->text),
                  format, values);
    va_end(values);
    return false;
}

bool cmb_reader_unexpected(cmb_pattern_reader *reader, const char *format_name)
{
    size_t length = cmb_utf8_length(reader->at, (size_t)(reader->end - reader->at));

    return cmb_reader_fail(reader, "unexpected character '%.*s' in %s", (int)CMB_MAX(length, 1), reader->at,
                           format_name);
}
