/* Makes each allocation of a task fail in turn. The task must give its usual answer or blame memory, and
 * leave nothing behind. usage: allocation tasks.lua STRIDE [NAME]
 * Past the first STRIDE allocations the steps grow, since long runs of like allocations come late. */
#include <dirent.h>
#include <sched.h>
#include <string.h>
#include <sys/wait.h>

#include <lualib.h>

#include "allocation/allocator.h"
#include "combsim.h"
#include "combsim/module.h"

static failure_kind kind;
static size_t nth;

static int begin_failing(lua_State *L)
{
    (void)L;
    plan_failure(kind, nth);
    return 0;
}

/* use_library(circuit, options, unit, formula, probe) goes through combsim.h, and returns a report. */
static int use_library(lua_State *L)
{
    const char *circuit = lua_tostring(L, 1);
    static char report[1 << 16];
    FILE *out = fmemopen(report, sizeof report, "w");
    int32_t value = 0;

    begin_failing(L);
    cmb_simulator *it = cmb_simulator_new();
    cmb_status status = CMB_STATUS_OK;

    for (lua_pushnil(L); !status && lua_next(L, 2); lua_pop(L, 1))
        status = cmb_simulator_set_option(it, lua_tostring(L, -2), lua_tostring(L, -1));
    if (!status)
        status = *circuit == '{' ? cmb_simulator_load_bytes(it, circuit, strlen(circuit))
                                 : cmb_simulator_load(it, circuit);
    status = status ? status : cmb_simulator_run(it, 2);
    status = status ? status : cmb_simulator_edit(it, lua_tostring(L, 3), 0, 0, lua_tostring(L, 4));
    status = status ? status : cmb_simulator_run(it, 2);
    status = status ? status : cmb_simulator_save(it, "saved");
    status = status ? status : cmb_simulator_read(it, lua_tostring(L, 5), &value);
    status = status ? status : cmb_simulator_print(it, "wires", out);
    fclose(out);
    lua_pushinteger(L, value);
    lua_pushstring(L, status ? cmb_simulator_messages(it) : report);
    cmb_simulator_free(it);
    return status ? lua_error(L) : 2;
}

static long count_entries(const char *path)
{
    DIR *folder = opendir(path);
    long count = 0;

    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

static long count_files(void)
{
    return count_entries("/proc/self/fd") + count_entries(".");
}

/* A thread that was joined is still listed for a moment. */
static bool has_more_threads_than(long count)
{
    for (long looks = 0; looks < 1000000; looks++, sched_yield()) {
        if (count_entries("/proc/self/task") <= count)
            return false;
    }
    return true;
}

/* Pushes the answer or the error of the function at `task`. */
static bool run_task(lua_State *L, int task, bool *failed)
{
    lua_pushvalue(L, task);
    bool answered = lua_pcall(L, 0, 1, 0) == LUA_OK;

    *failed = cancel_failure();
    lua_gc(L, LUA_GCCOLLECT);
    return answered;
}

/* fail_in_turn(task, kind, stride, uncounted) returns the number of trials. */
static int fail_in_turn(lua_State *L)
{
    static const char *const kinds[] = {"one of ours", "any one", "all from then on", NULL};
    size_t stride = (size_t)luaL_checkinteger(L, 3);
    bool failed, counted = !lua_toboolean(L, 4);
    int trials = 0;

    kind = (failure_kind)luaL_checkoption(L, 2, NULL, kinds);
    nth = SIZE_MAX;
    if (!run_task(L, 1, &failed))
        return lua_error(L);
    long blocks = live_blocks(), files = count_files(), threads = count_entries("/proc/self/task");

    for (nth = 1, failed = true; failed; nth += 1 + nth / stride, trials++, lua_pop(L, 1)) {
        bool answered = run_task(L, 1, &failed);
        const char *answer = luaL_checkstring(L, -1);
        const char *fault = answered && !lua_rawequal(L, -1, -2)                 ? "a wrong answer"
                            : !answered && !(failed && strstr(answer, "memory")) ? "a wrong error"
                            : counted && live_blocks() != blocks                 ? "blocks are left"
                            : count_files() != files                             ? "a file is left"
                            : has_more_threads_than(threads)                     ? "a thread is left"
                            : waitpid(-1, NULL, WNOHANG) != -1                   ? "a process is left"
                                                                                 : NULL;
        if (fault)
            return luaL_error(L, "allocation %d, %s: %s\n%s", (int)nth, kinds[kind], fault,
                              answered ? "" : answer);
    }
    lua_pushinteger(L, trials);
    return 1;
}

int main(int count, char **words)
{
    lua_State *L = lua_newstate(allocate_aside, NULL);

    luaL_openlibs(L);
    luaL_requiref(L, "combsim", luaopen_combsim, false);
    int status = luaL_loadfile(L, words[1]);

    luaL_newlib(L, ((luaL_Reg[]){{"begin_failing", begin_failing},
                                 {"use_library", use_library},
                                 {"fail_in_turn", fail_in_turn},
                                 {0}}));
    cmb_lua_set_boolean(L, "can_fail_any", can_fail_any());
    for (int i = 2; i < count; i++)
        lua_pushstring(L, words[i]);
    if (status != LUA_OK || (status = lua_pcall(L, count - 1, 0, 0)) != LUA_OK)
        fprintf(stderr, "%s\n", lua_tostring(L, 2));
    lua_close(L);
    return status != LUA_OK;
}
