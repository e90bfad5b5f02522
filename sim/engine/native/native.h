/* The native tier: an engine's program as C, built by the system's compiler while its interpreter carries on.
 * Whatever goes wrong here only costs speed. */
#ifndef CMB_NATIVE_NATIVE_H
#define CMB_NATIVE_NATIVE_H

#include "engine/native/compiler.h"
#include "engine/vector.h"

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

/* Looks after one program at a time. Work is counted in milliseconds of interpreting, and never timed, so the
 * same run makes the same choices. */
typedef struct cmb_native {
    cmb_tier tier;
    const volatile sig_atomic_t *interrupt;
    cmb_native_stage stage;
    bool compiler_failed;
    double work_done, work_at_last_poll;
    cmb_text source;
    cmb_build build;
    void *library;
    int library_file;
    void (*kernel)(void); /* the source's function of that name, once it is loaded */
} cmb_native;

typedef struct cmb_native_program {
    /* Appends the C, which must hold nothing but numbers that the engine chose. */
    void (*put_source)(cmb_text *out, const void *context);
    const void *context;
    double loading, building; /* about how many milliseconds each takes */
} cmb_native_program;

/* Its tier follows the tuning "tier=interpreted" or "tier=native". */
cmb_native cmb_native_new(const cmb_engine_options *options);
/* To be called before each piece of `work`, after which about `work_left` is to come. */
void cmb_native_tend(cmb_native *native, const cmb_native_program *program, double work, double work_left);
/* Gives a build that is under way a moment to reach the cache, for the next run's sake, unless the user is
 * in a hurry. */
void cmb_native_finish(cmb_native *native);
/* Lets go of the program, whose `kernel` must not be called again. */
void cmb_native_reset(cmb_native *native);

/* What a source starts with, to be built for those vectors; and what its `kernel` ends with. */
const char *cmb_native_opening(cmb_vectors vectors);
const char *cmb_native_closing(cmb_vectors vectors);

#endif
