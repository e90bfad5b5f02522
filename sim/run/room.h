/* Whether a board will fit, before any memory is spent on it. */
#ifndef CMB_RUN_ROOM_H
#define CMB_RUN_ROOM_H

#include "run/sim.h"

/* Fails if the simulation's memory is too little for a soup of this size. The circuit declares a cell. */
bool cmb_sim_check_room(const cmb_sim *sim, int64_t width, int64_t height, cmb_diags *diags);
/* The same for these cells, on an engine that keeps every chunk in use. */
bool cmb_sim_check_pattern_room(const cmb_sim *sim, const cmb_board *cells, cmb_diags *diags);

#endif
