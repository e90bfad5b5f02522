/* The event engine against `reference`, and the costs that it promises. */
#include <stdio.h>

#include "engine/event/event.h"
#include "support/random_circuit.h"

static const cmb_engine_options widths[] = {
    {.tuning = NULL}, {.tuning = "vector=portable"}, {.tuning = "vector=avx2"}};
static const cmb_rect one_tile = {0, 0, 1, 1};

static void match_reference(circuit_shape shape, int64_t largest_side, uint64_t seeds)
{
    for (uint64_t seed = 1; seed <= seeds; seed++)
        expect_engine_matches_reference("event", &widths[seed % CMB_COUNT(widths)], &shape, largest_side,
                                        seed);
}

static void small_circuits_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){12, 5, 5, 0, .wide_values = true}, 1, 600);
}

static void selectors_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){24, 8, 12, 0, .selectors = true, .tick_selectors = true, .stops = true},
                    1, 300);
}

/* The copies of a unit fill blocks, so these are the ones that get swept. */
static void grids_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){8, 4, 3, 2, .wide_values = true, .shared_wires = true, .stops = true}, 10,
                    150);
}

/* With one signal, wildcards run as lanes. */
static void single_signals_match_reference(void **state)
{
    (void)state;
    match_reference((circuit_shape){10, 4, 1, 1, .wide_values = true}, 5, 200);
}

/* Both simulations draw the same numbers. An edit of a combinator costs a run of the compiler. */
static void disturb_and_run(cmb_sim *sim, const circuit_shape *shape, rng random)
{
    cmb_circuit *circuit = sim->world.circuit;
    cmb_site site = {.unit = rng_below(&random, (uint32_t)circuit->units.count)};
    cmb_kind kind = circuit->units.items[site.unit].settings->kind;

    if (!cmb_kind_is_combinator(kind) || rng_chance(&random, 15))
        cmb_sim_edit(sim, site, random_settings(&random, shape, circuit, kind));
    else if (rng_chance(&random, 30))
        sim->engine->type->set_output(
            sim->engine, site, &random_settings(&random, shape, circuit, CMB_CONSTANT)->constant.total);
    run_ticks(sim, 1 + rng_below(&random, 40));
}

static void native_code_matches_reference(void **state)
{
    static const circuit_shape shapes[] = {{40, 12, 4, 0, .wide_values = true},
                                           {30, 10, 5, 0, .selectors = true},
                                           {8, 4, 2, 1, .shared_wires = true, .stops = true}};
    const char *factor = getenv("EVENT_SEEDS");
    uint64_t count = 16 * (factor ? strtoull(factor, NULL, 10) : 1), went_native = 0;

    (void)state;
    for (uint64_t seed = 1; seed <= count; seed++) {
        const circuit_shape *shape = &shapes[seed % CMB_COUNT(shapes)];
        cmb_circuit *circuit = random_circuit(&(rng){cmb_hash_mix(seed)}, shape);
        cmb_grid grid = {1 + 2 * shape->largest_offset, 1 + shape->largest_offset, CMB_EDGE_WRAP};
        cmb_sim *got = cmb_sim_new(cmb_circuit_copy(circuit), grid, &cmb_event_engine,
                                   &(cmb_engine_options){.tuning = "tier=native"}, seed, NULL);
        cmb_sim *want = cmb_sim_new(circuit, grid, &cmb_reference_engine, NULL, seed, NULL);

        for (uint64_t round = 0; round < 4; round++) {
            disturb_and_run(got, shape, (rng){cmb_hash_mix(seed * 4 + round)});
            disturb_and_run(want, shape, (rng){cmb_hash_mix(seed * 4 + round)});
            assert_int_equal(got->tick, want->tick);
            expect_same_state(got, want, cmb_grid_rect(grid), seed);
        }
        went_native += cmb_event_count_native_ticks(got->engine) > 0;
        cmb_sim_free(got);
        cmb_sim_free(want);
    }
    assert_true(went_native >= count / 4);
}

static void native_code_ends_at_the_tick_of_a_stop(void **state)
{
    static const char netlist[] =
        "circuit counter\nwire count\nA + 1 -> A in count out count\nlamp A > 998 in count\n"
        "stop when A == 1000 on count\nend\n";
    cmb_sim *got = cmb_sim_new(parse_netlist(netlist), (cmb_grid){1, 1, CMB_EDGE_DEAD}, &cmb_event_engine,
                               &(cmb_engine_options){.tuning = "tier=native"}, 0, NULL);
    cmb_sim *want = start_sim(parse_netlist(netlist), (cmb_grid){1, 1, CMB_EDGE_DEAD}, "reference");

    (void)state;
    run_ticks(got, 5000);
    run_ticks(want, 5000);
    assert_int_equal(got->tick, 1000);
    assert_true(cmb_event_count_native_ticks(got->engine) > 900);
    expect_same_state(got, want, one_tile, 0);
    cmb_sim_free(got);
    cmb_sim_free(want);
}

/* A counter looks its own value up in the sum of two tables, which share some of their signals. Late in
 * the run, one entry leaves the range that its chunk has had. */
static void look_ups_in_wide_tables_match_reference(void **state)
{
    cmb_text netlist = {0};

    (void)state;
    cmb_text_put(&netlist, "circuit rom\nwire table, patch, found, both\n");
    for (int i = 0; i < 400; i++)
        cmb_text_printf(&netlist, "constant item/entry-%d = %d out %s\n", i < 330 ? i : 3 * (i - 330),
                        i * 37 % 101 - 9, i < 330 ? "table" : "patch");
    cmb_text_put(&netlist, "A + 1 -> A in patch out patch\neach == A -> each in table, patch out found\n"
                           "each[table] == A -> B in table, patch out found\n"
                           "each[table] == A[patch] -> each[table] in table, patch out found\n"
                           "A > 95 and A < 115 -> item/entry-100 = 55 in patch out table\n"
                           "each == A or each < -7 -> each, C = 1 in table, patch out both\nend\n");
    for (size_t width = 0; width < CMB_COUNT(widths); width++) {
        cmb_sim *got = cmb_sim_new(parse_netlist(netlist.items), (cmb_grid){1, 1, CMB_EDGE_DEAD},
                                   &cmb_event_engine, &widths[width], 0, NULL);
        cmb_sim *want = start_sim(parse_netlist(netlist.items), (cmb_grid){1, 1, CMB_EDGE_DEAD}, "reference");

        for (int tick = 0; tick < 120; tick++) {
            run_ticks(got, 1);
            run_ticks(want, 1);
            expect_same_state(got, want, one_tile, width);
        }
        cmb_sim_free(got);
        cmb_sim_free(want);
    }
    cmb_text_free(&netlist);
}

static cmb_signal numbered_signal(cmb_circuit *circuit, uint32_t number)
{
    char name[32];

    snprintf(name, sizeof name, "made-up-%u", number);
    return cmb_signal_intern(&circuit->signals, CMB_TYPE_ITEM, name, CMB_NORMAL);
}

static const cmb_settings *constant_of(cmb_circuit *circuit, const cmb_slot *slots, size_t count)
{
    cmb_section section = {{slots, count}, .multiplier = 1, .active = true};

    return cmb_circuit_settings(circuit,
                                &(cmb_settings){CMB_CONSTANT, .constant = {{&section, 1}, .on = true}});
}

static const cmb_settings *one_signal(cmb_circuit *circuit, cmb_signal signal, int32_t value)
{
    return constant_of(circuit, &(cmb_slot){signal, value, 1}, 1);
}

/* A stretch of the signals, with or without gaps. */
static const cmb_settings *random_rom(rng *random, cmb_circuit *circuit, uint32_t signals)
{
    uint32_t first = rng_chance(random, 50) ? 0 : rng_below(random, signals),
             percent = rng_chance(random, 50) ? 100 : 1 + rng_below(random, 90);
    CMB_LIST(cmb_slot) slots = {0};

    for (uint32_t i = first, end = signals - rng_below(random, signals - first); i < end; i++) {
        cmb_slot slot = {numbered_signal(circuit, i), (int32_t)rng_below(random, 9) - 3, (int32_t)i + 1};

        if (rng_chance(random, percent))
            CMB_PUSH(slots, slot);
    }
    const cmb_settings *rom = constant_of(circuit, slots.items, slots.count);

    free(slots.items);
    return rom;
}

static void add_unit(cmb_circuit *circuit, const cmb_settings *settings, uint32_t in, uint32_t out)
{
    cmb_unit *unit = cmb_circuit_add_unit(circuit, cmb_circuit_settings(circuit, settings), 0);

    unit->in[0].wire = in;
    unit->out[0].wire = out;
}

/* The event engine, and the reference engine on a copy. */
typedef struct pair {
    cmb_sim *got, *want;
} pair;

static pair start_pair(cmb_circuit *circuit, const cmb_engine_options *options)
{
    cmb_sim *want = start_sim(cmb_circuit_copy(circuit), ONE_TILE, "reference");

    return (pair){cmb_sim_new(circuit, ONE_TILE, &cmb_event_engine, options, want->world.seed, NULL), want};
}

static void edit_both(pair sims, uint32_t unit, const cmb_settings *settings)
{
    cmb_sim_edit(sims.got, (cmb_site){.unit = unit}, settings);
    cmb_sim_edit(sims.want, (cmb_site){.unit = unit}, settings);
}

static void run_both(pair sims, int64_t ticks, uint64_t seed)
{
    run_ticks(sims.got, ticks);
    run_ticks(sims.want, ticks);
    expect_same_state(sims.got, sims.want, one_tile, seed);
}

static void free_pair(pair sims)
{
    cmb_sim_free(sims.got);
    cmb_sim_free(sims.want);
}

static void wide_wires_match_reference(void **state)
{
    enum { ROMS = 3 };
    static const circuit_shape shape = {14, 5, 4, 0, .wide_values = true};

    (void)state;
    for (uint64_t seed = 1; seed <= 120; seed++) {
        rng random = {seed};
        cmb_circuit *circuit = random_circuit(&random, &shape);
        uint32_t first_rom = (uint32_t)circuit->units.count, signals = seed % 20 < 2 ? 5000 : 300;

        for (uint32_t i = 0; i < signals; i++)
            numbered_signal(circuit, i);
        for (int i = 0; i < ROMS; i++)
            add_unit(circuit, random_rom(&random, circuit, signals), CMB_NONE,
                     rng_below(&random, (uint32_t)circuit->wires.count));
        pair sims = start_pair(circuit, &widths[seed % CMB_COUNT(widths)]);

        for (int round = 0; round < 6; round++) {
            run_both(sims, 1 + rng_below(&random, 3), seed);
            edit_both(sims, first_rom + rng_below(&random, ROMS),
                      random_rom(&random, circuit, 1 + rng_below(&random, signals)));
        }
        free_pair(sims);
    }
}

static void any_output_may_be_set(void **state)
{
    static const circuit_shape shape = {12, 4, 4, 0, .selectors = true};

    (void)state;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        rng random = {seed};
        cmb_circuit *circuit = random_circuit(&random, &shape);
        const cmb_settings *values[] = {random_settings(&random, &shape, circuit, CMB_CONSTANT),
                                        random_settings(&random, &shape, circuit, CMB_CONSTANT),
                                        constant_of(circuit, NULL, 0)};
        pair sims = start_pair(circuit, &widths[seed % CMB_COUNT(widths)]);

        for (int round = 0; round < 8; round++) {
            cmb_site site = {.unit = rng_below(&random, (uint32_t)circuit->units.count)};
            const cmb_set *output = &values[rng_below(&random, CMB_COUNT(values))]->constant.total;

            sims.got->engine->type->set_output(sims.got->engine, site, output);
            sims.want->engine->type->set_output(sims.want->engine, site, output);
            expect_same_state(sims.got, sims.want, one_tile, seed);
            run_both(sims, 1 + rng_below(&random, 2), seed);
        }
        free_pair(sims);
    }
}

static cmb_settings arithmetic(cmb_signal input, cmb_op op, int32_t constant, cmb_signal output)
{
    return (cmb_settings){
        CMB_ARITHMETIC,
        .arithmetic = {{input, 0, CMB_BOTH_WIRES}, {0, constant, CMB_BOTH_WIRES}, op, output}};
}

enum { SOURCES = 200, COUNTER = SOURCES, TRIPLER, SORTER };

/* Constants and a counter on one wire, read through `each` and by a selector. */
static pair start_machine(void)
{
    cmb_circuit *circuit = cmb_circuit_new();
    cmb_signal count = numbered_signal(circuit, 0);
    cmb_settings counter = arithmetic(count, CMB_OP_ADD, 1, count);
    cmb_settings tripler = arithmetic(CMB_SIGNAL_EACH, CMB_OP_MUL, 3, CMB_SIGNAL_EACH);
    cmb_settings highest = {
        CMB_SELECTOR, .selector = {.mode = CMB_SELECT_INDEX, .highest = true, .comparator = CMB_CMP_EQ}};

    for (int i = 0; i < 3; i++)
        cmb_circuit_add_wire(circuit, NULL, CMB_LOCAL, CMB_UNCOLORED);
    for (uint32_t i = 0; i < SOURCES; i++)
        add_unit(circuit, one_signal(circuit, numbered_signal(circuit, i + 1), 1), CMB_NONE, 0);
    add_unit(circuit, &counter, 0, 0);
    add_unit(circuit, &tripler, 0, 1);
    add_unit(circuit, &highest, 1, 2);
    return start_pair(circuit, NULL);
}

static cmb_signal signal_in_both(pair sims, uint32_t number)
{
    numbered_signal(sims.want->world.circuit, number);
    return numbered_signal(sims.got->world.circuit, number);
}

static void run_engine_alone(void *sim)
{
    cmb_engine *engine = ((cmb_sim *)sim)->engine;
    cmb_run run = {.tick = 10, .until = 1000};

    engine->type->run(engine, &run, NULL);
}

static void a_warm_tick_allocates_nothing(void **state)
{
    pair sims = start_machine();

    (void)state;
    run_both(sims, 10, 0);
    cmb_fail_allocation(1);
    bool allocated = !cmb_protect(run_engine_alone, sims.got);

    cmb_fail_allocation(0);
    assert_false(allocated);
    run_ticks(sims.want, 990);
    sims.got->tick = sims.want->tick;
    expect_same_state(sims.got, sims.want, one_tile, 0);
    free_pair(sims);
}

static void edits_that_bring_no_new_signal_compile_nothing(void **state)
{
    pair sims = start_machine();

    (void)state;
    for (int32_t tick = 0; tick < 300; tick++) {
        cmb_settings counter = arithmetic(signal_in_both(sims, 0), CMB_OP_ADD, tick, signal_in_both(sims, 0));
        cmb_settings scaler =
            arithmetic(CMB_SIGNAL_EACH, (cmb_op)(tick % CMB_OP_INVALID), tick % 7, CMB_SIGNAL_EACH);

        edit_both(sims, COUNTER, &counter);
        edit_both(sims, TRIPLER, &scaler);
        edit_both(sims, 0,
                  one_signal(sims.got->world.circuit, signal_in_both(sims, (uint32_t)tick % SOURCES), tick));
        run_both(sims, 1, 0);
    }
    assert_int_equal(cmb_event_count_compilations(sims.got->engine), 1);
    free_pair(sims);
}

static void many_edits_in_one_tick_compile_once(void **state)
{
    pair sims = start_machine();

    (void)state;
    for (uint32_t unit = 0; unit < SOURCES; unit++) {
        edit_both(sims, unit, one_signal(sims.got->world.circuit, signal_in_both(sims, 1000 + unit), 5));
        expect_same_state(sims.got, sims.want, one_tile, unit);
    }
    run_both(sims, 20, 0);
    assert_int_equal(cmb_event_count_compilations(sims.got->engine), 2);
    free_pair(sims);
}

static void a_new_signal_in_every_tick_seldom_compiles(void **state)
{
    pair sims = start_machine();

    (void)state;
    for (uint32_t tick = 0; tick < 500; tick++) {
        edit_both(sims, tick % SOURCES,
                  one_signal(sims.got->world.circuit, signal_in_both(sims, 1000 + tick), 5));
        run_both(sims, 1, tick);
    }
    assert_in_range(cmb_event_count_compilations(sims.got->engine), 2, 12);
    free_pair(sims);
}

static void a_circuit_at_rest_skips_to_the_end(void **state)
{
    pair sims = start_machine();
    cmb_settings still = arithmetic(CMB_SIGNAL_NONE, CMB_OP_ADD, 7, signal_in_both(sims, 0));
    cmb_run run = {.until = (int64_t)1 << 50};

    (void)state;
    edit_both(sims, COUNTER, &still);
    assert_int_equal(cmb_event_engine.run(sims.got->engine, &run, NULL), CMB_RAN);
    assert_int_equal(run.tick, run.until);
    run_ticks(sims.want, 10);
    sims.got->tick = sims.want->tick;
    expect_same_state(sims.got, sims.want, one_tile, 0);
    free_pair(sims);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_circuits_match_reference),
        cmocka_unit_test(selectors_match_reference),
        cmocka_unit_test(grids_match_reference),
        cmocka_unit_test(single_signals_match_reference),
        cmocka_unit_test(wide_wires_match_reference),
        cmocka_unit_test(look_ups_in_wide_tables_match_reference),
        cmocka_unit_test(native_code_matches_reference),
        cmocka_unit_test(native_code_ends_at_the_tick_of_a_stop),
        cmocka_unit_test(any_output_may_be_set),
        cmocka_unit_test(a_warm_tick_allocates_nothing),
        cmocka_unit_test(edits_that_bring_no_new_signal_compile_nothing),
        cmocka_unit_test(many_edits_in_one_tick_compile_once),
        cmocka_unit_test(a_new_signal_in_every_tick_seldom_compiles),
        cmocka_unit_test(a_circuit_at_rest_skips_to_the_end),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
