#include "export/layout/floor.h"

#include <inttypes.h>
#include <math.h>

#include "base/limits.h"
#include "base/partition.h"
#include "check/finding.h"
#include "circuit/entity_facts.h"
#include "export/layout/blame.h"

enum { WIDEST_SPARED = 16 }; /* substations on both sides power that many tiles */

const cmb_spacing cmb_spacings[CMB_SPACINGS] = {{1, 2}, {1, 3}, {2, 3}, {2, 4},   {3, 4},
                                                {4, 5}, {5, 7}, {7, 9}, {10, 12}, {15, 17}};

cmb_rect cmb_unit_footprint(const cmb_circuit *circuit, const cmb_unit *unit)
{
    cmb_entity_facts facts = cmb_unit_facts(circuit, unit);

    return (cmb_rect){(int64_t)floor(unit->position.x - facts.width / 2.0 + 0.5),
                      (int64_t)floor(unit->position.y - facts.height / 2.0 + 0.5), facts.width, facts.height};
}

cmb_rect cmb_circuit_footprint(const cmb_circuit *circuit)
{
    cmb_rect all = {0};

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (unit->placed)
            all = cmb_rect_union(all, cmb_unit_footprint(circuit, unit));
    }
    return all;
}

/* Takes the free tiles of the rectangle. Returns a unit that had one of the others, or CMB_NONE. */
static uint32_t mark(cmb_floor *floor, uint32_t unit, cmb_rect rect)
{
    uint32_t other = CMB_NONE;

    for (int64_t y = rect.y; y < rect.y + rect.height; y++) {
        for (int64_t x = rect.x; x < rect.x + rect.width; x++) {
            size_t at = cmb_floor_index(floor, x, y);

            if (at != SIZE_MAX && floor->owners[at])
                other = floor->owners[at] - 1;
            else if (at != SIZE_MAX)
                floor->owners[at] = unit + 1;
        }
    }
    return other;
}

static bool refuse_overlap(const cmb_floor *floor, uint32_t unit, uint32_t other, cmb_diags *diags)
{
    cmb_point at = floor->circuit->units.items[unit].position;
    cmb_text name = {0};

    cmb_finding_put_unit(&name, floor->circuit, other);
    cmb_blame(diags, floor->circuit, unit, "at %g, %g overlaps %s%s", at.x, at.y, cmb_text_string(&name),
              floor->wraps ? ", in its own tile or a neighbour's" : "");
    cmb_text_free(&name);
    return cmb_hint(diags, "move one, or leave out its 'at'. A combinator is 1 tile wide and 2 long");
}

static bool is_lamp(const cmb_floor *floor, uint32_t owner)
{
    return owner && owner != CMB_NONE && floor->circuit->units.items[owner - 1].settings->kind == CMB_LAMP;
}

static void spare_pictures(cmb_floor *floor)
{
    const cmb_circuit *circuit = floor->circuit;
    uint32_t *pictures = cmb_partition_new(circuit->units.count);
    cmb_rect *bounds = cmb_alloc(circuit->units.count, sizeof *bounds);

    for (size_t i = 0; i < 2 * circuit->units.count; i++) {
        uint32_t unit = (uint32_t)(i % circuit->units.count);

        if (!circuit->units.items[unit].placed || !is_lamp(floor, unit + 1))
            continue;
        cmb_rect own = cmb_unit_footprint(circuit, &circuit->units.items[unit]);

        for (int near = 0; i == unit && near < 9; near++) {
            size_t at = cmb_floor_index(floor, own.x + near % 3 - 1, own.y + near / 3 - 1);

            if (at != SIZE_MAX && is_lamp(floor, floor->owners[at]))
                cmb_partition_join(pictures, unit, floor->owners[at] - 1);
        }
        if (i != unit)
            bounds[cmb_partition_root(pictures, unit)] =
                cmb_rect_union(bounds[cmb_partition_root(pictures, unit)], own);
    }
    /* In a larger one, the gaps are the only places from which a pole can reach its middle. */
    for (size_t i = 0; i < circuit->units.count; i++) {
        if (CMB_MIN(bounds[i].width, bounds[i].height) <= WIDEST_SPARED)
            mark(floor, CMB_NONE - 1, bounds[i]);
    }
    free(pictures);
    free(bounds);
}

bool cmb_floor_open(cmb_floor *floor, cmb_rect area, bool tolerant, cmb_diags *diags)
{
    const cmb_circuit *circuit = floor->circuit;

    if ((double)area.width * (double)area.height > CMB_LIMIT_FLOOR_TILES)
        return cmb_fail(diags, "the layout spans %" PRId64 " x %" PRId64 " tiles, and the limit is %d in all",
                        area.width, area.height, CMB_LIMIT_FLOOR_TILES);
    floor->area = area;
    floor->owners = cmb_alloc((size_t)(area.width * area.height), sizeof *floor->owners);
    floor->visits = cmb_alloc((size_t)(area.width * area.height), sizeof *floor->visits);
    floor->first_added = circuit->units.count;
    for (uint32_t i = 0; i < circuit->units.count; i++) {
        const cmb_unit *unit = &circuit->units.items[i];
        uint32_t other = unit->placed ? mark(floor, i, cmb_unit_footprint(circuit, unit)) : CMB_NONE;

        if (other != CMB_NONE && !tolerant)
            return refuse_overlap(floor, i, other, diags);
    }
    /* An entity of unknown size is given the room of a large machine. */
    for (uint32_t i = 0; i < circuit->units.count; i++) {
        const cmb_unit *unit = &circuit->units.items[i];

        if (unit->placed && unit->settings->kind == CMB_OTHER && !cmb_unit_facts(circuit, unit).known)
            mark(floor, i, cmb_rect_grow(cmb_unit_footprint(circuit, unit), 2));
    }
    if (floor->spares_pictures)
        spare_pictures(floor);
    return true;
}

void cmb_floor_close(cmb_floor *floor)
{
    free(floor->owners);
    free(floor->visits);
    free(floor->strands.items);
    *floor = (cmb_floor){0};
}

bool cmb_floor_is_free(const cmb_floor *floor, cmb_rect rect)
{
    for (int64_t y = rect.y; y < rect.y + rect.height; y++) {
        for (int64_t x = rect.x; x < rect.x + rect.width; x++) {
            size_t at = cmb_floor_index(floor, x, y);

            if (at == SIZE_MAX || floor->owners[at])
                return false;
        }
    }
    return rect.width <= floor->area.width && rect.height <= floor->area.height;
}

void cmb_floor_put(cmb_floor *floor, uint32_t unit, int64_t x, int64_t y)
{
    cmb_unit *entity = &floor->circuit->units.items[unit];
    cmb_entity_facts facts = cmb_unit_facts(floor->circuit, entity);

    entity->placed = true;
    entity->position = (cmb_point){(double)x + facts.width / 2.0, (double)y + facts.height / 2.0};
    mark(floor, unit, (cmb_rect){x, y, facts.width, facts.height});
}

uint32_t cmb_floor_add_pole(cmb_floor *floor, const char *prototype, int64_t x, int64_t y)
{
    uint32_t number = (uint32_t)floor->circuit->units.count;
    cmb_unit *pole = cmb_circuit_add_unit(floor->circuit, &(cmb_settings){.kind = CMB_POLE}, 0);

    if (prototype)
        pole->prototype = prototype;
    cmb_floor_put(floor, number, x, y);
    return number;
}

cmb_point cmb_floor_position(const cmb_floor *floor, const cmb_terminal *terminal)
{
    cmb_point own = floor->circuit->units.items[terminal->unit].position;

    return (cmb_point){own.x + (double)(terminal->dx * floor->area.width),
                       own.y + (double)(terminal->dy * floor->area.height)};
}

void cmb_group_add(cmb_group *group, uint32_t unit, cmb_side side, int32_t dx, int32_t dy)
{
    uint32_t own = (uint32_t)group->terminals.count;

    CMB_PUSH(group->terminals, (cmb_terminal){unit, side, dx, dy, own});
}

cmb_groups cmb_groups_of(const cmb_circuit *circuit)
{
    cmb_groups groups = {0};
    cmb_index ports = {0};

    for (uint32_t number = 0; number < circuit->units.count; number++) {
        const cmb_unit *unit = &circuit->units.items[number];

        for (int i = 0; i < 4; i++) {
            cmb_port port = i < 2 ? unit->in[i] : unit->out[i - 2];
            bool is_output = i >= 2 && cmb_kind_is_combinator(unit->settings->kind);

            if (port.wire == CMB_NONE)
                continue;
            uint32_t group = cmb_index_add(&ports, &port, sizeof port);

            if (group >= groups.count)
                CMB_PUSH(groups, (cmb_group){.port = port});
            cmb_group_add(&groups.items[group], number, is_output ? CMB_SIDE_OUTPUT : CMB_SIDE_MAIN, 0, 0);
        }
    }
    cmb_index_free(&ports);
    return groups;
}

void cmb_groups_free(cmb_groups *groups)
{
    CMB_EACH (cmb_group, group, *groups)
        free(group->terminals.items);
    free(groups->items);
    *groups = (cmb_groups){0};
}
