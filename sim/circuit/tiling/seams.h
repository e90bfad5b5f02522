/* Where the copies of a tiled blueprint meet; shared by tile.c and flatten.c. */
#ifndef CMB_CIRCUIT_TILING_SEAMS_H
#define CMB_CIRCUIT_TILING_SEAMS_H

#include "base/diag.h"
#include "circuit/entities.h"

/* A copy's `wire` is one network with the `other` wire of the copy at (dx, dy) from it. */
typedef struct cmb_seam {
    uint32_t wire, other;
    int64_t dx, dy;
} cmb_seam;

typedef CMB_LIST(cmb_seam) cmb_seams;

/* A partition (base/partition.h) of copy * wire_count + wire into networks. */
uint32_t *cmb_seams_join(const cmb_seams *seams, size_t wire_count, cmb_grid grid);
/* Makes one wire of those that the seams join, and gives the ports their offsets. Each seam must be there in
 * both directions. False, with nothing changed, if one tile cannot express them. */
bool cmb_seams_merge(cmb_circuit *circuit, cmb_seams *seams);
/* Replaces the circuit of the entities' world with all its copies. */
bool cmb_flatten_copies(const cmb_entities *entities, const cmb_seams *seams, cmb_diags *diags);

#endif
