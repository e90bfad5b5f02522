/* A proof that what moves on an open board goes on moving, and meets nothing. */
#ifndef CMB_CELL_ESCAPE_H
#define CMB_CELL_ESCAPE_H

#include "cell/replay.h"

typedef struct cmb_escape {
    int64_t period;     /* after which each part is as it was, in place or moved */
    int64_t gun_period; /* that of the parts in place, if streams of spaceships leave them; else 0 */
    int64_t lasts;      /* the generations for which nothing can meet, or CMB_NEVER */
} cmb_escape;

/* Whether the saved generation consists of parts that repeat with this period. A puffer does not count. */
bool cmb_escape_prove(const cmb_replay *replay, int64_t period, cmb_escape *escape);

#endif
