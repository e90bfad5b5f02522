/* Making a new routine whenever the old one will not do. */
#include "base/limits.h"
#include "engine/lattice/state.h"

enum {
    /* For each instruction, in the time that it takes to interpret one on a block. */
    COMPILING_COST = 50,
    MINIMISING_COST = 3000,
    /* With more instructions, minimising each takes longer in proportion. A core has far fewer. */
    SMALL_PROGRAM = 300,

    /* For each instruction of a generation's ticks. Most gates that are made go unused. */
    MOST_CORE_GATES = 12,
};

static void drop(cmb_lattice *lattice, cmb_routine_kind kind)
{
    if (!lattice->routines[kind])
        return;
    /* The next one lists the shared wires that it reads in its own order. */
    lattice->restless |= lattice->routines[kind]->reads_totals;
    cmb_native_reset(&lattice->natives[kind]);
    cmb_routine_free(lattice->routines[kind]);
    lattice->routines[kind] = NULL;
}

void cmb_lattice_drop_routines(cmb_lattice *lattice)
{
    for (cmb_routine_kind kind = 0; kind < CMB_ROUTINE_KINDS; kind++)
        drop(lattice, kind);
    lattice->core.refused = false;
}

void cmb_lattice_change_layout(cmb_lattice *lattice, const cmb_channel *changes, size_t count)
{
    cmb_lattice_drop_routines(lattice);
    cmb_totals_clear(&lattice->totals[CMB_NOW]);
    cmb_store_change_layout(&lattice->store, changes, count);
}

static bool is_fed_back(const cmb_lattice *lattice, const cmb_channel *channel)
{
    return channel->key.kind == CMB_CHANNEL_WIRE && lattice->feeds_back[channel->key.id];
}

/* A shared wire that matters to the next tick must be added up after every one. */
static bool can_stride(const cmb_lattice *lattice)
{
    CMB_EACH (const cmb_channel, channel, cmb_lattice_layout(lattice)->channels) {
        if (is_fed_back(lattice, channel))
            return false;
    }
    return !lattice->has_shared_stops;
}

/* Shared wires are added up before the tick that reads them, so their ranges need no speculation. */
void cmb_lattice_fit_totals(cmb_lattice *lattice)
{
    const cmb_layout *layout = cmb_lattice_layout(lattice);
    cmb_channels wider = {0};

    CMB_EACH (const cmb_channel, channel, layout->channels) {
        if (!is_fed_back(lattice, channel))
            continue;
        cmb_channel_key key = {CMB_CHANNEL_TOTAL, channel->key.id, channel->key.signal};
        const cmb_total *total = cmb_lattice_total(lattice, CMB_NOW, key.id, key.signal);
        cmb_range range = {0, 0};

        for (size_t i = 0; i < total->count; i++)
            range = cmb_range_union(range, (cmb_range){total->values[i], total->values[i]});
        if (!cmb_layout_holds(layout, key, range))
            CMB_PUSH(wider, cmb_layout_widened(layout, key, range, range));
    }
    if (wider.count > 0) {
        cmb_lattice_change_layout(lattice, wider.items, wider.count);
        lattice->restless = true;
    }
    free(wider.items);
}

/* Only while the tick before is at hand can another engine take over, so only then may a run be refused. */
static size_t most_gates(const cmb_lattice *lattice, cmb_routine_kind kind)
{
    if (kind == CMB_ROUTINE_CORE)
        return MOST_CORE_GATES * (size_t)lattice->base.world->circuit->cell.period *
               lattice->routines[CMB_ROUTINE_TICK]->plan.program.instructions.count;
    return lattice->age < 0 || lattice->store.has_before ? CMB_LIMIT_KERNEL_GATES : INT32_MAX;
}

typedef enum purpose { PLAIN, MINIMISED, PROBE } purpose;

static cmb_routine *compile(cmb_lattice *lattice, cmb_routine_kind kind, purpose wanted, cmb_diags *diags)
{
    const cmb_circuit *circuit = lattice->base.world->circuit;
    cmb_tile_plan_request request = {.circuit = circuit,
                                     .grid = lattice->store.grid,
                                     .cut = lattice->base.world->cut,
                                     .layout = cmb_lattice_layout(lattice),
                                     .variants = lattice->edits.variants,
                                     .ticks = kind == CMB_ROUTINE_CORE ? circuit->cell.period
                                                                       : kind == CMB_ROUTINE_TICK,
                                     .roles = kind == CMB_ROUTINE_TICK ? NULL : &lattice->core.roles,
                                     .held = lattice->held[CMB_NOW],
                                     .initial = lattice->age < 0,
                                     .probe = wanted == PROBE,
                                     .minimise = wanted == MINIMISED,
                                     .most_gates = most_gates(lattice, kind)};
    bool strides = request.ticks > 0 && !request.initial && !request.probe && can_stride(lattice);
    cmb_routine *routine = cmb_routine_new(&request, strides, lattice->vectors);

    lattice->compilations++;
    lattice->heat = 0;
    if (routine)
        lattice->compiling_debt += COMPILING_COST * (double)routine->plan.program.instructions.count;
    else
        cmb_fail(diags, "this tile would take the lattice engine more than its limit of %d gates",
                 CMB_LIMIT_KERNEL_GATES);
    return routine;
}

bool cmb_lattice_is_hot(const cmb_lattice *lattice, cmb_routine_kind kind, double coming_block_ticks)
{
    const cmb_routine *tick = lattice->routines[CMB_ROUTINE_TICK];
    double size =
        kind == CMB_ROUTINE_TICK ? (double)tick->plan.program.instructions.count / SMALL_PROGRAM : 1;

    return !tick->large && (lattice->minimises_at_once ||
                            lattice->heat + coming_block_ticks >= MINIMISING_COST * CMB_MAX(size, 1));
}

bool cmb_lattice_compile(cmb_lattice *lattice, cmb_routine_kind kind, bool minimised, cmb_diags *diags)
{
    if (lattice->routines[kind] && lattice->routines[kind]->minimised >= minimised)
        return true;
    drop(lattice, kind);
    lattice->routines[kind] = compile(lattice, kind, minimised ? MINIMISED : PLAIN, diags);
    return lattice->routines[kind] != NULL;
}

bool cmb_lattice_widen(cmb_lattice *lattice, cmb_routine_kind kind, int64_t tick, cmb_diags *diags)
{
    cmb_routine *probe = compile(lattice, kind, PROBE, diags);

    if (!probe)
        return false;
    cmb_lattice_probe(lattice, probe, tick);
    cmb_routine_free(probe);
    return true;
}
