/* `combsim play`, driven through a pseudo-terminal of 80 x 24. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/pty.h"
#include "support/support.h"

static void a_level_is_won_and_the_next_one_opens(void **state)
{
    pty terminal;

    (void)state;
    pty_start(&terminal, "play 2");
    pty_expect(&terminal, "turn 1 of 4, 1 cell left, target alive 0 of 3");
    pty_expect_at(&terminal, 5, 2, " . . .████ .");
    pty_expect_at(&terminal, 6, 2, " . . . .() .");
    pty_type(&terminal, "h");
    pty_expect(&terminal, "Hint: bring 3,3 to life.");
    pty_expect_at(&terminal, 6, 8, "?\?()");
    pty_type(&terminal, PTY_RIGHT PTY_RIGHT PTY_RIGHT PTY_DOWN PTY_DOWN PTY_DOWN " " PTY_LEFT " ");
    pty_expect(&terminal, "Only 1 cell a turn.");
    pty_expect_at(&terminal, 6, 6, "[]++()");
    pty_type(&terminal, "\r");
    pty_expect(&terminal, "turn 2 of 4, 1 cell left, target alive 1 of 3");
    pty_type(&terminal, "\r\r");
    pty_expect(&terminal, "won in 3 turns");
    pty_type(&terminal, "n");
    pty_expect(&terminal, "Level 3 of");
    pty_type(&terminal, "q");
    assert_int_equal(pty_finish(&terminal), 0);
}

static void a_lost_game_can_be_undone_or_restarted(void **state)
{
    pty terminal;

    (void)state;
    pty_start(&terminal, "play 2");
    pty_expect(&terminal, "turn 1 of 4");
    pty_type(&terminal, "\r\r");
    pty_expect(&terminal, "lost");
    pty_type(&terminal, "u");
    pty_expect(&terminal, "turn 2 of 4");
    pty_expect_at(&terminal, 5, 2, " . . . . . .");
    pty_type(&terminal, "r");
    pty_expect(&terminal, "turn 1 of 4");
    pty_expect_at(&terminal, 5, 2, " . . .████ .");
    pty_type(&terminal, "\003");
    assert_int_equal(pty_finish(&terminal), 130);
}

static void a_levels_text_stays_text(void **state)
{
    static const char level[] = "return { format = 1, name = 'a\\27]0;title\\7b', text = '\\27[2J<b>',"
                                " cells = 1, turns = 3, board = { '.x.' } }";
    char path[] = "/tmp/combsim-level-XXXXXX", arguments[100];
    int file = mkstemp(path);
    pty terminal;

    (void)state;
    assert_int_equal(write(file, level, strlen(level)), strlen(level));
    close(file);
    snprintf(arguments, sizeof arguments, "play %s", path);
    pty_start(&terminal, arguments);
    pty_expect(&terminal, "]0;title\\x07b");
    pty_expect(&terminal, "[2J<b>");
    unlink(path);
    pty_type(&terminal, "q");
    assert_int_equal(pty_finish(&terminal), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_is_won_and_the_next_one_opens),
        cmocka_unit_test(a_lost_game_can_be_undone_or_restarted),
        cmocka_unit_test(a_levels_text_stays_text),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
