/* The selector combinator's modes as gates. */
#include "circuit/evaluate.h"
#include "engine/lattice/compile/units.h"

typedef struct selection {
    const cmb_unit_gates *unit;
    const cmb_selector *settings;
    cmb_gates *graph;
    const cmb_amount *inputs;
    cmb_bit *present; /* by input */
    size_t count;
    cmb_amounts *out;
} selection;

static void emit(const selection *s, cmb_signal signal, cmb_number value, cmb_bit when)
{
    if (cmb_signal_is_named(signal))
        cmb_amounts_add(s->graph, s->out, signal, cmb_number_mask(s->graph, when, value));
}

static void pass(const selection *s, size_t input, cmb_bit when)
{
    emit(s, s->inputs[input].signal, s->inputs[input].value, when);
}

static cmb_number plus_bit(const selection *s, cmb_number number, cmb_bit bit)
{
    return cmb_number_add(s->graph, number, cmb_number_of_bit(s->graph, bit));
}

static cmb_number count_present(const selection *s)
{
    cmb_number count = {0};

    for (size_t i = 0; i < s->count; i++)
        count = plus_bit(s, count, s->present[i]);
    return cmb_number_reduce(s->graph, count);
}

/* How many present inputs come before this one, once sorted. */
static cmb_number sorted_position(const selection *s, size_t input)
{
    const cmb_amount *own = &s->inputs[input];
    cmb_number position = {0};

    for (size_t i = 0; i < s->count && !s->graph->overflowed; i++) {
        if (i == input)
            continue;
        bool wins_ties = cmb_signal_precedes(s->unit->signals, s->inputs[i].signal, own->signal);
        cmb_bit higher =
            cmb_number_compare(s->graph, wins_ties ? CMB_CMP_GE : CMB_CMP_GT, s->inputs[i].value, own->value);

        position =
            plus_bit(s, position, cmb_gates_and(s->graph, s->present[i], higher ^ !s->settings->highest));
    }
    return position;
}

static void select_by_index(const selection *s)
{
    cmb_signal source = s->settings->input;
    cmb_number index = source ? cmb_amounts_get(&s->unit->inputs, source) : s->unit->constants[0];
    cmb_bit lone = CMB_FALSE;

    for (size_t i = 0; i < s->count; i++) {
        if (s->inputs[i].signal == source)
            s->present[i] = CMB_FALSE;
    }
    if (s->settings->comparator == CMB_CMP_EQ)
        lone = cmb_number_compare(s->graph, CMB_CMP_EQ, count_present(s), cmb_number_constant(1));
    for (size_t i = 0; i < s->count; i++) {
        if (s->inputs[i].signal == source)
            continue;
        cmb_bit chosen = cmb_number_compare(s->graph, s->settings->comparator, sorted_position(s, i), index);

        pass(s, i, cmb_gates_or(s->graph, lone, chosen));
    }
}

/* The 64-bit draw modulo `count`, by long division, highest piece first. */
static cmb_number draw_below(const selection *s, cmb_number count)
{
    cmb_number rest = {0};

    for (uint32_t piece = CMB_DRAW_PIECES; piece-- > 0;) {
        cmb_channel_key key = {CMB_CHANNEL_DRAW, s->unit->unit * CMB_DRAW_PIECES + piece,
                               (uint32_t)CMB_MAX(s->settings->number, 1)};
        cmb_number digits = s->unit->read(s->unit->context, key, CMB_DRAW_PIECE_BITS);

        rest = cmb_number_add(s->graph, cmb_number_shift_left(s->graph, rest, CMB_DRAW_PIECE_BITS), digits);
        rest = cmb_number_apply(s->graph, CMB_OP_MOD, rest, count);
    }
    return rest;
}

static void select_at_random(const selection *s)
{
    if (s->count >= 1u << (CMB_WORD_BITS - 1 - CMB_DRAW_PIECE_BITS)) {
        s->graph->overflowed = true;
        return;
    }
    const uint32_t *order = cmb_amounts_in_game_order(s->unit, &s->unit->inputs);
    cmb_number drawn = draw_below(s, count_present(s)), position = {0};

    for (size_t n = 0; n < s->count; n++) {
        pass(s, order[n], cmb_number_compare(s->graph, CMB_CMP_EQ, position, drawn));
        position = cmb_number_reduce(s->graph, plus_bit(s, position, s->present[order[n]]));
    }
}

static bool same_prototype(cmb_signal a, cmb_signal b)
{
    return a >> CMB_QUALITY_BITS == b >> CMB_QUALITY_BITS;
}

/* Whether no higher (or lower) quality of this input's prototype is present. They lie side by side. */
static cmb_bit unrivalled(const selection *s, size_t input, bool highest)
{
    size_t step = highest ? 1 : SIZE_MAX;
    cmb_bit alone = CMB_TRUE;

    for (size_t i = input + step;
         i < s->count && same_prototype(s->inputs[i].signal, s->inputs[input].signal); i += step)
        alone = cmb_gates_and(s->graph, alone, cmb_not(s->present[i]));
    return alone;
}

static void transfer_to(const selection *s, unsigned quality, cmb_signal left_out, cmb_bit when)
{
    cmb_signal target = s->settings->outputs[0];

    for (const cmb_amount *input = s->inputs; input < s->inputs + s->count; input++) {
        if (input->signal != left_out && (target == CMB_SIGNAL_EACH || target == input->signal))
            emit(s, cmb_signal_with_quality(input->signal, quality), input->value, when);
    }
}

static void transfer_quality(const selection *s)
{
    if (!s->settings->quality_from_input) {
        transfer_to(s, s->settings->quality, CMB_SIGNAL_NONE, CMB_TRUE);
        return;
    }
    for (size_t i = 0; i < s->count; i++) {
        cmb_signal source = s->inputs[i].signal;

        if (same_prototype(source, s->settings->input))
            transfer_to(s, cmb_signal_quality(source), source,
                        cmb_gates_and(s->graph, s->present[i], unrivalled(s, i, true)));
    }
}

static void tell_time(const selection *s)
{
    const cmb_unit_gates *unit = s->unit;
    const cmb_signal *outputs = s->settings->outputs;
    uint32_t day_bits = cmb_range_bits((cmb_range){0, CMB_TICKS_A_DAY - 1});

    emit(s, outputs[0], unit->read(unit->context, (cmb_channel_key){.kind = CMB_CHANNEL_TICK}, CMB_WORD_BITS),
         CMB_TRUE);
    emit(s, outputs[1],
         unit->read(unit->context, (cmb_channel_key){.kind = CMB_CHANNEL_TICK_OF_DAY}, day_bits), CMB_TRUE);
    emit(s, outputs[2], cmb_number_constant(CMB_TICKS_A_DAY), CMB_TRUE);
}

/* The modes that judge each input by itself. */
static void select_one(const selection *s, size_t i)
{
    cmb_signal signal = s->inputs[i].signal;
    const cmb_prototype *prototype = cmb_signal_prototype(s->unit->signals, signal);

    switch (s->settings->mode) {
    case CMB_SELECT_STACK_SIZE:
        emit(s, signal, cmb_number_constant(prototype->stack_size), s->present[i]);
        break;
    case CMB_SELECT_ROCKET_CAPACITY:
        emit(s, signal, cmb_number_constant(prototype->rocket_amount), s->present[i]);
        break;
    case CMB_SELECT_QUALITY_FILTER:
        pass(s, i,
             cmb_compare(s->settings->comparator, (int32_t)cmb_signal_quality(signal),
                         (int32_t)s->settings->quality));
        break;
    case CMB_SELECT_QUALITY_SELECT: pass(s, i, unrivalled(s, i, s->settings->highest)); break;
    default: break;
    }
}

void cmb_selector_gates(const cmb_unit_gates *unit, const cmb_selector *settings, cmb_amounts *out)
{
    selection s = {unit, settings, unit->graph, unit->inputs.items, NULL, unit->inputs.count, out};

    if (settings->mode == CMB_SELECT_TIME)
        tell_time(&s);
    if (s.count == 0)
        return;
    s.present = cmb_arena_alloc(&s.graph->arena, s.count, sizeof *s.present);
    for (size_t i = 0; i < s.count; i++)
        s.present[i] = cmb_number_nonzero(s.graph, s.inputs[i].value);
    switch (settings->mode) {
    case CMB_SELECT_INDEX: select_by_index(&s); break;
    case CMB_SELECT_COUNT: emit(&s, settings->outputs[0], count_present(&s), CMB_TRUE); break;
    case CMB_SELECT_RANDOM: select_at_random(&s); break;
    case CMB_SELECT_QUALITY_TRANSFER: transfer_quality(&s); break;
    default:
        for (size_t i = 0; i < s.count; i++)
            select_one(&s, i);
    }
}
