/* A program made ready to run over planes in memory, by the interpreter or as native code. */
#ifndef CMB_LATTICE_KERNEL_H
#define CMB_LATTICE_KERNEL_H

#include "engine/lattice/compile/program.h"
#include "engine/lattice/kernel/vector.h"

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
cmb_lane_function *cmb_lane_function_for(bool avx2);

typedef void cmb_native_function(const uint64_t *in, uint64_t *out, uint64_t *kept, long rows, long columns,
                                 cmb_lane_function *lanes, const cmb_lane_call *calls);

typedef struct cmb_kernel {
    const cmb_program *program;
    cmb_strides strides;
    bool avx2;
    CMB_LIST(struct cmb_kernel_step) steps;
    CMB_LIST(struct cmb_place) call_places;
    size_t prelude_steps;
    long strip_rows;
    size_t scratch_words;
    cmb_native_function *native; /* used instead of the steps once it is set */
} cmb_kernel;

/* The program must outlive the kernel. */
void cmb_kernel_init(cmb_kernel *kernel, const cmb_program *program, cmb_strides strides, bool avx2);
void cmb_kernel_free(cmb_kernel *kernel);
/* Computes one tick. `rows` is a multiple of CMB_VECTOR_WORDS, CMB_MOST_EXTRA_ROWS short of a plane at least,
 * and `in` must be readable as far around the area as the program reaches. Each thread needs its own
 * `scratch_words` of scratch space. */
void cmb_kernel_run(const cmb_kernel *kernel, const uint64_t *in, uint64_t *out, long rows, long columns,
                    uint64_t *scratch);

static inline long cmb_whole_vectors(long rows)
{
    return (rows + CMB_VECTOR_WORDS - 1) & -CMB_VECTOR_WORDS;
}

static inline cmb_load_place cmb_load_place_of(const cmb_instruction *load, cmb_strides strides)
{
    return (cmb_load_place){load->a * strides.plane + (load->dx >> 6) * strides.column + load->dy,
                            load->dx & 63};
}

#endif
