#include "engine/hashlife/tuples.h"

#include <string.h>

enum { HEADER_WORDS = 2, FIRST_SLOTS = 64 };

static size_t hash_words(const uint32_t *words, size_t length)
{
    const uint64_t odd = 0x9E3779B97F4A7C15u;
    uint64_t hash = length % 2 ? words[length - 1] : 0;

    for (size_t i = 0; i + 1 < length; i += 2)
        hash = ((hash << 23 | hash >> 41) + (words[i] | (uint64_t)words[i + 1] << 32)) * odd;
    return (size_t)((hash ^ hash >> 32) * odd >> 32);
}

static uint32_t *find_slot(const cmb_tuples *tuples, const uint32_t *words, size_t length)
{
    for (size_t at = hash_words(words, length);; at++) {
        uint32_t *slot = &tuples->slots[at & (tuples->slot_count - 1)];

        if (!*slot ||
            (cmb_tuple_length(tuples, *slot) == length &&
             (length == 0 || memcmp(cmb_tuple_words(tuples, *slot), words, length * sizeof *words) == 0)))
            return slot;
    }
}

static void double_slots(cmb_tuples *tuples)
{
    size_t count = CMB_MAX(2 * tuples->slot_count, FIRST_SLOTS);
    uint32_t *slots = cmb_alloc(count, sizeof *slots);

    free(tuples->slots);
    tuples->slots = slots;
    tuples->slot_count = count;
    for (size_t at = 0; at < tuples->words.count; at += HEADER_WORDS + tuples->words.items[at])
        *find_slot(tuples, tuples->words.items + at + HEADER_WORDS, tuples->words.items[at]) =
            (uint32_t)(at + HEADER_WORDS);
}

uint32_t cmb_tuples_add(cmb_tuples *tuples, const uint32_t *words, size_t length)
{
    if (2 * tuples->count >= tuples->slot_count)
        double_slots(tuples);
    uint32_t *slot = find_slot(tuples, words, length);

    if (*slot)
        return *slot;
    if (tuples->words.count + HEADER_WORDS + length > UINT32_MAX)
        cmb_out_of_memory();
    CMB_PUSH(tuples->words, (uint32_t)length);
    CMB_PUSH(tuples->words, 0);
    *slot = (uint32_t)tuples->words.count;
    for (size_t i = 0; i < length; i++)
        CMB_PUSH(tuples->words, words[i]);
    tuples->count++;
    return *slot;
}

void cmb_tuples_free(cmb_tuples *tuples)
{
    free(tuples->words.items);
    free(tuples->slots);
    *tuples = (cmb_tuples){0};
}
