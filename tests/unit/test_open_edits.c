/* Random sequences of edits, saves, rewinds and changes of engine on an open board. A second simulation gets
 * the same edits, but is never saved and keeps its engine. */
#include <inttypes.h>
#include <string.h>

#include "base/source.h"
#include "cell/generate.h"
#include "read/netlist.h"
#include "run/history.h"
#include "run/snapshot.h"
#include "support/random_circuit.h"
#include "view/report.h"

static const cmb_engine_options interpreted = {.threads = 1, .tuning = "tier=interpreted"};
static const char *const engines[] = {"auto",    "lattice",  "hashlife",  "auto",
                                      "lattice", "hashlife", "reference", "event"};
static const char *const cells[] = {
    "B3/S23", "B013/S2", "B0123478/S01234678", "B03/S23H", "B01/S14V", "B2/S/C3", "life", "ant"};

typedef struct game {
    cmb_sim *got, *want;
    rng random;
    uint64_t seed;
    uint32_t spread;  /* edits lie this close to the origin */
    uint32_t longest; /* run, in ticks */
    CMB_LIST(cmb_rect) edited;
} game;

/* OPEN_SEEDS=100 runs a hundred times as many. */
static uint64_t seeds(uint64_t count)
{
    const char *factor = getenv("OPEN_SEEDS");

    return count * (factor ? strtoull(factor, NULL, 10) : 1);
}

/* The open board's origin is the middle of a torus. */
static int64_t middle(const cmb_sim *sim)
{
    return sim->world.grid.width / 2;
}

static cmb_site site_of(const cmb_sim *sim, uint32_t unit, cmb_rect place)
{
    return (cmb_site){unit, place.x + middle(sim), place.y + middle(sim)};
}

static void stamp(cmb_sim *sim, rng *random, cmb_rect place)
{
    uint8_t states[9];
    cmb_diags diags = {0};

    for (size_t i = 0; i < sizeof states; i++)
        states[i] = (uint8_t)rng_below(random, (uint32_t)sim->world.circuit->cell.states);
    place.x += middle(sim);
    place.y += middle(sim);
    expect_ok(cmb_sim_set_cells(sim, place, states, &diags), &diags);
}

static void load(cmb_sim *sim, rng *random, cmb_rect place)
{
    cmb_board board = {.background = (uint8_t)rng_below(random, 2)};
    cmb_diags diags = {0};

    for (int i = 0; i < 9; i++)
        cmb_board_set(&board, place.x + middle(sim) + i % 3, place.y + middle(sim) + i / 3,
                      (uint8_t)rng_below(random, 2));
    expect_ok(cmb_sim_load(sim, &board, &diags), &diags);
    cmb_board_free(&board);
}

/* Gives a unit the settings of any unit of its kind, or as a constant, another value. */
static void set_unit(cmb_sim *sim, rng *random, uint32_t unit, cmb_rect place)
{
    cmb_circuit *circuit = sim->world.circuit;
    const cmb_settings *own = circuit->units.items[unit].settings;
    const cmb_settings *other =
        circuit->units.items[rng_below(random, (uint32_t)circuit->units.count)].settings;
    static const char *const constants[] = {"constant Z = 1", "constant A = 1", "constant B = -2",
                                            "constant"};

    if (own->kind == CMB_CONSTANT) {
        cmb_source formula = cmb_source_of("test", constants[rng_below(random, CMB_COUNT(constants))]);

        other = cmb_netlist_parse_formula(circuit, NULL, &formula, NULL);
        assert_non_null(other);
    }
    cmb_sim_edit(sim, site_of(sim, unit, place), other->kind == own->kind ? other : own);
}

static void add_driver(cmb_circuit *circuit, void *wire)
{
    cmb_settings silent = {.kind = CMB_CONSTANT, .constant.on = true};
    uint32_t number = *(uint32_t *)wire;

    cmb_circuit_add_unit(circuit, cmb_circuit_settings(circuit, &silent), 0)->out[0] =
        (cmb_port){number, 0, 0};
}

static void drive(cmb_sim *sim, rng *random, cmb_rect place)
{
    uint32_t wire = rng_below(random, (uint32_t)sim->world.circuit->wires.count);
    cmb_diags diags = {0};

    expect_ok(cmb_sim_reshape(sim, add_driver, &wire, &diags), &diags);
    uint32_t driver = (uint32_t)sim->world.circuit->units.count - 1;

    set_unit(sim, random, driver, place);
    if (rng_chance(random, 30))
        cmb_sim_press(sim, site_of(sim, driver, place), sim->tick + rng_below(random, 3));
}

static void change(cmb_sim *sim, rng random, cmb_rect place, uint32_t longest)
{
    cmb_diags diags = {0};

    switch (rng_below(&random, 10)) {
    case 0:
    case 1: stamp(sim, &random, place); break;
    case 2:
        set_unit(sim, &random, rng_below(&random, (uint32_t)sim->world.circuit->units.count), place);
        break;
    case 3: drive(sim, &random, place); break;
    case 4: load(sim, &random, place); break;
    case 5:
        expect_ok(sim->world.held ? cmb_sim_start_cells(sim, &diags) : cmb_sim_stop_cells(sim, &diags),
                  &diags);
        break;
    default: run_ticks(sim, 1 + rng_below(&random, longest));
    }
}

static const cmb_engine_type *any_engine(game *g)
{
    return cmb_engine_type_find(engines[rng_below(&g->random, CMB_COUNT(engines))]);
}

static void save_and_resume(game *g)
{
    cmb_text bytes = {0};
    cmb_diags diags = {0};

    expect_ok(cmb_snapshot_write(&bytes, g->got, &diags), &diags);
    cmb_sim_free(g->got);
    g->got = cmb_snapshot_open(&(cmb_source){.name = "saved", .text = bytes.items, .size = bytes.count},
                               any_engine(g), &interpreted, &diags);
    expect_ok(g->got != NULL, &diags);
    cmb_sim_keep_history(g->got, 0);
    cmb_text_free(&bytes);
}

static void rewind_both(game *g)
{
    int64_t earliest = cmb_sim_earliest_tick(g->got);
    int64_t tick = earliest + rng_below(&g->random, (uint32_t)(cmb_sim_latest_tick(g->got) - earliest + 1));
    cmb_diags diags = {0};

    expect_ok(cmb_sim_go_to(g->got, tick, &diags) && cmb_sim_go_to(g->want, tick, &diags), &diags);
}

static void take_turn(game *g)
{
    uint32_t kind = rng_below(&g->random, 10);
    cmb_diags diags = {0};

    /* A snapshot does not hold the future that a rewound simulation would replay. */
    if (kind < 2 && !cmb_history_replaying(g->got)) {
        save_and_resume(g);
    } else if (kind < 4) {
        expect_ok(cmb_sim_use_engine(g->got, any_engine(g), &diags), &diags);
    } else if (kind < 5) {
        rewind_both(g);
    } else {
        rng random = {cmb_hash_mix(rng_below(&g->random, UINT32_MAX))};
        cmb_rect place = {.width = 1 + rng_below(&g->random, 3), .height = 1 + rng_below(&g->random, 3)};

        place.x = (int64_t)rng_below(&g->random, 2 * g->spread) - g->spread;
        place.y = (int64_t)rng_below(&g->random, 2 * g->spread) - g->spread;
        CMB_PUSH(g->edited, place);
        change(g->got, random, place, g->longest);
        change(g->want, random, place, g->longest);
    }
}

static bool sets_equal(const cmb_sim *a, const cmb_set *in_a, const cmb_sim *b, const cmb_set *in_b)
{
    cmb_text texts[2] = {0};

    cmb_set_put_text(&texts[0], &a->world.circuit->signals, in_a);
    cmb_set_put_text(&texts[1], &b->world.circuit->signals, in_b);
    bool equal = strcmp(texts[0].items, texts[1].items) == 0;

    cmb_text_free(&texts[0]);
    cmb_text_free(&texts[1]);
    return equal;
}

/* Signals are compared by name, since a snapshot numbers them afresh. */
static void expect_same_tile(game *g, cmb_site got, cmb_site want)
{
    const cmb_circuit *circuit = g->want->world.circuit;
    cmb_set sets[2] = {0};

    for (uint32_t unit = 0; unit < circuit->units.count; unit++) {
        got.unit = want.unit = unit;
        cmb_sim_output(g->got, got, &sets[0]);
        cmb_sim_output(g->want, want, &sets[1]);
        if (!sets_equal(g->got, &sets[0], g->want, &sets[1]))
            fail_msg("seed %" PRIu64 ": unit %u differs at %" PRId64 ",%" PRId64, g->seed, unit, got.x,
                     got.y);
    }
    cmb_set_free(&sets[0]);
    cmb_set_free(&sets[1]);
}

/* Cells are read from wires, so this holds those to the outputs. */
static void expect_same_cells(game *g)
{
    cmb_board got = {0}, want = {0}, moved = {0};
    int64_t shift = middle(g->want);

    assert_true(cmb_sim_read_board(g->got, CMB_VIEW_STATE, &got));
    assert_true(cmb_sim_read_board(g->want, CMB_VIEW_STATE, &want));
    if (shift)
        cmb_board_rebase(&want, cmb_grid_rect(g->want->world.grid), cmb_board_get(&want, 0, 0));
    cmb_board_paste(&moved, &got, shift, shift);
    if (got.background != want.background || !cmb_board_equal(&moved, &want))
        fail_msg("seed %" PRIu64 ": the cells differ at tick %" PRId64, g->seed, g->got->tick);
    cmb_board_free(&got);
    cmb_board_free(&want);
    cmb_board_free(&moved);
}

static void expect_same_game(game *g)
{
    int64_t far = middle(g->want) ? 0 : CMB_FAR;

    assert_int_equal(g->got->tick, g->want->tick);
    assert_int_equal(cmb_sim_generation(g->got), cmb_sim_generation(g->want));
    expect_same_cells(g);
    expect_same_tile(g, (cmb_site){0, CMB_FAR, CMB_FAR}, (cmb_site){0, far, far});
    CMB_EACH (const cmb_rect, place, g->edited) {
        for (int i = 0; i < 9; i++) {
            cmb_rect near = {.x = place->x + i % 3 - 1, .y = place->y + i / 3 - 1};

            expect_same_tile(g, site_of(g->got, 0, near), site_of(g->want, 0, near));
        }
    }
}

static cmb_circuit *make_cell(const char *name, cmb_era era)
{
    cmb_rule rule;

    if (cmb_library_find(name))
        return cmb_netlist_parse(cmb_library_find(name), CMB_INCLUDE_LIBRARY, NULL);
    assert_true(cmb_rule_parse(&rule, name, NULL, NULL));
    return cmb_generate_circuit(&rule, era, NULL);
}

static void play(game g, cmb_grid grid, const char *engine, int turns, int64_t last_tick)
{
    g.random = (rng){cmb_hash_mix(g.seed)};
    cmb_circuit *circuit =
        make_cell(cells[g.seed % CMB_COUNT(cells)], rng_chance(&g.random, 50) ? CMB_ERA_1_1 : CMB_ERA_2_0);

    g.got = cmb_sim_new(cmb_circuit_copy(circuit), (cmb_grid){.edge = CMB_EDGE_OPEN}, any_engine(&g),
                        &interpreted, 1, NULL);
    g.want = cmb_sim_new(circuit, grid, cmb_engine_type_find(engine), &interpreted, 1, NULL);
    for (cmb_sim *const *sim = (cmb_sim *const[]){g.got, g.want, NULL}; *sim; sim++) {
        load(*sim, &(rng){g.seed}, (cmb_rect){0});
        cmb_sim_keep_history(*sim, 0);
    }
    for (int turn = 0; turn < turns && g.got->tick < last_tick; turn++) {
        take_turn(&g);
        expect_same_game(&g);
    }
    cmb_sim_free(g.got);
    cmb_sim_free(g.want);
    free(g.edited.items);
}

/* A torus blinks as the plane does, and in so few ticks no news crosses this one. */
static void edits_match_reference_on_a_torus(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= seeds(8); seed++)
        play((game){.seed = seed, .spread = 3, .longest = 3}, (cmb_grid){44, 44, CMB_EDGE_WRAP}, "reference",
             20, 10);
}

/* Edits in chunks of their own, and runs long enough for hashlife's short cuts. */
static void distant_edits_match_a_board_that_is_never_moved(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= seeds(8); seed++)
        play((game){.seed = seed, .spread = 200, .longest = seed % 5 ? 6 : 50},
             (cmb_grid){.edge = CMB_EDGE_OPEN}, "lattice", 20, 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_match_reference_on_a_torus),
        cmocka_unit_test(distant_edits_match_a_board_that_is_never_moved),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
