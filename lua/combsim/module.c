/* Opening the module, and reading the arguments that its natives have in common. */
#include "base/limits.h"
#include "bind/values.h"
#include "combsim/natives.h"

#define GLOBALS_KEY "combsim.globals"

int64_t cmb_module_coordinate(cmb_lua_call *call, int index, const char *what)
{
    return cmb_lua_integer(call, index, what, -CMB_LIMIT_COORDINATE, CMB_LIMIT_COORDINATE);
}

static void put_option_value(cmb_lua_call *call, const char *name)
{
    int whole;
    lua_Integer integer = lua_tointegerx(call->L, -1, &whole);

    if (lua_type(call->L, -1) != LUA_TNUMBER)
        cmb_text_put(&call->text, cmb_lua_string(call, -1, name));
    else if (whole)
        cmb_text_printf(&call->text, "%lld", (long long)integer);
    else
        cmb_text_printf(&call->text, "%.15g", lua_tonumber(call->L, -1));
}

/* Its value is on top of the stack. */
static void add_option(cmb_lua_call *call, cmb_options *options, const cmb_option *option, const char *name)
{
    lua_State *L = call->L;
    bool is_list = lua_istable(L, -1);
    lua_Integer count = is_list ? (lua_Integer)lua_rawlen(L, -1) : 1;

    if (!option->value && !lua_isboolean(L, -1))
        cmb_lua_fail(call, "%s must be true or false", name);
    if (!option->value && lua_toboolean(L, -1))
        cmb_options_add(options, option, "");
    for (lua_Integer i = 1; option->value && i <= count; i++, lua_pop(L, 1)) {
        if (is_list)
            lua_rawgeti(L, -1, i);
        else
            lua_pushvalue(L, -1);
        put_option_value(call, name);
        if (i < count && !(option->traits & CMB_OPTION_REPEATS)) {
            cmb_text_putc(&call->text, ',');
            continue;
        }
        cmb_options_add(options, option, cmb_text_string(&call->text));
        cmb_text_clear(&call->text);
    }
}

static void release_options(void *options)
{
    cmb_options_free(options);
}

const cmb_options *cmb_module_options(cmb_lua_call *call, int index, const cmb_option *table,
                                      const cmb_option *other_table)
{
    cmb_options *options = cmb_lua_scratch(call, sizeof *options, release_options);
    const cmb_option *tables[] = {table, other_table};

    cmb_lua_expect_table(call, index, "the options");
    for (size_t i = 0; i < CMB_COUNT(tables) && tables[i]; i++) {
        for (const cmb_option *option = tables[i]; option->name; option++, lua_pop(call->L, 2)) {
            const char *name = luaL_gsub(call->L, option->name, "-", "_");

            if (cmb_lua_raw_field(call->L, index, name) != LUA_TNIL)
                add_option(call, options, option, name);
        }
    }
    cmb_lua_check(call, cmb_options_check(options, &call->diags));
    return options;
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

void cmb_module_push_sim(lua_State *L, cmb_workspace **workspace)
{
    cmb_module_require(L, "combsim.sim");
    lua_getfield(L, -1, "wrap");
    lua_remove(L, -2);
    cmb_module_new_sim(L)->workspace = *workspace;
    *workspace = NULL;
    lua_call(L, 1, 1);
}
