#include "base/memory.h"

#include <setjmp.h>
#include <stdalign.h>
#include <string.h>

#include <jansson.h>

#undef free

enum { FIRST_PAGE_SIZE = 1024, LARGEST_PAGE_SIZE = 1 << 20, FIRST_JOURNAL_SIZE = 16 };

struct cmb_arena_page {
    struct cmb_arena_page *previous;
    alignas(max_align_t) char bytes[];
};

typedef struct holding {
    void *thing;
    void (*release)(void *); /* NULL for a plain block */
} holding;

/* What an attempt has acquired and still holds: a hash table that is at most half full. It ends with the
 * attempt, so it hides no leak from a leak checker. cmb_index would allocate through it. */
typedef struct journal {
    struct journal *outer;
    holding *slots, first_slots[FIRST_JOURNAL_SIZE];
    size_t count, mask;
} journal;

static _Thread_local jmp_buf *innermost_guard;
static _Thread_local journal *innermost_journal;
static _Thread_local size_t allocations_until_failure;

/* Blocks that lie close together get slots that do, which spares the cache. */
static size_t home_of(const journal *self, const void *thing)
{
    uint64_t address = (uintptr_t)thing;

    return (size_t)(((address >> 10) * UINT64_C(0x9E3779B97F4A7C15) >> 32) + (address >> 4)) & self->mask;
}

static holding *slot_of(const journal *self, const void *thing)
{
    size_t at = home_of(self, thing);

    while (self->slots[at].thing && self->slots[at].thing != thing)
        at = (at + 1) & self->mask;
    return &self->slots[at];
}

static void free_slots(journal *self)
{
    if (self->slots != self->first_slots)
        free(self->slots);
}

/* The thing is noted even if the journal then fails to grow. */
static bool note(journal *self, holding held)
{
    holding *slot = slot_of(self, held.thing);

    self->count += !slot->thing;
    *slot = held;
    if (2 * self->count <= self->mask)
        return true;
    journal grown = {.slots = calloc(2 * (self->mask + 1), sizeof held), .mask = 2 * self->mask + 1};

    if (!grown.slots)
        return false;
    for (size_t i = 0; i <= self->mask; i++) {
        if (self->slots[i].thing)
            *slot_of(&grown, self->slots[i].thing) = self->slots[i];
    }
    free_slots(self);
    self->slots = grown.slots;
    self->mask = grown.mask;
    return true;
}

/* Returns the journal that had the thing, or NULL. */
static journal *strike_out(const void *thing)
{
    journal *self = thing ? innermost_journal : NULL;
    holding *slot = NULL;

    while (self && !(slot = slot_of(self, thing))->thing)
        self = self->outer;
    if (!self)
        return NULL;
    size_t gap = (size_t)(slot - self->slots);

    for (size_t at = gap; self->slots[at = (at + 1) & self->mask].thing;) {
        if (((at - home_of(self, self->slots[at].thing)) & self->mask) >= ((at - gap) & self->mask)) {
            self->slots[gap] = self->slots[at];
            gap = at;
        }
    }
    self->slots[gap] = (holding){0};
    self->count--;
    return self;
}

/* Plain blocks go last, since the other things may own some. */
static void release_all(journal *self)
{
    for (size_t i = 0; i <= self->mask; i++) {
        holding held = self->slots[i];

        if (held.release) {
            held.release(cmb_let_go(held.thing));
            i = SIZE_MAX; /* that moved the others, so start again */
        }
    }
    for (size_t i = 0; i <= self->mask; i++)
        free(self->slots[i].thing);
}

void *cmb_hold(void *thing, void (*release)(void *))
{
    if (thing && innermost_journal && !note(innermost_journal, (holding){thing, release}))
        cmb_out_of_memory();
    return thing;
}

static void close_file(void *file)
{
    fclose(file);
}

FILE *cmb_hold_file(FILE *file)
{
    return cmb_hold(file, close_file);
}

void *cmb_let_go(void *thing)
{
    strike_out(thing);
    return thing;
}

void cmb_free(void *block)
{
    free(cmb_let_go(block));
}

bool cmb_attempt(void (*body)(void *), void (*abandon)(void *), void *context)
{
    journal self = {.outer = innermost_journal, .mask = FIRST_JOURNAL_SIZE - 1};

    self.slots = self.first_slots;
    innermost_journal = &self;
    bool done = cmb_protect(body, context);

    if (!done && abandon)
        abandon(context);
    if (!done)
        release_all(&self);
    innermost_journal = self.outer;
    free_slots(&self);
    return done;
}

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

static void *note_new(void *block)
{
    if (!block || !innermost_journal || note(innermost_journal, (holding){block, NULL}))
        return block;
    cmb_free(block);
    return NULL;
}

void *cmb_try_alloc(size_t count, size_t size)
{
    return may_allocate(count, size) ? note_new(calloc(CMB_MAX(count * size, 1), 1)) : NULL;
}

void *cmb_alloc(size_t count, size_t size)
{
    void *block = cmb_try_alloc(count, size);

    if (!block)
        cmb_out_of_memory();
    return block;
}

/* A block from before the attempt has an owner from before, and stays out of the journal. */
void *cmb_resize(void *block, size_t count, size_t size)
{
    bool is_new = !block;
    journal *holder = strike_out(block);
    void *resized = may_allocate(count, size) ? realloc(block, CMB_MAX(count * size, 1)) : NULL;

    if (is_new)
        resized = note_new(resized);
    else if (holder)
        note(holder, (holding){resized ? resized : block, NULL}); /* there is room: one was just struck out */
    if (!resized)
        cmb_out_of_memory();
    return resized;
}

/* Jansson drops values in silence when it gets no memory. The host program may use it too, outside our calls.
 */
static void *allocate_json(size_t size)
{
    return innermost_guard ? cmb_resize(NULL, size, 1) : malloc(size);
}

/* A host's own allocator stays. */
static void swap_json_allocator(json_malloc_t from, json_malloc_t to, json_free_t release)
{
    json_malloc_t present;

    json_get_alloc_funcs(&present, NULL);
    if (present == from)
        json_set_alloc_funcs(to, release);
}

__attribute__((constructor)) static void on_load(void)
{
    swap_json_allocator(malloc, allocate_json, cmb_free);
}

__attribute__((destructor)) static void on_unload(void)
{
    swap_json_allocator(allocate_json, malloc, free);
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

        cmb_free(arena->page);
        arena->page = previous;
    }
    *arena = (cmb_arena){0};
}
