/* Poles for the units that no pole supplies yet. */
#include <math.h>

#include "circuit/entity_facts.h"
#include "export/layout/blame.h"
#include "export/layout/floor.h"

typedef struct supplier {
    cmb_floor *floor;
    bool *waiting; /* by unit, for the units that there were at first */
    size_t count;
} supplier;

static cmb_rect supply_area(cmb_rect footprint, cmb_entity_facts facts)
{
    return cmb_rect_grow(footprint, (int64_t)floor(facts.supply - facts.width / 2.0));
}

/* Counts the tiles of waiting units in the area, and if `serve`, ends their wait. */
static int visit(supplier *s, cmb_rect area, bool serve)
{
    int count = 0;

    for (int64_t y = area.y; y < area.y + area.height; y++) {
        for (int64_t x = area.x; x < area.x + area.width; x++) {
            size_t at = cmb_floor_index(s->floor, x, y);
            uint32_t owner = at == SIZE_MAX ? 0 : s->floor->owners[at];

            if (owner == 0 || owner > s->count || !s->waiting[owner - 1])
                continue;
            count++;
            s->waiting[owner - 1] = !serve;
        }
    }
    return count;
}

/* Of the free places that would supply the unit, takes the one that supplies most, and then the nearest. */
static bool add_pole_for(supplier *s, uint32_t unit, const char *prototype)
{
    const cmb_circuit *circuit = s->floor->circuit;
    cmb_entity_facts facts = cmb_entity_facts_of(prototype, circuit->game);
    cmb_rect own = cmb_unit_footprint(circuit, &circuit->units.items[unit]), best = {0};
    cmb_rect around = cmb_rect_grow(own, (int64_t)facts.supply + 1);
    int64_t best_score = INT64_MIN;

    for (int64_t y = around.y; y < around.y + around.height; y++) {
        for (int64_t x = around.x; x < around.x + around.width; x++) {
            cmb_rect pole = {x, y, facts.width, facts.height}, area = supply_area(pole, facts);
            cmb_rect shared = cmb_rect_intersect(area, own);

            if (shared.width == 0 || shared.height == 0 || !cmb_floor_is_free(s->floor, pole))
                continue;
            int64_t score = 64 * (int64_t)visit(s, area, false) - llabs(x - own.x) - llabs(y - own.y);

            best = score > best_score ? pole : best;
            best_score = CMB_MAX(score, best_score);
        }
    }
    if (best.width) {
        cmb_floor_add_pole(s->floor, prototype, best.x, best.y);
        visit(s, supply_area(best, facts), true);
    }
    return best.width != 0;
}

bool cmb_power_units(cmb_floor *floor, size_t first, cmb_diags *diags)
{
    const cmb_circuit *circuit = floor->circuit;
    supplier s = {floor, cmb_alloc(circuit->units.count, sizeof(bool)), circuit->units.count};
    bool ok = true;

    for (size_t i = first; i < s.count; i++)
        s.waiting[i] = circuit->units.items[i].settings->kind != CMB_POLE;
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (unit->settings->kind == CMB_POLE)
            visit(&s, supply_area(cmb_unit_footprint(circuit, unit), cmb_unit_facts(circuit, unit)), true);
    }
    for (uint32_t i = 0; ok && i < s.count; i++) {
        cmb_kind kind = circuit->units.items[i].settings->kind;

        if (!s.waiting[i] || add_pole_for(&s, i, cmb_kind_prototype(CMB_POLE)) ||
            add_pole_for(&s, i, "substation") || (!cmb_kind_is_combinator(kind) && kind != CMB_LAMP))
            continue;
        cmb_blame(diags, circuit, i, "cannot be powered: there is no room for a pole near it");
        ok = cmb_hint(diags, "leave a free tile within 3 tiles of it, or 2 x 2 within 8 for a substation");
    }
    free(s.waiting);
    return ok;
}
