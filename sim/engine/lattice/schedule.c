#include "engine/lattice/schedule.h"

#define ALL_BLOCKS UINT32_MAX

/* Smaller tasks would be mostly halo. */
enum { FEWEST_SHARED_BLOCKS = 8 };

typedef struct waker {
    cmb_store *store;
    cmb_halo halo;
    bool whole_blocks;
} waker;

static cmb_rect group_rect(const cmb_block_group *group)
{
    return (cmb_rect){group->x, group->y, CMB_GROUP_WIDTH, CMB_GROUP_HEIGHT};
}

/* The blocks that an area within one group touches. */
static cmb_block_mask blocks_touched(cmb_rect area)
{
    uint32_t first = cmb_block_number(area.x, area.y);
    uint32_t last = cmb_block_number(area.x + area.width - 1, area.y + area.height - 1);
    uint32_t columns = last % CMB_GROUP_COLUMNS - first % CMB_GROUP_COLUMNS + 1;
    cmb_block_mask mask = 0;

    for (uint32_t row = first; row <= last; row += CMB_GROUP_COLUMNS)
        mask |= (cmb_block_mask)cmb_bit_run(row, columns);
    return mask;
}

static void wake_within_domain(const waker *w, cmb_rect area)
{
    area = cmb_rect_intersect(area, w->store->domain);
    if (area.width == 0 || area.height == 0)
        return;
    for (int64_t y = area.y & -CMB_GROUP_HEIGHT; y < area.y + area.height; y += CMB_GROUP_HEIGHT) {
        for (int64_t x = area.x & -CMB_GROUP_WIDTH; x < area.x + area.width; x += CMB_GROUP_WIDTH) {
            cmb_block_group *group = cmb_store_stir_group(w->store, x, y);
            cmb_rect part = cmb_rect_intersect(area, group_rect(group));
            cmb_rect wanted = w->whole_blocks ? group_rect(group) : part;

            group->awake_area = group->awake ? cmb_rect_union(group->awake_area, wanted) : wanted;
            group->awake |= blocks_touched(part);
        }
    }
}

/* Moves a span to where it starts on the torus. It may still run off the far end. */
static void wrap_span(int64_t *start, int64_t *length, int64_t size)
{
    if (*length >= size) {
        *start = 0;
        *length = size;
    } else if (*start < 0) {
        *start += size;
    }
}

static void wake_around(const waker *w, cmb_rect area)
{
    cmb_grid grid = w->store->grid;

    area = (cmb_rect){area.x - w->halo.x, area.y - w->halo.y, area.width + 2 * w->halo.x,
                      area.height + 2 * w->halo.y};
    if (grid.edge != CMB_EDGE_WRAP) {
        wake_within_domain(w, area);
        return;
    }
    wrap_span(&area.x, &area.width, grid.width);
    wrap_span(&area.y, &area.height, grid.height);
    for (int64_t y = area.y; y + area.height > 0; y -= grid.height) {
        for (int64_t x = area.x; x + area.width > 0; x -= grid.width)
            wake_within_domain(w, (cmb_rect){x, y, area.width, area.height});
    }
}

static void wake_changes(const waker *w, const cmb_block_group *group)
{
    if (group->changed == ALL_BLOCKS) {
        wake_around(w, group_rect(group));
        return;
    }
    for (CMB_BITS_OF(block, group->changed)) {
        cmb_rect whole = cmb_block_rect(group, block);
        cmb_box box = group->changes[block];

        wake_around(w, (cmb_rect){whole.x + box.x, whole.y + box.y, box.width, box.height});
    }
}

static void wake_blocks(const waker *w, const cmb_block_group *group)
{
    if (group->present == ALL_BLOCKS) {
        wake_around(w, group_rect(group));
        return;
    }
    for (CMB_BITS_OF(block, group->present))
        wake_around(w, cmb_block_rect(group, block));
}

static void wake_border(const waker *w)
{
    cmb_rect all = w->store->domain;
    int64_t depth = 1 - all.x;

    wake_around(w, (cmb_rect){all.x, all.y, all.width, depth});
    wake_around(w, (cmb_rect){all.x, all.y + all.height - depth, all.width, depth});
    wake_around(w, (cmb_rect){all.x, all.y, depth, all.height});
    wake_around(w, (cmb_rect){all.x + all.width - depth, all.y, depth, all.height});
}

static void wake(const waker *w, cmb_waking waking)
{
    cmb_store *store = w->store;

    if (waking == CMB_WAKE_DOMAIN)
        wake_within_domain(w, store->domain);
    if (waking == CMB_WAKE_BLOCKS_AND_BORDER)
        wake_border(w);
    for (size_t i = 0, count = store->groups.count; cmb_waking_steps_background(waking) && i < count; i++)
        wake_blocks(w, store->groups.items[i]);
    for (size_t i = 0, count = store->lively.count; waking == CMB_WAKE_CHANGES && i < count; i++)
        wake_changes(w, store->lively.items[i]);
}

static cmb_rect bounds_of(const cmb_block_group *group, cmb_block_mask blocks)
{
    uint32_t columns = 0, top = (uint32_t)__builtin_ctz(blocks) / CMB_GROUP_COLUMNS;
    uint32_t bottom = (31 - (uint32_t)__builtin_clz(blocks)) / CMB_GROUP_COLUMNS;

    for (; blocks; blocks >>= CMB_GROUP_COLUMNS)
        columns |= blocks & cmb_bit_run(0, CMB_GROUP_COLUMNS);
    int west = __builtin_ctz(columns), east = 31 - __builtin_clz(columns);

    return (cmb_rect){group->x + west * CMB_BLOCK, group->y + top * CMB_BLOCK, (east - west + 1) * CMB_BLOCK,
                      (bottom - top + 1) * CMB_BLOCK};
}

typedef struct divider {
    const cmb_store *store;
    const cmb_routine *routine;
    size_t most_blocks; /* so that every thread gets a task */
    cmb_tasks *tasks;
} divider;

/* Halves the blocks until they fit a window and mostly fill it. */
static void add_tasks(const divider *d, cmb_block_group *group, cmb_block_mask blocks)
{
    cmb_rect bounds = bounds_of(group, blocks), half = bounds;
    int64_t columns = bounds.width / CMB_BLOCK, rows = bounds.height / CMB_BLOCK;
    int count = __builtin_popcount(blocks);
    bool too_tall = rows > d->routine->block_rows || ((size_t)count > d->most_blocks && rows > 1);

    if (!too_tall && columns <= d->routine->block_columns && 2 * count >= columns * rows) {
        CMB_RESERVE(*d->tasks, d->tasks->count + 1);
        cmb_task *task = &d->tasks->items[d->tasks->count++];

        task->group = group;
        task->blocks = blocks;
        task->changed = task->blank = 0;
        task->escaped = false;
        task->strips = 0;
        task->stop = CMB_NONE;
        task->area = cmb_rect_intersect(cmb_rect_intersect(bounds, group->awake_area), d->store->domain);
        return;
    }
    if (too_tall || rows >= columns)
        half.height = rows / 2 * CMB_BLOCK;
    else
        half.width = columns / 2 * CMB_BLOCK;
    add_tasks(d, group, blocks & blocks_touched(half));
    add_tasks(d, group, blocks & ~blocks_touched(half));
}

size_t cmb_schedule(cmb_store *store, const cmb_routine *routine, int passes, cmb_waking waking, int threads,
                    cmb_tasks *tasks)
{
    size_t blocks = 0;

    wake(&(waker){store, routine->cone[passes], waking != CMB_WAKE_CHANGES}, waking);
    CMB_EACH (cmb_block_group *, group, store->lively)
        blocks += (size_t)__builtin_popcount((*group)->awake);
    divider d = {store, routine, CMB_MAX(blocks / (size_t)threads, FEWEST_SHARED_BLOCKS), tasks};

    tasks->count = 0;
    CMB_EACH (cmb_block_group *, group, store->lively) {
        if ((*group)->awake)
            add_tasks(&d, *group, (*group)->awake);
        (*group)->awake = 0;
    }
    return blocks;
}
