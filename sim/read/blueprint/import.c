/* One blueprint's JSON to a circuit. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "circuit/entity_facts.h"
#include "read/blueprint.h"
#include "read/blueprint/behavior.h"
#include "read/blueprint/cursor.h"
#include "read/blueprint/importer.h"
#include "read/blueprint/leftovers.h"
#include "read/blueprint/machine.h"

enum { WARNINGS_SHOWN = 20 };

void cmb_importer_warn(cmb_importer *importer, const char *format, ...)
{
    cmb_text message = {0};
    va_list values;

    if (importer->warning_count++ >= WARNINGS_SHOWN)
        return;
    va_start(values, format);
    cmb_text_vprintf(&message, format, values);
    va_end(values);
    cmb_warn(importer->diags, "%s: %s", importer->name, cmb_text_string(&message));
    cmb_text_free(&message);
}

static const char *take_text(cmb_circuit *circuit, json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    const char *copy = text && text[0] ? cmb_circuit_string(circuit, text) : NULL;

    if (text)
        json_object_del(object, key);
    return copy;
}

static bool take_position(json_t *entity, cmb_unit *unit)
{
    json_t *position = json_object_get(entity, "position");
    json_t *x = json_is_array(position) ? json_array_get(position, 0) : json_object_get(position, "x");
    json_t *y = json_is_array(position) ? json_array_get(position, 1) : json_object_get(position, "y");

    unit->placed = json_is_number(x) && json_is_number(y);
    unit->position = (cmb_point){json_number_value(x), json_number_value(y)};
    json_object_del(entity, "position");
    return !position || (unit->placed && fabs(unit->position.x) <= CMB_LIMIT_POSITION &&
                         fabs(unit->position.y) <= CMB_LIMIT_POSITION);
}

static void take_annotations(cmb_circuit *circuit, json_t *entity, cmb_unit *unit)
{
    json_int_t direction = json_integer_value(json_object_get(entity, "direction")) & 15;

    unit->direction = (uint8_t)(cmb_circuit_era(circuit) == CMB_ERA_2_0 ? direction : direction * 2 % 16);
    json_object_del(entity, "direction");
    unit->quality = (uint8_t)cmb_quality_intern(&circuit->signals, take_text(circuit, entity, "quality"));
    unit->description = take_text(circuit, entity, "player_description");
    /* Only what was read is pruned: elsewhere an empty table may mean something. */
    if (cmb_kind_has(unit->settings->kind, CMB_HAS_BEHAVIOR) &&
        cmb_json_prune(json_object_get(entity, "control_behavior")))
        json_object_del(entity, "control_behavior");
    unit->extra = cmb_extra_of(circuit, entity);
}

/* Without a number an entity is known by its position in the list, as in the oldest strings. */
static int64_t take_entity_number(cmb_importer *importer, cmb_cursor *cursor, json_t *entity)
{
    json_t *value = json_object_get(entity, "entity_number");
    double number = value ? json_number_value(value) : (double)importer->circuit->units.count + 1;

    json_object_del(entity, "entity_number");
    if (number < 1 || number > INT32_MAX || number != floor(number))
        return cmb_cursor_fail(cursor, "'entity_number' must be a whole number from 1 to %d", INT32_MAX);
    int64_t id = (int64_t)number;

    if (cmb_index_add(&importer->ids, &id, sizeof id) != importer->circuit->units.count)
        return cmb_cursor_fail(cursor, "two entities have the number %" PRId64, id);
    return id;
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

/* The cursor stands at the entity, for errors. */
static void add_entity(cmb_importer *importer, cmb_cursor *cursor, json_t *entity)
{
    cmb_circuit *circuit = importer->circuit;
    cmb_behavior_reader reader = {.circuit = circuit};
    const char *prototype = take_text(circuit, entity, "name");

    if (!prototype) {
        cmb_cursor_fail(cursor, "an entity must be a JSON object with a 'name'");
        return;
    }
    int64_t id = take_entity_number(importer, cursor, entity);

    if (!id)
        return;
    const cmb_settings *settings = cmb_settings_from_json(&reader, kind_of(prototype, entity), entity);
    cmb_unit *unit = cmb_circuit_add_unit(circuit, settings, (uint32_t)id);

    unit->prototype = prototype;
    if (!take_position(entity, unit))
        cmb_cursor_fail(cursor, "the position of entity #%" PRId64 " must have an x and a y within %.0f of 0",
                        id, CMB_LIMIT_POSITION);
    cmb_importer_take_connections(importer, entity, id);
    take_annotations(circuit, entity, unit);
    cmb_unit_to_machine(&reader, unit);
    if (reader.problem[0])
        cmb_importer_warn(importer, "entity #%" PRId64 " (%s) has an invalid setting: %s", id, prototype,
                          reader.problem);
    cmb_behavior_reader_free(&reader);
}

static void read_entities(cmb_importer *importer, cmb_cursor *cursor)
{
    CMB_EACH_ITEM (cursor, "'entities'") {
        cmb_cursor start = *cursor;
        json_t *entity = cmb_cursor_read(cursor);

        if (entity)
            add_entity(importer, &start, entity);
        json_decref(entity);
        cursor->failed |= start.failed;
    }
}

static void read_wires(cmb_importer *importer, cmb_cursor *cursor)
{
    CMB_EACH_ITEM (cursor, "'wires'") {
        json_t *wire = cmb_cursor_read(cursor);

        if (wire)
            cmb_importer_take_wire(importer, wire);
        json_decref(wire);
    }
}

static bool mentions_any(const char *text, size_t size, const char *const *keys)
{
    while (*keys && !memmem(text, size, *keys, strlen(*keys)))
        keys++;
    return *keys != NULL;
}

/* Other tools may write no version, or nonsense. Then the keys tell an old blueprint from a new one. */
static uint64_t game_version(const json_t *version, const char *text, size_t size)
{
    static const char *const new_keys[] = {"\"wires\"",   "\"sections\"", "\"conditions\"",
                                           "\"outputs\"", "_networks\"",  "\"circuit_enabled\"",
                                           NULL};
    static const char *const old_keys[] = {"\"connections\"", "\"neighbours\"", "\"decider_conditions\"",
                                           "\"filters\"", NULL};
    double number = json_number_value(version);

    if (number >= (double)CMB_GAME(0, 12, 0) && number < (double)CMB_GAME(30, 0, 0))
        return (uint64_t)number;
    return !mentions_any(text, size, new_keys) && mentions_any(text, size, old_keys) ? CMB_GAME(1, 1, 110)
                                                                                     : 0;
}

/* Everything but the entities and wires, whose reading depends on the version. */
static void read_header(cmb_circuit *circuit, cmb_cursor *cursor)
{
    json_t *header = json_object();
    size_t start = cursor->at;
    cmb_cursor_key key;

    CMB_EACH_MEMBER (cursor, key, "a blueprint") {
        char *name = cmb_strndup(key.text, key.length);

        if (strcmp(name, "entities") == 0 || strcmp(name, "wires") == 0)
            cmb_cursor_skip(cursor);
        else
            json_object_set_new(header, name, cmb_cursor_read(cursor));
        free(name);
    }
    cmb_circuit_set_game(circuit, game_version(json_object_get(header, "version"), cursor->json->text + start,
                                               cursor->at - start));
    json_object_del(header, "version");
    json_object_del(header, "item");
    circuit->name = take_text(circuit, header, "label");
    circuit->description = take_text(circuit, header, "description");
    circuit->extra = cmb_extra_of(circuit, header);
    json_decref(header);
}

typedef CMB_LIST(const cmb_section *) section_list;

static const cmb_section *find_group(const cmb_index *names, const section_list *firsts, const char *group)
{
    uint32_t number = group ? cmb_index_find(names, group, strlen(group)) : CMB_NONE;

    return number < firsts->count ? firsts->items[number] : NULL;
}

static void adopt_groups(cmb_circuit *circuit, cmb_unit *unit, const cmb_index *names,
                         const section_list *firsts)
{
    cmb_settings settings = *unit->settings;
    cmb_section *sections = cmb_alloc(settings.constant.sections.count, sizeof *sections);

    for (size_t i = 0; i < settings.constant.sections.count; i++) {
        const cmb_section *first = find_group(names, firsts, settings.constant.sections.items[i].group);

        sections[i] = settings.constant.sections.items[i];
        sections[i].slots = first ? first->slots : sections[i].slots;
    }
    settings.constant.sections.items = sections;
    unit->settings = cmb_circuit_settings(circuit, &settings);
    free(sections);
}

/* Sections of one group share their filters, which the first to list any supplies. */
static void share_groups(cmb_circuit *circuit)
{
    cmb_index names = {0};
    section_list firsts = {0};

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (!cmb_kind_is_source(unit->settings->kind))
            continue;
        CMB_EACH (const cmb_section, section, unit->settings->constant.sections) {
            if (section->group && section->slots.count &&
                cmb_index_add(&names, section->group, strlen(section->group)) == firsts.count)
                CMB_PUSH(firsts, section);
        }
    }
    CMB_EACH (cmb_unit, unit, circuit->units) {
        if (firsts.count && cmb_kind_is_source(unit->settings->kind))
            adopt_groups(circuit, unit, &names, &firsts);
    }
    cmb_index_free(&names);
    free(firsts.items);
}

cmb_circuit *cmb_book_load(const cmb_book *book, const cmb_book_entry *entry, cmb_diags *diags)
{
    cmb_importer importer = {.circuit = cmb_circuit_new(), .name = book->json.name, .diags = diags};
    cmb_cursor cursor = {&book->json, entry->offset, diags, false};
    cmb_cursor_key key;

    if (entry->entity_count > CMB_LIMIT_ENTITIES)
        cmb_cursor_fail(&cursor, "the blueprint has %zu entities, and the limit is %d", entry->entity_count,
                        CMB_LIMIT_ENTITIES);
    read_header(importer.circuit, &cursor);
    cursor.at = entry->offset;
    CMB_EACH_MEMBER (&cursor, key, "a blueprint") {
        if (cmb_cursor_key_is(key, "entities"))
            read_entities(&importer, &cursor);
        else if (cmb_cursor_key_is(key, "wires"))
            read_wires(&importer, &cursor);
        else
            cmb_cursor_skip(&cursor);
    }
    if (cursor.failed) {
        cmb_circuit_free(importer.circuit);
        importer.circuit = NULL;
    } else {
        share_groups(importer.circuit);
        cmb_importer_connect(&importer);
        cmb_name_from_descriptions(importer.circuit);
    }
    if (importer.warning_count > WARNINGS_SHOWN)
        cmb_warn(diags, "%s: and %zu more like these", importer.name,
                 importer.warning_count - WARNINGS_SHOWN);
    cmb_index_free(&importer.ids);
    free(importer.stated.items);
    return importer.circuit;
}
