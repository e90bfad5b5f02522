/* The hashlife engine against `reference` on bounded boards, and against `lattice` on open ones. */
#include "base/source.h"
#include "cell/generate.h"
#include "engine/hashlife/hashlife.h"
#include "read/netlist.h"
#include "run/history.h"
#include "support/lattice_support.h"

static const cmb_grid open_grid = {.edge = CMB_EDGE_OPEN};
static const cmb_engine_options interpreted = {.threads = 1, .tuning = "tier=interpreted"};

/* HASHLIFE_SEEDS=100 runs a hundred times as many. */
static uint64_t seeds(uint64_t count)
{
    const char *factor = getenv("HASHLIFE_SEEDS");

    return count * (factor ? strtoull(factor, NULL, 10) : 1);
}

static cmb_sim *start_with(cmb_circuit *circuit, cmb_grid grid, const char *engine,
                           const cmb_engine_options *options)
{
    cmb_diags diags = {0};
    cmb_sim *sim = cmb_sim_new(circuit, grid, cmb_engine_type_find(engine), options, 1, &diags);

    expect_ok(sim != NULL, &diags);
    return sim;
}

static cmb_circuit *generated(const char *rule_text, cmb_era era)
{
    cmb_diags diags = {0};
    cmb_rule rule;

    expect_ok(cmb_rule_parse(&rule, rule_text, NULL, &diags), &diags);
    return cmb_generate_circuit(&rule, era, NULL);
}

static cmb_circuit *from_library(const char *name)
{
    return cmb_netlist_parse(cmb_library_find(name), CMB_INCLUDE_LIBRARY, NULL);
}

/* A soup around the origin, with the cell's ant on it if it has one. */
static void load_soup(cmb_sim *sim, int side, uint64_t seed)
{
    const cmb_cell *cell = &sim->world.circuit->cell;
    rng random = {cmb_hash_mix(seed)};
    cmb_diags diags = {0};
    cmb_board board = {0};

    for (int i = 0; i < side * side; i++)
        cmb_board_set(&board, i % side - side / 2, i / side - side / 2,
                      (uint8_t)rng_below(&random, (uint32_t)cell->fields[0].states));
    cmb_board_set(&board, 0, 0, (uint8_t)(cell->start_value * cmb_cell_weight(cell, cell->start_field)));
    expect_ok(cmb_sim_load(sim, &board, &diags), &diags);
    cmb_board_free(&board);
}

static void expect_same_boards(cmb_sim *got, cmb_sim *want)
{
    cmb_board boards[2] = {0};

    assert_true(cmb_sim_read_board(got, CMB_VIEW_STATE, &boards[0]));
    assert_true(cmb_sim_read_board(want, CMB_VIEW_STATE, &boards[1]));
    assert_true(cmb_board_equal(&boards[0], &boards[1]));
    assert_int_equal(cmb_sim_population(got), cmb_sim_population(want));
    cmb_board_free(&boards[0]);
    cmb_board_free(&boards[1]);
}

static void random_tiles_match_reference_on_bounded_boards(void **state)
{
    static const circuit_shape shapes[] = {{8, 4, 3, 1, .stops = true},
                                           {4, 3, 2, 2, .stops = true},
                                           {6, 3, 3, 1, .wide_values = true, .selectors = true},
                                           {5, 5, 2, 0, .stops = true}};

    (void)state;
    for (uint64_t seed = 1; seed <= seeds(80); seed++)
        expect_engine_matches_reference("hashlife", NULL, &shapes[seed % CMB_COUNT(shapes)], 6, seed);
}

static void disturb(cmb_sim *sim, rng *random, const circuit_shape *shape)
{
    cmb_circuit *circuit = sim->world.circuit;
    cmb_site site = {.unit = rng_below(random, (uint32_t)circuit->units.count)};

    site.x = (int64_t)rng_below(random, 5) - 2;
    site.y = (int64_t)rng_below(random, 5) - 2;
    cmb_sim_edit(sim, site,
                 random_settings(random, shape, circuit, circuit->units.items[site.unit].settings->kind));
    run_ticks(sim, 1 + rng_below(random, 7));
}

/* The third simulation changes engine after every round, which carries the state as chunks or a tree. */
static void random_tiles_match_lattice_on_open_boards(void **state)
{
    const circuit_shape shape = {5, 3, 2, 1, .stops = true};

    (void)state;
    for (uint64_t seed = 1; seed <= seeds(15); seed++) {
        rng random = {cmb_hash_mix(seed)};
        cmb_circuit *circuit = random_circuit(&random, &shape);
        cmb_sim *sims[] = {start_with(cmb_circuit_copy(circuit), open_grid, "hashlife", NULL),
                           start_with(cmb_circuit_copy(circuit), open_grid, "hashlife", &interpreted),
                           start_with(circuit, open_grid, "lattice", &interpreted)};

        for (int round = 0; round < 4; round++) {
            for (size_t i = 0; i < CMB_COUNT(sims); i++)
                disturb(sims[i], &(rng){cmb_hash_mix(seed * 8 + (uint64_t)round)}, &shape);
            assert_true(
                cmb_sim_use_engine(sims[1], cmb_engine_type_find(round % 2 ? "hashlife" : "lattice"), NULL));
            for (int i = 0; i < 2; i++) {
                expect_same_state(sims[i], sims[2], (cmb_rect){-6, -6, 12, 12}, seed);
                expect_same_state(sims[i], sims[2], (cmb_rect){CMB_FAR, CMB_FAR, 1, 1}, seed);
                assert_int_equal(sims[i]->stopped != NULL, sims[2]->stopped != NULL);
            }
        }
        for (size_t i = 0; i < CMB_COUNT(sims); i++)
            cmb_sim_free(sims[i]);
    }
}

static void jump_and_compare(cmb_circuit *circuit, uint32_t longest, const cmb_engine_options *options,
                             uint64_t seed)
{
    cmb_sim *got = start_with(cmb_circuit_copy(circuit), open_grid, "hashlife", options);
    cmb_sim *want = start_with(circuit, open_grid, "lattice", &interpreted);
    rng random = {cmb_hash_mix(seed)};

    load_soup(got, 12, seed);
    load_soup(want, 12, seed);
    for (int round = 0; round < 3; round++) {
        int64_t ticks = 1 + rng_below(&random, longest);

        run_ticks(got, ticks);
        run_ticks(want, ticks);
        expect_same_state(got, want, (cmb_rect){-8, -8, 16, 16}, seed);
        expect_same_boards(got, want);
    }
    cmb_sim_free(got);
    cmb_sim_free(want);
}

static void jumps_of_random_lengths_keep_every_wire(void **state)
{
    static const struct {
        const char *rule;
        uint32_t longest;
    } rows[] = {{"B36/S23", 200}, {"B2/S/C3", 30},  {"B2/S345/C4", 30}, {"WireWorld", 100}, {"B013/S2", 20},
                {"B2/S34H", 100}, {"ant:RL", 2000}, {"ant:RLLR", 1000}, {"ant:R2,L3", 200}};

    (void)state;
    for (uint64_t seed = 1; seed <= seeds(1); seed++) {
        jump_and_compare(from_library("life"), 1000, NULL, seed);
        jump_and_compare(from_library("life-one-tick"), 500, NULL, seed);
        for (size_t i = 0; i < 2 * CMB_COUNT(rows); i++)
            jump_and_compare(generated(rows[i / 2].rule, i % 2 ? CMB_ERA_1_1 : CMB_ERA_2_0),
                             rows[i / 2].longest, NULL, seed * 100 + i);
    }
}

/* Whole generations end packed, and looking at nothing but cells leaves the board so. */
static void packed_boards_are_read_and_run_on(void **state)
{
    static const char *const rules[] = {"B3/S23", "B2/S345/C4", "B0123478/S01234678", "B3/S23"};
    static const cmb_engine_options options[] = {{.tuning = "tier=interpreted,vector=portable"},
                                                 {.tuning = "tier=native,vector=avx2"},
                                                 {.tuning = "tier=interpreted"},
                                                 {.tuning = "tier=native"}};

    (void)state;
    for (uint64_t seed = 0; seed < seeds(4); seed++) {
        cmb_circuit *circuit = seed % 8 == 3 ? from_library("life") : generated(rules[seed % 4], CMB_ERA_2_0);
        cmb_sim *got = start_with(cmb_circuit_copy(circuit), open_grid, "hashlife", &options[seed % 4]);
        cmb_sim *want = start_with(circuit, open_grid, "lattice", &interpreted);
        uint8_t cells[2][37 * 21];

        load_soup(got, 20, seed);
        load_soup(want, 20, seed);
        for (int64_t generations = 61; generations > 0; generations /= 4) {
            run_ticks(got, generations * circuit->cell.period);
            run_ticks(want, generations * circuit->cell.period);
            expect_same_boards(got, want);
            cmb_sim_read_cells(got, CMB_VIEW_STATE, (cmb_rect){-19, -3, 37, 21}, cells[0]);
            cmb_sim_read_cells(want, CMB_VIEW_STATE, (cmb_rect){-19, -3, 37, 21}, cells[1]);
            assert_memory_equal(cells[0], cells[1], sizeof cells[0]);
        }
        expect_same_state(got, want, (cmb_rect){-8, -8, 16, 16}, seed);
        cmb_sim_free(got);
        cmb_sim_free(want);
    }
}

/* Lets hashlife run the ticks from the core of the simulation's lattice engine, and takes that back. */
static bool lend_core(cmb_sim *sim, int64_t ticks)
{
    cmb_engine *hashlife = cmb_hashlife_engine.create(&sim->world, &interpreted, NULL);
    cmb_run run = {.tick = sim->tick, .until = sim->tick + ticks};
    bool lent = cmb_hashlife_take_core(hashlife, sim->engine) &&
                hashlife->type->run(hashlife, &run, NULL) == CMB_RAN &&
                cmb_hashlife_return_core(hashlife, sim->engine, ticks);

    sim->tick += lent ? ticks : 0;
    hashlife->type->destroy(hashlife);
    return lent;
}

/* Some of these cells outgrow a pack or do not settle, at once or in mid-run. */
static void random_cells_are_exact_in_packs(void **state)
{
    uint64_t count = seeds(40), lent = 0;

    (void)state;
    for (uint64_t seed = 1; seed <= count; seed++) {
        rng random = {cmb_hash_mix(seed)};
        cmb_text netlist = {0};
        cmb_sim *sims[3];

        put_random_cell(&netlist, &random);
        for (int i = 0; i < 3; i++) {
            sims[i] = start_with(parse_netlist(netlist.items), open_grid, i == 0 ? "hashlife" : "lattice",
                                 &interpreted);
            load_soup(sims[i], 4, seed);
        }
        int64_t ticks = 18 * (int64_t)sims[0]->world.circuit->cell.period, more = 1 + rng_below(&random, 3);

        lent += lend_core(sims[1], ticks);
        for (int i = 0; i < 3; i++)
            run_ticks(sims[i], ticks + more - sims[i]->tick);
        for (int i = 0; i < 2; i++) {
            assert_int_equal(sims[i]->tick, sims[2]->tick);
            expect_same_boards(sims[i], sims[2]);
            expect_same_state(sims[i], sims[2], (cmb_rect){-6, -6, 12, 12}, seed);
        }
        for (int i = 0; i < 3; i++)
            cmb_sim_free(sims[i]);
        cmb_text_free(&netlist);
    }
    assert_in_range(lent, count / 8, count - 1);
}

/* An edit that makes one cell's state flicker within a generation spoils the short cut through the core, but
 * only once the soup has come near it. */
static void a_cell_that_does_not_settle_is_still_exact(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= seeds(6); seed++) {
        cmb_sim *sims[] = {start_with(from_library("life"), open_grid, "hashlife", NULL),
                           start_with(from_library("life"), open_grid, "lattice", &interpreted)};

        for (int i = 0; i < 2; i++) {
            cmb_site site = {cmb_circuit_find_unit(sims[i]->world.circuit, "stay"), 8, 0};
            cmb_settings flicker = *cmb_world_settings(&sims[i]->world, site);
            cmb_decider_output output = flicker.decider.outputs.items[0];

            output.copy = false;
            output.constant = 1;
            flicker.decider.outputs.items = &output;
            load_soup(sims[i], 12, seed);
            cmb_sim_edit(sims[i], site, &flicker);
            run_ticks(sims[i], 300);
        }
        expect_same_state(sims[0], sims[1], (cmb_rect){0, -8, 16, 16}, seed);
        expect_same_boards(sims[0], sims[1]);
        cmb_sim_free(sims[0]);
        cmb_sim_free(sims[1]);
    }
}

static void scarce_memory_changes_no_result(void **state)
{
    (void)state;
    jump_and_compare(from_library("life"), 1000, &(cmb_engine_options){.memory = 1 << 20}, 3);
    jump_and_compare(generated("ant:RL", CMB_ERA_2_0), 3000, &(cmb_engine_options){.memory = 400 << 10}, 4);
}

static void a_board_that_outgrows_its_memory_stops_in_a_whole_state(void **state)
{
    cmb_sim *got = start_with(generated("B2/S", CMB_ERA_2_0), open_grid, "hashlife",
                              &(cmb_engine_options){.memory = 400 << 10});
    cmb_sim *want = start_with(generated("B2/S", CMB_ERA_2_0), open_grid, "lattice", &interpreted);
    cmb_diags diags = {0};

    (void)state;
    load_soup(got, 8, 1);
    load_soup(want, 8, 1);
    assert_int_equal(cmb_sim_run(got, 1000000, &diags), CMB_FAILED);
    expect_error(&diags, "memory");
    assert_true(got->tick > 10);
    run_ticks(want, got->tick);
    expect_same_state(got, want, (cmb_rect){-8, -8, 16, 16}, 0);
    expect_same_boards(got, want);
    cmb_sim_free(got);
    cmb_sim_free(want);
}

static void an_interrupted_jump_ends_in_a_whole_state(void **state)
{
    static const volatile sig_atomic_t pressed = 1;
    cmb_sim *want = start_with(from_library("ant"), open_grid, "lattice", &interpreted);
    cmb_engine *engine =
        cmb_hashlife_engine.create(&want->world, &(cmb_engine_options){.interrupt = &pressed}, NULL);
    cmb_run run = {.until = 1000000};

    (void)state;
    assert_int_equal(engine->type->run(engine, &run, NULL), CMB_INTERRUPTED);
    assert_int_equal(run.tick, 1);
    engine->type->destroy(engine);
    cmb_sim_free(want);
}

static void a_jump_ends_at_the_first_tick_of_a_stop_condition(void **state)
{
    cmb_grid grid = {101, 101, CMB_EDGE_DEAD};
    cmb_sim *sims[] = {start_with(from_library("ant"), grid, "hashlife", NULL),
                       start_with(from_library("ant"), grid, "lattice", &interpreted)};
    cmb_board board = {0};

    (void)state;
    cmb_board_set(&board, 50, 50, 2);
    for (int i = 0; i < 2; i++) {
        assert_true(cmb_sim_load(sims[i], &board, NULL));
        assert_int_equal(cmb_sim_run(sims[i], (int64_t)1 << 40, NULL), CMB_STOPPED);
    }
    expect_same_state(sims[0], sims[1], cmb_grid_rect(grid), 0);
    assert_string_equal(sims[0]->stopped->message, sims[1]->stopped->message);
    cmb_board_free(&board);
    cmb_sim_free(sims[0]);
    cmb_sim_free(sims[1]);
}

static void time_travel_crosses_a_jump_and_an_edit(void **state)
{
    const int64_t far = (int64_t)1 << 40;
    cmb_sim *got = start_with(from_library("life"), open_grid, "auto", &interpreted);
    cmb_sim *want = start_with(from_library("life"), open_grid, "lattice", &interpreted);

    (void)state;
    load_soup(got, 6, 2);
    load_soup(want, 6, 2);
    cmb_sim_keep_history(got, 0);
    run_ticks(got, far);
    assert_string_equal(got->engine->type->name, "hashlife");
    uint64_t population = cmb_sim_population(got);

    assert_true(cmb_sim_set_cells(got, (cmb_rect){-5000, 7, 2, 2}, (const uint8_t[]){1, 1, 1, 1}, NULL));
    run_ticks(got, far);
    assert_true(cmb_sim_go_to(got, 77, NULL));
    run_ticks(want, 77);
    expect_same_state(got, want, (cmb_rect){-8, -8, 16, 16}, 0);
    assert_true(cmb_sim_go_to(got, far + 60, NULL));
    assert_int_equal(cmb_sim_population(got), population + 4);
    assert_int_equal(wire_value(got, "count", -5000, 7, "B"), 2);
    cmb_sim_free(got);
    cmb_sim_free(want);
}

static void a_tree_keeps_its_cells_wherever_it_is_centred(void **state)
{
    rng random = {1};

    (void)state;
    for (int round = 0; round < 30; round++) {
        cmb_board boards[2] = {0};
        cmb_quadtree trees[2] = {0};
        int64_t x = (int64_t)rng_below(&random, 2000) - 1000, y = (int64_t)rng_below(&random, 20) << round;

        for (int64_t i = 0; i < 40; i++)
            cmb_board_set(&boards[0], rng_below(&random, 150) - i * 3, i, (uint8_t)(i % 3));
        cmb_quadtree_from_board(&trees[0], &boards[0], 0, 1);
        cmb_quadtree_center(&trees[1], &trees[0], x, y, NULL);
        assert_int_equal(
            trees[1].x + ((int64_t)1 << (cmb_quadtree_node(&trees[1], trees[1].root)->level - 1)), x);
        assert_true(cmb_quadtree_to_board(&trees[1], &boards[1]) && cmb_board_equal(&boards[0], &boards[1]));
        for (int i = 0; i < 2; i++) {
            cmb_board_free(&boards[i]);
            cmb_quadtree_free(&trees[i]);
        }
    }
}

/* Each byte of a tree in turn is given other values: the state is then refused, or it runs. */
static void a_damaged_tree_is_refused_or_harmless(void **state)
{
    cmb_sim *sim = start_with(from_library("ant"), open_grid, "hashlife", NULL);
    cmb_state saved;
    int refused = 0;

    (void)state;
    load_soup(sim, 4, 1);
    run_ticks(sim, 5);
    cmb_state_capture(&saved, sim->engine);
    assert_true(cmb_state_is_tree(&saved));
    for (size_t i = 0; i < 3 * saved.bytes.count; i++) {
        char damage = (char)(1 << i % 3 * 3 | 1);

        saved.bytes.items[i / 3] ^= damage;
        if (cmb_sim_rebuild(sim, &saved, NULL))
            run_ticks(sim, 2);
        else
            refused++;
        saved.bytes.items[i / 3] ^= damage;
    }
    assert_true(refused > 0);
    cmb_state_free(&saved);
    cmb_sim_free(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_tiles_match_reference_on_bounded_boards),
        cmocka_unit_test(random_tiles_match_lattice_on_open_boards),
        cmocka_unit_test(jumps_of_random_lengths_keep_every_wire),
        cmocka_unit_test(packed_boards_are_read_and_run_on),
        cmocka_unit_test(random_cells_are_exact_in_packs),
        cmocka_unit_test(a_cell_that_does_not_settle_is_still_exact),
        cmocka_unit_test(scarce_memory_changes_no_result),
        cmocka_unit_test(a_board_that_outgrows_its_memory_stops_in_a_whole_state),
        cmocka_unit_test(an_interrupted_jump_ends_in_a_whole_state),
        cmocka_unit_test(a_jump_ends_at_the_first_tick_of_a_stop_condition),
        cmocka_unit_test(time_travel_crosses_a_jump_and_an_edit),
        cmocka_unit_test(a_tree_keeps_its_cells_wherever_it_is_centred),
        cmocka_unit_test(a_damaged_tree_is_refused_or_harmless),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
