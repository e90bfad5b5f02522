/* A Lua state for code from strangers, held to a memory limit and a time limit. */
#ifndef CMB_LUA_SANDBOX_H
#define CMB_LUA_SANDBOX_H

#include <signal.h>

#include "bind/call.h"
#include "engine/engine.h"

typedef struct cmb_sandbox cmb_sandbox;

/* Starts without any library. `seconds` of processor time are allowed to each call. `interrupt` may be
 * NULL. The time limit takes over the process's SIGVTALRM. */
cmb_sandbox *cmb_sandbox_new(int64_t seconds, const volatile sig_atomic_t *interrupt);
void cmb_sandbox_free(cmb_sandbox *sandbox);

/* The hint for a script that passes its time limit, in place of that about --script-time. It is borrowed. */
void cmb_sandbox_set_advice(cmb_sandbox *sandbox, const char *advice);
/* Within a call: it ends early unless the next lap starts within CMB_LIMIT_LUA_CALL_SECONDS. */
void cmb_sandbox_start_lap(lua_State *L);
/* Keeps a copy of a script for messages to quote, and returns the name to give its chunk. */
const char *cmb_sandbox_add_script(cmb_sandbox *sandbox, const cmb_source *source);
/* Calls `body` with `context` as its one argument, a light userdata. */
cmb_outcome cmb_sandbox_call(cmb_sandbox *sandbox, lua_CFunction body, void *context, cmb_diags *diags);

/* For C functions that may run for long: raises an error if the call should end. */
void cmb_sandbox_poll(lua_State *L);
/* Stands in for coroutine.resume, which is its first upvalue, so that the time limit follows. */
int cmb_sandbox_resume(lua_State *L);
/* Counts memory that a script made the circuit keep, and raises an error past the limit. */
void cmb_sandbox_charge(cmb_sandbox *sandbox, cmb_lua_call *call, size_t bytes);

#endif
