/* A Lua table literal, parsed as data and never run. */
#ifndef CMB_READ_BLUEPRINT_LUA_TABLE_H
#define CMB_READ_BLUEPRINT_LUA_TABLE_H

#include <jansson.h>

#include "base/diag.h"

/* Reads "do local _ = {...}" at `offset` and ignores what follows. A table of positional items alone is
 * a list, with null for nil; any other is an object, whose number keys are spelt out. NULL on failure. */
json_t *cmb_lua_table_parse(const cmb_source *source, size_t offset, cmb_diags *diags);

#endif
