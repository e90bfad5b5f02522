#include "engine/lattice/window.h"

#include <string.h>

#include "engine/lattice/board/access.h"
#include "engine/lattice/frame.h"

/* Tiles that come from one block and go to one column. */
typedef struct piece {
    const uint64_t *from;
    uint64_t *to;
    int from_bit, to_bit, rows;
} piece;

void cmb_window_prepare(cmb_window *window, const cmb_step_setting *setting)
{
    const cmb_routine *routine = setting->routine;
    size_t words = (size_t)routine->guard + 2 * routine->buffer_words + routine->kernel.scratch_words +
                   (size_t)routine->kernel.strides.column + CMB_LINE_WORDS;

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
CMB_INLINE void copy_piece(const cmb_step_frame *f, piece p, uint32_t from_plane, uint32_t to_plane,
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

CMB_INLINE void gather_piece(const cmb_step_frame *f, piece p)
{
    const cmb_layout *layout = &f->store->layouts[CMB_NOW];

    for (uint32_t i = 0; i < f->plan->carried.count; i++)
        copy_piece(f, p, f->plan->carried.items[i], i, 1);
    for (size_t i = 0; layout->stored_planes > layout->wire_planes && i < f->plan->reads.count; i++) {
        const cmb_channel *read = &f->plan->reads.items[i];

        if (read->key.kind <= CMB_CHANNEL_VARIANT)
            copy_piece(f, p, cmb_layout_find(layout, read->key)->plane, read->plane, read->bits);
    }
}

CMB_INLINE void gather(const cmb_step_frame *f)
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
static void prepare_other_planes(const cmb_step_frame *f)
{
    size_t bytes = (size_t)f->outer.height * sizeof(uint64_t);

    for (size_t i = 0; i < f->plan->reads.count; i++) {
        const cmb_channel *read = &f->plan->reads.items[i];
        long first = read->plane * f->strides.plane - f->halo.y;

        if (read->key.kind > CMB_CHANNEL_VARIANT)
            cmb_fill_surroundings(f->setting, i, f->outer, !f->task->group, f->in + first);
        for (long n = 0; f->setting->passes > 1 && n < f->columns * read->bits; n++) {
            long offset = first + n / read->bits * f->strides.column + n % read->bits * f->strides.plane;

            memcpy(f->out + offset, f->in + offset, bytes);
        }
    }
    CMB_EACH (const cmb_channel, flag, f->plan->writes) {
        for (long column = 0; !f->setting->probe && column < f->columns; column++)
            memset(f->in + column * f->strides.column + flag->plane * f->strides.plane - f->halo.y, 0, bytes);
    }
}

/* The area's tiles in one column of the window. */
static uint64_t area_mask(const cmb_step_frame *f, long column)
{
    int64_t west = CMB_MAX(f->halo.x, column * CMB_BLOCK);
    int64_t east = CMB_MIN(f->halo.x + f->task->area.width, (column + 1) * CMB_BLOCK);

    return west < east ? cmb_bit_run(west, east - west) : 0;
}

static void read_flags(const cmb_step_frame *f)
{
    CMB_EACH (const cmb_channel, flag, f->plan->writes) {
        uint64_t raised = 0;

        for (long column = 0; column < f->columns; column++) {
            long plane = column * f->strides.column + flag->plane * f->strides.plane;
            /* A strip that was skipped in the last pass may have its flags in the other buffer. */
            const uint64_t *last = f->in + plane, *other = f->out + plane;
            uint64_t mask = area_mask(f, column), any = 0;

            for (int64_t row = 0; mask && row < f->task->area.height; row++)
                any |= last[row] | other[row];
            raised |= any & mask;
        }
        if (raised && flag->key.kind == CMB_CHANNEL_ESCAPED)
            f->task->escaped = true;
        else if (raised)
            f->task->stop = CMB_MIN(f->task->stop, flag->key.id);
    }
}

static void measure(const cmb_step_frame *f, cmb_range *ranges)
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

CMB_INLINE bool like_background(const cmb_step_frame *f, const uint64_t *block, cmb_rect whole)
{
    const cmb_layout *layout = &f->store->layouts[CMB_NOW];
    cmb_rect part = cmb_rect_intersect(whole, f->store->domain);
    uint64_t mask = cmb_bit_run(part.x, part.width);
    size_t carried = f->plan->carried.count;

    for (size_t i = 0; i < carried + layout->stored_planes - layout->wire_planes; i++) {
        size_t plane = i < carried ? f->plan->carried.items[i] : layout->wire_planes + i - carried;
        const uint64_t *rows = block + plane * CMB_BLOCK + (part.y & 63);
        uint64_t usual = f->setting->background[plane * CMB_BLOCK], odd = 0;
        cmb_vector odds = {0};
        int64_t row = 0;

        for (; row + CMB_VECTOR_WORDS <= part.height; row += CMB_VECTOR_WORDS)
            odds |= CMB_VECTOR_AT(rows + row) ^ usual;
        for (; row < part.height; row++)
            odd |= rows[row] ^ usual;
        if ((odd | cmb_vector_bits(&odds)) & mask)
            return false;
    }
    return true;
}

/* Planes of wires that the routine does not carry are left as they come. */
CMB_INLINE void scatter_block(const cmb_step_frame *f, uint32_t number)
{
    cmb_task *task = f->task;
    const cmb_layout *layout = &f->store->layouts[CMB_NOW];
    cmb_rect whole = cmb_block_rect(task->group, number), part = cmb_rect_intersect(whole, task->area);
    const uint64_t *old =
        task->group->now[number] ? task->group->now[number] : f->store->backgrounds[CMB_NOW];
    int64_t x = whole.x - f->outer.x, top = part.y & 63;
    const uint64_t *from = f->in + (x >> 6) * f->strides.column + (part.y - task->area.y);
    uint64_t mask = cmb_bit_run(part.x, part.width), differences[CMB_BLOCK], *next = task->next[number];
    size_t wires = (size_t)layout->wire_planes * CMB_BLOCK;
    int shift = (int)(x & 63);
    cmb_vector any = {0};

    for (int row = 0; row < part.height; row += CMB_VECTOR_WORDS)
        CMB_VECTOR_AT(differences + row) = any;
    if (layout->stored_planes > layout->wire_planes)
        memcpy(next + wires, old + wires, cmb_store_block_bytes(f->store) - wires * sizeof *next);
    for (size_t i = 0; i < f->plan->carried.count; i++, from += f->strides.plane) {
        size_t plane = (size_t)f->plan->carried.items[i] * CMB_BLOCK;
        const uint64_t *east = from + f->strides.column, *was = old + plane + top;
        uint64_t *to = next + plane + top;
        int64_t row = 0;

        for (int copied = 0; part.height < CMB_BLOCK && copied < CMB_BLOCK; copied += CMB_VECTOR_WORDS)
            CMB_VECTOR_AT(next + plane + copied) = CMB_VECTOR_AT(old + plane + copied);
        for (; row + CMB_VECTOR_WORDS <= part.height; row += CMB_VECTOR_WORDS) {
            cmb_vector now = CMB_VECTOR_AT(from + row) >> shift | CMB_VECTOR_AT(east + row)
                                                                      << 1 << (63 - shift);
            cmb_vector before = CMB_VECTOR_AT(was + row), flips = (now ^ before) & mask;

            CMB_VECTOR_AT(to + row) = before ^ flips;
            CMB_VECTOR_AT(differences + row) |= flips;
            any |= flips;
        }
        for (; row < part.height; row++) {
            uint64_t flips = ((from[row] >> shift | east[row] << 1 << (63 - shift)) ^ was[row]) & mask;

            to[row] = was[row] ^ flips;
            differences[row] |= flips;
            any |= flips;
        }
    }
    if (cmb_vector_bits(&any)) {
        task->changes[number] =
            cmb_box_within(differences, (int)top, (int)part.height, cmb_vector_bits(&any));
        task->changed |= 1u << number;
    }
    task->blank |= (uint32_t)like_background(f, next, whole) << number;
}

static void spread_background(const cmb_step_frame *f)
{
    const uint64_t *old = f->store->backgrounds[CMB_NOW],
                   *tile = f->in + f->halo.x / CMB_BLOCK * f->strides.column;
    uint64_t *next = memcpy(f->task->next[0], old, cmb_store_block_bytes(f->store));

    for (size_t i = 0; i < f->plan->carried.count; i++) {
        size_t plane = f->plan->carried.items[i];
        uint64_t word = cmb_spread(tile[(long)i * f->strides.plane] >> f->halo.x % CMB_BLOCK);

        f->task->changed |= word != old[plane * CMB_BLOCK];
        memset(next + plane * CMB_BLOCK, (uint8_t)word, CMB_BLOCK * sizeof word);
    }
}

CMB_INLINE void run(cmb_step_frame *f, cmb_range *ranges)
{
    gather(f);
    prepare_other_planes(f);
    cmb_frame_advance(f);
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

static void run_portable(cmb_step_frame *f, cmb_range *ranges)
{
    run(f, ranges);
}

CMB_AVX2 static void run_avx2(cmb_step_frame *f, cmb_range *ranges)
{
    run(f, ranges);
}

void cmb_window_run(cmb_window *window, const cmb_step_setting *setting, cmb_task *task,
                    const cmb_task *upcoming)
{
    const cmb_routine *routine = setting->routine;
    uint64_t *first =
        window->memory + -((uintptr_t)window->memory / sizeof *first) % CMB_LINE_WORDS + routine->guard;
    cmb_halo halo = routine->cone[setting->passes];
    cmb_rect area = task->area;
    cmb_step_frame f = {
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
        .scratch = first + 2 * routine->buffer_words + routine->kernel.strides.column,
        .saved = first + 2 * routine->buffer_words};

    (routine->kernel.vectors == CMB_VECTORS_PORTABLE ? run_portable : run_avx2)(&f, window->ranges.items);
}
