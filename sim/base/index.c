#include "base/index.h"

#include <string.h>

uint64_t cmb_hash_bytes(const void *bytes, size_t length)
{
    const char *at = bytes;
    uint64_t hash = length, word = 0;

    for (; length >= sizeof word; at += sizeof word, length -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = cmb_hash_mix(hash ^ word);
    }
    word = 0;
    if (length)
        memcpy(&word, at, length);
    return cmb_hash_mix(hash ^ word);
}

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *find_slot(const cmb_index *index, const cmb_index_key *key)
{
    for (size_t at = key->hash;; at++) {
        uint32_t *slot = &index->slots[at & (index->slot_count - 1)];

        if (*slot == 0)
            return slot;
        const cmb_index_key *held = &index->keys.items[*slot - 1];
        if (held->hash == key->hash && held->length == key->length &&
            (key->length == 0 || memcmp(held->bytes, key->bytes, key->length) == 0))
            return slot;
    }
}

static void grow_slots(cmb_index *index)
{
    size_t slot_count = CMB_MAX(index->slot_count * 2, 16);
    uint32_t *slots = cmb_alloc(slot_count, sizeof *slots);

    free(index->slots);
    index->slots = slots;
    index->slot_count = slot_count;
    for (size_t i = 0; i < index->keys.count; i++)
        *find_slot(index, &index->keys.items[i]) = (uint32_t)i + 1;
}

uint32_t cmb_index_find(const cmb_index *index, const void *key, size_t length)
{
    if (index->keys.count == 0)
        return CMB_NONE;
    return *find_slot(index, &(cmb_index_key){key, length, cmb_hash_bytes(key, length)}) - 1;
}

uint32_t cmb_index_add(cmb_index *index, const void *key, size_t length)
{
    cmb_index_key entry = {length ? key : "", length, cmb_hash_bytes(key, length)};

    if (index->keys.count * 2 >= index->slot_count)
        grow_slots(index);
    uint32_t *slot = find_slot(index, &entry);
    if (*slot == 0) {
        entry.bytes = cmb_arena_strndup(&index->arena, entry.bytes, length);
        CMB_PUSH(index->keys, entry);
        *slot = (uint32_t)index->keys.count;
    }
    return *slot - 1;
}

void cmb_index_free(cmb_index *index)
{
    free(index->keys.items);
    free(index->slots);
    cmb_arena_free(&index->arena);
    *index = (cmb_index){0};
}
