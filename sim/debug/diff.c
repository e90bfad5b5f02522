#include "debug/diff.h"

#include <inttypes.h>
#include <string.h>

#include "circuit/reach.h"
#include "circuit/wiring.h"
#include "read/netlist.h"
#include "run/cells.h"

typedef struct trace_comparison {
    cmb_sim **sims;
    const cmb_circuit *circuits[2];
    cmb_probes only;
    cmb_difference *result;
    bool are_cells;
    cmb_pairing pairing;
    cmb_mismatches changes;
    CMB_LIST(cmb_pair) lamps, unlike_lamps; /* all, and those that may differ while their wires agree */
    cmb_rects areas;                        /* outside which the boards are alike, or like a tile of these */
    cmb_set sets[2];
    cmb_planes planes[2];
    CMB_LIST(cmb_signal) translated; /* by the second's prototype; NONE until first needed */
} trace_comparison;

static cmb_signal in_first(trace_comparison *c, cmb_signal signal)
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

static cmb_signal in_second(trace_comparison *c, cmb_signal signal)
{
    return cmb_signal_translate(&c->sims[1]->world.circuit->signals, &c->circuits[0]->signals, signal);
}

/* Keeps the first. Says whether this was it. */
static bool note(trace_comparison *c, cmb_difference_kind kind, int64_t x, int64_t y, int32_t first,
                 int32_t second)
{
    cmb_difference *result = c->result;

    if (first == second || result->found)
        return false;
    result->found = true;
    result->kind = kind;
    result->where[0] = result->where[1] = (cmb_probe){.x = x, .y = y};
    result->values[0] = first;
    result->values[1] = second;
    return true;
}

static void note_wires(trace_comparison *c, cmb_pair pair, const cmb_signal signals[2])
{
    for (int side = 0; side < 2; side++) {
        c->result->where[side].wire = pair.of[side];
        c->result->where[side].signal = signals[side];
    }
}

static void compare_copy(trace_comparison *c, cmb_pair pair, cmb_probe at)
{
    for (int side = 0; side < 2; side++)
        cmb_sim_wire(c->sims[side], pair.of[side], at.x, at.y, &c->sets[side]);
    CMB_EACH (cmb_entry, entry, c->sets[1])
        entry->signal = in_first(c, entry->signal);
    cmb_set_normalize(&c->sets[1]);
    for (int side = 0; side < 2 && !cmb_set_equal(&c->sets[0], &c->sets[1]); side++) {
        CMB_EACH (const cmb_entry, entry, c->sets[side]) {
            cmb_signal signal = entry->signal;

            if ((!at.signal || at.signal == signal) &&
                note(c, CMB_DIFFERS_ON_WIRE, at.x, at.y, cmb_set_get(&c->sets[0], signal),
                     cmb_set_get(&c->sets[1], signal)))
                note_wires(c, pair, (cmb_signal[]){signal, in_second(c, signal)});
        }
    }
}

/* With `margin`, also the copies of wires that units drive beyond a dead edge. */
static void list_areas(trace_comparison *c, bool margin)
{
    cmb_grid grid = c->sims[0]->world.grid;
    int offset =
        CMB_MAX(cmb_circuit_largest_offset(c->circuits[0]), cmb_circuit_largest_offset(c->circuits[1]));
    cmb_rects regions = {0};

    /* On an open board, one tile more reaches the background. A difference in that shows first at (0, 0). */
    CMB_PUSH(regions, grid.edge == CMB_EDGE_OPEN ? (cmb_rect){0, 0, 1, 1} : cmb_grid_rect(grid));
    for (int side = 0; side < 2 && grid.edge == CMB_EDGE_OPEN; side++)
        cmb_observe_regions(c->sims[side]->engine, &regions);
    for (size_t i = 1; i < regions.count; i++)
        regions.items[i] = cmb_rect_grow(regions.items[i], offset + 1);
    if (margin && grid.edge == CMB_EDGE_DEAD && offset > 0)
        regions.items[0] = cmb_rect_grow(regions.items[0], offset);
    c->areas.count = 0;
    CMB_EACH (const cmb_rect, region, regions) {
        for (cmb_rect part = {0}; cmb_rect_next_part(*region, &part);)
            CMB_PUSH(c->areas, part);
    }
    free(regions.items);
}

static void compare_plane(trace_comparison *c, cmb_pair pair, const cmb_signal signals[2])
{
    int32_t values[2][CMB_CHUNK * CMB_CHUNK];

    for (const cmb_rect *area = c->areas.items; area < c->areas.items + c->areas.count && !c->result->found;
         area++) {
        for (int side = 0; side < 2; side++)
            cmb_observe_wire_plane(c->sims[side]->engine, &c->sims[side]->drivers, pair.of[side],
                                   signals[side], *area, values[side]);
        if (memcmp(values[0], values[1], (size_t)(area->width * area->height) * sizeof **values) == 0)
            continue;
        for (int64_t i = 0; i < area->width * area->height; i++) {
            if (values[0][i] != values[1][i] && note(c, CMB_DIFFERS_ON_WIRE, area->x + i % area->width,
                                                     area->y + i / area->width, values[0][i], values[1][i]))
                note_wires(c, pair, signals);
        }
    }
}

/* A plane at a time is far quicker on a grid, but needs to know which signals there can be. */
static bool compare_grids(trace_comparison *c, cmb_diags *diags)
{
    cmb_reach reach[2] = {{0}};
    bool solved = true;

    for (int side = 0; side < 2; side++) {
        cmb_reach_allow_world(&reach[side], &c->sims[side]->world);
        solved = solved && cmb_reach_solve(&reach[side], c->circuits[side]);
    }
    for (size_t i = 0; solved && i < 2 * c->pairing.wires.count && !c->result->found; i++) {
        cmb_pair pair = c->pairing.wires.items[i / 2];

        CMB_EACH (const cmb_signal, signal, *reach[i % 2].wires[pair.of[i % 2]]) {
            cmb_signal signals[] = {i % 2 ? in_first(c, *signal) : *signal,
                                    i % 2 ? *signal : in_second(c, *signal)};

            if (i % 2 == 0 || cmb_signal_span_find(reach[0].wires[pair.of[0]], signals[0]) == CMB_NONE)
                compare_plane(c, pair, signals);
        }
    }
    cmb_reach_free(&reach[0]);
    cmb_reach_free(&reach[1]);
    return solved ||
           cmb_fail(diags,
                    "these circuits have too many signals to compare on a grid; choose wires with --probe");
}

static bool has_same_tiles(const trace_comparison *c)
{
    return cmb_spot_equal(c->circuits[0]->cell.last, c->circuits[1]->cell.last);
}

static void note_field(trace_comparison *c, int number)
{
    const cmb_cell *cell = &c->circuits[0]->cell;
    cmb_probe *where = c->result->where;
    cmb_field field = cmb_cell_field(cell, cmb_cell_locate(cell, where->x, where->y).spot, number);

    c->result->field = number;
    where->wire = field.wire;
    where->signal = field.signal;
}

/* The states that both cells have. */
static void compare_cells(trace_comparison *c, cmb_rect area)
{
    int fields = CMB_MIN(c->circuits[0]->cell.field_count, c->circuits[1]->cell.field_count);
    uint8_t states[2][CMB_CHUNK * CMB_CHUNK];

    for (int side = 0; side < 2; side++)
        cmb_sim_read_cells(c->sims[side], CMB_VIEW_STATE, area, states[side]);
    bool numbered_alike = true;

    for (int field = 0; field < fields; field++)
        numbered_alike &=
            c->circuits[0]->cell.fields[field].states == c->circuits[1]->cell.fields[field].states;
    if (numbered_alike && memcmp(states[0], states[1], (size_t)(area.width * area.height)) == 0)
        return;
    for (int64_t i = 0; i < area.width * area.height; i++) {
        for (int field = 0; field < fields && (states[0][i] || states[1][i]); field++) {
            if (note(c, CMB_DIFFERS_IN_CELL, area.x + i % area.width, area.y + i / area.width,
                     cmb_cell_field_of(&c->circuits[0]->cell, states[0][i], field),
                     cmb_cell_field_of(&c->circuits[1]->cell, states[1][i], field)))
                note_field(c, field);
        }
    }
}

static void compare_boards(trace_comparison *c)
{
    cmb_grid board = cmb_world_board(&c->sims[0]->world);
    cmb_rects areas = {0};

    CMB_PUSH(areas, board.edge == CMB_EDGE_OPEN ? (cmb_rect){0, 0, 1, 1} : cmb_grid_rect(board));
    for (int side = 0; side < 2 && board.edge == CMB_EDGE_OPEN; side++) {
        size_t first = areas.count;
        int margin = cmb_circuit_largest_offset(c->circuits[side]) + 1;

        cmb_observe_regions(c->sims[side]->engine, &areas);
        for (size_t i = first; i < areas.count; i++)
            areas.items[i] = cmb_cells_of(&c->circuits[side]->cell, cmb_rect_grow(areas.items[i], margin));
    }
    CMB_EACH (const cmb_rect, area, areas) {
        for (cmb_rect part = {0}; !c->result->found && cmb_rect_next_part(*area, &part);)
            compare_cells(c, part);
    }
    free(areas.items);
}

static void compare_machine(trace_comparison *c, cmb_pair pair, cmb_rect area)
{
    cmb_set states[2] = {{0}};

    for (int64_t i = 0; i < area.width * area.height && !c->result->found; i++) {
        int64_t x = area.x + i % area.width, y = area.y + i / area.width;

        for (int side = 0; side < 2; side++)
            cmb_sim_output(c->sims[side], (cmb_site){pair.of[side], x, y}, &states[side]);
        for (int side = 0; side < 2; side++) {
            CMB_EACH (const cmb_entry, entry, states[side]) {
                cmb_signal signals[] = {entry->signal, entry->signal};

                signals[!side] = cmb_signal_translate(&c->sims[!side]->world.circuit->signals,
                                                      &c->circuits[side]->signals, entry->signal);
                if (!note(c, CMB_DIFFERS_ON_LAMP, x, y, cmb_set_get(&states[0], signals[0]),
                          cmb_set_get(&states[1], signals[1])))
                    continue;
                memcpy(c->result->lamp, pair.of, sizeof pair.of);
                c->result->where[0].signal = signals[0];
                c->result->where[1].signal = signals[1];
            }
        }
    }
    cmb_set_free(&states[0]);
    cmb_set_free(&states[1]);
}

/* Lamps that are `alike` in their settings have one colour, since their wires agree. */
static void compare_lamp(trace_comparison *c, cmb_pair pair, bool alike, cmb_rect area)
{
    size_t size = (size_t)(area.width * area.height);
    const int32_t *planes[2];

    if (c->circuits[0]->units.items[pair.of[0]].settings->kind == CMB_MACHINE) {
        compare_machine(c, pair, area);
        return;
    }
    for (int side = 0; side < 2; side++) {
        cmb_observe_planes(c->sims[side]->engine, pair.of[side], area, &c->planes[side]);
        planes[side] = cmb_planes_find(&c->planes[side], CMB_SIGNAL_SHOWN, size);
    }
    if (alike && planes[0] && planes[1] && memcmp(planes[0], planes[1], size * sizeof **planes) == 0)
        return;
    for (int64_t i = 0; i < (int64_t)size && (planes[0] || planes[1]); i++) {
        int32_t shown[] = {planes[0] ? planes[0][i] : 0, planes[1] ? planes[1][i] : 0}, colors[2] = {0};

        if (!shown[0] && !shown[1])
            continue;
        int64_t x = area.x + i % area.width, y = area.y + i / area.width;

        for (int side = 0; side < 2 && c->circuits[0]->units.items[pair.of[0]].settings->kind == CMB_LAMP;
             side++)
            colors[side] = (int32_t)cmb_sim_lamp_color(c->sims[side], (cmb_site){pair.of[side], x, y});
        if (note(c, CMB_DIFFERS_ON_LAMP, x, y, shown[0], shown[1]) ||
            note(c, CMB_DIFFERS_IN_COLOR, x, y, colors[0], colors[1]))
            memcpy(c->result->lamp, pair.of, sizeof pair.of);
    }
}

static bool shows_something(const cmb_settings *settings)
{
    return cmb_kind_has(settings->kind, CMB_SHOWS);
}

static void compare_lamps(trace_comparison *c)
{
    bool edited = false;

    for (int side = 0; side < 2; side++) {
        edited |= c->sims[side]->world.held != NULL;
        CMB_EACH (const cmb_edit, edit, c->sims[side]->world.edits)
            edited |= shows_something(edit->settings);
    }
    bool all = edited || c->result->steps == 0;

    /* An area at a time, since an engine reads a block of like lamps there only once. */
    CMB_EACH (const cmb_rect, area, c->areas) {
        for (size_t i = 0; i < (all ? c->lamps.count : c->unlike_lamps.count) && !c->result->found; i++) {
            cmb_pair pair = all ? c->lamps.items[i] : c->unlike_lamps.items[i];

            compare_lamp(c, pair, !edited && c->changes.numbers[0][pair.of[0]] == CMB_NONE, *area);
        }
    }
}

static bool compare_now(trace_comparison *c, cmb_diags *diags)
{
    const cmb_sim *first = c->sims[0];

    cmb_mismatches_watch(&c->changes);
    if (c->only.count > 0) {
        CMB_EACH (const cmb_pair, pair, c->pairing.wires) {
            CMB_EACH (const cmb_probe, probe, c->only) {
                if (probe->wire == pair->of[0])
                    compare_copy(c, *pair, *probe);
            }
        }
        return true;
    }
    if (c->result->by_generation) {
        compare_boards(c);
        return true;
    }
    list_areas(c, true);
    if (c->areas.count == 1 && c->areas.items[0].width * c->areas.items[0].height == 1) {
        CMB_EACH (const cmb_pair, pair, c->pairing.wires)
            compare_copy(c, *pair, (cmb_probe){0});
    } else if (c->pairing.wires.count > 0 && !compare_grids(c, diags)) {
        return false;
    }
    list_areas(c, false);
    if (c->are_cells && (first->tick - first->generation_origin) % c->circuits[0]->cell.period == 0)
        compare_boards(c);
    compare_lamps(c);
    return true;
}

static void list_lamps(trace_comparison *c)
{
    CMB_EACH (const cmb_pair, pair, c->pairing.units) {
        if (!shows_something(c->circuits[0]->units.items[pair->of[0]].settings))
            continue;
        CMB_PUSH(c->lamps, *pair);
        if (c->changes.numbers[0][pair->of[0]] != CMB_NONE)
            CMB_PUSH(c->unlike_lamps, *pair);
    }
}

static void count_unpaired(trace_comparison *c, int side)
{
    const cmb_circuit *circuit = c->circuits[side];
    cmb_unpaired *wires = &c->result->wires[side], *lamps = &c->result->lamps[side];
    bool *paired = cmb_alloc(circuit->wires.count + circuit->units.count, sizeof *paired);

    CMB_EACH (const cmb_pair, pair, c->pairing.wires)
        paired[pair->of[side]] = true;
    CMB_EACH (const cmb_pair, pair, c->lamps)
        paired[circuit->wires.count + pair->of[side]] = true;
    for (uint32_t wire = 0; wire < circuit->wires.count; wire++) {
        if (!paired[wire] && wires->count++ == 0)
            wires->first = wire;
    }
    for (uint32_t unit = 0; unit < circuit->units.count; unit++) {
        if (!paired[circuit->wires.count + unit] && shows_something(circuit->units.items[unit].settings) &&
            cmb_unit_is_wired(&circuit->units.items[unit]) && lamps->count++ == 0)
            lamps->first = unit;
    }
    free(paired);
}

static bool keep_probed_wires(trace_comparison *c, cmb_diags *diags)
{
    CMB_EACH (const cmb_probe, probe, c->only) {
        if (probe->wire >= CMB_STATE_WIRE)
            return cmb_fail(diags,
                            "--probe takes wires here; without it, lamps and machines are compared too");
    }
    bool *probed = cmb_alloc(c->circuits[0]->wires.count, 2 * sizeof *probed),
         *paired = probed + c->circuits[0]->wires.count;
    cmb_text name = {0};
    size_t kept = 0;

    CMB_EACH (const cmb_probe, probe, c->only)
        probed[probe->wire] = true;
    CMB_EACH (const cmb_pair, pair, c->pairing.wires) {
        paired[pair->of[0]] = true;
        if (probed[pair->of[0]])
            c->pairing.wires.items[kept++] = *pair;
    }
    c->pairing.wires.count = kept;
    CMB_EACH (const cmb_probe, probe, c->only) {
        if (!paired[probe->wire] && name.count == 0)
            cmb_probe_put_wire(&name, &c->sims[0]->world, probe);
    }
    bool ok =
        name.count == 0 || cmb_fail(diags, "the second circuit has no wire to compare with '%s'", name.items);

    cmb_text_free(&name);
    free(probed);
    return ok;
}

static void copy_draws(cmb_circuit *second, void *context)
{
    const trace_comparison *c = context;

    CMB_EACH (const cmb_pair, pair, c->pairing.units) {
        const cmb_unit *model = &c->circuits[0]->units.items[pair->of[0]];

        second->units.items[pair->of[1]].draws_as = model->draws_as ? model->draws_as : model->id;
    }
}

/* Random choices go by entity number, and renumbering is no difference. Those that are made must stand. */
static bool draw_alike(trace_comparison *c, cmb_diags *diags)
{
    CMB_EACH (const cmb_pair, pair, c->pairing.units) {
        const cmb_unit *a = &c->circuits[0]->units.items[pair->of[0]],
                       *b = &c->circuits[1]->units.items[pair->of[1]];

        if (c->sims[1]->tick == 0 && a->id != b->id && cmb_settings_depend_on_tick(b->settings))
            return cmb_sim_reshape(c->sims[1], copy_draws, c, diags);
    }
    return true;
}

static bool choose_pairs(trace_comparison *c, bool boards, cmb_diags *diags)
{
    cmb_grid grids[] = {cmb_world_board(&c->sims[0]->world), cmb_world_board(&c->sims[1]->world)};

    if (grids[0].width != grids[1].width || grids[0].height != grids[1].height)
        return cmb_fail(diags, "the two circuits are on grids of different sizes; give both one with --grid");
    cmb_pairing_init(&c->pairing, c->circuits);
    cmb_mismatches_init(&c->changes, c->sims, &c->pairing);
    c->are_cells = cmb_circuit_is_cell(c->circuits[0]) && cmb_circuit_is_cell(c->circuits[1]);
    if (boards && !c->are_cells)
        return cmb_fail(diags, "--boards compares two cells, and one of these circuits is none");
    if (c->only.count > 0 && (boards || !has_same_tiles(c)))
        return cmb_fail(diags, "these cells are compared by their boards, so --probe cannot choose wires");
    c->result->by_generation = c->are_cells && (boards || c->pairing.wires.count == 0 || !has_same_tiles(c) ||
                                                c->circuits[0]->cell.period != c->circuits[1]->cell.period);
    if (c->only.count > 0)
        return keep_probed_wires(c, diags);
    if (c->result->by_generation) {
        c->pairing.wires.count = 0;
        return cmb_sim_finish_generation(c->sims[0], diags) && cmb_sim_finish_generation(c->sims[1], diags);
    }
    list_lamps(c);
    count_unpaired(c, 0);
    count_unpaired(c, 1);
    return c->pairing.wires.count + c->lamps.count > 0 ||
           cmb_fail(diags, "the two circuits have no wire in common, by name, position or wiring");
}

/* Runs each for a tick or a generation, and compares them if both got that far. */
static cmb_outcome step(trace_comparison *c, cmb_diags *diags)
{
    cmb_outcome outcomes[2];
    bool whole = true;

    for (int side = 0; side < 2; side++) {
        int64_t ticks = c->result->by_generation ? c->circuits[side]->cell.period : 1;
        int64_t end = c->sims[side]->tick + ticks;

        outcomes[side] = cmb_sim_run(c->sims[side], ticks, diags);
        if (outcomes[side] > CMB_STOPPED)
            return outcomes[side];
        whole &= c->sims[side]->tick == end;
    }
    c->result->steps += whole;
    if (whole && !compare_now(c, diags))
        return CMB_FAILED;
    /* Cells of different periods may meet one condition in different generations. */
    if (c->only.count == 0 && !c->result->by_generation)
        note(c, CMB_DIFFERS_IN_STOP, 0, 0, outcomes[0] == CMB_STOPPED, outcomes[1] == CMB_STOPPED);
    return CMB_MAX(outcomes[0], outcomes[1]);
}

static void explain(trace_comparison *c)
{
    cmb_difference *result = c->result;

    if (result->by_generation || (!result->found && c->only.count > 0))
        return;
    if (result->found && result->kind == CMB_DIFFERS_ON_WIRE) {
        result->has_cause = cmb_mismatches_blame_wire(&c->changes, result->where, &result->cause);
    } else if (result->found &&
               (result->kind == CMB_DIFFERS_ON_LAMP || result->kind == CMB_DIFFERS_IN_COLOR)) {
        cmb_mismatches_blame_unit(&c->changes, result->lamp, &result->cause);
        result->has_cause = true;
    }
    CMB_EACH (const cmb_mismatch, change, c->changes.list) {
        /* Where nothing was found, the wires and lamps that only one has are told instead. */
        if ((result->has_cause && change->link == result->cause.link &&
             memcmp(change->unit, result->cause.unit, sizeof change->unit) == 0) ||
            change->origin || !(result->found || change->in_settings || change->is_origin))
            continue;
        if (result->change_count++ < CMB_LISTED_CHANGES)
            result->changes[result->change_count - 1] = *change;
    }
}

bool cmb_diff(cmb_sim *sims[2], int64_t ticks, const cmb_probes *only, bool boards,
              cmb_difference *difference, cmb_diags *diags)
{
    trace_comparison c = {sims,
                          {sims[0]->world.circuit, sims[1]->world.circuit},
                          only ? *only : (cmb_probes){0},
                          .result = difference};

    *difference = (cmb_difference){0};
    cmb_outcome outcome = choose_pairs(&c, boards, diags) && draw_alike(&c, diags) && compare_now(&c, diags)
                              ? CMB_RAN
                              : CMB_FAILED;
    int64_t steps = difference->by_generation ? ticks / c.circuits[0]->cell.period : ticks;

    difference->wires_compared = c.pairing.wires.count;
    while (outcome == CMB_RAN && !difference->found && difference->steps < steps)
        outcome = step(&c, diags);
    if (outcome == CMB_INTERRUPTED)
        cmb_fail(diags, "interrupted at tick %" PRId64 ", with no difference so far", sims[0]->tick);
    if (outcome <= CMB_STOPPED)
        explain(&c);
    cmb_mismatches_free(&c.changes);
    cmb_pairing_free(&c.pairing);
    free(c.lamps.items);
    free(c.unlike_lamps.items);
    free(c.areas.items);
    free(c.translated.items);
    for (int side = 0; side < 2; side++) {
        cmb_set_free(&c.sets[side]);
        cmb_planes_free(&c.planes[side]);
    }
    return outcome <= CMB_STOPPED;
}

/* A blueprint's wire has no name that its author knows, so say what it hangs on: `likely`, if it does. */
static void put_landmark(cmb_text *out, const cmb_circuit *circuit, uint32_t wire, uint32_t likely)
{
    for (int i = 0; i < 4 && circuit->links.count > 0; i++) {
        const cmb_unit *found = NULL;

        CMB_EACH (const cmb_unit, unit, circuit->units) {
            if ((i < 2 ? unit->out[i] : unit->in[i - 2]).wire == wire &&
                (!found || (size_t)(unit - circuit->units.items) == likely))
                found = unit;
        }
        if (found) {
            cmb_text_printf(out, " (the %s wire %s #%" PRIu32 ")", i % 2 ? "green" : "red",
                            i < 2 ? "out of" : "into", found->id);
            return;
        }
    }
}

static void put_side(cmb_text *out, const char *label, const char *name)
{
    cmb_text_printf(out, "  %s", label);
    cmb_text_put_printable(out, name, strlen(name));
}

static void put_finding(cmb_text *out, const cmb_difference *difference, const cmb_world *world, int side)
{
    const cmb_probe *where = &difference->where[side];
    int32_t value = difference->values[side];

    if (difference->kind == CMB_DIFFERS_IN_STOP) {
        cmb_text_put(out, value ? "a stop condition holds" : "it runs on");
    } else if (difference->kind == CMB_DIFFERS_IN_CELL) {
        const char *name = world->circuit->cell.fields[difference->field].name;

        cmb_text_printf(out, "cell %" PRId64 ",%" PRId64 " has ", where->x, where->y);
        cmb_text_put_printable(out, name, strlen(name));
        cmb_text_printf(out, " = %" PRId32, value);
    } else if (difference->kind == CMB_DIFFERS_ON_WIRE) {
        cmb_probe_put_wire(out, world, where);
        put_landmark(out, world->circuit, where->wire,
                     difference->has_cause ? difference->cause.unit[side] : CMB_NONE);
        cmb_text_put(out, " has ");
        cmb_netlist_put_signal(out, &world->circuit->signals, where->signal);
        cmb_text_printf(out, " = %" PRId32, value);
    } else {
        cmb_kind kind = world->circuit->units.items[difference->lamp[side]].settings->kind;

        cmb_text_printf(out, "%s ", cmb_kind_name(kind));
        cmb_site_put_name(out, world, (cmb_site){difference->lamp[side], where->x, where->y});
        if (kind == CMB_MACHINE) {
            cmb_text_put(out, " has ");
            cmb_netlist_put_signal(out, &world->circuit->signals, where->signal);
            cmb_text_printf(out, " = %" PRId32, value);
        } else if (difference->kind == CMB_DIFFERS_IN_COLOR) {
            cmb_text_printf(out, " has the colour #%06" PRIx32, (uint32_t)value);
        } else if (kind == CMB_PANEL && value) {
            cmb_text_printf(out, " shows message %" PRId32, value);
        } else {
            cmb_text_put(out, value ? " is on" : " is off");
        }
    }
}

static void put_unpaired(cmb_text *out, cmb_unpaired unpaired, bool lamps, const cmb_circuit *circuit,
                         const char *name)
{
    cmb_text first = {0};

    if (unpaired.count == 0)
        return;
    if (lamps) {
        cmb_unit_put_name(&first, &circuit->units.items[unpaired.first]);
    } else {
        cmb_wire_put_name(&first, circuit, unpaired.first);
        put_landmark(&first, circuit, unpaired.first, CMB_NONE);
    }
    put_side(out, "not compared: only ", name);
    cmb_text_printf(out, " has the %s ",
                    lamps ? cmb_kind_name(circuit->units.items[unpaired.first].settings->kind) : "wire");
    cmb_text_put_printable(out, first.items, first.count);
    if (unpaired.count > 1)
        cmb_text_printf(out, " and %zu more", unpaired.count - 1);
    cmb_text_putc(out, '\n');
    cmb_text_free(&first);
}

/* Where a comparison that found nothing fell short. */
static void put_gaps(cmb_text *out, const cmb_difference *difference, cmb_sim *sims[2], int side,
                     const char *name)
{
    const cmb_circuit *circuit = sims[side]->world.circuit;

    put_unpaired(out, difference->wires[side], false, circuit, name);
    put_unpaired(out, difference->lamps[side], true, circuit, name);
    for (int i = sims[!side]->world.circuit->cell.field_count;
         difference->by_generation && i < circuit->cell.field_count; i++) {
        put_side(out, "not compared: only ", name);
        cmb_text_put(out, " has the state ");
        cmb_text_put_printable(out, circuit->cell.fields[i].name, strlen(circuit->cell.fields[i].name));
        cmb_text_putc(out, '\n');
    }
    if (sims[side]->stopped) {
        put_side(out, "cut short: ", name);
        cmb_text_printf(out, " meets a stop condition at tick %" PRId64 "\n", sims[side]->tick);
    }
}

void cmb_difference_put_text(cmb_text *out, const cmb_difference *difference, cmb_sim *sims[2],
                             const char *const names[2])
{
    int64_t steps = difference->steps;

    if (difference->found && difference->by_generation)
        cmb_text_printf(out, "they first differ at generation %" PRId64 "\n", cmb_sim_generation(sims[0]));
    else if (difference->found)
        cmb_text_printf(out, "they first differ at tick %" PRId64 "\n", sims[0]->tick);
    else if (difference->by_generation && difference->wires_compared == 0)
        cmb_text_printf(out, "the boards are the same for %" PRId64 " generation%s\n", steps,
                        cmb_plural(steps));
    else
        cmb_text_printf(out, "no difference on %zu wire%s in %" PRId64 " %s%s\n", difference->wires_compared,
                        cmb_plural((int64_t)difference->wires_compared), steps,
                        difference->by_generation ? "generation" : "tick", cmb_plural(steps));
    for (int side = 0; side < 2; side++) {
        if (!difference->found) {
            put_gaps(out, difference, sims, side, names[side]);
            continue;
        }
        put_side(out, "", names[side]);
        cmb_text_put(out, ": ");
        put_finding(out, difference, &sims[side]->world, side);
        cmb_text_putc(out, '\n');
    }
    if (difference->has_cause)
        cmb_mismatch_put_text(out, "cause", &difference->cause, sims, names);
    for (size_t i = 0; i < CMB_MIN(difference->change_count, CMB_LISTED_CHANGES); i++)
        cmb_mismatch_put_text(out, difference->has_cause ? "also changed" : "changed",
                              &difference->changes[i], sims, names);
    if (difference->change_count > CMB_LISTED_CHANGES)
        cmb_text_printf(out, "  and %zu more changed\n", difference->change_count - CMB_LISTED_CHANGES);
}
