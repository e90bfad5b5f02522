/* Reading a signal that a user typed, where a slip must not become a new signal. */
#ifndef CMB_CIRCUIT_SIGNAL_LOOKUP_H
#define CMB_CIRCUIT_SIGNAL_LOOKUP_H

#include "base/diag.h"
#include "circuit/signal.h"

/* As cmb_signal_parse(), but a name without a type must be the game's or the circuit's own, and so must its
 * quality. A wildcard is refused. On failure it gives CMB_SIGNAL_NONE, and suggests what was meant. */
cmb_signal cmb_signal_lookup(cmb_signals *signals, const char *text, cmb_diags *diags);
/* The same, or a part of a state, such as "enabled". */
cmb_signal cmb_signal_or_state(cmb_signals *signals, const char *text, cmb_diags *diags);

#endif
