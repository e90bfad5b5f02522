/* A blueprint's entities to units. In a large blueprint most differ from an earlier one only in their number,
 * place and wires. So those are read where they stand, and the rest is parsed only if its text is new. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "circuit/entity_facts.h"
#include "read/blueprint/behavior.h"
#include "read/blueprint/importer.h"
#include "read/blueprint/leftovers.h"
#include "read/blueprint/machine.h"

/* The first unit that was made from a text. */
typedef struct entity_model {
    size_t unit;
    const char *problem; /* with its settings, or NULL */
} entity_model;

typedef struct entity_reader {
    cmb_importer *importer;
    cmb_text rest; /* an object with the present entity's other members */
    cmb_index texts;
    CMB_LIST(entity_model) models; /* by text */
} entity_reader;

/* What is an entity's own. */
typedef struct particulars {
    double number, direction;
    bool placed;
    cmb_point position;
} particulars;

static cmb_point read_position(cmb_cursor *cursor)
{
    double numbers[3] = {NAN, NAN, NAN};
    size_t count = 0;
    cmb_cursor_key key;

    if (cmb_cursor_is_at(cursor, '[')) {
        CMB_EACH_ITEM (cursor, "a position") {
            numbers[count] = cmb_cursor_read_number(cursor);
            count += count + 1 < CMB_COUNT(numbers);
        }
    } else if (cmb_cursor_is_at(cursor, '{')) {
        CMB_EACH_MEMBER (cursor, key, "a position")
            numbers[cmb_cursor_key_is(key, "x")   ? 0
                    : cmb_cursor_key_is(key, "y") ? 1
                                                  : 2] = cmb_cursor_read_number(cursor);
    } else {
        cmb_cursor_skip(cursor);
    }
    return (cmb_point){numbers[0], numbers[1]};
}

static void set_aside(entity_reader *r, cmb_cursor *cursor, cmb_cursor_key key)
{
    size_t start = cursor->at;

    cmb_cursor_skip(cursor);
    cmb_cursor_put_key(&r->rest, key);
    cmb_text_append(&r->rest, cursor->json->text + start, cursor->at - start);
}

/* Without a number an entity is known by its position in the list, as in the oldest strings. */
static particulars read_members(entity_reader *r, cmb_cursor *cursor)
{
    particulars own = {.number = (double)r->importer->circuit->units.count + 1};
    cmb_cursor_key key;

    r->rest.count = 0;
    cmb_text_putc(&r->rest, '{');
    CMB_EACH_MEMBER (cursor, key, "an entity") {
        if (cmb_cursor_key_is(key, "entity_number")) {
            own.number = cmb_cursor_read_number(cursor);
        } else if (cmb_cursor_key_is(key, "position")) {
            own.position = read_position(cursor);
            own.placed = true;
        } else if (cmb_cursor_key_is(key, "direction")) {
            own.direction = cmb_cursor_read_number(cursor);
        } else if (cmb_cursor_key_is(key, "connections")) {
            cmb_importer_read_connections(r->importer, cursor);
        } else if (cmb_cursor_key_is(key, "neighbours")) {
            cmb_importer_read_neighbours(r->importer, cursor);
        } else {
            set_aside(r, cursor, key);
        }
    }
    cmb_text_putc(&r->rest, '}');
    return own;
}

/* A mod's combinator works as the game's one whose settings it has. */
static cmb_kind kind_of(const char *prototype, const json_t *entity)
{
    const json_t *behavior = json_object_get(entity, "control_behavior");
    cmb_entity_facts facts = cmb_entity_facts_of(prototype, 0);

    if (facts.known)
        return facts.kind;
    if (json_object_get(behavior, "arithmetic_conditions") && strstr(prototype, "arithmetic-combinator"))
        return CMB_ARITHMETIC;
    if (json_object_get(behavior, "decider_conditions") && strstr(prototype, "decider-combinator"))
        return CMB_DECIDER;
    return strstr(prototype, "constant-combinator") ? CMB_CONSTANT : facts.kind;
}

static void take_annotations(cmb_circuit *circuit, json_t *entity, cmb_unit *unit)
{
    unit->quality = (uint8_t)cmb_quality_intern(&circuit->signals, cmb_take_text(circuit, entity, "quality"));
    unit->description = cmb_take_text(circuit, entity, "player_description");
    /* Only what was read is pruned: elsewhere an empty table may mean something. */
    if (cmb_kind_has(unit->settings->kind, CMB_HAS_BEHAVIOR) &&
        cmb_json_prune(json_object_get(entity, "control_behavior")))
        json_object_del(entity, "control_behavior");
    unit->extra = cmb_extra_of(circuit, entity);
}

/* Adds a unit. The cursor stands at the entity, for errors. */
static bool add_model(entity_reader *r, cmb_cursor *cursor)
{
    cmb_circuit *circuit = r->importer->circuit;
    cmb_behavior_reader reader = {.circuit = circuit};
    json_t *entity = json_loadb(r->rest.items, r->rest.count, JSON_ALLOW_NUL, NULL);
    const char *prototype = cmb_take_text(circuit, entity, "name");

    if (!prototype) {
        /* Reading it again in its place finds where it is broken. */
        json_decref(entity ? entity : cmb_cursor_read(cursor));
        return cmb_cursor_fail(cursor, "an entity must be a JSON object with a 'name'");
    }
    cmb_unit *unit =
        cmb_circuit_add_unit(circuit, cmb_settings_from_json(&reader, kind_of(prototype, entity), entity), 1);

    unit->prototype = prototype;
    take_annotations(circuit, entity, unit);
    cmb_unit_to_machine(&reader, unit);
    CMB_PUSH(r->models,
             (entity_model){circuit->units.count - 1,
                            reader.problem[0] ? cmb_circuit_string(circuit, reader.problem) : NULL});
    cmb_behavior_reader_free(&reader);
    json_decref(entity);
    return true;
}

static bool give_particulars(cmb_importer *importer, cmb_cursor *cursor, cmb_unit *unit, particulars own)
{
    cmb_circuit *circuit = importer->circuit;
    int direction = fabs(own.direction) <= INT32_MAX ? (int)own.direction & 15 : 0;

    if (!(own.number >= 1 && own.number <= INT32_MAX) || own.number != floor(own.number))
        return cmb_cursor_fail(cursor, "'entity_number' must be a whole number from 1 to %d", INT32_MAX);
    int64_t id = (int64_t)own.number;

    if (cmb_index_add(&importer->ids, &id, sizeof id) != circuit->units.count - 1)
        return cmb_cursor_fail(cursor, "two entities have the number %" PRId64, id);
    if (!(fabs(own.position.x) <= CMB_LIMIT_POSITION && fabs(own.position.y) <= CMB_LIMIT_POSITION))
        return cmb_cursor_fail(cursor,
                               "the position of entity #%" PRId64 " must have an x and a y within %.0f of 0",
                               id, CMB_LIMIT_POSITION);
    unit->id = (uint32_t)id;
    unit->placed = own.placed;
    unit->position = own.position;
    unit->direction = (uint8_t)(cmb_circuit_era(circuit) == CMB_ERA_2_0 ? direction : direction * 2 % 16);
    circuit->last_id = CMB_MAX(circuit->last_id, unit->id);
    return true;
}

static bool read_entity(entity_reader *r, cmb_cursor *cursor)
{
    cmb_importer *importer = r->importer;
    cmb_circuit *circuit = importer->circuit;
    cmb_cursor start = *cursor;
    size_t first_wire = importer->stated.count;

    if (!cmb_cursor_is_at(cursor, '{'))
        return cmb_cursor_fail(cursor, "an entity must be a JSON object with a 'name'");
    particulars own = read_members(r, cursor);
    uint32_t text = cmb_index_add(&r->texts, r->rest.items, r->rest.count);

    if (cursor->failed)
        return false;
    if (text < r->models.count) {
        cmb_unit twin = circuit->units.items[r->models.items[text].unit];

        CMB_PUSH(circuit->units, twin);
    } else if (!add_model(r, &start)) {
        return false;
    }
    cmb_unit *unit = &circuit->units.items[circuit->units.count - 1];

    if (!give_particulars(importer, &start, unit, own))
        return false;
    for (size_t i = first_wire; i < importer->stated.count; i++)
        importer->stated.items[i].entity[0] = unit->id;
    if (r->models.items[text].problem)
        cmb_importer_warn(importer, "entity #%" PRIu32 " (%s) has an invalid setting: %s", unit->id,
                          unit->prototype, r->models.items[text].problem);
    return true;
}

void cmb_importer_read_entities(cmb_importer *importer, cmb_cursor *cursor)
{
    entity_reader r = {.importer = importer};

    CMB_EACH_ITEM (cursor, "'entities'") {
        if (!read_entity(&r, cursor))
            cursor->failed = true;
    }
    cmb_text_free(&r.rest);
    cmb_index_free(&r.texts);
    free(r.models.items);
}
