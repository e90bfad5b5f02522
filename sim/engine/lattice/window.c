#include "engine/lattice/window.h"

#include <string.h>

#include "engine/lattice/board/access.h"

enum { LINE_WORDS = 8 };

/* One task in one window. Both buffers point at the word that holds the halo's west end and the area's
 * top row. Each tick reads `in` and writes `out`, after which they change places. */
typedef struct window_frame {
    const cmb_step_setting *setting;
    const cmb_store *store;
    const cmb_tile_plan *plan;
    cmb_task *task;
    const cmb_task *upcoming;
    cmb_strides strides;
    cmb_halo halo;
    cmb_rect outer; /* the area with its halo */
    long columns;
    uint64_t *in, *out, *scratch;
} window_frame;

/* Tiles that come from one block and go to one column. */
typedef struct piece {
    const uint64_t *from;
    uint64_t *to;
    int from_bit, to_bit, rows;
} piece;

void cmb_window_prepare(cmb_window *window, const cmb_step_setting *setting)
{
    const cmb_routine *routine = setting->routine;
    size_t words =
        (size_t)routine->guard + 2 * routine->buffer_words + routine->kernel.scratch_words + LINE_WORDS;

    if (window->capacity < words) {
        free(window->memory);
        window->memory = NULL;
        window->capacity = 0;
        window->memory = cmb_alloc(words, sizeof *window->memory);
        window->capacity = words;
    }
    window->ranges.count = 0;
    for (size_t i = 0; setting->probe && i < routine->plan.writes.count; i++)
        CMB_PUSH(window->ranges, (cmb_range){0, 0});
}

void cmb_window_free(cmb_window *window)
{
    free(window->memory);
    free(window->ranges.items);
    *window = (cmb_window){0};
}

/* It may spill east and south, where later pieces or nothing of interest lie. */
CMB_INLINE void copy_piece(const window_frame *f, piece p, uint32_t from_plane, uint32_t to_plane,
                           uint32_t planes)
{
    uint64_t west = ((uint64_t)1 << p.to_bit) - 1;

    for (uint32_t i = 0; i < planes; i++) {
        const uint64_t *from = p.from + (size_t)(from_plane + i) * CMB_BLOCK;
        uint64_t *to = p.to + (to_plane + i) * f->strides.plane;

        for (int row = 0; p.to_bit == 0 && row < p.rows; row += CMB_VECTOR_WORDS)
            CMB_VECTOR_AT(to + row) = CMB_VECTOR_AT(from + row) >> p.from_bit;
        for (int row = 0; p.to_bit != 0 && row < p.rows; row += CMB_VECTOR_WORDS)
            CMB_VECTOR_AT(to + row) =
                (CMB_VECTOR_AT(to + row) & west) | CMB_VECTOR_AT(from + row) >> p.from_bit << p.to_bit;
    }
}

CMB_INLINE void gather_piece(const window_frame *f, piece p)
{
    const cmb_layout *layout = &f->store->layouts[CMB_NOW];

    copy_piece(f, p, 0, 0, layout->wire_planes);
    for (size_t i = 0; layout->stored_planes > layout->wire_planes && i < f->plan->reads.count; i++) {
        const cmb_channel *read = &f->plan->reads.items[i];

        if (read->key.kind <= CMB_CHANNEL_VARIANT)
            copy_piece(f, p, cmb_layout_find(layout, read->key)->plane, read->plane, read->bits);
    }
}

CMB_INLINE void gather(const window_frame *f)
{
    const cmb_block_group *recent = f->task->group;
    cmb_stretch down, across;

    for (int64_t y = 0; y < f->outer.height; y += down.length) {
        down = (cmb_stretch){0, (int)CMB_MIN(f->outer.height - y, CMB_BLOCK), false};
        if (f->task->group)
            down = cmb_stretch_down(f->store, f->outer.y + y, down.length);
        for (int64_t x = 0; x < f->outer.width; x += across.length) {
            const uint64_t *block = f->store->backgrounds[CMB_NOW];

            across = (cmb_stretch){0, (int)CMB_MIN(f->outer.width - x, CMB_BLOCK - x % CMB_BLOCK), false};
            if (f->task->group) {
                across = cmb_stretch_across(f->store, f->outer.x + x, across.length);
                block = down.outside || across.outside
                            ? f->store->zeros[CMB_NOW]
                            : cmb_store_block(f->store, CMB_NOW, across.at, down.at, &recent);
            }
            gather_piece(f, (piece){block + (down.at & 63),
                                    f->in + x / CMB_BLOCK * f->strides.column + y - f->halo.y,
                                    (int)(across.at & 63), (int)(x % CMB_BLOCK), down.length});
        }
    }
}

/* Planes that the kernel only reads must be in both buffers, and its flags start clear. */
static void prepare_other_planes(const window_frame *f)
{
    size_t bytes = (size_t)f->outer.height * sizeof(uint64_t);

    for (size_t i = 0; i < f->plan->reads.count; i++) {
        const cmb_channel *read = &f->plan->reads.items[i];
        long first = read->plane * f->strides.plane - f->halo.y;

        if (read->key.kind > CMB_CHANNEL_VARIANT)
            cmb_fill_surroundings(f->setting, i, f->outer, !f->task->group, f->in + first);
        for (long n = 0; f->setting->ticks > 1 && n < f->columns * read->bits; n++) {
            long offset = first + n / read->bits * f->strides.column + n % read->bits * f->strides.plane;

            memcpy(f->out + offset, f->in + offset, bytes);
        }
    }
    CMB_EACH (const cmb_channel, flag, f->plan->writes) {
        for (long column = 0; !f->setting->probe && column < f->columns; column++)
            memset(f->in + column * f->strides.column + flag->plane * f->strides.plane - f->halo.y, 0, bytes);
    }
}

/* A share of the memory that this task will write and the next will read. Spread over the ticks, fetching it
 * overlaps with the computing. */
static void prefetch(const window_frame *f, int tick)
{
    size_t lines = (size_t)f->store->layouts[CMB_NOW].stored_planes * CMB_BLOCK / LINE_WORDS;

    for (size_t line = (size_t)tick; line < lines * CMB_GROUP_BLOCKS; line += (size_t)f->setting->ticks) {
        size_t block = line % CMB_GROUP_BLOCKS, word = line / CMB_GROUP_BLOCKS * LINE_WORDS;

        if (f->task->blocks >> block & 1)
            __builtin_prefetch(f->task->next[block] + word, 1, 2);
        if ((f->upcoming->blocks & f->upcoming->group->present) >> block & 1)
            __builtin_prefetch(f->upcoming->group->now[block] + word, 0, 2);
    }
}

/* Each tick computes only what the ticks after it still need of the halo. */
static void advance(window_frame *f)
{
    const cmb_routine *routine = f->setting->routine;
    cmb_rect area = f->task->area;

    for (int left = f->setting->ticks; left-- > 0;) {
        cmb_halo needed = routine->cone[left];
        long above = cmb_whole_vectors(needed.y), first = (f->halo.x - needed.x) / CMB_BLOCK;
        long last = (f->halo.x + area.width + needed.x - 1) / CMB_BLOCK,
             offset = first * f->strides.column - above;
        uint64_t *written = f->out;

        if (f->upcoming)
            prefetch(f, left);
        cmb_kernel_run(&routine->kernel, f->in + offset, written + offset,
                       above + cmb_whole_vectors(area.height + needed.y), last - first + 1, f->scratch);
        f->out = f->in;
        f->in = written;
    }
}

/* The area's tiles in one column of the window. */
static uint64_t area_mask(const window_frame *f, long column)
{
    int64_t west = CMB_MAX(f->halo.x, column * CMB_BLOCK);
    int64_t east = CMB_MIN(f->halo.x + f->task->area.width, (column + 1) * CMB_BLOCK);

    return west < east ? cmb_bit_run(west, east - west) : 0;
}

static void read_flags(const window_frame *f)
{
    CMB_EACH (const cmb_channel, flag, f->plan->writes) {
        uint64_t raised = 0;

        for (long column = 0; column < f->columns; column++) {
            const uint64_t *plane = f->in + column * f->strides.column + flag->plane * f->strides.plane;
            uint64_t any = 0;

            for (int64_t row = 0; row < f->task->area.height; row++)
                any |= plane[row];
            raised |= any & area_mask(f, column);
        }
        if (raised && flag->key.kind == CMB_CHANNEL_ESCAPED)
            f->task->escaped = true;
        else if (raised)
            f->task->stop = CMB_MIN(f->task->stop, flag->key.id);
    }
}

static void measure(const window_frame *f, cmb_range *ranges)
{
    for (long column = 0; column < f->columns; column++) {
        uint64_t mask = area_mask(f, column);

        for (size_t i = 0; mask && i < f->plan->writes.count; i++) {
            for (int64_t row = 0; row < f->task->area.height; row++)
                ranges[i] = cmb_range_union(
                    ranges[i], cmb_word_range(f->in + column * f->strides.column + row, f->strides.plane,
                                              &f->plan->writes.items[i], mask));
        }
    }
}

CMB_INLINE bool like_background(const window_frame *f, const uint64_t *block, cmb_rect whole)
{
    cmb_rect part = cmb_rect_intersect(whole, f->store->domain);
    uint64_t mask = cmb_bit_run(part.x, part.width);

    for (size_t plane = 0; plane < f->store->layouts[CMB_NOW].stored_planes; plane++) {
        const uint64_t *rows = block + plane * CMB_BLOCK + (part.y & 63);
        uint64_t usual = f->setting->background[plane * CMB_BLOCK];

        for (int64_t row = 0; row < part.height; row++) {
            if ((rows[row] ^ usual) & mask)
                return false;
        }
    }
    return true;
}

CMB_INLINE void scatter_block(const window_frame *f, uint32_t number)
{
    cmb_task *task = f->task;
    const cmb_layout *layout = &f->store->layouts[CMB_NOW];
    cmb_rect whole = cmb_block_rect(task->group, number), part = cmb_rect_intersect(whole, task->area);
    const uint64_t *old =
        task->group->now[number] ? task->group->now[number] : f->store->backgrounds[CMB_NOW];
    int64_t x = whole.x - f->outer.x, top = part.y & 63;
    const uint64_t *from = f->in + (x >> 6) * f->strides.column + (part.y - task->area.y);
    uint64_t mask = cmb_bit_run(part.x, part.width), differences[CMB_BLOCK] = {0}, *next = task->next[number];
    size_t computed = part.height == CMB_BLOCK ? (size_t)layout->wire_planes * CMB_BLOCK : 0;
    int shift = (int)(x & 63);

    memcpy(next + computed, old + computed, cmb_store_block_bytes(f->store) - computed * sizeof *next);
    for (size_t plane = 0; plane < layout->wire_planes; plane++, from += f->strides.plane) {
        const uint64_t *east = from + f->strides.column, *was = old + plane * CMB_BLOCK + top;
        uint64_t *to = next + plane * CMB_BLOCK + top;
        int64_t row = 0;

        for (; row + CMB_VECTOR_WORDS <= part.height; row += CMB_VECTOR_WORDS) {
            cmb_vector now = CMB_VECTOR_AT(from + row) >> shift | CMB_VECTOR_AT(east + row)
                                                                      << 1 << (63 - shift);
            cmb_vector before = CMB_VECTOR_AT(was + row), flips = (now ^ before) & mask;

            CMB_VECTOR_AT(to + row) = before ^ flips;
            CMB_VECTOR_AT(differences + row) |= flips;
        }
        for (; row < part.height; row++) {
            uint64_t flips = ((from[row] >> shift | east[row] << 1 << (63 - shift)) ^ was[row]) & mask;

            to[row] = was[row] ^ flips;
            differences[row] |= flips;
        }
    }
    task->changes[number] = cmb_box_around(differences, (int)top, (int)part.height);
    task->changed |= (uint32_t)(task->changes[number].width > 0) << number;
    task->blank |= (uint32_t)like_background(f, next, whole) << number;
}

static void spread_background(const window_frame *f)
{
    const uint64_t *old = f->store->backgrounds[CMB_NOW],
                   *tile = f->in + f->halo.x / CMB_BLOCK * f->strides.column;
    uint64_t *next = memcpy(f->task->next[0], old, cmb_store_block_bytes(f->store));

    for (size_t plane = 0; plane < f->store->layouts[CMB_NOW].wire_planes; plane++) {
        uint64_t word = cmb_spread(tile[(long)plane * f->strides.plane] >> f->halo.x % CMB_BLOCK);

        f->task->changed |= word != old[plane * CMB_BLOCK];
        memset(next + plane * CMB_BLOCK, (uint8_t)word, CMB_BLOCK * sizeof word);
    }
}

CMB_INLINE void run(window_frame *f, cmb_range *ranges)
{
    gather(f);
    prepare_other_planes(f);
    advance(f);
    if (f->setting->probe) {
        measure(f, ranges);
        return;
    }
    read_flags(f);
    if (!f->task->group)
        spread_background(f);
    for (CMB_BITS_OF(number, f->task->group ? f->task->blocks : 0))
        scatter_block(f, number);
}

static void run_portable(window_frame *f, cmb_range *ranges)
{
    run(f, ranges);
}

CMB_AVX2 static void run_avx2(window_frame *f, cmb_range *ranges)
{
    run(f, ranges);
}

void cmb_window_run(cmb_window *window, const cmb_step_setting *setting, cmb_task *task,
                    const cmb_task *upcoming)
{
    const cmb_routine *routine = setting->routine;
    uint64_t *first =
        window->memory + -((uintptr_t)window->memory / sizeof *first) % LINE_WORDS + routine->guard;
    cmb_halo halo = routine->cone[setting->ticks];
    cmb_rect area = task->area;
    window_frame f = {
        .setting = setting,
        .store = setting->store,
        .plan = &routine->plan,
        .task = task,
        .upcoming = upcoming,
        .strides = routine->kernel.strides,
        .halo = halo,
        .outer = {area.x - halo.x, area.y - halo.y, area.width + 2 * halo.x, area.height + 2 * halo.y},
        .columns = (area.width + 2 * halo.x + CMB_BLOCK - 1) / CMB_BLOCK,
        .in = first + routine->first_row,
        .out = first + routine->first_row + routine->buffer_words,
        .scratch = first + 2 * routine->buffer_words};

    (routine->kernel.avx2 ? run_avx2 : run_portable)(&f, window->ranges.items);
}
