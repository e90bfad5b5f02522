/* What machines and panels are doing, for every front end. */
#ifndef CMB_VIEW_MACHINES_H
#define CMB_VIEW_MACHINES_H

#include <jansson.h>

#include "run/stimulus.h"

/* A new object with the keys that docs/machines.md lists. It is empty unless the unit is a machine. */
json_t *cmb_machine_state_json(cmb_sim *sim, cmb_site site);
/* Appends the same for people, as "enabled; filters wood; stack size 3". It may be empty, and may hold
 * anybody's text. */
void cmb_machine_put_state(cmb_text *out, cmb_sim *sim, cmb_site site);
/* What a display panel shows, or NULL. */
const cmb_message *cmb_panel_message(cmb_sim *sim, cmb_site site);

#endif
