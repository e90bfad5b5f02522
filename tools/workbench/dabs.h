/* Scattered cells to set, such as those of a stroke. The cost follows their number, not the board's size. */
#ifndef COMBSIM_WORKBENCH_DABS_H
#define COMBSIM_WORKBENCH_DABS_H

#include "run/cells.h"

typedef struct wb_dab {
    int64_t x, y;
    uint8_t state;
} wb_dab;

typedef CMB_LIST(wb_dab) wb_dabs;

/* Sets the cells, which must be on the board at the start of a generation. Afterwards the list is of what
 * they were, so that doing it again undoes it; after a failure, of those that were set.
 *
 * With `blends`, a state of the field that boards show leaves the other fields, such as an ant, as they are.
 */
bool wb_dabs_swap(wb_dabs *dabs, cmb_sim *sim, bool blends, cmb_diags *diags);

#endif
