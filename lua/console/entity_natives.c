/* What an entity is, and its settings as the game's tables. */
#include <string.h>

#include "base/limits.h"
#include "bind/values.h"
#include "circuit/entity_facts.h"
#include "circuit/rewiring.h"
#include "console/natives.h"
#include "read/blueprint/behavior.h"
#include "read/blueprint/leftovers.h"
#include "read/blueprint/machine.h"
#include "run/stimulus.h"

/* About what the circuit and its engine keep for an edited site or a new signal. */
enum { ENTRY_BYTES = 120 };

static cmb_sim *sim_of(const cmb_lua_call *call)
{
    return ((const cmb_console *)call->context)->sim;
}

static uint32_t unit_argument(cmb_lua_call *call)
{
    return (uint32_t)cmb_lua_integer(call, 1, "the unit", 0,
                                     (int64_t)sim_of(call)->world.circuit->units.count - 1);
}

cmb_site cmb_console_site(cmb_lua_call *call)
{
    cmb_grid grid = sim_of(call)->world.grid;
    int64_t far = grid.edge == CMB_EDGE_OPEN ? CMB_LIMIT_COORDINATE : 0;

    return (cmb_site){unit_argument(call),
                      cmb_lua_integer(call, 2, "the cell's x", -far, far ? far : grid.width - 1),
                      cmb_lua_integer(call, 3, "the cell's y", -far, far ? far : grid.height - 1)};
}

static void release_reader(void *reader)
{
    cmb_behavior_reader_free(reader);
}

cmb_behavior_reader *cmb_console_reader(cmb_lua_call *call)
{
    cmb_behavior_reader *reader = cmb_lua_scratch(call, sizeof *reader, release_reader);

    reader->circuit = sim_of(call)->world.circuit;
    return reader;
}

/* What the circuit keeps for good on a script's behalf counts towards the script's memory. */
typedef struct memory_tally {
    size_t signals, settings, edits;
} memory_tally;

static memory_tally take_tally(const cmb_world *world)
{
    return (memory_tally){world->circuit->signals.index.keys.count, world->circuit->pool.index.keys.count,
                          world->edits.count};
}

static size_t bytes_since(const cmb_index *index, size_t first)
{
    size_t bytes = 0;

    for (size_t i = first; i < index->keys.count; i++)
        bytes += ENTRY_BYTES + 3 * index->keys.items[i].length;
    return bytes;
}

static void charge_since(cmb_lua_call *call, memory_tally before)
{
    const cmb_console *console = call->context;
    const cmb_world *world = &console->sim->world;

    cmb_sandbox_charge(console->sandbox, call,
                       bytes_since(&world->circuit->signals.index, before.signals) +
                           bytes_since(&world->circuit->pool.index, before.settings) +
                           (world->edits.count - before.edits) * ENTRY_BYTES);
}

static const char *signal_field(cmb_lua_call *call, int table, const char *key, const char *what)
{
    if (cmb_lua_raw_field(call->L, table, key) == LUA_TTABLE && strcmp(key, "quality") == 0)
        cmb_lua_raw_field(call->L, -1, "name");
    return cmb_lua_optional_string(call, -1, what);
}

cmb_signal cmb_console_signal(cmb_lua_call *call, int index)
{
    const cmb_world *world = &sim_of(call)->world;
    cmb_signals *signals = &world->circuit->signals;
    memory_tally before = take_tally(world);
    cmb_signal_type type = CMB_TYPE_ITEM;
    cmb_signal signal;

    if (lua_type(call->L, index) == LUA_TSTRING) {
        signal = cmb_signal_parse(signals, cmb_lua_string(call, index, "a signal"));
    } else {
        cmb_lua_expect_table(call, index, "a signal");
        int top = lua_gettop(call->L);
        const char *name = signal_field(call, index, "name", "a signal's name"),
                   *type_name = signal_field(call, index, "type", "a signal's type"),
                   *quality = signal_field(call, index, "quality", "a signal's quality");

        if (type_name && !cmb_signal_type_parse(type_name, &type))
            cmb_lua_fail(call, "the game has no signals of type '%s'", type_name);
        signal = name && *name ? cmb_signal_intern(signals, type, name, cmb_quality_intern(signals, quality))
                               : CMB_SIGNAL_NONE;
        lua_settop(call->L, top);
    }
    charge_since(call, before);
    if (signal == CMB_SIGNAL_NONE)
        cmb_lua_fail(call, "the signal has no name");
    return signal;
}

void cmb_console_push_signal(cmb_lua_call *call, cmb_signal signal)
{
    const cmb_circuit *circuit = sim_of(call)->world.circuit;
    const cmb_prototype *prototype = cmb_signal_prototype(&circuit->signals, signal);

    lua_createtable(call->L, 0, 2);
    cmb_lua_set_string(call->L, "name", prototype->name);
    if (prototype->type != CMB_TYPE_ITEM || cmb_circuit_era(circuit) != CMB_ERA_2_0)
        cmb_lua_set_string(call->L, "type", cmb_signal_type_name(prototype->type));
    if (cmb_signal_quality(signal) != CMB_NORMAL)
        cmb_lua_set_string(call->L, "quality",
                           cmb_quality_name(&circuit->signals, cmb_signal_quality(signal)));
}

static int native_slot(cmb_lua_call *call)
{
    const cmb_signals *signals = &sim_of(call)->world.circuit->signals;
    cmb_signal signal = cmb_console_signal(call, 1);
    int32_t count = cmb_lua_int32(call, 2, "the count");
    const cmb_prototype *prototype = cmb_signal_prototype(signals, signal);

    if (!cmb_signal_is_named(signal))
        cmb_lua_fail(call, "the game does not allow this: a wildcard cannot travel on a wire");
    lua_createtable(call->L, 0, 4);
    cmb_lua_set_string(call->L, "type", cmb_signal_type_name(prototype->type));
    cmb_lua_set_string(call->L, "name", prototype->name);
    cmb_lua_set_string(call->L, "quality", cmb_quality_name(signals, cmb_signal_quality(signal)));
    cmb_lua_set_integer(call->L, "count", count);
    lua_pushinteger(call->L, prototype->stack_size);
    return 2;
}

static int native_describe(cmb_lua_call *call)
{
    const cmb_circuit *circuit = sim_of(call)->world.circuit;
    const cmb_unit *unit = &circuit->units.items[unit_argument(call)];
    cmb_entity_facts facts = cmb_unit_facts(circuit, unit);
    lua_State *L = call->L;

    lua_newtable(L);
    cmb_lua_set_integer(L, "id", unit->id);
    cmb_lua_set_string(L, "kind", cmb_kind_name(unit->settings->kind));
    cmb_lua_set_string(L, "prototype", unit->prototype);
    cmb_lua_set_string(L, "type", facts.type);
    cmb_lua_set_string(L, "name", unit->name);
    cmb_lua_set_string(L, "description", unit->description);
    cmb_lua_set_string(L, "quality", cmb_quality_name(&circuit->signals, unit->quality));
    cmb_lua_set_integer(L, "direction",
                        cmb_circuit_era(circuit) == CMB_ERA_2_0 ? unit->direction : unit->direction / 2);
    cmb_lua_set_boolean(L, "destroyed", cmb_unit_is_destroyed(unit));
    cmb_lua_set_boolean(L, "placed", unit->placed);
    cmb_lua_set_boolean(L, "combinator", cmb_kind_is_combinator(unit->settings->kind));
    cmb_lua_set_number(L, "half_width", facts.collision.x);
    cmb_lua_set_number(L, "half_height", facts.collision.y);
    return 1;
}

static int native_locate(cmb_lua_call *call)
{
    cmb_site site = cmb_console_site(call);
    cmb_point position = cmb_world_position(&sim_of(call)->world, site);

    lua_pushinteger(call->L, (lua_Integer)cmb_world_entity_id(&sim_of(call)->world, site));
    lua_pushnumber(call->L, position.x);
    lua_pushnumber(call->L, position.y);
    return 3;
}

static json_t *settings_to_json(const cmb_behavior_writer *writer, const cmb_settings *settings)
{
    if (cmb_kind_has(settings->kind, CMB_DRIVES))
        return cmb_parameters_to_json(writer, settings);
    json_t *entity = json_object();
    cmb_settings_to_json(writer, settings, entity);
    return entity;
}

static int native_read(cmb_lua_call *call)
{
    const cmb_world *world = &sim_of(call)->world;
    const cmb_settings *settings = cmb_world_unheld_settings(world, cmb_console_site(call));
    int64_t version = cmb_lua_integer(call, 4, "the version", 0, INT32_MAX);
    cmb_era form = version < 16 ? CMB_ERA_0_12 : version < 102 ? CMB_ERA_1_1 : CMB_ERA_2_0;

    /* A script that writes back what it read must lose nothing. */
    if (form != CMB_ERA_2_0 && !cmb_settings_fit_form(settings, CMB_ERA_1_1))
        form = CMB_ERA_2_0;
    cmb_behavior_writer writer = {&world->circuit->signals, form, true};
    cmb_lua_push_json(call->L, cmb_lua_keep_json(call, settings_to_json(&writer, settings)));
    return 1;
}

static cmb_settings settings_from_json(cmb_behavior_reader *reader, const cmb_settings *old, json_t *table)
{
    if (!cmb_kind_has(old->kind, CMB_DRIVES))
        return *cmb_settings_from_json(reader, old->kind, table);
    cmb_settings settings = cmb_parameters_from_json(reader, old->kind, table);

    /* The table's shape is the script's habit, and does not change which game's rules apply. */
    if (old->kind == CMB_DECIDER)
        settings.decider.era = cmb_settings_fit_form(&settings, CMB_ERA_1_1) ? old->decider.era : CMB_ERA_2_0;
    return settings;
}

/* The settings in argument 4, which live as long as the call. Illegal ones are an error. */
static cmb_settings settings_argument(cmb_lua_call *call, const cmb_settings *old)
{
    cmb_behavior_reader *reader = cmb_console_reader(call);
    memory_tally before = take_tally(&sim_of(call)->world);

    cmb_lua_expect_table(call, 4, "the parameters");
    cmb_settings settings = settings_from_json(reader, old, cmb_lua_to_json(call, 4));
    const char *problem = cmb_settings_problem(&settings);

    charge_since(call, before);
    if (reader->problem[0])
        cmb_lua_fail(call, "%s", reader->problem);
    if (problem)
        cmb_lua_fail(call, "the game does not allow this: %s", problem);
    return settings;
}

static int native_check(cmb_lua_call *call)
{
    const cmb_world *world = &sim_of(call)->world;
    cmb_settings settings = settings_argument(call, cmb_world_unheld_settings(world, cmb_console_site(call)));
    cmb_behavior_writer writer = {&world->circuit->signals, CMB_ERA_2_0, true};

    cmb_lua_push_json(call->L, cmb_lua_keep_json(call, settings_to_json(&writer, &settings)));
    return 1;
}

void cmb_console_store(cmb_lua_call *call, cmb_site site, const cmb_settings *settings)
{
    cmb_sim *sim = sim_of(call);
    memory_tally before = take_tally(&sim->world);

    settings = cmb_circuit_settings(sim->world.circuit, settings);
    if (cmb_console_is_new(call->context, site.unit) && !cmb_kind_has(settings->kind, CMB_MOMENTARY)) {
        sim->world.circuit->units.items[site.unit].settings = settings;
    } else if (settings != cmb_world_unheld_settings(&sim->world, site)) {
        cmb_console_need_engine(call, false);
        cmb_sim_edit(sim, site, settings);
    }
    charge_since(call, before);
}

static int native_write(cmb_lua_call *call)
{
    const cmb_world *world = &sim_of(call)->world;
    cmb_site site = cmb_console_site(call);

    /* A draft may outlive its entity. */
    if (cmb_unit_is_destroyed(&world->circuit->units.items[site.unit]))
        return 0;
    cmb_settings settings = settings_argument(call, cmb_world_unheld_settings(world, site));

    cmb_console_store(call, site, &settings);
    return 0;
}

/* As in the game, entities of different sorts take nothing from each other, and a chest keeps its contents.
 */
static int native_copy(cmb_lua_call *call)
{
    const cmb_world *world = &sim_of(call)->world;
    cmb_site site = cmb_console_site(call);

    lua_rotate(call->L, 1, 3);
    const cmb_settings *settings = cmb_world_unheld_settings(world, cmb_console_site(call));

    if (settings->kind == cmb_world_unheld_settings(world, site)->kind && settings->kind != CMB_CHEST &&
        settings->kind != CMB_MACHINE)
        cmb_console_store(call, site, settings);
    return 0;
}

static int native_read_entity(cmb_lua_call *call)
{
    const cmb_world *world = &sim_of(call)->world;
    cmb_site site = cmb_console_site(call);
    const cmb_settings *settings = cmb_world_unheld_settings(world, site);
    const char *extra = world->circuit->units.items[site.unit].extra;
    bool is_old =
        cmb_circuit_era(world->circuit) != CMB_ERA_2_0 && cmb_settings_fit_form(settings, CMB_ERA_1_1);
    json_t *entity = cmb_lua_keep_json(call, json_object());

    cmb_settings_to_json(
        &(cmb_behavior_writer){&world->circuit->signals, is_old ? CMB_ERA_1_1 : CMB_ERA_2_0, false}, settings,
        entity);
    cmb_json_restore(entity, cmb_lua_keep_json(call, json_loads(extra ? extra : "{}", 0, NULL)));
    if (settings->kind == CMB_MACHINE)
        cmb_machine_to_json(world->circuit, &settings->machine, entity);
    cmb_lua_push_json(call->L, entity);
    return 1;
}

static int native_source(cmb_lua_call *call)
{
    cmb_site site = cmb_console_site(call);

    cmb_lua_check(call, cmb_console_close_site(call->context, &call->diags) &&
                            cmb_sim_find_source(sim_of(call), &site, &call->diags));
    lua_pushinteger(call->L, site.unit);
    return 1;
}

static int native_shown(cmb_lua_call *call)
{
    cmb_site site = cmb_console_site(call);
    cmb_sim *sim = sim_of(call);

    cmb_console_need_engine(call, false);
    lua_pushinteger(call->L, cmb_sim_shown(sim, site));
    bool is_lamp = sim->world.circuit->units.items[site.unit].settings->kind == CMB_LAMP;
    uint32_t color = is_lamp ? cmb_sim_lamp_color(sim, site) : CMB_NONE;

    if (color == CMB_NONE)
        return 1;
    lua_pushinteger(call->L, color);
    return 2;
}

const cmb_lua_function cmb_console_entity_natives[] = {
    {"slot", native_slot},
    {"describe", native_describe},
    {"locate", native_locate},
    {"read", native_read},
    {"check", native_check},
    {"write", native_write},
    {"source", native_source},
    {"shown", native_shown},
    {"copy", native_copy},
    {"read_entity", native_read_entity},
    {0},
};
