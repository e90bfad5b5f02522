/* One step: some ticks of every tile that may change. Results go to new blocks, so a step that turns out to
 * have escaped its ranges, or to have run past a stop, is simply not taken. */
#include <stdatomic.h>
#include <string.h>

#include "engine/lattice/state.h"

enum {
    /* Work is counted in instructions times blocks times passes. */
    WORTH_SHARING = 8000, /* below this, waking a thread costs more than it saves */
    SMALL_TASK_SHARE = 8,
    TOLERATED_DEBT = 10000000,

    CACHED_BYTES = 2 << 20,
};

/* What a further thread gains, beside the first. */
#define THREAD_WORTH 0.6

typedef struct step {
    cmb_lattice *lattice;
    cmb_step_setting setting;
    cmb_waking waking;
    size_t blocks;
    int ticks;
    bool heeds_stops;
    cmb_task background; /* `blocks` is 1 if it is computed */
    atomic_bool abandoned;
} step;

/* A board wire that keeps its value wakes nothing. */
static void find_totals(cmb_lattice *lattice, const cmb_routine *routine)
{
    lattice->totals_read.count = 0;
    CMB_EACH (const cmb_channel, read, routine->plan.reads) {
        const cmb_total *total = read->key.kind == CMB_CHANNEL_TOTAL
                                     ? cmb_lattice_total(lattice, CMB_NOW, read->key.id, read->key.signal)
                                     : NULL;
        size_t at = lattice->totals_read.count;
        int32_t value = total ? total->values[0] : 0;

        CMB_PUSH(lattice->totals_read, total);
        if (at == lattice->last_totals.count)
            CMB_PUSH(lattice->last_totals, 0);
        lattice->restless |= lattice->last_totals.items[at] != value;
        lattice->last_totals.items[at] = value;
    }
}

static cmb_waking choose_waking(cmb_lattice *lattice, const cmb_routine *routine, int ticks, bool heeds_stops)
{
    if (routine->reads_place || (!lattice->skips && lattice->store.grid.edge != CMB_EDGE_OPEN))
        return CMB_WAKE_DOMAIN;
    if (!lattice->skips || lattice->restless || routine->reads_tick || ticks % lattice->last_ticks != 0 ||
        (heeds_stops && lattice->stops_unchecked))
        return cmb_lattice_border_needs_waking(lattice, routine) ? CMB_WAKE_BLOCKS_AND_BORDER
                                                                 : CMB_WAKE_BLOCKS;
    return CMB_WAKE_CHANGES;
}

static void plan_step(step *s, const cmb_routine *routine, int64_t tick, int passes)
{
    cmb_lattice *lattice = s->lattice;

    s->ticks = passes * routine->ticks;
    find_totals(lattice, routine);
    s->setting = (cmb_step_setting){.world = lattice->base.world,
                                    .store = &lattice->store,
                                    .routine = routine,
                                    .totals = lattice->totals_read.items,
                                    .background = lattice->store.backgrounds[CMB_NOW],
                                    .tick = tick,
                                    .passes = passes,
                                    .skips = lattice->skips};
    s->waking = choose_waking(lattice, routine, s->ticks, s->heeds_stops);
    s->blocks =
        cmb_schedule(&lattice->store, routine, passes, s->waking, lattice->options.threads, &lattice->tasks);
    s->background.blocks = cmb_waking_steps_background(s->waking);
    s->background.stop = CMB_NONE;
    s->background.area = (cmb_rect){0, 0, 1, 1};
}

static bool spoils(const step *s, const cmb_task *task)
{
    return task->escaped || (task->stop != CMB_NONE && s->heeds_stops && s->ticks > 1);
}

static void run_task(step *s, cmb_task *task, const cmb_task *upcoming, int worker)
{
    if (!task->blocks || s->abandoned)
        return;
    cmb_window_run(&s->lattice->windows[worker], &s->setting, task, upcoming);
    if (spoils(s, task) || (s->ticks > 1 && cmb_engine_interrupted(&s->lattice->options)))
        s->abandoned = true;
}

static void run_job(void *context, size_t job, int worker)
{
    step *s = context;
    cmb_tasks *tasks = &s->lattice->tasks;
    size_t likely_next = job + (size_t)s->lattice->options.threads;
    bool prefetches =
        s->ticks > 1 && likely_next < tasks->count &&
        s->blocks * s->setting.routine->plan.carried.count * CMB_BLOCK * sizeof(uint64_t) > CACHED_BYTES;

    run_task(s, &tasks->items[job], prefetches ? &tasks->items[likely_next] : NULL, worker);
}

static size_t work_of(const step *s)
{
    return s->blocks * (size_t)s->setting.passes * s->setting.routine->plan.program.instructions.count;
}

/* Returns how many windows were used. */
static int run_tasks(step *s)
{
    cmb_lattice *lattice = s->lattice;

    /* Where few blocks change, a task is a small part of its blocks. */
    size_t least = lattice->has_few_changes ? SMALL_TASK_SHARE * WORTH_SHARING : WORTH_SHARING;
    int threads = lattice->tasks.count > 1 && work_of(s) >= least ? lattice->options.threads : 1;

    for (int i = 0; i < threads; i++)
        cmb_window_prepare(&lattice->windows[i], &s->setting);
    run_task(s, &s->background, NULL, 0);
    if (s->background.blocks && !s->setting.probe)
        s->setting.background = s->background.next[0];
    if (threads > 1 && !lattice->crew)
        lattice->crew = cmb_crew_new(threads);
    if (threads > 1)
        cmb_crew_run(lattice->crew, run_job, s, lattice->tasks.count);
    for (size_t i = 0; threads == 1 && i < lattice->tasks.count; i++)
        run_job(s, i, 0);
    return threads;
}

static void make_room(cmb_store *store, cmb_task *task)
{
    for (CMB_BITS_OF(block, task->blocks))
        task->next[block] = cmb_store_take_block(store);
}

static void discard(cmb_store *store, cmb_task *task)
{
    for (CMB_BITS_OF(block, task->blocks))
        cmb_store_recycle_block(store, task->next[block]);
}

static void commit_task(cmb_store *store, cmb_task *task)
{
    cmb_block_group *group = task->group;

    for (CMB_BITS_OF(block, task->blocks)) {
        bool blank = task->blank >> block & 1;
        bool differs = task->changed >> block & 1 || blank == (group->now[block] != NULL);

        if (differs)
            cmb_store_replace_block(store, group, block, blank ? NULL : task->next[block]);
        if (!differs || blank)
            cmb_store_recycle_block(store, task->next[block]);
        if (task->changed >> block & 1)
            group->changes[block] = task->changes[block];
    }
    group->changed |= task->changed;
}

static void commit(step *s)
{
    cmb_lattice *lattice = s->lattice;
    cmb_store *store = &lattice->store;

    cmb_store_turn_over(store, s->ticks == 1);
    CMB_EACH (cmb_block_group *, group, store->lively)
        (*group)->changed = 0;
    CMB_EACH (cmb_task, task, lattice->tasks)
        commit_task(store, task);
    if (s->background.changed)
        memcpy(cmb_store_edit_background(store), s->background.next[0], cmb_store_block_bytes(store));
    discard(store, &s->background);
    cmb_store_prune(store);
    cmb_patches_clear(&lattice->patches);
    cmb_totals_clear(&lattice->totals[CMB_NOW]);
    cmb_totals_clear(&lattice->totals[CMB_BEFORE]);
    lattice->held[CMB_BEFORE] = lattice->held[CMB_NOW];
    lattice->tick_before = s->setting.tick;
    lattice->last_ticks = CMB_MAX(s->ticks, 1);
    lattice->most_block_bytes = CMB_MAX(lattice->most_block_bytes, cmb_store_block_bytes(store));
    lattice->blocks_computed = s->blocks;
    lattice->blocks_changed = 0;
    lattice->strips_computed = 0;
    CMB_EACH (const cmb_task, task, lattice->tasks) {
        lattice->blocks_changed += (size_t)__builtin_popcount(task->changed);
        lattice->strips_computed += task->strips;
    }
    lattice->compiling_debt -= (double)work_of(s);
    lattice->block_ticks += s->blocks * (size_t)s->ticks;
    lattice->restless =
        s->background.changed || s->waking == CMB_WAKE_DOMAIN || s->setting.routine->reads_tick;
}

/* A step needs its results beside the blocks that there are. */
static bool outgrows_memory(const step *s)
{
    const cmb_store *store = &s->lattice->store;
    size_t bytes = (store->present_count + s->blocks) * cmb_store_block_bytes(store) +
                   store->groups.count * sizeof(cmb_block_group) + s->lattice->tasks.count * sizeof(cmb_task);

    return bytes > s->lattice->options.memory;
}

static uint32_t first_stop(const step *s)
{
    uint32_t stop = CMB_NONE;

    CMB_EACH (const cmb_task, task, s->lattice->tasks)
        stop = CMB_MIN(stop, task->stop);
    if (s->background.stop < stop && cmb_store_shows_background(&s->lattice->store))
        stop = s->background.stop;
    return stop;
}

static void survey(const step *s, const cmb_task *task, cmb_step_result *result)
{
    const cmb_routine *routine = s->setting.routine;

    result->escaped |= task->escaped;
    result->changes |= task->changed != 0;
    result->work += cmb_routine_work(routine, (double)task->strips, __builtin_popcount(task->blocks));
}

cmb_step_result cmb_lattice_step(cmb_lattice *lattice, cmb_step_request request)
{
    step s = {.lattice = lattice, .heeds_stops = request.heeds_stops};
    cmb_store *store = &lattice->store;
    cmb_step_result result = {.stop = CMB_NONE};

    plan_step(&s, request.routine, request.tick, request.passes);
    result.too_big = outgrows_memory(&s) && (s.ticks > 1 || store->has_before);
    if (result.too_big)
        return result;
    /* The tick before is needed again only if this run should be refused; else its memory is better reused.
     */
    if (!request.routine->large && !request.only_looks)
        cmb_store_turn_over(store, false);
    make_room(store, &s.background);
    CMB_EACH (cmb_task, task, lattice->tasks)
        make_room(store, task);
    double threads = CMB_MIN((double)run_tasks(&s), (double)lattice->tasks.count / 2 + 1);

    survey(&s, &s.background, &result);
    CMB_EACH (const cmb_task, task, lattice->tasks)
        survey(&s, task, &result);
    result.work /= 1 + (threads - 1) * THREAD_WORTH;
    result.taken = !s.abandoned && !request.only_looks;
    if (!result.taken) {
        discard(store, &s.background);
        CMB_EACH (cmb_task, task, lattice->tasks)
            discard(store, task);
        return result;
    }
    commit(&s);
    result.idle = s.blocks == 0 && s.waking == CMB_WAKE_CHANGES;
    result.stop = first_stop(&s);
    lattice->stops_unchecked = result.stop != CMB_NONE || s.background.stop != CMB_NONE ||
                               (lattice->stops_unchecked && s.waking == CMB_WAKE_CHANGES);
    return result;
}

void cmb_lattice_probe(cmb_lattice *lattice, const cmb_routine *probe, int64_t tick)
{
    step s = {.lattice = lattice};
    const cmb_layout *layout = cmb_lattice_layout(lattice);
    cmb_channels wider = {0};

    /* The probe's light cone and reads need not be the routine's, so nothing is taken to be asleep. */
    lattice->restless = true;
    plan_step(&s, probe, tick, 1);
    s.setting.probe = true;
    int windows = run_tasks(&s);

    for (size_t i = 0; i < probe->plan.writes.count; i++) {
        cmb_channel_key key = probe->plan.writes.items[i].key;
        cmb_range needed = {0, 0};

        for (int window = 0; window < windows; window++)
            needed = cmb_range_union(needed, lattice->windows[window].ranges.items[i]);
        /* When compiling has become the larger cost, a slower kernel is better than yet more of them. */
        if (lattice->compiling_debt > TOLERATED_DEBT)
            needed = probe->plan.possible.items[i];
        if (!cmb_layout_holds(layout, key, needed))
            CMB_PUSH(wider, cmb_layout_widened(layout, key, needed, probe->plan.possible.items[i]));
    }
    cmb_lattice_change_layout(lattice, wider.items, wider.count);
    free(wider.items);
}
