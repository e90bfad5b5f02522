/* Reading the networks on an entity's connectors. Connectors have the game's numbers:
 * 1 and 2 for the red and green input or only one, 3 and 4 for a combinator's output. */
#include "circuit/rewiring.h"
#include "console/natives.h"

enum { NETWORK_BYTES = 100 };

static int connector_argument(cmb_lua_call *call, int index, uint32_t unit)
{
    const cmb_console *console = call->context;
    const cmb_unit *entity = &console->sim->world.circuit->units.items[unit];

    return (int)cmb_lua_integer(call, index, "the connector", 1,
                                cmb_kind_is_combinator(entity->settings->kind) ? 4 : 2);
}

/* The port at that connector, as seen from the site's tile. A merged pole has the wires of its twins too. */
static cmb_port port_argument(cmb_lua_call *call, cmb_site site, int index)
{
    cmb_console *console = call->context;
    const cmb_world *world = &console->sim->world;
    int connector = connector_argument(call, index, site.unit);
    cmb_port port = *cmb_unit_connector(&world->circuit->units.items[site.unit], connector);

    if (port.wire != CMB_NONE || console->site)
        return port;
    const cmb_entities *entities = cmb_console_entities(console);

    for (size_t i = entities->first[site.unit]; port.wire == CMB_NONE && i < entities->first[site.unit + 1];
         i++) {
        cmb_twin twin = entities->twins[i];

        if (!cmb_grid_contains(world->grid, site.x + twin.dx, site.y + twin.dy))
            continue;
        port = *cmb_unit_connector(&world->circuit->units.items[twin.unit], connector);
        port.dx += (int32_t)twin.dx;
        port.dy += (int32_t)twin.dy;
    }
    return port;
}

static int native_network(cmb_lua_call *call)
{
    cmb_console *console = call->context;
    const cmb_world *world = &console->sim->world;
    cmb_site site = cmb_console_site(call);

    cmb_console_need_engine(call, true);
    cmb_port port = port_argument(call, site, 4);

    if (port.wire == CMB_NONE)
        return 0;
    cmb_scope scope = world->circuit->wires.items[port.wire].scope;
    bool wraps = world->grid.edge == CMB_EDGE_WRAP;
    int64_t x = wraps ? cmb_wrap(site.x + port.dx, world->grid.width) : site.x + port.dx;
    int64_t y = wraps ? cmb_wrap(site.y + port.dy, world->grid.height) : site.y + port.dy;
    int64_t key[] = {port.wire, cmb_scope_varies_in_x(scope) ? x : 0, cmb_scope_varies_in_y(scope) ? y : 0};

    if (cmb_index_find(&console->networks, key, sizeof key) == CMB_NONE)
        cmb_sandbox_charge(console->sandbox, call, NETWORK_BYTES);
    lua_pushinteger(call->L, (lua_Integer)cmb_index_add(&console->networks, key, sizeof key) + 1);
    return 1;
}

static int native_connected(cmb_lua_call *call)
{
    cmb_site site = cmb_console_site(call);

    lua_pushboolean(call->L,
                    cmb_console_is_wired(call->context, site.unit, connector_argument(call, 4, site.unit),
                                         port_argument(call, site, 4).wire != CMB_NONE));
    return 1;
}

static void release_set(void *set)
{
    cmb_set_free(set);
}

/* Leaves in call->set the sum of the connectors in arguments 4 and 5, or without any, the output. */
static void read_connectors(cmb_lua_call *call)
{
    cmb_sim *sim = ((cmb_console *)call->context)->sim;
    cmb_site site = cmb_console_site(call);

    cmb_console_need_engine(call, false);
    if (lua_isnoneornil(call->L, 4)) {
        cmb_sim_output(sim, site, &call->set);
        return;
    }
    cmb_sim_port(sim, port_argument(call, site, 4), site.x, site.y, &call->set);
    if (!lua_isnoneornil(call->L, 5)) {
        cmb_set *other = cmb_lua_scratch(call, sizeof *other, release_set);

        cmb_sim_port(sim, port_argument(call, site, 5), site.x, site.y, other);
        cmb_set_add_all(&call->set, other);
    }
}

/* Costs the same however many other signals the wire carries. */
static int32_t value_at_connector(cmb_lua_call *call, int index, cmb_signal signal)
{
    if (lua_isnoneornil(call->L, index))
        return 0;
    cmb_sim *sim = ((cmb_console *)call->context)->sim;
    cmb_site site = cmb_console_site(call);
    cmb_port port = port_argument(call, site, index);
    int32_t value = 0;

    if (port.wire != CMB_NONE)
        cmb_observe_wire_plane(sim->engine, &sim->drivers, port.wire, signal,
                               (cmb_rect){site.x + port.dx, site.y + port.dy, 1, 1}, &value);
    return value;
}

static int native_value(cmb_lua_call *call)
{
    cmb_signal signal = cmb_console_signal(call, 6);

    cmb_console_need_engine(call, false);
    if (lua_isnoneornil(call->L, 4)) {
        read_connectors(call);
        lua_pushinteger(call->L, cmb_set_get(&call->set, signal));
    } else {
        lua_pushinteger(call->L,
                        cmb_add(value_at_connector(call, 4, signal), value_at_connector(call, 5, signal)));
    }
    return 1;
}

static int native_signals(cmb_lua_call *call)
{
    read_connectors(call);
    if (!call->set.count) {
        lua_pushnil(call->L);
        return 1;
    }
    cmb_set_sort_for_display(&call->set, &((cmb_console *)call->context)->sim->world.circuit->signals);
    lua_createtable(call->L, (int)call->set.count, 0);
    for (size_t i = 0; i < call->set.count; i++) {
        lua_createtable(call->L, 0, 2);
        cmb_console_push_signal(call, call->set.items[i].signal);
        lua_setfield(call->L, -2, "signal");
        cmb_lua_set_integer(call->L, "count", call->set.items[i].value);
        lua_rawseti(call->L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

const cmb_lua_function cmb_console_wire_natives[] = {
    {"network", native_network},
    {"connected", native_connected},
    {"value", native_value},
    {"signals", native_signals},
    {0},
};
