/* The public C interface. tests/allocation has how it meets a failed allocation. */
#include <string.h>

#include "combsim.h"
#include "support/support.h"

static const char counter[] =
    "wire w\nstep: constant A = 1 out w\nA + 0 -> A in w out w\nstop when A > 50 on w\n";

static void a_circuit_runs_and_takes_edits(void **state)
{
    cmb_simulator *simulator = cmb_simulator_new();
    int32_t value;

    (void)state;
    assert_int_equal(cmb_simulator_load_bytes(simulator, counter, strlen(counter)), CMB_STATUS_OK);
    assert_int_equal(cmb_simulator_run(simulator, 3), CMB_STATUS_OK);
    assert_int_equal(cmb_simulator_edit(simulator, "step", 0, 0, "constant A = 10"), CMB_STATUS_OK);
    assert_int_equal(cmb_simulator_run(simulator, 100), CMB_STATUS_STOPPED);
    assert_int_equal(cmb_simulator_tick(simulator), 8);
    assert_int_equal(cmb_simulator_read(simulator, "w:A", &value), CMB_STATUS_OK);
    assert_int_equal(value, 54);
    cmb_simulator_free(simulator);
}

static void expect_refused(cmb_simulator *simulator, cmb_status status, const char *part)
{
    assert_int_equal(status, CMB_STATUS_ERROR);
    if (!strstr(cmb_simulator_messages(simulator), part))
        fail_msg("no '%s' in: %s", part, cmb_simulator_messages(simulator));
}

static void mistakes_are_errors_that_lose_nothing(void **state)
{
    cmb_simulator *life = cmb_simulator_new();
    int32_t value;
    int cell;

    (void)state;
    expect_refused(life, cmb_simulator_run(life, 1), "no circuit is loaded");
    expect_refused(life, cmb_simulator_set_option(life, "gird", "4x4"), "did you mean 'grid'?");
    assert_int_equal(cmb_simulator_set_option(life, "grid", "9x9"), CMB_STATUS_OK);
    assert_int_equal(cmb_simulator_load(life, "life"), CMB_STATUS_OK);
    assert_int_equal(cmb_simulator_set_cell(life, 4, 4, 1), CMB_STATUS_OK);
    expect_refused(life, cmb_simulator_load(life, "no-such-file"), "cannot read no-such-file");
    expect_refused(life, cmb_simulator_set_cell(life, 9, 0, 1), "not on the grid");
    expect_refused(life, cmb_simulator_set_cell(life, 0, 0, 2), "states are 0 to 1");
    expect_refused(life, cmb_simulator_edit(life, "born", 0, 0, "A + 1 -> A"), "another kind");
    expect_refused(life, cmb_simulator_read(life, "state", &value), "names no signal");
    assert_int_equal(cmb_simulator_get_cell(life, 4, 4, &cell), CMB_STATUS_OK);
    assert_int_equal(cell, 1);
    cmb_simulator_free(life);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_circuit_runs_and_takes_edits),
        cmocka_unit_test(mistakes_are_errors_that_lose_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
