/* The part of a cell that can affect its state. A proof leaves out the rest, such as lamps and counters. */
#ifndef CMB_CELL_INFLUENCE_H
#define CMB_CELL_INFLUENCE_H

#include "engine/observe.h"

typedef struct cmb_influence {
    bool *units, *wires;  /* by number */
    cmb_index signals;    /* pairs of a wire and a signal that matters on it; `each` stands for all */
    bool depends_on_tick; /* one of the units reads the clock or picks at random */
} cmb_influence;

void cmb_influence_init(cmb_influence *influence, const cmb_circuit *circuit, const cmb_drivers *drivers);
void cmb_influence_free(cmb_influence *influence);
/* A unit's forms are its own settings, which are form 0, and then those of its hold form. NULL after them. */
const cmb_settings *cmb_unit_form(const cmb_circuit *circuit, const cmb_unit *unit, int form);
bool cmb_influence_covers(const cmb_influence *influence, uint32_t wire, cmb_signal signal);

#endif
