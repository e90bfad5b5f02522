/* A program as C source, one variable a step. It includes no header, so it compiles quickly. */
#include <inttypes.h>

#include "engine/event/program.h"

/* The operations are those of cmb_op_apply(). At -Og GCC takes half as long, and the code is as quick. */
static const char opening[] =
    "#pragma GCC optimize(\"Og\")\n"
    "typedef unsigned u;\n"
    "typedef struct { u output; int value; } change;\n"
    "static int (*power)(int, int);\n"
    "#define ADD(a, b) (int)((u)(a) + (u)(b))\n"
    "#define SUB(a, b) (int)((u)(a) - (u)(b))\n"
    "#define MUL(a, b) (int)((u)(a) * (u)(b))\n"
    "#define DIV(a, b) (b == 0 || (b == -1 && a == -2147483647 - 1) ? 0 : a / b)\n"
    "#define MOD(a, b) (b == 0 || b == -1 ? 0 : a % b)\n"
    "#define POW(a, b) power(a, b)\n"
    "#define SHL(a, b) (int)((u)(a) << (b & 31))\n"
    "#define SHR(a, b) (a >> (b & 31))\n"
    "#define AND(a, b) (a & b)\n"
    "#define OR(a, b) (a | b)\n"
    "#define XOR(a, b) (a ^ b)\n"
    "#define LT(a, b) (a < b)\n"
    "#define GT(a, b) (a > b)\n"
    "#define EQ(a, b) (a == b)\n"
    "#define GE(a, b) (a >= b)\n"
    "#define LE(a, b) (a <= b)\n"
    "#define NE(a, b) (a != b)\n"
    "#define INVALID(a, b) 0\n"
    "#define PUT(n, v) { int w = v; if (__builtin_expect(w != o[n], 0)) *c++ = (change){n, w}; }\n";

static void put_value(cmb_text *out, const program *it, const flat_unit *unit, cmb_value value)
{
    uint32_t slots[2];

    cmb_flat_slots(it->plan, unit, value, slots);
    if (value.origin == CMB_FROM_STEP)
        cmb_text_printf(out, "v%" PRIu32, value.step);
    else if (value.origin == CMB_FROM_CONSTANT)
        cmb_text_printf(out, "(int)%" PRIu32 "u", (uint32_t)value.number);
    else if (slots[0] != ZERO_SLOT && slots[1] != ZERO_SLOT)
        cmb_text_printf(out, "ADD(s[%" PRIu32 "], s[%" PRIu32 "])", slots[0], slots[1]);
    else
        cmb_text_printf(out, "s[%" PRIu32 "]", CMB_MAX(slots[0], slots[1]));
}

static void put_step(cmb_text *out, const program *it, const flat_unit *unit, uint32_t number)
{
#define X(id, ...) #id,
    static const char *const operations[] = {CMB_OPERATIONS(X)}, *const comparators[] = {CMB_COMPARATORS(X)};
#undef X
    const cmb_step *step = &it->steps.items[unit->first_step + number];
    bool guarded = !cmb_value_is(step->guard, 1);

    cmb_text_printf(out, "int v%" PRIu32 " = ", number);
    if (guarded) {
        put_value(out, it, unit, step->guard);
        cmb_text_put(out, " ? ");
    }
    if (step->primitive == CMB_STEP_EMIT) {
        put_value(out, it, unit, step->a);
    } else {
        cmb_text_printf(out, "%s(",
                        step->primitive == CMB_STEP_COMPARE ? comparators[step->comparator]
                                                            : operations[step->op]);
        put_value(out, it, unit, step->a);
        cmb_text_put(out, ", ");
        put_value(out, it, unit, step->b);
        cmb_text_put(out, ")");
    }
    cmb_text_put(out, guarded ? " : 0;\n" : ";\n");
}

static void put_unit(cmb_text *out, const program *it, const flat_unit *unit)
{
    cmb_text_put(out, "{\n");
    for (uint32_t number = 0; number < unit->step_count; number++)
        put_step(out, it, unit, number);
    for (uint32_t output = unit->first_output; output < unit->first_output + unit->output_count; output++) {
        cmb_text_printf(out, "PUT(%" PRIu32 ", 0u", output);
        for (uint32_t number = 0; number < unit->step_count; number++) {
            const cmb_step *step = &it->steps.items[unit->first_step + number];

            if (step->primitive == CMB_STEP_EMIT && step->signal == it->signals.items[output])
                cmb_text_printf(out, " + v%" PRIu32, number);
        }
        cmb_text_put(out, ")\n");
    }
    cmb_text_put(out, "}\n");
}

void cmb_program_put_source(cmb_text *out, const void *context)
{
    const program *it = context;
    const flat_unit *unit = it->units.items;

    cmb_text_put(out, opening);
    for (size_t group = 0; group < it->group_ends.count; group++) {
        cmb_text_printf(
            out, "static change *g%zu(const int *restrict s, const int *restrict o, change *restrict c) {\n",
            group);
        for (; unit < it->units.items + it->group_ends.items[group]; unit++)
            put_unit(out, it, unit);
        cmb_text_put(out, "return c;\n}\n");
    }
    cmb_text_put(out, "static change *(*const groups[])(const int *, const int *, change *) = {\n");
    for (size_t group = 0; group < it->group_ends.count; group++)
        cmb_text_printf(out, "g%zu,\n", group);
    cmb_text_put(out, "};\nconst void *kernel(int (*given)(int, int)) { power = given; return groups; }\n");
}
