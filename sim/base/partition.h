/* Union-find over the numbers from 0. A group's root is its lowest member. */
#ifndef CMB_BASE_PARTITION_H
#define CMB_BASE_PARTITION_H

#include "base/memory.h"

/* Every number starts alone. free() releases the result. */
static inline uint32_t *cmb_partition_new(size_t count)
{
    uint32_t *parents = cmb_alloc(count, sizeof *parents);

    for (size_t i = 0; i < count; i++)
        parents[i] = (uint32_t)i;
    return parents;
}

static inline uint32_t cmb_partition_root(uint32_t *parents, size_t member)
{
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return (uint32_t)member;
}

/* False if they were one group already. */
static inline bool cmb_partition_join(uint32_t *parents, size_t a, size_t b)
{
    uint32_t first = cmb_partition_root(parents, a), second = cmb_partition_root(parents, b);

    parents[CMB_MAX(first, second)] = CMB_MIN(first, second);
    return first != second;
}

#endif
