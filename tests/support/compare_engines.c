/* Holding an engine to `reference`; declared in random_circuit.h. */
#include <inttypes.h>
#include <stdio.h>

#include "read/netlist.h"
#include "support/random_circuit.h"
#include "view/report.h"

enum { ROUNDS = 12 };

static void expect_same_set(cmb_sim *sims[2], cmb_set sets[2], const char *what, cmb_site where,
                            uint64_t seed)
{
    cmb_text text = {0};

    if (cmb_set_equal(&sets[0], &sets[1]))
        return;
    cmb_netlist_write(&text, sims[1]->world.circuit);
    for (int i = 0; i < 2; i++) {
        cmb_text_printf(&text, "\n%s has ", sims[i]->engine->type->name);
        cmb_set_put_text(&text, &sims[i]->world.circuit->signals, &sets[i]);
    }
    fprintf(stderr, "%s\n", text.items);
    fail_msg("seed %" PRIu64 ", tick %" PRId64 ", grid %" PRId64 " x %" PRId64 " edge %d: %s %" PRIu32
             " differs in tile (%" PRId64 ", %" PRId64 ")",
             seed, sims[1]->tick, sims[1]->world.grid.width, sims[1]->world.grid.height,
             sims[1]->world.grid.edge, what, where.unit + 1, where.x, where.y);
}

void expect_same_state(cmb_sim *got, cmb_sim *want, cmb_rect area, uint64_t seed)
{
    const cmb_circuit *circuit = want->world.circuit;
    cmb_sim *sims[2] = {got, want};
    cmb_set sets[2] = {{0}};

    if (got->tick != want->tick)
        fail_msg("seed %" PRIu64 ": at tick %" PRId64 ", not %" PRId64, seed, got->tick, want->tick);
    for (int64_t tile = 0; tile < area.width * area.height; tile++) {
        cmb_site site = {0, area.x + tile % area.width, area.y + tile / area.width};

        for (site.unit = 0; site.unit < circuit->units.count; site.unit++) {
            for (int i = 0; i < 2; i++)
                cmb_sim_output(sims[i], site, &sets[i]);
            expect_same_set(sims, sets, "unit", site, seed);
        }
        for (uint32_t wire = 0; wire < circuit->wires.count; wire++) {
            cmb_scope scope = circuit->wires.items[wire].scope;

            if ((site.x > area.x && (scope == CMB_ROW || scope == CMB_BOARD)) ||
                (site.y > area.y && (scope == CMB_COLUMN || scope == CMB_BOARD)))
                continue;
            for (int i = 0; i < 2; i++)
                cmb_sim_wire(sims[i], wire, site.x, site.y, &sets[i]);
            expect_same_set(sims, sets, "wire", (cmb_site){wire, site.x, site.y}, seed);
        }
    }
    cmb_set_free(&sets[0]);
    cmb_set_free(&sets[1]);
}

/* Both draw the same numbers, so both intern the same signals. */
static void change_one_unit(cmb_sim *sim, rng *random, const circuit_shape *shape)
{
    cmb_circuit *circuit = sim->world.circuit;
    cmb_site site = {.unit = rng_below(random, (uint32_t)circuit->units.count)};
    cmb_kind kind = circuit->units.items[site.unit].settings->kind;

    site.x = rng_below(random, (uint32_t)sim->world.grid.width);
    site.y = rng_below(random, (uint32_t)sim->world.grid.height);
    if (kind == CMB_MACHINE && rng_chance(random, 30))
        cmb_sim_edit(sim, site,
                     random_machine(random, shape, circuit, circuit->units.items[site.unit].prototype));
    else if (shape->machines && (kind == CMB_MACHINE || rng_chance(random, 30)))
        supply_at_random(sim, random, site);
    else if (cmb_kind_is_source(kind) && rng_chance(random, 40))
        cmb_sim_press(sim, site, sim->tick + rng_below(random, 3));
    else if (rng_chance(random, 10))
        cmb_sim_edit(sim, site, circuit->units.items[site.unit].settings);
    else
        cmb_sim_edit(sim, site, random_settings(random, shape, circuit, kind));
}

static void play_round(cmb_sim *sim, rng *random, const circuit_shape *shape)
{
    for (uint32_t changes = rng_chance(random, 40) ? 1 + rng_below(random, 4) : 0; changes > 0; changes--)
        change_one_unit(sim, random, shape);
    run_ticks(sim, rng_chance(random, 70) ? 1 : 2 + rng_below(random, 20));
}

void expect_engine_matches_reference(const char *engine, const cmb_engine_options *options,
                                     const circuit_shape *shape, int64_t largest_side, uint64_t seed)
{
    rng random = {cmb_hash_mix(seed)};
    cmb_circuit *circuit = random_circuit(&random, shape), *copy = cmb_circuit_copy(circuit);
    cmb_grid grid = {.width = 1 + rng_below(&random, (uint32_t)largest_side)};
    cmb_diags diags = {0};

    grid.height = 1 + rng_below(&random, (uint32_t)largest_side);
    grid.edge = rng_chance(&random, 50) ? CMB_EDGE_WRAP : CMB_EDGE_DEAD;
    cmb_sim *got = cmb_sim_new(copy, grid, cmb_engine_type_find(engine), options, seed, &diags);
    cmb_sim *want = cmb_sim_new(circuit, grid, &cmb_reference_engine, NULL, seed, &diags);

    expect_ok(got && want, &diags);
    assert_string_equal(got->engine->type->name, engine);
    expect_same_state(got, want, cmb_grid_rect(grid), seed);
    for (int round = 0; round < ROUNDS; round++) {
        rng same = random;

        play_round(got, &same, shape);
        play_round(want, &random, shape);
        expect_same_state(got, want, cmb_grid_rect(grid), seed);
        assert_int_equal(got->stopped != NULL, want->stopped != NULL);
    }
    cmb_sim_free(got);
    cmb_sim_free(want);
}
