/* The passes of a kernel over one window. Each computes only what those after it still need of the halo.
 *
 * A pass overwrites the result of the pass before last. Where it has written what was there already, the
 * next passes would do so too, until news arrives from elsewhere. So now and then a pass is a review, which
 * finds the strips that changed, and those that follow leave out all but them and their neighbours. */
#include "engine/lattice/frame.h"

enum {
    MOST_COLUMNS = CMB_GROUP_COLUMNS + 2,
    FEWEST_REVIEWED_PASSES = 4,  /* that must gain from a review */
    LOWEST_REVIEWED_WINDOW = 64, /* a lower one has too few strips to leave any out */
};

_Static_assert(CMB_STRIP == 2 * CMB_VECTOR_WORDS, "a strip is saved and compared as two vectors");

/* A bit for each strip of a column, from the first of the halo on. */
typedef uint64_t strip_mask;

/* What a pass computes. Rows count from the area's top. */
typedef struct extent {
    long top, bottom, west, east; /* in tiles, the ends excluded */
    long first_column, last_column;
    strip_mask strips;
} extent;

/* The strips of a column that changed, and those that did so within a strip's height of either side. */
typedef struct changes {
    strip_mask any, west, east;
} changes;

CMB_INLINE extent extent_of(const cmb_step_frame *f, int passes_left)
{
    cmb_halo needed = f->setting->routine->cone[passes_left];
    extent it = {-needed.y,
                 f->task->area.height + needed.y,
                 f->halo.x - needed.x,
                 f->halo.x + f->task->area.width + needed.x,
                 0,
                 0,
                 0};
    long above = cmb_whole_strips(needed.y);

    it.first_column = it.west / CMB_BLOCK;
    it.last_column = (it.east - 1) / CMB_BLOCK;
    it.strips = cmb_bit_run((cmb_whole_strips(f->halo.y) - above) / CMB_STRIP,
                            CMB_MIN((above + cmb_whole_strips(it.bottom)) / CMB_STRIP, 64));
    return it;
}

static long row_of(const cmb_step_frame *f, long strip)
{
    return strip * CMB_STRIP - cmb_whole_strips(f->halo.y);
}

/* A share of the memory that this task will write and the next will read. Spread over the passes, fetching it
 * overlaps with the computing. */
static void prefetch(const cmb_step_frame *f, int pass)
{
    enum { LINES = CMB_BLOCK / CMB_LINE_WORDS };

    for (size_t line = (size_t)pass; line < f->plan->carried.count * LINES * CMB_GROUP_BLOCKS;
         line += (size_t)f->setting->passes) {
        size_t block = line % CMB_GROUP_BLOCKS, within = line / CMB_GROUP_BLOCKS;
        size_t word =
            (size_t)f->plan->carried.items[within / LINES] * CMB_BLOCK + within % LINES * CMB_LINE_WORDS;

        if (f->task->blocks >> block & 1)
            __builtin_prefetch(f->task->next[block] + word, 1, 2);
        if ((f->upcoming->blocks & f->upcoming->group->present) >> block & 1)
            __builtin_prefetch(f->upcoming->group->now[block] + word, 0, 2);
    }
}

CMB_INLINE void compute(const cmb_step_frame *f, long column, long columns, long row, long rows)
{
    long offset = column * f->strides.column + row;

    cmb_kernel_run(&f->setting->routine->kernel, f->in + offset, f->out + offset, rows, columns, f->scratch);
    f->task->strips += columns * (rows / CMB_STRIP + 1);
}

CMB_INLINE void compute_strips(const cmb_step_frame *f, long column, strip_mask strips)
{
    while (strips) {
        strip_mask carried = strips + (strips & -strips);
        long first = __builtin_ctzll(strips), end = __builtin_ctzll(carried);

        compute(f, column, 1, row_of(f, first), (end - first) * CMB_STRIP);
        strips &= carried;
    }
}

CMB_INLINE void save(const cmb_step_frame *f, long column, strip_mask strips)
{
    for (long plane = 0; plane < (long)f->plan->carried.count; plane++) {
        const uint64_t *from = f->out + column * f->strides.column + plane * f->strides.plane + row_of(f, 0);
        uint64_t *to = f->saved + plane * f->strides.plane;

        for (strip_mask left = strips; left; left &= left - 1) {
            long top = __builtin_ctzll(left) * CMB_STRIP;

            CMB_VECTOR_AT(to + top) = CMB_VECTOR_AT(from + top);
            CMB_VECTOR_AT(to + top + CMB_VECTOR_WORDS) = CMB_VECTOR_AT(from + top + CMB_VECTOR_WORDS);
        }
    }
}

/* The columns of tiles in which rows `first` to `end` of a strip differ. */
CMB_INLINE uint64_t flips_in_strip(const uint64_t *now, const uint64_t *was, long first, long end)
{
    uint64_t flipped = 0;

    if (first <= 0 && end >= CMB_STRIP) {
        cmb_vector flips = (CMB_VECTOR_AT(now) ^ CMB_VECTOR_AT(was)) |
                           (CMB_VECTOR_AT(now + CMB_VECTOR_WORDS) ^ CMB_VECTOR_AT(was + CMB_VECTOR_WORDS));

        return cmb_vector_bits(&flips);
    }
    for (long row = CMB_MAX(first, 0); row < CMB_MIN(end, CMB_STRIP); row++)
        flipped |= now[row] ^ was[row];
    return flipped;
}

/* Outside the extent, whole strips and words hold rubbish that must not count. */
CMB_INLINE changes compare(const cmb_step_frame *f, const extent *within, long column, strip_mask strips)
{
    long west = CMB_MAX(within->west, column * CMB_BLOCK),
         east = CMB_MIN(within->east, (column + 1) * CMB_BLOCK);
    long first = within->top - row_of(f, 0), end = within->bottom - row_of(f, 0);
    uint64_t tiles = cmb_bit_run(west, east - west);
    changes found = {0};

    for (long plane = 0; plane < (long)f->plan->carried.count; plane++) {
        const uint64_t *now = f->out + column * f->strides.column + plane * f->strides.plane + row_of(f, 0);
        const uint64_t *was = f->saved + plane * f->strides.plane;

        for (strip_mask left = strips; left; left &= left - 1) {
            long top = __builtin_ctzll(left) * CMB_STRIP;
            uint64_t flipped = flips_in_strip(now + top, was + top, first - top, end - top) & tiles;
            strip_mask strip = left & -left;

            found.any |= strip & -(strip_mask)(flipped != 0);
            found.west |= strip & -(strip_mask)(flipped << (CMB_BLOCK - CMB_STRIP) != 0);
            found.east |= strip & -(strip_mask)(flipped >> (CMB_BLOCK - CMB_STRIP) != 0);
        }
    }
    return found;
}

/* Makes a pass and updates `awake`. Returns whether reviews pay. */
CMB_INLINE bool review(const cmb_step_frame *f, const extent *within, strip_mask *awake)
{
    strip_mask changed[MOST_COLUMNS + 2] = {0};
    long count = 0;

    for (long column = within->first_column; column <= within->last_column; column++) {
        strip_mask strips = awake[column] & within->strips;

        if (!strips)
            continue;
        save(f, column, strips);
        compute_strips(f, column, strips);
        changes found = compare(f, within, column, strips);

        changed[column] |= found.west;
        changed[column + 1] |= found.any;
        changed[column + 2] |= found.east;
    }
    for (long column = within->first_column; column <= within->last_column; column++) {
        strip_mask strips = changed[column + 1];

        awake[column] = strips | strips << 1 | strips >> 1;
        count += __builtin_popcountll(awake[column] & within->strips);
    }
    return 3 * count <
           2 * __builtin_popcountll(within->strips) * (within->last_column - within->first_column + 1);
}

static void swap_buffers(cmb_step_frame *f)
{
    uint64_t *written = f->out;

    f->out = f->in;
    f->in = written;
}

CMB_INLINE void pass_in_full(cmb_step_frame *f, int passes_left)
{
    extent within = extent_of(f, passes_left);
    long top = -cmb_whole_strips(-within.top);

    if (f->upcoming)
        prefetch(f, passes_left);
    compute(f, within.first_column, within.last_column - within.first_column + 1, top,
            cmb_whole_strips(within.bottom) - top);
    swap_buffers(f);
}

/* Makes so many passes over the strips that are awake. */
CMB_INLINE void pass_in_part(cmb_step_frame *f, const extent *within, const strip_mask *awake, int passes)
{
    uint32_t columns = 0;

    for (long column = within->first_column; column <= within->last_column; column++)
        columns |= (uint32_t)((awake[column] & within->strips) != 0) << column;
    for (; passes > 0; passes--) {
        for (CMB_BITS_OF(column, columns))
            compute_strips(f, column, awake[column] & within->strips);
        swap_buffers(f);
    }
}

CMB_INLINE void advance(cmb_step_frame *f)
{
    int left = f->setting->passes, between = f->setting->routine->strip_passes;
    bool reviews = f->setting->skips && between >= FEWEST_REVIEWED_PASSES &&
                   left > 2 * FEWEST_REVIEWED_PASSES && f->outer.height > LOWEST_REVIEWED_WINDOW;
    strip_mask awake[MOST_COLUMNS];

    for (size_t column = 0; column < MOST_COLUMNS; column++)
        awake[column] = UINT64_MAX;
    /* The first pass has nothing to compare with. */
    pass_in_full(f, --left);
    while (reviews && left > 0) {
        extent within = extent_of(f, --left);
        int unreviewed = !review(f, &within, awake) ? 0 : left <= between ? left : between - 1;

        swap_buffers(f);
        pass_in_part(f, &within, awake, unreviewed);
        left -= unreviewed;
        reviews = unreviewed > 0;
    }
    while (left > 0)
        pass_in_full(f, --left);
}

static void advance_portable(cmb_step_frame *f)
{
    advance(f);
}

CMB_AVX2 static void advance_avx2(cmb_step_frame *f)
{
    advance(f);
}

void cmb_frame_advance(cmb_step_frame *f)
{
    (f->setting->routine->kernel.vectors == CMB_VECTORS_PORTABLE ? advance_portable : advance_avx2)(f);
}
