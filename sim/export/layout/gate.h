/* Cutting a cell's feedback loops while it is held; see switch.h. */
#ifndef CMB_EXPORT_LAYOUT_GATE_H
#define CMB_EXPORT_LAYOUT_GATE_H

#include "base/diag.h"
#include "circuit/world.h"

/* A signal that the gated units need on one of their input wires. */
typedef struct cmb_loop_gate {
    cmb_port port;
    cmb_signal signal;
    int32_t running, held;
} cmb_loop_gate;

typedef CMB_LIST(cmb_loop_gate) cmb_loop_gates;

/* Changes units so that, given the gates' signals, they work as before or give a fixed output. It may split
 * one in two, and append the second. */
bool cmb_gate_loops(cmb_world *world, bool modern, cmb_loop_gates *gates, cmb_diags *diags);

#endif
