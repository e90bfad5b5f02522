#include "circuit/wiring.h"

#include "base/partition.h"
#include "circuit/machines.h"
#include "circuit/tiling/tile.h"

enum { CONNECTORS = 4 };

/* The members of the partition are the wires that there were, and then each unit's connectors. */
typedef struct joiner {
    cmb_circuit *circuit;
    size_t wire_count;
    uint32_t *networks;
    bool *wired; /* by member */
} joiner;

static size_t member_of(const joiner *j, size_t unit, int connector)
{
    return j->wire_count + unit * CONNECTORS + (size_t)connector - 1;
}

static void join(joiner *j, size_t a, size_t b)
{
    j->wired[a] = j->wired[b] = true;
    cmb_partition_join(j->networks, a, b);
}

/* NULL for the second connector of a mod's lamp or constant, which only joins the wires on it. */
static cmb_port *port_at(cmb_unit *unit, int connector)
{
    if (connector > 2)
        return cmb_kind_is_combinator(unit->settings->kind) || unit->settings->kind == CMB_OTHER
                   ? &unit->out[connector - 3]
                   : NULL;
    return (cmb_port *)cmb_unit_main_port(unit, connector - 1);
}

static void join_ports(joiner *j)
{
    for (size_t unit = 0; unit < j->circuit->units.count; unit++) {
        for (int connector = 1; connector <= CONNECTORS; connector++) {
            const cmb_port *port = port_at(&j->circuit->units.items[unit], connector);

            if (port && port->wire != CMB_NONE)
                join(j, port->wire, member_of(j, unit, connector));
        }
    }
}

/* A head without a wire of its own stays without, and still stands for its channel. */
static void join_relays(joiner *j)
{
    uint32_t *heads = cmb_relay_heads(j->circuit);

    for (size_t unit = 0; unit < j->circuit->units.count; unit++) {
        for (int connector = 1; heads[unit] != CMB_NONE && connector <= 2; connector++)
            cmb_partition_join(j->networks, member_of(j, heads[unit], connector),
                               member_of(j, unit, connector));
    }
    free(heads);
}

void cmb_chest_sort_ports(const cmb_circuit *circuit, cmb_unit *unit)
{
    if (unit->settings->kind != CMB_CHEST)
        return;
    cmb_wire_mask emitted = cmb_chest_wires(circuit, unit);

    for (int color = 0; color < 2; color++) {
        cmb_port port = *cmb_unit_main_port(unit, color);

        unit->in[color] = unit->out[color] = CMB_NO_PORT;
        (emitted >> color & 1 ? unit->out : unit->in)[color] = port;
    }
}

/* `numbers` is by root, and holds CMB_NONE for a network that has no wire yet. */
static void attach(joiner *j, uint32_t *numbers)
{
    cmb_circuit *circuit = j->circuit;

    for (size_t unit = 0; unit < circuit->units.count; unit++) {
        for (int connector = 1; connector <= CONNECTORS; connector++) {
            size_t member = member_of(j, unit, connector);
            uint32_t *wire = &numbers[cmb_partition_root(j->networks, member)];
            cmb_port *port = port_at(&circuit->units.items[unit], connector);

            if (j->wired[member] && *wire == CMB_NONE)
                *wire = cmb_circuit_add_wire(circuit, NULL, CMB_LOCAL, connector % 2 ? CMB_RED : CMB_GREEN);
            if (j->wired[member] && port)
                port->wire = *wire;
        }
        cmb_chest_sort_ports(circuit, &circuit->units.items[unit]);
    }
    CMB_EACH (cmb_stop, stop, circuit->stops)
        stop->wire = numbers[cmb_partition_root(j->networks, stop->wire)];
    for (int i = 0, count = circuit->cell.field_count; i < count * cmb_cell_count(&circuit->cell); i++) {
        cmb_field *field = cmb_cell_field_slot(&circuit->cell, i / count, i % count);

        field->wire = numbers[cmb_partition_root(j->networks, field->wire)];
    }
}

static void lay(cmb_circuit *circuit, size_t first, bool dropped)
{
    size_t count = circuit->wires.count + circuit->units.count * CONNECTORS;
    joiner j = {circuit, circuit->wires.count, cmb_partition_new(count), cmb_alloc(count, sizeof *j.wired)};
    uint32_t *numbers = cmb_alloc(count, sizeof *numbers);

    join_ports(&j);
    for (size_t i = first; i < circuit->links.count; i++) {
        const cmb_link *link = &circuit->links.items[i];

        if (link->dropped == dropped && CMB_MAX(link->connector[0], link->connector[1]) <= CONNECTORS)
            join(&j, member_of(&j, link->unit[0], link->connector[0]),
                 member_of(&j, link->unit[1], link->connector[1]));
    }
    join_relays(&j);
    circuit->wires.count = 0;
    for (size_t member = 0; member < count; member++) {
        bool stays = member < j.wire_count && (!dropped || cmb_partition_root(j.networks, member) == member);

        numbers[member] = stays ? (uint32_t)circuit->wires.count : CMB_NONE;
        if (stays)
            circuit->wires.items[circuit->wires.count++] = circuit->wires.items[member];
    }
    attach(&j, numbers);
    free(numbers);
    free(j.networks);
    free(j.wired);
}

void cmb_circuit_lay_links(cmb_circuit *circuit, size_t first)
{
    lay(circuit, first, false);
}

bool cmb_circuit_has_dropped_links(const cmb_circuit *circuit)
{
    CMB_EACH (const cmb_link, link, circuit->links) {
        if (link->dropped)
            return true;
    }
    return false;
}

void cmb_circuit_lay_dropped_links(cmb_circuit *circuit)
{
    if (cmb_circuit_has_dropped_links(circuit))
        lay(circuit, 0, true);
    CMB_EACH (cmb_link, link, circuit->links)
        link->dropped = false;
}

bool cmb_circuit_keep_long_wires(cmb_circuit *circuit, cmb_diags *diags)
{
    if (cmb_circuit_has_dropped_links(circuit) && !cmb_circuit_needs_tiling(circuit))
        return cmb_fail(
            diags, "this circuit was tiled without its long wires, so keep them in the blueprint instead");
    cmb_circuit_lay_dropped_links(circuit);
    return true;
}
