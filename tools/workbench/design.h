/* A design is the JSON object of the texts behind a workspace. It travels as a snapshot's note.
 *
 *   title       where it came from
 *   netlist     the editor's text. Without one, the editor gets the circuit written out
 *   stale       true if that text does not run, so that the circuit is from an earlier one
 *   blueprint   the string that it came from, with `pick`
 *   parameters  the values that were given, by key
 *   aside       the pattern of a board that made way for a counterexample
 *   origin      the bench's, if it came from the command line
 *   work        see autosave.h */
#ifndef COMBSIM_WORKBENCH_DESIGN_H
#define COMBSIM_WORKBENCH_DESIGN_H

#include "workbench/bench.h"

/* What the editor's text is called in messages. */
#define WB_NETLIST_NAME "netlist"

/* A new design. `text` is what the workspace was opened from, or NULL. */
json_t *wb_design_of(const cmb_source *text, const cmb_workspace *workspace, const char *title);
/* A member that is a string, or NULL. */
const char *wb_design_text(const json_t *design, const char *name);
bool wb_design_is_stale(const wb_bench *bench);
/* Appends the editor's text. */
void wb_design_put_netlist(const wb_bench *bench, cmb_text *out);
/* Unless it is `for_autosave`, it leaves out what means nothing on another machine. */
bool wb_design_put_snapshot(const wb_bench *bench, bool for_autosave, cmb_text *out, cmb_diags *diags);

#endif
