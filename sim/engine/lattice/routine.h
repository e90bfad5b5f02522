/* A plan with its kernel, and the shape of the windows that it runs in. */
#ifndef CMB_LATTICE_ROUTINE_H
#define CMB_LATTICE_ROUTINE_H

#include "engine/lattice/compile/plan.h"
#include "engine/lattice/kernel/kernel.h"

enum { CMB_MOST_STRIDE = 64 };

typedef struct cmb_routine {
    cmb_tile_plan plan;
    cmb_kernel kernel;
    int ticks;         /* of a pass */
    size_t work;       /* of a pass, in instructions */
    bool large;        /* so large that a wider one may be refused */
    bool reads_tick;   /* or a random draw */
    bool reads_totals; /* of shared wires */
    bool reads_place;  /* something that differs from tile to tile, even where no block is stored */
    bool minimised;
    int stride;       /* the passes of a step */
    int short_stride; /* and of one in which little changes, so that a window is mostly halo */
    cmb_halo cone[CMB_MOST_STRIDE + 1]; /* by passes */
    int strip_passes;                   /* in so many, news travels no further than a strip is high */

    /* A window holds this many blocks, and a halo. Offsets are in words. */
    int block_columns, block_rows;
    long first_row; /* where the window's own rows start in a plane, below the halo */
    long guard;     /* readable space before the first column and after the last */
    size_t buffer_words;
} cmb_routine;

/* NULL if the plan is too large. It takes steps of a single pass unless `strides`. */
cmb_routine *cmb_routine_new(const cmb_tile_plan_request *request, bool strides, cmb_vectors vectors);
/* The work (see cmb_rival) of a window in which the kernel computes so many strips for so many blocks. */
double cmb_routine_work(const cmb_routine *routine, double strips, double blocks);
void cmb_routine_free(cmb_routine *routine);

#endif
