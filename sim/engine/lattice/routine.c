#include "engine/lattice/routine.h"

#include "engine/lattice/board/store.h"

enum {
    LARGE_PROGRAM = 20000,
    /* A halo is computed twice over, which a longer step must make up for by less copying. */
    GOOD_HALO = 24,
    SLOW_KERNEL = 200,        /* for which copying matters less, and half of that halo is best */
    WINDOW_BYTES = 320 << 10, /* to stay in the second-level cache */
    /* A kernel that does this much for each plane does not wait for memory, so less halo is worth more. */
    HEAVY_WORK = 24,
    HEAVY_WINDOW_BYTES = 4 << 20,
    LANE_CALL_WORK = 1500,
};

/* Measured, in nanoseconds of native code. */
#define WINDOW_WORK 800.0
#define PLANE_WORK 100.0
#define INSTRUCTION_WORK 0.14

static long round_up(long words, long multiple)
{
    return (words + multiple - 1) / multiple * multiple;
}

static int widest(cmb_halo reach)
{
    return CMB_MAX(reach.x, reach.y);
}

static void note_reads(cmb_routine *routine, const cmb_circuit *circuit)
{
    CMB_EACH (const cmb_channel, channel, routine->plan.reads) {
        cmb_channel_kind kind = channel->key.kind;

        routine->reads_tick |= kind >= CMB_CHANNEL_TICK;
        routine->reads_totals |= kind == CMB_CHANNEL_TOTAL;
        routine->reads_place |=
            kind == CMB_CHANNEL_DRAW ||
            (kind == CMB_CHANNEL_TOTAL && circuit->wires.items[channel->key.id].scope != CMB_BOARD);
    }
}

/* A block that repeats is skipped if its period divides the stride, so that is best a round number of
 * the cell's own generations. */
static int choose_stride(const cmb_routine *routine, int period, int most, int halo)
{
    static const int multiples[] = {24, 12, 6, 4, 2, 1};

    for (int unit = CMB_MAX(period, 1); unit > 0; unit = unit > 1) {
        for (const int *multiple = multiples; multiple < multiples + CMB_COUNT(multiples); multiple++) {
            if (unit <= most / *multiple && widest(routine->cone[unit * *multiple]) <= halo)
                return unit * *multiple;
        }
    }
    return 1;
}

static cmb_strides shape_windows(cmb_routine *routine)
{
    cmb_halo halo = routine->cone[routine->stride];
    long planes = CMB_MAX(routine->plan.planes, 1);
    long most_bytes = routine->work > HEAVY_WORK * (size_t)planes ? HEAVY_WINDOW_BYTES : WINDOW_BYTES;

    routine->first_row = cmb_whole_strips(halo.y + 1);
    routine->block_columns = CMB_GROUP_COLUMNS;
    routine->block_rows = CMB_GROUP_ROWS;
    for (;;) {
        long rows = 2 * routine->first_row + routine->block_rows * CMB_BLOCK + CMB_MOST_EXTRA_ROWS;
        long columns = routine->block_columns + round_up(2 * halo.x, CMB_BLOCK) / CMB_BLOCK;
        bool fits = 2 * columns * planes * rows * (long)sizeof(uint64_t) <= most_bytes;

        if (fits || (routine->block_rows == 1 && routine->block_columns == CMB_GROUP_COLUMNS / 2)) {
            routine->guard = (routine->cone[1].x / CMB_BLOCK + 2) * planes * rows;
            routine->buffer_words = (size_t)(columns * planes * rows + routine->guard);
            return (cmb_strides){rows, planes * rows};
        }
        if (routine->block_rows > 1)
            routine->block_rows /= 2;
        else
            routine->block_columns /= 2;
    }
}

cmb_routine *cmb_routine_new(const cmb_tile_plan_request *request, bool strides, cmb_vectors vectors)
{
    cmb_routine *routine = cmb_alloc(1, sizeof *routine);
    const cmb_program *program = &routine->plan.program;

    if (!cmb_tile_plan_init(&routine->plan, request)) {
        free(routine);
        return NULL;
    }
    note_reads(routine, request->circuit);
    routine->ticks = request->ticks;
    routine->minimised = request->minimise;
    routine->large = program->instructions.count > LARGE_PROGRAM;
    strides = strides && !routine->large && !routine->reads_tick;
    int known = cmb_program_light_cone(program, routine->plan.planes, strides ? CMB_MOST_STRIDE : 1,
                                       GOOD_HALO, routine->cone);

    int period = request->roles ? 1 : request->circuit->cell.period;

    routine->short_stride = choose_stride(routine, period, known, GOOD_HALO / 2);
    routine->stride = program->instructions.count > SLOW_KERNEL
                          ? routine->short_stride
                          : choose_stride(routine, period, known, GOOD_HALO);
    if (routine->short_stride == 1 || routine->stride % routine->short_stride != 0)
        routine->short_stride = routine->stride;
    while (routine->strip_passes < known && widest(routine->cone[routine->strip_passes + 1]) <= CMB_STRIP)
        routine->strip_passes++;
    if (request->minimise)
        cmb_program_share_rows(&routine->plan.program);
    routine->work = program->instructions.count + LANE_CALL_WORK * program->calls.count;
    cmb_kernel_init(&routine->kernel, program, shape_windows(routine), vectors);
    return routine;
}

double cmb_routine_work(const cmb_routine *routine, double strips, double blocks)
{
    return (blocks > 0) * WINDOW_WORK + blocks * (double)routine->plan.planes * PLANE_WORK +
           strips * (double)routine->work * INSTRUCTION_WORK;
}

void cmb_routine_free(cmb_routine *routine)
{
    if (!routine)
        return;
    cmb_kernel_free(&routine->kernel);
    cmb_tile_plan_free(&routine->plan);
    free(routine);
}
