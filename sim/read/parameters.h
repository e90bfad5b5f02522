/* The parameters of blueprints and netlists, and the values that a user gives them; docs/parameters.md is the
 * manual. A blueprint's list travels in its circuit's `extra`, so a netlist converted from it has it too. */
#ifndef CMB_READ_PARAMETERS_H
#define CMB_READ_PARAMETERS_H

#include <jansson.h>

#include "base/diag.h"
#include "circuit/circuit.h"

/* Values are spelled as a user gives them. */
typedef struct cmb_parameter {
    const char *key;             /* what `--param` can call it */
    const char *name, *variable; /* either may be NULL */
    const char *stored;          /* a blueprint's number or signal, or a netlist's default */
    const char *value;           /* NULL while it is a placeholder, or depends on one */
    const char *source;          /* the formula, or which ingredient it is; or NULL */
    bool is_signal;
    bool is_asked; /* of whoever builds it: neither fixed nor worked out */
} cmb_parameter;

typedef struct cmb_argument {
    const char *name, *value;
    bool is_used;
} cmb_argument;

/* All zeros is empty. */
typedef struct cmb_parameters {
    CMB_LIST(cmb_argument) arguments;
    json_t *game_data;            /* see parameters/game_data.h; or NULL */
    bool keeps_template;          /* without arguments, not even formulas change the circuit */
    CMB_LIST(cmb_parameter) list; /* what reading and filling have met */
    cmb_arena arena;
} cmb_parameters;

/* Adds an argument from its NAME=VALUE. */
bool cmb_parameters_give(cmb_parameters *parameters, const char *text, cmb_diags *diags);
/* Reads what `factorio --dump-data` wrote. */
bool cmb_parameters_read_game_data(cmb_parameters *parameters, const char *path, cmb_diags *diags);
/* For a netlist's own parameters: the argument of that name, which is then used, or NULL. */
const cmb_argument *cmb_parameters_take(cmb_parameters *parameters, const char *name);
/* These read an argument's value. `_` is no signal. */
bool cmb_argument_number(const cmb_argument *argument, double *number, cmb_diags *diags);
bool cmb_argument_signal(const cmb_argument *argument, cmb_signals *signals, cmb_signal *signal,
                         cmb_diags *diags);

/* Lists the circuit's blueprint parameters, works them out, and puts their values in its settings. Those that
 * were settled leave its `extra`, unless nothing was given or changed. An argument left unused is an error.
 */
bool cmb_parameters_fill(cmb_parameters *parameters, cmb_circuit *circuit, cmb_diags *diags);
void cmb_parameters_free(cmb_parameters *parameters);

/* Appends a line for each, safe for a terminal. */
void cmb_parameters_put_text(cmb_text *out, const cmb_parameters *parameters);
/* A new list of {key, name, variable, type, stored, value, source, asked}. */
json_t *cmb_parameters_json(const cmb_parameters *parameters);
/* Warns of placeholders that were given no signal. */
void cmb_parameters_warn(const cmb_parameters *parameters, cmb_diags *diags);

#endif
