/* One blueprint's JSON to a circuit. */
#include <string.h>

#include "base/limits.h"
#include "read/blueprint.h"
#include "read/blueprint/importer.h"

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

const char *cmb_take_text(cmb_circuit *circuit, json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    const char *copy = text && text[0] ? cmb_circuit_string(circuit, text) : NULL;

    if (text)
        json_object_del(object, key);
    return copy;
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

/* Where the lists start that must wait for the version, or 0. */
typedef struct blueprint_lists {
    size_t entities, wires;
} blueprint_lists;

/* What the model does not hold may be large, as tiles are, and is only copied. */
static blueprint_lists read_header(cmb_circuit *circuit, cmb_cursor *cursor)
{
    static const char *const held_keys[] = {"label", "description", "version", "item"};
    json_t *header = json_object();
    blueprint_lists lists = {0};
    cmb_text extra = {0};
    size_t start = cursor->at;
    cmb_cursor_key key;

    cmb_text_putc(&extra, '{');
    CMB_EACH_MEMBER (cursor, key, "a blueprint") {
        size_t held = 0;

        while (held < CMB_COUNT(held_keys) && !cmb_cursor_key_is(key, held_keys[held]))
            held++;
        if (held < CMB_COUNT(held_keys)) {
            json_object_set_new(header, held_keys[held], cmb_cursor_read(cursor));
        } else if (cmb_cursor_key_is(key, "entities") || cmb_cursor_key_is(key, "wires")) {
            *(cmb_cursor_key_is(key, "wires") ? &lists.wires : &lists.entities) = cursor->at;
            cmb_cursor_skip(cursor);
        } else {
            cmb_cursor_put_key(&extra, key);
            cmb_cursor_copy(cursor, &extra);
        }
    }
    cmb_text_putc(&extra, '}');
    cmb_circuit_set_game(circuit, game_version(json_object_get(header, "version"), cursor->json->text + start,
                                               cursor->at - start));
    circuit->name = cmb_take_text(circuit, header, "label");
    circuit->description = cmb_take_text(circuit, header, "description");
    circuit->extra = extra.count > 2 ? cmb_circuit_string(circuit, extra.items) : NULL;
    cmb_text_free(&extra);
    json_decref(header);
    return lists;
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

    if (entry->entity_count > CMB_LIMIT_ENTITIES)
        cmb_cursor_fail(&cursor, "the blueprint has %zu entities, and the limit is %d", entry->entity_count,
                        CMB_LIMIT_ENTITIES);
    blueprint_lists lists = read_header(importer.circuit, &cursor);

    cursor.at = lists.entities;
    if (lists.entities)
        cmb_importer_read_entities(&importer, &cursor);
    cursor.at = lists.wires;
    if (lists.wires)
        cmb_importer_read_wires(&importer, &cursor);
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
