/* Running with the core alone.
 *
 * Some wires of a cell only carry work in progress: once its state wires have stood still for a few ticks,
 * they follow from those. In a cell of one tick, they echo the state. What remains is the core. A routine
 * that derives the former on the fly takes the core through a whole generation, and is far smaller than the
 * ticks that it stands for, since most of those compute what the one before did. It needs no proof
 * beforehand. The engine enters the core only if deriving gives back the present board, and each pass checks
 * that the next derivation will hold too. */
#include "engine/lattice/lattice.h"
#include "engine/lattice/state.h"

enum {
    /* Entering and leaving cost about this many ticks of every block. */
    ENTRY_TICKS = 24,
    /* So little of a run's future counts towards making a routine, since its board may fall quiet. */
    FORESEEN_TICKS = 512,
    FIRST_PATIENCE = 64,
};

void cmb_core_init(cmb_core *core, const cmb_circuit *circuit)
{
    *core = (cmb_core){.patience = FIRST_PATIENCE};
    cmb_wire_roles_init(&core->roles, circuit);
}

static bool would_pay(const cmb_lattice *lattice, int64_t ticks)
{
    const cmb_routine *tick = lattice->routines[CMB_ROUTINE_TICK];
    double present = (double)lattice->store.present_count + 1;
    double busy = lattice->restless ? present : (double)lattice->blocks_changed + 1;

    return tick->stride > 1 && ticks > cmb_core_shortest_step(lattice) &&
           (lattice->minimises_at_once || busy * (double)ticks > present * ENTRY_TICKS) &&
           (lattice->routines[CMB_ROUTINE_CORE] ||
            cmb_lattice_is_hot(lattice, CMB_ROUTINE_CORE, busy * (double)CMB_MIN(ticks, FORESEEN_TICKS)));
}

static bool has_quicker_routine(cmb_lattice *lattice)
{
    if (!cmb_lattice_compile(lattice, CMB_ROUTINE_CORE, true, NULL))
        return false;
    const cmb_routine *core = lattice->routines[CMB_ROUTINE_CORE];

    return core->stride > 1 && core->work < (size_t)core->ticks * lattice->routines[CMB_ROUTINE_TICK]->work &&
           cmb_lattice_compile(lattice, CMB_ROUTINE_DERIVE, false, NULL);
}

static cmb_step_result derive(cmb_lattice *lattice, bool only_looks)
{
    lattice->restless = true;
    cmb_step_result result =
        cmb_lattice_step(lattice, (cmb_step_request){lattice->routines[CMB_ROUTINE_DERIVE], .passes = 1,
                                                     .only_looks = only_looks});

    lattice->restless = true;
    return result;
}

static bool derives_exactly(cmb_lattice *lattice)
{
    cmb_step_result result = derive(lattice, true);

    return !result.changes && !result.escaped && !result.too_big;
}

static void put_off(cmb_lattice *lattice)
{
    lattice->core.failed_tries = 0;
    lattice->core.next_try = lattice->age + lattice->core.patience;
    lattice->core.patience = CMB_MIN(2 * lattice->core.patience, INT32_MAX);
}

bool cmb_core_is_in_phase(const cmb_lattice *lattice)
{
    return !lattice->core.phase_is_known ||
           lattice->age % lattice->base.world->circuit->cell.period == lattice->core.phase;
}

/* The core is enough at one tick of each generation, if at all, so each is tried in turn. */
bool cmb_core_try(cmb_lattice *lattice, int64_t ticks)
{
    cmb_core *core = &lattice->core;
    int period = lattice->base.world->circuit->cell.period;

    if (!cmb_roles_have_core(&core->roles) || core->refused || lattice->age < core->next_try ||
        !would_pay(lattice, ticks))
        return false;
    core->refused = !has_quicker_routine(lattice);
    if (core->refused)
        return false;
    if (core->failed_tries == 0 && !cmb_core_is_in_phase(lattice))
        return true;
    core->entered = core->phase_is_known = derives_exactly(lattice);
    core->phase = (int)(lattice->age % period);
    core->failed_tries = core->entered ? 0 : core->failed_tries + 1;
    if (core->failed_tries > period)
        put_off(lattice);
    return core->failed_tries > 0;
}

/* Without the tick before, neither compiling nor a step of one pass is refused. */
void cmb_core_leave(cmb_lattice *lattice, bool failed)
{
    cmb_core *core = &lattice->core;

    if (core->entered && failed)
        put_off(lattice);
    while (core->stale && cmb_lattice_compile(lattice, CMB_ROUTINE_DERIVE, false, NULL) &&
           !derive(lattice, false).taken)
        cmb_lattice_widen(lattice, CMB_ROUTINE_DERIVE, 0, NULL);
    core->entered = core->stale = false;
}

bool cmb_lattice_core_fits(const cmb_engine *engine, const cmb_layout *wanted)
{
    if (engine->type != &cmb_lattice_engine)
        return false;
    const cmb_lattice *lattice = (const cmb_lattice *)engine;
    const cmb_wire_roles *roles = &lattice->core.roles;

    CMB_EACH (const cmb_channel, own, cmb_lattice_layout(lattice)->channels) {
        const cmb_channel *other = cmb_layout_find(wanted, own->key);
        bool derived =
            own->key.kind == CMB_CHANNEL_WIRE && !cmb_roles_carry(roles, own->key.id, own->key.signal);

        if (!derived && !(other && other->origin == own->origin && other->bits >= own->bits))
            return false;
    }
    return !lattice->held[CMB_NOW];
}

static const uint64_t *const *find_planes(const cmb_lattice *lattice, const cmb_layout *wanted,
                                          const uint64_t *block, const uint64_t **planes)
{
    CMB_EACH (const cmb_channel, other, wanted->channels) {
        const cmb_channel *own = cmb_layout_find(cmb_lattice_layout(lattice), other->key);

        for (size_t i = 0; i < other->bits; i++)
            planes[other->plane + i] = own && i < own->bits ? block + (own->plane + i) * CMB_BLOCK : NULL;
    }
    return planes;
}

bool cmb_lattice_show_core(cmb_engine *engine, const cmb_layout *wanted,
                           void (*visit)(void *context, cmb_core_block block), void *context)
{
    cmb_lattice *lattice = (cmb_lattice *)engine;

    if (!cmb_lattice_core_fits(engine, wanted) ||
        (cmb_roles_have_core(&lattice->core.roles) &&
         !(cmb_lattice_compile(lattice, CMB_ROUTINE_DERIVE, false, NULL) && derives_exactly(lattice))))
        return false;
    const cmb_store *store = &lattice->store;
    const uint64_t **planes = cmb_alloc(wanted->wire_planes, sizeof *planes);

    visit(context, (cmb_core_block){CMB_FAR, CMB_FAR,
                                    find_planes(lattice, wanted, store->backgrounds[CMB_NOW], planes)});
    CMB_EACH (cmb_block_group *const, group, store->groups) {
        for (CMB_BITS_OF(block, (*group)->present)) {
            cmb_rect area = cmb_block_rect(*group, block);

            visit(context, (cmb_core_block){area.x, area.y,
                                            find_planes(lattice, wanted, (*group)->now[block], planes)});
        }
    }
    free(planes);
    return true;
}

void cmb_lattice_take_core(cmb_engine *engine, cmb_engine *from, const cmb_layout *wanted, cmb_rects *areas,
                           int64_t ticks)
{
    cmb_lattice *lattice = (cmb_lattice *)engine;
    int32_t values[CMB_BLOCK * CMB_BLOCK];

    CMB_EACH (cmb_block_group *const, group, lattice->store.groups) {
        for (CMB_BITS_OF(block, (*group)->present))
            CMB_PUSH(*areas, cmb_block_rect(*group, block));
    }
    cmb_store_turn_over(&lattice->store, false);
    CMB_EACH (const cmb_rect, area, *areas) {
        CMB_EACH (const cmb_channel, channel, wanted->channels) {
            from->type->read_wire_plane(from, channel->key.id, channel->key.signal, *area, values);
            cmb_lattice_write(lattice, channel->key, *area, values);
        }
    }
    lattice->age += ticks;
    lattice->restless = true;
    lattice->core.stale = cmb_roles_have_core(&lattice->core.roles);
    cmb_core_leave(lattice, false);
}
