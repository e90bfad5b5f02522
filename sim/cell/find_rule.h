/* Which rule a cell seems to play, from watching it on random boards. Only a proof can say that it does. */
#ifndef CMB_CELL_FIND_RULE_H
#define CMB_CELL_FIND_RULE_H

#include "read/rule.h"

typedef struct cmb_found_rule {
    char text[128]; /* the rule that fits best */
    size_t misfits; /* times that a cell did otherwise */
    size_t whims;   /* times that one of the tile's cells answered the same neighbourhood differently */
    int colors;     /* of an ant */
    bool is_lonely; /* the rule takes no notice of neighbours */
} cmb_found_rule;

/* Knows the rules of the eight nearest neighbours with two states, Generations, WireWorld and ants. The cell
 * must be finished (circuit/hold.h). False if it cannot be run, or with no message, once it has more whims
 * than `most_whims`. */
bool cmb_find_rule(const cmb_circuit *circuit, size_t most_whims, cmb_found_rule *found, cmb_diags *diags);
/* The highest state that cells reach from boards of 0 and 1. */
int cmb_find_highest_state(const cmb_circuit *circuit);
/* About how many unit-ticks either takes. */
double cmb_find_rule_work(const cmb_circuit *circuit);

#endif
