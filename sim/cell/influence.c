#include "cell/influence.h"

#include <string.h>

static void mark(cmb_influence *influence, uint32_t wire, cmb_signal signal)
{
    if (wire == CMB_NONE || signal == CMB_SIGNAL_NONE)
        return;
    uint32_t key[] = {wire, cmb_signal_is_named(signal) ? signal : CMB_SIGNAL_EACH};

    influence->wires[wire] = true;
    cmb_index_add(&influence->signals, key, sizeof key);
}

static void mark_input(cmb_influence *influence, const cmb_unit *unit, cmb_signal signal)
{
    mark(influence, unit->in[0].wire, signal);
    mark(influence, unit->in[1].wire, signal);
}

static void mark_copied(cmb_influence *influence, const cmb_unit *unit, const cmb_decider_outputs *outputs)
{
    CMB_EACH (const cmb_decider_output, output, *outputs) {
        if (output->copy || !cmb_signal_is_named(output->signal))
            mark_input(influence, unit, output->signal);
    }
}

static void mark_reads(cmb_influence *influence, const cmb_unit *unit, const cmb_settings *settings)
{
    if (settings->kind == CMB_ARITHMETIC) {
        mark_input(influence, unit, settings->arithmetic.left.signal);
        mark_input(influence, unit, settings->arithmetic.right.signal);
    } else if (settings->kind == CMB_DECIDER) {
        CMB_EACH (const cmb_condition, condition, settings->decider.conditions) {
            mark_input(influence, unit, condition->left.signal);
            mark_input(influence, unit, condition->right.signal);
        }
        mark_copied(influence, unit, &settings->decider.outputs);
        mark_copied(influence, unit, &settings->decider.else_outputs);
    } else if (settings->kind == CMB_SELECTOR) {
        mark_input(influence, unit, CMB_SIGNAL_EACH);
    }
}

static bool may_be(cmb_signal a, cmb_signal b)
{
    return a == b || !cmb_signal_is_named(a) || !cmb_signal_is_named(b);
}

static bool lists(const cmb_decider_outputs *outputs, cmb_signal signal)
{
    CMB_EACH (const cmb_decider_output, output, *outputs) {
        if (may_be(output->signal, signal))
            return true;
    }
    return false;
}

static bool may_emit(const cmb_settings *settings, cmb_signal signal)
{
    if (settings->kind == CMB_ARITHMETIC)
        return may_be(settings->arithmetic.output, signal);
    return settings->kind != CMB_DECIDER || lists(&settings->decider.outputs, signal) ||
           lists(&settings->decider.else_outputs, signal);
}

/* A unit's forms are its own settings and then those of its hold form. */
static const cmb_settings *form_of(const cmb_circuit *circuit, const cmb_unit *unit, int form)
{
    if (form == 0)
        return unit->settings;
    return unit->held && form <= circuit->cell.states ? unit->held[form - 1] : NULL;
}

static void follow(cmb_influence *influence, const cmb_circuit *circuit, uint32_t driver, cmb_signal signal)
{
    const cmb_unit *unit = &circuit->units.items[driver];

    if (influence->units[driver])
        return;
    for (int form = 0; form_of(circuit, unit, form); form++)
        influence->units[driver] |= may_emit(form_of(circuit, unit, form), signal);
    for (int form = 0; influence->units[driver] && form_of(circuit, unit, form); form++)
        mark_reads(influence, unit, form_of(circuit, unit, form));
}

void cmb_influence_init(cmb_influence *influence, const cmb_circuit *circuit, const cmb_drivers *drivers)
{
    *influence = (cmb_influence){.units = cmb_alloc(circuit->units.count, sizeof(bool)),
                                 .wires = cmb_alloc(circuit->wires.count, sizeof(bool))};
    for (int i = 0; i < circuit->cell.field_count; i++)
        mark(influence, circuit->cell.fields[i].wire, circuit->cell.fields[i].signal);
    /* The index doubles as the list of work, and grows on the way. */
    for (size_t next = 0; next < influence->signals.keys.count; next++) {
        uint32_t key[2];

        memcpy(key, influence->signals.keys.items[next].bytes, sizeof key);
        for (size_t i = drivers->first[key[0]]; i < drivers->first[key[0] + 1]; i++)
            follow(influence, circuit, drivers->items[i].unit, key[1]);
    }
}

void cmb_influence_free(cmb_influence *influence)
{
    free(influence->units);
    free(influence->wires);
    cmb_index_free(&influence->signals);
}

bool cmb_influence_covers(const cmb_influence *influence, uint32_t wire, cmb_signal signal)
{
    uint32_t one[] = {wire, signal}, all[] = {wire, CMB_SIGNAL_EACH};

    return cmb_index_find(&influence->signals, one, sizeof one) != CMB_NONE ||
           cmb_index_find(&influence->signals, all, sizeof all) != CMB_NONE;
}
