/* The presses and the stimulus that are still to come, in a heap by tick. */
#ifndef CMB_RUN_PRESSES_H
#define CMB_RUN_PRESSES_H

#include "circuit/world.h"

typedef enum cmb_press_kind { CMB_PRESS, CMB_LEVEL, CMB_PULSE, CMB_PULSE_END } cmb_press_kind;

typedef struct cmb_press {
    cmb_site site; /* of a source */
    int64_t tick;
    cmb_press_kind kind;
    cmb_entry entry; /* of a stimulus */
    uint64_t order;  /* among those of one tick */
} cmb_press;

/* The first item is the earliest. */
typedef CMB_LIST(cmb_press) cmb_presses;

void cmb_presses_add(cmb_presses *presses, cmb_press press);
/* Removes the earliest, of which there must be one. */
cmb_press cmb_presses_take(cmb_presses *presses);

#endif
