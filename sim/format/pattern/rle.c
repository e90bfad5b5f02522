/* Reading run-length encoded patterns, with Golly's extensions. */
#include <string.h>

#include "base/limits.h"
#include "format/pattern/reader.h"

enum { LETTERS = 24 };

typedef struct rle {
    cmb_pattern_reader *reader;
    cmb_rect frame;
    bool has_position, has_header, has_cells, ended;
    int64_t x, y;  /* within the frame */
    int64_t count; /* being read; it may go on in the next line */
} rle;

/* "#CXRLE Pos=x,y" places the pattern, and "#r" gives its rule. */
static bool read_comment(rle *r)
{
    cmb_pattern_reader *reader = r->reader;

    if (r->has_header || r->has_cells)
        return true;
    if (strncmp(reader->at, "#r ", 3) == 0 && cmb_reader_accept(reader, "#r")) {
        cmb_reader_take_rule(reader);
    } else if (cmb_reader_accept(reader, "#CXRLE")) {
        const char *key = memmem(reader->at, (size_t)(reader->end - reader->at), "Pos", 3);

        if (!key)
            return true;
        r->has_position = true;
        reader->at = key + 3;
        cmb_reader_accept(reader, "=");
        if (!cmb_reader_number(reader, "a position such as Pos=-3,5", &r->frame.x))
            return false;
        cmb_reader_accept(reader, ",");
        return cmb_reader_number(reader, "a position such as Pos=-3,5", &r->frame.y);
    }
    return true;
}

/* On a bounded grid Golly centres the declared size if that fits, and starts from the corner if not. */
static void place_on_own_grid(rle *r)
{
    const char *rule = r->reader->pattern->rule;
    cmb_grid grid;

    if (r->has_position || !rule || !cmb_rule_parse_grid(&grid, rule, NULL, NULL) || grid.width == 0)
        return;
    bool fits = r->frame.width > 0 && r->frame.width <= grid.width && r->frame.height <= grid.height;

    r->frame.x = -((fits ? r->frame.width : grid.width) / 2);
    r->frame.y = -((fits ? r->frame.height : grid.height) / 2);
}

/* header = "x" "=" width [","] "y" "=" height {"," key "=" value} [[","] "rule" "=" rule] */
static bool read_header(rle *r)
{
    cmb_pattern_reader *reader = r->reader;

    r->has_header = true;
    if (!cmb_reader_number(reader, "the pattern's width", &r->frame.width))
        return false;
    cmb_reader_accept(reader, ",");
    if (!cmb_reader_accept(reader, "y") || !cmb_reader_accept(reader, "="))
        return cmb_reader_fail(reader, "expected 'y =' and the pattern's height");
    if (!cmb_reader_number(reader, "the pattern's height", &r->frame.height))
        return false;
    if (r->frame.width <= 0 || r->frame.height <= 0)
        r->frame.width = r->frame.height = 0;
    while (reader->at < reader->end) {
        if (cmb_reader_accept(reader, "rule")) {
            cmb_reader_accept(reader, "=");
            cmb_reader_take_rule(reader);
        } else if (*reader->at == '!' || *reader->at == '$') {
            return cmb_reader_fail(reader, "the cells must start on the line after the header");
        } else {
            reader->at++;
        }
    }
    place_on_own_grid(r);
    return true;
}

static bool is_state_letter(char c)
{
    return c >= 'A' && c < 'A' + LETTERS;
}

/* The state at the reader's place, or -1. The reader is left at its last character. */
static int read_state(cmb_pattern_reader *reader)
{
    char c = *reader->at;

    if (c == 'b' || c == '.')
        return 0;
    if (is_state_letter(c))
        return c - 'A' + 1;
    if (c < 'o' || c > 'y')
        return -1;
    /* Old files mark live cells with x and y too. */
    if (c == 'o' || !is_state_letter(reader->at[1]))
        return 1;
    int state = LETTERS * (c - 'o') + (*++reader->at - 'A' + 1);

    return state < CMB_MAX_STATES ? state : -1;
}

static bool read_run(rle *r)
{
    cmb_pattern_reader *reader = r->reader;
    int64_t count = r->count ? r->count : 1;

    r->count = 0;
    if (*reader->at == '$') {
        r->x = 0;
        r->y += count;
    } else {
        int state = read_state(reader);

        if (state < 0)
            return cmb_reader_unexpected(reader, "an RLE pattern");
        if (state && !cmb_reader_put(reader, r->frame.x + r->x, r->frame.y + r->y, count, (uint8_t)state))
            return false;
        r->x += count;
    }
    return CMB_MAX(r->x, r->y) <= CMB_LIMIT_PATTERN_COORDINATE ||
           cmb_reader_fail(reader, "the pattern is too large: the limit is 2^58 cells a side");
}

static bool read_cells(rle *r)
{
    cmb_pattern_reader *reader = r->reader;

    for (; reader->at < reader->end && !r->ended; reader->at++) {
        char c = *reader->at;

        r->has_cells = true;
        if (cmb_is_digit(c)) {
            r->count = r->count * 10 + (c - '0');
            if (r->count > CMB_LIMIT_PATTERN_COORDINATE)
                return cmb_reader_fail(reader, "this count is too large: the limit is 2^58");
        } else if (c == '!') {
            r->ended = true;
        } else if (c != ' ' && c != '\t' && !read_run(r)) {
            return false;
        }
    }
    return true;
}

static bool read_line(rle *r)
{
    cmb_pattern_reader *reader = r->reader, ahead = *reader;

    if (*reader->at == '#')
        return read_comment(r);
    if (r->has_cells || !cmb_reader_accept(&ahead, "x") || !cmb_reader_accept(&ahead, "="))
        return read_cells(r);
    reader->at = ahead.at;
    return read_header(r);
}

bool cmb_read_rle(cmb_pattern_reader *reader)
{
    rle r = {.reader = reader};

    while (!r.ended && cmb_reader_next_line(reader)) {
        if (!read_line(&r))
            return false;
    }
    if (!r.ended && r.count)
        return cmb_reader_fail(reader, "the pattern is cut short in the middle of a run");
    if (!r.ended && r.y + 1 < r.frame.height)
        cmb_warn(reader->diags, "%s may be cut short: it has no '!', and ends in row %lld of %lld",
                 reader->source->name, (long long)r.y + 1, (long long)r.frame.height);
    reader->pattern->frame = r.frame;
    return true;
}
