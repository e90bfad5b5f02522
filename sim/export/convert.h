/* Writing a simulation's circuit in the form that a file's name asks for. */
#ifndef CMB_EXPORT_CONVERT_H
#define CMB_EXPORT_CONVERT_H

#include "export/blueprint.h"

typedef enum cmb_form { CMB_FORM_NETLIST, CMB_FORM_BLUEPRINT, CMB_FORM_JSON, CMB_FORM_VERILOG } cmb_form;

/* By the extension: .net, .txt, .json or .v. */
bool cmb_form_of(const char *path, cmb_form *form, cmb_diags *diags);
/* `options` and `script` are those of cmb_export_blueprint(), and the other forms ignore them. A form
 * that cannot hold all that the simulation was given is refused. */
bool cmb_convert(cmb_sim *sim, cmb_form form, cmb_export_options options, cmb_text *out, cmb_text *script,
                 cmb_diags *diags);
/* A copy of the world's circuit, which has the edits as its own settings unless it is repeated. */
cmb_circuit *cmb_edited_circuit(const cmb_world *world);

#endif
