#include "run/stimulus.h"

#include <inttypes.h>

#include "circuit/rewiring.h"
#include "read/blueprint/machine.h"

static uint32_t partner_of(const cmb_sim *sim, uint32_t unit)
{
    return sim->partners ? sim->partners[unit] : CMB_NONE;
}

/* The source that emits for this site. Its unit is CMB_NONE for a machine that has no reading yet. */
static cmb_site source_of(const cmb_sim *sim, cmb_site site)
{
    if (cmb_kind_has_reading(sim->world.circuit->units.items[site.unit].settings->kind))
        site.unit = partner_of(sim, site.unit);
    return site;
}

bool cmb_sim_find_source(cmb_sim *sim, cmb_site *site, cmb_diags *diags)
{
    if (source_of(sim, *site).unit == CMB_NONE &&
        !cmb_sim_reshape(sim, cmb_circuit_add_readings, &site->unit, diags))
        return false;
    *site = source_of(sim, *site);
    return true;
}

bool cmb_sim_supply(cmb_sim *sim, cmb_stimulus stimulus, int64_t x, int64_t y, cmb_diags *diags)
{
    cmb_site site = {stimulus.unit, x, y};

    stimulus.is_pulse |= cmb_world_unheld_settings(&sim->world, site)->kind == CMB_BUTTON;
    if (stimulus.tick < sim->tick)
        return cmb_fail(diags, "tick %" PRId64 " has passed: give one from %" PRId64 " on", stimulus.tick,
                        sim->tick);
    if (!cmb_unit_takes(sim->world.circuit, cmb_world_unheld_settings(&sim->world, site), &stimulus, diags) ||
        !cmb_sim_find_source(sim, &site, diags))
        return false;
    cmb_sim_schedule(sim, (cmb_press){site, stimulus.tick, stimulus.is_pulse ? CMB_PULSE : CMB_LEVEL,
                                      .entry = {stimulus.signal, stimulus.value}});
    return true;
}

bool cmb_sim_reads_in_pulses(const cmb_sim *sim, cmb_site site, cmb_signal signal)
{
    const cmb_circuit *circuit = sim->world.circuit;
    cmb_inlets inlets;

    cmb_unit_inlets(circuit, &circuit->units.items[site.unit], cmb_world_unheld_settings(&sim->world, site),
                    &inlets);
    const cmb_inlet *inlet = cmb_inlets_find(&inlets, &circuit->signals, signal);

    return inlet && inlet->is_pulse;
}

void cmb_sim_emitted(cmb_sim *sim, cmb_site site, cmb_set *out)
{
    site = source_of(sim, site);
    out->count = 0;
    if (site.unit == CMB_NONE)
        return;
    const cmb_unit *unit = &sim->world.circuit->units.items[site.unit];
    cmb_inlets inlets = {.count = 1};

    if (unit->settings->kind == CMB_CHEST)
        cmb_unit_inlets(sim->world.circuit, unit, unit->settings, &inlets);
    if (inlets.count && cmb_kind_has(unit->settings->kind, CMB_DRIVES))
        cmb_sim_output(sim, site, out);
}

static void add_slots(cmb_set *set, const cmb_constant *constant)
{
    CMB_EACH (const cmb_section, section, constant->sections) {
        CMB_EACH (const cmb_slot, slot, section->slots)
            cmb_set_add(set, slot->signal, slot->count);
    }
}

int32_t cmb_sim_supplied(const cmb_sim *sim, cmb_site site, cmb_signal signal)
{
    site = source_of(sim, site);
    const cmb_settings *settings =
        site.unit == CMB_NONE ? NULL : cmb_world_unheld_settings(&sim->world, site);
    cmb_set held = {0};

    if (!settings || !cmb_kind_is_source(settings->kind))
        return 0;
    if (settings->kind != CMB_READING)
        return cmb_set_get(&settings->constant.total, signal);
    add_slots(&held, &settings->constant);
    int32_t value = cmb_set_get(&held, signal);

    cmb_set_free(&held);
    return value;
}

static void replace_value(cmb_set *set, cmb_entry entry)
{
    cmb_set_add(set, entry.signal, cmb_op_apply(CMB_OP_SUB, entry.value, cmb_set_get(set, entry.signal)));
}

static bool is_emitted(const cmb_sim *sim, cmb_site reading, cmb_signal signal)
{
    const cmb_circuit *circuit = sim->world.circuit;
    cmb_site machine = {partner_of(sim, reading.unit), reading.x, reading.y};
    cmb_inlets inlets;

    if (machine.unit == CMB_NONE || !cmb_unit_is_reading(&circuit->units.items[reading.unit]))
        return true;
    cmb_unit_inlets(circuit, &circuit->units.items[machine.unit],
                    cmb_world_unheld_settings(&sim->world, machine), &inlets);
    return cmb_inlets_find(&inlets, &circuit->signals, signal) != NULL;
}

/* A reading keeps what its machine does not emit in a second section, which is inactive. */
static void change_reading(cmb_sim *sim, cmb_site site, const cmb_entry *change)
{
    cmb_set held = {0};

    add_slots(&held, &cmb_world_unheld_settings(&sim->world, site)->constant);
    if (change)
        replace_value(&held, *change);
    cmb_slot *slots = cmb_alloc(2 * held.count, sizeof *slots);
    cmb_section sections[] = {{{slots, 0}, 1, .active = true}, {{slots + held.count, 0}, 1, .active = false}};

    CMB_EACH (const cmb_entry, entry, held) {
        bool withheld = !is_emitted(sim, site, entry->signal);
        size_t place = sections[withheld].slots.count++;

        slots[withheld * held.count + place] = (cmb_slot){entry->signal, entry->value, (int32_t)place + 1};
    }
    cmb_sim_put_settings(
        sim, site,
        &(cmb_settings){.kind = CMB_READING,
                        .constant = {{sections, sections[1].slots.count ? 2 : 1}, .on = true}});
    free(slots);
    cmb_set_free(&held);
}

static bool is_plain(const cmb_section *section)
{
    return section->active && section->multiplier == 1 && !section->group;
}

/* The other slots stay where they are, for export. A constant that was off comes on without them. */
static void change_constant(cmb_sim *sim, cmb_site site, cmb_entry change)
{
    cmb_settings settings = *cmb_world_unheld_settings(&sim->world, site);
    size_t count = settings.constant.on ? settings.constant.sections.count : 0, plain = 0;
    cmb_arena arena = {0};
    cmb_section *sections = cmb_arena_alloc(&arena, count + 1, sizeof *sections);

    while (plain < count && !is_plain(&settings.constant.sections.items[plain]))
        plain++;
    for (size_t i = 0; i < count + (plain == count); i++) {
        cmb_section old =
            i < count ? settings.constant.sections.items[i] : (cmb_section){.multiplier = 1, .active = true};
        cmb_slot *slots = cmb_arena_alloc(&arena, old.slots.count + 1, sizeof *slots);
        int32_t last_index = 0;
        bool to_place = i == plain;

        sections[i] = old;
        sections[i].slots.items = slots;
        sections[i].slots.count = 0;
        CMB_EACH (const cmb_slot, slot, old.slots) {
            bool replaced = slot->signal == change.signal && old.active;

            if (!replaced || to_place)
                slots[sections[i].slots.count++] =
                    (cmb_slot){slot->signal, replaced ? change.value : slot->count, slot->index};
            to_place &= !replaced;
            last_index = CMB_MAX(last_index, slot->index);
        }
        if (to_place)
            slots[sections[i].slots.count++] =
                (cmb_slot){change.signal, change.value, cmb_add(last_index, 1)};
    }
    settings.constant.sections.items = sections;
    settings.constant.sections.count = count + (plain == count);
    settings.constant.on = true;
    cmb_sim_put_settings(sim, site, &settings);
    cmb_arena_free(&arena);
}

/* Tells a machine that ignores its own reading how much of it comes back, once for each colour. */
static void discount(cmb_sim *sim, cmb_site reading, const cmb_set *emitted)
{
    const cmb_unit *unit = &sim->world.circuit->units.items[reading.unit];
    cmb_site site = {partner_of(sim, reading.unit), reading.x, reading.y};
    cmb_set own = {0};

    if (site.unit == CMB_NONE || !cmb_unit_is_reading(unit))
        return;
    cmb_settings settings = *cmb_world_unheld_settings(&sim->world, site);

    if (settings.kind != CMB_MACHINE || !settings.machine.ignores_own)
        return;
    for (int side = 0; side < 2; side++) {
        if (unit->out[side].wire != CMB_NONE && settings.machine.reads >> side & 1)
            cmb_set_add_all(&own, emitted);
    }
    settings.machine.own.items = own.items;
    settings.machine.own.count = own.count;
    cmb_sim_put_settings(sim, site, &settings);
    cmb_set_free(&own);
}

cmb_signal cmb_machine_silenced_signal(const cmb_machine *machine)
{
    const cmb_duty *green = cmb_machine_duty(machine, CMB_DUTY_GREEN);

    return green && cmb_machine_duty(machine, CMB_DUTY_IF) ? green->signal : CMB_SIGNAL_NONE;
}

static bool is_silenced(cmb_sim *sim, cmb_site reading, cmb_signal signal)
{
    cmb_site site = {partner_of(sim, reading.unit), reading.x, reading.y};
    const cmb_settings *settings = site.unit == CMB_NONE ? NULL : cmb_world_settings(&sim->world, site);

    return settings && settings->kind == CMB_MACHINE &&
           cmb_machine_silenced_signal(&settings->machine) == signal && cmb_sim_shown(sim, site);
}

void cmb_stimulus_apply(cmb_sim *sim, const cmb_press *press)
{
    cmb_set output = {0};

    if (press->kind == CMB_LEVEL && cmb_unit_is_reading(&sim->world.circuit->units.items[press->site.unit]))
        change_reading(sim, press->site, &press->entry);
    else if (press->kind == CMB_LEVEL)
        change_constant(sim, press->site, press->entry);
    /* An edit would show only at the next tick. A pulse ends when the engine works the output out afresh. */
    cmb_sim_output(sim, press->site, &output);
    if (press->kind != CMB_PULSE_END && is_emitted(sim, press->site, press->entry.signal) &&
        !(press->entry.value && is_silenced(sim, press->site, press->entry.signal))) {
        replace_value(&output, press->entry);
        sim->engine->type->set_output(sim->engine, press->site, &output);
    }
    if (press->kind == CMB_PULSE)
        cmb_presses_add(&sim->presses,
                        (cmb_press){press->site, sim->tick + 1, CMB_PULSE_END, press->entry, press->order});
    discount(sim, press->site, &output);
    cmb_set_free(&output);
}

void cmb_stimulus_refit(cmb_sim *sim, cmb_site machine)
{
    cmb_site site = source_of(sim, machine);

    if (site.unit == CMB_NONE)
        return;
    change_reading(sim, site, NULL);
    discount(sim, site, &cmb_world_unheld_settings(&sim->world, site)->constant.total);
}

void cmb_stimulus_follow_shape(cmb_sim *sim)
{
    cmb_presses kept = {0};

    CMB_EACH (const cmb_press, press, sim->presses) {
        cmb_press moved = *press;

        moved.site = source_of(sim, press->site);
        if (moved.site.unit != CMB_NONE)
            cmb_presses_add(&kept, moved);
    }
    free(sim->presses.items);
    sim->presses = kept;
}

typedef struct woken_chest {
    uint32_t number;
    cmb_unit machine;
    const cmb_settings *contents;
    cmb_set output;
} woken_chest;

typedef CMB_LIST(woken_chest) woken_chests;

/* The chests of a grid may each hold something else. */
static bool can_wake(const cmb_world *world, uint32_t unit)
{
    if (world->grid.width == 1 && world->grid.height == 1)
        return true;
    CMB_EACH (const cmb_edit, edit, world->edits) {
        if (edit->site.unit == unit)
            return false;
    }
    return world->circuit->units.items[unit].settings->constant.total.count == 0;
}

static void put_machines(cmb_circuit *circuit, void *chests)
{
    CMB_EACH (const woken_chest, chest, *(const woken_chests *)chests)
        circuit->units.items[chest->number] = chest->machine;
    cmb_circuit_add_readings(circuit, NULL); /* for their stimulus that is still to come */
}

/* What was on the wires stays there for this tick, as after any edit. */
static bool refill(cmb_sim *sim, const woken_chest *chest, cmb_diags *diags)
{
    cmb_site site = {chest->number, 0, 0};

    if (!chest->contents->constant.total.count && !chest->output.count)
        return true;
    if (!cmb_sim_find_source(sim, &site, diags))
        return false;
    cmb_sim_edit(sim, site, &(cmb_settings){.kind = CMB_READING, .constant = chest->contents->constant});
    CMB_EACH (const cmb_entry, entry, chest->output)
        cmb_sim_schedule(sim, (cmb_press){site, sim->tick, CMB_PULSE, .entry = *entry});
    return true;
}

bool cmb_sim_wake_chests(cmb_sim *sim, uint32_t only, cmb_diags *diags)
{
    cmb_behavior_reader reader = {.circuit = sim->world.circuit};
    woken_chests chests = {0};

    for (cmb_site site = {0}; site.unit < reader.circuit->units.count; site.unit++) {
        woken_chest chest = {site.unit, .machine = reader.circuit->units.items[site.unit]};

        if ((only != CMB_NONE && only != site.unit) || chest.machine.settings->kind != CMB_CHEST)
            continue;
        chest.machine.settings =
            cmb_circuit_settings(reader.circuit, &(cmb_settings){.kind = CMB_CHEST, .constant.on = true});
        cmb_unit_to_machine(&reader, &chest.machine);
        if (chest.machine.settings->kind != CMB_MACHINE || !can_wake(&sim->world, site.unit))
            continue;
        chest.contents = cmb_world_unheld_settings(&sim->world, site);
        cmb_sim_output(sim, site, &chest.output);
        CMB_PUSH(chests, chest);
        /* Its output is about to become its state. */
        CMB_EACH (const cmb_entry, entry, chest.output)
            cmb_sim_schedule(sim, (cmb_press){site, sim->tick, CMB_LEVEL, .entry = {entry->signal, 0}});
    }
    bool ok = !chests.count || cmb_sim_reshape(sim, put_machines, &chests, diags);

    CMB_EACH (woken_chest, chest, chests) {
        ok = ok && refill(sim, chest, diags);
        cmb_set_free(&chest->output);
    }
    free(chests.items);
    cmb_behavior_reader_free(&reader);
    return ok;
}

static bool is_reading(const cmb_circuit *circuit, const cmb_unit *unit)
{
    (void)circuit;
    return cmb_unit_is_reading(unit);
}

/* The copy's units are found by their entity numbers, which readings share. */
static void copy_stimulus(const cmb_sim *sim, const cmb_index *ids, cmb_stimulus stimulus, cmb_circuit *copy)
{
    stimulus.unit = cmb_index_find(ids, &sim->world.circuit->units.items[stimulus.unit].id, sizeof(uint32_t));
    if (stimulus.unit != CMB_NONE &&
        cmb_unit_takes(copy, copy->units.items[stimulus.unit].settings, &stimulus, NULL))
        CMB_PUSH(copy->stimuli, stimulus);
}

void cmb_sim_copy_stimuli(cmb_sim *sim, cmb_circuit *copy)
{
    const cmb_circuit *circuit = sim->world.circuit;
    cmb_presses pending = {0};
    cmb_set output = {0};
    cmb_index ids = {0};

    copy->stimuli.count = 0;
    free(cmb_circuit_drop_units(copy, is_reading));
    CMB_EACH (const cmb_unit, unit, copy->units)
        cmb_index_add(&ids, &unit->id, sizeof unit->id);
    for (cmb_site site = {0}; site.unit < circuit->units.count; site.unit++) {
        if (!cmb_unit_is_reading(&circuit->units.items[site.unit]))
            continue;
        CMB_EACH (const cmb_entry, entry, cmb_world_unheld_settings(&sim->world, site)->constant.total)
            copy_stimulus(sim, &ids, (cmb_stimulus){site.unit, entry->signal, entry->value, false, 0}, copy);
    }
    CMB_EACH (const cmb_press, press, sim->presses)
        cmb_presses_add(&pending, *press);
    while (pending.count) {
        cmb_press press = cmb_presses_take(&pending);
        int64_t tick = press.tick - sim->tick - (press.kind == CMB_PULSE_END);

        /* A pulse that is on the wires now, unless a later value has replaced it. */
        if (press.kind == CMB_PULSE_END) {
            cmb_sim_output(sim, press.site, &output);
            press.entry.value = cmb_set_get(&output, press.entry.signal);
        }
        if (press.kind != CMB_PRESS && !press.site.x && !press.site.y)
            copy_stimulus(sim, &ids,
                          (cmb_stimulus){press.site.unit, press.entry.signal, press.entry.value,
                                         press.kind != CMB_LEVEL, tick},
                          copy);
    }
    free(pending.items);
    cmb_set_free(&output);
    cmb_index_free(&ids);
}
