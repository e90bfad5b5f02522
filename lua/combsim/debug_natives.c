/* The debugger: time travel, why, timing tables, waveforms, differences and snapshots. */
#include "base/limits.h"
#include "combsim/natives.h"
#include "debug/diff.h"
#include "read/netlist.h"
#include "run/history.h"
#include "run/snapshot.h"
#include "view/waveforms.h"
#include "view/why.h"

static int native_keep_history(cmb_lua_call *call)
{
    int64_t megabytes = lua_isnoneornil(call->L, 2) ? 0 : cmb_lua_integer(call, 2, "history", 1, 1 << 20);

    cmb_sim_keep_history(cmb_module_sim(call), (size_t)megabytes << 20);
    return 0;
}

static int native_earliest_tick(cmb_lua_call *call)
{
    lua_pushinteger(call->L, cmb_sim_earliest_tick(cmb_module_sim(call)));
    return 1;
}

static int64_t tick_argument(cmb_lua_call *call, int index)
{
    return cmb_lua_integer(call, index, "the tick", -CMB_LIMIT_TICK, CMB_LIMIT_TICK);
}

static int native_go_to(cmb_lua_call *call)
{
    cmb_module_conclude(call, cmb_sim_go_to(cmb_module_sim(call), tick_argument(call, 2), &call->diags));
    return 0;
}

static int native_save(cmb_lua_call *call)
{
    cmb_module_conclude(
        call, cmb_snapshot_save(cmb_module_sim(call), cmb_lua_string(call, 2, "the path"), &call->diags));
    return 0;
}

static void release_why(void *why)
{
    free(((cmb_why *)why)->items);
}

static void release_graph(void *graph)
{
    cmb_graph_free(graph);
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
    enum { SIGNAL = 5, OPTIONS, DEEPEST = 200 };
    cmb_sim *sim = cmb_module_sim(call);
    cmb_wire_at at = cmb_module_wire(call, sim, 2);
    cmb_probe probe = {at.wire, at.x, at.y,
                       lua_isnoneornil(call->L, SIGNAL) ? CMB_SIGNAL_NONE
                                                        : cmb_module_signal(call, sim, SIGNAL)};
    int depth = (int)cmb_module_integer_option(call, OPTIONS, "depth", 1, DEEPEST, 0);
    const char *path = cmb_module_string_option(call, OPTIONS, "draw");
    cmb_why *why = cmb_lua_scratch(call, sizeof *why, release_why);

    cmb_module_conclude(call, cmb_why_explain(why, sim, probe, depth, &call->diags));
    if (path) {
        cmb_graph *graph = cmb_lua_scratch(call, sizeof *graph, release_graph);

        cmb_why_draw(graph, why, &sim->world);
        cmb_module_conclude(call, cmb_graph_write(graph, path, &call->diags));
    }
    push_why(call, sim->world.circuit, why);
    cmb_why_put_text(&call->text, why, &sim->world);
    return 1 + cmb_lua_push_text(call);
}

static void release_probes(void *probes)
{
    free(((cmb_probes *)probes)->items);
}

/* A list whose items are {wire, x, y}, or text as for --probe. */
static cmb_probes *probes_argument(cmb_lua_call *call, const cmb_sim *sim, int index)
{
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
        cmb_wire_at at = cmb_module_wire(call, sim, top + 2);
        CMB_PUSH(*probes, (cmb_probe){at.wire, at.x, at.y, CMB_SIGNAL_NONE});
    }
    return probes;
}

static const cmb_probes *probes_or_all(cmb_lua_call *call, const cmb_sim *sim, int index)
{
    cmb_probes *probes = probes_argument(call, sim, index);

    if (!probes->count)
        cmb_lua_check(call, cmb_probes_add_all(probes, &sim->world, &call->diags));
    return probes;
}

/* A second look at some ticks, which recordings must not see. */
typedef struct review {
    cmb_sim *sim;
    cmb_hook *observers;
    size_t observer_count;
    cmb_timing_table *table;
} review;

static void end_review(void *object)
{
    review *self = object;

    cmb_timing_table_free(self->table);
    for (size_t i = 0; i < self->observer_count; i++)
        cmb_sim_add_hook(self->sim, self->observers[i]); /* into the room that it left */
}

static review *begin_review(cmb_lua_call *call, cmb_sim *sim)
{
    review *self = cmb_lua_scratch(call, sizeof *self, end_review);

    self->sim = sim;
    self->observers = cmb_arena_alloc(&call->arena, sim->hooks.count, sizeof *self->observers);
    CMB_EACH (const cmb_hook, hook, sim->hooks) {
        if (hook->kind != CMB_HOOK_SCRIPT)
            self->observers[self->observer_count++] = *hook;
    }
    for (size_t i = 0; i < self->observer_count; i++)
        cmb_sim_remove_hooks(sim, self->observers[i].context);
    return self;
}

static int native_timing(cmb_lua_call *call)
{
    enum { MOST_ROWS = 10000 };
    cmb_sim *sim = cmb_module_sim(call);
    const cmb_probes *probes = probes_or_all(call, sim, 2);
    int64_t present = sim->tick, from = tick_argument(call, 3),
            to = cmb_lua_integer(call, 4, "to", from, CMB_LIMIT_TICK);
    review *self = begin_review(call, sim);
    cmb_outcome outcome = CMB_RAN;

    cmb_lua_check(call, cmb_sim_go_to(sim, from, &call->diags));
    self->table = cmb_timing_table_start(sim, probes, (size_t)CMB_MIN(to - from + 1, MOST_ROWS));
    while (outcome <= CMB_STOPPED && sim->tick < to)
        outcome = cmb_sim_run(sim, to - sim->tick, &call->diags);
    cmb_timing_table_put(&call->text, self->table);
    cmb_lua_push_text(call);
    bool returned = cmb_sim_go_to(sim, present, &call->diags);
    cmb_module_conclude_run(call, returned ? outcome : CMB_FAILED);
    return 1;
}

static bool finish_vcd(void **vcd, cmb_diags *diags)
{
    cmb_vcd *finished = *vcd;

    *vcd = NULL;
    return cmb_vcd_finish(finished, diags);
}

static void release_vcd(void *vcd)
{
    cmb_vcd_discard(vcd);
}

static int native_vcd(cmb_lua_call *call)
{
    cmb_sim *sim = cmb_module_sim(call);
    const char *path = cmb_lua_string(call, 2, "the path");
    const cmb_probes *probes = probes_or_all(call, sim, 3);
    cmb_attachment *attachment = cmb_module_attach(call, finish_vcd, release_vcd);

    attachment->object = cmb_vcd_start(sim, probes, path, &call->diags);
    cmb_module_conclude(call, attachment->object != NULL);
    return 1;
}

static int native_diff(cmb_lua_call *call)
{
    cmb_sim *sims[] = {cmb_module_sim_box(call, 1)->sim, cmb_module_sim_box(call, 2)->sim};
    int64_t ticks = cmb_lua_integer(call, 3, "ticks", 0, CMB_LIMIT_TICK);
    lua_State *L = call->L;
    cmb_difference difference;

    if (sims[0] == sims[1])
        cmb_lua_fail(call, "a simulation cannot be compared with itself");
    cmb_module_conclude(call,
                        cmb_diff(sims, ticks, probes_argument(call, sims[0], 4), &difference, &call->diags));
    if (!difference.found)
        return 0;
    const cmb_circuit *circuit = sims[0]->world.circuit;
    cmb_probe where = difference.where[0];

    lua_newtable(L);
    cmb_lua_set_integer(L, "tick", sims[0]->tick);
    cmb_lua_set_integer(L, "x", where.x);
    cmb_lua_set_integer(L, "y", where.y);
    cmb_lua_set_integer(L, "first", difference.values[0]);
    cmb_lua_set_integer(L, "second", difference.values[1]);
    cmb_wire_put_name(&call->text, circuit, where.wire);
    set_text(call, "wire");
    cmb_netlist_put_signal(&call->text, &circuit->signals, where.signal);
    set_text(call, "signal");
    cmb_difference_put_text(&call->text, &difference, sims, (const char *const[]){"the first", "the second"});
    set_text(call, "description");
    return 1;
}

const cmb_lua_function cmb_module_debug_natives[] = {
    {"keep_history", native_keep_history},
    {"earliest_tick", native_earliest_tick},
    {"go_to", native_go_to},
    {"save", native_save},
    {"why", native_why},
    {"timing", native_timing},
    {"vcd", native_vcd},
    {"diff", native_diff},
    {0},
};
