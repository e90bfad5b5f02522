/* The native tier: a kernel's program as C, built by the system's compiler while the interpreter carries on.
 * Whatever goes wrong here only costs speed. */
#ifndef CMB_LATTICE_NATIVE_H
#define CMB_LATTICE_NATIVE_H

#include "base/text.h"
#include "engine/lattice/kernel/compiler.h"
#include "engine/lattice/kernel/kernel.h"

typedef enum cmb_tier {
    CMB_TIER_AUTO,
    CMB_TIER_INTERPRETED,
    CMB_TIER_NATIVE, /* waits for the compiler, however short the run */
} cmb_tier;

typedef enum cmb_native_stage {
    CMB_NATIVE_UNTRIED,
    CMB_NATIVE_UNCACHED,
    CMB_NATIVE_BUILDING,
    CMB_NATIVE_SETTLED, /* loaded, or given up on */
} cmb_native_stage;

/* Looks after one kernel at a time. All zeros is ready for the first. */
typedef struct cmb_native {
    cmb_tier tier;
    cmb_native_stage stage;
    bool compiler_failed;
    double work_done, work_at_last_poll;
    cmb_text source;
    cmb_build build;
    void *library;
    int library_file;
} cmb_native;

/* To be called before each step. Each computes about `block_ticks` of 64 x 64 tiles, and `steps_left` are
 * to come. Sets the kernel's `native` once there is code for it. */
void cmb_native_tend(cmb_native *native, cmb_kernel *kernel, double block_ticks, double steps_left);
/* Gives a build that is under way a moment to reach the cache, for the next run's sake. */
void cmb_native_finish(cmb_native *native);
/* Lets go of the kernel, whose `native` must not be called again. */
void cmb_native_reset(cmb_native *native);

/* Appends the C for a kernel. It holds nothing but numbers that the tile compiler chose. In emit.c. */
void cmb_kernel_put_source(cmb_text *out, const cmb_kernel *kernel);

#endif
