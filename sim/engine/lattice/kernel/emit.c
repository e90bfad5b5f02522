/* A kernel as C source, one variable an instruction. It includes no header, so it compiles quickly.
 *
 * The prelude runs a little ahead of the rest in the same loop, and its latest results stay in variables.
 * Reading them back from memory one row further on would stall the processor. */
#include "engine/lattice/kernel/kernel.h"

enum { MOST_INSTRUCTIONS = 20000 };

/* The interpreter does roughly this many instructions, each on a strip, in a millisecond. */
#define MILLISECOND 8e5

typedef struct kernel_writer {
    cmb_text *out;
    const cmb_kernel *kernel;
    int words;         /* of a vector */
    int skew;          /* the row that the prelude reads first. It is moved to 0, where loads are aligned */
    int behind, ahead; /* how many vectors of each kept plane are needed on either side of the present one */
} kernel_writer;

static void put_load(const kernel_writer *w, const cmb_instruction *load, bool in_prelude)
{
    cmb_load_place from = cmb_load_place_of(load, w->kernel->strides);

    from.offset += in_prelude ? w->ahead * w->words - w->skew : 0;
    cmb_text_printf(w->out, "AT(in + %ld)", from.offset);
    if (from.shift != 0)
        cmb_text_printf(w->out, " >> %d | AT(in + %ld) << %d", from.shift,
                        from.offset + w->kernel->strides.column, 64 - from.shift);
}

static void put_recall(const kernel_writer *w, const cmb_instruction *recall)
{
    int row = w->behind * w->words + recall->dy + w->skew, vector = row / w->words;

    if (row % w->words == 0) {
        cmb_text_printf(w->out, "k%u_%d", recall->a, vector);
        return;
    }
    cmb_text_printf(w->out, "PICK(k%u_%d, k%u_%d", recall->a, vector, recall->a, vector + 1);
    for (int i = 0; i < w->words; i++)
        cmb_text_printf(w->out, ", %d", row % w->words + i);
    cmb_text_put(w->out, ")");
}

static void put_keep(const kernel_writer *w, const cmb_instruction *keep)
{
    for (int i = 0; i < w->behind + w->ahead; i++)
        cmb_text_printf(w->out, "k%u_%d = k%u_%d;\n", keep->b, i, keep->b, i + 1);
    cmb_text_printf(w->out, "k%u_%d = v%u;\n", keep->b, w->behind + w->ahead, keep->a);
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

static void put_instruction(const kernel_writer *w, size_t position)
{
    static const char *const operators[] = {
        [CMB_CODE_AND] = "& ", [CMB_CODE_AND_NOT] = "& ~", [CMB_CODE_OR] = "| ", [CMB_CODE_XOR] = "^ "};
    const cmb_program *program = w->kernel->program;
    const cmb_instruction *it = &program->instructions.items[position];
    cmb_text *out = w->out;

    switch (it->code) {
    case CMB_CODE_CALL: put_call(out, w->kernel, it->a); return;
    case CMB_CODE_KEEP: put_keep(w, it); return;
    case CMB_CODE_STORE:
        cmb_text_printf(out, "AT(out + %ld) = v%u;\n", it->b * w->kernel->strides.plane, it->a);
        return;
    default: cmb_text_printf(out, "vector v%zu = ", position);
    }
    switch (it->code) {
    case CMB_CODE_ZERO: cmb_text_put(out, "{0}"); break;
    case CMB_CODE_RECALL: put_recall(w, it); break;
    case CMB_CODE_LOAD: put_load(w, it, position < program->prelude_length); break;
    case CMB_CODE_RESULT: cmb_text_printf(out, "planes[%u]", it->b); break;
    case CMB_CODE_NOT: cmb_text_printf(out, "~v%u", it->a); break;
    default: cmb_text_printf(out, "v%u %sv%u", it->a, operators[it->code], it->b);
    }
    cmb_text_put(out, ";\n");
}

static kernel_writer writer_for(cmb_text *out, const cmb_kernel *kernel)
{
    const cmb_program *program = kernel->program;
    /* Compilers handle the processor's own width best, but lane calls take a cmb_vector. */
    kernel_writer w = {out, kernel,
                       .words = program->calls.count > 0 ? CMB_VECTOR_WORDS : 2 << kernel->vectors};

    if (program->prelude_length > 0) {
        w.skew = program->instructions.items[0].dy;
        w.behind = (CMB_MAX(-w.skew, 0) + w.words - 1) / w.words;
        w.ahead = (CMB_MAX(program->extra_rows + w.skew, 0) + w.words - 1) / w.words;
    }
    return w;
}

static void put_source(cmb_text *out, const void *context)
{
    const cmb_kernel *kernel = context;
    const cmb_program *program = kernel->program;
    kernel_writer w = writer_for(out, kernel);

    cmb_text_printf(out,
                    "%s"
                    "typedef unsigned long long word;\n"
                    "typedef word vector __attribute__((vector_size(%d), aligned(8), may_alias));\n"
                    "#define AT(words) (*(vector *)(words + row))\n"
                    "#ifdef __clang__\n"
                    "#define PICK __builtin_shufflevector\n"
                    "#else\n"
                    "#define PICK(a, b, ...) __builtin_shuffle(a, b, (vector){__VA_ARGS__})\n"
                    "#endif\n"
                    "TARGET void kernel(const word *in, word *out, long rows, long columns,\n"
                    "void (*lanes)(const void *, vector *), const char *calls) {\n",
                    cmb_native_opening(kernel->vectors), w.words * 8);
    if (program->calls.count > 0)
        cmb_text_printf(out, "vector planes[%d];\n", CMB_MOST_OPERANDS);
    for (uint32_t plane = 0; plane < program->kept_planes; plane++) {
        for (int i = 0; i <= w.behind + w.ahead; i++)
            cmb_text_printf(out, "vector k%u_%d = {0};\n", plane, i);
    }
    cmb_text_printf(out,
                    "for (; columns > 0; columns--, in += %ld, out += %ld)\n"
                    "for (long row = %d; row < rows; row += %d) {\n",
                    kernel->strides.column, kernel->strides.column, -(w.behind + w.ahead) * w.words, w.words);
    for (size_t i = 0; i < program->instructions.count; i++) {
        cmb_text_put(out, i == program->prelude_length ? "if (row < 0) continue;\n" : "");
        put_instruction(&w, i);
    }
    cmb_text_printf(out, "}\n%s}\n", cmb_native_closing(kernel->vectors));
}

void cmb_kernel_tend(cmb_kernel *kernel, cmb_native *native, double strips, double steps_left)
{
    double size = (double)kernel->program->instructions.count, work = size * strips / MILLISECOND;

    if (size <= MOST_INSTRUCTIONS)
        cmb_native_tend(native, &(cmb_native_program){put_source, kernel, 1 + size / 500, 30 + size / 4},
                        work, work * steps_left);
    kernel->native = (cmb_native_function *)native->kernel;
}
