/* What remains of an entity's JSON once behavior.h has read it, and how it goes back on export. */
#ifndef CMB_READ_BLUEPRINT_LEFTOVERS_H
#define CMB_READ_BLUEPRINT_LEFTOVERS_H

#include <jansson.h>

#include "circuit/circuit.h"

/* Among an entity's `tags`: the names of its wires, by connector number. */
#define CMB_WIRE_NAMES_TAG "combsim-wires"

/* Deletes the objects and lists that hold nothing. In a list, those before an item that holds something
 * stay, so that it keeps its position. Returns whether `value` itself holds nothing. */
bool cmb_json_prune(json_t *value);

/* Adds to `written` the keys of `leftovers` that it lacks, at every depth, pairing lists by position.
 * What was written wins, since a netlist may have been edited, with two exceptions: an invalid operator
 * gets its spelling back, and a colour its exact components if they round to what was written. */
void cmb_json_restore(json_t *written, json_t *leftovers);

/* The text of a JSON object for an `extra`, or NULL if it is empty. */
const char *cmb_extra_of(cmb_circuit *circuit, const json_t *keys);

#endif
