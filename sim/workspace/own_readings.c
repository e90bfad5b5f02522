#include "workspace/own_readings.h"

#include "circuit/evaluate.h"
#include "read/parameters/game_data.h"
#include "run/stimulus.h"

typedef struct reading_supplier {
    cmb_sim *sim;
    const json_t *data;
    cmb_diags *diags;
    bool must_follow; /* some reading changes as the simulation runs */
} reading_supplier;

/* At `times` their amounts. The recipe may be CMB_SIGNAL_NONE. */
static bool supply(const reading_supplier *s, cmb_site site, cmb_signal recipe, int times, int64_t tick)
{
    cmb_signals *signals = &s->sim->world.circuit->signals;
    const char *name =
        recipe ? cmb_game_data_recipe_of(s->data, cmb_signal_prototype(signals, recipe)) : NULL;
    json_t *part;
    size_t i;

    json_array_foreach (cmb_game_data_get(s->data, "recipe", name, "ingredients"), i, part) {
        double amount = times * json_number_value(json_object_get(part, "amount"));
        cmb_stimulus stimulus = {site.unit, cmb_game_data_signal(signals, part, cmb_signal_quality(recipe)),
                                 (int32_t)CMB_MAX(CMB_MIN(amount, INT32_MAX), 0), false, tick};

        if (!cmb_sim_supply(s->sim, stimulus, site.x, site.y, s->diags))
            return false;
    }
    return true;
}

static bool supply_fixed(reading_supplier *s, cmb_site site, const cmb_settings *settings)
{
    cmb_circuit *circuit = s->sim->world.circuit;
    const char *extra = circuit->units.items[site.unit].extra;

    if (cmb_machine_duty(&settings->machine, CMB_DUTY_RECIPE)) {
        s->must_follow = true;
        return true;
    }
    json_t *keys = extra ? json_loads(extra, 0, NULL) : NULL;
    const char *name = json_string_value(json_object_get(keys, "recipe"));
    unsigned quality =
        cmb_quality_intern(&circuit->signals, json_string_value(json_object_get(keys, "recipe_quality")));
    cmb_signal recipe =
        name ? cmb_signal_intern(&circuit->signals, CMB_TYPE_RECIPE, name, quality) : CMB_SIGNAL_NONE;

    json_decref(keys);
    return supply(s, site, recipe, 1, s->sim->tick);
}

static cmb_signal recipe_in(const cmb_set *state)
{
    CMB_EACH (const cmb_entry, entry, *state) {
        if (cmb_signal_is_named(entry->signal))
            return entry->signal;
    }
    return CMB_SIGNAL_NONE;
}

/* A state is worked out a tick ahead, so that what follows from it shows in the tick in which it does. */
static void next_state(cmb_sim *sim, cmb_site site, const cmb_settings *settings, cmb_set *state)
{
    cmb_evaluator evaluator = {.signals = &sim->world.circuit->signals};
    cmb_set wires[2] = {{0}};

    for (int side = 0; side < 2; side++)
        cmb_sim_port(sim, sim->world.circuit->units.items[site.unit].in[side], site.x, site.y, &wires[side]);
    cmb_evaluate(&evaluator, settings, &(cmb_inputs){{&wires[0], &wires[1]}, .connected = true}, state);
    cmb_set_free(&wires[0]);
    cmb_set_free(&wires[1]);
    cmb_evaluator_free(&evaluator);
}

static bool supply_changed(reading_supplier *s, cmb_site site, const cmb_settings *settings)
{
    cmb_set state = {0};

    if (!cmb_machine_duty(&settings->machine, CMB_DUTY_RECIPE))
        return true;
    cmb_sim_output(s->sim, site, &state);
    cmb_signal present = recipe_in(&state);

    next_state(s->sim, site, settings, &state);
    cmb_signal next = recipe_in(&state);

    cmb_set_free(&state);
    return next == present ||
           (supply(s, site, present, 0, s->sim->tick + 1) && supply(s, site, next, 1, s->sim->tick + 1));
}

/* A pulse of 0 hides the value for a tick, and leaves what the user supplied as it is. */
static bool silence_if_closed(reading_supplier *s, cmb_site site, const cmb_settings *settings)
{
    cmb_signal green = cmb_machine_silenced_signal(&settings->machine);
    cmb_set state = {0};

    if (!green || !cmb_sim_supplied(s->sim, site, green))
        return true;
    next_state(s->sim, site, settings, &state);
    bool is_closed = cmb_set_get(&state, CMB_SIGNAL_ENABLED);

    cmb_set_free(&state);
    return !is_closed || cmb_sim_supply(s->sim, (cmb_stimulus){site.unit, green, 0, true, s->sim->tick + 1},
                                        site.x, site.y, s->diags);
}

static bool note_closable(reading_supplier *s, cmb_site site, const cmb_settings *settings)
{
    (void)site;
    s->must_follow |= cmb_machine_silenced_signal(&settings->machine) != CMB_SIGNAL_NONE;
    return true;
}

/* Calls `visit` for each wired machine that has the reading. */
static bool visit_readers(reading_supplier *s, cmb_duty_id reading,
                          bool (*visit)(reading_supplier *, cmb_site, const cmb_settings *))
{
    const cmb_world *world = &s->sim->world;

    for (uint32_t unit = 0; unit < world->circuit->units.count; unit++) {
        const cmb_unit *it = &world->circuit->units.items[unit];
        bool is_wired_machine = it->settings->kind == CMB_MACHINE && cmb_unit_has_input(it);

        for (int64_t tile = 0; is_wired_machine && tile < world->grid.width * world->grid.height; tile++) {
            cmb_site site = {unit, tile % world->grid.width, tile / world->grid.width};
            const cmb_settings *settings = cmb_world_settings(world, site);

            if (cmb_machine_duty(&settings->machine, reading) && !visit(s, site, settings))
                return false;
        }
    }
    return true;
}

static cmb_outcome follow_recipes(void *game_data, cmb_sim *sim, cmb_diags *diags)
{
    reading_supplier s = {sim, game_data, diags, true};

    return visit_readers(&s, CMB_DUTY_INGREDIENTS, supply_changed) ? CMB_RAN : CMB_FAILED;
}

bool cmb_sim_take_recipes(cmb_sim *sim, json_t *game_data, cmb_diags *diags)
{
    reading_supplier s = {sim, game_data, diags, false};

    if (!visit_readers(&s, CMB_DUTY_INGREDIENTS, supply_fixed))
        return false;
    if (s.must_follow) {
        json_decref(sim->recipes);
        sim->recipes = json_incref(game_data);
    }
    return true;
}

/* Until something is supplied there are no readings, and the engine runs undisturbed. */
static int64_t once_supplied(void *sim, int64_t tick)
{
    return ((const cmb_sim *)sim)->partners ? tick : CMB_NEVER;
}

static cmb_outcome follow_rail_signals(void *context, cmb_sim *sim, cmb_diags *diags)
{
    reading_supplier s = {sim, .diags = diags};

    (void)context;
    return visit_readers(&s, CMB_DUTY_GREEN, silence_if_closed) ? CMB_RAN : CMB_FAILED;
}

void cmb_sim_follow_own_readings(cmb_sim *sim)
{
    if (sim->recipes)
        cmb_sim_add_hook(sim, (cmb_hook){CMB_HOOK_SCRIPT, sim->recipes, NULL, follow_recipes});
    reading_supplier s = {.sim = sim};

    visit_readers(&s, CMB_DUTY_GREEN, note_closable);
    if (s.must_follow)
        cmb_sim_add_hook(sim, (cmb_hook){CMB_HOOK_SCRIPT, sim, once_supplied, follow_rail_signals});
}
