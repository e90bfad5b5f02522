/* libcombsim: a tick-exact simulator of Factorio-style combinator circuits.
 *
 * Make a simulator, give it options, load a circuit, then run and read it. Options, wires, units and
 * formulas are spelled as on the command line and in netlists. The library neither prints nor exits.
 * Simulators share nothing, so each may be used from its own thread. */
#ifndef COMBSIM_H
#define COMBSIM_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CMB_API __attribute__((visibility("default")))

typedef struct cmb_simulator cmb_simulator;

typedef enum cmb_status {
    CMB_STATUS_OK = 0,
    CMB_STATUS_STOPPED = 1,   /* a run ended early, at one of the circuit's `stop when` conditions */
    CMB_STATUS_ERROR = -1,    /* cmb_simulator_messages() says why; the simulator is still usable */
    CMB_STATUS_NO_MEMORY = -2 /* all that can still be done with the simulator is to free it */
} cmb_status;

/* Such as "1.0.0". */
CMB_API const char *cmb_version(void);

/* NULL if there is no memory. */
CMB_API cmb_simulator *cmb_simulator_new(void);
CMB_API void cmb_simulator_free(cmb_simulator *simulator);
/* The errors and warnings of the latest call that returned a status, or "". It lasts until the next one. */
CMB_API const char *cmb_simulator_messages(const cmb_simulator *simulator);

/* A set-up option for the loads that follow, without its dashes: ("grid", "36x36"), ("pattern", "glider").
 * Each "script", "param", "press", "set", "pulse" and "stimulus" adds one more. What scripts print is not
 * kept. */
CMB_API cmb_status cmb_simulator_set_option(cmb_simulator *simulator, const char *name, const char *value);
/* `circuit` is a file, a library name or a pattern, or NULL for the cell that the options' rule generates. On
 * failure, a circuit that was loaded before stays. */
CMB_API cmb_status cmb_simulator_load(cmb_simulator *simulator, const char *circuit);
/* The same for a netlist, blueprint or snapshot in memory. A netlist may include only from the library. */
CMB_API cmb_status cmb_simulator_load_bytes(cmb_simulator *simulator, const void *bytes, size_t size);

CMB_API cmb_status cmb_simulator_run(cmb_simulator *simulator, int64_t ticks);
CMB_API int64_t cmb_simulator_tick(const cmb_simulator *simulator);
/* Ticks a generation, or 0 if the circuit is not a cell. */
CMB_API int cmb_simulator_period(const cmb_simulator *simulator);

/* One signal on one wire, as WIRE[@X,Y]:SIGNAL: "count@3,4:B", "101.red:iron-plate". */
CMB_API cmb_status cmb_simulator_read(cmb_simulator *simulator, const char *wire_and_signal, int32_t *value);
/* Gives the unit of that name or number in tile (x, y) another formula of its kind, such as
 * "constant A = 5". Its new output is on the wires at the next tick. */
CMB_API cmb_status cmb_simulator_edit(cmb_simulator *simulator, const char *unit, int64_t x, int64_t y,
                                      const char *formula);

CMB_API cmb_status cmb_simulator_get_cell(cmb_simulator *simulator, int64_t x, int64_t y, int *state);
/* First advances to the end of the generation, if one is under way. */
CMB_API cmb_status cmb_simulator_set_cell(cmb_simulator *simulator, int64_t x, int64_t y, int state);

/* Writes what `--print WHAT` does. */
CMB_API cmb_status cmb_simulator_print(cmb_simulator *simulator, const char *what, FILE *out);
/* Writes a snapshot, whole or not at all, and never over a file that was loaded, unless that is the snapshot
 * which was resumed. */
CMB_API cmb_status cmb_simulator_save(cmb_simulator *simulator, const char *path);

#ifdef __cplusplus
}
#endif

#endif
