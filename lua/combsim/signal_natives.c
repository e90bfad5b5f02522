/* Wires and units: finding, reading, driving and editing them. */
#include "base/limits.h"
#include "bind/values.h"
#include "check/ports.h"
#include "circuit/rewiring.h"
#include "circuit/signal_lookup.h"
#include "circuit/wiring.h"
#include "combsim/natives.h"
#include "read/netlist.h"
#include "view/machines.h"

/* The unit in the three arguments from `index` on. */
static cmb_site site_argument(cmb_lua_call *call, const cmb_sim *sim, int index)
{
    cmb_site site = {
        (uint32_t)cmb_lua_integer(call, index, "the unit", 0, (int64_t)sim->world.circuit->units.count - 1),
        cmb_module_coordinate(call, index + 1, "the cell's x"),
        cmb_module_coordinate(call, index + 2, "the cell's y")};

    cmb_lua_check(call, cmb_workspace_check_area(cmb_module_workspace(call, 1),
                                                 (cmb_rect){site.x, site.y, 1, 1}, &call->diags));
    return site;
}

cmb_probe cmb_module_wire(cmb_lua_call *call, int index)
{
    uint32_t wire = (uint32_t)cmb_lua_integer(call, index, "the wire", 0, UINT32_MAX);

    if (!cmb_circuit_has_wire(cmb_module_workspace(call, 1)->circuit, wire))
        cmb_lua_fail(call, "the wire is not in the circuit at this tick");
    return (cmb_probe){wire, cmb_module_coordinate(call, index + 1, "the cell's x"),
                       cmb_module_coordinate(call, index + 2, "the cell's y"), CMB_SIGNAL_NONE};
}

cmb_signal cmb_module_signal(cmb_lua_call *call, cmb_sim *sim, int index)
{
    cmb_signal signal = cmb_signal_or_state(&sim->world.circuit->signals,
                                            cmb_lua_string(call, index, "a signal's name"), &call->diags);

    cmb_lua_check(call, signal != CMB_SIGNAL_NONE);
    return signal;
}

static void push_signal_name(cmb_lua_call *call, const cmb_sim *sim, cmb_signal signal)
{
    cmb_netlist_put_signal(&call->text, &sim->world.circuit->signals, signal);
    cmb_lua_push_text(call);
}

static int native_signal_name(cmb_lua_call *call)
{
    cmb_sim *sim = cmb_module_sim(call);

    push_signal_name(call, sim, cmb_module_signal(call, sim, 2));
    return 1;
}

/* Pushes call->set as values by name, or only the value of the signal at `index`, if there is one. */
static int push_set(cmb_lua_call *call, cmb_sim *sim, int index)
{
    if (!lua_isnoneornil(call->L, index)) {
        lua_pushinteger(call->L, cmb_set_get(&call->set, cmb_module_signal(call, sim, index)));
        return 1;
    }
    lua_createtable(call->L, 0, (int)call->set.count);
    CMB_EACH (const cmb_entry, entry, call->set) {
        push_signal_name(call, sim, entry->signal);
        lua_pushinteger(call->L, entry->value);
        lua_rawset(call->L, -3);
    }
    return 1;
}

static int native_wire_name(cmb_lua_call *call)
{
    const cmb_sim *sim = cmb_module_sim(call);

    cmb_wire_put_name(&call->text, sim->world.circuit, cmb_module_wire(call, 2).wire);
    return cmb_lua_push_text(call);
}

static int native_find_wire(cmb_lua_call *call)
{
    const cmb_sim *sim = cmb_module_sim(call);
    cmb_probe probe;

    cmb_lua_check(
        call, cmb_probe_parse(&sim->world, cmb_lua_string(call, 2, "the wire's name"), &probe, &call->diags));
    lua_pushinteger(call->L, probe.wire);
    lua_pushinteger(call->L, probe.x);
    lua_pushinteger(call->L, probe.y);
    if (!probe.signal)
        return 3;
    push_signal_name(call, sim, probe.signal);
    return 4;
}

static int native_read(cmb_lua_call *call)
{
    cmb_sim *sim = cmb_module_sim(call);
    cmb_probe at = cmb_module_wire(call, 2);

    cmb_sim_wire(sim, at.wire, at.x, at.y, &call->set);
    return push_set(call, sim, 5);
}

static int native_describe(cmb_lua_call *call)
{
    const cmb_sim *sim = cmb_module_sim(call);
    cmb_site site = site_argument(call, sim, 2);
    const cmb_unit *unit = &sim->world.circuit->units.items[site.unit];

    lua_newtable(call->L);
    cmb_unit_put_name(&call->text, unit);
    cmb_lua_set_string(call->L, "name", cmb_text_string(&call->text));
    cmb_lua_set_string(call->L, "kind",
                       cmb_unit_is_destroyed(unit) ? "destroyed" : cmb_kind_name(unit->settings->kind));
    cmb_lua_set_integer(call->L, "id", (int64_t)cmb_world_entity_id(&sim->world, site));
    return 1;
}

static int native_output(cmb_lua_call *call)
{
    cmb_sim *sim = cmb_module_sim(call);

    cmb_sim_emitted(sim, site_argument(call, sim, 2), &call->set);
    return push_set(call, sim, 5);
}

static int native_shown(cmb_lua_call *call)
{
    cmb_sim *sim = cmb_module_sim(call);
    cmb_site site = site_argument(call, sim, 2);
    cmb_kind kind = sim->world.circuit->units.items[site.unit].settings->kind;

    if (!cmb_kind_has(kind, CMB_SHOWS))
        cmb_lua_fail(call, "only a lamp or a display panel can be lit, and a machine enabled, not a %s",
                     cmb_kind_name(kind));
    lua_pushinteger(call->L, cmb_sim_shown(sim, site));
    return 1;
}

static int native_port(cmb_lua_call *call)
{
    const cmb_sim *sim = cmb_module_sim(call);
    cmb_site site = site_argument(call, sim, 2);
    const cmb_unit *unit = &sim->world.circuit->units.items[site.unit];
    int64_t connector = cmb_lua_integer(call, 5, "the connector", 1, 4) - 1;
    cmb_port port = connector < 2 || unit->settings->kind == CMB_MACHINE
                        ? *cmb_unit_main_port(unit, (int)connector % 2)
                        : unit->out[connector - 2];

    if (port.wire == CMB_NONE)
        return 0;
    lua_pushinteger(call->L, port.wire);
    lua_pushinteger(call->L, site.x + port.dx);
    lua_pushinteger(call->L, site.y + port.dy);
    return 3;
}

static int native_formula(cmb_lua_call *call)
{
    const cmb_sim *sim = cmb_module_sim(call);
    const cmb_circuit *circuit = sim->world.circuit;
    cmb_site site = site_argument(call, sim, 2);

    cmb_netlist_put_formula(&call->text, circuit, &circuit->units.items[site.unit],
                            cmb_world_unheld_settings(&sim->world, site));
    return cmb_lua_push_text(call);
}

static int native_edit(cmb_lua_call *call)
{
    cmb_workspace *workspace = cmb_module_workspace(call, 1);

    cmb_module_conclude(call, cmb_workspace_edit(workspace, site_argument(call, workspace->sim, 2),
                                                 cmb_lua_string(call, 5, "the formula"), &call->diags));
    return 0;
}

static int native_press(cmb_lua_call *call)
{
    cmb_workspace *workspace = cmb_module_workspace(call, 1);
    int64_t tick = cmb_lua_integer(call, 5, "the tick", workspace->sim->tick, CMB_LIMIT_TICK);

    cmb_lua_check(call,
                  cmb_workspace_press(workspace, site_argument(call, workspace->sim, 2), tick, &call->diags));
    return 0;
}

/* Keeps the zeros. */
static void read_values(cmb_lua_call *call, cmb_sim *sim, int table)
{
    cmb_lua_expect_table(call, table, "the signals");
    for (lua_pushnil(call->L); lua_next(call->L, table); lua_pop(call->L, 1)) {
        cmb_signal signal = cmb_signal_lookup(&sim->world.circuit->signals,
                                              cmb_lua_string(call, -2, "a signal's name"), &call->diags);

        cmb_lua_check(call, signal != CMB_SIGNAL_NONE);
        int64_t value = cmb_lua_integer(call, -1, "a signal's value", INT32_MIN, UINT32_MAX);

        CMB_PUSH(call->set, (cmb_entry){signal, (int32_t)(uint32_t)value});
    }
}

/* Nothing is supplied unless all can be. */
static int native_supply(cmb_lua_call *call)
{
    cmb_sim *sim = cmb_module_sim(call);
    cmb_site site = site_argument(call, sim, 2);
    int64_t tick = cmb_lua_integer(call, 6, "the tick", sim->tick, CMB_LIMIT_TICK);

    read_values(call, sim, 5);
    for (int for_real = 0; for_real < 2; for_real++) {
        CMB_EACH (const cmb_entry, entry, call->set) {
            cmb_stimulus it = {site.unit, entry->signal, entry->value, lua_toboolean(call->L, 7), tick};

            cmb_lua_check(call, for_real ? cmb_sim_supply(sim, it, site.x, site.y, &call->diags)
                                         : cmb_unit_takes(sim->world.circuit,
                                                          cmb_world_unheld_settings(&sim->world, site), &it,
                                                          &call->diags));
        }
    }
    return 0;
}

static int native_state(cmb_lua_call *call)
{
    cmb_sim *sim = cmb_module_sim(call);

    cmb_lua_push_json(call->L,
                      cmb_lua_keep_json(call, cmb_machine_state_json(sim, site_argument(call, sim, 2))));
    return 1;
}

static int native_ports(cmb_lua_call *call)
{
    cmb_circuit *circuit = cmb_edited_circuit(&cmb_module_sim(call)->world);
    json_t *ports = cmb_ports_json(circuit);

    cmb_circuit_free(circuit);
    cmb_lua_push_json(call->L, cmb_lua_keep_json(call, ports));
    return 1;
}

static int native_drive(cmb_lua_call *call)
{
    cmb_workspace *workspace = cmb_module_workspace(call, 1);

    read_values(call, workspace->sim, 5);
    cmb_set_normalize(&call->set);
    cmb_module_conclude(call,
                        cmb_workspace_drive(workspace, cmb_module_wire(call, 2), &call->set, &call->diags));
    return 0;
}

const cmb_lua_function cmb_module_signal_natives[] = {
    {"signal_name", native_signal_name},
    {"wire_name", native_wire_name},
    {"find_wire", native_find_wire},
    {"read", native_read},
    {"describe", native_describe},
    {"output", native_output},
    {"shown", native_shown},
    {"port", native_port},
    {"formula", native_formula},
    {"edit", native_edit},
    {"press", native_press},
    {"supply", native_supply},
    {"state", native_state},
    {"ports", native_ports},
    {"drive", native_drive},
    {0},
};
