/* A run: choosing how long each step is, and which routine takes it. */
#include "engine/lattice/state.h"

enum {
    /* Ending early wakes every block, which so many steps make up for. */
    FEWEST_STEPS = 12,
    /* Of those that change. Going over to the short stride wakes every block too, so the two lie apart. */
    FEW_BLOCKS = 4,
    BUSY_BLOCKS = 12,
};

static bool make_ready(cmb_lattice *lattice, cmb_diags *diags)
{
    if (lattice->age >= lattice->tidy_at)
        cmb_lattice_tidy(lattice);
    if (lattice->has_shared_reads)
        cmb_lattice_fit_totals(lattice);
    if (!cmb_lattice_compile(lattice, CMB_ROUTINE_TICK, false, diags))
        return false;
    if (lattice->routines[CMB_ROUTINE_TICK]->reads_place && lattice->store.grid.edge == CMB_EDGE_OPEN)
        return cmb_fail(diags, "a unit was set to pick at random, which an open board does not allow");
    return true;
}

static bool refuse_memory(const cmb_lattice *lattice, cmb_diags *diags)
{
    cmb_fail(diags, "the board has outgrown the %zu MB that the lattice engine may use",
             lattice->options.memory >> 20);
    return cmb_hint(diags, "--memory sets the limit");
}

bool cmb_lattice_start(cmb_lattice *lattice, cmb_diags *diags)
{
    for (lattice->age = -1; lattice->age < 0;) {
        if (!make_ready(lattice, diags))
            return false;
        if (cmb_lattice_step(lattice, (cmb_step_request){lattice->routines[CMB_ROUTINE_TICK], .passes = 1})
                .taken)
            lattice->age = 0;
        else if (!cmb_lattice_widen(lattice, CMB_ROUTINE_TICK, 0, diags))
            return false;
    }
    cmb_lattice_drop_routines(lattice);
    lattice->fresh = lattice->restless = true;
    return true;
}

static bool shared_stop_holds(cmb_lattice *lattice, const cmb_stop *stop)
{
    const cmb_total *total = cmb_lattice_total(lattice, CMB_NOW, stop->wire, stop->signal);
    cmb_rect area = cmb_stop_area(lattice->base.world, stop);

    for (int64_t y = 0; !stop->outside && y < area.height; y++) {
        for (int64_t x = 0; x < area.width; x++) {
            if (cmb_compare(stop->comparator, total ? cmb_total_at(total, &lattice->store, x, y) : 0,
                            stop->constant))
                return true;
        }
    }
    return false;
}

/* `local` is the first stop condition on a local wire that holds, or CMB_NONE. */
static uint32_t first_stop(cmb_lattice *lattice, uint32_t local)
{
    const cmb_circuit *circuit = lattice->base.world->circuit;

    for (uint32_t i = 0; lattice->has_shared_stops && i < CMB_MIN(local, circuit->stops.count); i++) {
        const cmb_stop *stop = &circuit->stops.items[i];

        if (cmb_lattice_scope(lattice, stop->wire) != CMB_LOCAL && shared_stop_holds(lattice, stop))
            return i;
    }
    return local;
}

static int stride_of(const cmb_lattice *lattice, const cmb_routine *routine)
{
    return lattice->has_few_changes ? routine->short_stride : routine->stride;
}

/* After a step of a whole stride. */
static void note_pace(cmb_lattice *lattice, const cmb_routine *routine, double tick_work)
{
    size_t changed = lattice->blocks_changed;

    if (changed == 0)
        return;
    if (routine->minimised)
        lattice->block_tick_work = tick_work / (double)changed;
    lattice->has_few_changes = changed <= (lattice->has_few_changes ? BUSY_BLOCKS : FEW_BLOCKS);
}

/* A run ends with a step of one tick, which leaves the tick before at hand. A step of an odd length wakes
 * every block, so it is only for a board that is mostly awake anyway, or about to be woken. */
static int count_passes(const cmb_lattice *lattice, const cmb_routine *routine, int64_t ticks_left)
{
    int64_t most = (ticks_left - 1) / routine->ticks;

    if (lattice->single_steps > 0 || most == 0)
        return 1;
    if (most >= stride_of(lattice, routine))
        return stride_of(lattice, routine);
    return lattice->core.entered || 4 * lattice->blocks_changed > lattice->store.present_count ? (int)most
                                                                                               : 1;
}

static void pass_time(cmb_lattice *lattice, cmb_run *run, int64_t ticks)
{
    run->tick += ticks;
    lattice->age += ticks;
    lattice->tick_before = run->tick - 1;
    lattice->fresh = false;
    lattice->single_steps -= lattice->single_steps > 0;
}

/* Leaves the engine in the core, or with a routine for ticks. */
static bool choose_routine(cmb_lattice *lattice, const cmb_run *run, cmb_diags *diags)
{
    int64_t left = run->until - run->tick;

    if (lattice->core.entered && lattice->single_steps == 0 && lattice->age < lattice->tidy_at &&
        left > cmb_core_shortest_step(lattice))
        return true;
    cmb_core_leave(lattice, false);
    if (!make_ready(lattice, diags))
        return false;
    if (lattice->single_steps == 0 && cmb_core_try(lattice, left))
        lattice->single_steps = 1;
    int64_t coming =
        CMB_MIN(CMB_MAX(run->until, run->horizon) - run->tick, lattice->routines[CMB_ROUTINE_TICK]->stride);

    return lattice->core.entered ||
           !cmb_lattice_is_hot(lattice, CMB_ROUTINE_TICK,
                               (double)lattice->blocks_computed * (double)coming) ||
           cmb_lattice_compile(lattice, CMB_ROUTINE_TICK, true, diags);
}

/* Takes one step, or else learns what the next attempt must do differently. */
static cmb_outcome attempt(cmb_lattice *lattice, cmb_run *run, cmb_diags *diags)
{
    if (!choose_routine(lattice, run, diags))
        return CMB_FAILED;
    cmb_routine_kind kind = lattice->core.entered ? CMB_ROUTINE_CORE : CMB_ROUTINE_TICK;
    cmb_routine *routine = lattice->routines[kind];
    int passes = count_passes(lattice, routine, run->until - run->tick), ticks = passes * routine->ticks;

    if (routine->minimised)
        cmb_kernel_tend(&routine->kernel, &lattice->natives[kind], (double)lattice->strips_computed,
                        (double)(CMB_MAX(run->until, run->horizon) - run->tick) / ticks);
    cmb_step_result result = cmb_lattice_step(
        lattice, (cmb_step_request){routine, run->tick, passes, .heeds_stops = !run->ignore_stops});

    if (!result.taken && ticks > 1) {
        lattice->single_steps = CMB_MIN(ticks, routine->stride * routine->ticks);
        cmb_core_leave(lattice, true);
        return CMB_RAN;
    }
    if (result.too_big)
        return refuse_memory(lattice, diags), CMB_FAILED;
    if (result.escaped)
        return cmb_lattice_widen(lattice, kind, run->tick, diags) ? CMB_RAN : CMB_FAILED;
    if (passes == stride_of(lattice, routine))
        note_pace(lattice, routine, result.work / ticks);
    lattice->core.stale = lattice->core.entered;
    lattice->core_ticks += (uint64_t)(lattice->core.entered * ticks);
    lattice->heat += lattice->core.entered ? 0 : (double)lattice->blocks_computed * ticks;
    run->work += result.work;
    pass_time(lattice, run, ticks);
    run->stop = run->ignore_stops ? CMB_NONE : first_stop(lattice, result.stop);
    if (run->stop != CMB_NONE)
        return CMB_STOPPED;
    /* Every further step of this length would be idle too. */
    if (result.idle)
        pass_time(lattice, run, (run->until - run->tick - (ticks > 1)) / ticks * ticks);
    return CMB_RAN;
}

cmb_outcome cmb_lattice_run(cmb_engine *engine, cmb_run *run, cmb_diags *diags)
{
    cmb_lattice *lattice = (cmb_lattice *)engine;
    cmb_outcome outcome = CMB_RAN;
    int64_t start = run->tick;

    for (int64_t steps = 0; outcome == CMB_RAN && run->tick < run->until; steps++) {
        bool interrupted = cmb_engine_interrupted(&lattice->options);

        if (interrupted || (run->most_work > 0 && run->work >= run->most_work && steps >= FEWEST_STEPS &&
                            run->tick > start)) {
            if (lattice->store.has_before && cmb_core_is_in_phase(lattice))
                return interrupted ? CMB_INTERRUPTED : CMB_RAN;
            lattice->single_steps = 1;
        }
        outcome = attempt(lattice, run, diags);
    }
    return outcome;
}
