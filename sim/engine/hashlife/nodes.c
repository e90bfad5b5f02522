#include "engine/hashlife/nodes.h"

#include <sys/mman.h>

enum { FIRST_BUCKETS = 1 << 10, PAGE = 1 << 12, HUGE_PAGE = 1 << 21 };

static inline uint32_t *bucket_of(const cmb_nodes *nodes, int level, uint32_t nw, uint32_t ne, uint32_t sw,
                                  uint32_t se)
{
    const cmb_buckets *buckets = &nodes->buckets[level > CMB_SMALL_LEVEL];
    uint64_t hash =
        (nw | (uint64_t)ne << 32) * 0x9E3779B97F4A7C15u + (sw | (uint64_t)se << 32) * 0xBF58476D1CE4E5B9u;

    return &buckets->heads[(hash ^ hash >> 29) * 0x94D049BB133111EBu >> 32 & (buckets->size - 1)];
}

/* Look-ups fall all over the tables, and with small pages most would miss the address cache too. */
static void prefer_huge_pages(void *block, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    size_t before = (uintptr_t)block % PAGE;

    if (bytes >= 4 * (size_t)HUGE_PAGE)
        madvise((char *)block - before, bytes + before, MADV_HUGEPAGE);
#endif
}

/* The old buckets go first, so that the two never take memory at once. */
static void rebuild_buckets(cmb_nodes *nodes, bool large)
{
    cmb_buckets *buckets = &nodes->buckets[large];

    free(buckets->heads);
    buckets->heads = NULL;
    for (buckets->size = FIRST_BUCKETS; buckets->size < 4 * buckets->used;)
        buckets->size *= 2;
    buckets->heads = cmb_alloc(buckets->size, sizeof *buckets->heads);
    prefer_huge_pages(buckets->heads, buckets->size * sizeof *buckets->heads);
    for (uint32_t number = 1; number < nodes->list.count; number++) {
        cmb_node *node = cmb_node_at(nodes, number);

        if ((node->level > CMB_SMALL_LEVEL) == large) {
            uint32_t *bucket =
                bucket_of(nodes, node->level, node->parts[0], node->parts[1], node->parts[2], node->parts[3]);

            node->next = *bucket;
            *bucket = number;
        }
    }
}

static void index_nodes(cmb_nodes *nodes)
{
    nodes->buckets[0].used = nodes->buckets[1].used = 0;
    CMB_EACH (const cmb_node, node, nodes->list)
        nodes->buckets[node->level > CMB_SMALL_LEVEL].used++;
    rebuild_buckets(nodes, false);
    rebuild_buckets(nodes, true);
}

void cmb_nodes_init(cmb_nodes *nodes, const cmb_world *world)
{
    *nodes = (cmb_nodes){0};
    cmb_tiles_init(&nodes->tiles, world);
    CMB_PUSH(nodes->list, (cmb_node){0});
    index_nodes(nodes);
}

void cmb_nodes_free(cmb_nodes *nodes)
{
    cmb_tiles_free(&nodes->tiles);
    free(nodes->list.items);
    free(nodes->buckets[0].heads);
    free(nodes->buckets[1].heads);
}

size_t cmb_nodes_bytes(const cmb_nodes *nodes)
{
    return nodes->list.count * (sizeof(cmb_node) + 4 * sizeof(uint32_t)) + cmb_tiles_bytes(&nodes->tiles);
}

static uint32_t add_node(cmb_nodes *nodes, cmb_node node, uint32_t *bucket)
{
    cmb_buckets *buckets = &nodes->buckets[node.level > CMB_SMALL_LEVEL];
    uint32_t number = (uint32_t)nodes->list.count;

    if (number == UINT32_MAX)
        cmb_out_of_memory();
    if (nodes->list.count == nodes->list.capacity) {
        CMB_RESERVE(nodes->list, nodes->list.count + 1);
        prefer_huge_pages(nodes->list.items, nodes->list.capacity * sizeof node);
    }
    node.next = *bucket;
    nodes->list.items[nodes->list.count++] = node;
    *bucket = number;
    nodes->work++;
    if (2 * ++buckets->used >= buckets->size)
        rebuild_buckets(nodes, node.level > CMB_SMALL_LEVEL);
    return number;
}

uint32_t cmb_nodes_join(cmb_nodes *nodes, int level, uint32_t nw, uint32_t ne, uint32_t sw, uint32_t se)
{
    uint32_t *bucket = bucket_of(nodes, level, nw, ne, sw, se);

    for (uint32_t number = *bucket; number;) {
        const cmb_node *node = cmb_node_at(nodes, number);

        if (node->parts[0] == nw && node->parts[1] == ne && node->parts[2] == sw && node->parts[3] == se &&
            node->level == level)
            return number;
        number = node->next;
    }
    return add_node(nodes, (cmb_node){.parts = {nw, ne, sw, se}, .level = (uint8_t)level}, bucket);
}

void cmb_nodes_join_all(cmb_nodes *nodes, int level, size_t count, uint32_t (*parts)[4], uint32_t *joined)
{
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(
            cmb_node_at(nodes, *bucket_of(nodes, level, parts[i][0], parts[i][1], parts[i][2], parts[i][3])));
    for (size_t i = 0; i < count; i++)
        joined[i] = cmb_nodes_join_parts(nodes, level, parts[i]);
}

void cmb_nodes_uniform(cmb_nodes *nodes, cmb_tile tile, int level, uint32_t squares[CMB_LEVELS])
{
    squares[0] = tile;
    for (int i = 0; i < level; i++)
        squares[i + 1] = cmb_nodes_join(nodes, i + 1, squares[i], squares[i], squares[i], squares[i]);
}

uint32_t cmb_nodes_middle(cmb_nodes *nodes, int level, uint32_t nw, uint32_t ne, uint32_t sw, uint32_t se)
{
    return cmb_nodes_join(nodes, level, cmb_node_at(nodes, nw)->parts[3], cmb_node_at(nodes, ne)->parts[2],
                          cmb_node_at(nodes, sw)->parts[1], cmb_node_at(nodes, se)->parts[0]);
}

/* Sets `next` in the nodes that are in use. Parts have lower numbers, so one pass downward finds all. */
static void mark(cmb_nodes *nodes, cmb_plane *const planes[], size_t count)
{
    CMB_EACH (cmb_node, node, nodes->list)
        node->next = 0;
    for (size_t i = 0; i < count; i++)
        cmb_node_at(nodes, planes[i]->root)->next = 1;
    for (size_t number = nodes->list.count - 1; number > 0; number--) {
        const cmb_node *node = &nodes->list.items[number];

        for (int i = 0; i < 4 && node->next && node->level > 1; i++)
            cmb_node_at(nodes, node->parts[i])->next = 1;
    }
}

/* Turns each mark into the node's new number, and makes all references use those. */
static void renumber(cmb_nodes *nodes, cmb_plane *const planes[], size_t count)
{
    cmb_tile_tables old = nodes->tiles.tables;
    uint32_t kept = 0;

    nodes->tiles.tables = (cmb_tile_tables){0};
    cmb_tuples_free(&old.answers);
    CMB_EACH (cmb_node, node, nodes->list) {
        if (!node->next)
            continue;
        node->next = ++kept;
        for (int i = 0; i < 4; i++)
            node->parts[i] = node->level > 1 ? cmb_node_at(nodes, node->parts[i])->next
                                             : cmb_tiles_adopt(&nodes->tiles, &old, node->parts[i]);
    }
    for (size_t i = 0; i < count; i++)
        *planes[i] = (cmb_plane){cmb_node_at(nodes, planes[i]->root)->next,
                                 cmb_tiles_adopt(&nodes->tiles, &old, planes[i]->background)};
    cmb_tile_tables_free(&old);
}

void cmb_nodes_collect(cmb_nodes *nodes, cmb_plane *const planes[], size_t count)
{
    size_t kept = 1;

    mark(nodes, planes, count);
    renumber(nodes, planes, count);
    CMB_EACH (cmb_node, node, nodes->list) {
        node->longest = node->recent = node->recent_move = 0;
        if (node->next)
            nodes->list.items[kept++] = *node;
    }
    nodes->list.items = cmb_resize(nodes->list.items, kept, sizeof(cmb_node));
    nodes->list.count = nodes->list.capacity = kept;
    index_nodes(nodes);
}
