/* Settings to their lowered form. The game's rules for each kind are here a second time, after evaluate.c,
 * and tests/unit/test_lowered.c holds the two together. */
#include "circuit/duties.h"
#include "circuit/evaluate.h"

static cmb_value add(cmb_steps *steps, cmb_value guard, cmb_step step)
{
    /* ANY consumes its left operand, and SUM all of them. */
    cmb_value a = step.primitive == CMB_STEP_ANY ? CMB_ZERO : step.a;

    step.guard = guard;
    step.per_signal =
        step.primitive != CMB_STEP_SUM && (a.per_signal || step.b.per_signal || guard.per_signal);
    if (step.per_signal && cmb_step_emits(&step) && a.per_signal && a.origin != CMB_FROM_FACT)
        step.wires = a.wires;
    else if (step.per_signal)
        step.wires =
            guard.per_signal ? guard.wires : a.wires * a.per_signal | step.b.wires * step.b.per_signal;
    CMB_PUSH(*steps, step);
    return (cmb_value){CMB_FROM_STEP, step.wires, step.per_signal, .step = (uint32_t)steps->count - 1};
}

static cmb_value setting(int32_t number)
{
    return (cmb_value){.adjustable = true, .number = number};
}

/* `anything` and `everything` have no count. */
static cmb_value input(cmb_signal signal, cmb_wire_mask wires)
{
    if (signal != CMB_SIGNAL_EACH && !cmb_signal_is_named(signal))
        return CMB_ZERO;
    return (cmb_value){CMB_FROM_WIRES, (uint8_t)wires, signal == CMB_SIGNAL_EACH, .signal = signal};
}

static cmb_value each(cmb_wire_mask wires)
{
    return input(CMB_SIGNAL_EACH, wires);
}

static cmb_value operand(const cmb_operand *it)
{
    return it->signal ? input(it->signal, it->wires) : setting(it->constant);
}

static cmb_value fact(cmb_fact which)
{
    return (cmb_value){CMB_FROM_FACT, .per_signal = true, .number = (int32_t)which};
}

/* An illegal step is kept, for the checks to see what it reads, but never runs. */
static cmb_value calculate(cmb_steps *steps, cmb_value guard, cmb_value a, cmb_op op, cmb_value b)
{
    bool valid = op != CMB_OP_INVALID;

    return add(steps, valid ? guard : CMB_ZERO,
               (cmb_step){CMB_STEP_CALCULATE, .op = valid ? op : 0, .a = a, .b = b});
}

static cmb_value compare_except(cmb_steps *steps, cmb_value guard, cmb_value a, cmb_comparator comparator,
                                cmb_value b, cmb_signal except)
{
    bool valid = comparator != CMB_CMP_INVALID;

    return add(
        steps, valid ? guard : CMB_ZERO,
        (cmb_step){CMB_STEP_COMPARE, .comparator = valid ? comparator : 0, .signal = except, .a = a, .b = b});
}

static cmb_value compare(cmb_steps *steps, cmb_value guard, cmb_value a, cmb_comparator comparator,
                         cmb_value b)
{
    return compare_except(steps, guard, a, comparator, b, CMB_SIGNAL_NONE);
}

static cmb_value both(cmb_steps *steps, cmb_value guard, cmb_value a)
{
    return compare(steps, guard, a, CMB_CMP_NE, CMB_ZERO);
}

static cmb_value but_not(cmb_steps *steps, cmb_value guard, cmb_value a)
{
    return compare(steps, guard, a, CMB_CMP_EQ, CMB_ZERO);
}

static cmb_value either(cmb_steps *steps, cmb_value a, cmb_value b)
{
    return cmb_value_is(a, 0) ? b : calculate(steps, CMB_ALWAYS, a, CMB_OP_OR, b);
}

static void emit(cmb_steps *steps, cmb_value guard, cmb_signal signal, cmb_value a)
{
    bool visits = a.per_signal || guard.per_signal;

    if (signal == CMB_SIGNAL_EACH ? visits : signal >= CMB_SIGNAL_SHOWN)
        add(steps, guard, (cmb_step){CMB_STEP_EMIT, .signal = signal, .a = a});
}

static void lower_arithmetic(cmb_steps *steps, const cmb_arithmetic *unit)
{
    if (!cmb_signal_is_quantifier(unit->left.signal) && !cmb_signal_is_quantifier(unit->right.signal))
        emit(steps, CMB_ALWAYS, unit->output,
             calculate(steps, CMB_ALWAYS, operand(&unit->left), unit->op, operand(&unit->right)));
}

/* `anything` and `everything` range over the signals present, less the one they are compared with. */
static cmb_value condition(cmb_steps *steps, cmb_value guard, const cmb_condition *it)
{
    static const cmb_comparator opposites[] = {
        [CMB_CMP_LT] = CMB_CMP_GE, [CMB_CMP_GT] = CMB_CMP_LE, [CMB_CMP_EQ] = CMB_CMP_NE,
        [CMB_CMP_GE] = CMB_CMP_LT, [CMB_CMP_LE] = CMB_CMP_GT, [CMB_CMP_NE] = CMB_CMP_EQ};

    if (cmb_signal_is_quantifier(it->right.signal))
        guard = CMB_ZERO;
    if (!cmb_signal_is_quantifier(it->left.signal) || it->comparator == CMB_CMP_INVALID)
        return compare(steps, guard, input(it->left.signal, it->left.wires), it->comparator,
                       operand(&it->right));
    bool needs_all = it->left.signal == CMB_SIGNAL_EVERYTHING;
    cmb_value found =
        add(steps, guard,
            (cmb_step){CMB_STEP_ANY, .comparator = needs_all ? opposites[it->comparator] : it->comparator,
                       .signal = it->right.signal, .a = each(it->left.wires), .b = operand(&it->right)});

    return needs_all ? but_not(steps, guard, found) : found;
}

/* Whether each alternative first tests `each` in a way that an absent signal fails, and nothing is emitted
 * for those that fail. Then that test visits all the signals that matter. */
static bool ignores_absent_signals(const cmb_decider *unit)
{
    bool has_tested = true;

    CMB_EACH (const cmb_condition, it, unit->conditions) {
        if (it == unit->conditions.items || !it->and_previous) {
            if (!has_tested)
                return false;
            has_tested = false;
        }
        if (!has_tested && cmb_condition_uses_each(it) &&
            (it->right.signal || cmb_compare(it->comparator, 0, it->right.constant)))
            return false;
        has_tested |= cmb_condition_uses_each(it);
    }
    return has_tested && unit->else_outputs.count == 0;
}

/* The signals that a decider's `each` stands for; without an `each`, always. */
static cmb_value visited_by(cmb_steps *steps, const cmb_decider *unit)
{
    unsigned masks = 0;
    cmb_value visited = CMB_ZERO;

    CMB_EACH (const cmb_condition, it, unit->conditions)
        masks |= (unsigned)(it->left.signal == CMB_SIGNAL_EACH) << it->left.wires |
                 (unsigned)(it->right.signal == CMB_SIGNAL_EACH) << it->right.wires;
    for (cmb_wire_mask wires = 0; wires <= CMB_BOTH_WIRES; wires++) {
        if (masks == 1u << wires || (masks >> wires & 1 && ignores_absent_signals(unit)))
            return each(wires);
        if (masks >> wires & 1)
            visited = either(steps, visited, both(steps, CMB_ALWAYS, each(wires)));
    }
    return masks ? visited : CMB_ALWAYS;
}

/* Conditions joined by AND. Those without `each` come first, so that they can spare the others. */
static cmb_value group(cmb_steps *steps, const cmb_condition *first, const cmb_condition *end,
                       cmb_value visited)
{
    cmb_value holds = CMB_ALWAYS;

    for (int uses_each = 0; uses_each < 2; uses_each++) {
        for (const cmb_condition *it = first; it < end; it++) {
            if (cmb_condition_uses_each(it) != uses_each)
                continue;
            /* A comparison visits the signals of its own `each`, which may be all there are. */
            if (uses_each && !holds.per_signal &&
                (visited.origin != CMB_FROM_WIRES || cmb_signal_is_quantifier(it->left.signal)))
                holds = cmb_value_is(holds, 1) ? visited : both(steps, holds, visited);
            holds = condition(steps, holds, it);
        }
    }
    return visited.per_signal && !holds.per_signal ? both(steps, holds, visited) : holds;
}

/* The signals that an `anything` or `everything` output may emit, in a decider without `each`. */
static cmb_value candidates(cmb_steps *steps, cmb_value holds, const cmb_decider *unit,
                            const cmb_decider_output *output)
{
    const cmb_condition *first = unit->conditions.items;

    if (output->signal == CMB_SIGNAL_EVERYTHING && output->copy)
        return holds;
    cmb_value present = both(steps, holds, each(output->wires));

    if (output->signal == CMB_SIGNAL_EVERYTHING || unit->era == CMB_ERA_2_0 || unit->conditions.count == 0 ||
        !cmb_signal_is_quantifier(first->left.signal))
        return present;
    /* Up to 1.1, `anything` comes out as a signal that met the condition. */
    cmb_value tested = each(first->left.wires);

    return compare_except(steps, both(steps, present, tested), tested, first->comparator,
                          operand(&first->right), first->right.signal);
}

static void lower_output(cmb_steps *steps, cmb_value holds, const cmb_decider *unit,
                         const cmb_decider_output *output, bool uses_each)
{
    cmb_signal signal = output->signal, copied = uses_each ? CMB_SIGNAL_EACH : signal;

    if (signal == (uses_each ? CMB_SIGNAL_EVERYTHING : CMB_SIGNAL_EACH))
        return;
    if (cmb_signal_is_quantifier(signal)) {
        holds = uses_each ? holds : candidates(steps, holds, unit, output);
        if (signal == CMB_SIGNAL_ANYTHING)
            holds = add(steps, holds, (cmb_step){.primitive = CMB_STEP_FIRST});
        signal = copied = CMB_SIGNAL_EACH;
    } else if (!uses_each && unit->era == CMB_ERA_0_12 && unit->conditions.count > 0 &&
               cmb_signal_is_named(unit->conditions.items[0].left.signal)) {
        copied = unit->conditions.items[0].left.signal; /* 0.12 copies the count of the condition's signal */
    }
    emit(steps, holds, signal, output->copy ? input(copied, output->wires) : setting(output->constant));
}

static void lower_decider(cmb_steps *steps, const cmb_decider *unit)
{
    const cmb_condition *first = unit->conditions.items;
    cmb_value visited = visited_by(steps, unit), holds = CMB_ZERO;

    CMB_EACH (const cmb_condition, it, unit->conditions) {
        if (it->left.signal == CMB_SIGNAL_NONE && unit->era != CMB_ERA_2_0) {
            steps->count = 0;
            return;
        }
        if (it + 1 == unit->conditions.items + unit->conditions.count || !it[1].and_previous) {
            holds = either(steps, holds, group(steps, first, it + 1, visited));
            first = it + 1;
        }
    }
    CMB_EACH (const cmb_decider_output, output, unit->outputs)
        lower_output(steps, holds, unit, output, visited.per_signal);
    cmb_value fails = unit->else_outputs.count ? but_not(steps, visited, holds) : CMB_ZERO;

    CMB_EACH (const cmb_decider_output, output, unit->else_outputs)
        lower_output(steps, fails, unit, output, visited.per_signal);
}

static cmb_value count(cmb_steps *steps, cmb_value test)
{
    return add(steps, CMB_ALWAYS, (cmb_step){CMB_STEP_SUM, .a = test});
}

static cmb_value rank(cmb_steps *steps, cmb_value among, cmb_value key, bool falling)
{
    return add(steps, among,
               (cmb_step){CMB_STEP_RANK, .comparator = falling ? CMB_CMP_GT : CMB_CMP_LT, .a = key});
}

static cmb_value best_quality(cmb_steps *steps, cmb_value among, bool highest)
{
    return add(steps, among, (cmb_step){CMB_STEP_BEST, .comparator = highest ? CMB_CMP_GT : CMB_CMP_LT});
}

static cmb_value chosen_by_index(cmb_steps *steps, const cmb_selector *unit, cmb_value all)
{
    cmb_value among = compare_except(steps, CMB_ALWAYS, all, CMB_CMP_NE, CMB_ZERO, unit->input);
    cmb_value index = unit->input == CMB_SIGNAL_EACH
                          ? CMB_ZERO
                          : operand(&(cmb_operand){unit->input, unit->number, CMB_BOTH_WIRES});

    if (unit->comparator == CMB_CMP_EQ) /* a lone signal passes whatever the index */
        index =
            calculate(steps, compare(steps, CMB_ALWAYS, count(steps, among), CMB_CMP_NE, cmb_fixed_value(1)),
                      index, CMB_OP_ADD, CMB_ZERO);
    return compare(steps, among, rank(steps, among, all, unit->highest), unit->comparator, index);
}

static cmb_value chosen_at_random(cmb_steps *steps, const cmb_selector *unit, cmb_value all)
{
    cmb_value among = both(steps, CMB_ALWAYS, all), interval = cmb_fixed_value(CMB_MAX(unit->number, 1));
    cmb_value drawn =
        add(steps, CMB_ALWAYS, (cmb_step){CMB_STEP_DRAW, .a = count(steps, among), .b = interval});

    return compare(steps, among, rank(steps, among, CMB_ZERO, true), CMB_CMP_EQ, drawn);
}

static cmb_value having(cmb_steps *steps, cmb_value among, cmb_fact which, cmb_comparator comparator,
                        uint32_t number)
{
    return compare(steps, among, fact(which), comparator, cmb_fixed_value((int32_t)number));
}

static void transfer_quality(cmb_steps *steps, const cmb_selector *unit, cmb_value all)
{
    cmb_value quality = cmb_fixed_value((int32_t)unit->quality), moved = all;

    if (unit->quality_from_input) {
        cmb_signal source = cmb_signal_with_quality(unit->input, CMB_NORMAL);

        quality = best_quality(steps, having(steps, all, CMB_FACT_PROTOTYPE, CMB_CMP_EQ, source), true);
        moved = but_not(steps, all, quality);
    }
    if (unit->outputs[0] != CMB_SIGNAL_EACH)
        moved = having(steps, moved, CMB_FACT_SIGNAL, CMB_CMP_EQ, unit->outputs[0]);
    add(steps, moved, (cmb_step){CMB_STEP_TRANSFER, .a = all, .b = quality});
}

static void lower_selector(cmb_steps *steps, const cmb_selector *unit)
{
    cmb_value all = each(CMB_BOTH_WIRES);

    switch (unit->mode) {
    case CMB_SELECT_INDEX: emit(steps, chosen_by_index(steps, unit, all), CMB_SIGNAL_EACH, all); break;
    case CMB_SELECT_RANDOM: emit(steps, chosen_at_random(steps, unit, all), CMB_SIGNAL_EACH, all); break;
    case CMB_SELECT_COUNT:
        emit(steps, CMB_ALWAYS, unit->outputs[0], count(steps, both(steps, CMB_ALWAYS, all)));
        break;
    case CMB_SELECT_STACK_SIZE: emit(steps, all, CMB_SIGNAL_EACH, fact(CMB_FACT_STACK_SIZE)); break;
    case CMB_SELECT_ROCKET_CAPACITY: emit(steps, all, CMB_SIGNAL_EACH, fact(CMB_FACT_ROCKET_CAPACITY)); break;
    case CMB_SELECT_QUALITY_FILTER:
        emit(steps, having(steps, all, CMB_FACT_QUALITY, unit->comparator, unit->quality), CMB_SIGNAL_EACH,
             all);
        break;
    case CMB_SELECT_QUALITY_SELECT:
        emit(steps, best_quality(steps, all, unit->highest), CMB_SIGNAL_EACH, all);
        break;
    case CMB_SELECT_QUALITY_TRANSFER: transfer_quality(steps, unit, all); break;
    case CMB_SELECT_TIME:
        emit(steps, CMB_ALWAYS, unit->outputs[0], (cmb_value){.origin = CMB_FROM_TICK});
        emit(steps, CMB_ALWAYS, unit->outputs[1], (cmb_value){.origin = CMB_FROM_TICK_OF_DAY});
        emit(steps, CMB_ALWAYS, unit->outputs[2], cmb_fixed_value(CMB_TICKS_A_DAY));
        break;
    case CMB_SELECT_INVALID: break;
    }
}

/* Unlike a decider's, a lamp's or panel's condition without a first signal is never met. */
static cmb_value enabled(cmb_steps *steps, cmb_value guard, const cmb_condition *it)
{
    return it->left.signal && !cmb_condition_uses_each(it) ? condition(steps, guard, it) : CMB_ZERO;
}

static void lower_lamp(cmb_steps *steps, const cmb_lamp *unit)
{
    emit(steps, unit->conditional ? enabled(steps, CMB_ALWAYS, &unit->condition) : CMB_ALWAYS,
         CMB_SIGNAL_SHOWN, cmb_fixed_value(1));
}

static void lower_panel(cmb_steps *steps, const cmb_panel *unit)
{
    cmb_value none_yet = CMB_ALWAYS, met = CMB_ZERO;

    for (size_t i = 0; i < unit->messages.count; i++) {
        none_yet = i ? but_not(steps, none_yet, met) : none_yet;
        met = enabled(steps, none_yet, &unit->messages.items[i].condition);
        emit(steps, met, CMB_SIGNAL_SHOWN, cmb_fixed_value((int32_t)i + 1));
    }
}

static cmb_value of_types(cmb_steps *steps, cmb_value among, unsigned types)
{
    return calculate(steps, among, fact(CMB_FACT_TYPE_BIT), CMB_OP_AND, cmb_fixed_value((int32_t)types));
}

/* The first signal of the strongest type that is present. */
static void emit_recipe(cmb_steps *steps, cmb_value among)
{
    for (size_t i = 0; i < CMB_COUNT(cmb_recipe_types); i++) {
        cmb_value first = add(steps, of_types(steps, among, 1u << cmb_recipe_types[i]),
                              (cmb_step){.primitive = CMB_STEP_FIRST});

        emit(steps, first, CMB_SIGNAL_EACH, cmb_fixed_value(1));
        among = but_not(steps, among, count(steps, first));
    }
}

static void lower_set_duty(cmb_steps *steps, const cmb_machine *unit, const cmb_duty *duty)
{
    cmb_value all = each(unit->reads);

    if (duty->id == CMB_DUTY_SENDS) {
        emit(steps, CMB_ALWAYS, CMB_SIGNAL_EACH, all);
        return;
    }
    cmb_value among = of_types(steps, compare(steps, CMB_ALWAYS, all, CMB_CMP_GT, CMB_ZERO), duty->types);

    CMB_EACH (const cmb_entry, own, unit->own)
        among = but_not(steps, among,
                        compare(steps, having(steps, among, CMB_FACT_SIGNAL, CMB_CMP_EQ, own->signal), all,
                                CMB_CMP_LE, setting(own->value)));
    if (duty->id == CMB_DUTY_RECIPE) {
        emit_recipe(steps, among);
        return;
    }
    if (duty->slots)
        among = compare(steps, among, rank(steps, among, CMB_ZERO, true), CMB_CMP_LT,
                        cmb_fixed_value((int32_t)duty->slots));
    emit(steps, among, CMB_SIGNAL_EACH, duty->id == CMB_DUTY_FILTERS ? cmb_fixed_value(1) : all);
}

static void emit_within_range(cmb_steps *steps, const cmb_duty_facts *facts, cmb_value value)
{
    cmb_value least = cmb_fixed_value(facts->least), most = cmb_fixed_value(facts->most);
    cmb_value low = compare(steps, CMB_ALWAYS, value, CMB_CMP_LT, least);
    cmb_value high = compare(steps, CMB_ALWAYS, value, CMB_CMP_GT, most);

    emit(steps, low, facts->state, least);
    emit(steps, high, facts->state, most);
    emit(steps, but_not(steps, CMB_ALWAYS, either(steps, low, high)), facts->state, value);
}

static void lower_machine(cmb_steps *steps, const cmb_machine *unit)
{
    cmb_value none_yet = CMB_ALWAYS;
    int32_t listed = 0;

    if (!cmb_machine_duty(unit, CMB_DUTY_IF))
        emit(steps, CMB_ALWAYS, CMB_SIGNAL_ENABLED, cmb_fixed_value(1));
    CMB_EACH (const cmb_duty, duty, unit->duties) {
        const cmb_duty_facts *facts = &cmb_duties[duty->id];
        cmb_condition tested = cmb_duty_condition(unit, duty);

        if (facts->role == CMB_ROLE_TESTS) {
            emit(steps, enabled(steps, CMB_ALWAYS, &tested), facts->state, cmb_fixed_value(facts->least));
        } else if (facts->role == CMB_ROLE_PICKS) {
            cmb_value met = enabled(steps, none_yet, &tested);

            emit(steps, met, facts->state, cmb_fixed_value(++listed));
            none_yet = but_not(steps, none_yet, met);
        } else if (facts->role == CMB_ROLE_COPIES) {
            emit_within_range(steps, facts,
                              cmb_signal_is_named(duty->signal) ? input(duty->signal, unit->reads)
                                                                : CMB_ZERO);
        } else if (duty == cmb_machine_set_duty(unit)) {
            lower_set_duty(steps, unit, duty);
        }
    }
}

static void summarise(cmb_lowered *form, const cmb_set *stored, cmb_arena *arena)
{
    cmb_signal *named = cmb_arena_alloc(arena, form->steps.count + stored->count, sizeof *named);

    form->named.items = named;
    CMB_EACH (const cmb_entry, entry, *stored)
        named[form->named.count++] = entry->signal;
    CMB_EACH (const cmb_step, step, form->steps) {
        if (step->primitive == CMB_STEP_EMIT && step->signal != CMB_SIGNAL_EACH)
            named[form->named.count++] = step->signal;
        else if (cmb_step_emits(step))
            form->passes |= step->wires;
        form->primitives |= 1u << step->primitive;
        for (const cmb_value *it = step->values; it < step->values + CMB_COUNT(step->values); it++) {
            form->origins |= 1u << it->origin;
            form->scans |= it->per_signal ? it->wires : 0;
        }
    }
}

cmb_lowered cmb_lower(const cmb_settings *settings, cmb_steps *steps, cmb_arena *arena)
{
    steps->count = 0;
    switch (settings->kind) {
    case CMB_ARITHMETIC: lower_arithmetic(steps, &settings->arithmetic); break;
    case CMB_DECIDER: lower_decider(steps, &settings->decider); break;
    case CMB_SELECTOR: lower_selector(steps, &settings->selector); break;
    case CMB_LAMP: lower_lamp(steps, &settings->lamp); break;
    case CMB_PANEL: lower_panel(steps, &settings->panel); break;
    case CMB_MACHINE: lower_machine(steps, &settings->machine); break;
    default: break;
    }
    cmb_lowered form = {
        .steps = {cmb_arena_copy(arena, steps->items, steps->count, sizeof(cmb_step)), steps->count},
        .needs_wire = cmb_kind_has(settings->kind, CMB_SHOWS)};

    summarise(&form, cmb_kind_is_source(settings->kind) ? &settings->constant.total : &(cmb_set){0}, arena);
    return form;
}
