/* The population suggests a period, with which escape.c then tries its proof. */
#include "cell/outflow.h"

/* A repetition is worth a trial once it has been seen for two periods, and for this many generations. */
enum { SHORTEST_EVIDENCE = 128 };

/* How many of the last entries, up to `most`, equal the one a period before. */
static size_t count_repeats(const cmb_series *series, size_t period, size_t most)
{
    size_t count = 0;

    while (count < most && count + period < series->count &&
           series->items[series->count - 1 - count] == series->items[series->count - 1 - count - period])
        count++;
    return count;
}

/* The shortest, or 0. */
static size_t find_period(const cmb_series *series)
{
    for (size_t period = 1; 3 * period <= series->count; period++) {
        size_t needed = CMB_MAX(2 * period, SHORTEST_EVIDENCE);

        if (count_repeats(series, period, needed) == needed)
            return period;
    }
    return 0;
}

/* The population does not show every part's period, so multiples are tried too. */
static void try_proof(cmb_outflow *o, cmb_sim *sim, size_t period)
{
    static const size_t multiples[] = {1, 2, 4, 12, 120, 1680};
    cmb_replay replay;
    const cmb_cell *cell = &sim->world.circuit->cell;
    bool proved = false;

    /* A spaceship's wires repeat only once it has moved by whole tiles. */
    period *= (size_t)(cell->last.x == cell->last.y ? cmb_cell_columns(cell) : cmb_cell_count(cell));
    cmb_replay_init(&replay, sim);
    for (size_t i = 0; !proved && i < CMB_COUNT(multiples) && 2 * multiples[i] * period <= o->changes.count;
         i++)
        proved = cmb_escape_prove(&replay, (int64_t)(multiples[i] * period), &o->escape);
    if (!proved)
        o->escape.lasts = 0;
    cmb_replay_free(&replay);
}

/* The last entries are one period of the proof, which all that follows repeats. */
static void conclude(const cmb_outflow *o, cmb_analysis *analysis)
{
    size_t whole = (size_t)o->escape.period, cycle = 1, count = o->changes.count;
    int64_t growth = 0;

    for (size_t i = count - whole; i < count; i++)
        growth += o->changes.items[i];
    if (o->escape.gun_period ? growth <= 0 : growth != 0)
        return;
    while (whole % cycle || count_repeats(&o->changes, cycle, whole) < whole - cycle)
        cycle++;
    /* The first change is from nothing, and each later one involves the generation before. */
    size_t settled = count - CMB_MIN(count_repeats(&o->changes, cycle, SIZE_MAX) + cycle + 1, count);

    analysis->fate = growth ? CMB_FATE_GUN : CMB_FATE_SETTLED;
    analysis->period = growth ? o->escape.gun_period : (int64_t)cycle;
    analysis->start = o->generations.items[settled];
}

void cmb_outflow_watch(cmb_outflow *o, cmb_sim *sim, uint64_t population, cmb_analysis *analysis)
{
    size_t seen = o->changes.count;
    bool skipped = seen && analysis->generation > o->generations.items[seen - 1] + 1;
    int64_t change =
        skipped ? o->changes.items[seen - (size_t)o->escape.period] : (int64_t)(population - o->population);
    int64_t age = analysis->generation - o->proved_at;

    CMB_PUSH(o->changes, change);
    CMB_PUSH(o->generations, analysis->generation);
    o->population = population;
    analysis->until = CMB_NEVER;
    if (age < o->escape.lasts) {
        if (age == o->escape.period && o->escape.lasts == CMB_NEVER)
            conclude(o, analysis);
        else if (age >= o->escape.period && o->escape.lasts != CMB_NEVER)
            analysis->until = o->proved_at + o->escape.lasts - 1;
    } else if (seen >= o->next_trial) {
        size_t period = find_period(&o->changes);

        /* Growing intervals keep the whole watch linear. */
        o->next_trial = seen + seen / (period ? 2 : 32);
        if (period) {
            o->proved_at = analysis->generation;
            try_proof(o, sim, period);
        }
    }
}

void cmb_outflow_free(cmb_outflow *o)
{
    free(o->generations.items);
    free(o->changes.items);
}
