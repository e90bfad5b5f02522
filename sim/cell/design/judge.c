/* The ways to turn a total into the next state. */
#include <string.h>

#include "cell/design/design.h"

enum {
    MOST_OWN = 8,     /* how often the adders may count the cell itself */
    MOST_LISTED = 34, /* the letters and digits that are left over */
    TABLE_BITS = 32,
    STEP = 1 << 22, /* of the multipliers that overflow. It tells apart all orders of 2 x 9 totals */
};

typedef struct judging {
    const cmb_sum_rule *sums;
    cmb_era era;
    cmb_judge best;
} judging;

/* A total that the judge may meet, and the state that it must then give. */
typedef struct ruling {
    int32_t total;
    bool lives;
} ruling;

static int ruling_count(const cmb_sum_rule *sums)
{
    return 4 * (sums->highest + 1);
}

/* Those of a dead cell come first. A judge that reads the state wire meets the old sum twice: with the old
 * state, and in the later ticks of the generation with the new one. */
static ruling ruling_of(const cmb_judge *judge, const cmb_sum_rule *sums, int number)
{
    int state = number >= ruling_count(sums) / 2, sum = number / 2 - state * (sums->highest + 1);
    bool lives = sums->lives[state][sum], shown = number % 2 && judge->period > 1 ? lives : state;
    uint32_t total = (uint32_t)judge->scale * (uint32_t)sum + (uint32_t)judge->own_weight * (uint32_t)state;

    return (ruling){(int32_t)(total + (judge->direct && shown)), lives};
}

bool cmb_judge_tabulate(const cmb_judge *judge, const cmb_sum_rule *sums, int8_t next[CMB_JUDGED_TOTALS])
{
    memset(next, CMB_NO_MATTER, CMB_JUDGED_TOTALS);
    for (int i = 0; i < ruling_count(sums); i++) {
        ruling it = ruling_of(judge, sums, i);

        if (it.total < 0 || it.total >= CMB_JUDGED_TOTALS || next[it.total] == !it.lives)
            return false;
        next[it.total] = (int8_t)it.lives;
    }
    return true;
}

int cmb_judge_slots(cmb_era era)
{
    return era == CMB_ERA_0_12 ? 15 : 20;
}

/* Keeps it if it is cheaper than the best. `units` and `ticks` are those of its form. */
static void offer(judging *j, cmb_judge judge, int units, int ticks)
{
    judge.relays = judge.period == 1 ? 1 - ticks : judge.period - 1 - ticks;
    judge.units = units + judge.selves + judge.relays;
    if (judge.relays >= 0 && (!j->best.units || judge.units < j->best.units))
        j->best = judge;
}

/* With one tick, the deciders are the adders and the selves. */
static int deciders_of(const cmb_judge *judge)
{
    return judge->period > 1;
}

static bool is_met_elsewhere(const cmb_judge *judge, const cmb_sum_rule *sums, int count, ruling only)
{
    for (int i = 0; i < count; i++) {
        ruling it = ruling_of(judge, sums, i);

        if (it.total == only.total && it.lives != only.lives)
            return true;
    }
    return false;
}

/* Finds one comparison for the first `count` rulings. */
static bool separate(cmb_judge *judge, const judging *j, int count)
{
    int64_t low[] = {INT64_MAX, INT64_MAX}, high[] = {INT64_MIN, INT64_MIN}; /* by the next state */

    for (int i = 0; i < count; i++) {
        ruling it = ruling_of(judge, j->sums, i);

        low[it.lives] = CMB_MIN(low[it.lives], it.total);
        high[it.lives] = CMB_MAX(high[it.lives], it.total);
        if (low[0] < high[0] && low[1] < high[1] && low[1] <= high[0] && low[0] <= high[1])
            return false;
    }
    const struct {
        cmb_comparator comparator;
        int64_t constant;
        bool fits;
    } ways[] = {
        {CMB_CMP_EQ, low[1],
         low[1] == high[1] && !is_met_elsewhere(judge, j->sums, count, (ruling){(int32_t)low[1], true})},
        {CMB_CMP_GT, high[0] == INT64_MIN ? low[1] - 1 : high[0], low[1] > high[0]},
        {CMB_CMP_LT, low[0], high[1] < low[0]},
        {CMB_CMP_NE, low[0],
         j->era != CMB_ERA_0_12 && low[0] == high[0] &&
             !is_met_elsewhere(judge, j->sums, count, (ruling){(int32_t)low[0], false})},
    };

    for (size_t i = 0; i < CMB_COUNT(ways); i++) {
        judge->comparator = ways[i].comparator;
        judge->constant = (int32_t)ways[i].constant;
        if (ways[i].fits && ways[i].constant == judge->constant)
            return true;
    }
    return false;
}

static void try_comparison(judging *j, cmb_judge judge)
{
    judge.form = CMB_BY_COMPARISON;
    if (separate(&judge, j, ruling_count(j->sums)))
        offer(j, judge, deciders_of(&judge), 1);
}

/* The forms that need only a total for each ruling of its own. */
static void try_listing(judging *j, cmb_judge judge)
{
    int8_t next[CMB_JUDGED_TOTALS];
    int listed = 0, last = 0, slots = cmb_judge_slots(j->era);

    if (!cmb_judge_tabulate(&judge, j->sums, next))
        return;
    for (int total = 0; total < CMB_JUDGED_TOTALS; total++) {
        listed += next[total] == 1;
        last = next[total] == CMB_NO_MATTER ? last : total;
    }
    judge.form = j->era == CMB_ERA_2_0 ? CMB_BY_CONDITIONS : CMB_BY_TABLE;
    if (j->era == CMB_ERA_2_0) {
        offer(j, judge, deciders_of(&judge), 1);
        return;
    }
    if (j->era == CMB_ERA_1_1 && last < TABLE_BITS)
        offer(j, judge, 2, 2);
    /* No wire can carry a total of 0 in a list, so then one more slot raises them all. And 0.12 may not leave
     * the total itself out of `anything`. */
    judge.form = j->era == CMB_ERA_1_1 ? CMB_BY_LIST : CMB_BY_OFFSETS;
    int filled = listed + (judge.form == CMB_BY_LIST && next[0] == 1);

    if (listed > 0 && listed <= MOST_LISTED)
        offer(j, judge, deciders_of(&judge) + (filled + slots - 1) / slots, 1);
}

static void try_small_totals(judging *j, cmb_judge judge)
{
    if (j->era != CMB_ERA_2_0)
        try_comparison(j, judge);
    try_listing(j, judge);
}

static int32_t times(int32_t a, int32_t b)
{
    return cmb_op_apply(CMB_OP_MUL, a, b);
}

/* Totals lie on a circle of 2^32, and a comparison picks an arc that ends where they overflow. The totals of
 * live cells can be turned round it until one meets that end or a dead cell's total, so only those turns are
 * tried. */
static void try_turns(judging *j, cmb_judge judge, int most_units)
{
    int highest = j->sums->highest;

    if (!separate(&judge, j, ruling_count(j->sums) / 2))
        return;
    for (int i = 0; i < 3 * (2 * highest + 1) && j->best.units != most_units; i++) {
        static const int32_t marks[] = {0, -STEP, INT32_MAX - STEP + 1};

        judge.own_weight =
            cmb_add(marks[i / (2 * highest + 1)], times(judge.scale, i % (2 * highest + 1) - highest));
        try_comparison(j, judge);
    }
}

/* Multipliers with few bits come first. */
static void try_overflow(judging *j, cmb_judge judge)
{
    int least_units = judge.selves + judge.period - 1;

    for (uint64_t unit = UINT64_C(1) << 31; unit >= STEP; unit /= 2) {
        for (uint64_t scale = unit; scale <= UINT32_MAX && j->best.units != least_units; scale += 2 * unit) {
            judge.scale = (int32_t)scale;
            judge.own_weight = times(judge.scale, judge.own);
            if (judge.selves)
                try_turns(j, judge, least_units);
            else
                try_comparison(j, judge);
        }
    }
}

/* The scale of a direct judge's small totals is 2, which leaves the last bit to the state wire. */
static void judge_with_adders(judging *j, cmb_judge judge)
{
    judge.scale = 1 + judge.direct;
    for (int weight = judge.selves ? j->sums->highest + 1 : 1; weight > 0; weight--) {
        judge.own_weight = judge.scale * (judge.selves ? weight : judge.own);
        try_small_totals(j, judge);
    }
    if (j->era != CMB_ERA_2_0)
        try_overflow(j, judge);
}

/* An old decider gives 1, so the cell's own weight takes a port for each step of it. */
static void judge_with_tellers(judging *j)
{
    if (j->era == CMB_ERA_2_0) {
        try_listing(j, (cmb_judge){.period = 1, .selves = 1, .direct = true, .scale = 2});
        return;
    }
    for (int weight = j->sums->count == 0;
         j->sums->highest == j->sums->count && weight <= j->sums->highest + 1; weight++)
        try_small_totals(j, (cmb_judge){.period = 1,
                                        .selves = weight <= 2 ? 1 : 1 + weight / 2,
                                        .scale = 1,
                                        .own_weight = weight});
}

/* A cell that lives must see both signals, or it could not pass both on. So the count is 2 at least. */
static void judge_by_pair(judging *j)
{
    for (int count = 2; j->sums->highest == j->sums->count && count <= j->sums->highest; count++) {
        bool fits = true;

        for (int sum = 0; sum <= j->sums->highest; sum++)
            fits &= j->sums->lives[0][sum] == (sum == count) &&
                    j->sums->lives[1][sum] == (sum == count || sum + 1 == count);
        if (fits)
            offer(j,
                  (cmb_judge){CMB_BY_PAIR, .period = 1, .selves = 1, .scale = 1, .own_weight = 1,
                              .constant = count},
                  0, 1);
    }
}

static void keep_best(judging *j, cmb_judge *judges, int *count)
{
    if (j->best.units)
        judges[(*count)++] = j->best;
    j->best = (cmb_judge){0};
}

int cmb_find_judges(const cmb_sum_rule *sums, cmb_era era, int period, bool with_pair,
                    cmb_judge judges[CMB_MOST_JUDGES])
{
    judging j = {.sums = sums, .era = era};
    int count = 0;

    if (period == 1) {
        judge_with_tellers(&j);
        keep_best(&j, judges, &count);
        if (with_pair && era != CMB_ERA_2_0)
            judge_by_pair(&j);
        keep_best(&j, judges, &count);
        return count;
    }
    for (int direct = 0; direct < 2; direct++) {
        /* A decider must have something to read. */
        for (int own = 0; own <= MOST_OWN && (direct || sums->count > 0); own++) {
            judge_with_adders(&j, (cmb_judge){.period = period, .own = own, .direct = direct});
            keep_best(&j, judges, &count);
        }
        judge_with_adders(&j, (cmb_judge){.period = period, .selves = 1, .direct = direct});
        keep_best(&j, judges, &count);
    }
    return count;
}
