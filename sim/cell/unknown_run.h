/* A grid of cells that was loaded with an unknown board: its wires at any tick, as formulas. The values of
 * the choices number signal sets, with 0 for the empty one. Units are evaluated by the engines' own code,
 * but for long lists of plain conditions, which become ANDs and ORs of comparisons. */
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

/* The signals of one wire that some reader looks at. Cells that share a wire each see only their own part of
 * it, which has far fewer values than the whole. */
typedef struct cmb_wire_view {
    uint32_t wire;
    CMB_SPAN(cmb_signal) signals; /* sorted; `each` stands for all that can affect the state */
    CMB_LIST(cmb_driver) drivers; /* those that may emit any of them */
    CMB_LIST(cmb_offset) readers; /* the cells that look, counted from the first of the wire's tile */
} cmb_wire_view;

typedef struct cmb_unknown_run {
    const cmb_circuit *circuit;
    cmb_unknown_board *board;
    cmb_drivers drivers;
    cmb_influence influence;
    CMB_LIST(cmb_wire_view) views;
    cmb_index view_index;
    uint32_t (*input_views)[2]; /* by unit; CMB_NONE where it reads nothing that matters */
    bool *is_listed;            /* by unit: a decider that is followed condition by condition */
    uint32_t *field_views;      /* numbered as by cmb_cell_nth_field() */
    cmb_index sets;
    cmb_index advanced; /* pairs of a subject and a tick; see cmb_unknown_run_learn() */
    cmb_choice_memo wires, outputs;
    cmb_evaluator evaluator;
    cmb_set scratch[3];
} cmb_unknown_run;

void cmb_unknown_run_init(cmb_unknown_run *run, const cmb_circuit *circuit, cmb_unknown_board *board);
void cmb_unknown_run_free(cmb_unknown_run *run);

/* Only the view's signals that can affect the state. A wire that tiles share is taken to be empty. */
cmb_choice cmb_unknown_run_wire(cmb_unknown_run *run, uint32_t view, cmb_moment at);
/* What a unit adds to that, or with CMB_NONE for the view, its whole output. */
cmb_choice cmb_unknown_run_output(cmb_unknown_run *run, uint32_t unit, uint32_t view, cmb_moment at);
/* A field of one of the tile's cells, numbered as by cmb_cell_nth_field(), as boards read it. */
cmb_choice cmb_unknown_run_field(cmb_unknown_run *run, int field, cmb_moment at);

/* Records a proved fact: wherever it is read, the view at that tick is as if the generation under way
 * had just been loaded. Later formulas are built on the simpler of the two. Subjects past the views are the
 * units' outputs. */
void cmb_unknown_run_learn(cmb_unknown_run *run, uint32_t subject, int64_t tick);

#endif
