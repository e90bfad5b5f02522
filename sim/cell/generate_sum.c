/* Finding out whether a table depends only on a sum over the neighbours, and the cell for it if so. */
#include <string.h>

#include "cell/lookup.h"
#include "cell/sum.h"

enum { MOST_TOTALS = 1 << 16, UNREACHED = -1 };

/* State 0 weighs nothing, like the places beyond a dead edge. */
typedef struct sum {
    int weights[CMB_MAX_STATES];
    int lowest, count; /* of the totals */
    int32_t *next;     /* by the cell's state, then its neighbours' total from the lowest; or UNREACHED */
} sum;

/* Follows the transition past one more neighbour. False if it tells apart two ways to one total. */
static bool follow(const cmb_rule *rule, const sum *s, int neighbor, const int32_t *before, int32_t *after)
{
    memset(after, UNREACHED, (size_t)s->count * sizeof *after);
    for (int total = 0; total < s->count; total++) {
        for (int state = 0; state < rule->states && before[total] != UNREACHED; state++) {
            int32_t seen = cmb_rule_see(rule, neighbor, before[total], state),
                    *known = &after[total + s->weights[state]];

            if (*known != UNREACHED && *known != seen)
                return false;
            *known = seen;
        }
    }
    return true;
}

/* Fills in the rest from the weights. The caller frees `next`, on failure too. */
static bool tabulate(const cmb_rule *rule, sum *s)
{
    int64_t lightest = 0, heaviest = 0;

    for (int state = 0; state < rule->states; state++) {
        lightest = CMB_MIN(lightest, s->weights[state]);
        heaviest = CMB_MAX(heaviest, s->weights[state]);
    }
    if ((heaviest - lightest) * rule->neighbor_count >= MOST_TOTALS)
        return false;
    s->lowest = (int)lightest * rule->neighbor_count;
    s->count = (int)(heaviest - lightest) * rule->neighbor_count + 1;
    size_t size = (size_t)s->count * sizeof *s->next;
    bool is_sum = true;

    s->next = cmb_alloc((size_t)rule->states + 1, size);
    for (int own = 0; own < rule->states && is_sum; own++) {
        int32_t *row = s->next + (ptrdiff_t)own * s->count, *spare = row + s->count;

        memset(row, UNREACHED, size);
        row[-s->lowest] = cmb_rule_start(rule, own);
        for (int i = 0; i < rule->neighbor_count && is_sum; i++) {
            is_sum = follow(rule, s, i, row, spare);
            memcpy(row, spare, size);
        }
    }
    return is_sum;
}

/* Appends a group of conditions for each run of values that equal `wanted`, or with `is_bit`, have that
 * bit. The signal is `first` at values[0]. */
static void put_runs(cmb_text *out, const char *guard, char signal, int first, const int32_t *values,
                     int count, bool is_bit, int32_t wanted)
{
    for (int at = 0, start = -1, last = 0; at <= count; at++) {
        if (at < count && is_bit && values[at] == UNREACHED)
            continue;
        if (at < count && (is_bit ? values[at] & wanted : values[at] == wanted)) {
            start = start < 0 ? at : start;
            last = at;
        } else if (start >= 0) {
            cmb_text_printf(out, "%s%s%c %s %d", out->count ? " or " : "", guard, signal,
                            start == last ? "==" : ">=", first + start);
            if (start < last && at < count)
                cmb_text_printf(out, " and %c <= %d", signal, first + last);
            start = -1;
        }
    }
}

/* Adds a decider unless it has no conditions, which it takes. */
static void add_decider(cmb_generator *g, const char *name, cmb_text *conditions, int value, const char *in,
                        const char *out)
{
    if (conditions->count)
        cmb_gen_unit(g, cmb_gen_string(g, "%s%d", value < 0 ? "minus" : name, abs(value)),
                     cmb_gen_string(g, "%s -> A = %d", conditions->items, value), in, out);
    cmb_text_free(conditions);
}

/* A decider for each weight, or if those are fewer, for each binary digit. */
static void add_scales(cmb_generator *g, const sum *s)
{
    int distinct[CMB_MAX_STATES], count = 0, digits = 0;

    for (int state = 0; state < g->rule->states; state++) {
        int known = 0;

        while (known < count && distinct[known] != s->weights[state])
            known++;
        distinct[known] = s->weights[state];
        count += known == count && s->weights[state];
        digits |= s->weights[state];
    }
    bool by_digit = digits > 0 && __builtin_popcount((unsigned)digits) < count;

    cmb_gen_line(g, "  wire weight");
    for (int i = 0; by_digit ? digits >> i : i < count; i++) {
        int value = by_digit ? 1 << i : distinct[i];
        cmb_text conditions = {0};

        put_runs(&conditions, "", 'A', 0, s->weights, g->rule->states, by_digit, value);
        add_decider(g, "weighs", &conditions, value, "state", "weight");
    }
}

static void write_cell(cmb_generator *g, const sum *s, bool weighs)
{
    cmb_gen_begin(
        g,
        "# A on the state wire is the cell's state, and only a sum over the neighbours matters. Their\n"
        "# weights are added up along rows and then along the column, with this cell's, to B on the\n"
        "# count wire. A decider for each binary digit of the next state lists the cases that set it.",
        3 + weighs);
    cmb_gen_line(g, "  wire state, count");
    cmb_gen_delays(g, 2 + weighs);
    if (weighs)
        add_scales(g, s);
    cmb_gen_adders(g, weighs ? "weight" : "state");
    for (int digit = 1; digit < g->rule->states; digit *= 2) {
        cmb_text conditions = {0};

        for (int own = 0; own < g->rule->states; own++)
            put_runs(&conditions, cmb_gen_string(g, "A == %d and ", own), 'B', s->lowest + s->weights[own],
                     s->next + (ptrdiff_t)own * s->count, s->count, true, digit);
        add_decider(g, "plus", &conditions, digit,
                    cmb_gen_string(g, "count, %s", cmb_gen_late(g, 2 + weighs)), "state");
    }
    cmb_gen_state(g);
}

static size_t count_words(const char *text, const char *word)
{
    size_t count = 0;

    for (; *text; text++)
        count += *text == *word && strncmp(text, word, strlen(word)) == 0;
    return count;
}

/* With each kind of neighbour as a digit of the total, any rule that ignores their order is a sum. */
static void weigh_by_kind(const cmb_rule *rule, int *weights)
{
    for (int state = 1, weight = 1; state < rule->states; state++) {
        int alike = 0;

        while (!cmb_tree_treats_alike(&rule->tree, alike, state))
            alike++;
        weights[state] = alike < state ? weights[alike] : weight;
        weight = alike < state ? weight : CMB_MIN(weight * (rule->neighbor_count + 1), MOST_TOTALS);
    }
}

size_t cmb_gen_summing_cell(const cmb_generator *g, cmb_text *out)
{
    const cmb_rule *rule = g->rule;
    sum plain = {0}, given = {0}, by_kind = {0};
    size_t least = SIZE_MAX;

    for (int state = 0; state < rule->states; state++) {
        plain.weights[state] = state;
        given.weights[state] = rule->weights[state] - rule->weights[0];
    }
    weigh_by_kind(rule, by_kind.weights);
    for (sum *const *each = (sum *const[]){&plain, &given, &by_kind, NULL}; *each; each++) {
        cmb_text text = {0};
        cmb_generator trial = {.out = &text, .rule = rule, .era = g->era, .heading = g->heading};

        if (tabulate(rule, *each)) {
            write_cell(&trial, *each, *each != &plain);
            size_t cost = count_words(text.items, "->") * CMB_COMBINATOR_COST + count_words(text.items, "=");

            if (cost < least && cost <= CMB_LIMIT_CELL_CONDITIONS) {
                least = cost;
                cmb_text_clear(out);
                cmb_text_put(out, text.items);
            }
        }
        cmb_gen_end(&trial);
        cmb_text_free(&text);
        free((*each)->next);
    }
    return least;
}
