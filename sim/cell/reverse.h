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

typedef struct cmb_predecessor {
    cmb_answer answer;
    cmb_rule rule;
    cmb_rect box;     /* where it was looked for */
    cmb_board cells;  /* the caller frees these, on failure too */
    bool is_smallest; /* proved to have the fewest cells in the box */
} cmb_predecessor;

/* Fills in `found` but for its rule and box. The solver works from the rule, so this fails if the circuit
 * does not bear the answer out. */
bool cmb_reverse(const cmb_reversal *reversal, const cmb_circuit *circuit, cmb_predecessor *found,
                 cmb_diags *diags);

#endif
