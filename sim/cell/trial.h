/* Running a cell on the reference engine beside the bare rule, to see whether they part. */
#ifndef CMB_CELL_TRIAL_H
#define CMB_CELL_TRIAL_H

#include "read/rule.h"

/* A pattern on a bounded grid, and the first place where the cell gets it wrong. */
typedef struct cmb_counterexample {
    cmb_grid grid;
    cmb_board pattern;
    int64_t generation, x, y;
    int field;
    int32_t found, expected; /* the field's signal on its wire, and what the rule says */
} cmb_counterexample;

/* A copy that never stops, without the lamps and poles, which would take most of the time. */
cmb_circuit *cmb_working_parts(const cmb_circuit *circuit);
/* How many of the cell's fields the rule's states use. Any others are the cell's own business. */
int cmb_fields_in_use(const cmb_cell *cell, const cmb_rule *rule);
/* Runs the example's pattern for up to `generations`. If the cell fails, fills in where and returns true. */
bool cmb_trial_fails(const cmb_circuit *circuit, const cmb_rule *rule, int64_t generations,
                     cmb_counterexample *example);
/* Tries random patterns, and pares down the first that fails. The work is bounded, and ends early once
 * cmb_seconds() is past the deadline. The example brings the edge. */
bool cmb_trial_search(const cmb_circuit *circuit, const cmb_rule *rule, double deadline,
                      cmb_counterexample *example);

#endif
