/* Traced wires as a VCD file, or as a timing table or diagram. */
#ifndef CMB_VIEW_WAVEFORMS_H
#define CMB_VIEW_WAVEFORMS_H

#include "debug/trace.h"
#include "view/graphviz.h"

/* Waveforms in which one time unit is one tick. Changes go to disk as they happen, and at the limit of
 * its size the file is completed and the run fails. NULL on failure. */
typedef struct cmb_vcd cmb_vcd;
cmb_vcd *cmb_vcd_start(cmb_sim *sim, const cmb_probes *probes, const char *path, cmb_diags *diags);
/* Both free it, and take NULL. Only finishing puts the file in place. */
bool cmb_vcd_finish(cmb_vcd *vcd, cmb_diags *diags);
void cmb_vcd_discard(cmb_vcd *vcd);

/* A row for each tick and a column for each curve, of the last `rows` ticks at which any changed. */
typedef struct cmb_timing_table cmb_timing_table;
cmb_timing_table *cmb_timing_table_start(cmb_sim *sim, const cmb_probes *probes, size_t rows);
void cmb_timing_table_put(cmb_text *out, cmb_timing_table *table);
/* Fills an empty graph with a timing diagram, and warns of what there is no room for. */
void cmb_timing_table_draw(cmb_timing_table *table, cmb_graph *graph, cmb_diags *diags);
void cmb_timing_table_free(cmb_timing_table *table);

#endif
