/* The game's Lua on top of ours. The game runs 5.2, where every number is a double: 4 / 2 prints as 2,
 * and a fraction will do where a whole number is wanted. */
#ifndef CMB_LUA_DIALECT_H
#define CMB_LUA_DIALECT_H

#include <lua.h>

/* Opens the libraries that reach nothing outside the state. */
void cmb_dialect_open(lua_State *L);
/* As luaL_loadbuffer(), for text only. `globals` is the place of a table on the stack, or 0 for _G. */
int cmb_dialect_load(lua_State *L, const char *text, size_t size, const char *chunk_name, int globals);
/* Replaces a float on the stack with its text in 14 digits, and leaves any other value. */
void cmb_dialect_spell_number(lua_State *L, int index);
/* The end of the comment, string or run of dots at `at`, else the next character. There is a NUL at `end`. */
const char *cmb_dialect_skip_token(const char *at, const char *end);

#endif
