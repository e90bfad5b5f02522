/* An entity's keys from one game's form to another's, by the table in keys.def. */
#include <string.h>

#include "export/game/exporter.h"

#define ENTITY ""
#define BEHAVIOR "control_behavior"

static const struct change {
    uint64_t since;
    const char *types, *path, *rules;
} changes[] = {
#define CHANGE(since, types, path, ...) {since, types, path, #__VA_ARGS__},
#include "export/game/keys.def"
#undef CHANGE
};

/* One row, applied to one object. */
typedef struct crossing {
    cmb_exporter *exporter;
    json_t *object;
    bool up;
    bool idle; /* the object is the circuit settings of an entity without a wire */
} crossing;

static bool holds(const json_t *object, json_t *settings)
{
    const char *key;
    json_t *value;

    json_object_foreach (settings, key, value) {
        if (!json_equal(json_object_get(object, key), value))
            return false;
    }
    return json_is_object(settings);
}

static bool shares_key(const json_t *object, json_t *settings)
{
    const char *key;
    json_t *value;

    json_object_foreach (settings, key, value) {
        if (json_object_get(object, key))
            return true;
    }
    return false;
}

static void refuse(const crossing *c, const char *what, const json_t *settings)
{
    char *text = json_dumps(settings, 0);

    if (!c->idle)
        cmb_lacks(c->exporter, "%s %s", what, text ? text : "");
    free(text);
}

/* Moves what the pairs translate from the object to `result`. */
static void take_pairs(const crossing *c, const json_t *pairs, json_t *result)
{
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        json_t *from = json_array_get(json_array_get(pairs, i), !c->up), *value;
        json_t *to = json_array_get(json_array_get(pairs, i), c->up);
        const char *key;

        if (!holds(c->object, from) || shares_key(result, to))
            continue;
        if (json_is_null(to))
            refuse(c, "the setting", from);
        json_object_foreach (from, key, value)
            json_object_del(c->object, key);
        json_object_update_new(result, json_deep_copy(to));
    }
}

static void cross(const crossing *c, const json_t *rules)
{
    json_t *leaving = json_object_get(rules, c->up ? "old" : "new"), *result = json_object(), *value;
    const char *key;
    size_t i;

    json_array_foreach (json_object_get(rules, "differs"), i, value) {
        if (c->exporter->from && holds(c->object, value))
            refuse(c, "its own game's meaning of", value);
    }
    json_object_update_missing(c->object, leaving);
    take_pairs(c, json_object_get(rules, "pairs"), result);
    json_object_foreach (leaving, key, value) {
        json_t *own = json_object_get(c->object, key), *setting = json_pack("{sO*}", key, own);

        if (own && !json_is_null(own) && !json_is_null(value) && !json_equal(own, value))
            refuse(c, "the setting", setting);
        json_decref(setting);
        json_object_del(c->object, key);
    }
    json_object_update_new(c->object, result);
}

static json_t *follow(json_t *object, const char *path)
{
    while (*path) {
        char key[32];
        size_t length = strcspn(path, "/");

        snprintf(key, sizeof key, "%.*s", (int)length, path);
        object = json_object_get(object, key);
        path += length + (path[length] == '/');
    }
    return object;
}

void cmb_convert_keys(cmb_exporter *exporter, json_t *entity, const char *type, bool wired)
{
    /* Where no game is declared, the keys may be those of 2.0 or of 2.1. */
    uint64_t from = exporter->from                        ? exporter->from
                    : exporter->game >= CMB_GAME(2, 1, 0) ? CMB_GAME(2, 0, 0)
                                                          : CMB_GAME(2, 1, 0);
    bool up = from < exporter->game;

    for (size_t step = 0; step < CMB_COUNT(changes); step++) {
        const struct change *change = &changes[up ? step : CMB_COUNT(changes) - 1 - step];

        if ((from < change->since) == (exporter->game < change->since))
            continue;
        crossing c = {exporter, follow(entity, change->path), up,
                      !wired && strncmp(change->path, BEHAVIOR, strlen(BEHAVIOR)) == 0};

        if (!json_is_object(c.object) || !cmb_is_among(type, change->types))
            continue;
        if (!json_object_get(exporter->rules, change->rules))
            json_object_set_new(exporter->rules, change->rules, json_loads(change->rules, 0, NULL));
        cross(&c, json_object_get(exporter->rules, change->rules));
    }
}
