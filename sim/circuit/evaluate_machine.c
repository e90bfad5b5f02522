/* What a machine is set to by its wires. */
#include "circuit/duties.h"
#include "circuit/evaluate.h"

static int32_t within_range(const cmb_duty *duty, int32_t value)
{
    return CMB_MAX(cmb_duties[duty->id].least, CMB_MIN(value, cmb_duties[duty->id].most));
}

static size_t recipe_strength(const cmb_signals *signals, const cmb_entry *entry)
{
    size_t place = 0;

    while (cmb_recipe_types[place] != cmb_signal_prototype(signals, entry->signal)->type)
        place++;
    return CMB_COUNT(cmb_recipe_types) - place;
}

static bool qualifies(const cmb_signals *signals, const cmb_machine *machine, const cmb_duty *duty,
                      cmb_entry entry)
{
    bool above_own = true;

    CMB_EACH (const cmb_entry, own, machine->own)
        above_own &= own->signal != entry.signal || entry.value > own->value;
    return duty->id == CMB_DUTY_SENDS ||
           (entry.value > 0 && above_own &&
            duty->types >> cmb_signal_prototype(signals, entry.signal)->type & 1);
}

static void choose_signals(cmb_evaluator *evaluator, const cmb_machine *machine, const cmb_duty *duty,
                           const cmb_inputs *inputs, cmb_set *out)
{
    const cmb_signals *signals = evaluator->signals;
    cmb_set *chosen = &evaluator->part;
    size_t kept = 0, first = 0;

    chosen->count = 0;
    for (int side = 0; side < 2; side++) {
        if (machine->reads >> side & 1)
            cmb_set_add_all(chosen, inputs->wires[side]);
    }
    CMB_EACH (const cmb_entry, entry, *chosen) {
        if (qualifies(signals, machine, duty, *entry))
            chosen->items[kept++] = *entry;
    }
    chosen->count = kept;
    if (duty->slots)
        cmb_set_sort_for_display(chosen, signals);
    for (size_t i = 1; i < kept && duty->id == CMB_DUTY_RECIPE; i++) {
        if (recipe_strength(signals, &chosen->items[i]) > recipe_strength(signals, &chosen->items[first]))
            first = i;
    }
    for (size_t i = first; i < kept && (!duty->slots || i < first + duty->slots); i++)
        cmb_set_add(out, chosen->items[i].signal,
                    duty->id == CMB_DUTY_FILTERS || duty->id == CMB_DUTY_RECIPE ? 1 : chosen->items[i].value);
}

void cmb_evaluate_machine(cmb_evaluator *evaluator, const cmb_machine *machine, const cmb_inputs *inputs,
                          cmb_set *out)
{
    int32_t listed = 0;

    if (!inputs->connected || !cmb_machine_duty(machine, CMB_DUTY_IF))
        cmb_set_add(out, CMB_SIGNAL_ENABLED, 1);
    if (!inputs->connected)
        return;
    CMB_EACH (const cmb_duty, duty, machine->duties) {
        const cmb_duty_facts *facts = &cmb_duties[duty->id];
        cmb_condition condition = cmb_duty_condition(machine, duty);

        listed += facts->role == CMB_ROLE_PICKS;
        if (facts->role == CMB_ROLE_TESTS && cmb_enables(evaluator, &condition, inputs))
            cmb_set_add(out, facts->state, facts->least);
        else if (facts->role == CMB_ROLE_PICKS && !cmb_set_get(out, facts->state) &&
                 cmb_enables(evaluator, &condition, inputs))
            cmb_set_add(out, facts->state, listed);
        else if (facts->role == CMB_ROLE_COPIES)
            cmb_set_add(out, facts->state,
                        within_range(duty, cmb_inputs_get(inputs, machine->reads, duty->signal)));
        else if (duty == cmb_machine_set_duty(machine))
            choose_signals(evaluator, machine, duty, inputs, out);
    }
}

void cmb_machine_initial_state(const cmb_machine *machine, bool connected, cmb_set *out)
{
    cmb_set_add(out, CMB_SIGNAL_ENABLED, !connected || !cmb_machine_duty(machine, CMB_DUTY_IF));
    CMB_EACH (const cmb_duty, duty, machine->duties) {
        if (connected && cmb_duties[duty->id].role == CMB_ROLE_COPIES)
            cmb_set_add(out, cmb_duties[duty->id].state, within_range(duty, 0));
    }
}
