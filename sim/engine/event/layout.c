#include "engine/event/layout.h"

enum { SMALLEST_CHUNK_SHIFT = 6 };

area cmb_layout_area(const layout *signals)
{
    size_t size = (signals->count + VECTOR_PADDING - 1) / VECTOR_PADDING * VECTOR_PADDING;
    uint32_t shift = SMALLEST_CHUNK_SHIFT;

    while (size > (size_t)64 << shift)
        shift++;
    return (area){size ? UINT64_MAX >> (63 - ((size - 1) >> shift)) : 0, shift, (uint32_t)size};
}

static const mapping *make_mapping(layout_cache *cache, const layout *from, const layout *to)
{
    area whole = cmb_layout_area(from);
    uint32_t to_shift = cmb_layout_area(to).shift;
    uint32_t *positions = cmb_arena_alloc(&cache->arena, whole.size, sizeof *positions);
    bool *straight = cmb_arena_alloc(&cache->arena, whole.size / VECTOR_PADDING, sizeof *straight);
    uint64_t *chunks = cmb_arena_alloc(&cache->arena, (whole.size >> whole.shift) + 1, sizeof *chunks);
    size_t consecutive = 0;

    for (size_t i = 0; i < from->count; i++) {
        uint32_t position = cmb_signal_span_find(to, from->items[i]);

        if (position == CMB_NONE) {
            consecutive = 0;
            continue;
        }
        consecutive = consecutive && position == positions[i - 1] + 1 ? consecutive + 1 : 1;
        positions[i] = position;
        chunks[i >> whole.shift] |= (uint64_t)1 << (position >> to_shift);
        if (i % VECTOR_PADDING == VECTOR_PADDING - 1)
            straight[i / VECTOR_PADDING] = consecutive >= VECTOR_PADDING;
    }
    cache->size += whole.size;
    return cmb_arena_copy(&cache->arena, &(mapping){positions, straight, chunks}, 1, sizeof(mapping));
}

const mapping *cmb_layout_mapping(layout_cache *cache, const layout *from, const layout *to)
{
    uint32_t key[] = {from->number, to->number};

    if (from == to)
        return NULL;
    uint32_t number = cmb_index_add(&cache->mapping_index, key, sizeof key);

    if (number == cache->mappings.count)
        CMB_PUSH(cache->mappings, make_mapping(cache, from, to));
    return cache->mappings.items[number];
}

void cmb_layout_cache_free(layout_cache *cache)
{
    cmb_spans_free(&cache->spans);
    cmb_index_free(&cache->mapping_index);
    free(cache->mappings.items);
    cmb_arena_free(&cache->arena);
}
