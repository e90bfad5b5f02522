/* Library functions that work as Lua 5.4's do, but keep to the sandbox's time limit. No hook runs inside
 * Lua's own. */
#ifndef CMB_LUA_STOPPABLE_H
#define CMB_LUA_STOPPABLE_H

#include <lauxlib.h>

extern const luaL_Reg cmb_matching_functions[], cmb_shifting_functions[];

#endif
