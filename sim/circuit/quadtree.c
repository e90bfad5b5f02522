#include "circuit/quadtree.h"

#include <string.h>

#include "base/limits.h"

static int64_t half_side(uint32_t level)
{
    return (int64_t)1 << (level - 1);
}

static void add_part(cmb_quadtree *tree, cmb_quad *quad, int corner)
{
    uint32_t part = quad->parts[corner];
    cmb_quad inner = {.bounds = {0, 0, 1, 1}, .population = 1};

    if (quad->level > 1)
        inner = *cmb_quadtree_node(tree, part);
    else
        tree->highest_state = CMB_MAX(tree->highest_state, (uint8_t)part);
    inner.bounds.x += corner % 2 * half_side(quad->level);
    inner.bounds.y += corner / 2 * half_side(quad->level);
    quad->bounds = cmb_rect_union(quad->bounds, inner.bounds);
    quad->population += inner.population;
}

uint32_t cmb_quadtree_join(cmb_quadtree *tree, uint32_t level, const uint32_t parts[4])
{
    if (!(parts[0] | parts[1] | parts[2] | parts[3]))
        return 0;
    uint32_t key[] = {level, parts[0], parts[1], parts[2], parts[3]};
    uint32_t number = cmb_index_add(&tree->index, key, sizeof key);

    if (number == tree->nodes.count) {
        cmb_quad quad = {.level = level, .parts = {parts[0], parts[1], parts[2], parts[3]}};

        for (int corner = 0; corner < 4; corner++) {
            if (parts[corner])
                add_part(tree, &quad, corner);
        }
        CMB_PUSH(tree->nodes, quad);
    }
    return number + 1;
}

static size_t corner_offset(uint32_t level, size_t corner, size_t stride)
{
    return (corner / 2 * stride + corner % 2) * (size_t)half_side(level);
}

static bool is_empty_four(const uint8_t *cells, size_t stride)
{
    uint32_t rows[4];

    for (size_t row = 0; row < 4; row++)
        memcpy(&rows[row], cells + row * stride, sizeof *rows);
    return !(rows[0] | rows[1] | rows[2] | rows[3]);
}

uint32_t cmb_quadtree_square(cmb_quadtree *tree, uint32_t level, const uint8_t *cells, size_t stride)
{
    uint32_t parts[4];

    if (level == 2 && is_empty_four(cells, stride))
        return 0;
    for (size_t corner = 0; corner < 4; corner++) {
        const uint8_t *first = cells + corner_offset(level, corner, stride);

        parts[corner] = level == 1 ? *first : cmb_quadtree_square(tree, level - 1, first, stride);
    }
    return cmb_quadtree_join(tree, level, parts);
}

void cmb_quadtree_paint(const cmb_quadtree *tree, uint32_t node, uint8_t *cells, size_t stride)
{
    if (node == 0)
        return;
    const cmb_quad *quad = cmb_quadtree_node(tree, node);

    for (size_t corner = 0; corner < 4; corner++) {
        uint8_t *first = cells + corner_offset(quad->level, corner, stride);

        if (quad->level == 1)
            *first = (uint8_t)quad->parts[corner];
        else
            cmb_quadtree_paint(tree, quad->parts[corner], first, stride);
    }
}

/* Moves the nodes whose coordinate lacks the bit to the front, and counts them. */
static size_t partition(cmb_chunk_node *nodes, size_t count, bool by_row, int64_t bit)
{
    size_t front = 0;

    for (size_t i = 0; i < count; i++) {
        cmb_chunk_node node = nodes[i];

        if (!((by_row ? node.y : node.x) & bit)) {
            nodes[i] = nodes[front];
            nodes[front++] = node;
        }
    }
    return front;
}

static uint32_t join_chunks(cmb_quadtree *tree, uint32_t level, cmb_chunk_node *nodes, size_t count)
{
    if (count == 0 || level == CMB_CHUNK_LEVEL)
        return count ? nodes->node : 0;
    int64_t half = half_side(level);
    size_t north = partition(nodes, count, true, half);
    size_t starts[] = {0, partition(nodes, north, false, half), north,
                       north + partition(nodes + north, count - north, false, half), count};
    uint32_t parts[4];

    for (int i = 0; i < 4; i++)
        parts[i] = join_chunks(tree, level - 1, nodes + starts[i], starts[i + 1] - starts[i]);
    return cmb_quadtree_join(tree, level, parts);
}

void cmb_quadtree_gather(cmb_quadtree *tree, cmb_chunk_node *chunks, size_t count)
{
    uint32_t level = CMB_CHUNK_LEVEL + 1;

    for (size_t i = 0; i < count; i++) {
        while (CMB_MIN(chunks[i].x, chunks[i].y) < -half_side(level) ||
               CMB_MAX(chunks[i].x, chunks[i].y) >= half_side(level))
            level++;
    }
    tree->x = tree->y = -half_side(level);
    for (size_t i = 0; i < count; i++)
        chunks[i] = (cmb_chunk_node){chunks[i].x - tree->x, chunks[i].y - tree->y, chunks[i].node};
    tree->root = join_chunks(tree, level, chunks, count);
}

void cmb_quadtree_from_board(cmb_quadtree *tree, const cmb_board *board, int64_t x, int64_t y)
{
    cmb_board centered = {0};
    CMB_LIST(cmb_chunk_node) chunks = {0};

    cmb_board_paste(&centered, board, -x, -y);
    CMB_EACH (const cmb_chunk, chunk, centered.chunks)
        CMB_PUSH(chunks,
                 (cmb_chunk_node){chunk->x, chunk->y,
                                  cmb_quadtree_square(tree, CMB_CHUNK_LEVEL, chunk->cells, CMB_CHUNK)});
    cmb_quadtree_gather(tree, chunks.items, chunks.count);
    tree->x += x;
    tree->y += y;
    free(chunks.items);
    cmb_board_free(&centered);
}

/* Counted on the shared nodes, so that a refusal costs nothing. */
double cmb_quadtree_count_chunks(const cmb_quadtree *tree)
{
    double *chunks = cmb_alloc(tree->root + (size_t)1, sizeof *chunks);

    for (uint32_t node = 1; node <= tree->root; node++) {
        const cmb_quad *quad = cmb_quadtree_node(tree, node);

        chunks[node] = quad->level <= CMB_CHUNK_LEVEL;
        for (int corner = 0; corner < 4 && quad->level > CMB_CHUNK_LEVEL; corner++)
            chunks[node] += chunks[quad->parts[corner]];
    }
    double count = chunks[tree->root];

    free(chunks);
    return count;
}

static void list_chunks(const cmb_quadtree *tree, uint32_t node, int64_t x, int64_t y, cmb_rects *chunks)
{
    if (node == 0)
        return;
    const cmb_quad *quad = cmb_quadtree_node(tree, node);
    cmb_rect used = {x + quad->bounds.x, y + quad->bounds.y, quad->bounds.width, quad->bounds.height};
    int64_t half = half_side(quad->level);

    for (int corner = 0; corner < 4 && quad->level > CMB_CHUNK_LEVEL; corner++)
        list_chunks(tree, quad->parts[corner], x + corner % 2 * half, y + corner / 2 * half, chunks);
    for (cmb_rect part = {0}; quad->level <= CMB_CHUNK_LEVEL && cmb_rect_next_part(used, &part);)
        CMB_PUSH(*chunks, part);
}

void cmb_quadtree_list_chunks(const cmb_quadtree *tree, cmb_rects *chunks)
{
    if (cmb_quadtree_count_chunks(tree) > (double)CMB_LIMIT_LISTED_CHUNKS)
        cmb_out_of_memory();
    list_chunks(tree, tree->root, tree->x, tree->y, chunks);
}

static void read_leaves(const cmb_quadtree *tree, uint32_t node, int64_t x, int64_t y, cmb_rect area,
                        uint32_t *leaves)
{
    const cmb_quad *quad = cmb_quadtree_node(tree, node);
    int64_t half = half_side(quad->level);

    for (int corner = 0; corner < 4; corner++) {
        cmb_rect part = {x + corner % 2 * half, y + corner / 2 * half, half, half};

        if (!quad->parts[corner] || cmb_rect_intersect(part, area).width == 0)
            continue;
        if (quad->level == 1)
            leaves[(part.y - area.y) * area.width + (part.x - area.x)] = quad->parts[corner];
        else
            read_leaves(tree, quad->parts[corner], part.x, part.y, area, leaves);
    }
}

void cmb_quadtree_read(const cmb_quadtree *tree, cmb_rect area, uint32_t *leaves)
{
    memset(leaves, 0, (size_t)(area.width * area.height) * sizeof *leaves);
    if (tree->root)
        read_leaves(tree, tree->root, tree->x, tree->y, area, leaves);
}

cmb_count cmb_quadtree_population(const cmb_quadtree *tree)
{
    return tree->root ? cmb_quadtree_node(tree, tree->root)->population : 0;
}

static void expand(const cmb_quadtree *tree, uint32_t node, int64_t x, int64_t y, cmb_board *board)
{
    if (node == 0)
        return;
    const cmb_quad *quad = cmb_quadtree_node(tree, node);
    int64_t half = half_side(quad->level);

    if (quad->level > CMB_CHUNK_LEVEL) {
        for (int corner = 0; corner < 4; corner++)
            expand(tree, quad->parts[corner], x + corner % 2 * half, y + corner / 2 * half, board);
        return;
    }
    uint8_t cells[CMB_CHUNK * CMB_CHUNK] = {0};

    cmb_quadtree_paint(tree, node, cells, (size_t)(2 * half));
    cmb_board_write(board, (cmb_rect){x, y, 2 * half, 2 * half}, cells);
}

bool cmb_quadtree_to_board(const cmb_quadtree *tree, cmb_board *board)
{
    if (cmb_quadtree_count_chunks(tree) > (double)CMB_LIMIT_PATTERN_CHUNKS)
        return false;
    expand(tree, tree->root, tree->x, tree->y, board);
    return true;
}

cmb_rect cmb_quadtree_bounds(const cmb_quadtree *tree)
{
    if (tree->root == 0)
        return (cmb_rect){0};
    cmb_rect bounds = cmb_quadtree_node(tree, tree->root)->bounds;

    return (cmb_rect){tree->x + bounds.x, tree->y + bounds.y, bounds.width, bounds.height};
}

void cmb_quadtree_free(cmb_quadtree *tree)
{
    free(tree->nodes.items);
    cmb_index_free(&tree->index);
    *tree = (cmb_quadtree){0};
}
