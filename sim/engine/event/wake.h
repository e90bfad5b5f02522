/* Which units must run in the next tick: a bit for each, and audiences that set many bits at once. */
#ifndef CMB_ENGINE_EVENT_WAKE_H
#define CMB_ENGINE_EVENT_WAKE_H

#include <string.h>

#include "base/memory.h"

/* A flag covers this many words, so that a tick skips sleeping parts of the circuit without reading them. */
enum { WORDS_A_FLAG = 8, BITS_A_FLAG = 64 * WORDS_A_FLAG };

typedef struct listeners {
    uint64_t mask;
    uint32_t word, audience;
} listeners;

/* The units that read one slot, or one whole net. Audience 0 has none. */
typedef struct audience {
    uint64_t fired; /* the epoch in which it last did */
    uint32_t first, count;
    uint32_t also; /* a slot's audience fires its net's */
} audience;

typedef struct wake_set {
    uint64_t *words;
    uint8_t *flags;
    uint64_t epoch; /* must advance whenever bits have been cleared */
    CMB_LIST(audience) audiences;
    CMB_LIST(listeners) listeners;
} wake_set;

/* `bits` is a multiple of BITS_A_FLAG. */
void cmb_wake_init(wake_set *wake, size_t bits);
void cmb_wake_free(wake_set *wake);
/* Makes the audience if `*number` is 0. Subscribe in the order of the bits, and then seal. */
void cmb_wake_subscribe(wake_set *wake, uint32_t *number, uint32_t bit);
void cmb_wake_seal(wake_set *wake);
/* A new audience that does the work of all of these, or 0 if it would be no quicker. */
uint32_t cmb_wake_merge(wake_set *wake, const uint32_t *numbers, size_t count);

static inline void wake_word(wake_set *wake, size_t word, uint64_t mask)
{
    wake->words[word] |= mask;
    wake->flags[word / WORDS_A_FLAG] = 1;
}

static inline void wake_bit(wake_set *wake, uint32_t bit)
{
    wake_word(wake, bit / 64, (uint64_t)1 << bit % 64);
}

static inline void wake_audience(wake_set *wake, uint32_t number)
{
    for (audience *it; number && (it = &wake->audiences.items[number])->fired != wake->epoch;
         number = it->also) {
        const listeners *group = wake->listeners.items + it->first, *end = group + it->count;

        it->fired = wake->epoch;
        for (; group < end; group++)
            wake_word(wake, group->word, group->mask);
    }
}

/* The first flag from `flag` on that is set, or `end`. */
static inline size_t wake_next_flag(const wake_set *wake, size_t flag, size_t end)
{
    if (flag >= end || wake->flags[flag])
        return flag;
    const uint8_t *found = memchr(wake->flags + flag, 1, end - flag);

    return found ? (size_t)(found - wake->flags) : end;
}

#endif
