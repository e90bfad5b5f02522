/* What unit tests share: cmocka, and short ways to build and read circuits. Each fails the test on error. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "run/cells.h"

/* Fails the test with the diagnostics' text unless `ok`, and frees them. */
void expect_ok(bool ok, cmb_diags *diags);
/* Expects an error whose text holds `part`, and frees the diagnostics. */
void expect_error(cmb_diags *diags, const char *part);

cmb_circuit *parse_netlist(const char *text);
/* Takes the circuit. `engine` is a name or "auto". */
cmb_sim *start_sim(cmb_circuit *circuit, cmb_grid grid, const char *engine);
void run_ticks(cmb_sim *sim, int64_t ticks);
/* One signal, such as "A", on the copy of a wire that tile (x, y) owns. */
int32_t wire_value(cmb_sim *sim, const char *wire, int64_t x, int64_t y, const char *signal);

/* Skips the test, except in CI, which has everything: there a skip would hide it. */
void skip_for_lack_of(const char *what);
/* The path of a file in ../shared, which lasts until the next call. Skips the test if that folder is absent.
 */
const char *shared_path(const char *name);

#define ONE_TILE ((cmb_grid){1, 1, CMB_EDGE_DEAD})

#endif
