/* The lattice engine on cells: hold forms, edits, stops and refusals, and the costs that it promises. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/lattice_support.h"

typedef struct pair {
    cmb_sim *got, *want;
} pair;

static pair open_pair(const char *netlist, const char *options, const char *tuning)
{
    char lattice[200], reference[200];

    snprintf(lattice, sizeof lattice, "%s engine=lattice", options);
    snprintf(reference, sizeof reference, "%s engine=reference", options);
    return (pair){open_sim(netlist, lattice, tuning), open_sim(netlist, reference, NULL)};
}

static void free_pair(pair sims)
{
    cmb_sim_free(sims.got);
    cmb_sim_free(sims.want);
}

static cmb_lattice_costs costs(const cmb_sim *sim)
{
    return cmb_lattice_costs_of(sim->engine);
}

static void set_cells(cmb_sim *sim, cmb_rect area, const uint8_t *states)
{
    cmb_diags diags = {0};

    expect_ok(cmb_sim_set_cells(sim, area, states, &diags), &diags);
}

static void load_at(cmb_sim *sim, cmb_rect area, const uint8_t *states)
{
    cmb_board board = {0};
    cmb_diags diags = {0};

    cmb_board_write(&board, area, states);
    expect_ok(cmb_sim_load(sim, &board, &diags), &diags);
    cmb_board_free(&board);
}

/* It flies north-west. */
static const uint8_t glider[] = {1, 1, 1, 1, 0, 0, 0, 1, 0};

static void soups_match_reference(void **state)
{
    static const char *const cells[] = {"circuit=life grid=67x9 edge=wrap",
                                        "rule=B2/S/C3 grid=9x70 edge=dead",
                                        "rule=B36/S23 grid=3x5 edge=wrap"};

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(cells); i++) {
        char options[100];

        snprintf(options, sizeof options, "%s soup=0.4", cells[i]);
        pair sims = open_pair(NULL, options, "minimise=always");

        run_and_compare(sims.got, sims.want, 0);
        run_and_compare(sims.got, sims.want, 101);
        free_pair(sims);
    }
}

static void a_cell_is_held_at_any_of_256_states(void **state)
{
    pair sims = open_pair(NULL, "rule=B2/S/C256 grid=18x18", NULL);
    uint8_t states[256];

    (void)state;
    for (int i = 0; i < 256; i++)
        states[i] = (uint8_t)(i * 37);
    load_at(sims.got, (cmb_rect){1, 1, 16, 16}, states);
    load_at(sims.want, (cmb_rect){1, 1, 16, 16}, states);
    run_and_compare(sims.got, sims.want, 0);
    run_and_compare(sims.got, sims.want, 30);
    free_pair(sims);
}

static void an_ant_stops_on_the_tick_that_it_leaves(void **state)
{
    pair sims = open_pair(NULL, "rule=ant:RL grid=13x14", NULL);

    (void)state;
    run_and_compare(sims.got, sims.want, 5000);
    assert_non_null(sims.got->stopped);
    assert_string_equal(sims.got->stopped->message, sims.want->stopped->message);
    free_pair(sims);
}

static const char mixer[] = "circuit\n"
                            "  wire x, y\n"
                            "  constant A = 12345, B = 7                out y\n"
                            "  scale: A * 1103515245 -> A  in x@w, y    out x\n"
                            "  A / B -> A                  in x@n, y    out x\n"
                            "  A % 1000 -> B               in x@se      out x\n"
                            "  A >> B -> A                 in x         out x@e\n"
                            "end\n";

static void edit_factor(cmb_sim *sim, int64_t tile, int32_t factor)
{
    cmb_site site = {cmb_circuit_find_unit(sim->world.circuit, "scale"), tile % sim->world.grid.width,
                     tile / sim->world.grid.width};
    cmb_settings settings = *cmb_world_settings(&sim->world, site);

    settings.arithmetic.right.constant = factor;
    cmb_sim_edit(sim, site, &settings);
}

static void every_tile_may_have_its_own_constant(void **state)
{
    pair sims = open_pair(mixer, "grid=35x20", "tier=interpreted");

    (void)state;
    for (int64_t tile = 0; tile < 700; tile++) {
        edit_factor(sims.got, tile, (int32_t)cmb_hash_mix((uint64_t)tile));
        edit_factor(sims.want, tile, (int32_t)cmb_hash_mix((uint64_t)tile));
    }
    run_and_compare(sims.got, sims.want, 20);
    free_pair(sims);
}

static void a_constant_may_change_on_every_tick(void **state)
{
    pair sims = open_pair(mixer, "grid=3x3 edge=wrap", "tier=interpreted");

    (void)state;
    for (int32_t tick = 0; tick < 40; tick++) {
        edit_factor(sims.got, tick % 2, tick);
        edit_factor(sims.want, tick % 2, tick);
        run_and_compare(sims.got, sims.want, 0);
        run_and_compare(sims.got, sims.want, 1);
    }
    run_and_compare(sims.got, sims.want, 100);
    free_pair(sims);
}

static void lanes_work_on_every_tier(void **state)
{
    static const char *const tunings[] = {"tier=native", "tier=native,vector=portable",
                                          "tier=interpreted,vector=portable"};
    static const char divider[] = "circuit\n"
                                  "  wire x\n"
                                  "  constant A = 2000000011, B = -77     out x\n"
                                  "  A / B -> B              in x@n       out x\n"
                                  "  A * 1103515245 -> A     in x@w       out x\n"
                                  "end\n";

    (void)state;
    if (access("/proc/self", F_OK) != 0)
        skip_for_lack_of("/proc");
    for (size_t i = 0; i < CMB_COUNT(tunings); i++) {
        pair sims = open_pair(divider, "grid=9x9", tunings[i]);

        run_and_compare(sims.got, sims.want, 12);
        assert_int_equal(costs(sims.got).native, strstr(tunings[i], "native") != NULL);
        free_pair(sims);
    }
}

/* Every pair of some awkward values, one pair to a tile. */
static void lanes_keep_the_games_arithmetic(void **state)
{
    static const int32_t values[] = {INT32_MIN, INT32_MIN + 1, -65537,   -7, -1, 0, 1, 2, 31,
                                     33,        46341,         INT32_MAX};
    static const char netlist[] = "circuit\n"
                                  "  wire x, y\n"
                                  "  source: constant A = 1  out x\n"
                                  "  A * B -> C   in x  out y\n"
                                  "  A / B -> D   in x  out y\n"
                                  "  A % B -> E   in x  out y\n"
                                  "  A ^ B -> F   in x  out y\n"
                                  "  A << B -> G  in x  out y\n"
                                  "  A >> B -> H  in x  out y\n"
                                  "end\n";

    (void)state;
    for (int portable = 0; portable < 2; portable++) {
        pair sims = open_pair(netlist, "grid=12x12", portable ? "vector=portable" : NULL);

        for (size_t i = 0; i < 2 * CMB_COUNT(values) * CMB_COUNT(values); i++) {
            cmb_sim *sim = i % 2 ? sims.got : sims.want;
            cmb_site site = {0, (int64_t)(i / 2 % CMB_COUNT(values)), (int64_t)(i / 2 / CMB_COUNT(values))};
            cmb_set pair_of_values = {0};

            cmb_set_add(&pair_of_values, cmb_signal_parse(&sim->world.circuit->signals, "A"), values[site.x]);
            cmb_set_add(&pair_of_values, cmb_signal_parse(&sim->world.circuit->signals, "B"), values[site.y]);
            sim->engine->type->set_output(sim->engine, site, &pair_of_values);
            cmb_set_free(&pair_of_values);
        }
        run_and_compare(sims.got, sims.want, 1);
        free_pair(sims);
    }
}

static uint64_t cost_of_ant(const char *options)
{
    cmb_sim *sim = open_sim(NULL, options, "tier=interpreted");

    run_ticks(sim, 9000);
    uint64_t before = costs(sim).block_ticks;

    run_ticks(sim, 12000);
    uint64_t cost = costs(sim).block_ticks - before;

    assert_in_range(costs(sim).blocks, 1, 20);
    cmb_sim_free(sim);
    return cost;
}

static void an_ant_costs_the_same_on_a_larger_board(void **state)
{
    (void)state;
    assert_in_range(cost_of_ant("rule=ant:RL grid=4096x4096 engine=lattice"), 1,
                    cost_of_ant("rule=ant:RL grid=1024x1024 edge=wrap engine=lattice") * 5 / 4);
}

static void what_repeats_costs_nothing(void **state)
{
    cmb_sim *sim = open_sim(NULL, "circuit=life grid=300x300 engine=lattice", NULL);
    uint8_t blinker[9];

    (void)state;
    load_at(sim, (cmb_rect){63, 64, 3, 1}, (const uint8_t[]){1, 1, 1});
    run_ticks(sim, ((int64_t)1 << 50) + 2);
    cmb_sim_read_cells(sim, CMB_VIEW_STATE, (cmb_rect){63, 63, 3, 3}, blinker);
    assert_memory_equal(blinker, ((const uint8_t[]){0, 1, 0, 0, 1, 0, 0, 1, 0}), sizeof blinker);
    assert_int_equal(cmb_sim_population(sim), 3);
    cmb_sim_free(sim);
}

static void an_open_board_frees_what_a_glider_leaves(void **state)
{
    cmb_sim *sim = open_sim(NULL, "circuit=life edge=open engine=lattice", "tier=interpreted");
    int64_t far = (int64_t)1 << 55;
    uint8_t cells[9];
    cmb_board board = {0};
    cmb_diags diags = {0};

    (void)state;
    cmb_board_write(&board, (cmb_rect){500, 500, 3, 3}, glider);
    cmb_board_write(&board, (cmb_rect){-far, far, 3, 3}, glider);
    expect_ok(cmb_sim_load(sim, &board, &diags), &diags);
    run_ticks(sim, 8 * 1200);
    cmb_sim_read_cells(sim, CMB_VIEW_STATE, (cmb_rect){-700, -700, 3, 3}, cells);
    assert_memory_equal(cells, glider, sizeof cells);
    cmb_sim_read_cells(sim, CMB_VIEW_STATE, (cmb_rect){-far - 1200, far - 1200, 3, 3}, cells);
    assert_memory_equal(cells, glider, sizeof cells);
    assert_int_equal(cmb_sim_population(sim), 10);
    assert_in_range(costs(sim).blocks, 2, 8);
    cmb_board_free(&board);
    cmb_sim_free(sim);
}

static void a_passing_value_does_not_slow_the_kernel_for_good(void **state)
{
    cmb_sim *sim =
        open_sim(NULL, "circuit=life grid=64x64 edge=wrap soup=0.35 engine=lattice", "tier=interpreted");
    cmb_site north = {cmb_circuit_find_unit(sim->world.circuit, "north"), 5, 5};
    cmb_entry large = {cmb_signal_parse(&sim->world.circuit->signals, "B"), 1000000};

    (void)state;
    run_ticks(sim, 4);
    size_t usual = costs(sim).instructions;

    sim->engine->type->set_output(sim->engine, north, &(cmb_set){&large, 1, 1});
    run_ticks(sim, 2);
    assert_true(costs(sim).instructions > usual);
    set_cells(sim, (cmb_rect){20, 20, 3, 3}, glider);
    run_ticks(sim, 100);
    assert_in_range(costs(sim).instructions, 1, usual);
    cmb_sim_free(sim);
}

static void a_board_that_outgrows_its_memory_is_left_whole(void **state)
{
    static const char cell[] = "rule=B1/S012345678 edge=open engine=lattice";
    cmb_sim *limited = open_sim(NULL, cell, NULL), *free_to_grow = open_sim(NULL, cell, NULL);
    cmb_diags diags = {0};

    (void)state;
    limited->options.memory = 100000;
    expect_ok(cmb_sim_move_state(limited, &cmb_lattice_engine, NULL, &diags), &diags);
    load_at(limited, (cmb_rect){0, 0, 3, 3}, glider);
    load_at(free_to_grow, (cmb_rect){0, 0, 3, 3}, glider);
    assert_int_equal(cmb_sim_run(limited, 100000, &diags), CMB_FAILED);
    expect_error(&diags, "has outgrown");
    run_ticks(free_to_grow, limited->tick);
    expect_same_state(limited, free_to_grow, (cmb_rect){-8, -8, 300, 16}, 0);
    cmb_sim_free(limited);
    cmb_sim_free(free_to_grow);
}

/* Sorting n signals takes n * n comparators. */
static void another_engine_takes_over_from_an_absurd_kernel(void **state)
{
    cmb_text netlist = {0};

    (void)state;
    cmb_text_put(&netlist, "circuit\n wire x, y\n each * 65537 -> each in x out x\n constant A = 1");
    for (int i = 0; i < 150; i++)
        cmb_text_printf(&netlist, ", item/made-up-%d = %d", i, i * 1000 + 3);
    cmb_text_put(&netlist, " out x\nend\n");
    cmb_circuit *circuit = parse_netlist(netlist.items);
    cmb_settings sorter = {CMB_SELECTOR, .selector = {.mode = CMB_SELECT_INDEX, .comparator = CMB_CMP_EQ}};
    cmb_unit *unit = cmb_circuit_add_unit(circuit, cmb_circuit_settings(circuit, &sorter), 0);

    unit->in[0].wire = cmb_circuit_find_wire(circuit, "x");
    unit->out[0].wire = cmb_circuit_find_wire(circuit, "y");
    cmb_grid grid = {4, 4, CMB_EDGE_WRAP};
    pair sims = {start_sim(cmb_circuit_copy(circuit), grid, "lattice"),
                 start_sim(circuit, grid, "reference")};

    /* `auto` would see this one coming. */
    sims.got->required_engine = NULL;
    run_and_compare(sims.got, sims.want, 6);
    assert_string_equal(sims.got->engine->type->name, "event");
    free_pair(sims);
    cmb_text_free(&netlist);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(soups_match_reference),
        cmocka_unit_test(a_cell_is_held_at_any_of_256_states),
        cmocka_unit_test(an_ant_stops_on_the_tick_that_it_leaves),
        cmocka_unit_test(every_tile_may_have_its_own_constant),
        cmocka_unit_test(a_constant_may_change_on_every_tick),
        cmocka_unit_test(lanes_work_on_every_tier),
        cmocka_unit_test(lanes_keep_the_games_arithmetic),
        cmocka_unit_test(an_ant_costs_the_same_on_a_larger_board),
        cmocka_unit_test(what_repeats_costs_nothing),
        cmocka_unit_test(an_open_board_frees_what_a_glider_leaves),
        cmocka_unit_test(a_passing_value_does_not_slow_the_kernel_for_good),
        cmocka_unit_test(a_board_that_outgrows_its_memory_is_left_whole),
        cmocka_unit_test(another_engine_takes_over_from_an_absurd_kernel),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
