/* The interpreted tier. Each step works on a whole batch of rows, so its dispatch costs next to nothing,
 * and values live in a few batch-sized registers that stay in the first-level cache. */
#include "engine/lattice/kernel/kernel.h"

enum { MOST_BATCH_ROWS = 128, FEWEST_BATCH_ROWS = 32, REGISTER_WORDS = 3072 };

typedef enum space { IN, OUT, KEPT, REGISTERS, SPACES } space;

typedef struct cmb_place {
    space space;
    long offset; /* in words, or for a register its number */
} cmb_place;

/* A LOAD step shifts, and a STORE step copies. A CALL's places start at call_places[a.offset]. */
typedef struct cmb_kernel_step {
    cmb_opcode code;
    uint32_t detail; /* the shift, or the call's number */
    cmb_place to, a, b;
} cmb_kernel_step;

typedef struct step_span {
    size_t first, end;
} step_span;

typedef struct allocator {
    cmb_kernel *kernel;
    cmb_place *places;  /* by instruction */
    uint32_t *last_use; /* by instruction; 0 if it has none */
    CMB_LIST(long) spare;
    long registers;
} allocator;

static cmb_place take_register(allocator *a)
{
    return (cmb_place){REGISTERS, a->spare.count > 0 ? a->spare.items[--a->spare.count] : a->registers++};
}

static void release_operands(allocator *a, size_t position)
{
    uint32_t operands[CMB_MOST_OPERANDS];

    for (size_t n = cmb_program_operands(a->kernel->program, position, operands); n-- > 0;) {
        if (a->last_use[operands[n]] == position && a->places[operands[n]].space == REGISTERS) {
            CMB_PUSH(a->spare, a->places[operands[n]].offset);
            a->last_use[operands[n]] = 0;
        }
    }
}

static cmb_place stored_at(const allocator *a, const cmb_instruction *store)
{
    return (cmb_place){store->code == CMB_CODE_KEEP ? KEPT : OUT, store->b * a->kernel->strides.plane};
}

/* A value that is about to be stored is computed straight into its plane. */
static cmb_place result_place(allocator *a, size_t position)
{
    const cmb_instruction *next = &a->kernel->program->instructions.items[position + 1];

    bool stored = (next->code == CMB_CODE_STORE || next->code == CMB_CODE_KEEP) && next->a == position;

    release_operands(a, position);
    return a->places[position] = stored ? stored_at(a, next) : take_register(a);
}

static void add_call(allocator *a, size_t position)
{
    cmb_kernel *kernel = a->kernel;
    uint32_t operands[CMB_MOST_OPERANDS], number = kernel->program->instructions.items[position].a;
    size_t count = cmb_program_operands(kernel->program, position, operands);
    size_t end = position + 1 + kernel->program->calls.items[number].result_count;

    CMB_PUSH(kernel->steps, (cmb_kernel_step){.code = CMB_CODE_CALL,
                                              .detail = number,
                                              .a.offset = (long)kernel->call_places.count});
    for (size_t i = 0; i < count; i++)
        CMB_PUSH(kernel->call_places, a->places[operands[i]]);
    release_operands(a, position);
    for (size_t i = position + 1; i < end; i++)
        CMB_PUSH(kernel->call_places, a->places[i] = take_register(a));
    for (size_t i = position + 1; i < end; i++) {
        if (a->last_use[i] == 0)
            CMB_PUSH(a->spare, a->places[i].offset);
    }
}

static void add_step(allocator *a, size_t position)
{
    const cmb_instruction *instruction = &a->kernel->program->instructions.items[position];
    cmb_kernel_step step = {.code = instruction->code};

    switch (instruction->code) {
    case CMB_CODE_CALL: add_call(a, position); return;
    case CMB_CODE_RESULT: return;
    case CMB_CODE_ZERO: break;
    case CMB_CODE_RECALL:
        a->places[position] = (cmb_place){KEPT, cmb_load_place_of(instruction, a->kernel->strides).offset};
        return;
    case CMB_CODE_LOAD: {
        cmb_load_place from = cmb_load_place_of(instruction, a->kernel->strides);

        a->places[position] = step.a = (cmb_place){IN, from.offset};
        step.b = (cmb_place){IN, from.offset + a->kernel->strides.column};
        step.detail = (uint32_t)from.shift;
        if (from.shift == 0)
            return;
        break;
    }
    case CMB_CODE_STORE:
    case CMB_CODE_KEEP:
        step.code = CMB_CODE_STORE;
        step.to = stored_at(a, instruction);
        step.a = a->places[instruction->a];
        release_operands(a, position);
        if (step.a.space != step.to.space || step.a.offset != step.to.offset)
            CMB_PUSH(a->kernel->steps, step);
        return;
    case CMB_CODE_NOT: step.a = a->places[instruction->a]; break;
    default: step.a = a->places[instruction->a]; step.b = a->places[instruction->b];
    }
    step.to = result_place(a, position);
    CMB_PUSH(a->kernel->steps, step);
}

static void locate_register(const cmb_kernel *kernel, cmb_place *place)
{
    if (place->space == REGISTERS)
        place->offset *= kernel->batch_rows;
}

void cmb_kernel_init(cmb_kernel *kernel, const cmb_program *program, cmb_strides strides, cmb_vectors vectors)
{
    size_t count = program->instructions.count;
    allocator a = {kernel, cmb_alloc(count, sizeof *a.places), cmb_alloc(count, sizeof *a.last_use), {0}, 0};
    uint32_t operands[CMB_MOST_OPERANDS];

    *kernel = (cmb_kernel){.program = program,
                           .strides = strides,
                           .vectors = vectors,
                           .lanes = cmb_lane_function_for(vectors),
                           .batch_rows = MOST_BATCH_ROWS};
    for (size_t i = 0; i < count; i++) {
        for (size_t n = cmb_program_operands(program, i, operands); n-- > 0;)
            a.last_use[operands[n]] = (uint32_t)i;
    }
    for (size_t i = 0; i < count; i++) {
        if (i == program->prelude_length)
            kernel->prelude_steps = kernel->steps.count;
        add_step(&a, i);
    }
    while (kernel->batch_rows > FEWEST_BATCH_ROWS && kernel->batch_rows * a.registers > REGISTER_WORDS)
        kernel->batch_rows /= 2;
    kernel->scratch_words = (size_t)(program->kept_planes * strides.plane + kernel->batch_rows * a.registers);
    CMB_EACH (cmb_kernel_step, step, kernel->steps) {
        locate_register(kernel, &step->to);
        locate_register(kernel, &step->a);
        locate_register(kernel, &step->b);
    }
    CMB_EACH (cmb_place, place, kernel->call_places)
        locate_register(kernel, place);
    free(a.places);
    free(a.last_use);
    free(a.spare.items);
}

void cmb_kernel_free(cmb_kernel *kernel)
{
    free(kernel->steps.items);
    free(kernel->call_places.items);
    *kernel = (cmb_kernel){0};
}

CMB_INLINE void run_call(const cmb_kernel *kernel, const cmb_kernel_step *step, uint64_t *const *bases,
                         long rows)
{
    const cmb_lane_call *call = &kernel->program->calls.items[step->detail];
    cmb_vector planes[CMB_MOST_OPERANDS];

    for (long row = 0; row < rows; row += CMB_VECTOR_WORDS) {
        const cmb_place *place = &kernel->call_places.items[step->a.offset];

        for (int side = 0; side < 2; side++) {
            for (uint32_t i = 0; i < call->operands[side].count; i++, place++)
                planes[side * CMB_WORD_BITS + i] = CMB_VECTOR_AT(bases[place->space] + place->offset + row);
        }
        kernel->lanes(call, planes);
        for (uint32_t i = 0; i < call->result_count; i++, place++)
            CMB_VECTOR_AT(bases[place->space] + place->offset + row) = planes[i];
    }
}

typedef uint64_t strip_vector __attribute__((vector_size(8 * CMB_STRIP), aligned(8), may_alias));

#define SET_ALL(type, result)                                                                             \
    _Pragma("GCC unroll 4") for (const uint64_t *last = to + rows; to < last; to += sizeof(type) / 8,     \
                                                                              from_a += sizeof(type) / 8, \
                                                                              from_b += sizeof(type) / 8) \
    {                                                                                                     \
        type a = *(const type *)from_a, b = *(const type *)from_b;                                        \
        (void)b;                                                                                          \
        *(type *)to = (result);                                                                           \
    }
/* Compilers make poor code for a vector that is wider than the processor's. */
#define SET_VECTORS(result)           \
    if (wide) {                       \
        SET_ALL(strip_vector, result) \
    } else {                          \
        SET_ALL(cmb_vector, result)   \
    }

CMB_INLINE void run_batch(const cmb_kernel *kernel, step_span steps, uint64_t *const *bases, long rows,
                          bool wide)
{
    const cmb_kernel_step *end = kernel->steps.items + steps.end;

    for (const cmb_kernel_step *step = kernel->steps.items + steps.first; step < end; step++) {
        if (step->code == CMB_CODE_CALL) {
            run_call(kernel, step, bases, rows);
            continue;
        }
        uint64_t *to = bases[step->to.space] + step->to.offset;
        const uint64_t *from_a = bases[step->a.space] + step->a.offset;
        const uint64_t *from_b = bases[step->b.space] + step->b.offset;
        uint32_t shift = step->detail;

        switch (step->code) {
        case CMB_CODE_LOAD: SET_VECTORS(a >> shift | b << (64 - shift)) break;
        case CMB_CODE_NOT: SET_VECTORS(~a) break;
        case CMB_CODE_STORE: SET_VECTORS(a) break;
        case CMB_CODE_AND: SET_VECTORS(a & b) break;
        case CMB_CODE_AND_NOT: SET_VECTORS(a & ~b) break;
        case CMB_CODE_OR: SET_VECTORS(a | b) break;
        case CMB_CODE_XOR: SET_VECTORS(a ^ b) break;
        default: SET_VECTORS(a & 0)
        }
    }
}

typedef void batch_function(const cmb_kernel *kernel, step_span steps, uint64_t *const *bases, long rows);

static void run_batch_portable(const cmb_kernel *kernel, step_span steps, uint64_t *const *bases, long rows)
{
    run_batch(kernel, steps, bases, rows, false);
}

CMB_AVX2 static void run_batch_avx2(const cmb_kernel *kernel, step_span steps, uint64_t *const *bases,
                                    long rows)
{
    run_batch(kernel, steps, bases, rows, false);
}

CMB_AVX512 static void run_batch_avx512(const cmb_kernel *kernel, step_span steps, uint64_t *const *bases,
                                        long rows)
{
    run_batch(kernel, steps, bases, rows, true);
}

static void run_column(const cmb_kernel *kernel, step_span steps, uint64_t *const *tops, long rows)
{
    static batch_function *const versions[] = {run_batch_portable, run_batch_avx2, run_batch_avx512};

    for (long row = 0; steps.first < steps.end && row < rows; row += kernel->batch_rows) {
        uint64_t *bases[SPACES] = {tops[IN] + row, tops[OUT] + row, tops[KEPT] + row, tops[REGISTERS]};

        versions[kernel->vectors](kernel, steps, bases, CMB_MIN(kernel->batch_rows, rows - row));
    }
}

void cmb_kernel_interpret(const cmb_kernel *kernel, const uint64_t *in, uint64_t *out, long rows,
                          long columns, uint64_t *scratch)
{
    const cmb_program *program = kernel->program;

    for (long offset = 0; columns > 0; columns--, offset += kernel->strides.column) {
        uint64_t *tops[SPACES] = {(uint64_t *)in + offset, out + offset, scratch,
                                  scratch + program->kept_planes * kernel->strides.plane};

        run_column(kernel, (step_span){0, kernel->prelude_steps}, tops,
                   rows + cmb_whole_strips(program->extra_rows));
        run_column(kernel, (step_span){kernel->prelude_steps, kernel->steps.count}, tops, rows);
    }
}
