/* A Lua interpreter with the `combsim` module, for the user's own programs. Unlike console scripts, they
 * have all of Lua. */
#ifndef COMBSIM_INTERPRETER_H
#define COMBSIM_INTERPRETER_H

#include "cli/cli.h"
#include "combsim/module.h"

/* The module is both the global `combsim` and what `require` gives. lua_close() releases it. */
lua_State *cli_interpreter_new(void);
/* As lua_pcall(). An error becomes a message with the calls that led to it, left on the stack. */
bool cli_interpreter_call(lua_State *L, int arguments, int results);
/* Runs a file, or "-", with these words as its arguments. `require` also looks in the file's folder. */
bool cli_interpreter_run_file(lua_State *L, const char *path, const char *const *words, size_t word_count);
/* Takes the message that a failure left, and prints it on standard error. */
void cli_interpreter_report(lua_State *L);

#endif
