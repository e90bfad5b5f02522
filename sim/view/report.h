/* The state of a simulation as text: what `--print` shows. */
#ifndef CMB_VIEW_REPORT_H
#define CMB_VIEW_REPORT_H

#include <stdio.h>

#include "run/sim.h"

typedef struct cmb_report {
    const char *name;
    bool needs_cell;
    /* `area` is the tiles to show, or all zeros for all. Errors of the stream itself are left for the caller
     * to notice. */
    bool (*write)(FILE *out, cmb_sim *sim, cmb_rect area, cmb_diags *diags);
} cmb_report;

/* The named report, if the circuit allows it. */
const cmb_report *cmb_report_find(const char *name, const cmb_circuit *circuit, cmb_diags *diags);

/* Turns an area of all zeros into cmb_sim_extent(). Fails if it is too large to print. */
bool cmb_report_area(cmb_sim *sim, cmb_rect *area, cmb_diags *diags);

/* Appends "A = 1, iron-plate = 5" in the game's order, or "nothing". */
void cmb_set_put_text(cmb_text *out, const cmb_signals *signals, const cmb_set *set);

bool cmb_report_summary(FILE *out, cmb_sim *sim, cmb_rect area, cmb_diags *diags);
bool cmb_report_json(FILE *out, cmb_sim *sim, cmb_rect area, cmb_diags *diags);

#endif
