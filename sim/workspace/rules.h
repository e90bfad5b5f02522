/* The rule that a user names, wherever its file may be. */
#ifndef CMB_WORKSPACE_RULES_H
#define CMB_WORKSPACE_RULES_H

#include "workspace/workspace.h"

/* Looks in the present folder and in that of the option "rules". It borrows from both. */
cmb_rule_finder cmb_host_rule_finder(const cmb_host *host, const cmb_options *options);
/* Loads the user's rule, which may name no grid, and whose file may not be the option "output". Free the rule
 * on failure too. */
bool cmb_load_given_rule(cmb_rule *rule, const char *text, const cmb_rule_finder *finder,
                         const cmb_options *options, cmb_diags *diags);
/* The same for the rule that a cell names, or if it names none, seems to play. */
bool cmb_load_claimed_rule(cmb_rule *rule, const cmb_circuit *cell, const cmb_rule_finder *finder,
                           const cmb_options *options, cmb_diags *diags);
/* The same for the option "rule", or else the rule that the cell names. It may name `board`, unless that is
 * NULL. */
bool cmb_workspace_rule(const cmb_workspace *workspace, const cmb_options *options, const cmb_grid *board,
                        cmb_rule *rule, cmb_diags *diags);

#endif
