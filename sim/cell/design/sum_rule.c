/* Finding a rule's weights. Neighbours that can change places share one, and the rest count in mixed radix.
 */
#include "cell/design/design.h"

/* Up to this many neighbours, every neighbourhood is tried. */
enum { MOST_TRIED = 8 };

static bool is_own(cmb_offset offset)
{
    return offset.dx == 0 && offset.dy == 0;
}

/* `live` has a bit for each neighbour. */
static bool lives(const cmb_rule *rule, int state, uint64_t live)
{
    int received = cmb_rule_start(rule, state);

    for (int i = 0; i < rule->neighbor_count; i++)
        received = cmb_rule_see(rule, i, received, is_own(rule->neighbors[i]) ? state : (int)(live >> i & 1));
    return cmb_rule_next(rule, state, received);
}

/* Whether nothing changes when the first neighbour dies and the second, if there is one, is born. */
static bool can_stand_in(const cmb_rule *rule, uint64_t first, uint64_t second)
{
    if (rule->neighbor_count > MOST_TRIED)
        return second != 0;
    for (uint64_t rest = 0; rest < 1u << rule->neighbor_count; rest++) {
        for (int state = 0; state < 2 && !(rest & (first | second)); state++) {
            if (lives(rule, state, rest | first) != lives(rule, state, rest | second))
                return false;
        }
    }
    return true;
}

/* The live neighbours that give this sum. */
static uint64_t with_sum(const cmb_sum_rule *sums, const uint64_t *bits, int sum)
{
    uint64_t live = 0;

    for (int i = sums->count - 1; i >= 0; i--) {
        if (sums->weights[i] <= sum) {
            live |= bits[i];
            sum -= sums->weights[i];
        }
    }
    return live;
}

bool cmb_sum_rule_of(cmb_sum_rule *sums, const cmb_rule *rule)
{
    uint64_t bits[CMB_SUM_NEIGHBORS], weighed = 0;

    *sums = (cmb_sum_rule){0};
    if (rule->states != 2 ||
        rule->neighbor_count > (rule->family == CMB_RANGED ? CMB_SUM_NEIGHBORS : MOST_TRIED))
        return false;
    for (int i = 0; i < rule->neighbor_count; i++) {
        uint64_t first = UINT64_C(1) << i;
        int weight = sums->highest + 1;

        if (weighed & first || is_own(rule->neighbors[i]) || can_stand_in(rule, first, 0))
            continue;
        for (int j = i; j < rule->neighbor_count; j++) {
            uint64_t other = UINT64_C(1) << j;

            if (is_own(rule->neighbors[j]) || (j > i && !can_stand_in(rule, first, other)))
                continue;
            weighed |= bits[sums->count] = other;
            sums->offsets[sums->count] = rule->neighbors[j];
            sums->weights[sums->count++] = weight;
            sums->highest += weight;
        }
    }
    for (int sum = 0; sum <= sums->highest; sum++) {
        for (int state = 0; state < 2; state++)
            sums->lives[state][sum] = lives(rule, state, with_sum(sums, bits, sum));
    }
    return true;
}
