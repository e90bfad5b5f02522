/* Finding a circuit's text, and telling from its content what kind it is. */
#ifndef CMB_WORKSPACE_LOAD_H
#define CMB_WORKSPACE_LOAD_H

#include "read/netlist.h"

/* `name` is a path, "-", or failing that the name of a library netlist or a classic pattern. Release the
 * source with cmb_source_free(). */
bool cmb_circuit_source(cmb_source *source, const char *name, cmb_diags *diags);
bool cmb_circuit_exists(const char *name);
/* `pick` chooses from a blueprint book, and may be NULL. The parameters are filled in. */
cmb_circuit *cmb_circuit_parse(const cmb_source *source, cmb_includes includes, const char *pick,
                               cmb_parameters *parameters, cmb_diags *diags);

#endif
