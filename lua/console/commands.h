/* From console commands, as they are copied from a forum, to one chunk of Lua with the same line numbers. */
#ifndef CMB_LUA_COMMANDS_H
#define CMB_LUA_COMMANDS_H

#include <lua.h>

/* Pushes the chunk's text. `text` ends in a NUL. */
void cmb_commands_push_chunk(lua_State *L, const char *text, size_t size);

#endif
