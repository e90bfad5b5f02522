/* 32-bit values as gates. A number stays a heap of weighted bits until its digits are needed, so a sum
 * that runs through several units and wires becomes one adder tree. */
#ifndef CMB_LATTICE_NUMBER_H
#define CMB_LATTICE_NUMBER_H

#include "engine/lattice/compile/gates.h"

typedef struct cmb_range {
    int64_t low, high;
} cmb_range;

typedef struct cmb_term {
    cmb_bit bit;
    uint32_t shift;
} cmb_term;

/* `base` plus the terms, modulo 2^32. All zeros is 0. The terms live as long as the graph. */
typedef struct cmb_number {
    cmb_range range;
    uint32_t base, count;
    const cmb_term *terms;
} cmb_number;

cmb_number cmb_number_constant(int32_t value);
cmb_number cmb_number_of_word(cmb_gates *graph, const cmb_word *word);
/* 1 if the bit is set. */
cmb_number cmb_number_of_bit(cmb_gates *graph, cmb_bit bit);
/* The lowest `count` bits of number - origin. */
cmb_word cmb_number_digits(cmb_gates *graph, cmb_number number, int64_t origin, uint32_t count);
/* All its digits, from the low end of its range. */
cmb_word cmb_number_word(cmb_gates *graph, cmb_number number);
/* The same value with its terms added up, which may show its range to be smaller. */
cmb_number cmb_number_reduce(cmb_gates *graph, cmb_number number);

cmb_number cmb_number_add(cmb_gates *graph, cmb_number a, cmb_number b);
cmb_number cmb_number_negate(cmb_gates *graph, cmb_number number);
cmb_number cmb_number_shift_left(cmb_gates *graph, cmb_number number, uint32_t shift);
cmb_number cmb_number_select(cmb_gates *graph, cmb_bit condition, cmb_number then, cmb_number otherwise);
cmb_bit cmb_number_compare(cmb_gates *graph, cmb_comparator comparator, cmb_number a, cmb_number b);

/* These two are in arithmetic.c. An index past the table's end gives any of its values. */
cmb_number cmb_number_apply(cmb_gates *graph, cmb_op op, cmb_number a, cmb_number b);
cmb_number cmb_number_look_up(cmb_gates *graph, const int32_t *table, size_t size, const cmb_word *index);

/* The number if the bit is set, else 0. */
static inline cmb_number cmb_number_mask(cmb_gates *graph, cmb_bit bit, cmb_number number)
{
    return cmb_number_select(graph, bit, number, (cmb_number){0});
}

static inline cmb_bit cmb_number_nonzero(cmb_gates *graph, cmb_number number)
{
    return cmb_number_compare(graph, CMB_CMP_NE, number, (cmb_number){0});
}

static inline bool cmb_number_is_constant(cmb_number number)
{
    return number.range.low == number.range.high;
}

static inline bool cmb_number_is_zero(cmb_number number)
{
    return number.range.low == 0 && number.range.high == 0;
}

static inline cmb_range cmb_range_union(cmb_range a, cmb_range b)
{
    return (cmb_range){CMB_MIN(a.low, b.low), CMB_MAX(a.high, b.high)};
}

static inline bool cmb_range_covers(cmb_range outer, cmb_range inner)
{
    return outer.low <= inner.low && inner.high <= outer.high;
}

/* A result that may have wrapped can be anything. */
static inline cmb_range cmb_range_wrapped(cmb_range range)
{
    cmb_range all = {INT32_MIN, INT32_MAX};

    return cmb_range_covers(all, range) ? range : all;
}

/* How many bits tell its values apart. */
static inline uint32_t cmb_range_bits(cmb_range range)
{
    return range.high == range.low ? 0 : 64 - (uint32_t)__builtin_clzll((uint64_t)(range.high - range.low));
}

#endif
