/* A module's positions are its own. Instances without `at` that would land on something stand in a row. */
#include <math.h>

#include "circuit/entity_facts.h"
#include "read/netlist/parser.h"

typedef struct free_ground {
    cmb_circuit *circuit;
    cmb_index taken; /* game tiles */
    double right;
} free_ground;

/* Says whether any of these units stands on a tile that is taken. With `take`, takes them. */
static bool visit(free_ground *g, cmb_nl_units units, bool take)
{
    bool collides = false;

    for (size_t i = units.first; i < units.end; i++) {
        const cmb_unit *unit = &g->circuit->units.items[i];
        cmb_entity_facts facts = unit->placed ? cmb_unit_facts(g->circuit, unit) : (cmb_entity_facts){0};

        for (int tile = 0; tile < facts.width * facts.height; tile++) {
            int64_t key[] = {llround(unit->position.x - facts.width / 2.0 + 0.25) + tile % facts.width,
                             llround(unit->position.y - facts.height / 2.0 + 0.25) + tile / facts.width};

            collides |= !take && cmb_index_find(&g->taken, key, sizeof key) != CMB_NONE;
            if (take) {
                cmb_index_add(&g->taken, key, sizeof key);
                g->right = fmax(g->right, (double)key[0] + 1);
            }
        }
    }
    return collides;
}

static void move_aside(free_ground *g, cmb_nl_units instance)
{
    cmb_unit *units = g->circuit->units.items;
    double left = INFINITY;

    for (size_t i = instance.first; i < instance.end; i++) {
        if (units[i].placed)
            left = fmin(left, units[i].position.x - cmb_unit_facts(g->circuit, &units[i]).width / 2.0);
    }
    for (size_t i = instance.first; i < instance.end; i++)
        units[i].position.x += units[i].placed ? ceil(g->right + 1 - left) : 0;
}

void cmb_nl_spread_instances(cmb_nl_parser *p, size_t first_unit, size_t first_instance)
{
    free_ground g = {p->circuit, .right = -INFINITY};
    size_t count = p->unplaced_instances.count;

    for (size_t i = first_instance; first_instance < count && i <= count; i++) {
        size_t end = i < count ? p->unplaced_instances.items[i].first : p->circuit->units.count;

        visit(&g, (cmb_nl_units){first_unit, end}, true);
        first_unit = i < count ? p->unplaced_instances.items[i].end : end;
    }
    for (size_t i = first_instance; i < count; i++) {
        if (visit(&g, p->unplaced_instances.items[i], false))
            move_aside(&g, p->unplaced_instances.items[i]);
        visit(&g, p->unplaced_instances.items[i], true);
    }
    p->unplaced_instances.count = first_instance;
    cmb_index_free(&g.taken);
}
