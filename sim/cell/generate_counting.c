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

/* Each pair of neighbours is read from its state wires. */
static void add_adders(cmb_generator *g)
{
    for (const neighbor_pair *pair = neighbor_pairs[g->rule->neighborhood]; pair->name; pair++)
        cmb_gen_unit(g, pair->name, "A + 0 -> B", ports_of(g, pair, "state"), "count");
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

static void hold_numbered_off(cmb_generator *g, const char *name, int first, int last)
{
    for (int i = first; i <= last; i++)
        hold_off(g, cmb_gen_string(g, "%s%d", name, i));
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

/* The values of that number that give a live cell. */
static cmb_number_set living_totals(const cmb_rule *rule)
{
    return (cmb_number_set){'B', rule->birth | rule->survival << own_weight(rule), 2 * own_weight(rule) - 1};
}

/* A 1.1 decider has no constant to set, so its condition is made always or never true. */
static void hold_decider(cmb_generator *g, const char *name)
{
    cmb_gen_line(g, "    if alive\n      %s: A == A -> A = 1\n    else\n      %s: A != A -> A = 1\n    end",
                 name, name);
}

/* DaveMcW's shape. The state is read a tick later than the count, which is harmless only if whatever count
 * gives birth also keeps a cell alive. */
static void life_like_by_count(cmb_generator *g)
{
    const cmb_rule *rule = g->rule;

    cmb_gen_begin(
        g,
        "# After DaveMcW's Life cell. A on the state wire is 1 while the cell lives, and the adders put\n"
        "# the number of live neighbours on the count wire as B. Some counts always give a live cell,\n"
        "# and some leave the cell as it is.",
        2);
    cmb_gen_line(g, "  wire state, count\n");
    add_adders(g);
    int born = cmb_gen_member_deciders(g, counts(rule, rule->birth),
                                       (cmb_generated_unit){"born", "A = 1", "count", "state"});
    int stay = cmb_gen_member_deciders(g, counts(rule, rule->survival & ~rule->birth),
                                       (cmb_generated_unit){"stay", "A", "count, state", "state"});

    begin_hold(g);
    hold_decider(g, born ? "born1" : "stay1");
    hold_numbered_off(g, "born", 2, born);
    hold_numbered_off(g, "stay", born ? 1 : 2, stay);
}

static const char *describe_total(cmb_generator *g, const char *rest)
{
    return cmb_gen_string(
        g,
        "# A on the state wire is the cell's state. B on the count wire is %d times that, plus the\n"
        "# number of neighbours that are in state 1.\n%s",
        own_weight(g->rule), rest);
}

static void life_like_by_total(cmb_generator *g)
{
    cmb_gen_begin(g, describe_total(g, "# The deciders pick out the totals that give a live cell."), 2);
    cmb_gen_line(g, "  wire state, count\n");
    add_adders(g);
    add_own_state(g);
    int lives = cmb_gen_member_deciders(g, living_totals(g->rule),
                                        (cmb_generated_unit){"lives", "A = 1", "count", "state"});

    if (lives == 0)
        cmb_gen_unit(g, "lives1", "B < 0 -> A = 1", "count", "state");
    begin_hold(g);
    hold_decider(g, "lives1");
    hold_numbered_off(g, "lives", 2, lives);
}

static void life_like_by_table(cmb_generator *g)
{
    cmb_gen_begin(g, describe_total(g, "# The rule is a table of bits, and bit number B is the next state."),
                  3);
    cmb_gen_line(g, "  wire state, count, shifted\n");
    add_adders(g);
    add_own_state(g);
    cmb_gen_unit(g, "table", cmb_gen_string(g, "0x%X >> B -> C", (unsigned)living_totals(g->rule).members),
                 "count", "shifted");
    cmb_gen_unit(g, "lives", "C AND 1 -> A", "shifted", "state");
    begin_hold(g);
    cmb_gen_line(g, "    lives: alive + 0 -> A");
}

/* Takes the design with the fewest combinators, and of those the quickest. */
static void life_like_1_1(cmb_generator *g)
{
    enum { BY_TABLE = 3 };
    const cmb_rule *rule = g->rule;
    int by_total = 1 + cmb_gen_count_member_deciders(living_totals(rule));
    int by_count = cmb_gen_count_member_deciders(counts(rule, rule->birth)) +
                   cmb_gen_count_member_deciders(counts(rule, rule->survival & ~rule->birth));

    if (!(rule->birth & ~rule->survival) && by_count > 0 && by_count <= CMB_MIN(by_total, BY_TABLE))
        life_like_by_count(g);
    else if (by_total <= BY_TABLE)
        life_like_by_total(g);
    else
        life_like_by_table(g);
}

static void generations_1_1(cmb_generator *g)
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
    cmb_gen_member_deciders(g, (cmb_number_set){'B', rule->birth | deaths << weight | dying, 2 * weight},
                            (cmb_generated_unit){"up", "A = 1", "count", "next"});
    cmb_gen_unit(g, "wrap", cmb_gen_string(g, "A %% %d -> A", rule->states), "next", "state");
    begin_hold(g);
    cmb_gen_line(g, "    wrap: stage + 0 -> A");
}

static void wireworld_1_1(cmb_generator *g)
{
    cmb_gen_begin(
        g,
        describe_total(g,
                       "# An electron's head (1) becomes its tail (2), and that becomes copper (3). Copper\n"
                       "# with one or two heads beside it is halved, which makes it a head."),
        3);
    cmb_gen_line(g, "  wire state, count, next\n");
    add_tellers(g, "A == 1", "state");
    add_own_state(g);
    cmb_gen_unit(g, "used", "B >= 9 -> A = 1", "count", "next");
    cmb_gen_unit(g, "tail", "B >= 9 -> A = 1", "count", "next");
    cmb_gen_unit(g, "copper", "B >= 18 -> A = 1", "count", "next");
    cmb_gen_unit(g, "one", "B == 28 -> C = 1", "count", "next");
    cmb_gen_unit(g, "two", "B == 29 -> C = 1", "count", "next");
    cmb_gen_unit(g, "fire", "A >> C -> A", "next", "state");
    begin_hold(g);
    cmb_gen_line(g, "    fire: stage + 0 -> A");
}

void cmb_gen_counting_cell_1_1(cmb_generator *g)
{
    if (g->rule->family == CMB_WIREWORLD)
        wireworld_1_1(g);
    else if (g->rule->states > 2)
        generations_1_1(g);
    else
        life_like_1_1(g);
}
