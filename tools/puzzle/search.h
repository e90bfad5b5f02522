/* Looking ahead, for hints and previews. This uses the bare rule of Life: only played turns run on the
 * combinators. */
#ifndef COMBSIM_PUZZLE_SEARCH_H
#define COMBSIM_PUZZLE_SEARCH_H

#include "puzzle/rules.h"

/* The position if the turn ended now. */
puzzle_position puzzle_forecast(const puzzle_level *level, const puzzle_position *position);
/* Whether the plan wins from here, and holds the cells that are already marked. */
bool puzzle_plan_wins(const puzzle_level *level, puzzle_position position, const puzzle_plan *plan);
/* Looks for such a plan among the `breadth` most promising positions at each step, so it can miss one.
 * Failing leaves the plan as it was. */
bool puzzle_search(const puzzle_level *level, const puzzle_position *position, size_t breadth,
                   puzzle_plan *plan);

#endif
