/* What becomes of a pattern: found by running the circuit and watching its boards. */
#ifndef CMB_CELL_ANALYZE_H
#define CMB_CELL_ANALYZE_H

#include "run/cells.h"

typedef enum cmb_fate {
    CMB_FATE_UNKNOWN,
    CMB_FATE_DEATH,
    CMB_FATE_STILL_LIFE,
    CMB_FATE_OSCILLATOR,
    CMB_FATE_SPACESHIP,
    CMB_FATE_HIGHWAY,
    CMB_FATE_GUN,
    CMB_FATE_SETTLED, /* but for spaceships that fly off; the period is that of the population */
} cmb_fate;

typedef struct cmb_analysis {
    cmb_fate fate;
    int64_t start, period; /* in generations */
    int64_t dx, dy;        /* in a period */
    int64_t generation;    /* the last one seen */
    /* CMB_NEVER, or the last generation for which the answer holds: a dead edge or the like comes next. If
     * the fate is unknown, no spaceship can hit anything before this. */
    int64_t until;
    int64_t first_at_edge; /* the first generation that a dead edge may have changed the future of, or -1 */
    bool is_scripted;      /* a script's handler may yet change the board */
} cmb_analysis;

/* Runs until the fate is known, a stop condition holds, or `generations` have passed. On an open board
 * it also gives up after looking at CMB_LIMIT_WATCHED_CHUNKS. */
cmb_outcome cmb_analyze(cmb_sim *sim, int64_t generations, cmb_analysis *analysis, cmb_diags *diags);
/* One line, without its end: "oscillator: period 60 from generation 37". */
void cmb_analysis_describe(cmb_text *out, const cmb_analysis *analysis);
const char *cmb_fate_name(cmb_fate fate);

#endif
