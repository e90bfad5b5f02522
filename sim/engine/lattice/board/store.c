#include "engine/lattice/board/store.h"

#include <string.h>

#include "base/limits.h"
#include "engine/vector.h"

/* Vector loops may read a little past a block's last row. */
static uint64_t *new_block(const cmb_layout *layout)
{
    return cmb_resize(NULL, (size_t)layout->stored_planes * CMB_BLOCK + CMB_VECTOR_WORDS, sizeof(uint64_t));
}

static void set_block(uint64_t **block, uint64_t *value)
{
    free(*block);
    *block = value;
}

static uint64_t *copy_block(const cmb_layout *layout, const uint64_t *block)
{
    return memcpy(new_block(layout), block, (size_t)layout->stored_planes * CMB_BLOCK * sizeof *block);
}

void cmb_store_init(cmb_store *store, cmb_grid grid, int margin)
{
    int64_t far = 2 * CMB_LIMIT_COORDINATE;

    *store = (cmb_store){.grid = grid, .domain = cmb_grid_rect(grid), .bucket_count = 16};
    if (grid.edge == CMB_EDGE_DEAD)
        store->domain = cmb_rect_grow(store->domain, margin);
    else if (grid.edge == CMB_EDGE_OPEN)
        store->domain = (cmb_rect){-far, -far, 2 * far, 2 * far};
    store->buckets = cmb_alloc(store->bucket_count, sizeof *store->buckets);
    for (int epoch = 0; epoch < 2; epoch++) {
        store->backgrounds[epoch] = new_block(&store->layouts[epoch]);
        store->zeros[epoch] = new_block(&store->layouts[epoch]);
    }
}

static void free_spare_blocks(cmb_store *store)
{
    while (store->spare.count > 0)
        free(store->spare.items[--store->spare.count]);
}

void cmb_store_free(cmb_store *store)
{
    CMB_EACH (cmb_block_group *, group, store->groups) {
        for (CMB_BITS_OF(block, (*group)->present))
            free((*group)->now[block]);
        for (CMB_BITS_OF(block, (*group)->kept))
            free((*group)->before[block]);
        free(*group);
    }
    for (int epoch = 0; epoch < 2; epoch++) {
        cmb_layout_free(&store->layouts[epoch]);
        free(store->backgrounds[epoch]);
        free(store->zeros[epoch]);
    }
    free_spare_blocks(store);
    free(store->spare.items);
    free(store->groups.items);
    free(store->lively.items);
    free(store->buckets);
}

static cmb_block_group **bucket_of(const cmb_store *store, int64_t x, int64_t y)
{
    return &store->buckets[cmb_hash_mix((uint64_t)x + (uint64_t)y * 0x9E3779B97F4A7C15u) &
                           (store->bucket_count - 1)];
}

static void add_to_bucket(cmb_store *store, cmb_block_group *group)
{
    cmb_block_group **bucket = bucket_of(store, group->x, group->y);

    group->chain = *bucket;
    *bucket = group;
}

cmb_block_group *cmb_store_find_group(const cmb_store *store, int64_t x, int64_t y)
{
    x &= -CMB_GROUP_WIDTH;
    y &= -CMB_GROUP_HEIGHT;
    cmb_block_group *group = *bucket_of(store, x, y);

    while (group && (group->x != x || group->y != y))
        group = group->chain;
    return group;
}

static cmb_block_group *add_group(cmb_store *store, int64_t x, int64_t y)
{
    if (store->groups.count >= store->bucket_count) {
        cmb_block_group **buckets = cmb_alloc(4 * store->bucket_count, sizeof *buckets);

        free(store->buckets);
        store->buckets = buckets;
        store->bucket_count *= 4;
        CMB_EACH (cmb_block_group *, group, store->groups)
            add_to_bucket(store, *group);
    }
    CMB_RESERVE(store->groups, store->groups.count + 1);
    cmb_block_group *group = cmb_alloc(1, sizeof *group);

    group->x = x & -CMB_GROUP_WIDTH;
    group->y = y & -CMB_GROUP_HEIGHT;
    group->position = store->groups.count;
    CMB_PUSH(store->groups, group);
    add_to_bucket(store, group);
    return group;
}

static void remove_group(cmb_store *store, cmb_block_group *group)
{
    cmb_block_group **link = bucket_of(store, group->x, group->y),
                    *last = store->groups.items[--store->groups.count];

    while (*link != group)
        link = &(*link)->chain;
    *link = group->chain;
    last->position = group->position;
    store->groups.items[group->position] = last;
    free(group);
}

static void stir(cmb_store *store, cmb_block_group *group)
{
    if (!group->lively)
        CMB_PUSH(store->lively, group);
    group->lively = true;
}

cmb_block_group *cmb_store_stir_group(cmb_store *store, int64_t x, int64_t y)
{
    cmb_block_group *group = cmb_store_find_group(store, x, y);

    if (!group)
        group = add_group(store, x, y);
    stir(store, group);
    return group;
}

void cmb_store_prune(cmb_store *store)
{
    size_t count = 0;

    for (size_t i = 0; i < store->lively.count; i++) {
        cmb_block_group *group = store->lively.items[i];

        group->lively = group->kept || group->changed || group->awake;
        if (group->lively)
            store->lively.items[count++] = group;
        else if (!group->present)
            remove_group(store, group);
    }
    store->lively.count = count;
}

const uint64_t *cmb_store_block(const cmb_store *store, cmb_epoch epoch, int64_t x, int64_t y,
                                const cmb_block_group **recent)
{
    const cmb_block_group *group = *recent;
    const uint64_t *block = NULL;
    uint32_t number = cmb_block_number(x, y);

    if (!group || group->x != (x & -CMB_GROUP_WIDTH) || group->y != (y & -CMB_GROUP_HEIGHT))
        *recent = group = cmb_store_find_group(store, x, y);
    if (group)
        block = epoch == CMB_BEFORE && group->kept >> number & 1 ? group->before[number] : group->now[number];
    return block ? block : store->backgrounds[epoch];
}

/* Its taker may run out of memory before the block is back in the store. */
uint64_t *cmb_store_take_block(cmb_store *store)
{
    return store->spare.count > 0 ? cmb_hold(store->spare.items[--store->spare.count], NULL)
                                  : new_block(&store->layouts[CMB_NOW]);
}

void cmb_store_recycle_block(cmb_store *store, uint64_t *block)
{
    if (block)
        CMB_PUSH(store->spare, block);
}

static bool must_keep(const cmb_store *store, const cmb_block_group *group, uint32_t block)
{
    return store->has_before && !(group->kept >> block & 1);
}

void cmb_store_replace_block(cmb_store *store, cmb_block_group *group, uint32_t block, uint64_t *next)
{
    uint64_t *old = group->now[block];

    if (must_keep(store, group, block)) {
        stir(store, group);
        group->before[block] = old;
        group->kept |= 1u << block;
    } else {
        cmb_store_recycle_block(store, old);
    }
    store->present_count += (size_t)(next != NULL) - (old != NULL);
    group->now[block] = next;
    group->present = (group->present & ~(1u << block)) | (uint32_t)(next != NULL) << block;
}

uint64_t *cmb_store_edit_block(cmb_store *store, cmb_rect area)
{
    cmb_block_group *group = cmb_store_stir_group(store, area.x, area.y);
    uint32_t block = cmb_block_number(area.x, area.y);
    cmb_box *box = &group->changes[block];

    if (!group->now[block] || must_keep(store, group, block)) {
        const uint64_t *old = group->now[block] ? group->now[block] : store->backgrounds[CMB_NOW];

        cmb_store_replace_block(store, group, block,
                                memcpy(cmb_store_take_block(store), old, cmb_store_block_bytes(store)));
    }
    area.x &= CMB_BLOCK - 1;
    area.y &= CMB_BLOCK - 1;
    if (group->changed >> block & 1)
        area = cmb_rect_union(area, (cmb_rect){box->x, box->y, box->width, box->height});
    *box = (cmb_box){(uint8_t)area.x, (uint8_t)area.y, (uint8_t)area.width, (uint8_t)area.height};
    group->changed |= 1u << block;
    return group->now[block];
}

uint64_t *cmb_store_edit_background(cmb_store *store)
{
    store->before_is_stale = true;
    return store->backgrounds[CMB_NOW];
}

void cmb_store_copy_background(cmb_store *store, cmb_epoch epoch, const cmb_store *from)
{
    const cmb_layout *layout = &from->layouts[CMB_NOW];

    cmb_layout_merge(&store->layouts[epoch], layout, NULL, 0);
    set_block(&store->backgrounds[epoch], copy_block(layout, from->backgrounds[CMB_NOW]));
    set_block(&store->zeros[epoch], copy_block(layout, from->zeros[CMB_NOW]));
}

void cmb_store_turn_over(cmb_store *store, bool remember)
{
    const cmb_layout *layout = &store->layouts[CMB_NOW];
    bool same_size = store->layouts[CMB_BEFORE].stored_planes == layout->stored_planes;

    CMB_EACH (cmb_block_group *, lively, store->lively) {
        for (CMB_BITS_OF(block, (*lively)->kept)) {
            if (same_size)
                cmb_store_recycle_block(store, (*lively)->before[block]);
            else
                free((*lively)->before[block]);
            (*lively)->kept &= ~(1u << block);
        }
    }
    store->has_before = remember;
    if (remember && store->before_is_stale) {
        cmb_store_copy_background(store, CMB_BEFORE, store);
        store->before_is_stale = false;
    }
}

/* A new origin means adding a constant. `source` is NULL for a channel that was 0. */
static void convert_channel(const cmb_channel *target, uint64_t *to, const cmb_channel *source,
                            const uint64_t *from)
{
    uint32_t constant = (source ? (uint32_t)source->origin : 0) - (uint32_t)target->origin;
    static const uint64_t nothing[CMB_BLOCK];
    uint64_t carries[CMB_BLOCK] = {0};

    for (uint32_t i = 0; i < target->bits; i++) {
        const uint64_t *old = source && i < source->bits ? from + (source->plane + i) * CMB_BLOCK : nothing;
        uint64_t *sum = to + (target->plane + i) * CMB_BLOCK, digit = cmb_spread(constant >> i);

        if (constant == 0) {
            memcpy(sum, old, sizeof nothing);
            continue;
        }
        for (int row = 0; row < CMB_BLOCK; row++) {
            sum[row] = old[row] ^ digit ^ carries[row];
            carries[row] = (old[row] & digit) | (carries[row] & (old[row] ^ digit));
        }
    }
}

static uint64_t *converted(const cmb_layout *layout, const cmb_layout *old_layout, const uint64_t *old)
{
    uint64_t *block = new_block(layout);

    CMB_EACH (const cmb_channel, channel, layout->channels) {
        if (channel->key.kind <= CMB_CHANNEL_VARIANT)
            convert_channel(channel, block, cmb_layout_find(old_layout, channel->key), old);
    }
    return block;
}

void cmb_store_change_layout(cmb_store *store, const cmb_channel *changes, size_t count)
{
    cmb_layout layout = {0}, *old = &store->layouts[CMB_NOW];

    cmb_layout_merge(&layout, old, changes, count);
    for (size_t i = 0; i < store->groups.count; i++) {
        cmb_block_group *group = store->groups.items[i];

        for (CMB_BITS_OF(block, group->present)) {
            free_spare_blocks(store);
            cmb_store_replace_block(store, group, block, converted(&layout, old, group->now[block]));
        }
    }
    free_spare_blocks(store);
    set_block(&store->backgrounds[CMB_NOW], converted(&layout, old, store->backgrounds[CMB_NOW]));
    set_block(&store->zeros[CMB_NOW], converted(&layout, old, store->zeros[CMB_NOW]));
    cmb_layout_free(old);
    *old = layout;
    store->before_is_stale = true;
}
