/* Reading run-length encoded patterns, with Golly's extensions. */
#include <string.h>

#include "read/pattern/runs.h"

typedef struct rle {
    cmb_pattern_reader *reader;
    cmb_rect frame;
    bool has_position, has_header;
    int64_t drawn_lines; /* of cells, without a count or a '$' */
    cmb_runs runs;
} rle;

/* "#CXRLE Pos=x,y Gen=n" places and dates the pattern, and "#r" gives its rule. */
static bool read_comment(rle *r)
{
    cmb_pattern_reader *reader = r->reader;

    if (r->has_header || r->runs.started)
        return true;
    if (strncmp(reader->at, "#r ", 3) == 0 && cmb_reader_accept(reader, "#r")) {
        cmb_reader_take_rule(reader);
    } else if (cmb_reader_accept(reader, CMB_DEAD_EDGE_COMMENT)) {
        reader->pattern->has_dead_edge = true;
    } else if (cmb_reader_accept(reader, "#CXRLE")) {
        const char *key = memmem(reader->at, (size_t)(reader->end - reader->at), "Pos", 3);
        const char *generation = memmem(reader->at, (size_t)(reader->end - reader->at), "Gen=", 4);

        if (generation) {
            reader->at = generation + 4;
            cmb_reader_take_generation(reader);
        }
        if (!key || r->runs.started)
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
    if (cmb_reader_line_has(reader, '!') || cmb_reader_line_has(reader, '$'))
        return cmb_reader_fail(reader, "the cells must start on the line after the header");
    while (reader->at < reader->end && !cmb_reader_accept(reader, "rule"))
        reader->at++;
    if (cmb_reader_accept(reader, "=") || cmb_reader_accept(reader, ":") || reader->at < reader->end)
        cmb_reader_take_rule(reader);
    place_on_own_grid(r);
    return true;
}

static int read_state(cmb_pattern_reader *reader)
{
    if (*reader->at == 'b')
        return 0;
    /* Old files mark live cells with x and y too. */
    if (*reader->at == 'o' ||
        (*reader->at >= 'p' && *reader->at <= 'y' && !cmb_is_state_letter(reader->at[1])))
        return 1;
    return cmb_read_lettered_state(reader, 'p');
}

static bool read_line(rle *r)
{
    cmb_pattern_reader *reader = r->reader, ahead = *reader;

    if (*reader->at == '#')
        return read_comment(r);
    r->drawn_lines +=
        reader->at < reader->end && *reader->at != '!' && cmb_reader_line_is_all(reader, "bo.O!");
    if (r->runs.started || !cmb_reader_accept(&ahead, "x") || !cmb_reader_accept(&ahead, "="))
        return cmb_read_runs(reader, &r->runs, r->frame.x, r->frame.y);
    reader->at = ahead.at;
    return read_header(r);
}

bool cmb_read_rle(cmb_pattern_reader *reader)
{
    rle r = {.reader = reader,
             .runs = {.format_name = "an RLE pattern", .read_state = read_state, .dead = 'b', .live = 'o'}};

    while (!r.runs.ended && cmb_reader_next_line(reader)) {
        if (!read_line(&r))
            return false;
    }
    if (!r.runs.ended && !cmb_finish_runs(reader, &r.runs))
        return false;
    if (r.drawn_lines > 1 && r.runs.y == 0 && r.frame.height != 1) {
        cmb_reader_fail(reader, "the pattern is ambiguous: its lines may be rows, or one row of RLE");
        return cmb_hint(reader->diags, "end each row with '$', or draw the rows with only '.' and 'O'");
    }
    int64_t rows = r.runs.y + r.runs.started;

    if (!r.runs.ended && rows < r.frame.height) {
        cmb_reader_fail(reader, "the pattern is cut short: it has no '!', and ends in row %lld of %lld",
                        (long long)rows, (long long)r.frame.height);
        return cmb_hint(reader->diags, "if it is whole, end it with '!'");
    }
    reader->pattern->frame = r.frame;
    return true;
}
