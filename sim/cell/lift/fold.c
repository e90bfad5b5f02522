/* Entities whose positions differ by whole pitches are copies of one, and their wires are one wire's copies.
 * That holds for the poles on a block's border, and for everything on a whole board. */
#include <inttypes.h>

#include "cell/lift/steps.h"
#include "circuit/entity_facts.h"
#include "circuit/tiling/seams.h"
#include "circuit/tiling/tile.h"

enum { LONGEST_PITCH = 512, MOST_PITCHES = 4 };

typedef CMB_LIST(uint32_t) unit_list;

typedef struct copy_folder {
    cmb_circuit *circuit;
    cmb_xy extent;
    uint32_t *originals; /* by unit: its first copy in reading order */
    uint32_t clash[2];   /* the units that spoilt the last pitch */
    bool has_copies;
} copy_folder;

static bool only_conducts(const cmb_unit *unit)
{
    return unit->settings->kind == CMB_POLE || unit->settings->kind == CMB_OTHER;
}

static bool can_be_copies(const cmb_unit *a, const cmb_unit *b, bool is_guess)
{
    bool alike = a->settings == b->settings;

    /* A player may stamp a pole with a red wire on one with a green. A guess that needs it is a bad one. */
    for (int i = 0; i < CMB_PORTS && (is_guess || !only_conducts(a)); i++)
        alike &= (cmb_port_at(a, i)->wire == CMB_NONE) == (cmb_port_at(b, i)->wire == CMB_NONE);
    return alike;
}

/* Takes the unit's ground. Gives a unit that has some of it already, or else the unit itself. */
static uint32_t occupy(const copy_folder *f, uint32_t number, cmb_xy pitch, cmb_index *ground,
                       unit_list *owners)
{
    const cmb_unit *unit = &f->circuit->units.items[number];
    cmb_entity_facts facts = cmb_unit_facts(f->circuit, unit);

    for (int tile = 0; tile < facts.width * facts.height; tile++) {
        int column = tile % facts.width, row = tile / facts.width;
        cmb_xy key = cmb_xy_within(cmb_xy_of((cmb_point){unit->position.x + column - facts.width / 2.0,
                                                         unit->position.y + row - facts.height / 2.0}),
                                   pitch);
        uint32_t found = cmb_index_add(ground, &key, sizeof key);

        if (found < owners->count)
            return owners->items[found];
        CMB_PUSH(*owners, number);
    }
    return number;
}

/* Finds each unit's original. False if unlike entities would stand in each other's way. A whole board has
 * been stamped already, so it may have poles where its other copies have something else. */
static bool match(copy_folder *f, cmb_xy pitch, bool is_guess)
{
    const cmb_unit *units = f->circuit->units.items;
    cmb_index ground = {0};
    unit_list owners = {0};
    bool fits = true, is_board = false;

    f->has_copies = false;
    for (uint32_t i = 0; fits && i < f->circuit->units.count; i++) {
        uint32_t other = f->originals[i] = occupy(f, i, pitch, &ground, &owners);
        cmb_xy a = cmb_xy_within(cmb_xy_of(units[i].position), pitch),
               b = cmb_xy_within(cmb_xy_of(units[other].position), pitch);

        fits = a.along[0] == b.along[0] && a.along[1] == b.along[1] &&
               can_be_copies(&units[other], &units[i], is_guess);
        if (is_board && only_conducts(&units[i]) && !only_conducts(&units[other])) {
            f->originals[i] = other = i;
            fits = true;
        }
        f->has_copies |= other != i;
        is_board |= other != i && !only_conducts(&units[i]);
        f->clash[0] = units[other].id;
        f->clash[1] = units[i].id;
    }
    cmb_index_free(&ground);
    free(owners.items);
    return fits;
}

static cmb_seams find_seams(const copy_folder *f, cmb_circuit *circuit, cmb_xy pitch)
{
    cmb_seams seams = {0};

    for (uint32_t i = 0; i < circuit->units.count; i++) {
        const cmb_unit *copy = &circuit->units.items[i], *original = &circuit->units.items[f->originals[i]];
        cmb_xy from = cmb_xy_of(original->position), to = cmb_xy_of(copy->position);
        int64_t dx = (to.along[0] - from.along[0]) / pitch.along[0],
                dy = (to.along[1] - from.along[1]) / pitch.along[1];

        for (int slot = 0; slot < CMB_PORTS && copy != original; slot++) {
            uint32_t wire = cmb_port_at(copy, slot)->wire, *other = &cmb_port_at(original, slot)->wire;

            if (wire == CMB_NONE)
                continue;
            if (*other == CMB_NONE)
                *other = cmb_circuit_add_wire(circuit, NULL, CMB_LOCAL, circuit->wires.items[wire].color);
            CMB_PUSH(seams, (cmb_seam){wire, *other, dx, dy});
            CMB_PUSH(seams, (cmb_seam){*other, wire, -dx, -dy});
        }
    }
    return seams;
}

/* On a whole board the copies are there to be seen, so the tile must not join wires that they keep apart. */
static bool keeps_wires_apart(const copy_folder *f, const cmb_circuit *folded)
{
    unit_list wires = {0};
    cmb_index nets = {0};
    bool is_board = false, apart = true;

    for (uint32_t i = 0; i < folded->units.count; i++) {
        if (only_conducts(&folded->units.items[i]))
            continue;
        is_board |= f->originals[i] != i;
        for (int slot = 0; slot < CMB_PORTS; slot++) {
            uint32_t wire = cmb_port_at(&f->circuit->units.items[i], slot)->wire;
            uint32_t net = cmb_index_add(&nets, cmb_port_at(&folded->units.items[i], slot), sizeof(cmb_port));

            if (net == wires.count)
                CMB_PUSH(wires, wire);
            apart &= wires.items[net] == wire;
        }
    }
    cmb_index_free(&nets);
    free(wires.items);
    return apart || !is_board;
}

/* Leaves the circuit alone unless it succeeds. */
static bool fold(copy_folder *f, cmb_xy pitch, bool is_guess)
{
    cmb_circuit *circuit = f->circuit;

    if (!match(f, pitch, is_guess) || (is_guess && !f->has_copies))
        return false;
    cmb_circuit *folded = cmb_circuit_copy(circuit);
    cmb_seams seams = find_seams(f, folded, pitch);
    bool ok = cmb_seams_merge(folded, &seams) && keeps_wires_apart(f, folded);

    f->clash[0] = 0;
    if (ok) {
        circuit->pitch = cmb_point_of(pitch);
        circuit->units.count = circuit->wires.count = 0;
        CMB_EACH (const cmb_wire, wire, folded->wires)
            cmb_circuit_add_wire(circuit, NULL, wire->scope, CMB_UNCOLORED);
    }
    for (uint32_t i = 0; ok && i < folded->units.count; i++) {
        cmb_unit unit = circuit->units.items[i];

        for (int slot = 0; slot < CMB_PORTS; slot++)
            *cmb_port_at(&unit, slot) = *cmb_port_at(&folded->units.items[i], slot);
        if (f->originals[i] == i && !only_conducts(&unit))
            circuit->units.items[circuit->units.count++] = unit;
    }
    free(seams.items);
    cmb_circuit_free(folded);
    return ok;
}

/* The shortest multiples of `step` at which something lands on its like, or else one that is past the end. */
static size_t list_pitches(copy_folder *f, int axis, int64_t step, int64_t pitches[MOST_PITCHES])
{
    int64_t extent = f->extent.along[axis], last = CMB_MIN(extent, LONGEST_PITCH * step);
    cmb_xy pitch = {{0}};
    size_t count = 0;

    for (pitch.along[axis] = step; pitch.along[axis] <= last && count < MOST_PITCHES;
         pitch.along[axis] += step) {
        if (match(f, pitch, true) && f->has_copies)
            pitches[count++] = pitch.along[axis];
    }
    if (count == 0)
        pitches[count++] = step > CMB_STEPS_A_TILE ? step : extent + 2 * step;
    return count;
}

static bool fold_at_some_multiple(copy_folder *f, cmb_xy step)
{
    int64_t pitches[2][MOST_PITCHES];
    size_t columns = list_pitches(f, 0, step.along[0], pitches[0]),
           rows = list_pitches(f, 1, step.along[1], pitches[1]);

    for (size_t sum = 0; sum < columns + rows; sum++) {
        for (size_t i = 0; i <= sum; i++) {
            if (i < columns && sum - i < rows &&
                fold(f, (cmb_xy){{pitches[0][i], pitches[1][sum - i]}}, true))
                return true;
        }
    }
    return false;
}

static int compare_positions(const void *first, const void *second)
{
    const cmb_unit *a = first, *b = second;
    cmb_xy at = cmb_xy_of(a->position), other = cmb_xy_of(b->position);

    if (only_conducts(a) != only_conducts(b))
        return only_conducts(a) ? 1 : -1;
    return cmb_xy_precedes(at, other)   ? -1
           : cmb_xy_precedes(other, at) ? 1
                                        : (a->id > b->id) - (a->id < b->id);
}

/* Keeps the wired entities, in reading order with the poles last. */
static bool sort_units(copy_folder *f, cmb_diags *diags)
{
    cmb_circuit *circuit = f->circuit;
    double left = INFINITY, right = -INFINITY, top = INFINITY, bottom = -INFINITY;
    size_t kept = 0, combinators = 0;

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (!cmb_unit_is_wired(unit))
            continue;
        if (!unit->placed)
            return cmb_fail(diags, "--from takes a blueprint, in which every entity has a position");
        left = fmin(left, unit->position.x);
        right = fmax(right, unit->position.x);
        top = fmin(top, unit->position.y);
        bottom = fmax(bottom, unit->position.y);
        combinators += cmb_kind_is_combinator(unit->settings->kind);
        circuit->units.items[kept++] = *unit;
    }
    circuit->units.count = kept;
    circuit->links.count = circuit->stops.count = 0;
    if (combinators == 0)
        return cmb_fail(
            diags,
            "the blueprint is no automaton: it has no wired arithmetic, decider or selector combinator");
    qsort(circuit->units.items, kept, sizeof *circuit->units.items, compare_positions);
    f->extent = cmb_xy_of((cmb_point){ceil(right - left), ceil(bottom - top)});
    f->originals = cmb_alloc(kept, sizeof *f->originals);
    return true;
}

static bool fold_as_given(copy_folder *f, cmb_xy pitch, cmb_diags *diags)
{
    if (fold(f, pitch, false))
        return true;
    uint32_t clash[] = {f->clash[0], f->clash[1]};

    /* The user may mean the distance between cells, whose wires' colours take longer to repeat. */
    if (fold_at_some_multiple(f, pitch))
        return true;
    if (clash[0])
        cmb_fail(diags, "at this pitch entity #%" PRIu32 " lands on #%" PRIu32 ", which is not like it",
                 clash[1], clash[0]);
    else
        cmb_fail(diags, "at this pitch the copies' wires join in a way that one tile cannot express");
    return cmb_hint(
        diags, "--pitch is the distance at which the blueprint is stamped; without it, that is looked for");
}

static bool fold_as_found(copy_folder *f, cmb_diags *diags)
{
    cmb_xy snap = cmb_xy_of(cmb_circuit_snap(f->circuit));

    if ((snap.along[0] && fold(f, snap, true)) || fold_at_some_multiple(f, cmb_xy_of((cmb_point){1, 1})) ||
        (snap.along[0] && fold(f, snap, false)))
        return true;
    cmb_fail(
        diags,
        "the blueprint seems to be no automaton: at no distance do its copies fit together, pole on pole");
    return cmb_hint(diags, "if it is one, --pitch WxH gives the distance at which it is stamped");
}

bool cmb_lift_fold(cmb_circuit *circuit, cmb_point pitch, cmb_diags *diags)
{
    copy_folder f = {.circuit = circuit};
    cmb_xy given = cmb_xy_of(pitch);
    bool ok = sort_units(&f, diags) &&
              (given.along[0] && given.along[1] ? fold_as_given(&f, given, diags) : fold_as_found(&f, diags));

    free(f.originals);
    return ok;
}
