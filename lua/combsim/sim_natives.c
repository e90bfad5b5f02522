/* Opening a simulation, running it, and its console. */
#include "base/limits.h"
#include "base/source.h"
#include "bind/values.h"
#include "combsim/natives.h"

#define SIM_BOX "combsim.SimBox"

/* Lua does not see what a simulation holds, so each counts for this much towards the next collection. */
enum { SIM_KILOBYTES = 4096 };

static int close_box(lua_State *L)
{
    cmb_sim_box *box = luaL_checkudata(L, 1, SIM_BOX);

    cmb_workspace_close(box->workspace);
    *box = (cmb_sim_box){0};
    return 0;
}

static void abandon_box(void *box)
{
    cmb_workspace_close(((cmb_sim_box *)box)->workspace);
    *(cmb_sim_box *)box = (cmb_sim_box){.ran_out = true};
}

cmb_sim_box *cmb_module_new_sim(lua_State *L)
{
    if (lua_gc(L, LUA_GCISRUNNING) == 1)
        lua_gc(L, LUA_GCSTEP, SIM_KILOBYTES);
    cmb_sim_box *box = lua_newuserdatauv(L, sizeof *box, 0);

    *box = (cmb_sim_box){0};
    if (luaL_newmetatable(L, SIM_BOX)) {
        lua_pushcfunction(L, close_box);
        lua_setfield(L, -2, "__gc");
    }
    lua_setmetatable(L, -2);
    return box;
}

cmb_workspace *cmb_module_workspace(cmb_lua_call *call, int index)
{
    cmb_sim_box *box = luaL_testudata(call->L, index, SIM_BOX);

    if (!box)
        cmb_lua_fail(call, "a simulation was expected");
    if (!box->workspace)
        cmb_lua_fail(call,
                     box->ran_out ? "the simulation ran out of memory earlier" : "the simulation is closed");
    cmb_lua_stake(call, box, abandon_box);
    return box->workspace;
}

static int native_close(cmb_lua_call *call)
{
    return close_box(call->L);
}

static int native_option_names(cmb_lua_call *call)
{
    for (const cmb_option *option = cmb_circuit_options; option->name; option++)
        cmb_text_printf(&call->text, "%s ", option->name);
    for (const cmb_option *option = cmb_setup_options; option->name; option++)
        cmb_text_printf(&call->text, "%s ", option->name);
    return cmb_lua_push_text(call);
}

static void release_setup(void *setup)
{
    cmb_setup_free(setup);
}

static int native_open(cmb_lua_call *call)
{
    enum { CIRCUIT = 1, TEXT, PATTERN_TEXT, HISTORY, OPTIONS, MOST_MEGABYTES = 1 << 20 };
    cmb_setup *setup = cmb_lua_scratch(call, sizeof *setup, release_setup);
    const char *text = cmb_lua_optional_string(call, TEXT, "text");
    const char *cells = cmb_lua_optional_string(call, PATTERN_TEXT, "the pattern");
    cmb_source source = cmb_source_of("text", text ? text : "");
    cmb_source pattern = cmb_source_of("pattern", cells ? cells : "");
    cmb_host host = {.console = &cmb_game_console,
                     .script_output = stdout,
                     .interrupt = ((const cmb_module *)call->context)->interrupt};

    setup->circuit = cmb_lua_optional_string(call, CIRCUIT, "the circuit");
    setup->circuit_text = text ? &source : NULL;
    setup->pattern_text = cells ? &pattern : NULL;
    if (lua_toboolean(call->L, HISTORY))
        setup->history = cmb_lua_integer(call, HISTORY, "history", 1, MOST_MEGABYTES);
    else
        setup->history = lua_isnil(call->L, HISTORY) ? CMB_HISTORY_IF_SMALL : CMB_HISTORY_NEVER;
    cmb_lua_check(
        call, cmb_setup_read(setup, cmb_module_options(call, OPTIONS, cmb_circuit_options, cmb_setup_options),
                             &call->diags));
    cmb_sim_box *box = cmb_module_new_sim(call->L);

    cmb_lua_stake(call, box, abandon_box);
    box->workspace = cmb_workspace_open(setup, &host, &call->diags);
    cmb_module_conclude(call, box->workspace != NULL);
    return 1;
}

static int native_tick(cmb_lua_call *call)
{
    lua_pushinteger(call->L, cmb_module_sim(call)->tick);
    return 1;
}

static int native_facts(cmb_lua_call *call)
{
    const cmb_sim *sim = cmb_module_sim(call);
    const cmb_circuit *circuit = sim->world.circuit;
    lua_State *L = call->L;

    lua_newtable(L);
    cmb_lua_set_string(L, "name", circuit->name);
    cmb_lua_set_string(L, "engine", sim->engine->type->name);
    cmb_lua_set_boolean(L, "has_history", sim->history != NULL);
    cmb_lua_set_integer(L, "earliest_tick", cmb_sim_earliest_tick(sim));
    cmb_lua_set_integer(L, "unit_count", (int64_t)circuit->units.count);
    cmb_lua_set_integer(L, "wire_count", (int64_t)circuit->wires.count);
    if (sim->world.grid.edge != CMB_EDGE_OPEN) {
        cmb_lua_set_integer(L, "width", cmb_world_board(&sim->world).width);
        cmb_lua_set_integer(L, "height", cmb_world_board(&sim->world).height);
    }
    if (cmb_circuit_is_cell(circuit)) {
        cmb_lua_set_integer(L, "period", circuit->cell.period);
        cmb_lua_set_integer(L, "generation", cmb_sim_generation(sim));
    }
    return 1;
}

static int native_run(cmb_lua_call *call)
{
    cmb_sim *sim = cmb_module_sim(call);
    int64_t ticks = cmb_lua_integer(call, 2, "the number of ticks", 0, CMB_LIMIT_TICK - sim->tick);
    cmb_outcome outcome = cmb_sim_run(sim, ticks, &call->diags);

    cmb_module_conclude_run(call, outcome);
    if (outcome != CMB_STOPPED)
        return 0;
    lua_pushstring(call->L, cmb_workspace_stop_message(cmb_module_workspace(call, 1)));
    return 1;
}

static int native_use_engine(cmb_lua_call *call)
{
    cmb_sim *sim = cmb_module_sim(call);
    cmb_setup *setup = cmb_lua_scratch(call, sizeof *setup, release_setup);

    cmb_module_conclude(call,
                        cmb_setup_set(setup, "engine", cmb_lua_string(call, 2, "the engine"), &call->diags) &&
                            cmb_sim_use_engine(sim, setup->engine, &call->diags));
    return 0;
}

static int native_command(cmb_lua_call *call)
{
    cmb_source source = cmb_source_of("command", cmb_lua_string(call, 2, "the command"));

    cmb_module_conclude_run(call,
                            cmb_workspace_command(cmb_module_workspace(call, 1), &source, &call->diags));
    return 0;
}

static int native_select(cmb_lua_call *call)
{
    cmb_lua_check(call, cmb_workspace_select(cmb_module_workspace(call, 1),
                                             cmb_lua_optional_string(call, 2, "the entity"), &call->diags));
    return 0;
}

static int native_parameters(cmb_lua_call *call)
{
    cmb_lua_push_json(
        call->L, cmb_lua_keep_json(call, cmb_parameters_json(&cmb_module_workspace(call, 1)->parameters)));
    return 1;
}

static int native_script(cmb_lua_call *call)
{
    const char *path = cmb_lua_string(call, 2, "the script's path");

    cmb_module_conclude_run(call, cmb_workspace_script(cmb_module_workspace(call, 1), path, &call->diags));
    return 0;
}

static int native_is_command(cmb_lua_call *call)
{
    lua_pushboolean(call->L, cmb_console_is_command(cmb_lua_string(call, 1, "the line")));
    return 1;
}

const cmb_lua_function cmb_module_sim_natives[] = {
    {"option_names", native_option_names},
    {"open", native_open},
    {"close", native_close},
    {"tick", native_tick},
    {"facts", native_facts},
    {"run", native_run},
    {"use_engine", native_use_engine},
    {"command", native_command},
    {"script", native_script},
    {"select", native_select},
    {"parameters", native_parameters},
    {"is_command", native_is_command},
    {0},
};
