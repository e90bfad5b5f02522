/* Ticks in native code. It runs on a copy of the slots and outputs, and the plan learns only the result. */
#include "engine/event/program.h"

static bool take_outputs(program *it, const flat_unit *unit)
{
    size_t kept = 0;

    cmb_plan_output(it->plan, &it->plan->instances[unit->instance], &it->set);
    for (uint32_t i = unit->first_output; i < unit->first_output + unit->output_count; i++) {
        it->values[i] = it->first_values[i] = cmb_set_get(&it->set, it->signals.items[i]);
        kept += it->values[i] != 0;
    }
    return kept == it->set.count;
}

/* The unit wakes in any case, since its inputs may have changed and changed back. */
static void give_outputs(program *it, plan *p, const flat_unit *unit)
{
    instance *target = &p->instances[unit->instance];
    uint32_t first = unit->first_output;

    wake_bit(&p->wake, target->bit);
    if (memcmp(it->values + first, it->first_values + first, unit->output_count * sizeof *it->values) == 0)
        return;
    it->set.count = 0;
    for (uint32_t i = first; i < first + unit->output_count; i++)
        cmb_set_add(&it->set, it->signals.items[i], it->values[i]);
    cmb_plan_put_output(p, target, &it->set);
}

/* Leaves the old values in the changes, so doing it again undoes it. */
static inline void commit(const program *it, output_change *end)
{
    int32_t *slots = it->slots, *values = it->values;
    const flat_output *outputs = it->outputs.items;
    const group_wake *wakes = it->wakes.items;
    uint64_t *awake = it->awake;

    for (output_change *change = it->changes; change < end; change++) {
        flat_output output = outputs[change->output];
        int32_t old = values[change->output], delta = difference(change->value, old);

        values[change->output] = change->value;
        change->value = old;
        slots[output.targets[0]] = cmb_add(slots[output.targets[0]], delta);
        slots[output.targets[1]] = cmb_add(slots[output.targets[1]], delta);
        for (const group_wake *wake = wakes + output.first_wake; output.wakes-- > 0; wake++)
            awake[wake->word] |= wake->mask;
    }
}

static bool some_stop_holds(const program *it)
{
    CMB_EACH (const probe, tested, it->plan->probes) {
        if (probe_holds(it->plan, it->slots, *tested))
            return true;
    }
    return false;
}

static int64_t run_ticks(const program *it, group_function *const *groups, int64_t ticks, bool heeds_stops)
{
    size_t words = count_group_words(it);

    for (int64_t tick = 0; tick < ticks; tick++) {
        output_change *end = it->changes;

        for (size_t word = 0; word < words; word++) {
            EACH_BIT (bit, it->awake[word])
                end = groups[word * 64 + bit](it->slots, it->values, end);
            it->awake[word] = 0;
        }
        commit(it, end);
        if (heeds_stops && some_stop_holds(it)) {
            commit(it, end);
            return tick;
        }
        if (end == it->changes)
            break;
    }
    return ticks;
}

int64_t cmb_program_sprint(program *it, plan *p, program_kernel *kernel, int64_t ticks, bool heeds_stops)
{
    CMB_EACH (const flat_unit, unit, it->units) {
        if (!take_outputs(it, unit))
            return 0;
    }
    memcpy(it->slots, p->slots, p->slot_count * sizeof *it->slots);
    for (size_t group = 0; group < it->group_ends.count; group++)
        it->awake[group / 64] |= (uint64_t)1 << group % 64;
    ticks = run_ticks(it, kernel(cmb_power), ticks, heeds_stops);
    CMB_EACH (const flat_unit, unit, it->units)
        give_outputs(it, p, unit);
    return ticks;
}
