#include "circuit/evaluate.h"

/* One signal as a wildcard meets it: its value on each input wire. */
typedef struct cmb_reading {
    cmb_signal signal;
    int32_t on_wire[2];
} cmb_reading;

typedef struct evaluation {
    cmb_evaluator *scratch;
    const cmb_inputs *inputs;
    bool has_readings;
} evaluation;

/* Lists the signals of both wires. Units without wildcards never pay for this. */
static void take_readings(evaluation *e)
{
    const cmb_set *first = e->inputs->wires[0], *second = e->inputs->wires[1];

    if (e->has_readings)
        return;
    e->has_readings = true;
    e->scratch->readings.count = 0;
    for (size_t i = 0, j = 0; i < first->count || j < second->count;) {
        cmb_signal a = i < first->count ? first->items[i].signal : UINT32_MAX;
        cmb_signal b = j < second->count ? second->items[j].signal : UINT32_MAX;
        cmb_reading reading = {CMB_MIN(a, b),
                               {a <= b ? first->items[i++].value : 0, b <= a ? second->items[j++].value : 0}};

        CMB_PUSH(e->scratch->readings, reading);
    }
}

static int32_t value_on(const cmb_reading *reading, cmb_wire_mask wires)
{
    return cmb_add(wires & CMB_FIRST_WIRE ? reading->on_wire[0] : 0,
                   wires & CMB_SECOND_WIRE ? reading->on_wire[1] : 0);
}

/* `each` is the signal that `each` stands for at the moment, or NULL. */
static int32_t operand_value(const evaluation *e, const cmb_operand *operand, const cmb_reading *each)
{
    if (operand->signal == CMB_SIGNAL_NONE)
        return operand->constant;
    if (operand->signal == CMB_SIGNAL_EACH)
        return each ? value_on(each, operand->wires) : 0;
    return cmb_inputs_get(e->inputs, operand->wires, operand->signal);
}

static bool visits(const cmb_operand *operand, const cmb_reading *reading)
{
    return operand->signal == CMB_SIGNAL_EACH && value_on(reading, operand->wires) != 0;
}

static void evaluate_arithmetic(evaluation *e, const cmb_arithmetic *unit, cmb_set *out)
{
    if (unit->output == CMB_SIGNAL_NONE || cmb_signal_is_quantifier(unit->output) ||
        cmb_signal_is_quantifier(unit->left.signal) || cmb_signal_is_quantifier(unit->right.signal))
        return;
    int32_t left = operand_value(e, &unit->left, NULL), right = operand_value(e, &unit->right, NULL);
    bool left_each = unit->left.signal == CMB_SIGNAL_EACH, right_each = unit->right.signal == CMB_SIGNAL_EACH;

    if (!left_each && !right_each) {
        if (unit->output != CMB_SIGNAL_EACH)
            cmb_set_add(out, unit->output, cmb_op_apply(unit->op, left, right));
        return;
    }
    take_readings(e);
    CMB_EACH (const cmb_reading, reading, e->scratch->readings) {
        if (!visits(&unit->left, reading) && !visits(&unit->right, reading))
            continue;
        int32_t result = cmb_op_apply(unit->op, left_each ? value_on(reading, unit->left.wires) : left,
                                      right_each ? value_on(reading, unit->right.wires) : right);
        cmb_set_add(out, unit->output == CMB_SIGNAL_EACH ? reading->signal : unit->output, result);
    }
}

/* `anything` and `everything` range over the signals present, less the one they are compared with. */
static bool quantifier_covers(const cmb_condition *condition, const cmb_reading *reading)
{
    return value_on(reading, condition->left.wires) != 0 && reading->signal != condition->right.signal;
}

static bool condition_holds(evaluation *e, const cmb_condition *condition, const cmb_reading *each)
{
    if (condition->comparator == CMB_CMP_INVALID || cmb_signal_is_quantifier(condition->right.signal))
        return false;
    int32_t right = operand_value(e, &condition->right, each);

    if (!cmb_signal_is_quantifier(condition->left.signal))
        return cmb_compare(condition->comparator,
                           condition->left.signal ? operand_value(e, &condition->left, each) : 0, right);
    bool needs_all = condition->left.signal == CMB_SIGNAL_EVERYTHING;

    take_readings(e);
    CMB_EACH (const cmb_reading, reading, e->scratch->readings) {
        if (quantifier_covers(condition, reading) &&
            cmb_compare(condition->comparator, value_on(reading, condition->left.wires), right) != needs_all)
            return !needs_all;
    }
    return needs_all;
}

/* AND binds tighter than OR. For a signal of `each`, the other conditions were judged once, into `verdicts`.
 */
static bool conditions_hold(evaluation *e, const cmb_decider *unit, const cmb_reading *each)
{
    bool group = false;

    for (size_t i = 0; i < unit->conditions.count; i++) {
        const cmb_condition *condition = &unit->conditions.items[i];

        if (i == 0 || !condition->and_previous) {
            if (group)
                return true;
            group = true;
        }
        group = group && (!each || cmb_condition_uses_each(condition) ? condition_holds(e, condition, each)
                                                                      : e->scratch->verdicts.items[i]);
    }
    return group;
}

static bool decider_visits(const cmb_decider *unit, const cmb_reading *reading)
{
    CMB_EACH (const cmb_condition, condition, unit->conditions) {
        if (visits(&condition->left, reading) || visits(&condition->right, reading))
            return true;
    }
    return false;
}

static int32_t output_value(const cmb_decider_output *output, const cmb_reading *reading)
{
    return output->copy ? value_on(reading, output->wires) : output->constant;
}

/* Whether a wildcard output may emit this signal, in a decider without `each`. */
static bool is_candidate(evaluation *e, const cmb_decider *unit, const cmb_decider_output *output,
                         const cmb_reading *reading)
{
    const cmb_condition *first = unit->conditions.items;

    if (value_on(reading, output->wires) == 0)
        return false;
    if (output->signal != CMB_SIGNAL_ANYTHING || unit->era == CMB_ERA_2_0 || unit->conditions.count == 0 ||
        !cmb_signal_is_quantifier(first->left.signal))
        return true;
    /* Up to 1.1, `anything` comes out as a signal that met the condition. */
    return quantifier_covers(first, reading) &&
           cmb_compare(first->comparator, value_on(reading, first->left.wires),
                       operand_value(e, &first->right, NULL));
}

/* Emits an output for the readings marked in `passes`. */
static void emit_marked(evaluation *e, const cmb_decider_output *output, cmb_set *out)
{
    cmb_evaluator *scratch = e->scratch;
    const cmb_reading *first = NULL;

    scratch->part.count = 0;
    for (size_t i = 0; i < scratch->readings.count; i++) {
        const cmb_reading *reading = &scratch->readings.items[i];

        if (!scratch->passes.items[i])
            continue;
        if (output->signal != CMB_SIGNAL_ANYTHING)
            cmb_set_add(&scratch->part,
                        cmb_signal_is_named(output->signal) ? output->signal : reading->signal,
                        output_value(output, reading));
        else if (!first || cmb_signal_precedes(scratch->signals, reading->signal, first->signal))
            first = reading;
    }
    if (first)
        cmb_set_add(&scratch->part, first->signal, output_value(output, first));
    cmb_set_add_all(out, &scratch->part);
}

static void emit_per_signal(evaluation *e, const cmb_decider *unit, const cmb_decider_outputs *outputs,
                            bool verdict, cmb_set *out)
{
    if (outputs->count == 0)
        return;
    take_readings(e);
    e->scratch->passes.count = 0;
    CMB_EACH (const cmb_reading, reading, e->scratch->readings)
        CMB_PUSH(e->scratch->passes,
                 decider_visits(unit, reading) && conditions_hold(e, unit, reading) == verdict);
    CMB_EACH (const cmb_decider_output, output, *outputs) {
        if (output->signal != CMB_SIGNAL_NONE && output->signal != CMB_SIGNAL_EVERYTHING)
            emit_marked(e, output, out);
    }
}

static void emit_once(evaluation *e, const cmb_decider *unit, const cmb_decider_output *output, cmb_set *out)
{
    if (cmb_signal_is_named(output->signal)) {
        /* 0.12 copies the count of the condition's signal. */
        bool copies_tested = unit->era == CMB_ERA_0_12 && unit->conditions.count > 0 &&
                             cmb_signal_is_named(unit->conditions.items[0].left.signal);
        cmb_signal copied = copies_tested ? unit->conditions.items[0].left.signal : output->signal;

        cmb_set_add(out, output->signal,
                    output->copy ? cmb_inputs_get(e->inputs, output->wires, copied) : output->constant);
    } else if (cmb_signal_is_quantifier(output->signal)) {
        take_readings(e);
        e->scratch->passes.count = 0;
        CMB_EACH (const cmb_reading, reading, e->scratch->readings)
            CMB_PUSH(e->scratch->passes, is_candidate(e, unit, output, reading));
        emit_marked(e, output, out);
    }
}

static void evaluate_decider(evaluation *e, const cmb_decider *unit, cmb_set *out)
{
    for (size_t i = 0; unit->era != CMB_ERA_2_0 && i < unit->conditions.count; i++) {
        if (unit->conditions.items[i].left.signal == CMB_SIGNAL_NONE)
            return;
    }
    if (cmb_decider_uses_each(unit)) {
        e->scratch->verdicts.count = 0;
        CMB_EACH (const cmb_condition, condition, unit->conditions)
            CMB_PUSH(e->scratch->verdicts,
                     !cmb_condition_uses_each(condition) && condition_holds(e, condition, NULL));
        emit_per_signal(e, unit, &unit->outputs, true, out);
        emit_per_signal(e, unit, &unit->else_outputs, false, out);
        return;
    }
    const cmb_decider_outputs *outputs =
        conditions_hold(e, unit, NULL) ? &unit->outputs : &unit->else_outputs;
    CMB_EACH (const cmb_decider_output, output, *outputs)
        emit_once(e, unit, output, out);
}

/* Unlike a decider's, a lamp's or panel's condition without a first signal is never met. */
static bool enable_condition_holds(evaluation *e, const cmb_condition *condition)
{
    return condition->left.signal != CMB_SIGNAL_NONE && !cmb_condition_uses_each(condition) &&
           condition_holds(e, condition, NULL);
}

bool cmb_enables(cmb_evaluator *evaluator, const cmb_condition *condition, const cmb_inputs *inputs)
{
    return enable_condition_holds(&(evaluation){evaluator, inputs, false}, condition);
}

static int32_t message_shown(evaluation *e, const cmb_panel *panel)
{
    CMB_EACH (const cmb_message, message, panel->messages) {
        if (enable_condition_holds(e, &message->condition))
            return (int32_t)(message - panel->messages.items) + 1;
    }
    return 0;
}

void cmb_evaluate(cmb_evaluator *evaluator, const cmb_settings *settings, const cmb_inputs *inputs,
                  cmb_set *out)
{
    evaluation e = {evaluator, inputs, false};

    out->count = 0;
    switch (settings->kind) {
    case CMB_ARITHMETIC: evaluate_arithmetic(&e, &settings->arithmetic, out); break;
    case CMB_DECIDER: evaluate_decider(&e, &settings->decider, out); break;
    case CMB_SELECTOR:
        cmb_set_copy(&evaluator->part, inputs->wires[0]);
        cmb_set_add_all(&evaluator->part, inputs->wires[1]);
        cmb_evaluate_selector(evaluator->signals, &settings->selector, &evaluator->part, inputs, out);
        break;
    case CMB_CONSTANT:
    case CMB_READING:
    case CMB_CHEST: cmb_initial_output(settings, inputs->connected, out); break;
    case CMB_MACHINE: cmb_evaluate_machine(evaluator, &settings->machine, inputs, out); break;
    case CMB_LAMP:
        cmb_set_add(out, CMB_SIGNAL_SHOWN,
                    !inputs->connected || !settings->lamp.conditional ||
                        enable_condition_holds(&e, &settings->lamp.condition));
        break;
    case CMB_PANEL:
        cmb_set_add(out, CMB_SIGNAL_SHOWN, inputs->connected ? message_shown(&e, &settings->panel) : 0);
        break;
    default: break;
    }
}

void cmb_initial_output(const cmb_settings *settings, bool connected, cmb_set *out)
{
    out->count = 0;
    if (cmb_kind_is_source(settings->kind) && settings->constant.on)
        cmb_set_copy(out, &settings->constant.total);
    else if (settings->kind == CMB_MACHINE)
        cmb_machine_initial_state(&settings->machine, connected, out);
    else if (settings->kind == CMB_LAMP)
        cmb_set_add(out, CMB_SIGNAL_SHOWN, !connected || !settings->lamp.conditional);
}

void cmb_evaluator_free(cmb_evaluator *evaluator)
{
    cmb_set_free(&evaluator->part);
    free(evaluator->verdicts.items);
    free(evaluator->passes.items);
    free(evaluator->readings.items);
}
