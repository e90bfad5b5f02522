/* A tile whose cells differ only in which wires and signals they use, as one cell that stands for them all.
 *
 * Suppose that each cell has one decider, which gives all its outputs or none, and so one bit. Every signal
 * on every wire is then a weighted sum of bits. If each decider asks the same questions about the same sums
 * of its neighbours' bits, a circuit of one cell can work out those sums in one tick and ask them in the
 * next. */
#ifndef CMB_FOLD_SYMMETRY_H
#define CMB_FOLD_SYMMETRY_H

#include "circuit/circuit.h"

/* The folded cell takes this many ticks for each of the tile's. Its state is the bit. Its first unit is the
 * decider, and its second a lamp that shows the bit of the tile's tick before. */
enum { CMB_FOLDED_TICKS = 2, CMB_FOLDED_DECIDER = 0, CMB_FOLDED_LAMP = 1 };

/* NULL unless the tile is like that, each cell's state is its bit, and holding a cell sets its bit. */
cmb_circuit *cmb_fold_circuit(const cmb_circuit *tile);

#endif
