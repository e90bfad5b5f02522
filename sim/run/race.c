#include "run/race.h"

#include "engine/hashlife/hashlife.h"
#include "engine/lattice/lattice.h"
#include "run/sim.h"

/* Measured amounts of work. */
#define LEAST_STAKE 2e6         /* about what the lattice engine spends on making its kernel quick */
#define LOADING_A_CHUNK 6e4     /* into hashlife */
#define LOADING_A_LIVE_CELL 7e2 /* likewise */
#define USUAL_CHUNK_TICK 4e2    /* until the lattice engine has run */

enum {
    /* A trial is due again once the lattice engine's work, or the stake, has grown so many times. */
    GROWTH_BETWEEN_TRIALS = 2,
    /* A first run of this many ticks gets a trial, however small its board is. */
    FEWEST_TRIAL_TICKS = 256,
};

typedef enum entry { NO_ENTRY, BY_COPYING, FROM_THE_START } entry;

static bool is_racing(const cmb_sim *sim)
{
    return !sim->required_engine && sim->world.grid.edge == CMB_EDGE_OPEN;
}

void cmb_race_keep_cells(cmb_sim *sim, const cmb_board *cells)
{
    if (!is_racing(sim))
        return;
    cmb_board_copy(&sim->race.first_cells, cells);
    sim->race.first_revision = sim->revision;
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

static double loading_work(const cmb_board *cells)
{
    return (double)cells->chunks.count * LOADING_A_CHUNK +
           (double)cmb_board_population(cells) * LOADING_A_LIVE_CELL;
}

/* Copying is preferred, since it spares hashlife whatever chaos has passed. It may take half of the stake. */
static entry choose_entry(cmb_sim *sim, int64_t tick, double stake, double *work)
{
    const cmb_board *cells = &sim->race.first_cells;

    if (tick > 0 || cells->chunks.count == 0) {
        *work = copying_work(sim);
        if (*work <= stake / 2)
            return BY_COPYING;
    }
    *work = loading_work(cells);
    return cells->chunks.count > 0 && *work <= stake / 2 ? FROM_THE_START : NO_ENTRY;
}

static bool load_first_cells(cmb_sim *sim, cmb_engine *hashlife)
{
    cmb_run run = {.until = sim->world.circuit->cell.settle, .ignore_stops = true};

    sim->world.held = &sim->race.first_cells;
    hashlife->type->held_changed(hashlife);
    bool settled = hashlife->type->run(hashlife, &run, NULL) == CMB_RAN;

    sim->world.held = NULL;
    hashlife->type->held_changed(hashlife);
    return settled;
}

/* Hashlife takes over if it gets ahead. Otherwise the run stays as it was, and the outcome means nothing. */
static cmb_outcome hold_trial(cmb_sim *sim, entry how, cmb_run *run, cmb_diags *diags)
{
    cmb_engine *hashlife = cmb_hashlife_engine.create(&sim->world, &sim->options, NULL);
    cmb_outcome outcome = CMB_FAILED;
    cmb_rival waiting = sim->race.lattice;
    cmb_diags said = {0};
    cmb_run trial = *run;

    if (!hashlife)
        return outcome;
    waiting.waits = true;
    trial.rival = &waiting;
    trial.tick = how == FROM_THE_START ? 0 : run->tick;
    if (how == FROM_THE_START ? load_first_cells(sim, hashlife)
                              : cmb_state_copy(hashlife, sim->engine, &sim->options, NULL))
        outcome = hashlife->type->run(hashlife, &trial, &said);
    if (trial.tick > run->tick) {
        run->tick = trial.tick;
        run->stop = trial.stop;
        cmb_sim_replace_engine(sim, hashlife);
        cmb_diags_move(diags, &said);
    } else {
        hashlife->type->destroy(hashlife);
        cmb_diags_free(&said);
    }
    return outcome;
}

/* What hashlife may spend now, or 0 if no trial is due. */
static double stake_for(cmb_race *race, const cmb_run *run)
{
    double left = race->tick_work * (double)(run->until - run->tick), done = race->lattice.work;
    double stake = CMB_MIN(cmb_stake(left, done), (done + left) / CMB_STAKE_SHARE - race->staked);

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

    race->lattice.chunk_tick = CMB_MAX(race->lattice.chunk_tick, costs.block_tick_work);
    if (start == 0)
        race->tick_work = (double)costs.blocks * race->lattice.chunk_tick;
    double stake = stake_for(race, run), entry_work;
    entry how = stake > 0 ? choose_entry(sim, start, stake, &entry_work) : NO_ENTRY;

    if (how != NO_ENTRY) {
        race->staked += stake;
        race->lattice.stake = stake - entry_work;
        cmb_outcome outcome = hold_trial(sim, how, run, diags);

        if (run->tick > start)
            return outcome;
    }
    run->most_work = CMB_MIN(run->most_work, CMB_MAX(race->lattice.work, LEAST_STAKE));
    cmb_outcome outcome = sim->engine->type->run(sim->engine, run, diags);

    race->lattice.work += run->work;
    race->tick_work = run->work / (double)CMB_MAX(run->tick - start, 1);
    return outcome;
}

cmb_outcome cmb_race_run(cmb_sim *sim, cmb_run *run, cmb_diags *diags)
{
    cmb_race *race = &sim->race;

    if (race->first_revision != sim->revision)
        cmb_board_free(&race->first_cells);
    if (!is_racing(sim))
        return sim->engine->type->run(sim->engine, run, diags);
    race->lattice.chunk_tick = CMB_MAX(race->lattice.chunk_tick, USUAL_CHUNK_TICK);
    if (sim->engine->type == &cmb_lattice_engine)
        return run_lattice(sim, run, diags);
    race->lattice.stake = LEAST_STAKE;
    run->rival = &race->lattice;
    cmb_outcome outcome = sim->engine->type->run(sim->engine, run, diags);

    run->rival = NULL;
    return outcome;
}
