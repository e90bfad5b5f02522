/* Changing a netlist as a person would in an editor: all other text, comments included, stays as it is. */
#ifndef CMB_READ_REWRITE_H
#define CMB_READ_REWRITE_H

#include "base/diag.h"

typedef enum cmb_rewrite_kind {
    CMB_ADD_WIRE,    /* called `name` */
    CMB_ADD_UNIT,    /* called `name`, with the formula `text`. It sets `id` */
    CMB_DELETE_UNIT, /* with its lines in the hold form */
    CMB_SET_FORMULA,
    CMB_SET_INPUTS, /* `text` is a list such as "count, state@n", or empty */
    CMB_SET_OUTPUTS,
} cmb_rewrite_kind;

typedef struct cmb_rewrite {
    cmb_rewrite_kind kind;
    uint32_t id; /* of the unit. A block's line stands for all its units */
    const char *name, *text;
} cmb_rewrite;

/* Appends the new netlist. Both it and the old one must parse, with the library as all that they include. A
 * unit that a loop or a module makes is refused, since its line is other units' too. */
bool cmb_netlist_rewrite(cmb_text *out, const cmb_source *source, cmb_rewrite *change, cmb_diags *diags);

#endif
