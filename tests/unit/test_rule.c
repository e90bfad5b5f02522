/* The spellings of rules and of bounded grids. */
#include "support/cells.h"

static void spellings_give_one_name(void **state)
{
    static const char *const rows[][3] = {
        {"B3/S23", "B3/S23", "B3/S23"},
        {"b3s23", "B3/S23", "B3/S23"},
        {"23/3", "B3/S23", "B3/S23"},
        {"S32/B3", "B3/S23", "B3/S23"},
        {" B3_S23 :t8,8", "B3/S23", "B3/S23"},
        {"life", "B3/S23", "B3/S23"},
        {"B234", "B234/S", "B234/S"},
        {"/2", "B2/S", "B2/S"},
        {"23/", "B/S23", "B/S23"},
        {"B3/23", "B3/S23", "B3/S23"},
        {"b2/s34h", "B2/S34H", "B2/S34H"},
        {"012/13V", "B13/S012V", "B13/S012V"},
        {"/2/3", "B2/S/C3", "/2/3"},
        {"B2/S345/4", "B2/S345/C4", "345/2/4"},
        {"g4b2s345", "B2/S345/C4", "345/2/4"},
        {"B2/S3/C256H", "B2/S3/C256H", "3/2/256H"},
        {"23/3/2", "B3/S23", "B3/S23"},
        {"WIREWORLD", "WireWorld", "WireWorld"},
        {"ant:R1>1,L1>0", "ant:RL", "Langtons-Ant"},
        {"Langtons-Ant:P9,9", "ant:RL", "Langtons-Ant"},
        {"LangtonsAnt_LLRR", "ant:LLRR", "LangtonsAnt_LLRR"},
        {"ANT:r2l:T5,5", "ant:R2,L", "ant:R2,L"},
        {"ant:N>2,U3,L>1", "ant:N>2,U3,L>1", "ant:N>2,U3,L>1"},
    };

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        cmb_rule rule = rule_named(rows[i][0]);
        cmb_text name = {0}, golly = {0};

        cmb_rule_put_name(&name, &rule);
        cmb_rule_put_golly_name(&golly, &rule);
        assert_string_equal(name.items, rows[i][1]);
        assert_string_equal(golly.items, rows[i][2]);
        cmb_rule again = rule_named(golly.items);

        assert_true(cmb_rule_equal(&rule, &again));
        cmb_text_free(&name);
        cmb_text_free(&golly);
    }
}

static void bad_rules_say_why(void **state)
{
    static const char *const rows[][2] = {
        {"", "not a rule"},
        {"23", "not a rule"},
        {"B9/S23", "more neighbours"},
        {"B5/S2V", "more neighbours"},
        {"B2-a/S12", "not a totalistic rule"},
        {"B3/S23/B4", "not a totalistic rule"},
        {"1/2/3/4", "not a totalistic rule"},
        {"LifeHistory", "not a totalistic rule"},
        {"B2/S/C257", "2 to 256 states"},
        {"B2/S/C99999999999999999999", "2 to 256 states"},
        {"ant:", "needs a turn"},
        {"ant:RX", "R, L, U or N"},
        {"ant:R>2,L", "no turn for"},
        {"ant:R>,L", "must be followed"},
        {"ant:R65,L", "stride"},
        {"ant:RLRLRLRLRLRLRLRLRLRLRLRLRLRLRLRLR", "32 colours"},
    };
    cmb_diags diags = {0};
    cmb_rule rule;

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        assert_false(cmb_rule_parse(&rule, rows[i][0], NULL, &diags));
        expect_error(&diags, rows[i][1]);
    }
}

static void only_planes_and_plain_tori_are_grids(void **state)
{
    static const char *const refused[] = {"B3/S23:T8+1,8", "B3/S23:T8,8-2", "B3/S23:K8*,8",      "B3/S23:S8",
                                          "B3/S23:T0,8",   "B3/S23:T8,8x",  "ant:RL:P99999999,2"};
    cmb_grid grid;

    (void)state;
    assert_true(cmb_rule_parse_grid(&grid, "b3/s23:t30,20", NULL, NULL));
    assert_true(grid.width == 30 && grid.height == 20 && grid.edge == CMB_EDGE_WRAP);
    assert_true(cmb_rule_parse_grid(&grid, "ant:RL:P7", NULL, NULL));
    assert_true(grid.width == 7 && grid.height == 7 && grid.edge == CMB_EDGE_DEAD);
    assert_true(cmb_rule_parse_grid(&grid, "ant:RL", NULL, NULL));
    assert_int_equal(grid.width, 0);
    for (size_t i = 0; i < CMB_COUNT(refused); i++)
        assert_false(cmb_rule_parse_grid(&grid, refused[i], NULL, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_give_one_name),
        cmocka_unit_test(bad_rules_say_why),
        cmocka_unit_test(only_planes_and_plain_tori_are_grids),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
