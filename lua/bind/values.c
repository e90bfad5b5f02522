#include "bind/values.h"

#include <math.h>

#include "base/limits.h"

typedef struct conversion {
    cmb_lua_call *call;
    size_t values; /* a table may hold another many times over, so depth alone bounds nothing */
    size_t bytes;
} conversion;

static void release_json(void *kept)
{
    json_decref(*(json_t **)kept);
}

json_t *cmb_lua_keep_json(cmb_lua_call *call, json_t *value)
{
    return *(json_t **)cmb_lua_scratch(call, sizeof(json_t *), release_json) = value;
}

static bool is_list(lua_State *L, int table)
{
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (!lua_isinteger(L, -2)) {
            lua_pop(L, 2);
            return false;
        }
    }
    return true;
}

static const char *counted_string(conversion *self, int index)
{
    self->bytes += lua_rawlen(self->call->L, index);
    if (self->bytes > CMB_LIMIT_SCRIPT_TABLE_BYTES)
        cmb_lua_fail(self->call, "the table holds more than the limit of %zu MB of text",
                     CMB_LIMIT_SCRIPT_TABLE_BYTES >> 20);
    return cmb_lua_string(self->call, index, "a string in the table");
}

/* Tables start empty, so that they can be put in their parent before anything else fails. */
static json_t *start_value(conversion *self, int index)
{
    lua_State *L = self->call->L;
    int is_whole;

    if (++self->values > CMB_LIMIT_SCRIPT_TABLE_VALUES)
        cmb_lua_fail(self->call, "the table holds more than the limit of %d values",
                     CMB_LIMIT_SCRIPT_TABLE_VALUES);
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return json_null();
    case LUA_TBOOLEAN: return json_boolean(lua_toboolean(L, index));
    case LUA_TSTRING: return json_string_nocheck(counted_string(self, index));
    case LUA_TTABLE: return is_list(L, index) ? json_array() : json_object();
    case LUA_TNUMBER:
        if (!isfinite(lua_tonumber(L, index)))
            cmb_lua_fail(self->call, "a number in the table is infinite or NaN");
        lua_Integer whole = lua_tointegerx(L, index, &is_whole);

        return is_whole ? json_integer(whole) : json_real(lua_tonumber(L, index));
    default: cmb_lua_fail(self->call, "the table cannot hold a %s", luaL_typename(L, index));
    }
}

static void fill(conversion *self, json_t *value, int table, int depth);

static int compare_keys(const void *a, const void *b)
{
    lua_Integer left = *(const lua_Integer *)a, right = *(const lua_Integer *)b;

    return (left > right) - (left < right);
}

static void fill_list(conversion *self, json_t *list, int table, int depth)
{
    lua_State *L = self->call->L;
    size_t count = 0;

    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        count++;
    lua_Integer *keys = cmb_arena_alloc(&self->call->arena, count, sizeof *keys), *key = keys;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        *key++ = lua_tointeger(L, -2);
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, table, keys[i]);
        json_t *item = start_value(self, lua_gettop(L));
        json_array_append_new(list, item);
        fill(self, item, lua_gettop(L), depth + 1);
    }
}

static void fill_object(conversion *self, json_t *object, int table, int depth)
{
    lua_State *L = self->call->L;

    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            cmb_lua_fail(self->call, "the table mixes named fields with other keys");
        const char *key = counted_string(self, -2);
        json_t *item = start_value(self, lua_gettop(L));
        json_object_set_new_nocheck(object, key, item);
        fill(self, item, lua_gettop(L), depth + 1);
    }
}

static void fill(conversion *self, json_t *value, int table, int depth)
{
    if (depth > CMB_LIMIT_NESTING)
        cmb_lua_fail(self->call, "the table is nested deeper than the limit of %d", CMB_LIMIT_NESTING);
    luaL_checkstack(self->call->L, 4, NULL);
    if (json_is_array(value))
        fill_list(self, value, table, depth);
    else if (json_is_object(value))
        fill_object(self, value, table, depth);
}

json_t *cmb_lua_to_json(cmb_lua_call *call, int index)
{
    conversion self = {.call = call};

    index = lua_absindex(call->L, index);
    json_t *value = cmb_lua_keep_json(call, start_value(&self, index));
    fill(&self, value, index, 0);
    return value;
}

void cmb_lua_push_json(lua_State *L, const json_t *value)
{
    const char *key;
    json_t *item;

    luaL_checkstack(L, 4, NULL);
    switch (value ? json_typeof(value) : JSON_NULL) {
    case JSON_OBJECT:
        lua_createtable(L, 0, (int)json_object_size(value));
        json_object_foreach ((json_t *)value, key, item) {
            cmb_lua_push_json(L, item);
            lua_setfield(L, -2, key);
        }
        break;
    case JSON_ARRAY:
        lua_createtable(L, (int)json_array_size(value), 0);
        for (size_t i = 0; i < json_array_size(value); i++) {
            cmb_lua_push_json(L, json_array_get(value, i));
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
        break;
    case JSON_STRING: lua_pushlstring(L, json_string_value(value), json_string_length(value)); break;
    case JSON_INTEGER: lua_pushinteger(L, json_integer_value(value)); break;
    case JSON_REAL: lua_pushnumber(L, json_real_value(value)); break;
    case JSON_TRUE:
    case JSON_FALSE: lua_pushboolean(L, json_is_true(value)); break;
    case JSON_NULL: lua_pushnil(L); break;
    }
}

int32_t cmb_lua_int32(cmb_lua_call *call, int index, const char *what)
{
    double number = cmb_lua_number(call, index, what);

    if (lua_isinteger(call->L, index))
        return (int32_t)(uint32_t)lua_tointeger(call->L, index);
    if (!isfinite(number))
        cmb_lua_fail(call, "%s must be a finite number", what);
    return (int32_t)(uint32_t)(int64_t)fmod(floor(number), 4294967296.0);
}
