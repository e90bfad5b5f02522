#include "read/pattern/runs.h"

#include <string.h>

#include "base/limits.h"

enum { LETTERS = 24, PREFIXES = 10 };

bool cmb_is_state_letter(char c)
{
    return c >= 'A' && c < 'A' + LETTERS;
}

int cmb_read_lettered_state(cmb_pattern_reader *reader, char first_prefix)
{
    char c = *reader->at;

    if (c == '.')
        return 0;
    if (cmb_is_state_letter(c))
        return c - 'A' + 1;
    if (c < first_prefix || c >= first_prefix + PREFIXES || !cmb_is_state_letter(reader->at[1]))
        return -1;
    int state = LETTERS * (c - first_prefix + 1) + (*++reader->at - 'A' + 1);

    return state < CMB_MAX_STATES ? state : -1;
}

static bool read_run(cmb_pattern_reader *reader, cmb_runs *runs, int64_t left, int64_t top)
{
    int64_t count = runs->count ? runs->count : 1;

    runs->count = 0;
    if (*reader->at == '$') {
        runs->x = 0;
        runs->y += count;
    } else {
        int state = runs->read_state(reader);

        if (state < 0)
            return cmb_reader_unexpected(reader, runs->format_name);
        if (state && !cmb_reader_put(reader, left + runs->x, top + runs->y, count, (uint8_t)state))
            return false;
        runs->x += count;
    }
    return CMB_MAX(runs->x, runs->y) <= CMB_LIMIT_PATTERN_COORDINATE ||
           cmb_reader_fail(reader, "the pattern is too large: the limit is 2^58 cells a side");
}

/* Reads dead and live runs for as long as they are short. A soup has little else, and guessing at each of
 * its characters would take most of a short run's time, so this loop has no branch that depends on them. */
static bool read_short_runs(cmb_pattern_reader *reader, cmb_runs *runs, int64_t left, int64_t top)
{
    enum { LONGEST = 16, ROOM = 1024 };
    uint8_t cells[ROOM + LONGEST];
    const char *at = reader->at, dead = runs->dead, live = runs->live;
    int64_t length = 0, count = runs->count;

    for (; at < reader->end && length < ROOM && count <= LONGEST; at++) {
        int64_t digit = *at - '0', is_digit = (uint64_t)digit < 10;

        if (is_digit + (*at == dead) + (*at == live) == 0)
            break;
        memset(cells + length, *at == live, LONGEST);
        length += (count + (count == 0)) & (is_digit - 1);
        count = (count * 10 + digit) & -is_digit;
    }
    reader->at = at;
    runs->count = count;
    runs->x += length;
    return cmb_reader_put_row(reader, left + runs->x - length, top + runs->y, cells, length);
}

bool cmb_read_runs(cmb_pattern_reader *reader, cmb_runs *runs, int64_t left, int64_t top)
{
    for (; reader->at < reader->end && !runs->ended; reader->at++) {
        runs->started = true;
        if (runs->live && runs->x < CMB_LIMIT_PATTERN_COORDINATE / 2 &&
            !read_short_runs(reader, runs, left, top))
            return false;
        if (reader->at == reader->end)
            break;
        char c = *reader->at;

        if (cmb_is_digit(c)) {
            runs->count = runs->count * 10 + (c - '0');
            if (runs->count > CMB_LIMIT_PATTERN_COORDINATE)
                return cmb_reader_fail(reader, "this count is too large: the limit is 2^58");
        } else if (c == '!') {
            runs->ended = true;
        } else if (c != ' ' && c != '\t' && !read_run(reader, runs, left, top)) {
            return false;
        }
    }
    return true;
}

bool cmb_finish_runs(cmb_pattern_reader *reader, const cmb_runs *runs)
{
    return !runs->count || cmb_reader_fail(reader, "the pattern is cut short in the middle of a run");
}
