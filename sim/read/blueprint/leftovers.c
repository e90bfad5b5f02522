/* Recursion here is bounded by the nesting that Jansson parses. */
#include "read/blueprint/leftovers.h"

#include <string.h>

#include "read/blueprint/behavior.h"

bool cmb_json_prune(json_t *value)
{
    const char *key;
    json_t *member;
    void *next;

    if (json_is_object(value)) {
        json_object_foreach_safe (value, next, key, member) {
            if (cmb_json_prune(member))
                json_object_del(value, key);
        }
        return json_object_size(value) == 0;
    }
    for (size_t i = json_array_size(value); i-- > 0;) {
        if (cmb_json_prune(json_array_get(value, i)) && i + 1 == json_array_size(value))
            json_array_remove(value, i);
    }
    return json_is_array(value) && json_array_size(value) == 0;
}

static bool is_placeholder(const json_t *written)
{
    const char *text = json_string_value(written);

    return text && text[0] == '?' && text[strspn(text, "?")] == '\0';
}

void cmb_json_restore(json_t *written, json_t *leftovers)
{
    const char *key;
    json_t *kept;

    for (size_t i = 0; i < CMB_MIN(json_array_size(written), json_array_size(leftovers)); i++)
        cmb_json_restore(json_array_get(written, i), json_array_get(leftovers, i));
    if (!json_is_object(written))
        return;
    json_object_foreach (leftovers, key, kept) {
        json_t *member = json_object_get(written, key);
        bool is_color = strcmp(key, "color") == 0;

        if (!member || is_placeholder(member) ||
            (is_color && cmb_color_from_json(member) == cmb_color_from_json(kept)))
            json_object_set(written, key, kept);
        else if (!is_color)
            cmb_json_restore(member, kept);
    }
}

const char *cmb_extra_of(cmb_circuit *circuit, const json_t *keys)
{
    char *text = json_object_size(keys) ? json_dumps(keys, JSON_COMPACT) : NULL;
    const char *copy = cmb_circuit_string(circuit, text);

    free(text);
    return copy;
}
