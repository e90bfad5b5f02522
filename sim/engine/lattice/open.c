/* Telling the tiles that differ from the background, which is all that an open board has elsewhere. */
#include "engine/lattice/state.h"

typedef struct open_survey {
    cmb_rects *chunks;
    cmb_rect inside;  /* the tiles that reach no edge */
    cmb_index listed; /* the chunks that have an area, from `first` on */
    size_t first;
} open_survey;

static void list_chunks(open_survey *s, cmb_rect area)
{
    for (cmb_rect part = {0}; cmb_rect_next_part(cmb_rect_intersect(area, s->inside), &part);) {
        int64_t chunk[] = {cmb_chunk_start(part.x), cmb_chunk_start(part.y)};
        size_t at = s->first + cmb_index_add(&s->listed, chunk, sizeof chunk);

        if (at == s->chunks->count)
            CMB_PUSH(*s->chunks, part);
        s->chunks->items[at] = cmb_rect_union(s->chunks->items[at], part);
    }
}

/* Lists what `outer` has around `inner`. */
static void list_frame(cmb_rects *parts, cmb_rect outer, cmb_rect inner)
{
    int64_t east = inner.x + inner.width, south = inner.y + inner.height;
    cmb_rect sides[] = {{outer.x, outer.y, outer.width, inner.y - outer.y},
                        {outer.x, south, outer.width, outer.y + outer.height - south},
                        {outer.x, inner.y, inner.x - outer.x, inner.height},
                        {east, inner.y, outer.x + outer.width - east, inner.height}};

    for (size_t i = 0; i < CMB_COUNT(sides); i++) {
        for (cmb_rect part = {0}; cmb_rect_next_part(sides[i], &part);)
            CMB_PUSH(*parts, part);
    }
}

/* Outputs follow from the tick before, so they are unusual only within reach of what was unusual then. */
static void list_block(open_survey *s, const cmb_store *store, const cmb_block_group *group, uint32_t number,
                       int reach)
{
    cmb_rect whole = cmb_block_rect(group, number);
    const uint64_t *block = cmb_store_block(store, CMB_BEFORE, whole.x, whole.y, &group);
    uint64_t differences[CMB_BLOCK] = {0};

    for (size_t word = 0; word < (size_t)store->layouts[CMB_BEFORE].stored_planes * CMB_BLOCK; word++)
        differences[word % CMB_BLOCK] |= block[word] ^ store->backgrounds[CMB_BEFORE][word];
    cmb_box box = cmb_box_around(differences);

    if (box.width > 0)
        list_chunks(
            s, cmb_rect_grow((cmb_rect){whole.x + box.x, whole.y + box.y, box.width, box.height}, reach));
}

void cmb_lattice_regions(cmb_engine *engine, cmb_rects *chunks)
{
    const cmb_lattice *lattice = (const cmb_lattice *)engine;
    int reach = cmb_circuit_largest_offset(engine->world->circuit);
    cmb_grid grid = engine->world->grid;
    open_survey s = {.chunks = chunks, .inside = lattice->store.domain};

    if (grid.edge != CMB_EDGE_OPEN) {
        s.inside = cmb_rect_grow(cmb_grid_rect(grid), -reach);
        list_frame(chunks, cmb_grid_rect(grid), s.inside);
    }
    s.first = chunks->count;
    CMB_EACH (cmb_block_group *const, group, lattice->store.groups) {
        for (CMB_BITS_OF(block, (*group)->present | (*group)->kept))
            list_block(&s, &lattice->store, *group, block, reach);
    }
    for (size_t i = 0; i < lattice->patches.patches.count; i++)
        list_chunks(&s, cmb_patch_bounds(&lattice->patches, i));
    cmb_index_free(&s.listed);
}

static void add_to_area(cmb_lattice *lattice, cmb_channel_key key, cmb_rect area, int32_t amount)
{
    int32_t *values = lattice->scratch.values;

    cmb_store_read(&lattice->store, CMB_NOW, cmb_layout_find(cmb_lattice_layout(lattice), key), area, values);
    for (int64_t tile = 0; tile < area.width * area.height; tile++)
        values[tile] = cmb_add(values[tile], amount);
    cmb_lattice_write(lattice, key, area, values);
}

static void add_everywhere(cmb_lattice *lattice, cmb_channel_key key, int32_t amount)
{
    cmb_store *store = &lattice->store;
    const cmb_layout *layout = cmb_lattice_layout(lattice);
    const cmb_channel *channel = cmb_layout_find(layout, key);
    int32_t value = cmb_add(channel ? cmb_block_get(store->backgrounds[CMB_NOW], channel, 0, 0) : 0, amount);
    cmb_range range = {value, value};

    if (!cmb_layout_holds(layout, key, range)) {
        cmb_channel wider = cmb_layout_widened(layout, key, range, range);

        cmb_lattice_change_layout(lattice, &wider, 1);
    }
    cmb_block_fill(cmb_store_edit_background(store), cmb_layout_find(layout, key), value);
    for (size_t i = 0; i < store->groups.count; i++) {
        for (CMB_BITS_OF(block, store->groups.items[i]->present))
            add_to_area(lattice, key,
                        cmb_rect_intersect(cmb_block_rect(store->groups.items[i], block), store->domain),
                        amount);
    }
    lattice->restless = true;
}

/* Every tile's output rises by `rise`, except in the regions. */
static void raise_wire(cmb_lattice *lattice, cmb_port port, cmb_entry rise, const cmb_rects *regions)
{
    cmb_channel_key key = {CMB_CHANNEL_WIRE, port.wire, rise.signal};

    add_everywhere(lattice, key, rise.value);
    CMB_EACH (const cmb_rect, chunk, *regions)
        add_to_area(lattice, key,
                    (cmb_rect){chunk->x + port.dx, chunk->y + port.dy, chunk->width, chunk->height},
                    cmb_op_apply(CMB_OP_SUB, 0, rise.value));
}

void cmb_lattice_set_background(cmb_engine *engine, uint32_t unit, const cmb_set *output)
{
    cmb_lattice *lattice = (cmb_lattice *)engine;
    const cmb_port *ports = engine->world->circuit->units.items[unit].out;
    cmb_rects regions = {0};
    cmb_set rises = {0};

    cmb_lattice_output(engine, (cmb_site){unit, CMB_FAR, CMB_FAR}, &rises);
    CMB_EACH (cmb_entry, entry, rises)
        entry->value = cmb_op_apply(CMB_OP_SUB, 0, entry->value);
    cmb_set_add_all(&rises, output);
    if (rises.count > 0) {
        cmb_lattice_regions(engine, &regions);
        CMB_EACH (const cmb_rect, chunk, regions) {
            cmb_lattice_read_planes(engine, unit, *chunk, &lattice->scratch.given);
            cmb_patches_write(&lattice->patches, unit, *chunk, &lattice->scratch.given);
        }
        cmb_patches_set_background(&lattice->patches, unit, output);
        if (engine->world->grid.edge == CMB_EDGE_DEAD) /* nor does it rise where there are no tiles */
            list_frame(&regions, cmb_rect_grow(lattice->store.domain, -lattice->store.domain.x),
                       cmb_grid_rect(engine->world->grid));
    }
    CMB_EACH (const cmb_entry, rise, rises) {
        for (int side = 0; side < 2; side++) {
            if (ports[side].wire != CMB_NONE)
                raise_wire(lattice, ports[side], *rise, &regions);
        }
    }
    cmb_set_free(&rises);
    free(regions.items);
}
