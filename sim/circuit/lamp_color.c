/* The colour that a lamp takes from its wires. */
#include "circuit/evaluate.h"

/* In order of priority. */
static const struct mapped_color {
    const char *signal;
    uint32_t color;
    uint64_t since;
} mapped_colors[] = {
    {"signal-red", 0xFF0000, 0},
    {"signal-green", 0x00FF00, 0},
    {"signal-blue", 0x0000FF, 0},
    {"signal-yellow", 0xFFFF00, 0},
    {"signal-pink", 0xFF00FF, 0},
    {"signal-cyan", 0x00FFFF, 0},
    {"signal-white", 0xFFFFFF, CMB_GAME(0, 15, 0)},
    {"signal-grey", 0x808080, CMB_GAME(1, 2, 0)},
    {"signal-black", 0x000000, CMB_GAME(1, 2, 0)},
};

uint32_t cmb_lamp_color(const cmb_circuit *circuit, const cmb_lamp *lamp, const cmb_inputs *inputs)
{
    cmb_wire_mask wires = lamp->condition.left.wires;
    uint32_t color = 0;

    switch (inputs->connected ? lamp->color_mode : CMB_COLORS_OFF) {
    case CMB_COLORS_MAPPED:
        for (size_t i = 0; i < CMB_COUNT(mapped_colors); i++) {
            const struct mapped_color *row = &mapped_colors[i];
            cmb_signal signal = cmb_signal_find(&circuit->signals, CMB_TYPE_VIRTUAL, row->signal);

            if ((circuit->game == 0 || circuit->game >= row->since) &&
                cmb_inputs_get(inputs, wires, signal) > 0)
                return row->color;
        }
        break;
    case CMB_COLORS_COMPONENTS:
        for (int i = 0; i < 3; i++) {
            int32_t component = cmb_inputs_get(inputs, wires, lamp->color_signals[i]);

            color = color << 8 | (uint32_t)CMB_MIN(CMB_MAX(component, 0), 255);
        }
        return color;
    case CMB_COLORS_PACKED: return (uint32_t)cmb_inputs_get(inputs, wires, lamp->color_signals[0]) & 0xFFFFFF;
    case CMB_COLORS_OFF: break;
    }
    return CMB_NONE;
}
