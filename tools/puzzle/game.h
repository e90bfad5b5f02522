/* A game of the puzzle, played on a board of the library's Life cells. The terminal and the workbench both
 * show one of these, and know none of the rules. */
#ifndef COMBSIM_PUZZLE_GAME_H
#define COMBSIM_PUZZLE_GAME_H

#include "puzzle/rules.h"
#include "run/sim.h"

/* Read the fields freely; change them through the functions. */
typedef struct puzzle_game {
    puzzle_level level;
    cmb_sim *sim;
    puzzle_position now, past[PUZZLE_MOST_TURNS];
    puzzle_plan plan;    /* of the latest hint, so that the next one carries on from it */
    puzzle_cells hinted; /* until the turn changes */
    cmb_text remark;     /* what to tell the player about the latest action */
} puzzle_game;

/* Takes the level, on failure too. NULL on failure. */
puzzle_game *puzzle_game_new(puzzle_level *level, cmb_diags *diags);
void puzzle_game_free(puzzle_game *game);

/* Marks a cell, or takes its mark back. If the rules forbid that, it returns false and the remark says why.
 */
bool puzzle_toggle(puzzle_game *game, int64_t x, int64_t y);
/* These fail only if the simulation does. */
bool puzzle_end_turn(puzzle_game *game, cmb_diags *diags);
/* Takes back this turn's marks, or if there are none, the turn before. */
bool puzzle_undo(puzzle_game *game, cmb_diags *diags);
bool puzzle_restart(puzzle_game *game, cmb_diags *diags);
void puzzle_hint(puzzle_game *game);

/* Moves are words: X,Y marks a cell, and / ends a turn. These make some, and append those made so far. */
bool puzzle_make_moves(puzzle_game *game, const char *moves, cmb_diags *diags);
void puzzle_put_moves(cmb_text *out, const puzzle_game *game);

/* Appends "turn 2 of 6, 1 cell left, target alive 0 of 3", or how the game ended. */
void puzzle_put_status(cmb_text *out, const puzzle_game *game);

#endif
