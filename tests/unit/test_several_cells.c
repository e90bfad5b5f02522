/* Tiles of several cells, and cells that have no hold form. */
#include <string.h>

#include "circuit/hold.h"
#include "engine/fold/symmetry.h"
#include "support/cells.h"
#include "support/lattice_support.h"
#include "support/plain_models.h"

static const char *const engines[] = {"reference", "event", "lattice", "hashlife"};

enum { MOST_CELLS = 48 * 48 };

static void fill_randomly(rng *random, uint8_t *cells, int64_t count, int states)
{
    for (int64_t i = 0; i < count; i++)
        cells[i] = (uint8_t)rng_below(random, (uint32_t)states);
}

static void expect_cells(cmb_sim *sim, cmb_rect area, const uint8_t *expected)
{
    uint8_t found[MOST_CELLS];

    cmb_sim_read_cells(sim, CMB_VIEW_STATE, area, found);
    assert_memory_equal(found, expected, (size_t)(area.width * area.height));
}

static void set_cell(cmb_sim *sim, int64_t x, int64_t y, uint8_t state)
{
    cmb_diags diags = {0};

    expect_ok(cmb_sim_set_cells(sim, (cmb_rect){x, y, 1, 1}, &state, &diags), &diags);
}

static void play_life(const char *engine, cmb_grid grid, rng *random)
{
    uint8_t cells[MOST_CELLS];
    uint64_t population = 0;

    fill_randomly(random, cells, grid.width * grid.height, 2);
    cmb_sim *sim = start_loaded(library_cell("life-one-decider"), grid, engine, cells);

    for (int generation = 0; generation < 6; generation++) {
        uint32_t flipped = rng_below(random, (uint32_t)(grid.width * grid.height));

        set_cell(sim, flipped % grid.width, flipped / grid.width, cells[flipped] ^= 1);
        run_ticks(sim, 1);
        plain_life_step("3", "23", 'M', grid, cells);
        expect_cells(sim, cmb_grid_rect(grid), cells);
    }
    for (int64_t i = 0; i < grid.width * grid.height; i++)
        population += cells[i];
    assert_int_equal(cmb_sim_population(sim), population);
    cmb_sim_free(sim);
}

static void one_decider_plays_life_on_any_board_while_cells_are_set(void **state)
{
    static const cmb_grid grids[] = {{1, 1, CMB_EDGE_DEAD},   {3, 6, CMB_EDGE_DEAD}, {17, 8, CMB_EDGE_DEAD},
                                     {38, 43, CMB_EDGE_DEAD}, {8, 8, CMB_EDGE_WRAP}, {16, 24, CMB_EDGE_WRAP}};
    rng random = {1};

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(engines) * CMB_COUNT(grids); i++)
        play_life(engines[i % CMB_COUNT(engines)], grids[i / CMB_COUNT(engines)], &random);
}

/* Any circuit is a cell once it has states. Each cell of the tile gets its own signal for them. */
static cmb_circuit *random_tile(rng *random)
{
    static const circuit_shape shape = {8, 3, 3, 1, .selectors = true};
    cmb_circuit *circuit = random_circuit(random, &shape);
    cmb_cell *cell = &circuit->cell;

    *cell = (cmb_cell){.period = 1, .field_count = 1, .states = 2 + (int)rng_below(random, 3)};
    cell->last.x = (uint8_t)rng_below(random, 3);
    cell->last.y = (uint8_t)rng_below(random, 2);
    cell->later_fields =
        cmb_arena_alloc(&circuit->arena, (size_t)cmb_cell_count(cell), sizeof *cell->later_fields);
    for (int i = 0; i < cmb_cell_count(cell); i++) {
        cmb_signal signal = cmb_signal_parse(&circuit->signals, (char[]){(char)('A' + i), '\0'});

        *cmb_cell_field_slot(cell, i, 0) = (cmb_field){
            "value", rng_below(random, (uint32_t)circuit->wires.count), signal, .states = cell->states};
    }
    CMB_EACH (cmb_unit, unit, circuit->units)
        unit->cell = cmb_cell_spot(cell, (int)rng_below(random, (uint32_t)cmb_cell_count(cell)));
    cmb_cell_finish(circuit);
    return circuit;
}

static void engines_agree_on_random_tiles_that_an_edge_cuts(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < lattice_seeds(90); seed++) {
        rng random = {cmb_hash_mix(seed)};
        cmb_circuit *circuit = random_tile(&random);
        cmb_grid grid = {.width = 1 + rng_below(&random, 9)};
        uint8_t cells[MOST_CELLS];

        grid.height = 1 + rng_below(&random, 5);
        fill_randomly(&random, cells, grid.width * grid.height, circuit->cell.states);
        cmb_sim *got = start_loaded(cmb_circuit_copy(circuit), grid, engines[1 + seed % 3], cells);
        cmb_sim *want = start_loaded(circuit, grid, "reference", cells);

        run_and_compare(got, want, 0);
        run_and_compare(got, want, 1);
        run_and_compare(got, want, 5);
        cmb_sim_free(got);
        cmb_sim_free(want);
    }
}

/* Written and read again, so that the hold form is derived afresh from the netlist. */
static void any_tile_takes_any_pattern_without_a_hold_form(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < lattice_seeds(300); seed++) {
        rng random = {cmb_hash_mix(seed)};
        cmb_circuit *circuit = random_tile(&random);
        cmb_grid grid = {3 * cmb_cell_columns(&circuit->cell), 3 * cmb_cell_rows(&circuit->cell),
                         CMB_EDGE_WRAP};
        uint8_t cells[MOST_CELLS];
        cmb_text netlist = {0};

        fill_randomly(&random, cells, grid.width * grid.height, circuit->cell.states);
        cmb_netlist_write(&netlist, circuit);
        assert_null(strstr(netlist.items, "  hold"));
        cmb_sim *sim = start_loaded(parse_netlist(netlist.items), grid, "reference", cells);

        expect_cells(sim, cmb_grid_rect(grid), cells);
        cmb_sim_free(sim);
        cmb_circuit_free(circuit);
        cmb_text_free(&netlist);
    }
}

static char *netlist_with(const char *name, const char *before, const char *after)
{
    const char *text = cmb_library_find(name)->text, *found = strstr(text, before);

    assert_non_null(found);
    return cmb_format("%.*s%s%s", (int)(found - text), text, after, found + strlen(before));
}

static void disturb(cmb_sim *sim, uint64_t seed)
{
    rng random = {cmb_hash_mix(seed)};
    cmb_site site = {2 * rng_below(&random, 16), 1, 1};
    const cmb_unit *units = sim->world.circuit->units.items;
    cmb_diags diags = {0};

    switch (rng_below(&random, 8)) {
    case 0: set_cell(sim, rng_below(&random, 12), rng_below(&random, 12), 1); break;
    case 1:
        cmb_sim_edit(sim, site, units[(site.unit + 2) % 32].settings);
        run_ticks(sim, 3);
        cmb_sim_edit(sim, site, units[site.unit].settings);
        break;
    case 2: expect_ok(cmb_sim_stop_cells(sim, &diags), &diags); break;
    default: expect_ok(cmb_sim_start_cells(sim, &diags), &diags); break;
    }
    run_ticks(sim, 1 + rng_below(&random, 5));
}

static void a_folded_tile_gives_every_output_that_the_tile_would(void **state)
{
    static const struct {
        const char *name, *before, *after;
        bool folds;
    } changes[] = {
        {"life-one-decider", "own <= 14", "own <= 14", true},
        {"life-small-tile", "own <= 7", "own <= 7", true},
        {"life-small-tile", "own >= 5 and own <= 7", "own < 3 or own == 7 or own[red] > 99", false},
        {"life-small-tile", "own >= 5 and own <= 7", "own < 3 or own == 7", true},
        {"life-small-tile", "sum[north + west] = 2", "sum[north + west] = -3", true},
        {"life-small-tile", "own <= 7", "own <= (7 + 2 * (x == 3 and y == 1))", false},
        {"life-small-tile", "own = 1,", "own,", false},
    };
    static const char *const boards[] = {
        "soup=0.4 grid=14x13 engine=", "soup=0.4 grid=16x16 edge=wrap engine=",
        "soup=0.4 grid=9x7 edge=open engine="};

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(boards) * CMB_COUNT(changes); i++) {
        char *netlist = netlist_with(changes[i / 3].name, changes[i / 3].before, changes[i / 3].after);
        char *lattice = cmb_format("%slattice", boards[i % 3]),
             *reference = cmb_format("%sreference", boards[i % 3]);
        cmb_sim *got = open_sim(netlist, lattice, "fold=always,tier=interpreted"),
                *want = open_sim(netlist, reference, NULL);
        cmb_circuit *folded = cmb_fold_circuit(got->world.circuit);

        assert_int_equal(folded != NULL, changes[i / 3].folds);
        assert_int_equal(got->engine->type != &cmb_lattice_engine, changes[i / 3].folds);
        for (uint64_t round = 0; round < (folded ? 10 : 1); round++) {
            cmb_rect area = i % 3 == 2 ? (cmb_rect){-12, -12, 32, 32} : cmb_sim_extent(want);
            uint8_t cells[MOST_CELLS];

            disturb(got, 100 * i + round);
            disturb(want, 100 * i + round);
            cmb_sim_read_cells(want, CMB_VIEW_STATE, area, cells);
            expect_cells(got, area, cells);
            assert_int_equal(cmb_sim_population(got), cmb_sim_population(want));
            if (round % 3 == 0)
                expect_same_state(got, want, cmb_tiles_over(&want->world.circuit->cell, area), i);
        }
        cmb_circuit_free(folded);
        cmb_sim_free(got);
        cmb_sim_free(want);
        free(netlist);
        free(lattice);
        free(reference);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_decider_plays_life_on_any_board_while_cells_are_set),
        cmocka_unit_test(engines_agree_on_random_tiles_that_an_edge_cuts),
        cmocka_unit_test(any_tile_takes_any_pattern_without_a_hold_form),
        cmocka_unit_test(a_folded_tile_gives_every_output_that_the_tile_would),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
