/* The options that drive a circuit: --press, --set, --pulse and --stimulus. */
#ifndef CMB_WORKSPACE_SETUP_STIMULUS_H
#define CMB_WORKSPACE_SETUP_STIMULUS_H

#include "workspace/setup.h"

/* Schedules them all, after the netlist's own stimulus unless the simulation was `resumed`. */
bool cmb_setup_stimulate(cmb_sim *sim, const cmb_setup *setup, bool resumed, cmb_diags *diags);

#endif
