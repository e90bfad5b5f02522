/* Which tiles a step must compute.
 *
 * If nothing in a tile's light cone changed over the last step, then a step of as many ticks, or of a
 * multiple, leaves that tile as it is. So what is still, and what repeats with a period that divides the
 * step, costs nothing. */
#ifndef CMB_LATTICE_SCHEDULE_H
#define CMB_LATTICE_SCHEDULE_H

#include "engine/lattice/window.h"

typedef enum cmb_waking {
    CMB_WAKE_CHANGES, /* around what changed */
    CMB_WAKE_BLOCKS,  /* around every block, while the background takes its own course */
    CMB_WAKE_BLOCKS_AND_BORDER,
    CMB_WAKE_DOMAIN, /* everywhere */
} cmb_waking;

static inline bool cmb_waking_steps_background(cmb_waking waking)
{
    return waking == CMB_WAKE_BLOCKS || waking == CMB_WAKE_BLOCKS_AND_BORDER;
}

typedef CMB_LIST(cmb_task) cmb_tasks;

/* Fills `tasks`, short of room for their results, and returns how many blocks they cover. */
size_t cmb_schedule(cmb_store *store, const cmb_routine *routine, int passes, cmb_waking waking, int threads,
                    cmb_tasks *tasks);

#endif
