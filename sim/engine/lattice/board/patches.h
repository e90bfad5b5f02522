/* Outputs that were set from outside, and so do not follow from the tick before. They last until the next
 * tick. A whole board's may be set at once, so they are kept as bit planes too. */
#ifndef CMB_LATTICE_PATCHES_H
#define CMB_LATTICE_PATCHES_H

#include "engine/observe.h"

/* All zeros is empty. */
typedef struct cmb_patches {
    cmb_index index; /* by unit and block */
    CMB_LIST(struct cmb_patch *) patches;
    CMB_LIST(const cmb_set *) backgrounds; /* by unit, for its tiles without a patch; may be short or NULL */
    cmb_arena arena;
} cmb_patches;

/* In both, `part` lies in one block and `planes` covers just that. */
void cmb_patches_write(cmb_patches *patches, uint32_t unit, cmb_rect part, const cmb_planes *planes);
/* Replaces the outputs of those tiles that have a patch. */
void cmb_patches_apply(const cmb_patches *patches, uint32_t unit, cmb_rect part, cmb_planes *planes);
void cmb_patches_set_background(cmb_patches *patches, uint32_t unit, const cmb_set *output);
/* The tiles of the patch with that number, which is below `patches.count`. */
cmb_rect cmb_patch_bounds(const cmb_patches *patches, size_t number);
/* Leaves them empty and usable. */
void cmb_patches_clear(cmb_patches *patches);

#endif
