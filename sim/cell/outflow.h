/* Patterns on an open board that never repeat, because spaceships leave them: guns, and what a
 * methuselah settles to. */
#ifndef CMB_CELL_OUTFLOW_H
#define CMB_CELL_OUTFLOW_H

#include "cell/analyze.h"
#include "cell/escape.h"

/* One entry for each generation that was watched. */
typedef CMB_LIST(int64_t) cmb_series;

/* All zeros is ready. */
typedef struct cmb_outflow {
    cmb_series generations;
    cmb_series changes; /* of the population */
    uint64_t population;
    cmb_escape escape; /* the latest proof */
    int64_t proved_at; /* its generation */
    size_t next_trial; /* as a length of the series */
} cmb_outflow;

/* Takes each generation's population in turn, and fills in the analysis once it knows the fate. While the
 * analysis has an `until`, whole periods of the escape may be left out. */
void cmb_outflow_watch(cmb_outflow *outflow, cmb_sim *sim, uint64_t population, cmb_analysis *analysis);
void cmb_outflow_free(cmb_outflow *outflow);

#endif
