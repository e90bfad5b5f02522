/* Reading Life 1.05 and 1.06, and David Bell's dblife. */
#include <string.h>

#include "read/pattern/runs.h"

static bool read_block_row(cmb_pattern_reader *reader, int64_t x, int64_t y)
{
    for (; reader->at < reader->end; reader->at++, x++) {
        if (!*reader->at || !strchr(".*OoXx", *reader->at))
            return cmb_reader_unexpected(reader, "a row of cells");
        if (*reader->at != '.' && !cmb_reader_put(reader, x, y, 1, 1))
            return false;
    }
    return true;
}

static bool read_position(cmb_pattern_reader *reader, int64_t *x, int64_t *y)
{
    if (!cmb_reader_number(reader, "an x coordinate", x))
        return false;
    if (!cmb_reader_accept(reader, ","))
        cmb_reader_accept(reader, ";");
    return cmb_reader_number(reader, "a y coordinate", y) &&
           (cmb_reader_line_is_all(reader, ",;") ||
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
        else if (reader->at < reader->end && *reader->at != '#' && *reader->at != '!')
            ok = read_block_row(reader, x, y++);
    }
    return ok;
}

/* Such as "5k10h@!", which moves dblife's cursor. Golly skips it too. */
static bool is_dblife_command(const cmb_pattern_reader *reader)
{
    return cmb_reader_line_is_all(reader, "0123456789hjkl@!") && cmb_reader_line_has(reader, '@') &&
           !cmb_reader_line_is_all(reader, "@");
}

/* dblife starts with a comment and leaves out a row's last dead cells, where `--print board` fills each row.
 */
bool cmb_looks_like_dblife(cmb_pattern_reader reader)
{
    bool has_count = false, ragged = false, ends_dead = false;
    ptrdiff_t width = 0;
    int64_t rows = 0;

    if (reader.source->text[strspn(reader.source->text, " \t\r\n")] != '!')
        return false;
    while (cmb_reader_next_row(&reader)) {
        if (is_dblife_command(&reader))
            return true;
        if (reader.at == reader.end)
            continue;
        if (!cmb_reader_line_is_all(&reader, "0123456789.O") || cmb_is_digit(reader.end[-1]))
            return false;
        has_count |= !cmb_reader_line_is_all(&reader, "01.O");
        ragged |= rows++ > 0 && reader.end - reader.at != width;
        width = reader.end - reader.at;
        ends_dead |= reader.end[-1] == '.';
    }
    return has_count && (ragged || !ends_dead);
}

static int read_dblife_state(cmb_pattern_reader *reader)
{
    return *reader->at == 'O' ? 1 : *reader->at == '.' ? 0 : -1;
}

bool cmb_read_dblife(cmb_pattern_reader *reader)
{
    cmb_runs runs = {.format_name = "a dblife pattern", .read_state = read_dblife_state};

    reader->pattern->counts_may_be_states = true;
    for (; cmb_reader_next_row(reader); runs.x = 0, runs.y++) {
        if (is_dblife_command(reader))
            reader->pattern->counts_may_be_states = false;
        else if (!cmb_read_runs(reader, &runs, 0, 0) || !cmb_finish_runs(reader, &runs))
            return false;
    }
    return true;
}
