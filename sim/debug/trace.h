/* Following wires through a run. */
#ifndef CMB_DEBUG_TRACE_H
#define CMB_DEBUG_TRACE_H

#include "debug/probe.h"
#include "run/sim.h"

/* One signal on one probed wire. It exists from when the signal first appears, and was 0 before. */
typedef struct cmb_curve {
    cmb_probe probe;
    uint32_t wire_number; /* among the trace's distinct wires */
    int32_t value;
} cmb_curve;

/* Samples the present tick, and then every tick that the simulation runs. A tick is sampled again if a
 * change, such as setting a cell, alters its wires. */
typedef struct cmb_trace {
    cmb_sim *sim;
    CMB_LIST(struct cmb_traced_wire) wires;
    CMB_LIST(cmb_curve) curves;
    cmb_index curve_index;
    CMB_LIST(uint32_t) changed; /* the curves that the latest sample changed */
    cmb_set value;
    int64_t tick, previous_tick; /* of the latest sample, and of the one before */
    uint64_t revision;           /* the simulation's, at the latest */
    /* Called after each sample. Returning false, with an error, ends the run. */
    bool (*sampled)(struct cmb_trace *trace, cmb_diags *diags);
} cmb_trace;

bool cmb_trace_start(cmb_trace *trace, cmb_sim *sim, const cmb_probes *probes,
                     bool (*sampled)(cmb_trace *, cmb_diags *), cmb_diags *diags);
/* Samples the present tick again if it has changed. */
bool cmb_trace_refresh(cmb_trace *trace, cmb_diags *diags);
/* The curves' numbers, by wire and then in the game's signal order. The caller frees them. */
uint32_t *cmb_trace_order(const cmb_trace *trace);
/* Call this before the simulation is freed. */
void cmb_trace_end(cmb_trace *trace);

#endif
