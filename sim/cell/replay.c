#include "cell/replay.h"

#include "cell/influence.h"
#include "circuit/evaluate.h"
#include "circuit/reach.h"

static void add_signal(cmb_replay *replay, cmb_wire_signal added)
{
    for (int i = 0; i < replay->sim->world.circuit->cell.field_count; i++) {
        if (replay->signals.items[i].wire == added.wire && replay->signals.items[i].signal == added.signal)
            return;
    }
    CMB_PUSH(replay->signals, added);
}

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
    for (int i = 0; foreseeable && i < circuit->cell.field_count; i++)
        CMB_PUSH(replay->signals,
                 (cmb_wire_signal){circuit->cell.fields[i].wire, circuit->cell.fields[i].signal});
    for (uint32_t wire = 0; foreseeable && wire < circuit->wires.count; wire++) {
        CMB_EACH (const cmb_signal, signal, *reach.wires[wire]) {
            /* An edited unit may read anything. */
            if (world->edits.count || cmb_influence_covers(&influence, wire, *signal))
                add_signal(replay, (cmb_wire_signal){wire, *signal});
        }
    }
    cmb_reach_free(&reach);
    cmb_influence_free(&influence);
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
    cmb_engine *engine = replay->signals.count ? cmb_sim_create_engine(sim, replay->type, NULL, NULL) : NULL;

    if (engine && cmb_state_restore(&replay->state, engine, cmb_engine_memory(&sim->options), NULL))
        return cmb_replay_advance(engine, generations);
    cmb_replay_end(engine);
    return NULL;
}

static void read_plane(const cmb_replay *replay, cmb_engine *engine, cmb_wire_signal what, cmb_rect area,
                       int32_t *values)
{
    cmb_observe_wire_plane(engine, &replay->sim->drivers, what.wire, what.signal, area, values);
}

static const cmb_rect far_tile = {CMB_FAR, CMB_FAR, 1, 1};

static bool part_matches(const cmb_replay *replay, const cmb_match *match, cmb_wire_signal what,
                         cmb_rect part)
{
    int32_t early[CMB_CHUNK * CMB_CHUNK], late[CMB_CHUNK * CMB_CHUNK];
    bool to_background = match->early == match->late;

    read_plane(replay, match->early, what,
               to_background ? far_tile : cmb_rect_moved(part, -match->dx, -match->dy), early);
    read_plane(replay, match->late, what, part, late);
    for (int64_t i = 0; i < part.width * part.height; i++) {
        if (late[i] != early[to_background ? 0 : i] &&
            !(match->tolerates &&
              match->tolerates(match->context, part.x + i % part.width, part.y + i / part.width)))
            return false;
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

bool cmb_replay_matches(const cmb_replay *replay, cmb_match match)
{
    const cmb_world *world = &replay->sim->world;
    size_t count = match.fields_only ? (size_t)world->circuit->cell.field_count : replay->signals.count;
    bool is_open = world->grid.edge == CMB_EDGE_OPEN, matches = true;
    cmb_index chunks = {0};
    cmb_rects parts = {0};

    if (!match.early || !match.late)
        return false;
    add_regions(match.late, 0, 0, &match, &chunks, &parts);
    if (world->grid.edge != CMB_EDGE_WRAP && match.early != match.late)
        add_regions(match.early, match.dx, match.dy, &match, &chunks, &parts);
    for (size_t i = 0; matches && i < count; i++) {
        cmb_wire_signal what = replay->signals.items[i];

        matches = !is_open || part_matches(replay, &(cmb_match){.early = match.early, .late = match.late},
                                           what, far_tile);
        for (size_t k = 0; matches && k < parts.count; k++)
            matches = part_matches(replay, &match, what, parts.items[k]);
    }
    cmb_index_free(&chunks);
    free(parts.items);
    return matches;
}
