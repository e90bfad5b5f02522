/* Wires that seams join form a family. Each member is its family's head at some offset, and the seams that
 * close a loop say along which directions the family repeats into itself. */
#include "circuit/tiling/tile.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

#include "base/limits.h"
#include "base/partition.h"
#include "circuit/entity_facts.h"
#include "circuit/machines.h"
#include "circuit/tiling/seams.h"

/* The steps that take a network to itself: whole multiples of (x, shear) plus whole multiples of (0, y). */
typedef struct periods {
    int64_t x, shear, y;
} periods;

typedef struct member {
    uint32_t head; /* a copy's wire is the head of the copy at (dx, dy) from it */
    int64_t dx, dy;
    periods periods; /* of a head */
    size_t first_seam;
} member;

bool cmb_circuit_needs_tiling(const cmb_circuit *circuit)
{
    bool placed = false;

    CMB_EACH (const cmb_wire, wire, circuit->wires) {
        if (wire->scope != CMB_LOCAL)
            return false;
    }
    CMB_EACH (const cmb_unit, unit, circuit->units)
        placed |= unit->placed;
    return placed && !cmb_circuit_is_cell(circuit) && cmb_circuit_largest_offset(circuit) == 0;
}

cmb_point cmb_circuit_snap(const cmb_circuit *circuit)
{
    json_t *extra = circuit->extra ? json_loads(circuit->extra, 0, NULL) : NULL;
    const json_t *snap = json_object_get(extra, "snap-to-grid");
    cmb_point size = {json_number_value(json_object_get(snap, "x")),
                      json_number_value(json_object_get(snap, "y"))};

    json_decref(extra);
    return CMB_MIN(size.x, size.y) >= 1 && CMB_MAX(size.x, size.y) <= CMB_LIMIT_POSITION ? size
                                                                                         : (cmb_point){0};
}

static bool find_pitch(const cmb_circuit *circuit, cmb_point *pitch, cmb_diags *diags)
{
    cmb_point least = {INFINITY, INFINITY}, most = {-INFINITY, -INFINITY};

    *pitch = cmb_circuit_snap(circuit);
    if (pitch->x != 0)
        return true;
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        cmb_entity_facts facts = cmb_unit_facts(circuit, unit);
        cmb_point at = unit->position, half = {facts.width / 2.0, facts.height / 2.0};

        if (!unit->placed)
            continue;
        least = (cmb_point){fmin(least.x, at.x - half.x), fmin(least.y, at.y - half.y)};
        most = (cmb_point){fmax(most.x, at.x + half.x), fmax(most.y, at.y + half.y)};
    }
    cmb_fail(diags, "repeating a blueprint needs --pitch, the distance between its copies in tiles");
    return cmb_hint(
        diags,
        "at --pitch %.0fx%.0f the copies just touch; they join where a smaller pitch puts pole on pole",
        ceil(most.x - least.x), ceil(most.y - least.y));
}

/* The entities whose copies land on one spot. */
typedef struct pile {
    const cmb_unit *first_combinator;
    size_t count;
} pile;

/* In the game's steps of 1/256 tile. */
static int64_t within_pitch(double position, double pitch)
{
    return cmb_wrap(llround(position * 256), CMB_MAX(llround(pitch * 256), 1));
}

/* For two units of one pile: whether the grid has a copy that puts one on the other. */
static bool copies_collide(const cmb_unit *a, const cmb_unit *b, cmb_point pitch, cmb_grid grid)
{
    double dx = fabs(a->position.x - b->position.x), dy = fabs(a->position.y - b->position.y);

    return dx + dy > 0 && (grid.width == 0 || grid.edge != CMB_EDGE_DEAD ||
                           (dx < (double)grid.width * pitch.x && dy < (double)grid.height * pitch.y));
}

/* Warns once of combinators that overlap, and refuses piles so deep that merging them would not end. */
static bool check_piles(const cmb_circuit *circuit, cmb_grid grid, cmb_diags *diags)
{
    CMB_LIST(pile) piles = {0};
    cmb_index spots = {0};
    size_t pairs = 0;
    bool warned = false;

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        int64_t spot[] = {within_pitch(unit->position.x, circuit->pitch.x),
                          within_pitch(unit->position.y, circuit->pitch.y)};

        if (!unit->placed)
            continue;
        uint32_t number = cmb_index_add(&spots, spot, sizeof spot);

        if (number >= piles.count)
            CMB_PUSH(piles, (pile){0});
        pile *here = &piles.items[number];

        if (!cmb_kind_has(unit->settings->kind, CMB_DRIVES)) {
            pairs += here->count++;
        } else if (!here->first_combinator) {
            here->first_combinator = unit;
        } else if (!warned && copies_collide(unit, here->first_combinator, circuit->pitch, grid)) {
            cmb_warn(diags,
                     "at this pitch the copies overlap: entity #%" PRIu32 " lands on #%" PRIu32
                     " of another copy. Both run here, but the game would build only one",
                     unit->id, here->first_combinator->id);
            warned = true;
        }
    }
    cmb_index_free(&spots);
    free(piles.items);
    return pairs <= CMB_LIMIT_COINCIDING_PAIRS ||
           cmb_fail(diags,
                    "the pitch is too small for this blueprint: more than %d pairs of entities coincide",
                    CMB_LIMIT_COINCIDING_PAIRS);
}

static int compare_seams(const void *left, const void *right)
{
    const cmb_seam *a = left, *b = right;
    int64_t keys[][2] = {{a->wire, b->wire}, {a->other, b->other}, {a->dx, b->dx}, {a->dy, b->dy}};

    for (size_t i = 0; i < CMB_COUNT(keys); i++) {
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    }
    return 0;
}

static void add_seams_of(const cmb_entities *entities, size_t number, int slot, cmb_seams *seams)
{
    cmb_circuit *circuit = entities->world->circuit;
    uint32_t wire = circuit->units.items[number].in[slot].wire;

    for (size_t i = entities->first[number]; wire != CMB_NONE && i < entities->first[number + 1]; i++) {
        const cmb_twin *twin = &entities->twins[i];
        cmb_port *port = &circuit->units.items[twin->unit].in[slot];

        /* The merged pole has the wires of both, whichever twin stands for it. */
        if (port->wire == CMB_NONE)
            port->wire = cmb_circuit_add_wire(circuit, NULL, CMB_LOCAL, circuit->wires.items[wire].color);
        CMB_PUSH(*seams, (cmb_seam){wire, port->wire, twin->dx, twin->dy});
        CMB_PUSH(*seams, (cmb_seam){port->wire, wire, -twin->dx, -twin->dy});
    }
    if (wire != CMB_NONE && cmb_unit_is_relay(circuit, &circuit->units.items[number])) {
        CMB_PUSH(*seams, (cmb_seam){wire, wire, 1, 0});
        CMB_PUSH(*seams, (cmb_seam){wire, wire, 0, 1});
    }
}

/* Sorted by wire, and each in both directions. */
static cmb_seams find_seams(const cmb_entities *entities)
{
    cmb_seams seams = {0};

    for (size_t unit = 0; unit < entities->world->circuit->units.count; unit++) {
        add_seams_of(entities, unit, 0, &seams);
        add_seams_of(entities, unit, 1, &seams);
    }
    if (seams.count)
        qsort(seams.items, seams.count, sizeof *seams.items, compare_seams);
    return seams;
}

/* Euclid's algorithm, along x and then along y. */
static void add_period(periods *known, int64_t x, int64_t y)
{
    while (x != 0) {
        int64_t times = known->x / x, rest_x = known->x - times * x, rest_y = known->shear - times * y;

        known->x = x;
        known->shear = y;
        x = rest_x;
        y = rest_y;
    }
    while (y != 0) {
        int64_t rest = known->y % y;

        known->y = y;
        y = rest;
    }
    known->shear = known->y ? known->shear % known->y : known->shear;
}

/* Breadth first, so that offsets stay small. False if one passes the limit all the same. */
static bool gather_family(const cmb_seams *seams, member *members, uint32_t head, uint32_t *queue)
{
    size_t queued = 0;

    members[head].head = queue[queued++] = head;
    for (size_t next = 0; next < queued; next++) {
        const member *from = &members[queue[next]];

        for (size_t i = from->first_seam; i < seams->count && seams->items[i].wire == queue[next]; i++) {
            const cmb_seam *seam = &seams->items[i];
            member *to = &members[seam->other];
            int64_t dx = from->dx - seam->dx, dy = from->dy - seam->dy;

            if (llabs(dx) > CMB_LIMIT_WIRE_OFFSET || llabs(dy) > CMB_LIMIT_WIRE_OFFSET)
                return false;
            if (to->head == CMB_NONE) {
                *to = (member){.head = head, .dx = dx, .dy = dy, .first_seam = to->first_seam};
                queue[queued++] = seam->other;
            }
            add_period(&members[head].periods, to->dx - dx, to->dy - dy);
        }
    }
    return true;
}

/* Whether a scope says the same: not for a diagonal bus, or one that skips every other copy. */
static bool is_scope(periods steps)
{
    return llabs(steps.x) <= 1 && llabs(steps.y) <= 1 && steps.shear == 0;
}

static bool gather_families(const cmb_circuit *circuit, const cmb_seams *seams, member *members)
{
    uint32_t *queue = cmb_alloc(circuit->wires.count, sizeof *queue);
    bool ok = true;

    for (size_t wire = 0; wire < circuit->wires.count; wire++)
        members[wire] = (member){.head = CMB_NONE, .first_seam = seams->count};
    for (size_t i = seams->count; i-- > 0;)
        members[seams->items[i].wire].first_seam = i;
    /* A wire that is written heads its family, so that units write their own tile's wires. */
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        for (int i = 0; ok && i < 2; i++) {
            if (unit->out[i].wire != CMB_NONE && members[unit->out[i].wire].head == CMB_NONE)
                ok = gather_family(seams, members, unit->out[i].wire, queue);
        }
    }
    for (uint32_t wire = 0; ok && wire < circuit->wires.count; wire++)
        ok = (members[wire].head != CMB_NONE || gather_family(seams, members, wire, queue)) &&
             is_scope(members[wire].periods);
    free(queue);
    return ok;
}

/* A tile's wires conduct beyond a dead edge, where the real copies have no poles to join them. This looks
 * for two real networks that the tile would make one, on a grid just large enough to have every kind of
 * edge and corner. */
static bool is_exact_at_edges(const cmb_seams *seams, const member *members, size_t wire_count, cmb_grid grid)
{
    int64_t reach = 1;

    for (size_t wire = 0; wire < wire_count; wire++)
        reach = CMB_MAX(reach, CMB_MAX(llabs(members[wire].dx), llabs(members[wire].dy)));
    cmb_grid sample = {CMB_MIN(grid.width, 4 * reach + 3), CMB_MIN(grid.height, 4 * reach + 3),
                       CMB_EDGE_DEAD};
    size_t count = (size_t)(sample.width * sample.height) * wire_count;

    if (count > CMB_LIMIT_FLAT_UNITS)
        return false;
    uint32_t *networks = cmb_seams_join(seams, wire_count, sample);
    cmb_index seen = {0};
    bool exact = true;

    for (size_t i = 0; exact && i < count; i++) {
        const member *wire = &members[i % wire_count];
        periods steps = members[wire->head].periods;
        int64_t copy = (int64_t)(i / wire_count), x = copy % sample.width, y = copy / sample.width;
        int64_t net[] = {wire->head, steps.x ? 0 : x + wire->dx, steps.y ? 0 : y + wire->dy};
        size_t before = seen.keys.count;

        if (wire->first_seam < seams->count && cmb_partition_root(networks, i) == i)
            exact = cmb_index_add(&seen, net, sizeof net) == before;
    }
    cmb_index_free(&seen);
    free(networks);
    return exact;
}

static void merge_families(cmb_circuit *circuit, const member *members)
{
    static const cmb_scope scopes[2][2] = {{CMB_LOCAL, CMB_COLUMN}, {CMB_ROW, CMB_BOARD}};
    uint32_t *numbers = cmb_alloc(circuit->wires.count, sizeof *numbers), count = 0;
    cmb_wire *wires = circuit->wires.items;

    for (size_t wire = 0; wire < circuit->wires.count; wire++) {
        if (!wires[members[wire].head].name)
            wires[members[wire].head].name = wires[wire].name;
    }
    for (size_t wire = 0; wire < circuit->wires.count; wire++) {
        if (members[wire].head != wire)
            continue;
        numbers[wire] = count;
        wires[count] = wires[wire];
        wires[count++].scope = scopes[members[wire].periods.x != 0][members[wire].periods.y != 0];
    }
    circuit->wires.count = count;
    CMB_EACH (cmb_unit, unit, circuit->units) {
        for (int i = 0; i < 4; i++) {
            cmb_port *port = i < 2 ? &unit->in[i] : &unit->out[i - 2];

            if (port->wire == CMB_NONE)
                continue;
            const member *wire = &members[port->wire];
            periods steps = members[wire->head].periods;

            *port = (cmb_port){numbers[wire->head], steps.x ? 0 : (int32_t)wire->dx,
                               steps.y ? 0 : (int32_t)wire->dy};
        }
    }
    CMB_EACH (cmb_stop, stop, circuit->stops)
        stop->wire = numbers[members[stop->wire].head];
    free(numbers);
}

bool cmb_seams_merge(cmb_circuit *circuit, cmb_seams *seams)
{
    member *members = cmb_alloc(circuit->wires.count, sizeof *members);

    if (seams->count)
        qsort(seams->items, seams->count, sizeof *seams->items, compare_seams);
    bool ok = gather_families(circuit, seams, members);

    if (ok)
        merge_families(circuit, members);
    free(members);
    return ok;
}

bool cmb_circuit_tile(cmb_circuit *circuit, cmb_point pitch, cmb_grid grid, cmb_diags *diags)
{
    bool endless = grid.edge == CMB_EDGE_OPEN || grid.width == 0, ok = true;
    cmb_world world = {.circuit = circuit, .grid = grid};
    cmb_entities entities;

    if (pitch.x == 0 && !find_pitch(circuit, &pitch, diags))
        return false;
    circuit->pitch = pitch;
    if (!check_piles(circuit, grid, diags))
        return false;
    cmb_entities_init(&entities, &world);
    cmb_seams seams = find_seams(&entities);
    member *members = cmb_alloc(circuit->wires.count, sizeof *members);

    if (gather_families(circuit, &seams, members) &&
        (endless || grid.edge == CMB_EDGE_WRAP ||
         is_exact_at_edges(&seams, members, circuit->wires.count, grid))) {
        merge_families(circuit, members);
    } else if (endless) {
        ok = cmb_fail(diags,
                      "the copies' wires join in a way that one tile cannot express, such as a diagonal bus");
        cmb_hint(diags, "give a --grid with dead or wrapped edges, and the copies are laid out one by one");
    } else {
        ok = cmb_flatten_copies(&entities, &seams, diags);
    }
    free(members);
    free(seams.items);
    cmb_entities_free(&entities);
    return ok;
}
