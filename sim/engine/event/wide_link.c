/* Wide units outside a tick: binding their settings to slots, and reading and replacing their outputs. */
#include "engine/event/wide.h"

/* Illegal and half-finished settings are left to cmb_evaluate(), which knows what each era makes of them. */
bool cmb_wide_can_run(const cmb_settings *settings)
{
    if (settings->kind > CMB_DECIDER || cmb_settings_problem(settings))
        return false;
    if (settings->kind == CMB_ARITHMETIC)
        return settings->arithmetic.output != CMB_SIGNAL_NONE;
    CMB_EACH (const cmb_condition, condition, settings->decider.conditions) {
        if (condition->left.signal == CMB_SIGNAL_NONE ||
            (cmb_signal_is_quantifier(condition->left.signal) && condition->right.signal == CMB_SIGNAL_EACH))
            return false;
    }
    return true;
}

static size_t count_operands(const cmb_settings *settings)
{
    return 2 * (settings->kind == CMB_ARITHMETIC ? 1 : settings->decider.conditions.count);
}

static const cmb_operand *operand_at(const cmb_settings *settings, size_t number)
{
    if (settings->kind == CMB_ARITHMETIC)
        return number ? &settings->arithmetic.right : &settings->arithmetic.left;
    const cmb_condition *condition = &settings->decider.conditions.items[number / 2];

    return number % 2 ? &condition->right : &condition->left;
}

static size_t count_outputs(const cmb_settings *settings)
{
    return settings->kind == CMB_ARITHMETIC
               ? 1
               : settings->decider.outputs.count + settings->decider.else_outputs.count;
}

/* An arithmetic combinator's output is like a decider's that reads no wire. */
static cmb_decider_output output_at(const cmb_settings *settings, size_t number)
{
    return settings->kind == CMB_ARITHMETIC ? (cmb_decider_output){.signal = settings->arithmetic.output}
                                            : *decider_output(&settings->decider, number);
}

static bool uses_each(const cmb_settings *settings)
{
    return settings->kind == CMB_DECIDER && cmb_decider_uses_each(&settings->decider);
}

cmb_wire_mask cmb_wide_wildcard_wires(const cmb_settings *settings)
{
    bool per_signal = uses_each(settings);
    cmb_wire_mask wires = 0;

    for (size_t i = 0; i < count_operands(settings); i++)
        wires |= cmb_signal_is_wildcard(operand_at(settings, i)->signal) ? operand_at(settings, i)->wires : 0;
    for (size_t i = 0; i < count_outputs(settings); i++) {
        cmb_decider_output output = output_at(settings, i);

        wires |= (per_signal ? output.copy : cmb_signal_is_wildcard(output.signal)) ? output.wires : 0;
    }
    return wires;
}

static void link_domain(plan *p, const instance *it)
{
    wide_unit *unit = it->wide;
    cmb_wire_mask wires = cmb_wide_wildcard_wires(it->settings);

    for (int side = 0; side < 2; side++)
        unit->in[side] = wires & 1u << side && p->nets[it->in[side]].signals->count ? it->in[side] : 0;
    unit->domain = cmb_layout_union(&p->layouts, p->nets[unit->in[0]].signals, p->nets[unit->in[1]].signals);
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

static void link_output(plan *p, const instance *it, size_t number)
{
    cmb_decider_output output = output_at(it->settings, number);
    wide_output *linked = &it->wide->outputs.items[number];

    if (cmb_signal_is_wildcard(output.signal) && !it->wide->output)
        link_wildcard_output(p, it);
    if (!cmb_signal_is_named(output.signal))
        return;
    linked->signal = output.signal;
    for (int side = 0; side < 2; side++)
        linked->positions[side] = cmb_signal_span_find(p->nets[it->out[side]].signals, output.signal);
    if (output.copy && !it->wide->uses_each) {
        cmb_operand copied = output_operand(&it->settings->decider, &output);

        cmb_plan_link_operand(p, it, &copied, linked->copied);
    }
}

void cmb_wide_link(plan *p, instance *it)
{
    const cmb_settings *settings = it->settings;
    wide_unit *unit = it->wide = cmb_arena_alloc(&p->arena, 1, sizeof *unit);

    unit->uses_each = uses_each(settings);
    link_domain(p, it);
    unit->operands = cmb_arena_alloc(&p->arena, count_operands(settings), sizeof *unit->operands);
    for (size_t i = 0; i < count_operands(settings); i++) {
        const cmb_operand *operand = operand_at(settings, i);

        unit->operands[i].position = cmb_signal_span_find(unit->domain, operand->signal);
        if (cmb_signal_is_named(operand->signal))
            cmb_plan_link_operand(p, it, operand, unit->operands[i].slots);
    }
    unit->outputs.count = count_outputs(settings);
    unit->outputs.items = cmb_arena_alloc(&p->arena, unit->outputs.count, sizeof *unit->outputs.items);
    for (size_t i = 0; i < unit->outputs.count; i++)
        link_output(p, it, i);
}

/* Constants, operations and comparators are read from the settings in each tick, so they are free to change.
 */
bool cmb_wide_retune(const instance *it, const cmb_settings *settings)
{
    const cmb_settings *old = it->settings;

    if (!cmb_wide_can_run(settings) || count_operands(settings) != count_operands(old) ||
        count_outputs(settings) != count_outputs(old) ||
        (settings->kind == CMB_DECIDER && settings->decider.era != old->decider.era))
        return false;
    for (size_t i = 0; i < count_operands(old); i++) {
        if (!operands_read_alike(operand_at(old, i), operand_at(settings, i)))
            return false;
    }
    for (size_t i = 0; i < count_outputs(old); i++) {
        cmb_decider_output was = output_at(old, i), is = output_at(settings, i);

        if (was.signal != is.signal || was.copy != is.copy || was.wires != is.wires)
            return false;
    }
    return true;
}

void cmb_wide_output(const instance *it, cmb_set *out)
{
    const wide_unit *unit = it->wide;
    bool has_named = false;

    out->count = 0;
    EACH_RUN (from, to, area_part(unit->whole, unit->live)) {
        for (size_t i = from; i < to; i++) {
            if (unit->output[i])
                CMB_PUSH(*out, (cmb_entry){unit->domain->items[i], unit->output[i]});
        }
    }
    CMB_EACH (const wide_output, output, unit->outputs) {
        if (output->value)
            CMB_PUSH(*out, (cmb_entry){output->signal, output->value});
        has_named |= output->value != 0;
    }
    if (has_named)
        cmb_set_normalize(out);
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
    int32_t *next = p->masks[0];

    cmb_set_copy(rest, output);
    CMB_EACH (const wide_output, named, unit->outputs)
        take_value(rest, named->signal);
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
    CMB_EACH (wide_output, named, unit->outputs)
        cmb_wide_update_named(p, it, named, take_value(rest, named->signal));
    return true;
}
