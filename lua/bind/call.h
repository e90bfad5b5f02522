/* Calls from Lua into the library. Lua errors and failed allocations both leave by a long jump, so a
 * function bound here keeps what it holds in its cmb_lua_call, which is released however it leaves. */
#ifndef CMB_LUA_CALL_H
#define CMB_LUA_CALL_H

#include <lauxlib.h>
#include <lua.h>

#include "base/diag.h"
#include "circuit/set.h"

typedef struct cmb_lua_call {
    lua_State *L;
    void *context; /* as given to cmb_lua_add_functions() */
    cmb_diags diags;
    cmb_text text;
    cmb_set set;
    cmb_arena arena;
    struct cmb_lua_cleanup *cleanups;
    struct {
        void *object;
        void (*abandon)(void *object);
    } stakes[4];
} cmb_lua_call;

/* A NULL name ends a table. `run` returns the number of results, as a lua_CFunction does. */
typedef struct cmb_lua_function {
    const char *name;
    int (*run)(cmb_lua_call *call);
} cmb_lua_function;

/* A function for the tables above: raises its argument as an error at the place in the user's code. */
int cmb_lua_raise(cmb_lua_call *call);

/* Adds the functions to the table on top of the stack. */
void cmb_lua_add_functions(lua_State *L, const cmb_lua_function *functions, void *context);

/* A zeroed object that lasts until the call ends, when `release` (which may be NULL) gets it. */
void *cmb_lua_scratch(cmb_lua_call *call, size_t size, void (*release)(void *object));

/* Names an object that outlives the call and that the call may change. If memory runs out, `abandon` must
 * free all that it holds. */
void cmb_lua_stake(cmb_lua_call *call, void *object, void (*abandon)(void *object));
/* For a state that runs inside a call of ours, whose objects cannot be abandoned yet: functions that are
 * added from now on call `report` if memory runs out, and leave the rest to the caller. */
void cmb_lua_pass_on_failures(lua_State *L, lua_CFunction report);

/* These raise an error, which is given the place in the user's code. */
_Noreturn void cmb_lua_fail(cmb_lua_call *call, const char *format, ...) CMB_PRINTF(2, 3);
_Noreturn void cmb_lua_fail_with_diags(cmb_lua_call *call);

static inline void cmb_lua_check(cmb_lua_call *call, bool ok)
{
    if (!ok)
        cmb_lua_fail_with_diags(call);
}

/* Arguments, by their place on the stack. Messages call the value `what`. */
int64_t cmb_lua_integer(cmb_lua_call *call, int index, const char *what, int64_t least, int64_t most);
double cmb_lua_number(cmb_lua_call *call, int index, const char *what);
const char *cmb_lua_string(cmb_lua_call *call, int index, const char *what);
/* NULL for nil. */
const char *cmb_lua_optional_string(cmb_lua_call *call, int index, const char *what);
void cmb_lua_expect_table(cmb_lua_call *call, int index, const char *what);

/* Pushes table[name] without running metamethods, and returns its type. */
int cmb_lua_raw_field(lua_State *L, int table, const char *name);
/* These set a field of the table on top of the stack. A NULL string sets nothing. */
void cmb_lua_set_integer(lua_State *L, const char *name, int64_t value);
void cmb_lua_set_number(lua_State *L, const char *name, double value);
void cmb_lua_set_boolean(lua_State *L, const char *name, bool value);
void cmb_lua_set_string(lua_State *L, const char *name, const char *value);
/* Pushes call->text and empties it. Returns 1, the number of results. */
int cmb_lua_push_text(cmb_lua_call *call);

/* The name of every chunk of our own Lua source starts with this. */
#define CMB_LUA_OWN_CHUNK "[combsim]"

/* Runs one of the files built in from lua/, such as "console.game", and pushes its result. It takes two
 * tables off the stack: the globals that our files see, which get a `require` for our other files, and
 * above it the modules that are already loaded. */
void cmb_lua_run_own(lua_State *L, const char *name);

#endif
