/* Tiling blueprints, held to a model that stamps each copy onto a map as a player would. */
#include <string.h>

#include "base/partition.h"
#include "circuit/entities.h"
#include "circuit/tiling/tile.h"
#include "read/netlist.h"
#include "support/blueprints.h"

enum { PITCH = 3, POLES = 9, UNITS = POLES + 2, LINKS = 8, MAP = 64, REACH = 9 };

/* Poles on a few spots that coincide between copies, and two constant combinators. */
typedef struct design {
    int x[UNITS], y[UNITS];
    int links[LINKS][3]; /* two units and a slot */
} design;

static int draw(uint64_t *seed, int count)
{
    return (int)(cmb_hash_mix(++*seed) % (uint64_t)count);
}

static design random_design(uint64_t *seed)
{
    design d = {.x = {[POLES] = 1, 2}, .y = {[POLES] = 2, 2}};

    for (int i = 0; i < POLES; i++) {
        d.x[i] = draw(seed, 3) * PITCH + i % 3;
        d.y[i] = i / 3 * PITCH + draw(seed, 2);
    }
    for (int i = 0; i < LINKS; i++) {
        d.links[i][0] = i < 2 ? POLES + i : draw(seed, POLES);
        d.links[i][1] = draw(seed, POLES);
        d.links[i][2] = draw(seed, 4) == 0;
    }
    return d;
}

static cmb_circuit *blueprint_of(const design *d)
{
    cmb_text text = {0};

    cmb_text_put(&text, "{'entities':[");
    for (int i = 0; i < UNITS; i++)
        cmb_text_printf(
            &text, "%s{'position':[%d,%d],'name':%s}", i ? "," : "", d->x[i], d->y[i],
            i < POLES ? "'medium-electric-pole'"
                      : "'constant-combinator','control_behavior':{'filters':[{'name':'coal','count':1}]}");
    cmb_text_put(&text, "],'wires':[");
    for (int i = 0; i < LINKS; i++)
        cmb_text_printf(&text, "%s[%d,%d,%d,%d]", i ? "," : "", d->links[i][0] + 1, d->links[i][2] + 1,
                        d->links[i][1] + 1, d->links[i][2] + 1);
    cmb_text_put(&text, "]}");
    cmb_circuit *circuit = parse_blueprint(text.items);

    cmb_text_free(&text);
    return circuit;
}

static size_t terminal_on_map(const design *d, cmb_grid grid, int copy, int unit, int slot)
{
    int64_t x = copy % grid.width * PITCH + d->x[unit], y = copy / grid.width * PITCH + d->y[unit];

    if (grid.edge == CMB_EDGE_WRAP) {
        x %= grid.width * PITCH;
        y %= grid.height * PITCH;
    }
    return (size_t)((y * MAP + x) * 2 + slot);
}

/* Every connector must see as many constant combinators as the map puts on its network. */
static void expect_networks(cmb_sim *sim, const design *d, cmb_grid grid)
{
    uint32_t *networks = cmb_partition_new((size_t)MAP * MAP * 2);
    int copies = (int)(grid.width * grid.height), sources[MAP * MAP * 2] = {0};
    cmb_site site;

    for (int i = 0; i < copies * LINKS; i++) {
        const int *link = d->links[i % LINKS];
        int dx = d->x[link[0]] - d->x[link[1]], dy = d->y[link[0]] - d->y[link[1]];

        if (link[0] < POLES && dx * dx + dy * dy > REACH * REACH)
            continue;
        cmb_partition_join(networks, terminal_on_map(d, grid, i / LINKS, link[0], link[2]),
                           terminal_on_map(d, grid, i / LINKS, link[1], link[2]));
    }
    for (int i = 0; i < copies * 2; i++)
        sources[cmb_partition_root(networks,
                                   terminal_on_map(d, grid, i / 2, POLES + i % 2, d->links[i % 2][2]))]++;
    for (int i = 0; i < copies * UNITS; i++) {
        if (!cmb_world_find_entity(&sim->world, (uint64_t)i + 1, &site)) {
            assert_in_range(i % UNITS, 0, POLES - 1); /* merged away */
            continue;
        }
        for (int slot = 0; slot < 2; slot++)
            assert_int_equal(
                entity_value(sim, (uint64_t)i + 1, slot, "coal"),
                sources[cmb_partition_root(networks, terminal_on_map(d, grid, i / UNITS, i % UNITS, slot))]);
    }
    free(networks);
}

static void tiling_gives_the_networks_of_stamped_copies(void **state)
{
    size_t flat_count = 0, scope_counts[CMB_BOARD + 1] = {0};
    uint64_t seed = 1;

    (void)state;
    for (int round = 0; round < 1000; round++) {
        design d = random_design(&seed);
        cmb_grid grid = {.width = 1 + draw(&seed, 14)};
        cmb_circuit *circuit = blueprint_of(&d);
        cmb_diags diags = {0};

        grid.height = 1 + draw(&seed, 14);
        grid.edge = draw(&seed, 3) ? CMB_EDGE_DEAD : CMB_EDGE_WRAP;
        expect_ok(cmb_circuit_tile(circuit, (cmb_point){PITCH, PITCH}, grid, &diags), &diags);
        flat_count += circuit->flat;
        CMB_EACH (const cmb_wire, wire, circuit->wires)
            scope_counts[wire->scope]++;
        cmb_sim *sim = start_sim(circuit, circuit->flat ? ONE_TILE : grid, "reference");

        expect_networks(sim, &d, grid);
        cmb_sim_free(sim);
    }
    assert_in_range(flat_count, 50, 950);
    for (size_t scope = 0; scope < CMB_COUNT(scope_counts); scope++)
        assert_true(scope_counts[scope] > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(tiling_gives_the_networks_of_stamped_copies)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
