/* Entities that stand in each other's way, so that the game would build only one. */
#include <math.h>

#include "check/finding.h"
#include "circuit/entity_facts.h"
#include "circuit/game_needs.h"

typedef struct occupant {
    uint32_t unit, next; /* on the same game tile */
    cmb_point collision;
} occupant;

typedef struct ground {
    const cmb_circuit *circuit;
    cmb_index tiles;
    CMB_LIST(uint32_t) firsts; /* by tile */
    CMB_LIST(occupant) occupants;
} ground;

/* The unit that it runs into on this game tile. If there is none, it joins those that stand there. */
static uint32_t occupy(ground *g, occupant own, int64_t x, int64_t y)
{
    const cmb_unit *units = g->circuit->units.items;
    uint32_t tile = cmb_index_add(&g->tiles, (int64_t[]){x, y}, 2 * sizeof x);

    if (tile >= g->firsts.count)
        CMB_PUSH(g->firsts, CMB_NONE);
    own.next = g->firsts.items[tile];
    for (uint32_t i = own.next; i < g->occupants.count; i = g->occupants.items[i].next) {
        const occupant *other = &g->occupants.items[i];
        cmb_point a = units[own.unit].position, b = units[other->unit].position;

        if (fabs(a.x - b.x) < own.collision.x + other->collision.x &&
            fabs(a.y - b.y) < own.collision.y + other->collision.y)
            return other->unit;
    }
    g->firsts.items[tile] = (uint32_t)g->occupants.count;
    CMB_PUSH(g->occupants, own);
    return CMB_NONE;
}

static uint32_t find_obstacle(ground *g, uint32_t unit, cmb_point half)
{
    cmb_point at = g->circuit->units.items[unit].position;
    uint32_t other = CMB_NONE;

    for (int64_t y = (int64_t)floor(at.y - half.y); (double)y < at.y + half.y; y++) {
        for (int64_t x = (int64_t)floor(at.x - half.x); (double)x < at.x + half.x; x++) {
            uint32_t met = occupy(g, (occupant){unit, CMB_NONE, half}, x, y);

            other = CMB_MIN(other, met);
        }
    }
    return other;
}

void cmb_check_overlaps(const cmb_circuit *circuit, cmb_findings *findings)
{
    ground g = {.circuit = circuit};

    for (uint32_t number = 0; number < circuit->units.count; number++) {
        const cmb_unit *unit = &circuit->units.items[number];
        cmb_entity_facts facts = cmb_unit_facts(circuit, unit);
        /* What reaches beyond the footprint does so on one side only. */
        cmb_point half = {fmin(facts.collision.x, facts.width / 2.0),
                          fmin(facts.collision.y, facts.height / 2.0)};
        uint32_t other = unit->placed && facts.known ? find_obstacle(&g, number, half) : CMB_NONE;
        cmb_text message = {0};

        if (other == CMB_NONE)
            continue;
        cmb_unit_put_title(&message, unit);
        cmb_text_printf(&message, " at %g, %g overlaps ", unit->position.x, unit->position.y);
        cmb_unit_put_title(&message, &circuit->units.items[other]);
        cmb_finding *finding = cmb_finding_add(findings, CMB_FINDING_OVERLAP, &message, number);

        CMB_PUSH(finding->units, other);
    }
    cmb_index_free(&g.tiles);
    free(g.firsts.items);
    free(g.occupants.items);
}
