#include "workbench/waves.h"

#include "circuit/wiring.h"
#include "read/netlist.h"
#include "run/history.h"

/* More ticks are kept than shown, so that stepping back seldom needs a replay. */
enum { KEPT_TICKS = 2 * WB_WIDEST_WAVES, MOST_WIRES = 24, MOST_SIGNALS = 6 };

typedef struct wb_wave {
    cmb_probe probe;
    char *name; /* as cmb_probe_parse() reads it */
    cmb_set samples[KEPT_TICKS];
} wb_wave;

static void sample(wb_waves *waves)
{
    cmb_sim *sim = waves->sim;

    if (sim->tick < waves->first || sim->tick > waves->end)
        waves->first = sim->tick;
    waves->end = sim->tick + 1;
    waves->first = CMB_MAX(waves->first, waves->end - KEPT_TICKS);
    CMB_EACH (wb_wave *, each, waves->list) {
        const cmb_probe *probe = &(*each)->probe;
        cmb_set *set = &(*each)->samples[sim->tick % KEPT_TICKS];

        set->count = 0;
        if (cmb_circuit_has_wire(sim->world.circuit, probe->wire)) /* going back may undo an added wire */
            cmb_sim_wire(sim, probe->wire, probe->x, probe->y, set);
    }
}

static int64_t next_sample(void *context, int64_t tick)
{
    return ((const wb_waves *)context)->list.count ? tick : CMB_NEVER;
}

static cmb_outcome on_tick(void *context, cmb_sim *sim, cmb_diags *diags)
{
    (void)sim;
    (void)diags;
    sample(context);
    return CMB_RAN;
}

static void forget_samples(wb_waves *waves)
{
    waves->first = waves->end = CMB_NEVER;
}

void wb_waves_attach(wb_waves *waves, cmb_sim *sim)
{
    for (size_t i = waves->list.count; i-- > 0;) {
        if (!cmb_probe_parse(&sim->world, waves->list.items[i]->name, &waves->list.items[i]->probe, NULL))
            wb_waves_remove(waves, i);
    }
    if (waves->sim)
        cmb_sim_remove_hooks(waves->sim, waves);
    waves->sim = sim;
    cmb_sim_add_hook(sim, (cmb_hook){CMB_HOOK_LAST_LOOK, waves, next_sample, on_tick});
    forget_samples(waves);
}

bool wb_waves_add(wb_waves *waves, cmb_probe probe, cmb_diags *diags)
{
    const cmb_world *world = &waves->sim->world;
    cmb_text name = {0};

    CMB_EACH (wb_wave *, each, waves->list) {
        const cmb_probe *old = &(*each)->probe;

        if (old->wire == probe.wire && old->x == probe.x && old->y == probe.y && old->signal == probe.signal)
            return true;
    }
    if (waves->list.count == MOST_WIRES)
        return cmb_fail(diags, "the waveforms show at most %d wires", MOST_WIRES);
    wb_wave *wave = cmb_alloc(1, sizeof *wave);

    cmb_probe_put_wire(&name, world, &probe);
    if (probe.signal) {
        cmb_text_putc(&name, ':');
        cmb_signal_put_name(&name, &world->circuit->signals, probe.signal);
    }
    wave->probe = probe;
    wave->name = cmb_text_take(&name);
    CMB_PUSH(waves->list, wave);
    forget_samples(waves);
    return true;
}

void wb_waves_remove(wb_waves *waves, size_t number)
{
    if (number >= waves->list.count)
        return;
    wb_wave *wave = waves->list.items[number];

    for (size_t i = 0; i < KEPT_TICKS; i++)
        cmb_set_free(&wave->samples[i]);
    free(wave->name);
    free(wave);
    for (waves->list.count--; number < waves->list.count; number++)
        waves->list.items[number] = waves->list.items[number + 1];
}

void wb_waves_clear(wb_waves *waves)
{
    while (waves->list.count)
        wb_waves_remove(waves, 0);
}

static bool sample_since(wb_waves *waves, int64_t first, cmb_diags *diags)
{
    int64_t present = waves->sim->tick;

    sample(waves);
    if (waves->first <= first)
        return true;
    for (int64_t tick = first; tick <= present; tick++) {
        if (!cmb_sim_go_to(waves->sim, tick, diags))
            return false;
        sample(waves);
    }
    return true;
}

/* Gives each signal that occurs the value 2 if it changes, and otherwise 1. */
static void survey(const wb_wave *wave, int64_t first, int64_t end, cmb_set *found)
{
    const cmb_set *start = &wave->samples[first % KEPT_TICKS];

    if (wave->probe.signal) {
        cmb_set_add(found, wave->probe.signal, 1);
        return;
    }
    CMB_EACH (const cmb_entry, entry, *start)
        cmb_set_add(found, entry->signal, 1);
    for (int64_t tick = first + 1; tick < end; tick++) {
        const cmb_set *sets[] = {&wave->samples[(tick - 1) % KEPT_TICKS], &wave->samples[tick % KEPT_TICKS]};

        for (int side = cmb_set_equal(sets[0], sets[1]) ? 2 : 0; side < 2; side++) {
            CMB_EACH (const cmb_entry, entry, *sets[side]) {
                if (cmb_set_get(sets[!side], entry->signal) != entry->value)
                    cmb_set_add(found, entry->signal, 2 - cmb_set_get(found, entry->signal));
            }
        }
    }
}

static bool changing_first(const cmb_signals *signals, const cmb_entry *a, const cmb_entry *b)
{
    return a->value != b->value ? a->value > b->value : cmb_signal_precedes(signals, a->signal, b->signal);
}

static json_t *wave_json(const wb_waves *waves, const wb_wave *wave, int64_t first)
{
    const cmb_signals *signals = &waves->sim->world.circuit->signals;
    json_t *curves = json_array();
    cmb_text name = {0};
    cmb_set found = {0};

    survey(wave, first, waves->end, &found);
    cmb_entries_sort(found.items, found.count, changing_first, signals);
    int hidden = (int)(found.count - CMB_MIN(found.count, MOST_SIGNALS));

    for (size_t i = 0; i < CMB_MIN(found.count, MOST_SIGNALS); i++) {
        json_t *values = json_array();

        for (int64_t tick = first; tick < waves->end; tick++)
            json_array_append_new(
                values, json_integer(cmb_set_get(&wave->samples[tick % KEPT_TICKS], found.items[i].signal)));
        cmb_netlist_put_signal(&name, signals, found.items[i].signal);
        json_array_append_new(curves,
                              json_pack("{soso}", "name", cmb_json_text(name.items), "values", values));
        cmb_text_clear(&name);
    }
    cmb_text_free(&name);
    cmb_set_free(&found);
    return json_pack("{sosiso}", "name", cmb_json_text(wave->name), "hidden", hidden, "signals", curves);
}

json_t *wb_waves_json(wb_waves *waves, int64_t span, cmb_diags *diags)
{
    int64_t first = CMB_MAX(waves->sim->tick + 1 - span, cmb_sim_earliest_tick(waves->sim));

    if (waves->list.count && !sample_since(waves, first, diags))
        return NULL;
    json_t *wires = json_array();

    CMB_EACH (wb_wave *, wave, waves->list)
        json_array_append_new(wires, wave_json(waves, *wave, first));
    return json_pack("{sIsiso}", "first", (json_int_t)first, "span", (int)span, "wires", wires);
}

void wb_waves_free(wb_waves *waves)
{
    if (waves->sim)
        cmb_sim_remove_hooks(waves->sim, waves);
    wb_waves_clear(waves);
    free(waves->list.items);
}
