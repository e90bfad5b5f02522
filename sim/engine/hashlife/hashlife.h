/* The engine that jumps far ahead in a memoised quadtree. See docs/internals/hashlife.md. */
#ifndef CMB_HASHLIFE_HASHLIFE_H
#define CMB_HASHLIFE_HASHLIFE_H

#include "engine/engine.h"

extern const cmb_engine_type cmb_hashlife_engine;

/* A short cut from the lattice engine, which fails unless its board can be packed. It brings no outputs, so
 * nothing may be read from hashlife until that has run a tick. */
bool cmb_hashlife_take_core(cmb_engine *engine, cmb_engine *lattice);
/* The way back to that engine, so many ticks later, on the same terms. It fails unless the board is still
 * packed, on the same background. */
bool cmb_hashlife_return_core(cmb_engine *engine, cmb_engine *lattice, int64_t ticks);
bool cmb_hashlife_is_packed(const cmb_engine *engine);

#endif
