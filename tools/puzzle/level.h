/* A level of the puzzle; docs/puzzle.md describes its file. */
#ifndef COMBSIM_PUZZLE_LEVEL_H
#define COMBSIM_PUZZLE_LEVEL_H

#include "base/diag.h"

/* The largest board fits a terminal of 80 x 24. */
enum { PUZZLE_WIDTH = 32, PUZZLE_HEIGHT = 18, PUZZLE_MOST_CELLS = 9, PUZZLE_MOST_TURNS = 40 };

/* A set of cells: bit x of row y. */
typedef struct puzzle_cells {
    uint32_t rows[PUZZLE_HEIGHT];
} puzzle_cells;

/* The cells to bring to life in each turn. */
typedef struct puzzle_plan {
    puzzle_cells turns[PUZZLE_MOST_TURNS];
} puzzle_plan;

typedef struct puzzle_level {
    char *name, *text;
    int number; /* from 1 for a built-in level, else 0 */
    int width, height, target_x, target_y;
    int cells, turns; /* cells a turn, and turns in all */
    puzzle_cells start;
    puzzle_plan solution; /* empty if the file has none */
} puzzle_level;

int puzzle_level_count(void);
/* Free the level on failure too. */
bool puzzle_level_parse(puzzle_level *level, const cmb_source *source, cmb_diags *diags);
bool puzzle_level_built_in(puzzle_level *level, int64_t number, cmb_diags *diags);
void puzzle_level_free(puzzle_level *level);

static inline bool puzzle_has(const puzzle_cells *cells, int x, int y)
{
    return cells->rows[y] >> x & 1;
}

static inline void puzzle_flip(puzzle_cells *cells, int x, int y)
{
    cells->rows[y] ^= UINT32_C(1) << x;
}

static inline puzzle_cells puzzle_union(puzzle_cells a, const puzzle_cells *b)
{
    for (int y = 0; y < PUZZLE_HEIGHT; y++)
        a.rows[y] |= b->rows[y];
    return a;
}

static inline int puzzle_count(const puzzle_cells *cells)
{
    int count = 0;

    for (int y = 0; y < PUZZLE_HEIGHT; y++)
        count += __builtin_popcount(cells->rows[y]);
    return count;
}

#endif
