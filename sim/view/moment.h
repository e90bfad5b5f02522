/* Naming the generation that a board of cells shows. */
#ifndef CMB_VIEW_MOMENT_H
#define CMB_VIEW_MOMENT_H

#include "run/cells.h"

/* In mid-generation the state wires may hold the last generation, the next, or neither. */
bool cmb_is_between_generations(const cmb_sim *sim);
/* Appends "generation 3", or "between generations 3 and 4". */
void cmb_put_generation(cmb_text *out, const cmb_sim *sim);

#endif
