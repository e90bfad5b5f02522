/* A fate is guessed from the generations seen, and then put to trial: a copy of the board jumps far
 * ahead, and must have the population that the guess predicts. */
#include "cell/outflow.h"

enum {
    BELT = 32,
    FIRST_HOME_GENERATIONS = 2048,
    /* A repetition counts once it has been seen for two periods, and for this many generations. */
    SHORTEST_EVIDENCE = 128,
    /* A spaceship's population varies over its own period, so a gun's may need several to add up. */
    MOST_MULTIPLE = 12,
    TRIAL_GENERATIONS = 1 << 20,
    TRIAL_MEMORY = 256 << 20,
};

static void look_at_home(cmb_outflow *o, const cmb_board *board)
{
    cmb_rect watched = cmb_rect_grow(o->home, BELT);
    cmb_board ages = {0};
    uint64_t view = 0;

    o->oldest = 0;
    CMB_EACH (const cmb_chunk, chunk, board->chunks) {
        cmb_rect part = cmb_rect_intersect(watched, (cmb_rect){chunk->x, chunk->y, CMB_CHUNK, CMB_CHUNK});

        for (int64_t y = part.y; y < part.y + part.height; y++) {
            for (int64_t x = part.x; x < part.x + part.width; x++) {
                uint8_t state = chunk->cells[(y - chunk->y) * CMB_CHUNK + (x - chunk->x)];

                if (state)
                    view += cmb_hash_mix(cmb_hash_mix((uint64_t)y) + (uint64_t)x * CMB_MAX_STATES + state);
                if (state && !cmb_rect_contains(cmb_rect_grow(o->home, BELT / 2), x, y)) {
                    int age = CMB_MIN(cmb_board_get(&o->ages, x, y) + 1, UINT8_MAX);

                    cmb_board_set(&ages, x, y, (uint8_t)age);
                    o->oldest = CMB_MAX(o->oldest, age);
                }
            }
        }
    }
    cmb_board_free(&o->ages);
    o->ages = ages;
    o->empty_belt = o->oldest ? 0 : o->empty_belt + 1;
    CMB_PUSH(o->views, view);
}

/* How many of the last entries, up to `most`, equal the one a period before. */
static size_t count_repeats(const cmb_series *series, size_t period, size_t most)
{
    size_t count = 0;

    while (count < most && count + period < series->count &&
           series->items[series->count - 1 - count] == series->items[series->count - 1 - count - period])
        count++;
    return count;
}

static bool repeats(const cmb_series *series, size_t period)
{
    size_t needed = CMB_MAX(2 * period, SHORTEST_EVIDENCE);

    return count_repeats(series, period, needed) == needed;
}

/* The shortest, or 0. */
static size_t find_period(const cmb_series *series)
{
    for (size_t period = 1; 3 * period <= series->count; period++) {
        if (repeats(series, period))
            return period;
    }
    return 0;
}

static uint64_t growth_over(const cmb_outflow *o, size_t period)
{
    return o->populations.items[o->populations.count - 1] -
           o->populations.items[o->populations.count - 1 - period];
}

/* The cells after so many more generations, worked out on a copy. */
static bool look_ahead(cmb_sim *sim, int64_t generations, cmb_quadtree *cells)
{
    cmb_engine_options options = {.memory = CMB_MIN(cmb_engine_memory(&sim->options), TRIAL_MEMORY),
                                  .interrupt = sim->options.interrupt};
    cmb_engine *engine = cmb_engine_for_jumps()->create(&sim->world, &options, NULL);
    cmb_run run = {.until = generations * sim->world.circuit->cell.period};
    cmb_state state;

    if (!engine)
        return false;
    cmb_state_capture(&state, sim->engine);
    bool arrived = cmb_state_restore(&state, engine, options.memory, NULL) &&
                   engine->type->run(engine, &run, NULL) == CMB_RAN;

    if (arrived)
        engine->type->read_cells(engine, false, cells);
    engine->type->destroy(engine);
    cmb_state_free(&state);
    return arrived;
}

/* Whether the population goes on growing as in the last period, while the pattern spreads. */
static bool passes_trial(cmb_outflow *o, size_t period)
{
    uint64_t periods = TRIAL_GENERATIONS / period + 1;
    cmb_quadtree cells = {0};
    bool passes = look_ahead(o->sim, (int64_t)(periods * period), &cells);
    cmb_rect far = cmb_quadtree_bounds(&cells);

    passes = passes &&
             cmb_quadtree_population(&cells) ==
                 o->populations.items[o->populations.count - 1] + periods * growth_over(o, period) &&
             CMB_MAX(far.width - o->bounds.width, far.height - o->bounds.height) > BELT;
    cmb_quadtree_free(&cells);
    o->next_trial = o->populations.count + o->populations.count / 4;
    return passes;
}

static void conclude(const cmb_outflow *o, cmb_fate fate, size_t period, size_t cycle, cmb_analysis *analysis)
{
    /* The first change is from nothing, and each later one involves the generation before. */
    size_t settled =
        o->changes.count - CMB_MIN(count_repeats(&o->changes, cycle, SIZE_MAX) + cycle + 1, o->changes.count);

    analysis->fate = fate;
    analysis->period = (int64_t)period;
    analysis->start = o->first_generation + (int64_t)settled;
}

/* A gun's surroundings repeat, and through its belt goes a stream in which no cell lasts. A puffer's
 * trail fails that, since it stays. */
static void try_gun(cmb_outflow *o, cmb_analysis *analysis)
{
    size_t period = find_period(&o->views);

    if (period < 2 || o->empty_belt >= period || (size_t)o->oldest >= CMB_MIN(period, UINT8_MAX))
        return;
    for (size_t cycle = period; cycle <= MOST_MULTIPLE * period; cycle += period) {
        if (repeats(&o->changes, cycle) && (int64_t)growth_over(o, cycle) > 0) {
            if (passes_trial(o, cycle))
                conclude(o, CMB_FATE_GUN, period, cycle, analysis);
            return;
        }
    }
}

static void judge(cmb_outflow *o, cmb_analysis *analysis)
{
    size_t period = find_period(&o->populations);

    if (!period)
        try_gun(o, analysis);
    else if (passes_trial(o, period))
        conclude(o, CMB_FATE_SETTLED, period, period, analysis);
}

void cmb_outflow_watch(cmb_outflow *o, const cmb_board *board, cmb_analysis *analysis)
{
    uint64_t population = cmb_board_population(board);
    size_t seen = o->populations.count;

    o->bounds = cmb_board_bounds(board);
    if (seen == 0)
        o->first_generation = analysis->generation;
    if (seen >= o->next_home) { /* a gun may have been built outside the first bounds */
        o->home = o->bounds;
        o->views.count = 0;
        o->next_home = CMB_MAX(8 * seen, FIRST_HOME_GENERATIONS);
    }
    CMB_PUSH(o->changes, population - (seen ? o->populations.items[seen - 1] : 0));
    CMB_PUSH(o->populations, population);
    look_at_home(o, board);
    /* Judging at growing intervals keeps the whole watch linear. */
    if (seen >= CMB_MAX(o->next_verdict, o->next_trial)) {
        judge(o, analysis);
        o->next_verdict = seen + seen / 32;
    }
}

void cmb_outflow_free(cmb_outflow *o)
{
    free(o->populations.items);
    free(o->changes.items);
    free(o->views.items);
    cmb_board_free(&o->ages);
}
