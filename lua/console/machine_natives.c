/* Machines' and chests' settings as the keys of their entities, and their state. */
#include "bind/values.h"
#include "console/natives.h"
#include "read/blueprint/leftovers.h"
#include "read/blueprint/machine.h"
#include "run/stimulus.h"
#include "view/machines.h"

static void add_key(json_t *keys, const char *key, json_t *usual)
{
    if (key && !strchr(key, '/') && strcmp(key, "circuit_condition") != 0)
        json_object_set(keys, key, usual);
    json_decref(usual);
}

static json_t *usual_value(const cmb_switch *it)
{
    return it->is_flag ? json_boolean(it->usual) : json_integer(it->usual);
}

static json_t *usual_signal(cmb_circuit *circuit, const cmb_duty_row *row)
{
    if (!row->signal || cmb_duties[row->duty].role == CMB_ROLE_TESTS)
        return json_object();
    return cmb_signal_to_json(&(cmb_behavior_writer){&circuit->signals, cmb_circuit_era(circuit), false},
                              cmb_signal_parse(&circuit->signals, row->signal));
}

static int native_duty_keys(cmb_lua_call *call)
{
    cmb_circuit *circuit = ((cmb_console *)call->context)->sim->world.circuit;
    json_t *keys = cmb_lua_keep_json(call, json_object());
    const cmb_duty_row *condition = NULL;

    CMB_EACH_DUTY_ROW(row, cmb_duty_rows_of(cmb_lua_string(call, 1, "the entity"), circuit->game))
    {
        for (size_t i = 0; i < CMB_COUNT(row->when); i++)
            add_key(keys, row->when[i].key, usual_value(&row->when[i]));
        add_key(keys, row->key, usual_signal(circuit, row));
        condition = row->duty == CMB_DUTY_IF ? row : condition;
    }
    cmb_lua_push_json(call->L, keys);
    lua_pushboolean(call->L, condition != NULL);
    lua_pushstring(call->L, condition ? condition->when[0].key : NULL);
    return 3;
}

static int native_machine_state(cmb_lua_call *call)
{
    cmb_site site = cmb_console_site(call);

    cmb_console_need_engine(call, false);
    cmb_lua_push_json(
        call->L, cmb_lua_keep_json(call, cmb_machine_state_json(((cmb_console *)call->context)->sim, site)));
    return 1;
}

static void keep_keys(cmb_lua_call *call, cmb_unit *unit, const json_t *keys)
{
    cmb_console *console = call->context;

    unit->extra = cmb_extra_of(console->sim->world.circuit, keys);
    cmb_sandbox_charge(console->sandbox, call, unit->extra ? 2 * strlen(unit->extra) : 0);
}

/* The condition in force is the settings' alone, so that changing it at every tick is only an edit. */
static void drop_condition(cmb_lua_call *call, cmb_unit *unit)
{
    json_t *keys = cmb_lua_keep_json(call, json_loads(unit->extra, 0, NULL));

    json_object_del(json_object_get(keys, "control_behavior"), "circuit_condition");
    if (!json_object_size(json_object_get(keys, "control_behavior")))
        json_object_del(keys, "control_behavior");
    keep_keys(call, unit, keys);
}

static bool is_same_json(cmb_lua_call *call, const char *a, const char *b)
{
    return json_equal(cmb_lua_keep_json(call, json_loads(a ? a : "{}", 0, NULL)),
                      cmb_lua_keep_json(call, json_loads(b ? b : "{}", 0, NULL)));
}

static int native_write_machine(cmb_lua_call *call)
{
    cmb_console *console = call->context;
    const cmb_world *world = &console->sim->world;
    cmb_behavior_reader *reader = cmb_console_reader(call);
    cmb_site site = cmb_console_site(call);
    const cmb_unit old = world->circuit->units.items[site.unit];
    bool is_machine = old.settings->kind == CMB_MACHINE;
    cmb_unit unit = old;

    if (!is_machine && old.settings->kind != CMB_CHEST)
        cmb_lua_fail(call, "a %s is not simulated, so it has no settings", old.prototype);
    keep_keys(call, &unit, cmb_lua_to_json(call, 4));
    const char *keys = unit.extra;

    unit.settings =
        cmb_circuit_settings(world->circuit, &(cmb_settings){.kind = is_machine ? CMB_OTHER : CMB_CHEST});
    cmb_unit_to_machine(reader, &unit);
    const char *problem = reader->problem[0] ? reader->problem : cmb_settings_problem(unit.settings);

    if (problem)
        cmb_lua_fail(call, "the game does not allow this: %s", problem);
    if (is_machine && unit.extra && cmb_machine_duty(&unit.settings->machine, CMB_DUTY_IF))
        drop_condition(call, &unit);
    if (is_machine)
        cmb_console_store(call, site, unit.settings);
    else
        unit.extra = keys;
    /* Only settings can differ between the copies on a grid, and a chest has none but its contents. */
    if (!is_same_json(call, unit.extra, old.extra) && (!is_machine || cmb_console_can_build(console)))
        cmb_console_change_unit(call, site.unit)->extra = unit.extra;
    if (!is_machine && unit.settings->kind == CMB_MACHINE)
        cmb_lua_check(call, cmb_console_close_site(console, &call->diags) &&
                                cmb_sim_wake_chests(console->sim, site.unit, &call->diags));
    return 0;
}

const cmb_lua_function cmb_console_machine_natives[] = {
    {"duty_keys", native_duty_keys},
    {"machine_state", native_machine_state},
    {"write_machine", native_write_machine},
    {0},
};
