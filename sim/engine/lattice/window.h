/* Advancing one part of the board by several ticks. The part is copied, with a halo as wide as its light
 * cone, into a window that stays in the cache, so it needs nothing from any other part meanwhile. */
#ifndef CMB_LATTICE_WINDOW_H
#define CMB_LATTICE_WINDOW_H

#include "engine/lattice/board/totals.h"
#include "engine/lattice/routine.h"

/* What all the windows of one step share. Nothing that it points to changes during the step. */
typedef struct cmb_step_setting {
    const cmb_world *world;
    const cmb_store *store;
    const cmb_routine *routine;
    const cmb_total *const *totals; /* for each of the plan's `reads`; NULL unless it is a total */
    const uint64_t *background;     /* after the step */
    int64_t tick;
    int passes;
    bool probe, skips;
} cmb_step_setting;

typedef struct cmb_task {
    cmb_block_group *group; /* NULL for the background, whose result is next[0] */
    cmb_block_mask blocks;
    cmb_rect area;                    /* the tiles to compute; the rest of those blocks stays as it is */
    uint64_t *next[CMB_GROUP_BLOCKS]; /* room for the results */

    cmb_block_mask changed, blank; /* a blank block is like the background */
    cmb_box changes[CMB_GROUP_BLOCKS];
    bool escaped;
    long strips;   /* that the kernel computed */
    uint32_t stop; /* the first that held at some tick, or CMB_NONE */
} cmb_task;

/* One thread's working space. All zeros is empty. */
typedef struct cmb_window {
    uint64_t *memory;
    size_t capacity;
    CMB_LIST(cmb_range) ranges; /* of each wire that a probe writes, over the tasks so far */
} cmb_window;

/* Makes room, so that running allocates nothing. */
void cmb_window_prepare(cmb_window *window, const cmb_step_setting *setting);
/* `upcoming`, if not NULL, is a task whose blocks are worth fetching from memory meanwhile. */
void cmb_window_run(cmb_window *window, const cmb_step_setting *setting, cmb_task *task,
                    const cmb_task *upcoming);
void cmb_window_free(cmb_window *window);

/* Works out a channel that the board does not store, for `area`, into planes that start at `planes`.
 * With `everywhere`, the area stands for the background. In surroundings.c. */
void cmb_fill_surroundings(const cmb_step_setting *setting, size_t read, cmb_rect area, bool everywhere,
                           uint64_t *planes);

#endif
