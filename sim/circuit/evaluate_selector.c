/* The selector combinator's modes. */
#include "circuit/evaluate.h"

static void remove_signal(cmb_set *set, cmb_signal signal)
{
    cmb_set_add(set, signal, cmb_op_apply(CMB_OP_SUB, 0, cmb_set_get(set, signal)));
}

static void select_by_index(const cmb_signals *signals, const cmb_selector *unit, cmb_set *input,
                            cmb_set *out)
{
    int32_t index = unit->input ? cmb_set_get(input, unit->input) : unit->number;

    remove_signal(input, unit->input);
    bool lone_input_passes = input->count == 1 && unit->comparator == CMB_CMP_EQ;

    cmb_entries_sort(input->items, input->count, cmb_entry_ranks_higher, signals);
    for (size_t position = 0; position < input->count; position++) {
        /* Ascending is descending read backwards, ties included. */
        if (lone_input_passes || cmb_compare(unit->comparator, (int32_t)position, index))
            CMB_PUSH(*out, input->items[unit->highest ? position : input->count - 1 - position]);
    }
}

static void select_at_random(const cmb_signals *signals, const cmb_selector *unit, cmb_set *input,
                             const cmb_inputs *inputs, cmb_set *out)
{
    uint64_t draw = cmb_random_draw(inputs->random_key, inputs->tick, unit->number);

    if (input->count == 0)
        return;
    cmb_set_sort_for_display(input, signals); /* signal numbers differ between two loads of one circuit */
    CMB_PUSH(*out, input->items[draw % input->count]);
}

static bool same_prototype(cmb_signal a, cmb_signal b)
{
    return a >> CMB_QUALITY_BITS == b >> CMB_QUALITY_BITS;
}

static void transfer_quality(const cmb_selector *unit, cmb_set *input, cmb_set *out)
{
    unsigned quality = unit->quality;

    if (unit->quality_from_input) {
        cmb_signal source = CMB_SIGNAL_NONE;

        CMB_EACH (const cmb_entry, entry, *input)
            source = same_prototype(entry->signal, unit->input) ? entry->signal : source;
        if (source == CMB_SIGNAL_NONE)
            return;
        quality = cmb_signal_quality(source);
        remove_signal(input, source);
    }
    CMB_EACH (const cmb_entry, entry, *input) {
        if (unit->outputs[0] == CMB_SIGNAL_EACH || unit->outputs[0] == entry->signal)
            CMB_PUSH(*out, (cmb_entry){cmb_signal_with_quality(entry->signal, quality), entry->value});
    }
}

/* A prototype's qualities lie side by side in a set, lowest first. */
static void select_quality(const cmb_selector *unit, const cmb_set *input, cmb_set *out)
{
    for (size_t i = 0; i < input->count; i++) {
        size_t rival = unit->highest ? i + 1 : i - 1;

        if (rival >= input->count || !same_prototype(input->items[rival].signal, input->items[i].signal))
            CMB_PUSH(*out, input->items[i]);
    }
}

static void emit_named(cmb_set *out, cmb_signal signal, int64_t value)
{
    if (cmb_signal_is_named(signal))
        CMB_PUSH(*out, (cmb_entry){signal, (int32_t)(uint32_t)value});
}

void cmb_evaluate_selector(const cmb_signals *signals, const cmb_selector *selector, cmb_set *input,
                           const cmb_inputs *inputs, cmb_set *out)
{
    out->count = 0;
    switch (selector->mode) {
    case CMB_SELECT_INDEX: select_by_index(signals, selector, input, out); break;
    case CMB_SELECT_COUNT: emit_named(out, selector->outputs[0], (int64_t)input->count); break;
    case CMB_SELECT_RANDOM: select_at_random(signals, selector, input, inputs, out); break;
    case CMB_SELECT_STACK_SIZE:
        CMB_EACH (const cmb_entry, entry, *input)
            emit_named(out, entry->signal, cmb_signal_prototype(signals, entry->signal)->stack_size);
        break;
    case CMB_SELECT_ROCKET_CAPACITY:
        CMB_EACH (const cmb_entry, entry, *input)
            emit_named(out, entry->signal, cmb_signal_prototype(signals, entry->signal)->rocket_amount);
        break;
    case CMB_SELECT_QUALITY_FILTER:
        CMB_EACH (const cmb_entry, entry, *input) {
            if (cmb_compare(selector->comparator, (int32_t)cmb_signal_quality(entry->signal),
                            (int32_t)selector->quality))
                CMB_PUSH(*out, *entry);
        }
        break;
    case CMB_SELECT_QUALITY_TRANSFER: transfer_quality(selector, input, out); break;
    case CMB_SELECT_QUALITY_SELECT: select_quality(selector, input, out); break;
    case CMB_SELECT_TIME:
        emit_named(out, selector->outputs[0], inputs->tick);
        emit_named(out, selector->outputs[1], inputs->tick % CMB_TICKS_A_DAY);
        emit_named(out, selector->outputs[2], CMB_TICKS_A_DAY);
        break;
    case CMB_SELECT_INVALID: break;
    }
    cmb_set_normalize(out);
}
