/* The event engine's interface: running ticks on a plan, fitting edits into it, and deciding when to
 * compile a new one. */
#include "engine/event/event.h"

#include "base/limits.h"
#include "engine/event/program.h"

/* Compiling costs about as much as this many plain evaluations for each unit, and one for so many slots. */
enum { COMPILE_COST_A_UNIT = 16, SLOTS_AN_EVALUATION = 16, LEAST_COMPILE_COST = 512 };
/* A wire that keeps meeting new signals gets slots for up to 1 << this many on either side of the latest. */
enum { WIDEST_GUESS_SHIFT = 12 };
/* Starting and ending a sprint in native code costs up to a hundred interpreted ticks. */
enum { SHORTEST_SPRINT = 256 };
/* The work (see the plan's) that native code needs for a unit that wakes, and must be better than. */
enum { NATIVE_UNIT_WORK = 5 };

typedef struct event {
    cmb_engine base;
    const vector_loops *loops;
    cmb_reach reach;
    plan *plan;
    uint8_t *overflows; /* by wire: how many compilations it has forced */
    size_t compilations;
    cmb_set moved;

    cmb_native native;
    int64_t native_ticks;
    program *program;
    bool program_tried; /* since the plan or its units last changed */
} event;

static instance *instance_at(const plan *p, cmb_site site)
{
    return &p->instances[site.unit * p->tile_count + (size_t)(site.y * p->world->grid.width + site.x)];
}

/* Gives each stop condition a slot, so that it can be tested even while some net has overflowed. */
static void allow_stop_signals(event *engine)
{
    const cmb_circuit *circuit = engine->base.world->circuit;
    uint32_t *driver_of = cmb_alloc(circuit->wires.count, sizeof *driver_of); /* from 1 */

    for (uint32_t unit = 0; unit < circuit->units.count; unit++) {
        for (int side = 0; side < 2; side++) {
            if (circuit->units.items[unit].out[side].wire != CMB_NONE)
                driver_of[circuit->units.items[unit].out[side].wire] = unit + 1;
        }
    }
    CMB_EACH (const cmb_stop, stop, circuit->stops) {
        if (driver_of[stop->wire])
            cmb_reach_allow_signal(&engine->reach, driver_of[stop->wire] - 1, stop->signal);
    }
    free(driver_of);
}

/* A script that writes one new signal after another would force a compilation each time. So each overflow
 * of a wire also makes room for twice as many neighbouring signals as the one before, including numbers
 * that no signal has yet. */
static void guess_further_signals(event *engine, uint32_t unit, cmb_signal lost, bool *guessed)
{
    const cmb_circuit *circuit = engine->base.world->circuit;
    const cmb_port *out = circuit->units.items[unit].out;
    uint32_t wire = out[out[0].wire == CMB_NONE].wire;

    if (guessed[wire])
        return;
    guessed[wire] = true;
    int64_t distance = ((int64_t)1 << engine->overflows[wire]) - 1, centre = lost >> CMB_QUALITY_BITS;
    int64_t last = CMB_MIN(centre + distance, 2 * (int64_t)circuit->signals.prototypes.count);

    engine->overflows[wire] += engine->overflows[wire] < WIDEST_GUESS_SHIFT;
    for (int64_t i = CMB_MAX(centre - distance, CMB_SIGNAL_FIRST_NAMED >> CMB_QUALITY_BITS); i <= last; i++)
        cmb_reach_allow_signal(&engine->reach, unit,
                               (cmb_signal)i << CMB_QUALITY_BITS | cmb_signal_quality(lost));
}

/* Only plain units can hold signals that the last solution did not foresee. */
static void allow_present_outputs(event *engine)
{
    const plan *p = engine->plan;
    bool *guessed = cmb_alloc(p->world->circuit->wires.count, sizeof *guessed);

    for (const instance *it = p->instances; it < p->instances + p->instance_count; it++) {
        if (it->method != AS_PLAIN)
            continue;
        uint32_t unit = plan_site(p, it).unit;

        CMB_EACH (const cmb_entry, entry, it->plain->output) {
            if (!engine->reach.outputs ||
                cmb_signal_span_find(engine->reach.outputs[unit], entry->signal) == CMB_NONE)
                cmb_reach_allow_signal(&engine->reach, unit, entry->signal);
        }
        if (it->plain->lost)
            guess_further_signals(engine, unit, it->plain->lost, guessed);
    }
    free(guessed);
}

static void drop_program(event *engine)
{
    cmb_native_reset(&engine->native);
    cmb_program_of_plan_free(engine->program);
    engine->program = NULL;
    engine->program_tried = false;
}

/* On failure the old plan, if any, stays. */
static bool compile(event *engine, cmb_diags *diags)
{
    const cmb_world *world = engine->base.world;
    plan *old = engine->plan, *p = NULL;

    if (old)
        allow_present_outputs(engine);
    cmb_reach_allow_world(&engine->reach, world);
    if (cmb_reach_solve(&engine->reach, world->circuit))
        p = cmb_plan_new(world, &engine->reach, engine->loops);
    if (!p)
        return cmb_fail(diags,
                        "the event engine keeps a value for every signal that can reach a wire, and this "
                        "circuit is past its limit of %zu",
                        CMB_LIMIT_EVENT_SLOTS);
    for (size_t i = 0; i < p->instance_count; i++) {
        instance *it = &p->instances[i];

        if (old)
            cmb_plan_output(old, &old->instances[i], &engine->moved);
        else
            cmb_initial_output(it->settings, it->in[0] || it->in[1], &engine->moved);
        if (engine->moved.count)
            cmb_plan_put_output(p, it, &engine->moved);
    }
    drop_program(engine);
    if (old)
        cmb_plan_free(old);
    engine->plan = p;
    engine->compilations++;
    return true;
}

static void destroy(cmb_engine *base)
{
    event *engine = (event *)base;

    cmb_native_finish(&engine->native);
    drop_program(engine);
    if (engine->plan)
        cmb_plan_free(engine->plan);
    cmb_reach_free(&engine->reach);
    cmb_set_free(&engine->moved);
    free(engine->overflows);
    free(engine);
}

/* It may have loaded code, and a compiler at work. */
static void release(void *engine)
{
    destroy(engine);
}

static cmb_engine *create(const cmb_world *world, const cmb_engine_options *options, cmb_diags *diags)
{
    if (!cmb_engine_check_flat(&cmb_event_engine, world, diags))
        return NULL;
    event *engine = cmb_alloc(1, sizeof *engine);

    engine->base = (cmb_engine){&cmb_event_engine, world};
    engine->loops = cmb_event_loops(cmb_engine_vectors(options));
    engine->native = cmb_native_new(options);
    engine->overflows = cmb_alloc(world->circuit->wires.count, sizeof *engine->overflows);
    allow_stop_signals(engine);
    if (compile(engine, diags))
        return cmb_hold(&engine->base, release);
    destroy(&engine->base);
    return NULL;
}

/* Compiles again if it must, or once demoted units have cost as much as that will. */
static bool keep_plan_fit(event *engine, cmb_diags *diags)
{
    plan *p = engine->plan;
    size_t cost = LEAST_COMPILE_COST + p->instance_count * COMPILE_COST_A_UNIT +
                  (p->slot_count + p->wide_size) / SLOTS_AN_EVALUATION;

    if (p->overflowed)
        return compile(engine, diags);
    if (p->debt > (int64_t)cost && !compile(engine, NULL))
        p->debt = INT64_MIN;
    return true;
}

static void wake_restless(plan *p)
{
    size_t kept = 0;

    for (size_t i = 0; i < p->restless.count; i++) {
        plain_unit *unit = p->restless.items[i];
        const instance *it = &p->instances[unit->instance];

        if (!unit->restless)
            continue;
        wake_bit(&p->wake, it->bit);
        p->debt += unit->former != NULL;
        unit->restless = unit->former || cmb_settings_depend_on_tick(it->settings);
        if (unit->restless)
            p->restless.items[kept++] = unit;
    }
    p->restless.count = kept;
}

static bool is_at_rest(const plan *p)
{
    size_t end = p->first_flag[COMBINATORS + 1];

    return p->restless.count == 0 && !p->overflowed && wake_next_flag(&p->wake, 0, end) == end;
}

/* Sees to native code, by the work of the last so many ticks. It gains nothing on sweeps. */
static void tend_program(event *engine, int64_t ticks, int64_t ticks_left)
{
    plan *p = engine->plan;
    double work = (double)p->work / 1e6, work_left = work / (double)ticks * (double)ticks_left;
    double loading = 1 + (double)p->instance_count / 200;
    bool pays = p->work > NATIVE_UNIT_WORK * p->evaluations && work_left > 4 * loading;

    p->work = p->evaluations = 0;
    if (!engine->program_tried && engine->native.tier != CMB_TIER_INTERPRETED &&
        (pays || engine->native.tier == CMB_TIER_NATIVE)) {
        engine->program_tried = true;
        engine->program = cmb_program_of_plan(p);
    }
    if (engine->program)
        cmb_native_tend(&engine->native,
                        &(cmb_native_program){cmb_program_put_source, engine->program, 0,
                                              30 + (double)engine->program->steps.count / 6},
                        work, work_left);
}

/* After an interpreted tick, since only that runs sources. The last tick is interpreted too, for displays. */
static void try_sprint(event *engine, cmb_run *run, int64_t interpreted, bool heeds_stops)
{
    plan *p = engine->plan;

    if (p->overflowed || p->restless.count > 0)
        return;
    tend_program(engine, interpreted, CMB_MAX(run->until, run->horizon) - run->tick);
    if (!engine->native.kernel)
        return;
    int64_t ticks = cmb_program_sprint(engine->program, p, (program_kernel *)engine->native.kernel,
                                       run->until - run->tick - 1, heeds_stops);

    run->tick += ticks;
    engine->native_ticks += ticks;
}

static cmb_outcome run_ticks(cmb_engine *base, cmb_run *run, cmb_diags *diags)
{
    event *engine = (event *)base;
    bool may_stop = !run->ignore_stops && base->world->circuit->stops.count > 0;
    bool eager = engine->native.tier == CMB_TIER_NATIVE;

    engine->plan->work = engine->plan->evaluations = 0;
    for (int64_t interpreted = 1; run->tick < run->until; interpreted++) {
        if (!keep_plan_fit(engine, diags))
            return CMB_FAILED;
        plan *p = engine->plan;

        p->tick = run->tick++;
        wake_restless(p);
        cmb_plan_evaluate(p, COMBINATORS);
        /* A display shows only its latest tick, so it runs only in those that the run may end with. */
        if (run->tick == run->until || may_stop || p->overflowed)
            cmb_plan_evaluate(p, DISPLAYS);
        cmb_plan_commit(p);
        if (may_stop && (run->stop = cmb_plan_find_stop(p)) != CMB_NONE)
            return CMB_STOPPED;
        if (run->tick < run->until && is_at_rest(p))
            run->tick = run->until - 1;
        if (run->until - run->tick > (eager ? 1 : SHORTEST_SPRINT) &&
            (interpreted >= SHORTEST_SPRINT || eager || (interpreted == 1 && engine->native.kernel))) {
            try_sprint(engine, run, interpreted, may_stop);
            interpreted = 1;
        }
    }
    return CMB_RAN;
}

static void output(cmb_engine *base, cmb_site site, cmb_set *out)
{
    const plan *p = ((event *)base)->plan;

    cmb_plan_output(p, instance_at(p, site), out);
}

static void set_output(cmb_engine *base, cmb_site site, const cmb_set *value)
{
    plan *p = ((event *)base)->plan;

    cmb_plan_put_output(p, instance_at(p, site), value);
}

/* For a lane or a wide unit. */
static bool retune(plan *p, const instance *it, const cmb_lowered *form)
{
    return it->method == AS_LANE ? cmb_lane_retune(p, it, form) : cmb_wide_retune(it, form);
}

static void edited(cmb_engine *base, cmb_site site)
{
    plan *p = ((event *)base)->plan;
    cmb_set *moved = &((event *)base)->moved;
    instance *it = instance_at(p, site);
    const cmb_settings *settings = cmb_world_settings(base->world, site);

    if (settings == it->settings)
        return;
    if (cmb_kind_is_combinator(it->settings->kind) || cmb_kind_is_combinator(settings->kind))
        drop_program((event *)base);
    if (it->method != AS_PLAIN && !retune(p, it, &settings->lowered)) {
        cmb_plan_output(p, it, moved);
        cmb_plan_demote(p, it, moved);
    } else if (it->method == AS_PLAIN && it->plain->former &&
               retune(p, it->plain->former, &settings->lowered)) {
        cmb_plan_output(p, it, moved);
        cmb_plan_try_output(p, it, &(cmb_set){0});
        cmb_plain_promote(p, it);
        cmb_plan_put_output(p, it, moved);
    }
    it->settings = settings;
    if (it->method == AS_PLAIN)
        cmb_plain_retune(p, it);
    wake_bit(&p->wake, it->bit);
}

static void held_changed(cmb_engine *base)
{
    const plan *p = ((event *)base)->plan;

    for (const instance *it = p->instances; it < p->instances + p->instance_count; it++) {
        cmb_site site = plan_site(p, it);

        if (base->world->circuit->units.items[site.unit].held)
            edited(base, site);
    }
}

/* NULL for a copy so far beyond a dead edge that no unit touches it. */
static net *find_net(const plan *p, uint32_t wire, int64_t x, int64_t y)
{
    cmb_rect touched = cmb_rect_grow(cmb_grid_rect(p->world->grid), p->numbering.margin);

    if (p->world->grid.edge == CMB_EDGE_DEAD && !cmb_rect_contains(touched, x, y))
        return NULL;
    return &p->nets[plan_net_at(p, (cmb_port){wire, 0, 0}, x, y)];
}

static bool read_wire(cmb_engine *base, uint32_t wire, int64_t x, int64_t y, cmb_set *out)
{
    plan *p = ((event *)base)->plan;
    net *found = p->overflowed ? NULL : find_net(p, wire, x, y);

    if (found)
        cmb_plan_read_net(p, found, out);
    return found != NULL;
}

static bool read_wire_plane(cmb_engine *base, uint32_t wire, cmb_signal signal, cmb_rect tiles,
                            int32_t *values)
{
    const plan *p = ((event *)base)->plan;

    if (p->overflowed)
        return false;
    for (int64_t y = tiles.y; y < tiles.y + tiles.height; y++) {
        for (int64_t x = tiles.x; x < tiles.x + tiles.width; x++) {
            const net *found = find_net(p, wire, x, y);

            if (!found)
                return false;
            *values++ = p->slots[net_slot(found, signal)];
        }
    }
    return true;
}

size_t cmb_event_count_compilations(const cmb_engine *engine)
{
    return ((const event *)engine)->compilations;
}

int64_t cmb_event_count_native_ticks(const cmb_engine *engine)
{
    return ((const event *)engine)->native_ticks;
}

const cmb_engine_type cmb_event_engine = {
    .name = "event",
    .create = create,
    .destroy = destroy,
    .run = run_ticks,
    .output = output,
    .set_output = set_output,
    .edited = edited,
    .held_changed = held_changed,
    .read_wire = read_wire,
    .read_wire_plane = read_wire_plane,
};
