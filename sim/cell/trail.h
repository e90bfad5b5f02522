/* Following an ant. What it does depends only on the cells it steps on, so a highway shows as a repeat in
 * the trail of their states, whatever the size of the board. */
#ifndef CMB_CELL_TRAIL_H
#define CMB_CELL_TRAIL_H

#include "cell/analyze.h"

typedef struct cmb_footprint {
    int64_t x, y; /* not wrapped */
    uint8_t state;
} cmb_footprint;

typedef struct cmb_trail {
    cmb_sim *sim;
    int64_t first_generation;
    cmb_board ground; /* the colours at the start */
    cmb_rect walked;
    CMB_LIST(cmb_footprint) steps;
    cmb_index places;
    CMB_LIST(size_t) first_visits; /* by place */
} cmb_trail;

/* The ant is the field that the cell starts with. False unless there is exactly one. Free it either way. */
bool cmb_trail_init(cmb_trail *trail, cmb_sim *sim);
void cmb_trail_free(cmb_trail *trail);
/* Finds the ant again after a generation. False if it is not a straight step away. */
bool cmb_trail_follow(cmb_trail *trail);
/* Sets the fate if the trail so far is bound to repeat for ever. Takes time in proportion to its length. */
void cmb_trail_judge(const cmb_trail *trail, cmb_analysis *analysis);

#endif
