/* Wide arithmetic in int32 lanes. Thirty-two planes of 256 tiles are eight 32 x 32 bit matrices, and
 * transposing them gives 256 ordinary integers. */
#include "engine/lattice/kernel/kernel.h"

enum { VECTOR_LANES = 8, LANES = CMB_WORD_BITS * VECTOR_LANES };

typedef uint32_t lane_vector __attribute__((vector_size(32), aligned(8), may_alias));

CMB_INLINE void transpose(lane_vector *rows)
{
    uint32_t mask = 0xFFFF;

#pragma GCC unroll 5
    for (int half = CMB_WORD_BITS / 2; half > 0; half /= 2) {
#pragma GCC unroll 4
        for (int pair = 0; pair < CMB_WORD_BITS / 2; pair++) {
            int row = pair + (pair & -half);
            lane_vector moved = (rows[row] >> half ^ rows[row + half]) & mask;

            rows[row] ^= moved << half;
            rows[row + half] ^= moved;
        }
        mask ^= mask << half / 2;
    }
}

CMB_INLINE void to_lanes(const cmb_word *operand, lane_vector *rows)
{
    for (uint32_t i = operand->count; i < CMB_WORD_BITS; i++)
        rows[i] = (lane_vector){0};
    if (operand->count > 0)
        transpose(rows);
    for (int i = 0; i < CMB_WORD_BITS; i++)
        rows[i] += (uint32_t)operand->origin;
}

#define EACH_LANE(op)               \
    for (int i = 0; i < LANES; i++) \
    a[i] = cmb_op_apply(op, a[i], b[i])

CMB_INLINE void calculate(const cmb_lane_call *call, int32_t *restrict a, const int32_t *restrict b)
{
    if (call->table) {
        for (int i = 0; i < LANES; i++)
            a[i] = call->table[CMB_MIN((uint32_t)a[i], call->table_size - 1)];
        return;
    }
    switch (call->op) {
    case CMB_OP_MUL: EACH_LANE(CMB_OP_MUL); break;
    case CMB_OP_DIV: EACH_LANE(CMB_OP_DIV); break;
    case CMB_OP_MOD: EACH_LANE(CMB_OP_MOD); break;
    case CMB_OP_SHL: EACH_LANE(CMB_OP_SHL); break;
    case CMB_OP_SHR: EACH_LANE(CMB_OP_SHR); break;
    default: EACH_LANE(call->op);
    }
}

CMB_INLINE void apply(const cmb_lane_call *call, cmb_vector *planes)
{
    lane_vector *left = (lane_vector *)planes, *right = left + CMB_WORD_BITS;

    to_lanes(&call->operands[0], left);
    to_lanes(&call->operands[1], right);
    calculate(call, (int32_t *)left, (const int32_t *)right);
    for (int i = 0; i < CMB_WORD_BITS; i++)
        left[i] -= (uint32_t)call->result_origin;
    transpose(left);
}

static void apply_portable(const cmb_lane_call *call, cmb_vector *planes)
{
    apply(call, planes);
}

CMB_AVX2 static void apply_avx2(const cmb_lane_call *call, cmb_vector *planes)
{
    apply(call, planes);
}

cmb_lane_function *cmb_lane_function_for(bool avx2)
{
    return avx2 ? apply_avx2 : apply_portable;
}
