#include "workspace/recipes.h"

#include "circuit/evaluate.h"
#include "read/parameters/game_data.h"
#include "run/stimulus.h"

typedef struct recipe_supplier {
    cmb_sim *sim;
    const json_t *data;
    cmb_diags *diags;
    bool has_set_recipes;
} recipe_supplier;

/* At `times` their amounts. The recipe may be CMB_SIGNAL_NONE. */
static bool supply(const recipe_supplier *s, cmb_site site, cmb_signal recipe, int times, int64_t tick)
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

static bool supply_fixed(recipe_supplier *s, cmb_site site, const cmb_settings *settings)
{
    cmb_circuit *circuit = s->sim->world.circuit;
    const char *extra = circuit->units.items[site.unit].extra;

    if (cmb_machine_duty(&settings->machine, CMB_DUTY_RECIPE)) {
        s->has_set_recipes = true;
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

/* The recipe is worked out a tick ahead, so that its ingredients show in the tick in which it does. */
static bool supply_changed(recipe_supplier *s, cmb_site site, const cmb_settings *settings)
{
    cmb_sim *sim = s->sim;
    cmb_evaluator evaluator = {.signals = &sim->world.circuit->signals};
    cmb_set wires[2] = {{0}}, state = {0};

    if (!cmb_machine_duty(&settings->machine, CMB_DUTY_RECIPE))
        return true;
    for (int side = 0; side < 2; side++)
        cmb_sim_port(sim, sim->world.circuit->units.items[site.unit].in[side], site.x, site.y, &wires[side]);
    cmb_sim_output(sim, site, &state);
    cmb_signal present = recipe_in(&state);

    cmb_evaluate(&evaluator, settings, &(cmb_inputs){{&wires[0], &wires[1]}, .connected = true}, &state);
    cmb_signal next = recipe_in(&state);

    cmb_set_free(&wires[0]);
    cmb_set_free(&wires[1]);
    cmb_set_free(&state);
    cmb_evaluator_free(&evaluator);
    return next == present ||
           (supply(s, site, present, 0, sim->tick + 1) && supply(s, site, next, 1, sim->tick + 1));
}

/* Calls `visit` for each wired machine that reads its ingredients. */
static bool visit_readers(recipe_supplier *s,
                          bool (*visit)(recipe_supplier *, cmb_site, const cmb_settings *))
{
    const cmb_world *world = &s->sim->world;

    for (uint32_t unit = 0; unit < world->circuit->units.count; unit++) {
        const cmb_unit *it = &world->circuit->units.items[unit];
        bool is_wired_machine = it->settings->kind == CMB_MACHINE && cmb_unit_has_input(it);

        for (int64_t tile = 0; is_wired_machine && tile < world->grid.width * world->grid.height; tile++) {
            cmb_site site = {unit, tile % world->grid.width, tile / world->grid.width};
            const cmb_settings *settings = cmb_world_settings(world, site);

            if (cmb_machine_duty(&settings->machine, CMB_DUTY_INGREDIENTS) && !visit(s, site, settings))
                return false;
        }
    }
    return true;
}

static cmb_outcome follow(void *game_data, cmb_sim *sim, cmb_diags *diags)
{
    return visit_readers(&(recipe_supplier){sim, game_data, diags, true}, supply_changed) ? CMB_RAN
                                                                                          : CMB_FAILED;
}

bool cmb_sim_follow_recipes(cmb_sim *sim, json_t *game_data, cmb_diags *diags)
{
    recipe_supplier s = {sim, game_data, diags, false};

    if (!visit_readers(&s, supply_fixed))
        return false;
    if (s.has_set_recipes)
        cmb_sim_add_hook(sim, (cmb_hook){CMB_HOOK_SCRIPT, game_data, NULL, follow});
    return true;
}
