#include "cell/analyze.h"

#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "cell/outflow.h"
#include "cell/trail.h"

enum {
    /* A cell's wires may trail its board by some generations, and hold a clock of their own. */
    LAG = 8,
    FEWEST_LAPS = 16,
    /* A stretch in which nothing can happen goes unwatched if it is this long. */
    LONG_CALM = 1 << 16,
};

typedef struct sighting {
    int64_t generation, x, y;
} sighting;

/* The latest sighting of each key. */
typedef struct sightings {
    cmb_index index;
    CMB_LIST(sighting) latest;
} sightings;

typedef struct history {
    cmb_replay replay; /* of generation `first` */
    uint64_t revision; /* the simulation's, then */
    int64_t first, last;
    sightings boards, shapes;
    int64_t last_at_edge, next_trial;
    cmb_analysis guess; /* the latest */
    cmb_outflow outflow;
    size_t chunks; /* looked at on an open board */
} history;

/* Records `now`, and gives the sighting before it if there was one. */
static bool seen_before(sightings *seen, const void *key, size_t size, sighting now, sighting *before)
{
    uint32_t number = cmb_index_add(&seen->index, key, size);

    if (number == seen->latest.count) {
        CMB_PUSH(seen->latest, now);
        return false;
    }
    *before = seen->latest.items[number];
    seen->latest.items[number] = now;
    return true;
}

static void forget(sightings *seen)
{
    cmb_index_free(&seen->index);
    free(seen->latest.items);
}

/* The same wherever the cells lie, and in whatever order their chunks come. */
static uint64_t hash_shape(const cmb_board *board, cmb_rect bounds)
{
    static const uint8_t empty_row[CMB_CHUNK];
    uint64_t hash = 0;

    CMB_EACH (const cmb_chunk, chunk, board->chunks) {
        for (int y = 0; y < CMB_CHUNK; y++) {
            const uint8_t *row = chunk->cells + y * CMB_CHUNK;
            uint64_t row_key = cmb_hash_mix((uint64_t)(chunk->y + y - bounds.y));

            if (memcmp(row, empty_row, CMB_CHUNK) == 0)
                continue;
            for (int x = 0; x < CMB_CHUNK; x++) {
                if (row[x])
                    hash +=
                        cmb_hash_mix(row_key + (uint64_t)(chunk->x + x - bounds.x) * CMB_MAX_STATES + row[x]);
            }
        }
    }
    return hash;
}

static bool is_at_dead_edge(const cmb_sim *sim, cmb_rect bounds)
{
    cmb_rect reached = cmb_rect_grow(bounds, cmb_circuit_largest_offset(sim->world.circuit));
    cmb_rect inside = cmb_rect_intersect(reached, cmb_grid_rect(cmb_world_board(&sim->world)));

    return sim->world.grid.edge == CMB_EDGE_DEAD && bounds.width &&
           (inside.width < reached.width || inside.height < reached.height);
}

/* For how many generations from its start, up to `most`, the board is seen to be what it is a period later.
 * A spaceship's `bounds` spare looking at the rest. */
static int64_t count_repeats(const history *past, const cmb_analysis *guess, cmb_rect bounds, int64_t most)
{
    cmb_engine *early = cmb_replay_start(&past->replay, guess->start - past->first),
               *late = cmb_replay_start(&past->replay, guess->start - past->first + guess->period);
    int64_t count = 0;

    for (; count < most; count++) {
        cmb_match match = {early, late, guess->dx, guess->dy, .fields_only = true};
        int64_t laps = count / guess->period;

        if (bounds.width && laps > 0)
            match.within =
                cmb_rect_grow(cmb_tiles_over(&past->replay.sim->world.circuit->cell,
                                             cmb_rect_moved(bounds, laps * guess->dx, laps * guess->dy)),
                              guess->period * cmb_replay_reach(&past->replay));
        if (!cmb_replay_matches(&past->replay, match))
            break;
        early = cmb_replay_advance(early, 1);
        late = cmb_replay_advance(late, 1);
    }
    cmb_replay_end(early);
    cmb_replay_end(late);
    return count;
}

/* Whether all wires that matter come round too, since only they decide the future. */
static bool repeats_for_ever(const history *past, const cmb_analysis *guess)
{
    int64_t watched = guess->generation - past->first, from = watched - guess->period + LAG, laps = 0;
    cmb_engine *early = cmb_replay_start(&past->replay, from), *late = cmb_replay_start(&past->replay, from);
    const cmb_cell *cell = &past->replay.sim->world.circuit->cell;
    bool repeats = false;

    while (!repeats && laps++ < FEWEST_LAPS * cmb_cell_count(cell) + watched / guess->period / 8) {
        cmb_location moved = cmb_cell_locate(cell, laps * guess->dx, laps * guess->dy);

        late = cmb_replay_advance(late, guess->period);
        repeats = !moved.spot.x && !moved.spot.y &&
                  cmb_replay_matches(&past->replay, (cmb_match){early, late, moved.x, .dy = moved.y});
    }
    cmb_replay_end(early);
    cmb_replay_end(late);
    int64_t needed = past->first + from - guess->start + 1 + (laps - 1) * guess->period;

    return repeats && count_repeats(past, guess, (cmb_rect){0}, needed) == needed;
}

/* A hash or a trail only suggests a repeat. This compares the cells, and takes the guess if it is right. */
static void confirm(history *past, cmb_analysis guess, cmb_rect bounds, cmb_analysis *analysis)
{
    const cmb_world *world = &past->replay.sim->world;

    /* A repeat that could not be confirmed at once keeps its start. */
    if (past->guess.generation + 1 == guess.generation && past->guess.period == guess.period)
        guess.start = past->guess.start;
    past->guess = guess;
    if (guess.generation < past->next_trial)
        return;
    past->next_trial = guess.generation + (guess.generation - past->first) / 2;
    if (guess.fate == CMB_FATE_SPACESHIP && (world->grid.edge == CMB_EDGE_DEAD || world->edits.count)) {
        /* Not all places are alike, so it is followed for as long as it flies. */
        int64_t from = guess.start + guess.period;

        guess.until = from - 1 + count_repeats(past, &guess, bounds, past->last - from + 1);
        if (guess.until >= guess.generation)
            *analysis = guess;
    } else if (repeats_for_ever(past, &guess)) {
        *analysis = guess;
    }
}

static cmb_analysis guess_repeat(cmb_analysis guess, cmb_fate fate, sighting before, sighting now)
{
    guess.fate = fate;
    guess.start = before.generation;
    guess.period = now.generation - before.generation;
    guess.dx = now.x - before.x;
    guess.dy = now.y - before.y;
    guess.until = CMB_NEVER;
    return guess;
}

static bool look_at_board(cmb_sim *sim, history *past, cmb_analysis *analysis, cmb_diags *diags)
{
    cmb_board board = {0};

    if (!cmb_sim_read_board(sim, CMB_VIEW_STATE, &board))
        return cmb_fail_too_many_cells(diags, "analysing a pattern");
    cmb_rect bounds = cmb_board_bounds(&board);
    uint8_t background = cmb_sim_background(sim, CMB_VIEW_STATE);
    uint64_t key[] = {hash_shape(&board, bounds) + background, (uint64_t)bounds.x, (uint64_t)bounds.y};
    sighting now = {analysis->generation, bounds.x, bounds.y}, before;

    if (seen_before(&past->boards, key, sizeof key, now, &before)) {
        cmb_fate at_rest = bounds.width ? CMB_FATE_STILL_LIFE : CMB_FATE_DEATH;
        cmb_fate fate = now.generation - before.generation > 1 ? CMB_FATE_OSCILLATOR : at_rest;

        confirm(past, guess_repeat(*analysis, fate, before, now), bounds, analysis);
    } else if (seen_before(&past->shapes, key, sizeof *key, now, &before) &&
               before.generation > past->last_at_edge) {
        /* A shape that moved with an edge's help need not move again. */
        confirm(past, guess_repeat(*analysis, CMB_FATE_SPACESHIP, before, now), bounds, analysis);
    } else if (is_at_dead_edge(sim, bounds)) {
        past->last_at_edge = now.generation;
        if (analysis->first_at_edge < 0)
            analysis->first_at_edge = now.generation;
    }
    if (sim->world.grid.edge == CMB_EDGE_OPEN && !analysis->fate) {
        cmb_outflow_watch(&past->outflow, sim, cmb_board_population(&board), analysis);
        past->chunks += board.chunks.count;
    }
    cmb_board_free(&board);
    return true;
}

static cmb_outcome advance(cmb_sim *sim, int64_t generations, cmb_analysis *analysis, cmb_diags *diags)
{
    int64_t period = sim->world.circuit->cell.period, start = sim->tick;
    cmb_outcome outcome = cmb_sim_run(sim, generations * period, diags);

    analysis->generation += (sim->tick - start + (outcome == CMB_STOPPED ? period - 1 : 0)) / period;
    return outcome;
}

static bool is_undisturbed(const history *past)
{
    return past->replay.sim->revision == past->revision;
}

/* Ends early, with no fate, if the board is changed from outside. */
static cmb_outcome watch_boards(cmb_sim *sim, history *past, cmb_analysis *analysis, cmb_diags *diags)
{
    cmb_outcome outcome = CMB_RAN;

    while (outcome == CMB_RAN && is_undisturbed(past)) {
        if (!look_at_board(sim, past, analysis, diags))
            return CMB_FAILED;
        if (analysis->fate || analysis->generation >= past->last || past->chunks > CMB_LIMIT_WATCHED_CHUNKS)
            break;
        int64_t calm = analysis->until == CMB_NEVER ? 0 : analysis->until - analysis->generation;

        if (calm >= past->last - analysis->generation)
            return advance(sim, past->last - analysis->generation, analysis, diags);
        /* Whole periods, so that what is watched goes on in step. */
        outcome = advance(sim, calm < LONG_CALM ? 1 : calm - calm % past->outflow.escape.period + 1, analysis,
                          diags);
    }
    return outcome;
}

static void judge_trail(const cmb_trail *trail, history *past, cmb_analysis *analysis)
{
    cmb_analysis guess = *analysis;

    cmb_trail_judge(trail, &guess);
    if (guess.fate == CMB_FATE_HIGHWAY)
        *analysis = guess;
    else if (guess.fate)
        confirm(past, guess, (cmb_rect){0}, analysis);
}

/* Ends early, with no fate, if the ant is lost. */
static cmb_outcome watch_ant(cmb_trail *trail, history *past, cmb_analysis *analysis, cmb_diags *diags)
{
    cmb_outcome outcome = CMB_RAN;

    for (size_t due = 0; !analysis->fate && analysis->generation < past->last;) {
        outcome = advance(trail->sim, 1, analysis, diags);
        if (outcome != CMB_RAN || !is_undisturbed(past) || !cmb_trail_follow(trail))
            break;
        /* Judging at growing intervals keeps the whole watch linear. */
        if (trail->steps.count >= due) {
            judge_trail(trail, past, analysis);
            due = trail->steps.count + trail->steps.count / 64;
        }
    }
    if (!analysis->fate && is_undisturbed(past))
        judge_trail(trail, past, analysis);
    return outcome;
}

/* Sets `disturbed` if the board was changed from outside, so that what was seen says nothing. */
static cmb_outcome watch(cmb_sim *sim, int64_t last, bool *disturbed, cmb_analysis *analysis,
                         cmb_diags *diags)
{
    history past = {
        .revision = sim->revision, .first = analysis->generation, .last = last, .last_at_edge = -1};
    cmb_outcome outcome = CMB_RAN;
    cmb_trail trail;

    cmb_replay_init(&past.replay, sim);
    if (cmb_trail_init(&trail, sim))
        outcome = watch_ant(&trail, &past, analysis, diags);
    cmb_trail_free(&trail);
    if (outcome == CMB_RAN && !analysis->fate)
        outcome = watch_boards(sim, &past, analysis, diags);
    *disturbed = !is_undisturbed(&past);
    if (*disturbed)
        analysis->until = CMB_NEVER;
    cmb_replay_free(&past.replay);
    forget(&past.boards);
    forget(&past.shapes);
    cmb_outflow_free(&past.outflow);
    return outcome;
}

cmb_outcome cmb_analyze(cmb_sim *sim, int64_t generations, cmb_analysis *analysis, cmb_diags *diags)
{
    cmb_outcome outcome = CMB_RAN;

    *analysis = (cmb_analysis){.until = CMB_NEVER, .first_at_edge = -1};
    if (!cmb_require_cell(sim->world.circuit, "analysing a pattern", diags) ||
        !cmb_sim_finish_generation(sim, diags))
        return CMB_FAILED;
    analysis->generation = cmb_sim_generation(sim);
    int64_t last = analysis->generation + generations;

    while (outcome == CMB_RAN && sim->presses.count > 0 && analysis->generation < last)
        outcome = advance(sim, 1, analysis, diags);
    for (bool again = sim->presses.count == 0; outcome == CMB_RAN && again;)
        outcome = watch(sim, last, &again, analysis, diags);
    CMB_EACH (const cmb_hook, hook, sim->hooks)
        analysis->is_scripted |= hook->kind == CMB_HOOK_SCRIPT &&
                                 (!hook->next || hook->next(hook->context, sim->tick) != CMB_NEVER);
    return outcome;
}

const char *cmb_fate_name(cmb_fate fate)
{
    static const char *const names[] = {"unknown",   "death",   "still life", "oscillator",
                                        "spaceship", "highway", "gun",        "settled"};

    return names[fate];
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = a % b;

        a = b;
        b = rest;
    }
    return a;
}

/* As Life's players write it: c is a cell a generation. */
static void put_velocity(cmb_text *out, const cmb_analysis *analysis)
{
    int64_t far = CMB_MAX(llabs(analysis->dx), llabs(analysis->dy));
    int64_t near = CMB_MIN(llabs(analysis->dx), llabs(analysis->dy));
    int64_t divisor = common_divisor(common_divisor(far, near), analysis->period);
    bool oblique = near != 0 && near != far;

    if (oblique)
        cmb_text_printf(out, "(%" PRId64 ",%" PRId64 ")", far / divisor, near / divisor);
    else if (far > divisor)
        cmb_text_printf(out, "%" PRId64, far / divisor);
    cmb_text_putc(out, 'c');
    if (analysis->period > divisor)
        cmb_text_printf(out, "/%" PRId64, analysis->period / divisor);
    cmb_text_put(out, oblique ? " oblique" : near ? " diagonal" : " orthogonal");
}

void cmb_analysis_describe(cmb_text *out, const cmb_analysis *analysis)
{
    cmb_text_printf(out, "%s: ", cmb_fate_name(analysis->fate));
    if (analysis->fate == CMB_FATE_UNKNOWN) {
        cmb_text_printf(out, "no repeat by generation %" PRId64, analysis->generation);
        if (analysis->until != CMB_NEVER)
            cmb_text_printf(out, "; a spaceship may hit something after generation %" PRId64,
                            analysis->until);
        return;
    }
    if (analysis->fate == CMB_FATE_DEATH || analysis->fate == CMB_FATE_STILL_LIFE)
        cmb_text_put(out, analysis->fate == CMB_FATE_DEATH ? "the board is empty" : "unchanged");
    else if (analysis->fate == CMB_FATE_SETTLED && analysis->period == 1)
        cmb_text_put(out, "spaceships fly off, and the population is constant");
    else if (analysis->fate == CMB_FATE_SETTLED)
        cmb_text_printf(out, "spaceships fly off, and the population has period %" PRId64, analysis->period);
    else
        cmb_text_printf(out, "period %" PRId64, analysis->period);
    cmb_text_printf(out, " from generation %" PRId64, analysis->start);
    if (analysis->dx || analysis->dy) {
        cmb_text_printf(out, ", moving (%" PRId64 ", %" PRId64 ") a period, velocity ", analysis->dx,
                        analysis->dy);
        put_velocity(out, analysis);
    }
    if (analysis->until != CMB_NEVER)
        cmb_text_printf(out, ", up to generation %" PRId64, analysis->until);
    if (analysis->is_scripted)
        cmb_text_put(out, ", unless a script changes it");
}
