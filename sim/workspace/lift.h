/* `cell --from`: the netlist of the cell that a blueprint repeats. */
#ifndef CMB_WORKSPACE_LIFT_H
#define CMB_WORKSPACE_LIFT_H

#include "workspace/workspace.h"

extern const cmb_option cmb_lift_options[];

/* The blueprint is `text`, or if that is NULL the file of the option "from". Appends the netlist, and some
 * lines that say what was found. */
bool cmb_lift_cell(const cmb_source *text, const cmb_options *options, const cmb_host *host,
                   cmb_text *netlist, cmb_text *report, cmb_diags *diags);

#endif
