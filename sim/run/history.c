#include "run/history.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "run/cells.h"

/* A checkpoint is due once replaying up to here would take this long, and this many times as long as
 * taking one does. So going back is quick, and keeping history slows a run by a tenth at most. */
#define LEAST_SECONDS_BETWEEN 0.02
#define RUN_TO_CAPTURE_RATIO 10

/* Thinning takes time in step with their number. */
enum { MOST_CHECKPOINTS = 256 };

typedef struct waypoint {
    cmb_checkpoint checkpoint;
    size_t changes; /* how many of the journal's it includes */
} waypoint;

typedef struct cmb_history {
    CMB_LIST(waypoint) waypoints;
    CMB_LIST(cmb_change) journal;
    size_t applied; /* of the journal */
    int64_t latest;
    cmb_shape *shape;
    size_t budget, journal_bytes, waypoint_bytes, bytes_since_waypoint;
    double seconds_run, seconds_to_capture;
    double longest_stall; /* or 0 */
    waypoint awaited;     /* for its state, if it has a shape */
    bool in_replay;       /* so that replaying a change does not record it */
} cmb_history;

static size_t change_bytes(const cmb_change *change)
{
    switch (change->kind) {
    case CMB_CHANGE_CELLS: return sizeof *change + (size_t)(change->area.width * change->area.height);
    case CMB_CHANGE_LOAD: return sizeof *change + change->board->chunks.count * CMB_CHUNK * CMB_CHUNK;
    case CMB_CHANGE_RESHAPE: return sizeof *change + cmb_shape_bytes(change->shape);
    case CMB_CHANGE_RETURN: return sizeof *change + cmb_checkpoint_bytes(change->checkpoint);
    default: return sizeof *change;
    }
}

static void forget_changes(cmb_history *history, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        cmb_change *change = &history->journal.items[i];

        history->journal_bytes -= change_bytes(change);
        if (change->kind == CMB_CHANGE_CELLS) {
            free((uint8_t *)change->states);
        } else if (change->kind == CMB_CHANGE_RESHAPE) {
            cmb_shape_release(change->shape);
        } else if (change->kind == CMB_CHANGE_RETURN) {
            cmb_checkpoint_free(change->checkpoint);
            free(change->checkpoint);
        } else if (change->kind == CMB_CHANGE_LOAD) {
            cmb_board_free((cmb_board *)change->board);
            free((cmb_board *)change->board);
        }
    }
    if (first < end)
        memmove(history->journal.items + first, history->journal.items + end,
                (history->journal.count - end) * sizeof(cmb_change));
    history->journal.count -= end - first;
}

static void forget_waypoint(cmb_history *history, size_t at)
{
    waypoint *forgotten = &history->waypoints.items[at];

    history->waypoint_bytes -= cmb_checkpoint_bytes(&forgotten->checkpoint);
    cmb_checkpoint_free(&forgotten->checkpoint);
    memmove(forgotten, forgotten + 1, (--history->waypoints.count - at) * sizeof *forgotten);
}

static void forget_oldest(cmb_history *history)
{
    cmb_checkpoint_free(&history->awaited.checkpoint);
    forget_waypoint(history, 0);
    size_t changes = history->waypoints.items[0].changes;

    forget_changes(history, 0, changes);
    history->applied -= changes;
    CMB_EACH (waypoint, each, history->waypoints)
        each->changes -= changes;
}

/* The one whose loss leaves the smallest gap for its age, so that recent ticks stay the quickest to reach. */
static size_t least_useful_waypoint(const cmb_history *history)
{
    const waypoint *waypoints = history->waypoints.items;
    size_t best = 1;
    double best_gap = 2;

    for (size_t i = 1; i + 1 < history->waypoints.count; i++) {
        int64_t before = waypoints[i - 1].checkpoint.tick;
        double gap =
            (double)(waypoints[i + 1].checkpoint.tick - before) / (double)(history->latest - before + 1);

        if (gap < best_gap) {
            best = i;
            best_gap = gap;
        }
    }
    return best;
}

static void keep_within_budget(cmb_history *history)
{
    while (history->waypoints.count > 1 && history->journal_bytes > history->budget / 2)
        forget_oldest(history);
    while (history->waypoints.count > 2 &&
           (history->waypoint_bytes > history->budget / 2 || history->waypoints.count > MOST_CHECKPOINTS))
        forget_waypoint(history, least_useful_waypoint(history));
}

static void keep_waypoint(cmb_history *history, waypoint added)
{
    CMB_PUSH(history->waypoints, added);
    history->waypoint_bytes += cmb_checkpoint_bytes(&added.checkpoint);
    keep_within_budget(history);
}

static void add_waypoint(cmb_sim *sim)
{
    cmb_history *history = sim->history;
    waypoint added = {.changes = history->applied};
    double start = cmb_seconds();

    CMB_RESERVE(history->waypoints, history->waypoints.count + 1); /* before the shape gains a holder */
    cmb_checkpoint_take(&added.checkpoint, sim, history->shape);
    history->seconds_to_capture = cmb_seconds() - start;
    history->seconds_run = 0;
    history->bytes_since_waypoint = 0;
    keep_waypoint(history, added);
}

static bool is_waypoint_due(const cmb_history *history)
{
    return history->seconds_run >
               CMB_MAX(LEAST_SECONDS_BETWEEN, RUN_TO_CAPTURE_RATIO * history->seconds_to_capture) ||
           history->bytes_since_waypoint > history->budget / 8;
}

static bool would_stall(const cmb_history *history)
{
    return history->longest_stall > 0 && history->seconds_to_capture > history->longest_stall;
}

void cmb_history_limit_stalls(cmb_sim *sim, double seconds)
{
    if (sim->history)
        sim->history->longest_stall = seconds;
}

bool cmb_history_begin_checkpoint(cmb_sim *sim)
{
    cmb_history *history = sim->history;

    if (!history || !would_stall(history) || !is_waypoint_due(history) || cmb_history_replaying(sim))
        return false;
    cmb_checkpoint_free(&history->awaited.checkpoint);
    cmb_checkpoint_begin(&history->awaited.checkpoint, sim, history->shape);
    history->awaited.changes = history->applied;
    history->seconds_run = 0;
    history->bytes_since_waypoint = 0;
    return true;
}

void cmb_history_end_checkpoint(cmb_sim *sim, cmb_state *state)
{
    waypoint awaited = sim->history ? sim->history->awaited : (waypoint){0};

    if (sim->history)
        sim->history->awaited = (waypoint){0};
    if (state)
        awaited.checkpoint.state = *state;
    if (state && awaited.checkpoint.shape)
        keep_waypoint(sim->history, awaited);
    else
        cmb_checkpoint_free(&awaited.checkpoint);
}

void cmb_sim_keep_history(cmb_sim *sim, size_t bytes)
{
    bool starting = !sim->history;

    if (starting)
        sim->history = cmb_alloc(1, sizeof *sim->history);
    sim->history->budget = bytes ? bytes : CMB_DEFAULT_HISTORY_BYTES;
    if (starting) {
        sim->history->latest = sim->tick;
        sim->history->shape = cmb_shape_of(sim->world.circuit);
        add_waypoint(sim);
    }
}

void cmb_history_free(cmb_sim *sim)
{
    cmb_history *history = sim->history;

    if (!history)
        return;
    while (history->waypoints.count)
        forget_waypoint(history, history->waypoints.count - 1);
    forget_changes(history, 0, history->journal.count);
    cmb_checkpoint_free(&history->awaited.checkpoint);
    cmb_shape_release(history->shape);
    free(history->waypoints.items);
    free(history->journal.items);
    free(history);
    sim->history = NULL;
}

int64_t cmb_sim_earliest_tick(const cmb_sim *sim)
{
    return sim->history && sim->history->waypoints.count ? sim->history->waypoints.items[0].checkpoint.tick
                                                         : sim->tick;
}

int64_t cmb_sim_latest_tick(const cmb_sim *sim)
{
    return sim->history ? CMB_MAX(sim->history->latest, sim->tick) : sim->tick;
}

size_t cmb_sim_history_bytes(const cmb_sim *sim)
{
    return sim->history ? sim->history->journal_bytes + sim->history->waypoint_bytes : 0;
}

static void hold_shape(cmb_history *history, cmb_shape *shape)
{
    shape->holders++;
    cmb_shape_release(history->shape);
    history->shape = shape;
}

static bool restore(cmb_sim *sim, const cmb_checkpoint *checkpoint, cmb_diags *diags)
{
    hold_shape(sim->history, checkpoint->shape);
    return cmb_checkpoint_restore(checkpoint, sim, diags);
}

static void forget_future(cmb_sim *sim)
{
    cmb_history *history = sim->history;

    forget_changes(history, history->applied, history->journal.count);
    for (size_t i = history->waypoints.count;
         i-- > 1 && history->waypoints.items[i].checkpoint.tick > sim->tick;)
        forget_waypoint(history, i);
    if (history->awaited.checkpoint.tick > sim->tick)
        cmb_checkpoint_free(&history->awaited.checkpoint);
    history->latest = sim->tick;
}

void cmb_history_record(cmb_sim *sim, cmb_change change)
{
    cmb_history *history = sim->history;

    if (!history || history->in_replay)
        return;
    forget_future(sim);
    change.tick = sim->tick;
    if (change.kind == CMB_CHANGE_CELLS) {
        size_t size = (size_t)(change.area.width * change.area.height);

        change.states = memcpy(cmb_alloc(size, 1), change.states, size);
    } else if (change.kind == CMB_CHANGE_LOAD) {
        cmb_board *copy = cmb_alloc(1, sizeof *copy);

        cmb_board_copy(copy, change.board);
        change.board = copy;
    } else if (change.kind == CMB_CHANGE_RESHAPE) {
        change.shape = cmb_shape_of(sim->world.circuit);
        hold_shape(history, change.shape);
    }
    CMB_PUSH(history->journal, change);
    history->applied++;
    history->journal_bytes += change_bytes(&change);
    history->bytes_since_waypoint += change_bytes(&change);
}

static bool replay(cmb_sim *sim, const cmb_change *change, cmb_diags *diags)
{
    switch (change->kind) {
    case CMB_CHANGE_EDIT: cmb_sim_edit(sim, change->site, change->settings); return true;
    case CMB_CHANGE_PRESS: cmb_sim_schedule(sim, change->press); return true;
    case CMB_CHANGE_CELLS: return cmb_sim_set_cells(sim, change->area, change->states, diags);
    case CMB_CHANGE_LOAD: return cmb_sim_load(sim, change->board, diags);
    case CMB_CHANGE_STOP: return cmb_sim_stop_cells(sim, diags);
    case CMB_CHANGE_START: return cmb_sim_start_cells(sim, diags);
    case CMB_CHANGE_RESTART: cmb_sim_restart_generations(sim); return true;
    case CMB_CHANGE_RETURN: return restore(sim, change->checkpoint, diags);
    case CMB_CHANGE_RESHAPE: break;
    }
    hold_shape(sim->history, change->shape);
    return cmb_sim_reshape(sim, cmb_shape_apply, change->shape, diags);
}

bool cmb_history_replaying(const cmb_sim *sim)
{
    return sim->history && sim->tick < sim->history->latest;
}

static int64_t next_change(const cmb_history *history)
{
    return history->applied < history->journal.count ? history->journal.items[history->applied].tick
                                                     : CMB_NEVER;
}

int64_t cmb_history_next(const cmb_sim *sim)
{
    return cmb_history_replaying(sim) ? CMB_MIN(next_change(sim->history), sim->history->latest) : CMB_NEVER;
}

bool cmb_history_arrive(cmb_sim *sim, double seconds_run, cmb_diags *diags)
{
    cmb_history *history = sim->history;
    bool ok = true;

    if (!history)
        return true;
    history->in_replay = true;
    while (ok && next_change(history) == sim->tick)
        ok = replay(sim, &history->journal.items[history->applied++], diags);
    history->in_replay = false;
    if (sim->tick <= history->latest)
        return ok;
    history->latest = sim->tick;
    history->seconds_run += seconds_run;
    if (is_waypoint_due(history) && !would_stall(history))
        add_waypoint(sim);
    return ok;
}

static bool rewind_towards(cmb_sim *sim, int64_t tick, cmb_diags *diags)
{
    cmb_history *history = sim->history;
    const waypoint *from = &history->waypoints.items[history->waypoints.count - 1];

    while (from->checkpoint.tick > tick)
        from--;
    if (sim->tick <= tick && sim->tick >= from->checkpoint.tick)
        return true;
    history->applied = from->changes;
    return restore(sim, &from->checkpoint, diags) && cmb_history_arrive(sim, 0, diags);
}

bool cmb_sim_return_to(cmb_sim *sim, cmb_checkpoint *checkpoint, cmb_diags *diags)
{
    cmb_history *history = sim->history;

    if (!history || checkpoint->tick < cmb_sim_earliest_tick(sim) ||
        checkpoint->tick > cmb_sim_latest_tick(sim)) {
        size_t budget = history ? history->budget : 0;

        cmb_history_free(sim);
        bool restored = cmb_checkpoint_restore(checkpoint, sim, diags);

        cmb_checkpoint_free(checkpoint);
        if (budget)
            cmb_sim_keep_history(sim, budget);
        return restored;
    }
    cmb_checkpoint *kept = cmb_alloc(1, sizeof *kept);
    bool restored = restore(sim, checkpoint, diags);

    *kept = *checkpoint;
    *checkpoint = (cmb_checkpoint){0};
    for (history->applied = 0; next_change(history) <= kept->tick;)
        history->applied++;
    cmb_history_record(sim, (cmb_change){.kind = CMB_CHANGE_RETURN, .checkpoint = kept});
    return restored;
}

bool cmb_sim_go_to(cmb_sim *sim, int64_t tick, cmb_diags *diags)
{
    if (tick < cmb_sim_earliest_tick(sim))
        return cmb_fail(diags, "cannot go back to tick %" PRId64 ": history begins at tick %" PRId64, tick,
                        cmb_sim_earliest_tick(sim));
    if (sim->history && !rewind_towards(sim, tick, diags))
        return false;
    sim->travelling = true;
    cmb_outcome outcome = cmb_sim_run(sim, tick - sim->tick, diags);

    sim->travelling = false;
    if (outcome == CMB_INTERRUPTED)
        cmb_fail(diags, "interrupted at tick %" PRId64, sim->tick);
    return outcome == CMB_RAN;
}
