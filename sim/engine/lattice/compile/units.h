/* What one unit does in one tick, as gates. It follows circuit/evaluate.c rule for rule, with a bit
 * wherever that has a branch. */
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
    cmb_amounts inputs; /* both wires summed, with an entry for each signal on either */
    cmb_amounts wires[2];
    /* Stand in for the settings' own, in the order of cmb_settings_constant(). */
    const cmb_number *constants;
    /* Reads a tick or draw channel at the unit. */
    cmb_number (*read)(void *context, cmb_channel_key key, uint32_t bits);
    void *context;
} cmb_unit_gates;

cmb_number cmb_amounts_get(const cmb_amounts *amounts, cmb_signal signal);
/* The signal's entry, made if need be. It lasts until the next one is made. */
cmb_number *cmb_amounts_entry(cmb_amounts *amounts, cmb_signal signal);
void cmb_amounts_add(cmb_gates *graph, cmb_amounts *amounts, cmb_signal signal, cmb_number value);
/* Indices into `amounts`, in the game's order of signals. They last as long as the graph. */
const uint32_t *cmb_amounts_in_game_order(const cmb_unit_gates *unit, const cmb_amounts *amounts);

/* Each adds a combinator's output to `out`. */
void cmb_arithmetic_gates(const cmb_unit_gates *unit, const cmb_arithmetic *settings, cmb_amounts *out);
void cmb_decider_gates(const cmb_unit_gates *unit, const cmb_decider *settings, cmb_amounts *out);
void cmb_selector_gates(const cmb_unit_gates *unit, const cmb_selector *settings, cmb_amounts *out);

/* The output of a unit whose settings are table[index]. An entry that no tile uses may be NULL.
 * With `initial`, it is the output before any tick has run. */
void cmb_variant_gates(cmb_unit_gates *unit, const cmb_settings *const *table, size_t size,
                       const cmb_word *index, bool initial, cmb_amounts *out);

/* A combinator's constants are numbered: an arithmetic's left and right; a decider's conditions, then
 * its outputs, then its else-outputs; a selector's index. */
int32_t cmb_settings_constant(const cmb_settings *settings, size_t number);

#endif
