#include "debug/trace.h"
#include "circuit/wiring.h"

typedef struct cmb_traced_wire {
    cmb_probe probe;
    bool all_signals;
    cmb_set last;
} cmb_traced_wire;

static uint32_t find_curve(cmb_trace *trace, uint32_t wire_number, cmb_signal signal, bool create)
{
    uint32_t key[] = {wire_number, signal};
    uint32_t number = create ? cmb_index_add(&trace->curve_index, key, sizeof key)
                             : cmb_index_find(&trace->curve_index, key, sizeof key);

    if (number == trace->curves.count) {
        cmb_curve curve = {trace->wires.items[wire_number].probe, wire_number, 0};

        curve.probe.signal = signal;
        CMB_PUSH(trace->curves, curve);
    }
    return number;
}

static void note_value(cmb_trace *trace, uint32_t wire_number, cmb_signal signal, int32_t value)
{
    uint32_t number = find_curve(trace, wire_number, signal, trace->wires.items[wire_number].all_signals);

    if (number != CMB_NONE && trace->curves.items[number].value != value) {
        trace->curves.items[number].value = value;
        CMB_PUSH(trace->changed, number);
    }
}

static cmb_outcome sample(void *context, cmb_sim *sim, cmb_diags *diags)
{
    cmb_trace *trace = context;

    trace->changed.count = 0;
    trace->previous_tick = trace->tick;
    trace->tick = sim->tick;
    trace->revision = sim->revision;
    for (uint32_t i = 0; i < trace->wires.count; i++) {
        cmb_traced_wire *wire = &trace->wires.items[i];

        trace->value.count = 0;
        if (cmb_circuit_has_wire(sim->world.circuit, wire->probe.wire))
            cmb_sim_wire(sim, wire->probe.wire, wire->probe.x, wire->probe.y, &trace->value);
        if (cmb_set_equal(&trace->value, &wire->last))
            continue;
        CMB_EACH (const cmb_entry, entry, wire->last)
            note_value(trace, i, entry->signal, cmb_set_get(&trace->value, entry->signal));
        CMB_EACH (const cmb_entry, entry, trace->value)
            note_value(trace, i, entry->signal, entry->value);
        cmb_set_copy(&wire->last, &trace->value);
    }
    return trace->sampled(trace, diags) ? CMB_RAN : CMB_FAILED;
}

bool cmb_trace_refresh(cmb_trace *trace, cmb_diags *diags)
{
    cmb_sim *sim = trace->sim;

    return (trace->tick == sim->tick && trace->revision == sim->revision) ||
           sample(trace, sim, diags) == CMB_RAN;
}

static cmb_outcome look_again(void *trace, cmb_sim *sim, cmb_diags *diags)
{
    (void)sim;
    return cmb_trace_refresh(trace, diags) ? CMB_RAN : CMB_FAILED;
}

bool cmb_trace_start(cmb_trace *trace, cmb_sim *sim, const cmb_probes *probes,
                     bool (*sampled)(cmb_trace *, cmb_diags *), cmb_diags *diags)
{
    cmb_index distinct = {0};

    *trace = (cmb_trace){.sim = sim, .tick = sim->tick - 1, .sampled = sampled};
    CMB_EACH (const cmb_probe, probe, *probes) {
        int64_t key[] = {probe->wire, probe->x, probe->y};
        uint32_t number = cmb_index_add(&distinct, key, sizeof key);

        if (number == trace->wires.count)
            CMB_PUSH(trace->wires, (cmb_traced_wire){.probe = *probe});
        if (probe->signal)
            find_curve(trace, number, probe->signal, true);
        else
            trace->wires.items[number].all_signals = true;
    }
    cmb_index_free(&distinct);
    cmb_sim_add_hook(sim, (cmb_hook){.kind = CMB_HOOK_OBSERVER, .context = trace, .call = sample});
    cmb_sim_add_hook(sim, (cmb_hook){.kind = CMB_HOOK_LAST_LOOK, .context = trace, .call = look_again});
    return sample(trace, sim, diags) == CMB_RAN;
}

static int compare_curves(const void *a, const void *b, void *context)
{
    const cmb_trace *trace = context;
    const cmb_curve *first = &trace->curves.items[*(const uint32_t *)a],
                    *second = &trace->curves.items[*(const uint32_t *)b];

    if (first->wire_number != second->wire_number)
        return first->wire_number < second->wire_number ? -1 : 1;
    return cmb_signal_precedes(&trace->sim->world.circuit->signals, first->probe.signal, second->probe.signal)
               ? -1
               : 1;
}

uint32_t *cmb_trace_order(const cmb_trace *trace)
{
    uint32_t *order = cmb_alloc(trace->curves.count, sizeof *order);

    for (uint32_t i = 0; i < trace->curves.count; i++)
        order[i] = i;
    qsort_r(order, trace->curves.count, sizeof *order, compare_curves, (void *)trace);
    return order;
}

void cmb_trace_end(cmb_trace *trace)
{
    if (trace->sim)
        cmb_sim_remove_hooks(trace->sim, trace);
    CMB_EACH (cmb_traced_wire, wire, trace->wires)
        cmb_set_free(&wire->last);
    free(trace->wires.items);
    free(trace->curves.items);
    free(trace->changed.items);
    cmb_index_free(&trace->curve_index);
    cmb_set_free(&trace->value);
    *trace = (cmb_trace){0};
}
