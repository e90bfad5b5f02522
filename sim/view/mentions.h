/* Finding units and wires by name, description or signal. */
#ifndef CMB_VIEW_MENTIONS_H
#define CMB_VIEW_MENTIONS_H

#include "circuit/circuit.h"

typedef struct cmb_mention {
    uint32_t unit, wire; /* one is CMB_NONE */
    /* "name", "description", "text" (a panel's), "entity", "reads", "writes" or "reads and writes" */
    const char *reason;
} cmb_mention;

typedef CMB_LIST(cmb_mention) cmb_mentions;

/* Appends the units in their order, then the wires. Case is ignored. Any part of a name or description will
 * do, unless the text is one character. A signal must be named whole, and without "@" it has any quality. */
void cmb_find_mentions(const cmb_circuit *circuit, const char *text, cmb_mentions *matches);
/* Appends a line for each: what it is, why it matched, and the box of `draw --collapse` that holds it. */
void cmb_mentions_put_text(cmb_text *out, const cmb_circuit *circuit, const cmb_mentions *matches);

#endif
