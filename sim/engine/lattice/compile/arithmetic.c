/* The arithmetic combinator's operations on numbers: gates where the operands are narrow or the
 * operation is cheap, and int32 lanes otherwise. */
#include "engine/lattice/compile/number.h"

/* Past these sizes, moving the operands to lanes and back costs less than the gates would. */
enum { MOST_TABLE_BITS = 9, MOST_PARTIAL_PRODUCTS = 200 };

static cmb_number through_lanes(cmb_gates *graph, cmb_lane_call call, cmb_range range)
{
    range = cmb_range_wrapped(range);
    call.result_origin = (int32_t)range.low;
    call.result_count = cmb_range_bits(range);
    cmb_word word = cmb_gates_call(graph, &call);
    cmb_number result = cmb_number_of_word(graph, &word);

    result.range.high = CMB_MAX(result.range.low, CMB_MIN(result.range.high, range.high));
    return result;
}

/* One digit of table[index] - origin, as a tree of choices on the lowest `bits` bits of the index. */
static cmb_bit table_digit(cmb_gates *graph, const int32_t *table, size_t size, const cmb_word *index,
                           uint32_t bits, uint32_t origin, uint32_t digit)
{
    if (bits == 0)
        return ((uint32_t)table[0] - origin) >> digit & 1;
    size_t half = (size_t)1 << (bits - 1);
    cmb_bit low = table_digit(graph, table, CMB_MIN(size, half), index, bits - 1, origin, digit);

    if (size <= half)
        return low;
    return cmb_gates_select(graph, index->bits[bits - 1],
                            table_digit(graph, table + half, size - half, index, bits - 1, origin, digit),
                            low);
}

cmb_number cmb_number_look_up(cmb_gates *graph, const int32_t *table, size_t size, const cmb_word *index)
{
    cmb_range range = {table[0], table[0]};

    for (size_t i = 1; i < size; i++)
        range = cmb_range_union(range, (cmb_range){table[i], table[i]});
    cmb_word word = {(int32_t)range.low, cmb_range_bits(range), {0}};

    if (word.count > 0 && size > 1 << MOST_TABLE_BITS) {
        cmb_lane_call call = {.table = cmb_arena_copy(&graph->arena, table, size, sizeof *table),
                              .table_size = (uint32_t)size,
                              .operands = {*index}};

        call.operands[0].origin = 0;
        return through_lanes(graph, call, range);
    }
    for (uint32_t digit = 0; digit < word.count; digit++)
        word.bits[digit] = table_digit(graph, table, size, index, index->count, (uint32_t)word.origin, digit);
    cmb_number result = cmb_number_of_word(graph, &word);

    result.range.high = CMB_MAX(result.range.low, CMB_MIN(result.range.high, range.high));
    return result;
}

static cmb_number by_table(cmb_gates *graph, cmb_op op, cmb_number a, cmb_number b)
{
    cmb_word index = cmb_number_word(graph, a), right = cmb_number_word(graph, b);
    int32_t table[1 << MOST_TABLE_BITS] = {0};
    uint32_t left_bits = index.count;

    for (uint32_t i = 0; i < right.count; i++)
        index.bits[index.count++] = right.bits[i];
    for (int64_t i = 0; i < 1 << index.count; i++) {
        table[i] = cmb_op_apply(op, (int32_t)CMB_MIN(a.range.low + i % (1 << left_bits), a.range.high),
                                (int32_t)CMB_MIN(b.range.low + (i >> left_bits), b.range.high));
    }
    return cmb_number_look_up(graph, table, (size_t)1 << index.count, &index);
}

static cmb_range product_range(cmb_range a, cmb_range b)
{
    int64_t corners[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    cmb_range range = {corners[0], corners[0]};

    for (size_t i = 1; i < CMB_COUNT(corners); i++)
        range = cmb_range_union(range, (cmb_range){corners[i], corners[i]});
    return cmb_range_wrapped(range);
}

static int64_t magnitude(cmb_range range)
{
    return CMB_MAX(-range.low, range.high);
}

static cmb_range result_range(cmb_op op, cmb_range a, cmb_range b)
{
    cmb_range towards_zero = cmb_range_union(a, (cmb_range){0, 0});
    int64_t divisor = CMB_MAX(b.low, 1), remainder = CMB_MAX(magnitude(b) - 1, 0);

    switch (op) {
    case CMB_OP_MUL: return product_range(a, b);
    case CMB_OP_DIV:
        return b.low >= 0 ? (cmb_range){towards_zero.low / divisor, towards_zero.high / divisor}
                          : (cmb_range){-magnitude(a), magnitude(a)};
    case CMB_OP_MOD:
        return (cmb_range){CMB_MAX(towards_zero.low, -remainder), CMB_MIN(towards_zero.high, remainder)};
    case CMB_OP_SHR: return towards_zero;
    default: return (cmb_range){INT32_MIN, INT32_MAX};
    }
}

static cmb_number in_general(cmb_gates *graph, cmb_op op, cmb_number a, cmb_number b)
{
    if (cmb_range_bits(a.range) + cmb_range_bits(b.range) <= MOST_TABLE_BITS)
        return by_table(graph, op, a, b);
    cmb_lane_call call = {.op = op};

    call.operands[0] = cmb_number_word(graph, a);
    call.operands[1] = cmb_number_word(graph, b);
    return through_lanes(graph, call, result_range(op, a.range, b.range));
}

static uint32_t size_of(int64_t value)
{
    return (uint32_t)(value < 0 ? -value : value);
}

static cmb_number times_constant(cmb_gates *graph, cmb_number number, int64_t factor)
{
    cmb_number product = {0};

    for (uint32_t rest = size_of(factor); rest; rest &= rest - 1)
        product = cmb_number_add(graph, product, cmb_number_shift_left(graph, number, __builtin_ctz(rest)));
    return factor < 0 ? cmb_number_negate(graph, product) : product;
}

/* a * (low + digits) is a * low, plus a shifted copy of a for each digit that is set. */
static cmb_number multiply(cmb_gates *graph, cmb_number a, cmb_number b)
{
    uint32_t copies = cmb_range_bits(b.range) + (uint32_t)__builtin_popcount(size_of(b.range.low));

    if (cmb_range_bits(a.range) * copies > MOST_PARTIAL_PRODUCTS)
        return in_general(graph, CMB_OP_MUL, a, b);
    if (copies > 1)
        a = cmb_number_reduce(graph, a);
    cmb_word digits = cmb_number_word(graph, b);
    cmb_number product = times_constant(graph, a, digits.origin);

    for (uint32_t i = 0; i < digits.count; i++)
        product = cmb_number_add(graph, product,
                                 cmb_number_shift_left(graph, cmb_number_mask(graph, digits.bits[i], a), i));
    return product;
}

/* The bits that two's complement needs, a sign included if `range` has negative values. */
static uint32_t complement_bits(cmb_range range)
{
    return cmb_range_bits((cmb_range){0, CMB_MAX(range.high, ~range.low)}) + (range.low < 0);
}

static cmb_number of_complement(cmb_gates *graph, cmb_word word, bool is_signed)
{
    if (is_signed && word.bits[word.count - 1] != CMB_FALSE) {
        word.origin = (int32_t) - ((int64_t)1 << (word.count - 1));
        word.bits[word.count - 1] = cmb_not(word.bits[word.count - 1]);
    }
    return cmb_number_of_word(graph, &word);
}

static cmb_number bitwise(cmb_gates *graph, cmb_op op, cmb_number a, cmb_number b)
{
    cmb_range range = cmb_range_union(a.range, b.range);
    cmb_word left = cmb_number_digits(graph, a, 0, complement_bits(range));
    cmb_word right = cmb_number_digits(graph, b, 0, left.count);

    for (uint32_t i = 0; i < left.count; i++) {
        left.bits[i] = op == CMB_OP_AND  ? cmb_gates_and(graph, left.bits[i], right.bits[i])
                       : op == CMB_OP_OR ? cmb_gates_or(graph, left.bits[i], right.bits[i])
                                         : cmb_gates_xor(graph, left.bits[i], right.bits[i]);
    }
    return of_complement(graph, left, range.low < 0);
}

static cmb_number shift_right(cmb_gates *graph, cmb_number number, uint32_t shift)
{
    bool is_signed = number.range.low < 0;
    cmb_word all = cmb_number_digits(graph, number, 0, complement_bits(number.range)), kept = {0};

    for (uint32_t i = CMB_MIN(shift, all.count - is_signed); i < all.count; i++)
        kept.bits[kept.count++] = all.bits[i];
    return of_complement(graph, kept, is_signed);
}

/* Division rounds towards zero, so a negative dividend is raised first. */
static cmb_number divide_by_power_of_two(cmb_gates *graph, cmb_number number, int32_t divisor)
{
    cmb_bit negative = cmb_number_compare(graph, CMB_CMP_LT, number, (cmb_number){0});
    cmb_number bias = cmb_number_mask(graph, negative, cmb_number_constant(divisor - 1));

    number = cmb_number_add(graph, cmb_number_reduce(graph, number), bias);
    return shift_right(graph, number, __builtin_ctz((uint32_t)divisor));
}

cmb_number cmb_number_apply(cmb_gates *graph, cmb_op op, cmb_number a, cmb_number b)
{
    bool fixed = cmb_number_is_constant(b);
    int32_t right = (int32_t)b.range.low;
    bool power_of_two = fixed && right > 0 && (right & (right - 1)) == 0;

    if (fixed && cmb_number_is_constant(a))
        return cmb_number_constant(cmb_op_apply(op, (int32_t)a.range.low, right));
    switch (op) {
    case CMB_OP_ADD: return cmb_number_add(graph, a, b);
    case CMB_OP_SUB: return cmb_number_add(graph, a, cmb_number_negate(graph, b));
    case CMB_OP_MUL:
        return cmb_range_bits(a.range) < cmb_range_bits(b.range) ? multiply(graph, b, a)
                                                                 : multiply(graph, a, b);
    case CMB_OP_DIV:
        return power_of_two ? divide_by_power_of_two(graph, a, right) : in_general(graph, op, a, b);
    case CMB_OP_MOD:
        return power_of_two && a.range.low >= 0
                   ? bitwise(graph, CMB_OP_AND, a, cmb_number_constant(right - 1))
                   : in_general(graph, op, a, b);
    case CMB_OP_POW: return in_general(graph, op, a, b);
    case CMB_OP_SHL: return fixed ? cmb_number_shift_left(graph, a, right & 31) : in_general(graph, op, a, b);
    case CMB_OP_SHR: return fixed ? shift_right(graph, a, right & 31) : in_general(graph, op, a, b);
    case CMB_OP_AND:
    case CMB_OP_OR:
    case CMB_OP_XOR: return bitwise(graph, op, a, b);
    case CMB_OP_INVALID: break;
    }
    return (cmb_number){0};
}
