/* A copy of all that can change in a simulation, for going back to. */
#ifndef CMB_RUN_CHECKPOINT_H
#define CMB_RUN_CHECKPOINT_H

#include "run/sim.h"

/* What cmb_sim_reshape() can alter. Checkpoints share one until it does. */
typedef struct cmb_shape {
    CMB_LIST(cmb_unit) units;
    CMB_LIST(cmb_wire) wires;
    CMB_LIST(cmb_link) links;
    uint32_t last_id;
    size_t holders;
} cmb_shape;

/* Has one holder. */
cmb_shape *cmb_shape_of(const cmb_circuit *circuit);
/* Takes the shape as context, to suit cmb_sim_reshape(). */
void cmb_shape_apply(cmb_circuit *circuit, void *shape);
void cmb_shape_release(cmb_shape *shape);
size_t cmb_shape_bytes(const cmb_shape *shape);

typedef struct cmb_checkpoint {
    int64_t tick, generation_origin, held_generation;
    cmb_shape *shape;
    CMB_LIST(cmb_edit) edits;
    CMB_LIST(cmb_press) presses;
    bool is_held;
    cmb_board held;
    cmb_state state;
} cmb_checkpoint;

/* `shape` is the circuit's present one, and gains a holder. */
void cmb_checkpoint_take(cmb_checkpoint *checkpoint, cmb_sim *sim, cmb_shape *shape);
/* The same without `state`, which the caller fills in. */
void cmb_checkpoint_begin(cmb_checkpoint *checkpoint, const cmb_sim *sim, cmb_shape *shape);
/* With a NULL shape the circuit stays as it is. */
bool cmb_checkpoint_restore(const cmb_checkpoint *checkpoint, cmb_sim *sim, cmb_diags *diags);
size_t cmb_checkpoint_bytes(const cmb_checkpoint *checkpoint);
void cmb_checkpoint_free(cmb_checkpoint *checkpoint);

#endif
