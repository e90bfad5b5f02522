#include "cell/influence.h"

#include <string.h>

#include "circuit/evaluate.h"

static void mark(cmb_influence *influence, uint32_t wire, cmb_signal signal)
{
    if (wire == CMB_NONE)
        return;
    uint32_t key[] = {wire, signal};

    influence->wires[wire] = true;
    cmb_index_add(&influence->signals, key, sizeof key);
}

const cmb_settings *cmb_unit_form(const cmb_circuit *circuit, const cmb_unit *unit, int form)
{
    if (form == 0)
        return unit->settings;
    return unit->held && form <= circuit->cell.states ? unit->held[form - 1] : NULL;
}

static void follow(cmb_influence *influence, const cmb_circuit *circuit, uint32_t driver, cmb_signal signal)
{
    const cmb_unit *unit = &circuit->units.items[driver];
    cmb_reads reads = {0};

    for (int form = 0; cmb_unit_form(circuit, unit, form); form++) {
        const cmb_settings *settings = cmb_unit_form(circuit, unit, form);
        bool emits = cmb_lowered_reads(&settings->lowered, signal, &reads);

        influence->units[driver] |= emits;
        influence->depends_on_tick |= emits && cmb_settings_depend_on_tick(settings);
        CMB_EACH (const cmb_read, read, reads) {
            for (int side = 0; side < 2; side++)
                mark(influence, read->wires >> side & 1 ? unit->in[side].wire : CMB_NONE, read->signal);
        }
    }
    free(reads.items);
}

void cmb_influence_init(cmb_influence *influence, const cmb_circuit *circuit, const cmb_drivers *drivers)
{
    *influence = (cmb_influence){.units = cmb_alloc(circuit->units.count, sizeof(bool)),
                                 .wires = cmb_alloc(circuit->wires.count, sizeof(bool))};
    for (int i = 0; i < circuit->cell.field_count * cmb_cell_count(&circuit->cell); i++)
        mark(influence, cmb_cell_nth_field(&circuit->cell, i).wire,
             cmb_cell_nth_field(&circuit->cell, i).signal);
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
