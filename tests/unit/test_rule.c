/* The spellings of rules and of bounded grids. */
#include "base/source.h"
#include "cell/generate.h"
#include "read/rule/file.h"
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
        {"B2S34C5", "B2/S34/C5", "34/2/5"},
        {"b2s34c5", "B2/S34c5", "B2/S34c5"},
        {"B2nic/S", "B2cin/S", "B2cin/S"},
        {"B2ceikn_S12", "B2-a/S12", "B2-a/S12"},
        {"B4-qjrtwz/S", "B4aceikny/S", "B4aceikny/S"},
        {"B2aceikn3/S", "B23/S", "B23/S"},
        {"B2-aceikn3/S", "B3/S", "B3/S"},
        {"12-a/3q/5", "B3q/S12-a/C5", "12-a/3q/5"},
        {"MAPgAAAAQ==", "MAPgAAAAQ", "MAPgAAAAQ"},
        {"w110", "W110", "W110"},
        {"r2,c3,m1,s4..9,b5..6,nn:T9,9", "R2,C3,M1,S4..9,B5..6,NN", "R2,C3,M1,S4..9,B5..6,NN"},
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
        {"B3/S23/B4", "births, survivals and states"},
        {"1/2/3/4", "births, survivals and states"},
        {"LifeHistory", "not a rule"},
        {"Banks-I", "not a rule"},
        {"B1a/S", "names no shape"},
        {"B2a/S3H", "all eight neighbours"},
        {"MAPAAAAAAA", "86 characters"},
        {"W111", "odd"},
        {"W256", "up to 255"},
        {"R17,C0,M1,S1..2,B1..2,NM", "limit of 16"},
        {"R1,C0,M1,S1..10,B1..2,NM", "more neighbours"},
        {"R2,C0,M1,S1..2,B1..2,NX", "a square"},
        {"R2,C0,M0,S9..5,B6..8,NM", "the lower one"},
        {"R2,C0,M1,S1..,B1..2,NM", "is written like"},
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

static void an_interrupt_ends_the_work_on_a_table(void **state)
{
    cmb_source source =
        cmb_source_of("Drift.rule", "@RULE Drift\n@TABLE\nn_states:3\n"
                                    "neighborhood:vonNeumann\nsymmetries:none\n0,1,2,0,0,2\n");
    volatile sig_atomic_t interrupt = 0;
    cmb_diags diags = {0};
    cmb_rule rule;

    (void)state;
    assert_true(cmb_rule_read_golly(&rule, &source, &interrupt, NULL));
    interrupt = 1;
    assert_null(cmb_generate_circuit(&rule, CMB_ERA_2_0, &diags));
    expect_error(&diags, "interrupted");
    cmb_rule_free(&rule);
    assert_false(cmb_rule_read_golly(&rule, &source, &interrupt, &diags));
    expect_error(&diags, "Drift.rule: interrupted");
    cmb_rule_free(&rule);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_give_one_name),
        cmocka_unit_test(bad_rules_say_why),
        cmocka_unit_test(only_planes_and_plain_tori_are_grids),
        cmocka_unit_test(an_interrupt_ends_the_work_on_a_table),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
