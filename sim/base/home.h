/* Where the program keeps what it remembers from one run to the next. */
#ifndef CMB_BASE_HOME_H
#define CMB_BASE_HOME_H

#include "base/diag.h"

/* The path of combsim/NAME below XDG_STATE_HOME or ~/.local/state. With `make`, the folder is made, for this
 * user alone. The caller frees the result. NULL on failure. */
char *cmb_state_folder(const char *name, bool make, cmb_diags *diags);

#endif
