/* A full-screen view in the terminal: pixels in half-block characters, lines of text, and keys. */
#ifndef COMBSIM_TERMINAL_H
#define COMBSIM_TERMINAL_H

#include "view/frame.h"

/* A key is one of these, or an ASCII character. */
enum {
    CLI_KEY_NONE = -1, /* time ran out, or the screen needs drawing again */
    CLI_KEY_ENTER = '\n',
    CLI_KEY_ESCAPE = 27,
    CLI_KEY_UP = 256,
    CLI_KEY_DOWN,
    CLI_KEY_LEFT,
    CLI_KEY_RIGHT,
    CLI_KEY_HANG_UP, /* Ctrl-C, a signal to end, or the terminal has gone: close it and leave */
};

typedef enum cli_text_style { CLI_TEXT_PLAIN, CLI_TEXT_BAR, CLI_TEXT_FAINT } cli_text_style;

/* Takes over the screen, or says why not. There is one terminal, so there is no handle. */
bool cli_terminal_open(cmb_diags *diags);
/* Puts the terminal back as it was. If a signal other than Ctrl-C's came meanwhile, it now takes effect.
 * Returns whether Ctrl-C was pressed. */
bool cli_terminal_close(void);

/* In characters. Each is one pixel wide and two high. */
int cli_terminal_columns(void);
int cli_terminal_rows(void);

/* Drawing shows at the next cli_terminal_key(). Whatever lies off the screen is cut. */
void cli_terminal_clear(void);
/* Each of the frame's pixels becomes a square of `scale`. A terminal without colours shows those that
 * are neither the palette's ground nor its floor. */
void cli_terminal_put_frame(int row, int column, const cmb_frame *frame, int scale,
                            const cmb_palette *palette);
/* Fills the rest of the row. The text may be anybody's. */
void cli_terminal_put_text(int row, int column, cli_text_style style, const char *text);

/* Waits for a key for at most this many seconds, or without end if that is negative. */
int cli_terminal_key(double seconds);

#endif
