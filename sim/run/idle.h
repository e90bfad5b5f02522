/* Whether a circuit can fill an open board. */
#ifndef CMB_RUN_IDLE_H
#define CMB_RUN_IDLE_H

#include "base/diag.h"
#include "circuit/circuit.h"

/* Fails with the reason unless all tiles are alike and an empty board of them soon repeats itself. */
bool cmb_check_open_board(cmb_circuit *circuit, cmb_diags *diags);

#endif
