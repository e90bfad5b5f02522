/* Errors that name a unit. */
#ifndef CMB_EXPORT_LAYOUT_BLAME_H
#define CMB_EXPORT_LAYOUT_BLAME_H

#include "base/diag.h"
#include "circuit/circuit.h"

/* Records "entity #12 (decider-combinator 'clock') " and the rest. Returns false. */
bool cmb_blame(cmb_diags *diags, const cmb_circuit *circuit, uint32_t unit, const char *format, ...)
    CMB_PRINTF(4, 5);

#endif
