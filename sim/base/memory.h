/* Allocation, growable lists and arenas.
 *
 * cmb_alloc() and its kin never return NULL: when memory runs out they jump to the innermost
 * cmb_protect() of the calling thread. Worker threads therefore allocate only with cmb_try_alloc(), as
 * does code whose size comes from the user and that can say more than "out of memory". free() releases
 * all of it. */
#ifndef CMB_BASE_MEMORY_H
#define CMB_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define CMB_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define CMB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CMB_MAX(a, b) ((a) > (b) ? (a) : (b))
#define CMB_PRINTF(format_at, values_at) __attribute__((format(printf, format_at, values_at)))

/* Both give zeroed memory. */
void *cmb_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *cmb_try_alloc(size_t count, size_t size);
void *cmb_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *cmb_strdup(const char *text);
char *cmb_strndup(const char *text, size_t length);

/* Runs body(context), and returns false if it ran out of memory. What the body held may then have
 * leaked, and objects that it was changing may only be freed. */
bool cmb_protect(void (*body)(void *), void *context);
_Noreturn void cmb_out_of_memory(void);

/* For tests: the nth allocation from now on this thread fails. 0 turns that off. Returns how far off
 * the last one still was. */
size_t cmb_fail_allocation(size_t nth);

/* A growable array. All zeros is the empty list; free(list.items) releases it. */
#define CMB_LIST(type)          \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }
#define CMB_RESERVE(list, wanted)                                                                          \
    ((list).capacity < (wanted)                                                                            \
         ? (void)((list).items = cmb_grow((list).items, &(list).capacity, (wanted), sizeof *(list).items)) \
         : (void)0)
/* The value must not read the list that it is pushed on. */
#define CMB_PUSH(list, ...) \
    (CMB_RESERVE(list, (list).count + 1), (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)
/* Visits pointers to the items of anything that has `items` and `count`. */
#define CMB_EACH(type, item, list) \
    for (type *item = (list).items; item && item < (list).items + (list).count; item++)

void *cmb_grow(void *items, size_t *capacity, size_t wanted, size_t size) __attribute__((returns_nonnull));

/* Many small blocks that are freed together. All zeros is the empty arena. */
typedef struct cmb_arena {
    struct cmb_arena_page *page;
    size_t used, size;
} cmb_arena;

void *cmb_arena_alloc(cmb_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *cmb_arena_copy(cmb_arena *arena, const void *items, size_t count, size_t size);
const char *cmb_arena_strndup(cmb_arena *arena, const char *text, size_t length);
/* NULL copies to NULL. */
const char *cmb_arena_strdup(cmb_arena *arena, const char *text);
void cmb_arena_free(cmb_arena *arena);

#endif
