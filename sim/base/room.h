/* Keeping a file that grows with the run from filling the disk. */
#ifndef CMB_BASE_ROOM_H
#define CMB_BASE_ROOM_H

#include "base/output.h"

/* Fails once the output has reached the limit, or half of the space that is still free. The caller then
 * completes the file called `name` with what it has. A pipe always has room. */
bool cmb_check_room(const cmb_output *output, const char *name, int64_t tick, cmb_diags *diags);

#endif
