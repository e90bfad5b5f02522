/* An allocator that counts blocks and fails on request. */
#ifndef TESTS_ALLOCATOR_H
#define TESTS_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

typedef enum failure_kind {
    ONE_OF_OURS, /* cmb_alloc() and its kin */
    ANY_ONE,     /* those of the C library and the other libraries too */
    ALL_FROM_THEN_ON,
} failure_kind;

/* Under AddressSanitizer, which has its own allocator and looks for leaks itself, only ONE_OF_OURS works,
 * and no blocks are counted. */
bool can_fail_any(void);
void plan_failure(failure_kind kind, size_t nth);
/* Returns whether the failure came to pass. */
bool cancel_failure(void);
long live_blocks(void);
/* A lua_Alloc that neither counts nor fails. */
void *allocate_aside(void *unused, void *block, size_t old_size, size_t size);

#endif
