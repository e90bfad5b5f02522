/* When to look for native code, when to build it, and loading it. Work is counted in instructions times
 * blocks rather than timed, so the same run makes the same choices. */
#include "engine/lattice/kernel/native.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The interpreter does roughly this much work in a millisecond. */
#define MILLISECOND 1e5

enum {
    MOST_INSTRUCTIONS = 20000,
    PARTING_MILLISECONDS = 200,
    PATIENT_MILLISECONDS = 120000,
};

/* From a private copy of the bytes that were checked. The loader knows a library by its path, so the
 * descriptor stays open for as long as it is loaded. */
static bool load(cmb_native *native, cmb_kernel *kernel, const cmb_text *library)
{
    char path[64];
    int file = cmb_memory_file(library);

    if (file < 0)
        return false;
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL), *symbol = handle ? dlsym(handle, "kernel") : NULL;

    if (!symbol) {
        if (handle)
            dlclose(handle);
        close(file);
        return false;
    }
    native->library = handle;
    native->library_file = file;
    memcpy(&kernel->native, &symbol, sizeof symbol);
    return true;
}

static void try_cache(cmb_native *native, cmb_kernel *kernel)
{
    cmb_text library = {0};

    cmb_kernel_put_source(&native->source, kernel);
    bool loaded = cmb_kernel_cache_get(&native->source, &library) && load(native, kernel, &library);

    native->stage = loaded || native->compiler_failed ? CMB_NATIVE_SETTLED : CMB_NATIVE_UNCACHED;
    cmb_text_free(&library);
}

static void start_build(cmb_native *native)
{
    native->compiler_failed = !cmb_build_start(&native->build, &native->source);
    native->stage = native->compiler_failed ? CMB_NATIVE_SETTLED : CMB_NATIVE_BUILDING;
}

/* Only a library that loads goes into the cache. */
static void collect_build(cmb_native *native, cmb_kernel *kernel, int milliseconds)
{
    cmb_text library = {0};
    cmb_build_state state = cmb_build_wait(&native->build, milliseconds, &library);

    if (state != CMB_BUILD_RUNNING) {
        native->stage = CMB_NATIVE_SETTLED;
        native->compiler_failed = state == CMB_BUILD_FAILED || !load(native, kernel, &library);
        if (!native->compiler_failed)
            cmb_kernel_cache_put(&native->source, &library);
    }
    cmb_text_free(&library);
}

void cmb_native_tend(cmb_native *native, cmb_kernel *kernel, double block_ticks, double steps_left)
{
    double size = (double)kernel->program->instructions.count;
    bool eager = native->tier == CMB_TIER_NATIVE;

    if (native->stage == CMB_NATIVE_SETTLED || native->tier == CMB_TIER_INTERPRETED ||
        size > MOST_INSTRUCTIONS)
        return;
    native->work_done += size * block_ticks;
    /* A young kernel may soon be replaced, or its board fall quiet, so little of its future counts. */
    double expected = native->work_done + CMB_MIN(size * block_ticks * steps_left, 32 * native->work_done);

    if (native->stage == CMB_NATIVE_UNTRIED && (eager || expected > (1 + size / 500) * MILLISECOND))
        try_cache(native, kernel);
    if (native->stage == CMB_NATIVE_UNCACHED && (eager || expected > (30 + size / 4) * MILLISECOND))
        start_build(native);
    if (native->stage == CMB_NATIVE_BUILDING &&
        (eager || native->work_done > native->work_at_last_poll + MILLISECOND / 4)) {
        native->work_at_last_poll = native->work_done;
        collect_build(native, kernel, eager ? PATIENT_MILLISECONDS : 0);
    }
}

static void collect_last_build(void *native)
{
    if (cmb_kernel_cache_is_usable())
        collect_build(native, &(cmb_kernel){0}, PARTING_MILLISECONDS);
}

/* Freeing an engine must not fail, and the cache can do without. */
void cmb_native_finish(cmb_native *native)
{
    if (native->stage == CMB_NATIVE_BUILDING)
        cmb_attempt(collect_last_build, NULL, native);
}

void cmb_native_reset(cmb_native *native)
{
    if (native->stage == CMB_NATIVE_BUILDING)
        cmb_build_cancel(&native->build);
    if (native->library) {
        dlclose(native->library);
        close(native->library_file);
    }
    cmb_text_free(&native->source);
    *native = (cmb_native){.tier = native->tier, .compiler_failed = native->compiler_failed};
}
