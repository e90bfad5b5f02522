/* A hash table that numbers byte strings 0, 1, 2... in the order they were added. Callers keep their
 * values in a list beside it. Keys that are structs must have no padding. */
#ifndef CMB_BASE_INDEX_H
#define CMB_BASE_INDEX_H

#include "base/memory.h"

#define CMB_NONE UINT32_MAX

typedef struct cmb_index_key {
    const char *bytes; /* NUL-terminated, and lives as long as the index */
    size_t length;
    uint64_t hash;
} cmb_index_key;

/* All zeros is the empty index. */
typedef struct cmb_index {
    CMB_LIST(cmb_index_key) keys;
    uint32_t *slots; /* key number + 1 */
    size_t slot_count;
    cmb_arena arena;
} cmb_index;

/* The key's number, or CMB_NONE. */
uint32_t cmb_index_find(const cmb_index *index, const void *key, size_t length);
/* The key's number. A new key gets the count of keys before it. */
uint32_t cmb_index_add(cmb_index *index, const void *key, size_t length);
void cmb_index_free(cmb_index *index);

uint64_t cmb_hash_bytes(const void *bytes, size_t length);

/* SplitMix64's finaliser. Soups and random selectors rest on it, so its results must never change. */
static inline uint64_t cmb_hash_mix(uint64_t x)
{
    x += 0x9E3779B97F4A7C15u;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9u;
    x = (x ^ x >> 27) * 0x94D049BB133111EBu;
    return x ^ x >> 31;
}

#endif
