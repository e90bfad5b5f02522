/* The keys that we keep but do not simulate, from one game version's form to another's. Recursion here is
 * bounded by the nesting that Jansson parses. */
#include <string.h>

#include "export/game/exporter.h"

static void rename_within(const cmb_exporter *exporter, json_t *value)
{
    const char *name = json_string_value(json_object_get(value, "name")), *key;
    json_t *substitute =
        name && json_object_get(value, "type") ? json_object_get(exporter->substitutes, name) : NULL;
    json_t *member;

    if (substitute)
        json_object_update(value, substitute);
    else if (name && cmb_renamed(exporter, name) != name)
        json_object_set_new(value, "name", json_string(cmb_renamed(exporter, name)));
    for (size_t i = 0; i < json_array_size(value); i++)
        rename_within(exporter, json_array_get(value, i));
    json_object_foreach (value, key, member) {
        if (strcmp(key, "tags") == 0)
            continue;
        /* 1.1 spells out the type that 2.0 leaves out. */
        if (cmb_era_of(exporter->game) != CMB_ERA_2_0 && strstr(key, "signal") &&
            json_object_get(member, "name") && !json_object_get(member, "type"))
            json_object_set_new(member, "type", json_string("item"));
        rename_within(exporter, member);
    }
}

static void move_key(json_t *object, const char *from, const char *to)
{
    if (json_object_set(object, to, json_object_get(object, from)) == 0)
        json_object_del(object, from);
}

static void spell_out_quality(json_t *filters)
{
    for (size_t i = 0; i < json_array_size(filters); i++)
        json_object_update_missing_new(json_array_get(filters, i),
                                       json_pack("{ssss}", "quality", "normal", "comparator", "="));
}

/* From 2.0 a condition counts only if it is enabled, and an inserter's modes are separate flags. */
static void upgrade_behavior(json_t *behavior, const cmb_unit *unit)
{
    enum { ENABLE, SET_FILTERS, SET_STACK_SIZE = 4 };
    json_int_t mode = json_integer_value(json_object_get(behavior, "circuit_mode_of_operation"));
    bool is_inserter = strstr(unit->prototype, "inserter");

    move_key(behavior, "circuit_enable_disable", "circuit_enabled");
    if (json_object_get(behavior, "circuit_condition") && !json_object_get(behavior, "circuit_enabled") &&
        strcmp(unit->prototype, "programmable-speaker") != 0 && (!is_inserter || mode == ENABLE))
        json_object_set_new(behavior, "circuit_enabled", json_true());
    if (!is_inserter)
        return;
    if (mode == SET_FILTERS || mode == SET_STACK_SIZE)
        json_object_set_new(behavior, mode == SET_FILTERS ? "circuit_set_filters" : "circuit_set_stack_size",
                            json_true());
    json_object_del(behavior, "circuit_mode_of_operation");
}

static void upgrade_entity(json_t *entity, const cmb_unit *unit)
{
    json_t *requests = json_object_get(entity, "request_filters");

    if (unit->settings->kind == CMB_OTHER)
        upgrade_behavior(json_object_get(entity, "control_behavior"), unit);
    if (strstr(unit->prototype, "filter-inserter") || strcmp(unit->prototype, "smart-inserter") == 0) {
        json_object_set_new(entity, "use_filters", json_true());
        spell_out_quality(json_object_get(entity, "filters"));
    }
    if (json_is_array(requests)) {
        spell_out_quality(requests);
        json_object_set_new(entity, "request_filters",
                            json_pack("{s[{sisO}]}", "sections", "index", 1, "filters", requests));
    }
}

static void downgrade_entity(json_t *entity, const cmb_unit *unit)
{
    if (unit->settings->kind < CMB_POLE && unit->settings->kind != CMB_CHEST)
        json_object_del(entity, "control_behavior"); /* only idle settings in 2.0's form are left there */
    move_key(json_object_get(entity, "control_behavior"), "circuit_enabled", "circuit_enable_disable");
}

json_t *cmb_convert_leftovers(const cmb_exporter *exporter, const cmb_unit *unit)
{
    const char *text = unit ? unit->extra : exporter->whole->extra;
    json_t *kept = text ? json_loads(text, 0, NULL) : NULL;
    bool was_new = cmb_era_of(exporter->from) == CMB_ERA_2_0,
         is_new = cmb_era_of(exporter->game) == CMB_ERA_2_0;

    if (!json_is_object(kept)) {
        json_decref(kept);
        return NULL;
    }
    rename_within(exporter, kept);
    if (unit && was_new != is_new)
        (is_new ? upgrade_entity : downgrade_entity)(kept, unit);
    return kept;
}
