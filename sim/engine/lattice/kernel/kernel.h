/* A program made ready to run over planes in memory, by the interpreter or as native code. */
#ifndef CMB_LATTICE_KERNEL_H
#define CMB_LATTICE_KERNEL_H

#include "engine/lattice/compile/program.h"
#include "engine/native/native.h"

/* Kernels run on whole strips of this many rows, which is the widest vector. */
enum { CMB_STRIP = 8 };

/* A word is 64 tiles of one row, the westmost in its lowest bit. The word below it is the next in memory.
 * These are the distances, in words, to the same tiles in the next plane and to the 64 tiles east. */
typedef struct cmb_strides {
    long plane, column;
} cmb_strides;

/* Where a LOAD finds its tiles: word `offset` shifted down by `shift`, and the rest in the next column. */
typedef struct cmb_load_place {
    long offset;
    int shift;
} cmb_load_place;

/* Takes the left operand's bits from planes[0] on and the right's from planes[32] on, and leaves the
 * result's from planes[0] on. */
typedef void cmb_lane_function(const cmb_lane_call *call, cmb_vector *planes);
cmb_lane_function *cmb_lane_function_for(cmb_vectors vectors);

typedef void cmb_native_function(const uint64_t *in, uint64_t *out, long rows, long columns,
                                 cmb_lane_function *lanes, const cmb_lane_call *calls);

typedef struct cmb_kernel {
    const cmb_program *program;
    cmb_strides strides;
    cmb_vectors vectors;
    cmb_lane_function *lanes;
    CMB_LIST(struct cmb_kernel_step) steps;
    CMB_LIST(struct cmb_place) call_places;
    size_t prelude_steps;
    long batch_rows;
    size_t scratch_words;
    cmb_native_function *native; /* used instead of the steps once it is set */
} cmb_kernel;

/* The program must outlive the kernel. */
void cmb_kernel_init(cmb_kernel *kernel, const cmb_program *program, cmb_strides strides,
                     cmb_vectors vectors);
void cmb_kernel_free(cmb_kernel *kernel);
void cmb_kernel_interpret(const cmb_kernel *kernel, const uint64_t *in, uint64_t *out, long rows,
                          long columns, uint64_t *scratch);

/* Makes one pass. `rows` is a multiple of CMB_STRIP, CMB_MOST_EXTRA_ROWS short of a plane at least, and `in`
 * must be readable as far around the area as the program reaches, and two strips more. Each thread needs its
 * own `scratch_words` of scratch space. */
static inline void cmb_kernel_run(const cmb_kernel *kernel, const uint64_t *in, uint64_t *out, long rows,
                                  long columns, uint64_t *scratch)
{
    if (kernel->native)
        kernel->native(in, out, rows, columns, kernel->lanes, kernel->program->calls.items);
    else
        cmb_kernel_interpret(kernel, in, out, rows, columns, scratch);
}

/* Sets the kernel's `native` once there is code for it. To be called before each step, which computes about
 * so many `strips`. In emit.c. */
void cmb_kernel_tend(cmb_kernel *kernel, cmb_native *native, double strips, double steps_left);

static inline long cmb_whole_strips(long rows)
{
    return (rows + CMB_STRIP - 1) & -CMB_STRIP;
}

static inline cmb_load_place cmb_load_place_of(const cmb_instruction *load, cmb_strides strides)
{
    return (cmb_load_place){load->a * strides.plane + (load->dx >> 6) * strides.column + load->dy,
                            load->dx & 63};
}

#endif
