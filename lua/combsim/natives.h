/* What the module's C files share. They give the Lua files beside them a few primitives, which native.lua
 * lists. A wire or a unit is passed as four values: the simulation, its number, and its cell. */
#ifndef CMB_LUA_MODULE_NATIVES_H
#define CMB_LUA_MODULE_NATIVES_H

#include "combsim/module.h"

/* The context of every native. */
typedef struct cmb_module {
    const volatile sig_atomic_t *interrupt;
} cmb_module;

typedef struct cmb_sim_box {
    cmb_workspace *workspace; /* NULL once it is closed */
    bool ran_out;             /* and was closed for that */
} cmb_sim_box;

typedef struct cmb_pattern_box {
    cmb_board board;
    cmb_rect frame; /* holds every cell that is not 0 */
    char *rule;     /* or NULL */
} cmb_pattern_box;

extern const cmb_lua_function cmb_module_sim_natives[], cmb_module_signal_natives[],
    cmb_module_cell_natives[], cmb_module_pattern_natives[], cmb_module_file_natives[],
    cmb_module_rule_natives[], cmb_module_debug_natives[];

/* Both push an empty box for the caller to fill. */
cmb_sim_box *cmb_module_new_sim(lua_State *L);
cmb_pattern_box *cmb_module_new_pattern(lua_State *L);

/* Arguments, by their place on the stack. */
cmb_workspace *cmb_module_workspace(cmb_lua_call *call, int index);
cmb_pattern_box *cmb_module_pattern(cmb_lua_call *call, int index);
int64_t cmb_module_coordinate(cmb_lua_call *call, int index, const char *what);
cmb_signal cmb_module_signal(cmb_lua_call *call, cmb_sim *sim, int index);

static inline cmb_sim *cmb_module_sim(cmb_lua_call *call)
{
    return cmb_module_workspace(call, 1)->sim;
}

cmb_probe cmb_module_wire(cmb_lua_call *call, int index);
/* A list whose items are {wire, x, y}, or text as for --probe. */
const cmb_probes *cmb_module_probes(cmb_lua_call *call, int index);
/* Those fields of a table that are options of these tables, as the command line would give them. A field has
 * `_` for `-`. A list is a value for each item if the option repeats, and otherwise one value with commas. */
const cmb_options *cmb_module_options(cmb_lua_call *call, int index, const cmb_option *table,
                                      const cmb_option *other_table);

/* An empty board that lasts until the call ends. */
cmb_board *cmb_module_scratch_board(cmb_lua_call *call);

/* Raises the call's errors unless `ok`, and else shows its warnings on standard error. */
void cmb_module_conclude(cmb_lua_call *call, bool ok);
/* The same for the outcome of a run. */
void cmb_module_conclude_run(cmb_lua_call *call, cmb_outcome outcome);

#endif
