/* A layout is a set of signals with an array of values in the same order. These are the unions of layouts
 * and the mappings between them, each worked out once. */
#ifndef CMB_ENGINE_EVENT_LAYOUT_H
#define CMB_ENGINE_EVENT_LAYOUT_H

#include "circuit/reach.h"
#include "engine/event/vector.h"

typedef cmb_signal_span layout;

/* All zeros is empty. */
typedef struct layout_cache {
    cmb_index copy_index, union_index, mapping_index;
    CMB_LIST(const layout *) copies, unions;
    CMB_LIST(const mapping *) mappings;
    size_t size; /* values held */
    cmb_arena arena;
} layout_cache;

/* The cache's own copy. Equal layouts share an address; the other functions take only such copies. */
const layout *cmb_layout_intern(layout_cache *cache, const cmb_signal *signals, size_t count);
const layout *cmb_layout_union(layout_cache *cache, const layout *a, const layout *b);
/* NULL if they are the same. */
const mapping *cmb_layout_mapping(layout_cache *cache, const layout *from, const layout *to);
void cmb_layout_cache_free(layout_cache *cache);

/* All of its array, padding included. */
area cmb_layout_area(const layout *signals);

#endif
