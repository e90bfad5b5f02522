/* A cell of combinators for any rule, as a commented netlist. docs/cells.md describes the designs. */
#ifndef CMB_CELL_GENERATE_H
#define CMB_CELL_GENERATE_H

#include "read/rule.h"

/* The game that stands for each era: its name, ending with NULL, and its version. */
extern const char *const cmb_era_names[];
uint64_t cmb_era_game(cmb_era era);

/* False if no design for that game is known, or within the limit on its size. */
bool cmb_generate_netlist(cmb_text *out, const cmb_rule *rule, cmb_era era);
/* Says so, and returns false. */
bool cmb_fail_no_cell(const cmb_rule *rule, cmb_era era, cmb_diags *diags);
/* That netlist, parsed. NULL on failure. */
cmb_circuit *cmb_generate_circuit(const cmb_rule *rule, cmb_era era, cmb_diags *diags);

/* The rule that a cell claims to play. False if it claims none that we know. */
bool cmb_claimed_rule(const cmb_circuit *circuit, cmb_rule *rule);

#endif
