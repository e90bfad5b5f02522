#include "support/random_circuit.h"

#include "circuit/entity_facts.h"
#include "read/blueprint/machine.h"
#include "run/stimulus.h"

uint32_t rng_below(rng *random, uint32_t bound)
{
    random->state += 0x9E3779B97F4A7C15u;
    return (uint32_t)(cmb_hash_mix(random->state) % bound);
}

bool rng_chance(rng *random, uint32_t percent)
{
    return rng_below(random, 100) < percent;
}

typedef struct maker {
    rng *random;
    const circuit_shape *shape;
    cmb_circuit *circuit;
} maker;

static int32_t value(maker *m)
{
    static const int32_t edges[] = {INT32_MIN, INT32_MAX, INT32_MIN + 1, 65536, -65536, 255, 31,
                                    32,        33,        -1000003};

    if (!m->shape->wide_values || rng_chance(m->random, 70))
        return (int32_t)rng_below(m->random, 8) - 3;
    return rng_chance(m->random, 70) ? edges[rng_below(m->random, CMB_COUNT(edges))]
                                     : (int32_t)rng_below(m->random, UINT32_MAX);
}

/* Interned out of the game's order, so that an engine which confuses the two is caught. */
static cmb_signal named(maker *m)
{
    static const char *const names[] = {"C", "A", "iron-plate", "B", "water", "wooden-chest", "signal-red"};
    uint32_t number = rng_below(m->random, m->shape->most_signals);
    char *name = number < CMB_COUNT(names) ? cmb_strdup(names[number]) : cmb_format("made-up-%u", number);
    cmb_signal signal = cmb_signal_parse(&m->circuit->signals, name);

    free(name);
    return m->shape->selectors && rng_chance(m->random, 15)
               ? cmb_signal_with_quality(signal, rng_below(m->random, 5))
               : signal;
}

static cmb_signal quantifier(maker *m)
{
    return rng_chance(m->random, 50) ? CMB_SIGNAL_ANYTHING : CMB_SIGNAL_EVERYTHING;
}

/* The chances are of `each`, and of `anything` or `everything`; a little of all comes up regardless. */
static cmb_signal any_signal(maker *m, uint32_t each, uint32_t quantified)
{
    if (rng_chance(m->random, 2))
        return rng_below(m->random, 4) << CMB_QUALITY_BITS;
    return rng_chance(m->random, each)         ? CMB_SIGNAL_EACH
           : rng_chance(m->random, quantified) ? quantifier(m)
                                               : named(m);
}

static cmb_wire_mask wires(maker *m)
{
    return rng_chance(m->random, 65)  ? CMB_BOTH_WIRES
           : rng_chance(m->random, 8) ? 0
                                      : 1 + rng_below(m->random, 2);
}

static cmb_operand operand(maker *m, uint32_t constant, uint32_t each, uint32_t quantified)
{
    cmb_operand result = {CMB_SIGNAL_NONE, 0, CMB_BOTH_WIRES};

    if (rng_chance(m->random, constant))
        result.constant = value(m);
    else if ((result.signal = any_signal(m, each, quantified)) != CMB_SIGNAL_NONE)
        result.wires = wires(m);
    return result;
}

static cmb_condition condition(maker *m, uint32_t each)
{
    cmb_condition result = {.left = operand(m, 0, each, 20)};

    result.right = operand(m, 60, each / 3, 0);
    result.comparator = (cmb_comparator)rng_below(m->random, CMB_CMP_INVALID + rng_chance(m->random, 3));
    return result;
}

static cmb_arithmetic arithmetic(maker *m)
{
    uint32_t each = rng_chance(m->random, 30) ? 75 : 0;
    cmb_arithmetic unit = {.left = operand(m, 10, each, 0)};

    unit.right = operand(m, 50, each / 2, 0);
    unit.op = (cmb_op)rng_below(m->random,
                                rng_chance(m->random, 30) ? 2 : CMB_OP_INVALID + rng_chance(m->random, 5));
    unit.output = any_signal(m, each, 0);
    return unit;
}

static const cmb_settings *decider(maker *m)
{
    cmb_condition conditions[4];
    cmb_decider_output outputs[5];
    cmb_decider unit = {.era =
                            rng_chance(m->random, 70) ? CMB_ERA_2_0 : (cmb_era)(1 + rng_below(m->random, 2))};
    uint32_t each = rng_chance(m->random, 30) ? 75 : 0;
    bool lists = unit.era == CMB_ERA_2_0 && rng_chance(m->random, 50);

    unit.conditions.count = lists ? rng_below(m->random, 5) : 1;
    unit.outputs.count = lists ? 1 + rng_below(m->random, 3) : 1;
    unit.else_outputs.count = lists ? rng_below(m->random, 3) : 0;
    for (size_t i = 0; i < unit.conditions.count; i++) {
        conditions[i] = condition(m, each);
        conditions[i].and_previous = i > 0 && rng_chance(m->random, 50);
    }
    for (size_t i = 0; i < unit.outputs.count + unit.else_outputs.count; i++) {
        outputs[i].signal = any_signal(m, each * 2 / 3, 25);
        outputs[i].copy = rng_chance(m->random, 50);
        outputs[i].constant = outputs[i].copy || rng_chance(m->random, 50) ? 1 : value(m);
        outputs[i].wires = wires(m);
    }
    unit.conditions.items = conditions;
    unit.outputs.items = outputs;
    unit.else_outputs.items = outputs + unit.outputs.count;
    return cmb_circuit_settings(m->circuit, &(cmb_settings){.kind = CMB_DECIDER, .decider = unit});
}

static cmb_selector selector(maker *m)
{
    cmb_selector unit = {0};

    do
        unit.mode = rng_chance(m->random, 30) ? CMB_SELECT_INDEX
                                              : (cmb_selector_mode)rng_below(m->random, CMB_SELECT_INVALID);
    while (!m->shape->tick_selectors && (unit.mode == CMB_SELECT_TIME || unit.mode == CMB_SELECT_RANDOM));
    bool indexes = unit.mode == CMB_SELECT_INDEX, filters = unit.mode == CMB_SELECT_QUALITY_FILTER;
    bool transfers = unit.mode == CMB_SELECT_QUALITY_TRANSFER;

    unit.highest = (indexes || unit.mode == CMB_SELECT_QUALITY_SELECT) && rng_chance(m->random, 50);
    if (indexes || filters)
        unit.comparator =
            rng_chance(m->random, 50) ? CMB_CMP_EQ : (cmb_comparator)rng_below(m->random, CMB_CMP_INVALID);
    if ((indexes || transfers) && rng_chance(m->random, 40))
        unit.input = named(m);
    else if (indexes || unit.mode == CMB_SELECT_RANDOM)
        unit.number = (int32_t)rng_below(m->random, 4);
    else if (filters || transfers)
        unit.quality = rng_below(m->random, 5);
    unit.quality_from_input = transfers && unit.input;
    for (int i = 0; i < (unit.mode == CMB_SELECT_TIME ? 3 : transfers || unit.mode == CMB_SELECT_COUNT); i++)
        unit.outputs[i] = transfers && rng_chance(m->random, 60) ? CMB_SIGNAL_EACH : named(m);
    return unit;
}

static const cmb_settings *source(maker *m, cmb_kind kind)
{
    size_t count = 1 + rng_below(m->random, m->shape->most_signals);
    cmb_slot *slots = cmb_alloc(count, sizeof *slots);
    cmb_section section = {.slots = {slots, count}, .multiplier = 1, .active = true};
    cmb_settings settings = {.kind = kind, .constant = {.sections = {&section, 1}}};

    for (size_t i = 0; i < count; i++) {
        slots[i] = (cmb_slot){.signal = named(m), .index = (int32_t)i + 1};
        slots[i].count = value(m);
    }
    settings.constant.on = rng_chance(m->random, kind == CMB_BUTTON ? 20 : 90);
    const cmb_settings *interned = cmb_circuit_settings(m->circuit, &settings);

    free(slots);
    return interned;
}

const cmb_settings *random_machine(rng *random, const circuit_shape *shape, cmb_circuit *circuit,
                                   const char *prototype)
{
    static const char *const names[] = {"inserter",
                                        "fast-inserter",
                                        "transport-belt",
                                        "pump",
                                        "storage-tank",
                                        "train-stop",
                                        "accumulator",
                                        "power-switch",
                                        "rail-signal",
                                        "stone-wall",
                                        "programmable-speaker",
                                        "roboport",
                                        "electric-mining-drill",
                                        "assembling-machine-2",
                                        "assembling-machine-3",
                                        "splitter",
                                        "gun-turret",
                                        "asteroid-collector",
                                        "cargo-landing-pad",
                                        "space-platform-hub",
                                        "lab",
                                        "agricultural-tower"};
    maker m = {random, shape, circuit};
    cmb_duty duties[CMB_DUTY_COUNT];
    cmb_machine machine = {prototype, {duties, 0}, CMB_BOTH_WIRES, .emits = CMB_BOTH_WIRES};
    cmb_behavior_reader reader = {.circuit = circuit};
    json_t *keys = json_object();

    while (!machine.prototype ||
           cmb_entity_facts_of(machine.prototype, 0).wired_since > cmb_game_or_latest(circuit->game))
        machine.prototype = names[rng_below(random, CMB_COUNT(names))];
    CMB_EACH_DUTY_ROW(row, cmb_duty_rows_of(machine.prototype, circuit->game))
    {
        if (rng_chance(random, 40))
            continue;
        cmb_duty *duty = &duties[machine.duties.count++];

        *duty = (cmb_duty){.id = row->duty, .signal = named(&m), .text = "automation"};
        duty->condition = condition(&m, 0);
    }
    if (circuit->game == 0)
        machine.reads = wires(&m);
    cmb_machine_to_json(circuit, &machine, keys);
    cmb_settings settings = cmb_machine_from_json(&reader, machine.prototype, keys);
    const cmb_settings *interned = cmb_circuit_settings(circuit, &settings);

    json_decref(keys);
    cmb_behavior_reader_free(&reader);
    return interned;
}

bool supply_at_random(cmb_sim *sim, rng *random, cmb_site site)
{
    maker m = {random, &(circuit_shape){.most_signals = 7}, sim->world.circuit};
    cmb_stimulus stimulus = {site.unit, named(&m), .tick = sim->tick};

    stimulus.tick += rng_below(random, 6);
    stimulus.value = (int32_t)rng_below(random, 5);
    stimulus.is_pulse = rng_chance(random, 25);
    return cmb_sim_supply(sim, stimulus, site.x, site.y, NULL);
}

const cmb_settings *random_settings(rng *random, const circuit_shape *shape, cmb_circuit *circuit,
                                    cmb_kind kind)
{
    maker m = {random, shape, circuit};
    cmb_settings settings = {.kind = kind};
    cmb_message messages[2] = {{.text = "first"}, {.text = "second"}};

    if (kind == CMB_DECIDER)
        return decider(&m);
    if (kind == CMB_MACHINE)
        return random_machine(random, shape, circuit, NULL);
    if (cmb_kind_is_source(kind))
        return source(&m, kind);
    if (kind == CMB_ARITHMETIC) {
        settings.arithmetic = arithmetic(&m);
    } else if (kind == CMB_SELECTOR) {
        settings.selector = selector(&m);
    } else if (kind == CMB_LAMP) {
        settings.lamp = (cmb_lamp){.condition = condition(&m, 0), .color = CMB_LAMP_WHITE};
        settings.lamp.conditional = rng_chance(random, 90);
    } else if (kind == CMB_PANEL) {
        messages[0].condition = condition(&m, 0);
        messages[1].condition = condition(&m, 0);
        settings.panel = (cmb_panel){.messages = {messages, 2}};
    }
    return cmb_circuit_settings(circuit, &settings);
}

static void connect(maker *m, cmb_port ports[2])
{
    int reach = m->shape->largest_offset;

    for (int side = 0; side < 2; side++) {
        if (rng_chance(m->random, side ? 50 : 10))
            continue;
        ports[side].wire = rng_below(m->random, (uint32_t)m->circuit->wires.count);
        if (rng_chance(m->random, 50)) {
            ports[side].dx = (int32_t)rng_below(m->random, (uint32_t)(2 * reach + 1)) - reach;
            ports[side].dy = (int32_t)rng_below(m->random, (uint32_t)(2 * reach + 1)) - reach;
        }
    }
}

void add_random_machines(rng *random, const circuit_shape *shape, cmb_circuit *circuit)
{
    maker m = {random, shape, circuit};

    for (uint32_t left = 2 + rng_below(random, 4); left > 0; left--) {
        cmb_unit *unit = cmb_circuit_add_unit(circuit, random_machine(random, shape, circuit, NULL), 0);

        unit->prototype = unit->settings->machine.prototype;
        connect(&m, unit->in);
    }
}

static void add_stop(maker *m)
{
    cmb_stop stop = {.wire = rng_below(m->random, (uint32_t)m->circuit->wires.count)};

    stop.signal = named(m);
    stop.comparator = rng_chance(m->random, 50) ? CMB_CMP_GT : CMB_CMP_EQ;
    stop.constant = 1 + (int32_t)rng_below(m->random, 20);
    stop.outside = m->circuit->wires.items[stop.wire].scope == CMB_LOCAL && rng_chance(m->random, 30);
    CMB_PUSH(m->circuit->stops, stop);
}

cmb_circuit *random_circuit(rng *random, const circuit_shape *shape)
{
    static const cmb_kind kinds[] = {
        CMB_ARITHMETIC, CMB_ARITHMETIC, CMB_ARITHMETIC, CMB_ARITHMETIC, CMB_ARITHMETIC, CMB_ARITHMETIC,
        CMB_DECIDER,    CMB_DECIDER,    CMB_DECIDER,    CMB_DECIDER,    CMB_DECIDER,    CMB_CONSTANT,
        CMB_BUTTON,     CMB_LAMP,       CMB_PANEL,      CMB_POLE,       CMB_SELECTOR,   CMB_SELECTOR,
    };
    maker m = {random, shape, cmb_circuit_new()};

    for (uint32_t left = 1 + rng_below(random, shape->most_wires); left > 0; left--)
        cmb_circuit_add_wire(
            m.circuit, NULL,
            shape->shared_wires && rng_chance(random, 20) ? (cmb_scope)(1 + rng_below(random, 3)) : CMB_LOCAL,
            CMB_UNCOLORED);
    for (uint32_t i = 0, count = 2 + rng_below(random, shape->most_units - 1); i < count; i++) {
        cmb_kind kind =
            i == 0 ? CMB_CONSTANT : kinds[rng_below(random, CMB_COUNT(kinds) - (shape->selectors ? 0 : 2))];
        cmb_unit *unit = cmb_circuit_add_unit(m.circuit, random_settings(random, shape, m.circuit, kind), 0);

        if (!cmb_kind_is_source(kind))
            connect(&m, unit->in);
        if (cmb_kind_is_source(kind) || cmb_kind_is_combinator(kind))
            connect(&m, unit->out);
    }
    if (shape->machines)
        add_random_machines(random, shape, m.circuit);
    if (shape->stops && rng_chance(random, 50))
        add_stop(&m);
    return m.circuit;
}
