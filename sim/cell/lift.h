/* From a blueprint to the cell that it repeats. docs/cells.md is the manual. */
#ifndef CMB_CELL_LIFT_H
#define CMB_CELL_LIFT_H

#include "base/diag.h"
#include "circuit/circuit.h"

/* What the user has settled. All zeros leaves everything to be found. */
typedef struct cmb_lift_choices {
    cmb_point pitch;
    cmb_signal state;
    int period;
} cmb_lift_choices;

/* Turns the blueprint's circuit into the cell, which is not finished (circuit/hold.h), and appends some lines
 * that say what was found. On failure the circuit may only be freed. */
bool cmb_lift(cmb_circuit *circuit, const cmb_lift_choices *choices, cmb_text *report, cmb_diags *diags);

#endif
