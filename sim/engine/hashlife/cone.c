#include "engine/hashlife/cone.h"

#include <string.h>

/* The offsets that a value can depend on. All zeros is the tile itself. */
typedef struct dependence {
    int west, east, north, south;
} dependence;

static void find_outlets(cmb_cone *cone, const cmb_circuit *circuit)
{
    cmb_index ports = {0};

    cone->unit_outlets = cmb_alloc(circuit->units.count, sizeof *cone->unit_outlets);
    cone->wire_taps = cmb_alloc(circuit->wires.count, sizeof *cone->wire_taps);
    for (size_t unit = 0; unit < circuit->units.count; unit++) {
        for (int side = 0; side < 2; side++) {
            cmb_port port = circuit->units.items[unit].out[side];
            uint32_t outlet = port.wire == CMB_NONE ? CMB_NONE : cmb_index_add(&ports, &port, sizeof port);

            cone->unit_outlets[unit][side] = outlet;
            if (outlet == cone->outlets.count) {
                CMB_PUSH(cone->outlets, port);
                CMB_PUSH(cone->wire_taps[port.wire], (cmb_tap){outlet, -port.dx, -port.dy});
            }
        }
    }
    cmb_index_free(&ports);
}

static void find_core(cmb_cone *cone, const cmb_cell *cell)
{
    cone->in_core = cmb_alloc(cone->outlets.count, sizeof *cone->in_core);
    for (int i = 0; i < cell->field_count * cmb_cell_count(cell); i++) {
        CMB_EACH (const cmb_tap, tap, cone->wire_taps[cmb_cell_nth_field(cell, i).wire])
            cone->in_core[tap->outlet] = true;
    }
}

static void add_tap(cmb_cone *cone, cmb_query query, cmb_index *listed, cmb_tap tap)
{
    if (cmb_index_add(listed, &tap, sizeof tap) == cone->taps[query].count)
        CMB_PUSH(cone->taps[query], tap);
    while (cone->reach < CMB_MAX(abs(tap.dx), abs(tap.dy)))
        cone->reach *= 2;
}

static void add_taps(cmb_cone *cone, cmb_query query, cmb_index *listed, cmb_port port)
{
    if (port.wire == CMB_NONE)
        return;
    CMB_EACH (const cmb_tap, own, cone->wire_taps[port.wire])
        add_tap(cone, query, listed, (cmb_tap){own->outlet, own->dx + port.dx, own->dy + port.dy});
}

static void find_taps(cmb_cone *cone, const cmb_world *world, cmb_query query)
{
    const cmb_circuit *circuit = world->circuit;
    cmb_index listed = {0};

    if (query >= CMB_QUERY_STATE) {
        int fields = CMB_MIN(circuit->cell.field_count, query == CMB_QUERY_STATE ? CMB_MAX_FIELDS : 1);

        for (int i = 0; i < fields * cmb_cell_count(&circuit->cell); i++)
            add_taps(cone, query, &listed, cmb_field_port(cmb_cell_nth_field(&circuit->cell, i)));
    } else {
        CMB_EACH (const cmb_unit, unit, circuit->units) {
            for (int side = 0; side < 2 && (query == CMB_QUERY_OUTPUTS || cmb_unit_drives(unit)); side++)
                add_taps(cone, query, &listed, unit->in[side]);
        }
        CMB_EACH (const cmb_stop, stop, circuit->stops) {
            if (cmb_stop_can_hold(world, stop))
                add_taps(cone, query, &listed, (cmb_port){stop->wire, 0, 0});
        }
    }
    for (uint32_t outlet = 0; query == CMB_QUERY_DERIVED && outlet < cone->outlets.count; outlet++) {
        if (cone->in_core[outlet])
            add_tap(cone, query, &listed, (cmb_tap){.outlet = outlet});
    }
    cmb_index_free(&listed);
}

static int radius_of(dependence e)
{
    return CMB_MAX(CMB_MAX(e.west, e.east), CMB_MAX(e.north, e.south));
}

static void include_port(dependence *total, const cmb_cone *cone, const dependence *outlets, cmb_port port)
{
    if (port.wire == CMB_NONE)
        return;
    CMB_EACH (const cmb_tap, tap, cone->wire_taps[port.wire]) {
        dependence far = outlets[tap->outlet];
        int dx = tap->dx + port.dx, dy = tap->dy + port.dy;

        *total = (dependence){CMB_MAX(total->west, far.west - dx), CMB_MAX(total->east, far.east + dx),
                              CMB_MAX(total->north, far.north - dy), CMB_MAX(total->south, far.south + dy)};
    }
}

/* Follows the dependencies back by one more tick. The extent after the outlets' is the stop tests'. */
static int spread_further(const cmb_cone *cone, const cmb_world *world, const dependence *before,
                          dependence *after)
{
    const cmb_circuit *circuit = world->circuit;
    int furthest = 0;

    for (size_t unit = 0; unit < circuit->units.count; unit++) {
        for (int side = 0; side < 2; side++) {
            uint32_t outlet = cone->unit_outlets[unit][side];

            for (int input = 0; input < 2 && outlet != CMB_NONE; input++)
                include_port(&after[outlet], cone, before, circuit->units.items[unit].in[input]);
        }
    }
    CMB_EACH (const cmb_stop, stop, circuit->stops) {
        if (cmb_stop_can_hold(world, stop))
            include_port(&after[cone->outlets.count], cone, before, (cmb_port){stop->wire, 0, 0});
    }
    for (const dependence *e = after; e <= after + cone->outlets.count; e++)
        furthest = CMB_MAX(furthest, radius_of(*e));
    return furthest;
}

/* A signal that takes several ticks to cross a tile lets one step be that many ticks long. */
static void find_stride(cmb_cone *cone, const cmb_world *world)
{
    size_t count = cone->outlets.count + 1;
    dependence *before = cmb_alloc(count, sizeof *before), *after = cmb_alloc(count, sizeof *after);

    for (int ticks = 1; ticks <= CMB_MOST_STRIDE_TICKS; ticks++) {
        cone->spread[ticks] = spread_further(cone, world, before, after);
        if (cone->spread[ticks] > cone->reach)
            break;
        cone->stride = ticks;
        memcpy(before, after, count * sizeof *before);
    }
    /* Whole generations keep every step in one phase, so that more squares are met again. */
    if (world->circuit->cell.period > 0 && cone->stride > world->circuit->cell.period)
        cone->stride -= cone->stride % world->circuit->cell.period;
    free(before);
    free(after);
}

static bool reads_any(const cmb_cone *cone, const cmb_unit *unit, const bool *outlets)
{
    for (int side = 0; side < 2; side++) {
        if (unit->in[side].wire == CMB_NONE)
            continue;
        CMB_EACH (const cmb_tap, tap, cone->wire_taps[unit->in[side].wire]) {
            if (outlets[tap->outlet])
                return true;
        }
    }
    return false;
}

/* The ticks after which no outlet outside the core remembers its own past; 0 if a stride is too few. */
static int find_depth(const cmb_cone *cone, const cmb_circuit *circuit)
{
    size_t count = cone->outlets.count;
    bool *remembers = cmb_alloc(count, sizeof *remembers), *still = cmb_alloc(count, sizeof *still);
    int depth = 0;

    for (size_t outlet = 0; outlet < count; outlet++)
        remembers[outlet] = !cone->in_core[outlet];
    for (; depth < cone->stride && memchr(remembers, true, count); depth++) {
        for (size_t i = 0; i < 2 * circuit->units.count; i++) {
            uint32_t outlet = cone->unit_outlets[i / 2][i % 2];

            if (outlet != CMB_NONE && !cone->in_core[outlet])
                still[outlet] |= reads_any(cone, &circuit->units.items[i / 2], remembers);
        }
        memcpy(remembers, still, count);
        memset(still, 0, count);
    }
    free(remembers);
    free(still);
    return depth < cone->stride ? depth : 0;
}

/* Deriving the other outlets first must not widen the core's light cone. */
static bool core_stays_in_reach(const cmb_cone *cone, const cmb_world *world)
{
    size_t count = cone->outlets.count + 1;
    dependence *before = cmb_alloc(count, sizeof *before), *after = cmb_alloc(count, sizeof *after);
    int furthest = 0;

    for (int tick = -cone->depth; tick < cone->stride; tick++) {
        spread_further(cone, world, before, after);
        for (size_t outlet = 0; outlet < cone->outlets.count; outlet++) {
            if (cone->in_core[outlet] && tick < 0)
                after[outlet] = (dependence){0};
            else if (cone->in_core[outlet])
                furthest = CMB_MAX(furthest, radius_of(after[outlet]));
        }
        memcpy(before, after, count * sizeof *before);
    }
    free(before);
    free(after);
    return furthest <= cone->reach;
}

void cmb_cone_init(cmb_cone *cone, const cmb_world *world)
{
    *cone = (cmb_cone){.reach = 1};
    find_outlets(cone, world->circuit);
    find_core(cone, &world->circuit->cell);
    for (cmb_query query = 0; query < CMB_QUERY_COUNT; query++)
        find_taps(cone, world, query);
    find_stride(cone, world);
    cone->depth = find_depth(cone, world->circuit);
    if (!core_stays_in_reach(cone, world))
        cone->depth = 0;
}

void cmb_cone_free(cmb_cone *cone)
{
    CMB_EACH (const cmb_port, outlet, cone->outlets) {
        free(cone->wire_taps[outlet->wire].items);
        cone->wire_taps[outlet->wire].items = NULL;
    }
    for (cmb_query query = 0; query < CMB_QUERY_COUNT; query++)
        free(cone->taps[query].items);
    free(cone->in_core);
    free(cone->wire_taps);
    free(cone->unit_outlets);
    free(cone->outlets.items);
}
