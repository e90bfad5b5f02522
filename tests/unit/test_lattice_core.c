/* The lattice engine's short cuts against `reference`: running with the core alone, and skipping strips. */
#include "support/lattice_support.h"

static const char *const tunings[] = {"minimise=always,tier=interpreted",
                                      "minimise=always,tier=interpreted,vector=avx2",
                                      "minimise=always,tier=interpreted,vector=portable"};

static void compare_runs(const char *netlist, const char *options, const char *tuning, rng *random,
                         int longest, uint64_t *core_ticks)
{
    cmb_text lattice = {0}, reference = {0};

    cmb_text_printf(&lattice, "%s engine=lattice threads=1", options);
    cmb_text_printf(&reference, "%s engine=reference", options);
    cmb_sim *got = open_sim(netlist, lattice.items, tuning), *want = open_sim(netlist, reference.items, NULL);

    for (int round = 0; round < 3; round++) {
        run_and_compare(got, want, 1 + rng_below(random, (uint32_t)longest));
        assert_int_equal(got->tick, want->tick);
    }
    *core_ticks += cmb_lattice_costs_of(got->engine).core_ticks;
    cmb_sim_free(got);
    cmb_sim_free(want);
    cmb_text_free(&lattice);
    cmb_text_free(&reference);
}

static void random_cells_match_reference(void **state)
{
    uint64_t count = lattice_seeds(64), used_core = 0;

    (void)state;
    for (uint64_t seed = 1; seed <= count; seed++) {
        rng random = {cmb_hash_mix(seed)};
        cmb_text netlist = {0}, options = {0};
        uint64_t core_ticks = 0;

        put_random_cell(&netlist, &random);
        cmb_text_printf(&options, "grid=%s edge=%s soup=0.3 seed=%d", seed % 4 == 0 ? "66x3" : "7x10",
                        rng_chance(&random, 50) ? "wrap" : "dead", (int)seed);
        compare_runs(netlist.items, options.items,
                     seed % 20 == 1 ? "tier=native" : tunings[seed % CMB_COUNT(tunings)], &random, 70,
                     &core_ticks);
        used_core += core_ticks > 0;
        cmb_text_free(&netlist);
        cmb_text_free(&options);
    }
    assert_in_range(used_core, count / 2, count - 1);
}

/* Thin soups leave ash and gliders, between which most strips sleep. `event` is quicker than `reference`
 * here, and is held to it elsewhere. */
static void thin_boards_match_the_event_engine(void **state)
{
    static const char *const cells[] = {"circuit=life", "rule=B3/S23/C3", "rule=B36/S125",
                                        "rule=B0123478/S01234678"};
    static const char *const natives[] = {"tier=native", "tier=native,vector=avx2",
                                          "tier=native,vector=portable"};

    (void)state;
    for (uint64_t seed = 0; seed < lattice_seeds(6); seed++) {
        cmb_text options = {0};

        cmb_text_printf(&options,
                        "%s grid=130x100 edge=%s soup=0.07 seed=%d engine=", cells[seed / 3 ? seed % 4 : 0],
                        seed % 2 ? "wrap" : "dead", (int)seed);
        size_t common = options.count;

        cmb_text_put(&options, "lattice");
        cmb_sim *got = open_sim(NULL, options.items, seed < 3 ? natives[seed] : tunings[seed % 3]);

        options.count = common;
        cmb_text_put(&options, "event");
        cmb_sim *want = open_sim(NULL, options.items, NULL);

        run_and_compare(got, want, 301 + (int64_t)seed % 5);
        cmb_sim_free(got);
        cmb_sim_free(want);
        cmb_text_free(&options);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_cells_match_reference),
        cmocka_unit_test(thin_boards_match_the_event_engine),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
