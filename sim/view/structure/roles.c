/* Recognises the circuits that players build again and again. All but the delay line are a signal that goes
 * round a short loop, and what the units on the loop do to it tells them apart. */
#include "base/partition.h"
#include "view/structure/blocks.h"

enum {
    LONGEST_LOOP = 3,
    BUS_USERS = 5, /* where so many answer on the wire that they listen to, that is no loop of theirs */
    FEW_USERS = 8, /* a loop is not followed over a wire with more readers, nor its drivers asked about */
};

const char *const cmb_role_names[CMB_ROLE_COUNT] = {NULL,    "memory cell", "latch",
                                                    "clock", "counter",     "delay line"};

/* The first few readers of a wire, and its first few writers. */
typedef struct users {
    uint32_t counts[2], units[2][FEW_USERS];
    uint32_t both; /* how many read and write it */
} users;

/* What a unit, or a whole loop, does to a signal. */
typedef enum effect {
    COPIES = 1 << 0,
    ADDS = 1 << 1,     /* a constant, every tick */
    WRAPS = 1 << 2,    /* at a bound */
    SWITCHES = 1 << 3, /* it is only tested, and a constant comes out */
    INVERTS = 1 << 4,  /* that happens while it is absent */
} effect;

typedef struct finder {
    cmb_structure *structure;
    const cmb_unit *units;
    uint32_t *mates;
    users *wires;
    bool *taken;
    uint32_t loop[LONGEST_LOOP];
} finder;

/* `each` as the signal stands for whatever there is. */
static bool is_signal(cmb_signal named, cmb_signal signal)
{
    return named == signal ||
           (named != CMB_SIGNAL_NONE && (!cmb_signal_is_named(named) || signal == CMB_SIGNAL_EACH));
}

static bool reads(const cmb_operand *operand, cmb_signal signal, cmb_wire_mask wires)
{
    return is_signal(operand->signal, signal) && operand->wires & wires;
}

static unsigned arithmetic_effect(const cmb_arithmetic *unit, cmb_signal *signal, cmb_wire_mask wires)
{
    bool is_left = reads(&unit->left, *signal, wires);
    const cmb_operand *other = is_left ? &unit->right : &unit->left;
    bool is_fixed = other->signal == CMB_SIGNAL_NONE;

    if ((!is_left && !reads(&unit->right, *signal, wires)) || unit->output == CMB_SIGNAL_NONE)
        return 0;
    if (unit->output != CMB_SIGNAL_EACH)
        *signal = unit->output;
    if (unit->op == CMB_OP_ADD || (unit->op == CMB_OP_SUB && is_left))
        return is_fixed && other->constant ? COPIES | ADDS : COPIES;
    if (unit->op == CMB_OP_MOD && is_left)
        return COPIES | WRAPS;
    if (unit->op == CMB_OP_MUL || (unit->op == CMB_OP_DIV && is_left))
        return !is_fixed || other->constant == 1 ? COPIES : 0;
    return unit->op == CMB_OP_OR && is_fixed && !other->constant ? COPIES : 0;
}

static unsigned test_effect(const cmb_condition *test, cmb_signal signal, cmb_wire_mask wires)
{
    bool is_fixed = test->right.signal == CMB_SIGNAL_NONE;

    if (!reads(&test->left, signal, wires))
        return reads(&test->right, signal, wires) ? SWITCHES : 0;
    bool when_absent = is_fixed && cmb_compare(test->comparator, 0, test->right.constant);
    bool is_bound = (test->comparator == CMB_CMP_LT || test->comparator == CMB_CMP_LE ||
                     (test->comparator == CMB_CMP_NE && is_fixed)) &&
                    (!is_fixed || test->right.constant > 1);

    return SWITCHES | (is_bound && test->left.signal == signal && cmb_signal_is_named(signal) ? WRAPS : 0) |
           (when_absent ? INVERTS : 0);
}

/* A gate that opens for one address passes a value on, and keeps none. */
static bool is_addressed(const cmb_decider *unit)
{
    const cmb_condition *test = unit->conditions.items;

    return unit->conditions.count == 1 && !unit->else_outputs.count && test->comparator == CMB_CMP_EQ &&
           (test->right.signal ? test->right.signal != test->left.signal : test->right.constant > 1);
}

static unsigned decider_effect(const cmb_decider *unit, cmb_signal *signal, cmb_wire_mask wires)
{
    unsigned tests = 0, outputs = 0;
    cmb_signal set = CMB_SIGNAL_NONE;
    bool needs_it = false;

    CMB_EACH (const cmb_condition, test, unit->conditions) {
        unsigned own = test_effect(test, *signal, wires);

        needs_it |= own && !(own & INVERTS);
        tests |= own;
    }
    for (int otherwise = 0; otherwise < 2; otherwise++) {
        CMB_EACH (const cmb_decider_output, output, otherwise ? unit->else_outputs : unit->outputs) {
            if (output->copy && is_signal(output->signal, *signal) && output->wires & wires)
                outputs |= COPIES;
            if (!output->copy && output->signal == *signal)
                outputs |= ADDS;
            if (!output->copy && (!set || output->signal == *signal))
                set = output->signal;
        }
    }
    if (outputs & COPIES)
        return is_addressed(unit) ? 0 : outputs | (tests & WRAPS);
    if (!tests || !set)
        return 0;
    *signal = cmb_signal_is_named(set) ? set : *signal;
    return needs_it ? SWITCHES : SWITCHES | INVERTS;
}

/* 0 if nothing comes of the signal on that wire. Otherwise `signal` becomes what does. */
static unsigned effect_of(const cmb_unit *unit, cmb_signal *signal, uint32_t wire)
{
    cmb_wire_mask wires = (cmb_unit_own_wire(unit, 0) == wire ? CMB_FIRST_WIRE : 0) |
                          (cmb_unit_own_wire(unit, 1) == wire ? CMB_SECOND_WIRE : 0);

    if (unit->settings->kind == CMB_ARITHMETIC)
        return arithmetic_effect(&unit->settings->arithmetic, signal, wires);
    return unit->settings->kind == CMB_DECIDER ? decider_effect(&unit->settings->decider, signal, wires) : 0;
}

/* Follows the signal from the loop's latest unit, and gives the length of a loop that closes, or 0. */
static int close_loop(finder *f, int length, int longest, cmb_signal start, cmb_signal signal,
                      unsigned *effects)
{
    for (int port = 2; port < 4; port++) {
        uint32_t wire = cmb_unit_own_wire(&f->units[f->loop[length - 1]], port);
        cmb_signal result = signal;

        if (wire == CMB_NONE || f->wires[wire].both >= BUS_USERS)
            continue;
        unsigned last = length == longest ? effect_of(&f->units[f->loop[0]], &result, wire) : 0;

        if (last && result == start) {
            *effects = ((*effects | last) & ~INVERTS) | ((*effects ^ last) & INVERTS);
            return length;
        }
        for (uint32_t i = 0;
             length < longest && f->wires[wire].counts[0] <= FEW_USERS && i < f->wires[wire].counts[0]; i++) {
            uint32_t next = f->loop[length] = f->wires[wire].units[0][i];

            result = signal;
            unsigned own = f->taken[next] || next == f->loop[0] || next == f->loop[length - 1]
                               ? 0
                               : effect_of(&f->units[next], &result, wire);
            unsigned further = ((*effects | own) & ~INVERTS) | ((*effects ^ own) & INVERTS);

            if (own && close_loop(f, length + 1, longest, start, result, &further)) {
                *effects = further;
                return longest;
            }
        }
    }
    return 0;
}

/* What is added to a loop's signal from outside it. */
typedef struct feed {
    bool steady, pulses, values;
    bool own_wire; /* it comes on a wire that nothing here drives */
} feed;

static void note_driver(finder *f, uint32_t number, uint32_t wire, cmb_signal signal, feed *fed)
{
    const cmb_settings *settings = f->units[number].settings;
    bool emits = settings->lowered.passes || !cmb_kind_has(settings->kind, CMB_DRIVES);

    CMB_EACH (const cmb_signal, named, settings->lowered.named)
        emits |= is_signal(*named, signal);
    if (!emits || f->taken[number])
        return;
    if (settings->kind == CMB_CONSTANT && settings->constant.on && cmb_signal_is_named(signal)) {
        fed->steady = true;
        if (f->wires[wire].counts[1] <= 2 &&
            !(f->units[number].out[0].wire != CMB_NONE && f->units[number].out[1].wire != CMB_NONE)) {
            f->taken[number] = true;
            cmb_partition_join(f->mates, number, f->loop[0]);
        }
    } else if (settings->kind == CMB_DECIDER) {
        CMB_EACH (const cmb_decider_output, output, settings->decider.outputs) {
            if (is_signal(output->signal, signal))
                *(output->copy ? &fed->values : &fed->pulses) = true;
        }
    } else {
        *(cmb_kind_has(settings->kind, CMB_COUNTED) && settings->kind != CMB_BUTTON ? &fed->values
                                                                                    : &fed->pulses) = true;
    }
}

static cmb_role role_of_loop(finder *f, int length, cmb_signal signal, unsigned effects)
{
    feed fed = {0};

    if (effects & SWITCHES)
        return effects & INVERTS ? CMB_ROLE_CLOCK : CMB_ROLE_LATCH;
    for (int i = 0; i < 2 * length; i++) {
        uint32_t wire = cmb_unit_own_wire(&f->units[f->loop[i / 2]], i % 2);
        const users *on = wire == CMB_NONE ? NULL : &f->wires[wire];

        fed.values |= on && on->counts[1] > FEW_USERS;
        fed.own_wire |= on && on->counts[1] == 0;
        for (uint32_t j = 0; on && on->counts[1] <= FEW_USERS && j < on->counts[1]; j++)
            note_driver(f, on->units[1][j], wire, signal, &fed);
    }
    if (effects & ADDS || fed.steady)
        return effects & WRAPS                   ? CMB_ROLE_CLOCK
               : fed.values && !(effects & ADDS) ? CMB_ROLE_MEMORY
                                                 : CMB_ROLE_COUNTER;
    if (effects & WRAPS || (cmb_signal_is_named(signal) && !fed.values && (fed.pulses || fed.own_wire)))
        return CMB_ROLE_COUNTER;
    return CMB_ROLE_MEMORY;
}

static void give_role(finder *f, uint32_t unit, cmb_role role)
{
    f->structure->blocks.items[unit].role = role;
    f->structure->blocks.items[unit].roles[role] = 1;
}

static void find_loop(finder *f, uint32_t first, int length)
{
    const cmb_lowered *form = &f->units[first].settings->lowered;

    f->loop[0] = first;
    for (size_t i = 0; i < form->named.count + (form->passes != 0); i++) {
        cmb_signal signal = i < form->named.count ? form->named.items[i] : CMB_SIGNAL_EACH;
        unsigned effects = 0;

        if (!close_loop(f, 1, length, signal, signal, &effects))
            continue;
        for (int j = 0; j < length; j++) {
            f->taken[f->loop[j]] = true;
            cmb_partition_join(f->mates, first, f->loop[j]);
        }
        give_role(f, first, role_of_loop(f, length, signal, effects));
        return;
    }
}

/* Whether it hands on what it reads, unchanged. */
static bool is_delay(const finder *f, uint32_t number)
{
    const cmb_settings *settings = f->units[number].settings;
    const cmb_arithmetic *unit = &settings->arithmetic;

    if (f->taken[number] || settings->kind != CMB_ARITHMETIC || unit->right.signal || !unit->output ||
        unit->left.signal != unit->output)
        return false;
    return unit->op != CMB_OP_MOD && cmb_op_apply(unit->op, INT32_MAX, unit->right.constant) == INT32_MAX &&
           cmb_op_apply(unit->op, -2, unit->right.constant) == -2;
}

static void find_delay_lines(finder *f)
{
    size_t count = f->structure->circuit->units.count;

    for (uint32_t unit = 0; unit < count; unit++) {
        for (int port = 0; is_delay(f, unit) && port < 2; port++) {
            uint32_t wire = cmb_unit_own_wire(&f->units[unit], port), followers = 0;
            const users *on = wire == CMB_NONE ? NULL : &f->wires[wire];

            for (uint32_t i = 0; on && i < CMB_MIN(on->counts[0], FEW_USERS); i++)
                followers += is_delay(f, on->units[0][i]);
            if (followers == 1 && on->counts[1] == 1 && is_delay(f, on->units[1][0]) &&
                f->units[unit].in[1 - port].wire == CMB_NONE)
                cmb_partition_join(f->mates, unit, on->units[1][0]);
        }
    }
    for (uint32_t unit = 0; unit < count; unit++) {
        if (is_delay(f, unit) && cmb_partition_root(f->mates, unit) != unit)
            give_role(f, cmb_partition_root(f->mates, unit), CMB_ROLE_DELAY);
    }
}

void cmb_find_roles(cmb_structure *structure, uint32_t *mates)
{
    const cmb_circuit *circuit = structure->circuit;
    finder f = {structure,
                circuit->units.items,
                mates,
                cmb_alloc(circuit->wires.count, sizeof *f.wires),
                cmb_alloc(circuit->units.count, sizeof *f.taken),
                {0}};

    for (uint32_t unit = 0; unit < circuit->units.count; unit++) {
        /* Lamps would only crowd out the readers that matter. */
        for (int port = cmb_kind_is_combinator(f.units[unit].settings->kind) ? 0 : 2; port < 4; port++) {
            uint32_t wire = cmb_unit_own_wire(&f.units[unit], port);

            if (wire != CMB_NONE && port > 1 && cmb_kind_is_combinator(f.units[unit].settings->kind))
                f.wires[wire].both += wire == cmb_unit_own_wire(&f.units[unit], 0) ||
                                      wire == cmb_unit_own_wire(&f.units[unit], 1);
            if (wire != CMB_NONE && f.wires[wire].counts[port / 2]++ < FEW_USERS)
                f.wires[wire].units[port / 2][f.wires[wire].counts[port / 2] - 1] = unit;
        }
    }
    for (int length = 1; length <= LONGEST_LOOP; length++) {
        for (uint32_t unit = 0; unit < circuit->units.count; unit++) {
            if (!f.taken[unit] && cmb_kind_is_combinator(f.units[unit].settings->kind))
                find_loop(&f, unit, length);
        }
    }
    find_delay_lines(&f);
    free(f.wires);
    free(f.taken);
}
