/* The two halves of a tick, and the test of the stop conditions after it. */
#include "engine/event/plan.h"

/* See the plan's `work`. */
enum { WIDE_WORK = 30 };

static void evaluate_word(plan *p, size_t word, uint64_t awake)
{
    lane_block *block = p->blocks[word];
    uint64_t lanes = block ? awake & block->lanes : 0;

    if (lanes)
        cmb_lanes_evaluate(p, block, lanes);
    EACH_BIT (bit, awake & ~lanes) {
        const instance *it = &p->instances[p->instance_at[word * 64 + bit]];

        p->work += WIDE_WORK;
        p->evaluations++;
        if (it->method == AS_WIDE)
            cmb_wide_evaluate(p, it);
        else
            cmb_plain_evaluate(p, it);
    }
}

void cmb_plan_evaluate(plan *p, region which)
{
    wake_set *wake = &p->wake;
    size_t end = p->first_flag[which + 1];

    for (size_t flag = p->first_flag[which]; (flag = wake_next_flag(wake, flag, end)) < end; flag++) {
        wake->flags[flag] = 0;
        for (size_t word = flag * WORDS_A_FLAG; word < (flag + 1) * WORDS_A_FLAG; word++) {
            uint64_t awake = wake->words[word];

            if (!awake)
                continue;
            wake->words[word] = 0;
            evaluate_word(p, word, awake);
        }
    }
    wake->epoch++;
}

static void commit_slot(plan *p, slot_change change)
{
    net *target = &p->nets[change.net];
    uint32_t slot = target->first_slot + change.position;

    p->slots[slot] = cmb_add(p->slots[slot], change.delta);
    target->written |= net_chunk(target, change.position);
    wake_audience(&p->wake, p->slot_readers[slot]);
}

void cmb_plan_commit(plan *p)
{
    for (size_t i = 0; i < p->block_changes.count; i++)
        cmb_lanes_commit(p, p->block_changes.items[i]);
    for (size_t i = 0; i < p->wide_changes.count; i++)
        cmb_wide_commit(p, p->wide_changes.items[i]);
    for (size_t i = 0; i < p->slot_changes.count; i++)
        commit_slot(p, p->slot_changes.items[i]);
    p->input_nets[0] = p->input_nets[1] = CMB_NONE;
    p->block_changes.count = p->wide_changes.count = p->slot_changes.count = p->wide_deltas_used = 0;
}

/* Probes lie in the order of their conditions. One goes to sleep only once it is seen not to hold. */
uint32_t cmb_plan_find_stop(plan *p)
{
    wake_set *wake = &p->wake;
    size_t first = p->first_flag[PROBES], end = p->first_flag[PROBES + 1];

    wake->epoch++;
    for (size_t flag = first; (flag = wake_next_flag(wake, flag, end)) < end; flag++) {
        for (size_t word = flag * WORDS_A_FLAG; word < (flag + 1) * WORDS_A_FLAG; word++) {
            EACH_BIT (bit, wake->words[word]) {
                probe it = p->probes.items[word * 64 + bit - first * BITS_A_FLAG];

                if (probe_holds(p, p->slots, it))
                    return it.stop;
            }
            wake->words[word] = 0;
        }
        wake->flags[flag] = 0;
    }
    return CMB_NONE;
}
