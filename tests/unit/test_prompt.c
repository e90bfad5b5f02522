/* `combsim console` on a terminal: completion, history and Ctrl-C. */
#include <stdio.h>

#include "support/pty.h"
#include "support/support.h"

#define CTRL_C "\003"
#define CTRL_D "\004"
#define CTRL_P "\020"

static int make_home(void **state)
{
    static char home[] = "/tmp/combsim-home-XXXXXX";

    *state = home;
    return mkdtemp(home) ? setenv("HOME", home, true) : -1;
}

static int remove_home(void **state)
{
    char *history = cmb_format("%s/.combsim_history", (const char *)*state);

    remove(history);
    free(history);
    return remove(*state);
}

static void start(pty *terminal, const char *arguments)
{
    pty_start(terminal, arguments);
    pty_expect_at(terminal, 1, 0, ">");
}

static void leave(pty *terminal, int prompt_row)
{
    pty_expect_at(terminal, prompt_row, 0, ">");
    pty_type(terminal, CTRL_D);
    assert_int_equal(pty_finish(terminal), 0);
}

static void names_complete_and_lines_are_remembered(void **state)
{
    pty terminal;

    (void)state;
    start(&terminal, "console life --pattern block --grid 2x2");
    pty_type(&terminal, "sim:popu\t() * 1000 + sim:wire('cou\t'):read('B')\n");
    pty_expect(&terminal, "4002");
    leave(&terminal, 3);

    start(&terminal, "console life --grid 2x2");
    pty_type(&terminal, CTRL_P "\n");
    pty_expect_at(&terminal, 2, 0, "-1");
    leave(&terminal, 3);
}

static void ctrl_c_stops_a_run_and_keeps_its_state(void **state)
{
    pty terminal;

    (void)state;
    start(&terminal, "console parts/clock.net");
    pty_type(&terminal, "sim:step(7) print(6 * 7) sim:step(1 << 59)\n");
    pty_expect(&terminal, "42");
    pty_type(&terminal, CTRL_C);
    pty_expect_at(&terminal, 4, 0, "interrupted");
    pty_expect_at(&terminal, 5, 0, ">");
    pty_type(&terminal, "print(sim.tick >= 7) while true do end\n");
    pty_expect_at(&terminal, 6, 0, "true");
    pty_type(&terminal, CTRL_C);
    pty_expect_at(&terminal, 9, 0, ">");
    pty_type(&terminal, "half a line");
    pty_expect(&terminal, "half a line");
    pty_type(&terminal, CTRL_C);
    leave(&terminal, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_complete_and_lines_are_remembered),
        cmocka_unit_test(ctrl_c_stops_a_run_and_keeps_its_state),
    };

    return cmocka_run_group_tests(tests, make_home, remove_home);
}
