/* What is remembered of the built-in levels, in small files in the user's state folder. The terminal and the
 * workbench share it. */
#ifndef COMBSIM_PUZZLE_PROGRESS_H
#define COMBSIM_PUZZLE_PROGRESS_H

#include "puzzle/game.h"

/* Notes which level is being played, and whether it has been won. */
bool puzzle_note_level(const puzzle_game *game, cmb_diags *diags);
bool puzzle_was_won(int number);
/* The level last played, or the next if that game was won. */
int puzzle_reached_level(void);

/* Notes the moves of a game that is not over, and makes them again in a new game of that level. */
bool puzzle_note_moves(const puzzle_game *game, cmb_diags *diags);
bool puzzle_resume(puzzle_game *game, cmb_diags *diags);

#endif
