#include "debug/diff.h"

#include <inttypes.h>
#include <string.h>

#include "circuit/reach.h"
#include "read/netlist.h"
#include "run/cells.h"

typedef struct wire_pair {
    uint32_t wires[2];
} wire_pair;

typedef struct comparison {
    cmb_sim **sims;
    const cmb_circuit *circuits[2];
    const cmb_probes *only;
    cmb_difference *result;
    CMB_LIST(wire_pair) pairs;
    cmb_index paired;
    cmb_set sets[2];
    CMB_LIST(cmb_signal) translated; /* by the second's prototype; NONE until first needed */
} comparison;

static void add_pair(comparison *c, uint32_t first, uint32_t second)
{
    wire_pair pair = {{first, second}};
    bool wanted = !c->only || c->only->count == 0;

    for (size_t i = 0; !wanted && i < c->only->count; i++)
        wanted = c->only->items[i].wire == first;
    if (wanted && first != CMB_NONE && second != CMB_NONE &&
        cmb_index_add(&c->paired, &pair, sizeof pair) == c->pairs.count)
        CMB_PUSH(c->pairs, pair);
}

static void pair_by_name(comparison *c)
{
    CMB_LIST(uint32_t) wires = {0};
    cmb_index names = {0};

    for (int side = 1; side >= 0; side--) {
        for (uint32_t wire = 0; wire < c->circuits[side]->wires.count; wire++) {
            const char *name = c->circuits[side]->wires.items[wire].name;
            uint32_t number = name ? cmb_index_add(&names, name, strlen(name)) : CMB_NONE;

            if (side == 1 && number == wires.count)
                CMB_PUSH(wires, wire);
            else if (side == 0 && number < wires.count)
                add_pair(c, wire, wires.items[number]);
        }
    }
    free(wires.items);
    cmb_index_free(&names);
}

static void pair_by_entity(comparison *c)
{
    cmb_index ids = {0};

    CMB_EACH (const cmb_unit, unit, c->circuits[1]->units)
        cmb_index_add(&ids, &unit->id, sizeof unit->id);
    CMB_EACH (const cmb_unit, unit, c->circuits[0]->units) {
        uint32_t number = cmb_index_find(&ids, &unit->id, sizeof unit->id);
        const cmb_unit *other = number == CMB_NONE ? NULL : &c->circuits[1]->units.items[number];

        for (int i = 0; other && other->settings->kind == unit->settings->kind && i < 4; i++) {
            cmb_port mine = i < 2 ? unit->in[i] : unit->out[i - 2],
                     theirs = i < 2 ? other->in[i] : other->out[i - 2];

            if (mine.dx == theirs.dx && mine.dy == theirs.dy)
                add_pair(c, mine.wire, theirs.wire);
        }
    }
    cmb_index_free(&ids);
}

static cmb_signal in_first(comparison *c, cmb_signal signal)
{
    cmb_signals *first = &c->sims[0]->world.circuit->signals;
    size_t prototype = signal >> CMB_QUALITY_BITS;

    if (cmb_signal_quality(signal) > CMB_LEGENDARY)
        return cmb_signal_translate(first, &c->circuits[1]->signals, signal);
    while (c->translated.count <= prototype)
        CMB_PUSH(c->translated, CMB_SIGNAL_NONE);
    if (!c->translated.items[prototype])
        c->translated.items[prototype] = cmb_signal_translate(first, &c->circuits[1]->signals, signal);
    return cmb_signal_with_quality(c->translated.items[prototype], cmb_signal_quality(signal));
}

static cmb_signal in_second(comparison *c, cmb_signal signal)
{
    return cmb_signal_translate(&c->sims[1]->world.circuit->signals, &c->circuits[0]->signals, signal);
}

static void note_difference(comparison *c, wire_pair pair, cmb_probe at, int32_t first, int32_t second)
{
    if (first == second || c->result->found)
        return;
    c->result->found = true;
    c->result->where[0] = (cmb_probe){pair.wires[0], at.x, at.y, at.signal};
    c->result->where[1] = (cmb_probe){pair.wires[1], at.x, at.y, in_second(c, at.signal)};
    c->result->values[0] = first;
    c->result->values[1] = second;
}

static void compare_copy(comparison *c, wire_pair pair, cmb_probe at)
{
    cmb_signal wanted = at.signal;

    for (int side = 0; side < 2; side++)
        cmb_sim_wire(c->sims[side], pair.wires[side], at.x, at.y, &c->sets[side]);
    CMB_EACH (cmb_entry, entry, c->sets[1])
        entry->signal = in_first(c, entry->signal);
    cmb_set_normalize(&c->sets[1]);
    for (int side = 0; side < 2 && !cmb_set_equal(&c->sets[0], &c->sets[1]); side++) {
        CMB_EACH (const cmb_entry, entry, c->sets[side]) {
            at.signal = entry->signal;
            if (!wanted || wanted == at.signal)
                note_difference(c, pair, at, cmb_set_get(&c->sets[0], at.signal),
                                cmb_set_get(&c->sets[1], at.signal));
        }
    }
}

static void compare_plane(comparison *c, wire_pair pair, const cmb_signal signals[2], const cmb_rects *areas)
{
    int32_t values[2][CMB_CHUNK * CMB_CHUNK];

    CMB_EACH (const cmb_rect, area, *areas) {
        for (int side = 0; side < 2; side++)
            cmb_observe_wire_plane(c->sims[side]->engine, &c->sims[side]->drivers, pair.wires[side],
                                   signals[side], *area, values[side]);
        for (int64_t i = 0; i < area->width * area->height; i++) {
            if (values[0][i] == values[1][i])
                continue;
            note_difference(c, pair,
                            (cmb_probe){0, area->x + i % area->width, area->y + i / area->width, signals[0]},
                            values[0][i], values[1][i]);
            return;
        }
    }
}

/* A plane at a time is far quicker on a grid, but needs to know which signals there can be. */
static bool compare_grids(comparison *c, cmb_diags *diags)
{
    cmb_reach reach[2] = {{0}};
    cmb_rects areas = {0};
    bool solved = true;

    for (int side = 0; side < 2; side++) {
        cmb_reach_allow_world(&reach[side], &c->sims[side]->world);
        solved = solved && cmb_reach_solve(&reach[side], c->circuits[side]);
        if (side == 0 || c->sims[side]->world.grid.edge == CMB_EDGE_OPEN)
            cmb_observe_regions(c->sims[side]->engine, &areas);
    }
    for (size_t i = 0; solved && i < 2 * c->pairs.count && !c->result->found; i++) {
        wire_pair pair = c->pairs.items[i / 2];

        CMB_EACH (const cmb_signal, signal, *reach[i % 2].wires[pair.wires[i % 2]]) {
            cmb_signal signals[] = {i % 2 ? in_first(c, *signal) : *signal,
                                    i % 2 ? *signal : in_second(c, *signal)};

            if (i % 2 == 0 || cmb_signal_span_find(reach[0].wires[pair.wires[0]], signals[0]) == CMB_NONE)
                compare_plane(c, pair, signals, &areas);
        }
    }
    cmb_reach_free(&reach[0]);
    cmb_reach_free(&reach[1]);
    free(areas.items);
    return solved ||
           cmb_fail(diags,
                    "these circuits have too many signals to compare on a grid; choose wires with --probe");
}

static void compare_boards(comparison *c)
{
    const cmb_field *fields[] = {c->circuits[0]->cell.fields, c->circuits[1]->cell.fields};
    cmb_rects areas = {0};

    for (int side = 0; side < 1 + (c->sims[0]->world.grid.edge == CMB_EDGE_OPEN); side++)
        cmb_observe_regions(c->sims[side]->engine, &areas);
    compare_plane(c, (wire_pair){{fields[0]->wire, fields[1]->wire}},
                  (cmb_signal[]){fields[0]->signal, fields[1]->signal}, &areas);
    c->result->where[1].signal = fields[1]->signal;
    free(areas.items);
}

static bool compare_now(comparison *c, cmb_diags *diags)
{
    cmb_grid grid = c->sims[0]->world.grid;
    bool has_probes = c->only && c->only->count > 0;

    if (c->result->by_generation) {
        compare_boards(c);
        return true;
    }
    if (!has_probes && grid.width * grid.height != 1)
        return compare_grids(c, diags);
    CMB_EACH (const wire_pair, pair, c->pairs) {
        if (!has_probes)
            compare_copy(c, *pair, (cmb_probe){0});
        for (size_t i = 0; has_probes && i < c->only->count; i++) {
            if (c->only->items[i].wire == pair->wires[0])
                compare_copy(c, *pair, c->only->items[i]);
        }
    }
    return true;
}

static bool choose_pairs(comparison *c, cmb_diags *diags)
{
    cmb_grid grids[] = {c->sims[0]->world.grid, c->sims[1]->world.grid};
    bool cells = cmb_circuit_is_cell(c->circuits[0]) && cmb_circuit_is_cell(c->circuits[1]);

    if (grids[0].width != grids[1].width || grids[0].height != grids[1].height)
        return cmb_fail(diags, "the two circuits are on grids of different sizes; give both one with --grid");
    if (c->circuits[0]->links.count == 0 || c->circuits[1]->links.count == 0)
        pair_by_name(c);
    if (c->pairs.count == 0 && !cells)
        pair_by_entity(c);
    c->result->by_generation =
        cells && (c->pairs.count == 0 || c->circuits[0]->cell.period != c->circuits[1]->cell.period);
    c->result->wires_compared = c->result->by_generation ? 1 : c->pairs.count;
    return c->result->wires_compared > 0 ||
           cmb_fail(diags, "the two circuits have no wire in common, by name or by entity number");
}

bool cmb_diff(cmb_sim *sims[2], int64_t ticks, const cmb_probes *only, cmb_difference *difference,
              cmb_diags *diags)
{
    comparison c = {sims, {sims[0]->world.circuit, sims[1]->world.circuit}, only, difference, .pairs = {0}};
    cmb_outcome outcome = CMB_RAN;

    *difference = (cmb_difference){0};
    bool ok = choose_pairs(&c, diags) && compare_now(&c, diags);
    int64_t steps = difference->by_generation ? ticks / c.circuits[0]->cell.period : ticks;

    while (ok && outcome == CMB_RAN && !difference->found && difference->steps < steps) {
        for (int side = 0; side < 2; side++) {
            cmb_outcome own =
                cmb_sim_run(sims[side], difference->by_generation ? c.circuits[side]->cell.period : 1, diags);

            outcome = CMB_MAX(outcome, own);
        }
        difference->steps++;
        ok = outcome <= CMB_STOPPED && compare_now(&c, diags);
    }
    if (outcome == CMB_INTERRUPTED)
        cmb_fail(diags, "interrupted at tick %" PRId64 ", with no difference so far", sims[0]->tick);
    free(c.pairs.items);
    free(c.translated.items);
    cmb_index_free(&c.paired);
    cmb_set_free(&c.sets[0]);
    cmb_set_free(&c.sets[1]);
    return ok;
}

/* A blueprint's wire has no name that its author knows, so say what it hangs on. */
static void put_landmark(cmb_text *out, const cmb_circuit *circuit, uint32_t wire)
{
    for (int i = 0; i < 4 && circuit->links.count > 0; i++) {
        CMB_EACH (const cmb_unit, unit, circuit->units) {
            if ((i < 2 ? unit->out[i] : unit->in[i - 2]).wire != wire)
                continue;
            cmb_text_printf(out, " (the %s wire %s #%" PRIu32 ")", i % 2 ? "green" : "red",
                            i < 2 ? "out of" : "into", unit->id);
            return;
        }
    }
}

void cmb_difference_put_text(cmb_text *out, const cmb_difference *difference, cmb_sim *sims[2],
                             const char *const names[2])
{
    if (!difference->found && difference->by_generation)
        cmb_text_printf(out, "the boards are the same for %" PRId64 " generation%s\n", difference->steps,
                        cmb_plural(difference->steps));
    else if (!difference->found)
        cmb_text_printf(out, "no difference on %zu wire%s in %" PRId64 " tick%s\n",
                        difference->wires_compared, cmb_plural((int64_t)difference->wires_compared),
                        difference->steps, cmb_plural(difference->steps));
    else if (difference->by_generation)
        cmb_text_printf(out, "they first differ at generation %" PRId64 "\n", cmb_sim_generation(sims[0]));
    else
        cmb_text_printf(out, "they first differ at tick %" PRId64 "\n", sims[0]->tick);
    for (int side = 0; side < 2 && difference->found; side++) {
        const cmb_world *world = &sims[side]->world;

        cmb_text_put(out, "  ");
        cmb_text_put_printable(out, names[side], strlen(names[side]));
        cmb_text_put(out, ": ");
        cmb_probe_put_wire(out, world, &difference->where[side]);
        put_landmark(out, world->circuit, difference->where[side].wire);
        cmb_text_put(out, " has ");
        cmb_netlist_put_signal(out, &world->circuit->signals, difference->where[side].signal);
        cmb_text_printf(out, " = %" PRId32 "\n", difference->values[side]);
    }
}
