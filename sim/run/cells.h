/* A simulation seen as a board of cells. The circuit must declare a cell, unless a function takes
 * diagnostics, in which case it says so itself. Areas here count cells, where sim.h counts tiles. */
#ifndef CMB_RUN_CELLS_H
#define CMB_RUN_CELLS_H

#include "run/sim.h"

/* A cell's whole state, or only its first field, which is what boards show. A field whose wire has
 * left its range reads as its highest value. */
typedef enum cmb_view { CMB_VIEW_STATE, CMB_VIEW_SHOWN } cmb_view;

/* Fails with a message that names `what` ("--print board") unless the circuit declares a cell. */
bool cmb_require_cell(const cmb_circuit *circuit, const char *what, cmb_diags *diags);
/* The same, unless the cell can also be held at that state. */
bool cmb_require_hold_form(const cmb_circuit *circuit, int highest_state, cmb_diags *diags);

/* `cells` is the area row by row. */
void cmb_sim_read_cells(cmb_sim *sim, cmb_view view, cmb_rect area, uint8_t *cells);
/* The state of an open board's cells far from any pattern; 0 on any other. Where a rule makes it another,
 * boards, trees and populations are of cmb_state_against() it, which is how Golly shows such rules. */
uint8_t cmb_sim_background(cmb_sim *sim, cmb_view view);
/* The same for pattern files and populations, where a bounded board has one too: that of the cell's rule. */
uint8_t cmb_sim_pattern_background(cmb_sim *sim);
/* The background against which to load a file that has this one: the cell's rule, if any, overrides it. */
uint8_t cmb_cell_background(const cmb_circuit *circuit, uint8_t in_file);
/* Whether the cell claims a rule whose background is live at odd generations only. */
bool cmb_cell_blinks(const cmb_circuit *circuit);
void cmb_sim_copy_area(cmb_sim *sim, cmb_view view, cmb_rect area, uint8_t background, cmb_board *board);
/* Replaces `board` with the whole grid. False if an open board has grown too large for that, which
 * cmb_fail_too_many_cells() puts in words. A tree, which must start empty, always fits. */
bool cmb_sim_read_board(cmb_sim *sim, cmb_view view, cmb_board *board);
/* The same against cmb_sim_pattern_background(). */
bool cmb_sim_read_pattern(cmb_sim *sim, cmb_board *board);
bool cmb_fail_too_many_cells(cmb_diags *diags, const char *what);
void cmb_sim_read_tree(cmb_sim *sim, cmb_view view, cmb_quadtree *tree);
cmb_count cmb_sim_count_cells(cmb_sim *sim);
/* The same, but UINT64_MAX at most. */
uint64_t cmb_sim_population(cmb_sim *sim);
/* The grid in cells; for an open one, the bounds of its cells, or tile (0, 0) if the circuit is no cell. */
cmb_rect cmb_sim_extent(cmb_sim *sim);
/* Whole generations since the board was loaded. */
int64_t cmb_sim_generation(const cmb_sim *sim);

/* Makes the present tick the start of generation 0. */
void cmb_sim_restart_generations(cmb_sim *sim);

/* Hold, settle, release. No time passes: a generation begins at the present tick. It is the
 * first, not the zeroth, if the board's background is that of odd generations. */
bool cmb_sim_load(cmb_sim *sim, const cmb_board *board, cmb_diags *diags);
/* The same for a new simulation of an open board, whose engine is `auto` or keeps trees. The tree must be
 * centred on (0, 0). */
bool cmb_sim_load_tree(cmb_sim *sim, const cmb_quadtree *cells, uint8_t background, cmb_diags *diags);
/* cmb_sim_load() without the checks, and counting generations on. Stopped cells stay stopped. */
bool cmb_sim_reload(cmb_sim *sim, const cmb_board *board, cmb_diags *diags);
bool cmb_sim_finish_generation(cmb_sim *sim, cmb_diags *diags);
/* Advances to a generation boundary, then gives the cells of `area` these states (row by row) and
 * reloads their neighbourhood. The cost follows the area, not the board. */
bool cmb_sim_set_cells(cmb_sim *sim, cmb_rect area, const uint8_t *states, cmb_diags *diags);
/* Stopping advances to a generation boundary and holds the board there, while ticks may go on. */
bool cmb_sim_stop_cells(cmb_sim *sim, cmb_diags *diags);
bool cmb_sim_start_cells(cmb_sim *sim, cmb_diags *diags);

#endif
