/* The `combsim` Lua module; docs/lua.md is its manual. */
#ifndef CMB_LUA_MODULE_H
#define CMB_LUA_MODULE_H

#include "bind/call.h"
#include "console/console.h"

/* What `require "combsim"` calls in a stock Lua. */
__attribute__((visibility("default"))) int luaopen_combsim(lua_State *L);

/* For a program that embeds Lua. Each of these may raise a Lua error. */

/* Pushes the module. Runs end early once `interrupt` is set, which may be NULL. */
void cmb_module_open(lua_State *L, const volatile sig_atomic_t *interrupt);
/* Pushes one of its own files, such as "combsim.prompt". */
void cmb_module_require(lua_State *L, const char *name);
/* Pushes the object for a workspace. Takes it, and clears the pointer once it has. */
void cmb_module_push_sim(lua_State *L, cmb_workspace **workspace);

#endif
