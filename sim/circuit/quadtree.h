/* Cell states as a quadtree in which equal squares are one node, so that a regular pattern of any size
 * stays small. It is what a macrocell file holds. */
#ifndef CMB_CIRCUIT_QUADTREE_H
#define CMB_CIRCUIT_QUADTREE_H

#include "base/text.h"
#include "circuit/board.h"

enum { CMB_QUADTREE_MAX_LEVEL = 60, CMB_CHUNK_LEVEL = 6 };

/* A square of side 2^level. */
typedef struct cmb_quad {
    uint32_t level;
    uint32_t parts[4]; /* nw, ne, sw, se: cell states at level 1, and node numbers above it */
    cmb_rect bounds;   /* of the cells that are not 0, from the square's corner */
    cmb_count population;
} cmb_quad;

/* Nodes are numbered from 1, children first; 0 is an empty square of any size. All zeros is empty. */
typedef struct cmb_quadtree {
    CMB_LIST(cmb_quad) nodes;
    cmb_index index;
    uint32_t root;
    int64_t x, y; /* the root's top-left cell */
    uint8_t highest_state;
} cmb_quadtree;

/* The number of the node with these parts, which is added if it is new. */
uint32_t cmb_quadtree_join(cmb_quadtree *tree, uint32_t level, const uint32_t parts[4]);
/* The same for a square of cells whose rows are `stride` apart. */
uint32_t cmb_quadtree_square(cmb_quadtree *tree, uint32_t level, const uint8_t *cells, size_t stride);
/* Writes a node's cells that are not 0. */
void cmb_quadtree_paint(const cmb_quadtree *tree, uint32_t node, uint8_t *cells, size_t stride);

/* The node of a chunk, and that chunk's top-left cell. */
typedef struct cmb_chunk_node {
    int64_t x, y;
    uint32_t node;
} cmb_chunk_node;

/* Gives the tree a root that is centred on (0, 0) and has those chunks, which it uses up. */
void cmb_quadtree_gather(cmb_quadtree *tree, cmb_chunk_node *chunks, size_t count);
/* Fills an empty tree, whose root gets (x, y) as the top-left cell of its south-east quarter. */
void cmb_quadtree_from_board(cmb_quadtree *tree, const cmb_board *board, int64_t x, int64_t y);
/* Fills an empty board. False if that would take more than CMB_LIMIT_PATTERN_CHUNKS. */
bool cmb_quadtree_to_board(const cmb_quadtree *tree, cmb_board *board);
/* Fills an empty tree with the cells of another, and gives its root (x, y) as the top-left cell of the
 * south-east quarter. `states` renumbers them unless it is NULL, and must leave 0 as it is. */
void cmb_quadtree_center(cmb_quadtree *to, const cmb_quadtree *from, int64_t x, int64_t y,
                         const uint8_t *states);
/* `leaves` is the area row by row. */
void cmb_quadtree_read(const cmb_quadtree *tree, cmb_rect area, uint32_t *leaves);
/* The squares of a chunk's size that are not empty. Listing gives the bounds of the cells in each, and
 * runs out of memory past CMB_LIMIT_LISTED_CHUNKS. */
double cmb_quadtree_count_chunks(const cmb_quadtree *tree);
void cmb_quadtree_list_chunks(const cmb_quadtree *tree, cmb_rects *chunks);
cmb_count cmb_quadtree_population(const cmb_quadtree *tree);
cmb_rect cmb_quadtree_bounds(const cmb_quadtree *tree);
void cmb_quadtree_free(cmb_quadtree *tree);

static inline const cmb_quad *cmb_quadtree_node(const cmb_quadtree *tree, uint32_t node)
{
    return &tree->nodes.items[node - 1];
}

#endif
