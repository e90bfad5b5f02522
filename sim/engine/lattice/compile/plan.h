/* The tile compiler: from a circuit and a layout to the program that gives every wire's next value.
 * It knows nothing of how boards are stored. */
#ifndef CMB_LATTICE_PLAN_H
#define CMB_LATTICE_PLAN_H

#include "circuit/evaluate.h"
#include "engine/lattice/compile/layout.h"
#include "engine/lattice/compile/program.h"

/* What the values of a unit's variant channel stand for. The first is the circuit's; unused ones are NULL. */
typedef CMB_LIST(const cmb_settings *) cmb_variant_list;

/* A plan may leave out wires that follow from the others; see core.c. */
typedef enum cmb_wire_role {
    CMB_WIRE_CARRIED,
    CMB_WIRE_SOURCE,  /* carried, and read by the drivers of a derived wire */
    CMB_WIRE_DERIVED, /* it has the value that it would take if the sources stood still */
} cmb_wire_role;

typedef struct cmb_wire_roles {
    cmb_wire_role *items; /* by wire */
    int depth;            /* the ticks that the sources must stand still for that; 0 if none is derived */
    /* Unless NULL, the cell's one field. Every other signal on every wire echoes it: it has the value that
     * the units' hold forms would give it. */
    const cmb_field *echoed;
} cmb_wire_roles;

/* In roles.c. */
void cmb_wire_roles_init(cmb_wire_roles *roles, const cmb_circuit *circuit);
/* What the unit's hold form gives for that state, whatever it reads. */
void cmb_echo_of(cmb_evaluator *evaluator, const cmb_unit *unit, int state, cmb_set *out);

static inline bool cmb_roles_have_core(const cmb_wire_roles *roles)
{
    return roles->depth > 0 || roles->echoed;
}

/* Whether the core has that signal of that wire. */
static inline bool cmb_roles_carry(const cmb_wire_roles *roles, uint32_t wire, cmb_signal signal)
{
    if (roles->echoed)
        return wire == roles->echoed->wire && signal == roles->echoed->signal;
    return roles->depth == 0 || roles->items[wire] != CMB_WIRE_DERIVED;
}

typedef struct cmb_tile_plan_request {
    const cmb_circuit *circuit;
    cmb_grid grid;
    cmb_spot cut; /* the world's */
    const cmb_layout *layout;
    const cmb_variant_list *variants; /* by unit; may be NULL if the layout has no variant channel */
    /* That a pass advances. It is 1 without `roles`. With them and 0, a pass fills in the derived wires;
     * with more it does without them, and escapes unless they follow from the others afterwards too. */
    int ticks;
    const cmb_wire_roles *roles;
    bool held;    /* units take their hold forms */
    bool initial; /* computes the wires of tick 0 instead of the next tick's */
    /* Instead of the layout's wires, writes each wire at whatever width it could need. That is how to
     * learn, after an escape, what the layout must hold. */
    bool probe;
    bool minimise; /* takes several times as long */
    size_t most_gates;
} cmb_tile_plan_request;

typedef struct cmb_tile_plan {
    cmb_program program;
    CMB_LIST(uint32_t)
    carried;             /* its first planes are wires: for each, the layout's plane that it stands for */
    cmb_channels reads;  /* what else it reads, and never writes */
    cmb_channels writes; /* the flags that it may set; or a probe's wires, sorted by key */
    CMB_LIST(cmb_range) possible; /* for each of a probe's `writes` */
    uint32_t planes;
} cmb_tile_plan;

/* Fails, leaving the plan empty, if it would take more than `most_gates`. */
bool cmb_tile_plan_init(cmb_tile_plan *plan, const cmb_tile_plan_request *request);
void cmb_tile_plan_free(cmb_tile_plan *plan);

#endif
