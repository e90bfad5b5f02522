/* An unknown pattern, and the generations that a rule makes of it, as formulas. Cells are made on demand. */
#ifndef CMB_CELL_UNKNOWN_BOARD_H
#define CMB_CELL_UNKNOWN_BOARD_H

#include "cell/logic.h"
#include "read/rule.h"

typedef struct cmb_unknown_cell {
    int64_t x, y;
    cmb_choice state;
} cmb_unknown_cell;

/* One unknown edge of the board: for each coordinate, whether it is on the inner side. */
typedef struct cmb_unknown_edge {
    CMB_LIST(cmb_literal) inward, outward; /* by distance from 0 */
} cmb_unknown_edge;

typedef struct cmb_unknown_board {
    cmb_logic *logic;
    const cmb_rule *rule;
    cmb_grid grid;
    cmb_rect box;
    cmb_unknown_edge edges[4];
    cmb_spot last_of_tile;            /* the left and top edges lie between tiles, which end with this cell */
    cmb_literal edgeless;             /* implies that no edge is in sight */
    cmb_literal has_ant;              /* a second ant is ruled out */
    cmb_rect window;                  /* around every cell that was asked about */
    CMB_LIST(cmb_unknown_cell) cells; /* of generation 0 */
    bool found_fewest;                /* the last solving proved that no pattern has fewer cells */
    cmb_choice_memo memo;
} cmb_unknown_board;

/* Any pattern on any rectangle with dead edges, which may lie anywhere, or be endless. */
void cmb_unknown_board_init(cmb_unknown_board *board, cmb_logic *logic, const cmb_rule *rule);
/* Narrows that to the patterns within `box` on one bounded grid. */
void cmb_unknown_board_confine(cmb_unknown_board *board, cmb_grid grid, cmb_rect box);
void cmb_unknown_board_free(cmb_unknown_board *board);

cmb_literal cmb_unknown_board_contains(cmb_unknown_board *board, int64_t x, int64_t y);
/* 0 off the board. */
cmb_choice cmb_unknown_board_state(cmb_unknown_board *board, int generation, int64_t x, int64_t y);

/* Finds a pattern for which `goal` holds, if `smallest`, with as few cells as the solver can manage. `area`
 * gets the part of the window that is on the board, and the pattern is counted from its corner. */
cmb_answer cmb_unknown_board_solve(cmb_unknown_board *board, cmb_literal goal, bool smallest, cmb_rect *area,
                                   cmb_board *pattern);

#endif
