/* Reading rows of cells as people draw them or spreadsheets save them, and tables of coordinates.
 * Such files declare nothing, so a survey comes first, and what could be read in two ways is refused. */
#include <ctype.h>
#include <string.h>

#include "base/limits.h"
#include "read/pattern/fields.h"

enum { DIGITS = 10 };

typedef struct grid_survey {
    char separator;           /* 0 in a drawing, where each character is a cell */
    cmb_pattern_reader start; /* before the first row that is no heading */
    bool names_coordinates, y_comes_first;

    int64_t rows, gaps, first_number;
    bool marks[256]; /* the fields of one character */
    bool has_dead, only_live, has_strays, starts_well, has_drawn_runs;
    bool ragged, unevenly_indented, may_be_spaced;
    bool uses_columns[2]; /* even and odd */
    /* Whether the first row, and the first column, count up as a spreadsheet's labels do. */
    bool counts_across, counts_down;
    bool only_pairs, only_digits, repeats_a_pair, pairs[DIGITS][DIGITS];
} grid_survey;

static bool names_axes(const cmb_row_field *across, const cmb_row_field *down)
{
    return (cmb_row_field_is(across, "x") || cmb_row_field_is(across, "col") ||
            cmb_row_field_is(across, "column")) &&
           (cmb_row_field_is(down, "y") || cmb_row_field_is(down, "row"));
}

/* "x,y" or "row,col", and after them at most a column of states. */
static bool survey_axes(grid_survey *s, const cmb_pattern_reader *reader)
{
    cmb_row_field names[3] = {0}, f = {0};

    for (size_t i = 0; i < CMB_COUNT(names) && cmb_row_field_next(&f, reader, s->separator); i++)
        names[i] = f;
    s->y_comes_first = names_axes(&names[1], &names[0]);
    s->names_coordinates = (s->y_comes_first || names_axes(&names[0], &names[1])) && names[1].column == 1 &&
                           !cmb_row_field_is(&names[2], "z");
    return s->names_coordinates;
}

/* A title, or the names of columns: it has more words than cells, and no number. */
static bool is_heading(const cmb_pattern_reader *reader, char separator)
{
    int64_t words = 0, letters = 0, number;
    bool is_empty = true;

    for (cmb_row_field f = {0}; cmb_row_field_next(&f, reader, separator); is_empty = false) {
        bool is_cell = cmb_row_field_state(&f, false) >= 0;

        if (cmb_row_field_number(&f, &number))
            return false;
        words += is_cell ? -1 : 1;
        for (size_t i = 0; i < f.length && !is_cell; i++)
            letters += isalpha((unsigned char)f.text[i]) && !strchr(CMB_LIVE_MARKS, f.text[i]);
    }
    return is_empty || (words > 0 && letters >= 2);
}

/* Without a pattern to fill, the question is only whether this is one, and it may be a huge blueprint. */
static bool has_seen_enough(const grid_survey *s)
{
    return s->has_strays && !s->start.pattern;
}

/* Returns how many fields the row has, and leaves the reader at the first. */
static int64_t survey_row(grid_survey *s, cmb_pattern_reader *reader)
{
    int64_t count = 0, number, pair[2] = {-1, -1};

    for (cmb_row_field f = {0}; !has_seen_enough(s) && cmb_row_field_next(&f, reader, s->separator);
         count++) {
        bool is_number = cmb_row_field_number(&f, &number);
        int state = cmb_row_field_state(&f, false);

        reader->at = count ? reader->at : f.text;
        s->marks[(unsigned char)*f.text] |= f.length == 1;
        s->uses_columns[f.column % 2] = true;
        s->has_dead |= state == 0;
        s->only_live &= state == 1;
        s->has_strays |= !is_number && state < 0;
        s->has_drawn_runs |= !is_number && f.length > 1 &&
                             strspn(f.text, CMB_LIVE_MARKS CMB_DEAD_MARKS "23456789") >= f.length;
        s->first_number = s->rows == 0 && count == 0 ? number == 1 : s->first_number;
        s->counts_across &= s->rows > 0 || (is_number && number == s->first_number + count);
        s->counts_down &= count > 0 || (is_number && number == s->first_number + s->rows);
        s->only_pairs &= is_number && f.column < 2;
        s->only_digits &= number >= 0 && number < DIGITS;
        pair[count % 2] = number;
    }
    s->only_pairs &= count != 1;
    if (count == 2 && s->only_pairs && s->only_digits) {
        s->repeats_a_pair |= s->pairs[pair[0]][pair[1]];
        s->pairs[pair[0]][pair[1]] = true;
    }
    return count;
}

static grid_survey survey_split(cmb_pattern_reader reader, char separator)
{
    grid_survey s = {.separator = separator, .start = reader};
    int64_t first_count = 0, first_indent = 0;

    while (separator && !s.names_coordinates && cmb_reader_next_row(&reader) &&
           (survey_axes(&s, &reader) || is_heading(&reader, separator)))
        s.start = reader;
    reader = s.start;
    s.only_live = s.counts_across = s.counts_down = s.only_pairs = s.only_digits = true;
    for (bool after_gap = false; !has_seen_enough(&s) && cmb_reader_next_row(&reader);) {
        int64_t count = survey_row(&s, &reader), indent = reader.at - reader.line;

        if (count && s.rows++ == 0) {
            s.starts_well = !s.has_strays && count > 1;
            first_count = count;
            first_indent = indent;
        } else if (count) {
            s.ragged |= count != first_count;
            s.unevenly_indented |= indent != first_indent;
            s.gaps += after_gap;
        }
        /* Readers of tables of numbers agree that a blank line is nothing. */
        after_gap = count == 0 && (reader.at == reader.end ? !(separator && s.marks['0']) : s.has_dead);
    }
    s.counts_across &= first_count > 2;
    s.counts_down &= s.rows > 2;
    return s;
}

/* That of the last row to have one, since a title may hold any. */
static char find_separator(cmb_pattern_reader reader)
{
    char found = 0;

    while (cmb_reader_next_row(&reader)) {
        for (const char *separator = " |,\t;"; *separator; separator++) {
            if (cmb_reader_line_has(&reader, *separator))
                found = *separator;
        }
    }
    return found;
}

static grid_survey survey_file(cmb_pattern_reader reader)
{
    char separator = find_separator(reader);
    grid_survey s = survey_split(reader, separator);

    if (separator && (s.rows == 0 || (s.has_drawn_runs && !s.has_dead) ||
                      (separator == ' ' && s.only_live && !s.names_coordinates)))
        s = survey_split(reader, 0);
    s.may_be_spaced =
        separator == ' ' && !s.separator && !s.has_dead && s.uses_columns[0] != s.uses_columns[1];
    return s;
}

bool cmb_looks_like_grid(cmb_pattern_reader reader)
{
    grid_survey s = survey_file(reader);

    return s.starts_well || (s.rows > 1 && !s.has_strays);
}

static int count_marks(const grid_survey *s, const char *marks)
{
    int count = 0;

    for (; *marks; marks++)
        count += s->marks[(unsigned char)*marks];
    return count;
}

static bool has_many_states(const grid_survey *s)
{
    return !s->separator && count_marks(s, "23456789") > 0;
}

/* Where dead cells are written out, an empty line in a table cannot be a row of them. */
static bool skips_empty_rows(const grid_survey *s)
{
    return s->separator && s->has_dead;
}

static bool refuse(const cmb_pattern_reader *reader, const char *doubt, const char *remedy)
{
    cmb_fail_at(reader->diags, reader->source, SIZE_MAX, "the pattern is ambiguous: %s", doubt);
    return cmb_hint(reader->diags, "%s", remedy);
}

static bool check_one_reading(const cmb_pattern_reader *reader, const grid_survey *s)
{
    static const char draw_the_dead[] = "write every dead cell as '.' and every live cell as 'O'";
    bool double_spaced = s->rows > 2 && s->gaps == s->rows - 1;

    if (s->only_pairs && s->separator && (!s->repeats_a_pair || count_marks(s, "23456789")))
        return refuse(reader, "each line may be a cell's coordinates, or a row of two cells",
                      "for coordinates add the first line '#Life 1.06'; for rows add a column of zeros");
    if (s->separator && (s->counts_across || s->counts_down))
        return refuse(reader, "its first row or column counts up, so it may be labels or cells",
                      "remove the labels, or else put a row and a column of zeros first");
    if (s->may_be_spaced)
        return refuse(reader, "its spaces may be dead cells, or only stand between cells", draw_the_dead);
    if (s->has_dead && s->ragged && s->unevenly_indented && (!s->separator || s->separator == ' '))
        return refuse(reader, "the blanks before its rows may be dead cells or indentation", draw_the_dead);
    if (skips_empty_rows(s) ? s->gaps && !double_spaced : double_spaced)
        return refuse(reader, "its empty lines may be rows of dead cells, or only spacing",
                      "remove them, or write their dead cells out");
    if (s->marks['.'] && s->marks['0'])
        return refuse(reader, "it has both '.' and the digit 0, which may stand for 'O'", draw_the_dead);
    if (!s->has_dead && !has_many_states(s) && count_marks(s, CMB_LIVE_MARKS) > 1)
        return refuse(reader, "it has two marks for live cells and none for dead ones", draw_the_dead);
    return true;
}

static bool refuse_field(cmb_pattern_reader *reader, const cmb_row_field *f, const char *wanted)
{
    reader->at = f->text;
    if (f->length == 1)
        cmb_reader_unexpected(reader, "a row of cells");
    else
        cmb_reader_fail(reader, "expected %s, not '%.*s'", wanted, (int)CMB_MIN(f->length, 40), f->text);
    return cmb_hint(reader->diags,
                    "a pattern is RLE, rows of '.' and 'O', a table, Life 1.05 or 1.06, dblife, "
                    "macrocell or MCell; comments start with ! or #");
}

/* x and y, and after them a state if the table has that column. */
static bool read_listed_cell(cmb_pattern_reader *reader, const grid_survey *s)
{
    int64_t values[3] = {0, 0, 1}, count = 0;

    for (cmb_row_field f = {0}; cmb_row_field_next(&f, reader, s->separator); count++) {
        bool is_coordinate = count < 2 && cmb_row_field_number(&f, &values[count]) &&
                             CMB_MAX(values[count], -(values[count] + 1)) < CMB_LIMIT_PATTERN_COORDINATE;

        values[2] = count == 2 ? cmb_row_field_state(&f, false) : values[2];
        if (f.column != count || (!is_coordinate && (count != 2 || values[2] < 0)))
            return refuse_field(reader, &f, "two coordinates below 2^58 and at most a state");
    }
    if (count == 1)
        return cmb_reader_fail(reader, "expected two coordinates");
    return count == 0 || values[2] == 0 ||
           cmb_reader_put(reader, values[s->y_comes_first], values[!s->y_comes_first], 1, (uint8_t)values[2]);
}

/* Where a drawing has marks for dead cells, the blanks before its rows are indentation. */
static bool read_row(cmb_pattern_reader *reader, const grid_survey *s, int64_t y, bool *is_empty)
{
    cmb_rect *frame = &reader->pattern->frame;
    bool many_states = has_many_states(s);
    int64_t count = 0, first = 0;

    for (cmb_row_field f = {0}; cmb_row_field_next(&f, reader, s->separator); count++) {
        int state = cmb_row_field_state(&f, many_states);

        first = count ? first : f.column;
        int64_t x = s->has_dead && !s->separator ? count : f.column;

        reader->at = f.text;
        if (state < 0)
            return refuse_field(reader, &f, "a cell's state");
        if (s->has_dead && f.column != first + count)
            return cmb_reader_fail(reader, "the pattern is ambiguous: the gap before this cell may be a dead "
                                           "cell, or only a separator");
        if (state && !cmb_reader_put(reader, x, y, 1, (uint8_t)state))
            return false;
        frame->width = CMB_MAX(frame->width, x + 1);
        frame->height = y + 1;
    }
    *is_empty = count == 0;
    return true;
}

bool cmb_read_grid(cmb_pattern_reader *reader)
{
    grid_survey s = survey_file(*reader);
    bool lists_cells = s.names_coordinates || (s.separator && s.only_pairs && !s.only_digits);
    bool is_damaged = s.has_strays && !has_many_states(&s); /* reading will say where */
    bool ok = lists_cells || is_damaged || check_one_reading(reader, &s), is_empty = false;

    *reader = s.start;
    for (int64_t y = 0; ok && cmb_reader_next_row(reader); y += !is_empty || (y > 0 && !skips_empty_rows(&s)))
        ok = lists_cells ? read_listed_cell(reader, &s) : read_row(reader, &s, y, &is_empty);
    return ok;
}
