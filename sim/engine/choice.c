/* The list of engines, and the choice between them. */
#include <string.h>

#include "engine/engine.h"
#include "engine/event/event.h"
#include "engine/lattice/lattice.h"

const cmb_engine_type *const cmb_engine_types[] = {
    &cmb_reference_engine,
    &cmb_event_engine,
    &cmb_lattice_engine,
    NULL,
};

const cmb_engine_type *cmb_engine_type_find(const char *name)
{
    const cmb_engine_type *const *type = cmb_engine_types;

    while (*type && strcmp((*type)->name, name) != 0)
        type++;
    return *type;
}

/* Below this many tiles a kernel's vector lanes would be mostly empty. */
enum { FEWEST_LATTICE_TILES = 16 };

cmb_engine *cmb_engine_choose(const cmb_world *world, const cmb_engine_options *options,
                              const cmb_engine_type *excluded, cmb_diags *diags)
{
    static const char *const for_tiles[] = {"lattice", "event", "reference", NULL};
    static const char *const for_open[] = {"lattice", "hashlife", NULL};
    cmb_grid grid = world->grid;
    const char *const *names =
        grid.edge == CMB_EDGE_OPEN ? for_open : for_tiles + (grid.width * grid.height < FEWEST_LATTICE_TILES);
    cmb_diags refusals = {0};
    cmb_engine *engine = NULL;

    for (; *names && !engine; names++) {
        const cmb_engine_type *type = cmb_engine_type_find(*names);

        if (type && type != excluded)
            engine = type->create(world, options, &refusals);
    }
    cmb_diags_move(engine ? NULL : diags, &refusals);
    return engine;
}
