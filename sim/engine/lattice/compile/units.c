#include "engine/lattice/compile/units.h"

#include <string.h>

#include "circuit/evaluate.h"
#include "circuit/unroll.h"

/* Unrolling gives up past this many steps for each gate that the graph may have. */
enum { STEPS_A_GATE = 4 };

typedef struct wiring {
    const cmb_unit_gates *unit;
    const cmb_number *unknowns;
    cmb_number *results; /* by step */
} wiring;

cmb_number cmb_amounts_get(const cmb_amounts *amounts, cmb_signal signal)
{
    size_t at = CMB_SIGNAL_POSITION(amounts, signal);

    return at < amounts->count && amounts->items[at].signal == signal ? amounts->items[at].value
                                                                      : (cmb_number){0};
}

cmb_number *cmb_amounts_entry(cmb_amounts *amounts, cmb_signal signal)
{
    size_t at = CMB_SIGNAL_POSITION(amounts, signal);

    if (at == amounts->count || amounts->items[at].signal != signal) {
        CMB_RESERVE(*amounts, amounts->count + 1);
        memmove(amounts->items + at + 1, amounts->items + at, (amounts->count++ - at) * sizeof(cmb_amount));
        amounts->items[at] = (cmb_amount){.signal = signal};
    }
    return &amounts->items[at].value;
}

static cmb_number number_of(const wiring *w, cmb_value value)
{
    const cmb_unit_gates *unit = w->unit;
    cmb_number sum = {0};

    switch ((cmb_origin)value.origin) {
    case CMB_FROM_STEP: return w->results[value.step];
    case CMB_FROM_CALLER: return w->unknowns[value.number];
    case CMB_FROM_TICK:
        return unit->read(unit->context, (cmb_channel_key){.kind = CMB_CHANNEL_TICK}, CMB_WORD_BITS);
    case CMB_FROM_TICK_OF_DAY:
        return unit->read(unit->context, (cmb_channel_key){.kind = CMB_CHANNEL_TICK_OF_DAY},
                          cmb_range_bits((cmb_range){0, CMB_TICKS_A_DAY - 1}));
    case CMB_FROM_WIRES:
        for (int side = 0; side < 2; side++) {
            if (value.wires >> side & 1)
                sum = cmb_number_add(unit->graph, sum, cmb_amounts_get(&unit->wires[side], value.signal));
        }
        return sum;
    default: return cmb_number_constant(value.number);
    }
}

/* The 64-bit draw modulo `count`, by long division, highest piece first. */
static cmb_number draw_below(const cmb_unit_gates *unit, cmb_number count, int32_t interval)
{
    cmb_gates *graph = unit->graph;
    cmb_number rest = {0};

    graph->overflowed |= count.range.high >= 1 << (CMB_WORD_BITS - 1 - CMB_DRAW_PIECE_BITS);
    for (uint32_t piece = CMB_DRAW_PIECES; piece-- > 0;) {
        cmb_channel_key key = {CMB_CHANNEL_DRAW, unit->unit * CMB_DRAW_PIECES + piece, (uint32_t)interval};
        cmb_number digits = unit->read(unit->context, key, CMB_DRAW_PIECE_BITS);

        rest = cmb_number_add(graph, cmb_number_shift_left(graph, rest, CMB_DRAW_PIECE_BITS), digits);
        rest = cmb_number_apply(graph, CMB_OP_MOD, rest, count);
    }
    return rest;
}

static cmb_number step_gates(const wiring *w, const cmb_step *step)
{
    cmb_gates *graph = w->unit->graph;
    cmb_bit guard = cmb_number_nonzero(graph, number_of(w, step->guard));

    if (guard == CMB_FALSE)
        return (cmb_number){0};
    cmb_number a = number_of(w, step->a), b = number_of(w, step->b);

    if (step->primitive == CMB_STEP_COMPARE)
        return cmb_number_of_bit(
            graph, cmb_gates_and(graph, guard, cmb_number_compare(graph, step->comparator, a, b)));
    if (step->primitive == CMB_STEP_CALCULATE)
        a = cmb_number_apply(graph, step->op, a, b);
    else if (step->primitive == CMB_STEP_DRAW)
        a = draw_below(w->unit, a, step->b.number);
    return cmb_number_mask(graph, guard, a);
}

static cmb_signal_span signals_of(cmb_gates *graph, const cmb_amounts *amounts)
{
    cmb_signal *signals = cmb_arena_alloc(&graph->arena, amounts->count, sizeof *signals);

    for (size_t i = 0; i < amounts->count; i++)
        signals[i] = amounts->items[i].signal;
    return (cmb_signal_span){.items = signals, .count = amounts->count};
}

void cmb_lowered_gates(cmb_unit_gates *unit, const cmb_lowered *form, const cmb_number *unknowns,
                       cmb_amounts *out)
{
    cmb_gates *graph = unit->graph;
    cmb_signal_span wires[] = {signals_of(graph, &unit->wires[0]), signals_of(graph, &unit->wires[1])};

    graph->overflowed |=
        !cmb_unroll(form, unit->signals, wires, graph->most_gates * STEPS_A_GATE, &unit->flat);
    wiring w = {unit, unknowns, cmb_arena_alloc(&graph->arena, unit->flat.count, sizeof *w.results)};

    for (size_t i = 0; i < unit->flat.count && !graph->overflowed; i++) {
        const cmb_step *step = &unit->flat.items[i];

        w.results[i] = step_gates(&w, step);
        if (step->primitive == CMB_STEP_EMIT && !cmb_number_is_zero(w.results[i])) {
            cmb_number *entry = cmb_amounts_entry(out, step->signal);

            *entry = cmb_number_add(graph, *entry, w.results[i]);
        }
    }
}
