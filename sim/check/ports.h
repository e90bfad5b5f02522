/* A circuit's inputs and outputs: what a user can drive, and what shows a result. */
#ifndef CMB_CHECK_PORTS_H
#define CMB_CHECK_PORTS_H

#include <jansson.h>

#include "circuit/readings.h"

typedef struct cmb_input {
    uint32_t unit;
    cmb_inlet inlet;
    /* The inlet's own signal. For a set, one that the unit holds or that the circuit asks about, if any. */
    cmb_signal signal;
} cmb_input;

typedef CMB_LIST(cmb_input) cmb_inputs_list;

/* One for each inlet of a unit with a wire; constants come last. free(list.items) releases it. */
cmb_inputs_list cmb_circuit_inputs(const cmb_circuit *circuit);

/* Appends the lists that `check` shows, which are cut short unless `all`. */
void cmb_ports_put_text(cmb_text *out, const cmb_circuit *circuit, bool all);
/* A new object with the lists "inputs" and "outputs". */
json_t *cmb_ports_json(const cmb_circuit *circuit);

#endif
