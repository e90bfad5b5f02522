/* What the files that write a workspace's outputs share. */
#ifndef CMB_WORKSPACE_DRAWING_H
#define CMB_WORKSPACE_DRAWING_H

#include "workspace/workspace.h"

/* The simulation itself, or if its plane was not asked for, a new one whose board can be built. */
cmb_sim *cmb_workspace_buildable(cmb_workspace *workspace, cmb_diags *diags);

#endif
