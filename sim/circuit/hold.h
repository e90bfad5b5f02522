/* The hold form of a cell that declares none. It forces the state wires: each unit that drives a state's
 * signal gives a fixed output, and so does each that asks the same question of the same wires. */
#ifndef CMB_CIRCUIT_HOLD_H
#define CMB_CIRCUIT_HOLD_H

#include "base/diag.h"
#include "circuit/circuit.h"

/* Completes a cell once its units, states and period are there: it gets the usual settling time unless it has
 * one, and a hold form unless some unit has one. That may append `imagined` units. */
void cmb_cell_finish(cmb_circuit *circuit);
/* Fails if the hold form is derived, and the state only shows what other units keep. */
bool cmb_require_forcible(const cmb_circuit *circuit, cmb_diags *diags);

#endif
