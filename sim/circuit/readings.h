/* What units can be given to emit.
 *
 * An engine puts a unit's whole output on its wires, and a machine's output is its state, which belongs on
 * none. So what a machine emits comes from a second unit, a source of kind CMB_READING with the same entity
 * number. A simulation adds these once it is first given a stimulus. Mods' entities get them too. */
#ifndef CMB_CIRCUIT_READINGS_H
#define CMB_CIRCUIT_READINGS_H

#include "base/diag.h"
#include "circuit/duties.h"

/* One thing that can be supplied to a unit. */
typedef struct cmb_inlet {
    const char *word;  /* "charge", "contents" */
    cmb_signal signal; /* or CMB_SIGNAL_NONE for any signal of its `types` */
    unsigned types;
    int32_t least, most;
    bool is_pulse;
} cmb_inlet;

typedef struct cmb_inlets {
    cmb_inlet items[CMB_DUTY_COUNT];
    size_t count;
} cmb_inlets;

/* Those of a unit with these settings, whether or not it has wires. */
void cmb_unit_inlets(const cmb_circuit *circuit, const cmb_unit *unit, const cmb_settings *settings,
                     cmb_inlets *inlets);
/* The first that takes the signal, or NULL. */
const cmb_inlet *cmb_inlets_find(const cmb_inlets *inlets, const cmb_signals *signals, cmb_signal signal);
/* Appends "A" or "any item". */
void cmb_inlet_put_signals(cmb_text *out, const cmb_signals *signals, const cmb_inlet *inlet);
/* Appends "signal-T (train), any item or fluid (cargo)". */
void cmb_inlets_put(cmb_text *out, const cmb_signals *signals, const cmb_inlets *inlets);
/* Whether the unit can put that value on a wire. If not, says which setting is in the way. */
bool cmb_unit_takes(const cmb_circuit *circuit, const cmb_settings *settings, const cmb_stimulus *stimulus,
                    cmb_diags *diags);

static inline bool cmb_unit_is_reading(const cmb_unit *unit)
{
    return unit->settings->kind == CMB_READING;
}

/* Whether what it emits comes from a reading. */
static inline bool cmb_kind_has_reading(cmb_kind kind)
{
    return kind == CMB_MACHINE || kind == CMB_OTHER;
}

/* By unit: a machine's reading, a reading's machine, or CMB_NONE. NULL if there are no readings. */
uint32_t *cmb_reading_partners(const cmb_circuit *circuit);
/* Adds those that wired units lack, and that of the unit whose number `wanted` points to, unless it is NULL.
 */
void cmb_circuit_add_readings(cmb_circuit *circuit, void *wanted);
/* Puts each reading on the wires on which its machine now emits. */
void cmb_circuit_wire_readings(cmb_circuit *circuit);

#endif
