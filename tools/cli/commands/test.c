/* combsim test: runs Lua test benches, and prints TAP. */
#include "cli/interpreter.h"

typedef struct totals {
    lua_Integer run, failed;
} totals;

/* Calls a function of lua/combsim/tap.lua, whose name is the first argument. */
static int call_tap(lua_State *L)
{
    cmb_module_require(L, "combsim.tap");
    lua_getfield(L, -1, lua_tostring(L, 1));
    lua_replace(L, 1);
    lua_pop(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

static void push_tap_call(lua_State *L, const char *name)
{
    lua_pushcfunction(L, call_tap);
    lua_pushstring(L, name);
}

/* Each file gets an interpreter of its own. False if it failed outside its tests. */
static bool run_file(const char *path, totals *all)
{
    lua_State *L = cli_interpreter_new();

    push_tap_call(L, "begin_file");
    lua_pushstring(L, path);
    lua_pushinteger(L, all->run);
    bool ran = cli_interpreter_call(L, 3, 0) && cli_interpreter_run_file(L, path, NULL, 0);

    push_tap_call(L, "end_file");
    if (ran)
        lua_pushnil(L);
    else
        lua_rotate(L, -3, -1); /* the message becomes the argument */
    if (cli_interpreter_call(L, 2, 3)) {
        all->run = lua_tointeger(L, -3);
        all->failed += lua_tointeger(L, -2);
        ran = lua_toboolean(L, -1);
    } else {
        cli_interpreter_report(L);
        ran = false;
    }
    lua_close(L);
    return ran;
}

static cli_status run_tests(cli_args *args)
{
    totals all = {0};
    bool all_ran = true;

    puts("TAP version 13");
    for (size_t i = 0; i < args->operands.count; i++)
        all_ran &= run_file(args->operands.items[i], &all);
    printf("1..%lld\n", (long long)all.run);
    if (all.failed)
        printf("# %lld of %lld failed\n", (long long)all.failed, (long long)all.run);
    return !all_ran ? CLI_BAD_INPUT : all.failed ? CLI_CHECK_FAILED : CLI_DONE;
}

const cli_command cli_command_test = {
    .name = "test",
    .operands = "FILE...",
    .summary = "run Lua test benches and print TAP",
    .details =
        "Each file calls combsim.test(name, function); docs/lua.md describes them. The exit status is 1 if a "
        "test failed, and 2 if a file could not be run or has no tests.",
    .example = "combsim test examples/parts/counter.lua",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run_tests,
};
