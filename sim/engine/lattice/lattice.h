/* The lattice engine: one kernel, compiled from the tile, run across the whole board. See
 * docs/internals/lattice.md. */
#ifndef CMB_ENGINE_LATTICE_LATTICE_H
#define CMB_ENGINE_LATTICE_LATTICE_H

#include "engine/engine.h"
#include "engine/lattice/compile/layout.h"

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
    double block_tick_work; /* see cmb_rival; of late, for each block that changed */
} cmb_lattice_costs;

cmb_lattice_costs cmb_lattice_costs_of(const cmb_engine *engine);

/* 64 x 64 tiles, with a word for each row of each plane. A plane that is NULL is all 0. */
typedef struct cmb_core_block {
    int64_t x, y;
    const uint64_t *const *planes;
} cmb_core_block;

/* Whether it is a lattice engine whose core has nothing but what that layout can hold. */
bool cmb_lattice_core_fits(const cmb_engine *engine, const cmb_layout *wanted);
/* If the board's whole future follows from those channels, shows them to `visit`: first the background, and
 * then each block that differs from it. Otherwise it returns false, having shown nothing. */
bool cmb_lattice_show_core(cmb_engine *engine, const cmb_layout *wanted,
                           void (*visit)(void *context, cmb_core_block block), void *context);
/* The way back, so many ticks later. `from` has the same background, and differs from it only in `areas`,
 * which this adds to. Nothing may be read from the engine until it has run a tick. */
void cmb_lattice_take_core(cmb_engine *engine, cmb_engine *from, const cmb_layout *wanted, cmb_rects *areas,
                           int64_t ticks);

#endif
