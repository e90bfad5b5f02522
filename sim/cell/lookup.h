/* The plan of a cell that looks its next state up, which suits any rule. It walks the rule's decision tree in
 * stages. Each reads some cells and the place that the stage before reached, and gives the next place as a
 * number. The last gives the next state, or what the state gains. */
#ifndef CMB_CELL_LOOKUP_H
#define CMB_CELL_LOOKUP_H

#include "cell/generator.h"

enum {
    CMB_COMBINATOR_COST = 400, /* in conditions of a decider, which is how costs are counted */
    CMB_LOOKUP_LEVELS = 1 + CMB_LIMIT_LUA_NEIGHBORS,
    CMB_SLOTS_1_1 = 20,    /* of a constant combinator */
    CMB_BANK_ENTRIES = 220 /* each needs a signal of its own */
};

/* For each pair of a stage's cells. Z is the place. */
#define CMB_LOOKUP_SIGNALS "ABCDEFGHIJKLMNOPQRSTUVWXY"

typedef struct cmb_lookup_stage {
    const int *levels; /* those of its cells */
    int cell_count;
    int places; /* at which it may start */

    /* 2.0: a decider for each binary digit of the result, which puts `weight` on the wire. */
    CMB_LIST(struct cmb_lookup_digit {
        int weight;
        const char *conditions;
    })
    digits;

    /* 1.1: the key is the place and the cells as one mixed-radix number. An entry is its key shifted up by
     * `result_bits`, XOR its result. Positive and negative results are kept apart, and 0 needs no entry. */
    int result_bits;
    CMB_LIST(int32_t) entries[2];
} cmb_lookup_stage;

typedef struct cmb_lookup {
    bool as_change;
    int only_state; /* 1.1: neighbours count only as being in this state or not; or CMB_MAX_STATES */
    int levels[CMB_LOOKUP_LEVELS], level_count; /* those that matter */
    cmb_lookup_stage stages[CMB_LOOKUP_LEVELS];
    int stage_count;
    bool is_direct; /* 2.0: copies of the one decider tell the neighbours */
    size_t cost;
} cmb_lookup;

/* The cheapest that was found, whose strings belong to the generator. NULL if all cost more than `most`. */
cmb_lookup *cmb_lookup_plan(cmb_generator *g, size_t most);
void cmb_lookup_free(cmb_lookup *plan);

static inline bool cmb_lookup_sieves(const cmb_lookup *plan)
{
    return plan->only_state < CMB_MAX_STATES;
}

/* How many values the cell of that level has in a key. */
static inline int cmb_lookup_radix(const cmb_lookup *plan, int level, int states)
{
    return level > 0 && cmb_lookup_sieves(plan) ? 2 : states;
}

#endif
