/* Drives `combsim` through a pseudo-terminal. Each function fails the test on error. */
#ifndef TESTS_PTY_H
#define TESTS_PTY_H

#include <sys/types.h>
#include <termios.h>

#include "support/screen.h"

#define PTY_UP "\033OA"
#define PTY_DOWN "\033OB"
#define PTY_RIGHT "\033OC"
#define PTY_LEFT "\033OD"

typedef struct pty {
    pid_t child;
    int master, slave;
    struct termios modes; /* before the program started */
    screen screen;
    cmb_text output; /* every byte so far */
    size_t shown;    /* how many of them the screen has taken */
} pty;

/* `arguments` is shell text for what follows the program's name: "watch life --gens 3". */
void pty_start(pty *terminal, const char *arguments);
void pty_type(pty *terminal, const char *keys);
/* Waits until the text is on the screen. */
void pty_expect(pty *terminal, const char *text);
/* Waits until that row has the text from that column on. */
void pty_expect_at(pty *terminal, int row, int column, const char *text);
/* Waits for the program to end, checks that it has restored the terminal, and frees all but the screen.
 * Returns the exit status, or 128 plus the signal. */
int pty_finish(pty *terminal);

#endif
