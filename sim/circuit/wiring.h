/* From physical wires, the links, to the networks that units' ports name. */
#ifndef CMB_CIRCUIT_WIRING_H
#define CMB_CIRCUIT_WIRING_H

#include "base/diag.h"
#include "circuit/circuit.h"

/* Added to the number of a lamp, panel or machine, this names its state as a wire that can be probed. */
#define CMB_STATE_WIRE ((uint32_t)1 << 31)

/* Also for a state's wire. Going back in time may undo one that was added. */
static inline bool cmb_circuit_has_wire(const cmb_circuit *circuit, uint32_t wire)
{
    return wire < CMB_STATE_WIRE ? wire < circuit->wires.count : wire - CMB_STATE_WIRE < circuit->units.count;
}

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
