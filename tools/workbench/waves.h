/* The recent values of the wires in the waveform panel. What was not seen as it ran is replayed from the
 * simulation's history, so a wire has a past as soon as it is added. */
#ifndef COMBSIM_WORKBENCH_WAVES_H
#define COMBSIM_WORKBENCH_WAVES_H

#include "base/json.h"
#include "debug/probe.h"
#include "run/sim.h"

enum { WB_WIDEST_WAVES = 1024 };

/* All zeros is empty. It must not move once it is attached. */
typedef struct wb_waves {
    cmb_sim *sim;
    CMB_LIST(struct wb_wave *) list;
    int64_t first, end; /* the ticks that have samples */
} wb_waves;

/* Moves to another simulation, and keeps the wires that it has too. The old one must still be there. */
void wb_waves_attach(wb_waves *waves, cmb_sim *sim);
bool wb_waves_add(wb_waves *waves, cmb_probe probe, cmb_diags *diags);
void wb_waves_remove(wb_waves *waves, size_t number);
void wb_waves_clear(wb_waves *waves);
/* {"first": TICK, "span": TICKS, "wires": [{"name", "hidden", "signals": [{"name", "values"}]}]}, or NULL. */
json_t *wb_waves_json(wb_waves *waves, int64_t span, cmb_diags *diags);
void wb_waves_free(wb_waves *waves);

#endif
