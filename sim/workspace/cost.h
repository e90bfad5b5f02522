/* What a circuit takes to build and to run, for setting designs side by side. See docs/cells.md. */
#ifndef CMB_WORKSPACE_COST_H
#define CMB_WORKSPACE_COST_H

#include "base/json.h"
#include "workspace/workspace.h"

extern const cmb_option cmb_cost_options[];

/* One object of `cost --json`, which the caller releases. Without options nothing is proved, and `edges` is
 * null, and the workspace, which finds the rule, may be NULL. NULL on failure. */
json_t *cmb_cost(const cmb_circuit *circuit, const char *name, const cmb_options *options,
                 const cmb_workspace *workspace, cmb_diags *diags);
/* Appends a list of those as a table. */
void cmb_cost_put_table(cmb_text *out, const json_t *costs);

#endif
