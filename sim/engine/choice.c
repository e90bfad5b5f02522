/* The list of engines, and the choice between them. */
#include <math.h>
#include <string.h>

#include "engine/engine.h"
#include "engine/event/event.h"
#include "engine/hashlife/hashlife.h"
#include "engine/lattice/lattice.h"

const cmb_engine_type *const cmb_engine_types[] = {
    &cmb_reference_engine, &cmb_event_engine, &cmb_lattice_engine, &cmb_hashlife_engine, NULL,
};

const cmb_engine_type *cmb_engine_type_find(const char *name)
{
    const cmb_engine_type *const *type = cmb_engine_types;

    while (*type && strcmp((*type)->name, name) != 0)
        type++;
    return *type;
}

enum { FEWEST_LATTICE_TILES = 16, TILES_A_COMBINATOR = 2, COPYING_AN_OUTPUT = 50 };

/* Measured on the cells of rule tables. The lattice engine keeps a constant's signal in many planes, and each
 * wire that copies it does too. */
enum { FEWEST_TABLE_CONDITIONS = 2000, FEWEST_TABLE_SIGNALS = 100, MOST_TILES_WITHOUT_A_KERNEL = 1 << 14 };
static const cmb_table_work a_condition = {2, 4e4, 1}, a_signal = {40, 4e6, 60};

/* The work of a tile on the event engine, for a run of a usual length. */
#define USUAL_TILE_RUN 2e5

cmb_table_work cmb_table_work_of(const cmb_circuit *circuit)
{
    double conditions = 0, signals = 0;

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        conditions +=
            unit->settings->kind == CMB_DECIDER ? (double)unit->settings->decider.conditions.count : 0;
        signals += unit->settings->kind == CMB_CONSTANT ? (double)unit->settings->constant.total.count : 0;
    }
    /* The many cells of one tile are no table. */
    conditions *= conditions >= FEWEST_TABLE_CONDITIONS * cmb_cell_count(&circuit->cell);
    signals *= signals >= FEWEST_TABLE_SIGNALS * cmb_cell_count(&circuit->cell);
    return (cmb_table_work){conditions * a_condition.evaluation + signals * a_signal.evaluation,
                            conditions * a_condition.kernel + signals * a_signal.kernel,
                            conditions * a_condition.chunk_tick + signals * a_signal.chunk_tick};
}

/* With few tiles a kernel's vector lanes would be mostly empty, and a large one is slow to compile. */
static bool suits_lattice(const cmb_world *world)
{
    int64_t combinators = (int64_t)cmb_circuit_count_combinators(world->circuit);
    int64_t tiles = world->grid.width * world->grid.height;
    double repaid_by = cmb_table_work_of(world->circuit).kernel / USUAL_TILE_RUN;

    return tiles >= CMB_MAX(FEWEST_LATTICE_TILES, TILES_A_COMBINATOR * combinators) &&
           (double)tiles >= CMB_MIN(repaid_by, MOST_TILES_WITHOUT_A_KERNEL);
}

cmb_engine *cmb_engine_choose(const cmb_world *world, const cmb_engine_options *options,
                              const cmb_engine_type *excluded, cmb_diags *diags)
{
    static const char *const for_tiles[] = {"lattice", "event", "reference", NULL};
    static const char *const for_units[] = {"event", "reference", "lattice", NULL};
    static const char *const for_open[] = {"lattice", "hashlife", NULL};
    static const char *const for_open_tables[] = {"hashlife", "lattice", NULL};
    const char *const *names = suits_lattice(world) ? for_tiles : for_units;

    if (world->grid.edge == CMB_EDGE_OPEN)
        names = cmb_table_work_of(world->circuit).kernel > 0 ? for_open_tables : for_open;
    cmb_diags refusals = {0};
    cmb_engine *engine = NULL;

    for (; *names && !engine; names++) {
        const cmb_engine_type *type = cmb_engine_type_find(*names);

        if (type && !(excluded && strcmp(type->name, excluded->name) == 0))
            engine = type->create(world, options, &refusals);
    }
    cmb_diags_move(engine ? NULL : diags, &refusals);
    return engine;
}

/* What is left is a guess, since a board may fall quiet, so it counts for less the more it exceeds what is
 * done. */
double cmb_stake(double left, double done)
{
    return sqrt(left * CMB_MIN(left, done)) / CMB_STAKE_SHARE;
}

double cmb_copying_work(const cmb_world *world, double tiles)
{
    return tiles * (double)(cmb_circuit_count_combinators(world->circuit) + 1) * COPYING_AN_OUTPUT;
}
