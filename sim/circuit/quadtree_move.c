/* Copying a quadtree to another place. Each square of the copy is a window on four squares of the
 * original, and all windows of one level lie at one offset, so equal fours give equal squares. */
#include "circuit/quadtree.h"

enum { LOWEST_ROOT = 3 };

typedef struct copying {
    cmb_quadtree *to;
    const cmb_quadtree *from;
    const uint8_t *states;
    uint64_t dx, dy; /* from the corner of the fours to that of the windows, modulo their side */
    cmb_index fours;
    CMB_LIST(uint32_t) windows;
} copying;

/* A root smaller than `level` stands in the north-west corner of an empty square. */
static uint32_t part_of(const cmb_quadtree *tree, uint32_t node, uint32_t level, int corner)
{
    if (node == 0 || cmb_quadtree_node(tree, node)->level < level)
        return corner == 0 ? node : 0;
    return cmb_quadtree_node(tree, node)->parts[corner];
}

static uint32_t copy_window(copying *c, uint32_t level, const uint32_t four[4])
{
    uint64_t within = ((uint64_t)1 << level) - 1;
    bool east = c->dx & within, south = c->dy & within;
    uint32_t key[] = {four[0], east ? four[1] : 0, south ? four[2] : 0, east && south ? four[3] : 0, level};
    uint32_t parts[4];

    if (level == 0 || !(key[0] | key[1] | key[2] | key[3]))
        return c->states ? c->states[key[0]] : key[0];
    uint32_t number = cmb_index_add(&c->fours, key, sizeof key);

    if (number < c->windows.count)
        return c->windows.items[number];
    CMB_PUSH(c->windows, 0);
    for (int corner = 0; corner < 4; corner++) {
        uint32_t inner[4];

        for (int i = 0; i < 4; i++) {
            int x = (int)(c->dx >> (level - 1) & 1) + corner % 2 + i % 2;
            int y = (int)(c->dy >> (level - 1) & 1) + corner / 2 + i / 2;

            inner[i] = part_of(c->from, key[y / 2 * 2 + x / 2], level, y % 2 * 2 + x % 2);
        }
        parts[corner] = copy_window(c, level - 1, inner);
    }
    return c->windows.items[number] = cmb_quadtree_join(c->to, level, parts);
}

static uint32_t level_around(const cmb_quadtree *tree, int64_t x, int64_t y)
{
    cmb_rect bounds = cmb_quadtree_bounds(tree);
    int64_t reach = CMB_MAX(CMB_MAX(x - bounds.x, bounds.x + bounds.width - x),
                            CMB_MAX(y - bounds.y, bounds.y + bounds.height - y));
    uint32_t level = CMB_MAX(cmb_quadtree_node(tree, tree->root)->level, LOWEST_ROOT);

    while (reach > (int64_t)1 << (level - 1))
        level++;
    return level;
}

void cmb_quadtree_center(cmb_quadtree *to, const cmb_quadtree *from, int64_t x, int64_t y,
                         const uint8_t *states)
{
    if (from->root == 0)
        return;
    uint32_t level = level_around(from, x, y), four[4] = {0};

    to->x = x - ((int64_t)1 << (level - 1));
    to->y = y - ((int64_t)1 << (level - 1));
    copying c = {.to = to,
                 .from = from,
                 .states = states,
                 .dx = (uint64_t)(to->x - from->x),
                 .dy = (uint64_t)(to->y - from->y)};

    four[(to->x < from->x) + 2 * (to->y < from->y)] = from->root;
    to->root = copy_window(&c, level, four);
    cmb_index_free(&c.fours);
    free(c.windows.items);
}
