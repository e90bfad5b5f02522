/* What the lattice engine's test files share. */
#ifndef TESTS_LATTICE_SUPPORT_H
#define TESTS_LATTICE_SUPPORT_H

#include "engine/lattice/lattice.h"
#include "support/random_circuit.h"

/* `count`, times $LATTICE_SEEDS for a longer search. */
uint64_t lattice_seeds(uint64_t count);

/* Sets a simulation up from options as on the command line, but without dashes: "rule=B3/S23 soup=0.3".
 * `netlist` may be NULL, for a library cell ("circuit=life") or a rule. */
cmb_sim *open_sim(const char *netlist, const char *options, const char *tuning);

/* Runs on both, and compares every output and wire of the grid. */
void run_and_compare(cmb_sim *got, cmb_sim *want, int64_t ticks);

/* Runs a random tile that is uniform but for a few edits and presses in `area`, in strides of up to
 * `longest` ticks. `reference` runs `finite`, which must do as `grid` does for that long. */
typedef struct sparse_trial {
    circuit_shape shape;
    cmb_engine_options options;
    cmb_grid grid, finite;
    cmb_rect area;
    int rounds, longest;
    bool moves_state; /* to a new lattice engine, after each round */
} sparse_trial;

void expect_sparse_board_matches_reference(const sparse_trial *trial, uint64_t seed);

/* Appends a netlist. Wire 0 has the state, and each further one echoes it, or is worked out from those
 * before it. Some cells take longer than they declare, have a clock, or leave the range of their state, so
 * that the core is not always enough. */
void put_random_cell(cmb_text *out, rng *random);

#endif
