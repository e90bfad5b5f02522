/* The debugger: time travel, why, timing tables and differences. */
#include "base/limits.h"
#include "combsim/natives.h"
#include "debug/diff.h"
#include "read/netlist.h"

static int64_t tick_argument(cmb_lua_call *call, int index)
{
    return cmb_lua_integer(call, index, "the tick", -CMB_LIMIT_TICK, CMB_LIMIT_TICK);
}

static int native_go_to(cmb_lua_call *call)
{
    cmb_module_conclude(call, cmb_sim_go_to(cmb_module_sim(call), tick_argument(call, 2), &call->diags));
    return 0;
}

static void release_why(void *why)
{
    free(((cmb_why *)why)->items);
}

static void set_text(cmb_lua_call *call, const char *name)
{
    cmb_lua_push_text(call);
    lua_setfield(call->L, -2, name);
}

static void push_why_node(cmb_lua_call *call, const cmb_circuit *circuit, const cmb_why_node *node)
{
    lua_State *L = call->L;

    lua_newtable(L);
    if (node->is_unit)
        cmb_unit_put_name(&call->text, &circuit->units.items[node->site.unit]);
    else
        cmb_wire_put_name(&call->text, circuit, node->probe.wire);
    set_text(call, node->is_unit ? "unit" : "wire");
    if (node->probe.signal != CMB_SIGNAL_NONE) {
        cmb_netlist_put_signal(&call->text, &circuit->signals, node->probe.signal);
        set_text(call, "signal");
    }
    cmb_lua_set_integer(L, "x", node->is_unit ? node->site.x : node->probe.x);
    cmb_lua_set_integer(L, "y", node->is_unit ? node->site.y : node->probe.y);
    cmb_lua_set_integer(L, "value", node->value);
    cmb_lua_set_integer(L, "tick", node->tick);
}

/* Pushes a table whose items are the roots. Each node has its children as its items. */
static void push_why(cmb_lua_call *call, const cmb_circuit *circuit, const cmb_why *why)
{
    lua_State *L = call->L;

    lua_newtable(L);
    lua_newtable(L); /* every node, by number */
    for (size_t i = 0; i < why->count; i++) {
        push_why_node(call, circuit, &why->items[i]);
        lua_rawseti(L, -2, (lua_Integer)i);
    }
    for (size_t parent = 0; parent <= why->count && why->count; parent++) {
        bool is_top = parent == why->count;
        lua_Integer children = 0;

        if (is_top)
            lua_pushvalue(L, -2);
        else
            lua_rawgeti(L, -1, (lua_Integer)parent);
        for (uint32_t child = is_top ? 0 : why->items[parent].first_child; child != CMB_NONE;
             child = why->items[child].next_sibling) {
            lua_rawgeti(L, -2, child);
            lua_rawseti(L, -2, ++children);
        }
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

static int native_why(cmb_lua_call *call)
{
    enum { SIGNAL = 5, OPTIONS };
    cmb_workspace *workspace = cmb_module_workspace(call, 1);
    const cmb_options *options = cmb_module_options(call, OPTIONS, cmb_why_options, NULL);
    cmb_why *why = cmb_lua_scratch(call, sizeof *why, release_why);
    cmb_probe probe = cmb_module_wire(call, 2);

    if (!lua_isnoneornil(call->L, SIGNAL))
        probe.signal = cmb_module_signal(call, workspace->sim, SIGNAL);
    cmb_module_conclude(call, cmb_workspace_why(workspace, probe, options, why, &call->text, &call->diags));
    cmb_lua_push_text(call);
    push_why(call, workspace->circuit, why);
    lua_insert(call->L, -2);
    return 2;
}

static void release_probes(void *probes)
{
    free(((cmb_probes *)probes)->items);
}

const cmb_probes *cmb_module_probes(cmb_lua_call *call, int index)
{
    const cmb_sim *sim = cmb_module_sim(call);
    cmb_probes *probes = cmb_lua_scratch(call, sizeof *probes, release_probes);
    lua_State *L = call->L;
    int top = lua_gettop(L);

    cmb_lua_expect_table(call, index, "the wires");
    for (int i = 1; lua_rawgeti(L, index, i) != LUA_TNIL; i++, lua_settop(L, top)) {
        if (!lua_istable(L, -1)) {
            cmb_lua_check(
                call, cmb_probes_add(probes, &sim->world, cmb_lua_string(call, -1, "a wire"), &call->diags));
            continue;
        }
        for (int field = 1; field <= 3; field++)
            lua_rawgeti(L, top + 1, field);
        CMB_PUSH(*probes, cmb_module_wire(call, top + 2));
    }
    return probes;
}

static int native_timing(cmb_lua_call *call)
{
    int64_t from = tick_argument(call, 3), to = cmb_lua_integer(call, 4, "to", from, CMB_LIMIT_TICK);
    const char *path = cmb_lua_optional_string(call, 5, "output");

    cmb_module_conclude(call, cmb_workspace_timing(cmb_module_workspace(call, 1), cmb_module_probes(call, 2),
                                                   from, to, &call->text, path, &call->diags));
    return cmb_lua_push_text(call);
}

static int native_diff(cmb_lua_call *call)
{
    cmb_sim *sims[] = {cmb_module_workspace(call, 1)->sim, cmb_module_workspace(call, 2)->sim};
    int64_t ticks =
        lua_isnil(call->L, 3) ? CMB_COMPARED_TICKS : cmb_lua_integer(call, 3, "ticks", 0, CMB_LIMIT_TICK);
    lua_State *L = call->L;
    cmb_difference difference;

    if (sims[0] == sims[1])
        cmb_lua_fail(call, "a simulation cannot be compared with itself");
    cmb_module_conclude(call, cmb_diff(sims, ticks, cmb_module_probes(call, 4), lua_toboolean(L, 5),
                                       &difference, &call->diags));
    cmb_difference_put_text(&call->text, &difference, sims, (const char *const[]){"the first", "the second"});
    if (!difference.found) {
        lua_pushnil(L);
        return 1 + cmb_lua_push_text(call);
    }
    const cmb_circuit *circuit = sims[0]->world.circuit;
    cmb_probe where = difference.where[0];

    lua_newtable(L);
    cmb_lua_set_integer(L, "tick", sims[0]->tick);
    cmb_lua_set_integer(L, "x", where.x);
    cmb_lua_set_integer(L, "y", where.y);
    cmb_lua_set_integer(L, "first", difference.values[0]);
    cmb_lua_set_integer(L, "second", difference.values[1]);
    set_text(call, "description");
    if (difference.has_cause) {
        int side = difference.cause.unit[0] == CMB_NONE;

        cmb_unit_put_name(&call->text, &sims[side]->world.circuit->units.items[difference.cause.unit[side]]);
        set_text(call, "unit");
    }
    if (where.signal) {
        cmb_wire_put_name(&call->text, circuit, where.wire);
        set_text(call, "wire");
        cmb_netlist_put_signal(&call->text, &circuit->signals, where.signal);
        set_text(call, "signal");
    }
    return 1;
}

const cmb_lua_function cmb_module_debug_natives[] = {
    {"go_to", native_go_to}, {"why", native_why}, {"timing", native_timing}, {"diff", native_diff}, {0},
};
