/* Allocation, growable lists and arenas.
 *
 * cmb_alloc() and its kin never return NULL: when memory runs out they jump to the innermost cmb_protect()
 * or cmb_attempt() of the calling thread. So does Jansson. Worker threads therefore allocate nothing.
 * free() releases all of it. */
#ifndef CMB_BASE_MEMORY_H
#define CMB_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CMB_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define CMB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CMB_MAX(a, b) ((a) > (b) ? (a) : (b))
#define CMB_PRINTF(format_at, values_at) __attribute__((format(printf, format_at, values_at)))

/* Both give zeroed memory. */
void *cmb_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *cmb_try_alloc(size_t count, size_t size); /* or NULL */
void *cmb_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *cmb_strdup(const char *text);
char *cmb_strndup(const char *text, size_t length);

/* An attempt must learn of every block that is freed, so there is no way to call the plain free(). */
void cmb_free(void *block);
#define free cmb_free

/* Runs body(context), and returns false if it ran out of memory. Nothing is released then, so the caller
 * either ends the process or passes the failure on with cmb_out_of_memory(). */
bool cmb_protect(void (*body)(void *), void *context);
/* The same for a process that lives on. After a failure, abandon(context) frees every object that the body
 * may have changed, without allocating; it may be NULL. Then whatever else the body acquired is released. */
bool cmb_attempt(void (*body)(void *), void (*abandon)(void *), void *context);
_Noreturn void cmb_out_of_memory(void);

/* If the attempt fails while the thing is held, release(thing) is called, which must touch nothing but what
 * the thing owns. That is for streams, threads and the like, and with NULL for `release`, for an older block
 * that is away from its owner. free() or cmb_let_go() ends it. Both return the thing, which may be NULL. */
void *cmb_hold(void *thing, void (*release)(void *));
void *cmb_let_go(void *thing);
FILE *cmb_hold_file(FILE *file);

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
