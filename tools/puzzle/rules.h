/* The rules of the puzzle, for the game and for its hints alike. */
#ifndef COMBSIM_PUZZLE_RULES_H
#define COMBSIM_PUZZLE_RULES_H

#include "puzzle/level.h"

enum { PUZZLE_STREAK = 3 };

typedef enum puzzle_verdict { PUZZLE_PLAYING, PUZZLE_WON, PUZZLE_LOST } puzzle_verdict;

typedef struct puzzle_position {
    puzzle_cells alive;
    puzzle_cells marks; /* dead cells that the player brings to life in this turn */
    int turn;           /* how many have been played */
    int streak;         /* how many of the latest ended with the target alive */
} puzzle_position;

/* The position after a turn whose generation gave these cells. */
static inline puzzle_position puzzle_after(const puzzle_level *level, const puzzle_position *before,
                                           puzzle_cells alive)
{
    bool held = puzzle_has(&alive, level->target_x, level->target_y);

    return (puzzle_position){
        .alive = alive, .turn = before->turn + 1, .streak = held ? before->streak + 1 : 0};
}

static inline puzzle_verdict puzzle_judge(const puzzle_level *level, const puzzle_position *position)
{
    if (position->streak >= PUZZLE_STREAK)
        return PUZZLE_WON;
    return position->turn + PUZZLE_STREAK - position->streak > level->turns ? PUZZLE_LOST : PUZZLE_PLAYING;
}

#endif
