/* What the module's C files share. They give the Lua files beside them a few primitives, which native.lua
 * lists. A wire or a unit is passed as four values: the simulation, its number, and its cell. */
#ifndef CMB_LUA_MODULE_NATIVES_H
#define CMB_LUA_MODULE_NATIVES_H

#include "combsim/module.h"

/* The context of every native. */
typedef struct cmb_module {
    const volatile sig_atomic_t *interrupt;
} cmb_module;

/* Something that observes a simulation and so must be freed before it. */
typedef struct cmb_attachment {
    void *object;                                    /* NULL once it is finished */
    bool (*finish)(void **object, cmb_diags *diags); /* clears the pointer if it also frees the object */
    void (*release)(void *object);
} cmb_attachment;

typedef struct cmb_sim_box {
    cmb_sim *sim; /* NULL once it is closed */
    cmb_console *console;
    int64_t script_seconds; /* 0: the default */
    CMB_LIST(cmb_attachment) attachments;
    bool spoiled;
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
cmb_sim_box *cmb_module_sim_box(cmb_lua_call *call, int index);
cmb_pattern_box *cmb_module_pattern(cmb_lua_call *call, int index);
int64_t cmb_module_coordinate(cmb_lua_call *call, int index, const char *what);
/* {x, y, width, height} */
cmb_rect cmb_module_rect(cmb_lua_call *call, int index, const char *what);
cmb_signal cmb_module_signal(cmb_lua_call *call, cmb_sim *sim, int index);

static inline cmb_sim *cmb_module_sim(cmb_lua_call *call)
{
    return cmb_module_sim_box(call, 1)->sim;
}

typedef struct cmb_wire_at {
    uint32_t wire;
    int64_t x, y;
} cmb_wire_at;

cmb_wire_at cmb_module_wire(cmb_lua_call *call, const cmb_sim *sim, int index);

/* Fields of an options table. Each leaves the stack as it was, and gives `fallback` or NULL for nil. */
const char *cmb_module_string_option(cmb_lua_call *call, int table, const char *name);
int64_t cmb_module_integer_option(cmb_lua_call *call, int table, const char *name, int64_t least,
                                  int64_t most, int64_t fallback);
bool cmb_module_flag_option(cmb_lua_call *call, int table, const char *name, bool fallback);

/* An empty board that lasts until the call ends. */
cmb_board *cmb_module_scratch_board(cmb_lua_call *call);
/* The circuit with its edits, where the grid has one tile. It lasts until the call ends. */
const cmb_circuit *cmb_module_edited_circuit(cmb_lua_call *call, const cmb_sim *sim);
/* Adds an attachment to the simulation in the first argument, for the caller to fill, and pushes its number.
 */
cmb_attachment *cmb_module_attach(cmb_lua_call *call, bool (*finish)(void **, cmb_diags *),
                                  void (*release)(void *));

/* Raises the call's errors unless `ok`, and else shows its warnings on standard error. */
void cmb_module_conclude(cmb_lua_call *call, bool ok);
/* The same for the outcome of a run. */
void cmb_module_conclude_run(cmb_lua_call *call, cmb_outcome outcome);

#endif
