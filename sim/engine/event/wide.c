/* A tick of a wide unit. Wildcards are loops over the chunks of its domain in which some signal is present,
 * so a wire that could carry thousands of signals is cheap while it carries one. */
#include "engine/event/wide.h"

typedef struct wide_run {
    plan *plan;
    const vector_loops *loops;
    wide_unit *unit;
    view views[CMB_BOTH_WIRES + 1]; /* by wire mask; made when first needed */
    uint64_t unsummed;              /* chunks of the view of both wires that nobody has needed yet */
    uint64_t unspread[2]; /* likewise, those of each wire's own, if its layout is not the domain's */
    view result;
    scratch *unused; /* the next of the plan's `temporaries` */
} wide_run;

static area part(const wide_run *e, uint64_t chunks)
{
    return area_part(e->unit->whole, chunks);
}

/* Hands the array over for use in an area. With `overwrites`, that area need not be cleared. */
static int32_t *reuse(scratch *it, area where, bool overwrites)
{
    if (overwrites && where.shift == it->used.shift && where.size >= it->used.size)
        it->used.chunks &= ~where.chunks;
    EACH_RUN (from, to, it->used)
        memset(it->values + from, 0, (to - from) * sizeof *it->values);
    it->used = where;
    return it->values;
}

static uint64_t mapped_chunks(const mapping *map, uint64_t chunks)
{
    uint64_t mapped = 0;

    EACH_BIT (chunk, chunks)
        mapped |= map->chunks[chunk];
    return mapped;
}

static view no_signals(const wide_run *e)
{
    return (view){e->plan->views[0].values, 0};
}

static view view_of_wire(wide_run *e, int side)
{
    view *made = &e->views[1 << side];

    if (made->values)
        return *made;
    net *input = &e->plan->nets[e->unit->in[side]];
    const mapping *map = e->unit->in_mappings[side];
    const int32_t *values = e->plan->slots + input->first_slot;
    area live = net_live_area(e->plan, input);

    if (!live.chunks)
        return *made = no_signals(e);
    if (!map)
        return *made = (view){values, live.chunks};
    e->unspread[side] = live.chunks;
    return *made =
               (view){reuse(&e->plan->views[1 << side], part(e, 0), false), mapped_chunks(map, live.chunks)};
}

/* Copies what the wire has in those chunks of the domain to its view. */
static void spread_out(wide_run *e, int side, uint64_t chunks)
{
    const net *input = &e->plan->nets[e->unit->in[side]];
    const mapping *map = e->unit->in_mappings[side];
    scratch *copy = &e->plan->views[1 << side];
    uint64_t needed = 0;

    EACH_BIT (chunk, e->unspread[side]) {
        bool is_needed = map->chunks[chunk] & chunks;

        needed |= (uint64_t)is_needed << chunk;
        copy->used.chunks |= is_needed ? map->chunks[chunk] : 0;
    }
    e->unspread[side] &= ~needed;
    if (needed)
        e->loops->add_mapped(copy->values, e->plan->slots + input->first_slot, map,
                             area_part(input->live, needed));
}

static view view_of(wide_run *e, cmb_wire_mask wires)
{
    if (wires != CMB_BOTH_WIRES)
        return wires ? view_of_wire(e, wires == CMB_SECOND_WIRE) : no_signals(e);
    if (e->views[wires].values)
        return e->views[wires];
    view first = view_of_wire(e, 0), second = view_of_wire(e, 1);

    if (!first.chunks || !second.chunks)
        return first.chunks ? first : second;
    e->unsummed = first.chunks | second.chunks;
    return e->views[wires] = (view){reuse(&e->plan->views[wires], part(e, e->unsummed), true), e->unsummed};
}

/* To be called before those chunks of any view are read. */
static inline area summed(wide_run *e, uint64_t chunks)
{
    for (int side = 0; side < 2; side++) {
        if (e->unspread[side])
            spread_out(e, side, chunks);
    }
    if (e->unsummed & chunks)
        e->loops->add(e->plan->views[CMB_BOTH_WIRES].values, e->views[CMB_FIRST_WIRE].values,
                      e->views[CMB_SECOND_WIRE].values, part(e, e->unsummed & chunks));
    e->unsummed &= ~chunks;
    return part(e, chunks);
}

enum { A, B, GUARD };

static int32_t number_of(const wide_step *step, int value)
{
    return cmb_add(*step->terms[value][0], *step->terms[value][1]);
}

static inline view signals_of(wide_run *e, cmb_value value)
{
    if (!value.per_signal)
        return no_signals(e);
    return value.origin == CMB_FROM_STEP ? e->unit->steps.items[value.step].signals : view_of(e, value.wires);
}

/* Those of the net's chunks that may hold the value. One is measured once it has outlasted a look-up. */
static uint64_t chunks_in_range(plan *p, net *table, int32_t wanted)
{
    if (!table->ranges)
        table->ranges = plan_alloc_vectors(p, 1, sizeof *table->ranges);
    chunk_ranges *ranges = table->ranges;
    const int32_t *values = p->slots + table->first_slot;

    ranges->measured &= ~ranges->changed;
    EACH_BIT (chunk, table->live.chunks & ~(ranges->measured | ranges->changed | table->pinned)) {
        int32_t low = INT32_MAX, high = INT32_MIN;

        EACH_RUN (from, to, area_part(table->live, (uint64_t)1 << chunk)) {
            for (size_t i = from; i < to; i++) {
                low = values[i] && values[i] < low ? values[i] : low;
                high = values[i] && values[i] > high ? values[i] : high;
            }
        }
        ranges->lows[chunk] = low;
        ranges->highs[chunk] = high;
        ranges->measured |= (uint64_t)1 << chunk;
    }
    ranges->changed = 0;
    return ~ranges->measured | p->loops->within(ranges->lows, ranges->highs, wanted);
}

static uint64_t find_among(wide_run *e, view among, int32_t wanted, uint64_t chunks)
{
    for (int side = 0; side < 2; side++) {
        net *input = &e->plan->nets[e->unit->in[side]];

        if (among.values == e->plan->views[1 << side].values)
            spread_out(e, side, chunks);
        else if (e->unit->in[side] && among.values == e->plan->slots + input->first_slot &&
                 chunks & (chunks - 1))
            chunks &= chunks_in_range(e->plan, input, wanted);
    }
    return e->loops->find(among.values, wanted, part(e, chunks));
}

/* A look-up in a table, as in a ROM, holds in few chunks. Finding those is quicker than comparing. */
static uint64_t chunks_with(wide_run *e, view among, int32_t wanted)
{
    view first = e->views[CMB_FIRST_WIRE], second = e->views[CMB_SECOND_WIRE];

    if (among.values != e->plan->views[CMB_BOTH_WIRES].values)
        return find_among(e, among, wanted, among.chunks);
    return find_among(e, first, wanted, first.chunks & ~second.chunks) |
           find_among(e, second, wanted, second.chunks & ~first.chunks) |
           e->loops->find(among.values, wanted, summed(e, first.chunks & second.chunks));
}

/* Whether the step gives 0 wherever its left operand is 0. */
static inline bool keeps_zeros(const cmb_step *is, const step_operands *in)
{
    enum {
        OPERATIONS = 1 << CMB_OP_MUL | 1 << CMB_OP_DIV | 1 << CMB_OP_MOD | 1 << CMB_OP_SHL | 1 << CMB_OP_SHR |
                     1 << CMB_OP_AND
    };

    if (is->primitive == CMB_STEP_COMPARE)
        return !is->b.per_signal && !cmb_compare(is->comparator, 0, in->b.constant);
    return is->primitive == CMB_STEP_CALCULATE ? OPERATIONS >> is->op & 1 : is->primitive != CMB_STEP_FIRST;
}

/* Fills in the operands, and returns where the step has signals to visit. */
static inline area take_operands(wide_run *e, const wide_step *step, step_operands *in)
{
    const cmb_step *is = &step->is;
    view guard = signals_of(e, is->guard);

    if (is->guard.per_signal && !guard.chunks)
        return part(e, 0);
    view a = signals_of(e, is->a), b = signals_of(e, is->b);

    in->a = is->a.per_signal ? (source){a.values, 0} : (source){NULL, number_of(step, A)};
    in->b = is->b.per_signal ? (source){b.values, 0} : (source){NULL, number_of(step, B)};
    in->visited[0] = is->guard.per_signal ? guard.values : a.values;
    in->visited[1] = is->guard.per_signal ? guard.values : b.values;
    uint64_t wanted = is->a.per_signal && keeps_zeros(is, in) ? a.chunks : UINT64_MAX;

    if (is->guard.per_signal)
        return summed(e, guard.chunks & wanted);
    bool looks_up = is->primitive == CMB_STEP_COMPARE && is->comparator == CMB_CMP_EQ && !is->b.per_signal &&
                    a.chunks & (a.chunks - 1);

    return summed(e, looks_up ? chunks_with(e, a, in->b.constant) : (a.chunks | b.chunks) & wanted);
}

static view first_visited(wide_run *e, const int32_t *visited, area where)
{
    const cmb_signal *signals = e->unit->domain->items;
    size_t first = SIZE_MAX;

    EACH_RUN (from, to, where) {
        for (size_t i = from; i < to; i++) {
            if (visited[i] && (first == SIZE_MAX ||
                               cmb_signal_precedes(e->plan->evaluator.signals, signals[i], signals[first])))
                first = i;
        }
    }
    if (first == SIZE_MAX)
        return no_signals(e);
    where.chunks = (uint64_t)1 << (first >> where.shift);
    int32_t *marks = reuse(e->unused++, where, false);

    marks[first] = 1;
    return (view){marks, where.chunks};
}

/* For EMIT, what it emits. */
static view run_per_signal(wide_run *e, const wide_step *step)
{
    const cmb_step *is = &step->is;
    cmb_op op = is->primitive == CMB_STEP_EMIT ? CMB_OP_ADD : is->op;
    step_operands in;

    /* The usual diode, a gate that is open, and the alternatives of a decider that do not apply. */
    if (is->primitive != CMB_STEP_COMPARE && is->a.per_signal && !is->guard.per_signal &&
        (op == CMB_OP_ADD || op == CMB_OP_OR) &&
        (is->b.per_signal ? !signals_of(e, is->b).chunks : !number_of(step, B))) {
        view passed = signals_of(e, is->a);

        summed(e, passed.chunks);
        return passed;
    }
    area where = take_operands(e, step, &in);

    if (!where.chunks)
        return no_signals(e);
    if (is->primitive == CMB_STEP_FIRST)
        return first_visited(e, in.visited[0], where);
    int32_t *results = reuse(e->unused++, where, true);

    if (is->primitive != CMB_STEP_COMPARE) {
        e->loops->calculate(results, op, &in, where);
        return (view){results, where.chunks};
    }
    uint64_t holding = e->loops->compare(results, is->comparator, &in, where);

    if (step->excepted != CMB_NONE)
        results[step->excepted] = 0;
    /* What is all 0 already need not be cleared for the next use. */
    e->unused[-1].used.chunks = holding;
    return (view){results, holding};
}

/* Of its left operand, over the signals that it visits if there are any to visit. */
static int32_t sum_of(wide_run *e, const wide_step *step)
{
    step_operands in;

    if (!step->is.a.per_signal && !step->is.guard.per_signal)
        return number_of(step, A);
    area where = take_operands(e, step, &in);

    return where.chunks ? e->loops->total(&in, where) : 0;
}

static int32_t run_single(wide_run *e, const wide_step *step)
{
    const cmb_step *is = &step->is;

    if (is->primitive == CMB_STEP_COMPARE)
        return cmb_compare(is->comparator, number_of(step, A), number_of(step, B));
    if (is->primitive == CMB_STEP_CALCULATE)
        return cmb_op_apply(is->op, number_of(step, A), number_of(step, B));
    if (is->primitive == CMB_STEP_SUM)
        return sum_of(e, step);
    view a = signals_of(e, is->a);

    return e->loops->exists(a.values, is->comparator, number_of(step, B), step->excepted,
                            summed(e, a.chunks));
}

static void add_to_result(wide_run *e, view more)
{
    if (!e->result.chunks) {
        e->result = more;
    } else if (more.chunks) {
        area both = part(e, e->result.chunks | more.chunks);
        int32_t *sum = reuse(&e->plan->result, both, true);

        e->loops->add(sum, e->result.values, more.values, both);
        e->result = (view){sum, both.chunks};
    }
}

void cmb_wide_evaluate(plan *p, const instance *it)
{
    wide_run e = {.plan = p, .loops = p->loops, .unit = it->wide, .unused = p->temporaries};

    e.result = no_signals(&e);
    for (wide_step *step = e.unit->steps.items, *end = step + e.unit->steps.count; step < end; step++) {
        bool runs = number_of(step, GUARD) != 0;

        if (step->is.primitive == CMB_STEP_EMIT) {
            if (emits_by_name(step))
                cmb_wide_update_named(p, it, step, runs ? sum_of(&e, step) : 0);
            else if (runs)
                add_to_result(&e, run_per_signal(&e, step));
        } else if (step->is.per_signal) {
            step->signals = runs ? run_per_signal(&e, step) : no_signals(&e);
        } else if ((step->number = runs ? run_single(&e, step) : 0) != 0 && step->settles) {
            step = step->settles;
            step->number = 1;
        }
    }
    cmb_wide_update(p, e.unit, e.result.values, e.result.chunks);
}

/* The tick's deltas are packed end to end, to stay in the cache: only the stretch in use takes up room. */
void cmb_wide_update(plan *p, wide_unit *unit, const int32_t *next, uint64_t chunks)
{
    area where = area_part(unit->whole, chunks | unit->live);

    if (!where.chunks)
        return;
    size_t start = (size_t)__builtin_ctzll(where.chunks) << where.shift;
    size_t end = CMB_MIN((size_t)(64 - __builtin_clzll(where.chunks)) << where.shift, where.size);
    int32_t *deltas = p->wide_deltas + (p->longest_layout + p->wide_deltas_used - start);
    uint64_t changed = p->loops->update(unit->output, deltas, next, where);

    unit->live = chunks;
    if (changed) {
        p->wide_deltas_used += end - start;
        CMB_PUSH(p->wide_changes, (wide_change){unit, deltas, changed});
    }
}

void cmb_wide_update_named(plan *p, const instance *it, wide_step *step, int32_t value)
{
    int32_t delta = difference(value, step->number);

    step->number = value;
    for (int side = 0; delta && side < 2; side++) {
        if (step->positions[side] != CMB_NONE)
            CMB_PUSH(p->slot_changes, (slot_change){it->out[side], step->positions[side], delta});
    }
}

static void wake_slot_readers(plan *p, const net *target, const mapping *map, wide_change change)
{
    const uint32_t *readers = p->slot_readers + target->first_slot;
    size_t shift = change.unit->whole.shift;

    EACH_BIT (chunk, change.chunks) {
        size_t end = CMB_MIN((chunk + 1) << shift, change.unit->domain->count);

        if (!(target->watched & (map ? map->chunks[chunk] : (uint64_t)1 << chunk)))
            continue;
        for (size_t i = chunk << shift; i < end; i++) {
            if (change.deltas[i])
                wake_audience(&p->wake, readers[map ? map->positions[i] : i]);
        }
    }
}

void cmb_wide_commit(plan *p, wide_change change)
{
    area changed = area_part(change.unit->whole, change.chunks);

    for (int side = 0; side < 2; side++) {
        net *target = &p->nets[change.unit->out[side]];
        const mapping *map = change.unit->out_mappings[side];
        int32_t *values = p->slots + target->first_slot;

        if (!change.unit->out[side])
            continue;
        if (map)
            p->loops->add_mapped(values, change.deltas, map, changed);
        else
            p->loops->add(values, values, change.deltas, changed);
        target->written |= map ? mapped_chunks(map, change.chunks) : change.chunks;
        wake_audience(&p->wake, target->readers);
        if (target->watched)
            wake_slot_readers(p, target, map, change);
    }
}
