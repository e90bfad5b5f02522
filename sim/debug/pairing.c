#include "debug/pairing.h"

#include <math.h>
#include <string.h>

#include "read/netlist.h"

/* Wiring pairs units a step further from the known ones in each round. A small circuit gets more rounds. */
enum { FEWEST_ROUNDS = 200, MOST_WORK = 4000000, SHAPE_RADIUS = 8, PORTS = 4, POSITION_STEPS = 256 };

/* What two units must share, besides their kind. All combinators count as one kind. */
typedef enum clue {
    NAME = 1,
    POSITION = 2,
    NUMBER = 4,
    SETTINGS = 8,
    WIRING = 16,
    SHAPE = 32,     /* of the wiring around them, as far as it has been worked out */
    IN_ORDER = 64,  /* pairs alike units as they come, which is a guess */
    JUST_ONE = 128, /* and only those of one key, since two guesses may contradict each other */
} clue;

/* A blueprint may be turned and mirrored, and then shifted. */
typedef enum turn { MIRROR_X = 1, MIRROR_Y = 2, TRANSPOSE = 4, TURNS = 8 } turn;

typedef struct motion {
    unsigned turn;
    cmb_point shift;
} motion;

typedef struct unit_matcher {
    const cmb_circuit *const *circuits;
    cmb_pairing *pairing;
    bool *paired[2];       /* by unit */
    uint32_t *formulas[2]; /* by unit: a number that equal settings share */
    uint64_t *shapes[2];   /* by unit */
    uint32_t *markers[2];  /* by wire: 0, or a number that it shares with its partner */
    uint32_t last_marker;
    motion motion; /* takes the second onto the first */
} unit_matcher;

static cmb_point moved(cmb_point at, motion by)
{
    at = by.turn & TRANSPOSE ? (cmb_point){at.y, at.x} : at;
    return (cmb_point){(by.turn & MIRROR_X ? -at.x : at.x) + by.shift.x,
                       (by.turn & MIRROR_Y ? -at.y : at.y) + by.shift.y};
}

static cmb_kind class_of(const cmb_unit *unit)
{
    return cmb_kind_is_combinator(unit->settings->kind) ? CMB_ARITHMETIC : unit->settings->kind;
}

static cmb_port port_of(const cmb_unit *unit, int number)
{
    return number < 2 ? unit->in[number] : unit->out[number - 2];
}

/* False if the unit lacks a clue. */
static bool put_key(cmb_text *key, const unit_matcher *m, int side, const cmb_unit *unit, unsigned clues)
{
    size_t number = (size_t)(unit - m->circuits[side]->units.items);
    cmb_point at = side ? moved(unit->position, m->motion) : unit->position;
    int64_t numbers[] = {class_of(unit),
                         clues & POSITION ? llround(at.x * POSITION_STEPS) : 0,
                         clues & POSITION ? llround(at.y * POSITION_STEPS) : 0,
                         clues & NUMBER ? unit->id : 0,
                         clues & SETTINGS ? m->formulas[side][number] : 0,
                         clues & SHAPE ? (int64_t)m->shapes[side][number] : 0};
    bool is_wired = false;

    cmb_text_clear(key);
    cmb_text_append(key, numbers, sizeof numbers);
    if (clues & NAME && unit->name)
        cmb_text_put(key, unit->name);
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
    for (size_t number = groups.count; number-- > 0 && !(clues & JUST_ONE && found->units.count);) {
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

static void find_corners(const cmb_circuit *circuit, motion by, cmb_point corners[2])
{
    corners[0] = (cmb_point){INFINITY, INFINITY};
    corners[1] = (cmb_point){-INFINITY, -INFINITY};
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        cmb_point at = moved(unit->position, by);

        corners[0] = (cmb_point){fmin(corners[0].x, at.x), fmin(corners[0].y, at.y)};
        corners[1] = (cmb_point){fmax(corners[1].x, at.x), fmax(corners[1].y, at.y)};
    }
}

/* How many pairs of wires there are beyond one for each. */
static size_t count_conflicts(const unit_matcher *m, size_t wire_pairs)
{
    size_t wires = CMB_MIN(m->circuits[0]->wires.count, m->circuits[1]->wires.count);

    return wire_pairs - CMB_MIN(wire_pairs, wires);
}

/* Takes the best of the motions that leave the origin or a side in place. Gives how many units it pairs. */
static size_t choose_motion(unit_matcher *m, size_t most)
{
    enum { SHIFTS = 9 };
    cmb_point a[2], b[2];
    motion best = {0};
    size_t best_count = 0, best_faults = 2 * most, wires = 0;
    cmb_index tried = {0};

    find_corners(m->circuits[0], best, a);
    /* One fault is a changed unit, and no other motion can mend just one. */
    for (unsigned i = 0; i < TURNS * SHIFTS && best_faults > 1; i++) {
        m->motion = (motion){.turn = i / SHIFTS};
        find_corners(m->circuits[1], m->motion, b);
        cmb_point shifts[] = {{a[0].x - b[0].x, a[0].y - b[0].y}, {a[1].x - b[1].x, a[1].y - b[1].y}, {0, 0}};
        double key[] = {m->motion.turn, shifts[i % 3].x, shifts[i / 3 % 3].y};
        size_t known = tried.keys.count;

        m->motion.shift = (cmb_point){key[1], key[2]};
        size_t count = cmb_index_add(&tried, key, sizeof key) == known ? count_pairs(m, POSITION, &wires) : 0;

        if (2 * (most - count) >= best_faults)
            continue;
        size_t faults = 2 * most - count + count_conflicts(m, wires);

        faults -= count_pairs(m, POSITION | SETTINGS, &wires);
        if (faults < best_faults) {
            best = m->motion;
            best_count = count;
            best_faults = faults;
        }
    }
    cmb_index_free(&tried);
    m->motion = best;
    return best_count;
}

/* Whether the clues pair every unit, and every wire with just one other. */
static bool pairs_whole(const unit_matcher *m, unsigned clues, size_t units)
{
    size_t wires;

    return count_pairs(m, clues, &wires) == units && count_conflicts(m, wires) == 0;
}

/* Makes each unit's shape take in those of the units on its wires. Settings are left out, so that a changed
 * one leaves all shapes as they were. */
static void widen_shapes(unit_matcher *m, int side)
{
    const cmb_circuit *circuit = m->circuits[side];
    uint64_t *sums = cmb_alloc(circuit->wires.count, sizeof *sums), *shapes = m->shapes[side];

    for (size_t i = 0; i < PORTS * circuit->units.count; i++) {
        uint32_t wire = port_of(&circuit->units.items[i / PORTS], (int)(i % PORTS)).wire;

        if (wire != CMB_NONE)
            sums[wire] += cmb_hash_mix(shapes[i / PORTS] + i % PORTS);
    }
    for (size_t i = 0; i < PORTS * circuit->units.count; i++) {
        uint32_t wire = port_of(&circuit->units.items[i / PORTS], (int)(i % PORTS)).wire;

        shapes[i / PORTS] =
            cmb_hash_mix(shapes[i / PORTS] + (wire == CMB_NONE ? 0 : sums[wire] + m->markers[side][wire]));
    }
    free(sums);
}

static bool pair_by_shape(unit_matcher *m)
{
    for (int side = 0; side < 2; side++) {
        for (size_t unit = 0; unit < m->circuits[side]->units.count; unit++)
            m->shapes[side][unit] = cmb_hash_mix(class_of(&m->circuits[side]->units.items[unit]));
    }
    for (int radius = 0; radius < SHAPE_RADIUS; radius++) {
        widen_shapes(m, 0);
        widen_shapes(m, 1);
        if (pair_units(m, SETTINGS | SHAPE) || pair_units(m, SHAPE))
            return true;
    }
    return false;
}

static void pair_all_units(unit_matcher *m, bool by_position)
{
    size_t most = CMB_MIN(m->circuits[0]->units.count, m->circuits[1]->units.count);
    size_t left = most - m->pairing->units.count, in_place = by_position ? choose_motion(m, left) : 0;
    size_t rounds = CMB_MAX(FEWEST_ROUNDS, MOST_WORK / (most + 1));

    /* The game renumbers entities, so numbers count only if all else agrees, as in a circuit laid out anew.
     */
    if (in_place < left && pairs_whole(m, NUMBER | SETTINGS, left))
        pair_units(m, NUMBER);
    else if (2 * in_place > left)
        pair_units(m, POSITION);
    pair_units(m, SETTINGS);
    for (size_t round = 0; round < rounds && m->pairing->units.count < most; round++) {
        if (pair_units(m, SETTINGS | WIRING) || pair_units(m, WIRING))
            continue;
        unsigned guess = round < rounds / SHAPE_RADIUS ? IN_ORDER | JUST_ONE : IN_ORDER;

        if (!pair_by_shape(m) && !pair_units(m, SETTINGS | SHAPE | guess) &&
            !pair_units(m, SETTINGS | WIRING | guess) && !pair_units(m, SETTINGS | guess) &&
            !pair_units(m, 0))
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

static void number_formulas(unit_matcher *m)
{
    cmb_index formulas = {0};
    cmb_text formula = {0};

    for (int side = 0; side < 2; side++) {
        const cmb_circuit *circuit = m->circuits[side];

        m->formulas[side] = cmb_alloc(circuit->units.count, sizeof *m->formulas[side]);
        CMB_EACH (const cmb_unit, unit, circuit->units) {
            bool has_choices = cmb_kind_has(unit->settings->kind, CMB_HAS_SETTINGS);

            cmb_text_clear(&formula);
            cmb_netlist_put_formula(&formula, circuit, has_choices ? NULL : unit, unit->settings);
            m->formulas[side][unit - circuit->units.items] =
                cmb_index_add(&formulas, formula.items, formula.count);
        }
    }
    cmb_index_free(&formulas);
    cmb_text_free(&formula);
}

/* Gives the number of faults: units without a partner or with other settings, and wires with several. */
static size_t pair_circuits(unit_matcher *m, cmb_pairing *pairing, bool by_position)
{
    const cmb_circuit *const *circuits = m->circuits;

    *pairing = (cmb_pairing){0};
    m->pairing = pairing;
    for (int side = 0; side < 2; side++) {
        m->paired[side] = cmb_alloc(circuits[side]->units.count, sizeof *m->paired[side]);
        m->shapes[side] = cmb_alloc(circuits[side]->units.count, sizeof *m->shapes[side]);
        m->markers[side] = cmb_alloc(circuits[side]->wires.count, sizeof *m->markers[side]);
    }
    /* A blueprint's names are made up on import, and depend on the order of its entities. */
    if (circuits[0]->links.count == 0 || circuits[1]->links.count == 0) {
        pair_wires_by_name(m);
        pair_units(m, NAME);
    }
    pair_all_units(m, by_position);
    if (pairing->wires.count == 0 && !(cmb_circuit_is_cell(circuits[0]) && cmb_circuit_is_cell(circuits[1])))
        follow_ports(m, pairing);
    for (int side = 0; side < 2; side++) {
        free(m->paired[side]);
        free(m->shapes[side]);
        free(m->markers[side]);
    }
    size_t faults = circuits[0]->units.count + count_conflicts(m, pairing->wires.count);

    CMB_EACH (const cmb_pair, pair, pairing->units)
        faults -= m->formulas[0][pair->of[0]] == m->formulas[1][pair->of[1]];
    return faults;
}

/* Lamps that change places change the picture, so they are compared where they stand. */
static size_t count_changed_displays(const unit_matcher *m)
{
    size_t count = 0;

    CMB_EACH (const cmb_pair, pair, m->pairing->units) {
        count += cmb_kind_has(m->circuits[0]->units.items[pair->of[0]].settings->kind, CMB_SHOWS) &&
                 m->formulas[0][pair->of[0]] != m->formulas[1][pair->of[1]];
    }
    return count;
}

void cmb_pairing_init(cmb_pairing *pairing, const cmb_circuit *const circuits[2])
{
    unit_matcher m = {.circuits = circuits};

    number_formulas(&m);
    size_t faults = pair_circuits(&m, pairing, true);

    /* Where positions contradict the wiring or the settings, units may have changed places. */
    if (count_conflicts(&m, pairing->wires.count) > 0 || faults - count_changed_displays(&m) > 1) {
        cmb_pairing other;
        bool is_better = pair_circuits(&m, &other, false) < faults;

        cmb_pairing_free(is_better ? pairing : &other);
        *pairing = is_better ? other : *pairing;
    }
    free(m.formulas[0]);
    free(m.formulas[1]);
}

void cmb_pairing_free(cmb_pairing *pairing)
{
    free(pairing->wires.items);
    free(pairing->units.items);
}
