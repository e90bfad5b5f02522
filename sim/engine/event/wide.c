/* A tick of a wide unit. Wildcards are loops over the chunks of its domain in which some signal is present,
 * so a wire that could carry thousands of signals is cheap while it carries one. */
#include "engine/event/wide.h"

/* An array over the domain that is 0 outside `chunks`. */
typedef struct view {
    const int32_t *values;
    uint64_t chunks;
} view;

typedef struct evaluation {
    plan *plan;
    const vector_loops *loops;
    const instance *instance;
    wide_unit *unit;
    view views[CMB_BOTH_WIRES + 1]; /* by wire mask; made when first needed */
    view result;
} evaluation;

static area part(const evaluation *e, uint64_t chunks)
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

static view no_signals(const evaluation *e)
{
    return (view){e->plan->views[0].values, 0};
}

static view view_of_wire(evaluation *e, int side)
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
    uint64_t chunks = mapped_chunks(map, live.chunks);
    int32_t *spread_out = reuse(&e->plan->views[1 << side], part(e, chunks), false);

    e->loops->add_mapped(spread_out, values, map, live);
    return *made = (view){spread_out, chunks};
}

static view view_of(evaluation *e, cmb_wire_mask wires)
{
    if (wires != CMB_BOTH_WIRES)
        return wires ? view_of_wire(e, wires == CMB_SECOND_WIRE) : no_signals(e);
    if (e->views[wires].values)
        return e->views[wires];
    view first = view_of_wire(e, 0), second = view_of_wire(e, 1);

    if (!first.chunks || !second.chunks)
        return first.chunks ? first : second;
    area both = part(e, first.chunks | second.chunks);
    int32_t *sum = reuse(&e->plan->views[wires], both, true);

    e->loops->add(sum, first.values, second.values, both);
    return e->views[wires] = (view){sum, both.chunks};
}

static int32_t slot_sum(const evaluation *e, const uint32_t slots[2])
{
    return cmb_add(e->plan->slots[slots[0]], e->plan->slots[slots[1]]);
}

static int32_t scalar(const evaluation *e, const cmb_operand *operand, size_t number)
{
    return operand->signal == CMB_SIGNAL_NONE ? operand->constant
                                              : slot_sum(e, e->unit->operands[number].slots);
}

static source source_of(evaluation *e, const cmb_operand *operand, size_t number)
{
    return operand->signal == CMB_SIGNAL_EACH ? (source){view_of(e, operand->wires).values, 0}
                                              : (source){NULL, scalar(e, operand, number)};
}

static uint64_t visited_chunks(evaluation *e, const cmb_operand *operand)
{
    return operand->signal == CMB_SIGNAL_EACH ? view_of(e, operand->wires).chunks : 0;
}

static void evaluate_arithmetic(evaluation *e, const cmb_arithmetic *unit)
{
    source left = source_of(e, &unit->left, 0), right = source_of(e, &unit->right, 1);
    area visited = part(e, visited_chunks(e, &unit->left) | visited_chunks(e, &unit->right));
    int32_t sum = 0;

    if (!left.values && !right.values) {
        sum = cmb_op_apply(unit->op, left.constant, right.constant);
    } else if (unit->output == CMB_SIGNAL_EACH && unit->op == CMB_OP_ADD && !right.values &&
               !right.constant) {
        e->result = (view){left.values, visited.chunks}; /* the usual diode */
    } else if (unit->output == CMB_SIGNAL_EACH) {
        int32_t *results = reuse(&e->plan->result, visited, true);

        e->loops->arithmetic(results, unit->op, left, right, visited);
        e->result = (view){results, visited.chunks};
    } else {
        e->loops->arithmetic(e->plan->masks[0], unit->op, left, right, visited);
        sum = e->loops->total((source){NULL, -1}, (source){e->plan->masks[0], 0}, visited);
    }
    cmb_wide_update_named(e->plan, e->instance, e->unit->outputs.items, sum);
}

/* The result as an array that more may be added to, within these chunks. */
static int32_t *open_result(evaluation *e, uint64_t chunks)
{
    scratch *result = &e->plan->result;

    if (e->result.values != result->values) {
        reuse(result, part(e, e->result.chunks), true);
        e->loops->add(result->values, e->result.values, no_signals(e).values, result->used);
    }
    result->used.chunks |= chunks;
    e->result = (view){result->values, result->used.chunks};
    return result->values;
}

static source output_source(evaluation *e, const cmb_decider_output *output)
{
    return (source){output->copy ? view_of(e, output->wires).values : NULL, output->constant};
}

/* Emits the marked signal that is first in the game's order. */
static void emit_first(evaluation *e, const int32_t *marks, area where, source values)
{
    const cmb_signal *signals = e->unit->domain->items;
    size_t first = SIZE_MAX;

    EACH_RUN (from, to, where) {
        for (size_t i = from; i < to; i++) {
            if (marks[i] && (first == SIZE_MAX ||
                             cmb_signal_precedes(e->plan->evaluator.signals, signals[i], signals[first])))
                first = i;
        }
    }
    if (first == SIZE_MAX)
        return;
    int32_t *result = open_result(e, (uint64_t)1 << (first >> where.shift));

    result[first] = cmb_add(result[first], values.values ? values.values[first] : values.constant);
}

/* Returns the value of a named output. */
static int32_t emit_marked(evaluation *e, const cmb_decider_output *output, const int32_t *marks, area where)
{
    if (output->signal == CMB_SIGNAL_NONE || !where.chunks)
        return 0;
    source values = output_source(e, output);

    if (cmb_signal_is_named(output->signal))
        return e->loops->total((source){marks, 0}, values, where);
    if (output->signal == CMB_SIGNAL_ANYTHING)
        emit_first(e, marks, where, values);
    else
        e->loops->add_masked(open_result(e, where.chunks), marks, values, where);
    return 0;
}

static bool condition_holds(evaluation *e, const cmb_decider *unit, size_t number)
{
    const cmb_condition *condition = &unit->conditions.items[number];
    int32_t right = scalar(e, &condition->right, 2 * number + 1);

    if (!cmb_signal_is_quantifier(condition->left.signal))
        return cmb_compare(condition->comparator, scalar(e, &condition->left, 2 * number), right);
    bool needs_one = condition->left.signal == CMB_SIGNAL_ANYTHING;
    view left = view_of(e, condition->left.wires);

    return e->loops->exists(left.values, condition->comparator, right, needs_one,
                            e->unit->operands[2 * number + 1].position, part(e, left.chunks)) == needs_one;
}

/* Judges the conditions without `each` in the AND group that starts at `first`, and finds its end. */
static bool group_may_hold(evaluation *e, const cmb_decider *unit, size_t first, size_t *end)
{
    bool holds = true;

    *end = first;
    do {
        holds = holds &&
                (cmb_condition_uses_each(&unit->conditions.items[*end]) || condition_holds(e, unit, *end));
    } while (++*end < unit->conditions.count && unit->conditions.items[*end].and_previous);
    return holds;
}

/* Up to 1.1, `anything` comes out as a signal that met the condition. */
static void keep_those_that_met(evaluation *e, const cmb_condition *condition, int32_t *marks, area where)
{
    source tested = {view_of(e, condition->left.wires).values, 0};
    uint32_t compared = e->unit->operands[1].position;

    e->loops->filter(marks, marks, CMB_CMP_NE, tested, (source){0}, where);
    e->loops->filter(marks, marks, condition->comparator, tested,
                     (source){NULL, scalar(e, &condition->right, 1)}, where);
    if (compared != CMB_NONE)
        marks[compared] = 0;
}

static void emit_wildcard(evaluation *e, const cmb_decider *unit, const cmb_decider_output *output)
{
    view input = view_of(e, output->wires);
    area where = part(e, input.chunks);
    int32_t *marks = e->plan->masks[0];

    if (output->signal == CMB_SIGNAL_EVERYTHING && output->copy && !e->result.chunks) {
        e->result = input;
        return;
    }
    e->loops->present(marks, (const int32_t *[]){input.values, input.values, input.values}, where);
    if (output->signal == CMB_SIGNAL_ANYTHING && unit->era != CMB_ERA_2_0 && unit->conditions.count > 0 &&
        cmb_signal_is_quantifier(unit->conditions.items[0].left.signal))
        keep_those_that_met(e, unit->conditions.items, marks, where);
    emit_marked(e, output, marks, where);
}

static void decide_once(evaluation *e, const cmb_decider *unit)
{
    bool holds = false;

    for (size_t first = 0; !holds && first < unit->conditions.count;)
        holds = group_may_hold(e, unit, first, &first);
    for (size_t i = 0; i < e->unit->outputs.count; i++) {
        const cmb_decider_output *output = decider_output(unit, i);
        wide_output *linked = &e->unit->outputs.items[i];
        bool emits = holds == (i < unit->outputs.count);

        if (linked->signal) {
            int32_t value = output->copy ? slot_sum(e, linked->copied) : output->constant;

            cmb_wide_update_named(e->plan, e->instance, linked, emits ? value : 0);
        } else if (emits && output->signal) {
            emit_wildcard(e, unit, output);
        }
    }
}

/* Marks the signals that `each` stands for. */
static area mark_visited(evaluation *e, const cmb_decider *unit, int32_t *marks)
{
    const int32_t *zeros = no_signals(e).values, *by_wires[CMB_BOTH_WIRES + 1] = {zeros, zeros, zeros, zeros};
    uint64_t chunks = 0;

    CMB_EACH (const cmb_condition, condition, unit->conditions) {
        for (int side = 0; side < 2; side++) {
            const cmb_operand *operand = side ? &condition->right : &condition->left;

            if (operand->signal == CMB_SIGNAL_EACH)
                by_wires[operand->wires] = view_of(e, operand->wires).values;
            chunks |= visited_chunks(e, operand);
        }
    }
    e->loops->present(marks, by_wires + 1, part(e, chunks));
    return part(e, chunks);
}

/* Those of the marked signals that meet a group's conditions on `each`. It may be `marks` itself. */
static const int32_t *filter_group(evaluation *e, const cmb_decider *unit, size_t first, size_t end,
                                   const int32_t *marks, area where)
{
    int32_t *kept = e->plan->masks[1];

    for (size_t i = first; i < end; i++) {
        const cmb_condition *test = &unit->conditions.items[i];

        if (!cmb_condition_uses_each(test))
            continue;
        e->loops->filter(kept, marks, test->comparator, source_of(e, &test->left, 2 * i),
                         source_of(e, &test->right, 2 * i + 1), where);
        marks = kept;
    }
    return marks;
}

static void decide_per_signal(evaluation *e, const cmb_decider *unit)
{
    int32_t *visited = e->plan->masks[0], *rest = e->plan->masks[2];
    area where = mark_visited(e, unit, visited);
    const int32_t *passed = NULL, *failed = visited;

    for (size_t first = 0, end; first < unit->conditions.count; first = end) {
        if (!group_may_hold(e, unit, first, &end))
            continue;
        const int32_t *group = filter_group(e, unit, first, end, failed, where);

        if (failed == visited && end == unit->conditions.count && unit->else_outputs.count == 0) {
            passed = group;
        } else {
            e->loops->remove(rest, failed, group, where);
            failed = rest;
        }
    }
    if (!passed) {
        e->loops->remove(e->plan->masks[1], visited, failed, where);
        passed = e->plan->masks[1];
    }
    for (size_t i = 0; i < e->unit->outputs.count; i++) {
        int32_t named =
            emit_marked(e, decider_output(unit, i), i < unit->outputs.count ? passed : failed, where);

        cmb_wide_update_named(e->plan, e->instance, &e->unit->outputs.items[i], named);
    }
}

void cmb_wide_evaluate(plan *p, const instance *it)
{
    evaluation e = {.plan = p, .loops = p->loops, .instance = it, .unit = it->wide};

    e.result = no_signals(&e);
    if (it->settings->kind == CMB_ARITHMETIC)
        evaluate_arithmetic(&e, &it->settings->arithmetic);
    else if (e.unit->uses_each)
        decide_per_signal(&e, &it->settings->decider);
    else
        decide_once(&e, &it->settings->decider);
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

void cmb_wide_update_named(plan *p, const instance *it, wide_output *output, int32_t value)
{
    int32_t delta = difference(value, output->value);

    output->value = value;
    for (int side = 0; delta && side < 2; side++) {
        if (output->positions[side] != CMB_NONE)
            CMB_PUSH(p->slot_changes, (slot_change){it->out[side], output->positions[side], delta});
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
                wake_channel(&p->wake, readers[map ? map->positions[i] : i]);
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
        wake_channel(&p->wake, target->readers);
        if (target->watched)
            wake_slot_readers(p, target, map, change);
    }
}
