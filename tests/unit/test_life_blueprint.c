/* DaveMcW's 2015 blueprint, tiled, against netlists/life.net. His holds 2 x 2 cells, and ours one. */
#include <math.h>

#include "circuit/tiling/tile.h"
#include "read/netlist.h"
#include "support/blueprints.h"

enum { COLUMNS = 5, ROWS = 4, CELL_PITCH = 7, PINNED_TICKS = 5, TICKS = 80 };

/* One of his deciders, and the one of ours that stands on the same spot. */
typedef struct pair {
    cmb_site sites[2];
} pair;

typedef CMB_LIST(pair) pair_list;

static pair_list pair_deciders(cmb_sim *const sims[2])
{
    const cmb_circuit *his = sims[0]->world.circuit, *ours = sims[1]->world.circuit;
    pair_list pairs = {0};

    for (uint32_t i = 0; i < his->units.count * COLUMNS * ROWS; i++) {
        cmb_site site = {i / (COLUMNS * ROWS), i % COLUMNS, i / COLUMNS % ROWS};
        cmb_point at = cmb_world_position(&sims[0]->world, site);

        for (uint32_t unit = 0; unit < ours->units.count; unit++) {
            const cmb_unit *own = &ours->units.items[unit];
            double x = (at.x - own->position.x) / CELL_PITCH, y = (at.y - own->position.y) / CELL_PITCH;

            if (own->settings->kind == CMB_DECIDER && x == floor(x) && y == floor(y))
                CMB_PUSH(pairs, (pair){{site, {unit, (int64_t)x, (int64_t)y}}});
        }
    }
    assert_int_equal(pairs.count, 8 * COLUMNS * ROWS);
    return pairs;
}

/* Pins a soup by making each cell's `born` decider always or never true, or restores the rule. */
static void pin(cmb_sim *sim, cmb_site site, bool alive, bool pinned)
{
    cmb_settings settings = *sim->world.circuit->units.items[site.unit].settings;
    cmb_condition condition = settings.decider.conditions.items[0];

    if (pinned) {
        condition.right = (cmb_operand){.constant = 99, .wires = CMB_BOTH_WIRES};
        condition.comparator = alive && !settings.decider.outputs.items[0].copy ? CMB_CMP_LT : CMB_CMP_EQ;
    }
    settings.decider.conditions.items = &condition;
    cmb_sim_edit(sim, site, &settings);
}

/* What a decider's input wires (count, and state too for `stay`) and its output wire (state) carry. */
static char *wires_at(cmb_sim *sim, cmb_site site)
{
    const cmb_unit *unit = &sim->world.circuit->units.items[site.unit];
    cmb_set sum = {0}, wire = {0};
    cmb_text text = {0};

    for (int side = 0; side < 2; side++, sum.count = 0) {
        for (int i = 0; i < 2; i++) {
            cmb_sim_port(sim, side ? unit->out[i] : unit->in[i], site.x, site.y, &wire);
            cmb_set_add_all(&sum, &wire);
        }
        cmb_text_put(&text, side ? " out " : "in ");
        put_signals(&text, sim, &sum);
    }
    cmb_set_free(&sum);
    cmb_set_free(&wire);
    return cmb_text_take(&text);
}

static void expect_same_ticks(cmb_edge edge, const char *engine)
{
    cmb_circuit *blueprint = load_shared_blueprint("seed/life-blueprint.txt");
    cmb_grid grid = {COLUMNS, ROWS, edge}, cells = {2 * grid.width, 2 * grid.height, edge};
    cmb_diags diags = {0};

    expect_ok(cmb_circuit_tile(blueprint, (cmb_point){14, 14}, grid, &diags), &diags);
    assert_false(blueprint->flat);
    cmb_sim *const sims[2] = {start_sim(blueprint, grid, engine),
                              start_sim(parse_netlist(cmb_library_find("life")->text), cells, "reference")};
    pair_list pairs = pair_deciders(sims);

    for (int tick = 0; tick < TICKS; tick++) {
        CMB_EACH (const pair, p, pairs) {
            char *his = wires_at(sims[0], p->sites[0]), *ours = wires_at(sims[1], p->sites[1]);
            bool alive = cmb_hash_mix((uint64_t)(p->sites[1].y * cells.width + p->sites[1].x)) % 3 == 0;

            assert_string_equal(his, ours);
            free(his);
            free(ours);
            for (int i = 0; i < 2 && (tick == 0 || tick == PINNED_TICKS); i++)
                pin(sims[i], p->sites[i], alive, tick == 0);
        }
        run_ticks(sims[0], 1);
        run_ticks(sims[1], 1);
        if (tick == PINNED_TICKS + 10)
            assert_true(cmb_sim_population(sims[1]) > 0);
    }
    free(pairs.items);
    cmb_sim_free(sims[0]);
    cmb_sim_free(sims[1]);
}

static void the_netlist_matches_the_blueprint_tick_for_tick(void **state)
{
    (void)state;
    expect_same_ticks(CMB_EDGE_DEAD, "reference");
    expect_same_ticks(CMB_EDGE_WRAP, "auto");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_netlist_matches_the_blueprint_tick_for_tick)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
