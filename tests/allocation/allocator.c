#include "allocation/allocator.h"

#include <errno.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "combsim.h"

#undef free

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define SANITIZED
#endif
#endif

static atomic_long blocks;
static _Thread_local failure_kind planned;
static _Thread_local size_t until_failure;

#if defined(SANITIZED) || defined(__SANITIZE_ADDRESS__) || !defined(__GLIBC__)
enum { IS_INTERPOSED = false };
#define plain_realloc realloc
#define plain_free free
#else
enum { IS_INTERPOSED = true };
void *plain_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *plain_realloc(void *block, size_t size) __asm__("__libc_realloc");
void plain_free(void *block) __asm__("__libc_free");

static bool must_fail(void)
{
    if (planned == ONE_OF_OURS || (until_failure ? --until_failure != 0 : planned == ANY_ONE))
        return false;
    errno = ENOMEM;
    return true;
}

static void *counted(void *block)
{
    blocks += block != NULL;
    return block;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header has reserved names */
CMB_API void *malloc(size_t size)
{
    return must_fail() ? NULL : counted(plain_realloc(NULL, size));
}

CMB_API void *calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : counted(plain_calloc(count, size));
}

CMB_API void *realloc(void *block, size_t size)
{
    return !block ? malloc(size) : must_fail() ? NULL : plain_realloc(block, CMB_MAX(size, 1));
}

CMB_API void free(void *block)
{
    blocks -= block != NULL;
    plain_free(block);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
#endif

bool can_fail_any(void)
{
    return IS_INTERPOSED;
}

void plan_failure(failure_kind kind, size_t nth)
{
    planned = kind;
    until_failure = nth;
    cmb_fail_allocation(kind == ONE_OF_OURS ? nth : 0);
}

bool cancel_failure(void)
{
    size_t left = planned == ONE_OF_OURS ? cmb_fail_allocation(0) : until_failure;

    planned = ONE_OF_OURS;
    return left == 0;
}

long live_blocks(void)
{
    return blocks;
}

void *allocate_aside(void *unused, void *block, size_t old_size, size_t size)
{
    (void)unused;
    (void)old_size;
    if (size)
        return plain_realloc(block, size);
    plain_free(block);
    return NULL;
}
