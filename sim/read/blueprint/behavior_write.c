/* Settings to JSON. Setting a key to NULL does nothing, which is how unset signals are left out. */
#include "read/blueprint/behavior.h"

static bool is_new(const cmb_behavior_writer *writer)
{
    return writer->form == CMB_ERA_2_0;
}

static void put_integer(json_t *object, const char *key, json_int_t value)
{
    json_object_set_new(object, key, json_integer(value));
}

static void put_string(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, json_string(text));
}

static void put_flag(const cmb_behavior_writer *writer, json_t *object, const char *key, bool value,
                     bool fallback)
{
    if (writer->full || value != fallback)
        json_object_set_new(object, key, json_boolean(value));
}

json_t *cmb_signal_to_json(const cmb_behavior_writer *writer, cmb_signal signal)
{
    if (signal == CMB_SIGNAL_NONE)
        return NULL;
    const cmb_prototype *prototype = cmb_signal_prototype(writer->signals, signal);
    json_t *object = json_object();

    if (prototype->type != CMB_TYPE_ITEM || !is_new(writer))
        put_string(object, "type", cmb_signal_type_name(prototype->type));
    put_string(object, "name", prototype->name);
    if (cmb_signal_quality(signal) != CMB_NORMAL)
        put_string(object, "quality", cmb_quality_name(writer->signals, cmb_signal_quality(signal)));
    return object;
}

static void put_signal(const cmb_behavior_writer *writer, json_t *object, const char *key, cmb_signal signal)
{
    json_object_set_new(object, key, cmb_signal_to_json(writer, signal));
}

/* For a key that has a default signal, which leaving it out would select. */
static void put_signal_or_null(const cmb_behavior_writer *writer, json_t *object, const char *key,
                               cmb_signal signal)
{
    json_object_set_new(object, key, signal ? cmb_signal_to_json(writer, signal) : json_null());
}

static void put_wires(const cmb_behavior_writer *writer, json_t *object, const char *key, cmb_wire_mask wires)
{
    if (is_new(writer) && (writer->full || wires != CMB_BOTH_WIRES))
        json_object_set_new(object, key,
                            json_pack("{sbsb}", "red", (int)(wires & CMB_FIRST_WIRE), "green",
                                      (int)(wires & CMB_SECOND_WIRE)));
}

static void put_operand(const cmb_behavior_writer *writer, json_t *object, const cmb_operand *operand,
                        const char *signal_key, const char *wires_key, const char *constant_key)
{
    put_signal(writer, object, signal_key, operand->signal);
    if (operand->signal == CMB_SIGNAL_NONE && constant_key)
        put_integer(object, constant_key, operand->constant);
    if (wires_key)
        put_wires(writer, object, wires_key, operand->signal ? operand->wires : CMB_BOTH_WIRES);
}

static json_t *plain_form_to_json(const cmb_behavior_writer *writer, const cmb_settings *settings)
{
    json_t *object = json_object();

    CMB_EACH_MEMBER_OF (member, cmb_kinds[settings->kind].members) {
        const void *at = (const char *)settings + member->offset;
        const char *const *keys = member->keys;

        if (member->type == CMB_MEMBER_OPERAND)
            put_operand(writer, object, at, keys[0], keys[1],
                        keys[3] && writer->form == CMB_ERA_0_12 ? keys[3] : keys[2]);
        else if (member->type == CMB_MEMBER_OPERATION)
            put_string(object, keys[0], cmb_op_name(*(const cmb_op *)at));
        else
            put_signal(writer, object, keys[0], *(const cmb_signal *)at);
    }
    return object;
}

/* A lamp's or panel's condition, which has no wires or `compare_type`. */
json_t *cmb_enable_condition_to_json(const cmb_behavior_writer *writer, const cmb_condition *condition)
{
    json_t *object = json_object();

    put_operand(writer, object, &condition->left, "first_signal", NULL, NULL);
    put_operand(writer, object, &condition->right, "second_signal", NULL, "constant");
    put_string(object, "comparator", cmb_comparator_game_name(condition->comparator));
    return object;
}

/* A decider's condition, with its wires and `compare_type`. */
static json_t *condition_to_json(const cmb_behavior_writer *writer, const cmb_condition *condition)
{
    json_t *object = json_object();

    put_operand(writer, object, &condition->left, "first_signal", "first_signal_networks", NULL);
    put_operand(writer, object, &condition->right, "second_signal", "second_signal_networks", "constant");
    put_string(object, "comparator", cmb_comparator_game_name(condition->comparator));
    if (is_new(writer) && (writer->full || condition->and_previous))
        put_string(object, "compare_type", condition->and_previous ? "and" : "or");
    return object;
}

static json_t *decider_output_to_json(const cmb_behavior_writer *writer, const cmb_decider_output *output)
{
    json_t *object = json_object();

    put_signal(writer, object, "signal", output->signal);
    put_flag(writer, object, "copy_count_from_input", output->copy, true);
    if (writer->full || (!output->copy && output->constant != 1))
        put_integer(object, "constant", output->copy ? 1 : output->constant);
    put_wires(writer, object, "networks", output->wires);
    return object;
}

static json_t *outputs_to_json(const cmb_behavior_writer *writer, const cmb_decider_outputs *outputs)
{
    json_t *list = json_array();

    CMB_EACH (const cmb_decider_output, output, *outputs)
        json_array_append_new(list, decider_output_to_json(writer, output));
    return list;
}

static json_t *old_decider_to_json(const cmb_behavior_writer *writer, const cmb_decider *decider)
{
    static const cmb_condition unset = {.comparator = CMB_CMP_LT};
    json_t *object =
        condition_to_json(writer, decider->conditions.count ? decider->conditions.items : &unset);

    if (decider->outputs.count)
        put_signal(writer, object, "output_signal", decider->outputs.items[0].signal);
    json_object_set_new(object, "copy_count_from_input",
                        json_boolean(decider->outputs.count == 0 || decider->outputs.items[0].copy));
    return object;
}

static json_t *decider_to_json(const cmb_behavior_writer *writer, const cmb_decider *decider)
{
    if (!is_new(writer))
        return old_decider_to_json(writer, decider);
    json_t *object = json_object(), *conditions = json_array();

    CMB_EACH (const cmb_condition, condition, decider->conditions)
        json_array_append_new(conditions, condition_to_json(writer, condition));
    json_object_set_new(object, "conditions", conditions);
    json_object_set_new(object, "outputs", outputs_to_json(writer, &decider->outputs));
    if (decider->else_outputs.count)
        json_object_set_new(object, "else_outputs", outputs_to_json(writer, &decider->else_outputs));
    return object;
}

static void put_index_selector(const cmb_behavior_writer *writer, json_t *object,
                               const cmb_selector *selector)
{
    json_object_set_new(object, "select_max", json_boolean(selector->highest));
    put_signal(writer, object, "index_signal", selector->input);
    if (selector->input == CMB_SIGNAL_NONE)
        put_integer(object, "index_constant", selector->number);
    if (selector->comparator != CMB_CMP_EQ)
        put_string(object, "index_comparator", cmb_comparator_game_name(selector->comparator));
}

static json_t *selector_to_json(const cmb_behavior_writer *writer, const cmb_selector *selector)
{
    const char *quality = cmb_quality_name(writer->signals, selector->quality);
    json_t *object = json_object();

    put_string(object, "operation", cmb_selector_mode_name(selector->mode));
    switch (selector->mode) {
    case CMB_SELECT_INDEX: put_index_selector(writer, object, selector); break;
    case CMB_SELECT_COUNT: put_signal(writer, object, "count_signal", selector->outputs[0]); break;
    case CMB_SELECT_RANDOM: put_integer(object, "random_update_interval", selector->number); break;
    case CMB_SELECT_QUALITY_FILTER:
        json_object_set_new(object, "quality_filter",
                            json_pack("{ssss}", "quality", quality, "comparator",
                                      cmb_comparator_game_name(selector->comparator)));
        break;
    case CMB_SELECT_QUALITY_TRANSFER:
        put_flag(writer, object, "select_quality_from_signal", selector->quality_from_input, false);
        put_signal(writer, object, "quality_source_signal", selector->input);
        if (!selector->quality_from_input)
            json_object_set_new(object, "quality_source_static", json_pack("{ss}", "name", quality));
        put_signal(writer, object, "quality_destination_signal", selector->outputs[0]);
        break;
    case CMB_SELECT_QUALITY_SELECT:
        json_object_set_new(object, "select_highest_quality", json_boolean(selector->highest));
        break;
    case CMB_SELECT_TIME:
        put_signal(writer, object, "game_tick_signal", selector->outputs[0]);
        put_signal(writer, object, "day_tick_signal", selector->outputs[1]);
        put_signal(writer, object, "day_length_signal", selector->outputs[2]);
        break;
    default: break;
    }
    return object;
}

static json_t *slot_to_json(const cmb_behavior_writer *writer, const cmb_slot *slot)
{
    json_t *object = json_object();

    put_integer(object, "index", slot->index);
    if (!is_new(writer)) {
        put_signal(writer, object, "signal", slot->signal);
    } else if (slot->signal != CMB_SIGNAL_NONE) {
        json_object_update_new(object, cmb_signal_to_json(writer, slot->signal));
        put_string(object, "quality", cmb_quality_name(writer->signals, cmb_signal_quality(slot->signal)));
        put_string(object, "comparator", "=");
    }
    put_integer(object, "count", slot->count);
    return object;
}

static json_t *slots_to_json(const cmb_behavior_writer *writer, const cmb_section *section)
{
    json_t *list = json_array();

    CMB_EACH (const cmb_slot, slot, section->slots)
        json_array_append_new(list, slot_to_json(writer, slot));
    return list;
}

/* `index` counts from 1. */
static json_t *section_to_json(const cmb_behavior_writer *writer, const cmb_section *section, size_t index)
{
    json_t *object = json_object();

    put_integer(object, "index", (json_int_t)index);
    if (section->slots.count)
        json_object_set_new(object, "filters", slots_to_json(writer, section));
    put_string(object, "group", section->group);
    if (writer->full || section->multiplier != 1)
        json_object_set_new(object, "multiplier", json_real(section->multiplier));
    put_flag(writer, object, "active", section->active, true);
    return object;
}

static json_t *constant_to_json(const cmb_behavior_writer *writer, const cmb_constant *constant)
{
    json_t *behavior = json_object();

    if (constant->sections.count && is_new(writer)) {
        json_t *sections = json_array();

        for (size_t i = 0; i < constant->sections.count; i++)
            json_array_append_new(sections, section_to_json(writer, &constant->sections.items[i], i + 1));
        json_object_set_new(behavior, "sections", json_pack("{so}", "sections", sections));
    } else if (constant->sections.count) {
        json_object_set_new(behavior, "filters", slots_to_json(writer, constant->sections.items));
    }
    put_flag(writer, behavior, "is_on", constant->on, true);
    return behavior;
}

static json_t *color_to_json(uint32_t color)
{
    return json_pack("{sfsfsfsi}", "r", (color >> 16 & 0xFF) / 255.0, "g", (color >> 8 & 0xFF) / 255.0, "b",
                     (color & 0xFF) / 255.0, "a", 1);
}

static json_t *lamp_to_json(const cmb_behavior_writer *writer, const cmb_lamp *lamp, json_t *entity)
{
    const cmb_condition *condition = &lamp->condition;
    json_t *behavior = json_object();

    if (lamp->conditional || condition->left.signal || condition->right.signal || condition->right.constant)
        json_object_set_new(behavior, "circuit_condition", cmb_enable_condition_to_json(writer, condition));
    put_flag(writer, behavior, "use_colors", lamp->color_mode != CMB_COLORS_OFF, false);
    if (!is_new(writer))
        return behavior;
    put_flag(writer, behavior, "circuit_enabled", lamp->conditional, false);
    if (condition->left.wires != CMB_BOTH_WIRES)
        put_wires(writer, behavior, "input_networks", condition->left.wires);
    if (lamp->color_mode == CMB_COLORS_COMPONENTS) {
        put_integer(behavior, "color_mode", 1);
        put_signal_or_null(writer, behavior, "red_signal", lamp->color_signals[0]);
        put_signal_or_null(writer, behavior, "green_signal", lamp->color_signals[1]);
        put_signal_or_null(writer, behavior, "blue_signal", lamp->color_signals[2]);
    } else if (lamp->color_mode == CMB_COLORS_PACKED) {
        put_integer(behavior, "color_mode", 2);
        put_signal_or_null(writer, behavior, "rgb_signal", lamp->color_signals[0]);
    }
    put_flag(writer, entity, "always_on", lamp->always_on, false);
    if (lamp->color != CMB_LAMP_WHITE)
        json_object_set_new(entity, "color", color_to_json(lamp->color));
    return behavior;
}

static json_t *message_to_json(const cmb_behavior_writer *writer, const cmb_message *message)
{
    json_t *object = json_object();

    json_object_set_new(object, "condition", cmb_enable_condition_to_json(writer, &message->condition));
    put_signal(writer, object, "icon", message->icon);
    put_string(object, "text", message->text);
    return object;
}

static json_t *panel_to_json(const cmb_behavior_writer *writer, const cmb_panel *panel, json_t *entity)
{
    put_string(entity, "text", panel->fixed.text);
    put_signal(writer, entity, "icon", panel->fixed.icon);
    if (panel->messages.count == 0)
        return NULL;
    json_t *behavior = json_object(), *messages = json_array();

    CMB_EACH (const cmb_message, message, panel->messages)
        json_array_append_new(messages, message_to_json(writer, message));
    json_object_set_new(behavior, "parameters", messages);
    if (panel->messages.items[0].condition.left.wires != CMB_BOTH_WIRES)
        put_wires(writer, behavior, "input_networks", panel->messages.items[0].condition.left.wires);
    return behavior;
}

json_t *cmb_parameters_to_json(const cmb_behavior_writer *writer, const cmb_settings *settings)
{
    if (settings->kind == CMB_DECIDER)
        return decider_to_json(writer, &settings->decider);
    if (settings->kind == CMB_SELECTOR)
        return selector_to_json(writer, &settings->selector);
    return cmb_kind_is_source(settings->kind) ? constant_to_json(writer, &settings->constant)
                                              : plain_form_to_json(writer, settings);
}

void cmb_settings_to_json(const cmb_behavior_writer *writer, const cmb_settings *settings, json_t *entity)
{
    json_t *behavior = NULL;

    if (cmb_kind_has(settings->kind, CMB_COUNTED))
        behavior = cmb_parameters_to_json(writer, settings);
    else if (settings->kind == CMB_LAMP)
        behavior = lamp_to_json(writer, &settings->lamp, entity);
    else if (settings->kind == CMB_PANEL)
        behavior = panel_to_json(writer, &settings->panel, entity);
    if (cmb_kinds[settings->kind].parameters)
        behavior = json_pack("{so}", cmb_kinds[settings->kind].parameters, behavior);
    if (json_object_size(behavior))
        json_object_set(entity, "control_behavior", behavior);
    json_decref(behavior);
}
