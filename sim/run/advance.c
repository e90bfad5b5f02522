/* Running a simulation: the engine gets the stretches between presses and hooks, a slice at a time. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/limits.h"
#include "engine/hashlife/hashlife.h"
#include "run/history.h"
#include "run/stimulus.h"

/* The first slice is about this many unit updates; later ones are sized by the clock. */
#define FIRST_SLICE_UPDATES 2e6
#define SLICE_SECONDS 0.1
/* Engines that count their work come back after about as long. */
#define SLICE_WORK (2 * SLICE_SECONDS * 1e9)

void cmb_sim_add_hook(cmb_sim *sim, cmb_hook hook)
{
    CMB_PUSH(sim->hooks, hook);
}

void cmb_sim_remove_hooks(cmb_sim *sim, const void *context)
{
    size_t kept = 0;

    CMB_EACH (const cmb_hook, hook, sim->hooks) {
        if (hook->context != context)
            sim->hooks.items[kept++] = *hook;
    }
    sim->hooks.count = kept;
}

static int64_t next_call(const cmb_sim *sim, const cmb_hook *hook, int64_t tick)
{
    if (hook->kind == CMB_HOOK_SCRIPT ? cmb_history_replaying(sim) : sim->travelling)
        return CMB_NEVER;
    return hook->next ? hook->next(hook->context, tick) : tick;
}

static int64_t never(void *context, int64_t tick)
{
    (void)context;
    (void)tick;
    return CMB_NEVER;
}

static void silence(cmb_sim *sim, const void *context)
{
    CMB_EACH (cmb_hook, hook, sim->hooks)
        hook->next = hook->context == context ? never : hook->next;
}

/* Every observer sees the tick, even if an earlier one ends the run. A hook may add others. */
static cmb_outcome call_hooks(cmb_sim *sim, cmb_hook_kind kind, cmb_diags *diags)
{
    cmb_outcome outcome = CMB_RAN;

    for (size_t i = 0; i < sim->hooks.count && (outcome != CMB_FAILED || kind != CMB_HOOK_SCRIPT); i++) {
        cmb_hook hook = sim->hooks.items[i];

        if (hook.kind != kind || next_call(sim, &hook, sim->tick) != sim->tick)
            continue;
        cmb_outcome own = hook.call(hook.context, sim, diags);

        if (own == CMB_FAILED && kind != CMB_HOOK_SCRIPT) {
            silence(sim, hook.context);
            sim->lost_observer = true;
            own = sim->outlives_observers ? CMB_RAN : own;
        }
        outcome = CMB_MAX(outcome, own);
    }
    return outcome;
}

/* Returns whether any was due. */
static bool apply_presses(cmb_sim *sim)
{
    bool any = false;

    for (; sim->presses.count > 0 && sim->presses.items[0].tick <= sim->tick; any = true) {
        cmb_press press = cmb_presses_take(&sim->presses);

        if (press.kind == CMB_PRESS)
            sim->engine->type->set_output(sim->engine, press.site,
                                          &cmb_world_settings(&sim->world, press.site)->constant.total);
        else
            cmb_stimulus_apply(sim, &press);
    }
    return any;
}

void cmb_sim_schedule(cmb_sim *sim, cmb_press press)
{
    press.order = ++sim->last_order;
    cmb_history_record(sim, (cmb_change){.kind = CMB_CHANGE_PRESS, .press = press});
    cmb_presses_add(&sim->presses, press);
    apply_presses(sim);
    sim->revision++;
}

void cmb_sim_press(cmb_sim *sim, cmb_site site, int64_t tick)
{
    cmb_sim_schedule(sim, (cmb_press){.site = site, .tick = tick});
}

static int64_t next_event(const cmb_sim *sim, int64_t until)
{
    until = CMB_MIN(until, cmb_history_next(sim));
    if (sim->presses.count > 0)
        until = CMB_MIN(until, sim->presses.items[0].tick);
    CMB_EACH (const cmb_hook, hook, sim->hooks) {
        int64_t wanted = next_call(sim, hook, sim->tick + 1);

        until = CMB_MIN(until, wanted);
    }
    return until;
}

static bool stop_holds_in(cmb_sim *sim, const cmb_stop *stop, cmb_rect part)
{
    int32_t values[CMB_CHUNK * CMB_CHUNK];

    cmb_observe_wire_plane(sim->engine, &sim->drivers, stop->wire, stop->signal, part, values);
    for (int64_t i = 0; i < part.width * part.height; i++) {
        if (cmb_compare(stop->comparator, values[i], stop->constant) &&
            cmb_stop_tests(&sim->world, stop, part.x + i % part.width, part.y + i / part.width))
            return true;
    }
    return false;
}

static bool stop_holds_on_open_board(cmb_sim *sim, const cmb_stop *stop)
{
    int margin = cmb_circuit_largest_offset(sim->world.circuit);
    bool holds = stop_holds_in(sim, stop, (cmb_rect){CMB_FAR, CMB_FAR, 1, 1});
    cmb_rects regions = {0};

    cmb_observe_regions(sim->engine, &regions);
    CMB_EACH (const cmb_rect, region, regions) {
        for (cmb_rect part = {0}; !holds && cmb_rect_next_part(cmb_rect_grow(*region, margin), &part);)
            holds = stop_holds_in(sim, stop, part);
    }
    free(regions.items);
    return holds;
}

/* Engines test stop conditions after each tick they run. This is for the ticks that they cannot see:
 * tick 0, and one that a press has changed. */
static const cmb_stop *find_stop(cmb_sim *sim)
{
    cmb_grid grid = sim->world.grid;

    CMB_EACH (const cmb_stop, stop, sim->world.circuit->stops) {
        if (grid.edge == CMB_EDGE_OPEN && !stop->outside && stop_holds_on_open_board(sim, stop))
            return stop;
        cmb_rect area = cmb_stop_area(&sim->world, stop);

        for (cmb_rect part = {0}; cmb_rect_next_part(area, &part);) {
            bool all_inside = cmb_grid_contains(grid, part.x, part.y) &&
                              cmb_grid_contains(grid, part.x + part.width - 1, part.y + part.height - 1);

            if (!(stop->outside && all_inside) && stop_holds_in(sim, stop, part))
                return stop;
        }
    }
    return NULL;
}

/* Under `auto`, another engine takes over from one that gives up. */
static cmb_outcome run_engine(cmb_sim *sim, cmb_run *run, cmb_diags *diags)
{
    cmb_diags said = {0};
    int64_t start = run->tick;
    cmb_outcome outcome =
        run->most_work > 0 ? cmb_race_run(sim, run, &said) : sim->engine->type->run(sim->engine, run, &said);

    if (outcome == CMB_FAILED && !sim->required_engine) {
        bool had_rival = sim->engine->type == &cmb_hashlife_engine && run->most_work > 0;

        if (cmb_sim_move_state(sim, NULL, sim->engine->type, NULL) || had_rival) {
            cmb_diags_free(&said);
            outcome = run->tick < run->until ? sim->engine->type->run(sim->engine, run, &said) : CMB_RAN;
        }
    }
    sim->world.outputs_inherited &= run->tick == start;
    cmb_diags_move(diags, &said);
    return outcome;
}

bool cmb_sim_settle(cmb_sim *sim, int ticks, cmb_diags *diags)
{
    cmb_run run = {.until = ticks, .horizon = ticks, .ignore_stops = true};

    cmb_race_before_settling(sim);
    cmb_outcome outcome = run_engine(sim, &run, diags);

    sim->revision++;
    return outcome == CMB_RAN ||
           (outcome == CMB_INTERRUPTED && cmb_fail(diags, "interrupted while the cells settled"));
}

static int64_t first_slice(const cmb_sim *sim)
{
    double updates =
        (double)sim->world.circuit->units.count * (double)(sim->world.grid.width * sim->world.grid.height);

    return (int64_t)CMB_MAX(1, CMB_MIN(FIRST_SLICE_UPDATES / (updates + 1), 64));
}

static cmb_outcome run_slice(cmb_sim *sim, cmb_run *run, cmb_diags *diags)
{
    sim->slice = sim->slice ? sim->slice : first_slice(sim);
    if (sim->engine->type->runs_unsliced || run->until - run->tick <= sim->slice)
        return run_engine(sim, run, diags);
    double slice = (double)sim->slice, start = cmb_seconds();

    run->until = run->tick + sim->slice;
    cmb_outcome outcome = run_engine(sim, run, diags);
    double growth = SLICE_SECONDS / (cmb_seconds() - start + 1e-9);

    sim->slice = (int64_t)CMB_MAX(1, CMB_MIN(slice * CMB_MIN(growth, 16), (double)CMB_LIMIT_TICK));
    return outcome;
}

/* What the simulation's `progress` is told of. */
typedef struct progress {
    cmb_sim *sim;
    int64_t start, end;
    double last_report;
} progress;

static void report_progress(void *context, int64_t tick)
{
    progress *it = context;

    if (!it->sim->progress || cmb_seconds() - it->last_report <= 2 * SLICE_SECONDS)
        return;
    it->last_report = cmb_seconds();
    it->sim->progress(it->sim->progress_context, CMB_MAX(tick, it->sim->tick) - it->start,
                      it->end - it->start);
}

/* From one tick to the next at which something other than the engine has work. */
static cmb_outcome run_stretch(cmb_sim *sim, progress *whole, cmb_diags *diags)
{
    cmb_outcome outcome = call_hooks(sim, CMB_HOOK_SCRIPT, diags);

    if (outcome == CMB_RAN)
        outcome = call_hooks(sim, CMB_HOOK_LAST_LOOK, diags);
    if (outcome != CMB_RAN)
        return outcome;
    cmb_run run = {.tick = sim->tick,
                   .until = next_event(sim, whole->end),
                   .horizon = whole->end,
                   .report = report_progress,
                   .report_context = whole,
                   .most_work = SLICE_WORK,
                   .ignore_stops = sim->travelling};
    double start = sim->history ? cmb_seconds() : 0;

    outcome = run_slice(sim, &run, diags);
    if (run.tick == sim->tick)
        return outcome;
    sim->tick = run.tick;
    sim->stopped = outcome == CMB_STOPPED ? &sim->world.circuit->stops.items[run.stop] : NULL;
    if (apply_presses(sim) && outcome <= CMB_STOPPED && !sim->travelling) {
        sim->stopped = find_stop(sim);
        outcome = sim->stopped ? CMB_STOPPED : CMB_RAN;
    }
    cmb_outcome observed = call_hooks(sim, CMB_HOOK_OBSERVER, diags);

    if (sim->history && !cmb_history_arrive(sim, cmb_seconds() - start, diags))
        return CMB_FAILED;
    return CMB_MAX(outcome, observed);
}

cmb_outcome cmb_sim_run(cmb_sim *sim, int64_t ticks, cmb_diags *diags)
{
    int64_t start = sim->tick;

    if (ticks > CMB_LIMIT_TICK - start) {
        cmb_fail(diags, "the run would end past the limit of %" PRId64 " ticks", CMB_LIMIT_TICK);
        return CMB_FAILED;
    }
    sim->stopped = start == 0 && ticks > 0 && !sim->stopped && !sim->travelling ? find_stop(sim) : NULL;
    cmb_outcome outcome = sim->stopped ? CMB_STOPPED : CMB_RAN;
    progress whole = {sim, start, start + ticks, sim->progress ? cmb_seconds() : 0};

    while (outcome == CMB_RAN && sim->tick < start + ticks) {
        if (cmb_engine_interrupted(&sim->options))
            return CMB_INTERRUPTED;
        outcome = run_stretch(sim, &whole, diags);
        report_progress(&whole, sim->tick);
    }
    return outcome;
}
