#include "circuit/graft.h"

typedef struct tables {
    cmb_signals *to;
    const cmb_signals *from;
} tables;

static void translate_member(void *context, const cmb_member *member, void *at)
{
    const tables *signals = context;
    cmb_signal *signal = member->type == CMB_MEMBER_OPERAND  ? &((cmb_operand *)at)->signal
                         : member->type == CMB_MEMBER_SIGNAL ? at
                                                             : NULL;

    if (signal)
        *signal = cmb_signal_translate(signals->to, signals->from, *signal);
}

static unsigned translate_quality(tables signals, unsigned quality)
{
    return cmb_quality_intern(signals.to, cmb_quality_name(signals.from, quality));
}

static const cmb_settings *translate_settings(cmb_circuit *circuit, tables signals,
                                              const cmb_settings *settings)
{
    cmb_arena arena = {0};
    cmb_settings *copy = cmb_settings_copy(&arena, settings);

    cmb_settings_visit(copy, translate_member, &signals);
    if (copy->kind == CMB_SELECTOR)
        copy->selector.quality = translate_quality(signals, copy->selector.quality);
    settings = cmb_circuit_settings(circuit, copy);
    cmb_arena_free(&arena);
    return settings;
}

void cmb_circuit_graft(cmb_circuit *circuit, const cmb_circuit *part, cmb_port *wires, cmb_point offset)
{
    tables signals = {&circuit->signals, &part->signals};
    uint32_t first = (uint32_t)circuit->units.count;

    for (size_t i = 0; i < part->wires.count; i++) {
        if (wires[i].wire == CMB_NONE)
            wires[i].wire = cmb_circuit_add_wire(circuit, NULL, CMB_LOCAL, part->wires.items[i].color);
    }
    CMB_EACH (const cmb_unit, original, part->units) {
        cmb_unit unit = *original;

        unit.settings = translate_settings(circuit, signals, unit.settings);
        unit.id = 0;
        unit.name = NULL;
        unit.prototype = cmb_circuit_string(circuit, unit.prototype);
        unit.description = cmb_circuit_string(circuit, unit.description);
        unit.extra = cmb_circuit_string(circuit, unit.extra);
        unit.position = (cmb_point){unit.position.x + offset.x, unit.position.y + offset.y};
        unit.quality = (uint8_t)translate_quality(signals, unit.quality);
        for (int color = 0; color < 2; color++) {
            unit.in[color] = unit.in[color].wire == CMB_NONE ? CMB_NO_PORT : wires[unit.in[color].wire];
            unit.out[color] = unit.out[color].wire == CMB_NONE ? CMB_NO_PORT : wires[unit.out[color].wire];
        }
        CMB_PUSH(circuit->units, unit);
    }
    CMB_EACH (const cmb_link, original, part->links) {
        cmb_link link = *original;

        link.unit[0] += first;
        link.unit[1] += first;
        CMB_PUSH(circuit->links, link);
    }
}

cmb_port *cmb_ports_new(size_t count)
{
    cmb_port *ports = cmb_alloc(count, sizeof *ports);

    for (size_t i = 0; i < count; i++)
        ports[i] = CMB_NO_PORT;
    return ports;
}
