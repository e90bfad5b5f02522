/* Loading blueprints in tests, and comparing what two simulations show. Each fails the test on error. */
#ifndef TESTS_SUPPORT_BLUEPRINTS_H
#define TESTS_SUPPORT_BLUEPRINTS_H

#include "read/blueprint.h"
#include "support/support.h"

/* Single quotes in the text stand for double ones. NULL on failure. */
cmb_circuit *try_blueprint(const char *text, const char *pick, cmb_diags *diags);
cmb_circuit *parse_blueprint(const char *text);
cmb_circuit *load_shared_blueprint(const char *name);
/* The circuit that its netlist parses to. */
cmb_circuit *through_netlist(const cmb_circuit *circuit);

/* Appends "iron-plate=3 signal-A=2", in the game's order. The set is then one no longer. */
void put_signals(cmb_text *out, const cmb_sim *sim, cmb_set *set);
/* One signal on the red (0) or green (1) wire of an entity's input or only connector. */
int32_t entity_value(cmb_sim *sim, uint64_t id, int slot, const char *signal);
void expect_entity_output(cmb_sim *sim, uint64_t id, const char *signals);

#endif
