/* What plain chests and radars are set to do. Their settings stay in a unit's `extra`, in any era's spelling.
 */
#ifndef CMB_CIRCUIT_MACHINES_H
#define CMB_CIRCUIT_MACHINES_H

#include <jansson.h>

#include "circuit/circuit.h"

/* The colours that a key such as `input_networks` chooses. */
cmb_wire_mask cmb_selected_wires(const json_t *behavior, const char *key);
/* The colours on which a chest emits its contents. */
cmb_wire_mask cmb_chest_wires(const cmb_circuit *circuit, const cmb_unit *chest);
/* How a chest, lamp or machine differs here from the game, worded to follow its name, or NULL. */
const char *cmb_unsimulated_setting(const cmb_unit *unit);

/* Whether it is a radar that shares its networks with the others on its channel. */
bool cmb_unit_is_relay(const cmb_circuit *circuit, const cmb_unit *unit);
/* By unit: the first relay on the same channel, or CMB_NONE if it is no relay. free() releases it. */
uint32_t *cmb_relay_heads(const cmb_circuit *circuit);

/* Whether a machine selects its wires or has a channel of its own, as it can from 2.1.7. */
bool cmb_machine_selects_networks(const cmb_unit *unit);

#endif
