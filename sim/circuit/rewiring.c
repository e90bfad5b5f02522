#include "circuit/rewiring.h"

#include "base/partition.h"
#include "circuit/machines.h"
#include "circuit/wiring.h"

/* Below, an end is a unit's circuit connector: CONNECTORS * unit + connector - 1. */
enum { CONNECTORS = 4 };

const cmb_port *cmb_unit_connector(const cmb_unit *unit, int connector)
{
    cmb_kind kind = unit->settings->kind;

    if (kind == CMB_READING) /* it follows its machine */
        return NULL;
    if (connector <= 2)
        return cmb_unit_main_port(unit, connector - 1);
    return connector <= CONNECTORS && (cmb_kind_is_combinator(kind) || kind == CMB_OTHER)
               ? &unit->out[connector - 3]
               : NULL;
}

static const cmb_port *port_at(const cmb_circuit *circuit, size_t end)
{
    return cmb_unit_connector(&circuit->units.items[end / CONNECTORS], (int)(end % CONNECTORS) + 1);
}

static uint32_t wire_at(const cmb_circuit *circuit, size_t end)
{
    return port_at(circuit, end) ? port_at(circuit, end)->wire : CMB_NONE;
}

static size_t end_of(const cmb_link *link, int side)
{
    return (size_t)link->unit[side] * CONNECTORS + link->connector[side] - 1;
}

static bool conducts(const cmb_link *link)
{
    return !link->dropped && link->connector[0] <= CONNECTORS && link->connector[1] <= CONNECTORS;
}

static int rank_as_hub(const cmb_circuit *circuit, size_t end, bool prefers_poles)
{
    cmb_kind kind = circuit->units.items[end / CONNECTORS].settings->kind;

    return prefers_poles && kind == CMB_POLE ? 2 : end % CONNECTORS >= 2 || cmb_kind_is_source(kind);
}

/* By wire, one more than its best end, or 0. `eligible` is by end, and may be NULL for all. */
static size_t *find_hubs(const cmb_circuit *circuit, const bool *eligible)
{
    size_t *hubs = cmb_alloc(circuit->wires.count, sizeof *hubs);

    for (size_t end = 0; end < circuit->units.count * CONNECTORS; end++) {
        uint32_t wire = wire_at(circuit, end);

        if (wire != CMB_NONE && (!eligible || eligible[end]) &&
            (!hubs[wire] ||
             rank_as_hub(circuit, end, !eligible) > rank_as_hub(circuit, hubs[wire] - 1, !eligible)))
            hubs[wire] = end + 1;
    }
    return hubs;
}

static void drop_stale_links(cmb_circuit *circuit, uint32_t *joined)
{
    size_t kept = 0;

    CMB_EACH (const cmb_link, link, circuit->links) {
        size_t a = end_of(link, 0), b = end_of(link, 1);

        if (conducts(link) && port_at(circuit, a) && port_at(circuit, b) &&
            (wire_at(circuit, a) != wire_at(circuit, b) || wire_at(circuit, a) == CMB_NONE))
            continue;
        if (conducts(link))
            cmb_partition_join(joined, a, b);
        circuit->links.items[kept++] = *link;
    }
    circuit->links.count = kept;
}

size_t cmb_circuit_spell_links(cmb_circuit *circuit)
{
    size_t ends = circuit->units.count * CONNECTORS, *hubs = find_hubs(circuit, NULL);
    uint32_t *joined = cmb_partition_new(ends), *heads = cmb_relay_heads(circuit);

    drop_stale_links(circuit, joined);
    size_t first = circuit->links.count;

    for (size_t end = 0; end < ends; end++) {
        if (heads[end / CONNECTORS] != CMB_NONE)
            cmb_partition_join(joined, end, (size_t)heads[end / CONNECTORS] * CONNECTORS + end % CONNECTORS);
    }
    for (size_t end = 0; end < ends; end++) {
        size_t hub = wire_at(circuit, end) == CMB_NONE ? end : hubs[wire_at(circuit, end)] - 1;

        if (cmb_partition_join(joined, hub, end))
            CMB_PUSH(circuit->links,
                     (cmb_link){{(uint32_t)(hub / CONNECTORS), (uint32_t)(end / CONNECTORS)},
                                {(uint8_t)(hub % CONNECTORS + 1), (uint8_t)(end % CONNECTORS + 1)},
                                false});
    }
    free(heads);
    free(joined);
    free(hubs);
    return first;
}

void cmb_circuit_relay_links(cmb_circuit *circuit, const bool *cut)
{
    size_t ends = circuit->units.count * CONNECTORS;
    bool *linked = cmb_alloc(ends, sizeof *linked);

    CMB_EACH (const cmb_link, link, circuit->links) {
        if (conducts(link))
            linked[end_of(link, 0)] = linked[end_of(link, 1)] = true;
    }
    size_t *keepers = find_hubs(circuit, linked);

    for (size_t end = 0; end < ends; end++) {
        uint32_t wire = wire_at(circuit, end);

        if (wire != CMB_NONE && cut[wire] && keepers[wire] != end + 1)
            *(cmb_port *)port_at(circuit, end) = CMB_NO_PORT;
    }
    cmb_circuit_lay_links(circuit, 0);
    free(keepers);
    free(linked);
}

void cmb_unit_destroy(cmb_circuit *circuit, cmb_unit *unit)
{
    *unit = (cmb_unit){.settings = cmb_circuit_settings(circuit, &(cmb_settings){.kind = CMB_OTHER}),
                       .in = {CMB_NO_PORT, CMB_NO_PORT},
                       .out = {CMB_NO_PORT, CMB_NO_PORT},
                       .id = unit->id,
                       .prototype = CMB_DESTROYED};
}

uint32_t *cmb_circuit_drop_units(cmb_circuit *circuit, bool (*goes)(const cmb_circuit *, const cmb_unit *))
{
    uint32_t *numbers = cmb_alloc(circuit->units.count, sizeof *numbers), kept = 0;
    size_t links = 0, stimuli = 0;

    for (size_t i = 0; i < circuit->units.count; i++) {
        numbers[i] = goes(circuit, &circuit->units.items[i]) ? CMB_NONE : kept++;
        if (numbers[i] != CMB_NONE)
            circuit->units.items[numbers[i]] = circuit->units.items[i];
    }
    CMB_EACH (cmb_link, link, circuit->links) {
        link->unit[0] = numbers[link->unit[0]];
        link->unit[1] = numbers[link->unit[1]];
        if (link->unit[0] != CMB_NONE && link->unit[1] != CMB_NONE)
            circuit->links.items[links++] = *link;
    }
    CMB_EACH (cmb_stimulus, stimulus, circuit->stimuli) {
        stimulus->unit = numbers[stimulus->unit];
        if (stimulus->unit != CMB_NONE)
            circuit->stimuli.items[stimuli++] = *stimulus;
    }
    circuit->units.count = kept;
    circuit->links.count = links;
    circuit->stimuli.count = stimuli;
    return numbers;
}

static bool is_destroyed(const cmb_circuit *circuit, const cmb_unit *unit)
{
    (void)circuit;
    return cmb_unit_is_destroyed(unit);
}

void cmb_circuit_drop_destroyed(cmb_circuit *circuit)
{
    free(cmb_circuit_drop_units(circuit, is_destroyed));
}
