#include "run/race.h"

#include <math.h>

#include "engine/hashlife/hashlife.h"
#include "engine/lattice/lattice.h"
#include "run/cells.h"

/* Measured amounts of work. */
#define LEAST_STAKE 2e6
#define LEAST_STAKE_ON_TILES 8e6 /* without packs, hashlife needs this much before it gains anything */
#define STARTING 5e6             /* the lattice engine's, on making its kernels and its threads */
#define HEAD_START 4e7           /* added to the work done, so that a far run has a fair stake at once */
#define USUAL_CHUNK_STEP 80.     /* for a generation, until the lattice engine has run */
#define LEARNING_A_CELL 2e3      /* hashlife's for each live cell, almost whatever the run's length */
#define LOADING_A_CELL 5e3       /* for hashlife to settle a live cell of a table, and to hand it over */

/* A board is calming down while it keeps less than this share of its cells from one look to the next. */
#define CALMING 0.85

enum {
    /* Together, the trials may lose the lattice engine's work divided by this. */
    ALL_TRIALS_SHARE = 3,
    /* A trial is due again once the lattice engine's work, or the stake, has grown so many times. */
    GROWTH_BETWEEN_TRIALS = 2,
    /* A first run of this many ticks gets a trial, however small its board is. */
    FEWEST_TRIAL_TICKS = 256,
    /* The lattice engine runs for at least this share of what hashlife is expected to need, between looks. */
    LOOK_SHARE = 16,
    USUAL_CHUNK_CELLS = 32,
};

static bool is_racing(const cmb_sim *sim)
{
    return !sim->required_engine && sim->world.grid.edge == CMB_EDGE_OPEN;
}

void cmb_race_free(cmb_race *race)
{
    if (race->hashlife)
        race->hashlife->type->destroy(race->hashlife);
    race->hashlife = NULL;
}

void cmb_race_before_settling(cmb_sim *sim)
{
    if (!is_racing(sim) || sim->engine->type != &cmb_hashlife_engine || !sim->world.held || sim->tick > 0)
        return;
    double kernel = cmb_table_work_of(sim->world.circuit).kernel;

    if (kernel > 0 && (double)cmb_board_population(sim->world.held) * LOADING_A_CELL > kernel)
        cmb_sim_move_state(sim, &cmb_lattice_engine, NULL, NULL);
}

static double copying_work(cmb_sim *sim)
{
    cmb_rects regions = {0};
    double tiles = 0;

    cmb_observe_regions(sim->engine, &regions);
    CMB_EACH (const cmb_rect, region, regions)
        tiles += (double)(region->width * region->height);
    free(regions.items);
    return cmb_copying_work(&sim->world, tiles);
}

/* Gives hashlife the present state. Short of the core, that may take half of the stake. If it would cost
 * more, hashlife goes on from its last trial. */
static bool enter(cmb_sim *sim, int64_t tick, double *stake)
{
    cmb_race *race = &sim->race;

    if (!race->hashlife) {
        race->hashlife = cmb_hashlife_engine.create(&sim->world, &sim->options, NULL);
        race->hashlife_tick = -1;
    }
    if (!race->hashlife)
        return false;
    if (!cmb_hashlife_take_core(race->hashlife, sim->engine)) {
        double work = copying_work(sim);

        if (*stake < LEAST_STAKE_ON_TILES)
            return false;
        if (work > *stake / 2)
            return race->hashlife_tick >= 0;
        *stake -= work;
        race->staked += work;
        if (!cmb_state_copy(race->hashlife, sim->engine, &sim->options, NULL))
            cmb_race_free(race);
    }
    race->hashlife_tick = tick;
    return race->hashlife != NULL;
}

/* If hashlife gets ahead, it takes over or hands its progress back. Unless it has taken over, the outcome
 * means nothing. */
static cmb_outcome hold_trial(cmb_sim *sim, double stake, cmb_run *run, cmb_diags *diags)
{
    cmb_race *race = &sim->race;
    cmb_diags said = {0};
    cmb_run trial = *run;

    trial.rival = &(cmb_rival){.chunk_tick = race->chunk_tick, .stake = stake, .tick = run->tick};
    trial.tick = race->hashlife_tick;
    cmb_outcome outcome = race->hashlife->type->run(race->hashlife, &trial, &said);

    race->hashlife_tick = trial.tick;
    race->staked += trial.work;
    if (trial.tick > run->tick && outcome == CMB_FAILED &&
        cmb_hashlife_return_core(race->hashlife, sim->engine, trial.tick - run->tick)) {
        /* Those ticks would have cost the lattice engine something too. */
        race->staked -= CMB_MIN(trial.work, race->tick_work * (double)(trial.tick - run->tick));
        run->tick = trial.tick;
    } else if (trial.tick > run->tick) {
        run->tick = trial.tick;
        run->stop = trial.stop;
        cmb_sim_replace_engine(sim, race->hashlife);
        race->hashlife = NULL;
        cmb_diags_move(diags, &said);
    }
    cmb_diags_free(&said);
    return outcome;
}

/* The lattice engine's work for the rest of the run, if that for a tick goes on growing as it has. */
static double work_left(const cmb_race *race, const cmb_run *run)
{
    double now = (double)CMB_MAX(run->tick, 1), power = 1 + race->growth;

    return race->tick_work * now / power * (pow(1 + (double)(run->until - run->tick) / now, power) - 1);
}

static void note_pace(cmb_race *race, int64_t start, const cmb_run *run)
{
    double tick_work = run->work / (double)CMB_MAX(run->tick - start, 1),
           middle = (double)(start + run->tick) / 2;

    /* No pattern's area grows faster than the square of the time. */
    if (race->middle > 0 && middle > 1.2 * race->middle && tick_work > 0 && race->tick_work > 0)
        race->growth = CMB_MAX(0, CMB_MIN(log(tick_work / race->tick_work) / log(middle / race->middle), 2));
    race->middle = middle;
    race->tick_work = tick_work;
    race->work += run->work;
}

static double learning_work(cmb_sim *sim, double chunks)
{
    return LEARNING_A_CELL * (cmb_circuit_is_cell(sim->world.circuit) ? (double)cmb_sim_population(sim)
                                                                      : chunks * USUAL_CHUNK_CELLS);
}

/* What hashlife may spend now, or 0 if no trial is due. */
static double stake_for(cmb_sim *sim, const cmb_run *run, double chunks)
{
    cmb_race *race = &sim->race;
    bool starts = run->tick == 0 && run->until >= FEWEST_TRIAL_TICKS;
    double done = race->work, left = work_left(race, run) + starts * ALL_TRIALS_SHARE * STARTING;
    double most = CMB_MIN((done + left) / ALL_TRIALS_SHARE - race->staked, left / 2);
    double before = race->learning;

    if (most < LEAST_STAKE)
        return 0;
    race->learning = learning_work(sim, chunks);
    double wanted = CMB_MAX(2 * race->learning, STARTING), fair = cmb_stake(left, done + HEAD_START);
    double stake = CMB_MIN(CMB_MAX(wanted, fair), most);
    /* A soup is far cheaper to learn as ash. It takes a look to tell, which a small board is not worth. */
    bool waits = race->learning > 2 * STARTING && (before == 0 || race->learning < CALMING * before);

    if (waits || stake < race->learning / 2 ||
        (done < race->next_trial && stake < GROWTH_BETWEEN_TRIALS * race->last_stake))
        return 0;
    race->next_trial = GROWTH_BETWEEN_TRIALS * done;
    return race->last_stake = stake;
}

static cmb_outcome run_lattice(cmb_sim *sim, cmb_run *run, cmb_diags *diags)
{
    cmb_race *race = &sim->race;
    cmb_lattice_costs costs = cmb_lattice_costs_of(sim->engine);
    int64_t start = run->tick;

    race->chunk_tick = costs.block_tick_work > 0 ? costs.block_tick_work : race->chunk_tick;
    if (start == 0)
        race->tick_work = (double)costs.blocks * race->chunk_tick;
    double stake = stake_for(sim, run, (double)costs.blocks);

    if (stake > 0 && enter(sim, start, &stake)) {
        cmb_outcome outcome = hold_trial(sim, stake, run, diags);

        if (sim->engine->type == &cmb_hashlife_engine)
            return outcome;
        start = run->tick;
    }
    run->most_work =
        CMB_MIN(run->most_work, CMB_MAX(race->work, CMB_MAX(LEAST_STAKE, race->learning / LOOK_SHARE)));
    cmb_outcome outcome = sim->engine->type->run(sim->engine, run, diags);

    note_pace(race, start, run);
    if (outcome != CMB_RAN || run->tick == run->until)
        cmb_race_free(race);
    return outcome;
}

/* The caller copies any other board output by output. */
static bool hand_packs_to_lattice(cmb_sim *sim)
{
    cmb_engine *lattice = cmb_hashlife_is_packed(sim->engine)
                              ? cmb_sim_create_engine(sim, &cmb_lattice_engine, NULL, NULL)
                              : NULL;
    bool taken = lattice && cmb_hashlife_return_core(sim->engine, lattice, 0);

    if (taken)
        cmb_sim_replace_engine(sim, lattice);
    else if (lattice)
        lattice->type->destroy(lattice);
    return taken;
}

/* Hashlife may spend, once, the `kernel` work that the lattice engine would need before its first tick. */
static cmb_outcome run_hashlife(cmb_sim *sim, double kernel, cmb_run *run, cmb_diags *diags)
{
    cmb_race *race = &sim->race;
    double kernel_left = CMB_MAX(kernel - race->before_kernel, 0), work_before = run->work;
    cmb_diags said = {0};

    run->rival = &(cmb_rival){race->chunk_tick, race->work + HEAD_START, LEAST_STAKE + kernel_left, -1};
    cmb_outcome outcome = sim->engine->type->run(sim->engine, run, &said);

    race->before_kernel += run->work - work_before;
    run->rival = NULL;
    if (outcome != CMB_FAILED || run->tick == run->until || !hand_packs_to_lattice(sim)) {
        cmb_diags_move(diags, &said);
        return outcome;
    }
    cmb_diags_free(&said);
    return sim->engine->type->run(sim->engine, run, diags);
}

cmb_outcome cmb_race_run(cmb_sim *sim, cmb_run *run, cmb_diags *diags)
{
    cmb_race *race = &sim->race;

    if (race->revision != sim->revision)
        cmb_race_free(race);
    race->revision = sim->revision;
    if (!is_racing(sim))
        return sim->engine->type->run(sim->engine, run, diags);
    cmb_table_work tables = cmb_table_work_of(sim->world.circuit);

    if (race->chunk_tick == 0)
        race->chunk_tick = USUAL_CHUNK_STEP / CMB_MAX(sim->world.circuit->cell.period, 1) + tables.chunk_tick;
    return sim->engine->type == &cmb_hashlife_engine ? run_hashlife(sim, tables.kernel, run, diags)
                                                     : run_lattice(sim, run, diags);
}
