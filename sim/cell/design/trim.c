#include "cell/design/trim.h"

#include <string.h>

#include "base/clock.h"
#include "cell/influence.h"
#include "cell/verify.h"
#include "circuit/hold.h"

enum { SECONDS_A_PROOF = 2 };

typedef struct trimmer {
    const cmb_circuit *cell;
    const cmb_trim *trim;
    cmb_influence influence;
    CMB_LIST(cmb_counterexample) refutations; /* the latest to be of use first */
    cmb_circuit *found;
    bool ended, undecided;
} trimmer;

static void renumber(uint32_t *wire, uint32_t *numbers)
{
    *wire = *wire == CMB_NONE ? CMB_NONE : numbers[*wire];
}

static void mark(uint32_t *wire, uint32_t *numbers)
{
    if (*wire != CMB_NONE)
        numbers[*wire] = true;
}

static void visit_wires(cmb_circuit *cell, void (*visit)(uint32_t *wire, uint32_t *numbers),
                        uint32_t *numbers)
{
    CMB_EACH (cmb_unit, unit, cell->units) {
        for (int i = 0; i < 4; i++)
            visit(&(i < 2 ? unit->in : unit->out)[i % 2].wire, numbers);
    }
    CMB_EACH (cmb_stop, stop, cell->stops)
        visit(&stop->wire, numbers);
    for (int i = 0; i < cmb_cell_count(&cell->cell) * cell->cell.field_count; i++)
        visit(&cmb_cell_field_slot(&cell->cell, i / cell->cell.field_count, i % cell->cell.field_count)->wire,
              numbers);
}

static void remove_idle_wires(cmb_circuit *cell)
{
    uint32_t *numbers = cmb_alloc(cell->wires.count, sizeof *numbers), kept = 0;

    visit_wires(cell, mark, numbers);
    for (size_t wire = 0; wire < cell->wires.count; wire++) {
        if (numbers[wire])
            cell->wires.items[numbers[wire] = kept++] = cell->wires.items[wire];
    }
    cell->wires.count = kept;
    visit_wires(cell, renumber, numbers);
    free(numbers);
}

/* A hold form that has lost a unit, or was derived, is derived afresh. */
static void remove_unit(cmb_circuit *cell, uint32_t dropped)
{
    bool keeps_hold = !cell->cell.hold_derived && !cell->units.items[dropped].held;
    size_t kept = 0;

    CMB_EACH (cmb_unit, unit, cell->units) {
        unit->held = keeps_hold ? unit->held : NULL;
        if (unit != &cell->units.items[dropped] && !unit->imagined)
            cell->units.items[kept++] = *unit;
    }
    cell->units.count = kept;
    cell->links.count = 0;
    remove_idle_wires(cell);
    cmb_cell_finish(cell);
}

/* Most cells fail on a pattern that refuted an earlier one, which spares the solver. */
static bool is_right(trimmer *t, const cmb_circuit *cell)
{
    cmb_proof proof;

    CMB_EACH (cmb_counterexample, known, t->refutations) {
        cmb_counterexample example = *known;

        if (cmb_trial_fails(cell, t->trim->rule, known->generation, &example)) {
            example = *known;
            memmove(t->refutations.items + 1, t->refutations.items,
                    (size_t)(known - t->refutations.items) * sizeof *known);
            t->refutations.items[0] = example;
            return false;
        }
    }
    double deadline = cmb_seconds() + SECONDS_A_PROOF;

    deadline = CMB_MIN(deadline, t->trim->deadline);
    bool answered =
        cmb_verify_until(cell, t->trim->rule, t->trim->edge, deadline, t->trim->interrupt, &proof);

    t->undecided |= answered && proof.verdict == CMB_UNDECIDED;
    if (proof.verdict == CMB_REFUTED)
        CMB_PUSH(t->refutations, proof.counterexample);
    else
        cmb_proof_free(&proof);
    return proof.verdict == CMB_PROVED;
}

/* `changed` takes the place of the unit of that number. */
static void try_without(trimmer *t, uint32_t dropped, uint32_t number, const cmb_unit *changed)
{
    t->ended = t->ended || !t->trim->goes_on(t->trim->context);
    if (t->ended)
        return;
    cmb_circuit *cell = cmb_circuit_copy(t->cell);
    cmb_unit *unit = &cell->units.items[number];

    unit->settings = cmb_circuit_settings(cell, changed->settings);
    memcpy(unit->in, changed->in, sizeof unit->in);
    memcpy(unit->out, changed->out, sizeof unit->out);
    remove_unit(cell, dropped);
    t->ended = is_right(t, cell) && t->trim->accepts(t->trim->context, cell);
    if (t->ended)
        t->found = cell;
    else
        cmb_circuit_free(cell);
}

/* The other unit takes over one of the dropped one's wires. */
static void try_ports(trimmer *t, uint32_t dropped, uint32_t number)
{
    const cmb_unit *giver = &t->cell->units.items[dropped];

    for (int i = 0; i < 8; i++) {
        cmb_unit unit = t->cell->units.items[number];
        cmb_port *ports = i & 4 ? unit.in : unit.out, port = (i & 4 ? giver->in : giver->out)[i >> 1 & 1];

        if (port.wire == CMB_NONE || cmb_port_equal(port, ports[0]) || cmb_port_equal(port, ports[1]) ||
            (i & 4 && !cmb_kind_is_combinator(unit.settings->kind)))
            continue;
        ports[i & 1] = port;
        try_without(t, dropped, number, &unit);
    }
}

static void try_comparisons(trimmer *t, uint32_t dropped, uint32_t number)
{
    cmb_unit unit = t->cell->units.items[number];
    cmb_settings settings = *unit.settings;
    const cmb_condition was = *settings.decider.conditions.items;
    cmb_condition condition = was;

    settings.decider.conditions.items = &condition;
    unit.settings = &settings;
    for (int i = 0; i < 3 * CMB_CMP_INVALID; i++) {
        condition.comparator = (cmb_comparator)(i / 3);
        condition.right.constant = cmb_add(was.right.constant, i % 3 - 1);
        if (i % 3 == 1 ? condition.comparator != was.comparator : !was.right.signal)
            try_without(t, dropped, number, &unit);
    }
}

/* The other unit's constant moves by a step, or by the dropped one's. */
static void try_constants(trimmer *t, uint32_t dropped, uint32_t number)
{
    const cmb_settings *giver = t->cell->units.items[dropped].settings;
    cmb_unit unit = t->cell->units.items[number];
    cmb_settings settings = *unit.settings;
    int32_t was = settings.arithmetic.right.constant;
    int32_t step = giver->kind == CMB_ARITHMETIC ? giver->arithmetic.right.constant : 0;
    const int32_t constants[] = {cmb_add(was, 1), cmb_add(was, -1), cmb_add(was, step),
                                 cmb_op_apply(CMB_OP_SUB, was, step), cmb_op_apply(CMB_OP_MUL, was, step)};

    unit.settings = &settings;
    for (size_t i = 0; i < CMB_COUNT(constants); i++) {
        settings.arithmetic.right.constant = constants[i];
        if (constants[i] != was)
            try_without(t, dropped, number, &unit);
    }
}

static bool is_fair_game(const trimmer *t, uint32_t number)
{
    const cmb_unit *unit = &t->cell->units.items[number];

    return t->influence.units[number] && !unit->imagined && cmb_kind_has(unit->settings->kind, CMB_COUNTED);
}

static void try_changes(trimmer *t, uint32_t dropped, uint32_t number)
{
    const cmb_settings *settings = t->cell->units.items[number].settings;

    try_ports(t, dropped, number);
    if (settings->kind == CMB_DECIDER && settings->decider.conditions.count == 1)
        try_comparisons(t, dropped, number);
    else if (settings->kind == CMB_ARITHMETIC && !settings->arithmetic.right.signal)
        try_constants(t, dropped, number);
}

cmb_circuit *cmb_trim_cell(const cmb_circuit *cell, const cmb_trim *trim, bool *exhausted)
{
    trimmer t = {.cell = cell, .trim = trim};
    uint32_t count = (uint32_t)cell->units.count;
    cmb_drivers drivers;

    cmb_drivers_init(&drivers, cell);
    cmb_influence_init(&t.influence, cell, &drivers);
    for (uint32_t dropped = 0; dropped < count; dropped++) {
        if (is_fair_game(&t, dropped))
            try_without(&t, dropped, dropped, &cell->units.items[dropped]);
    }
    for (uint32_t dropped = 0; dropped < count && !t.ended; dropped++) {
        for (uint32_t other = 0; other < count && is_fair_game(&t, dropped); other++) {
            if (other != dropped && is_fair_game(&t, other))
                try_changes(&t, dropped, other);
        }
    }
    *exhausted = !t.ended && !t.undecided;
    CMB_EACH (cmb_counterexample, example, t.refutations)
        cmb_board_free(&example->pattern);
    free(t.refutations.items);
    cmb_influence_free(&t.influence);
    cmb_drivers_free(&drivers);
    return t.found;
}
