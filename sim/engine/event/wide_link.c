/* Wide units outside a tick: binding their steps to slots, and reading and replacing their outputs. */
#include "engine/event/wide.h"

bool cmb_wide_can_run(const cmb_lowered *form)
{
    enum {
        PRIMITIVES = 1 << CMB_STEP_CALCULATE | 1 << CMB_STEP_COMPARE | 1 << CMB_STEP_EMIT |
                     1 << CMB_STEP_ANY | 1 << CMB_STEP_SUM | 1 << CMB_STEP_FIRST,
        ORIGINS = 1 << CMB_FROM_CONSTANT | 1 << CMB_FROM_WIRES | 1 << CMB_FROM_STEP,
    };

    CMB_EACH (const cmb_step, step, form->steps) {
        if (step->primitive == CMB_STEP_ANY && step->per_signal)
            return false;
    }
    return form->steps.count > 0 && !(form->primitives & ~PRIMITIVES) && !(form->origins & ~ORIGINS);
}

static void link_domain(plan *p, const instance *it)
{
    wide_unit *unit = it->wide;
    cmb_wire_mask wires = it->settings->lowered.scans;

    for (int side = 0; side < 2; side++)
        unit->in[side] = wires & 1u << side && p->nets[it->in[side]].signals->count ? it->in[side] : 0;
    unit->domain =
        cmb_spans_union(&p->layouts.spans, p->nets[unit->in[0]].signals, p->nets[unit->in[1]].signals);
    unit->whole = cmb_layout_area(unit->domain);
    p->longest_layout = CMB_MAX(p->longest_layout, unit->whole.size);
    for (int side = 0; side < 2; side++) {
        net *input = &p->nets[unit->in[side]];

        if (!unit->in[side])
            continue;
        unit->in_mappings[side] = cmb_layout_mapping(&p->layouts, input->signals, unit->domain);
        cmb_wake_subscribe(&p->wake, &input->readers, it->bit);
    }
}

static void link_wildcard_output(plan *p, const instance *it)
{
    wide_unit *unit = it->wide;

    unit->output = plan_alloc_vectors(p, unit->whole.size, sizeof *unit->output);
    p->wide_size += unit->whole.size;
    for (int side = 0; side < 2; side++) {
        const layout *signals = p->nets[it->out[side]].signals;

        if (signals->count == 0)
            continue;
        unit->out[side] = it->out[side];
        unit->out_mappings[side] = cmb_layout_mapping(&p->layouts, unit->domain, signals);
    }
}

static void link_value(plan *p, const instance *it, const cmb_value *value, const int32_t *terms[2])
{
    static const int32_t one = 1;
    uint32_t slots[2] = {ZERO_SLOT, ZERO_SLOT};

    if (value->origin == CMB_FROM_WIRES && !value->per_signal)
        cmb_plan_link_operand(p, it, *value, slots);
    terms[0] = value->per_signal                    ? &one
               : value->origin == CMB_FROM_CONSTANT ? &value->number
               : value->origin == CMB_FROM_STEP     ? &it->wide->steps.items[value->step].number
                                                    : &p->slots[slots[0]];
    terms[1] = &p->slots[slots[1]];
}

static bool is_test(const wide_step *steps, cmb_value value)
{
    if (value.origin != CMB_FROM_STEP || value.per_signal)
        return false;
    const wide_step *step = &steps[value.step];

    return step->is.primitive == CMB_STEP_COMPARE || step->is.primitive == CMB_STEP_ANY || step->joins_tests;
}

/* Once one alternative of a decider holds, the others need not run, provided that nothing else uses them. */
static void link_alternatives(wide_step *steps, size_t count)
{
    size_t *last_use = cmb_alloc(count, sizeof *last_use);

    for (size_t i = 0; i < count; i++) {
        const cmb_step *is = &steps[i].is;

        steps[i].joins_tests = is->primitive == CMB_STEP_CALCULATE && is->op == CMB_OP_OR &&
                               cmb_value_is(is->guard, 1) && is_test(steps, is->a) && is_test(steps, is->b);
        last_use[i] = cmb_step_emits(is) ? count : i;
        for (const cmb_value *value = is->values; value < is->values + CMB_COUNT(is->values); value++) {
            if (value->origin == CMB_FROM_STEP)
                last_use[value->step] = i;
        }
    }
    for (size_t i = count; i-- > 0;) {
        size_t spared = steps[i].joins_tests ? steps[i].is.a.step : count;

        while (spared < i && last_use[spared] <= i)
            spared++;
        if (spared == i)
            steps[steps[i].is.a.step].settles = steps[i].settles ? steps[i].settles : &steps[i];
    }
    free(last_use);
}

void cmb_wide_link(plan *p, instance *it)
{
    const cmb_lowered *form = &it->settings->lowered;
    wide_unit *unit = it->wide = cmb_arena_alloc(&p->arena, 1, sizeof *unit);
    size_t temporaries = 0;

    link_domain(p, it);
    unit->steps.items = cmb_arena_alloc(&p->arena, form->steps.count, sizeof *unit->steps.items);
    CMB_EACH (const cmb_step, is, form->steps) {
        wide_step *step = &unit->steps.items[unit->steps.count++];

        step->is = *is;
        step->excepted = cmb_signal_span_find(unit->domain, is->signal);
        for (size_t i = 0; i < CMB_COUNT(is->values); i++)
            link_value(p, it, &step->is.values[i], step->terms[i]);
        for (int side = 0; side < 2 && emits_by_name(step); side++)
            step->positions[side] = cmb_signal_span_find(p->nets[it->out[side]].signals, is->signal);
        if (is->primitive == CMB_STEP_EMIT && !emits_by_name(step) && !unit->output)
            link_wildcard_output(p, it);
        temporaries += is->per_signal;
    }
    link_alternatives(unit->steps.items, unit->steps.count);
    p->temporary_count = CMB_MAX(p->temporary_count, temporaries);
}

/* Constants, operations and comparators are read from the steps in each tick, so they are free to change. */
bool cmb_wide_retune(const instance *it, const cmb_lowered *form)
{
    wide_step *steps = it->wide->steps.items;

    if (form->steps.count != it->wide->steps.count)
        return false;
    for (size_t i = 0; i < form->steps.count; i++) {
        cmb_step was = cmb_step_shape(steps[i].is), is = cmb_step_shape(form->steps.items[i]);

        is.op = is.a.origin == CMB_FROM_STEP ? is.op : was.op;
        if (memcmp(&was, &is, sizeof is) != 0)
            return false;
    }
    for (size_t i = 0; i < form->steps.count; i++)
        steps[i].is = form->steps.items[i];
    return true;
}

void cmb_wide_output(const instance *it, cmb_set *out)
{
    const wide_unit *unit = it->wide;

    out->count = 0;
    EACH_RUN (from, to, area_part(unit->whole, unit->live)) {
        for (size_t i = from; i < to; i++) {
            if (unit->output[i])
                CMB_PUSH(*out, (cmb_entry){unit->domain->items[i], unit->output[i]});
        }
    }
    CMB_EACH (const wide_step, step, unit->steps) {
        if (emits_by_name(step))
            cmb_set_add(out, step->is.signal, step->number);
    }
}

/* Where the wildcard part of the output would keep the signal, or CMB_NONE. */
static uint32_t wildcard_position(const plan *p, const instance *it, cmb_signal signal)
{
    for (int side = 0; side < 2; side++) {
        if (it->out[side] && net_slot(&p->nets[it->out[side]], signal) == ZERO_SLOT)
            return CMB_NONE;
    }
    return it->wide->output ? cmb_signal_span_find(it->wide->domain, signal) : CMB_NONE;
}

/* Takes the signal's value out of `rest`, leaving a 0 in its place. */
static int32_t take_value(cmb_set *rest, cmb_signal signal)
{
    size_t at = CMB_SIGNAL_POSITION(rest, signal);

    if (at == rest->count || rest->items[at].signal != signal)
        return 0;
    int32_t value = rest->items[at].value;

    rest->items[at].value = 0;
    return value;
}

bool cmb_wide_set_output(plan *p, const instance *it, const cmb_set *output)
{
    wide_unit *unit = it->wide;
    cmb_set *rest = &p->next;
    int32_t *next = p->given;

    cmb_set_copy(rest, output);
    CMB_EACH (const wide_step, step, unit->steps) {
        if (emits_by_name(step))
            take_value(rest, step->is.signal);
    }
    memset(next, 0, unit->whole.size * sizeof *next);
    CMB_EACH (const cmb_entry, entry, *rest) {
        uint32_t position = wildcard_position(p, it, entry->signal);

        if (position != CMB_NONE)
            next[position] = entry->value;
        else if (entry->value)
            return false;
    }
    if (unit->output)
        cmb_wide_update(p, unit, next, p->loops->occupied(next, unit->whole));
    cmb_set_copy(rest, output);
    CMB_EACH (wide_step, step, unit->steps) {
        if (emits_by_name(step))
            cmb_wide_update_named(p, it, step, take_value(rest, step->is.signal));
    }
    return true;
}
