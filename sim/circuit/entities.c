#include "circuit/entities.h"

#include "circuit/rewiring.h"

#include <math.h>
#include <string.h>

/* The game keeps positions in steps of 1/256 tile. */
static int64_t steps(double tiles)
{
    return llround(tiles * 256);
}

static int64_t within_pitch(double position, double pitch)
{
    return steps(pitch) > 0 ? cmb_wrap(steps(position), steps(pitch)) : steps(position);
}

static int64_t pitches_between(double from, double to, double pitch)
{
    return steps(pitch) > 0 ? (steps(to) - steps(from)) / steps(pitch) : 0;
}

static bool can_have_twins(const cmb_unit *unit)
{
    return unit->placed && !cmb_kind_is_combinator(unit->settings->kind) &&
           !cmb_kind_is_source(unit->settings->kind);
}

/* Links the units whose copies can coincide into rings. */
static uint32_t *link_rings(const cmb_circuit *circuit)
{
    uint32_t *next = cmb_alloc(circuit->units.count, sizeof *next);
    CMB_LIST(uint32_t) first_at_spot = {0};
    cmb_index spots = {0};

    for (uint32_t i = 0; i < circuit->units.count; i++) {
        const cmb_unit *unit = &circuit->units.items[i];

        next[i] = i;
        if (!can_have_twins(unit) || (circuit->pitch.x == 0 && circuit->pitch.y == 0))
            continue;
        int64_t key[] = {within_pitch(unit->position.x, circuit->pitch.x),
                         within_pitch(unit->position.y, circuit->pitch.y),
                         (int64_t)cmb_hash_bytes(unit->prototype, strlen(unit->prototype))};
        uint32_t spot = cmb_index_add(&spots, key, sizeof key);

        if (spot == first_at_spot.count)
            CMB_PUSH(first_at_spot, i);
        next[i] = next[first_at_spot.items[spot]];
        next[first_at_spot.items[spot]] = i;
    }
    free(first_at_spot.items);
    cmb_index_free(&spots);
    return next;
}

void cmb_entities_init(cmb_entities *entities, const cmb_world *world)
{
    const cmb_circuit *circuit = world->circuit;
    uint32_t *next = link_rings(circuit);
    CMB_LIST(cmb_twin) twins = {0};

    *entities =
        (cmb_entities){.world = world, .first = cmb_alloc(circuit->units.count + 1, sizeof *entities->first)};
    for (uint32_t i = 0; i < circuit->units.count; i++) {
        cmb_point own = circuit->units.items[i].position;

        for (uint32_t twin = next[i]; twin != i; twin = next[twin]) {
            cmb_point other = circuit->units.items[twin].position;
            cmb_twin found = {twin, pitches_between(other.x, own.x, circuit->pitch.x),
                              pitches_between(other.y, own.y, circuit->pitch.y)};

            if (found.dx || found.dy)
                CMB_PUSH(twins, found);
        }
        entities->first[i + 1] = twins.count;
    }
    entities->twins = twins.items;
    free(next);
}

void cmb_entities_free(cmb_entities *entities)
{
    free(entities->twins);
    free(entities->first);
    *entities = (cmb_entities){0};
}

bool cmb_entities_exists(const cmb_entities *entities, cmb_site site)
{
    if (entities->world->circuit->units.items[site.unit].settings->kind == CMB_READING)
        return false;
    const cmb_unit *unit = &entities->world->circuit->units.items[site.unit];

    if (!cmb_world_has(entities->world, site) || unit->imagined || cmb_unit_is_destroyed(unit))
        return false;
    for (size_t i = entities->first[site.unit]; i < entities->first[site.unit + 1]; i++) {
        const cmb_twin *twin = &entities->twins[i];
        bool earlier = twin->dy < 0 || (twin->dy == 0 && twin->dx < 0);

        if (earlier && cmb_grid_contains(entities->world->grid, site.x + twin->dx, site.y + twin->dy))
            return false;
    }
    return true;
}
