/* Building one circuit into another, as a blueprint is built into a factory. */
#ifndef CMB_CIRCUIT_GRAFT_H
#define CMB_CIRCUIT_GRAFT_H

#include "circuit/circuit.h"

/* Appends the part's units, moved by `offset`, and its links. They get neither a name nor an id. `wires` has
 * a port of the circuit for each of the part's wires; where that is unconnected, it is set to a new wire. */
void cmb_circuit_graft(cmb_circuit *circuit, const cmb_circuit *part, cmb_port *wires, cmb_point offset);
/* A list for that in which all are unconnected. free() releases it. */
cmb_port *cmb_ports_new(size_t count);

#endif
