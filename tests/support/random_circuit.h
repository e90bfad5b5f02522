/* Seeded random circuits, and the comparison that holds an engine to `reference`. */
#ifndef TESTS_RANDOM_CIRCUIT_H
#define TESTS_RANDOM_CIRCUIT_H

#include "support/support.h"

typedef struct rng {
    uint64_t state;
} rng;

/* From 0 to bound - 1. */
uint32_t rng_below(rng *random, uint32_t bound);
bool rng_chance(rng *random, uint32_t percent);

typedef struct circuit_shape {
    uint32_t most_units, most_wires, most_signals;
    int largest_offset;
    bool wide_values;    /* also constants near the ends of int32 */
    bool selectors;      /* and qualities */
    bool tick_selectors; /* `time` and `random` */
    bool shared_wires;   /* row, column and board wires */
    bool stops;
    bool machines; /* of the newest game; comparisons then supply them too */
} circuit_shape;

cmb_circuit *random_circuit(rng *random, const circuit_shape *shape);
/* Interned in the circuit. Some are illegal, as in real blueprints. */
const cmb_settings *random_settings(rng *random, const circuit_shape *shape, cmb_circuit *circuit,
                                    cmb_kind kind);

/* Of that entity, or if it is NULL of any, with the duties that the circuit's game allows. */
const cmb_settings *random_machine(rng *random, const circuit_shape *shape, cmb_circuit *circuit,
                                   const char *prototype);
/* Adds a few, on the circuit's wires. */
void add_random_machines(rng *random, const circuit_shape *shape, cmb_circuit *circuit);
/* Tries to supply the unit at one of the next ticks. Returns whether it took the value. */
bool supply_at_random(cmb_sim *sim, rng *random, cmb_site site);

/* Both must run copies of one circuit. Compares every output and wire in the area, naming `seed` if they
 * differ. */
void expect_same_state(cmb_sim *got, cmb_sim *want, cmb_rect area, uint64_t seed);

/* Runs a random circuit on a random grid on both engines, with edits and presses in mid-run, single
 * ticks and longer strides, and compares them after each. */
void expect_engine_matches_reference(const char *engine, const cmb_engine_options *options,
                                     const circuit_shape *shape, int64_t largest_side, uint64_t seed);

#endif
