/* What one unit does in one tick, as gates: its lowered form, unrolled for the signals that have channels. */
#ifndef CMB_LATTICE_UNITS_H
#define CMB_LATTICE_UNITS_H

#include "engine/lattice/compile/layout.h"

typedef struct cmb_amount {
    cmb_signal signal;
    cmb_number value;
} cmb_amount;

/* The signals that may be present, sorted by number. */
typedef CMB_LIST(cmb_amount) cmb_amounts;

/* A unit at one offset from the tile being computed. */
typedef struct cmb_unit_gates {
    cmb_gates *graph;
    const cmb_signals *signals;
    uint32_t unit;
    cmb_amounts wires[2];
    /* Reads a tick or draw channel at the unit. */
    cmb_number (*read)(void *context, cmb_channel_key key, uint32_t bits);
    void *context;
    cmb_steps flat; /* scratch space */
} cmb_unit_gates;

cmb_number cmb_amounts_get(const cmb_amounts *amounts, cmb_signal signal);
/* The signal's entry, made if need be. It lasts until the next one is made. */
cmb_number *cmb_amounts_entry(cmb_amounts *amounts, cmb_signal signal);

/* Adds the form's output to `out`. A value CMB_FROM_CALLER is one of `unknowns`, by number. */
void cmb_lowered_gates(cmb_unit_gates *unit, const cmb_lowered *form, const cmb_number *unknowns,
                       cmb_amounts *out);

/* The output of a unit whose settings are table[index]. An entry that no tile uses may be NULL.
 * With `initial`, it is the output before any tick has run. */
void cmb_variant_gates(cmb_unit_gates *unit, const cmb_settings *const *table, size_t size,
                       const cmb_word *index, bool initial, cmb_amounts *out);

#endif
