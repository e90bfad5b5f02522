/* When to look for native code, when to build it, and loading it. */
#include "engine/native/native.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { PARTING_MILLISECONDS = 200, PATIENT_MILLISECONDS = 120000 };

cmb_native cmb_native_new(const cmb_engine_options *options)
{
    return (cmb_native){.interrupt = options->interrupt,
                        .tier = cmb_engine_tuned(options, "tier=interpreted") ? CMB_TIER_INTERPRETED
                                : cmb_engine_tuned(options, "tier=native")    ? CMB_TIER_NATIVE
                                                                              : CMB_TIER_AUTO};
}

const char *cmb_native_opening(cmb_vectors vectors)
{
    return vectors == CMB_VECTORS_AVX512 ? "#define TARGET __attribute__((target(\"" CMB_AVX512_TARGET
                                           "\")))\n"
           : vectors == CMB_VECTORS_AVX2 ? "#define TARGET __attribute__((target(\"" CMB_AVX2_TARGET "\")))\n"
                                         : "#define TARGET\n";
}

/* At -O1 GCC leaves this out, and the caller's next SSE instruction then stalls. */
const char *cmb_native_closing(cmb_vectors vectors)
{
    return vectors == CMB_VECTORS_PORTABLE ? "" : "__builtin_ia32_vzeroupper();\n";
}

/* From a private copy of the bytes that were checked. The loader knows a library by its path, so the
 * descriptor stays open for as long as it is loaded. */
static bool load(cmb_native *native, const cmb_text *library)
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
    memcpy(&native->kernel, &symbol, sizeof symbol);
    return true;
}

static void try_cache(cmb_native *native, const cmb_native_program *program)
{
    cmb_text library = {0};

    program->put_source(&native->source, program->context);
    bool loaded = cmb_kernel_cache_get(&native->source, &library) && load(native, &library);

    native->stage = loaded || native->compiler_failed ? CMB_NATIVE_SETTLED : CMB_NATIVE_UNCACHED;
    cmb_text_free(&library);
}

static void start_build(cmb_native *native)
{
    native->compiler_failed = !cmb_build_start(&native->build, &native->source);
    native->stage = native->compiler_failed ? CMB_NATIVE_SETTLED : CMB_NATIVE_BUILDING;
}

/* Only a library that loads goes into the cache. */
static void collect_build(cmb_native *native, int milliseconds)
{
    cmb_text library = {0};
    cmb_build_state state = cmb_build_wait(&native->build, milliseconds, &library);

    if (state != CMB_BUILD_RUNNING) {
        native->stage = CMB_NATIVE_SETTLED;
        native->compiler_failed = state == CMB_BUILD_FAILED || !load(native, &library);
        if (!native->compiler_failed)
            cmb_kernel_cache_put(&native->source, &library);
    }
    cmb_text_free(&library);
}

void cmb_native_tend(cmb_native *native, const cmb_native_program *program, double work, double work_left)
{
    bool eager = native->tier == CMB_TIER_NATIVE;

    if (native->stage == CMB_NATIVE_SETTLED || native->tier == CMB_TIER_INTERPRETED)
        return;
    native->work_done += work;
    /* A young program may soon be replaced, or its circuit fall quiet, so little of its future counts. */
    double expected = native->work_done + CMB_MIN(work_left, 32 * native->work_done);

    if (native->stage == CMB_NATIVE_UNTRIED && (eager || expected > program->loading))
        try_cache(native, program);
    if (native->stage == CMB_NATIVE_UNCACHED && (eager || expected > program->building))
        start_build(native);
    if (native->stage == CMB_NATIVE_BUILDING &&
        (eager || native->work_done > native->work_at_last_poll + 0.25)) {
        native->work_at_last_poll = native->work_done;
        collect_build(native, eager ? PATIENT_MILLISECONDS : 0);
    }
}

static void collect_last_build(void *native)
{
    if (cmb_kernel_cache_is_usable())
        collect_build(native, PARTING_MILLISECONDS);
}

/* Freeing an engine must not fail, and the cache can do without. */
void cmb_native_finish(cmb_native *native)
{
    if (native->stage == CMB_NATIVE_BUILDING && !(native->interrupt && *native->interrupt))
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
    *native = (cmb_native){
        .tier = native->tier, .interrupt = native->interrupt, .compiler_failed = native->compiler_failed};
}
