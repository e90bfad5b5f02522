#include "circuit/operation.h"

#include <string.h>

#define X(id, spelling) spelling,
static const char *const op_names[] = {CMB_OPERATIONS(X)};
#undef X

#define X(id, spelling, game_spelling) {spelling, game_spelling},
static const char *const comparator_names[][2] = {CMB_COMPARATORS(X)};
#undef X

const char *cmb_op_name(cmb_op op)
{
    return op_names[op];
}

const char *cmb_comparator_name(cmb_comparator comparator)
{
    return comparator_names[comparator][0];
}

const char *cmb_comparator_game_name(cmb_comparator comparator)
{
    return comparator_names[comparator][1];
}

cmb_op cmb_op_parse(const char *text)
{
    cmb_op op = CMB_OP_ADD;

    while (op != CMB_OP_INVALID && strcmp(text, op_names[op]) != 0)
        op++;
    return op;
}

cmb_comparator cmb_comparator_parse(const char *text)
{
    cmb_comparator comparator = CMB_CMP_LT;

    while (comparator != CMB_CMP_INVALID && strcmp(text, comparator_names[comparator][0]) != 0 &&
           strcmp(text, comparator_names[comparator][1]) != 0)
        comparator++;
    return comparator;
}

int32_t cmb_power(int32_t base, int32_t exponent)
{
    uint32_t result = 1, square = (uint32_t)base;

    if (exponent < 0 && base != 1 && base != -1)
        return 0;
    /* For the bases 1 and -1 only the exponent's lowest bit matters, so its sign does not. */
    for (uint32_t bits = (uint32_t)exponent; bits; bits >>= 1, square *= square) {
        if (bits & 1)
            result *= square;
    }
    return (int32_t)result;
}
