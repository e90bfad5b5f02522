/* Finishing a layout that is not repeated. The ports say what is connected; links are kept where they agree.
 */
#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "base/partition.h"
#include "circuit/entity_facts.h"
#include "circuit/machines.h"
#include "export/layout/arrange.h"
#include "export/layout/blame.h"

enum { COPPER = 5, MARGIN = 80 };

typedef struct finisher {
    cmb_circuit *circuit;
    bool built;
    size_t unplaced, first_unplaced, first_port;
    cmb_groups ties;   /* all, but without the ports */
    cmb_groups groups; /* those that are not yet wired together */
    cmb_groups all;
    cmb_groups long_copper; /* the two ends of each copper wire that needs relays */
} finisher;

bool cmb_circuit_is_built(const cmb_circuit *circuit)
{
    bool all_placed = true;

    CMB_EACH (const cmb_unit, unit, circuit->units)
        all_placed &= unit->placed;
    return circuit->links.count > 0 || (all_placed && (circuit->extra || circuit->wires.count == 0));
}

static cmb_point snapped(const cmb_circuit *circuit, const cmb_unit *unit)
{
    cmb_rect rect = cmb_unit_footprint(circuit, unit);

    return (cmb_point){(double)rect.x + (double)rect.width / 2, (double)rect.y + (double)rect.height / 2};
}

void cmb_align_to_grid(cmb_circuit *circuit, bool built)
{
    int64_t votes_x = 0, votes_y = 0;

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (!unit->placed || !cmb_unit_facts(circuit, unit).known)
            continue;
        votes_x += snapped(circuit, unit).x - unit->position.x == 0.5 ? 1 : -1;
        votes_y += snapped(circuit, unit).y - unit->position.y == 0.5 ? 1 : -1;
    }
    CMB_EACH (cmb_unit, unit, circuit->units) {
        unit->position.x += votes_x > 0 ? 0.5 : 0;
        unit->position.y += votes_y > 0 ? 0.5 : 0;
        if (!built && cmb_unit_facts(circuit, unit).known)
            unit->position = snapped(circuit, unit);
    }
}

/* Copper, or a mod's second connector: the ports know nothing of these. */
static bool is_foreign(const cmb_circuit *circuit, const cmb_link *link, int end)
{
    return link->connector[end] >= COPPER ||
           (link->connector[end] > 2 &&
            !cmb_kind_is_combinator(circuit->units.items[link->unit[end]].settings->kind));
}

static uint32_t wire_at(const cmb_circuit *circuit, const cmb_link *link, int end)
{
    const cmb_unit *unit = &circuit->units.items[link->unit[end]];
    int index = link->connector[end] - 1;

    return index < 2 ? cmb_unit_main_port(unit, index)->wire : unit->out[index - 2].wire;
}

static bool is_sound(const cmb_circuit *circuit, const cmb_link *link)
{
    const cmb_unit *a = &circuit->units.items[link->unit[0]], *b = &circuit->units.items[link->unit[1]];

    if (!a->placed || !b->placed || !link->connector[0] || !link->connector[1] ||
        (link->connector[0] < COPPER) != (link->connector[1] < COPPER))
        return false;
    if (is_foreign(circuit, link, 0) || is_foreign(circuit, link, 1))
        return true;
    return wire_at(circuit, link, 0) != CMB_NONE && wire_at(circuit, link, 0) == wire_at(circuit, link, 1) &&
           !cmb_wire_is_too_long(circuit, a, b);
}

static bool take_long_copper(finisher *f, const cmb_link *link)
{
    const cmb_unit *units = f->circuit->units.items;
    cmb_group ends = {.port = CMB_NO_PORT};

    if (link->connector[0] < COPPER ||
        !cmb_wire_is_too_long(f->circuit, &units[link->unit[0]], &units[link->unit[1]]))
        return false;
    for (int end = 0; end < 2; end++)
        cmb_group_add(&ends, link->unit[end],
                      link->connector[end] == COPPER ? CMB_SIDE_COPPER : CMB_SIDE_RIGHT_COPPER, 0, 0);
    CMB_PUSH(f->long_copper, ends);
    return true;
}

static void keep_sound_links(finisher *f)
{
    cmb_circuit *circuit = f->circuit;
    cmb_index seen = {0};
    size_t kept = 0;

    CMB_EACH (const cmb_link, link, circuit->links) {
        uint64_t a = (uint64_t)link->unit[0] << 8 | link->connector[0];
        uint64_t b = (uint64_t)link->unit[1] << 8 | link->connector[1];
        uint64_t key[] = {CMB_MIN(a, b), CMB_MAX(a, b)};
        size_t before = seen.keys.count;

        if (is_sound(circuit, link) && cmb_index_add(&seen, key, sizeof key) == before &&
            !take_long_copper(f, link))
            circuit->links.items[kept++] = *link;
    }
    circuit->links.count = kept;
    cmb_index_free(&seen);
}

static size_t node_of(uint32_t unit, uint8_t connector)
{
    return (size_t)unit * COPPER + connector - 1;
}

/* A partition of the connectors by what the links join. `wired` gets those that have a link. */
static uint32_t *join_linked(const cmb_circuit *circuit, bool *wired)
{
    uint32_t *parts = cmb_partition_new(circuit->units.count * COPPER), *heads = cmb_relay_heads(circuit);

    CMB_EACH (const cmb_link, link, circuit->links) {
        size_t a = node_of(link->unit[0], link->connector[0]), b = node_of(link->unit[1], link->connector[1]);

        if (link->connector[0] < COPPER) {
            cmb_partition_join(parts, a, b);
            wired[a] = wired[b] = true;
        }
    }
    for (uint32_t unit = 0; unit < circuit->units.count; unit++) {
        for (uint8_t connector = 1; heads[unit] != CMB_NONE && connector <= 2; connector++)
            cmb_partition_join(parts, node_of(heads[unit], connector), node_of(unit, connector));
    }
    free(heads);
    return parts;
}

/* Marks what the links have joined, and lists the groups with work left. */
static void find_open_groups(finisher *f)
{
    const cmb_circuit *circuit = f->circuit;
    bool *wired = cmb_alloc(circuit->units.count * COPPER, sizeof *wired);
    uint32_t *parts = join_linked(circuit, wired);
    struct first {
        const cmb_group *group;
        uint32_t terminal;
    } *firsts = cmb_alloc(circuit->units.count * COPPER, sizeof *firsts);

    f->all = cmb_groups_of(circuit);
    CMB_EACH (cmb_group, group, f->all) {
        bool open = false;

        CMB_EACH (cmb_terminal, terminal, group->terminals) {
            size_t node =
                node_of(terminal->unit,
                        cmb_connector_of(terminal->side, circuit->wires.items[group->port.wire].color));
            struct first *first = &firsts[cmb_partition_root(parts, node)];

            if (first->group != group)
                *first = (struct first){group, terminal->joined};
            terminal->joined = first->terminal;
            open |= terminal->joined != 0 ||
                    (!wired[node] && circuit->units.items[terminal->unit].settings->kind != CMB_POLE);
        }
        if (open)
            CMB_PUSH(f->groups, *group);
    }
    free(wired);
    free(parts);
    free(firsts);
}

/* The poles before `settled` count as joined: a player may have kept networks apart on purpose. */
static bool join_poles(cmb_floor *floor, size_t settled, cmb_diags *diags)
{
    cmb_group poles = {.port = CMB_NO_PORT};

    for (uint32_t unit = 0; unit < floor->circuit->units.count; unit++) {
        if (floor->circuit->units.items[unit].settings->kind != CMB_POLE)
            continue;
        cmb_group_add(&poles, unit, CMB_SIDE_COPPER, 0, 0);
        if (unit < settled)
            poles.terminals.items[poles.terminals.count - 1].joined = 0;
    }
    bool ok = cmb_route(floor, &poles, diags);

    free(poles.terminals.items);
    return ok;
}

static void keep_strands(const cmb_floor *floor)
{
    CMB_EACH (const cmb_strand, strand, floor->strands) {
        cmb_color color = strand->port.wire == CMB_NONE
                              ? CMB_UNCOLORED
                              : floor->circuit->wires.items[strand->port.wire].color;

        CMB_PUSH(floor->circuit->links,
                 (cmb_link){.unit = {strand->ends[0].unit, strand->ends[1].unit},
                            .connector = {cmb_connector_of(strand->ends[0].side, color),
                                          cmb_connector_of(strand->ends[1].side, color)}});
    }
}

/* Before 1.1 a blueprint held only power switches' copper, and the game joined the poles that were in reach.
 */
static bool lists_copper(const cmb_circuit *circuit, uint64_t made_for)
{
    CMB_EACH (const cmb_link, link, circuit->links) {
        if (link->connector[0] >= COPPER && (cmb_game_or_latest(made_for) >= CMB_GAME(1, 1, 0) ||
                                             circuit->units.items[link->unit[0]].settings->kind ==
                                                 circuit->units.items[link->unit[1]].settings->kind))
            return true;
    }
    return false;
}

static void add_missing_copper(cmb_circuit *circuit)
{
    cmb_floor floor = {.circuit = circuit};

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (!unit->placed && unit->settings->kind == CMB_POLE)
            return;
    }
    join_poles(&floor, 0, NULL);
    keep_strands(&floor);
    cmb_floor_close(&floor);
}

static bool route_groups(const finisher *f, cmb_floor *floor, cmb_diags *diags)
{
    CMB_EACH (const cmb_group, group, f->groups) {
        if (!(group->terminals.count == 1 ? cmb_route_stub : cmb_route)(floor, group, diags))
            return false;
        if (f->circuit->units.count > CMB_LIMIT_ENTITIES)
            return cmb_fail(diags, "with its relay poles the layout passes the limit of %d entities",
                            CMB_LIMIT_ENTITIES);
    }
    return true;
}

/* The ports go beside all the rest, so they are out of sight until that is placed. */
static bool place(const finisher *f, cmb_floor *floor, cmb_spacing spacing, cmb_diags *diags)
{
    size_t count = f->circuit->units.count;
    int64_t room = MARGIN + 2 * (int64_t)(count - f->first_port) +
                   (int64_t)sqrt(1.5 * (double)f->unplaced * spacing.x * spacing.y);

    f->circuit->units.count = f->first_port;
    if (!f->built && f->unplaced)
        cmb_place_instances(f->circuit, spacing);
    bool ok =
        cmb_floor_open(floor, cmb_rect_grow(cmb_circuit_footprint(f->circuit), room), f->built, diags) &&
        (cmb_place(floor, &f->ties, spacing) || cmb_fail(diags, "there is no room for the unplaced units"));

    f->circuit->units.count = count;
    if (ok)
        cmb_place_ports(floor, f->first_port);
    return ok;
}

static bool attempt(const finisher *f, cmb_spacing spacing, bool spares_pictures, cmb_diags *diags)
{
    cmb_floor floor = {.circuit = f->circuit, .spares_pictures = spares_pictures};
    bool ok = place(f, &floor, spacing, diags) &&
              cmb_power_units(&floor, f->built ? f->first_unplaced : 0, diags) &&
              route_groups(f, &floor, diags) && join_poles(&floor, f->built ? f->first_unplaced : 0, diags);

    /* These come last, or their relays would be joined to other networks. */
    CMB_EACH (const cmb_group, ends, f->long_copper)
        ok = ok && cmb_route(&floor, ends, diags);
    if (ok)
        keep_strands(&floor);
    cmb_floor_close(&floor);
    return ok;
}

/* Each failure spreads the unplaced units further apart. Only then may poles stand in pictures. */
static bool complete(const finisher *f, cmb_diags *diags)
{
    cmb_circuit *circuit = f->circuit;
    size_t count = circuit->units.count;
    cmb_unit *units = cmb_alloc(count, sizeof *units);
    uint32_t last_id = circuit->last_id;
    int levels = f->unplaced ? CMB_SPACINGS - 1 : 1;
    bool ok = false;

    memcpy(units, circuit->units.items, count * sizeof *units);
    for (int i = 0; !ok && i < 2 * levels; i++) {
        memcpy(circuit->units.items, units, count * sizeof *units);
        circuit->units.count = count;
        circuit->last_id = last_id;
        ok = attempt(f, cmb_spacings[1 + i % levels], i < levels, i == 2 * levels - 1 ? diags : NULL);
    }
    free(units);
    return ok;
}

/* A netlist can put two radars on different wires, which the game would join. */
static bool check_relays(const cmb_circuit *circuit, cmb_diags *diags)
{
    uint32_t *heads = cmb_relay_heads(circuit);
    uint32_t *shared =
        cmb_alloc(2 * circuit->units.count, sizeof *shared); /* by head and colour: a wire + 1 */
    bool ok = true;

    for (size_t i = 0; ok && i < 2 * circuit->units.count; i++) {
        uint32_t head = heads[i / 2], wire = circuit->units.items[i / 2].in[i % 2].wire;

        if (head == CMB_NONE || wire == CMB_NONE)
            continue;
        uint32_t *known = &shared[2 * (size_t)head + i % 2];

        if (*known && *known != wire + 1)
            ok = cmb_blame(diags, circuit, (uint32_t)(i / 2),
                           "is on another wire than a radar that the game would join it to");
        *known = wire + 1;
    }
    free(heads);
    free(shared);
    return ok;
}

bool cmb_arrange_whole(cmb_circuit *circuit, bool built, bool with_ports, uint64_t made_for, cmb_diags *diags)
{
    finisher f = {.circuit = circuit, .built = built, .first_unplaced = circuit->units.count};

    if (!check_relays(circuit, diags))
        return false;
    for (size_t i = circuit->units.count; i-- > 0;) {
        f.unplaced += !circuit->units.items[i].placed;
        f.first_unplaced = circuit->units.items[i].placed ? f.first_unplaced : i;
    }
    bool needs_copper = built && !lists_copper(circuit, made_for);

    keep_sound_links(&f);
    if (needs_copper)
        add_missing_copper(circuit);
    f.ties = cmb_groups_of(circuit);
    f.first_port = circuit->units.count;
    if (with_ports)
        cmb_add_ports(circuit);
    find_open_groups(&f);
    bool ok = circuit->units.count == 0 ||
              (built && !f.unplaced && f.groups.count + f.long_copper.count == 0) || complete(&f, diags);

    free(f.groups.items);
    cmb_groups_free(&f.all);
    cmb_groups_free(&f.ties);
    cmb_groups_free(&f.long_copper);
    return ok;
}
