/* Settings from JSON. Each take_ function reads one key of an object, and deletes it if it was understood. */
#include <math.h>
#include <string.h>

#include "read/blueprint/behavior.h"

void cmb_behavior_reader_free(cmb_behavior_reader *reader)
{
    cmb_arena_free(&reader->arena);
    *reader = (cmb_behavior_reader){.circuit = reader->circuit};
}

void cmb_behavior_complain(cmb_behavior_reader *reader, const char *key, const char *wanted)
{
    if (!reader->problem[0])
        snprintf(reader->problem, sizeof reader->problem, "'%s' must be %s", key, wanted);
}

static json_t *get(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);

    return json_is_null(value) ? NULL : value;
}

/* Lua cannot tell an empty list from an empty table, so the game writes either for the other. */
static bool is_empty(const json_t *value)
{
    return (json_is_array(value) || json_is_object(value)) && !json_array_size(value) &&
           !json_object_size(value);
}

static json_t *get_typed(cmb_behavior_reader *reader, json_t *object, const char *key, json_type type)
{
    json_t *value = json_object_get(object, key);

    if (!value || json_typeof(value) == type)
        return value;
    if (json_is_null(value) || is_empty(value))
        json_object_del(object, key);
    else
        cmb_behavior_complain(reader, key,
                              type == JSON_ARRAY    ? "a list"
                              : type == JSON_OBJECT ? "a table"
                                                    : "a string");
    return NULL;
}

/* Wraps to 32 bits, since some writers give counts unsigned. Lua lets scripts give digits in a string. */
static int32_t take_integer(cmb_behavior_reader *reader, json_t *object, const char *key, int32_t fallback)
{
    json_t *value = get(object, key);

    if (!value)
        return fallback;
    value = json_is_string(value) ? json_loads(json_string_value(value), JSON_DECODE_ANY, NULL)
                                  : json_incref(value);
    bool fits = json_is_number(value) && fabs(json_real_value(value)) < 9e18;
    int64_t number =
        fits && json_is_real(value) ? (int64_t)floor(json_real_value(value)) : json_integer_value(value);

    json_decref(value);
    if (!fits) {
        cmb_behavior_complain(reader, key, "a number");
        return fallback;
    }
    json_object_del(object, key);
    return (int32_t)(uint32_t)number;
}

static bool take_flag(cmb_behavior_reader *reader, json_t *object, const char *key, bool fallback)
{
    json_t *value = get(object, key);
    const char *text = json_is_string(value) ? json_string_value(value) : ""; /* as 0.12 wrote them */
    bool set = json_is_true(value) || strcmp(text, "true") == 0;

    if (set || json_is_false(value) || strcmp(text, "false") == 0) {
        json_object_del(object, key);
        return set;
    }
    if (value)
        cmb_behavior_complain(reader, key, "true or false");
    return fallback;
}

static const char *get_string(cmb_behavior_reader *reader, json_t *object, const char *key,
                              const char *fallback)
{
    json_t *value = get_typed(reader, object, key, JSON_STRING);

    return value ? json_string_value(value) : fallback;
}

/* An empty string is NULL. */
static const char *take_string(cmb_behavior_reader *reader, json_t *object, const char *key)
{
    const char *text = get_string(reader, object, key, NULL);
    const char *copy = text && text[0] ? cmb_arena_strdup(&reader->arena, text) : NULL;

    if (text)
        json_object_del(object, key);
    return copy;
}

static cmb_comparator take_comparator(cmb_behavior_reader *reader, json_t *object, const char *key,
                                      const char *fallback)
{
    cmb_comparator comparator = cmb_comparator_parse(get_string(reader, object, key, fallback));

    if (comparator != CMB_CMP_INVALID)
        json_object_del(object, key);
    return comparator;
}

/* A quality is its name, or a table with a name. */
static const char *quality_name(const json_t *quality)
{
    return json_string_value(json_is_object(quality) ? json_object_get(quality, "name") : quality);
}

cmb_signal cmb_signal_from_json(cmb_behavior_reader *reader, const json_t *signal)
{
    const char *name = json_string_value(json_object_get(signal, "name"));
    const char *type_name = json_string_value(json_object_get(signal, "type"));
    cmb_signals *signals = &reader->circuit->signals;
    cmb_signal_type type = CMB_TYPE_ITEM;

    if (!name || !name[0]) {
        if (!name && get(signal, "name"))
            cmb_behavior_complain(reader, "name", "a string");
        return CMB_SIGNAL_NONE;
    }
    if (type_name && !cmb_signal_type_parse(type_name, &type))
        cmb_behavior_complain(reader, "type", "a type of signal, such as item, fluid or virtual");
    return cmb_signal_intern(signals, type, name,
                             cmb_quality_intern(signals, quality_name(json_object_get(signal, "quality"))));
}

static cmb_signal take_signal(cmb_behavior_reader *reader, json_t *object, const char *key)
{
    json_t *value = get_typed(reader, object, key, JSON_OBJECT);

    if (!value)
        return CMB_SIGNAL_NONE;
    cmb_signal signal = cmb_signal_from_json(reader, value);

    json_object_del(object, key);
    return signal;
}

/* Where a signal has a default, a missing key means that, and null means that the player cleared it. */
static cmb_signal take_signal_or(cmb_behavior_reader *reader, json_t *object, const char *key,
                                 const char *virtual_name)
{
    return json_object_get(object, key)
               ? take_signal(reader, object, key)
               : cmb_signal_intern(&reader->circuit->signals, CMB_TYPE_VIRTUAL, virtual_name, CMB_NORMAL);
}

static cmb_wire_mask take_wires(cmb_behavior_reader *reader, json_t *object, const char *key)
{
    json_t *selection = get_typed(reader, object, key, JSON_OBJECT);

    if (!selection)
        return CMB_BOTH_WIRES;
    return (take_flag(reader, selection, "red", true) ? CMB_FIRST_WIRE : 0) |
           (take_flag(reader, selection, "green", true) ? CMB_SECOND_WIRE : 0);
}

/* A number that has no effect stays in the JSON, unless it is the default. */
static void drop_default(json_t *object, const char *key, json_int_t fallback)
{
    json_t *value = json_object_get(object, key);

    if (json_is_integer(value) && json_integer_value(value) == fallback)
        json_object_del(object, key);
}

static cmb_operand take_operand(cmb_behavior_reader *reader, json_t *object, const char *signal_key,
                                const char *wires_key, const char *constant_key)
{
    cmb_operand operand = {.signal = take_signal(reader, object, signal_key)};

    operand.wires = take_wires(reader, object, wires_key);
    if (operand.signal == CMB_SIGNAL_NONE)
        operand.wires = CMB_BOTH_WIRES;
    if (constant_key && operand.signal == CMB_SIGNAL_NONE)
        operand.constant = take_integer(reader, object, constant_key, 0);
    else if (constant_key)
        drop_default(object, constant_key, 0);
    return operand;
}

static void read_plain_form(cmb_behavior_reader *reader, json_t *parameters, cmb_settings *settings)
{
    CMB_EACH_MEMBER_OF (member, cmb_kinds[settings->kind].members) {
        void *at = (char *)settings + member->offset;
        const char *const *keys = member->keys;

        if (member->type == CMB_MEMBER_OPERAND) {
            *(cmb_operand *)at = take_operand(reader, parameters, keys[0], keys[1],
                                              keys[3] && !get(parameters, keys[2]) ? keys[3] : keys[2]);
        } else if (member->type == CMB_MEMBER_OPERATION) {
            *(cmb_op *)at = cmb_op_parse(get_string(reader, parameters, keys[0], "*"));
            if (*(cmb_op *)at != CMB_OP_INVALID)
                json_object_del(parameters, keys[0]);
        } else {
            *(cmb_signal *)at = take_signal(reader, parameters, keys[0]);
        }
    }
}

static cmb_condition condition_from_json(cmb_behavior_reader *reader, json_t *condition)
{
    const char *link = get_string(reader, condition, "compare_type", "or");
    cmb_condition result = {.and_previous = strcmp(link, "and") == 0};

    if (!result.and_previous && strcmp(link, "or") != 0)
        cmb_behavior_complain(reader, "compare_type", "\"and\" or \"or\"");
    json_object_del(condition, "compare_type");
    result.left = take_operand(reader, condition, "first_signal", "first_signal_networks", NULL);
    result.right = take_operand(reader, condition, "second_signal", "second_signal_networks", "constant");
    result.comparator = take_comparator(reader, condition, "comparator", "<");
    return result;
}

static cmb_decider_output decider_output_from_json(cmb_behavior_reader *reader, json_t *output)
{
    cmb_decider_output result = {.signal = take_signal(reader, output, "signal"), .constant = 1};

    result.copy = take_flag(reader, output, "copy_count_from_input", true);
    result.wires = take_wires(reader, output, "networks");
    if (result.copy)
        drop_default(output, "constant", 1);
    else
        result.constant = take_integer(reader, output, "constant", 1);
    return result;
}

static cmb_decider_outputs take_outputs(cmb_behavior_reader *reader, json_t *parameters, const char *key)
{
    json_t *list = get_typed(reader, parameters, key, JSON_ARRAY);
    size_t count = json_array_size(list);
    cmb_decider_output *outputs = cmb_arena_alloc(&reader->arena, count, sizeof *outputs);

    for (size_t i = 0; i < count; i++)
        outputs[i] = decider_output_from_json(reader, json_array_get(list, i));
    return (cmb_decider_outputs){outputs, count};
}

static cmb_decider read_old_decider(cmb_behavior_reader *reader, json_t *parameters)
{
    cmb_condition condition = condition_from_json(reader, parameters);
    cmb_decider_output output = {take_signal(reader, parameters, "output_signal"), true, 1, CMB_BOTH_WIRES};

    output.copy = take_flag(reader, parameters, "copy_count_from_input", true);
    condition.and_previous = false;
    return (cmb_decider){
        .era = cmb_circuit_era(reader->circuit) == CMB_ERA_0_12 ? CMB_ERA_0_12 : CMB_ERA_1_1,
        .conditions = {cmb_arena_copy(&reader->arena, &condition, 1, sizeof condition), 1},
        .outputs = {cmb_arena_copy(&reader->arena, &output, 1, sizeof output), 1},
    };
}

static bool is_old_decider(const cmb_circuit *circuit, const json_t *parameters)
{
    if (get(parameters, "conditions") || get(parameters, "outputs") || get(parameters, "else_outputs"))
        return false;
    return get(parameters, "first_signal") || get(parameters, "output_signal") ||
           get(parameters, "comparator") || cmb_circuit_era(circuit) != CMB_ERA_2_0;
}

static cmb_decider read_decider(cmb_behavior_reader *reader, json_t *parameters)
{
    if (is_old_decider(reader->circuit, parameters))
        return read_old_decider(reader, parameters);
    json_t *list = get_typed(reader, parameters, "conditions", JSON_ARRAY);
    size_t count = json_array_size(list);
    cmb_condition *conditions = cmb_arena_alloc(&reader->arena, count, sizeof *conditions);
    cmb_decider unit = {.era = CMB_ERA_2_0, .conditions = {conditions, count}};

    for (size_t i = 0; i < count; i++) {
        conditions[i] = condition_from_json(reader, json_array_get(list, i));
        conditions[i].and_previous &= i > 0;
    }
    unit.outputs = take_outputs(reader, parameters, "outputs");
    unit.else_outputs = take_outputs(reader, parameters, "else_outputs");
    return unit;
}

static void read_index_selector(cmb_behavior_reader *reader, json_t *parameters, cmb_selector *unit)
{
    unit->highest = take_flag(reader, parameters, "select_max", true);
    unit->comparator = take_comparator(reader, parameters, "index_comparator", "=");
    unit->input = take_signal(reader, parameters, "index_signal");
    if (unit->input == CMB_SIGNAL_NONE)
        unit->number = take_integer(reader, parameters, "index_constant", 0);
}

static void read_quality_filter(cmb_behavior_reader *reader, json_t *parameters, cmb_selector *unit)
{
    json_t *filter = get(parameters, "quality_filter");
    const char *quality = quality_name(get(filter, "quality") ? get(filter, "quality") : filter);

    unit->quality = cmb_quality_intern(&reader->circuit->signals, quality);
    /* Without a quality the filter is "any quality". */
    unit->comparator = quality ? take_comparator(reader, filter, "comparator", "=") : CMB_CMP_GE;
    if (unit->comparator != CMB_CMP_INVALID)
        json_object_del(parameters, "quality_filter");
}

static void read_quality_transfer(cmb_behavior_reader *reader, json_t *parameters, cmb_selector *unit)
{
    unit->quality_from_input = take_flag(reader, parameters, "select_quality_from_signal", false);
    unit->outputs[0] = take_signal(reader, parameters, "quality_destination_signal");
    if (unit->quality_from_input) {
        unit->input = take_signal(reader, parameters, "quality_source_signal");
        return;
    }
    unit->quality =
        cmb_quality_intern(&reader->circuit->signals, quality_name(get(parameters, "quality_source_static")));
    json_object_del(parameters, "quality_source_static");
}

static cmb_selector read_selector(cmb_behavior_reader *reader, json_t *parameters)
{
    if (get(parameters, "selector_conditions")) /* previews of 2.0 */
        parameters = get(parameters, "selector_conditions");
    cmb_selector unit = {.mode =
                             cmb_selector_mode_parse(get_string(reader, parameters, "operation", "select"))};

    if (unit.mode != CMB_SELECT_INVALID)
        json_object_del(parameters, "operation");
    switch (unit.mode) {
    case CMB_SELECT_INDEX: read_index_selector(reader, parameters, &unit); break;
    case CMB_SELECT_COUNT: unit.outputs[0] = take_signal(reader, parameters, "count_signal"); break;
    case CMB_SELECT_RANDOM:
        unit.number = take_integer(reader, parameters, "random_update_interval", 0);
        break;
    case CMB_SELECT_QUALITY_FILTER: read_quality_filter(reader, parameters, &unit); break;
    case CMB_SELECT_QUALITY_TRANSFER: read_quality_transfer(reader, parameters, &unit); break;
    case CMB_SELECT_QUALITY_SELECT:
        unit.highest = take_flag(reader, parameters, "select_highest_quality", true);
        break;
    case CMB_SELECT_TIME:
        unit.outputs[0] = take_signal(reader, parameters, "game_tick_signal");
        unit.outputs[1] = take_signal(reader, parameters, "day_tick_signal");
        unit.outputs[2] = take_signal(reader, parameters, "day_length_signal");
        break;
    default: break;
    }
    drop_default(parameters, "index_constant", 0);
    drop_default(parameters, "random_update_interval", 0);
    return unit;
}

/* A filter: the old {signal, count, index} or the new, flat one. `index` is used if it has none. */
static cmb_slot slot_from_json(cmb_behavior_reader *reader, json_t *filter, int32_t index)
{
    cmb_slot slot = {.index = take_integer(reader, filter, "index", index)};

    slot.count = take_integer(reader, filter, "count", 0);
    if (json_object_get(filter, "signal")) {
        slot.signal = take_signal(reader, filter, "signal");
        return slot;
    }
    slot.signal = cmb_signal_from_json(reader, filter);
    json_object_del(filter, "name");
    json_object_del(filter, "type");
    json_object_del(filter, "quality");
    if (cmb_comparator_parse(get_string(reader, filter, "comparator", "")) == CMB_CMP_EQ)
        json_object_del(filter, "comparator");
    return slot;
}

/* Anything with `filters`: a section, or an old constant combinator's behaviour. Empty slots are left out. */
static cmb_section section_from_json(cmb_behavior_reader *reader, json_t *section)
{
    json_t *filters = get_typed(reader, section, "filters", JSON_ARRAY),
           *multiplier = get(section, "multiplier");
    cmb_slot *slots = cmb_arena_alloc(&reader->arena, json_array_size(filters), sizeof *slots);
    cmb_section result = {.slots = {slots, 0}, .multiplier = 1};

    for (size_t i = 0; i < json_array_size(filters); i++) {
        cmb_slot slot = slot_from_json(reader, json_array_get(filters, i), (int32_t)i + 1);

        if (slot.signal == CMB_SIGNAL_NONE)
            continue;
        /* A filter's leftovers keep the position of its slot. */
        json_array_set(filters, result.slots.count, json_array_get(filters, i));
        slots[result.slots.count++] = slot;
    }
    while (json_array_size(filters) > result.slots.count)
        json_array_remove(filters, json_array_size(filters) - 1);
    if (json_is_number(multiplier)) {
        result.multiplier = json_number_value(multiplier);
        json_object_del(section, "multiplier");
    } else if (multiplier) {
        cmb_behavior_complain(reader, "multiplier", "a number");
    }
    result.active = take_flag(reader, section, "active", true);
    result.group = take_string(reader, section, "group");
    json_object_del(section, "index");
    return result;
}

static cmb_constant read_constant(cmb_behavior_reader *reader, json_t *behavior)
{
    json_t *list =
        json_is_array(get(behavior, "sections"))
            ? get(behavior, "sections")
            : get_typed(reader, get_typed(reader, behavior, "sections", JSON_OBJECT), "sections", JSON_ARRAY);
    bool old = !list && get(behavior, "filters");
    size_t count = old ? 1 : json_array_size(list);
    cmb_section *sections = cmb_arena_alloc(&reader->arena, count, sizeof *sections);
    uint64_t game = reader->circuit->game;

    for (size_t i = 0; i < count; i++)
        sections[i] = section_from_json(reader, old ? behavior : json_array_get(list, i));
    /* Only where it could matter, so that ordinary constants are alike in every version. */
    bool can_overflow = count > 1 || (count == 1 && sections[0].multiplier != 1);

    return (cmb_constant){
        .sections = {sections, count},
        .on = take_flag(reader, behavior, "is_on", true),
        .saturates = can_overflow && game >= CMB_GAME(1, 2, 0) && game < CMB_GAME(2, 0, 45),
    };
}

static double color_component(const json_t *color, size_t component)
{
    static const char *const keys[] = {"r", "g", "b", "a"};

    return json_number_value(json_is_array(color) ? json_array_get(color, component)
                                                  : json_object_get(color, keys[component]));
}

uint32_t cmb_color_from_json(const json_t *color)
{
    double scale = 255;
    uint32_t packed = 0;

    for (size_t i = 0; i < 3; i++)
        scale = color_component(color, i) > 1 ? 1 : scale;
    for (size_t i = 0; i < 3; i++)
        packed = packed << 8 | (uint32_t)lround(fmin(fmax(color_component(color, i) * scale, 0), 255));
    return packed;
}

static uint32_t take_color(json_t *entity)
{
    json_t *color = get(entity, "color");

    if (!json_is_object(color) && !json_is_array(color))
        return CMB_LAMP_WHITE;
    uint32_t packed = cmb_color_from_json(color);
    bool exact = color_component(color, 3) == 1;

    for (size_t i = 0; i < 3; i++)
        exact &= color_component(color, i) == (packed >> (16 - 8 * i) & 0xFF) / 255.0;
    if (exact)
        json_object_del(entity, "color");
    return packed;
}

cmb_condition cmb_take_enable_condition(cmb_behavior_reader *reader, json_t *object, const char *key)
{
    cmb_condition condition = condition_from_json(reader, get_typed(reader, object, key, JSON_OBJECT));

    condition.and_previous = false;
    return condition;
}

static void read_lamp_colors(cmb_behavior_reader *reader, json_t *behavior, cmb_lamp *lamp)
{
    int32_t mode = take_integer(reader, behavior, "color_mode", 0);

    if (mode < 0 || mode > 2)
        cmb_behavior_complain(reader, "color_mode", "0, 1 or 2");
    lamp->color_mode = mode == 1 ? CMB_COLORS_COMPONENTS : mode == 2 ? CMB_COLORS_PACKED : CMB_COLORS_MAPPED;
    if (lamp->color_mode == CMB_COLORS_COMPONENTS) {
        lamp->color_signals[0] = take_signal_or(reader, behavior, "red_signal", "signal-red");
        lamp->color_signals[1] = take_signal_or(reader, behavior, "green_signal", "signal-green");
        lamp->color_signals[2] = take_signal_or(reader, behavior, "blue_signal", "signal-blue");
    } else if (lamp->color_mode == CMB_COLORS_PACKED) {
        lamp->color_signals[0] = take_signal_or(reader, behavior, "rgb_signal", "signal-white");
    }
}

static cmb_lamp read_lamp(cmb_behavior_reader *reader, json_t *entity, json_t *behavior)
{
    bool always_obeys = cmb_circuit_era(reader->circuit) != CMB_ERA_2_0;
    cmb_lamp lamp = {.condition = cmb_take_enable_condition(reader, behavior, "circuit_condition")};

    lamp.condition.left.wires = lamp.condition.right.wires = take_wires(reader, behavior, "input_networks");
    lamp.conditional = take_flag(reader, behavior, "circuit_enable_disable", always_obeys);
    lamp.conditional = take_flag(reader, behavior, "circuit_enabled", lamp.conditional);
    lamp.always_on = take_flag(reader, entity, "always_on", false);
    lamp.color = take_color(entity);
    if (take_flag(reader, behavior, "use_colors", false))
        read_lamp_colors(reader, behavior, &lamp);
    return lamp;
}

/* One of a display panel's `parameters`. */
static cmb_message message_from_json(cmb_behavior_reader *reader, json_t *message)
{
    cmb_message result = {.condition = cmb_take_enable_condition(reader, message, "condition")};

    result.icon = take_signal(reader, message, "icon");
    result.text = take_string(reader, message, "text");
    return result;
}

static cmb_panel read_panel(cmb_behavior_reader *reader, json_t *entity, json_t *behavior)
{
    json_t *list = get_typed(reader, behavior, "parameters", JSON_ARRAY);
    cmb_message *messages = cmb_arena_alloc(&reader->arena, json_array_size(list), sizeof *messages);
    cmb_panel panel = {.messages = {messages, json_array_size(list)}};
    cmb_wire_mask wires = take_wires(reader, behavior, "input_networks");

    for (size_t i = 0; i < panel.messages.count; i++) {
        messages[i] = message_from_json(reader, json_array_get(list, i));
        messages[i].condition.left.wires = messages[i].condition.right.wires = wires;
    }
    panel.fixed.icon = take_signal(reader, entity, "icon");
    panel.fixed.text = take_string(reader, entity, "text");
    return panel;
}

cmb_settings cmb_parameters_from_json(cmb_behavior_reader *reader, cmb_kind kind, json_t *parameters)
{
    cmb_settings settings = {.kind = kind};

    if (kind == CMB_DECIDER)
        settings.decider = read_decider(reader, parameters);
    else if (kind == CMB_SELECTOR)
        settings.selector = read_selector(reader, parameters);
    else if (cmb_kind_is_source(kind))
        settings.constant = read_constant(reader, parameters);
    else
        read_plain_form(reader, parameters, &settings);
    return settings;
}

const cmb_settings *cmb_settings_from_json(cmb_behavior_reader *reader, cmb_kind kind, json_t *entity)
{
    json_t *behavior = get_typed(reader, entity, "control_behavior", JSON_OBJECT);
    const char *key = cmb_kinds[kind].parameters;
    cmb_settings settings = {.kind = kind};

    if (cmb_kind_has(kind, CMB_COUNTED))
        settings = cmb_parameters_from_json(reader, kind,
                                            key ? get_typed(reader, behavior, key, JSON_OBJECT) : behavior);
    else if (kind == CMB_CHEST)
        settings.constant.on = true;
    else if (kind == CMB_LAMP)
        settings.lamp = read_lamp(reader, entity, behavior);
    else if (kind == CMB_PANEL)
        settings.panel = read_panel(reader, entity, behavior);
    if (cmb_kind_has(kind, CMB_MOMENTARY))
        settings.constant.on = false; /* it is built unpressed */
    return cmb_circuit_settings(reader->circuit, &settings);
}
