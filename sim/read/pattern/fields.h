/* A line of a drawing or a table, split into its cells. */
#ifndef CMB_READ_PATTERN_FIELDS_H
#define CMB_READ_PATTERN_FIELDS_H

#include "read/pattern/reader.h"

#define CMB_LIVE_MARKS "O*oXx@#1"
#define CMB_DEAD_MARKS "._-0"

/* One cell's text, without the blanks and quotes around it. */
typedef struct cmb_row_field {
    const char *text, *next;
    size_t length;
    int64_t column;
} cmb_row_field;

/* Moves from all zeros to each field of the reader's line that is not empty. A drawing's separator is 0. */
bool cmb_row_field_next(cmb_row_field *field, const cmb_pattern_reader *reader, char separator);
/* In any case. */
bool cmb_row_field_is(const cmb_row_field *field, const char *word);
/* A whole number, which may be written as 1.0 or 1.00e+00. Leading zeros are a drawing's, so not these. */
bool cmb_row_field_number(const cmb_row_field *field, int64_t *number);
/* -1 if it is none. With many states, the small letters follow the digits. */
int cmb_row_field_state(const cmb_row_field *field, bool many_states);

#endif
