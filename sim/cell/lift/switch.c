/* A board may come with a pattern, and a switch that holds it. The pattern makes its cells differ. Once the
 * switch is on, the units that listen only to it are constants, and most of them give nothing. */
#include "cell/lift/steps.h"
#include "circuit/reach.h"
#include "engine/event/event.h"
#include "run/sim.h"

enum { TICKS_TO_START = 256 };

static bool is_only_on(const cmb_port ports[2], uint32_t wire)
{
    return CMB_MIN(ports[0].wire, ports[1].wire) == wire && CMB_MAX(ports[0].wire, ports[1].wire) == CMB_NONE;
}

/* The only constant that is off, if the combinators on its wire read no other. */
static cmb_unit *find_switch(const cmb_circuit *circuit, uint32_t *bus)
{
    cmb_unit *found = NULL;
    size_t count = 0;

    CMB_EACH (cmb_unit, unit, circuit->units) {
        if (unit->settings->kind == CMB_CONSTANT && !unit->settings->constant.on && cmb_unit_is_wired(unit)) {
            found = unit;
            count++;
        }
    }
    if (count != 1)
        return NULL;
    *bus = CMB_MIN(found->out[0].wire, found->out[1].wire);
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        for (int slot = 0; slot < CMB_PORTS && cmb_kind_is_combinator(unit->settings->kind); slot++) {
            if (cmb_port_at(unit, slot)->wire == *bus && !is_only_on(unit->in, *bus))
                return NULL;
        }
    }
    return found;
}

static void freeze(cmb_circuit *circuit, cmb_unit *unit, const cmb_set *output)
{
    cmb_slot *slots = cmb_alloc(output->count, sizeof *slots);
    cmb_section section = {{slots, output->count}, .multiplier = 1, .active = true};

    for (size_t i = 0; i < output->count; i++)
        slots[i] = (cmb_slot){output->items[i].signal, output->items[i].value, (int32_t)i + 1};
    unit->settings =
        cmb_circuit_settings(circuit, &(cmb_settings){CMB_CONSTANT, .constant = {{&section, 1}, .on = true}});
    unit->prototype = cmb_kind_prototype(CMB_CONSTANT);
    unit->position.y -= 0.5;
    if (output->count == 0)
        unit->out[0] = unit->out[1] = CMB_NO_PORT;
    free(slots);
}

/* Whether it compares a constant with a signal that never comes. */
static bool is_settled(const cmb_reach *reach, const cmb_unit *unit, const cmb_condition *condition)
{
    return cmb_signal_is_named(condition->left.signal) && !condition->right.signal &&
           cmb_signal_span_find(cmb_reach_port(reach, unit->in[0]), condition->left.signal) == CMB_NONE &&
           cmb_signal_span_find(cmb_reach_port(reach, unit->in[1]), condition->left.signal) == CMB_NONE;
}

/* Drops the alternatives that cannot hold, and the conditions that must. A list is never left empty. */
static void drop_settled_conditions(cmb_circuit *circuit, const cmb_reach *reach, cmb_unit *unit)
{
    cmb_settings settings = *unit->settings;
    const cmb_condition *all = settings.decider.conditions.items;
    size_t count = settings.decider.conditions.count;
    CMB_LIST(cmb_condition) kept = {0};

    for (size_t first = 0, end; first < count; first = end) {
        size_t start = kept.count;
        bool can_hold = true;

        for (end = first; end < count && (end == first || all[end].and_previous); end++) {
            if (is_settled(reach, unit, &all[end]))
                can_hold &= cmb_compare(all[end].comparator, 0, all[end].right.constant);
            else
                CMB_PUSH(kept, all[end]);
        }
        if (kept.count == start)
            CMB_PUSH(kept, all[first]);
        kept.items[start].and_previous = false;
        kept.count = can_hold ? kept.count : start;
    }
    settings.decider.conditions.items = kept.items;
    settings.decider.conditions.count = kept.count;
    if (kept.count)
        unit->settings = cmb_circuit_settings(circuit, &settings);
    free(kept.items);
}

bool cmb_lift_release_switch(cmb_circuit *circuit)
{
    uint32_t bus;
    cmb_unit *lever = find_switch(circuit, &bus);
    cmb_reach reach = {0};
    cmb_set output = {0};

    if (!lever)
        return false;
    cmb_settings on = *lever->settings;

    on.constant.on = true;
    lever->settings = cmb_circuit_settings(circuit, &on);
    cmb_sim *sim = cmb_sim_new(cmb_circuit_copy(circuit), (cmb_grid){1, 1, CMB_EDGE_DEAD}, &cmb_event_engine,
                               NULL, 0, NULL);
    bool ran = sim && cmb_sim_run(sim, TICKS_TO_START, NULL) == CMB_RAN;

    for (uint32_t i = 0; ran && i < circuit->units.count; i++) {
        cmb_unit *unit = &circuit->units.items[i];

        if (cmb_kind_is_combinator(unit->settings->kind) && is_only_on(unit->in, bus)) {
            cmb_sim_output(sim, (cmb_site){i, 0, 0}, &output);
            freeze(circuit, unit, &output);
        }
        for (int slot = 0; slot < CMB_PORTS; slot++)
            *cmb_port_at(unit, slot) =
                cmb_port_at(unit, slot)->wire == bus ? CMB_NO_PORT : *cmb_port_at(unit, slot);
    }
    bool solved = ran && cmb_reach_solve(&reach, circuit);

    CMB_EACH (cmb_unit, unit, circuit->units) {
        if (solved && unit->settings->kind == CMB_DECIDER && !cmb_decider_uses_each(&unit->settings->decider))
            drop_settled_conditions(circuit, &reach, unit);
    }
    cmb_reach_free(&reach);
    cmb_set_free(&output);
    cmb_sim_free(sim);
    return ran;
}
