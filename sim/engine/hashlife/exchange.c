/* Between the engine's numbered tiles and the forms that the rest of the library uses: planes and trees. */
#include <string.h>

#include "base/limits.h"
#include "engine/hashlife/hashlife.h"
#include "engine/hashlife/state.h"
#include "engine/lattice/lattice.h"

void cmb_hashlife_read_outputs(cmb_hashlife *hashlife, uint32_t unit, const cmb_tile *tiles, size_t count,
                               cmb_planes *planes)
{
    planes->signals.count = planes->values.count = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        cmb_set output = cmb_tiles_set(&hashlife->nodes.tiles,
                                       cmb_tile_output(&hashlife->nodes.tiles, tiles[first], unit));

        while (end < count && tiles[end] == tiles[first])
            end++;
        CMB_EACH (const cmb_entry, entry, output) {
            int32_t *plane = cmb_planes_find(planes, entry->signal, count);

            plane = plane ? plane : cmb_planes_add(planes, entry->signal, count);
            for (size_t i = first; i < end; i++)
                plane[i] = entry->value;
        }
    }
}

static bool repeats_previous(const cmb_planes *planes, size_t count, size_t tile)
{
    for (size_t at = tile; at < planes->signals.count * count; at += count) {
        if (planes->values.items[at] != planes->values.items[at - 1])
            return false;
    }
    return true;
}

void cmb_hashlife_add_sets(cmb_hashlife *hashlife, const cmb_planes *planes, size_t count, uint32_t *sets,
                           size_t pitch)
{
    cmb_set output = {0};
    uint32_t set = 0;

    for (size_t tile = 0; tile < count; tile++) {
        if (tile == 0 || !repeats_previous(planes, count, tile)) {
            cmb_planes_get(planes, count, tile, &output);
            set = cmb_tiles_add_set(&hashlife->nodes.tiles, &output);
        }
        sets[tile * pitch] = set;
    }
    cmb_set_free(&output);
}

/* Copies a plane into a tree, with the number that `leaf` gives each tile. The background's must be 0. */
typedef struct export
{
    const cmb_nodes *nodes;
    cmb_quadtree *tree;
    uint32_t (*leaf)(struct export * e, cmb_tile tile);
    uint32_t *copies; /* by node: 1 + its number in the tree */
    cmb_tile background;
    uint32_t shift; /* a tile is a node of this level in the tree, or at 0 a leaf */
    const cmb_packs *packs;
    uint8_t states[CMB_TILE_CODES]; /* against the background */
    cmb_tuples exported;            /* packs, with 1 + their numbers in the tree attached */
    cmb_index kinds;
    CMB_LIST(cmb_tile) examples; /* a tile of each kind */
}
export;

static uint32_t export_node(export *e, uint32_t number)
{
    const cmb_node *node = cmb_node_at(e->nodes, number);
    uint32_t parts[4];

    if (!e->copies[number]) {
        for (int i = 0; i < 4; i++)
            parts[i] = node->level == 1 ? e->leaf(e, node->parts[i]) : export_node(e, node->parts[i]);
        e->copies[number] = 1 + cmb_quadtree_join(e->tree, node->level + e->shift, parts);
    }
    return e->copies[number] - 1;
}

static void export_plane(export *e, cmb_plane plane)
{
    e->background = plane.background;
    e->copies = cmb_alloc(plane.root + (size_t)1, sizeof *e->copies);
    e->tree->root = export_node(e, plane.root);
    e->tree->x = e->tree->y = -((int64_t)1 << (cmb_plane_level(e->nodes, plane) + (int)e->shift - 1));
    free(e->copies);
}

static uint32_t leaf_differs(export *e, cmb_tile tile)
{
    return tile != e->background;
}

static const uint8_t *states_of(const cmb_tiles *tiles, cmb_tile answer)
{
    return (const uint8_t *)tiles->states.keys
        .items[cmb_tile_get(tiles, answer, CMB_TILE_NOTE) - CMB_FIRST_STATES]
        .bytes;
}

static uint32_t leaf_state(export *e, cmb_tile tile)
{
    const uint8_t *states = states_of(&e->nodes->tiles, tile),
                  *usual = states_of(&e->nodes->tiles, e->background);
    uint8_t cells[CMB_LIMIT_TILE_SIDE * CMB_LIMIT_TILE_SIDE];

    if (e->shift == 0)
        return cmb_state_against(*states, *usual);
    for (int i = 0; i < 1 << 2 * e->shift; i++)
        cells[i] = cmb_state_against(states[i], usual[i]);
    return cmb_quadtree_square(e->tree, e->shift, cells, (size_t)1 << e->shift);
}

static uint32_t leaf_pack(export *e, cmb_tile pack)
{
    uint32_t *known = cmb_tuple_attached(&e->exported, cmb_tuples_add(&e->exported, &pack, 1));
    uint8_t cells[CMB_PACK_TILES];

    if (!*known) {
        cmb_pack_read(e->packs, pack, cells);
        for (size_t i = 0; i < CMB_PACK_TILES; i++)
            cells[i] = e->states[cells[i]];
        *known = 1 + cmb_quadtree_square(e->tree, CMB_PACK_LEVEL, cells, CMB_PACK_SIDE);
    }
    return *known - 1;
}

static uint8_t state_of_code(const cmb_packs *packs, cmb_tile_code code, int fields)
{
    const cmb_cell *cell = &packs->tiles->world->circuit->cell;
    int state = 0;

    for (int i = 0; i < fields; i++) {
        cmb_field field = cell->fields[i];
        const cmb_channel *channel =
            cmb_layout_find(&packs->layout, (cmb_channel_key){CMB_CHANNEL_WIRE, field.wire, field.signal});

        state +=
            channel ? CMB_MIN(cmb_code_value(channel, code), field.states - 1) * cmb_cell_weight(cell, i) : 0;
    }
    return (uint8_t)state;
}

/* With 0 `fields`, a leaf is 1 wherever any bit differs from the background. */
static void export_packs(cmb_hashlife *hashlife, int fields, cmb_quadtree *cells)
{
    export e = {.nodes = &hashlife->nodes,
                .tree = cells,
                .leaf = leaf_pack,
                .shift = CMB_PACK_LEVEL,
                .packs = &hashlife->mover.packs};
    cmb_tile_code usual[CMB_PACK_TILES];

    cmb_pack_read(e.packs, hashlife->plane.background, usual);
    for (int code = 0; code < CMB_TILE_CODES; code++)
        e.states[code] = fields == 0 ? code != *usual
                                     : cmb_state_against(state_of_code(e.packs, (cmb_tile_code)code, fields),
                                                         state_of_code(e.packs, *usual, fields));
    export_plane(&e, hashlife->plane);
    cmb_tuples_free(&e.exported);
}

/* A packed plane has the fields at hand. */
bool cmb_hashlife_read_wire_plane(cmb_engine *engine, uint32_t wire, cmb_signal signal, cmb_rect area,
                                  int32_t *values)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;
    const cmb_packs *packs = &hashlife->mover.packs;
    const cmb_channel *channel =
        cmb_layout_find(&packs->layout, (cmb_channel_key){CMB_CHANNEL_WIRE, wire, signal});
    cmb_tile_code codes[CMB_PACK_TILES];
    cmb_tile pack;

    if (!hashlife->before.root || !channel)
        return false;
    for (int64_t top = area.y & -CMB_PACK_SIDE; top < area.y + area.height; top += CMB_PACK_SIDE) {
        for (int64_t west = area.x & -CMB_PACK_SIDE; west < area.x + area.width; west += CMB_PACK_SIDE) {
            cmb_rect part = cmb_rect_intersect(area, (cmb_rect){west, top, CMB_PACK_SIDE, CMB_PACK_SIDE});

            cmb_plane_read(&hashlife->nodes, hashlife->plane,
                           (cmb_rect){west / CMB_PACK_SIDE, top / CMB_PACK_SIDE, 1, 1}, &pack);
            cmb_pack_read(packs, pack, codes);
            for (int64_t y = part.y; y < part.y + part.height; y++) {
                for (int64_t x = part.x; x < part.x + part.width; x++)
                    values[(y - area.y) * area.width + x - area.x] =
                        cmb_code_value(channel, codes[(y - top) * CMB_PACK_SIDE + x - west]);
            }
        }
    }
    return true;
}

static uint32_t leaf_kind(export *e, cmb_tile tile)
{
    uint32_t outputs = cmb_tile_get(&e->nodes->tiles, tile, CMB_TILE_OUTPUTS);
    uint32_t kind = cmb_index_add(&e->kinds, &outputs, sizeof outputs);

    if (kind == e->examples.count)
        CMB_PUSH(e->examples, tile);
    return kind;
}

void cmb_hashlife_regions(cmb_engine *engine, cmb_rects *chunks)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;
    cmb_quadtree tree = {0};

    cmb_hashlife_unpack(hashlife);
    export_plane(&(export){.nodes = &hashlife->nodes, .tree = &tree, .leaf = leaf_differs}, hashlife->plane);
    cmb_quadtree_list_chunks(&tree, chunks);
    cmb_quadtree_free(&tree);
}

void cmb_hashlife_read_tree(cmb_engine *engine, cmb_tile_tree *tiles)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;
    export e = {.nodes = &hashlife->nodes, .tree = &tiles->tree, .leaf = leaf_kind};

    cmb_hashlife_unpack(hashlife);
    cmb_tile_tree_init(tiles, hashlife->nodes.tiles.unit_count);
    leaf_kind(&e, hashlife->plane.background);
    export_plane(&e, hashlife->plane);
    tiles->kind_count = e.examples.count;
    for (uint32_t unit = 0; unit < tiles->unit_count; unit++)
        cmb_hashlife_read_outputs(hashlife, unit, e.examples.items, e.examples.count, &tiles->outputs[unit]);
    cmb_index_free(&e.kinds);
    free(e.examples.items);
}

void cmb_hashlife_read_cells(cmb_engine *engine, bool shown_only, cmb_quadtree *cells)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;

    if (hashlife->before.root) {
        export_packs(hashlife, shown_only ? 1 : engine->world->circuit->cell.field_count, cells);
        return;
    }
    if (cmb_nodes_bytes(&hashlife->nodes) > CMB_MAX(hashlife->budget / 2, 2 * hashlife->kept))
        cmb_hashlife_collect(hashlife, NULL);
    cmb_plane plane = hashlife->plane;

    cmb_hashlife_move(hashlife, &plane, shown_only ? CMB_QUERY_SHOWN : CMB_QUERY_STATE);
    export_plane(&(export){.nodes = &hashlife->nodes,
                           .tree = cells,
                           .leaf = leaf_state,
                           .shift = (uint32_t)cmb_cell_level(&engine->world->circuit->cell)},
                 plane);
}

/* `tiles` has a tile for each value of a leaf, or if `shift` is not 0 for each node of that level. The tree's
 * root must be above that, and centred on (0, 0). */
static cmb_plane import_tree(cmb_nodes *nodes, const cmb_quadtree *tree, const cmb_tile *tiles, int shift)
{
    if (tree->root == 0)
        return cmb_plane_uniform(nodes, tiles[0]);
    uint32_t uniform[CMB_LEVELS], *copies = cmb_alloc(tree->root + (size_t)1, sizeof *copies);

    cmb_nodes_uniform(nodes, tiles[0], CMB_HIGHEST_ROOT, uniform);
    for (uint32_t number = 1; number <= tree->root; number++) {
        const cmb_quad *quad = cmb_quadtree_node(tree, number);
        int level = (int)quad->level - shift;
        uint32_t parts[4];

        if (level < 1)
            continue;
        for (int i = 0; i < 4; i++)
            parts[i] = !quad->parts[i] ? uniform[level - 1] : (level == 1 ? tiles : copies)[quad->parts[i]];
        copies[number] = cmb_nodes_join_parts(nodes, level, parts);
    }
    cmb_plane plane = {copies[tree->root], tiles[0]};

    free(copies);
    return cmb_plane_trim(nodes, cmb_plane_pad(nodes, plane, CMB_LOWEST_ROOT));
}

void cmb_hashlife_write_tree(cmb_engine *engine, const cmb_tile_tree *from)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;
    cmb_tiles *tiles = &hashlife->nodes.tiles;
    size_t units = tiles->unit_count;
    uint32_t *sets = cmb_alloc(from->kind_count * units, sizeof *sets);
    cmb_tile *kinds = cmb_alloc(from->kind_count, sizeof *kinds);

    if (hashlife->before.root)
        hashlife->before = cmb_plane_uniform(&hashlife->nodes, hashlife->before.background);
    cmb_hashlife_unpack(hashlife);
    for (uint32_t unit = 0; unit < from->unit_count; unit++)
        cmb_hashlife_add_sets(hashlife, &from->outputs[unit], from->kind_count, sets + unit, units);
    for (size_t kind = 0; kind < from->kind_count; kind++) {
        for (size_t unit = from->unit_count; unit < units; unit++)
            sets[kind * units + unit] = cmb_tile_output(tiles, hashlife->plane.background, (uint32_t)unit);
        kinds[kind] = cmb_tile_with_outputs(tiles, hashlife->plane.background, sets + kind * units);
    }
    hashlife->plane = import_tree(&hashlife->nodes, &from->tree, kinds, 0);
    cmb_hashlife_refresh_settings(engine);
    free(sets);
    free(kinds);
}

void cmb_hashlife_hold_cells(cmb_engine *engine, const cmb_quadtree *cells)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;
    cmb_tiles *tiles = &hashlife->nodes.tiles;
    const cmb_cell *cell = &engine->world->circuit->cell;
    int shift = cmb_cell_level(cell);
    uint32_t count = shift ? cells->root : (uint32_t)cell->states;
    cmb_tile *held = cmb_alloc(count, sizeof *held);
    uint8_t states[CMB_LIMIT_TILE_SIDE * CMB_LIMIT_TILE_SIDE];

    for (uint32_t i = 0; i < count; i++) {
        if (shift && i && (int)cmb_quadtree_node(cells, i)->level != shift)
            continue;
        memset(states, shift ? 0 : (int)i, (size_t)cmb_cell_count(cell));
        cmb_quadtree_paint(cells, shift ? i : 0, states, (size_t)1 << shift);
        held[i] = cmb_tile_with(tiles, hashlife->plane.background, CMB_TILE_VARIANT,
                                cmb_tiles_held_variant(tiles, states, (size_t)1 << shift));
    }
    hashlife->plane = import_tree(&hashlife->nodes, cells, held, shift);
    free(held);
}

static void take_block(void *context, cmb_core_block block)
{
    enum { SIDE = CMB_CHUNK / CMB_PACK_SIDE };
    cmb_hashlife *hashlife = context;
    cmb_tile packs[SIDE * SIDE];

    for (int i = 0; i < SIDE * SIDE; i++)
        packs[i] = cmb_pack_of_planes(&hashlife->mover.packs, block.planes, i % SIDE * CMB_PACK_SIDE,
                                      i / SIDE * CMB_PACK_SIDE);
    if (block.x == CMB_FAR)
        hashlife->plane = hashlife->before = cmb_plane_uniform(&hashlife->nodes, packs[0]);
    else
        hashlife->plane =
            cmb_plane_write(&hashlife->nodes, hashlife->plane,
                            (cmb_rect){block.x / CMB_PACK_SIDE, block.y / CMB_PACK_SIDE, SIDE, SIDE}, packs);
}

bool cmb_hashlife_take_core(cmb_engine *engine, cmb_engine *lattice)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;

    return !cmb_world_can_stop(engine->world) && engine->world->edits.count == 0 &&
           cmb_packs_prepare(&hashlife->mover.packs) &&
           cmb_lattice_show_core(lattice, &hashlife->mover.packs.layout, take_block, hashlife);
}

static bool has_same_background(cmb_hashlife *hashlife, cmb_engine *other)
{
    cmb_rect far = {CMB_FAR, CMB_FAR, 1, 1};
    int32_t own, others;

    CMB_EACH (const cmb_channel, channel, hashlife->mover.packs.layout.channels) {
        if (!cmb_hashlife_read_wire_plane(&hashlife->base, channel->key.id, channel->key.signal, far, &own) ||
            !other->type->read_wire_plane(other, channel->key.id, channel->key.signal, far, &others) ||
            own != others)
            return false;
    }
    return true;
}

bool cmb_hashlife_is_packed(const cmb_engine *engine)
{
    return ((const cmb_hashlife *)engine)->before.root != 0;
}

bool cmb_hashlife_return_core(cmb_engine *engine, cmb_engine *lattice, int64_t ticks)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;
    cmb_quadtree tree = {0};
    cmb_rects areas = {0};

    if (!cmb_hashlife_is_packed(engine) || !cmb_lattice_core_fits(lattice, &hashlife->mover.packs.layout) ||
        !has_same_background(hashlife, lattice))
        return false;
    export_packs(hashlife, 0, &tree);
    bool fits = cmb_quadtree_count_chunks(&tree) * (double)cmb_lattice_costs_of(lattice).block_bytes <
                (double)hashlife->memory / 2;

    if (fits) {
        cmb_quadtree_list_chunks(&tree, &areas);
        cmb_lattice_take_core(lattice, engine, &hashlife->mover.packs.layout, &areas, ticks);
    }
    cmb_quadtree_free(&tree);
    free(areas.items);
    return fits;
}
