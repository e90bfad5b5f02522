/* A blueprint's wires, from either JSON form to links. */
#include <inttypes.h>
#include <string.h>

#include "circuit/entity_facts.h"
#include "circuit/wiring.h"
#include "read/blueprint/importer.h"

enum { CIRCUIT_CONNECTORS = 4, COPPER = 5, RIGHT_COPPER = 6, LAST_CONNECTOR = 255 };

/* Numbers that are missing, or not whole, come out as 0, which is no entity and no connector. */
static int64_t whole_number(const json_t *value)
{
    double number = json_number_value(value);

    return number > 0 && number <= INT32_MAX && number == (double)(int64_t)number ? (int64_t)number : 0;
}

void cmb_importer_take_wire(cmb_importer *importer, const json_t *wire)
{
    cmb_stated_wire stated;

    for (size_t end = 0; end < 2; end++) {
        stated.entity[end] = whole_number(json_array_get(wire, 2 * end));
        stated.connector[end] = whole_number(json_array_get(wire, 2 * end + 1));
    }
    CMB_PUSH(importer->stated, stated);
}

static void take_targets(cmb_importer *importer, const json_t *targets, int64_t id, int connector)
{
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *target = json_array_get(targets, i), *side = json_object_get(target, "circuit_id");
        int64_t other = whole_number(json_is_object(target) ? json_object_get(target, "entity_id") : target);
        int64_t other_connector =
            connector >= COPPER ? COPPER : 2 * (side ? whole_number(side) : 1) - connector % 2;

        CMB_PUSH(importer->stated, (cmb_stated_wire){{id, other}, {connector, other_connector}});
    }
}

void cmb_importer_take_connections(cmb_importer *importer, json_t *entity, int64_t id)
{
    const json_t *connections = json_object_get(entity, "connections");

    for (int side = 0; connections && side < 2; side++) {
        const json_t *colors = json_is_array(connections) ? json_array_get(connections, (size_t)side)
                                                          : json_object_get(connections, side ? "2" : "1");

        take_targets(importer, json_object_get(colors, "red"), id, 2 * side + 1);
        take_targets(importer, json_object_get(colors, "green"), id, 2 * side + 2);
        take_targets(importer, json_object_get(connections, side ? "Cu1" : "Cu0"), id,
                     side ? RIGHT_COPPER : COPPER);
    }
    take_targets(importer, json_object_get(entity, "neighbours"), id, COPPER);
    json_object_del(entity, "connections");
    json_object_del(entity, "neighbours");
}

/* A mod's entity may have an output of its own, which then joins the wires on it. */
static bool has_connector(const cmb_unit *unit, int64_t connector)
{
    if (connector == 3 || connector == 4)
        return cmb_kind_is_combinator(unit->settings->kind) || !cmb_entity_facts_of(unit->prototype, 0).known;
    return connector >= 1 && connector <= LAST_CONNECTOR;
}

static cmb_color color_of(int64_t connector)
{
    return connector > CIRCUIT_CONNECTORS ? CMB_UNCOLORED : connector % 2 ? CMB_RED : CMB_GREEN;
}

/* Why the game would not build the wire, or NULL. */
static const char *resolve(const cmb_importer *importer, const cmb_stated_wire *stated, cmb_link *link)
{
    for (int end = 0; end < 2; end++) {
        link->unit[end] = cmb_index_find(&importer->ids, &stated->entity[end], sizeof(int64_t));
        link->connector[end] = (uint8_t)stated->connector[end];
        if (link->unit[end] == CMB_NONE)
            return "one of them is not in the blueprint";
        if (!has_connector(&importer->circuit->units.items[link->unit[end]], stated->connector[end]))
            return "one of them has no such connector";
    }
    return color_of(link->connector[0]) != color_of(link->connector[1]) ? "its ends differ in colour" : NULL;
}

void cmb_importer_connect(cmb_importer *importer)
{
    cmb_circuit *circuit = importer->circuit;
    cmb_index seen = {0};

    CMB_EACH (const cmb_stated_wire, stated, importer->stated) {
        cmb_link link = {0};
        const char *problem = resolve(importer, stated, &link);

        if (problem) {
            if (stated->connector[0] <= CIRCUIT_CONNECTORS)
                cmb_importer_warn(importer,
                                  "the wire from entity #%" PRId64 " to #%" PRId64 " is left out: %s",
                                  stated->entity[0], stated->entity[1], problem);
            continue;
        }
        uint64_t a = (uint64_t)link.unit[0] << 8 | link.connector[0],
                 b = (uint64_t)link.unit[1] << 8 | link.connector[1];
        uint64_t key[] = {CMB_MIN(a, b), CMB_MAX(a, b)};

        link.dropped = link.connector[0] <= CIRCUIT_CONNECTORS &&
                       cmb_wire_is_too_long(circuit, &circuit->units.items[link.unit[0]],
                                            &circuit->units.items[link.unit[1]]);
        if (cmb_index_add(&seen, key, sizeof key) == circuit->links.count)
            CMB_PUSH(circuit->links, link);
    }
    cmb_index_free(&seen);
    cmb_circuit_lay_links(circuit, 0);
}
