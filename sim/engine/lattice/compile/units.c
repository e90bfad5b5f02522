/* Arithmetic and decider combinators as gates. */
#include "engine/lattice/compile/units.h"

#include <string.h>

cmb_number cmb_amounts_get(const cmb_amounts *amounts, cmb_signal signal)
{
    size_t at = CMB_SIGNAL_POSITION(amounts, signal);

    return at < amounts->count && amounts->items[at].signal == signal ? amounts->items[at].value
                                                                      : (cmb_number){0};
}

cmb_number *cmb_amounts_entry(cmb_amounts *amounts, cmb_signal signal)
{
    size_t at = CMB_SIGNAL_POSITION(amounts, signal);

    if (at == amounts->count || amounts->items[at].signal != signal) {
        CMB_RESERVE(*amounts, amounts->count + 1);
        memmove(amounts->items + at + 1, amounts->items + at, (amounts->count++ - at) * sizeof(cmb_amount));
        amounts->items[at] = (cmb_amount){.signal = signal};
    }
    return &amounts->items[at].value;
}

void cmb_amounts_add(cmb_gates *graph, cmb_amounts *amounts, cmb_signal signal, cmb_number value)
{
    if (cmb_number_is_zero(value))
        return;
    cmb_number *entry = cmb_amounts_entry(amounts, signal);

    *entry = cmb_number_add(graph, *entry, value);
}

static bool entry_precedes(const cmb_signals *signals, const cmb_entry *a, const cmb_entry *b)
{
    return cmb_signal_precedes(signals, a->signal, b->signal);
}

const uint32_t *cmb_amounts_in_game_order(const cmb_unit_gates *unit, const cmb_amounts *amounts)
{
    cmb_entry *entries = cmb_arena_alloc(&unit->graph->arena, amounts->count, sizeof *entries);
    uint32_t *order = cmb_arena_alloc(&unit->graph->arena, amounts->count, sizeof *order);

    for (size_t i = 0; i < amounts->count; i++)
        entries[i] = (cmb_entry){amounts->items[i].signal, (int32_t)i};
    cmb_entries_sort(entries, amounts->count, entry_precedes, unit->signals);
    for (size_t i = 0; i < amounts->count; i++)
        order[i] = (uint32_t)entries[i].value;
    return order;
}

static cmb_number value_on(const cmb_unit_gates *unit, cmb_signal signal, cmb_wire_mask wires)
{
    switch (wires & CMB_BOTH_WIRES) {
    case CMB_FIRST_WIRE: return cmb_amounts_get(&unit->wires[0], signal);
    case CMB_SECOND_WIRE: return cmb_amounts_get(&unit->wires[1], signal);
    case CMB_BOTH_WIRES: return cmb_amounts_get(&unit->inputs, signal);
    default: return (cmb_number){0};
    }
}

static cmb_bit present_on(const cmb_unit_gates *unit, cmb_signal signal, cmb_wire_mask wires)
{
    return cmb_number_nonzero(unit->graph, value_on(unit, signal, wires));
}

/* `each` is the signal that `each` stands for at the moment, or CMB_SIGNAL_NONE. */
static cmb_number operand_value(const cmb_unit_gates *unit, const cmb_operand *operand, cmb_number constant,
                                cmb_signal each)
{
    if (operand->signal == CMB_SIGNAL_NONE)
        return constant;
    return value_on(unit, operand->signal == CMB_SIGNAL_EACH ? each : operand->signal, operand->wires);
}

static cmb_bit either_visits(const cmb_unit_gates *unit, const cmb_operand *left, const cmb_operand *right,
                             cmb_signal each)
{
    cmb_bit by_left = left->signal == CMB_SIGNAL_EACH ? present_on(unit, each, left->wires) : CMB_FALSE;
    cmb_bit by_right = right->signal == CMB_SIGNAL_EACH ? present_on(unit, each, right->wires) : CMB_FALSE;

    return cmb_gates_or(unit->graph, by_left, by_right);
}

static cmb_number calculate(const cmb_unit_gates *unit, const cmb_arithmetic *settings, cmb_signal each)
{
    return cmb_number_apply(unit->graph, settings->op,
                            operand_value(unit, &settings->left, unit->constants[0], each),
                            operand_value(unit, &settings->right, unit->constants[1], each));
}

void cmb_arithmetic_gates(const cmb_unit_gates *unit, const cmb_arithmetic *settings, cmb_amounts *out)
{
    cmb_gates *graph = unit->graph;
    cmb_signal output = settings->output;

    if (output == CMB_SIGNAL_NONE || cmb_signal_is_quantifier(output) ||
        cmb_signal_is_quantifier(settings->left.signal) || cmb_signal_is_quantifier(settings->right.signal))
        return;
    if (settings->left.signal != CMB_SIGNAL_EACH && settings->right.signal != CMB_SIGNAL_EACH) {
        if (output != CMB_SIGNAL_EACH)
            cmb_amounts_add(graph, out, output, calculate(unit, settings, CMB_SIGNAL_NONE));
        return;
    }
    /* Where an absent signal would give 0 anyway, as in `each + 0`, nothing needs masking. */
    bool needs_mask = !cmb_number_is_zero(calculate(unit, settings, CMB_SIGNAL_NONE));

    CMB_EACH (const cmb_amount, input, unit->inputs) {
        cmb_bit visited =
            needs_mask ? either_visits(unit, &settings->left, &settings->right, input->signal) : CMB_TRUE;

        cmb_amounts_add(graph, out, output == CMB_SIGNAL_EACH ? input->signal : output,
                        cmb_number_mask(graph, visited, calculate(unit, settings, input->signal)));
    }
}

/* Whether a quantifier ranges over the signal, and its comparison with `right` comes out as `wanted`. */
static cmb_bit covered_and(const cmb_unit_gates *unit, const cmb_condition *condition, cmb_signal signal,
                           cmb_number right, bool wanted)
{
    if (signal == condition->right.signal)
        return CMB_FALSE;
    cmb_bit holds = cmb_number_compare(unit->graph, condition->comparator,
                                       value_on(unit, signal, condition->left.wires), right);

    return cmb_gates_and(unit->graph, present_on(unit, signal, condition->left.wires), holds ^ !wanted);
}

static cmb_bit condition_holds(const cmb_unit_gates *unit, const cmb_decider *settings, size_t number,
                               cmb_signal each)
{
    const cmb_condition *condition = &settings->conditions.items[number];

    if (condition->comparator == CMB_CMP_INVALID || cmb_signal_is_quantifier(condition->right.signal))
        return CMB_FALSE;
    cmb_number right = operand_value(unit, &condition->right, unit->constants[number], each);

    if (!cmb_signal_is_quantifier(condition->left.signal))
        return cmb_number_compare(unit->graph, condition->comparator,
                                  operand_value(unit, &condition->left, (cmb_number){0}, each), right);
    bool needs_all = condition->left.signal == CMB_SIGNAL_EVERYTHING;
    cmb_bit decided = CMB_FALSE;

    for (size_t i = 0; i < unit->inputs.count && !unit->graph->overflowed; i++)
        decided = cmb_gates_or(unit->graph, decided,
                               covered_and(unit, condition, unit->inputs.items[i].signal, right, !needs_all));
    return decided ^ needs_all;
}

static cmb_bit conditions_hold(const cmb_unit_gates *unit, const cmb_decider *settings, cmb_signal each)
{
    cmb_bit earlier = CMB_FALSE, group = CMB_FALSE;

    for (size_t i = 0; i < settings->conditions.count; i++) {
        if (i == 0 || !settings->conditions.items[i].and_previous) {
            earlier = cmb_gates_or(unit->graph, earlier, group);
            group = CMB_TRUE;
        }
        group = cmb_gates_and(unit->graph, group, condition_holds(unit, settings, i, each));
    }
    return cmb_gates_or(unit->graph, earlier, group);
}

/* One output of a decider, with its constant. */
typedef struct emitter {
    const cmb_unit_gates *unit;
    const cmb_decider *settings;
    const cmb_decider_output *output;
    cmb_number constant;
    cmb_amounts *out;
} emitter;

static void emit(const emitter *e, cmb_signal signal, cmb_signal copied, cmb_bit when)
{
    cmb_number value = e->output->copy ? value_on(e->unit, copied, e->output->wires) : e->constant;

    cmb_amounts_add(e->unit->graph, e->out, signal, cmb_number_mask(e->unit->graph, when, value));
}

/* `passes` has a bit for each of the unit's inputs. */
static void emit_marked(const emitter *e, const cmb_bit *passes)
{
    const cmb_amounts *inputs = &e->unit->inputs;
    bool first_only = e->output->signal == CMB_SIGNAL_ANYTHING;
    const uint32_t *order = first_only ? cmb_amounts_in_game_order(e->unit, inputs) : NULL;
    cmb_bit open = CMB_TRUE;

    for (size_t n = 0; n < inputs->count; n++) {
        size_t i = first_only ? order[n] : n;
        cmb_signal signal = inputs->items[i].signal;

        emit(e, cmb_signal_is_named(e->output->signal) ? e->output->signal : signal, signal,
             cmb_gates_and(e->unit->graph, open, passes[i]));
        if (first_only)
            open = cmb_gates_and(e->unit->graph, open, cmb_not(passes[i]));
    }
}

static cmb_bit is_candidate(const emitter *e, cmb_signal signal)
{
    const cmb_condition *first = e->settings->conditions.items;
    cmb_bit present = present_on(e->unit, signal, e->output->wires);

    if (e->output->signal != CMB_SIGNAL_ANYTHING || e->settings->era == CMB_ERA_2_0 ||
        e->settings->conditions.count == 0 || !cmb_signal_is_quantifier(first->left.signal))
        return e->output->copy && e->output->signal == CMB_SIGNAL_EVERYTHING ? CMB_TRUE : present;
    cmb_number right = operand_value(e->unit, &first->right, e->unit->constants[0], CMB_SIGNAL_NONE);

    return cmb_gates_and(e->unit->graph, present, covered_and(e->unit, first, signal, right, true));
}

static void emit_once(const emitter *e, cmb_bit when, cmb_bit *passes)
{
    const cmb_decider *settings = e->settings;
    cmb_signal signal = e->output->signal;

    if (cmb_signal_is_named(signal)) {
        bool copies_tested = settings->era == CMB_ERA_0_12 && settings->conditions.count > 0 &&
                             cmb_signal_is_named(settings->conditions.items[0].left.signal);

        emit(e, signal, copies_tested ? settings->conditions.items[0].left.signal : signal, when);
    } else if (cmb_signal_is_quantifier(signal)) {
        for (size_t i = 0; i < e->unit->inputs.count; i++)
            passes[i] = cmb_gates_and(e->unit->graph, when, is_candidate(e, e->unit->inputs.items[i].signal));
        emit_marked(e, passes);
    }
}

/* Marks the inputs that `each` visits and for which the conditions come out as `verdict`. */
static void judge_each(const cmb_unit_gates *unit, const cmb_decider *settings, bool verdict, cmb_bit *passes)
{
    for (size_t i = 0; i < unit->inputs.count; i++) {
        cmb_signal each = unit->inputs.items[i].signal;
        cmb_bit visited = CMB_FALSE;

        CMB_EACH (const cmb_condition, condition, settings->conditions)
            visited = cmb_gates_or(unit->graph, visited,
                                   either_visits(unit, &condition->left, &condition->right, each));
        passes[i] = cmb_gates_and(unit->graph, visited, conditions_hold(unit, settings, each) ^ !verdict);
    }
}

void cmb_decider_gates(const cmb_unit_gates *unit, const cmb_decider *settings, cmb_amounts *out)
{
    CMB_EACH (const cmb_condition, condition, settings->conditions) {
        if (condition->left.signal == CMB_SIGNAL_NONE && settings->era != CMB_ERA_2_0)
            return;
    }
    bool per_signal = cmb_decider_uses_each(settings);
    cmb_bit holds = per_signal ? CMB_FALSE : conditions_hold(unit, settings, CMB_SIGNAL_NONE);
    cmb_bit *passes = cmb_arena_alloc(&unit->graph->arena, unit->inputs.count, sizeof *passes);
    const cmb_number *constant = unit->constants + settings->conditions.count;

    for (int verdict = 1; verdict >= 0; verdict--) {
        const cmb_decider_outputs *outputs = verdict ? &settings->outputs : &settings->else_outputs;

        if (per_signal && outputs->count > 0)
            judge_each(unit, settings, verdict, passes);
        CMB_EACH (const cmb_decider_output, output, *outputs) {
            emitter e = {unit, settings, output, *constant++, out};

            if (!per_signal)
                emit_once(&e, holds ^ !verdict, passes);
            else if (output->signal != CMB_SIGNAL_NONE && output->signal != CMB_SIGNAL_EVERYTHING)
                emit_marked(&e, passes);
        }
    }
}
