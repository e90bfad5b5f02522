/* `reference` and `event` on open boards, against `reference` on a torus that is too large to tell apart. */
#include "run/history.h"
#include "support/lattice_support.h"

static const cmb_grid open_grid = {.edge = CMB_EDGE_OPEN};
static const char *const flat_engines[] = {"reference", "event"};

static void use_engine(cmb_sim *sim, const char *name)
{
    cmb_diags diags = {0};

    expect_ok(cmb_sim_use_engine(sim, cmb_engine_type_find(name), &diags), &diags);
    assert_string_equal(sim->engine->type->name, name);
}

/* An edit or a changed output in one of two places, with a seam between them at first. Both simulations draw
 * the same numbers, so both intern the same signals. */
static void disturb(cmb_sim *sim, rng random, const circuit_shape *shape)
{
    cmb_circuit *circuit = sim->world.circuit;

    for (uint32_t changes = rng_below(&random, 4); changes > 0; changes--) {
        cmb_site site = {.unit = rng_below(&random, (uint32_t)circuit->units.count)};
        cmb_kind kind = circuit->units.items[site.unit].settings->kind;

        site.x = 44 + 36 * (int64_t)rng_below(&random, 2);
        site.y = 44 + (int64_t)rng_below(&random, 3);
        if (rng_chance(&random, 50))
            cmb_sim_edit(sim, site, random_settings(&random, shape, circuit, kind));
        else
            sim->engine->type->set_output(
                sim->engine, site, &random_settings(&random, shape, circuit, CMB_CONSTANT)->constant.total);
    }
    run_ticks(sim, 1 + rng_below(&random, 7));
}

/* In 21 ticks a change travels 42 tiles at most. */
static void random_tiles_match_a_large_torus(void **state)
{
    cmb_grid torus = {125, 91, CMB_EDGE_WRAP};

    (void)state;
    for (uint64_t seed = 1; seed <= lattice_seeds(16); seed++) {
        const circuit_shape shape = {5, 2, 2, 1, .stops = seed % 3 == 0};
        rng random = {cmb_hash_mix(seed)};
        cmb_circuit *circuit = random_circuit(&random, &shape);
        cmb_sim *got = start_sim(cmb_circuit_copy(circuit), open_grid, flat_engines[seed % 2]);
        cmb_sim *want = start_sim(circuit, torus, "reference");

        for (uint64_t round = 0; round < 3; round++) {
            disturb(got, (rng){cmb_hash_mix(seed * 4 + round)}, &shape);
            disturb(want, (rng){cmb_hash_mix(seed * 4 + round)}, &shape);
            assert_int_equal(got->tick, want->tick);
            assert_int_equal(got->stopped != NULL, want->stopped != NULL);
            if (seed % 4 < 2)
                use_engine(got, flat_engines[rng_below(&random, 2)]);
        }
        expect_same_state(got, want, cmb_grid_rect(torus), seed);
        cmb_sim_free(got);
        cmb_sim_free(want);
    }
}

static void send(cmb_sim *sim, uint32_t unit, int64_t x, int64_t y)
{
    const cmb_circuit *circuit = sim->world.circuit;

    sim->engine->type->set_output(sim->engine, (cmb_site){unit, x, y},
                                  &circuit->units.items[circuit->units.count - 1].settings->constant.total);
}

/* Two pulses fly apart as fast as the ports allow. On a torus that is too small they would meet. */
static void nothing_crosses_a_seam(void **state)
{
    (void)state;
    for (int trial = 0; trial < 2 * 4 * 4; trial++) {
        static const int offsets[] = {0, 1, 2, 7};
        int in = offsets[trial / 2 % 4], out = offsets[trial / 8];
        int64_t far = 30 * (int64_t)(in + out) + out;
        cmb_text text = {0};

        cmb_text_printf(&text,
                        "wire a, b, both\n"
                        "A + 0 -> A  in a@(%d, 0)  out a@(%d, 0), both@(%d, 0)\n"
                        "A + 0 -> A  in b@(%d, 0)  out b@(%d, 0), both@(%d, 0)\n"
                        "constant A = 1\n"
                        "stop when A > 1 on both\n",
                        -in, out, out, in, -out, -out);
        cmb_sim *sim = start_sim(parse_netlist(text.items), open_grid, flat_engines[trial % 2]);

        send(sim, 0, 1, 0);
        send(sim, 1, -1, 0);
        run_ticks(sim, 30);
        assert_int_equal(sim->tick, 30);
        for (int64_t x = -far - 99; x < far + 99; x++) {
            assert_int_equal(wire_value(sim, "a", x, 0, "A"), x == far + 1);
            assert_int_equal(wire_value(sim, "b", x, 0, "A"), x == -far - 1);
        }
        cmb_sim_free(sim);
        cmb_text_free(&text);
    }
}

/* The second pulse starts inside the torus that the first one made, ever nearer to its seam, and past it. */
static void a_change_may_come_anywhere(void **state)
{
    (void)state;
    for (int64_t start = 2; start < 20; start++) {
        cmb_circuit *circuit = parse_netlist("wire a\nA + 0 -> A  in a@w  out a\nconstant A = 1\n");
        cmb_sim *sim = start_sim(circuit, open_grid, flat_engines[start % 2]);

        send(sim, 0, 0, 0);
        run_ticks(sim, 1);
        send(sim, 0, start, 0);
        run_ticks(sim, 20);
        for (int64_t x = -50; x < 50; x++)
            assert_int_equal(wire_value(sim, "a", x, 0, "A"), x == 21 || x == start + 20);
        cmb_sim_free(sim);
    }
}

static void set_blinker(cmb_sim *sim, int64_t x, int64_t y)
{
    cmb_diags diags = {0};

    expect_ok(cmb_sim_set_cells(sim, (cmb_rect){x, y, 3, 1}, (const uint8_t[]){1, 1, 1}, &diags), &diags);
}

static void play(cmb_sim *sim)
{
    cmb_diags diags = {0};

    run_ticks(sim, 41);
    set_blinker(sim, (int64_t)1 << 50, -((int64_t)1 << 40));
    expect_ok(cmb_sim_stop_cells(sim, &diags), &diags);
    run_ticks(sim, 30);
    set_blinker(sim, -9, 0);
    run_ticks(sim, 4);
    expect_ok(cmb_sim_start_cells(sim, &diags), &diags);
    run_ticks(sim, 30);
}

static void expect_same_cells(cmb_sim *got, cmb_sim *want)
{
    cmb_board boards[2] = {0};

    assert_true(cmb_sim_read_board(got, CMB_VIEW_STATE, &boards[0]));
    assert_true(cmb_sim_read_board(want, CMB_VIEW_STATE, &boards[1]));
    assert_true(cmb_board_equal(&boards[0], &boards[1]));
    expect_same_state(got, want, (cmb_rect){-12, -12, 24, 24}, 0);
    cmb_board_free(&boards[0]);
    cmb_board_free(&boards[1]);
}

static void far_cells_held_boards_and_rewinds_match_lattice(void **state)
{
    (void)state;
    for (size_t i = 0; i < CMB_COUNT(flat_engines); i++) {
        cmb_sim *got = open_sim(NULL, "circuit=life pattern=glider edge=open", NULL);
        cmb_sim *want = open_sim(NULL, "circuit=life pattern=glider edge=open engine=lattice", NULL);
        cmb_diags diags = {0};

        use_engine(got, flat_engines[i]);
        cmb_sim_keep_history(got, 0);
        cmb_sim_keep_history(want, 0);
        play(got);
        play(want);
        assert_int_equal(cmb_sim_population(got), 5 + 3 + 3);
        expect_same_cells(got, want);
        expect_ok(cmb_sim_go_to(got, 75, &diags) && cmb_sim_go_to(want, 75, &diags), &diags);
        assert_string_equal(got->engine->type->name, flat_engines[i]);
        expect_same_cells(got, want);
        cmb_sim_free(got);
        cmb_sim_free(want);
    }
}

/* A board that repeats is no longer surveyed, until something changes it. */
static void a_glider_leaves_a_board_that_had_settled(void **state)
{
    static const uint8_t glider[] = {0, 1, 0, 0, 0, 1, 1, 1, 1};
    cmb_sim *sims[] = {open_sim(NULL, "circuit=life pattern=block edge=open engine=event", NULL),
                       open_sim(NULL, "circuit=life pattern=block edge=open engine=hashlife", NULL)};
    cmb_diags diags = {0};

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(sims); i++) {
        run_ticks(sims[i], 1000000000);
        expect_ok(cmb_sim_set_cells(sims[i], (cmb_rect){4, 4, 3, 3}, glider, &diags), &diags);
        run_ticks(sims[i], 400);
    }
    expect_same_cells(sims[0], sims[1]);
    assert_int_equal(cmb_sim_population(sims[0]), 4 + 5);
    cmb_sim_free(sims[0]);
    cmb_sim_free(sims[1]);
}

static void a_pattern_that_outgrows_the_limit_keeps_its_state(void **state)
{
    cmb_sim *got = open_sim(NULL, "circuit=life pattern=r-pentomino edge=open engine=event memory=16M", NULL);
    cmb_sim *want = open_sim(NULL, "circuit=life pattern=r-pentomino edge=open engine=lattice", NULL);
    cmb_diags diags = {0};

    (void)state;
    assert_int_equal(cmb_sim_run(got, 1000, &diags), CMB_FAILED);
    expect_error(&diags, "the event engine keeps every unit");
    assert_in_range(got->tick, 1, 999);
    run_ticks(want, got->tick);
    expect_same_cells(got, want);
    use_engine(got, "hashlife");
    run_ticks(got, 2 * (int64_t)1103 - got->tick);
    assert_int_equal(cmb_sim_population(got), 116);
    cmb_sim_free(got);
    cmb_sim_free(want);
}

static void a_refused_pattern_leaves_no_trace(void **state)
{
    cmb_sim *sim = open_sim(NULL, "circuit=life pattern=glider edge=open engine=event memory=16M", NULL);
    cmb_diags diags = {0};
    cmb_board scattered = {0};

    (void)state;
    for (int64_t i = 0; i < 100; i++)
        cmb_board_set(&scattered, 100 * i, 100 * i, 1);
    assert_false(cmb_sim_load(sim, &scattered, &diags));
    expect_error(&diags, "the event engine keeps every unit");
    run_ticks(sim, 8);
    assert_int_equal(cmb_sim_population(sim), 5);
    cmb_board_free(&scattered);
    cmb_sim_free(sim);
}

static void a_board_that_is_too_large_stays_on_its_engine(void **state)
{
    static const char *const engines[] = {"lattice", "hashlife"};
    cmb_sim *sim = open_sim(NULL, "circuit=life soup=0.3 grid=100x100 edge=open memory=32M", NULL);
    uint64_t population = cmb_sim_population(sim);

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(engines); i++) {
        cmb_diags diags = {0};

        use_engine(sim, engines[i]);
        assert_false(cmb_sim_use_engine(sim, &cmb_reference_engine, &diags));
        expect_error(&diags, "too large for the reference engine");
        assert_string_equal(sim->engine->type->name, engines[i]);
        assert_int_equal(cmb_sim_population(sim), population);
    }
    cmb_sim_free(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_tiles_match_a_large_torus),
        cmocka_unit_test(nothing_crosses_a_seam),
        cmocka_unit_test(a_change_may_come_anywhere),
        cmocka_unit_test(far_cells_held_boards_and_rewinds_match_lattice),
        cmocka_unit_test(a_glider_leaves_a_board_that_had_settled),
        cmocka_unit_test(a_pattern_that_outgrows_the_limit_keeps_its_state),
        cmocka_unit_test(a_refused_pattern_leaves_no_trace),
        cmocka_unit_test(a_board_that_is_too_large_stays_on_its_engine),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
