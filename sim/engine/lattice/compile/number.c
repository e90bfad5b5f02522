/* Sums, comparisons and choices between numbers. */
#include "engine/lattice/compile/number.h"

/* A heap is added up once it is this large, which bounds the work of each further addition. */
enum { MOST_TERMS = 192 };

cmb_number cmb_number_constant(int32_t value)
{
    return (cmb_number){{value, value}, (uint32_t)value, 0, NULL};
}

static cmb_number make(cmb_gates *graph, cmb_range range, uint32_t base, const cmb_term *terms, size_t count)
{
    if (count == 0 || graph->overflowed)
        return cmb_number_constant((int32_t)base);
    range = cmb_range_wrapped(range);
    if (range.low == range.high)
        return cmb_number_constant((int32_t)range.low);
    return (cmb_number){range, base, (uint32_t)count,
                        cmb_arena_copy(&graph->arena, terms, count, sizeof *terms)};
}

/* `known` bounds the value, which the word holds without wrapping. */
static cmb_number of_word_within(cmb_gates *graph, const cmb_word *word, cmb_range known)
{
    cmb_term terms[CMB_WORD_BITS];
    cmb_range range = {word->origin, word->origin};
    size_t count = 0;

    for (uint32_t i = 0; i < word->count; i++) {
        range.low += (int64_t)(word->bits[i] == CMB_TRUE) << i;
        range.high += (int64_t)(word->bits[i] != CMB_FALSE) << i;
        if (word->bits[i] > CMB_TRUE)
            terms[count++] = (cmb_term){word->bits[i], i};
    }
    return make(graph, (cmb_range){CMB_MAX(range.low, known.low), CMB_MIN(range.high, known.high)},
                (uint32_t)range.low, terms, count);
}

cmb_number cmb_number_of_word(cmb_gates *graph, const cmb_word *word)
{
    return of_word_within(graph, word, (cmb_range){INT32_MIN, INT32_MAX});
}

cmb_number cmb_number_of_bit(cmb_gates *graph, cmb_bit bit)
{
    return cmb_number_of_word(graph, &(cmb_word){0, 1, {bit}});
}

/* Returns the sum's bit. Only `c` may be a constant. */
static cmb_bit full_adder(cmb_gates *graph, cmb_bit a, cmb_bit b, cmb_bit c, cmb_bit *carry)
{
    cmb_bit differ = cmb_gates_xor(graph, a, b);

    if (carry && c == CMB_TRUE) {
        *carry = cmb_gates_or(graph, a, b);
    } else if (carry) {
        cmb_bit both = cmb_gates_and(graph, a, b);

        *carry = cmb_gates_or(graph, both, cmb_gates_and(graph, differ, c));
    }
    return cmb_gates_xor(graph, differ, c);
}

/* By row, and within a row the tile's own column last, since that is the one that a row may lack. */
static int64_t rank_of(const cmb_gates *graph, cmb_bit bit)
{
    cmb_whereabouts at = cmb_gates_whereabouts(graph, bit);

    return (int64_t)at.dy * 4 * CMB_SCATTERED + (at.dx == 0 ? CMB_SCATTERED + 1 : at.dx);
}

/* Puts threes from one row first. Then each row is added up in the same way, which rows.c can share. */
static void group_by_row(const cmb_gates *graph, cmb_bit *bits, size_t count)
{
    cmb_bit rest[2 * MOST_TERMS + 4];
    size_t grouped = 0, rest_count = 0;

    for (size_t i = 1; i < count; i++) {
        cmb_bit bit = bits[i];
        size_t at = i;

        for (; at > 0 && rank_of(graph, bits[at - 1]) > rank_of(graph, bit); at--)
            bits[at] = bits[at - 1];
        bits[at] = bit;
    }
    for (size_t i = 0; i < count;) {
        if (i + 2 >= count ||
            cmb_gates_whereabouts(graph, bits[i]).dy != cmb_gates_whereabouts(graph, bits[i + 2]).dy) {
            rest[rest_count++] = bits[i++];
            continue;
        }
        for (int n = 0; n < 3; n++)
            bits[grouped++] = bits[i++];
    }
    for (size_t i = 0; i < rest_count; i++)
        bits[grouped++] = rest[i];
}

cmb_word cmb_number_digits(cmb_gates *graph, cmb_number number, int64_t origin, uint32_t count)
{
    /* A column of n bits sends on at most n / 2 carries, and its queue grows by as many sums. */
    cmb_bit column[4 * MOST_TERMS + 8], carries[2 * MOST_TERMS + 4];
    uint32_t constant = number.base - (uint32_t)origin;
    cmb_word word = {(int32_t)origin, count, {0}};
    size_t carry_count = 0;

    for (uint32_t digit = 0; digit < count; digit++) {
        size_t head = 0, tail = 0;
        cmb_bit one = constant >> digit & 1;

        for (const cmb_term *term = number.terms; term && term < number.terms + number.count; term++) {
            if (term->shift == digit)
                column[tail++] = term->bit;
        }
        for (size_t i = 0; i < carry_count; i++)
            column[tail++] = carries[i];
        if (tail > 3)
            group_by_row(graph, column, tail);
        for (carry_count = 0; tail - head + one > 1;) {
            cmb_bit a = column[head++], b = head < tail ? column[head++] : CMB_FALSE, c, carry = CMB_FALSE;

            if (head < tail) {
                c = column[head++];
            } else {
                c = one;
                one = CMB_FALSE;
            }
            column[tail++] = full_adder(graph, a, b, c, digit + 1 < count ? &carry : NULL);
            if (carry != CMB_FALSE)
                carries[carry_count++] = carry;
        }
        word.bits[digit] = head < tail ? column[head] : one;
    }
    return word;
}

cmb_word cmb_number_word(cmb_gates *graph, cmb_number number)
{
    return cmb_number_digits(graph, number, number.range.low, cmb_range_bits(number.range));
}

cmb_number cmb_number_reduce(cmb_gates *graph, cmb_number number)
{
    cmb_word word = cmb_number_word(graph, number);

    return of_word_within(graph, &word, number.range);
}

cmb_number cmb_number_add(cmb_gates *graph, cmb_number a, cmb_number b)
{
    cmb_term terms[MOST_TERMS];

    if (cmb_number_is_zero(a) || cmb_number_is_zero(b))
        return cmb_number_is_zero(a) ? b : a;
    if (a.count + b.count > MOST_TERMS) {
        a = cmb_number_reduce(graph, a);
        b = cmb_number_reduce(graph, b);
    }
    for (uint32_t i = 0; i < a.count + b.count; i++)
        terms[i] = i < a.count ? a.terms[i] : b.terms[i - a.count];
    return make(graph, (cmb_range){a.range.low + b.range.low, a.range.high + b.range.high}, a.base + b.base,
                terms, a.count + b.count);
}

/* -bit is (not bit) - 1. */
cmb_number cmb_number_negate(cmb_gates *graph, cmb_number number)
{
    cmb_term terms[MOST_TERMS];
    uint32_t base = -number.base;

    for (uint32_t i = 0; i < number.count; i++) {
        terms[i] = (cmb_term){cmb_not(number.terms[i].bit), number.terms[i].shift};
        base -= 1u << terms[i].shift;
    }
    return make(graph, (cmb_range){-number.range.high, -number.range.low}, base, terms, number.count);
}

cmb_number cmb_number_shift_left(cmb_gates *graph, cmb_number number, uint32_t shift)
{
    cmb_term terms[MOST_TERMS];
    int64_t factor = (int64_t)1 << shift;
    size_t count = 0;

    for (uint32_t i = 0; i < number.count; i++) {
        if (number.terms[i].shift + shift < CMB_WORD_BITS)
            terms[count++] = (cmb_term){number.terms[i].bit, number.terms[i].shift + shift};
    }
    return make(graph, (cmb_range){number.range.low * factor, number.range.high * factor},
                number.base << shift, terms, count);
}

cmb_number cmb_number_select(cmb_gates *graph, cmb_bit condition, cmb_number then, cmb_number otherwise)
{
    if (condition <= CMB_TRUE)
        return condition ? then : otherwise;
    cmb_range range = cmb_range_union(then.range, otherwise.range);
    cmb_word a = cmb_number_digits(graph, then, range.low, cmb_range_bits(range));
    cmb_word b = cmb_number_digits(graph, otherwise, range.low, a.count);

    for (uint32_t i = 0; i < a.count; i++)
        a.bits[i] = cmb_gates_select(graph, condition, a.bits[i], b.bits[i]);
    return of_word_within(graph, &a, range);
}

/* From the top down, so that tests of one value against nearby constants share gates. */
static cmb_bit equal(cmb_gates *graph, cmb_number a, cmb_number b)
{
    if (a.range.high < b.range.low || b.range.high < a.range.low)
        return CMB_FALSE;
    cmb_range range = cmb_range_union(a.range, b.range);
    cmb_word left = cmb_number_digits(graph, a, range.low, cmb_range_bits(range));
    cmb_word right = cmb_number_digits(graph, b, range.low, left.count);
    cmb_bit same = CMB_TRUE;

    for (uint32_t i = left.count; i-- > 0;)
        same = cmb_gates_and(graph, same, cmb_not(cmb_gates_xor(graph, left.bits[i], right.bits[i])));
    return same;
}

static cmb_bit less(cmb_gates *graph, cmb_number a, cmb_number b)
{
    if (a.range.high < b.range.low || a.range.low >= b.range.high)
        return a.range.high < b.range.low;
    cmb_range range = cmb_range_union(a.range, b.range);
    cmb_word left = cmb_number_digits(graph, a, range.low, cmb_range_bits(range));
    cmb_word right = cmb_number_digits(graph, b, range.low, left.count);
    cmb_bit below = CMB_FALSE;

    for (uint32_t i = 0; i < left.count; i++) {
        cmb_bit x = cmb_not(left.bits[i]), y = right.bits[i];
        cmb_bit low = CMB_MIN(x, y), high = CMB_MAX(x, y);

        if (low <= CMB_TRUE)
            below = low ? cmb_gates_or(graph, high, below) : cmb_gates_and(graph, high, below);
        else
            full_adder(graph, x, y, below, &below);
    }
    return below;
}

cmb_bit cmb_number_compare(cmb_gates *graph, cmb_comparator comparator, cmb_number a, cmb_number b)
{
    switch (comparator) {
    case CMB_CMP_LT: return less(graph, a, b);
    case CMB_CMP_GT: return less(graph, b, a);
    case CMB_CMP_EQ: return equal(graph, a, b);
    case CMB_CMP_GE: return cmb_not(less(graph, a, b));
    case CMB_CMP_LE: return cmb_not(less(graph, b, a));
    case CMB_CMP_NE: return cmb_not(equal(graph, a, b));
    case CMB_CMP_INVALID: break;
    }
    return CMB_FALSE;
}
