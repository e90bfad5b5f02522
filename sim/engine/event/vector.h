/* The event engine's vector loops, in a portable form and for AVX2 and AVX-512. */
#ifndef CMB_ENGINE_EVENT_VECTOR_H
#define CMB_ENGINE_EVENT_VECTOR_H

#include "base/memory.h"
#include "circuit/operation.h"
#include "engine/vector.h"

/* Arrays that the loops visit are padded with zeros to a multiple of this. */
enum { VECTOR_PADDING = 16 };

/* Part of an array that is cut into at most 64 chunks of 1 << shift values. */
typedef struct area {
    uint64_t chunks;
    uint32_t shift, size;
} area;

/* Takes the next stretch of adjoining chunks out of the area. */
static inline bool area_take_run(area *rest, size_t *from, size_t *to)
{
    if (!rest->chunks)
        return false;
    uint64_t carried = rest->chunks + (rest->chunks & -rest->chunks);
    size_t end = (size_t)(carried ? __builtin_ctzll(carried) : 64) << rest->shift;

    *from = (size_t)__builtin_ctzll(rest->chunks) << rest->shift;
    *to = CMB_MIN(end, rest->size);
    rest->chunks &= carried;
    return true;
}

static inline area area_part(area whole, uint64_t chunks)
{
    return (area){chunks, whole.shift, whole.size};
}

#define EACH_RUN(from, to, where)             \
    for (area rest_ = (where); rest_.chunks;) \
        for (size_t from, to; area_take_run(&rest_, &from, &to);)

/* Visits the numbers of the bits that are set, lowest first. */
#define EACH_BIT(bit, mask)                                                                     \
    for (uint64_t bits_ = (mask), bit; bits_ && (bit = (uint64_t)__builtin_ctzll(bits_), true); \
         bits_ &= bits_ - 1)

/* An array, or without one the same number everywhere. */
typedef struct source {
    const int32_t *values;
    int32_t constant;
} source;

/* Those of a step. It visits the places where either of `visited` is not 0, and gives 0 in the others. */
typedef struct step_operands {
    source a, b;
    const int32_t *visited[2];
} step_operands;

/* Where each signal of one layout lies in another. A signal that the other lacks must carry 0. */
typedef struct mapping {
    const uint32_t *positions;
    const bool *straight;   /* by group of VECTOR_PADDING: its positions are consecutive */
    const uint64_t *chunks; /* by chunk: the other layout's chunks that it touches */
} mapping;

enum { LANES = 64 };
enum { LEFT, RIGHT, PASSED, LANE_OPERANDS };

/* How the slots of a column run, which decides how a sweep loads it. */
typedef enum spread { ALL_ZERO, ALL_SAME, CONSECUTIVE, SCATTERED } spread;

typedef enum lane_form {
    CALCULATES,            /* LEFT op RIGHT */
    CALCULATES_IF_PRESENT, /* the same, or 0 if LEFT is 0 */
    COMPARES,              /* PASSED if LEFT comparator RIGHT */
} lane_form;

/* Up to 64 scalar units that do the same thing. An operand is the sum of two slots, one for each wire. */
typedef struct lane_block {
    int32_t outputs[LANES], deltas[LANES];
    uint32_t slots[LANE_OPERANDS][2][LANES];
    uint32_t targets[2][LANES];
    uint64_t lanes; /* those in use */
    uint8_t form;
    uint8_t operation; /* a cmb_op or a cmb_comparator */
    uint8_t spreads[LANE_OPERANDS][2];
    uint8_t target_count;
    uint32_t constants; /* the first of its slots for constant operands */
    uint32_t readers;   /* an audience with the readers of all its targets, or 0 */
} lane_block;

/* An output may also be an input. */
typedef struct vector_loops {
    /* Computes every lane, and returns those that changed. */
    uint64_t (*sweep)(lane_block *block, const int32_t *values);

    void (*add)(int32_t *out, const int32_t *a, const int32_t *b, area where);
    /* out[map(i)] += values[i] */
    void (*add_mapped)(int32_t *out, const int32_t *values, const mapping *map, area where);
    void (*calculate)(int32_t *out, cmb_op op, const step_operands *given, area where);
    /* Returns the chunks in which it holds somewhere. */
    uint64_t (*compare)(int32_t *out, cmb_comparator comparator, const step_operands *given, area where);
    /* The sum of the left operand. */
    int32_t (*total)(const step_operands *given, area where);
    /* Whether comparing some value other than 0, and not at `skipped`, holds. */
    bool (*exists)(const int32_t *values, cmb_comparator comparator, int32_t right, size_t skipped,
                   area where);

    /* The chunks that have this value. */
    uint64_t (*find)(const int32_t *values, int32_t wanted, area where);
    /* A bit for each of 64 ranges, which is set if the value lies in it. */
    uint64_t (*within)(const int32_t *lows, const int32_t *highs, int32_t value);
    /* The chunks that are not all 0. */
    uint64_t (*occupied)(const int32_t *values, area where);
    /* Stores `next` in `output` and the difference in `deltas`. Returns the chunks that changed. */
    uint64_t (*update)(int32_t *output, int32_t *deltas, const int32_t *next, area where);
} vector_loops;

extern const vector_loops cmb_event_portable_loops, cmb_event_avx2_loops, cmb_event_avx512_loops;

static inline const vector_loops *cmb_event_loops(cmb_vectors vectors)
{
#ifdef __x86_64__
    if (vectors != CMB_VECTORS_PORTABLE)
        return vectors == CMB_VECTORS_AVX2 ? &cmb_event_avx2_loops : &cmb_event_avx512_loops;
#endif
    return &cmb_event_portable_loops;
}

#endif
