/* What the steps of importing one blueprint share. */
#ifndef CMB_READ_BLUEPRINT_IMPORTER_H
#define CMB_READ_BLUEPRINT_IMPORTER_H

#include "circuit/circuit.h"
#include "read/blueprint/cursor.h"

/* A wire as the blueprint states it, by entity number. */
typedef struct cmb_stated_wire {
    int64_t entity[2], connector[2];
} cmb_stated_wire;

typedef struct cmb_importer {
    cmb_circuit *circuit;
    cmb_index ids; /* entity numbers, as int64_t, numbered like the units */
    CMB_LIST(cmb_stated_wire) stated;
    const char *name;
    cmb_diags *diags;
    size_t warning_count;
} cmb_importer;

/* Only the first few are shown; the rest are counted. */
void cmb_importer_warn(cmb_importer *importer, const char *format, ...) CMB_PRINTF(2, 3);

/* Takes the key out of the object if it has a text, and gives the circuit's copy of one that is not empty. */
const char *cmb_take_text(cmb_circuit *circuit, json_t *object, const char *key);

void cmb_importer_read_entities(cmb_importer *importer, cmb_cursor *cursor);
void cmb_importer_read_wires(cmb_importer *importer, cmb_cursor *cursor);
/* An entity's `connections` or `neighbours`. The wires start at entity 0, for the caller to fill in. */
void cmb_importer_read_connections(cmb_importer *importer, cmb_cursor *cursor);
void cmb_importer_read_neighbours(cmb_importer *importer, cmb_cursor *cursor);
/* Makes the circuit's links and wires from the stated ones. */
void cmb_importer_connect(cmb_importer *importer);

/* Names units, and the wires at them, after their descriptions. */
void cmb_name_from_descriptions(cmb_circuit *circuit);

#endif
