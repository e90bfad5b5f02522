/* A selector that picks one signal by its index, in linear time. */
#include "engine/event/plan.h"

/* Quickselect. Its pivots depend on all the values, so that no input is slow tick after tick. */
static cmb_entry entry_of_rank(const cmb_signals *signals, cmb_entry *entries, size_t count, size_t rank)
{
    uint64_t seed = 0;

    for (size_t i = 0; i < count; i++)
        seed = seed * 31 + (uint32_t)entries[i].value;
    for (size_t from = 0, end = count;;) {
        size_t higher = from;

        seed = cmb_hash_mix(seed);
        cmb_entry_swap(&entries[from + seed % (end - from)], &entries[end - 1]);
        for (size_t i = from; i < end - 1; i++) {
            if (cmb_entry_ranks_higher(signals, &entries[i], &entries[end - 1]))
                cmb_entry_swap(&entries[i], &entries[higher++]);
        }
        cmb_entry_swap(&entries[higher], &entries[end - 1]);
        if (higher == rank)
            return entries[rank];
        if (higher < rank)
            from = higher + 1;
        else
            end = higher;
    }
}

void cmb_event_select_one(const cmb_signals *signals, const cmb_selector *selector, cmb_set *input,
                          cmb_set *out)
{
    int32_t index = selector->input ? cmb_set_get(input, selector->input) : selector->number;

    if (selector->input)
        cmb_set_add(input, selector->input, difference(0, index));
    /* A lone signal passes whatever the index. */
    size_t position = input->count == 1 ? 0 : (uint32_t)index;

    out->count = 0;
    if (position < input->count)
        CMB_PUSH(*out, entry_of_rank(signals, input->items, input->count,
                                     selector->highest ? position : input->count - 1 - position));
}
