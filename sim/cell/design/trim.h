/* Making a given cell smaller: one unit is taken out, and at most one other is changed to make up for it. */
#ifndef CMB_CELL_DESIGN_TRIM_H
#define CMB_CELL_DESIGN_TRIM_H

#include <signal.h>

#include "read/rule.h"

typedef struct cmb_trim {
    const cmb_rule *rule;
    cmb_edge edge;
    double deadline; /* for proofs, by cmb_seconds() */
    const volatile sig_atomic_t *interrupt;
    /* Gets each cell that is proved, and says whether it will do. */
    bool (*accepts)(void *context, const cmb_circuit *cell);
    /* Asked before each is tried. */
    bool (*goes_on)(void *context);
    void *context;
} cmb_trim;

/* The first smaller cell that is accepted, or NULL. Units that cannot affect the state are left alone.
 * `exhausted` says that every change was tried, and none is right. */
cmb_circuit *cmb_trim_cell(const cmb_circuit *cell, const cmb_trim *trim, bool *exhausted);

#endif
