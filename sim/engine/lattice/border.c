/* Tiles near a dead edge may look like the background without behaving like it, so whenever all blocks are
 * woken the whole border must be too. On a large board that would be most of the work. But every untouched
 * stretch of border is like a stretch of a very small untouched board, and that one is quickly tried. */
#include "engine/lattice/state.h"

enum { LONG_BORDER = 1024 };

static bool tasks_change_nothing(cmb_lattice *lattice, const cmb_step_setting *setting,
                                 const cmb_tasks *tasks)
{
    uint64_t *ignored = cmb_store_take_block(&lattice->store);
    bool still = true;

    cmb_window_prepare(&lattice->windows[0], setting);
    CMB_EACH (cmb_task, task, *tasks) {
        for (CMB_BITS_OF(block, task->blocks))
            task->next[block] = ignored;
        cmb_window_run(&lattice->windows[0], setting, task, NULL);
        still = still && !task->changed && !task->escaped && task->stop == CMB_NONE;
    }
    cmb_store_recycle_block(&lattice->store, ignored);
    return still;
}

bool cmb_lattice_border_needs_waking(cmb_lattice *lattice, const cmb_routine *routine)
{
    const cmb_store *store = &lattice->store;
    cmb_grid grid = store->grid;

    if (grid.edge != CMB_EDGE_DEAD)
        return false;
    int margin = (int)-store->domain.x;
    cmb_spot cut = lattice->base.world->cut;
    cmb_grid small = {2 * (routine->cone[1].x + margin) + 1 + (cut.x > 0),
                      2 * (routine->cone[1].y + margin) + 1 + (cut.y > 0), grid.edge};

    if (grid.width + grid.height < LONG_BORDER || grid.width < small.width || grid.height < small.height ||
        routine->reads_tick || routine->reads_totals)
        return true;
    cmb_store model;
    cmb_tasks tasks = {0};
    cmb_step_setting setting = {.world = lattice->base.world,
                                .store = &model,
                                .routine = routine,
                                .background = store->backgrounds[CMB_NOW],
                                .passes = 1};

    cmb_store_init(&model, small, margin);
    cmb_store_copy_background(&model, CMB_NOW, store);
    cmb_schedule(&model, routine, 1, CMB_WAKE_DOMAIN, 1, &tasks);
    bool still = tasks_change_nothing(lattice, &setting, &tasks);

    cmb_store_free(&model);
    free(tasks.items);
    return !still;
}
