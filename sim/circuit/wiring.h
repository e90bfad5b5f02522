/* From physical wires, the links, to the networks that units' ports name. */
#ifndef CMB_CIRCUIT_WIRING_H
#define CMB_CIRCUIT_WIRING_H

#include "base/diag.h"
#include "circuit/circuit.h"

/* Joins the networks at the ends of each link from number `first` on that is not dropped, and those of radars
 * on one channel. The circuit must not be a tile that is repeated. Every wire keeps its number, so one that
 * was merged into another is left without ports. */
void cmb_circuit_lay_links(cmb_circuit *circuit, size_t first);
bool cmb_circuit_has_dropped_links(const cmb_circuit *circuit);
/* Makes the dropped links conduct after all. Wires are numbered afresh. */
void cmb_circuit_lay_dropped_links(cmb_circuit *circuit);
/* The same for a circuit just read, which fails if it was already made a tile. */
bool cmb_circuit_keep_long_wires(cmb_circuit *circuit, cmb_diags *diags);
/* Moves each wire of a chest to `out` if it emits on that colour, and to `in` otherwise. */
void cmb_chest_sort_ports(const cmb_circuit *circuit, cmb_unit *unit);

#endif
