/* Enough of an xterm to know what ncurses has put on the screen. */
#ifndef TESTS_SCREEN_H
#define TESTS_SCREEN_H

#include "base/text.h"

enum { SCREEN_COLUMNS = 80, SCREEN_ROWS = 24, SCREEN_DEFAULT_COLOR = -1 };

typedef struct screen_cell {
    char text[5]; /* one UTF-8 character; empty for a blank */
    int ink, paper;
} screen_cell;

typedef struct screen {
    screen_cell cells[SCREEN_ROWS][SCREEN_COLUMNS], pen;
    int row, column;
    int top, bottom; /* the rows that scroll */
    bool alternate, cursor_hidden;
} screen;

void screen_init(screen *s);
/* Returns how many bytes it took. An unfinished sequence at the end is left for the next call. */
size_t screen_feed(screen *s, const char *bytes, size_t size);
/* Appends the rows, each at full width and ending in a newline. */
void screen_put_text(const screen *s, cmb_text *out);

#endif
