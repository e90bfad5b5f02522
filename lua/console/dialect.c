#include "console/dialect.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include <lauxlib.h>
#include <lualib.h>

#include "console/sandbox.h"
#include "console/stoppable.h"

/* Lua 5.4 turns 2.0 into "2.0" inside the `..` operator, where no metamethod reaches. So `a .. b` is compiled
 * as `a & GLUE << b`, whose operators 5.2 lacks and which bind next to `..`, and GLUE joins the two as 5.2
 * would. No __concat may run inside `..`: Debian 12's Lua then reads freed memory if the stack has grown. */
#define GLUE "_combsim_glue"

static bool is_float(lua_State *L, int index)
{
    return lua_type(L, index) == LUA_TNUMBER && !lua_isinteger(L, index);
}

void cmb_dialect_spell_number(lua_State *L, int index)
{
    char digits[32];

    if (!is_float(L, index))
        return;
    index = lua_absindex(L, index);
    snprintf(digits, sizeof digits, "%.14g", lua_tonumber(L, index));
    lua_pushstring(L, strcmp(digits, "-nan") == 0 ? "nan" : digits); /* its sign depends on the processor */
    lua_replace(L, index);
}

static void round_float(lua_State *L, int index, double (*round_off)(double))
{
    lua_Integer whole;

    if (is_float(L, index) && lua_numbertointeger(round_off(lua_tonumber(L, index)), &whole)) {
        lua_pushinteger(L, whole);
        lua_replace(L, index);
    }
}

/* `GLUE << b` comes first, and keeps b for the `a & GLUE` that follows at once. */
static int keep_right(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TUSERDATA); /* a script can spell its name */
    lua_setiuservalue(L, 1, 1);
    return 1;
}

static int join(lua_State *L)
{
    luaL_checktype(L, 2, LUA_TUSERDATA);
    lua_getiuservalue(L, 2, 1);
    lua_replace(L, 2);
    if (lua_isstring(L, 1) && lua_isstring(L, 2)) {
        cmb_dialect_spell_number(L, 1);
        cmb_dialect_spell_number(L, 2);
        lua_concat(L, 2);
    } else if (luaL_getmetafield(L, 1, "__concat") != LUA_TNIL ||
               luaL_getmetafield(L, 2, "__concat") != LUA_TNIL) {
        lua_insert(L, 1);
        lua_call(L, 2, 1);
    } else {
        luaL_error(L, "attempt to concatenate a %s value", luaL_typename(L, lua_isstring(L, 1) ? 2 : 1));
    }
    return 1;
}

/* Lengths and indices are integers in 5.4, with which `%` fails on 0 and `*` wraps. So a length or a divisor
 * `b` is compiled as `GLUE ^ b`, which binds tighter than any operator before it. */
static int as_double(lua_State *L)
{
    if (lua_isnumber(L, 2))
        lua_pushnumber(L, lua_tonumber(L, 2));
    return 1;
}

static void register_glue(lua_State *L)
{
    lua_newuserdatauv(L, 0, 1);
    lua_newtable(L);
    luaL_setfuncs(L, (const luaL_Reg[]){{"__shl", keep_right}, {"__band", join}, {"__pow", as_double}, {0}},
                  0);
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_setmetatable(L, -2);
    lua_setfield(L, LUA_REGISTRYINDEX, GLUE);
}

/* The end of the [==[long bracket]==] at `at`, or NULL if none starts there. */
static const char *skip_long_bracket(const char *at, const char *end)
{
    size_t level = *at == '[' ? strspn(at + 1, "=") : 0;

    if (*at != '[' || at[level + 1] != '[')
        return NULL;
    for (at += level + 2; at < end; at++) {
        if (*at == ']' && strspn(at + 1, "=") == level && at[level + 1] == ']')
            return at + level + 2;
    }
    return end;
}

const char *cmb_dialect_skip_token(const char *at, const char *end)
{
    bool comment = at[0] == '-' && at[1] == '-';
    const char *after_bracket = skip_long_bracket(comment ? at + 2 : at, end), *next = at + 1;

    if (after_bracket)
        return after_bracket;
    if (comment) {
        while (next < end && *next != '\n' && *next != '\r')
            next++;
    } else if (*at == '"' || *at == '\'') {
        while (next < end && *next != *at)
            next += *next == '\\' ? 2 : 1;
        next++;
    } else if (*at == '.') {
        /* Lua takes three dots at most, so "....." is `... ..` */
        while (next < end && *next == '.' && next - at < 3)
            next++;
    }
    return next < end ? next : end;
}

/* The end of the name or numeral at `at`, which may be `at` itself. */
static const char *skip_word(const char *at)
{
    bool is_numeral = isdigit((unsigned char)at[*at == '.']);
    const char *exponents = at[0] == '0' && tolower((unsigned char)at[1]) == 'x' ? "pP" : "eE";

    while (isalnum((unsigned char)*at) || *at == '_' ||
           (is_numeral && (*at == '.' || ((*at == '+' || *at == '-') && strchr(exponents, at[-1])))))
        at++;
    return at;
}

static bool is_whole_numeral(const char *at, const char *end)
{
    bool is_hexadecimal = at[0] == '0' && tolower((unsigned char)at[1]) == 'x';

    return (is_hexadecimal ? at + 2 + strspn(at + 2, "0123456789abcdefABCDEF")
                           : at + strspn(at, "0123456789")) == end;
}

/* Pushes the text with glue in its joins, and a point in each numeral so that it computes in doubles. Lines
 * keep their numbers. */
static void push_translated(lua_State *L, const char *text, size_t size)
{
    luaL_Buffer translated;

    luaL_buffinit(L, &translated);
    luaL_addstring(&translated, "local " GLUE " = ... return function(...) ");
    for (const char *at = text, *next; at < text + size; at = next) {
        next = skip_word(at);
        next = next > at ? next : cmb_dialect_skip_token(at, text + size);
        if (*at == '#')
            luaL_addstring(&translated, " " GLUE " ^ #");
        else if (*at == '%' && !isdigit((unsigned char)next[strspn(next, " ")]))
            luaL_addstring(&translated, "% " GLUE " ^ ");
        else if (at[0] == '.' && at[1] == '.' && next - at == 2)
            luaL_addstring(&translated, " & " GLUE " << ");
        else
            luaL_addlstring(&translated, at, (size_t)(next - at));
        if (is_whole_numeral(at, next))
            luaL_addstring(&translated, ".0");
    }
    luaL_addstring(&translated, "\nend");
    luaL_pushresult(&translated);
}

int cmb_dialect_load(lua_State *L, const char *text, size_t size, const char *chunk_name, int globals)
{
    int status = luaL_loadbufferx(L, text, size, chunk_name, "t"), plain = lua_gettop(L);

    if (status != LUA_OK)
        return status;
    /* The plain form was compiled only so that a mistake is reported in the script's own words. */
    push_translated(L, text, size);
    text = lua_tolstring(L, -1, &size);
    status = luaL_loadbufferx(L, text, size, chunk_name, "t");
    if (status == LUA_OK && globals) {
        lua_pushvalue(L, globals);
        lua_setupvalue(L, -2, 1);
    }
    if (status == LUA_OK) {
        lua_getfield(L, LUA_REGISTRYINDEX, GLUE);
        lua_call(L, 1, 1);
    }
    lua_replace(L, plain);
    lua_settop(L, plain);
    return status;
}

static int load_text(lua_State *L)
{
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);

    if (cmb_dialect_load(L, text, size, luaL_optstring(L, 2, text), lua_isnone(L, 4) ? 0 : 4) == LUA_OK)
        return 1;
    lua_pushnil(L);
    lua_insert(L, -2);
    return 2;
}

static int call_original(lua_State *L)
{
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

/* The second upvalue has a letter for each argument, of which the last repeats: `s` for one that is
 * used as a string, `i` for a whole number, and `-` for any other. */
static int call_leniently(lua_State *L)
{
    const char *kind = lua_tostring(L, lua_upvalueindex(2));

    for (int i = 1; i <= lua_gettop(L); i++, kind += kind[1] != '\0') {
        if (*kind == 's')
            cmb_dialect_spell_number(L, i);
        else if (*kind == 'i')
            round_float(L, i, floor);
    }
    return call_original(L);
}

static int format_leniently(lua_State *L)
{
    const char *at = lua_type(L, 1) == LUA_TSTRING ? lua_tostring(L, 1) : "";

    for (int argument = 2; (at = strchr(at, '%')) && at[1]; at += *at != '\0') {
        at += 1 + strspn(at + 1, "-+ #0123456789.");
        if (*at == 's')
            cmb_dialect_spell_number(L, argument);
        else if (*at && strchr("cdiouxX", *at))
            round_float(L, argument, trunc);
        if (*at != '%' && argument++ > lua_gettop(L))
            break;
    }
    return call_original(L);
}

/* Lua runs finalisers at moments of its own choosing, with hooks off. */
static int set_metatable_without_gc(lua_State *L)
{
    if (lua_istable(L, 2)) {
        lua_pushliteral(L, "__gc");
        luaL_argcheck(L, lua_rawget(L, 2) == LUA_TNIL, 2, "console scripts cannot use __gc");
        lua_pop(L, 1);
    }
    return call_original(L);
}

/* Lua would count through the repetitions of nothing, where no hook runs. */
static int repeat_leniently(lua_State *L)
{
    if (lua_type(L, 1) == LUA_TSTRING && !lua_rawlen(L, 1) && lua_isnumber(L, 2) &&
        (lua_isnoneornil(L, 3) || (lua_type(L, 3) == LUA_TSTRING && !lua_rawlen(L, 3)))) {
        lua_settop(L, 1);
        return 1;
    }
    return call_leniently(L);
}

static int is_less(lua_State *L)
{
    lua_pushboolean(L, lua_compare(L, 1, 2, LUA_OPLT));
    return 1;
}

/* Hooks run on the calls of a comparison. */
static int sort_by_calls(lua_State *L)
{
    if (lua_istable(L, 1) && lua_isnoneornil(L, 2)) {
        lua_settop(L, 1);
        lua_pushcfunction(L, is_less);
    }
    return call_original(L);
}

static void replace(lua_State *L, const char *library, const luaL_Reg *functions)
{
    lua_getglobal(L, library);
    luaL_setfuncs(L, functions, 0);
    lua_pop(L, 1);
}

/* Only for functions without upvalues, since the original runs in the wrapper's frame. */
static void wrap(lua_State *L, const char *library, const char *name, lua_CFunction wrapper,
                 const char *kinds)
{
    lua_getglobal(L, library);
    lua_getfield(L, -1, name);
    lua_pushstring(L, kinds);
    lua_pushcclosure(L, wrapper, 2);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

void cmb_dialect_open(lua_State *L)
{
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},        {LUA_COLIBNAME, luaopen_coroutine}, {LUA_TABLIBNAME, luaopen_table},
        {LUA_STRLIBNAME, luaopen_string}, {LUA_MATHLIBNAME, luaopen_math},
    };
    static const struct {
        const char *library, *name, *kinds;
    } lenient[] = {
        {"_G", "tostring", "s"},    {"_G", "select", "i-"},     {"string", "byte", "si"},
        {"string", "char", "i"},    {"string", "find", "ssi-"}, {"string", "gmatch", "s"},
        {"string", "gsub", "sssi"}, {"string", "len", "s"},     {"string", "lower", "s"},
        {"string", "match", "ssi"}, {"string", "reverse", "s"}, {"string", "sub", "si"},
        {"string", "upper", "s"},   {"table", "remove", "-i"},  {"table", "unpack", "-i"},
    };
    static const char *const removed[] = {"dofile", "loadfile", "warn", "print"};

    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        luaL_requiref(L, libraries[i].name, libraries[i].func, true);
        lua_pop(L, 1);
    }
    replace(L, "string", cmb_matching_functions);
    replace(L, "table", cmb_shifting_functions);
    for (size_t i = 0; i < sizeof lenient / sizeof *lenient; i++)
        wrap(L, lenient[i].library, lenient[i].name, call_leniently, lenient[i].kinds);
    wrap(L, "string", "format", format_leniently, "");
    wrap(L, "string", "rep", repeat_leniently, "sis");
    wrap(L, "table", "sort", sort_by_calls, "");
    wrap(L, "coroutine", "resume", cmb_sandbox_resume, "");
    wrap(L, "_G", "setmetatable", set_metatable_without_gc, "");
    for (size_t i = 0; i < sizeof removed / sizeof *removed; i++) {
        lua_pushnil(L);
        lua_setglobal(L, removed[i]);
    }
    lua_register(L, "load", load_text);
    register_glue(L);
}
