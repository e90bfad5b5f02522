/* Running the system's C compiler, and keeping what it made. */
#ifndef CMB_NATIVE_COMPILER_H
#define CMB_NATIVE_COMPILER_H

#include <sys/types.h>

#include "base/text.h"

/* A shared library being built. Its source and result are files in memory, so none is ever left behind. */
typedef struct cmb_build {
    pid_t process;
    int result_file;
} cmb_build;

typedef enum cmb_build_state { CMB_BUILD_RUNNING, CMB_BUILD_DONE, CMB_BUILD_FAILED } cmb_build_state;

/* Runs $COMBSIM_CC, or else `cc`. */
bool cmb_build_start(cmb_build *build, const cmb_text *source);
/* Waits at most that long. Unless the build is still running it is over, and if it is done, `library`
 * has been replaced with the result. */
cmb_build_state cmb_build_wait(cmb_build *build, int milliseconds, cmb_text *library);
void cmb_build_cancel(cmb_build *build);

/* A file in memory that holds the bytes, or -1. */
int cmb_memory_file(const cmb_text *bytes);
/* Fills the empty text with a regular file, unless that is too large for a kernel or for memory. */
bool cmb_read_kernel_file(int file, cmb_text *bytes);

/* The cache of libraries, by their source. It is used only if it belongs to the user alone. In cache.c. */
bool cmb_kernel_cache_is_usable(void);
bool cmb_kernel_cache_get(const cmb_text *source, cmb_text *library);
void cmb_kernel_cache_put(const cmb_text *source, const cmb_text *library);

#endif
