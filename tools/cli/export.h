/* What `convert` and `draw --layout` share for exporting to the game. */
#ifndef COMBSIM_EXPORT_H
#define COMBSIM_EXPORT_H

#include "cli/session.h"
#include "export/blueprint.h"

/* Sets the circuit up, and says what the command line asks to be made of it. Close the session on failure
 * too. */
bool cli_export_open(cli_session *session, cmb_export_options *options, cli_args *args);

#endif
