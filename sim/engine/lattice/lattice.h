/* The lattice engine: one kernel, compiled from the tile, run across the whole board. See
 * docs/internals/lattice.md. */
#ifndef CMB_ENGINE_LATTICE_LATTICE_H
#define CMB_ENGINE_LATTICE_LATTICE_H

#include "engine/engine.h"

/* Its tuning: "tier=interpreted" or "tier=native", "vector=portable" or "vector=avx2", "skip=off" and
 * "minimise=always". */
extern const cmb_engine_type cmb_lattice_engine;

/* What a lattice engine has done so far, so that tests can hold it to its costs without a clock. */
typedef struct cmb_lattice_costs {
    uint64_t compilations;
    uint64_t block_ticks;   /* computed, of 64 x 64 tiles each */
    uint64_t core_ticks;    /* that it ran with the core alone */
    size_t blocks;          /* stored at present */
    size_t block_bytes;     /* the most that a block has taken */
    size_t instructions;    /* in the present kernel */
    bool native;            /* whether that is native code */
    double block_tick_work; /* see cmb_rival; that of the last kernel */
} cmb_lattice_costs;

cmb_lattice_costs cmb_lattice_costs_of(const cmb_engine *engine);

#endif
