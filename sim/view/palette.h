/* The colours of boards and lamp displays, as 0xRRGGBB. */
#ifndef CMB_VIEW_PALETTE_H
#define CMB_VIEW_PALETTE_H

#include "base/diag.h"
#include "circuit/circuit.h"

typedef struct cmb_palette {
    /* By the state that boards show. On a display, 0 is a dark lamp and 1 a lit one of no colour. */
    uint32_t states[CMB_MAX_STATES];
    int state_count;
    uint32_t ant;   /* unlike every state's */
    uint32_t floor; /* beyond the board, and between lamps */
    bool hexagons;
} cmb_palette;

/* `choice` is "dark", "light", or colours such as "#000,#ff8800"; NULL is the cell's own colours, or else
 * "dark". `cell` is NULL for a lamp display. */
bool cmb_palette_choose(cmb_palette *palette, const char *choice, const cmb_cell *cell, cmb_diags *diags);

/* `part` of the `whole` way from one colour to another. */
uint32_t cmb_color_mix(uint32_t from, uint32_t to, int part, int whole);

#endif
