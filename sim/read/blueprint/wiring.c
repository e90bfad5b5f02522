/* A blueprint's wires, from either JSON form to links. */
#include <inttypes.h>
#include <string.h>

#include "circuit/entity_facts.h"
#include "circuit/wiring.h"
#include "read/blueprint/importer.h"

enum { CIRCUIT_CONNECTORS = 4, COPPER = 5, RIGHT_COPPER = 6, LAST_CONNECTOR = 255 };

/* Numbers that are missing, or not whole, come out as 0, which is no entity and no connector. */
static int64_t read_whole_number(cmb_cursor *cursor)
{
    double number = cmb_cursor_read_number(cursor);

    return number > 0 && number <= INT32_MAX && number == (double)(int64_t)number ? (int64_t)number : 0;
}

/* Steps over a value that does not start so. */
static bool expect(cmb_cursor *cursor, char bracket)
{
    if (cmb_cursor_is_at(cursor, bracket))
        return true;
    json_decref(cmb_cursor_read(cursor));
    return false;
}

static void read_wire(cmb_importer *importer, cmb_cursor *cursor)
{
    int64_t numbers[5] = {0};
    size_t count = 0;

    if (expect(cursor, '[')) {
        CMB_EACH_ITEM (cursor, "a wire") {
            numbers[count] = read_whole_number(cursor);
            count += count + 1 < CMB_COUNT(numbers);
        }
    }
    CMB_PUSH(importer->stated, (cmb_stated_wire){{numbers[0], numbers[2]}, {numbers[1], numbers[3]}});
}

void cmb_importer_read_wires(cmb_importer *importer, cmb_cursor *cursor)
{
    CMB_EACH_ITEM (cursor, "'wires'")
        read_wire(importer, cursor);
}

static void read_target(cmb_importer *importer, cmb_cursor *cursor, int connector)
{
    int64_t other = 0, side = 1;
    cmb_cursor_key key;

    if (!cmb_cursor_is_at(cursor, '{')) {
        other = read_whole_number(cursor);
    } else {
        CMB_EACH_MEMBER (cursor, key, "a wire") {
            int64_t number = read_whole_number(cursor);

            other = cmb_cursor_key_is(key, "entity_id") ? number : other;
            side = cmb_cursor_key_is(key, "circuit_id") ? number : side;
        }
    }
    CMB_PUSH(
        importer->stated,
        (cmb_stated_wire){{0, other}, {connector, connector >= COPPER ? COPPER : 2 * side - connector % 2}});
}

static void read_targets(cmb_importer *importer, cmb_cursor *cursor, int connector)
{
    if (!expect(cursor, '['))
        return;
    CMB_EACH_ITEM (cursor, "wires")
        read_target(importer, cursor, connector);
}

static void read_side(cmb_importer *importer, cmb_cursor *cursor, int side)
{
    cmb_cursor_key key;

    if (!expect(cursor, '{'))
        return;
    CMB_EACH_MEMBER (cursor, key, "a connector") {
        if (side < 2 && (cmb_cursor_key_is(key, "red") || cmb_cursor_key_is(key, "green")))
            read_targets(importer, cursor, 2 * side + 1 + cmb_cursor_key_is(key, "green"));
        else
            json_decref(cmb_cursor_read(cursor));
    }
}

void cmb_importer_read_connections(cmb_importer *importer, cmb_cursor *cursor)
{
    cmb_cursor_key key;
    int side = 0;

    if (cmb_cursor_is_at(cursor, '[')) {
        CMB_EACH_ITEM (cursor, "'connections'")
            read_side(importer, cursor, side++);
    } else if (expect(cursor, '{')) {
        CMB_EACH_MEMBER (cursor, key, "'connections'") {
            if (cmb_cursor_key_is(key, "Cu0") || cmb_cursor_key_is(key, "Cu1"))
                read_targets(importer, cursor, cmb_cursor_key_is(key, "Cu1") ? RIGHT_COPPER : COPPER);
            else
                read_side(importer, cursor,
                          cmb_cursor_key_is(key, "1")   ? 0
                          : cmb_cursor_key_is(key, "2") ? 1
                                                        : 2);
        }
    }
}

void cmb_importer_read_neighbours(cmb_importer *importer, cmb_cursor *cursor)
{
    read_targets(importer, cursor, COPPER);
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
