/* The settings that single tiles give each unit, numbered for the unit's variant channel. */
#ifndef CMB_LATTICE_EDITS_H
#define CMB_LATTICE_EDITS_H

#include "engine/lattice/compile/plan.h"

typedef struct cmb_edits {
    const cmb_circuit *circuit;
    size_t unit_count;
    cmb_variant_list *variants;     /* by unit; empty until it is edited */
    struct cmb_unit_uses *uses;     /* by unit */
    cmb_index index;                /* of a unit and settings */
    CMB_LIST(uint32_t) last_number; /* by `index`; the number may have gone to other settings since */
} cmb_edits;

void cmb_edits_init(cmb_edits *edits, const cmb_circuit *circuit);
void cmb_edits_free(cmb_edits *edits);

/* Notes that one tile changes from variant `old` to these settings, and returns their number. `added` is
 * set if the unit's list has changed. `moment` must grow with each tick: outputs are worked out from
 * the tick before, so a number is not given away in the moment that it fell out of use. */
uint32_t cmb_edits_change(cmb_edits *edits, uint32_t unit, uint32_t old, const cmb_settings *settings,
                          int64_t moment, bool *added);
/* Forgets the unit's variants that no tile uses, and returns whether there were any. If none remain, its
 * list is empty again. A tick must have passed since the last change. */
bool cmb_edits_sweep(cmb_edits *edits, uint32_t unit);

#endif
