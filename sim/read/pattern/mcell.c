/* Reading MCell's files, in which Golly keeps most of its WireWorld and Generations patterns. */
#include <inttypes.h>
#include <string.h>

#include "read/pattern/runs.h"

typedef struct settings {
    int64_t width, height, wraps;
    bool has_golly_rule;
} settings;

static int read_state(cmb_pattern_reader *reader)
{
    return cmb_read_lettered_state(reader, 'a');
}

static bool read_board_size(cmb_pattern_reader *reader, settings *file)
{
    const char *what = "a board size such as 60x40";

    if (!cmb_reader_number(reader, what, &file->width))
        return false;
    cmb_reader_accept(reader, "x");
    return cmb_reader_number(reader, what, &file->height);
}

static bool read_setting(cmb_pattern_reader *reader, settings *file)
{
    if (cmb_reader_accept(reader, "#BOARD"))
        return read_board_size(reader, file);
    if (cmb_reader_accept(reader, "#WRAP"))
        return cmb_reader_number(reader, "0 or 1", &file->wraps);
    /* Golly's own line names the rules that MCell spells out as tables. */
    if (cmb_reader_accept(reader, "#GOLLY")) {
        file->has_golly_rule = true;
        cmb_reader_take_rule(reader);
    } else if (!file->has_golly_rule && cmb_reader_accept(reader, "#RULE")) {
        cmb_reader_take_rule(reader);
    }
    return true;
}

/* The reader is a copy, so that the caller's stays before the first line. */
static bool read_lines(cmb_pattern_reader reader, settings *file, int64_t left, int64_t top)
{
    cmb_runs runs = {.format_name = "an MCell pattern", .read_state = read_state};

    while (cmb_reader_next_line(&reader)) {
        bool has_cells = cmb_reader_accept(&reader, "#L ");

        if (!(has_cells ? cmb_read_runs(&reader, &runs, left, top) : read_setting(&reader, file)))
            return false;
    }
    return cmb_finish_runs(&reader, &runs);
}

/* Golly leaves an odd cell of margin before the pattern, and has 0 in the middle of the board. */
static int64_t centred(int64_t size, int64_t board_size)
{
    return (board_size - size + 1) / 2 - board_size / 2;
}

static void add_board_to_rule(cmb_pattern *pattern, const settings *file)
{
    cmb_text rule = {0};

    cmb_text_printf(&rule, "%s:%c%" PRId64 ",%" PRId64, pattern->rule ? pattern->rule : "B3/S23",
                    file->wraps ? 'T' : 'P', file->width, file->height);
    free(pattern->rule);
    pattern->rule = cmb_text_take(&rule);
}

bool cmb_read_mcell(cmb_pattern_reader *reader)
{
    cmb_pattern *pattern = reader->pattern;
    settings file = {0};

    if (!read_lines(*reader, &file, 0, 0))
        return false;
    if (file.width <= 0 || file.height <= 0)
        return true;
    /* On a board the cells are centred, and only a first reading tells their size. */
    cmb_rect cells = cmb_board_bounds(&pattern->board);

    cmb_board_free(&pattern->board);
    if (!read_lines(*reader, &file, centred(cells.width, file.width), centred(cells.height, file.height)))
        return false;
    if (!pattern->rule || !strchr(pattern->rule, ':'))
        add_board_to_rule(pattern, &file);
    return true;
}
