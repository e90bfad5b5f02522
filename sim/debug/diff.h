/* The first tick and wire at which two simulations part. */
#ifndef CMB_DEBUG_DIFF_H
#define CMB_DEBUG_DIFF_H

#include "debug/probe.h"
#include "run/sim.h"

/* Blueprints' wires are paired by entity number and connector, and netlists' by name. Cells that have
 * different periods, or no wire in common, are compared by their boards after each generation. */
typedef struct cmb_difference {
    bool by_generation;
    size_t wires_compared;
    int64_t steps; /* ticks or generations run */
    bool found;
    cmb_probe where[2]; /* in each simulation's own terms */
    int32_t values[2];
} cmb_difference;

/* Compares them now and after each of up to `ticks` ticks of the first. `only`, if it has any, limits
 * that to some wires of the first. Returns false if they cannot be compared or run. */
bool cmb_diff(cmb_sim *sims[2], int64_t ticks, const cmb_probes *only, cmb_difference *difference,
              cmb_diags *diags);
/* Appends the verdict as a line or three, calling the two by these names. */
void cmb_difference_put_text(cmb_text *out, const cmb_difference *difference, cmb_sim *sims[2],
                             const char *const names[2]);

#endif
