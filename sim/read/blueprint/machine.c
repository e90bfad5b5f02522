#include "read/blueprint/machine.h"

#include <string.h>

#include "circuit/entity_facts.h"
#include "circuit/machines.h"
#include "circuit/wiring.h"
#include "read/blueprint/leftovers.h"

#define BEHAVIOR "control_behavior"

_Static_assert(CMB_DUTY_COUNT <= 64, "a set of duties is a bit for each");

bool cmb_can_be_machine(const char *prototype)
{
    cmb_entity_facts facts = cmb_entity_facts_of(prototype, 0);

    return facts.known && (facts.kind == CMB_OTHER || facts.kind == CMB_CHEST);
}

static json_t *inner_object(json_t *object, const char *key, size_t length, bool creates)
{
    char name[64];

    snprintf(name, sizeof name, "%.*s", (int)length, key);
    if (creates && !json_is_object(json_object_get(object, name)))
        json_object_set_new(object, name, json_object());
    return json_object_get(object, name);
}

/* The object that holds a key of the table, which is left as its last part. */
static json_t *owner_of(json_t *entity, const char **key, bool creates)
{
    json_t *object = **key == '/' ? entity : inner_object(entity, BEHAVIOR, strlen(BEHAVIOR), creates);

    *key += **key == '/';
    for (const char *slash; (slash = strchr(*key, '/')) != NULL; *key = slash + 1)
        object = inner_object(object, *key, (size_t)(slash - *key), creates);
    return object;
}

static json_t *get(const json_t *entity, const char *key)
{
    json_t *owner = key ? owner_of((json_t *)entity, &key, false) : NULL;

    return json_object_get(owner, key);
}

static void set(json_t *entity, const char *key, json_t *value)
{
    json_t *owner = owner_of(entity, &key, true);

    json_object_set_new(owner, key, value);
}

static bool is_on(cmb_behavior_reader *reader, const json_t *entity, const cmb_switch *it)
{
    const json_t *value = get(entity, it->key);
    const char *text = json_is_string(value) ? json_string_value(value) : ""; /* as 0.12 wrote flags */
    double number = json_is_number(value) ? json_number_value(value) : it->usual;

    if (json_is_boolean(value) || cmb_is_among(text, "true false"))
        number = json_is_true(value) || text[0] == 't';
    else if (value && !json_is_null(value) && !json_is_number(value))
        cmb_behavior_complain(reader, it->key, it->is_flag ? "true or false" : "a number");
    return !it->key || (number >= 0 && number < 8 && it->on >> (int)number & 1);
}

static bool row_is_on(cmb_behavior_reader *reader, const json_t *entity, const cmb_duty_row *row)
{
    return is_on(reader, entity, &row->when[0]) && is_on(reader, entity, &row->when[1]);
}

/* Other tools write 2.0's keys without a version, or under a later one. */
static cmb_duty_rows rows_for(const cmb_circuit *circuit, const char *prototype, const json_t *entity)
{
    cmb_duty_rows own = cmb_duty_rows_of(prototype, circuit->game), both = own;
    unsigned spelled = 0;

    both.games = own.games == CMB_FROM_2_1 && get(entity, "/" BEHAVIOR) ? CMB_IN_2_0 | CMB_FROM_2_1 : 0;
    CMB_EACH_DUTY_ROW(row, both)
    {
        if ((row->games & both.games) != both.games && get(entity, row->when[0].key))
            spelled |= row->games & both.games;
    }
    own.games = spelled == CMB_IN_2_0 ? CMB_IN_2_0 : own.games;
    return own;
}

static cmb_signal usual_signal(cmb_circuit *circuit, const cmb_duty_row *row)
{
    return row->signal ? cmb_signal_parse(&circuit->signals, row->signal) : CMB_SIGNAL_NONE;
}

/* The readers of behavior.h delete what they read, so they get a copy. */
static cmb_condition read_condition(cmb_behavior_reader *reader, const json_t *value)
{
    json_t *holder = json_pack("{so*}", "condition", json_deep_copy(value));
    cmb_condition condition = cmb_take_enable_condition(reader, holder, "condition");

    json_decref(holder);
    condition.left.wires = condition.right.wires = CMB_BOTH_WIRES;
    return condition;
}

static cmb_duty read_duty(cmb_behavior_reader *reader, const json_t *entity, const cmb_duty_row *row)
{
    const json_t *value = get(entity, row->key);
    cmb_duty duty = {.id = row->duty, .types = row->types, .slots = (uint32_t)row->slots};

    duty.condition = read_condition(reader, cmb_duties[row->duty].role == CMB_ROLE_TESTS ? value : NULL);
    if (row->duty == CMB_DUTY_PITCH) {
        duty.signal = read_condition(reader, get(entity, "circuit_condition")).left.signal;
    } else if (cmb_duties[row->duty].role != CMB_ROLE_TESTS) {
        duty.signal = value ? cmb_signal_from_json(reader, value) : usual_signal(reader->circuit, row);
    } else if (!value && row->signal) {
        duty.condition.left.signal = usual_signal(reader->circuit, row);
        duty.condition.comparator = cmb_duties[row->duty].least < 0 ? CMB_CMP_LT : CMB_CMP_GT;
    }
    return duty;
}

static cmb_wire_mask read_wires(const json_t *entity, const char *key)
{
    return cmb_selected_wires(json_object_get(entity, BEHAVIOR), key);
}

cmb_settings cmb_machine_from_json(cmb_behavior_reader *reader, const char *prototype, const json_t *entity)
{
    cmb_machine machine = {.prototype = prototype,
                           .reads = read_wires(entity, "input_networks"),
                           .emits = read_wires(entity, "output_networks")};
    CMB_LIST(cmb_duty) duties = {0};

    CMB_EACH_DUTY_ROW(row, rows_for(reader->circuit, prototype, entity))
    {
        if (!row_is_on(reader, entity, row) ||
            (duties.count && duties.items[duties.count - 1].id == row->duty))
            continue;
        cmb_duty duty = read_duty(reader, entity, row);
        bool is_list = cmb_duties[row->duty].role == CMB_ROLE_PICKS;
        const json_t *list = is_list ? get(entity, row->key) : NULL;

        machine.ignores_own |= row->ignores_own;
        if (!is_list)
            CMB_PUSH(duties, duty);
        for (size_t i = 0; i < json_array_size(list); i++) {
            const char *name = json_string_value(json_object_get(json_array_get(list, i), "name"));

            duty.condition = read_condition(reader, json_object_get(json_array_get(list, i), "condition"));
            duty.text = cmb_arena_strdup(&reader->arena, name ? name : "");
            CMB_PUSH(duties, duty);
        }
    }
    machine.duties.items = cmb_arena_copy(&reader->arena, duties.items, duties.count, sizeof(cmb_duty));
    machine.duties.count = duties.count;
    free(duties.items);
    return (cmb_settings){.kind = CMB_MACHINE, .machine = machine};
}

static void put_switch(json_t *entity, const cmb_switch *it, int value)
{
    if (it->key)
        set(entity, it->key, it->is_flag ? json_boolean(value) : json_integer(value));
}

/* The value of the row's key for the machine's duties of that row. */
static json_t *duty_to_json(const cmb_circuit *circuit, const cmb_machine *machine, const cmb_duty_row *row)
{
    cmb_behavior_writer writer = {&circuit->signals, cmb_circuit_era(circuit), false};
    const cmb_duty *first = cmb_machine_duty(machine, row->duty);

    if (!first)
        return NULL;
    if (cmb_duties[row->duty].role == CMB_ROLE_TESTS)
        return cmb_enable_condition_to_json(&writer, &first->condition);
    if (cmb_duties[row->duty].role != CMB_ROLE_PICKS)
        return first->signal ? cmb_signal_to_json(&writer, first->signal) : json_object();
    json_t *list = json_array();

    CMB_EACH (const cmb_duty, duty, machine->duties) {
        if (duty->id == row->duty)
            json_array_append_new(list, json_pack("{soss}", "condition",
                                                  cmb_enable_condition_to_json(&writer, &duty->condition),
                                                  "name", duty->text));
    }
    return list;
}

static void put_duty(cmb_behavior_reader *reader, const cmb_machine *machine, const cmb_duty_row *row,
                     json_t *entity)
{
    cmb_machine before = cmb_machine_from_json(reader, machine->prototype, entity).machine;

    for (size_t i = 0; i < CMB_COUNT(row->when) && !cmb_machine_duty(&before, row->duty); i++) {
        if (!is_on(reader, entity, &row->when[i]))
            put_switch(entity, &row->when[i], __builtin_ctz(row->when[i].on));
    }
    if (!row->key)
        return;
    cmb_machine switched = cmb_machine_from_json(reader, machine->prototype, entity).machine;
    json_t *wanted = duty_to_json(reader->circuit, machine, row),
           *present = duty_to_json(reader->circuit, &switched, row);

    if (!json_equal(wanted, present))
        set(entity, row->key, json_incref(wanted));
    json_decref(wanted);
    json_decref(present);
}

static void put_wires(json_t *entity, const char *key, cmb_wire_mask wires)
{
    if (read_wires(entity, key) != wires)
        set(entity, key,
            json_pack("{sbsb}", "red", (int)(wires & CMB_FIRST_WIRE), "green",
                      (int)(wires & CMB_SECOND_WIRE)));
}

void cmb_machine_add_to_json(cmb_circuit *circuit, const cmb_machine *machine, uint64_t unwanted,
                             json_t *entity)
{
    cmb_behavior_reader reader = {.circuit = circuit};
    cmb_duty_rows rows = rows_for(circuit, machine->prototype, entity);

    /* Off before on, since duties may share a key. */
    CMB_EACH_DUTY_ROW(row, rows)
    {
        bool is_empty_list =
            cmb_duties[row->duty].role == CMB_ROLE_PICKS && !json_array_size(get(entity, row->key));

        if (unwanted >> row->duty & 1 && !cmb_machine_duty(machine, row->duty) && !is_empty_list &&
            row_is_on(&reader, entity, row))
            put_switch(entity, &row->when[0], row->when[0].off);
    }
    CMB_EACH_DUTY_ROW(row, rows)
    {
        if (cmb_machine_duty(machine, row->duty))
            put_duty(&reader, machine, row, entity);
    }
    put_wires(entity, "input_networks", machine->reads);
    put_wires(entity, "output_networks", machine->emits);
    cmb_behavior_reader_free(&reader);
}

void cmb_machine_to_json(cmb_circuit *circuit, const cmb_machine *machine, json_t *entity)
{
    cmb_machine_add_to_json(circuit, machine, UINT64_MAX, entity);
}

/* Deletes the keys that `written` has with the same value. */
static void subtract(json_t *object, json_t *written)
{
    const char *key;
    json_t *value;

    json_object_foreach (written, key, value) {
        json_t *own = json_object_get(object, key);

        if (json_equal(own, value))
            json_object_del(object, key);
        else if (cmb_is_among(key, BEHAVIOR " *parameters"))
            subtract(own, value);
    }
}

/* Takes the keys. */
static void keep_as_extra(cmb_circuit *circuit, cmb_unit *unit, json_t *keys)
{
    unit->extra = cmb_extra_of(circuit, keys);
    json_decref(keys);
}

static bool does_more_than_a_chest(const cmb_machine *machine)
{
    return machine->duties.count > (cmb_machine_duty(machine, CMB_DUTY_CONTENTS) != NULL);
}

void cmb_unit_to_machine(cmb_behavior_reader *reader, cmb_unit *unit)
{
    bool has_settings = unit->extra && (strstr(unit->extra, BEHAVIOR) || strstr(unit->extra, "parameters"));
    bool is_chest = unit->settings->kind == CMB_CHEST;

    if ((is_chest ? !has_settings || unit->held || unit->settings->constant.total.count
                  : unit->settings->kind != CMB_OTHER) ||
        !cmb_can_be_machine(unit->prototype))
        return;
    json_t *keys = has_settings ? json_loads(unit->extra, 0, NULL) : NULL;
    cmb_settings settings = cmb_machine_from_json(reader, unit->prototype, keys);

    if (!is_chest || does_more_than_a_chest(&settings.machine)) {
        for (int side = 0; side < 2; side++) {
            unit->in[side] = (unit->in[side].wire == CMB_NONE ? unit->out : unit->in)[side];
            unit->out[side] = CMB_NO_PORT;
        }
        unit->settings = cmb_circuit_settings(reader->circuit, &settings);
    }
    if (unit->settings->kind == CMB_MACHINE && json_is_object(keys)) {
        json_t *written = json_object();

        cmb_machine_to_json(reader->circuit, &settings.machine, written);
        subtract(keys, written);
        json_decref(written);
        keep_as_extra(reader->circuit, unit, json_incref(keys));
    }
    json_decref(keys);
}

void cmb_unit_from_machine(cmb_circuit *circuit, cmb_unit *unit)
{
    if (unit->settings->kind != CMB_MACHINE)
        return;
    json_t *keys = unit->extra ? json_loads(unit->extra, 0, NULL) : NULL;
    cmb_settings plain = {.kind = cmb_entity_facts_of(unit->prototype, 0).kind == CMB_CHEST ? CMB_CHEST
                                                                                            : CMB_OTHER};

    if (!json_is_object(keys)) {
        json_decref(keys);
        keys = json_object();
    }
    cmb_machine_to_json(circuit, &unit->settings->machine, keys);
    keep_as_extra(circuit, unit, keys);
    plain.constant.on = plain.kind == CMB_CHEST;
    unit->settings = cmb_circuit_settings(circuit, &plain);
    cmb_chest_sort_ports(circuit, unit);
}
