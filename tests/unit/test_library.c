/* The public C interface, and how it meets a failed allocation. */
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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

enum { ALL_WENT_WELL, WENT_WRONG, RAN_OUT };

static const char blueprint[] =
    "{\"blueprint\": {\"wires\": [[1, 1, 2, 1]], \"entities\": ["
    "{\"entity_number\": 1, \"name\": \"constant-combinator\", \"position\": {\"x\": 0, \"y\": 0}, "
    "\"control_behavior\": "
    "{\"filters\": [{\"signal\": {\"type\": \"item\", \"name\": \"wood\"}, \"count\": 7, \"index\": 1}]}},"
    "{\"entity_number\": 2, \"name\": \"small-lamp\", \"position\": {\"x\": 1, \"y\": 0}}]}}";

/* Without an engine, it loads the blueprint. */
static int use_library(const char *engine)
{
    cmb_simulator *it = cmb_simulator_new();
    int32_t value = 0;
    cmb_status status;

    if (engine) {
        const char *const options[][2] = {
            {"engine", engine}, {"grid", "7x7"}, {"pattern", "blinker"}, {"threads", "1"}};

        status = CMB_STATUS_OK;
        for (size_t i = 0; i < CMB_COUNT(options) && !status; i++)
            status = cmb_simulator_set_option(it, options[i][0], options[i][1]);
        status = status ? status : cmb_simulator_load(it, "life");
    } else {
        status = cmb_simulator_load_bytes(it, blueprint, strlen(blueprint));
    }
    status = status ? status : cmb_simulator_run(it, 2);
    status = status ? status : cmb_simulator_read(it, engine ? "state@3,2:A" : "2.red:wood", &value);
    bool names_memory = strstr(cmb_simulator_messages(it), "memory") != NULL;

    cmb_simulator_free(it);
    return status                      ? (names_memory ? RAN_OUT : WENT_WRONG)
           : value == (engine ? 1 : 7) ? ALL_WENT_WELL
                                       : WENT_WRONG;
}

/* In a child, since what the failed call held may leak. Returns whether the failure came to pass. */
static bool survives_failure(const char *engine, size_t nth)
{
    int status;
    pid_t child = fork();

    if (child == 0) {
        signal(SIGSEGV, SIG_DFL);
        cmb_fail_allocation(nth);
        int outcome = use_library(engine);

        _exit(outcome == ALL_WENT_WELL && cmb_fail_allocation(0) == 0 ? RAN_OUT : outcome);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    if (!WIFEXITED(status) || (WEXITSTATUS(status) != ALL_WENT_WELL && WEXITSTATUS(status) != RAN_OUT))
        fail_msg("%s: failing allocation %zu gave status %#x", engine ? engine : "blueprint", nth,
                 (unsigned)status);
    return WEXITSTATUS(status) == RAN_OUT;
}

static void each_allocation_may_fail(void **state)
{
    static const char *const engines[] = {NULL, "reference", "event", "lattice"};

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(engines); i++) {
        size_t nth = 1;

        /* Long runs of like allocations come late, so the steps may grow. */
        while (survives_failure(engines[i], nth))
            nth += 1 + nth / 400;
        assert_true(nth > 20);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_circuit_runs_and_takes_edits),
        cmocka_unit_test(mistakes_are_errors_that_lose_nothing),
        cmocka_unit_test(each_allocation_may_fail),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
