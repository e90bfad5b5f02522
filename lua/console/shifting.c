/* table.insert, remove and move. A table can claim any length, by __len or by a few scattered keys. */
#include "console/sandbox.h"
#include "console/stoppable.h"

static void move_items(lua_State *L, lua_Integer first, lua_Integer last, lua_Integer to, int target)
{
    bool backward = to > first && to <= last && lua_rawequal(L, 1, target);

    for (lua_Integer i = 0; first <= last && i <= last - first; i++) {
        lua_Integer offset = backward ? last - first - i : i;

        cmb_sandbox_poll(L);
        lua_geti(L, 1, first + offset);
        lua_seti(L, target, to + offset);
    }
}

static lua_Integer list_length(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer length = luaL_len(L, 1);

    luaL_argcheck(L, length >= 0 && length < LUA_MAXINTEGER, 1, "invalid length");
    return length;
}

static int table_insert(lua_State *L)
{
    lua_Integer length = list_length(L), at = lua_gettop(L) == 3 ? luaL_checkinteger(L, 2) : length + 1;

    if (lua_gettop(L) != 2 && lua_gettop(L) != 3)
        return luaL_error(L, "wrong number of arguments to 'insert'");
    luaL_argcheck(L, at >= 1 && at <= length + 1, 2, "position out of bounds");
    if (at <= length)
        move_items(L, at, length, at + 1, 1);
    lua_seti(L, 1, at);
    return 0;
}

static int table_remove(lua_State *L)
{
    lua_Integer length = list_length(L), at = luaL_optinteger(L, 2, length);

    luaL_argcheck(L, at == length || (at >= 1 && at <= length + 1), 2, "position out of bounds");
    lua_geti(L, 1, at);
    if (at < length)
        move_items(L, at + 1, length, at, 1);
    lua_pushnil(L);
    lua_seti(L, 1, CMB_MAX(at, length));
    return 1;
}

static int table_move(lua_State *L)
{
    lua_Integer first = luaL_checkinteger(L, 2), last = luaL_checkinteger(L, 3), to = luaL_checkinteger(L, 4);
    int target = lua_isnoneornil(L, 5) ? 1 : 5;

    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, target, LUA_TTABLE);
    luaL_argcheck(L, first > 0 || last < LUA_MAXINTEGER + first, 3, "too many elements to move");
    luaL_argcheck(L, first > last || to <= LUA_MAXINTEGER - (last - first), 4, "destination wrap around");
    move_items(L, first, last, to, target);
    lua_pushvalue(L, target);
    return 1;
}

const luaL_Reg cmb_shifting_functions[] = {
    {"insert", table_insert}, {"remove", table_remove}, {"move", table_move}, {0}};
