/* A layout is a set of signals with an array of values in the same order. These are the mappings
 * between layouts, each worked out once. */
#ifndef CMB_ENGINE_EVENT_LAYOUT_H
#define CMB_ENGINE_EVENT_LAYOUT_H

#include "circuit/reach.h"
#include "engine/event/vector.h"

typedef cmb_signal_span layout;

/* All zeros is empty. */
typedef struct layout_cache {
    cmb_spans spans;
    cmb_index mapping_index;
    CMB_LIST(const mapping *) mappings;
    size_t size; /* values held by the mappings */
    cmb_arena arena;
} layout_cache;

/* Both are from the cache's `spans`. NULL if they are the same. */
const mapping *cmb_layout_mapping(layout_cache *cache, const layout *from, const layout *to);
void cmb_layout_cache_free(layout_cache *cache);

/* All of its array, padding included. */
area cmb_layout_area(const layout *signals);

#endif
