/* Wide arithmetic in int32 lanes. Thirty-two planes of 256 tiles are eight 32 x 32 bit matrices, and
 * transposing them gives 256 ordinary integers. */
#include "engine/lattice/kernel/kernel.h"

enum { VECTOR_LANES = 8, LANES = CMB_WORD_BITS * VECTOR_LANES };

typedef uint32_t lane_vector __attribute__((vector_size(32), aligned(8), may_alias));

typedef int32_t signed_vector __attribute__((vector_size(32)));
typedef double real_vector __attribute__((vector_size(64)));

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
    lane_vector origin = (lane_vector){0} + (uint32_t)operand->origin;

    for (uint32_t i = operand->count; i < CMB_WORD_BITS; i++)
        rows[i] = operand->count == 0 ? origin : (lane_vector){0};
    if (operand->count == 0)
        return;
    transpose(rows);
    for (int i = 0; i < CMB_WORD_BITS; i++)
        rows[i] += origin;
}

/* A double is precise enough to divide two int32 exactly, and unlike them divides in vectors. */
CMB_INLINE void divide(lane_vector *left, const lane_vector *right, bool remainder)
{
    signed_vector a = (signed_vector)*left, b = (signed_vector)*right;
    signed_vector undefined = (b == 0) | ((a == INT32_MIN) & (b == -1));

    b = (b & ~undefined) - undefined;
    signed_vector quotient = __builtin_convertvector(
        __builtin_convertvector(a, real_vector) / __builtin_convertvector(b, real_vector), signed_vector);

    *left = (lane_vector)((remainder ? a - quotient * b : quotient) & ~undefined);
}

CMB_INLINE void look_up(const cmb_lane_call *call, uint32_t *lanes)
{
    for (int i = 0; i < LANES; i++)
        lanes[i] = (uint32_t)call->table[CMB_MIN(lanes[i], call->table_size - 1)];
}

/* As cmb_op_apply() does. */
CMB_INLINE void calculate(cmb_op op, lane_vector *a, const lane_vector *b)
{
    switch (op) {
    case CMB_OP_MUL: *a *= *b; break;
    case CMB_OP_DIV: divide(a, b, false); break;
    case CMB_OP_MOD: divide(a, b, true); break;
    case CMB_OP_SHL: *a <<= *b & 31; break;
    case CMB_OP_SHR: *a = (lane_vector)((signed_vector)*a >> (signed_vector)(*b & 31)); break;
    default:
        for (int i = 0; i < VECTOR_LANES; i++)
            (*a)[i] = (uint32_t)cmb_op_apply(op, (int32_t)(*a)[i], (int32_t)(*b)[i]);
    }
}

CMB_INLINE void apply(const cmb_lane_call *call, cmb_vector *planes)
{
    lane_vector *left = (lane_vector *)planes, *right = left + CMB_WORD_BITS;

    to_lanes(&call->operands[0], left);
    to_lanes(&call->operands[1], right);
    if (call->table)
        look_up(call, (uint32_t *)left);
    for (int i = 0; !call->table && i < CMB_WORD_BITS; i++)
        calculate(call->op, &left[i], &right[i]);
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

cmb_lane_function *cmb_lane_function_for(cmb_vectors vectors)
{
    return vectors == CMB_VECTORS_PORTABLE ? apply_portable : apply_avx2;
}
