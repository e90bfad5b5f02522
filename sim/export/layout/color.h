/* Red or green for every wire. A connector takes one of each, so this is a two-colouring. */
#ifndef CMB_EXPORT_LAYOUT_COLOR_H
#define CMB_EXPORT_LAYOUT_COLOR_H

#include "check/check.h"
#include "circuit/world.h"

/* It points into itself, so it must not be moved. */
typedef struct cmb_coloring {
    cmb_world block; /* a wrapped grid is the block that repeats; a dead one is a board coloured as a whole */
    cmb_nets nets;
    uint8_t *colors; /* by net */
} cmb_coloring;

/* Finds the smallest repeating block, or failing that colours the grid itself. A grid without a size
 * stands for a large one. On failure adds what is in conflict. Free the colouring either way. */
bool cmb_coloring_find(cmb_coloring *coloring, cmb_circuit *circuit, cmb_grid grid, cmb_findings *conflicts);
void cmb_coloring_free(cmb_coloring *coloring);

/* Wires that cannot be made red and green so that every connector has at most one of each. */
void cmb_check_colors(cmb_circuit *circuit, cmb_findings *findings);

cmb_color cmb_coloring_at(const cmb_coloring *coloring, cmb_port port, int64_t x, int64_t y);
/* Whether a connector's two ports must change places in that tile, to have red first. */
bool cmb_coloring_swaps(const cmb_coloring *coloring, const cmb_port ports[2], int64_t x, int64_t y);
/* The same settings for a unit whose input wires have changed places. */
const cmb_settings *cmb_settings_swap_wires(cmb_circuit *circuit, const cmb_settings *settings);

#endif
