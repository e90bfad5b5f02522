/* A grid of cells that was loaded with an unknown board: its wires at any tick, as formulas. The values of
 * the choices number signal sets, with 0 for the empty one. Units are evaluated by the engines' own code. */
#ifndef CMB_CELL_UNKNOWN_RUN_H
#define CMB_CELL_UNKNOWN_RUN_H

#include "cell/influence.h"
#include "cell/unknown_board.h"
#include "circuit/evaluate.h"

/* A tile at a tick, in the run that was loaded with that generation of the board. Before tick 0 it is held.
 */
typedef struct cmb_moment {
    int64_t loaded, tick, x, y;
} cmb_moment;

typedef struct cmb_unknown_run {
    const cmb_circuit *circuit;
    cmb_unknown_board *board;
    cmb_drivers drivers;
    cmb_influence influence;
    cmb_index sets;
    cmb_index advanced; /* pairs of a wire and a tick; see cmb_unknown_run_learn() */
    cmb_choice_memo wires, outputs;
    cmb_evaluator evaluator;
    cmb_set scratch[3];
} cmb_unknown_run;

void cmb_unknown_run_init(cmb_unknown_run *run, const cmb_circuit *circuit, cmb_unknown_board *board);
void cmb_unknown_run_free(cmb_unknown_run *run);

/* Only the signals that can affect the state. A wire that tiles share is taken to be empty. */
cmb_choice cmb_unknown_run_wire(cmb_unknown_run *run, uint32_t wire, cmb_moment at);
/* What a unit adds to that. */
cmb_choice cmb_unknown_run_output(cmb_unknown_run *run, uint32_t unit, uint32_t wire, cmb_moment at);
/* A field of the cell's state, as boards read it. */
cmb_choice cmb_unknown_run_field(cmb_unknown_run *run, int field, cmb_moment at);

/* Records a proved fact: wherever it is read, the wire at that tick is as if the generation under way
 * had just been loaded. Later formulas are built on the simpler of the two. */
void cmb_unknown_run_learn(cmb_unknown_run *run, uint32_t wire, int64_t tick);

#endif
