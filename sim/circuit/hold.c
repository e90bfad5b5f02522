#include "circuit/hold.h"

#include <string.h>

#include "circuit/reach.h"

/* One state signal of one of the tile's cells. */
typedef struct target {
    cmb_spot spot;
    int number;
    cmb_field field;
    int32_t standing;           /* what constants put there */
    CMB_LIST(uint32_t) drivers; /* the combinators that may emit it */
    CMB_LIST(uint32_t) setters; /* the cell's own units that can be made to */
} target;

typedef struct deriver {
    cmb_circuit *circuit;
    CMB_LIST(target) targets;
    cmb_set *forced; /* by unit: the state signals that it drives, each with the value 1 */
    cmb_set *given;  /* by unit: what it gives them in the state at hand */
    cmb_reach reach; /* solved when first needed */
} deriver;

static bool may_emit(const cmb_settings *settings, cmb_signal signal)
{
    for (size_t i = 0; i < settings->lowered.named.count; i++) {
        if (settings->lowered.named.items[i] == signal)
            return true;
    }
    return settings->lowered.passes != 0;
}

static bool can_set(const cmb_unit *unit, const target *t)
{
    cmb_kind kind = unit->settings->kind;
    cmb_port port = cmb_field_port(t->field);

    return cmb_spot_equal(unit->cell, t->spot) && unit->out[0].wire != unit->out[1].wire &&
           (cmb_port_equal(unit->out[0], port) || cmb_port_equal(unit->out[1], port)) &&
           (kind == CMB_DECIDER || kind == CMB_ARITHMETIC ||
            (kind == CMB_CONSTANT &&
             (!unit->settings->constant.on || unit->settings->constant.total.count == 0)));
}

/* An arithmetic combinator has one output, so it can set only one of the states on its wire. */
static bool is_taken(const deriver *d, uint32_t unit)
{
    CMB_EACH (const target, t, d->targets) {
        CMB_EACH (const uint32_t, setter, t->setters) {
            if (*setter == unit && d->circuit->units.items[unit].settings->kind == CMB_ARITHMETIC)
                return true;
        }
    }
    return false;
}

static uint32_t imagine_setter(cmb_circuit *circuit, const target *t)
{
    cmb_unit *unit = cmb_circuit_add_unit(circuit, &(cmb_settings){.kind = CMB_CONSTANT}, 0);
    cmb_port port = cmb_field_port(t->field);

    unit->imagined = true;
    unit->cell = t->spot;
    unit->out[circuit->wires.items[port.wire].color == CMB_GREEN] = port;
    return (uint32_t)circuit->units.count - 1;
}

static bool is_old_decider(const cmb_unit *unit)
{
    return unit->settings->kind == CMB_DECIDER && unit->settings->decider.era != CMB_ERA_2_0;
}

/* Whether a unit that does not emit the signal could do so while held, and disturb nothing. */
static bool is_spare(const deriver *d, const cmb_unit *unit, const target *t)
{
    const cmb_settings *settings = unit->settings;

    if (!can_set(unit, t) || (unit->out[0].wire != CMB_NONE && unit->out[1].wire != CMB_NONE))
        return false;
    return settings->kind == CMB_CONSTANT ||
           (settings->kind == CMB_DECIDER && !is_old_decider(unit) && t->number > 0 &&
            may_emit(settings, cmb_cell_field(&d->circuit->cell, t->spot, 0).signal));
}

static void add_target(deriver *d, cmb_spot spot, int number)
{
    target t = {spot, number, .field = cmb_cell_field(&d->circuit->cell, spot, number)};
    uint32_t spare = CMB_NONE;
    bool gives_only_one = true;

    for (uint32_t i = 0; i < d->circuit->units.count; i++) {
        const cmb_unit *unit = &d->circuit->units.items[i];
        const cmb_settings *settings = unit->settings;
        int ports = (unit->out[0].wire == t.field.wire) + (unit->out[1].wire == t.field.wire);
        bool drives = ports && cmb_kind_is_combinator(settings->kind) && may_emit(settings, t.field.signal);

        if (cmb_kind_is_source(settings->kind) && settings->kind != CMB_BUTTON && settings->constant.on)
            t.standing =
                cmb_add(t.standing, cmb_op_apply(CMB_OP_MUL, ports,
                                                 cmb_set_get(&settings->constant.total, t.field.signal)));
        if (drives)
            CMB_PUSH(t.drivers, i);
        if (drives && can_set(unit, &t) && !is_taken(d, i)) {
            CMB_PUSH(t.setters, i);
            gives_only_one &= is_old_decider(unit);
        } else if (spare == CMB_NONE && is_spare(d, unit, &t)) {
            spare = i;
        }
    }
    if (t.setters.count == 0 || (gives_only_one && (t.field.states > 2 || t.standing) && spare != CMB_NONE))
        CMB_PUSH(t.setters, spare == CMB_NONE ? imagine_setter(d->circuit, &t) : spare);
    CMB_PUSH(d->targets, t);
}

static bool copies(cmb_decider_outputs outputs, cmb_signal signal)
{
    for (size_t i = 0; i < outputs.count; i++) {
        if (outputs.items[i].copy &&
            (outputs.items[i].signal == signal || !cmb_signal_is_named(outputs.items[i].signal)))
            return true;
    }
    return false;
}

/* Whether the outputs give the signal just this value. */
static bool gives(cmb_decider_outputs outputs, cmb_signal signal, int32_t value)
{
    int32_t sum = 0;

    for (size_t i = 0; i < outputs.count; i++) {
        if (outputs.items[i].signal == signal || !cmb_signal_is_named(outputs.items[i].signal))
            sum = cmb_add(sum, outputs.items[i].constant);
    }
    return sum == value && !copies(outputs, signal);
}

/* A decider that gives the value by itself is best, since its other outputs go with that value. An old
 * game's decider cannot be set to any other. */
static uint32_t choose_setter(const deriver *d, const target *t, int32_t value)
{
    uint32_t chosen = t->setters.items[0];

    CMB_EACH (const uint32_t, setter, t->setters) {
        const cmb_settings *settings = d->circuit->units.items[*setter].settings;

        if (settings->kind == CMB_DECIDER && (gives(settings->decider.outputs, t->field.signal, value) ||
                                              gives(settings->decider.else_outputs, t->field.signal, value)))
            return *setter;
        if (settings->kind != CMB_DECIDER || copies(settings->decider.outputs, t->field.signal))
            chosen = *setter;
    }
    return chosen;
}

static cmb_operand operand_of(cmb_signal signal, int32_t constant)
{
    return (cmb_operand){signal, constant, CMB_BOTH_WIRES};
}

/* How a unit answers its question while the cell is held: with a decider's outcome, or an arithmetic value.
 */
static int32_t answer_of(const deriver *d, uint32_t unit)
{
    const cmb_settings *settings = d->circuit->units.items[unit].settings;
    const cmb_set *given = &d->given[unit];
    cmb_entry first = given->count ? given->items[0] : (cmb_entry){d->forced[unit].items[0].signal, 0};

    if (settings->kind != CMB_DECIDER)
        return first.value;
    return !gives(settings->decider.else_outputs, first.signal, first.value) &&
           (gives(settings->decider.outputs, first.signal, first.value) ||
            (first.value && copies(settings->decider.outputs, first.signal)));
}

/* What `everything` stands for in the unit's output: the state's signal, and all that can come in. */
static void list_passed(deriver *d, uint32_t unit, cmb_signal state, cmb_set *passed)
{
    bool solved = d->reach.outputs || cmb_reach_solve(&d->reach, d->circuit);

    cmb_set_add(passed, state, 1);
    for (size_t i = 0; solved && i < d->reach.outputs[unit]->count; i++)
        cmb_set_add(passed, d->reach.outputs[unit]->items[i], 1);
}

static const cmb_settings *pin_decider(deriver *d, uint32_t unit, bool outcome, cmb_signal any)
{
    const cmb_decider *own = &d->circuit->units.items[unit].settings->decider;
    cmb_decider_outputs branch = outcome ? own->outputs : own->else_outputs;
    cmb_condition always = {operand_of(any, 0), operand_of(any, 0), CMB_CMP_EQ, false};
    CMB_LIST(cmb_decider_output) outputs = {0};

    CMB_EACH (const cmb_entry, entry, d->given[unit])
        CMB_PUSH(outputs, (cmb_decider_output){entry->signal, false, entry->value, CMB_BOTH_WIRES});
    for (size_t i = 0; i < branch.count; i++) {
        cmb_decider_output output = branch.items[i];
        cmb_set signals = {0};

        if (cmb_signal_is_named(output.signal))
            cmb_set_add(&signals, output.signal, 1);
        else if (output.signal == CMB_SIGNAL_EVERYTHING && !output.copy)
            list_passed(d, unit, any, &signals);
        CMB_EACH (const cmb_entry, entry, signals) {
            output.signal = entry->signal;
            if (!cmb_set_get(&d->forced[unit], output.signal))
                CMB_PUSH(outputs, output);
        }
        cmb_set_free(&signals);
    }
    if (outputs.count == 0) {
        always.comparator = CMB_CMP_LT;
        CMB_PUSH(outputs, (cmb_decider_output){any, false, 1, CMB_BOTH_WIRES});
    }
    bool is_plain = outputs.count == 1 && (outputs.items[0].copy || outputs.items[0].constant == 1);
    const cmb_settings *pinned = cmb_circuit_settings(
        d->circuit, &(cmb_settings){CMB_DECIDER, .decider = {is_plain ? own->era : CMB_ERA_2_0,
                                                             {&always, 1},
                                                             .outputs = {outputs.items, outputs.count}}});

    free(outputs.items);
    return pinned;
}

static const cmb_settings *pin_constant(deriver *d, const cmb_set *given)
{
    cmb_slot slots[CMB_MAX_FIELDS];
    cmb_section section = {{slots, given->count}, .multiplier = 1, .active = true};

    for (size_t i = 0; i < given->count; i++)
        slots[i] = (cmb_slot){given->items[i].signal, given->items[i].value, (int32_t)i + 1};
    return cmb_circuit_settings(d->circuit,
                                &(cmb_settings){CMB_CONSTANT, .constant = {{&section, 1}, .on = true}});
}

/* `leader` is the unit itself, or the driver of a state whose question it shares. */
static const cmb_settings *pin(deriver *d, uint32_t unit, uint32_t leader)
{
    const cmb_settings *own = d->circuit->units.items[unit].settings;
    const cmb_set *given = &d->given[leader];
    cmb_signal signal = (given->count ? given : &d->forced[leader])->items[0].signal;
    cmb_settings pinned = {.kind = own->kind};

    if (own->kind == CMB_DECIDER)
        return pin_decider(d, unit, answer_of(d, leader), signal);
    if (own->kind == CMB_CONSTANT)
        return pin_constant(d, given);
    if (unit != leader && cmb_signal_is_named(own->arithmetic.output))
        signal = own->arithmetic.output;
    if (own->kind == CMB_ARITHMETIC)
        pinned.arithmetic = (cmb_arithmetic){operand_of(CMB_SIGNAL_NONE, answer_of(d, leader)),
                                             operand_of(CMB_SIGNAL_NONE, 0), CMB_OP_ADD, signal};
    else /* a comparison that no quality passes */
        pinned.selector = (cmb_selector){CMB_SELECT_QUALITY_FILTER, .comparator = CMB_CMP_LT};
    return cmb_circuit_settings(d->circuit, &pinned);
}

/* The settings without what they emit. */
static const cmb_settings *question_of(cmb_circuit *circuit, const cmb_settings *settings)
{
    cmb_settings question = *settings;

    if (settings->kind == CMB_DECIDER)
        question.decider.outputs = question.decider.else_outputs = (cmb_decider_outputs){0};
    else
        question.arithmetic.output = CMB_SIGNAL_NONE;
    return cmb_circuit_settings(circuit, &question);
}

/* For each unit, itself if it drives a state; else one that does and asks the same; else CMB_NONE. */
static uint32_t *find_leaders(const deriver *d)
{
    cmb_circuit *circuit = d->circuit;
    uint32_t *leaders = cmb_alloc(circuit->units.count, sizeof *leaders);
    CMB_LIST(uint32_t) askers = {0};
    cmb_index questions = {0};

    for (int drivers = 1; drivers >= 0; drivers--) {
        for (uint32_t i = 0; i < circuit->units.count; i++) {
            const cmb_unit *unit = &circuit->units.items[i];

            if ((d->forced[i].count > 0) != drivers)
                continue;
            leaders[i] = drivers ? i : CMB_NONE;
            if (unit->settings->kind != CMB_DECIDER && unit->settings->kind != CMB_ARITHMETIC)
                continue;
            int64_t key[] = {(intptr_t)question_of(circuit, unit->settings),
                             unit->cell.x,
                             unit->cell.y,
                             unit->in[0].wire,
                             unit->in[0].dx,
                             unit->in[0].dy,
                             unit->in[1].wire,
                             unit->in[1].dx,
                             unit->in[1].dy};
            uint32_t number = drivers ? cmb_index_add(&questions, key, sizeof key)
                                      : cmb_index_find(&questions, key, sizeof key);

            if (number == askers.count)
                CMB_PUSH(askers, i);
            else if (!drivers && number != CMB_NONE)
                leaders[i] = askers.items[number];
        }
    }
    cmb_index_free(&questions);
    free(askers.items);
    return leaders;
}

static void pin_state(deriver *d, const uint32_t *leaders, int state)
{
    cmb_circuit *circuit = d->circuit;

    CMB_EACH (const target, t, d->targets) {
        int32_t value =
            cmb_op_apply(CMB_OP_SUB, cmb_cell_field_of(&circuit->cell, state, t->number), t->standing);

        cmb_set_add(&d->given[choose_setter(d, t, value)], t->field.signal, value);
    }
    for (uint32_t i = 0; i < circuit->units.count; i++) {
        cmb_unit *unit = &circuit->units.items[i];

        if (leaders[i] == CMB_NONE)
            continue;
        if (state == 0)
            unit->held = cmb_arena_alloc(&circuit->arena, (size_t)circuit->cell.states, sizeof *unit->held);
        ((const cmb_settings **)unit->held)[state] = pin(d, i, leaders[i]);
    }
    for (uint32_t i = 0; i < circuit->units.count; i++)
        d->given[i].count = 0;
}

static void mark_forced(cmb_set *forced, cmb_signal signal)
{
    cmb_set_add(forced, signal, !cmb_set_get(forced, signal));
}

static void derive(cmb_circuit *circuit)
{
    deriver d = {.circuit = circuit};

    for (int i = 0; i < cmb_cell_count(&circuit->cell) * circuit->cell.field_count; i++)
        add_target(&d, cmb_cell_spot(&circuit->cell, i / circuit->cell.field_count),
                   i % circuit->cell.field_count);
    d.forced = cmb_alloc(2 * circuit->units.count, sizeof *d.forced);
    d.given = d.forced + circuit->units.count;
    CMB_EACH (const target, t, d.targets) {
        CMB_EACH (const uint32_t, driver, t->drivers)
            mark_forced(&d.forced[*driver], t->field.signal);
        mark_forced(&d.forced[t->setters.items[t->setters.count - 1]], t->field.signal);
    }
    uint32_t *leaders = find_leaders(&d);

    for (int state = 0; state < circuit->cell.states; state++)
        pin_state(&d, leaders, state);
    for (size_t i = 0; i < 2 * circuit->units.count; i++)
        cmb_set_free(&d.forced[i]);
    CMB_EACH (target, t, d.targets) {
        free(t->drivers.items);
        free(t->setters.items);
    }
    free(d.targets.items);
    cmb_reach_free(&d.reach);
    free(d.forced);
    free(leaders);
}

void cmb_cell_finish(cmb_circuit *circuit)
{
    cmb_cell *cell = &circuit->cell;

    if (!cmb_circuit_is_cell(circuit))
        return;
    if (cell->settle <= 0)
        cell->settle = CMB_MAX(cell->period, 2);
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (unit->held)
            return;
    }
    cell->hold_derived = true;
    derive(circuit);
}

static void note_reads(cmb_index *read, const cmb_unit *unit)
{
    cmb_reads reads = {0};

    cmb_lowered_reads(&unit->settings->lowered, CMB_SIGNAL_EACH, &reads);
    CMB_EACH (const cmb_read, one, reads) {
        for (int side = 0; side < 2; side++)
            cmb_index_add(read, (uint32_t[]){unit->in[side].wire, one->signal}, 2 * sizeof(uint32_t));
    }
    free(reads.items);
}

static bool is_heard(const cmb_index *read, const cmb_unit *unit, const cmb_settings *form)
{
    for (size_t i = 0; i < 2 * form->lowered.named.count; i++) {
        uint32_t one[] = {unit->out[i % 2].wire, form->lowered.named.items[i / 2]},
                 all[] = {one[0], CMB_SIGNAL_EACH};

        if (one[0] != CMB_NONE && (cmb_index_find(read, one, sizeof one) != CMB_NONE ||
                                   cmb_index_find(read, all, sizeof all) != CMB_NONE))
            return true;
    }
    return false;
}

bool cmb_require_forcible(const cmb_circuit *circuit, cmb_diags *diags)
{
    bool has_other_units = false, heard = false;
    cmb_index read = {0};

    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (circuit->cell.hold_derived && cmb_kind_is_combinator(unit->settings->kind) &&
            (unit->out[0].wire != CMB_NONE || unit->out[1].wire != CMB_NONE)) {
            note_reads(&read, unit);
            has_other_units |= !unit->held;
        }
    }
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        for (int state = 0; unit->held && !heard && state < circuit->cell.states; state++)
            heard = is_heard(&read, unit, unit->held[state]);
    }
    cmb_index_free(&read);
    if (heard || !has_other_units)
        return true;
    cmb_fail(diags,
             "no combinator reads the state '%s', so forcing it would not load a pattern into the cell",
             circuit->cell.fields[0].name);
    return cmb_hint(diags, "put the 'state' line on the signal that the cell remembers, or add a 'hold' "
                           "block for the units that keep it");
}
