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

/* With few tiles a kernel's vector lanes would be mostly empty, and a large one is slow to compile. */
static bool suits_lattice(const cmb_world *world)
{
    int64_t combinators = (int64_t)cmb_circuit_count_combinators(world->circuit);

    return world->grid.width * world->grid.height >=
           CMB_MAX(FEWEST_LATTICE_TILES, TILES_A_COMBINATOR * combinators);
}

cmb_engine *cmb_engine_choose(const cmb_world *world, const cmb_engine_options *options,
                              const cmb_engine_type *excluded, cmb_diags *diags)
{
    static const char *const for_tiles[] = {"lattice", "event", "reference", NULL};
    static const char *const for_units[] = {"event", "reference", "lattice", NULL};
    static const char *const for_open[] = {"lattice", "hashlife", NULL};
    const char *const *names = world->grid.edge == CMB_EDGE_OPEN ? for_open
                               : suits_lattice(world)            ? for_tiles
                                                                 : for_units;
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
