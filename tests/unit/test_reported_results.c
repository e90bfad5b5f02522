/* Results that the authors of the corpus's blueprints report from the game. */
#include <stdio.h>
#include <string.h>

#include "support/blueprints.h"

enum { RED, GREEN };

static cmb_sim *start(const char *name, int64_t ticks)
{
    char path[100];

    snprintf(path, sizeof path, "corpus/%s.txt", name);
    cmb_sim *sim = start_sim(load_shared_blueprint(path), ONE_TILE, "auto");

    run_ticks(sim, ticks);
    return sim;
}

/* `values` is "signal=value signal=value". */
static void expect_wire(cmb_sim *sim, uint64_t id, int slot, const char *values)
{
    char *copy = cmb_strdup(values), *rest = copy;

    for (char *signal; (signal = strsep(&rest, "="));) {
        long want = strtol(strsep(&rest, " "), NULL, 10), got = entity_value(sim, id, slot, signal);

        if (got != want)
            fail_msg("%s on #%d is %ld, not %ld", signal, (int)id, got, want);
    }
    free(copy);
}

static void set_constant(cmb_sim *sim, uint64_t id, const char *values)
{
    char *copy = cmb_strdup(values), *rest = *values ? copy : NULL;
    cmb_slot slots[8];
    cmb_section section = {{slots, 0}, 1, true, NULL};
    cmb_site site;

    for (char *name; (name = strsep(&rest, "=")); section.slots.count++)
        slots[section.slots.count] =
            (cmb_slot){cmb_signal_parse(&sim->world.circuit->signals, name),
                       (int32_t)strtol(strsep(&rest, " "), NULL, 10), (int32_t)section.slots.count + 1};
    assert_true(cmb_world_find_entity(&sim->world, id, &site));
    cmb_sim_edit(sim, site,
                 &(cmb_settings){.kind = CMB_CONSTANT, .constant = {.sections = {&section, 1}, .on = true}});
    free(copy);
}

static void mandelbrot_machine(void **state)
{
    cmb_sim *sim = start("mandelbrot-machine-with-display", 1574),
            *still = start("mandelbrot-display-still-frame", 0);
    cmb_text shown = {0};
    cmb_set frame = {0};
    cmb_site lamp;

    (void)state;
    expect_wire(sim, 207, RED,
                "signal-equal@epic=1749 signal-equal@legendary=26963 signal-exclamation-mark=-272 "
                "signal-exclamation-mark@uncommon=-13");
    assert_true(cmb_world_find_entity(&sim->world, 223, &lamp));
    const cmb_port *ports = sim->world.circuit->units.items[lamp.unit].in;

    cmb_sim_port(sim, ports[ports[RED].wire == CMB_NONE], 0, 0, &frame);
    assert_int_equal(frame.count, 1749);
    put_signals(&shown, sim, &frame);
    CMB_EACH (const cmb_unit, unit, still->world.circuit->units) {
        if (unit->settings->kind == CMB_CONSTANT)
            expect_entity_output(still, unit->id, shown.items);
    }
    cmb_text_free(&shown);
    cmb_set_free(&frame);
    cmb_sim_free(sim);
    cmb_sim_free(still);
}

static void processors(void **state)
{
    static const struct {
        const char *name;
        int ticks, id;
        const char *values;
    } rows[] = {
        {"scalar-cpu-fibonacci", 363, 101,
         "shape-t-3=89 shape-t-3@uncommon=144 shape-t-4@legendary=144 signal-alarm=100 signal-pink@epic=999 "
         "artillery-turret@epic=0"},
        {"scalar-cpu-accumulate", 123, 101,
         "signal-9@legendary=7 artillery-turret@rare=3 artillery-turret@epic=0"},
        {"scalar-cpu-bus-summation", 263, 101,
         "deconstruction-planner@rare=42 deconstruction-planner@epic=77 deconstruction-planner@legendary=11 "
         "defender-capsule=33 defender-capsule@uncommon=44 electromagnetic-science-pack@rare=11 "
         "electromagnetic-science-pack@epic=22 electromagnetic-science-pack@legendary=555 "
         "electronic-circuit=666 cut-paste-tool@rare=0"},
        {"scalar-cpu-computed-jump", 203, 101,
         "depleted-uranium-fuel-cell@rare=4 depleted-uranium-fuel-cell@epic=111 "
         "depleted-uranium-fuel-cell@legendary=0 destroyer-capsule=0 destroyer-capsule@rare=444"},
        {"vector-cpu-round-trip", 243, 207,
         "cargo-wagon@epic=7 cargo-wagon@legendary=250 centrifuge=4242 centrifuge@uncommon=4242 "
         "centrifuge@rare=3004926 centrifuge@epic=3004926 centrifuge@legendary=7 chemical-plant=1 "
         "chemical-plant@uncommon=2"},
    };

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        cmb_sim *sim = start(rows[i].name, rows[i].ticks);

        expect_wire(sim, (uint64_t)rows[i].id, RED, rows[i].values);
        cmb_sim_free(sim);
    }
}

static void scalar_alu(void **state)
{
    cmb_sim *sim = start("scalar-alu-bench", 0);

    (void)state;
    set_constant(sim, 1, "shape-t-3@epic=6 shape-t-3@legendary=7");
    run_ticks(sim, 6);
    expect_wire(sim, 12, GREEN, "shape-t-4=42");
    set_constant(sim, 1, "shape-t-3=42 shape-t-3@uncommon=5");
    run_ticks(sim, 6);
    expect_wire(sim, 12, GREEN, "shape-t-3@rare=8 shape-t-4=0");
    cmb_sim_free(sim);
}

static void vector_operations(void **state)
{
    static const char *const steps[][2] = {
        {"signal-alert@epic=2 signal-alert=17",
         "signal-0=48 signal-0@uncommon=30 signal-0@rare=0 signal-0@epic=0"},
        {"signal-alert@epic=2 signal-alert=18",
         "signal-0=8 signal-0@uncommon=-1 signal-0@rare=9 signal-0@epic=-6"},
        {"signal-alert@epic=2 signal-alert=19",
         "signal-0=12 signal-0@uncommon=6 signal-0@rare=9 signal-0@epic=6"},
    };
    cmb_sim *sim = start("vector-operations-bench", 0);

    (void)state;
    set_constant(sim, 2, "signal-0=12 signal-0@uncommon=5 signal-0@rare=9");
    set_constant(sim, 3, "signal-0=4 signal-0@uncommon=6 signal-0@epic=6");
    for (size_t i = 0; i < CMB_COUNT(steps); i++) {
        set_constant(sim, 1, steps[i][0]);
        run_ticks(sim, 6);
        expect_wire(sim, 44, RED, steps[i][1]);
    }
    cmb_sim_free(sim);
}

static void memory_cell_with_else_outputs(void **state)
{
    static const char *const values[] = {"signal-0=42", "signal-0=99"};
    cmb_sim *sim = start("memory-cell-else-outputs-bench", 0);

    (void)state;
    for (size_t step = 0; step < 4; step++) {
        bool writes = step % 2 == 0;

        set_constant(sim, 1, writes ? values[step / 2] : "");
        set_constant(sim, 2, writes ? "signal-0=1" : "");
        set_constant(sim, 3, writes ? "signal-0=1" : "");
        run_ticks(sim, 6);
        expect_wire(sim, 8, RED, values[step / 2]);
    }
    cmb_sim_free(sim);
}

static void each_each_primitives(void **state)
{
    cmb_sim *sim = start("each-each-primitives", 10);

    (void)state;
    expect_wire(sim, 4, RED, "S=977");
    expect_wire(sim, 8, RED, "A=15 B=-20");
    expect_wire(sim, 12, RED, "A=12 B=12 C=5");
    expect_wire(sim, 16, RED, "M=17");
    expect_wire(sim, 20, RED, "A=13 B=1");
    expect_wire(sim, 24, RED, "A=233 B=100");
    expect_wire(sim, 36, RED, "A=5");
    cmb_sim_free(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mandelbrot_machine),
        cmocka_unit_test(processors),
        cmocka_unit_test(scalar_alu),
        cmocka_unit_test(vector_operations),
        cmocka_unit_test(memory_cell_with_else_outputs),
        cmocka_unit_test(each_each_primitives),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
