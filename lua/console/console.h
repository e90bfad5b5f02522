/* The game's console: runs its Lua commands against a simulation. docs/console.md is the manual. */
#ifndef CMB_LUA_CONSOLE_H
#define CMB_LUA_CONSOLE_H

#include "read/rule/file.h"
#include "workspace/workspace.h"

/* All the scripts of a console share their globals, and freeing it removes the handlers that they
 * registered. A script may have its "/c" or not. */
extern const cmb_console_type cmb_game_console;

/* Runs a rule's Lua file in the console's sandbox. */
cmb_lua_rule_reader cmb_read_lua_rule;

/* Whether the text starts with "/c" or one of its kin. */
bool cmb_console_is_command(const char *text);

#endif
