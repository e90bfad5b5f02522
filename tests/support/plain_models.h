/* Automata written the obvious way, sharing nothing with the library, for cells to be compared with. */
#ifndef TESTS_PLAIN_MODELS_H
#define TESTS_PLAIN_MODELS_H

#include "circuit/world.h"

/* One generation in place. `birth` and `survival` are digits, and `shape` is 'M', 'V' or 'H'. */
void plain_life_step(const char *birth, const char *survival, char shape, cmb_grid grid, uint8_t *cells);

typedef struct plain_ant {
    const char *turns;   /* a letter a colour */
    const char *strides; /* a digit a colour */
    const char *leaves;  /* a digit a colour, or NULL for the next colour */
} plain_ant;

/* Walks from the centre of an empty grid. Returns the steps taken: fewer if the ant leaves a dead edge. */
int64_t plain_ant_walk(plain_ant ant, cmb_grid grid, int64_t steps, uint8_t *colors);

#endif
