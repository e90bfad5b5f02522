/* One task in one window. Both buffers point at the word that holds the halo's west end and the area's
 * top row. Each pass reads `in` and writes `out`, after which they change places. */
#ifndef CMB_LATTICE_FRAME_H
#define CMB_LATTICE_FRAME_H

#include "engine/lattice/window.h"

enum { CMB_LINE_WORDS = 8 }; /* of the processor's cache */

typedef struct cmb_step_frame {
    const cmb_step_setting *setting;
    const cmb_store *store;
    const cmb_tile_plan *plan;
    cmb_task *task;
    const cmb_task *upcoming;
    cmb_strides strides;
    cmb_halo halo;
    cmb_rect outer; /* the area with its halo */
    long columns;
    uint64_t *in, *out, *scratch;
    uint64_t *saved; /* room for one column */
} cmb_step_frame;

/* Makes the step's passes, and leaves the result in `in`. In passes.c. */
void cmb_frame_advance(cmb_step_frame *f);

#endif
