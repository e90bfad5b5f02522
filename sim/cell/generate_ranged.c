/* Cells for Larger than Life. */
#include "cell/sum.h"

static bool lives(const cmb_rule *rule, int state, int count)
{
    return count >= state && count - state <= rule->neighbor_count && rule->lives[state][count - state];
}

/* The conditions, or else "A is the state, and the count is one that gives `wanted`". */
static const char *or_counts(cmb_generator *g, const char *conditions, int state, bool wanted)
{
    int last = g->rule->neighbor_count + state;

    for (int first = state, end = first; first <= last; first = ++end) {
        if (lives(g->rule, state, first) != wanted)
            continue;
        while (end < last && lives(g->rule, state, end + 1) == wanted)
            end++;
        conditions =
            cmb_gen_string(g, "%s%sA == %d%s%s", conditions ? conditions : "", conditions ? " or " : "",
                           state, first > state ? cmb_gen_string(g, " and B >= %d", first) : "",
                           end < last ? cmb_gen_string(g, " and B <= %d", end) : "");
    }
    return conditions;
}

static void decide_2_0(cmb_generator *g, const char *own)
{
    int states = g->rule->states;
    const char *in = cmb_gen_string(g, "count, %s", own),
               *born = or_counts(g, or_counts(g, NULL, 0, true), 1, true);
    const char *ages =
        or_counts(g, states > 3 ? cmb_gen_string(g, "A > 1 and A < %d", states - 1) : NULL, 1, false);

    cmb_gen_unit(g, "lives", cmb_gen_string(g, "%s -> A = 1", born ? born : "A != A"), in, "state");
    if (states > 2 && ages)
        cmb_gen_unit(g, "ages", cmb_gen_string(g, "%s -> A, A = 1", ages), in, "state");
}

/* With two states, whether the cell lives. With more, whether its state goes up by one. */
static bool is_set(const cmb_rule *rule, int total, int weight)
{
    int state = total / weight;

    return state > 1 || lives(rule, state, total % weight) != (state == 1 && rule->states > 2);
}

/* A 1.1 decider has one comparison, so each end of a range of totals gets one. */
static void decide_1_1(cmb_generator *g, const char *own)
{
    const cmb_rule *rule = g->rule;
    int weight = rule->neighbor_count + 2, end = rule->states > 2 ? 2 * weight + 1 : 2 * weight;
    int extra = is_set(rule, 0, weight);
    bool has_remainder = g->era != CMB_ERA_0_12;

    cmb_gen_line(g, "  wire next");
    cmb_gen_unit(g, "self", cmb_gen_string(g, "A * %d -> B", weight), own, "count");
    for (int total = 1, was_set = extra; total < end; total++) {
        /* A dead cell cannot count itself, and a live one must. */
        if (total == weight - 1 || total == weight || is_set(rule, total, weight) == was_set)
            continue;
        bool falls = was_set && (rule->states > 2 || !has_remainder);

        cmb_gen_unit(g, NULL, cmb_gen_string(g, "B %s %d -> A = 1", falls ? "<" : ">", total - !falls),
                     "count", "next");
        extra += !falls ? 0 : has_remainder ? rule->states - 1 : -1;
        was_set = !was_set;
    }
    if (rule->states > 2)
        cmb_gen_unit(g, "same", cmb_gen_string(g, "B / %d -> A", weight), "count", "next");
    extra = has_remainder ? extra % rule->states : extra;
    if (extra)
        cmb_gen_unit(g, NULL, cmb_gen_string(g, "constant A = %d", extra), NULL, "next");
    cmb_gen_unit(g, "wrap", cmb_gen_string(g, "A %c %d -> A", has_remainder ? '%' : '<', rule->states),
                 "next", "state");
}

void cmb_gen_ranged_cell(cmb_generator *g)
{
    bool ages = g->rule->states > 2, is_2_0 = g->era == CMB_ERA_2_0;
    int delay = 1 + ages + is_2_0;

    cmb_gen_begin(
        g,
        cmb_gen_string(
            g, "%s\n%s",
            "# A on the state wire is the cell's state. The live cells are added up along rows, and\n"
            "# the rows along the column, so B on the count wire counts them, this one included.",
            is_2_0 ? "# A decider then lists the counts that give a live cell."
                   : "# A multiple of the state is added to it. A decider marks each total at which the\n"
                     "# outcome changes, and the last unit makes the next state of their sum."),
        3 + ages + !is_2_0);
    cmb_gen_line(g, "  wire state, count");
    cmb_gen_delays(g, delay);
    if (ages) {
        cmb_gen_line(g, "  wire live");
        cmb_gen_unit(g, "counts", "A == 1 -> A = 1", "state", "live");
    }
    cmb_gen_adders(g, ages ? "live" : "state");
    (is_2_0 ? decide_2_0 : decide_1_1)(g, cmb_gen_late(g, delay));
    cmb_gen_state(g);
}
