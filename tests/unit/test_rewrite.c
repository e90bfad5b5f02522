/* Changing a netlist's text from a schematic. */
#include "base/source.h"
#include "read/rewrite.h"
#include "support/support.h"

#define HEAD "# mine\ncell c\n  wire out, w # two\n"
#define BORN "  born: B == 2 -> A = 1   in w@(1, 0), out   out out note \"a # b\" # why\n"
#define LAMP "  lamp A > 0 block 2 x 2\n"
#define STATE "  state alive = A on out\n"
#define HOLD "  hold\n    born: A == A -> A = alive\n  end\n"
#define CELL HEAD BORN LAMP STATE HOLD "end"

static void only_the_statement_changes(void **state)
{
    static const struct {
        const char *before;
        cmb_rewrite change;
        const char *after;
    } rows[] = {
        {CELL, {CMB_ADD_WIRE, 0, "a b", NULL}, HEAD "  wire \"a b\"\n" BORN LAMP STATE HOLD "end"},
        {CELL, {CMB_ADD_UNIT, 0, "x", "A + 1 -> B"}, HEAD BORN LAMP "  x: A + 1 -> B\n" STATE HOLD "end"},
        {CELL, {CMB_DELETE_UNIT, 1, NULL, NULL}, HEAD LAMP STATE "  hold\n  end\nend"},
        {CELL, {CMB_DELETE_UNIT, 4, NULL, NULL}, HEAD BORN STATE HOLD "end"},
        {CELL,
         {CMB_SET_INPUTS, 3, NULL, "w@n"},
         HEAD BORN "  lamp A > 0   in w@n block 2 x 2\n" STATE HOLD "end"},
        {CELL,
         {CMB_SET_INPUTS, 1, NULL, ""},
         HEAD "  born: B == 2 -> A = 1   out out note \"a # b\" # why\n" LAMP STATE HOLD "end"},
        {"wire w\nA + 1 -> A in w # c",
         {CMB_SET_OUTPUTS, 1, NULL, "w"},
         "wire w\nA + 1 -> A in w   out w # c"},
        {"wire w\r\nA + \\\r\n 1 -> A out w\r\n",
         {CMB_SET_FORMULA, 1, NULL, "B * 2 -> C"},
         "wire w\r\nB * 2 -> C out w\r\n"},
        {"", {CMB_ADD_WIRE, 0, "w", NULL}, "wire w\n"},
        {"# a comment", {CMB_ADD_UNIT, 0, "p", "pole"}, "# a comment\np: pole\n"},
        {"circuit\nend\n", {CMB_ADD_WIRE, 0, "w", NULL}, "circuit\n  wire w\nend\n"},
        {"pole\nwire v\n", {CMB_ADD_WIRE, 0, "w", NULL}, "wire w\npole\nwire v\n"},
    };

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        cmb_source source = cmb_source_of("text", rows[i].before);
        cmb_rewrite change = rows[i].change;
        cmb_diags diags = {0};
        cmb_text out = {0};

        expect_ok(cmb_netlist_rewrite(&out, &source, &change, &diags), &diags);
        assert_string_equal(out.items, rows[i].after);
        cmb_text_free(&out);
    }
}

static void shared_lines_and_bad_results_are_refused(void **state)
{
    static const struct {
        const char *before;
        cmb_rewrite change;
        const char *error;
    } rows[] = {
        {"for i in 1 .. 3\npole\nend", {CMB_DELETE_UNIT, 2, NULL, NULL}, "a loop makes 3 units"},
        {"module m()\npole\nend\nx: m()", {CMB_DELETE_UNIT, 1, NULL, NULL}, "comes from a module"},
        {CELL, {CMB_DELETE_UNIT, 9, NULL, NULL}, "no unit #9"},
        {CELL, {CMB_SET_INPUTS, 1, NULL, "nothing"}, "no wire named"},
        {CELL, {CMB_ADD_WIRE, 0, "w", NULL}, "already a wire"},
        {CELL, {CMB_SET_FORMULA, 1, NULL, "pole\npole"}, "one line"},
    };

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        cmb_source source = cmb_source_of("text", rows[i].before);
        cmb_rewrite change = rows[i].change;
        cmb_diags diags = {0};
        cmb_text out = {0};

        assert_false(cmb_netlist_rewrite(&out, &source, &change, &diags));
        expect_error(&diags, rows[i].error);
        cmb_text_free(&out);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_statement_changes),
        cmocka_unit_test(shared_lines_and_bad_results_are_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
