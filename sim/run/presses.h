/* The presses that are still to come, in a heap by tick. */
#ifndef CMB_RUN_PRESSES_H
#define CMB_RUN_PRESSES_H

#include "circuit/world.h"

typedef struct cmb_press {
    cmb_site site;
    int64_t tick;
} cmb_press;

/* The first item is the earliest. */
typedef CMB_LIST(cmb_press) cmb_presses;

void cmb_presses_add(cmb_presses *presses, cmb_press press);
/* Removes the earliest, of which there must be one. */
cmb_press cmb_presses_take(cmb_presses *presses);

#endif
