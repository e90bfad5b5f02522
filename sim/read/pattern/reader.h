/* What the readers of the pattern formats share. */
#ifndef CMB_READ_PATTERN_READER_H
#define CMB_READ_PATTERN_READER_H

#include "read/pattern.h"

typedef struct cmb_pattern_reader {
    cmb_pattern *pattern;
    const cmb_source *source;
    cmb_diags *diags;
    const char *line, *at, *end; /* the line in hand without trailing spaces, and the place in it */
    const char *next_line;
    bool is_odd;       /* the generation that the file gives */
    bool hash_is_live; /* "##." is a row of cells, and no comment */
    cmb_chunk chunk;   /* the one last written to */
} cmb_pattern_reader;

/* Moves to the next line's first character that is not a space. False at the end of the text. */
bool cmb_reader_next_line(cmb_pattern_reader *reader);
/* The same, past comments. One that names a rule gives it to the pattern, if there is one. */
bool cmb_reader_next_row(cmb_pattern_reader *reader);
/* Both look from the reader's place on. */
bool cmb_reader_line_has(const cmb_pattern_reader *reader, char c);
bool cmb_reader_line_is_all(const cmb_pattern_reader *reader, const char *characters);
/* Skips spaces, then takes the word if it is next, in any case. */
bool cmb_reader_accept(cmb_pattern_reader *reader, const char *word);
/* Skips spaces and reads a number, or fails saying that `what` was expected. */
bool cmb_reader_number(cmb_pattern_reader *reader, const char *what, int64_t *number);
/* Takes the rest of the line as the rule. */
void cmb_reader_take_rule(cmb_pattern_reader *reader);
/* Notes whether the number here is odd. It may have any length, and commas. */
void cmb_reader_take_generation(cmb_pattern_reader *reader);
/* Sets `count` cells from (x, y) eastward. */
bool cmb_reader_put(cmb_pattern_reader *reader, int64_t x, int64_t y, int64_t count, uint8_t state);
/* The same for cells of states 0 and 1, none of which has been set before. */
bool cmb_reader_put_row(cmb_pattern_reader *reader, int64_t x, int64_t y, const uint8_t *cells,
                        int64_t count);
/* Both report at the reader's place and return false. */
bool cmb_reader_fail(cmb_pattern_reader *reader, const char *format, ...) CMB_PRINTF(2, 3);
bool cmb_reader_unexpected(cmb_pattern_reader *reader, const char *format_name);

#define CMB_HASH_ROW "#._-0 \t,;|"

/* Each starts before the first line. */
bool cmb_looks_like_grid(cmb_pattern_reader reader);
bool cmb_looks_like_dblife(cmb_pattern_reader reader);
bool cmb_read_rle(cmb_pattern_reader *reader);
bool cmb_read_grid(cmb_pattern_reader *reader);
bool cmb_read_dblife(cmb_pattern_reader *reader);
bool cmb_read_life_1(cmb_pattern_reader *reader);
bool cmb_read_macrocell(cmb_pattern_reader *reader);
bool cmb_read_mcell(cmb_pattern_reader *reader);

#endif
