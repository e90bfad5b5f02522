/* The shipped and generated cells: they match plain models, and the game could build them. */
#include <stdio.h>
#include <string.h>

#include "circuit/game_needs.h"
#include "export/layout/color.h"
#include "support/cells.h"
#include "support/plain_models.h"

enum { ANT_SIDE = 101, SOUP_WIDTH = 9, SOUP_HEIGHT = 7, BLOCK = 4 };

static const cmb_era eras[] = {CMB_ERA_2_0, CMB_ERA_1_1, CMB_ERA_0_12};

/* Takes the circuit. Returns the number of coloured tiles, and sets *steps to those taken. */
static uint64_t expect_walk(cmb_circuit *circuit, plain_ant ant, cmb_grid grid, int64_t *steps)
{
    static uint8_t cells[ANT_SIDE * ANT_SIDE], expected[ANT_SIDE * ANT_SIDE];
    int period = circuit->cell.period;

    memset(cells, 0, sizeof cells);
    cells[grid.height / 2 * grid.width + grid.width / 2] = (uint8_t)(strlen(ant.turns) * CMB_NORTH);
    cmb_sim *sim = start_loaded(circuit, grid, "auto", cells);
    cmb_outcome outcome = cmb_sim_run(sim, *steps * period, NULL);
    int64_t taken = plain_ant_walk(ant, grid, *steps, expected);

    assert_int_equal(outcome, taken < *steps ? CMB_STOPPED : CMB_RAN);
    assert_int_equal((sim->tick + period - 1) / period, taken);
    cmb_sim_read_cells(sim, CMB_VIEW_SHOWN, cmb_grid_rect(grid), cells);
    assert_memory_equal(cells, expected, (size_t)(grid.width * grid.height));
    uint64_t population = cmb_sim_population(sim);

    cmb_sim_free(sim);
    *steps = taken;
    return population;
}

static void example_ants_match_a_plain_model(void **state)
{
    static const struct {
        const char *rule;
        plain_ant ant;
        int64_t steps;
        uint64_t population; /* where one is known from elsewhere */
    } rows[] = {
        {"ant:RL", {"RL", "11", NULL}, 11000, 834},   {"ant:RLLR", {"RLLR", "1111", NULL}, 11000, 528},
        {"ant:R2,U", {"RU", "21", NULL}, 11000, 686}, {"ant:R,U2,L,R", {"RULR", "1211", NULL}, 1863, 286},
        {"ant:R2,L", {"RL", "21", NULL}, 0, 0},       {"ant:U,L2", {"UL", "12", NULL}, 0, 0},
        {"ant:R,U2", {"RU", "12", NULL}, 0, 0},       {"ant:R,L,U2,R", {"RLUR", "1121", NULL}, 0, 0},
    };
    cmb_grid grid = {ANT_SIDE, ANT_SIDE, CMB_EDGE_DEAD};

    (void)state;
    for (size_t i = 0; i < CMB_COUNT(rows); i++) {
        int64_t steps = 11000;
        uint64_t population =
            expect_walk(generated_cell(rows[i].rule, CMB_ERA_2_0), rows[i].ant, grid, &steps);

        if (rows[i].population) {
            assert_int_equal(population, rows[i].population);
            assert_int_equal(steps, rows[i].steps);
        }
    }
    int64_t steps = 20000;

    expect_walk(library_cell("ant"), rows[0].ant, grid, &steps);
    assert_int_equal(steps, 11669);
}

static uint64_t draw(uint64_t *random, uint64_t bound)
{
    return (*random = cmb_hash_mix(*random)) % bound;
}

static void random_ants_match_a_plain_model(void **state)
{
    uint64_t random = 4;

    (void)state;
    for (int round = 0; round < 24; round++) {
        char turns[8] = {0}, strides[8] = {0}, leaves[8] = {0};
        uint64_t colors = 1 + draw(&random, 7);
        cmb_text rule = {0};
        int64_t steps = 150;

        for (uint64_t c = 0; c < colors; c++) {
            turns[c] = "RRLLUN"[draw(&random, 6)];
            strides[c] = "011123"[draw(&random, 6)];
            leaves[c] = (char)('0' + (c == 0 ? 1 % colors : draw(&random, colors)));
            cmb_text_printf(&rule, "%s%c%c>%c", c ? "," : "ant:", turns[c], strides[c], leaves[c]);
        }
        expect_walk(generated_cell(rule.items, eras[round < 16 ? round % 2 : 2]),
                    (plain_ant){turns, strides, leaves},
                    (cmb_grid){12, 9, round / 2 % 2 ? CMB_EDGE_WRAP : CMB_EDGE_DEAD}, &steps);
        cmb_text_free(&rule);
    }
}

static void fill_soup(uint8_t *cells, uint64_t *random)
{
    for (int i = 0; i < SOUP_WIDTH * SOUP_HEIGHT; i++)
        cells[i] = draw(random, 5) < 2;
}

/* Takes the simulation, whose board is `cells`. */
static void expect_life(cmb_sim *sim, const char *birth, const char *survival, char shape, uint8_t *cells)
{
    uint8_t found[SOUP_WIDTH * SOUP_HEIGHT];

    for (int generation = 0; generation < 7; generation++) {
        cmb_sim_read_cells(sim, CMB_VIEW_STATE, cmb_grid_rect(sim->world.grid), found);
        assert_memory_equal(found, cells, sizeof found);
        run_ticks(sim, sim->world.circuit->cell.period);
        plain_life_step(birth, survival, shape, sim->world.grid, cells);
    }
    cmb_sim_free(sim);
}

static void rules_with_b0_match_a_plain_model(void **state)
{
    uint64_t random = 7;

    (void)state;
    for (int round = 0; round < 24; round++) {
        char shape = "MVH"[round % 3], birth[10] = "0", survival[10] = "", rule[32];
        cmb_grid grid = {SOUP_WIDTH, SOUP_HEIGHT, round / 6 % 2 ? CMB_EDGE_WRAP : CMB_EDGE_DEAD};
        uint8_t cells[SOUP_WIDTH * SOUP_HEIGHT];

        for (char count = '0'; count <= "846"[round % 3]; count++) {
            if (count > '0' && draw(&random, 2))
                birth[strlen(birth)] = count;
            if (draw(&random, 2))
                survival[strlen(survival)] = count;
        }
        snprintf(rule, sizeof rule, "B%s/S%s%c", birth, survival, shape == 'M' ? ' ' : shape);
        fill_soup(cells, &random);
        expect_life(start_loaded(generated_cell(rule, eras[round % 2]), grid, "auto", cells), birth, survival,
                    shape, cells);
    }
}

static void draw_counts(char *counts, char last, uint64_t *random, uint64_t odds)
{
    for (char count = '0'; count <= last; count++) {
        if (draw(random, 8) < odds)
            *counts++ = count;
    }
}

/* Sparse rules, and those that keep what they give birth to, take the designs that dense ones cannot. */
static void designs_match_a_plain_model(void **state)
{
    static const char *const engines[] = {"reference", "event", "lattice"};
    uint64_t random = 15;

    (void)state;
    for (int round = 0; round < 144; round++) {
        int shape = (int)draw(&random, 5) % 3;
        char birth[10] = "", survival[20] = "", rule[40];
        cmb_design_goal goal = {eras[round % 3], round / 3 % 6,
                                .edge = round / 18 % 2 ? CMB_EDGE_WRAP : CMB_EDGE_DEAD};
        uint8_t cells[SOUP_WIDTH * SOUP_HEIGHT];
        cmb_findings conflicts = {0};
        uint64_t odds = draw(&random, 9);

        draw_counts(birth, "846"[shape], &random, odds);
        draw_counts(survival, "846"[shape], &random, odds);
        for (const char *count = birth; round / 36 % 2 && *count; count++) {
            if (!strchr(survival, *count))
                survival[strlen(survival)] = *count;
        }
        snprintf(rule, sizeof rule, "B%s/S%s%c", birth, survival, " VH"[shape]);
        cmb_circuit *cell = designed_cell(rule, goal);

        assert_true(cmb_require_own_game(cell, NULL) && (!goal.period || cell->cell.period == goal.period));
        cmb_check_colors(cell, &conflicts);
        assert_int_equal(conflicts.count, 0);
        fill_soup(cells, &random);
        expect_life(start_loaded(cell, (cmb_grid){SOUP_WIDTH, SOUP_HEIGHT, goal.edge},
                                 engines[draw(&random, 3)], cells),
                    birth, survival, "MVH"[shape], cells);
    }
}

static void fill_chest(cmb_sim *sim, const char *name, int64_t x, int64_t y, const char *formula)
{
    cmb_circuit *circuit = sim->world.circuit;
    cmb_source source = {"formula", formula, strlen(formula)};

    cmb_sim_edit(sim, (cmb_site){cmb_circuit_find_unit(circuit, name), x, y},
                 cmb_netlist_parse_formula(circuit, NULL, &source, NULL));
}

static void the_reset_chest_loads_the_pattern_chests(void **state)
{
    cmb_grid grid = {SOUP_WIDTH, SOUP_HEIGHT, CMB_EDGE_DEAD};
    uint8_t cells[SOUP_WIDTH * SOUP_HEIGHT];
    uint64_t random = 11;

    (void)state;
    fill_soup(cells, &random);
    cmb_sim *sim = start_loaded(library_cell("life-chest"), grid, "auto", cells);

    fill_soup(cells, &random);
    for (int i = 0; i < SOUP_WIDTH * SOUP_HEIGHT; i++)
        fill_chest(sim, "pattern", i % SOUP_WIDTH, i / SOUP_WIDTH,
                   cells[i] ? "chest iron-plate = 7" : "chest");
    fill_chest(sim, "switch", 8, 2, "chest wood = 100");
    run_ticks(sim, 9);
    fill_chest(sim, "switch", 8, 2, "chest");
    run_ticks(sim, 2);
    expect_life(sim, "3", "23", 'M', cells);
}

static size_t copy_in_block(cmb_port port, int tile)
{
    return (size_t)(port.wire * BLOCK * BLOCK + cmb_wrap(tile / BLOCK + port.dy, BLOCK) * BLOCK +
                    cmb_wrap(tile + port.dx, BLOCK));
}

static size_t root_of(const size_t *parents, size_t item)
{
    while (parents[item] != item)
        item = parents[item];
    return item;
}

/* Joins "this copy is red" with "that copy is green" for every connector, and looks for a contradiction. */
static bool has_two_coloring(const cmb_circuit *circuit)
{
    size_t copies = circuit->wires.count * BLOCK * BLOCK, *parents = cmb_alloc(2 * copies, sizeof *parents);
    bool colorable = true;

    for (size_t i = 0; i < 2 * copies; i++)
        parents[i] = i;
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        for (int i = 0; i < 2 * BLOCK * BLOCK; i++) {
            const cmb_port *ports = i % 2 ? unit->in : unit->out;

            for (size_t color = 0; color < 2 && ports[0].wire != CMB_NONE && ports[1].wire != CMB_NONE;
                 color++)
                parents[root_of(parents, 2 * copy_in_block(ports[0], i / 2) + color)] =
                    root_of(parents, 2 * copy_in_block(ports[1], i / 2) + !color);
        }
    }
    for (size_t i = 0; i < copies; i++)
        colorable &= root_of(parents, 2 * i) != root_of(parents, 2 * i + 1);
    free(parents);
    return colorable;
}

static void expect_settings_of(cmb_era era, const cmb_settings *settings)
{
    const cmb_decider *decider = &settings->decider;

    assert_null(cmb_settings_problem(settings));
    assert_int_not_equal(settings->kind, CMB_SELECTOR);
    if (settings->kind != CMB_DECIDER)
        return;
    assert_int_equal(decider->else_outputs.count, 0);
    if (era == CMB_ERA_1_1) {
        assert_true(decider->conditions.count == 1 && decider->outputs.count == 1);
        assert_true(decider->outputs.items[0].copy || decider->outputs.items[0].constant == 1);
        assert_int_equal(decider->conditions.items[0].left.wires, CMB_BOTH_WIRES);
    }
}

static void expect_buildable(cmb_circuit *circuit, cmb_era era)
{
    size_t lamps = 0;

    assert_true(has_two_coloring(circuit));
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        lamps += unit->settings->kind == CMB_LAMP;
        expect_settings_of(era, unit->settings);
        for (int state = 0; unit->held && state < circuit->cell.states; state++)
            expect_settings_of(era, unit->held[state]);
    }
    assert_true(lamps > 0);
    cmb_circuit_free(circuit);
}

static void cells_can_be_built_in_their_game(void **state)
{
    static const char *const rules[] = {"B3/S23",   "B36/S23",   "B2/S",   "B2/S34H",       "B1/S014V",
                                        "345/2/4H", "WireWorld", "ant:RL", "ant:R>2,U2,L>1"};

    (void)state;
    for (size_t i = 0; i < 2 * CMB_COUNT(rules); i++)
        expect_buildable(generated_cell(rules[i / 2], eras[i % 2]), eras[i % 2]);
    expect_buildable(library_cell("life"), CMB_ERA_1_1);
    expect_buildable(library_cell("life-chest"), CMB_ERA_1_1);
    expect_buildable(library_cell("life-one-tick"), CMB_ERA_2_0);
    expect_buildable(library_cell("ant"), CMB_ERA_2_0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(example_ants_match_a_plain_model),
        cmocka_unit_test(random_ants_match_a_plain_model),
        cmocka_unit_test(rules_with_b0_match_a_plain_model),
        cmocka_unit_test(designs_match_a_plain_model),
        cmocka_unit_test(the_reset_chest_loads_the_pattern_chests),
        cmocka_unit_test(cells_can_be_built_in_their_game),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
