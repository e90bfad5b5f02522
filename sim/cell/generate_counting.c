/* Cells that count their neighbours: Life-like rules, Generations and WireWorld. */
#include "cell/generator.h"

/* A connector takes a red and a green wire, so one combinator serves two neighbours whose wires differ in
 * colour. Colours form a checkerboard, or for von Neumann's neighbourhood, stripes along the rows. */
typedef struct neighbor_pair {
    const char *name, *first, *second;
} neighbor_pair;

static const neighbor_pair neighbor_pairs[][5] = {
    [CMB_MOORE] = {{"north", "n", "ne"}, {"west", "w", "nw"}, {"south", "s", "sw"}, {"east", "e", "se"}},
    [CMB_VON_NEUMANN] = {{"north-east", "n", "e"}, {"south-west", "s", "w"}},
    [CMB_HEXAGONAL] = {{"north", "n", NULL}, {"west", "w", "nw"}, {"south", "s", NULL}, {"east", "e", "se"}},
};

static const char *ports_of(cmb_generator *g, const neighbor_pair *pair, const char *wire)
{
    return pair->second ? cmb_gen_string(g, "%s@%s, %s@%s", wire, pair->first, wire, pair->second)
                        : cmb_gen_string(g, "%s@%s", wire, pair->first);
}

/* Each pair of neighbours is told on its count wires. */
static void add_tellers(cmb_generator *g, const char *condition, const char *in)
{
    for (const neighbor_pair *pair = neighbor_pairs[g->rule->neighborhood]; pair->name; pair++)
        cmb_gen_unit(g, pair->name, cmb_gen_string(g, "%s -> B = 1", condition), in,
                     ports_of(g, pair, "count"));
}

static cmb_number_set counts(const cmb_rule *rule, uint64_t members)
{
    return (cmb_number_set){'B', members, rule->neighbor_count};
}

/* The lamp, the state and the start of the hold form. */
static void begin_hold(cmb_generator *g)
{
    cmb_gen_state(g);
    cmb_gen_line(
        g, "\n  # To pin the cell, the units that drive its state are made to ignore their inputs.\n  hold");
}

static void hold_off(cmb_generator *g, const char *name)
{
    cmb_gen_line(g, "    %s: A != A -> A = 1", name);
}

/* When the next state is 1. */
static const char *lives_condition(cmb_generator *g)
{
    const cmb_rule *rule = g->rule;

    if (rule->family == CMB_WIREWORLD)
        return "A == 3 and B >= 1 and B <= 2";
    uint32_t either_way = rule->states == 2 ? rule->birth & rule->survival : 0;
    const char *condition = cmb_gen_or_member(g, NULL, NULL, counts(rule, either_way));

    condition = cmb_gen_or_member(g, condition, "A == 0", counts(rule, rule->birth & ~either_way));
    condition = cmb_gen_or_member(g, condition, "A == 1", counts(rule, rule->survival & ~either_way));
    return condition ? condition : "A != A";
}

static void add_aging_2_0(cmb_generator *g)
{
    const cmb_rule *rule = g->rule;
    const char *dying = rule->states > 3 ? cmb_gen_string(g, "A > 1 and A < %d", rule->states - 1) : NULL;
    const char *ages = cmb_gen_or_member(g, dying, "A == 1", counts(rule, ~rule->survival));

    cmb_gen_unit(g, "ages", cmb_gen_string(g, "%s -> A, A = 1", ages ? ages : "A != A"), "count, state",
                 "state");
}

void cmb_gen_counting_cell_2_0(cmb_generator *g)
{
    const cmb_rule *rule = g->rule;
    bool wireworld = rule->family == CMB_WIREWORLD;
    const char *lives = lives_condition(g), *own = wireworld ? "head" : "lives";
    const char *how =
        "# A on the state wire is the cell's state, and B on the count wire is how many of its\n"
        "# neighbours are in state 1. A decider works out whether the cell will be in state 1 next.\n"
        "# It can drive only two wires, so copies of it tell the neighbours in the same tick.";

    if (wireworld)
        how = cmb_gen_string(g, "%s\n# State 1 is an electron's head, 2 its tail and 3 copper.", how);
    else if (rule->states > 2)
        how = cmb_gen_string(g, "%s\n# A cell that does not survive counts up from 2, then drops to 0.", how);
    cmb_gen_begin(g, how, 1);
    cmb_gen_line(g, "  wire state, count\n");
    cmb_gen_unit(g, own, cmb_gen_string(g, "%s -> A = 1", lives), "count, state", "state");
    add_tellers(g, lives, "count, state");
    if (wireworld) {
        cmb_gen_unit(g, "tail", "A == 1 -> A = 2", "state", "state");
        cmb_gen_unit(g, "copper", "A == 2 or A == 3 and B == 0 or A == 3 and B > 2 -> A = 3", "count, state",
                     "state");
    } else if (rule->states > 2) {
        add_aging_2_0(g);
    }
    begin_hold(g);
    cmb_gen_line(g, "    %s: A == A -> A = %s", own, rule->states == 2 ? "alive" : "stage");
    for (const neighbor_pair *pair = neighbor_pairs[rule->neighborhood]; pair->name; pair++)
        cmb_gen_line(g, "    %s: A == A -> B = %s", pair->name, rule->states == 2 ? "alive" : "(stage == 1)");
    if (rule->states > 2)
        hold_off(g, wireworld ? "tail" : "ages");
    if (wireworld)
        hold_off(g, "copper");
    cmb_gen_line(g, "  end");
}

/* With the cell's own state times this added to its count, one number tells both. */
static int own_weight(const cmb_rule *rule)
{
    return rule->neighbor_count + 1;
}

static void add_own_state(cmb_generator *g)
{
    cmb_gen_unit(g, "self", cmb_gen_string(g, "A * %d -> B", own_weight(g->rule)), "state", "count");
}

static const char *describe_total(cmb_generator *g, const char *rest)
{
    return cmb_gen_string(
        g,
        "# A on the state wire is the cell's state. B on the count wire is %d times that, plus the\n"
        "# number of neighbours that are in state 1.\n%s",
        own_weight(g->rule), rest);
}

/* However many totals raise the state, a list of them takes three units. */
static void add_raisers(cmb_generator *g, cmb_number_set totals)
{
    enum { BY_LIST = 3 };
    int deciders = cmb_gen_member_deciders(g, totals, (cmb_generated_unit){"up", "A = 1", "count", "next"});
    const char *list = "constant";
    char signal = 'C';

    if (deciders <= BY_LIST || g->era == CMB_ERA_0_12 || totals.members & 1)
        return;
    g->units.count -= (size_t)deciders;
    for (int total = 1; total < totals.highest; total++) {
        if (totals.members >> total & 1) {
            list = cmb_gen_string(g, "%s%s %c = %d", list, signal == 'C' ? "" : ",", signal, total);
            signal++;
        }
    }
    cmb_gen_unit(g, "list", list, NULL, "count");
    cmb_gen_unit(g, "listed", "anything == B -> A = 1", "count", "next");
    cmb_gen_unit(g, "dying", cmb_gen_string(g, "B >= %d -> A = 1", totals.highest), "count", "next");
}

static void old_generations(cmb_generator *g)
{
    const cmb_rule *rule = g->rule;
    int weight = own_weight(rule);
    uint64_t deaths = ~rule->survival & ((1u << weight) - 1), dying = (uint64_t)1 << 2 * weight;

    cmb_gen_begin(
        g,
        describe_total(g, "# The state goes up by one at a birth, at a death and at every step after a\n"
                          "# death, and wraps around to 0."),
        3);
    cmb_gen_line(g, "  wire state, count, next\n");
    add_tellers(g, "A == 1", "state");
    add_own_state(g);
    cmb_gen_unit(g, "same", cmb_gen_string(g, "B / %d -> A", weight), "count", "next");
    add_raisers(g, (cmb_number_set){'B', rule->birth | deaths << weight | dying, 2 * weight});
    cmb_gen_unit(g, "wrap",
                 cmb_gen_string(g, "A %c %d -> A", g->era == CMB_ERA_0_12 ? '<' : '%', rule->states), "next",
                 "state");
}

static void old_wireworld(cmb_generator *g)
{
    cmb_gen_begin(
        g,
        describe_total(g,
                       "# An electron's head (1) becomes its tail (2), and that becomes copper (3). Copper\n"
                       "# with one or two heads beside it loses 2, which makes it a head. A decider that\n"
                       "# drives both of the last unit's wires counts twice."),
        3);
    cmb_gen_line(g, "  wire state, count, next, again\n");
    add_tellers(g, "A == 1", "state");
    add_own_state(g);
    cmb_gen_unit(g, "tail", "B > 8 -> A = 1", "count", "next, again");
    cmb_gen_unit(g, "copper", "B > 17 -> A = 1", "count", "next");
    cmb_gen_unit(g, "one", "B == 28 -> C = 1", "count", "next, again");
    cmb_gen_unit(g, "two", "B == 29 -> C = 1", "count", "next, again");
    cmb_gen_unit(g, "fire", "A - C -> A", "next, again", "state");
}

/* Rules of two states are left to the search; see design/design.h. */
void cmb_gen_old_counting_cell(cmb_generator *g)
{
    (g->rule->family == CMB_WIREWORLD ? old_wireworld : old_generations)(g);
    cmb_gen_state(g);
}
