/* A lowered form written out for the signals that can be on a unit's wires, so that no value is per signal.
 *
 * What remains are the steps CALCULATE, COMPARE, DRAW and EMIT, on constants, named signals, the clock and
 * the caller's unknowns. Steps on constants are worked out, and several steps may emit one signal. */
#ifndef CMB_CIRCUIT_UNROLL_H
#define CMB_CIRCUIT_UNROLL_H

#include "circuit/lowered.h"
#include "circuit/spans.h"

/* Replaces `flat`. Returns false, having left it incomplete, if the work is past `most_steps`. */
bool cmb_unroll(const cmb_lowered *form, const cmb_signals *signals, const cmb_signal_span wires[2],
                size_t most_steps, cmb_steps *flat);

#endif
