/* What an instance gives its module, which is a netlist's (module.c) or a blueprint (blueprint_module.c). */
#ifndef CMB_READ_NETLIST_INSTANCE_H
#define CMB_READ_NETLIST_INSTANCE_H

#include "read/netlist/parser.h"

/* For a parameter or a port. `name` is NULL if it goes by position. */
typedef struct cmb_nl_argument {
    const cmb_token *token;
    const char *name;
    cmb_nl_value value;
    cmb_port port;
    bool used;
} cmb_nl_argument;

typedef CMB_LIST(cmb_nl_argument) cmb_nl_arguments;

typedef struct cmb_nl_call {
    const char *module;
    cmb_nl_place place;
    cmb_nl_arguments parameters, inputs, outputs;
} cmb_nl_call;

/* Reads the rest of an `include` whose source is a blueprint. `path` is NULL if that stands in the netlist.
 */
void cmb_nl_include_blueprint(cmb_nl_parser *p, const cmb_source *source, const char *path);
/* Adds a copy in the present scope. */
void cmb_nl_build_blueprint(cmb_nl_parser *p, const cmb_nl_call *call, const cmb_circuit *blueprint);

#endif
