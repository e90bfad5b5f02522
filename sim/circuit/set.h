/* The signals on a wire or in a unit's output. */
#ifndef CMB_CIRCUIT_SET_H
#define CMB_CIRCUIT_SET_H

#include "circuit/signal.h"

typedef struct cmb_entry {
    cmb_signal signal;
    int32_t value;
} cmb_entry;

/* Sorted by signal number, with no zeros. All zeros is the empty set; setting `count` to 0 empties one. */
typedef CMB_LIST(cmb_entry) cmb_set;

int32_t cmb_set_get(const cmb_set *set, cmb_signal signal);
/* Sums wrap, and an entry that reaches zero goes. Adding in ascending order takes constant time. */
void cmb_set_add(cmb_set *set, cmb_signal signal, int32_t value);
void cmb_set_add_all(cmb_set *set, const cmb_set *other);
/* Makes a set of entries that were pushed in any order, with repeats and zeros. */
void cmb_set_normalize(cmb_set *set);
void cmb_set_copy(cmb_set *to, const cmb_set *from);
bool cmb_set_equal(const cmb_set *a, const cmb_set *b);
/* Puts the entries in the game's order for showing them, after which they are a set no longer. */
void cmb_set_sort_for_display(cmb_set *set, const cmb_signals *signals);
void cmb_set_free(cmb_set *set);

/* Sorts in place without allocating. */
typedef bool cmb_entry_order(const cmb_signals *signals, const cmb_entry *a, const cmb_entry *b);
void cmb_entries_sort(cmb_entry *entries, size_t count, cmb_entry_order *precedes,
                      const cmb_signals *signals);

/* The order in which a selector ranks its input, from the top. */
static inline bool cmb_entry_ranks_higher(const cmb_signals *signals, const cmb_entry *a, const cmb_entry *b)
{
    return a->value != b->value ? a->value > b->value : cmb_signal_precedes(signals, a->signal, b->signal);
}

static inline void cmb_entry_swap(cmb_entry *a, cmb_entry *b)
{
    cmb_entry kept = *a;

    *a = *b;
    *b = kept;
}

#endif
