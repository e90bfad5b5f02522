/* What the steps of importing one blueprint share. */
#ifndef CMB_READ_BLUEPRINT_IMPORTER_H
#define CMB_READ_BLUEPRINT_IMPORTER_H

#include <jansson.h>

#include "base/diag.h"
#include "circuit/circuit.h"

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

/* One item of `wires`. */
void cmb_importer_take_wire(cmb_importer *importer, const json_t *wire);
/* An entity's `connections` and `neighbours`, which are deleted. */
void cmb_importer_take_connections(cmb_importer *importer, json_t *entity, int64_t id);
/* Makes the circuit's links and wires from the stated ones. */
void cmb_importer_connect(cmb_importer *importer);

/* Names units, and the wires at them, after their descriptions. */
void cmb_name_from_descriptions(cmb_circuit *circuit);

#endif
