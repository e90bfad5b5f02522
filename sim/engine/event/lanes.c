/* Units that do one operation on named signals. They read and write fixed slots, one at a time while few
 * in a block are awake and in a straight sweep while many are. */
#include "engine/event/plan.h"

/* With this many lanes awake, a sweep is quicker than running them singly. */
enum { FEWEST_SWEPT = 10 };
/* With this many changes, waking the readers of the whole block is quicker than picking them out. */
enum { MANY_CHANGES = 12 };
/* See the plan's `work`. */
enum { LANE_WORK = 10 };

typedef struct lane_recipe {
    lane_form form;
    uint8_t operation;
    cmb_value operands[LANE_OPERANDS];
    cmb_signal output;
} lane_recipe;

/* The one signal that those wires can carry, which a wildcard on them therefore is; else CMB_SIGNAL_NONE. */
static cmb_signal only_signal(const plan *p, const instance *it, cmb_wire_mask wires)
{
    const layout *first = p->nets[wires & CMB_FIRST_WIRE ? it->in[0] : 0].signals;
    const layout *second = p->nets[wires & CMB_SECOND_WIRE ? it->in[1] : 0].signals;

    if (first->count + second->count == 1 || (first->count == 1 && first == second))
        return (first->count ? first : second)->items[0];
    return CMB_SIGNAL_NONE;
}

/* A lane is two steps: one that calculates or compares, and one that emits the result or is guarded by it. */
static bool make_recipe(const plan *p, const instance *it, const cmb_lowered *form, lane_recipe *made)
{
    if (form->steps.count != 2)
        return false;
    const cmb_step *work = &form->steps.items[0], *emit = &form->steps.items[1];
    cmb_signal only = form->scans ? only_signal(p, it, form->scans) : CMB_SIGNAL_NONE;

    if (emit->primitive != CMB_STEP_EMIT || !cmb_value_is(work->guard, 1) || work->signal ||
        work->b.per_signal)
        return false;
    *made = (lane_recipe){
        COMPARES, work->op, {work->a, work->b}, emit->signal == CMB_SIGNAL_EACH ? only : emit->signal};
    if (work->primitive == CMB_STEP_CALCULATE && emit->a.origin == CMB_FROM_STEP &&
        cmb_value_is(emit->guard, 1))
        made->form = work->per_signal ? CALCULATES_IF_PRESENT : CALCULATES;
    else if (work->primitive == CMB_STEP_COMPARE && emit->guard.origin == CMB_FROM_STEP &&
             (!work->per_signal || (emit->a.per_signal && emit->a.wires == work->a.wires)))
        made->operands[PASSED] = emit->a;
    else
        return false;
    for (cmb_value *operand = made->operands; operand < made->operands + LANE_OPERANDS; operand++) {
        if (operand->origin != CMB_FROM_CONSTANT &&
            (operand->origin != CMB_FROM_WIRES || (operand->per_signal && !only)))
            return false;
        operand->signal = operand->per_signal ? only : operand->signal;
    }
    return true;
}

static uint32_t kind_of(const lane_recipe *made)
{
    return (uint32_t)made->form * CMB_OP_INVALID + made->operation;
}

/* 0 for a constant, 2 if the signal can be on both wires, and 1 otherwise. */
static uint32_t operand_style(const plan *p, const instance *it, const cmb_value *operand)
{
    if (operand->origin == CMB_FROM_CONSTANT)
        return 0;
    return 1 + (operand->wires == CMB_BOTH_WIRES && net_slot(&p->nets[it->in[0]], operand->signal) &&
                net_slot(&p->nets[it->in[1]], operand->signal));
}

bool cmb_lane_classify(const plan *p, const instance *it, uint32_t *kind, uint32_t *style)
{
    lane_recipe made;

    if (!make_recipe(p, it, &it->settings->lowered, &made))
        return false;
    *kind = kind_of(&made);
    *style = 0;
    for (int i = 0; i < LANE_OPERANDS; i++)
        *style = *style * 3 + operand_style(p, it, &made.operands[i]);
    return true;
}

static lane_block *block_of(const plan *p, const instance *it)
{
    return p->blocks[it->bit / LANES];
}

static uint32_t constant_slot(const plan *p, const instance *it, int operand)
{
    return block_of(p, it)->constants + (uint32_t)operand * LANES + it->bit % LANES;
}

static void link_targets(plan *p, const instance *it)
{
    lane_block *block = block_of(p, it);
    uint8_t count = 0;

    for (int side = 0; side < 2; side++) {
        net *target = &p->nets[it->out[side]];
        uint32_t slot = net_slot(target, it->lane_signal);

        block->targets[side][it->bit % LANES] = SINK_SLOT;
        if (slot == ZERO_SLOT)
            continue;
        block->targets[count++][it->bit % LANES] = slot;
        target->pinned |= net_chunk(target, slot - target->first_slot);
        target->live.chunks |= target->pinned;
    }
    block->target_count = CMB_MAX(block->target_count, count);
}

void cmb_lane_link(plan *p, instance *it)
{
    lane_block *block = block_of(p, it);
    uint32_t lane = it->bit % LANES;
    lane_recipe made = {0};

    make_recipe(p, it, &it->settings->lowered, &made);
    block->lanes |= (uint64_t)1 << lane;
    block->form = (uint8_t)made.form;
    block->operation = made.operation;
    for (int i = 0; i < LANE_OPERANDS; i++) {
        uint32_t slots[2] = {constant_slot(p, it, i), ZERO_SLOT};

        if (made.operands[i].origin == CMB_FROM_CONSTANT)
            p->slots[slots[0]] = made.operands[i].number;
        else
            cmb_plan_link_operand(p, it, made.operands[i], slots);
        block->slots[i][0][lane] = slots[0];
        block->slots[i][1][lane] = slots[1];
    }
    it->lane_signal = made.output;
    link_targets(p, it);
}

static spread spread_of(const uint32_t *slots, uint64_t lanes)
{
    bool same = true, consecutive = true;

    EACH_BIT (lane, lanes) {
        same &= slots[lane] == slots[0];
        consecutive &= slots[lane] == slots[0] + lane;
    }
    if (same)
        return slots[0] == ZERO_SLOT ? ALL_ZERO : ALL_SAME;
    return consecutive ? CONSECUTIVE : SCATTERED;
}

void cmb_lanes_finish(plan *p, lane_block *block)
{
    uint32_t readers[2 * LANES];
    size_t count = 0;

    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < LANE_OPERANDS; i++)
            block->spreads[i][side] = (uint8_t)spread_of(block->slots[i][side], block->lanes);
        EACH_BIT (lane, block->lanes)
            readers[count++] = p->slot_readers[block->targets[side][lane]];
    }
    block->readers = cmb_wake_merge(&p->wake, readers, count);
}

/* Without a POPCNT instruction the builtin is a call. */
static int count_lanes(uint64_t lanes)
{
    lanes -= lanes >> 1 & 0x5555555555555555u;
    lanes = (lanes & 0x3333333333333333u) + (lanes >> 2 & 0x3333333333333333u);
    return (int)(((lanes + (lanes >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

static int32_t operand_value(const lane_block *block, const int32_t *slots, int operand, size_t lane)
{
    return cmb_add(slots[block->slots[operand][0][lane]], slots[block->slots[operand][1][lane]]);
}

/* Returns the lane as a mask if its output changed. */
static uint64_t update_lane(lane_block *block, size_t lane, int32_t next)
{
    block->deltas[lane] = difference(next, block->outputs[lane]);
    block->outputs[lane] = next;
    return (uint64_t)(block->deltas[lane] != 0) << lane;
}

static uint64_t evaluate_singly(lane_block *block, const int32_t *slots, uint64_t lanes)
{
    uint64_t changed = 0;

    EACH_BIT (lane, lanes) {
        int32_t left = operand_value(block, slots, LEFT, lane),
                right = operand_value(block, slots, RIGHT, lane);
        int32_t next = 0;

        if (block->form == COMPARES)
            next = cmb_compare(block->operation, left, right) ? operand_value(block, slots, PASSED, lane) : 0;
        else if (block->form == CALCULATES || left != 0)
            next = cmb_op_apply(block->operation, left, right);
        changed |= update_lane(block, lane, next);
    }
    return changed;
}

/* A sweep also computes lanes that are asleep, which does no harm: they give what they gave before. */
void cmb_lanes_evaluate(plan *p, lane_block *block, uint64_t lanes)
{
    uint64_t count = (uint64_t)count_lanes(lanes);
    uint64_t changed =
        count >= FEWEST_SWEPT ? p->loops->sweep(block, p->slots) : evaluate_singly(block, p->slots, lanes);

    p->work += LANE_WORK * CMB_MIN(count, FEWEST_SWEPT);
    p->evaluations += count;
    if (changed && block->target_count)
        CMB_PUSH(p->block_changes, (block_change){block, changed});
}

void cmb_lanes_commit(plan *p, block_change change)
{
    const lane_block *block = change.block;
    bool wakes_all = block->readers && count_lanes(change.lanes) >= MANY_CHANGES;
    int32_t *slots = p->slots;

    for (int side = 0; side < block->target_count; side++) {
        const uint32_t *targets = block->targets[side];

        if (change.lanes == UINT64_MAX) {
#pragma GCC unroll 8
            for (size_t lane = 0; lane < LANES; lane++)
                slots[targets[lane]] = cmb_add(slots[targets[lane]], block->deltas[lane]);
        } else {
            EACH_BIT (lane, change.lanes)
                slots[targets[lane]] = cmb_add(slots[targets[lane]], block->deltas[lane]);
        }
        EACH_BIT (lane, wakes_all ? 0 : change.lanes)
            wake_audience(&p->wake, p->slot_readers[targets[lane]]);
    }
    if (wakes_all)
        wake_audience(&p->wake, block->readers);
}

bool cmb_lane_retune(plan *p, const instance *it, const cmb_lowered *form)
{
    lane_recipe old, made;

    if (!make_recipe(p, it, &it->settings->lowered, &old) || !make_recipe(p, it, form, &made) ||
        kind_of(&made) != kind_of(&old) || made.output != old.output)
        return false;
    for (int i = 0; i < LANE_OPERANDS; i++) {
        cmb_value was = old.operands[i], is = made.operands[i];

        if (was.origin != is.origin ||
            (is.origin == CMB_FROM_WIRES && (was.signal != is.signal || was.wires != is.wires)))
            return false;
    }
    for (int i = 0; i < LANE_OPERANDS; i++)
        p->slots[constant_slot(p, it, i)] = made.operands[i].number;
    return true;
}

void cmb_lane_output(const plan *p, const instance *it, cmb_set *out)
{
    out->count = 0;
    cmb_set_add(out, it->lane_signal, block_of(p, it)->outputs[it->bit % LANES]);
}

bool cmb_lane_set_output(plan *p, const instance *it, const cmb_set *output)
{
    int32_t value = cmb_set_get(output, it->lane_signal);

    if (output->count != (value != 0))
        return false;
    CMB_PUSH(p->block_changes,
             (block_change){block_of(p, it), update_lane(block_of(p, it), it->bit % LANES, value)});
    return true;
}
