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

const layout *cmb_layout_intern(layout_cache *cache, const cmb_signal *signals, size_t count)
{
    uint32_t number =
        cmb_index_add(&cache->copy_index, count ? (const void *)signals : "", count * sizeof *signals);

    if (number == cache->copies.count) {
        layout copy = {cmb_arena_copy(&cache->arena, signals, count, sizeof *signals), count, number};

        CMB_PUSH(cache->copies, cmb_arena_copy(&cache->arena, &copy, 1, sizeof copy));
        cache->size += 2 * count;
    }
    return cache->copies.items[number];
}

static const layout *make_union(layout_cache *cache, const layout *a, const layout *b)
{
    cmb_signal *signals = cmb_alloc(a->count + b->count, sizeof *signals);
    size_t count = 0;

    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        cmb_signal first = i < a->count ? a->items[i] : UINT32_MAX;
        cmb_signal second = j < b->count ? b->items[j] : UINT32_MAX;

        signals[count++] = CMB_MIN(first, second);
        i += first <= second;
        j += second <= first;
    }
    const layout *joined = cmb_layout_intern(cache, signals, count);

    free(signals);
    return joined;
}

const layout *cmb_layout_union(layout_cache *cache, const layout *a, const layout *b)
{
    uint32_t key[] = {CMB_MIN(a->number, b->number), CMB_MAX(a->number, b->number)};

    if (a == b || a->count == 0 || b->count == 0)
        return a->count ? a : b;
    uint32_t number = cmb_index_add(&cache->union_index, key, sizeof key);

    if (number == cache->unions.count)
        CMB_PUSH(cache->unions, make_union(cache, a, b));
    return cache->unions.items[number];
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
    cmb_index_free(&cache->copy_index);
    cmb_index_free(&cache->union_index);
    cmb_index_free(&cache->mapping_index);
    free(cache->copies.items);
    free(cache->unions.items);
    free(cache->mappings.items);
    cmb_arena_free(&cache->arena);
}
