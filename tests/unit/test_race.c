/* Which engine `auto` takes for an open board. It goes by counted work, so these need no clock. */
#include "base/source.h"
#include "engine/lattice/lattice.h"
#include "read/netlist.h"
#include "read/pattern.h"
#include "run/room.h"
#include "support/lattice_support.h"

/* What bgolly makes of load_soup(512) in 30,000 generations. */
enum { SOUP_ASH = 9814 };

static volatile sig_atomic_t interrupted;

static cmb_sim *start_life(const char *engine, size_t memory)
{
    cmb_circuit *life = cmb_netlist_parse(cmb_library_find("life"), CMB_INCLUDE_LIBRARY, NULL);
    cmb_engine_options options = {.memory = memory, .tuning = "tier=interpreted", .interrupt = &interrupted};

    return cmb_sim_new(life, (cmb_grid){.edge = CMB_EDGE_OPEN}, cmb_engine_type_find(engine), &options, 1,
                       NULL);
}

static cmb_sim *start_classic(const char *name, const char *engine)
{
    cmb_sim *sim = start_life(engine, 0);
    cmb_pattern pattern;

    assert_true(cmb_pattern_read(&pattern, name, NULL) && cmb_sim_load(sim, &pattern.board, NULL));
    cmb_pattern_free(&pattern);
    return sim;
}

static bool load_soup(cmb_sim *sim, int side)
{
    cmb_board board = {0};
    rng random = {1};

    for (int i = 0; i < side * side; i++)
        cmb_board_set(&board, i % side, i / side, rng_chance(&random, 35));
    bool loaded = cmb_sim_load(sim, &board, NULL);

    cmb_board_free(&board);
    return loaded;
}

static void what_repeats_goes_to_hashlife_at_once(void **state)
{
    cmb_sim *got = start_classic("gosper-gun", "auto"), *want = start_classic("gosper-gun", "hashlife");

    (void)state;
    run_ticks(got, 20000);
    run_ticks(want, 20000);
    assert_string_equal(got->engine->type->name, "hashlife");
    assert_true(got->race.work == 0);
    assert_int_equal(cmb_sim_population(got), 1713);
    expect_same_state(got, want, (cmb_rect){-20, -8, 60, 24}, 0);
    cmb_sim_free(got);
    cmb_sim_free(want);
}

/* An edit after loading must not be lost to the short cut that loads the cells again. */
static void a_trial_starts_from_the_edited_board(void **state)
{
    cmb_sim *sim = start_classic("glider", "auto");

    (void)state;
    assert_true(cmb_sim_set_cells(sim, (cmb_rect){500, -500, 2, 2}, (const uint8_t[]){1, 1, 1, 1}, NULL));
    run_ticks(sim, (int64_t)1 << 40);
    assert_int_equal(cmb_sim_population(sim), 9);
    cmb_sim_free(sim);
}

static void chaos_stays_on_the_lattice_engine(void **state)
{
    cmb_sim *sims[] = {start_life("auto", 0), start_life("lattice", 0)};
    uint64_t block_ticks[2];

    (void)state;
    for (int i = 0; i < 2; i++) {
        assert_true(load_soup(sims[i], 256));
        const cmb_engine *first = sims[i]->engine;

        run_ticks(sims[i], 6000);
        assert_ptr_equal(sims[i]->engine, first);
        block_ticks[i] = cmb_lattice_costs_of(first).block_ticks;
    }
    assert_true(block_ticks[0] < block_ticks[1] + block_ticks[1] / 10);
    assert_true(sims[0]->race.staked < sims[0]->race.work * 0.3);
    assert_int_equal(cmb_sim_population(sims[0]), cmb_sim_population(sims[1]));
    cmb_sim_free(sims[0]);
    cmb_sim_free(sims[1]);
}

static void hashlife_takes_over_after_the_chaos_and_always_at_one_point(void **state)
{
    double work[2];

    (void)state;
    for (int i = 0; i < 2; i++) {
        cmb_sim *sim = start_life("auto", 0);

        assert_true(load_soup(sim, 512));
        run_ticks(sim, 60000);
        assert_string_equal(sim->engine->type->name, "hashlife");
        assert_int_equal(cmb_sim_population(sim), SOUP_ASH);
        work[i] = sim->race.work;
        cmb_sim_free(sim);
    }
    assert_true(work[0] > 0 && work[0] == work[1]);
}

static void chaos_that_begins_on_hashlife_leaves_it(void **state)
{
    cmb_sim *got = open_sim(NULL, "rule=B34/S34 edge=open engine=hashlife", "tier=interpreted");
    cmb_sim *want = open_sim(NULL, "rule=B34/S34 edge=open engine=lattice", "tier=interpreted");

    (void)state;
    assert_true(load_soup(got, 128) && load_soup(want, 128));
    got->required_engine = NULL;
    run_ticks(got, 5000);
    run_ticks(want, 5000);
    assert_string_equal(got->engine->type->name, "lattice");
    expect_same_state(got, want, (cmb_rect){0, 0, 16, 16}, 0);
    assert_int_equal(cmb_sim_population(got), cmb_sim_population(want));
    cmb_sim_free(got);
    cmb_sim_free(want);
}

static void an_interrupted_change_of_engine_changes_nothing(void **state)
{
    cmb_sim *sim = start_classic("acorn", "lattice");
    cmb_diags diags = {0};

    (void)state;
    interrupted = 1;
    bool moved = cmb_sim_use_engine(sim, cmb_engine_type_find("hashlife"), &diags);

    interrupted = 0;
    assert_false(moved);
    expect_error(&diags, "interrupted");
    assert_int_equal(cmb_sim_population(sim), 7);
    cmb_sim_free(sim);
}

/* The estimate refuses only what the engine would, and lets through little that it would not. */
static void the_room_for_a_soup_is_known_beforehand(void **state)
{
    int refused = 0;

    (void)state;
    for (size_t memory = 200 << 10; memory < 1 << 20; memory += memory / 4) {
        cmb_sim *sim = start_life("lattice", memory), *larger = start_life("lattice", memory + memory / 4);
        bool has_room = cmb_sim_check_room(sim, 512, 512, NULL);
        cmb_sim *tried = has_room ? larger : sim;

        assert_int_equal(load_soup(tried, 512) && cmb_sim_run(tried, 4, NULL) == CMB_RAN, has_room);
        refused += !has_room;
        cmb_sim_free(sim);
        cmb_sim_free(larger);
    }
    assert_in_range(refused, 1, 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_repeats_goes_to_hashlife_at_once),
        cmocka_unit_test(a_trial_starts_from_the_edited_board),
        cmocka_unit_test(chaos_stays_on_the_lattice_engine),
        cmocka_unit_test(hashlife_takes_over_after_the_chaos_and_always_at_one_point),
        cmocka_unit_test(chaos_that_begins_on_hashlife_leaves_it),
        cmocka_unit_test(an_interrupted_change_of_engine_changes_nothing),
        cmocka_unit_test(the_room_for_a_soup_is_known_beforehand),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
