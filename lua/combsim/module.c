/* Opening the module, and reading the arguments that its natives have in common. */
#include "base/limits.h"
#include "bind/values.h"
#include "combsim/natives.h"

#define GLOBALS_KEY "combsim.globals"

int64_t cmb_module_coordinate(cmb_lua_call *call, int index, const char *what)
{
    return cmb_lua_integer(call, index, what, -CMB_LIMIT_COORDINATE, CMB_LIMIT_COORDINATE);
}

cmb_rect cmb_module_rect(cmb_lua_call *call, int index, const char *what)
{
    index = lua_absindex(call->L, index);
    cmb_lua_expect_table(call, index, what);
    for (int i = 1; i <= 4; i++)
        lua_rawgeti(call->L, index, i);
    cmb_rect rect = {cmb_module_coordinate(call, -4, "the area's x"),
                     cmb_module_coordinate(call, -3, "the area's y"),
                     cmb_lua_integer(call, -2, "the area's width", 1, CMB_LIMIT_GRID_SIDE),
                     cmb_lua_integer(call, -1, "the area's height", 1, CMB_LIMIT_GRID_SIDE)};
    lua_pop(call->L, 4);
    return rect;
}

const char *cmb_module_string_option(cmb_lua_call *call, int table, const char *name)
{
    cmb_lua_expect_table(call, table, "the options");
    cmb_lua_raw_field(call->L, table, name);
    const char *value = cmb_arena_strdup(&call->arena, cmb_lua_optional_string(call, -1, name));
    lua_pop(call->L, 1);
    return value;
}

int64_t cmb_module_integer_option(cmb_lua_call *call, int table, const char *name, int64_t least,
                                  int64_t most, int64_t fallback)
{
    cmb_lua_expect_table(call, table, "the options");
    if (cmb_lua_raw_field(call->L, table, name) != LUA_TNIL)
        fallback = cmb_lua_integer(call, -1, name, least, most);
    lua_pop(call->L, 1);
    return fallback;
}

bool cmb_module_flag_option(cmb_lua_call *call, int table, const char *name, bool fallback)
{
    cmb_lua_expect_table(call, table, "the options");
    int type = cmb_lua_raw_field(call->L, table, name);
    if (type != LUA_TNIL && type != LUA_TBOOLEAN)
        cmb_lua_fail(call, "%s must be true or false", name);
    fallback = type == LUA_TNIL ? fallback : lua_toboolean(call->L, -1);
    lua_pop(call->L, 1);
    return fallback;
}

void cmb_module_conclude(cmb_lua_call *call, bool ok)
{
    cmb_lua_check(call, ok);
    if (!call->diags.list.count)
        return;
    size_t start = call->text.count;

    cmb_diags_render(&call->diags, &call->text);
    cmb_diags_free(&call->diags);
    fputs(call->text.items + start, stderr);
    call->text.items[call->text.count = start] = '\0';
}

void cmb_module_conclude_run(cmb_lua_call *call, cmb_outcome outcome)
{
    if (outcome == CMB_INTERRUPTED)
        cmb_lua_fail(call, "interrupted");
    cmb_module_conclude(call, outcome != CMB_FAILED);
}

static int native_apply(cmb_lua_call *call)
{
    cmb_op op = cmb_op_parse(cmb_lua_string(call, 1, "the operation"));

    lua_pushinteger(call->L, cmb_op_apply(op, cmb_lua_int32(call, 2, "the first operand"),
                                          cmb_lua_int32(call, 3, "the second operand")));
    return 1;
}

static int native_suggest(cmb_lua_call *call)
{
    cmb_suggestion suggestion = {.typed = cmb_lua_string(call, 1, "the word")};

    cmb_lua_expect_table(call, 2, "the candidates");
    for (int i = 1; lua_rawgeti(call->L, 2, i) == LUA_TSTRING; i++, lua_pop(call->L, 1))
        cmb_suggestion_offer(&suggestion, lua_tostring(call->L, -1));
    lua_pushstring(call->L, suggestion.best);
    return 1;
}

static int native_printable(cmb_lua_call *call)
{
    size_t size;
    const char *text = luaL_checklstring(call->L, 1, &size);

    cmb_text_put_printable(&call->text, text, size);
    return cmb_lua_push_text(call);
}

static const cmb_lua_function natives[] = {
    {"fail", cmb_lua_raise},
    {"apply", native_apply},
    {"suggest", native_suggest},
    {"printable", native_printable},
    {0},
};

static void push_natives(lua_State *L, const volatile sig_atomic_t *interrupt)
{
    static const cmb_lua_function *const tables[] = {
        natives,
        cmb_module_sim_natives,
        cmb_module_signal_natives,
        cmb_module_cell_natives,
        cmb_module_pattern_natives,
        cmb_module_file_natives,
        cmb_module_rule_natives,
        cmb_module_debug_natives,
    };
    cmb_module *module = lua_newuserdatauv(L, sizeof *module, 0);

    module->interrupt = interrupt;
    luaL_ref(L, LUA_REGISTRYINDEX);
    lua_newtable(L);
    for (size_t i = 0; i < CMB_COUNT(tables); i++)
        cmb_lua_add_functions(L, tables[i], module);
    cmb_lua_set_string(L, "version", CMB_VERSION);
}

void cmb_module_open(lua_State *L, const volatile sig_atomic_t *interrupt)
{
    lua_newtable(L); /* the globals of our own files: their `require`, and otherwise the host's */
    lua_newtable(L);
    lua_pushglobaltable(L);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, GLOBALS_KEY);

    lua_newtable(L);
    push_natives(L, interrupt);
    lua_setfield(L, -2, "combsim.native");
    cmb_lua_run_own(L, "combsim.init");
}

int luaopen_combsim(lua_State *L)
{
    luaL_checkversion(L);
    cmb_module_open(L, NULL);
    return 1;
}

void cmb_module_require(lua_State *L, const char *name)
{
    lua_getfield(L, LUA_REGISTRYINDEX, GLOBALS_KEY);
    lua_getfield(L, -1, "require");
    lua_remove(L, -2);
    lua_pushstring(L, name);
    lua_call(L, 1, 1);
}

void cmb_module_push_sim(lua_State *L, cmb_sim **sim, cmb_console **console)
{
    cmb_module_require(L, "combsim.sim");
    lua_getfield(L, -1, "adopt");
    lua_remove(L, -2);
    cmb_sim_box *box = cmb_module_new_sim(L);

    box->sim = *sim;
    box->console = *console;
    *sim = NULL;
    *console = NULL;
    lua_call(L, 1, 1);
}
