/* The values of row, column and board wires: sums of the shares that the store has for each tile. */
#ifndef CMB_LATTICE_TOTALS_H
#define CMB_LATTICE_TOTALS_H

#include "engine/lattice/board/store.h"

/* One signal of one wire, for each row of the domain, each column, or the board. */
typedef struct cmb_total {
    int32_t *values;
    size_t count;
    cmb_scope scope;
} cmb_total;

/* Remembers the sums of one epoch. All zeros is empty. */
typedef struct cmb_totals {
    CMB_LIST(cmb_total) by_channel; /* `values` is NULL until asked for */
} cmb_totals;

/* `channel` is a shared wire's, in that epoch's layout. The result lasts until the totals are cleared. */
const cmb_total *cmb_totals_get(cmb_totals *totals, const cmb_store *store, cmb_epoch epoch,
                                const cmb_channel *channel, cmb_scope scope);
/* To be called whenever the epoch's shares or layout change. Leaves the totals empty and usable. */
void cmb_totals_clear(cmb_totals *totals);
/* The value on tile (x, y)'s copy of the wire. */
int32_t cmb_total_at(const cmb_total *total, const cmb_store *store, int64_t x, int64_t y);

#endif
