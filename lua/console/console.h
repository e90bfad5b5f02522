/* The game's console: runs its Lua commands against a simulation. docs/console.md is the manual. */
#ifndef CMB_LUA_CONSOLE_H
#define CMB_LUA_CONSOLE_H

#include <stdio.h>

#include "run/sim.h"

typedef struct cmb_console cmb_console;

enum { CMB_CONSOLE_SETTLE = 60 }; /* the ticks between two scripts, unless the user says otherwise */

/* `output` gets what scripts print, and may be NULL. `seconds` is the time limit of one script, or of one
 * tick's handlers, or 0 for the default. The simulation must outlive the console. */
cmb_console *cmb_console_new(cmb_sim *sim, FILE *output, int64_t seconds);
/* Also removes the handlers that its scripts registered. */
void cmb_console_free(cmb_console *console);

/* Runs a script, with or without its "/c". All the scripts of a console share their globals. */
cmb_outcome cmb_console_run(cmb_console *console, const cmb_source *script, cmb_diags *diags);
cmb_outcome cmb_console_run_file(cmb_console *console, const char *path, cmb_diags *diags);
/* Whether the text starts with "/c" or one of its kin. */
bool cmb_console_is_command(const char *text);
/* True once a script had to be cut short. Its globals and handlers are gone, and no script will run. */
bool cmb_console_is_lost(const cmb_console *console);

#endif
