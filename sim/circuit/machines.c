#include "circuit/machines.h"

#include <string.h>

#include "circuit/entity_facts.h"

enum { SURFACE_MODE = 1, UNIVERSE_MODE = 2 };

/* A new reference, or NULL. */
static json_t *extra_member(const cmb_unit *unit, const char *key)
{
    json_t *extra = unit->extra ? json_loads(unit->extra, 0, NULL) : NULL;
    json_t *member = json_incref(json_object_get(extra, key));

    json_decref(extra);
    return member;
}

cmb_wire_mask cmb_selected_wires(const json_t *behavior, const char *key)
{
    const json_t *selection = json_object_get(behavior, key);

    return (json_is_false(json_object_get(selection, "red")) ? 0 : CMB_FIRST_WIRE) |
           (json_is_false(json_object_get(selection, "green")) ? 0 : CMB_SECOND_WIRE);
}

/* A logistic chest has a mode up to 2.0, and later a flag as plain chests have from 2.0. */
static bool reads_contents(const cmb_circuit *circuit, const cmb_unit *chest, const json_t *behavior)
{
    cmb_entity_facts facts = cmb_entity_facts_of(chest->prototype, circuit->game);
    const json_t *flag = json_object_get(behavior, "read_contents"),
                 *mode = json_object_get(behavior, "circuit_mode_of_operation");
    bool has_modes = !facts.known || strstr(facts.type, "logistic") || strstr(facts.type, "infinity");

    if (has_modes && mode && (!flag || cmb_game_or_latest(circuit->game) < CMB_GAME(2, 1, 0)))
        return json_number_value(mode) == 0;
    return !json_is_false(flag) || cmb_circuit_era(circuit) != CMB_ERA_2_0;
}

cmb_wire_mask cmb_chest_wires(const cmb_circuit *circuit, const cmb_unit *chest)
{
    json_t *behavior = extra_member(chest, "control_behavior");
    cmb_wire_mask wires =
        reads_contents(circuit, chest, behavior) ? cmb_selected_wires(behavior, "output_networks") : 0;

    json_decref(behavior);
    return wires;
}

const char *cmb_unsimulated_setting(const cmb_unit *unit)
{
    cmb_kind kind = unit->settings->kind;

    if (!unit->extra ||
        (kind != CMB_LAMP && ((kind != CMB_CHEST && kind != CMB_MACHINE) || !cmb_unit_is_wired(unit))))
        return NULL;
    json_t *behavior = extra_member(unit, "control_behavior"),
           *supply = extra_member(unit, "infinity_settings"), *of_0_12 = extra_member(unit, "conditions");
    const char *effect = NULL;

    if (json_is_true(json_object_get(behavior, "connect_to_logistic_network")) ||
        json_object_get(json_object_get(of_0_12, "logistics"), "first_signal"))
        effect = "takes its logistic condition to be met";
    else if (kind == CMB_CHEST && json_is_true(json_object_get(behavior, "read_empty_slots")))
        effect = "does not emit its count of empty slots";
    else if (json_array_size(json_object_get(supply, "filters")))
        effect = "does not fill itself";
    json_decref(behavior);
    json_decref(supply);
    json_decref(of_0_12);
    return effect;
}

static const char *string_or(const json_t *object, const char *key, const char *fallback)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : fallback;
}

static double radar_mode(const json_t *behavior)
{
    const json_t *mode = json_object_get(behavior, "mode");

    return json_is_number(mode) ? json_number_value(mode) : SURFACE_MODE;
}

/* A new string that is equal for radars that are joined, or NULL. */
static char *channel_of(const cmb_circuit *circuit, const cmb_unit *unit)
{
    if (strcmp(unit->prototype, "radar") != 0 || cmb_circuit_era(circuit) != CMB_ERA_2_0)
        return NULL;
    json_t *behavior = extra_member(unit, "control_behavior"),
           *signal = json_object_get(behavior, "universe_channel");
    const char *name = string_or(signal, "name", "");
    char *channel = NULL;

    if (radar_mode(behavior) == SURFACE_MODE)
        channel = cmb_format("surface");
    else if (radar_mode(behavior) == UNIVERSE_MODE && name[0] && strstr(name, "parameter-") != name)
        channel = cmb_format("%s/%s@%s", string_or(signal, "type", "item"), name,
                             string_or(signal, "quality", "normal"));
    json_decref(behavior);
    return channel;
}

bool cmb_unit_is_relay(const cmb_circuit *circuit, const cmb_unit *unit)
{
    char *channel = channel_of(circuit, unit);
    bool relays = channel != NULL;

    free(channel);
    return relays;
}

uint32_t *cmb_relay_heads(const cmb_circuit *circuit)
{
    uint32_t *heads = cmb_alloc(circuit->units.count, sizeof *heads);
    CMB_LIST(uint32_t) firsts = {0};
    cmb_index channels = {0};

    for (uint32_t unit = 0; unit < circuit->units.count; unit++) {
        char *channel = channel_of(circuit, &circuit->units.items[unit]);
        uint32_t number = channel ? cmb_index_add(&channels, channel, strlen(channel)) : CMB_NONE;

        if (number == firsts.count)
            CMB_PUSH(firsts, unit);
        heads[unit] = number < firsts.count ? firsts.items[number] : CMB_NONE;
        free(channel);
    }
    cmb_index_free(&channels);
    free(firsts.items);
    return heads;
}

bool cmb_machine_selects_networks(const cmb_unit *unit)
{
    json_t *behavior = extra_member(unit, "control_behavior");
    bool selects = (cmb_selected_wires(behavior, "input_networks") &
                    cmb_selected_wires(behavior, "output_networks")) != CMB_BOTH_WIRES ||
                   (strcmp(unit->prototype, "radar") == 0 && radar_mode(behavior) != SURFACE_MODE);

    json_decref(behavior);
    return selects;
}
