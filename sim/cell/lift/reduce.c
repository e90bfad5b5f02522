/* A blueprint repeats only where its colours do, and its cells may repeat sooner. Without its colour, a wire
 * is known by its shape: where the connectors on it stand, seen from the first of them. */
#include <string.h>

#include "cell/lift/steps.h"

typedef struct wire_shape {
    cmb_xy anchor; /* of its copy in tile (0, 0) */
    uint64_t hash;
    bool is_used;
} wire_shape;

typedef struct reducer {
    cmb_circuit *circuit;
    cmb_xy pitch;
    wire_shape *shapes;
} reducer;

/* Where the unit stands as the wire's copy in tile (0, 0) sees it. A shared wire sees no distance along
 * itself. */
static cmb_xy seen_from_wire(const reducer *r, const cmb_unit *unit, cmb_port port)
{
    cmb_scope scope = r->circuit->wires.items[port.wire].scope;
    cmb_xy at = cmb_xy_of(unit->position);

    return (cmb_xy){{cmb_scope_varies_in_x(scope) ? at.along[0] - port.dx * r->pitch.along[0] : 0,
                     cmb_scope_varies_in_y(scope) ? at.along[1] - port.dy * r->pitch.along[1] : 0}};
}

static uint64_t hash_from_anchor(const reducer *r, const cmb_unit *unit, int slot)
{
    cmb_port port = *cmb_port_at(unit, slot);
    cmb_xy at = seen_from_wire(r, unit, port), anchor = r->shapes[port.wire].anchor;
    int64_t key[] = {at.along[0] - anchor.along[0], at.along[1] - anchor.along[1], slot / 2,
                     r->circuit->wires.items[port.wire].scope};

    return cmb_hash_mix(cmb_hash_bytes(key, sizeof key));
}

static void find_shapes(reducer *r)
{
    const cmb_circuit *circuit = r->circuit;
    cmb_index seen = {0};

    for (size_t i = 0; i < (size_t)2 * CMB_PORTS * circuit->units.count; i++) {
        const cmb_unit *unit = &circuit->units.items[i / CMB_PORTS % circuit->units.count];
        cmb_port port = *cmb_port_at(unit, (int)(i % CMB_PORTS));

        if (port.wire == CMB_NONE)
            continue;
        wire_shape *shape = &r->shapes[port.wire];

        if (i >= CMB_PORTS * circuit->units.count)
            shape->hash += hash_from_anchor(r, unit, (int)(i % CMB_PORTS));
        else if (!shape->is_used || cmb_xy_precedes(seen_from_wire(r, unit, port), shape->anchor))
            *shape = (wire_shape){seen_from_wire(r, unit, port), .is_used = true};
    }
    /* A red and a green wire may join just the same connectors. */
    for (wire_shape *shape = r->shapes; shape < r->shapes + circuit->wires.count; shape++) {
        cmb_xy at = cmb_xy_within(shape->anchor, r->pitch);

        for (size_t known = seen.keys.count; shape->is_used && seen.keys.count == known; shape->hash++)
            cmb_index_add(&seen, (uint64_t[]){(uint64_t)at.along[0], (uint64_t)at.along[1], shape->hash},
                          3 * sizeof(uint64_t));
    }
    cmb_index_free(&seen);
}

/* Two ports have the same if their wires are alike from where they stand. It is 0 for no wire. */
static uint64_t view_of(const reducer *r, const cmb_unit *unit, int slot)
{
    uint32_t wire = cmb_port_at(unit, slot)->wire;

    return wire == CMB_NONE ? 0 : cmb_hash_mix(r->shapes[wire].hash + hash_from_anchor(r, unit, slot)) | 1;
}

static void swap_ports(cmb_circuit *circuit, cmb_unit *unit, int slot)
{
    static const cmb_wire_mask swapped[] = {0, CMB_SECOND_WIRE, CMB_FIRST_WIRE, CMB_BOTH_WIRES};
    cmb_port *ports = cmb_port_at(unit, slot), first = ports[0];

    ports[0] = ports[1];
    ports[1] = first;
    if (slot == 0)
        unit->settings = cmb_settings_map_wires(circuit, unit->settings, swapped);
}

/* Gives the first unit of each set that lie whole pitches apart, unless one is not like its first. */
static bool find_originals(const reducer *r, cmb_xy pitch, size_t copies, bool *is_original)
{
    const cmb_circuit *circuit = r->circuit;
    CMB_LIST(const cmb_unit *) originals = {0};
    cmb_index spots = {0};
    bool alike = true;

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        cmb_xy spot = cmb_xy_within(cmb_xy_of(unit->position), pitch);
        uint32_t number = cmb_index_add(&spots, &spot, sizeof spot);

        is_original[unit - circuit->units.items] = number == originals.count;
        if (number == originals.count)
            CMB_PUSH(originals, unit);
        alike = originals.items[number]->settings == unit->settings;
        for (int slot = 0; slot < CMB_PORTS; slot++)
            alike &= view_of(r, originals.items[number], slot) == view_of(r, unit, slot);
        if (!alike)
            break;
    }
    cmb_index_free(&spots);
    free(originals.items);
    return alike && originals.count * copies == circuit->units.count;
}

static size_t count_repeats(const reducer *r, int axis, bool *is_original)
{
    int64_t tiles = r->pitch.along[axis] % CMB_STEPS_A_TILE ? 1 : r->pitch.along[axis] / CMB_STEPS_A_TILE;
    int64_t repeats = CMB_MIN(tiles, (int64_t)r->circuit->units.count);

    for (cmb_xy pitch = r->pitch; repeats > 1; repeats--) {
        pitch.along[axis] = r->pitch.along[axis] / repeats;
        if (tiles % repeats == 0 && r->circuit->units.count % (size_t)repeats == 0 &&
            find_originals(r, pitch, (size_t)repeats, is_original))
            break;
    }
    return (size_t)repeats;
}

/* A wire of the smaller tile belongs to the copy that has its anchor. */
static cmb_port reduce_port(const reducer *r, cmb_port port, cmb_xy pitch, cmb_index *wires, cmb_wire *made)
{
    cmb_scope scope = r->circuit->wires.items[port.wire].scope;
    const wire_shape *shape = &r->shapes[port.wire];
    cmb_xy within = cmb_xy_within(shape->anchor, pitch);
    uint64_t key[] = {(uint64_t)within.along[0], (uint64_t)within.along[1], shape->hash};
    uint32_t wire = cmb_index_add(wires, key, sizeof key);
    int64_t offsets[] = {port.dx, port.dy};

    for (int axis = 0; axis < 2; axis++)
        offsets[axis] =
            (shape->anchor.along[axis] - within.along[axis] + offsets[axis] * r->pitch.along[axis]) /
            pitch.along[axis];
    made[wire] = (cmb_wire){.scope = scope};
    return (cmb_port){wire, (int32_t)offsets[0], (int32_t)offsets[1]};
}

/* Units that read the same wires then name them in the same order, which a derived hold form looks for. */
static void sort_ports(cmb_circuit *circuit, cmb_unit *unit)
{
    for (int slot = 0; slot < CMB_PORTS; slot += 2) {
        cmb_port a = *cmb_port_at(unit, slot), b = *cmb_port_at(unit, slot + 1);

        if (a.wire != b.wire ? a.wire > b.wire : a.dy != b.dy ? a.dy > b.dy : a.dx > b.dx)
            swap_ports(circuit, unit, slot);
    }
}

void cmb_lift_reduce(cmb_circuit *circuit)
{
    reducer r = {circuit, cmb_xy_of(circuit->pitch), cmb_alloc(circuit->wires.count, sizeof *r.shapes)};
    bool *is_original = cmb_alloc(circuit->units.count, sizeof *is_original);
    cmb_wire *made = cmb_alloc(circuit->wires.count, sizeof *made);
    cmb_index wires = {0};
    size_t kept = 0;

    find_shapes(&r);
    CMB_EACH (cmb_unit, unit, circuit->units) {
        for (int slot = 0; slot < CMB_PORTS; slot += 2) {
            if (view_of(&r, unit, slot) < view_of(&r, unit, slot + 1))
                swap_ports(circuit, unit, slot);
        }
    }
    size_t columns = count_repeats(&r, 0, is_original), rows = count_repeats(&r, 1, is_original);
    cmb_xy pitch = {{r.pitch.along[0] / (int64_t)columns, r.pitch.along[1] / (int64_t)rows}};

    find_originals(&r, pitch, columns * rows, is_original);
    CMB_EACH (cmb_unit, unit, circuit->units) {
        if (!is_original[unit - circuit->units.items])
            continue;
        for (int slot = 0; slot < CMB_PORTS; slot++) {
            cmb_port *port = cmb_port_at(unit, slot);

            *port = port->wire == CMB_NONE ? CMB_NO_PORT : reduce_port(&r, *port, pitch, &wires, made);
        }
        sort_ports(circuit, unit);
        circuit->units.items[kept++] = *unit;
    }
    circuit->units.count = kept;
    circuit->wires.count = wires.keys.count;
    memcpy(circuit->wires.items, made, wires.keys.count * sizeof *made);
    circuit->pitch = cmb_point_of(pitch);
    cmb_index_free(&wires);
    free(is_original);
    free(made);
    free(r.shapes);
}
