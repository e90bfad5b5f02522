/* Squares of tiles as a quadtree in which equal squares are one node, and remember what becomes of them. */
#ifndef CMB_HASHLIFE_NODES_H
#define CMB_HASHLIFE_NODES_H

#include "engine/hashlife/tiles.h"

/* A square of side 2^level. At level 0 a tile's number stands where a node's would. */
typedef struct cmb_node {
    uint32_t parts[4]; /* nw, ne, sw, se */
    uint32_t next;     /* in its bucket */
    /* Its centre after the longest move that the square decides, and after `recent_move`; or 0. */
    uint32_t longest, recent;
    uint8_t level, recent_move;
} cmb_node;

typedef struct cmb_buckets {
    uint32_t *heads;
    size_t size, used;
} cmb_buckets;

/* Small squares are few and in constant use, so they have buckets of their own, which stay in the cache. */
enum { CMB_SMALL_LEVEL = 2 };

/* Nodes are numbered from 1, parts first. */
typedef struct cmb_nodes {
    CMB_LIST(cmb_node) list;
    cmb_buckets buckets[2]; /* for small squares, and for the others */
    cmb_tiles tiles;
    uint64_t work; /* so far, in units of the time that a new node takes */
} cmb_nodes;

/* An endless board: a square whose south-east quarter starts at (0, 0), and one tile everywhere else. */
typedef struct cmb_plane {
    uint32_t root;
    cmb_tile background;
} cmb_plane;

/* A plane's root stays between these levels, so that its coordinates fit 64 bits. A move pads it. */
enum { CMB_LOWEST_ROOT = 3, CMB_HIGHEST_ROOT = 62, CMB_LEVELS = 80 };

void cmb_nodes_init(cmb_nodes *nodes, const cmb_world *world);
void cmb_nodes_free(cmb_nodes *nodes);
size_t cmb_nodes_bytes(const cmb_nodes *nodes);
/* Keeps only what these planes hold, and renumbers them. All that was remembered is forgotten. */
void cmb_nodes_collect(cmb_nodes *nodes, cmb_plane *const planes[], size_t count);

uint32_t cmb_nodes_join(cmb_nodes *nodes, int level, uint32_t nw, uint32_t ne, uint32_t sw, uint32_t se);
/* Joins several squares of one level. It is quicker, since the processor can wait for all at once. */
void cmb_nodes_join_all(cmb_nodes *nodes, int level, size_t count, uint32_t (*parts)[4], uint32_t *joined);
/* Fills `squares`, from level 0 up to `level`, with squares of that one tile. */
void cmb_nodes_uniform(cmb_nodes *nodes, cmb_tile tile, int level, uint32_t squares[CMB_LEVELS]);
/* The square of `level` around the point where four such squares meet. */
uint32_t cmb_nodes_middle(cmb_nodes *nodes, int level, uint32_t nw, uint32_t ne, uint32_t sw, uint32_t se);

/* Pointers last until the next join. */
static inline cmb_node *cmb_node_at(const cmb_nodes *nodes, uint32_t node)
{
    return &nodes->list.items[node];
}

static inline uint32_t cmb_nodes_join_parts(cmb_nodes *nodes, int level, const uint32_t parts[4])
{
    return cmb_nodes_join(nodes, level, parts[0], parts[1], parts[2], parts[3]);
}

#endif
