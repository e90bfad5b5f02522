/* A program on the far side of a pseudo-terminal. */
#include "support/pty.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support/support.h"

/* Only so that a broken program cannot hang the tests. */
enum { PATIENCE_SECONDS = 20 };

static _Noreturn void become_program(const pty *terminal, const char *command)
{
    setsid();
    ioctl(terminal->slave, TIOCSCTTY, 0);
    for (int stream = 0; stream < 3; stream++)
        dup2(terminal->slave, stream);
    execl("/bin/sh", "sh", "-c", command, (char *)NULL);
    _exit(127);
}

void pty_start(pty *terminal, const char *arguments)
{
    *terminal = (pty){.master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)};
    if (terminal->master < 0)
        skip_for_lack_of("pseudo-terminals");
    char *command = cmb_format("unset LINES COLUMNS NO_COLOR; export TERM=xterm-256color LC_ALL=C.UTF-8; "
                               "exec \"${BUILD:-build}/combsim\" %s",
                               arguments);

    screen_init(&terminal->screen);
    assert_true(grantpt(terminal->master) == 0 && unlockpt(terminal->master) == 0);
    terminal->slave = open(ptsname(terminal->master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_int_equal(tcgetattr(terminal->slave, &terminal->modes), 0);
    assert_int_equal(ioctl(terminal->slave, TIOCSWINSZ, &(struct winsize){SCREEN_ROWS, SCREEN_COLUMNS, 0, 0}),
                     0);
    terminal->child = fork();
    assert_true(terminal->child >= 0);
    if (terminal->child == 0)
        become_program(terminal, command);
    free(command);
}

void pty_type(pty *terminal, const char *keys)
{
    assert_int_equal(write(terminal->master, keys, strlen(keys)), strlen(keys));
}

/* Whether anything came within a moment. */
static bool read_output(pty *terminal)
{
    struct pollfd master = {.fd = terminal->master, .events = POLLIN};
    char bytes[4096];
    ssize_t size = poll(&master, 1, 20) > 0 ? read(terminal->master, bytes, sizeof bytes) : 0;

    if (size <= 0)
        return false;
    cmb_text_append(&terminal->output, bytes, (size_t)size);
    terminal->shown += screen_feed(&terminal->screen, terminal->output.items + terminal->shown,
                                   terminal->output.count - terminal->shown);
    return true;
}

static void give_up_after(pty *terminal, time_t start, const char *awaited)
{
    cmb_text text = {0};

    if (time(NULL) - start < PATIENCE_SECONDS)
        return;
    kill(terminal->child, SIGKILL);
    screen_put_text(&terminal->screen, &text);
    fprintf(stderr, "%s", cmb_text_string(&text));
    fail_msg("waited in vain for %s", awaited);
}

void pty_expect(pty *terminal, const char *text)
{
    cmb_text shown = {0};

    for (time_t start = time(NULL);; read_output(terminal)) {
        cmb_text_clear(&shown);
        screen_put_text(&terminal->screen, &shown);
        if (strstr(cmb_text_string(&shown), text))
            break;
        give_up_after(terminal, start, text);
    }
    cmb_text_free(&shown);
}

static bool shows_at(const screen *s, int row, int column, const char *text)
{
    for (; *text && column < SCREEN_COLUMNS; column++) {
        const char *character = s->cells[row][column].text[0] ? s->cells[row][column].text : " ";

        if (strncmp(text, character, strlen(character)) != 0)
            return false;
        text += strlen(character);
    }
    return *text == '\0';
}

void pty_expect_at(pty *terminal, int row, int column, const char *text)
{
    for (time_t start = time(NULL); !shows_at(&terminal->screen, row, column, text); read_output(terminal))
        give_up_after(terminal, start, text);
}

int pty_finish(pty *terminal)
{
    struct termios modes;
    int status;

    for (time_t start = time(NULL); waitpid(terminal->child, &status, WNOHANG) == 0; read_output(terminal))
        give_up_after(terminal, start, "the program to end");
    while (read_output(terminal))
        continue;
    assert_int_equal(tcgetattr(terminal->master, &modes), 0);
    close(terminal->master);
    close(terminal->slave);
    cmb_text_free(&terminal->output);
    assert_int_equal(modes.c_lflag, terminal->modes.c_lflag);
    assert_int_equal(modes.c_iflag, terminal->modes.c_iflag);
    assert_int_equal(modes.c_oflag, terminal->modes.c_oflag);
    assert_false(terminal->screen.alternate);
    assert_false(terminal->screen.cursor_hidden);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
