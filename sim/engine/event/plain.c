/* Units that run through cmb_evaluate(), on sets made from the slots. Sources are here too: they never
 * wake by themselves, so a ROM is added to its nets once and costs nothing afterwards. */
#include "engine/event/plan.h"

/* Reading this many signals costs about as much as the rest of an evaluation. */
enum { SIGNALS_AN_EVALUATION = 4 };

static void make_restless(plan *p, const instance *it)
{
    if (!it->plain->restless)
        CMB_PUSH(p->restless, it->plain);
    it->plain->restless = true;
}

static void make_plain(plan *p, instance *it)
{
    it->plain = cmb_arena_alloc(&p->arena, 1, sizeof *it->plain);
    it->method = AS_PLAIN;
    it->plain->instance = (uint32_t)(it - p->instances);
    if (cmb_kind_is_combinator(it->settings->kind))
        it->plain->random_key = cmb_world_random_key(p->world, plan_site(p, it));
}

static bool reads_inputs(const instance *it)
{
    return cmb_kind_has(it->settings->kind, CMB_COMPUTES | CMB_SHOWS);
}

void cmb_plain_link(plan *p, instance *it)
{
    make_plain(p, it);
    for (int side = 0; side < 2 && reads_inputs(it); side++) {
        if (it->in[side])
            cmb_wake_subscribe(&p->wake, &p->nets[it->in[side]].readers, it->bit);
    }
    cmb_plain_retune(p, it);
}

/* Audiences cannot take new readers, so the unit runs in every tick until the world is compiled again. */
void cmb_plain_demote(plan *p, instance *it)
{
    const instance *former = cmb_arena_copy(&p->arena, it, 1, sizeof *it);

    if (it->method == AS_LANE)
        p->blocks[it->bit / LANES]->lanes &= ~((uint64_t)1 << it->bit % LANES);
    make_plain(p, it);
    it->plain->former = former;
    make_restless(p, it);
    p->debt++;
}

void cmb_plain_promote(plan *p, instance *it)
{
    it->plain->restless = false;
    cmb_set_free(&it->plain->output);
    *it = *it->plain->former;
    if (it->method == AS_LANE) {
        p->blocks[it->bit / LANES]->lanes |= (uint64_t)1 << it->bit % LANES;
        p->blocks[it->bit / LANES]->outputs[it->bit % LANES] = 0; /* sweeps went on writing it */
    }
}

void cmb_plain_retune(plan *p, const instance *it)
{
    if (cmb_settings_depend_on_tick(it->settings))
        make_restless(p, it);
}

void cmb_plan_read_net(plan *p, net *from, cmb_set *out)
{
    const int32_t *values = p->slots + from->first_slot;
    const cmb_signal *signals = from->signals->items;

    out->count = 0;
    EACH_RUN (start, end, net_live_area(p, from)) {
        size_t count = out->count, last = CMB_MIN(end, from->signals->count);

        CMB_RESERVE(*out, count + (last - start));
        for (size_t i = start; i < last; i++) {
            out->items[count] = (cmb_entry){signals[i], values[i]};
            count += values[i] != 0;
        }
        out->count = count;
    }
}

/* Neighbours often read the same nets, as the lamps of a screen do. */
static void read_inputs(plan *p, const instance *it)
{
    for (int side = 0; side < 2 && reads_inputs(it); side++) {
        if (p->input_nets[side] != it->in[side])
            cmb_plan_read_net(p, &p->nets[it->in[side]], &p->inputs[side]);
        p->input_nets[side] = it->in[side];
        p->debt += it->plain->former ? (int64_t)p->inputs[side].count / SIGNALS_AN_EVALUATION : 0;
    }
}

static bool selects_one(const cmb_settings *settings)
{
    return settings->kind == CMB_SELECTOR && settings->selector.mode == CMB_SELECT_INDEX &&
           settings->selector.comparator == CMB_CMP_EQ;
}

void cmb_plain_evaluate(plan *p, const instance *it)
{
    cmb_inputs inputs = {
        {&p->inputs[0], &p->inputs[1]}, it->in[0] || it->in[1], p->tick, it->plain->random_key};
    cmb_set *sum = &p->evaluator.part;

    read_inputs(p, it);
    if (selects_one(it->settings)) {
        cmb_set_copy(sum, inputs.wires[0]);
        cmb_set_add_all(sum, inputs.wires[1]);
        cmb_event_select_one(p->evaluator.signals, &it->settings->selector, sum, &p->next);
    } else {
        cmb_evaluate(&p->evaluator, it->settings, &inputs, &p->next);
    }
    cmb_plain_set_output(p, it, &p->next);
}

/* Signals change in order, so `guesses` holds for each net the position after the latest. */
static void change_signal(plan *p, const instance *it, cmb_entry change, uint32_t guesses[2])
{
    for (int side = 0; side < 2; side++) {
        const layout *signals = p->nets[it->out[side]].signals;
        bool is_next = guesses[side] < signals->count && signals->items[guesses[side]] == change.signal;
        uint32_t position = is_next ? guesses[side] : cmb_signal_span_find(signals, change.signal);

        guesses[side] = position + 1;
        if (position != CMB_NONE) {
            CMB_PUSH(p->slot_changes, (slot_change){it->out[side], position, change.value});
        } else if (it->out[side]) {
            p->overflowed = true;
            it->plain->lost = change.signal;
        }
    }
}

void cmb_plain_set_output(plan *p, const instance *it, const cmb_set *output)
{
    const cmb_set *old = &it->plain->output;
    uint32_t guesses[2] = {0};
    bool changed = false;

    for (size_t i = 0, j = 0; i < old->count || j < output->count;) {
        cmb_signal was = i < old->count ? old->items[i].signal : UINT32_MAX;
        cmb_signal is = j < output->count ? output->items[j].signal : UINT32_MAX;
        int32_t delta =
            difference(is <= was ? output->items[j++].value : 0, was <= is ? old->items[i++].value : 0);

        if (delta)
            change_signal(p, it, (cmb_entry){CMB_MIN(was, is), delta}, guesses);
        changed |= delta != 0;
    }
    if (changed)
        cmb_set_copy(&it->plain->output, output);
}
