/* Cells that add up their neighbourhood, along rows and then along the column. */
#ifndef CMB_CELL_SUM_H
#define CMB_CELL_SUM_H

#include "cell/generator.h"

/* Adds up A on the wire `from` of each neighbour and of the cell itself. Two ticks later the total is B on
 * the wire "count". */
void cmb_gen_adders(cmb_generator *g, const char *from);

/* For 2.0, and a table whose next state follows from the cell's own and a sum of weights of the neighbours'
 * states. Puts the smallest such design in `out`, and returns its cost as lookup.h counts it, or SIZE_MAX. */
size_t cmb_gen_summing_cell(const cmb_generator *g, cmb_text *out);

#endif
