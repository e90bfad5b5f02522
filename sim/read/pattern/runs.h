/* Rows of counted cells, such as "3A.B$", as RLE and MCell files hold them. */
#ifndef CMB_READ_PATTERN_RUNS_H
#define CMB_READ_PATTERN_RUNS_H

#include "read/pattern/reader.h"

typedef struct cmb_runs {
    const char *format_name;
    /* The state at the reader's place, or -1. It leaves the reader at the state's last character. */
    int (*read_state)(cmb_pattern_reader *reader);
    char dead, live; /* unless 0, the letters of states 0 and 1 in any context */
    bool started, ended;
    int64_t x, y;  /* from the first cell */
    int64_t count; /* being read; it may go on in the next line */
} cmb_runs;

/* Reads the rest of the line. The first cell of all lies at (left, top). */
bool cmb_read_runs(cmb_pattern_reader *reader, cmb_runs *runs, int64_t left, int64_t top);
/* At the end of the text: fails if a count still waits for its state. */
bool cmb_finish_runs(cmb_pattern_reader *reader, const cmb_runs *runs);

bool cmb_is_state_letter(char c);
/* A dot is 0 and A to X are 1 to 24. A prefix adds 24, and each later letter of the alphabet 24 more. */
int cmb_read_lettered_state(cmb_pattern_reader *reader, char first_prefix);

#endif
