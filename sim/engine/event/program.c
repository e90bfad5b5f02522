/* Unrolling a plan's units, and sorting them into groups. */
#include "engine/event/program.h"

#include "circuit/unroll.h"

enum {
    /* The compiler would need over ten seconds for more. Wide wires are better off in vector loops. */
    MOST_STEPS = 50000,
    MOST_UNIT_STEPS = 400,
    /* A group runs whole, even if only one of its units has news. */
    GROUP_STEPS = 96,
};

void cmb_flat_slots(const plan *p, const flat_unit *unit, cmb_value value, uint32_t slots[2])
{
    for (int side = 0; side < 2; side++) {
        bool reads = value.origin == CMB_FROM_WIRES && value.wires >> side & 1;

        slots[side] =
            reads ? net_slot(&p->nets[p->instances[unit->instance].in[side]], value.signal) : ZERO_SLOT;
    }
}

static bool add_output(program *it, flat_unit *unit, cmb_signal signal)
{
    const plan *p = it->plan;
    flat_output output = {{SINK_SLOT, SINK_SLOT}, 0, 0};

    for (uint32_t i = unit->first_output; i < it->outputs.count; i++) {
        if (it->signals.items[i] == signal)
            return true;
    }
    for (int side = 0; side < 2; side++) {
        uint32_t target = p->instances[unit->instance].out[side];

        if (target && (output.targets[side] = net_slot(&p->nets[target], signal)) == ZERO_SLOT)
            return false;
    }
    CMB_PUSH(it->outputs, output);
    CMB_PUSH(it->signals, signal);
    unit->output_count++;
    return true;
}

static bool add_unit(program *it, uint32_t number, cmb_steps *flat)
{
    const plan *p = it->plan;
    const instance *whole = &p->instances[number];
    const cmb_lowered *form = &whole->settings->lowered;
    cmb_signal_span wires[] = {*p->nets[whole->in[0]].signals, *p->nets[whole->in[1]].signals};
    flat_unit unit = {number, .first_step = (uint32_t)it->steps.count,
                      .first_output = (uint32_t)it->outputs.count};

    if (!cmb_kind_is_combinator(whole->settings->kind) ||
        (form->needs_wire && !whole->in[0] && !whole->in[1]))
        return true;
    if (cmb_lowered_is_timed(form) || !cmb_unroll(form, p->evaluator.signals, wires, MOST_UNIT_STEPS, flat))
        return false;
    CMB_EACH (const cmb_step, step, *flat) {
        if (step->primitive == CMB_STEP_EMIT && !add_output(it, &unit, step->signal))
            return false;
        CMB_PUSH(it->steps, *step);
    }
    unit.step_count = (uint32_t)flat->count;
    CMB_PUSH(it->units, unit);
    return it->steps.count <= MOST_STEPS;
}

/* One use of a slot. */
typedef struct slot_use {
    uint32_t slot, unit;
} slot_use;

typedef CMB_LIST(slot_use) readings;

static void list_readings(const program *it, readings *list)
{
    list->count = 0;
    for (uint32_t number = 0; number < it->units.count; number++) {
        const flat_unit *unit = &it->units.items[number];

        for (size_t i = 0; i < unit->step_count * (size_t)3; i++) {
            uint32_t slots[2];

            cmb_flat_slots(it->plan, unit, it->steps.items[unit->first_step + i / 3].values[i % 3], slots);
            for (int side = 0; side < 2; side++) {
                if (slots[side] != ZERO_SLOT)
                    CMB_PUSH(*list, (slot_use){slots[side], number});
            }
        }
    }
}

static void find_triggers(program *it, const readings *list)
{
    uint32_t *readers = cmb_alloc(it->plan->slot_count, sizeof *readers);

    CMB_EACH (const flat_output, output, it->outputs)
        readers[output->targets[0]] = readers[output->targets[1]] = 1;
    CMB_EACH (const slot_use, use, *list)
        readers[use->slot] += readers[use->slot] > 0;
    CMB_EACH (const slot_use, use, *list) {
        flat_unit *unit = &it->units.items[use->unit];

        if (readers[use->slot] > readers[unit->trigger])
            unit->trigger = use->slot;
    }
    free(readers);
}

static int compare_units(const void *first, const void *second)
{
    const flat_unit *a = first, *b = second;

    return a->trigger != b->trigger ? (a->trigger < b->trigger ? -1 : 1) : a->instance < b->instance ? -1 : 1;
}

static void make_groups(program *it)
{
    size_t steps = 0;

    qsort(it->units.items, it->units.count, sizeof *it->units.items, compare_units);
    for (uint32_t end = 1; end <= it->units.count; end++) {
        const flat_unit *last = &it->units.items[end - 1];

        steps += last->step_count;
        if (end == it->units.count || last[1].trigger != last->trigger || steps >= GROUP_STEPS) {
            CMB_PUSH(it->group_ends, end);
            steps = 0;
        }
    }
}

static void link_groups(program *it, const readings *list)
{
    size_t words = count_group_words(it);
    uint32_t *rows = cmb_alloc(it->plan->slot_count, sizeof *rows), row_count = 1, group = 0;

    CMB_EACH (const slot_use, use, *list)
        rows[use->slot] = rows[use->slot] ? rows[use->slot] : row_count++;
    uint64_t *masks = cmb_alloc(row_count * words, sizeof *masks);

    CMB_EACH (const slot_use, use, *list) {
        while (use->unit >= it->group_ends.items[group])
            group++;
        masks[rows[use->slot] * words + group / 64] |= (uint64_t)1 << group % 64;
    }
    CMB_EACH (flat_output, output, it->outputs) {
        output->first_wake = (uint32_t)it->wakes.count;
        for (size_t word = 0; word < words; word++) {
            uint64_t mask = masks[rows[output->targets[0]] * words + word] |
                            masks[rows[output->targets[1]] * words + word];

            if (mask)
                CMB_PUSH(it->wakes, (group_wake){mask, word});
        }
        output->wakes = (uint32_t)it->wakes.count - output->first_wake;
    }
    free(masks);
    free(rows);
}

static void finish(program *it)
{
    readings list = {0};

    list_readings(it, &list);
    find_triggers(it, &list);
    make_groups(it);
    list_readings(it, &list);
    link_groups(it, &list);
    free(list.items);
    it->slots = cmb_alloc(it->plan->slot_count, sizeof *it->slots);
    it->values = cmb_alloc(it->outputs.count, sizeof *it->values);
    it->first_values = cmb_alloc(it->outputs.count, sizeof *it->first_values);
    it->changes = cmb_alloc(it->outputs.count, sizeof *it->changes);
    it->awake = cmb_alloc(count_group_words(it), sizeof *it->awake);
}

program *cmb_program_of_plan(const plan *p)
{
    program *it = cmb_alloc(1, sizeof *it);
    cmb_steps flat = {0};
    bool fits = true;

    it->plan = p;
    for (uint32_t number = 0; fits && number < p->instance_count; number++)
        fits = add_unit(it, number, &flat);
    free(flat.items);
    if (!fits || it->outputs.count == 0) {
        cmb_program_of_plan_free(it);
        return NULL;
    }
    finish(it);
    return it;
}

void cmb_program_of_plan_free(program *it)
{
    if (!it)
        return;
    void *arrays[] = {it->steps.items,   it->units.items,   it->group_ends.items,
                      it->outputs.items, it->signals.items, it->wakes.items,
                      it->slots,         it->values,        it->first_values,
                      it->awake,         it->changes,       it->set.items};

    for (size_t i = 0; i < CMB_COUNT(arrays); i++)
        free(arrays[i]);
    free(it);
}
