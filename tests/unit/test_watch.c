/* `combsim watch`, driven through a pseudo-terminal of 80 x 24. */
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/output.h"
#include "support/pty.h"
#include "support/support.h"

/* The board fills the screen above the two rows of text, at a pixel a cell. */
#define BLINKER "life --grid 80x44 --pattern blinker.cells --at 10,5"

static char folder[] = "/tmp/combsim-watch-XXXXXX";
static const char *const files[][2] = {
    {"blinker.cells", "OOO\n"},
    {"column.cells", "O\n.\nO\n.\nO\n"},
    {"lamps.net", "circuit \"<b>\\x1b[2J\\x1b]0;title\\x07\"\n"
                  "  wire w\n"
                  "  constant signal-red = 1, A = 1 out w\n"
                  "  lamp A > 0 colors in w at 0.5, 0.5\n"
                  "  lamp A > 1 in w at 79.5, 43.5\n"
                  "end\n"},
};

static int make_files(void **state)
{
    char *build = realpath(getenv("BUILD") ? getenv("BUILD") : "build", NULL);
    bool ok = build && setenv("BUILD", build, 1) == 0 && mkdtemp(folder) && chdir(folder) == 0;

    (void)state;
    free(build);
    for (size_t i = 0; ok && i < CMB_COUNT(files); i++)
        ok = cmb_write_file(files[i][0], files[i][1], strlen(files[i][1]), NULL);
    return !ok;
}

static int remove_files(void **state)
{
    (void)state;
    for (size_t i = 0; i < CMB_COUNT(files); i++)
        unlink(files[i][0]);
    return rmdir(folder);
}

static void steps_by_generation_and_by_tick(void **state)
{
    pty terminal;

    (void)state;
    pty_start(&terminal, "watch " BLINKER " --paused");
    pty_expect(&terminal, "generation 0, population 3, tick 0 | 15/s paused");
    pty_expect_at(&terminal, 2, 9, " ▄▄▄ ");
    assert_true(terminal.screen.alternate);
    assert_int_not_equal(terminal.screen.cells[2][10].ink, terminal.screen.cells[2][10].paper);
    pty_type(&terminal, "n");
    pty_expect(&terminal, "generation 1, population 3, tick 2");
    pty_expect_at(&terminal, 2, 9, "  █  ");
    pty_expect_at(&terminal, 3, 9, "  ▀  ");
    pty_type(&terminal, "t");
    pty_expect(&terminal, "tick 3");
    pty_type(&terminal, "n");
    pty_expect(&terminal, "generation 2, population 3, tick 4");
    pty_type(&terminal, "q");
    assert_int_equal(pty_finish(&terminal), 0);
}

static void pans_zooms_and_changes_speed(void **state)
{
    pty terminal;

    (void)state;
    pty_start(&terminal, "watch " BLINKER " --paused");
    pty_expect(&terminal, "paused");
    pty_type(&terminal, PTY_LEFT PTY_UP "++-");
    pty_expect_at(&terminal, 6, 17, " ▄▄▄ ");
    pty_expect(&terminal, "30/s paused");
    pty_type(&terminal, "o");
    pty_expect(&terminal, "1:2");
    pty_type(&terminal, "f");
    pty_expect_at(&terminal, 2, 9, " ▄▄▄ ");
    pty_type(&terminal, "q");
    assert_int_equal(pty_finish(&terminal), 0);
}

static void plays_to_its_end_after_a_pause(void **state)
{
    pty terminal;

    (void)state;
    pty_start(&terminal, "watch " BLINKER " --paused --gens 3");
    pty_expect(&terminal, "paused");
    pty_type(&terminal, " ");
    pty_expect(&terminal, "generation 3, population 3, tick 6");
    assert_int_equal(pty_finish(&terminal), 0);
}

static void restores_the_terminal_however_it_is_ended(void **state)
{
    pty terminal;

    (void)state;
    pty_start(&terminal, "watch " BLINKER);
    pty_expect(&terminal, "generation");
    pty_type(&terminal, "\003");
    assert_int_equal(pty_finish(&terminal), 130);

    pty_start(&terminal, "watch " BLINKER " --paused");
    pty_expect(&terminal, "generation");
    kill(terminal.child, SIGTERM);
    assert_int_equal(pty_finish(&terminal), 128 + SIGTERM);
}

static void shows_lamps_in_colour_and_a_label_as_text(void **state)
{
    enum { XTERM_RED = 196 };
    pty terminal;

    (void)state;
    pty_start(&terminal, "watch - --paused < lamps.net");
    pty_expect(&terminal, "<b>\\x1B[2J\\x1B]0;title\\x07");
    pty_type(&terminal, "nn");
    pty_expect(&terminal, "tick 2");
    pty_expect_at(&terminal, 0, 0, "▀ ");
    assert_int_equal(terminal.screen.cells[0][0].ink, XTERM_RED);
    assert_null(strstr(cmb_text_string(&terminal.output), "\033]0"));
    pty_type(&terminal, "q");
    assert_int_equal(pty_finish(&terminal), 0);
}

static void slants_a_hexagonal_board(void **state)
{
    pty terminal;

    (void)state;
    pty_start(&terminal, "watch B2/S34H --grid 58x44 --pattern column.cells --at 10,0 --paused");
    pty_expect(&terminal, "paused");
    /* The top row is the furthest right, by half the height, and every second row is a cell further left. */
    pty_expect_at(&terminal, 0, 28, "    ▀ ");
    pty_expect_at(&terminal, 1, 28, "   ▀  ");
    pty_expect_at(&terminal, 2, 28, "  ▀   ");
    pty_type(&terminal, "q");
    assert_int_equal(pty_finish(&terminal), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_by_generation_and_by_tick),
        cmocka_unit_test(pans_zooms_and_changes_speed),
        cmocka_unit_test(slants_a_hexagonal_board),
        cmocka_unit_test(plays_to_its_end_after_a_pause),
        cmocka_unit_test(restores_the_terminal_however_it_is_ended),
        cmocka_unit_test(shows_lamps_in_colour_and_a_label_as_text),
    };

    return cmocka_run_group_tests(tests, make_files, remove_files);
}
