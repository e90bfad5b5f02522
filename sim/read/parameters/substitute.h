/* Putting parameters' values into a circuit, all at once, so that no result is replaced again. */
#ifndef CMB_READ_PARAMETERS_SUBSTITUTE_H
#define CMB_READ_PARAMETERS_SUBSTITUTE_H

#include <jansson.h>

#include "circuit/circuit.h"

typedef struct cmb_substitution {
    const char *id;        /* the name of the signals to replace, of any type; NULL for a number */
    uint32_t only_quality; /* or CMB_NONE for all */
    cmb_signal signal;     /* CMB_SIGNAL_NONE clears them */
    const char *recipe;    /* what a machine's recipe becomes */
    int32_t stored, number;

    uint32_t first_quality; /* these two are worked out while substituting */
    bool has_several_qualities;
} cmb_substitution;

typedef CMB_LIST(cmb_substitution) cmb_substitutions;

/* The first that matches counts. `header` stands for the circuit's `extra`. */
void cmb_substitute(cmb_circuit *circuit, json_t *header, cmb_substitutions *substitutions);

#endif
