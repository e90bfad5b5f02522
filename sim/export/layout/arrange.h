/* Laying out a tile, repeating it, and finishing the whole. */
#ifndef CMB_EXPORT_LAYOUT_ARRANGE_H
#define CMB_EXPORT_LAYOUT_ARRANGE_H

#include "export/layout/color.h"
#include "export/layout/floor.h"

/* Whether it came from a blueprint, whose entities are then left as they are, powered or not. */
bool cmb_circuit_is_built(const cmb_circuit *circuit);
/* Moves the placed units onto the game's grid: together, and unless `built`, then one by one. */
void cmb_align_to_grid(cmb_circuit *circuit, bool built);

/* Places, powers and routes a tile, and sets its pitch, which grows until everything fits. A wire that
 * leaves the tile gets a pole, and every strand that leaves it ends at such a pole. */
bool cmb_arrange_tile(cmb_circuit *tile, cmb_strands *strands, cmb_diags *diags);

/* All the world's copies as one circuit with coloured wires, which borrows the tile's strings. The units
 * numbered up to `last_id` keep the numbers that they have in a simulation. `strands` is NULL for a tile
 * that was not arranged. */
cmb_circuit *cmb_repeat_tile(const cmb_world *world, const cmb_coloring *coloring, const cmb_strands *strands,
                             uint32_t last_id);

/* Places the units of module instances, each instance as a block. Those that find no room stay unplaced. */
void cmb_place_instances(cmb_circuit *circuit, cmb_spacing spacing);
/* Appends a pole for each port, and from 2.0 a sign; then, once all else is placed, puts those down. */
void cmb_add_ports(cmb_circuit *circuit);
void cmb_place_ports(cmb_floor *floor, size_t first);

/* Completes a circuit that is not repeated and has coloured wires: places what is unplaced, drops the links
 * that are stale or too long, adds those that are missing, and powers it. `made_for` is the game
 * that the links come from. */
bool cmb_arrange_whole(cmb_circuit *circuit, bool built, bool with_ports, uint64_t made_for,
                       cmb_diags *diags);

/* The game's number for the connector that a wire of this colour takes on that side. */
static inline uint8_t cmb_connector_of(cmb_side side, cmb_color color)
{
    return (uint8_t)(side >= CMB_SIDE_COPPER ? 3 + side : 1 + 2 * side + (color == CMB_GREEN));
}

#endif
