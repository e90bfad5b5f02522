/* The units in which two paired circuits differ, and which of them is to blame for a difference. */
#ifndef CMB_DEBUG_MISMATCH_H
#define CMB_DEBUG_MISMATCH_H

#include "debug/pairing.h"
#include "debug/probe.h"
#include "run/sim.h"

typedef struct cmb_mismatch {
    uint32_t unit[2]; /* CMB_NONE in a circuit that lacks it */
    bool in_settings, in_wiring;
    const cmb_link *link; /* if not NULL, it is this wire from the unit that the other circuit lacks */
    uint32_t origin;      /* from 1: the missing wire or unit that is all that makes its wiring differ */
    bool is_origin;       /* of another */
    bool has_told;        /* its outputs have been seen to differ */
} cmb_mismatch;

typedef struct cmb_mismatches {
    cmb_sim **sims;
    CMB_LIST(cmb_mismatch) list;
    uint32_t *partners[2], *numbers[2]; /* by unit: the other circuit's, and its change; or CMB_NONE */
    cmb_set outputs[2];
} cmb_mismatches;

void cmb_mismatches_init(cmb_mismatches *changes, cmb_sim *sims[2], const cmb_pairing *pairing);
void cmb_mismatches_free(cmb_mismatches *changes);
/* Notes which changed units give different outputs at this tick. */
void cmb_mismatches_watch(cmb_mismatches *changes);
/* These give the cause of what differs now, on a wire or in a pair of units. False if none is found. */
bool cmb_mismatches_blame_wire(cmb_mismatches *changes, const cmb_probe where[2], cmb_mismatch *cause);
void cmb_mismatches_blame_unit(cmb_mismatches *changes, const uint32_t unit[2], cmb_mismatch *cause);

/* Appends a line that starts with `label` and names the unit, and one for its settings in each circuit. */
void cmb_mismatch_put_text(cmb_text *out, const char *label, const cmb_mismatch *change, cmb_sim *sims[2],
                           const char *const names[2]);

#endif
