/* An open board on an engine that keeps every unit of a bounded grid, such as `reference` or `event`. */
#ifndef CMB_ENGINE_OPEN_FLAT_H
#define CMB_ENGINE_OPEN_FLAT_H

#include "engine/engine.h"

/* As flat->create(). The result has a type of its own, which bears the same name and lives as long as it. */
cmb_engine *cmb_open_flat_create(const cmb_engine_type *flat, const cmb_world *world,
                                 const cmb_engine_options *options, cmb_diags *diags);

#endif
