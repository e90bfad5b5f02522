#include "cell/replay.h"

#include <string.h>

#include "cell/influence.h"
#include "circuit/evaluate.h"
#include "circuit/reach.h"

static void list_signals(cmb_replay *replay)
{
    const cmb_world *world = &replay->sim->world;
    const cmb_circuit *circuit = world->circuit;
    cmb_influence influence;
    cmb_reach reach = {0};

    cmb_influence_init(&influence, circuit, &replay->sim->drivers);
    cmb_reach_allow_world(&reach, world);
    bool foreseeable = !influence.depends_on_tick && cmb_reach_solve(&reach, circuit);

    CMB_EACH (const cmb_edit, edit, world->edits)
        foreseeable &= !cmb_settings_depend_on_tick(edit->settings);
    for (uint32_t wire = 0; foreseeable && wire < circuit->wires.count; wire++) {
        CMB_EACH (const cmb_signal, signal, *reach.wires[wire]) {
            /* An edited unit may read anything. */
            if (world->edits.count || cmb_influence_covers(&influence, wire, *signal))
                CMB_PUSH(replay->signals, (cmb_wire_signal){wire, *signal});
        }
    }
    cmb_reach_free(&reach);
    cmb_influence_free(&influence);
    replay->foreseeable = foreseeable;
}

void cmb_replay_init(cmb_replay *replay, cmb_sim *sim)
{
    *replay = (cmb_replay){.sim = sim, .type = cmb_engine_type_find(sim->engine->type->name)};
    cmb_state_capture(&replay->state, sim->engine);
    list_signals(replay);
}

void cmb_replay_free(cmb_replay *replay)
{
    cmb_state_free(&replay->state);
    free(replay->signals.items);
}

int64_t cmb_replay_reach(const cmb_replay *replay)
{
    const cmb_circuit *circuit = replay->sim->world.circuit;
    cmb_offsets offsets = cmb_circuit_offsets(circuit);

    return (int64_t)(offsets.in + offsets.out) * circuit->cell.period;
}

void cmb_replay_end(cmb_engine *engine)
{
    if (engine)
        engine->type->destroy(engine);
}

cmb_engine *cmb_replay_advance(cmb_engine *engine, int64_t generations)
{
    if (!engine || generations == 0)
        return engine;
    int64_t ticks = generations * engine->world->circuit->cell.period;

    if (engine->type->run(engine, &(cmb_run){.until = ticks, .horizon = ticks, .ignore_stops = true}, NULL) ==
        CMB_RAN)
        return engine;
    cmb_replay_end(engine);
    return NULL;
}

cmb_engine *cmb_replay_start(const cmb_replay *replay, int64_t generations)
{
    const cmb_sim *sim = replay->sim;
    cmb_engine *engine = replay->foreseeable ? cmb_sim_create_engine(sim, replay->type, NULL, NULL) : NULL;

    if (engine && cmb_state_restore(&replay->state, engine, cmb_engine_memory(&sim->options), NULL))
        return cmb_replay_advance(engine, generations);
    cmb_replay_end(engine);
    return NULL;
}

static void read_plane(const cmb_replay *replay, cmb_engine *engine, cmb_field what, cmb_rect area,
                       int32_t *values)
{
    cmb_observe_wire_plane(engine, &replay->sim->drivers, what.wire, what.signal,
                           cmb_rect_moved(area, what.dx, what.dy), values);
}

static const cmb_rect far_tile = {CMB_FAR, CMB_FAR, 1, 1};

/* `what` has the signal to read on the early engine, and then that on the late one. */
static bool part_matches(const cmb_replay *replay, const cmb_match *match, const cmb_field what[2],
                         cmb_rect part)
{
    int32_t early[CMB_CHUNK * CMB_CHUNK], late[CMB_CHUNK * CMB_CHUNK];
    bool to_background = match->early == match->late;

    read_plane(replay, match->early, what[0], to_background ? far_tile : part, early);
    read_plane(replay, match->late, what[1], part, late);
    for (int64_t x = 1; to_background && x < part.width; x++)
        early[x] = early[0];
    for (int64_t y = 0; y < part.height; y++) {
        const int32_t *before = early + (to_background ? 0 : y * part.width), *after = late + y * part.width;

        if (memcmp(before, after, (size_t)part.width * sizeof *after) == 0)
            continue;
        for (int64_t x = 0; x < part.width; x++) {
            if (before[x] != after[x] &&
                !(match->tolerates && match->tolerates(match->context, part.x + x, part.y + y)))
                return false;
        }
    }
    return true;
}

/* Units drive wires in other tiles too. One box a chunk keeps areas that overlap from being read twice. */
static void add_regions(cmb_engine *engine, int64_t dx, int64_t dy, const cmb_match *match, cmb_index *chunks,
                        cmb_rects *parts)
{
    int margin = cmb_circuit_largest_offset(engine->world->circuit);
    cmb_rects regions = {0};

    if (match->fields_only && engine->world->grid.edge != CMB_EDGE_OPEN)
        margin = 0;
    else if (match->fields_only && cmb_cell_count(&engine->world->circuit->cell) > 1)
        margin += margin + 1; /* for a field's own offset, and a move by part of a tile */
    cmb_observe_regions(engine, &regions);
    CMB_EACH (const cmb_rect, region, regions) {
        cmb_rect area = cmb_rect_grow(cmb_rect_moved(*region, dx, dy), margin);

        area = match->within.width ? cmb_rect_intersect(area, match->within) : area;
        for (cmb_rect part = {0}; cmb_rect_next_part(area, &part);) {
            int64_t key[] = {cmb_chunk_start(part.x), cmb_chunk_start(part.y)};
            uint32_t number = cmb_index_add(chunks, key, sizeof key);

            if (number == parts->count)
                CMB_PUSH(*parts, part);
            parts->items[number] = cmb_rect_union(parts->items[number], part);
        }
    }
    free(regions.items);
}

/* Which cell of which tile comes to a cell of tile (0, 0), or if whole tiles move, to the first. */
static cmb_location origin_of(const cmb_cell *cell, const cmb_match *match, cmb_spot spot)
{
    return match->fields_only ? cmb_cell_locate(cell, spot.x - match->dx, spot.y - match->dy)
                              : (cmb_location){.x = -match->dx, .y = -match->dy};
}

static bool signal_matches(const cmb_replay *replay, const cmb_match *match, int number,
                           const cmb_rects *parts)
{
    const cmb_cell *cell = &replay->sim->world.circuit->cell;
    cmb_location from = origin_of(cell, match, cmb_cell_spot(cell, number % cmb_cell_count(cell)));
    cmb_field what[2];

    if (match->fields_only) {
        what[0] = cmb_cell_field(cell, from.spot, number / cmb_cell_count(cell));
        what[1] = cmb_cell_nth_field(cell, number);
    } else {
        what[0] = what[1] = (cmb_field){.wire = replay->signals.items[number].wire,
                                        .signal = replay->signals.items[number].signal};
    }
    bool matches =
        replay->sim->world.grid.edge != CMB_EDGE_OPEN ||
        part_matches(replay, &(cmb_match){.early = match->early, .late = match->late}, what, far_tile);

    what[0].dx += (int32_t)from.x;
    what[0].dy += (int32_t)from.y;
    for (size_t i = 0; matches && i < parts->count; i++)
        matches = part_matches(replay, match, what, parts->items[i]);
    return matches;
}

bool cmb_replay_matches(const cmb_replay *replay, cmb_match match)
{
    const cmb_world *world = &replay->sim->world;
    const cmb_cell *cell = &world->circuit->cell;
    int count = match.fields_only ? cell->field_count * cmb_cell_count(cell) : (int)replay->signals.count;
    cmb_location from = origin_of(cell, &match, (cmb_spot){0});
    bool matches = true;
    cmb_index chunks = {0};
    cmb_rects parts = {0};

    if (!match.early || !match.late)
        return false;
    add_regions(match.late, 0, 0, &match, &chunks, &parts);
    if (world->grid.edge != CMB_EDGE_WRAP && match.early != match.late)
        add_regions(match.early, -from.x, -from.y, &match, &chunks, &parts);
    for (int i = 0; matches && i < count; i++)
        matches = signal_matches(replay, &match, i, &parts);
    cmb_index_free(&chunks);
    free(parts.items);
    return matches;
}
