/* The game's 32-bit arithmetic and comparisons. Every engine and constant folder uses these. */
#ifndef CMB_CIRCUIT_OPERATION_H
#define CMB_CIRCUIT_OPERATION_H

#include <stdbool.h>
#include <stdint.h>

/* INVALID stands for a spelling in a blueprint that the game does not have. */
/* clang-format off */
#define CMB_OPERATIONS(X) \
    X(ADD, "+") \
    X(SUB, "-") \
    X(MUL, "*") \
    X(DIV, "/") \
    X(MOD, "%") \
    X(POW, "^") \
    X(SHL, "<<") \
    X(SHR, ">>") \
    X(AND, "AND") \
    X(OR, "OR") \
    X(XOR, "XOR") \
    X(INVALID, "?")
/* clang-format on */

/* The netlist's spelling, then the game's. */
/* clang-format off */
#define CMB_COMPARATORS(X) \
    X(LT, "<", "<") \
    X(GT, ">", ">") \
    X(EQ, "==", "=") \
    X(GE, ">=", "≥") \
    X(LE, "<=", "≤") \
    X(NE, "!=", "≠") \
    X(INVALID, "??", "??")
/* clang-format on */

typedef enum cmb_op {
#define X(id, spelling) CMB_OP_##id,
    CMB_OPERATIONS(X)
#undef X
} cmb_op;

typedef enum cmb_comparator {
#define X(id, spelling, game_spelling) CMB_CMP_##id,
    CMB_COMPARATORS(X)
#undef X
} cmb_comparator;

const char *cmb_op_name(cmb_op op);
const char *cmb_comparator_name(cmb_comparator comparator);
const char *cmb_comparator_game_name(cmb_comparator comparator);
/* Both give INVALID for a spelling they do not know. */
cmb_op cmb_op_parse(const char *text);
cmb_comparator cmb_comparator_parse(const char *text);

int32_t cmb_power(int32_t base, int32_t exponent);

static inline int32_t cmb_add(int32_t a, int32_t b)
{
    return (int32_t)((uint32_t)a + (uint32_t)b);
}

static inline int32_t cmb_op_apply(cmb_op op, int32_t a, int32_t b)
{
    switch (op) {
    case CMB_OP_ADD: return cmb_add(a, b);
    case CMB_OP_SUB: return (int32_t)((uint32_t)a - (uint32_t)b);
    case CMB_OP_MUL: return (int32_t)((uint32_t)a * (uint32_t)b);
    case CMB_OP_DIV: return b == 0 || (a == INT32_MIN && b == -1) ? 0 : a / b;
    case CMB_OP_MOD: return b == 0 || b == -1 ? 0 : a % b;
    case CMB_OP_POW: return cmb_power(a, b);
    case CMB_OP_SHL: return (int32_t)((uint32_t)a << (b & 31));
    case CMB_OP_SHR: return a >> (b & 31);
    case CMB_OP_AND: return a & b;
    case CMB_OP_OR: return a | b;
    case CMB_OP_XOR: return a ^ b;
    case CMB_OP_INVALID: break;
    }
    return 0;
}

static inline bool cmb_compare(cmb_comparator comparator, int32_t a, int32_t b)
{
    switch (comparator) {
    case CMB_CMP_LT: return a < b;
    case CMB_CMP_GT: return a > b;
    case CMB_CMP_EQ: return a == b;
    case CMB_CMP_GE: return a >= b;
    case CMB_CMP_LE: return a <= b;
    case CMB_CMP_NE: return a != b;
    case CMB_CMP_INVALID: break;
    }
    return false;
}

#endif
