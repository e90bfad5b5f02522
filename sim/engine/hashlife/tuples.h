/* A table that keeps one copy of each tuple of words, with one more word that the caller may attach. */
#ifndef CMB_HASHLIFE_TUPLES_H
#define CMB_HASHLIFE_TUPLES_H

#include "base/memory.h"

/* All zeros is empty. A tuple's number is its place in `words`, and is never 0. */
typedef struct cmb_tuples {
    CMB_LIST(uint32_t) words; /* for each tuple: its length, the attached word, then its own */
    uint32_t *slots;
    size_t count, slot_count;
} cmb_tuples;

/* `words` must not point into the table. A new tuple has 0 attached. */
uint32_t cmb_tuples_add(cmb_tuples *tuples, const uint32_t *words, size_t length);
/* Leaves the table empty and usable. */
void cmb_tuples_free(cmb_tuples *tuples);

/* Pointers last until the next tuple is added. */
static inline const uint32_t *cmb_tuple_words(const cmb_tuples *tuples, uint32_t tuple)
{
    return tuples->words.items + tuple;
}

static inline uint32_t *cmb_tuple_attached(cmb_tuples *tuples, uint32_t tuple)
{
    return tuples->words.items + tuple - 1;
}

static inline size_t cmb_tuple_length(const cmb_tuples *tuples, uint32_t tuple)
{
    return tuples->words.items[tuple - 2];
}

static inline size_t cmb_tuples_bytes(const cmb_tuples *tuples)
{
    return (tuples->words.count + tuples->slot_count) * sizeof(uint32_t);
}

#endif
