/* Opening things on the bench. Each is a step that can be undone, and a failure changes nothing.
 *
 * Text from the page never names a file: it reaches a set-up only as circuit_text or pattern_text. */
#ifndef COMBSIM_WORKBENCH_OPENING_H
#define COMBSIM_WORKBENCH_OPENING_H

#include "workbench/design.h"

/* Opens what the command line names, afresh. */
bool wb_open_named(wb_bench *bench, cmb_diags *diags);
/* Once one of those files has been saved. A failure becomes the bench's problem. */
void wb_follow_files(wb_bench *bench);

/* Opens a netlist, blueprint, pattern or snapshot, with the options of a board unless those are NULL. */
bool wb_open_text(wb_bench *bench, const char *step, const cmb_source *text, const char *title,
                  const cmb_options *options, cmb_diags *diags);
/* Another entry of the design's book. */
bool wb_open_entry(wb_bench *bench, const char *pick, cmb_diags *diags);
/* The design again with another value for a parameter, or with "" its own. */
bool wb_open_parameter(wb_bench *bench, const char *key, const char *value, cmb_diags *diags);
/* cmb_parameters_json() of the design. */
json_t *wb_list_parameters(wb_bench *bench);
/* Takes the editor's text, and runs it if it can. With `merges`, it may join the step before. */
void wb_open_netlist(wb_bench *bench, const char *netlist, bool merges);
/* The same cell on another board: that of the options and the pattern, either of which may be NULL. */
bool wb_open_board(wb_bench *bench, const char *step, const cmb_options *options, const cmb_source *pattern,
                   bool keeps_cells, cmb_diags *diags);

#endif
