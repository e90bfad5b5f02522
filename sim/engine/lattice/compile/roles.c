/* Which of a cell's wires follow from its state: within a generation, or as its echoes. */
#include "engine/lattice/compile/plan.h"

enum { LONGEST_PERIOD = 16 };

static bool is_known(const int *depths, cmb_port port)
{
    return port.wire == CMB_NONE || depths[port.wire] >= 0;
}

/* Gives that depth to the wires whose drivers read only shallower ones. Returns whether there were any. */
static bool deepen(const cmb_circuit *circuit, int *depths, int depth)
{
    bool *blocked = cmb_alloc(circuit->wires.count, sizeof *blocked), found = false;

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        for (int side = 0; side < 2; side++) {
            if (unit->out[side].wire != CMB_NONE)
                blocked[unit->out[side].wire] |=
                    !is_known(depths, unit->in[0]) || !is_known(depths, unit->in[1]);
        }
    }
    for (size_t wire = 0; wire < circuit->wires.count; wire++) {
        if (depths[wire] < 0 && !blocked[wire]) {
            depths[wire] = depth;
            found = true;
        }
    }
    free(blocked);
    return found;
}

static void mark_sources(cmb_wire_role *roles, const cmb_unit *unit)
{
    for (int i = 0; i < 4; i++) {
        uint32_t read = unit->in[i % 2].wire, driven = unit->out[i / 2].wire;

        if (read != CMB_NONE && driven != CMB_NONE && roles[driven] == CMB_WIRE_DERIVED &&
            roles[read] == CMB_WIRE_CARRIED)
            roles[read] = CMB_WIRE_SOURCE;
    }
}

void cmb_echo_of(cmb_evaluator *evaluator, const cmb_unit *unit, int state, cmb_set *out)
{
    const cmb_set nothing = {0};

    cmb_evaluate(evaluator, unit->held[state], &(cmb_inputs){{&nothing, &nothing}, .connected = true}, out);
}

/* A cell of one tick tells its neighbours its state in the tick in which it takes that state. Only a hold
 * form says how. */
static bool has_echoes(const cmb_circuit *circuit)
{
    const cmb_cell *cell = &circuit->cell;
    cmb_field field = cell->fields[0];
    bool tells = false;

    if (cell->period > 1 || cmb_cell_count(cell) > 1 || cell->field_count > 1 || field.dx || field.dy)
        return false;
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        for (const cmb_port *port = unit->out; port < unit->out + 2; port++) {
            if (port->wire == CMB_NONE)
                continue;
            if (!unit->held || circuit->wires.items[port->wire].scope != CMB_LOCAL)
                return false;
            tells |= port->wire != field.wire;
        }
    }
    return tells && circuit->wires.items[field.wire].scope == CMB_LOCAL;
}

void cmb_wire_roles_init(cmb_wire_roles *roles, const cmb_circuit *circuit)
{
    const cmb_cell *cell = &circuit->cell;

    *roles = (cmb_wire_roles){0};
    if (!cmb_circuit_is_cell(circuit) || cell->period > LONGEST_PERIOD)
        return;
    int *depths = cmb_alloc(circuit->wires.count, sizeof *depths);

    for (size_t wire = 0; wire < circuit->wires.count; wire++)
        depths[wire] = -1;
    for (int i = 0; i < cell->field_count * cmb_cell_count(cell); i++)
        depths[cmb_cell_nth_field(cell, i).wire] = 0;
    while (roles->depth + 1 < cell->period && deepen(circuit, depths, roles->depth + 1))
        roles->depth++;
    roles->items = cmb_alloc(circuit->wires.count, sizeof *roles->items);
    for (size_t wire = 0; wire < circuit->wires.count; wire++)
        roles->items[wire] = depths[wire] > 0 ? CMB_WIRE_DERIVED : CMB_WIRE_CARRIED;
    CMB_EACH (const cmb_unit, unit, circuit->units)
        mark_sources(roles->items, unit);
    free(depths);
    roles->echoed = has_echoes(circuit) ? cell->fields : NULL;
}
