/* Which signals can reach each wire. */
#include "circuit/reach.h"
#include "support/random_circuit.h"

static bool reaches(const cmb_reach *reach, cmb_circuit *circuit, const char *wire, const char *signal)
{
    return cmb_signal_span_find(reach->wires[cmb_circuit_find_wire(circuit, wire)],
                                cmb_signal_parse(&circuit->signals, signal)) != CMB_NONE;
}

static void wildcards_pass_only_the_wires_that_they_read(void **state)
{
    cmb_circuit *circuit = parse_netlist("wire data, control, gated, looped, summed, rarer\n"
                                         "constant A = 1, B = 2 out data\n"
                                         "constant C = 1 out control\n"
                                         "C[control] > 0 -> everything[data] in data, control out gated\n"
                                         "each + 0 -> each in gated, looped out looped\n"
                                         "each + 0 -> S in looped out summed\n"
                                         "select transfer each to rare in summed out rarer\n");
    cmb_reach reach = {0};

    (void)state;
    assert_true(cmb_reach_solve(&reach, circuit));
    assert_true(reaches(&reach, circuit, "looped", "A") && reaches(&reach, circuit, "looped", "B"));
    assert_false(reaches(&reach, circuit, "gated", "C"));
    assert_false(reaches(&reach, circuit, "summed", "A"));
    assert_true(reaches(&reach, circuit, "rarer", "S@rare"));
    assert_ptr_equal(reach.wires[0], reach.wires[3]);

    cmb_reach_allow_signal(&reach, 0, cmb_signal_parse(&circuit->signals, "Z"));
    assert_true(cmb_reach_solve(&reach, circuit));
    assert_true(reaches(&reach, circuit, "looped", "Z"));
    cmb_reach_free(&reach);
    cmb_circuit_free(circuit);
}

static void no_run_shows_a_signal_that_was_not_foreseen(void **state)
{
    static const circuit_shape shape = {20, 10, 12, 0, .selectors = true, .tick_selectors = true};
    cmb_set output = {0};

    (void)state;
    for (uint64_t seed = 1; seed <= 300; seed++) {
        cmb_sim *sim = start_sim(random_circuit(&(rng){seed}, &shape), ONE_TILE, "reference");
        cmb_reach reach = {0};

        assert_true(cmb_reach_solve(&reach, sim->world.circuit));
        for (; sim->tick < 8; run_ticks(sim, 1)) {
            for (uint32_t unit = 0; unit < sim->world.circuit->units.count; unit++) {
                cmb_sim_output(sim, (cmb_site){.unit = unit}, &output);
                CMB_EACH (const cmb_entry, entry, output)
                    assert_int_not_equal(cmb_signal_span_find(reach.outputs[unit], entry->signal), CMB_NONE);
            }
        }
        cmb_reach_free(&reach);
        cmb_sim_free(sim);
    }
    cmb_set_free(&output);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wildcards_pass_only_the_wires_that_they_read),
        cmocka_unit_test(no_run_shows_a_signal_that_was_not_foreseen),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
