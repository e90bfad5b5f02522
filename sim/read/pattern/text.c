/* Reading the patterns that are drawn or listed cell by cell: plaintext, and Life 1.05 and 1.06. */
#include <string.h>

#include "read/pattern/reader.h"

static bool is_comment(const cmb_pattern_reader *reader)
{
    return *reader->at == '!' || *reader->at == '#';
}

/* A board of many states uses digits and then small letters. In any other, o and x are live cells. */
static bool has_many_states(cmb_pattern_reader reader)
{
    while (cmb_reader_next_line(&reader)) {
        if (!is_comment(&reader) && reader.at + strcspn(reader.at, "23456789\r\n") < reader.end)
            return true;
    }
    return false;
}

static int state_of(char c, bool many_states)
{
    if (many_states && c >= 'a' && c <= 'z')
        return c - 'a' + 10;
    if (cmb_is_digit(c))
        return c - '0';
    if (c && strchr("O*oXx@", c))
        return 1;
    return c && strchr(".,_- \t", c) ? 0 : -1;
}

static bool read_row(cmb_pattern_reader *reader, const char *first, int64_t x, int64_t y, bool many_states)
{
    for (reader->at = first; reader->at < reader->end; reader->at++, x++) {
        int state = state_of(*reader->at, many_states);

        if (state < 0) {
            cmb_reader_unexpected(reader, "a row of cells");
            return cmb_hint(reader->diags,
                            "a pattern is RLE, rows of '.' and 'O', Life 1.05 or 1.06, macrocell or MCell");
        }
        if (state && !cmb_reader_put(reader, x, y, 1, (uint8_t)state))
            return false;
    }
    return true;
}

/* Blank lines between rows are empty rows; those before and after them are nothing. */
bool cmb_read_plaintext(cmb_pattern_reader *reader)
{
    cmb_rect *frame = &reader->pattern->frame;
    bool many_states = has_many_states(*reader);

    for (int64_t y = 0; cmb_reader_next_line(reader);) {
        if (reader->at == reader->end) {
            y += y > 0;
        } else if (!is_comment(reader)) {
            if (!read_row(reader, reader->line, 0, y, many_states))
                return false;
            frame->width = CMB_MAX(frame->width, reader->end - reader->line);
            frame->height = ++y;
        }
    }
    return true;
}

static bool read_position(cmb_pattern_reader *reader, int64_t *x, int64_t *y)
{
    if (!cmb_reader_number(reader, "an x coordinate", x))
        return false;
    cmb_reader_accept(reader, ",");
    return cmb_reader_number(reader, "a y coordinate", y) &&
           (reader->at == reader->end ||
            cmb_reader_fail(reader, "expected nothing after the two coordinates"));
}

/* Version 1.05 draws blocks of rows, each placed by "#P x y". Version 1.06 lists "x y" for each cell. */
bool cmb_read_life_1(cmb_pattern_reader *reader)
{
    int64_t x = 0, y = 0;
    bool ok = true;

    while (ok && cmb_reader_next_line(reader)) {
        if (cmb_reader_accept(reader, "#P"))
            ok = reader->at == reader->end || read_position(reader, &x, &y);
        else if (cmb_reader_accept(reader, "#R"))
            cmb_reader_take_rule(reader);
        else if (*reader->at == '-' || *reader->at == '+' || cmb_is_digit(*reader->at))
            ok = read_position(reader, &x, &y) && cmb_reader_put(reader, x, y, 1, 1);
        else if (reader->at < reader->end && !is_comment(reader))
            ok = read_row(reader, reader->at, x, y++, false);
    }
    return ok;
}
