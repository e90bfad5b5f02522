/* Our Verilog, run by Icarus Verilog, against `reference`. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/output.h"
#include "export/verilog.h"
#include "support/random_circuit.h"

enum { TICKS = 6 };

/* Many circuits go into one file, since starting the simulator costs more than running them. */
typedef struct batch {
    cmb_text modules, instances, steps;
    size_t circuits, checks;
} batch;

static void add_checks(batch *all, cmb_sim *sim, const cmb_verilog *verilog, uint64_t seed)
{
    cmb_set wire = {0};

    CMB_EACH (const cmb_verilog_port, port, verilog->ports) {
        cmb_sim_wire(sim, port->wire, port->x, port->y, &wire);
        cmb_text_printf(&all->steps, "check(c%" PRIu64 ".%s, %" PRId32 ", \"seed %" PRIu64 " %s\");\n", seed,
                        port->name, cmb_set_get(&wire, port->signal), seed, port->name);
    }
    all->checks += verilog->ports.count;
    cmb_set_free(&wire);
}

static void add_circuit(batch *all, cmb_sim *sim, const cmb_verilog *verilog, uint64_t seed)
{
    const char *text = cmb_text_string(&verilog->text);

    cmb_text_printf(&all->modules, "module circuit%" PRIu64 "%s", seed,
                    strstr(text, "\nmodule circuit (") + strlen("\nmodule circuit"));
    cmb_text_printf(&all->instances,
                    "reg clk%" PRIu64 " = 0;\ncircuit%" PRIu64 " c%" PRIu64 "(.clk(clk%" PRIu64 ")", seed,
                    seed, seed, seed);
    for (const char *at = text; (at = strstr(at, "input press")) != NULL; at++)
        cmb_text_printf(&all->instances, ", .%.*s(1'b0)", (int)strcspn(at + strlen("input "), ",\n"),
                        at + strlen("input "));
    cmb_text_put(&all->instances, ");\n");
    for (int tick = 0; tick < TICKS; tick++) {
        cmb_text_printf(&all->steps, "#1 clk%" PRIu64 " = 0;\n", seed);
        add_checks(all, sim, verilog, seed);
        cmb_text_printf(&all->steps, "#1 clk%" PRIu64 " = 1;\n", seed);
        run_ticks(sim, 1);
    }
    all->circuits++;
}

static void expect_batch_passes(batch *all)
{
    char path[] = "/tmp/combsim-verilog-XXXXXX", printed[512] = "", wanted[64];

    close(mkstemp(path));
    cmb_text_printf(
        &all->modules,
        "module bench;\n%sinteger passed = 0;\n"
        "task check(input integer got, input integer want, input [511:0] what);\n"
        "if (got === want) passed = passed + 1; else $display(\"%%0s: %%0d, not %%0d\", what, got, want);\n"
        "endtask\ninitial begin\n%s$display(\"%%0d passed\", passed);\nend\nendmodule\n",
        all->instances.items, all->steps.items);
    assert_true(cmb_write_file(path, all->modules.items, all->modules.count, NULL));
    char *command = cmb_format("(iverilog -g2001 -o %s.vvp %s && vvp %s.vvp) 2>&1; rm -f %s %s.vvp", path,
                               path, path, path, path);
    FILE *pipe = popen(command, "r"); /* NOLINT(cert-env33-c) */

    printed[fread(printed, 1, sizeof printed - 1, pipe)] = '\0';
    pclose(pipe);
    free(command);
    cmb_text_free(&all->modules);
    cmb_text_free(&all->instances);
    cmb_text_free(&all->steps);
    snprintf(wanted, sizeof wanted, "%zu passed\n", all->checks);
    assert_string_equal(printed, wanted);
}

static cmb_sim *random_sim(rng *random, const circuit_shape *shape, uint32_t largest_side)
{
    cmb_circuit *circuit = random_circuit(random, shape);
    cmb_grid grid = {1 + rng_below(random, largest_side), 1 + rng_below(random, largest_side),
                     rng_chance(random, 50) ? CMB_EDGE_DEAD : CMB_EDGE_WRAP};
    cmb_sim *sim = start_sim(circuit, grid, "reference");
    uint32_t edited = rng_below(random, (uint32_t)circuit->units.count);
    cmb_kind kind = circuit->units.items[edited].settings->kind;

    run_ticks(sim, rng_below(random, 3));
    if (kind != CMB_BUTTON)
        cmb_sim_edit(sim, (cmb_site){.unit = edited}, random_settings(random, shape, circuit, kind));
    return sim;
}

static void match_reference(circuit_shape shape, uint32_t largest_side, uint64_t seeds)
{
    batch all = {0};

    if (system("command -v iverilog >/dev/null") != 0) /* NOLINT(cert-env33-c) */
        skip_for_lack_of("iverilog");
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        cmb_sim *sim = random_sim(&(rng){seed}, &shape, largest_side);
        cmb_verilog verilog = {0};
        cmb_diags diags = {0};

        if (cmb_verilog_make(&verilog, sim, &diags))
            add_circuit(&all, sim, &verilog, seed);
        else
            expect_error(&diags, "it is a selector");
        cmb_verilog_free(&verilog);
        cmb_sim_free(sim);
    }
    assert_true(all.circuits > seeds / 2);
    expect_batch_passes(&all);
}

static void flat_circuits_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){14, 5, 4, 0, .wide_values = true}, 1, 200);
}

static void selectors_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){12, 4, 4, 0, .selectors = true, .tick_selectors = true}, 1, 150);
}

static void grids_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){6, 3, 3, 2, .shared_wires = true}, 3, 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flat_circuits_match_reference),
        cmocka_unit_test(selectors_match_reference),
        cmocka_unit_test(grids_match_reference),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
