/* A graph of AND and XOR gates over the bits of a tile and its neighbours. Equal gates are made once,
 * as are gates that can be proved to compute the same function of a few inputs. */
#ifndef CMB_LATTICE_GATES_H
#define CMB_LATTICE_GATES_H

#include "base/index.h"
#include "circuit/operation.h"

/* A gate's number times two, plus one if it is inverted. */
typedef uint32_t cmb_bit;
enum { CMB_FALSE, CMB_TRUE };

enum { CMB_WORD_BITS = 32, CMB_SIGNATURE_WORDS = 4 };

typedef enum cmb_gate_kind {
    CMB_GATE_FALSE,
    CMB_GATE_INPUT,  /* plane `a` of the tile at (dx, dy) */
    CMB_GATE_RESULT, /* bit `b` of call `a` */
    CMB_GATE_AND,
    CMB_GATE_XOR,
} cmb_gate_kind;

typedef struct cmb_gate {
    cmb_gate_kind kind;
    uint32_t a, b;
    int16_t dx, dy;
} cmb_gate;

/* A value as `origin` plus an unsigned number of `count` bits, lowest first. */
typedef struct cmb_word {
    int32_t origin;
    uint32_t count;
    cmb_bit bits[CMB_WORD_BITS];
} cmb_word;

/* Work that is cheaper in int32 lanes than in gates. */
typedef struct cmb_lane_call {
    const int32_t *table; /* if set, the result is table[left], and `op` is unused */
    cmb_op op;
    int32_t result_origin;
    uint32_t result_count, table_size;
    cmb_word operands[2];
} cmb_lane_call;

/* A hash table of gate numbers, in which 0 is a free slot. */
typedef struct cmb_gate_table {
    uint32_t *slots;
    size_t size;
} cmb_gate_table;

typedef struct cmb_gates {
    CMB_LIST(cmb_gate) gates;
    CMB_LIST(struct cmb_gate_facts) facts; /* by gate */
    cmb_gate_table by_shape, by_signature;
    CMB_LIST(cmb_lane_call) calls;
    cmb_index call_index;
    uint32_t visit;
    size_t most_gates;
    bool overflowed; /* `most_gates` was reached, and the graph means nothing */
    cmb_arena arena;
} cmb_gates;

void cmb_gates_init(cmb_gates *graph, size_t most_gates);
void cmb_gates_free(cmb_gates *graph);

cmb_bit cmb_gates_input(cmb_gates *graph, uint32_t plane, int dx, int dy);
cmb_bit cmb_gates_and(cmb_gates *graph, cmb_bit a, cmb_bit b);
cmb_bit cmb_gates_xor(cmb_gates *graph, cmb_bit a, cmb_bit b);
cmb_bit cmb_gates_select(cmb_gates *graph, cmb_bit condition, cmb_bit then, cmb_bit otherwise);
/* Unused bits of the operands must be zero. */
cmb_word cmb_gates_call(cmb_gates *graph, const cmb_lane_call *call);

/* Where the inputs that a bit depends on lie. CMB_SCATTERED along an axis on which they differ. */
typedef struct cmb_whereabouts {
    int16_t dx, dy;
} cmb_whereabouts;

enum { CMB_SCATTERED = INT16_MAX };

cmb_whereabouts cmb_gates_whereabouts(const cmb_gates *graph, cmb_bit bit);

/* Word `word` of the truth table of input number `variable`. */
uint64_t cmb_variable_truth(size_t variable, size_t word);

static inline cmb_bit cmb_not(cmb_bit bit)
{
    return bit ^ 1;
}

static inline cmb_bit cmb_gates_or(cmb_gates *graph, cmb_bit a, cmb_bit b)
{
    return cmb_not(cmb_gates_and(graph, cmb_not(a), cmb_not(b)));
}

static inline bool cmb_gate_is_binary(const cmb_gate *gate)
{
    return gate->kind >= CMB_GATE_AND;
}

/* All ones if the lowest bit is set. */
static inline uint64_t cmb_spread(uint64_t bit)
{
    return -(bit & 1);
}

#endif
