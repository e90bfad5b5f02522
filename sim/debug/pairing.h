/* Which units and wires of one circuit stand for which of another. */
#ifndef CMB_DEBUG_PAIRING_H
#define CMB_DEBUG_PAIRING_H

#include "circuit/circuit.h"

typedef struct cmb_pair {
    uint32_t of[2]; /* the first circuit and the second */
} cmb_pair;

/* A wire that was split or joined is in several pairs. */
typedef struct cmb_pairing {
    CMB_LIST(cmb_pair) wires, units;
} cmb_pairing;

/* Netlists' wires are paired by name. Otherwise, unless both are cells, they follow the units, which are
 * paired by name, by position after a common turn and shift, and by settings and wiring. */
void cmb_pairing_init(cmb_pairing *pairing, const cmb_circuit *const circuits[2]);
void cmb_pairing_free(cmb_pairing *pairing);

#endif
