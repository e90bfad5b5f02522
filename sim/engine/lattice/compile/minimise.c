/* Resubstitution. Each gate is seen as a function of a few gates below it. If one or two new gates can make
 * that function out of what is there anyway, and more than that would then go unused, it is replaced. */
#include "engine/lattice/compile/program.h"

enum {
    MOST_LEAVES = 8,
    TRUTH_WORDS = 4,
    MOST_INNER = 24,
    MOST_DIVISORS = 32,
    NEARBY_GATES = 200,
    MOST_PASSES = 4
};

typedef struct truth {
    uint64_t words[TRUTH_WORDS];
} truth;

typedef struct gate_use {
    uint32_t readers;
    cmb_bit replacement; /* itself, until it is replaced */
    uint32_t visit;      /* the latest window that it was in */
    bool leaf, known, offered;
    truth truth; /* in terms of the window's leaves, if `known` */
} gate_use;

/* A bit that a replacement may be made of. */
typedef struct divisor {
    cmb_bit bit;
    truth truth;
} divisor;

/* `a` and `b`, or `a` xor `b`, perhaps inverted. */
typedef struct recipe {
    cmb_gate_kind kind;
    cmb_bit a, b;
    bool inverted;
} recipe;

typedef struct minimiser {
    cmb_gates *graph;
    CMB_LIST(gate_use) uses; /* by gate */
    uint32_t visit;
    uint32_t leaves[MOST_LEAVES + 1], inner[MOST_INNER + 1];
    size_t leaf_count, inner_count;
    divisor divisors[MOST_DIVISORS];
    size_t divisor_count;
} minimiser;

static const truth everywhere = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};

static truth flipped(truth t, uint32_t bit)
{
    for (int i = 0; i < TRUTH_WORDS; i++)
        t.words[i] ^= cmb_spread(bit);
    return t;
}

static truth combined(cmb_gate_kind kind, truth a, truth b)
{
    for (int i = 0; i < TRUTH_WORDS; i++)
        a.words[i] = kind == CMB_GATE_AND ? a.words[i] & b.words[i] : a.words[i] ^ b.words[i];
    return a;
}

static bool agree(truth a, truth b, truth where)
{
    for (int i = 0; i < TRUTH_WORDS; i++) {
        if ((a.words[i] ^ b.words[i]) & where.words[i])
            return false;
    }
    return true;
}

static cmb_bit resolved(const minimiser *m, cmb_bit bit)
{
    while (m->uses.items[bit >> 1].replacement >> 1 != bit >> 1)
        bit = m->uses.items[bit >> 1].replacement ^ (bit & 1);
    return bit;
}

static const cmb_gate *gate_at(const minimiser *m, uint32_t number)
{
    cmb_gate *gate = &m->graph->gates.items[number];

    if (cmb_gate_is_binary(gate)) {
        gate->a = resolved(m, gate->a);
        gate->b = resolved(m, gate->b);
    }
    return gate;
}

static bool in_window(const minimiser *m, cmb_bit bit)
{
    return m->uses.items[bit >> 1].visit == m->visit;
}

static void enter(minimiser *m, uint32_t number, bool leaf)
{
    gate_use *use = &m->uses.items[number];

    *use =
        (gate_use){.readers = use->readers, .replacement = use->replacement, .visit = m->visit, .leaf = leaf};
}

static void expand(minimiser *m, size_t leaf)
{
    uint32_t number = m->leaves[leaf];
    const cmb_gate *gate = gate_at(m, number);
    cmb_bit operands[] = {gate->a, gate->b};

    m->leaves[leaf] = m->leaves[--m->leaf_count];
    m->inner[m->inner_count++] = number;
    m->uses.items[number].leaf = false;
    for (size_t i = 0; i < CMB_COUNT(operands); i++) {
        if (!in_window(m, operands[i])) {
            enter(m, operands[i] >> 1, true);
            m->leaves[m->leaf_count++] = operands[i] >> 1;
        }
    }
}

/* Grows downwards wherever that adds the fewest leaves, so that paths which part and meet again are in it. */
static void open_window(minimiser *m, uint32_t root)
{
    m->visit++;
    m->leaves[0] = root;
    m->leaf_count = 1;
    m->inner_count = 0;
    enter(m, root, true);
    while (m->inner_count < MOST_INNER) {
        size_t best = 0, fewest = 3;

        for (size_t i = 0; i < m->leaf_count; i++) {
            const cmb_gate *gate = gate_at(m, m->leaves[i]);
            size_t added = cmb_gate_is_binary(gate) ? !in_window(m, gate->a) + !in_window(m, gate->b) : 3;

            if (added < fewest || (added == fewest && m->leaves[i] > m->leaves[best])) {
                best = i;
                fewest = added;
            }
        }
        if (fewest == 3 || m->leaf_count + fewest - 1 > MOST_LEAVES)
            break;
        expand(m, best);
    }
    for (size_t i = 0; i < m->leaf_count; i++) {
        gate_use *use = &m->uses.items[m->leaves[i]];

        use->known = true;
        for (size_t word = 0; word < TRUTH_WORDS; word++)
            use->truth.words[word] = m->leaves[i] == 0 ? 0 : cmb_variable_truth(i, word);
    }
}

static truth truth_of(minimiser *m, cmb_bit bit)
{
    gate_use *use = &m->uses.items[bit >> 1];

    if (!use->known) {
        const cmb_gate *gate = gate_at(m, bit >> 1);
        truth a = truth_of(m, gate->a);

        use->truth = combined(gate->kind, a, truth_of(m, gate->b));
        use->known = true;
    }
    return flipped(use->truth, bit);
}

/* Withdraws a gate's reading of its operands, or restores it, down to the window's leaves. Returns how many
 * gates that puts out of use, or back in. */
static size_t change_readers(minimiser *m, uint32_t number, int change)
{
    const cmb_gate *gate = gate_at(m, number);
    cmb_bit operands[] = {gate->a, gate->b};
    size_t count = 1;

    for (size_t i = 0; i < CMB_COUNT(operands); i++) {
        gate_use *use = &m->uses.items[operands[i] >> 1];

        use->readers += (uint32_t)change;
        if (use->readers == (change > 0) && !use->leaf)
            count += change_readers(m, operands[i] >> 1, change);
    }
    return count;
}

static void offer(minimiser *m, uint32_t number)
{
    if (m->divisor_count < MOST_DIVISORS) {
        m->divisors[m->divisor_count++] = (divisor){number * 2, truth_of(m, number * 2)};
        m->uses.items[number].offered = true;
    }
}

static bool is_offered(const minimiser *m, cmb_bit bit)
{
    return in_window(m, bit) && m->uses.items[bit >> 1].offered;
}

/* All are made from the leaves without the root, so using one cannot close a loop. */
static void collect_divisors(minimiser *m, uint32_t root)
{
    uint32_t end = (uint32_t)CMB_MIN(m->uses.count, (size_t)root + NEARBY_GATES);

    m->divisor_count = 0;
    for (size_t i = 0; i < m->leaf_count; i++)
        offer(m, m->leaves[i]);
    for (size_t i = m->inner_count; i-- > 1;) {
        if (m->uses.items[m->inner[i]].readers > 0)
            offer(m, m->inner[i]);
    }
    for (uint32_t number = root > NEARBY_GATES ? root - NEARBY_GATES : 0; number < end; number++) {
        if (m->uses.items[number].readers == 0 || in_window(m, number * 2))
            continue;
        const cmb_gate *gate = gate_at(m, number);

        if (cmb_gate_is_binary(gate) && is_offered(m, gate->a) && is_offered(m, gate->b)) {
            enter(m, number, false);
            offer(m, number);
        }
    }
}

/* Lists the divisors, either way up, that are true wherever `needed` is. */
static size_t covering(const minimiser *m, truth needed, divisor *found)
{
    size_t count = 0;

    for (size_t i = 0; i < 2 * m->divisor_count; i++) {
        divisor candidate = {m->divisors[i / 2].bit + (i & 1), flipped(m->divisors[i / 2].truth, i & 1)};

        if (agree(candidate.truth, needed, needed))
            found[count++] = candidate;
    }
    return count;
}

/* Looks for one gate that gives `target` wherever `care` is true. */
static bool find_gate(const minimiser *m, truth target, truth care, recipe *found)
{
    divisor factors[2 * MOST_DIVISORS];

    for (uint32_t inverted = 0; inverted < 2; inverted++) {
        truth wanted = flipped(target, inverted);
        size_t count = covering(m, combined(CMB_GATE_AND, wanted, care), factors);

        for (const divisor *a = factors; a < factors + count; a++) {
            for (const divisor *b = factors; b < a; b++) {
                *found = (recipe){CMB_GATE_AND, a->bit, b->bit, inverted};
                if (agree(combined(CMB_GATE_AND, a->truth, b->truth), wanted, care))
                    return true;
            }
        }
        for (const divisor *a = m->divisors; a < m->divisors + m->divisor_count; a++) {
            truth rest = combined(CMB_GATE_XOR, wanted, a->truth);

            for (const divisor *b = m->divisors; b < a; b++) {
                if (agree(b->truth, rest, care)) {
                    *found = (recipe){CMB_GATE_XOR, a->bit, b->bit, inverted};
                    return true;
                }
            }
        }
    }
    return false;
}

static cmb_bit make(minimiser *m, recipe made)
{
    cmb_bit bit = (cmb_bit)m->uses.count * 2;

    CMB_PUSH(m->graph->gates, (cmb_gate){made.kind, made.a, made.b, 0, 0});
    CMB_PUSH(m->uses, (gate_use){.replacement = bit});
    m->uses.items[made.a >> 1].readers++;
    m->uses.items[made.b >> 1].readers++;
    return bit ^ made.inverted;
}

static cmb_bit make_from_two_gates(minimiser *m, truth target)
{
    divisor factors[2 * MOST_DIVISORS];
    recipe inner;

    for (uint32_t inverted = 0; inverted < 2; inverted++) {
        truth wanted = flipped(target, inverted);

        for (size_t i = covering(m, wanted, factors); i-- > 0;) {
            if (find_gate(m, wanted, factors[i].truth, &inner))
                return make(m, (recipe){CMB_GATE_AND, factors[i].bit, make(m, inner), inverted});
        }
    }
    for (const divisor *outer = m->divisors; outer < m->divisors + m->divisor_count; outer++) {
        if (find_gate(m, combined(CMB_GATE_XOR, target, outer->truth), everywhere, &inner))
            return make(m, (recipe){CMB_GATE_XOR, outer->bit, make(m, inner), false});
    }
    return CMB_NONE;
}

/* CMB_NONE unless it can be done in fewer than `budget` new gates. */
static cmb_bit make_replacement(minimiser *m, truth target, size_t budget)
{
    recipe single;

    for (uint32_t inverted = 0; inverted < 2; inverted++) {
        if (agree(flipped(target, inverted), everywhere, everywhere))
            return CMB_TRUE ^ inverted;
        for (const divisor *same = m->divisors; same < m->divisors + m->divisor_count; same++) {
            if (agree(flipped(target, inverted), same->truth, everywhere))
                return same->bit ^ inverted;
        }
    }
    if (budget > 1 && find_gate(m, target, everywhere, &single))
        return make(m, single);
    return budget > 2 ? make_from_two_gates(m, target) : CMB_NONE;
}

static bool improve(minimiser *m, uint32_t root)
{
    open_window(m, root);
    truth target = truth_of(m, root * 2);
    size_t freed = change_readers(m, root, -1);

    collect_divisors(m, root);
    cmb_bit replacement = make_replacement(m, target, freed);

    if (replacement == CMB_NONE) {
        change_readers(m, root, 1);
        return false;
    }
    m->uses.items[replacement >> 1].readers += m->uses.items[root].readers;
    m->uses.items[root] = (gate_use){.replacement = replacement};
    return true;
}

typedef CMB_LIST(uint32_t) gate_list;

static void add_reader(minimiser *m, cmb_bit *bit, gate_list *unvisited)
{
    *bit = resolved(m, *bit);
    if (m->uses.items[*bit >> 1].readers++ == 0)
        CMB_PUSH(*unvisited, *bit >> 1);
}

/* Also brings every operand that matters up to date with the replacements. */
static void count_readers(minimiser *m, cmb_store_bit *stores, size_t count)
{
    gate_list unvisited = {0};

    CMB_EACH (gate_use, use, m->uses)
        use->readers = 0;
    for (size_t i = 0; i < count; i++)
        add_reader(m, &stores[i].bit, &unvisited);
    CMB_EACH (cmb_lane_call, call, m->graph->calls) {
        for (cmb_word *word = call->operands; word < call->operands + 2; word++) {
            for (uint32_t i = 0; i < word->count; i++)
                add_reader(m, &word->bits[i], &unvisited);
        }
    }
    while (unvisited.count > 0) {
        cmb_gate *gate = &m->graph->gates.items[unvisited.items[--unvisited.count]];

        if (cmb_gate_is_binary(gate)) {
            add_reader(m, &gate->a, &unvisited);
            add_reader(m, &gate->b, &unvisited);
        }
    }
    free(unvisited.items);
}

void cmb_gates_minimise(cmb_gates *graph, cmb_store_bit *stores, size_t count)
{
    minimiser m = {.graph = graph};
    bool improved = true;

    while (m.uses.count < graph->gates.count) {
        cmb_bit itself = (cmb_bit)m.uses.count * 2;

        CMB_PUSH(m.uses, (gate_use){.replacement = itself});
    }
    count_readers(&m, stores, count);
    for (int pass = 0; pass < MOST_PASSES && improved; pass++) {
        improved = false;
        for (uint32_t number = 0; number < m.uses.count; number++) {
            if (m.uses.items[number].readers > 0 && cmb_gate_is_binary(&graph->gates.items[number]))
                improved |= improve(&m, number);
        }
        count_readers(&m, stores, count);
    }
    free(m.uses.items);
}
