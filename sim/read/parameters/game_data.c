#include "read/parameters/game_data.h"

#include <string.h>

#include "base/json.h"
#include "read/blueprint/cursor.h"

#define USUAL_CRAFTING_SECONDS 0.5

static double number_or(const json_t *object, const char *key, double otherwise)
{
    return json_is_number(json_object_get(object, key)) ? json_number_value(json_object_get(object, key))
                                                        : otherwise;
}

static void add_part(json_t *parts, const char *type, const json_t *name, double amount)
{
    if (json_is_string(name))
        json_array_append_new(
            parts, json_pack("{sssOsf}", "type", type ? type : "item", "name", name, "amount", amount));
}

/* 1.1 also writes a part as [name, amount]. */
static json_t *read_parts(const json_t *list)
{
    json_t *parts = json_array(), *part;
    size_t i;

    json_array_foreach (list, i, part) {
        if (json_is_array(part))
            add_part(parts, NULL, json_array_get(part, 0), json_number_value(json_array_get(part, 1)));
        else
            add_part(parts, json_string_value(json_object_get(part, "type")), json_object_get(part, "name"),
                     number_or(part, "amount", number_or(part, "amount_max", 1)));
    }
    return parts;
}

static json_t *read_recipe(const json_t *prototype)
{
    const json_t *normal = json_object_get(prototype, "normal"),
                 *recipe = json_is_object(normal) ? normal : prototype;
    json_t *products = read_parts(json_object_get(recipe, "results"));

    add_part(products, NULL, json_object_get(recipe, "result"), number_or(recipe, "result_count", 1));
    return json_pack("{sfsososb}", "time", number_or(recipe, "energy_required", USUAL_CRAFTING_SECONDS),
                     "ingredients", read_parts(json_object_get(recipe, "ingredients")), "products", products,
                     "hidden", json_is_true(json_object_get(recipe, "hidden")));
}

static json_t *read_item(const json_t *prototype)
{
    return json_pack("{sO*sO*}", "stack_size", json_object_get(prototype, "stack_size"), "weight",
                     json_object_get(prototype, "weight"));
}

static void read_prototypes(cmb_cursor *cursor, json_t *kept, json_t *(*read)(const json_t *prototype))
{
    cmb_cursor_key key;

    CMB_EACH_MEMBER (cursor, key, "a type of prototype") {
        char *name = cmb_strndup(key.text, key.length);
        json_t *prototype = cmb_cursor_read(cursor);

        json_object_set_new(kept, name, read(prototype));
        json_decref(prototype);
        free(name);
    }
}

/* Most of a dump is about graphics, and is only stepped over. */
json_t *cmb_game_data_read(const cmb_source *dump, cmb_diags *diags)
{
    static const char item_types[] =
        "item item-with-* ammo armor capsule gun module tool *-tool *-item *-planner "
        "*-remote blueprint* *-starter-pack";
    json_t *data = json_pack("{s{}s{}}", "recipe", "item");
    cmb_cursor cursor = {dump, 0, diags, false};
    cmb_cursor_key key;

    CMB_EACH_MEMBER (&cursor, key, "the game's data dump") {
        char *type = cmb_strndup(key.text, key.length);

        if (strcmp(type, "recipe") == 0)
            read_prototypes(&cursor, json_object_get(data, "recipe"), read_recipe);
        else if (cmb_is_among(type, item_types))
            read_prototypes(&cursor, json_object_get(data, "item"), read_item);
        else
            cmb_cursor_skip(&cursor);
        free(type);
    }
    if (!cursor.failed && json_object_size(json_object_get(data, "recipe")))
        return data;
    if (!cursor.failed)
        cmb_fail(diags, "%s holds no recipes", dump->name);
    cmb_hint(diags, "'factorio --dump-data' writes the file, as script-output/data-raw-dump.json");
    json_decref(data);
    return NULL;
}

void cmb_game_data_put_recipes(cmb_text *out, const json_t *data)
{
    json_t *dumped = json_object(), *recipe;
    const char *name;

    json_object_foreach (json_object_get(data, "recipe"), name, recipe)
        json_object_set_new(dumped, name,
                            json_pack("{sOsOsO}", "ingredients", json_object_get(recipe, "ingredients"),
                                      "results", json_object_get(recipe, "products"), "hidden",
                                      json_object_get(recipe, "hidden")));
    cmb_json_put(out, json_pack("{so}", "recipe", dumped), JSON_COMPACT);
}

json_t *cmb_game_data_get(const json_t *data, const char *sort, const char *name, const char *member)
{
    return name ? json_object_get(json_object_get(json_object_get(data, sort), name), member) : NULL;
}

cmb_signal cmb_game_data_signal(cmb_signals *signals, const json_t *part, unsigned quality)
{
    bool is_fluid = strcmp(json_string_value(json_object_get(part, "type")), "fluid") == 0;

    return cmb_signal_intern(signals, is_fluid ? CMB_TYPE_FLUID : CMB_TYPE_ITEM,
                             json_string_value(json_object_get(part, "name")),
                             is_fluid ? CMB_NORMAL : quality);
}

static bool makes(const json_t *recipe, const char *name)
{
    json_t *product;
    size_t i;

    json_array_foreach (json_object_get(recipe, "products"), i, product) {
        if (strcmp(json_string_value(json_object_get(product, "name")), name) == 0)
            return !json_is_true(json_object_get(recipe, "hidden"));
    }
    return false;
}

const char *cmb_game_data_recipe_of(const json_t *data, const cmb_prototype *signal)
{
    json_t *recipes = json_object_get(data, "recipe"), *recipe;
    const char *name;

    if (json_object_get(recipes, signal->name))
        return signal->name;
    json_object_foreach (recipes, name, recipe) {
        if (signal->type != CMB_TYPE_RECIPE && makes(recipe, signal->name))
            return name;
    }
    return NULL;
}
