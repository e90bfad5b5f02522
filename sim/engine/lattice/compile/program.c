/* From gates to instructions. Inversions are absorbed into AND NOT and OR, so they cost nothing except
 * where a bit leaves the program. */
#include "engine/lattice/compile/program.h"

typedef struct lowering {
    cmb_program *program;
    const cmb_gates *graph;
    uint32_t *value_of; /* by gate: an instruction's position times two, plus one if it is the inverse */
    uint32_t *call_at;  /* by call */
    CMB_LIST(uint32_t) pending;
} lowering;

static uint32_t emit(lowering *l, cmb_instruction instruction)
{
    CMB_PUSH(l->program->instructions, instruction);
    return (uint32_t)l->program->instructions.count - 1;
}

static uint32_t emit_operation(lowering *l, cmb_opcode code, uint32_t a, uint32_t b)
{
    return emit(l, (cmb_instruction){code, a, b, 0, 0});
}

static uint32_t value_of(const lowering *l, cmb_bit bit)
{
    return l->value_of[bit >> 1] ^ (bit & 1);
}

/* The position of an instruction that gives the bit itself and not its inverse. */
static uint32_t upright(lowering *l, cmb_bit bit)
{
    uint32_t value = value_of(l, bit);

    return value & 1 ? emit_operation(l, CMB_CODE_NOT, value >> 1, 0) : value >> 1;
}

static uint32_t emit_binary(lowering *l, const cmb_gate *gate)
{
    uint32_t a = value_of(l, gate->a), b = value_of(l, gate->b);

    if (gate->kind == CMB_GATE_XOR)
        return emit_operation(l, CMB_CODE_XOR, a >> 1, b >> 1) * 2 + ((a ^ b) & 1);
    if (a & b & 1)
        return emit_operation(l, CMB_CODE_OR, a >> 1, b >> 1) * 2 + 1;
    if (a & 1)
        return emit_operation(l, CMB_CODE_AND_NOT, b >> 1, a >> 1) * 2;
    return emit_operation(l, b & 1 ? CMB_CODE_AND_NOT : CMB_CODE_AND, a >> 1, b >> 1) * 2;
}

static uint32_t emit_call(lowering *l, cmb_lane_call call)
{
    for (cmb_word *word = call.operands; word < call.operands + 2; word++) {
        for (uint32_t i = 0; i < word->count; i++)
            word->bits[i] = upright(l, word->bits[i]);
    }
    if (call.table)
        call.table = cmb_arena_copy(&l->program->arena, call.table, call.table_size, sizeof *call.table);
    uint32_t position = emit_operation(l, CMB_CODE_CALL, (uint32_t)l->program->calls.count, 0);

    CMB_PUSH(l->program->calls, call);
    for (uint32_t i = 0; i < call.result_count; i++)
        emit_operation(l, CMB_CODE_RESULT, position, i);
    return position;
}

static uint32_t emit_gate(lowering *l, const cmb_gate *gate)
{
    switch (gate->kind) {
    case CMB_GATE_FALSE: return emit_operation(l, CMB_CODE_ZERO, 0, 0) * 2;
    case CMB_GATE_INPUT: return emit(l, (cmb_instruction){CMB_CODE_LOAD, gate->a, 0, gate->dx, gate->dy}) * 2;
    case CMB_GATE_RESULT:
        if (l->call_at[gate->a] == CMB_NONE)
            l->call_at[gate->a] = emit_call(l, l->graph->calls.items[gate->a]);
        return (l->call_at[gate->a] + 1 + gate->b) * 2;
    default: return emit_binary(l, gate);
    }
}

static void require(lowering *l, cmb_bit bit)
{
    if (l->value_of[bit >> 1] == CMB_NONE)
        CMB_PUSH(l->pending, bit >> 1);
}

static void require_operands(lowering *l, const cmb_gate *gate)
{
    if (cmb_gate_is_binary(gate)) {
        require(l, gate->a);
        require(l, gate->b);
    } else if (gate->kind == CMB_GATE_RESULT && l->call_at[gate->a] == CMB_NONE) {
        for (int side = 0; side < 2; side++) {
            const cmb_word *word = &l->graph->calls.items[gate->a].operands[side];

            for (uint32_t i = word->count; i-- > 0;)
                require(l, word->bits[i]);
        }
    }
}

/* Depth first, which keeps few values alive at a time. */
static void compute(lowering *l, cmb_bit bit)
{
    for (require(l, bit); l->pending.count > 0;) {
        size_t depth = l->pending.count;
        uint32_t number = l->pending.items[depth - 1];

        if (l->value_of[number] == CMB_NONE) {
            require_operands(l, &l->graph->gates.items[number]);
            if (l->pending.count > depth)
                continue;
            l->value_of[number] = emit_gate(l, &l->graph->gates.items[number]);
        }
        l->pending.count--;
    }
}

void cmb_program_init(cmb_program *program, const cmb_gates *graph, const cmb_store_bit *stores, size_t count)
{
    size_t entries = graph->gates.count + graph->calls.count;
    lowering l = {.program = program, .graph = graph, .value_of = cmb_alloc(entries, sizeof(uint32_t))};

    *program = (cmb_program){0};
    l.call_at = l.value_of + graph->gates.count;
    for (size_t i = 0; i < entries; i++)
        l.value_of[i] = CMB_NONE;
    for (size_t i = 0; i < count; i++) {
        compute(&l, stores[i].bit);
        emit_operation(&l, CMB_CODE_STORE, upright(&l, stores[i].bit), stores[i].plane);
    }
    free(l.value_of);
    free(l.pending.items);
}

void cmb_program_free(cmb_program *program)
{
    free(program->instructions.items);
    free(program->calls.items);
    cmb_arena_free(&program->arena);
    *program = (cmb_program){0};
}

size_t cmb_program_operands(const cmb_program *program, size_t position, uint32_t *operands)
{
    const cmb_instruction *instruction = &program->instructions.items[position];
    size_t count = 0;

    if (instruction->code == CMB_CODE_CALL) {
        for (int side = 0; side < 2; side++) {
            const cmb_word *word = &program->calls.items[instruction->a].operands[side];

            for (uint32_t i = 0; i < word->count; i++)
                operands[count++] = word->bits[i];
        }
    }
    if (instruction->code >= CMB_CODE_RESULT)
        operands[count++] = instruction->a;
    if (instruction->code >= CMB_CODE_AND)
        operands[count++] = instruction->b;
    return count;
}

static void extend(cmb_halo *reach, int x, int y)
{
    *reach = (cmb_halo){CMB_MAX(reach->x, x), CMB_MAX(reach->y, y)};
}

/* Walks one tick backwards. `of_plane` says how far from the tiles of interest each plane must be right.
 * That is tracked by plane because a value may take several ticks to cross one tile. */
static void trace_tick(const cmb_program *program, cmb_halo *of_plane, cmb_halo *of_value)
{
    const cmb_instruction *instructions = program->instructions.items;
    uint32_t operands[CMB_MOST_OPERANDS];

    for (size_t i = program->instructions.count; i-- > 0;) {
        if (instructions[i].code == CMB_CODE_STORE)
            of_value[i] = of_plane[instructions[i].b];
        for (size_t n = cmb_program_operands(program, i, operands); n-- > 0;)
            extend(&of_value[operands[n]], of_value[i].x, of_value[i].y);
    }
    for (size_t i = 0; i < program->instructions.count; i++) {
        if (instructions[i].code == CMB_CODE_LOAD)
            extend(&of_plane[instructions[i].a], of_value[i].x + abs(instructions[i].dx),
                   of_value[i].y + abs(instructions[i].dy));
    }
}

int cmb_program_light_cone(const cmb_program *program, uint32_t planes, int most_ticks, int most_reach,
                           cmb_halo *cone)
{
    cmb_halo *of_plane = cmb_alloc(planes + program->instructions.count, sizeof *of_plane);
    int ticks = 0;

    cone[0] = (cmb_halo){0, 0};
    do {
        trace_tick(program, of_plane, of_plane + planes);
        cone[++ticks] = (cmb_halo){0, 0};
        for (uint32_t plane = 0; plane < planes; plane++)
            extend(&cone[ticks], of_plane[plane].x, of_plane[plane].y);
    } while (ticks < most_ticks && CMB_MAX(cone[ticks].x, cone[ticks].y) <= most_reach);
    free(of_plane);
    return ticks;
}
