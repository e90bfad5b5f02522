#include "base/memory.h"

#include <setjmp.h>
#include <stdalign.h>
#include <string.h>

enum { FIRST_PAGE_SIZE = 1024, LARGEST_PAGE_SIZE = 1 << 20 };

struct cmb_arena_page {
    struct cmb_arena_page *previous;
    alignas(max_align_t) char bytes[];
};

static _Thread_local jmp_buf *innermost_guard;
static _Thread_local size_t allocations_until_failure;

bool cmb_protect(void (*body)(void *), void *context)
{
    jmp_buf guard;
    jmp_buf *outer = innermost_guard;

    if (setjmp(guard)) {
        innermost_guard = outer;
        return false;
    }
    innermost_guard = &guard;
    body(context);
    innermost_guard = outer;
    return true;
}

void cmb_out_of_memory(void)
{
    if (!innermost_guard)
        abort(); /* our bug: every entry point is protected */
    longjmp(*innermost_guard, 1);
}

size_t cmb_fail_allocation(size_t nth)
{
    size_t left = allocations_until_failure;

    allocations_until_failure = nth;
    return left;
}

static bool may_allocate(size_t count, size_t size)
{
    if (allocations_until_failure && --allocations_until_failure == 0)
        return false;
    return size == 0 || count <= PTRDIFF_MAX / size;
}

void *cmb_try_alloc(size_t count, size_t size)
{
    return may_allocate(count, size) ? calloc(CMB_MAX(count * size, 1), 1) : NULL;
}

void *cmb_alloc(size_t count, size_t size)
{
    void *block = cmb_try_alloc(count, size);

    if (!block)
        cmb_out_of_memory();
    return block;
}

void *cmb_resize(void *block, size_t count, size_t size)
{
    void *resized = may_allocate(count, size) ? realloc(block, CMB_MAX(count * size, 1)) : NULL;

    if (!resized)
        cmb_out_of_memory();
    return resized;
}

void *cmb_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
    size_t grown = CMB_MAX(wanted, *capacity * 2);

    items = cmb_resize(items, grown, size);
    *capacity = grown;
    return items;
}

char *cmb_strndup(const char *text, size_t length)
{
    return memcpy(cmb_alloc(length + 1, 1), text, length);
}

char *cmb_strdup(const char *text)
{
    return cmb_strndup(text, strlen(text));
}

void *cmb_arena_alloc(cmb_arena *arena, size_t count, size_t size)
{
    if (size && count > PTRDIFF_MAX / size)
        cmb_out_of_memory();
    size_t bytes = (count * size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);

    if (!arena->page || bytes > arena->size - arena->used) {
        size_t usual = CMB_MIN(CMB_MAX(arena->size * 2, FIRST_PAGE_SIZE), LARGEST_PAGE_SIZE);
        size_t page_size = CMB_MAX(bytes, usual);
        struct cmb_arena_page *page = cmb_alloc(1, sizeof *page + page_size);

        page->previous = arena->page;
        *arena = (cmb_arena){page, 0, page_size};
    }
    arena->used += bytes;
    return arena->page->bytes + arena->used - bytes;
}

void *cmb_arena_copy(cmb_arena *arena, const void *items, size_t count, size_t size)
{
    return count ? memcpy(cmb_arena_alloc(arena, count, size), items, count * size) : NULL;
}

const char *cmb_arena_strndup(cmb_arena *arena, const char *text, size_t length)
{
    return memcpy(cmb_arena_alloc(arena, length + 1, 1), text, length);
}

const char *cmb_arena_strdup(cmb_arena *arena, const char *text)
{
    return text ? cmb_arena_strndup(arena, text, strlen(text)) : NULL;
}

void cmb_arena_free(cmb_arena *arena)
{
    while (arena->page) {
        struct cmb_arena_page *previous = arena->page->previous;

        free(arena->page);
        arena->page = previous;
    }
    *arena = (cmb_arena){0};
}
