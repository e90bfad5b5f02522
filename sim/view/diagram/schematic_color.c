/* Red and green for a netlist's wires, as an export would choose them. */
#include "export/layout/color.h"
#include "view/diagram/builder.h"

static bool has_all_colors(const cmb_circuit *circuit)
{
    CMB_EACH (const cmb_wire, wire, circuit->wires) {
        if (wire->color == CMB_UNCOLORED)
            return false;
    }
    return true;
}

void cmb_schematic_color(cmb_schematic *schematic)
{
    const cmb_diagram_options *options = schematic->options;
    cmb_coloring coloring;

    if (has_all_colors(schematic->circuit))
        return;
    /* Colouring only reads the circuit, but keeps it in a world. */
    bool found = cmb_coloring_find(&coloring, (cmb_circuit *)schematic->circuit, (cmb_grid){0}, NULL);
    cmb_grid block = coloring.block.grid;
    bool repeats = block.edge == CMB_EDGE_WRAP;
    int64_t x = repeats ? options->x : block.width / 2, y = repeats ? options->y : block.height / 2;

    schematic->uncolorable = !found;
    schematic->color_block = found ? block : (cmb_grid){0};
    CMB_EACH (cmb_schematic_net, net, schematic->nets) {
        if (found && (repeats || cmb_grid_contains(block, x + net->port.dx, y + net->port.dy)))
            net->color = cmb_coloring_at(&coloring, net->port, x, y);
    }
    cmb_coloring_free(&coloring);
}
