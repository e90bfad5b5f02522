/* The engine that jumps far ahead in a memoised quadtree. See docs/internals/hashlife.md. */
#ifndef CMB_HASHLIFE_HASHLIFE_H
#define CMB_HASHLIFE_HASHLIFE_H

#include "engine/engine.h"

extern const cmb_engine_type cmb_hashlife_engine;

#endif
