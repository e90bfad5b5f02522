#include "debug/pairing.h"

#include <math.h>
#include <string.h>

#include "read/netlist.h"

/* Wiring pairs units a step further from the known ones in each round. */
enum { MOST_ROUNDS = 200, PORTS = 4, POSITION_STEPS = 256 };

/* What two units must share, besides their kind. */
typedef enum clue { NAME = 1, POSITION = 2, NUMBER = 4, SETTINGS = 8, WIRING = 16, IN_ORDER = 32 } clue;

typedef struct unit_matcher {
    const cmb_circuit *const *circuits;
    cmb_pairing *pairing;
    bool *paired[2];      /* by unit */
    uint32_t *markers[2]; /* by wire: 0, or a number that it shares with its partner */
    uint32_t last_marker;
    cmb_point shift;
} unit_matcher;

static cmb_port port_of(const cmb_unit *unit, int number)
{
    return number < 2 ? unit->in[number] : unit->out[number - 2];
}

/* False if the unit lacks a clue. */
static bool put_key(cmb_text *key, const unit_matcher *m, int side, const cmb_unit *unit, unsigned clues)
{
    bool is_wired = false;

    cmb_text_clear(key);
    cmb_text_putc(key, (char)unit->settings->kind);
    if (clues & NAME && unit->name)
        cmb_text_put(key, unit->name);
    if (clues & POSITION)
        cmb_text_printf(key, "%lld,%lld", llround((unit->position.x - side * m->shift.x) * POSITION_STEPS),
                        llround((unit->position.y - side * m->shift.y) * POSITION_STEPS));
    if (clues & NUMBER)
        cmb_text_append(key, &unit->id, sizeof unit->id);
    if (clues & SETTINGS)
        cmb_netlist_put_formula(key, m->circuits[side], unit, unit->settings);
    for (int i = 0; clues & WIRING && i < PORTS; i++) {
        cmb_port port = port_of(unit, i);

        port.wire = port.wire == CMB_NONE ? 0 : m->markers[side][port.wire];
        is_wired |= port.wire != 0;
        cmb_text_append(key, &port, sizeof port);
    }
    return (unit->name || !(clues & NAME)) && (unit->placed || !(clues & POSITION)) &&
           (is_wired || !(clues & WIRING));
}

/* Appends the pairs of unpaired units that share the clues with no third, or IN_ORDER, with any number. */
static void find_pairs(const unit_matcher *m, unsigned clues, cmb_pairing *found)
{
    typedef struct group {
        uint32_t first[2], count[2];
    } group;
    uint32_t *next[2];
    CMB_LIST(group) groups = {0};
    cmb_index keys = {0};
    cmb_text key = {0};

    for (int side = 0; side < 2; side++) {
        next[side] = cmb_alloc(m->circuits[side]->units.count, sizeof *next[side]);
        for (uint32_t unit = (uint32_t)m->circuits[side]->units.count; unit-- > 0;) {
            if (m->paired[side][unit] ||
                !put_key(&key, m, side, &m->circuits[side]->units.items[unit], clues))
                continue;
            uint32_t number = cmb_index_add(&keys, key.items, key.count);

            if (number == groups.count)
                CMB_PUSH(groups, (group){0});
            next[side][unit] = groups.items[number].first[side];
            groups.items[number].first[side] = unit;
            groups.items[number].count[side]++;
        }
    }
    for (size_t number = groups.count; number-- > 0;) {
        const group *alike = &groups.items[number];
        cmb_pair pair = {{alike->first[0], alike->first[1]}};
        bool is_clear = clues & IN_ORDER || CMB_MAX(alike->count[0], alike->count[1]) == 1;

        for (uint32_t i = 0; is_clear && i < CMB_MIN(alike->count[0], alike->count[1]); i++) {
            CMB_PUSH(found->units, pair);
            pair = (cmb_pair){{next[0][pair.of[0]], next[1][pair.of[1]]}};
        }
    }
    free(next[0]);
    free(next[1]);
    free(groups.items);
    cmb_index_free(&keys);
    cmb_text_free(&key);
}

/* Appends the wires that its pairs of units have on like ports, each pair once. */
static void follow_ports(const unit_matcher *m, cmb_pairing *pairing)
{
    cmb_index seen = {0};

    CMB_EACH (const cmb_pair, units, pairing->units) {
        for (int i = 0; i < PORTS; i++) {
            cmb_port a = port_of(&m->circuits[0]->units.items[units->of[0]], i),
                     b = port_of(&m->circuits[1]->units.items[units->of[1]], i);
            cmb_pair wires = {{a.wire, b.wire}};
            size_t known = seen.keys.count;

            if (a.wire != CMB_NONE && b.wire != CMB_NONE && a.dx == b.dx && a.dy == b.dy &&
                cmb_index_add(&seen, &wires, sizeof wires) == known)
                CMB_PUSH(pairing->wires, wires);
        }
    }
    cmb_index_free(&seen);
}

static void mark_wires(unit_matcher *m, cmb_pair wires)
{
    if (!m->markers[0][wires.of[0]] && !m->markers[1][wires.of[1]])
        m->markers[0][wires.of[0]] = m->markers[1][wires.of[1]] = ++m->last_marker;
}

/* Says whether it paired any. */
static bool pair_units(unit_matcher *m, unsigned clues)
{
    cmb_pairing found = {0};

    find_pairs(m, clues, &found);
    follow_ports(m, &found);
    CMB_EACH (const cmb_pair, pair, found.units) {
        m->paired[0][pair->of[0]] = m->paired[1][pair->of[1]] = true;
        CMB_PUSH(m->pairing->units, *pair);
    }
    CMB_EACH (const cmb_pair, wires, found.wires)
        mark_wires(m, *wires);
    cmb_pairing_free(&found);
    return found.units.count > 0;
}

/* How many units the clues would pair, and how many pairs of wires those would make. */
static size_t count_pairs(const unit_matcher *m, unsigned clues, size_t *wires)
{
    cmb_pairing found = {0};

    find_pairs(m, clues, &found);
    follow_ports(m, &found);
    *wires = found.wires.count;
    cmb_pairing_free(&found);
    return found.units.count;
}

static void find_corners(const cmb_circuit *circuit, cmb_point corners[2])
{
    corners[0] = corners[1] = circuit->units.count ? circuit->units.items[0].position : (cmb_point){0};
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        corners[0] = (cmb_point){fmin(corners[0].x, unit->position.x), fmin(corners[0].y, unit->position.y)};
        corners[1] = (cmb_point){fmax(corners[1].x, unit->position.x), fmax(corners[1].y, unit->position.y)};
    }
}

/* Takes the best of the shifts that leave the origin or a side in place. Gives how many units it pairs. */
static size_t choose_shift(unit_matcher *m, size_t most)
{
    cmb_point a[2], b[2], best = {0};
    size_t best_count = 0, wires;

    find_corners(m->circuits[0], a);
    find_corners(m->circuits[1], b);
    cmb_point shifts[] = {{b[0].x - a[0].x, b[0].y - a[0].y}, {b[1].x - a[1].x, b[1].y - a[1].y}, {0, 0}};

    for (int i = 0; i < 9 && best_count < most; i++) {
        m->shift = (cmb_point){shifts[i % 3].x, shifts[i / 3].y};
        size_t count = count_pairs(m, POSITION, &wires);

        best = count > best_count ? m->shift : best;
        best_count = CMB_MAX(count, best_count);
    }
    m->shift = best;
    return best_count;
}

/* Whether the clues pair every unit, and every wire with just one other. */
static bool pairs_whole(const unit_matcher *m, unsigned clues, size_t units)
{
    size_t wires;

    return count_pairs(m, clues, &wires) == units &&
           wires <= CMB_MIN(m->circuits[0]->wires.count, m->circuits[1]->wires.count);
}

static void pair_all_units(unit_matcher *m)
{
    size_t left = CMB_MIN(m->circuits[0]->units.count, m->circuits[1]->units.count) - m->pairing->units.count;
    size_t in_place = choose_shift(m, left);

    /* The game renumbers entities, so numbers count only if all else agrees, as in a circuit laid out anew.
     */
    if (in_place < left && pairs_whole(m, NUMBER | SETTINGS, left))
        pair_units(m, NUMBER);
    else if (2 * in_place > left)
        pair_units(m, POSITION);
    pair_units(m, SETTINGS);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        if (!pair_units(m, SETTINGS | WIRING) && !pair_units(m, WIRING) &&
            !pair_units(m, SETTINGS | WIRING | IN_ORDER) && !pair_units(m, 0))
            break;
    }
}

static void pair_wires_by_name(unit_matcher *m)
{
    CMB_LIST(uint32_t) wires = {0};
    cmb_index names = {0};

    for (int side = 1; side >= 0; side--) {
        for (uint32_t wire = 0; wire < m->circuits[side]->wires.count; wire++) {
            const char *name = m->circuits[side]->wires.items[wire].name;
            uint32_t number = name ? cmb_index_add(&names, name, strlen(name)) : CMB_NONE;

            if (side == 1 && number == wires.count)
                CMB_PUSH(wires, wire);
            else if (side == 0 && number < wires.count)
                CMB_PUSH(m->pairing->wires, (cmb_pair){{wire, wires.items[number]}});
        }
    }
    CMB_EACH (const cmb_pair, pair, m->pairing->wires)
        mark_wires(m, *pair);
    free(wires.items);
    cmb_index_free(&names);
}

void cmb_pairing_init(cmb_pairing *pairing, const cmb_circuit *const circuits[2])
{
    unit_matcher m = {.circuits = circuits, .pairing = pairing};

    *pairing = (cmb_pairing){0};
    for (int side = 0; side < 2; side++) {
        m.paired[side] = cmb_alloc(circuits[side]->units.count, sizeof *m.paired[side]);
        m.markers[side] = cmb_alloc(circuits[side]->wires.count, sizeof *m.markers[side]);
    }
    /* A blueprint's names are made up on import, and depend on the order of its entities. */
    if (circuits[0]->links.count == 0 || circuits[1]->links.count == 0) {
        pair_wires_by_name(&m);
        pair_units(&m, NAME);
    }
    pair_all_units(&m);
    if (pairing->wires.count == 0 && !(cmb_circuit_is_cell(circuits[0]) && cmb_circuit_is_cell(circuits[1])))
        follow_ports(&m, pairing);
    for (int side = 0; side < 2; side++) {
        free(m.paired[side]);
        free(m.markers[side]);
    }
}

void cmb_pairing_free(cmb_pairing *pairing)
{
    free(pairing->wires.items);
    free(pairing->units.items);
}
