#include "engine/hashlife/plane.h"

/* A node and where it lies. */
typedef struct plane_square {
    uint32_t node;
    int level;
    int64_t x, y;
} plane_square;

static plane_square root_square(const cmb_nodes *nodes, cmb_plane plane)
{
    int level = cmb_plane_level(nodes, plane);
    int64_t half = (int64_t)1 << (level - 1);

    return (plane_square){plane.root, level, -half, -half};
}

static plane_square quarter(const cmb_nodes *nodes, plane_square whole, int corner)
{
    int64_t half = (int64_t)1 << (whole.level - 1);

    return (plane_square){cmb_node_at(nodes, whole.node)->parts[corner], whole.level - 1,
                          whole.x + corner % 2 * half, whole.y + corner / 2 * half};
}

static bool meets(plane_square s, cmb_rect area)
{
    int64_t side = (int64_t)1 << s.level;

    return s.x < area.x + area.width && area.x < s.x + side && s.y < area.y + area.height &&
           area.y < s.y + side;
}

static bool lies_in(plane_square s, cmb_rect area)
{
    int64_t side = (int64_t)1 << s.level;

    return s.x >= area.x && s.x + side <= area.x + area.width && s.y >= area.y &&
           s.y + side <= area.y + area.height;
}

static bool holds(plane_square s, cmb_rect area)
{
    return area.x >= s.x && area.y >= s.y && area.x + area.width <= -s.x && area.y + area.height <= -s.y;
}

cmb_plane cmb_plane_uniform(cmb_nodes *nodes, cmb_tile tile)
{
    uint32_t uniform[CMB_LEVELS];

    cmb_nodes_uniform(nodes, tile, CMB_LOWEST_ROOT, uniform);
    return (cmb_plane){uniform[CMB_LOWEST_ROOT], tile};
}

cmb_plane cmb_plane_pad(cmb_nodes *nodes, cmb_plane plane, int level)
{
    uint32_t uniform[CMB_LEVELS];

    cmb_nodes_uniform(nodes, plane.background, level, uniform);
    for (int own = cmb_plane_level(nodes, plane); own < level; own++) {
        cmb_node root = *cmb_node_at(nodes, plane.root);

        for (int corner = 0; corner < 4; corner++) {
            uint32_t parts[] = {uniform[own - 1], uniform[own - 1], uniform[own - 1], uniform[own - 1]};

            parts[3 - corner] = root.parts[corner];
            root.parts[corner] = cmb_nodes_join_parts(nodes, own, parts);
        }
        plane.root = cmb_nodes_join_parts(nodes, own + 1, root.parts);
    }
    return plane;
}

static cmb_plane grow_to_cover(cmb_nodes *nodes, cmb_plane plane, cmb_rect area)
{
    plane_square root = root_square(nodes, plane);

    while (root.level < CMB_HIGHEST_ROOT && !holds(root, area))
        root = (plane_square){0, root.level + 1, 2 * root.x, 2 * root.y};
    return root.node ? plane : cmb_plane_pad(nodes, plane, root.level);
}

static bool rim_is(const cmb_nodes *nodes, uint32_t node, uint32_t filling)
{
    for (int corner = 0; corner < 4; corner++) {
        const cmb_node *part = cmb_node_at(nodes, cmb_node_at(nodes, node)->parts[corner]);

        for (int i = 0; i < 4; i++) {
            if (i != 3 - corner && part->parts[i] != filling)
                return false;
        }
    }
    return true;
}

cmb_plane cmb_plane_trim(cmb_nodes *nodes, cmb_plane plane)
{
    uint32_t uniform[CMB_LEVELS];
    int level = cmb_plane_level(nodes, plane);

    cmb_nodes_uniform(nodes, plane.background, level, uniform);
    for (; level > CMB_LOWEST_ROOT && rim_is(nodes, plane.root, uniform[level - 2]); level--) {
        const uint32_t *parts = cmb_node_at(nodes, plane.root)->parts;

        plane.root = cmb_nodes_middle(nodes, level - 1, parts[0], parts[1], parts[2], parts[3]);
    }
    return plane;
}

void cmb_square_read(const cmb_nodes *nodes, uint32_t node, cmb_tile *tiles, size_t pitch)
{
    const cmb_node *whole = cmb_node_at(nodes, node);

    for (size_t corner = 0; corner < 4; corner++) {
        cmb_tile *first = tiles + ((corner / 2 * pitch + corner % 2) << (whole->level - 1));

        if (whole->level == 1)
            *first = whole->parts[corner];
        else
            cmb_square_read(nodes, whole->parts[corner], first, pitch);
    }
}

uint32_t cmb_square_make(cmb_nodes *nodes, int level, const cmb_tile *tiles, size_t pitch)
{
    uint32_t parts[4];

    for (size_t corner = 0; corner < 4; corner++) {
        const cmb_tile *first = tiles + ((corner / 2 * pitch + corner % 2) << (level - 1));

        parts[corner] = level == 1 ? *first : cmb_square_make(nodes, level - 1, first, pitch);
    }
    return cmb_nodes_join_parts(nodes, level, parts);
}

static int64_t place_in(cmb_rect area, plane_square s)
{
    return (s.y - area.y) * area.width + (s.x - area.x);
}

static void read_part(const cmb_nodes *nodes, plane_square s, cmb_rect area, cmb_tile *tiles)
{
    if (!meets(s, area))
        return;
    if (s.level == 0) {
        tiles[place_in(area, s)] = s.node;
    } else if (lies_in(s, area)) {
        cmb_square_read(nodes, s.node, tiles + place_in(area, s), (size_t)area.width);
    } else {
        for (int corner = 0; corner < 4; corner++)
            read_part(nodes, quarter(nodes, s, corner), area, tiles);
    }
}

void cmb_plane_read(const cmb_nodes *nodes, cmb_plane plane, cmb_rect area, cmb_tile *tiles)
{
    for (int64_t i = 0; i < area.width * area.height; i++)
        tiles[i] = plane.background;
    read_part(nodes, root_square(nodes, plane), area, tiles);
}

static uint32_t write_part(cmb_nodes *nodes, plane_square s, cmb_rect area, const cmb_tile *tiles)
{
    uint32_t parts[4];

    if (!meets(s, area))
        return s.node;
    if (s.level == 0)
        return tiles[place_in(area, s)];
    if (lies_in(s, area))
        return cmb_square_make(nodes, s.level, tiles + place_in(area, s), (size_t)area.width);
    for (int corner = 0; corner < 4; corner++)
        parts[corner] = write_part(nodes, quarter(nodes, s, corner), area, tiles);
    return cmb_nodes_join_parts(nodes, s.level, parts);
}

cmb_plane cmb_plane_write(cmb_nodes *nodes, cmb_plane plane, cmb_rect area, const cmb_tile *tiles)
{
    plane = grow_to_cover(nodes, plane, area);
    plane.root = write_part(nodes, root_square(nodes, plane), area, tiles);
    return plane;
}

typedef struct plane_mapping {
    cmb_nodes *nodes;
    cmb_tile_change *change;
    void *context;
    cmb_tuples done; /* a level and a node, with what it became attached */
} plane_mapping;

static uint32_t map_node(plane_mapping *m, int level, uint32_t node)
{
    uint32_t entry = cmb_tuples_add(&m->done, (uint32_t[]){(uint32_t)level, node}, 2);
    uint32_t mapped = *cmb_tuple_attached(&m->done, entry), parts[4];

    if (mapped)
        return mapped;
    for (int corner = 0; corner < 4 && level > 0; corner++)
        parts[corner] = map_node(m, level - 1, cmb_node_at(m->nodes, node)->parts[corner]);
    mapped = level > 0 ? cmb_nodes_join_parts(m->nodes, level, parts)
                       : m->change(&m->nodes->tiles, node, m->context);
    return *cmb_tuple_attached(&m->done, entry) = mapped;
}

cmb_plane cmb_plane_map(cmb_nodes *nodes, cmb_plane plane, cmb_tile_change *change, void *context)
{
    plane_mapping m = {.nodes = nodes, .change = change, .context = context};

    plane.background = map_node(&m, 0, plane.background);
    plane.root = map_node(&m, cmb_plane_level(nodes, plane), plane.root);
    cmb_tuples_free(&m.done);
    return plane;
}

static uint32_t crop_part(cmb_nodes *nodes, plane_square s, cmb_rect area, const uint32_t *outside)
{
    uint32_t parts[4];

    if (!meets(s, area))
        return outside[s.level];
    if (lies_in(s, area))
        return s.node;
    for (int corner = 0; corner < 4; corner++)
        parts[corner] = crop_part(nodes, quarter(nodes, s, corner), area, outside);
    return cmb_nodes_join_parts(nodes, s.level, parts);
}

cmb_plane cmb_plane_crop(cmb_nodes *nodes, cmb_plane plane, cmb_grid grid, cmb_tile outside)
{
    plane_square root = root_square(nodes, grow_to_cover(nodes, plane, cmb_grid_rect(grid)));
    uint32_t uniform[CMB_LEVELS];

    cmb_nodes_uniform(nodes, outside, root.level, uniform);
    return cmb_plane_trim(nodes, (cmb_plane){crop_part(nodes, root, cmb_grid_rect(grid), uniform), outside});
}

typedef struct repetition {
    cmb_nodes *nodes;
    plane_square root;
    cmb_grid grid;
    cmb_tuples done; /* a level and a place on the grid, with the node attached */
} repetition;

/* Below this level, building a square again costs less than remembering it. */
enum { LOWEST_REMEMBERED = 2 };

static uint32_t repeat_at(repetition *r, int level, int64_t x, int64_t y)
{
    plane_square wanted = {0, level, cmb_wrap(x, r->grid.width), cmb_wrap(y, r->grid.height)},
                 found = r->root;
    int64_t side = (int64_t)1 << level;
    uint32_t parts[4], entry = 0;

    if ((wanted.x | wanted.y) % side == 0 && lies_in(wanted, cmb_grid_rect(r->grid))) {
        while (found.level > level) {
            int64_t half = (int64_t)1 << (found.level - 1);

            found = quarter(r->nodes, found, (wanted.x - found.x >= half) + 2 * (wanted.y - found.y >= half));
        }
        return found.node;
    }
    if (level >= LOWEST_REMEMBERED) {
        entry = cmb_tuples_add(&r->done,
                               (uint32_t[]){(uint32_t)level, (uint32_t)wanted.x, (uint32_t)wanted.y}, 3);
        if (*cmb_tuple_attached(&r->done, entry))
            return *cmb_tuple_attached(&r->done, entry);
    }
    for (int corner = 0; corner < 4; corner++)
        parts[corner] =
            repeat_at(r, level - 1, wanted.x + corner % 2 * (side / 2), wanted.y + corner / 2 * (side / 2));
    uint32_t node = cmb_nodes_join_parts(r->nodes, level, parts);

    if (entry)
        *cmb_tuple_attached(&r->done, entry) = node;
    return node;
}

uint32_t cmb_plane_repeat(cmb_nodes *nodes, cmb_plane plane, cmb_grid grid, int level)
{
    repetition r = {.nodes = nodes, .root = root_square(nodes, plane), .grid = grid};
    int64_t half = (int64_t)1 << (level - 1);
    uint32_t root = repeat_at(&r, level, -half, -half);

    cmb_tuples_free(&r.done);
    return root;
}

static uint32_t count_changes(const cmb_nodes *nodes, cmb_tuples *counts, int scale, uint32_t a, uint32_t b)
{
    if (a == b || (uint64_t)1 << (cmb_node_at(nodes, a)->level + scale) <= CMB_CHUNK)
        return a != b;
    uint32_t pair = cmb_tuples_add(counts, (uint32_t[]){a, b}, 2);
    uint64_t count = *cmb_tuple_attached(counts, pair);

    if (count)
        return (uint32_t)count;
    for (int i = 0; i < 4; i++)
        count += count_changes(nodes, counts, scale, cmb_node_at(nodes, a)->parts[i],
                               cmb_node_at(nodes, b)->parts[i]);
    return *cmb_tuple_attached(counts, pair) = (uint32_t)CMB_MIN(count, UINT32_MAX);
}

uint32_t cmb_plane_count_changes(cmb_nodes *nodes, cmb_plane a, cmb_plane b)
{
    int level = CMB_MAX(cmb_plane_level(nodes, a), cmb_plane_level(nodes, b));
    cmb_tuples counts = {0};

    a = cmb_plane_pad(nodes, a, level);
    b = cmb_plane_pad(nodes, b, level);
    uint32_t count = count_changes(nodes, &counts, cmb_plane_scale(nodes, a), a.root, b.root);

    cmb_tuples_free(&counts);
    return count;
}
