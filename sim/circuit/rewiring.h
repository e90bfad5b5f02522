/* Taking wires and entities out of a circuit that is not repeated. wiring.h puts wires in. */
#ifndef CMB_CIRCUIT_REWIRING_H
#define CMB_CIRCUIT_REWIRING_H

#include <string.h>

#include "circuit/circuit.h"

#define CMB_DESTROYED "destroyed-entity"

/* Makes the links say what the ports do. Those that disagree go, and what only the ports join is linked to
 * its network's first pole, or else its first output. Returns the number of the first link that it added. */
size_t cmb_circuit_spell_links(cmb_circuit *circuit);
/* Parts the networks of the wires marked in `cut`, and lays every link again. A wire's number stays with the
 * part that has its first output. The links must have been spelled. */
void cmb_circuit_relay_links(cmb_circuit *circuit, const bool *cut);
/* The port at one of the game's connectors, or NULL if the unit has none there. */
const cmb_port *cmb_unit_connector(const cmb_unit *unit, int connector);

/* Removes units with their links and stimulus. Returns each unit's new number, or CMB_NONE; free() releases
 * that. */
uint32_t *cmb_circuit_drop_units(cmb_circuit *circuit, bool (*goes)(const cmb_circuit *, const cmb_unit *));
/* Leaves an empty unit in its place, so that the others keep their numbers while they run. Its links stay. */
void cmb_unit_destroy(cmb_circuit *circuit, cmb_unit *unit);
/* Closes those places, in a copy that is to be written out. */
void cmb_circuit_drop_destroyed(cmb_circuit *circuit);

static inline bool cmb_unit_is_destroyed(const cmb_unit *unit)
{
    return unit->settings->kind == CMB_OTHER && !unit->placed && strcmp(unit->prototype, CMB_DESTROYED) == 0;
}

#endif
