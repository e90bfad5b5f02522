/* The state of a large bounded board is kept as a background and what differs from it. */
#include "read/netlist.h"
#include "run/history.h"
#include "support/random_circuit.h"

static const circuit_shape shape = {6, 3, 3, 2, .wide_values = true};

static void edit_both(cmb_sim *sims[2], rng *random)
{
    cmb_grid grid = sims[0]->world.grid;
    cmb_site site = {rng_below(random, (uint32_t)sims[0]->world.circuit->units.count),
                     rng_chance(random, 30) ? 0 : rng_below(random, (uint32_t)grid.width),
                     rng_chance(random, 30) ? grid.height - 1 : rng_below(random, (uint32_t)grid.height)};
    cmb_kind kind = sims[0]->world.circuit->units.items[site.unit].settings->kind;
    rng same = *random;

    for (int i = 0; i < 2; i++)
        cmb_sim_edit(sims[i], site,
                     random_settings(i ? &same : random, &shape, sims[i]->world.circuit, kind));
}

static void survives_moves_between_engines(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 16; seed++) {
        rng random = {seed};
        cmb_grid grid = {129 + rng_below(&random, 70), 130, seed % 2 ? CMB_EDGE_WRAP : CMB_EDGE_DEAD};
        cmb_circuit *circuit = random_circuit(&random, &shape);
        cmb_sim *sims[] = {start_sim(cmb_circuit_copy(circuit), grid, "lattice"),
                           start_sim(circuit, grid, "reference")};
        const cmb_engine_type *lattice = sims[0]->engine->type;
        cmb_diags diags = {0};

        for (int round = 0; round < 2; round++) {
            edit_both(sims, &random);
            run_ticks(sims[0], 2);
            run_ticks(sims[1], 2);
            edit_both(sims, &random);
            expect_ok(cmb_sim_move_state(sims[0], lattice, NULL, &diags), &diags);
            expect_ok(cmb_sim_move_state(sims[0], lattice, NULL, &diags), &diags);
        }
        run_ticks(sims[0], 1);
        run_ticks(sims[1], 1);
        expect_ok(cmb_sim_move_state(sims[0], &cmb_reference_engine, NULL, &diags), &diags);
        expect_same_state(sims[0], sims[1], cmb_grid_rect(grid), seed);
        cmb_sim_free(sims[0]);
        cmb_sim_free(sims[1]);
    }
}

static void history_does_not_grow_with_the_area(void **state)
{
    cmb_sim *sim = start_sim(parse_netlist(cmb_library_find("life")->text),
                             (cmb_grid){6000, 6000, CMB_EDGE_DEAD}, "auto");

    (void)state;
    cmb_sim_keep_history(sim, 0);
    assert_in_range(cmb_sim_history_bytes(sim), 1, 100000);
    cmb_sim_free(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(survives_moves_between_engines),
        cmocka_unit_test(history_does_not_grow_with_the_area),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
