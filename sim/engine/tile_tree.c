#include "engine/tile_tree.h"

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
