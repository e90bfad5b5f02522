/* Running a rule backwards: a board that becomes a given one, or a proof that there is none. */
#ifndef CMB_CELL_REVERSE_H
#define CMB_CELL_REVERSE_H

#include "cell/logic.h"
#include "read/rule.h"

typedef struct cmb_reversal {
    const cmb_rule *rule;
    cmb_grid grid; /* bounded */
    const cmb_board *target;
    cmb_rect box; /* the part of the grid in which the earlier board may have cells */
    int generations;
    bool smallest; /* go on to look for the fewest cells */
    double seconds;
} cmb_reversal;

/* `found` must be empty. It is filled if the answer is CMB_POSSIBLE. */
cmb_answer cmb_reverse(const cmb_reversal *reversal, cmb_board *found);
/* Whether the circuit itself, on that grid, makes the target of what was found. If not, says so. */
bool cmb_reverse_check(const cmb_reversal *reversal, const cmb_circuit *circuit, const cmb_board *found,
                       cmb_diags *diags);

#endif
