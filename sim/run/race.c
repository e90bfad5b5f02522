#include "run/race.h"

#include <math.h>

#include "engine/hashlife/hashlife.h"
#include "engine/lattice/lattice.h"
#include "run/sim.h"

/* Measured amounts of work. */
#define LEAST_STAKE 2e6      /* about what the lattice engine spends on making its kernel quick */
#define HEAD_START 1e8       /* added to the work done, so that a far run has a fair stake at once */
#define USUAL_CHUNK_TICK 5e1 /* until the lattice engine has run */

enum {
    /* Copying a tile into hashlife is so many times quicker than copying it out. */
    INTO_HASHLIFE = 4,
    /* A trial is due again once the lattice engine's work, or the stake, has grown so many times. */
    GROWTH_BETWEEN_TRIALS = 2,
    /* A first run of this many ticks gets a trial, however small its board is. */
    FEWEST_TRIAL_TICKS = 256,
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

static double copying_work(cmb_sim *sim)
{
    cmb_rects regions = {0};
    double tiles = 0;

    cmb_observe_regions(sim->engine, &regions);
    CMB_EACH (const cmb_rect, region, regions)
        tiles += (double)(region->width * region->height);
    free(regions.items);
    return cmb_copying_work(&sim->world, tiles) / INTO_HASHLIFE;
}

/* Gives hashlife the present state for at most half of the stake, and takes that from it. If it would cost
 * more, hashlife goes on from its last trial. */
static bool enter(cmb_sim *sim, int64_t tick, double *stake)
{
    cmb_race *race = &sim->race;
    double work = copying_work(sim);

    if (work > *stake / 2)
        return race->hashlife != NULL;
    *stake -= work;
    race->staked += work;
    race->hashlife_tick = tick;
    if (!race->hashlife)
        race->hashlife = cmb_hashlife_engine.create(&sim->world, &sim->options, NULL);
    if (race->hashlife && !cmb_state_copy(race->hashlife, sim->engine, &sim->options, NULL))
        cmb_race_free(race);
    return race->hashlife != NULL;
}

/* Hashlife takes over if it gets ahead. Otherwise the run stays as it was, and the outcome means nothing. */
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
    if (trial.tick > run->tick) {
        run->tick = trial.tick;
        run->stop = trial.stop;
        cmb_sim_replace_engine(sim, race->hashlife);
        race->hashlife = NULL;
        cmb_diags_move(diags, &said);
    }
    cmb_diags_free(&said);
    return outcome;
}

/* What hashlife may spend now, or 0 if no trial is due. */
static double stake_for(cmb_race *race, const cmb_run *run)
{
    double left = race->tick_work * (double)(run->until - run->tick), done = race->work;
    double stake =
        CMB_MIN(cmb_stake(left, done + HEAD_START), (done + left) / CMB_STAKE_SHARE - race->staked);

    if (run->tick == 0 && run->until >= FEWEST_TRIAL_TICKS)
        stake = CMB_MAX(stake, LEAST_STAKE);
    if (stake < LEAST_STAKE || (done < race->next_trial && stake < GROWTH_BETWEEN_TRIALS * race->last_stake))
        return 0;
    race->next_trial = GROWTH_BETWEEN_TRIALS * done;
    return race->last_stake = stake;
}

static cmb_outcome run_lattice(cmb_sim *sim, cmb_run *run, cmb_diags *diags)
{
    cmb_race *race = &sim->race;
    cmb_lattice_costs costs = cmb_lattice_costs_of(sim->engine);
    int64_t start = run->tick;

    race->chunk_tick = CMB_MAX(race->chunk_tick, costs.block_tick_work);
    if (start == 0)
        race->tick_work = (double)costs.blocks * race->chunk_tick;
    double stake = stake_for(race, run);

    if (stake > 0 && enter(sim, start, &stake)) {
        cmb_outcome outcome = hold_trial(sim, stake, run, diags);

        if (run->tick > start)
            return outcome;
    }
    run->most_work = CMB_MIN(run->most_work, CMB_MAX(race->work, LEAST_STAKE));
    cmb_outcome outcome = sim->engine->type->run(sim->engine, run, diags);

    race->work += run->work;
    race->tick_work = run->work / (double)CMB_MAX(run->tick - start, 1);
    if (outcome != CMB_RAN || run->tick == run->until)
        cmb_race_free(race);
    return outcome;
}

cmb_outcome cmb_race_run(cmb_sim *sim, cmb_run *run, cmb_diags *diags)
{
    cmb_race *race = &sim->race;

    if (race->revision != sim->revision)
        cmb_race_free(race);
    race->revision = sim->revision;
    if (!is_racing(sim))
        return sim->engine->type->run(sim->engine, run, diags);
    race->chunk_tick = CMB_MAX(race->chunk_tick, USUAL_CHUNK_TICK);
    if (sim->engine->type == &cmb_lattice_engine)
        return run_lattice(sim, run, diags);
    run->rival = &(cmb_rival){race->chunk_tick, race->work + HEAD_START, LEAST_STAKE, -1};
    cmb_outcome outcome = sim->engine->type->run(sim->engine, run, diags);

    run->rival = NULL;
    return outcome;
}
