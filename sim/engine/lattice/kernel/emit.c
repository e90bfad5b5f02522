/* A kernel as C source, one variable an instruction. It includes no header, so it compiles quickly. */
#include "engine/lattice/kernel/native.h"

static void put_load(cmb_text *out, const cmb_kernel *kernel, const cmb_instruction *load)
{
    cmb_load_place from = cmb_load_place_of(load, kernel->strides);

    cmb_text_printf(out, "AT(%s + %ld)", load->code == CMB_CODE_LOAD ? "in" : "kept", from.offset);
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
    if (it->code == CMB_CODE_STORE || it->code == CMB_CODE_KEEP) {
        cmb_text_printf(out, "AT(%s + %ld) = v%u;\n", it->code == CMB_CODE_STORE ? "out" : "kept",
                        it->b * kernel->strides.plane, it->a);
        return;
    }
    cmb_text_printf(out, "vector v%zu = ", position);
    switch (it->code) {
    case CMB_CODE_ZERO: cmb_text_put(out, "{0}"); break;
    case CMB_CODE_RECALL:
    case CMB_CODE_LOAD: put_load(out, kernel, it); break;
    case CMB_CODE_RESULT: cmb_text_printf(out, "planes[%u]", it->b); break;
    case CMB_CODE_NOT: cmb_text_printf(out, "~v%u", it->a); break;
    default: cmb_text_printf(out, "v%u %sv%u", it->a, operators[it->code], it->b);
    }
    cmb_text_put(out, ";\n");
}

/* Compilers handle the processor's own width best, but lane calls take whole vectors. */
static int vector_words(const cmb_kernel *kernel)
{
    return kernel->avx2 || kernel->program->calls.count > 0 ? CMB_VECTOR_WORDS : CMB_VECTOR_WORDS / 2;
}

static void put_loop(cmb_text *out, const cmb_kernel *kernel, size_t first, size_t end, long extra_rows)
{
    if (first == end)
        return;
    cmb_text_printf(out, "for (long row = 0; row < rows + %ld; row += %d) {\n", extra_rows,
                    vector_words(kernel));
    for (size_t i = first; i < end; i++)
        put_instruction(out, kernel, i);
    cmb_text_put(out, "}\n");
}

void cmb_kernel_put_source(cmb_text *out, const cmb_kernel *kernel)
{
    const cmb_program *program = kernel->program;

    cmb_text_printf(out,
                    "typedef unsigned long long word;\n"
                    "typedef word vector __attribute__((vector_size(%d), aligned(8), may_alias));\n"
                    "#define AT(words) (*(vector *)(words + row))\n"
                    "%svoid kernel(const word *in, word *out, word *kept, long rows, long columns,\n"
                    "void (*lanes)(const void *, vector *), const char *calls) {\n"
                    "vector planes[%d];\n"
                    "for (; columns > 0; columns--, in += %ld, out += %ld) {\n",
                    vector_words(kernel) * 8, kernel->avx2 ? "__attribute__((target(\"avx2\")))\n" : "",
                    CMB_MOST_OPERANDS, kernel->strides.column, kernel->strides.column);
    put_loop(out, kernel, 0, program->prelude_length, cmb_whole_vectors(program->extra_rows));
    put_loop(out, kernel, program->prelude_length, program->instructions.count, 0);
    /* At -O1 GCC leaves this out, and the caller's next SSE instruction then stalls. */
    cmb_text_put(out, kernel->avx2 ? "}\n__builtin_ia32_vzeroupper();\n}\n" : "}\n}\n");
}
