#include "circuit/readings.h"

#include <inttypes.h>
#include <string.h>

#include "circuit/game_needs.h"
#include "circuit/machines.h"

enum { EVERY_TYPE = (1 << CMB_TYPE_COUNT) - 1 };

static void add_machine_inlets(const cmb_machine *machine, cmb_inlets *inlets)
{
    /* A named signal first, since a set may include it. */
    for (cmb_duty_role role = CMB_ROLE_EMITS_ONE; role <= CMB_ROLE_EMITS_SET; role++) {
        CMB_EACH (const cmb_duty, duty, machine->duties) {
            const cmb_duty_facts *facts = &cmb_duties[duty->id];

            if (facts->role == role && (duty->types || cmb_signal_is_named(duty->signal)))
                inlets->items[inlets->count++] = (cmb_inlet){facts->word,  duty->signal, duty->types,
                                                             facts->least, facts->most,  facts->is_pulse};
        }
    }
}

void cmb_unit_inlets(const cmb_circuit *circuit, const cmb_unit *unit, const cmb_settings *settings,
                     cmb_inlets *inlets)
{
    cmb_kind kind = settings->kind;

    inlets->count = 0;
    if (kind == CMB_MACHINE)
        add_machine_inlets(&settings->machine, inlets);
    else if (kind == CMB_CHEST && cmb_chest_wires(circuit, unit))
        inlets->items[inlets->count++] =
            (cmb_inlet){"contents", .types = 1 << CMB_TYPE_ITEM, .most = INT32_MAX};
    else if (kind == CMB_CONSTANT || kind == CMB_BUTTON || kind == CMB_OTHER)
        inlets->items[inlets->count++] =
            (cmb_inlet){"output", CMB_SIGNAL_NONE, EVERY_TYPE, INT32_MIN, INT32_MAX, kind == CMB_BUTTON};
}

static bool is_of_type(const cmb_signals *signals, cmb_signal signal, unsigned types)
{
    return types >> cmb_signal_prototype(signals, signal)->type & 1;
}

const cmb_inlet *cmb_inlets_find(const cmb_inlets *inlets, const cmb_signals *signals, cmb_signal signal)
{
    for (size_t i = 0; i < inlets->count; i++) {
        if (inlets->items[i].signal == signal || is_of_type(signals, signal, inlets->items[i].types))
            return &inlets->items[i];
    }
    return NULL;
}

void cmb_inlet_put_signals(cmb_text *out, const cmb_signals *signals, const cmb_inlet *inlet)
{
    const char *before = "any ";

    if (inlet->signal)
        cmb_signal_put_name(out, signals, inlet->signal);
    else if (inlet->types == EVERY_TYPE)
        cmb_text_put(out, "any signal");
    for (cmb_signal_type type = 0; type < CMB_TYPE_COUNT && inlet->types != EVERY_TYPE; type++) {
        if (inlet->types >> type & 1) {
            cmb_text_printf(out, "%s%s", before, cmb_signal_type_name(type));
            before = " or ";
        }
    }
}

void cmb_inlets_put(cmb_text *out, const cmb_signals *signals, const cmb_inlets *inlets)
{
    for (size_t i = 0; i < inlets->count; i++) {
        cmb_text_put(out, i ? ", " : "");
        cmb_inlet_put_signals(out, signals, &inlets->items[i]);
        cmb_text_printf(out, " (%s)", inlets->items[i].word);
    }
}

static void reading_ports(const cmb_unit *unit, const cmb_settings *settings, cmb_port ports[2])
{
    bool has_output = unit->out[0].wire != CMB_NONE || unit->out[1].wire != CMB_NONE;
    cmb_wire_mask emits = settings->kind == CMB_MACHINE ? settings->machine.emits : CMB_BOTH_WIRES;

    for (int side = 0; side < 2; side++)
        ports[side] = has_output ? unit->out[side] : emits >> side & 1 ? unit->in[side] : CMB_NO_PORT;
}

/* Appends the keys that would have to change for the unit to emit the signal; with `any`, to emit at all. */
static void put_settings_in_the_way(cmb_text *out, const cmb_circuit *circuit, const cmb_unit *unit,
                                    const cmb_settings *settings, cmb_signal signal, bool any)
{
    CMB_EACH_DUTY_ROW(row, cmb_duty_rows_of(unit->prototype, circuit->game))
    {
        const cmb_duty *duty =
            settings->kind == CMB_MACHINE ? cmb_machine_duty(&settings->machine, row->duty) : NULL;
        bool fits = any || cmb_row_has_signal(row, &circuit->signals, signal) ||
                    is_of_type(&circuit->signals, signal, row->types);
        const char *key = duty ? row->key : row->when[0].key;

        if (cmb_duties[row->duty].role >= CMB_ROLE_EMITS_ONE && fits && key &&
            !strstr(cmb_text_string(out), key))
            cmb_text_printf(out, "%s'%s'", out->count ? " or " : "", key);
    }
}

static bool refuse_signal(const cmb_circuit *circuit, const cmb_unit *unit, const cmb_settings *settings,
                          const cmb_inlets *inlets, cmb_signal signal, const char *title, cmb_diags *diags)
{
    cmb_text name = {0}, keys = {0}, taken = {0};

    cmb_signal_put_name(&name, &circuit->signals, signal);
    put_settings_in_the_way(&keys, circuit, unit, settings, signal, false);
    if (keys.count == 0 && (inlets->count == 0 || inlets->items[0].signal))
        put_settings_in_the_way(&keys, circuit, unit, settings, signal, true);
    cmb_inlets_put(&taken, &circuit->signals, inlets);
    if (keys.count)
        cmb_fail(diags, "%s is not set to emit %s: see its setting %s", title, name.items, keys.items);
    else if (taken.count)
        cmb_fail(diags, "%s cannot emit %s", title, name.items);
    else
        cmb_fail(diags, "%s has no reading or contents, so it cannot be given %s", title, name.items);
    if (taken.count)
        cmb_hint(diags, "it emits %s", taken.items);
    cmb_text_free(&name);
    cmb_text_free(&keys);
    cmb_text_free(&taken);
    return false;
}

static bool check_inlet(const cmb_unit *unit, const cmb_settings *settings, const cmb_inlet *inlet,
                        int32_t value, const char *title, cmb_diags *diags)
{
    cmb_port ports[2];

    reading_ports(unit, settings, ports);
    if (value < inlet->least || value > inlet->most)
        return cmb_fail(diags, "the %s of %s can be %" PRId32 " to %" PRId32 ", not %" PRId32, inlet->word,
                        title, inlet->least, inlet->most, value);
    if (!cmb_unit_is_wired(unit))
        return cmb_fail(diags, "%s has no wire to put a value on", title);
    if (ports[0].wire == CMB_NONE && ports[1].wire == CMB_NONE)
        return cmb_fail(diags, "%s emits on none of its wires: see its setting 'output_networks'", title);
    return true;
}

bool cmb_unit_takes(const cmb_circuit *circuit, const cmb_settings *settings, const cmb_stimulus *stimulus,
                    cmb_diags *diags)
{
    const cmb_unit *unit = &circuit->units.items[stimulus->unit];
    cmb_text title = {0};
    cmb_inlets inlets;

    cmb_unit_inlets(circuit, unit, settings, &inlets);
    /* A netlist's chest may hold any signal, and then takes other values of it. */
    if (settings->kind == CMB_CHEST && cmb_set_get(&unit->settings->constant.total, stimulus->signal))
        inlets.items[0].signal = stimulus->signal;
    const cmb_inlet *inlet = cmb_inlets_find(&inlets, &circuit->signals, stimulus->signal);

    cmb_unit_put_title(&title, unit);
    bool takes = inlet
                     ? check_inlet(unit, settings, inlet, stimulus->value, title.items, diags)
                     : refuse_signal(circuit, unit, settings, &inlets, stimulus->signal, title.items, diags);

    cmb_text_free(&title);
    return takes;
}

uint32_t *cmb_reading_partners(const cmb_circuit *circuit)
{
    CMB_LIST(uint32_t) readings = {0};
    cmb_index ids = {0};

    for (uint32_t i = 0; i < circuit->units.count; i++) {
        const cmb_unit *unit = &circuit->units.items[i];

        if (cmb_unit_is_reading(unit) && cmb_index_add(&ids, &unit->id, sizeof unit->id) == readings.count)
            CMB_PUSH(readings, i);
    }
    uint32_t *partners = readings.count ? cmb_alloc(circuit->units.count, sizeof *partners) : NULL;

    for (uint32_t i = 0; partners && i < circuit->units.count; i++)
        partners[i] = CMB_NONE;
    for (uint32_t i = 0; partners && i < circuit->units.count; i++) {
        const cmb_unit *unit = &circuit->units.items[i];
        uint32_t found = cmb_index_find(&ids, &unit->id, sizeof unit->id);

        if (found < readings.count && !cmb_unit_is_reading(unit)) {
            partners[i] = readings.items[found];
            partners[readings.items[found]] = i;
        }
    }
    free(readings.items);
    cmb_index_free(&ids);
    return partners;
}

void cmb_circuit_add_readings(cmb_circuit *circuit, void *wanted)
{
    const cmb_settings *empty =
        cmb_circuit_settings(circuit, &(cmb_settings){.kind = CMB_READING, .constant.on = true});
    uint32_t *partners = cmb_reading_partners(circuit);

    for (size_t i = 0, count = circuit->units.count; i < count; i++) {
        cmb_unit machine = circuit->units.items[i];
        bool is_needed = cmb_unit_is_wired(&machine) || (wanted && *(const uint32_t *)wanted == i);

        if (!cmb_kind_has_reading(machine.settings->kind) || !is_needed ||
            (partners && partners[i] != CMB_NONE))
            continue;
        cmb_unit *reading = cmb_circuit_add_unit(circuit, empty, machine.id);

        reading->name = machine.name;
        reading_ports(&machine, machine.settings, reading->out);
    }
    free(partners);
}

void cmb_circuit_wire_readings(cmb_circuit *circuit)
{
    uint32_t *partners = cmb_reading_partners(circuit);

    for (size_t i = 0; partners && i < circuit->units.count; i++) {
        cmb_unit *reading = &circuit->units.items[i];

        if (!cmb_unit_is_reading(reading))
            continue;
        const cmb_unit *machine = partners[i] == CMB_NONE ? NULL : &circuit->units.items[partners[i]];

        reading->out[0] = reading->out[1] = CMB_NO_PORT;
        if (machine && cmb_kind_has_reading(machine->settings->kind))
            reading_ports(machine, machine->settings, reading->out);
    }
    free(partners);
}
