/* The first tick and wire at which two simulations part. */
#ifndef CMB_DEBUG_DIFF_H
#define CMB_DEBUG_DIFF_H

#include "debug/mismatch.h"

enum { CMB_LISTED_CHANGES = 10 };

typedef enum cmb_difference_kind {
    CMB_DIFFERS_ON_WIRE,
    CMB_DIFFERS_IN_CELL,  /* the values are its states, and `where` counts cells */
    CMB_DIFFERS_ON_LAMP,  /* the values are what it shows */
    CMB_DIFFERS_IN_COLOR, /* of a lamp that is lit */
    CMB_DIFFERS_IN_STOP,  /* the values say which has stopped */
} cmb_difference_kind;

/* What one circuit has and the other lacks. */
typedef struct cmb_unpaired {
    size_t count;
    uint32_t first;
} cmb_unpaired;

/* Wires and lamps are paired as pairing.h says. Cells that have different periods, or no wire in common,
 * or tiles of different sizes, are compared by their boards alone, after each generation. */
typedef struct cmb_difference {
    bool by_generation;
    size_t wires_compared;
    cmb_unpaired wires[2], lamps[2];
    int64_t steps; /* whole ticks or generations run */
    bool found;
    cmb_difference_kind kind;
    cmb_probe where[2]; /* in each simulation's own terms; a wire and a signal only if on a wire */
    uint32_t lamp[2];
    int field;
    int32_t values[2];
    bool has_cause;
    cmb_mismatch cause;
    size_t change_count; /* the other units that differ, of which the first few are listed */
    cmb_mismatch changes[CMB_LISTED_CHANGES];
} cmb_difference;

/* Compares them now and after each of up to `ticks` ticks of the first. `only`, if it has any, limits
 * that to some wires of the first, and `boards` to the boards of any two cells.
 * Returns false if they cannot be compared or run. */
bool cmb_diff(cmb_sim *sims[2], int64_t ticks, const cmb_probes *only, bool boards,
              cmb_difference *difference, cmb_diags *diags);
/* Appends the verdict with what it leaves out, calling the two by these names. */
void cmb_difference_put_text(cmb_text *out, const cmb_difference *difference, cmb_sim *sims[2],
                             const char *const names[2]);

#endif
