/* The lattice engine for a tile that folds into one cell (symmetry.h). The folded cell's kernel is as many
 * times smaller as the tile has cells, so the board runs on that. A second lattice, of the tile itself, is
 * made when someone looks at more than the cells' states or changes something. See docs/internals/lattice.md.
 */
#ifndef CMB_FOLD_FOLD_H
#define CMB_FOLD_FOLD_H

#include "engine/observe.h"

typedef cmb_engine *cmb_engine_maker(const cmb_world *world, const cmb_engine_options *options,
                                     cmb_diags *diags);

/* NULL unless the world is a large or open board of such tiles. `make` gives a lattice that does not fold.
 * The tuning "fold=off" refuses, and "fold=always" takes small boards and short runs too. */
cmb_engine *cmb_fold_create(const cmb_world *world, const cmb_engine_options *options,
                            cmb_engine_maker *make);
/* The lattice that does the work. Any engine that is not folded is its own. */
const cmb_engine *cmb_fold_running(const cmb_engine *engine);

/* Where a board's cells are read most cheaply, until the engine is next used. Each cell may be a tile there.
 */
typedef struct cmb_cell_source {
    cmb_engine *engine;
    const cmb_drivers *drivers;
    const cmb_cell *cell;
} cmb_cell_source;

cmb_cell_source cmb_fold_cells(cmb_engine *engine, const cmb_drivers *drivers);

#endif
