/* Units that run through cmb_evaluate(), on sets made from the slots. Sources are here too: they never
 * wake by themselves, so a ROM is added to its nets once and costs nothing afterwards. */
#include "engine/event/plan.h"

static void make_restless(plan *p, const instance *it)
{
    if (!it->plain->restless)
        CMB_PUSH(p->restless, (uint32_t)(it - p->instances));
    it->plain->restless = true;
}

static void make_plain(plan *p, instance *it)
{
    it->plain = cmb_arena_alloc(&p->arena, 1, sizeof *it->plain);
    it->method = AS_PLAIN;
    if (it->settings->kind == CMB_SELECTOR)
        it->plain->random_key = cmb_world_random_key(p->world, plan_site(p, it));
}

static bool reads_inputs(const instance *it)
{
    cmb_kind kind = it->settings->kind;

    return cmb_kind_is_combinator(kind) || kind == CMB_LAMP || kind == CMB_PANEL;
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

/* Channels cannot take new readers, so the unit runs in every tick until the world is compiled again. */
void cmb_plain_demote(plan *p, instance *it)
{
    if (it->method == AS_LANE)
        p->blocks[it->bit / LANES]->lanes &= ~((uint64_t)1 << it->bit % LANES);
    make_plain(p, it);
    it->plain->demoted = true;
    make_restless(p, it);
}

void cmb_plain_retune(plan *p, const instance *it)
{
    if (cmb_settings_depend_on_tick(it->settings))
        make_restless(p, it);
}

void cmb_plan_read_net(plan *p, net *from, cmb_set *out)
{
    const int32_t *values = p->slots + from->first_slot;

    out->count = 0;
    EACH_RUN (start, end, net_live_area(p, from)) {
        for (size_t i = start; i < CMB_MIN(end, from->signals->count); i++) {
            if (values[i])
                CMB_PUSH(*out, (cmb_entry){from->signals->items[i], values[i]});
        }
    }
}

void cmb_plain_evaluate(plan *p, const instance *it)
{
    cmb_inputs inputs = {
        {&p->inputs[0], &p->inputs[1]}, it->in[0] || it->in[1], p->tick, it->plain->random_key};

    for (int side = 0; side < 2; side++)
        cmb_plan_read_net(p, &p->nets[reads_inputs(it) ? it->in[side] : 0], &p->inputs[side]);
    if (it->plain->demoted)
        p->debt += (int64_t)(p->inputs[0].count + p->inputs[1].count) / 4;
    cmb_evaluate(&p->evaluator, it->settings, &inputs, &p->next);
    cmb_plain_set_output(p, it, &p->next);
}

static void change_signal(plan *p, const instance *it, cmb_signal signal, int32_t delta)
{
    for (int side = 0; side < 2; side++) {
        uint32_t position = cmb_signal_span_find(p->nets[it->out[side]].signals, signal);

        if (position != CMB_NONE) {
            CMB_PUSH(p->slot_changes, (slot_change){it->out[side], position, delta});
        } else if (it->out[side]) {
            p->overflowed = true;
            it->plain->lost = signal;
        }
    }
}

void cmb_plain_set_output(plan *p, const instance *it, const cmb_set *output)
{
    const cmb_set *old = &it->plain->output;
    bool changed = false;

    for (size_t i = 0, j = 0; i < old->count || j < output->count;) {
        cmb_signal was = i < old->count ? old->items[i].signal : UINT32_MAX;
        cmb_signal is = j < output->count ? output->items[j].signal : UINT32_MAX;
        int32_t delta =
            difference(is <= was ? output->items[j++].value : 0, was <= is ? old->items[i++].value : 0);

        if (delta)
            change_signal(p, it, CMB_MIN(was, is), delta);
        changed |= delta != 0;
    }
    if (changed)
        cmb_set_copy(&it->plain->output, output);
}
