/* Building the gate graph. Each gate carries its values on some random inputs; two gates with the same
 * such signature are compared on all inputs, if they have few, and merged when they agree. */
#include "engine/lattice/compile/gates.h"

#include <string.h>

enum { MOST_PROOF_INPUTS = 12, MOST_PROOF_GATES = 160 };

typedef struct cmb_gate_facts {
    uint64_t signature[CMB_SIGNATURE_WORDS];
    cmb_whereabouts whereabouts;
    cmb_bit same_as;       /* itself, unless an earlier gate does its job */
    uint32_t visit, place; /* its place in the cone, during the proof numbered `visit` */
} cmb_gate_facts;

/* The gates that a proof involves, operands first. */
typedef struct cone {
    uint32_t gates[MOST_PROOF_GATES];
    size_t count, entered, inputs;
} cone;

uint64_t cmb_variable_truth(size_t variable, size_t word)
{
    static const uint64_t within_word[] = {0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
                                           0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};

    return variable < 6 ? within_word[variable] : cmb_spread(word >> (variable - 6));
}

static uint64_t apply(const cmb_gate *gate, uint64_t a, uint64_t b)
{
    a ^= cmb_spread(gate->a);
    b ^= cmb_spread(gate->b);
    return gate->kind == CMB_GATE_AND ? a & b : a ^ b;
}

static bool collect(cmb_gates *graph, cone *found, uint32_t number)
{
    const cmb_gate *gate = &graph->gates.items[number];
    cmb_gate_facts *facts = &graph->facts.items[number];

    if (facts->visit == graph->visit)
        return true;
    if (++found->entered > MOST_PROOF_GATES)
        return false;
    if (cmb_gate_is_binary(gate)) {
        if (!collect(graph, found, gate->a >> 1) || !collect(graph, found, gate->b >> 1))
            return false;
    } else if (number != 0 && ++found->inputs > MOST_PROOF_INPUTS) {
        return false;
    }
    facts->visit = graph->visit;
    facts->place = (uint32_t)found->count;
    found->gates[found->count++] = number;
    return true;
}

static bool proved_equal(cmb_gates *graph, cmb_bit a, cmb_bit b)
{
    const cmb_gate_facts *facts = graph->facts.items;
    uint64_t values[MOST_PROOF_GATES];
    cone found;

    found.count = found.entered = found.inputs = 0;
    graph->visit++;
    if (!collect(graph, &found, a >> 1) || !collect(graph, &found, b >> 1))
        return false;
    /* Downwards, since a conjunction that is nearly always false tends to differ at the far end. */
    for (size_t word = found.inputs > 6 ? (size_t)1 << (found.inputs - 6) : 1; word-- > 0;) {
        for (size_t i = 0, variable = 0; i < found.count; i++) {
            const cmb_gate *gate = &graph->gates.items[found.gates[i]];

            if (cmb_gate_is_binary(gate))
                values[i] = apply(gate, values[facts[gate->a >> 1].place], values[facts[gate->b >> 1].place]);
            else
                values[i] = gate->kind == CMB_GATE_FALSE ? 0 : cmb_variable_truth(variable++, word);
        }
        if ((values[facts[a >> 1].place] ^ values[facts[b >> 1].place]) != cmb_spread(a ^ b))
            return false;
    }
    return true;
}

static uint64_t shape_hash(const cmb_gate *gate)
{
    uint64_t rest = (uint64_t)gate->kind << 32 | (uint64_t)(uint16_t)gate->dx << 16 | (uint16_t)gate->dy;

    return cmb_hash_mix(((uint64_t)gate->a << 32 | gate->b) + rest * 0x9E3779B97F4A7C15u);
}

/* The same for a gate and its inverse, and 0 for one that looks constant. */
static uint64_t signature_hash(const cmb_gate_facts *facts)
{
    uint64_t hash = 0;

    for (int i = 0; i < CMB_SIGNATURE_WORDS; i++) {
        hash = (hash ^ facts->signature[i] ^ cmb_spread(facts->signature[0])) * 0xBF58476D1CE4E5B9u;
        hash ^= hash >> 29;
    }
    return hash;
}

static uint32_t *shape_slot(const cmb_gates *graph, const cmb_gate *gate)
{
    const cmb_gate_table *table = &graph->by_shape;

    for (size_t at = shape_hash(gate);; at++) {
        uint32_t *slot = &table->slots[at & (table->size - 1)];

        if (*slot == 0 || memcmp(&graph->gates.items[*slot], gate, sizeof *gate) == 0)
            return slot;
    }
}

static uint32_t *signature_slot(const cmb_gates *graph, uint64_t hash)
{
    const cmb_gate_table *table = &graph->by_signature;

    for (size_t at = hash;; at++) {
        uint32_t *slot = &table->slots[at & (table->size - 1)];

        if (*slot == 0 || signature_hash(&graph->facts.items[*slot]) == hash)
            return slot;
    }
}

static void resize_tables(cmb_gates *graph, size_t size)
{
    cmb_gate_table *tables[] = {&graph->by_shape, &graph->by_signature};

    for (size_t i = 0; i < CMB_COUNT(tables); i++) {
        free(tables[i]->slots);
        tables[i]->slots = NULL;
        *tables[i] = (cmb_gate_table){cmb_alloc(size, sizeof(uint32_t)), size};
    }
    for (uint32_t number = (uint32_t)graph->gates.count; number-- > 1;) {
        *shape_slot(graph, &graph->gates.items[number]) = number;
        if (graph->facts.items[number].same_as == number * 2)
            *signature_slot(graph, signature_hash(&graph->facts.items[number])) = number;
    }
}

static cmb_bit find_equivalent(cmb_gates *graph, uint32_t number)
{
    const cmb_gate_facts *facts = graph->facts.items;
    uint64_t hash = signature_hash(&facts[number]);
    uint32_t *slot = signature_slot(graph, hash);

    if (hash != 0 && *slot == 0) {
        *slot = number;
        return number * 2;
    }
    uint32_t other = hash == 0 ? 0 : *slot;
    cmb_bit candidate = other * 2 + ((facts[other].signature[0] ^ facts[number].signature[0]) & 1);

    return proved_equal(graph, number * 2, candidate) ? candidate : number * 2;
}

cmb_whereabouts cmb_gates_whereabouts(const cmb_gates *graph, cmb_bit bit)
{
    return graph->facts.items[bit >> 1].whereabouts;
}

static cmb_whereabouts locate(const cmb_gates *graph, const cmb_gate *gate)
{
    if (!cmb_gate_is_binary(gate))
        return (cmb_whereabouts){gate->dx, gate->dy};
    cmb_whereabouts a = cmb_gates_whereabouts(graph, gate->a), b = cmb_gates_whereabouts(graph, gate->b);

    return (cmb_whereabouts){a.dx == b.dx ? a.dx : CMB_SCATTERED, a.dy == b.dy ? a.dy : CMB_SCATTERED};
}

static cmb_bit add_gate(cmb_gates *graph, cmb_gate gate)
{
    uint32_t number = (uint32_t)graph->gates.count;
    cmb_gate_facts facts = {.whereabouts = locate(graph, &gate)};

    if (number >= graph->most_gates) {
        graph->overflowed = true;
        return CMB_FALSE;
    }
    if (number * (size_t)2 >= graph->by_shape.size)
        resize_tables(graph, graph->by_shape.size * 4);
    uint32_t *slot = shape_slot(graph, &gate);

    if (*slot != 0)
        return graph->facts.items[*slot].same_as;
    for (int i = 0; i < CMB_SIGNATURE_WORDS; i++) {
        facts.signature[i] = cmb_gate_is_binary(&gate)
                                 ? apply(&gate, graph->facts.items[gate.a >> 1].signature[i],
                                         graph->facts.items[gate.b >> 1].signature[i])
                                 : cmb_hash_mix((uint64_t)number * CMB_SIGNATURE_WORDS + i);
    }
    CMB_PUSH(graph->gates, gate);
    CMB_PUSH(graph->facts, facts);
    *slot = number;
    return graph->facts.items[number].same_as = find_equivalent(graph, number);
}

void cmb_gates_init(cmb_gates *graph, size_t most_gates)
{
    *graph = (cmb_gates){.most_gates = most_gates};
    CMB_PUSH(graph->gates, (cmb_gate){.kind = CMB_GATE_FALSE});
    CMB_PUSH(graph->facts, (cmb_gate_facts){0});
    resize_tables(graph, 1024);
}

void cmb_gates_free(cmb_gates *graph)
{
    free(graph->gates.items);
    free(graph->facts.items);
    free(graph->by_shape.slots);
    free(graph->by_signature.slots);
    free(graph->calls.items);
    cmb_index_free(&graph->call_index);
    cmb_arena_free(&graph->arena);
}

cmb_bit cmb_gates_input(cmb_gates *graph, uint32_t plane, int dx, int dy)
{
    return add_gate(graph, (cmb_gate){CMB_GATE_INPUT, plane, 0, (int16_t)dx, (int16_t)dy});
}

cmb_bit cmb_gates_and(cmb_gates *graph, cmb_bit a, cmb_bit b)
{
    cmb_bit low = CMB_MIN(a, b), high = CMB_MAX(a, b);

    if (low == CMB_FALSE || low == cmb_not(high))
        return CMB_FALSE;
    if (low == CMB_TRUE || low == high)
        return high;
    return add_gate(graph, (cmb_gate){CMB_GATE_AND, low, high, 0, 0});
}

cmb_bit cmb_gates_xor(cmb_gates *graph, cmb_bit a, cmb_bit b)
{
    cmb_bit low = CMB_MIN(a, b) & ~1u, high = CMB_MAX(a, b) & ~1u, inverted = (a ^ b) & 1;

    if (low == high)
        return inverted;
    if (low == CMB_FALSE)
        return high ^ inverted;
    return add_gate(graph, (cmb_gate){CMB_GATE_XOR, low, high, 0, 0}) ^ inverted;
}

cmb_bit cmb_gates_select(cmb_gates *graph, cmb_bit condition, cmb_bit then, cmb_bit otherwise)
{
    if (then == otherwise)
        return then;
    if (then == cmb_not(otherwise))
        return cmb_gates_xor(graph, condition, otherwise);
    if (then == CMB_TRUE)
        return cmb_gates_or(graph, condition, otherwise);
    if (otherwise == CMB_TRUE)
        return cmb_gates_or(graph, cmb_not(condition), then);
    cmb_bit when_set = cmb_gates_and(graph, condition, then);

    return cmb_gates_or(graph, when_set, cmb_gates_and(graph, cmb_not(condition), otherwise));
}

cmb_word cmb_gates_call(cmb_gates *graph, const cmb_lane_call *call)
{
    uint32_t number = cmb_index_add(&graph->call_index, call, sizeof *call);
    cmb_word result = {call->result_origin, call->result_count, {0}};

    if (number == graph->calls.count)
        CMB_PUSH(graph->calls, *call);
    for (uint32_t i = 0; i < result.count; i++)
        result.bits[i] = add_gate(graph, (cmb_gate){CMB_GATE_RESULT, number, i, 0, 0});
    return result;
}
