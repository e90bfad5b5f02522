/* Following wires through a run, as a VCD file or as a timing table. */
#ifndef CMB_DEBUG_TRACE_H
#define CMB_DEBUG_TRACE_H

#include "debug/probe.h"
#include "run/sim.h"

/* One signal on one probed wire. It exists from when the signal first appears, and was 0 before. */
typedef struct cmb_channel {
    cmb_probe probe;
    uint32_t wire_number; /* among the trace's distinct wires */
    int32_t value;
} cmb_channel;

/* Samples the present tick, and then every tick that the simulation runs. A tick is sampled again if a
 * change, such as setting a cell, alters its wires. */
typedef struct cmb_trace {
    cmb_sim *sim;
    CMB_LIST(struct cmb_traced_wire) wires;
    CMB_LIST(cmb_channel) channels;
    cmb_index channel_index;
    CMB_LIST(uint32_t) changed; /* the channels that the latest sample changed */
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
/* The channels' numbers, by wire and then in the game's signal order. The caller frees them. */
uint32_t *cmb_trace_order(const cmb_trace *trace);
/* Call this before the simulation is freed. */
void cmb_trace_end(cmb_trace *trace);

/* Waveforms in which one time unit is one tick. Changes go to disk as they happen. NULL on failure. */
typedef struct cmb_vcd cmb_vcd;
cmb_vcd *cmb_vcd_start(cmb_sim *sim, const cmb_probes *probes, const char *path, cmb_diags *diags);
/* Both free it, and take NULL. Only finishing puts the file in place. */
bool cmb_vcd_finish(cmb_vcd *vcd, cmb_diags *diags);
void cmb_vcd_discard(cmb_vcd *vcd);

/* A row for each tick and a column for each channel, of the last `rows` ticks at which any changed. */
typedef struct cmb_timing_table cmb_timing_table;
cmb_timing_table *cmb_timing_table_start(cmb_sim *sim, const cmb_probes *probes, size_t rows);
void cmb_timing_table_put(cmb_text *out, cmb_timing_table *table);
void cmb_timing_table_free(cmb_timing_table *table);

#endif
