/* A run: choosing how long each step is, and making a new routine whenever the old one will not do. */
#include "base/limits.h"
#include "engine/lattice/state.h"

enum {
    /* For each instruction, in the time that it takes to interpret one on a block. */
    COMPILING_COST = 50,
    MINIMISING_COST = 3000,

    BUSY_BLOCKS = 64,
    /* Ending early wakes every block, which so many steps make up for. */
    FEWEST_STEPS = 12,

    /* The work (see cmb_rival) of a block's tick, and more for each instruction. */
    BLOCK_TICK_WORK = 150,
    INSTRUCTION_WORK = 4,
};

void cmb_lattice_drop_routine(cmb_lattice *lattice)
{
    if (!lattice->routine)
        return;
    /* The next one lists the shared wires that it reads in its own order. */
    lattice->restless |= lattice->routine->reads_totals;
    cmb_native_reset(&lattice->native);
    cmb_routine_free(lattice->routine);
    lattice->routine = NULL;
}

void cmb_lattice_change_layout(cmb_lattice *lattice, const cmb_channel *changes, size_t count)
{
    cmb_lattice_drop_routine(lattice);
    cmb_totals_clear(&lattice->totals[CMB_NOW]);
    cmb_store_change_layout(&lattice->store, changes, count);
}

static bool is_fed_back(const cmb_lattice *lattice, const cmb_channel *channel)
{
    return channel->key.kind == CMB_CHANNEL_WIRE && lattice->feeds_back[channel->key.id];
}

/* A shared wire that matters to the next tick must be added up after every one. */
static bool can_stride(const cmb_lattice *lattice)
{
    CMB_EACH (const cmb_channel, channel, cmb_lattice_layout(lattice)->channels) {
        if (is_fed_back(lattice, channel))
            return false;
    }
    return !lattice->has_shared_stops;
}

typedef enum purpose { PLAIN, MINIMISED, PROBE } purpose;

/* Only while the tick before is at hand can another engine take over, so only then is there a limit. */
static cmb_routine *compile(cmb_lattice *lattice, purpose wanted, cmb_diags *diags)
{
    bool initial = lattice->age < 0, probe = wanted == PROBE;
    cmb_tile_plan_request request = {
        .circuit = lattice->base.world->circuit,
        .grid = lattice->store.grid,
        .layout = cmb_lattice_layout(lattice),
        .variants = lattice->edits.variants,
        .held = lattice->held[CMB_NOW],
        .initial = initial,
        .probe = probe,
        .minimise = wanted == MINIMISED,
        .most_gates = initial || lattice->store.has_before ? CMB_LIMIT_KERNEL_GATES : INT32_MAX};
    cmb_routine *routine =
        cmb_routine_new(&request, !initial && !probe && can_stride(lattice), lattice->avx2);

    lattice->compilations++;
    lattice->block_ticks_at_compilation = lattice->block_ticks;
    if (routine)
        lattice->compiling_debt += COMPILING_COST * (double)routine->plan.program.instructions.count;
    else
        cmb_fail(diags, "this tile would take the lattice engine more than its limit of %d gates",
                 CMB_LIMIT_KERNEL_GATES);
    return routine;
}

/* Shared wires are added up before the tick that reads them, so their ranges need no speculation. */
static void fit_totals(cmb_lattice *lattice)
{
    const cmb_layout *layout = cmb_lattice_layout(lattice);
    cmb_channels wider = {0};

    CMB_EACH (const cmb_channel, channel, layout->channels) {
        if (!is_fed_back(lattice, channel))
            continue;
        cmb_channel_key key = {CMB_CHANNEL_TOTAL, channel->key.id, channel->key.signal};
        const cmb_total *total = cmb_lattice_total(lattice, CMB_NOW, key.id, key.signal);
        cmb_range range = {0, 0};

        for (size_t i = 0; i < total->count; i++)
            range = cmb_range_union(range, (cmb_range){total->values[i], total->values[i]});
        if (!cmb_layout_holds(layout, key, range))
            CMB_PUSH(wider, cmb_layout_widened(layout, key, range, range));
    }
    if (wider.count > 0) {
        cmb_lattice_change_layout(lattice, wider.items, wider.count);
        lattice->restless = true;
    }
    free(wider.items);
}

/* A kernel is minimised once it has run, or is about to, for as long as that takes. */
static bool wants_minimising(const cmb_lattice *lattice, int64_t ticks_left)
{
    const cmb_routine *routine = lattice->routine;
    uint64_t work = lattice->block_ticks - lattice->block_ticks_at_compilation +
                    lattice->blocks_computed * (uint64_t)CMB_MIN(ticks_left, routine->stride);

    return !routine->minimised && !routine->large && lattice->age >= 0 &&
           (lattice->minimises_at_once || work >= MINIMISING_COST);
}

static bool make_ready(cmb_lattice *lattice, int64_t ticks_left, cmb_diags *diags)
{
    if (lattice->age >= lattice->tidy_at)
        cmb_lattice_tidy(lattice);
    if (lattice->has_shared_reads)
        fit_totals(lattice);
    if (!lattice->routine)
        lattice->routine = compile(lattice, PLAIN, diags);
    if (lattice->routine && wants_minimising(lattice, ticks_left)) {
        cmb_lattice_drop_routine(lattice);
        lattice->routine = compile(lattice, MINIMISED, diags);
    }
    if (lattice->routine && lattice->routine->reads_place && lattice->store.grid.edge == CMB_EDGE_OPEN)
        return cmb_fail(diags, "a unit was set to pick at random, which an open board does not allow");
    return lattice->routine != NULL;
}

static bool widen(cmb_lattice *lattice, int64_t tick, cmb_diags *diags)
{
    cmb_routine *probe = compile(lattice, PROBE, diags);

    if (!probe)
        return false;
    cmb_lattice_widen(lattice, probe, tick);
    cmb_routine_free(probe);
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
        if (!make_ready(lattice, 0, diags))
            return false;
        if (!cmb_lattice_step(lattice, 0, 1, false).escaped)
            lattice->age = 0;
        else if (!widen(lattice, 0, diags))
            return false;
    }
    cmb_lattice_drop_routine(lattice);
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

/* A run ends with a step of one tick, which leaves the tick before at hand. A step of an odd length wakes
 * every block, so it is only for a board that is mostly awake anyway. */
static int step_length(const cmb_lattice *lattice, int64_t left)
{
    int stride =
        lattice->blocks_changed >= BUSY_BLOCKS ? lattice->routine->long_stride : lattice->routine->stride;

    if (lattice->single_steps > 0 || left == 1)
        return 1;
    if (left > stride)
        return stride;
    return 4 * lattice->blocks_changed > lattice->store.present_count ? (int)left - 1 : 1;
}

/* The work of a tick of these tasks, in whole blocks. Each has a halo, which is about a quarter of one. */
static double blocks_worth(const cmb_tasks *tasks)
{
    double blocks = 0;

    CMB_EACH (const cmb_task, task, *tasks)
        blocks += (double)(task->area.width * task->area.height) / (CMB_BLOCK * CMB_BLOCK) + 0.25;
    return blocks;
}

static void pass_time(cmb_lattice *lattice, cmb_run *run, int64_t ticks)
{
    run->tick += ticks;
    lattice->age += ticks;
    lattice->tick_before = run->tick - 1;
    lattice->fresh = false;
    lattice->single_steps -= lattice->single_steps > 0;
}

/* Takes one step, or else learns what the next attempt must do differently. */
static cmb_outcome attempt(cmb_lattice *lattice, cmb_run *run, cmb_diags *diags)
{
    int64_t ticks_left = CMB_MAX(run->until, run->horizon) - run->tick;

    if (!make_ready(lattice, ticks_left, diags))
        return CMB_FAILED;
    int ticks = step_length(lattice, run->until - run->tick);

    if (lattice->routine->minimised)
        cmb_native_tend(&lattice->native, &lattice->routine->kernel, (double)lattice->blocks_computed * ticks,
                        (double)ticks_left / ticks);
    cmb_step_result result = cmb_lattice_step(lattice, run->tick, ticks, !run->ignore_stops);

    if (ticks > 1 && (result.escaped || result.flagged || result.too_big)) {
        lattice->single_steps = CMB_MIN(ticks, lattice->routine->stride);
        return CMB_RAN;
    }
    if (result.too_big)
        return refuse_memory(lattice, diags), CMB_FAILED;
    if (result.escaped)
        return widen(lattice, run->tick, diags) ? CMB_RAN : CMB_FAILED;
    lattice->block_tick_work = BLOCK_TICK_WORK + INSTRUCTION_WORK * (double)lattice->routine->work;
    run->work += blocks_worth(&lattice->tasks) * ticks * lattice->block_tick_work;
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
            if (lattice->store.has_before)
                return interrupted ? CMB_INTERRUPTED : CMB_RAN;
            lattice->single_steps = 1;
        }
        outcome = attempt(lattice, run, diags);
    }
    return outcome;
}
