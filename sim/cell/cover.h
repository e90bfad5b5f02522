/* A short OR of ANDs for a decision tree whose leaves are 0 and 1: the form of a 2.0 decider's conditions. */
#ifndef CMB_CELL_COVER_H
#define CMB_CELL_COVER_H

#include "read/rule/tree.h"

/* Each term has a set of states for each level from `first` up to `end`. Set those two, and free sets.items.
 */
typedef struct cmb_cover {
    int first, end;
    CMB_LIST(cmb_state_set) sets;
} cmb_cover;

/* No term can be widened. False if they need more than `most` comparisons, or the tree overflows. */
bool cmb_cover_find(cmb_cover *cover, cmb_tree *tree, cmb_node root, size_t most);

/* The comparisons that together say that a state is in a set. */
typedef struct cmb_state_test {
    const char *comparator;
    int state;
} cmb_state_test;

/* Returns how many there are, which is at most `states`. The set is not empty. */
int cmb_state_tests(const cmb_state_set *set, int states, cmb_state_test *tests);

#endif
