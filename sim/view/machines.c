#include "view/machines.h"

#include <string.h>

#include "base/json.h"

static json_t *signal_name(const cmb_signals *signals, cmb_signal signal)
{
    cmb_text name = {0};

    cmb_signal_put_name(&name, signals, signal);
    json_t *string = cmb_json_text(name.items);

    cmb_text_free(&name);
    return string;
}

/* Requests and what is sent have counts, filters and targets are lists, and a recipe is a name or null. */
static json_t *set_json(const cmb_signals *signals, const cmb_duty *duty, const cmb_set *state)
{
    bool counted = duty->id == CMB_DUTY_REQUESTS || duty->id == CMB_DUTY_SENDS;
    json_t *result = counted ? json_object() : json_array();
    cmb_set chosen = {0};

    CMB_EACH (const cmb_entry, entry, *state) {
        if (cmb_signal_is_named(entry->signal) && (entry->value > 0 || duty->id == CMB_DUTY_SENDS) &&
            duty->types >> cmb_signal_prototype(signals, entry->signal)->type & 1)
            CMB_PUSH(chosen, *entry);
    }
    if (counted)
        cmb_set_sort_for_display(&chosen, signals);
    else
        cmb_entries_sort(chosen.items, chosen.count, cmb_entry_ranks_higher, signals);
    CMB_EACH (const cmb_entry, entry, chosen) {
        json_t *name = signal_name(signals, entry->signal);

        if (counted)
            json_object_set_new(result, json_string_value(name), json_integer(entry->value));
        else
            json_array_append(result, name);
        json_decref(name);
    }
    cmb_set_free(&chosen);
    if (duty->id != CMB_DUTY_RECIPE)
        return result;
    json_t *recipe = json_array_size(result) ? json_incref(json_array_get(result, 0)) : json_null();

    json_decref(result);
    return recipe;
}

static json_t *duty_json(const cmb_signals *signals, const cmb_machine *machine, const cmb_duty *duty,
                         const cmb_set *state)
{
    const cmb_duty_facts *facts = &cmb_duties[duty->id];
    int32_t value = cmb_set_get(state, facts->state);

    if (facts->role == CMB_ROLE_SETS)
        return set_json(signals, duty, state);
    if (facts->state == CMB_SIGNAL_INPUT_SIDE || facts->state == CMB_SIGNAL_OUTPUT_SIDE)
        return json_string(value < 0 ? "left" : value > 0 ? "right" : "none");
    if (facts->role != CMB_ROLE_PICKS)
        return facts->role == CMB_ROLE_TESTS ? json_boolean(value) : json_integer(value);
    CMB_EACH (const cmb_duty, listed, machine->duties) {
        if (listed->id == duty->id && --value == 0)
            return cmb_json_text(listed->text);
    }
    return json_null();
}

/* A rail signal's condition closes it and a wall's opens its gate, so without one they have nothing to say.
 */
static void add_enabled(json_t *object, const cmb_circuit *circuit, const cmb_machine *machine, bool wired,
                        bool enabled)
{
    cmb_duty_rows rows = cmb_duty_rows_of(machine->prototype, circuit->game);
    const cmb_duty_row *first = cmb_duty_rows_next(&rows);
    const char *effect = strcmp(rows.type, "rail-signal") == 0 ? "closed"
                         : strcmp(rows.type, "wall") == 0      ? "open"
                                                               : NULL;

    if (!first || first->duty != CMB_DUTY_IF || (effect && !cmb_machine_duty(machine, CMB_DUTY_IF)))
        return;
    json_object_set_new(object, "enabled", json_boolean(enabled));
    if (effect)
        json_object_set_new(object, effect, json_boolean(wired && enabled));
}

json_t *cmb_machine_state_json(cmb_sim *sim, cmb_site site)
{
    const cmb_circuit *circuit = sim->world.circuit;
    const cmb_settings *settings = cmb_world_settings(&sim->world, site);
    bool wired = cmb_unit_has_input(&circuit->units.items[site.unit]);
    json_t *object = json_object();
    cmb_set state = {0};

    if (settings->kind != CMB_MACHINE)
        return object;
    cmb_sim_output(sim, site, &state);
    add_enabled(object, circuit, &settings->machine, wired, cmb_set_get(&state, CMB_SIGNAL_ENABLED));
    CMB_EACH (const cmb_duty, duty, settings->machine.duties) {
        const cmb_duty_facts *facts = &cmb_duties[duty->id];

        if (wired && duty->id != CMB_DUTY_IF && !cmb_duty_is_reading(duty))
            json_object_set_new(object,
                                facts->state ? cmb_signal_prototype(&circuit->signals, facts->state)->name
                                             : facts->word,
                                duty_json(&circuit->signals, &settings->machine, duty, &state));
    }
    cmb_set_free(&state);
    return object;
}

static void put_value(cmb_text *out, json_t *value)
{
    enum { MOST_SHOWN = 8 };
    size_t count = json_array_size(value) + json_object_size(value), shown = 0;
    const char *key;
    json_t *item;

    if (json_is_integer(value) || json_is_string(value) || count == 0) {
        if (json_is_integer(value))
            cmb_text_printf(out, " %" JSON_INTEGER_FORMAT, json_integer_value(value));
        else
            cmb_text_printf(out, " %s", json_is_string(value) ? json_string_value(value) : "nothing");
        return;
    }
    for (; shown < CMB_MIN(json_array_size(value), MOST_SHOWN); shown++)
        cmb_text_printf(out, "%s %s", shown ? "," : "", json_string_value(json_array_get(value, shown)));
    json_object_foreach (value, key, item) {
        if (shown < MOST_SHOWN)
            cmb_text_printf(out, "%s %s = %" JSON_INTEGER_FORMAT, shown++ ? "," : "", key,
                            json_integer_value(item));
    }
    if (shown < count)
        cmb_text_printf(out, " and %zu more", count - shown);
}

void cmb_machine_put_state(cmb_text *out, cmb_sim *sim, cmb_site site)
{
    json_t *state = cmb_machine_state_json(sim, site), *value;
    size_t start = out->count;
    const char *key;

    if (json_object_get(state, "closed") || json_object_get(state, "open"))
        json_object_del(state, "enabled");
    json_object_foreach (state, key, value) {
        bool disabled = json_is_false(value) && strcmp(key, "enabled") == 0;

        cmb_text_put(out, out->count > start ? "; " : "");
        cmb_text_put(out, json_is_false(value) && !disabled ? "not " : "");
        for (const char *c = disabled ? "disabled" : key; *c; c++)
            cmb_text_putc(out, *c == '_' ? ' ' : *c);
        if (!json_is_boolean(value))
            put_value(out, value);
    }
    json_decref(state);
}

const cmb_message *cmb_panel_message(cmb_sim *sim, cmb_site site)
{
    const cmb_panel *panel = &cmb_world_settings(&sim->world, site)->panel;
    size_t shown = (size_t)cmb_sim_shown(sim, site);

    if (!cmb_unit_has_input(&sim->world.circuit->units.items[site.unit]) || panel->messages.count == 0)
        return &panel->fixed;
    return shown > 0 && shown <= panel->messages.count ? &panel->messages.items[shown - 1] : NULL;
}
