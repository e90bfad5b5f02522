/* Editing cells, moving state between engines, time travel and snapshots. */
#include <string.h>

#include "read/netlist.h"
#include "run/history.h"
#include "run/snapshot.h"
#include "support/random_circuit.h"

enum { WIDTH = 14, HEIGHT = 11, LAST_TICK = 40 };

static const circuit_shape shape = {12, 4, 4, 1, true, false, false, false, false, false};

static cmb_sim *start_life(cmb_edge edge, const char *engine, const uint8_t *cells)
{
    cmb_sim *sim =
        start_sim(parse_netlist(cmb_library_find("life")->text), (cmb_grid){WIDTH, HEIGHT, edge}, engine);
    cmb_board board = {0};
    cmb_diags diags = {0};

    cmb_board_write(&board, cmb_grid_rect(sim->world.grid), cells);
    expect_ok(cmb_sim_load(sim, &board, &diags), &diags);
    cmb_board_free(&board);
    return sim;
}

/* The rule itself, as the model that the circuit is held to. */
static void play_life(uint8_t *cells, cmb_edge edge)
{
    uint8_t next[WIDTH * HEIGHT];

    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int around = 0;

        for (int k = 0; k < 9; k++) {
            int x = i % WIDTH + k % 3 - 1, y = i / WIDTH + k / 3 - 1;

            if (k != 4 && (edge == CMB_EDGE_WRAP || (x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT)))
                around += cells[cmb_wrap(y, HEIGHT) * WIDTH + cmb_wrap(x, WIDTH)];
        }
        next[i] = around == 3 || (around == 2 && cells[i]);
    }
    memcpy(cells, next, sizeof next);
}

static bool runs_bounded_grids(const cmb_engine_type *type)
{
    cmb_sim *sim =
        cmb_sim_new(parse_netlist("wire w"), (cmb_grid){WIDTH, HEIGHT, CMB_EDGE_WRAP}, type, NULL, 0, NULL);
    bool runs = sim != NULL;

    cmb_sim_free(sim);
    return runs;
}

static void edit_cells_at_random(cmb_edge edge, const char *engine, rng *random)
{
    uint8_t model[WIDTH * HEIGHT], got[WIDTH * HEIGHT];
    cmb_diags diags = {0};

    for (int i = 0; i < WIDTH * HEIGHT; i++)
        model[i] = rng_chance(random, 35);
    cmb_sim *sim = start_life(edge, engine, model);

    for (int generation = 1; generation <= 30; generation++) {
        uint32_t cell = rng_below(random, WIDTH * HEIGHT);
        bool stops = rng_chance(random, 20);

        run_ticks(sim, 1 + rng_below(random, 2)); /* an edit in mid-generation finishes it first */
        play_life(model, edge);
        model[cell] = !model[cell];
        expect_ok(!stops || cmb_sim_stop_cells(sim, &diags), &diags);
        expect_ok(cmb_sim_set_cells(sim, (cmb_rect){cell % WIDTH, cell / WIDTH, 1, 1}, &model[cell], &diags),
                  &diags);
        run_ticks(sim, stops ? 7 : 0);
        expect_ok(cmb_sim_start_cells(sim, &diags), &diags);
        cmb_sim_read_cells(sim, CMB_VIEW_STATE, cmb_grid_rect(sim->world.grid), got);
        assert_memory_equal(got, model, sizeof model);
        assert_int_equal(cmb_sim_generation(sim), generation);
    }
    cmb_sim_free(sim);
}

static void edited_boards_play_the_rule(void **state)
{
    rng random = {1};

    (void)state;
    for (const cmb_engine_type *const *type = cmb_engine_types; *type; type++) {
        for (int round = 0; round < 4 && runs_bounded_grids(*type); round++)
            edit_cells_at_random(round % 2 ? CMB_EDGE_WRAP : CMB_EDGE_DEAD, (*type)->name, &random);
    }
}

static void add_driver(cmb_circuit *circuit, void *context)
{
    cmb_circuit_add_unit(circuit, context, 0)->out[0] = (cmb_port){0, 0, 0};
}

/* The same for every simulation of one circuit, since it depends on the seed and the tick alone. */
static void meddle(cmb_sim *sim, uint64_t seed)
{
    rng random = {cmb_hash_mix(seed * 1000 + (uint64_t)sim->tick)};
    cmb_circuit *circuit = sim->world.circuit;
    cmb_site site = {rng_below(&random, (uint32_t)circuit->units.count), rng_below(&random, 5), 2};
    cmb_kind kind = circuit->units.items[site.unit].settings->kind;
    cmb_diags diags = {0};

    if (rng_chance(&random, 30))
        cmb_sim_edit(sim, site, random_settings(&random, &shape, circuit, kind));
    if (cmb_kind_is_source(kind) && rng_chance(&random, 50))
        cmb_sim_press(sim, site, sim->tick + rng_below(&random, 6));
    if (rng_chance(&random, 4))
        expect_ok(cmb_sim_reshape(sim, add_driver,
                                  (void *)random_settings(&random, &shape, circuit, CMB_CONSTANT), &diags),
                  &diags);
}

static cmb_sim *start_random(uint64_t seed, const char *engine)
{
    return start_sim(random_circuit(&(rng){cmb_hash_mix(seed)}, &shape),
                     (cmb_grid){5, 4, seed % 2 ? CMB_EDGE_WRAP : CMB_EDGE_DEAD}, engine);
}

static void play_until(cmb_sim *sim, uint64_t seed, int64_t tick)
{
    while (sim->tick < tick) {
        run_ticks(sim, 1);
        meddle(sim, seed);
    }
}

static void expect_as_played(cmb_sim *sim, uint64_t seed)
{
    cmb_sim *want = start_random(seed, "reference");

    play_until(want, seed, sim->tick);
    assert_int_equal(sim->world.circuit->units.count, want->world.circuit->units.count);
    expect_same_state(sim, want, cmb_grid_rect(want->world.grid), seed);
    cmb_sim_free(want);
}

static void travel_at_random(uint64_t seed, const char *engine)
{
    cmb_sim *sim = start_random(seed, engine);
    rng random = {seed};
    cmb_diags diags = {0};

    cmb_sim_keep_history(sim, seed % 3 ? 0 : 4000);
    play_until(sim, seed, LAST_TICK);
    for (int trip = 0; trip < 4; trip++) {
        int64_t earliest = cmb_sim_earliest_tick(sim);

        expect_ok(
            cmb_sim_go_to(sim, earliest + rng_below(&random, (uint32_t)(LAST_TICK + 1 - earliest)), &diags),
            &diags);
        expect_as_played(sim, seed);
    }
    run_ticks(sim, LAST_TICK - sim->tick);
    expect_as_played(sim, seed);
    cmb_sim_free(sim);
}

static void going_back_and_forward_replays_the_edits(void **state)
{
    (void)state;
    for (const cmb_engine_type *const *type = cmb_engine_types; *type; type++) {
        for (uint64_t seed = 0; seed < 9 && runs_bounded_grids(*type); seed++)
            travel_at_random(seed, (*type)->name);
    }
}

static void set_step(cmb_sim *sim, int32_t step)
{
    cmb_settings settings = *sim->world.circuit->units.items[0].settings;

    settings.arithmetic.right.constant = step;
    cmb_sim_edit(sim, (cmb_site){0}, &settings);
}

static void a_change_in_the_past_starts_a_new_future(void **state)
{
    cmb_sim *sim = start_sim(parse_netlist("wire w\nA + 1 -> A in w out w"), ONE_TILE, "auto");
    cmb_diags diags = {0};

    (void)state;
    cmb_sim_keep_history(sim, 0);
    run_ticks(sim, 10);
    set_step(sim, 100);
    run_ticks(sim, 10);
    expect_ok(cmb_sim_go_to(sim, 5, &diags), &diags);
    set_step(sim, 2);
    assert_int_equal(cmb_sim_latest_tick(sim), 5);
    run_ticks(sim, 15);
    assert_int_equal(wire_value(sim, "w", 0, 0, "A"), 5 + 2 * 15);
    cmb_sim_free(sim);
}

static void history_stays_within_its_budget(void **state)
{
    enum { BUDGET = 100000, TICKS = 20000 };
    cmb_sim *sim = start_sim(parse_netlist("wire w\nA + 1 -> A in w out w"), ONE_TILE, "auto");
    cmb_diags diags = {0};

    (void)state;
    cmb_sim_keep_history(sim, BUDGET);
    while (sim->tick < TICKS) {
        set_step(sim, sim->tick % 2 ? 3 : 5);
        run_ticks(sim, 1);
        assert_in_range(cmb_sim_history_bytes(sim), 0, BUDGET);
    }
    expect_ok(cmb_sim_go_to(sim, TICKS - 100, &diags), &diags);
    assert_int_equal(wire_value(sim, "w", 0, 0, "A"), 4 * (TICKS - 100));
    assert_false(cmb_sim_go_to(sim, 0, &diags));
    expect_error(&diags, "history begins at tick");
    cmb_sim_free(sim);
}

static void state_moves_between_engines(void **state)
{
    cmb_diags diags = {0};

    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        cmb_sim *sim = start_random(seed, "reference");

        for (const cmb_engine_type *const *type = cmb_engine_types; *type; type++) {
            expect_ok(!runs_bounded_grids(*type) || cmb_sim_use_engine(sim, *type, &diags), &diags);
            play_until(sim, seed, sim->tick + 5);
        }
        expect_as_played(sim, seed);
        cmb_sim_free(sim);
    }
}

static cmb_text snapshot_of(cmb_sim *sim)
{
    cmb_text bytes = {0};
    cmb_diags diags = {0};

    expect_ok(cmb_snapshot_write(&bytes, sim, &diags), &diags);
    return bytes;
}

static void expect_same_values(cmb_sim *got, cmb_sim *want)
{
    static const char *const signals[] = {"A", "B", "C", "iron-plate"};
    cmb_text name = {0};

    assert_int_equal(got->tick, want->tick);
    for (uint32_t wire = 0; wire < want->world.circuit->wires.count; wire++) {
        cmb_text_clear(&name);
        cmb_wire_put_name(&name, want->world.circuit, wire);
        for (int i = 0; i < 5 * 4 * 4; i++)
            assert_int_equal(wire_value(got, name.items, i % 5, i / 5 % 4, signals[i / 20]),
                             wire_value(want, name.items, i % 5, i / 5 % 4, signals[i / 20]));
    }
    cmb_text_free(&name);
}

static void any_engine_resumes_a_snapshot(void **state)
{
    cmb_diags diags = {0};

    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        cmb_sim *want = start_random(seed, "reference");

        play_until(want, seed, LAST_TICK);
        cmb_text bytes = snapshot_of(want);

        run_ticks(want, 8);
        for (const cmb_engine_type *const *type = cmb_engine_types; *type; type++) {
            if (!runs_bounded_grids(*type))
                continue;
            cmb_sim *got =
                cmb_snapshot_open(&(cmb_source){"saved", bytes.items, bytes.count}, *type, NULL, &diags);

            expect_ok(got != NULL, &diags);
            run_ticks(got, 8);
            expect_same_values(got, want);
            cmb_sim_free(got);
        }
        cmb_text_free(&bytes);
        cmb_sim_free(want);
    }
}

static void every_cut_and_every_changed_byte_is_refused(void **state)
{
    cmb_sim *sim = start_random(1, "reference");
    cmb_text bytes = snapshot_of(sim);
    cmb_diags diags = {0};

    (void)state;
    for (size_t at = 0; at < bytes.count; at++) {
        char kept = bytes.items[at];

        bytes.items[at] ^= 1;
        assert_null(cmb_snapshot_open(&(cmb_source){"saved", bytes.items, bytes.count}, NULL, NULL, &diags));
        expect_error(&diags, "saved: the snapshot is cut short");
        bytes.items[at] = '\0';
        assert_null(cmb_snapshot_open(&(cmb_source){"saved", bytes.items, at}, NULL, NULL, &diags));
        expect_error(&diags, "saved: the snapshot is cut short");
        bytes.items[at] = kept;
    }
    cmb_text_free(&bytes);
    cmb_sim_free(sim);
}

static void expect_cells(cmb_sim *sim, const uint8_t *want)
{
    uint8_t got[WIDTH * HEIGHT];

    cmb_sim_read_cells(sim, CMB_VIEW_STATE, cmb_grid_rect(sim->world.grid), got);
    assert_memory_equal(got, want, sizeof got);
}

static void returning_to_a_checkpoint_undoes_edits_and_keeps_the_past(void **state)
{
    uint8_t start[WIDTH * HEIGHT] = {[WIDTH + 1] = 1, 1, 1}, model[WIDTH * HEIGHT];
    cmb_sim *sim = start_life(CMB_EDGE_DEAD, "reference", start);
    cmb_shape *units = cmb_shape_of(sim->world.circuit);
    cmb_checkpoint before, after;
    cmb_diags diags = {0};

    (void)state;
    memcpy(model, start, sizeof model);
    play_life(model, CMB_EDGE_DEAD);
    cmb_sim_keep_history(sim, 0);
    run_ticks(sim, 2);
    cmb_checkpoint_take(&before, sim, units);
    expect_ok(cmb_sim_set_cells(sim, (cmb_rect){2, 1, 1, 1}, &(uint8_t){0}, &diags), &diags);
    run_ticks(sim, 4);
    cmb_checkpoint_take(&after, sim, units);
    expect_ok(cmb_sim_return_to(sim, &before, &diags), &diags);
    expect_cells(sim, model);
    expect_ok(cmb_sim_go_to(sim, 0, &diags), &diags);
    expect_cells(sim, start);
    run_ticks(sim, 2);
    expect_cells(sim, model);
    expect_ok(cmb_sim_return_to(sim, &after, &diags), &diags);
    assert_int_equal(sim->tick, 6);
    assert_int_equal(cmb_sim_population(sim), 0);
    cmb_shape_release(units);
    cmb_sim_free(sim);
}

static void a_checkpoint_may_be_captured_elsewhere(void **state)
{
    uint8_t start[WIDTH * HEIGHT] = {[1] = 1, [WIDTH + 2] = 1, [2 * WIDTH] = 1, 1, 1}, model[WIDTH * HEIGHT];
    cmb_diags diags = {0};

    (void)state;
    for (int rewrites_past = 0; rewrites_past < 2; rewrites_past++) {
        cmb_sim *sim = start_life(CMB_EDGE_WRAP, "reference", start);
        cmb_state captured;

        cmb_sim_keep_history(sim, 0);
        cmb_history_limit_stalls(sim, 1e-12);
        while (!cmb_history_begin_checkpoint(sim))
            run_ticks(sim, 2);
        int64_t tick = sim->tick;

        cmb_state_capture(&captured, sim->engine);
        memcpy(model, start, sizeof model);
        if (rewrites_past) {
            expect_ok(cmb_sim_go_to(sim, 0, &diags), &diags);
            expect_ok(cmb_sim_set_cells(sim, (cmb_rect){1, 0, 1, 1}, &(uint8_t){0}, &diags), &diags);
            model[1] = 0;
        }
        expect_ok(cmb_sim_go_to(sim, tick + 4, &diags), &diags);
        size_t before = cmb_sim_history_bytes(sim);

        cmb_history_end_checkpoint(sim, &captured);
        assert_int_equal(cmb_sim_history_bytes(sim) > before, !rewrites_past);
        expect_ok(cmb_sim_go_to(sim, tick + 2, &diags), &diags);
        for (int64_t generation = 0; generation <= tick / 2; generation++)
            play_life(model, CMB_EDGE_WRAP);
        expect_cells(sim, model);
        cmb_sim_free(sim);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edited_boards_play_the_rule),
        cmocka_unit_test(going_back_and_forward_replays_the_edits),
        cmocka_unit_test(a_change_in_the_past_starts_a_new_future),
        cmocka_unit_test(returning_to_a_checkpoint_undoes_edits_and_keeps_the_past),
        cmocka_unit_test(a_checkpoint_may_be_captured_elsewhere),
        cmocka_unit_test(history_stays_within_its_budget),
        cmocka_unit_test(state_moves_between_engines),
        cmocka_unit_test(any_engine_resumes_a_snapshot),
        cmocka_unit_test(every_cut_and_every_changed_byte_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
