/* One row of a board or a display through a run, with time going down the picture. */
#ifndef CMB_VIEW_SPACETIME_H
#define CMB_VIEW_SPACETIME_H

#include "view/recorder.h"

typedef struct cmb_spacetime cmb_spacetime;

/* The path ends in .png or .svg. The options' area gives the columns, and unless `row` points to one, the
 * middle row. NULL on failure. */
cmb_spacetime *cmb_spacetime_start(cmb_sim *sim, const char *path, const cmb_recorder_options *options,
                                   const int64_t *row, cmb_diags *diags);
/* Frees it, and with `keep` writes the file. Takes NULL. */
bool cmb_spacetime_end(cmb_spacetime *spacetime, bool keep, cmb_diags *diags);

#endif
