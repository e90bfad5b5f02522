/* Which signals can ever be on each wire of a tile, and in each unit's output.
 *
 * The answer errs on the side of more signals, and holds for every copy of the tile. It comes from the
 * lowered forms alone: no condition is judged, and a source counts even while it is switched off. */
#ifndef CMB_CIRCUIT_REACH_H
#define CMB_CIRCUIT_REACH_H

#include "circuit/spans.h"
#include "circuit/world.h"

/* Start with all zeros, allow whatever the circuit does not say by itself, then solve. */
typedef struct cmb_reach {
    const cmb_signal_span **wires;   /* by wire */
    const cmb_signal_span **outputs; /* by unit; a lamp's or panel's is CMB_SIGNAL_SHOWN */
    cmb_spans sets;                  /* the first is empty */

    CMB_LIST(struct cmb_allowance) allowances;
    cmb_index allowed;
} cmb_reach;

/* The unit may also have these settings, which must be interned. */
void cmb_reach_allow_settings(cmb_reach *reach, uint32_t unit, const cmb_settings *settings);
/* The unit's output may also hold this signal. */
void cmb_reach_allow_signal(cmb_reach *reach, uint32_t unit, cmb_signal signal);
/* Allows the world's edits and every hold form. */
void cmb_reach_allow_world(cmb_reach *reach, const cmb_world *world);

/* Fills `wires` and `outputs`, which last until the next solve. What was allowed stays allowed.
 * Returns false, and leaves them NULL, if the work is past CMB_LIMIT_REACH_STEPS. */
bool cmb_reach_solve(cmb_reach *reach, const cmb_circuit *circuit);
/* Leaves it all zeros. */
void cmb_reach_free(cmb_reach *reach);

/* The signals on a port's wire; none if it is unconnected. */
const cmb_signal_span *cmb_reach_port(const cmb_reach *reach, cmb_port port);

#endif
