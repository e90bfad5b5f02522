#include "circuit/unroll.h"

typedef struct unroller {
    const cmb_signals *signals;
    const cmb_signal_span *wires;
    cmb_set inputs;      /* the signals that per-signal values range over, in the game's order */
    cmb_value **results; /* by step, then by position in `inputs` */
    cmb_steps *flat;
    int64_t steps_left;
    cmb_arena arena;
} unroller;

#define EACH_INPUT(i, u) for (size_t i = 0; i < (u)->inputs.count && (u)->steps_left-- >= 0; i++)

static bool is_constant(cmb_value value)
{
    return value.origin == CMB_FROM_CONSTANT;
}

static bool gives_zero(const cmb_step *step)
{
    cmb_op op = step->op;
    bool absorbs = op == CMB_OP_MUL || op == CMB_OP_DIV || op == CMB_OP_MOD || op == CMB_OP_AND;

    if (step->primitive == CMB_STEP_COMPARE)
        return is_constant(step->a) && is_constant(step->b) &&
               !cmb_compare(step->comparator, step->a.number, step->b.number);
    if (step->primitive != CMB_STEP_CALCULATE)
        return cmb_value_is(step->a, 0);
    if (is_constant(step->a) && is_constant(step->b))
        return cmb_op_apply(op, step->a.number, step->b.number) == 0;
    return cmb_value_is(step->a, 0) ? absorbs || op == CMB_OP_SHL || op == CMB_OP_SHR
                                    : absorbs && cmb_value_is(step->b, 0);
}

/* Appends a step on single numbers, unless its result is plain without it. */
static cmb_value put(unroller *u, cmb_step step)
{
    bool calculates = step.primitive == CMB_STEP_CALCULATE,
         fixed = is_constant(step.a) && is_constant(step.b);

    if (cmb_value_is(step.guard, 0) || gives_zero(&step))
        return CMB_ZERO;
    if (is_constant(step.guard)) {
        step.guard = CMB_ALWAYS;
        if (fixed && (calculates || step.primitive == CMB_STEP_COMPARE))
            return cmb_fixed_value(calculates ? cmb_op_apply(step.op, step.a.number, step.b.number) : 1);
        if (calculates && (step.op == CMB_OP_ADD || step.op == CMB_OP_OR) &&
            (cmb_value_is(step.a, 0) || cmb_value_is(step.b, 0)))
            return cmb_value_is(step.a, 0) ? step.b : step.a;
    }
    CMB_PUSH(*u->flat, step);
    return (cmb_value){CMB_FROM_STEP, .step = (uint32_t)u->flat->count - 1};
}

static cmb_value calculate(unroller *u, cmb_value guard, cmb_value a, cmb_op op, cmb_value b)
{
    return put(u, (cmb_step){CMB_STEP_CALCULATE, .op = op, .a = a, .b = b, .guard = guard});
}

static cmb_value compare(unroller *u, cmb_value guard, cmb_value a, cmb_comparator comparator, cmb_value b)
{
    return put(u, (cmb_step){CMB_STEP_COMPARE, .comparator = comparator, .a = a, .b = b, .guard = guard});
}

/* A guard that asks for both. */
static cmb_value both(unroller *u, cmb_value guard, cmb_value a)
{
    return cmb_value_is(guard, 1) ? a : compare(u, guard, a, CMB_CMP_NE, CMB_ZERO);
}

static int32_t fact_of(const unroller *u, cmb_fact fact, cmb_signal signal)
{
    switch (fact) {
    case CMB_FACT_SIGNAL: break;
    case CMB_FACT_PROTOTYPE: return (int32_t)cmb_signal_with_quality(signal, CMB_NORMAL);
    case CMB_FACT_QUALITY: return (int32_t)cmb_signal_quality(signal);
    case CMB_FACT_TYPE_BIT: return 1 << cmb_signal_prototype(u->signals, signal)->type;
    case CMB_FACT_STACK_SIZE: return cmb_signal_prototype(u->signals, signal)->stack_size;
    case CMB_FACT_ROCKET_CAPACITY: return cmb_signal_prototype(u->signals, signal)->rocket_amount;
    }
    return (int32_t)signal;
}

/* The value for input number `i`. */
static cmb_value at(const unroller *u, cmb_value value, size_t i)
{
    if (value.origin == CMB_FROM_STEP)
        return u->results[value.step][value.per_signal ? i : 0];
    if (value.origin == CMB_FROM_FACT)
        return cmb_fixed_value(fact_of(u, (cmb_fact)value.number, u->inputs.items[i].signal));
    if (value.origin != CMB_FROM_WIRES)
        return value;
    cmb_value read = {CMB_FROM_WIRES, .signal = value.per_signal ? u->inputs.items[i].signal : value.signal};

    for (int side = 0; side < 2; side++) {
        if (value.wires >> side & 1 && cmb_signal_span_find(&u->wires[side], read.signal) != CMB_NONE)
            read.wires |= 1 << side;
    }
    return read.wires ? read : CMB_ZERO;
}

/* Not 0 if the step visits that input. */
static cmb_value visits(unroller *u, const cmb_step *step, size_t i)
{
    if (step->guard.per_signal)
        return at(u, step->guard, i);
    cmb_value a = step->a.per_signal ? at(u, step->a, i) : CMB_ZERO;
    cmb_value b = step->b.per_signal ? at(u, step->b, i) : CMB_ZERO;

    return both(u, at(u, step->guard, i), calculate(u, CMB_ALWAYS, a, CMB_OP_OR, b));
}

/* For the steps that treat each signal by itself. */
static cmb_value apply(unroller *u, const cmb_step *step, size_t i)
{
    cmb_step one = {step->primitive, .op = step->op, .a = at(u, step->a, i), .b = at(u, step->b, i)},
             absent = one;
    cmb_signal signal = step->per_signal ? u->inputs.items[i].signal : CMB_SIGNAL_NONE;

    if (step->primitive == CMB_STEP_EMIT)
        one.signal = step->signal == CMB_SIGNAL_EACH ? signal : step->signal;
    else if (signal && signal == step->signal)
        return CMB_ZERO;
    /* Where an absent signal would give 0 anyway, as in `each + 0`, nobody need ask if it is there. */
    absent.a = step->a.per_signal ? CMB_ZERO : one.a;
    absent.b = step->b.per_signal ? CMB_ZERO : one.b;
    one.guard = !step->per_signal || gives_zero(&absent) ? at(u, step->guard, i) : visits(u, step, i);
    return put(u, one);
}

static cmb_value any(unroller *u, const cmb_step *step, size_t own)
{
    cmb_value found = CMB_ZERO, b = at(u, step->b, own);

    EACH_INPUT (i, u) {
        cmb_value a = u->inputs.items[i].signal == step->signal ? CMB_ZERO : at(u, step->a, i);

        found = calculate(u, CMB_ALWAYS, found, CMB_OP_OR, compare(u, a, a, step->comparator, b));
    }
    return calculate(u, at(u, step->guard, own), found, CMB_OP_OR, CMB_ZERO);
}

static cmb_value sum(unroller *u, const cmb_step *step)
{
    cmb_value total = CMB_ZERO;

    EACH_INPUT (i, u)
        total = calculate(u, CMB_ALWAYS, total, CMB_OP_ADD,
                          calculate(u, at(u, step->guard, i), at(u, step->a, i), CMB_OP_ADD, CMB_ZERO));
    return total;
}

/* A prototype's qualities lie side by side, lowest first. */
static cmb_value best(unroller *u, const cmb_step *step, size_t own)
{
    size_t onward = step->comparator == CMB_CMP_GT ? 1 : SIZE_MAX;
    const cmb_entry *inputs = u->inputs.items;
    cmb_value alone = compare(u, CMB_ALWAYS, visits(u, step, own), CMB_CMP_NE, CMB_ZERO);

    for (size_t i = own + onward;
         i < u->inputs.count && (inputs[i].signal ^ inputs[own].signal) >> CMB_QUALITY_BITS == 0; i += onward)
        alone = compare(u, alone, visits(u, step, i), CMB_CMP_EQ, CMB_ZERO);
    return alone;
}

static cmb_value rank(unroller *u, const cmb_step *step, size_t own)
{
    bool falling = step->comparator == CMB_CMP_GT;
    cmb_value place = CMB_ZERO;

    EACH_INPUT (i, u) {
        bool wins_ties = i != own && (i < own) == falling;
        cmb_comparator ahead = !wins_ties ? step->comparator : falling ? CMB_CMP_GE : CMB_CMP_LE;

        if (i != own)
            place = calculate(u, CMB_ALWAYS, place, CMB_OP_ADD,
                              compare(u, visits(u, step, i), at(u, step->a, i), ahead, at(u, step->a, own)));
    }
    return calculate(u, visits(u, step, own), place, CMB_OP_ADD, CMB_ZERO);
}

/* RANK when all are equal, as a running count. */
static cmb_value rank_in_game_order(unroller *u, const cmb_step *step, size_t own, cmb_value *earlier)
{
    cmb_value visited = visits(u, step, own), place = calculate(u, visited, *earlier, CMB_OP_ADD, CMB_ZERO);

    *earlier =
        calculate(u, CMB_ALWAYS, *earlier, CMB_OP_ADD, compare(u, CMB_ALWAYS, visited, CMB_CMP_NE, CMB_ZERO));
    return place;
}

static void transfer(unroller *u, const cmb_step *step, unsigned quality, cmb_value guard)
{
    if (cmb_value_is(guard, 0))
        return;
    EACH_INPUT (i, u)
        put(u,
            (cmb_step){CMB_STEP_EMIT, .signal = cmb_signal_with_quality(u->inputs.items[i].signal, quality),
                       .a = at(u, step->a, i), .guard = both(u, guard, visits(u, step, i))});
}

static void unroll_step(unroller *u, const cmb_step *step, cmb_value *results, size_t count)
{
    cmb_value none_yet = CMB_ALWAYS, earlier = CMB_ZERO;
    bool keeps_order = !step->a.per_signal && step->comparator == CMB_CMP_GT;

    for (size_t i = 0; i < count && u->steps_left-- >= 0; i++) {
        switch ((cmb_primitive)step->primitive) {
        case CMB_STEP_CALCULATE:
        case CMB_STEP_COMPARE:
        case CMB_STEP_DRAW:
        case CMB_STEP_EMIT: results[i] = apply(u, step, i); break;
        case CMB_STEP_ANY: results[i] = any(u, step, i); break;
        case CMB_STEP_SUM: results[i] = sum(u, step); break;
        case CMB_STEP_BEST: results[i] = best(u, step, i); break;
        case CMB_STEP_RANK:
            results[i] = keeps_order ? rank_in_game_order(u, step, i, &earlier) : rank(u, step, i);
            break;
        case CMB_STEP_FIRST:
            results[i] = compare(u, none_yet, visits(u, step, i), CMB_CMP_NE, CMB_ZERO);
            none_yet = compare(u, none_yet, visits(u, step, i), CMB_CMP_EQ, CMB_ZERO);
            break;
        case CMB_STEP_TRANSFER:
            if (step->b.per_signal)
                transfer(u, step, cmb_signal_quality(u->inputs.items[i].signal), at(u, step->b, i));
            else if (i == 0)
                transfer(u, step, (unsigned)step->b.number, CMB_ALWAYS);
        }
    }
}

bool cmb_unroll(const cmb_lowered *form, const cmb_signals *signals, const cmb_signal_span wires[2],
                size_t most_steps, cmb_steps *flat)
{
    unroller u = {signals, wires, .flat = flat, .steps_left = (int64_t)most_steps};

    flat->count = 0;
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; form->scans >> side & 1 && i < wires[side].count; i++)
            CMB_PUSH(u.inputs, (cmb_entry){wires[side].items[i], 1});
    }
    cmb_set_normalize(&u.inputs);
    cmb_set_sort_for_display(&u.inputs, signals);
    u.results = cmb_arena_alloc(&u.arena, form->steps.count, sizeof(cmb_value *));
    for (size_t n = 0; n < form->steps.count && u.steps_left >= 0; n++) {
        size_t count = form->steps.items[n].per_signal ? u.inputs.count : 1;

        u.results[n] = cmb_arena_alloc(&u.arena, count, sizeof(cmb_value));
        unroll_step(&u, &form->steps.items[n], u.results[n], count);
    }
    cmb_set_free(&u.inputs);
    cmb_arena_free(&u.arena);
    return u.steps_left >= 0;
}
