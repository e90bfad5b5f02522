/* Machines' settings to and from the keys of their entities, by the table in circuit/duties.def. */
#ifndef CMB_READ_BLUEPRINT_MACHINE_H
#define CMB_READ_BLUEPRINT_MACHINE_H

#include "circuit/duties.h"
#include "read/blueprint/behavior.h"

/* Whether it is one of the game's own machines or chests. */
bool cmb_can_be_machine(const char *prototype);

/* `entity` may be NULL for the defaults, and is not changed. The result is not interned. */
cmb_settings cmb_machine_from_json(cmb_behavior_reader *reader, const char *prototype, const json_t *entity);
/* Changes only those keys of the entity that say something else. */
void cmb_machine_to_json(cmb_circuit *circuit, const cmb_machine *machine, json_t *entity);
/* The same, but leaves a duty that the machine lacks as it is, unless `unwanted` has a bit for it. */
void cmb_machine_add_to_json(cmb_circuit *circuit, const cmb_machine *machine, uint64_t unwanted,
                             json_t *entity);

/* Makes a machine of an entity that is not simulated, or of an empty chest that does more than emit its
 * contents. Its settings come from its `extra`, which keeps only what they do not say. */
void cmb_unit_to_machine(cmb_behavior_reader *reader, cmb_unit *unit);
/* The reverse, for code that works on blueprints' keys. Other units are left alone. */
void cmb_unit_from_machine(cmb_circuit *circuit, cmb_unit *unit);

#endif
