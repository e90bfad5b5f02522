#include "engine/tile_tree.h"

#include <string.h>

#include "engine/observe.h"

enum { CHUNK_TILES = CMB_CHUNK * CMB_CHUNK };

void cmb_tile_tree_init(cmb_tile_tree *tiles, size_t unit_count)
{
    *tiles = (cmb_tile_tree){.unit_count = unit_count, .outputs = cmb_alloc(unit_count, sizeof(cmb_planes))};
}

void cmb_tile_tree_free(cmb_tile_tree *tiles)
{
    for (size_t unit = 0; unit < tiles->unit_count; unit++)
        cmb_planes_free(&tiles->outputs[unit]);
    free(tiles->outputs);
    cmb_quadtree_free(&tiles->tree);
}

/* A kind of tile, as an earlier one with one value changed. The background is the first, and has none. */
typedef struct variation {
    uint32_t kind, unit;
    cmb_signal signal;
    int32_t value;
} variation;

typedef struct tree_reader {
    cmb_engine *engine;
    const bool *twins;
    cmb_tile_tree *tiles;
    cmb_set *usual; /* by unit */
    cmb_index kinds;
    cmb_planes planes;
} tree_reader;

static void refine_kinds(tree_reader *r, uint32_t unit, size_t plane, size_t size, uint32_t *kinds)
{
    cmb_signal signal = r->planes.signals.items[plane];
    const int32_t *values = r->planes.values.items + plane * size;
    int32_t usual = cmb_set_get(&r->usual[unit], signal);
    struct {
        uint32_t from, to;
        int32_t value;
    } recent[64] = {{0}};

    for (size_t tile = 0; tile < size; tile++) {
        if (values[tile] == usual)
            continue;
        variation next = {kinds[tile], unit, signal, values[tile]};
        size_t slot = (next.kind * 5 + (uint32_t)next.value) % CMB_COUNT(recent);

        if (!recent[slot].to || recent[slot].from != next.kind || recent[slot].value != next.value) {
            recent[slot].from = next.kind;
            recent[slot].value = next.value;
            recent[slot].to = 1 + cmb_index_add(&r->kinds, &next, sizeof next);
        }
        kinds[tile] = recent[slot].to;
    }
}

/* The node of the square at (x, y). `kinds` is the area row by row, and all else is background. */
static uint32_t join_kinds(cmb_quadtree *tree, const uint32_t *kinds, cmb_rect area, uint32_t level,
                           int64_t x, int64_t y)
{
    int64_t side = (int64_t)1 << level;
    uint32_t parts[4];

    if (x >= area.x + area.width || y >= area.y + area.height || x + side <= area.x || y + side <= area.y)
        return 0;
    for (int corner = 0; corner < 4; corner++) {
        int64_t part_x = x + corner % 2 * side / 2, part_y = y + corner / 2 * side / 2;

        if (level > 1)
            parts[corner] = join_kinds(tree, kinds, area, level - 1, part_x, part_y);
        else
            parts[corner] = cmb_rect_contains(area, part_x, part_y)
                                ? kinds[(part_y - area.y) * area.width + part_x - area.x]
                                : 0;
    }
    return cmb_quadtree_join(tree, level, parts);
}

static cmb_chunk_node read_chunk(tree_reader *r, cmb_rect area)
{
    size_t size = (size_t)(area.width * area.height);
    cmb_chunk_node chunk = {cmb_chunk_start(area.x), cmb_chunk_start(area.y), 0};
    uint32_t kinds[CHUNK_TILES];

    memset(kinds, 0, size * sizeof *kinds);
    for (uint32_t unit = 0; unit < r->tiles->unit_count; unit++) {
        if (r->twins[unit])
            continue;
        cmb_observe_planes(r->engine, unit, area, &r->planes);
        CMB_EACH (const cmb_entry, entry, r->usual[unit])
            cmb_planes_entry(&r->planes, entry->signal, size);
        for (size_t plane = 0; plane < r->planes.signals.count; plane++)
            refine_kinds(r, unit, plane, size, kinds);
    }
    chunk.node = join_kinds(&r->tiles->tree, kinds, area, CMB_CHUNK_LEVEL, chunk.x, chunk.y);
    return chunk;
}

static void list_outputs(const tree_reader *r, uint32_t unit)
{
    cmb_planes *outputs = &r->tiles->outputs[unit];
    size_t count = r->tiles->kind_count;

    while (r->twins[unit])
        unit--;
    CMB_EACH (const cmb_entry, entry, r->usual[unit])
        *cmb_planes_add(outputs, entry->signal, count) = entry->value;
    for (size_t kind = 1; kind < count; kind++) {
        variation it;

        memcpy(&it, r->kinds.keys.items[kind - 1].bytes, sizeof it);
        for (size_t start = 0; start < outputs->values.count; start += count)
            outputs->values.items[start + kind] = outputs->values.items[start + it.kind];
        if (it.unit == unit)
            cmb_planes_entry(outputs, it.signal, count)[kind] = it.value;
    }
}

/* Leaves one area for each chunk. */
static void merge_areas(cmb_rects *areas)
{
    cmb_index chunks = {0};

    CMB_EACH (const cmb_rect, area, *areas) {
        size_t known = chunks.keys.count;
        size_t at = cmb_index_add(&chunks, (int64_t[]){cmb_chunk_start(area->x), cmb_chunk_start(area->y)},
                                  sizeof(int64_t[2]));

        areas->items[at] = at < known ? cmb_rect_union(areas->items[at], *area) : *area;
    }
    areas->count = chunks.keys.count;
    cmb_index_free(&chunks);
}

void cmb_engine_read_tree(cmb_engine *engine, const bool *twins, cmb_tile_tree *tiles,
                          const cmb_engine_options *options)
{
    if (engine->type->read_tree) {
        engine->type->read_tree(engine, tiles);
        return;
    }
    cmb_tile_tree_init(tiles, engine->world->circuit->units.count);
    tree_reader r = {engine, twins, tiles, .usual = cmb_alloc(tiles->unit_count, sizeof(cmb_set))};
    CMB_LIST(cmb_chunk_node) chunks = {0};
    cmb_rects areas = {0};

    for (uint32_t unit = 0; unit < tiles->unit_count; unit++)
        engine->type->output(engine, (cmb_site){unit, CMB_FAR, CMB_FAR}, &r.usual[unit]);
    engine->type->regions(engine, &areas);
    merge_areas(&areas);
    for (size_t i = 0; i < areas.count && !cmb_engine_interrupted(options); i++)
        CMB_PUSH(chunks, read_chunk(&r, areas.items[i]));
    cmb_quadtree_gather(&tiles->tree, chunks.items, chunks.count);
    tiles->kind_count = r.kinds.keys.count + 1;
    for (uint32_t unit = 0; unit < tiles->unit_count; unit++)
        list_outputs(&r, unit);
    for (uint32_t unit = 0; unit < tiles->unit_count; unit++)
        cmb_set_free(&r.usual[unit]);
    free(r.usual);
    cmb_index_free(&r.kinds);
    cmb_planes_free(&r.planes);
    free(chunks.items);
    free(areas.items);
}

static void write_chunk(cmb_engine *engine, const cmb_tile_tree *tiles, cmb_rect chunk, cmb_planes *planes)
{
    size_t size = (size_t)(chunk.width * chunk.height);
    uint32_t kinds[CHUNK_TILES];

    cmb_quadtree_read(&tiles->tree, chunk, kinds);
    for (uint32_t unit = 0; unit < tiles->unit_count; unit++) {
        const cmb_planes *outputs = &tiles->outputs[unit];

        planes->signals.count = planes->values.count = 0;
        for (size_t i = 0; i < outputs->signals.count; i++) {
            int32_t *plane = cmb_planes_add(planes, outputs->signals.items[i], size);

            for (size_t tile = 0; tile < size; tile++)
                plane[tile] = outputs->values.items[i * tiles->kind_count + kinds[tile]];
        }
        cmb_engine_write_planes(engine, unit, chunk, planes);
    }
}

bool cmb_engine_write_tree(cmb_engine *engine, const cmb_tile_tree *tiles, const cmb_engine_options *options)
{
    cmb_rects chunks = {0};
    cmb_planes planes = {0};
    cmb_set background = {0};

    if (engine->type->write_tree) {
        engine->type->write_tree(engine, tiles);
        return true;
    }
    if (cmb_quadtree_count_chunks(&tiles->tree) *
            (double)(tiles->unit_count * CHUNK_TILES * sizeof(int32_t)) >
        (double)cmb_engine_memory(options))
        return false;
    /* Edits make regions of their own, which the background does not reach. */
    engine->type->regions(engine, &chunks);
    cmb_quadtree_list_chunks(&tiles->tree, &chunks);
    for (uint32_t unit = 0; unit < tiles->unit_count; unit++) {
        cmb_planes_get(&tiles->outputs[unit], tiles->kind_count, 0, &background);
        engine->type->set_background(engine, unit, &background);
    }
    for (size_t i = 0;
         i < chunks.count && !cmb_engine_is_overfull(engine) && !cmb_engine_interrupted(options); i++)
        write_chunk(engine, tiles, chunks.items[i], &planes);
    free(chunks.items);
    cmb_planes_free(&planes);
    cmb_set_free(&background);
    return true;
}
