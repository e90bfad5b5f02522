/* Patterns on an open board that never repeat, because spaceships leave them: guns, and what a
 * methuselah settles to. */
#ifndef CMB_CELL_OUTFLOW_H
#define CMB_CELL_OUTFLOW_H

#include "cell/analyze.h"

/* One entry a generation. */
typedef CMB_LIST(uint64_t) cmb_series;

/* All zeros is ready, once `sim` is set. */
typedef struct cmb_outflow {
    cmb_sim *sim;
    int64_t first_generation;
    cmb_series populations;
    cmb_series changes; /* of the population */
    cmb_rect bounds;

    /* The watch is on the pattern's bounds at some generation, and on a belt around them. */
    cmb_rect home;
    cmb_series views;  /* hashes of both */
    cmb_board ages;    /* of the belt's cells, in generations, up to 255 */
    int oldest;        /* of those */
    size_t empty_belt; /* the generations since the belt last had a cell */

    size_t next_home, next_verdict, next_trial; /* as lengths of `populations` */
} cmb_outflow;

/* Takes each generation's board in turn, and fills in the analysis once it knows the fate. */
void cmb_outflow_watch(cmb_outflow *outflow, const cmb_board *board, cmb_analysis *analysis);
void cmb_outflow_free(cmb_outflow *outflow);

#endif
