#include "engine/hashlife/nodes.h"

enum { FIRST_BUCKETS = 1 << 10 };

static uint32_t *bucket_of(const cmb_nodes *nodes, uint32_t nw, uint32_t ne, uint32_t sw, uint32_t se)
{
    uint64_t hash =
        (nw | (uint64_t)ne << 32) * 0x9E3779B97F4A7C15u + (sw | (uint64_t)se << 32) * 0xBF58476D1CE4E5B9u;

    return &nodes->buckets[(hash ^ hash >> 29) * 0x94D049BB133111EBu >> 32 & (nodes->bucket_count - 1)];
}

/* The old buckets go first, so that the two never take memory at once. */
static void rebuild_buckets(cmb_nodes *nodes)
{
    free(nodes->buckets);
    nodes->buckets = NULL;
    for (nodes->bucket_count = FIRST_BUCKETS; nodes->bucket_count < 2 * nodes->list.count;)
        nodes->bucket_count *= 2;
    nodes->buckets = cmb_alloc(nodes->bucket_count, sizeof *nodes->buckets);
    for (uint32_t number = 1; number < nodes->list.count; number++) {
        cmb_node *node = cmb_node_at(nodes, number);
        uint32_t *bucket = bucket_of(nodes, node->parts[0], node->parts[1], node->parts[2], node->parts[3]);

        node->next = *bucket;
        *bucket = number;
    }
}

void cmb_nodes_init(cmb_nodes *nodes, const cmb_world *world)
{
    *nodes = (cmb_nodes){0};
    cmb_tiles_init(&nodes->tiles, world);
    CMB_PUSH(nodes->list, (cmb_node){0});
    rebuild_buckets(nodes);
}

void cmb_nodes_free(cmb_nodes *nodes)
{
    cmb_tiles_free(&nodes->tiles);
    free(nodes->list.items);
    free(nodes->buckets);
}

size_t cmb_nodes_bytes(const cmb_nodes *nodes)
{
    return nodes->list.count * (sizeof(cmb_node) + 2 * sizeof *nodes->buckets) +
           cmb_tiles_bytes(&nodes->tiles);
}

uint32_t cmb_nodes_join(cmb_nodes *nodes, int level, uint32_t nw, uint32_t ne, uint32_t sw, uint32_t se)
{
    uint32_t *bucket = bucket_of(nodes, nw, ne, sw, se);

    for (uint32_t number = *bucket; number;) {
        const cmb_node *node = cmb_node_at(nodes, number);

        if (node->parts[0] == nw && node->parts[1] == ne && node->parts[2] == sw && node->parts[3] == se &&
            node->level == level)
            return number;
        number = node->next;
    }
    uint32_t number = (uint32_t)nodes->list.count;

    if (number == UINT32_MAX)
        cmb_out_of_memory();
    CMB_PUSH(nodes->list, (cmb_node){.parts = {nw, ne, sw, se}, .next = *bucket, .level = (uint8_t)level});
    *bucket = number;
    nodes->made++;
    if (nodes->list.count == nodes->bucket_count)
        rebuild_buckets(nodes);
    return number;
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
    rebuild_buckets(nodes);
}
