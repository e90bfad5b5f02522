#include "run/checkpoint.h"

#define COPY_LIST(to, from)                                           \
    do {                                                              \
        CMB_RESERVE(to, (from).count);                                \
        for ((to).count = 0; (to).count < (from).count; (to).count++) \
            (to).items[(to).count] = (from).items[(to).count];        \
    } while (0)

cmb_shape *cmb_shape_of(const cmb_circuit *circuit)
{
    cmb_shape *shape = cmb_alloc(1, sizeof *shape);

    COPY_LIST(shape->units, circuit->units);
    COPY_LIST(shape->wires, circuit->wires);
    COPY_LIST(shape->links, circuit->links);
    shape->last_id = circuit->last_id;
    shape->holders = 1;
    return shape;
}

void cmb_shape_apply(cmb_circuit *circuit, void *shape)
{
    const cmb_shape *from = shape;

    COPY_LIST(circuit->units, from->units);
    COPY_LIST(circuit->wires, from->wires);
    COPY_LIST(circuit->links, from->links);
    circuit->last_id = from->last_id;
}

void cmb_shape_release(cmb_shape *shape)
{
    if (!shape || --shape->holders > 0)
        return;
    free(shape->units.items);
    free(shape->wires.items);
    free(shape->links.items);
    free(shape);
}

size_t cmb_shape_bytes(const cmb_shape *shape)
{
    return shape->units.count * sizeof(cmb_unit) + shape->wires.count * sizeof(cmb_wire) +
           shape->links.count * sizeof(cmb_link);
}

void cmb_checkpoint_begin(cmb_checkpoint *checkpoint, const cmb_sim *sim, cmb_shape *shape)
{
    *checkpoint = (cmb_checkpoint){
        .tick = sim->tick,
        .generation_origin = sim->generation_origin,
        .held_generation = sim->held_generation,
        .shape = shape,
        .is_held = sim->world.held != NULL,
    };
    COPY_LIST(checkpoint->edits, sim->world.edits);
    COPY_LIST(checkpoint->presses, sim->presses);
    cmb_board_copy(&checkpoint->held, &sim->held);
    if (shape)
        shape->holders++; /* last, since a failed allocation drops the checkpoint */
}

void cmb_checkpoint_take(cmb_checkpoint *checkpoint, cmb_sim *sim, cmb_shape *shape)
{
    cmb_state state;

    cmb_state_capture(&state, sim->engine);
    cmb_checkpoint_begin(checkpoint, sim, shape);
    checkpoint->state = state;
}

bool cmb_checkpoint_restore(const cmb_checkpoint *checkpoint, cmb_sim *sim, cmb_diags *diags)
{
    if (checkpoint->shape)
        cmb_shape_apply(sim->world.circuit, checkpoint->shape);
    cmb_world_clear_edits(&sim->world);
    CMB_EACH (const cmb_edit, edit, checkpoint->edits)
        cmb_world_edit(&sim->world, edit->site, edit->settings);
    sim->presses.count = 0;
    CMB_EACH (const cmb_press, press, checkpoint->presses) {
        cmb_presses_add(&sim->presses, *press);
        sim->last_order = CMB_MAX(sim->last_order, press->order);
    }
    cmb_board_copy(&sim->held, &checkpoint->held);
    sim->world.held = checkpoint->is_held ? &sim->held : NULL;
    sim->held_generation = checkpoint->held_generation;
    sim->generation_origin = checkpoint->generation_origin;
    sim->tick = checkpoint->tick;
    sim->revision++;
    return cmb_sim_rebuild(sim, &checkpoint->state, diags);
}

size_t cmb_checkpoint_bytes(const cmb_checkpoint *checkpoint)
{
    return sizeof *checkpoint + checkpoint->edits.count * sizeof(cmb_edit) +
           checkpoint->presses.count * sizeof(cmb_press) +
           checkpoint->held.chunks.count * CMB_CHUNK * CMB_CHUNK + checkpoint->state.bytes.capacity +
           checkpoint->state.signals.capacity * sizeof(cmb_signal);
}

void cmb_checkpoint_free(cmb_checkpoint *checkpoint)
{
    cmb_shape_release(checkpoint->shape);
    free(checkpoint->edits.items);
    free(checkpoint->presses.items);
    cmb_board_free(&checkpoint->held);
    cmb_state_free(&checkpoint->state);
    *checkpoint = (cmb_checkpoint){0};
}
