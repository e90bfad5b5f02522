/* What a new version of a circuit inherits from the one that runs: its cells, and the edits to its units. */
#ifndef COMBSIM_WORKBENCH_CARRY_H
#define COMBSIM_WORKBENCH_CARRY_H

#include "run/cells.h"

/* A netlist passes through broken versions as it is typed, which would mangle the board or have none. So the
 * board is read again only if the user has run or changed it since it was handed on. All zeros is none. */
typedef struct wb_kept_board {
    bool exists;
    cmb_grid grid;
    cmb_board cells;
    uint64_t load, revision; /* of the simulation that it was handed to, as that then stood */
    int64_t tick;
} wb_kept_board;

/* Brings it up to date with the bench's simulation of that number. */
void wb_kept_board_update(wb_kept_board *kept, cmb_sim *sim, uint64_t load, cmb_diags *diags);
/* Loads the cells, in the middle if they do not fit where they were. Fails if they do not fit there either.
 */
bool wb_kept_board_load(const wb_kept_board *kept, cmb_sim *sim, cmb_diags *diags);
void wb_kept_board_hand_on(wb_kept_board *kept, const cmb_sim *sim, uint64_t load);
void wb_kept_board_free(wb_kept_board *kept);

/* An edit stays if its unit is still there with the formula that it had. A warning counts the others. */
void wb_carry_edits(cmb_sim *to, const cmb_sim *from, cmb_diags *diags);

#endif
