/* The library's values as Lua's. Tables are read without their metamethods, so no script code runs. */
#ifndef CMB_LUA_VALUES_H
#define CMB_LUA_VALUES_H

#include <jansson.h>

#include "bind/call.h"

/* Gives the reference to the call, which releases it at its end. */
json_t *cmb_lua_keep_json(cmb_lua_call *call, json_t *value);
/* A table whose keys are all numbers becomes a list, in order and without its gaps. The call keeps it. */
json_t *cmb_lua_to_json(cmb_lua_call *call, int index);
void cmb_lua_push_json(lua_State *L, const json_t *value);

/* Floors a number and wraps it to 32 bits, as the game does, so that 0xFFFFFFFF is -1. */
int32_t cmb_lua_int32(cmb_lua_call *call, int index, const char *what);

#endif
