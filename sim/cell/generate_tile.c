#include "cell/generate_tile.h"

#include <string.h>

#include "cell/generator.h"
#include "read/netlist.h"

/* A neighbourhood has a bit for each of its nine places, row by row. */
enum { PLACES = 9, CENTRE = 4, NEIGHBOURHOODS = 1 << PLACES, RANGES_A_LINE = 3 };

typedef enum outcome { UNSEEN, DIES, LIVES } outcome;

/* What a live cell at each place adds to the sum, and what each sum then means. */
typedef struct weighing {
    int weights[PLACES];
    outcome outcomes[NEIGHBOURHOODS];
} weighing;

static void tabulate(const cmb_rule *rule, bool *lives)
{
    for (int around = 0; around < NEIGHBOURHOODS; around++) {
        uint8_t cells[PLACES], next[PLACES];

        for (int place = 0; place < PLACES; place++)
            cells[place] = around >> place & 1;
        cmb_rule_step(rule, (cmb_grid){3, 3, CMB_EDGE_DEAD}, cells, next);
        lives[around] = next[CENTRE];
    }
}

static bool matters(const bool *lives, int place)
{
    for (int around = 0; around < NEIGHBOURHOODS; around++) {
        if (lives[around] != lives[around ^ 1 << place])
            return true;
    }
    return false;
}

/* Each neighbour that matters weighs `growth` times as much as the one before. False if two neighbourhoods
 * with one sum have different outcomes. */
static bool weigh(weighing *w, const bool *lives, int own, int first, int growth)
{
    *w = (weighing){.weights[CENTRE] = own};
    for (int place = 0, weight = first; place < PLACES; place++) {
        if (place != CENTRE && matters(lives, place)) {
            w->weights[place] = weight;
            weight *= growth;
        }
    }
    for (int around = 0; around < NEIGHBOURHOODS; around++) {
        outcome result = lives[around] ? LIVES : DIES;
        int sum = 0;

        for (int place = 0; place < PLACES; place++)
            sum += (around >> place & 1) * w->weights[place];
        if (w->outcomes[sum] && w->outcomes[sum] != result)
            return false;
        w->outcomes[sum] = result;
    }
    return true;
}

/* Lists the ranges of sums at which the cell lives. */
static void put_conditions(cmb_text *out, const weighing *w)
{
    int ranges = 0;

    for (int low = 0; low < NEIGHBOURHOODS; low++) {
        if (w->outcomes[low] != LIVES)
            continue;
        int high = low, end = low;

        for (; end < NEIGHBOURHOODS && w->outcomes[end] != DIES; end++)
            high = w->outcomes[end] == LIVES ? end : high;
        cmb_text_put(out, ranges == 0 ? "" : ranges % RANGES_A_LINE ? " or " : " \\\n          or ");
        if (low == high)
            cmb_text_printf(out, "own == %d", low);
        else if (end == NEIGHBOURHOODS)
            cmb_text_printf(out, "own >= %d", low);
        else if (low == 0)
            cmb_text_printf(out, "own <= %d", high);
        else
            cmb_text_printf(out, "own >= %d and own <= %d", low, high);
        ranges++;
        low = end;
    }
    cmb_text_put(out, ranges ? "" : "own < 0");
}

/* A cell that lies to the north-west of its neighbour adds to the sum to its south-east, and so on. */
static void put_outputs(cmb_text *out, const weighing *w)
{
    static const char *const rows[] = {"north", "row", "south"}, *const columns[] = {"west", "x", "east"};

    cmb_text_put(out, " -> lives = 1");
    for (int to = 0, row = -1; to < PLACES; to++) {
        if (!w->weights[PLACES - 1 - to])
            continue;
        cmb_text_printf(out, ",%ssum[%s + %s] = %d", row == to / 3 ? " " : "\n          ", rows[to / 3],
                        columns[to % 3], w->weights[PLACES - 1 - to]);
        row = to / 3;
    }
    cmb_text_put(out, " \\\n");
}

/* Of the ways to weigh that decide the rule, the one with the shortest list of conditions. */
static void put_formula(cmb_text *out, const bool *lives)
{
    static const int ways[][3] = {{1, 2, 1}, {9, 1, 1}, {1, 1, 1}, {1, 2, 2}, {256, 1, 2}};
    cmb_text best = {0}, conditions = {0};
    weighing chosen, w;

    for (size_t i = 0; i < CMB_COUNT(ways); i++) {
        if (!weigh(&w, lives, ways[i][0], ways[i][1], ways[i][2]))
            continue;
        cmb_text_clear(&conditions);
        put_conditions(&conditions, &w);
        if (best.count && best.count <= conditions.count)
            continue;
        cmb_text_clear(&best);
        cmb_text_put(&best, conditions.items);
        chosen = w;
    }
    cmb_text_put(out, best.items);
    put_outputs(out, &chosen);
    cmb_text_free(&best);
    cmb_text_free(&conditions);
}

bool cmb_generate_tile(cmb_text *out, const cmb_rule *rule)
{
    if (rule->states != 2 || rule->family == CMB_ANT || cmb_rule_reach(rule) > 1)
        return false;
    const char *life = cmb_library_find("life-small-tile")->text;
    const char *wiring = strstr(life, "  period"), *formula = strstr(wiring, "own >="),
               *ports = strstr(formula, "        in ");
    bool lives[NEIGHBOURHOODS];
    cmb_text name = {0};

    cmb_rule_put_name(&name, rule);
    cmb_text_printf(
        out,
        "# Written by: combsim cell '%s' --game 2.0\n#\n"
        "# One decider a cell, wired as in the library's life-small-tile. Each wire gathers a patch of\n"
        "# 4 x 2 cells, and a cell's neighbourhood lies on the two that it reads. A live cell adds to a\n"
        "# signal of each neighbour's own, with weights that let the sum decide the rule.\n#\n"
        "# A torus must be a multiple of 4 cells each way. --single gives a larger cell that fits any.\n\n"
        "cell automaton\n  game 2.0\n  rule \"%s\"\n",
        name.items, name.items);
    cmb_gen_put_look(out, rule);
    cmb_text_append(out, wiring, (size_t)(formula - wiring));
    tabulate(rule, lives);
    put_formula(out, lives);
    cmb_text_put(out, ports);
    cmb_text_free(&name);
    return true;
}
