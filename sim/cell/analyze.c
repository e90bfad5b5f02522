#include "cell/analyze.h"

#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "cell/outflow.h"
#include "cell/trail.h"

typedef struct sighting {
    int64_t generation, x, y;
} sighting;

/* The latest sighting of each key. */
typedef struct sightings {
    cmb_index index;
    CMB_LIST(sighting) latest;
} sightings;

typedef struct history {
    sightings boards, shapes;
    int64_t last_at_edge;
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
    cmb_rect inside = cmb_rect_intersect(reached, cmb_grid_rect(sim->world.grid));

    return sim->world.grid.edge == CMB_EDGE_DEAD && bounds.width &&
           (inside.width < reached.width || inside.height < reached.height);
}

static void conclude(cmb_analysis *analysis, cmb_fate fate, sighting before, sighting now)
{
    analysis->fate = fate;
    analysis->start = before.generation;
    analysis->period = now.generation - before.generation;
    analysis->dx = now.x - before.x;
    analysis->dy = now.y - before.y;
}

static bool look_at_board(cmb_sim *sim, history *past, cmb_analysis *analysis, cmb_diags *diags)
{
    cmb_board board = {0};

    if (!cmb_sim_read_board(sim, CMB_VIEW_STATE, &board))
        return cmb_fail_too_many_cells(diags, "analysing a pattern");
    cmb_rect bounds = cmb_board_bounds(&board);
    uint64_t key[] = {hash_shape(&board, bounds) + cmb_sim_background(sim, CMB_VIEW_STATE),
                      (uint64_t)bounds.x, (uint64_t)bounds.y};
    sighting now = {analysis->generation, bounds.x, bounds.y}, before;

    if (seen_before(&past->boards, key, sizeof key, now, &before)) {
        cmb_fate at_rest = bounds.width ? CMB_FATE_STILL_LIFE : CMB_FATE_DEATH;

        conclude(analysis, now.generation - before.generation > 1 ? CMB_FATE_OSCILLATOR : at_rest, before,
                 now);
    } else if (seen_before(&past->shapes, key, sizeof *key, now, &before) &&
               before.generation > past->last_at_edge) {
        /* A shape that moved with an edge's help need not move again. */
        conclude(analysis, CMB_FATE_SPACESHIP, before, now);
    } else if (is_at_dead_edge(sim, bounds)) {
        past->last_at_edge = now.generation;
        if (analysis->first_at_edge < 0)
            analysis->first_at_edge = now.generation;
    } else if (sim->world.grid.edge == CMB_EDGE_OPEN) {
        cmb_outflow_watch(&past->outflow, &board, analysis);
        past->chunks += board.chunks.count;
    }
    cmb_board_free(&board);
    return true;
}

static cmb_outcome advance(cmb_sim *sim, cmb_analysis *analysis, cmb_diags *diags)
{
    cmb_outcome outcome = cmb_sim_run(sim, sim->world.circuit->cell.period, diags);

    analysis->generation += outcome == CMB_RAN || outcome == CMB_STOPPED;
    return outcome;
}

static cmb_outcome watch_boards(cmb_sim *sim, int64_t last, cmb_analysis *analysis, cmb_diags *diags)
{
    history past = {.last_at_edge = -1, .outflow.sim = sim};
    cmb_outcome outcome = CMB_RAN;

    while (outcome == CMB_RAN) {
        if (!look_at_board(sim, &past, analysis, diags))
            outcome = CMB_FAILED;
        else if (analysis->fate || analysis->generation >= last || past.chunks > CMB_LIMIT_WATCHED_CHUNKS)
            break;
        else
            outcome = advance(sim, analysis, diags);
    }
    forget(&past.boards);
    forget(&past.shapes);
    cmb_outflow_free(&past.outflow);
    return outcome;
}

/* Ends early, with no fate, if the ant is lost. */
static cmb_outcome watch_ant(cmb_trail *trail, int64_t last, cmb_analysis *analysis, cmb_diags *diags)
{
    cmb_outcome outcome = CMB_RAN;

    for (size_t due = 0; !analysis->fate && analysis->generation < last;) {
        outcome = advance(trail->sim, analysis, diags);
        if (outcome != CMB_RAN || !cmb_trail_follow(trail))
            break;
        /* Judging at growing intervals keeps the whole watch linear. */
        if (trail->steps.count >= due) {
            cmb_trail_judge(trail, analysis);
            due = trail->steps.count + trail->steps.count / 64;
        }
    }
    cmb_trail_judge(trail, analysis);
    return outcome;
}

cmb_outcome cmb_analyze(cmb_sim *sim, int64_t generations, cmb_analysis *analysis, cmb_diags *diags)
{
    cmb_outcome outcome = CMB_RAN;
    cmb_trail trail;

    *analysis = (cmb_analysis){.first_at_edge = -1};
    if (!cmb_require_cell(sim->world.circuit, "analysing a pattern", diags) ||
        !cmb_sim_finish_generation(sim, diags))
        return CMB_FAILED;
    analysis->generation = cmb_sim_generation(sim);
    int64_t last = analysis->generation + generations;

    if (cmb_trail_init(&trail, sim))
        outcome = watch_ant(&trail, last, analysis, diags);
    cmb_trail_free(&trail);
    return outcome == CMB_RAN && !analysis->fate ? watch_boards(sim, last, analysis, diags) : outcome;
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
}
