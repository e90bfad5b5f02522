/* A kernel as C source, one variable an instruction. It includes no header, so it compiles quickly. */
#include "engine/lattice/kernel/native.h"

static void put_load(cmb_text *out, const cmb_kernel *kernel, const cmb_instruction *load)
{
    cmb_load_place from = cmb_load_place_of(load, kernel->strides);

    cmb_text_printf(out, "AT(in + %ld)", from.offset);
    if (from.shift != 0)
        cmb_text_printf(out, " >> %d | AT(in + %ld) << %d", from.shift, from.offset + kernel->strides.column,
                        64 - from.shift);
}

static void put_call(cmb_text *out, const cmb_kernel *kernel, uint32_t number)
{
    const cmb_lane_call *call = &kernel->program->calls.items[number];

    for (uint32_t side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < call->operands[side].count; i++)
            cmb_text_printf(out, "planes[%u] = v%u;\n", side * CMB_WORD_BITS + i,
                            call->operands[side].bits[i]);
    }
    cmb_text_printf(out, "lanes(calls + %zu, planes);\n", number * sizeof *call);
}

static void put_instruction(cmb_text *out, const cmb_kernel *kernel, size_t position)
{
    static const char *const operators[] = {
        [CMB_CODE_AND] = "& ", [CMB_CODE_AND_NOT] = "& ~", [CMB_CODE_OR] = "| ", [CMB_CODE_XOR] = "^ "};
    const cmb_instruction *it = &kernel->program->instructions.items[position];

    if (it->code == CMB_CODE_CALL) {
        put_call(out, kernel, it->a);
        return;
    }
    if (it->code == CMB_CODE_STORE) {
        cmb_text_printf(out, "AT(out + %ld) = v%u;\n", it->b * kernel->strides.plane, it->a);
        return;
    }
    cmb_text_printf(out, "vector v%zu = ", position);
    switch (it->code) {
    case CMB_CODE_ZERO: cmb_text_put(out, "{0}"); break;
    case CMB_CODE_LOAD: put_load(out, kernel, it); break;
    case CMB_CODE_RESULT: cmb_text_printf(out, "planes[%u]", it->b); break;
    case CMB_CODE_NOT: cmb_text_printf(out, "~v%u", it->a); break;
    default: cmb_text_printf(out, "v%u %sv%u", it->a, operators[it->code], it->b);
    }
    cmb_text_put(out, ";\n");
}

void cmb_kernel_put_source(cmb_text *out, const cmb_kernel *kernel)
{
    /* Compilers handle the processor's own width best, but lane calls take whole vectors. */
    int words = kernel->avx2 || kernel->program->calls.count > 0 ? CMB_VECTOR_WORDS : CMB_VECTOR_WORDS / 2;

    cmb_text_printf(out,
                    "typedef unsigned long long word;\n"
                    "typedef word vector __attribute__((vector_size(%d), aligned(8), may_alias));\n"
                    "#define AT(words) (*(vector *)(words))\n"
                    "%svoid kernel(const word *in, word *out, long rows, long columns,\n"
                    "void (*lanes)(const void *, vector *), const char *calls) {\n"
                    "vector planes[%d];\n"
                    "for (; columns > 0; columns--, in += %ld - rows, out += %ld - rows)\n"
                    "for (const word *end = in + rows; in < end; in += %d, out += %d) {\n",
                    words * 8, kernel->avx2 ? "__attribute__((target(\"avx2\")))\n" : "", CMB_MOST_OPERANDS,
                    kernel->strides.column, kernel->strides.column, words, words);
    for (size_t i = 0; i < kernel->program->instructions.count; i++)
        put_instruction(out, kernel, i);
    cmb_text_put(out, "}\n}\n");
}
