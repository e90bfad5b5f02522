/* Building the audiences of a wake set. */
#include "engine/event/wake.h"

enum { MOST_MERGED_WORDS = 48, MOST_MERGE_STEPS = 2048 };

void cmb_wake_init(wake_set *wake, size_t bits)
{
    wake->words = cmb_alloc(bits / 64 + 1, sizeof *wake->words);
    wake->flags = cmb_alloc(bits / BITS_A_FLAG + 1, sizeof *wake->flags);
    wake->epoch = 1;
    CMB_PUSH(wake->audiences, (audience){0});
}

void cmb_wake_free(wake_set *wake)
{
    free(wake->words);
    free(wake->flags);
    free(wake->audiences.items);
    free(wake->listeners.items);
}

/* Until the set is sealed, an audience's `first` is its latest group. */
void cmb_wake_subscribe(wake_set *wake, uint32_t *number, uint32_t bit)
{
    if (*number == 0) {
        *number = (uint32_t)wake->audiences.count;
        CMB_PUSH(wake->audiences, (audience){0});
    }
    audience *it = &wake->audiences.items[*number];

    if (it->count == 0 || wake->listeners.items[it->first].word != bit / 64) {
        it->first = (uint32_t)wake->listeners.count;
        it->count++;
        CMB_PUSH(wake->listeners, (listeners){.word = bit / 64, .audience = *number});
    }
    wake->listeners.items[it->first].mask |= (uint64_t)1 << bit % 64;
}

void cmb_wake_seal(wake_set *wake)
{
    listeners *sorted = cmb_alloc(wake->listeners.count + 1, sizeof *sorted);
    uint32_t first = 0;

    CMB_EACH (audience, it, wake->audiences) {
        it->first = first;
        first += it->count;
        it->count = 0;
    }
    CMB_EACH (const listeners, group, wake->listeners) {
        audience *it = &wake->audiences.items[group->audience];

        sorted[it->first + it->count++] = *group;
    }
    free(wake->listeners.items);
    wake->listeners.items = sorted;
    wake->listeners.capacity = wake->listeners.count + 1;
}

typedef struct merger {
    listeners groups[MOST_MERGED_WORDS];
    uint32_t count, steps;
} merger;

static bool merge_group(merger *merged, listeners group)
{
    uint32_t at = 0;

    while (at < merged->count && merged->groups[at].word != group.word)
        at++;
    if (at == MOST_MERGED_WORDS || ++merged->steps > MOST_MERGE_STEPS)
        return false;
    merged->count += at == merged->count;
    merged->groups[at].word = group.word;
    merged->groups[at].mask |= group.mask;
    return true;
}

uint32_t cmb_wake_merge(wake_set *wake, const uint32_t *numbers, size_t count)
{
    merger merged = {0};

    for (size_t i = 0; i < count; i++) {
        for (const audience *it = &wake->audiences.items[numbers[i]]; it->count;
             it = &wake->audiences.items[it->also]) {
            for (uint32_t j = 0; j < it->count; j++) {
                if (!merge_group(&merged, wake->listeners.items[it->first + j]))
                    return 0;
            }
        }
    }
    CMB_PUSH(wake->audiences, (audience){.first = (uint32_t)wake->listeners.count, .count = merged.count});
    for (uint32_t i = 0; i < merged.count; i++)
        CMB_PUSH(wake->listeners, merged.groups[i]);
    return (uint32_t)wake->audiences.count - 1;
}
