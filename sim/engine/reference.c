/* The oracle: every unit, every tick, and every wire summed afresh. Keep it plain enough to check by eye. */
#include "circuit/evaluate.h"
#include "engine/engine.h"

typedef struct placed_unit {
    const cmb_settings *settings;
    cmb_inputs inputs;
    cmb_set *drives[2]; /* NULL if unconnected */
    cmb_set output;
} placed_unit;

typedef struct reference {
    cmb_engine base;
    cmb_nets nets;
    cmb_set *values; /* by net */
    placed_unit *instances;
    size_t instance_count;
    cmb_evaluator evaluator;
} reference;

static const cmb_set unconnected;

static placed_unit *instance_at(reference *engine, cmb_site site)
{
    const cmb_world *world = engine->base.world;

    return &engine->instances[(size_t)(site.y * world->grid.width + site.x) * world->circuit->units.count +
                              site.unit];
}

static cmb_site site_of(const cmb_world *world, size_t number)
{
    size_t units = world->circuit->units.count;
    int64_t tile = (int64_t)(number / units);

    return (cmb_site){(uint32_t)(number % units), tile % world->grid.width, tile / world->grid.width};
}

static cmb_set *net_at(reference *engine, cmb_port port, int64_t x, int64_t y)
{
    return port.wire == CMB_NONE ? NULL : &engine->values[cmb_nets_at(&engine->nets, port, x, y)];
}

static cmb_engine *create(const cmb_world *world, const cmb_engine_options *options, cmb_diags *diags)
{
    (void)options;
    if (!cmb_engine_check_flat(&cmb_reference_engine, world, diags))
        return NULL;
    reference *engine = cmb_alloc(1, sizeof *engine);

    engine->base = (cmb_engine){&cmb_reference_engine, world};
    engine->evaluator.signals = &world->circuit->signals;
    cmb_nets_init(&engine->nets, world);
    engine->values = cmb_alloc(engine->nets.count, sizeof *engine->values);
    engine->instance_count = (size_t)(world->grid.width * world->grid.height) * world->circuit->units.count;
    engine->instances = cmb_alloc(engine->instance_count, sizeof *engine->instances);
    for (size_t i = 0; i < engine->instance_count; i++) {
        cmb_site site = site_of(world, i);
        const cmb_unit *unit = &world->circuit->units.items[site.unit];
        placed_unit *it = &engine->instances[i];

        it->settings = cmb_world_settings(world, site);
        it->inputs.connected = cmb_unit_has_input(unit);
        it->inputs.random_key = cmb_world_random_key(world, site);
        for (int side = 0; side < 2; side++) {
            const cmb_set *input = net_at(engine, unit->in[side], site.x, site.y);

            it->inputs.wires[side] = input ? input : &unconnected;
            it->drives[side] = net_at(engine, unit->out[side], site.x, site.y);
        }
        cmb_initial_output(it->settings, it->inputs.connected, &it->output);
    }
    return &engine->base;
}

static void destroy(cmb_engine *base)
{
    reference *engine = (reference *)base;

    for (size_t i = 0; i < engine->instance_count; i++)
        cmb_set_free(&engine->instances[i].output);
    for (size_t i = 0; i < engine->nets.count; i++)
        cmb_set_free(&engine->values[i]);
    free(engine->instances);
    free(engine->values);
    cmb_nets_free(&engine->nets);
    cmb_evaluator_free(&engine->evaluator);
    free(engine);
}

static void sum_wires(reference *engine)
{
    for (size_t i = 0; i < engine->nets.count; i++)
        engine->values[i].count = 0;
    for (placed_unit *it = engine->instances; it < engine->instances + engine->instance_count; it++) {
        for (int side = 0; side < 2; side++) {
            if (it->drives[side])
                cmb_set_add_all(it->drives[side], &it->output);
        }
    }
}

static bool stop_holds(reference *engine, const cmb_stop *stop)
{
    cmb_rect area = cmb_stop_area(engine->base.world, stop);

    for (int64_t y = area.y; y < area.y + area.height; y++) {
        for (int64_t x = area.x; x < area.x + area.width; x++) {
            int32_t value = cmb_set_get(net_at(engine, (cmb_port){stop->wire, 0, 0}, x, y), stop->signal);

            if (cmb_stop_tests(engine->base.world, stop, x, y) &&
                cmb_compare(stop->comparator, value, stop->constant))
                return true;
        }
    }
    return false;
}

static cmb_outcome run_ticks(cmb_engine *base, cmb_run *run, cmb_diags *diags)
{
    reference *engine = (reference *)base;
    const cmb_circuit *circuit = base->world->circuit;

    (void)diags;
    sum_wires(engine);
    while (run->tick < run->until) {
        for (placed_unit *it = engine->instances; it < engine->instances + engine->instance_count; it++) {
            it->inputs.tick = run->tick;
            cmb_evaluate(&engine->evaluator, it->settings, &it->inputs, &it->output);
        }
        sum_wires(engine);
        run->tick++;
        for (run->stop = 0; !run->ignore_stops && run->stop < circuit->stops.count; run->stop++) {
            if (stop_holds(engine, &circuit->stops.items[run->stop]))
                return CMB_STOPPED;
        }
    }
    return CMB_RAN;
}

static void output(cmb_engine *base, cmb_site site, cmb_set *out)
{
    cmb_set_copy(out, &instance_at((reference *)base, site)->output);
}

static void set_output(cmb_engine *base, cmb_site site, const cmb_set *value)
{
    cmb_set_copy(&instance_at((reference *)base, site)->output, value);
}

static void edited(cmb_engine *base, cmb_site site)
{
    instance_at((reference *)base, site)->settings = cmb_world_settings(base->world, site);
}

static void held_changed(cmb_engine *base)
{
    for (size_t i = 0; i < ((reference *)base)->instance_count; i++)
        edited(base, site_of(base->world, i));
}

const cmb_engine_type cmb_reference_engine = {
    .name = "reference",
    .create = create,
    .destroy = destroy,
    .run = run_ticks,
    .output = output,
    .set_output = set_output,
    .edited = edited,
    .held_changed = held_changed,
};
