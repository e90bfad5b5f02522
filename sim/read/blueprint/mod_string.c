/* The Blueprint String mod's tables, reshaped as the JSON of 0.15. */
#include <string.h>

#include "circuit/circuit.h"
#include "read/blueprint/decode.h"
#include "read/blueprint/lua_table.h"

static bool move_key(json_t *to, const char *new_key, json_t *from, const char *key)
{
    return json_object_set(to, new_key, json_object_get(from, key)) == 0 && json_object_del(from, key) == 0;
}

/* A list with gaps was parsed as an object with number keys. Gives both as that, in a new reference. */
static json_t *by_position(json_t *list)
{
    json_t *object = json_is_object(list) ? json_incref(list) : json_object(), *item;
    size_t i;

    json_array_foreach (list, i, item) {
        char key[24];

        snprintf(key, sizeof key, "%zu", i + 1);
        json_object_set(object, key, item);
    }
    return object;
}

static json_int_t position_of(const char *key)
{
    return CMB_MAX(strtoll(key, NULL, 10), 0);
}

static void close_gaps(json_t *owner, const char *list_key)
{
    json_t *object = json_object_get(owner, list_key), *item;
    const char *key;

    if (!json_is_object(object))
        return;
    json_t *list = json_array();

    json_object_foreach (object, key, item)
        json_array_append(list, item);
    json_object_set_new(owner, list_key, list);
}

/* 0.12 kept settings under `conditions`, and a constant combinator's on the entity. */
static void move_old_settings(json_t *entity)
{
    const char *name = json_string_value(json_object_get(entity, "name"));
    json_t *conditions = json_object_get(entity, "conditions"), *behavior = json_object();

    move_key(behavior, "arithmetic_conditions", conditions, "arithmetic");
    move_key(behavior, "decider_conditions", conditions, "decider");
    move_key(behavior, "circuit_condition", conditions, "circuit");
    if (conditions && !json_object_size(conditions))
        json_object_del(entity, "conditions");
    if (name && (strcmp(name, "constant-combinator") == 0 || strcmp(name, "pushbutton") == 0))
        move_key(behavior, "filters", entity, "filters");
    if (json_object_size(behavior))
        json_object_set(entity, "control_behavior", behavior);
    json_decref(behavior);
}

/* Returns whether it shows signs of 0.13 or later. */
static bool reshape_entity(json_t *entity, json_int_t position)
{
    bool later = json_object_get(entity, "control_behavior");

    if (!json_object_get(entity, "entity_number"))
        json_object_set_new(entity, "entity_number", json_integer(position));
    if (json_object_get(entity, "connections"))
        json_object_set_new(entity, "connections", by_position(json_object_get(entity, "connections")));
    move_old_settings(entity);
    close_gaps(json_object_get(entity, "control_behavior"), "filters");
    return later;
}

static bool reshape_icons(json_t *blueprint)
{
    json_t *icon;
    size_t i;
    bool later = false;

    close_gaps(blueprint, "icons");
    json_array_foreach (json_object_get(blueprint, "icons"), i, icon) {
        later |= json_object_get(icon, "signal") != NULL;
        if (json_object_get(icon, "name")) {
            json_object_set_new(icon, "signal", json_pack("{ss}", "type", "item"));
            move_key(json_object_get(icon, "signal"), "name", icon, "name");
        }
    }
    return later;
}

static void reshape_blueprint(json_t *blueprint)
{
    json_t *entities = by_position(json_object_get(blueprint, "entities")), *list = json_array(), *entity;
    const char *key;
    bool later = reshape_icons(blueprint);

    json_object_foreach (entities, key, entity) {
        if (!json_is_null(entity)) {
            later |= reshape_entity(entity, position_of(key));
            json_array_append(list, entity);
        }
    }
    json_decref(entities);
    json_object_set_new(blueprint, "entities", list);
    move_key(blueprint, "label", blueprint, "name");
    json_object_set_new(blueprint, "version", json_integer((json_int_t)CMB_GAME(0, later ? 14 : 12, 0)));
}

/* Entry 1 is the active blueprint, which becomes slot 0. */
static void reshape_book(json_t *book)
{
    json_t *pages = by_position(json_object_get(book, "book")), *list = json_array(), *page;
    const char *key;

    json_object_foreach (pages, key, page) {
        if (json_is_object(page)) {
            reshape_blueprint(page);
            json_array_append_new(list,
                                  json_pack("{sIsO}", "index", position_of(key) - 1, "blueprint", page));
        }
    }
    json_decref(pages);
    json_object_del(book, "book");
    json_object_set_new(book, "blueprints", list);
    move_key(book, "label", book, "name");
}

bool cmb_mod_string_to_json(const cmb_source *lua, size_t offset, cmb_text *json, cmb_diags *diags)
{
    json_t *table = cmb_lua_table_parse(lua, offset, diags);
    bool is_book = json_object_get(table, "book");

    if (!table)
        return false;
    if (!is_book && !json_object_get(table, "entities") && !json_object_get(table, "tiles")) {
        json_decref(table);
        return cmb_fail(diags, "%s: the table is not a blueprint: it has no 'entities'", lua->name);
    }
    (is_book ? reshape_book : reshape_blueprint)(table);
    char *text = json_dumps(table, JSON_COMPACT);

    json_decref(table);
    if (!text)
        cmb_out_of_memory();
    cmb_text_printf(json, "{\"%s\":%s}", is_book ? "blueprint_book" : "blueprint", text);
    free(text);
    return true;
}
