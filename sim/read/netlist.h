/* The netlist language; docs/netlist.md is its manual. */
#ifndef CMB_READ_NETLIST_H
#define CMB_READ_NETLIST_H

#include "read/parameters.h"

enum { CMB_NETLIST_VERSION = 1 };

/* Where `include` may look. Text that did not come from the user's own files gets the library alone. */
typedef enum cmb_includes { CMB_INCLUDE_LIBRARY, CMB_INCLUDE_FILES } cmb_includes;

/* NULL if there were errors. */
cmb_circuit *cmb_netlist_parse(const cmb_source *source, cmb_includes includes, cmb_diags *diags);
/* The same, where each `param` takes its argument, and is listed. */
cmb_circuit *cmb_netlist_parse_with(const cmb_source *source, cmb_includes includes,
                                    cmb_parameters *parameters, cmb_diags *diags);
/* A unit's formula alone, such as "B == 3 -> A = 1". Wire selections may name the wires of `unit`,
 * which may be NULL. The result is interned in the circuit. Illegal settings are refused unless the
 * text ends in `invalid`. */
const cmb_settings *cmb_netlist_parse_formula(cmb_circuit *circuit, const cmb_unit *unit,
                                              const cmb_source *source, cmb_diags *diags);

/* Parsing the result gives the same circuit, with units and wires in the same order. */
void cmb_netlist_write(cmb_text *out, const cmb_circuit *circuit);
/* These append the netlist's spelling: "A == B -> A", "iron-plate@rare", "state@ne". */
void cmb_netlist_put_formula(cmb_text *out, const cmb_circuit *circuit, const cmb_unit *unit,
                             const cmb_settings *settings);
void cmb_netlist_put_duty(cmb_text *out, const cmb_circuit *circuit, const cmb_unit *unit,
                          const cmb_duty *duty);
void cmb_netlist_put_signal(cmb_text *out, const cmb_signals *signals, cmb_signal signal);
void cmb_netlist_put_port(cmb_text *out, const cmb_circuit *circuit, cmb_port port);
/* Whether a unit or wire of this name is written without quotes. Any other name works with them. */
bool cmb_netlist_is_plain_name(const char *name);
void cmb_netlist_put_name(cmb_text *out, const char *name);

/* A netlist built into the program, by its path below netlists/ or its bare name, or NULL. */
const cmb_source *cmb_library_find(const char *name);
extern const cmb_source cmb_embedded_netlists[];
/* The `show` statements of a cell, if it needs any. */
void cmb_netlist_put_look(cmb_text *out, bool hexagons, const uint32_t *colors, int count);

#endif
