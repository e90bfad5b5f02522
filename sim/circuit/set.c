#include "circuit/set.h"

#include <string.h>

#include "circuit/operation.h"

/* The position of the first entry whose signal is not below the given one. */
static size_t lower_bound(const cmb_set *set, cmb_signal signal)
{
    if (set->count == 0 || set->items[set->count - 1].signal < signal)
        return set->count;
    return CMB_SIGNAL_POSITION(set, signal);
}

int32_t cmb_set_get(const cmb_set *set, cmb_signal signal)
{
    size_t at = lower_bound(set, signal);

    return at < set->count && set->items[at].signal == signal ? set->items[at].value : 0;
}

void cmb_set_add(cmb_set *set, cmb_signal signal, int32_t value)
{
    if (value == 0)
        return;
    size_t at = lower_bound(set, signal);

    if (at == set->count) {
        CMB_PUSH(*set, (cmb_entry){signal, value});
    } else if (set->items[at].signal != signal) {
        CMB_RESERVE(*set, set->count + 1);
        memmove(set->items + at + 1, set->items + at, (set->count++ - at) * sizeof *set->items);
        set->items[at] = (cmb_entry){signal, value};
    } else {
        set->items[at].value = cmb_add(set->items[at].value, value);
        if (set->items[at].value == 0)
            memmove(set->items + at, set->items + at + 1, (--set->count - at) * sizeof *set->items);
    }
}

/* Sums the repeats and drops the zeros of sorted entries. */
static void compact(cmb_set *set)
{
    size_t kept = 0;

    for (size_t i = 0; i < set->count;) {
        cmb_entry sum = set->items[i++];

        for (; i < set->count && set->items[i].signal == sum.signal; i++)
            sum.value = cmb_add(sum.value, set->items[i].value);
        if (sum.value != 0)
            set->items[kept++] = sum;
    }
    set->count = kept;
}

void cmb_set_add_all(cmb_set *set, const cmb_set *other)
{
    size_t mine = set->count, theirs = other->count;

    if (theirs == 0)
        return;
    if (theirs == 1) {
        cmb_set_add(set, other->items[0].signal, other->items[0].value);
        return;
    }
    CMB_RESERVE(*set, mine + theirs);
    set->count = mine + theirs;
    for (size_t to = set->count; theirs > 0;) {
        if (mine > 0 && set->items[mine - 1].signal > other->items[theirs - 1].signal)
            set->items[--to] = set->items[--mine];
        else
            set->items[--to] = other->items[--theirs];
    }
    compact(set);
}

static void sift_down(cmb_entry *heap, size_t at, size_t count, cmb_entry_order *precedes,
                      const cmb_signals *signals)
{
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && precedes(signals, &heap[child], &heap[child + 1]);
        if (!precedes(signals, &heap[at], &heap[child]))
            return;
        cmb_entry_swap(&heap[at], &heap[child]);
    }
}

/* Heapsort, since qsort() takes no context and may allocate. */
void cmb_entries_sort(cmb_entry *entries, size_t count, cmb_entry_order *precedes, const cmb_signals *signals)
{
    for (size_t at = count / 2; at-- > 0;)
        sift_down(entries, at, count, precedes, signals);
    while (count > 1) {
        cmb_entry_swap(&entries[0], &entries[--count]);
        sift_down(entries, 0, count, precedes, signals);
    }
}

static bool by_number(const cmb_signals *signals, const cmb_entry *a, const cmb_entry *b)
{
    (void)signals;
    return a->signal < b->signal;
}

static bool by_game_order(const cmb_signals *signals, const cmb_entry *a, const cmb_entry *b)
{
    return cmb_signal_precedes(signals, a->signal, b->signal);
}

void cmb_set_normalize(cmb_set *set)
{
    size_t sorted = 1;

    while (sorted < set->count && set->items[sorted - 1].signal <= set->items[sorted].signal)
        sorted++;
    if (sorted < set->count)
        cmb_entries_sort(set->items, set->count, by_number, NULL);
    compact(set);
}

void cmb_set_sort_for_display(cmb_set *set, const cmb_signals *signals)
{
    cmb_entries_sort(set->items, set->count, by_game_order, signals);
}

void cmb_set_copy(cmb_set *to, const cmb_set *from)
{
    CMB_RESERVE(*to, from->count);
    if (from->count)
        memcpy(to->items, from->items, from->count * sizeof *to->items);
    to->count = from->count;
}

bool cmb_set_equal(const cmb_set *a, const cmb_set *b)
{
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

void cmb_set_free(cmb_set *set)
{
    free(set->items);
    *set = (cmb_set){0};
}
