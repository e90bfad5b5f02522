/* Tries every size of stage, for the state and for its change, and keeps the cheapest. */
#include "cell/lookup.h"

#include <string.h>

#include "cell/cover.h"

/* The budget grows in steps, so that no plan is followed far beyond a better one. */
enum { COMBINATOR = CMB_COMBINATOR_COST, FIRST_BUDGET = 30 * COMBINATOR, BUDGET_STEP = 5 };

typedef CMB_LIST(cmb_node) node_list;

typedef struct lookup_planner {
    cmb_generator *g;
    const cmb_tree *tree;
    cmb_lookup *plan;
    size_t budget;
    /* Of the stage in hand. */
    cmb_lookup_stage *stage;
    int end;                 /* its last level, plus one */
    node_list starts, stops; /* by place */
    int32_t *results;        /* by node, for the stops */
} lookup_planner;

void cmb_lookup_free(cmb_lookup *plan)
{
    for (int i = 0; plan && i < plan->stage_count; i++) {
        free(plan->stages[i].digits.items);
        free(plan->stages[i].entries[0].items);
        free(plan->stages[i].entries[1].items);
    }
    free(plan);
}

static bool spend(lookup_planner *p, size_t cost)
{
    p->plan->cost += cost;
    return p->plan->cost <= p->budget;
}

static void find_stops(lookup_planner *p, cmb_node node, bool *seen)
{
    if (seen[node])
        return;
    seen[node] = true;
    if (cmb_tree_level(p->tree, node) >= p->end) {
        CMB_PUSH(p->stops, node);
        return;
    }
    for (int state = 0; state < p->tree->states; state++)
        find_stops(p, cmb_tree_key(p->tree, node)[1 + state], seen);
}

/* A result of 0 costs nothing, so that place goes to "no change" or "dead" if it is reached. */
static void number_stops(lookup_planner *p, bool is_last)
{
    cmb_node zero = p->plan->as_change ? CMB_NO_CHANGE : 0;
    bool *seen = cmb_alloc(cmb_tree_size(p->tree), sizeof *seen);

    p->stops.count = 0;
    CMB_EACH (const cmb_node, start, p->starts)
        find_stops(p, *start, seen);
    free(seen);
    CMB_EACH (cmb_node, stop, p->stops) {
        if (*stop == zero) {
            *stop = p->stops.items[0];
            p->stops.items[0] = zero;
        }
    }
    for (size_t i = 0; i < p->stops.count; i++)
        p->results[p->stops.items[i]] = is_last ? (int32_t)p->stops.items[i] - (int32_t)zero : (int32_t)i;
}

/* The binary digits that the results need, besides a sign. */
static int result_bits(const lookup_planner *p, bool *has_sign)
{
    int bits = 0;

    *has_sign = false;
    CMB_EACH (const cmb_node, stop, p->stops) {
        int32_t result = p->results[*stop];

        *has_sign |= result < 0;
        while ((result < 0 ? ~result : result) >> bits)
            bits++;
    }
    return bits;
}

static bool put_term(lookup_planner *p, cmb_text *out, size_t place, const cmb_state_set *sets)
{
    const cmb_lookup_stage *stage = p->stage;
    const char *joint = out->count ? " or " : "";
    cmb_state_test tests[CMB_MAX_STATES];
    size_t count = stage->places > 1;

    if (count)
        cmb_text_printf(out, "%sZ == %zu", joint, place);
    for (int cell = 0; cell < stage->cell_count; cell++) {
        int needed = cmb_state_tests(&sets[stage->levels[cell] - stage->levels[0]], p->tree->states, tests);
        const char *wire = cell % 2 ? "[green]" : cell + 1 < stage->cell_count ? "[red]" : "";

        for (int i = 0; i < needed; i++)
            cmb_text_printf(out, "%s%c%s %s %d", count++ ? " and " : joint, CMB_LOOKUP_SIGNALS[cell / 2],
                            wire, tests[i].comparator, tests[i].state);
    }
    if (count == 0)
        cmb_text_printf(out, "%sA == A", joint);
    return spend(p, count);
}

static bool plan_digit(lookup_planner *p, int bit, int weight)
{
    cmb_tree scratch = {.states = p->tree->states, .interrupt = p->tree->interrupt};
    cmb_cover cover = {.first = p->stage->levels[0], .end = p->end};
    cmb_node *copies = cmb_tree_new_copies(p->tree);
    cmb_text conditions = {0};
    bool fits = true;

    CMB_EACH (const cmb_node, stop, p->stops)
        copies[*stop] = (uint32_t)p->results[*stop] >> bit & 1;
    CMB_EACH (const cmb_node, start, p->starts)
        cmb_tree_copy(&scratch, p->tree, *start, copies);
    for (size_t place = 0; place < p->starts.count && fits; place++) {
        fits = cmb_cover_find(&cover, &scratch, copies[p->starts.items[place]], p->budget - p->plan->cost);
        for (size_t i = 0; i < cover.sets.count && fits; i += (size_t)(cover.end - cover.first))
            fits = put_term(p, &conditions, place, cover.sets.items + i);
    }
    if (fits && conditions.count) {
        CMB_PUSH(p->stage->digits,
                 (struct cmb_lookup_digit){weight, cmb_gen_string(p->g, "%s", conditions.items)});
        fits = spend(p, p->plan->is_direct ? 0 : COMBINATOR);
    }
    cmb_text_free(&conditions);
    free(copies);
    free(cover.sets.items);
    cmb_tree_free(&scratch);
    return fits;
}

static bool plan_deciders(lookup_planner *p)
{
    bool has_sign, fits = spend(p, (size_t)(p->stage->cell_count + 1) / 2 * COMBINATOR);
    int bits = result_bits(p, &has_sign);

    for (int bit = 0; bit < bits + has_sign && fits; bit++)
        fits = plan_digit(p, bit, bit == bits ? -(1 << bit) : 1 << bit);
    return fits;
}

static bool add_entries(lookup_planner *p, cmb_node node, int cell, int32_t key)
{
    cmb_lookup_stage *stage = p->stage;

    if (cmb_tree_level(p->tree, node) >= p->end && p->results[node] == 0)
        return true;
    if (cell == stage->cell_count) {
        int side = p->results[node] < 0;
        size_t count = stage->entries[side].count;

        CMB_PUSH(stage->entries[side], key << stage->result_bits ^ p->results[node]);
        return spend(p, 1 + (size_t)COMBINATOR *
                                ((count % CMB_SLOTS_1_1 == 0) + 2u * (count % CMB_BANK_ENTRIES == 0)));
    }
    int level = stage->levels[cell], radix = cmb_lookup_radix(p->plan, level, p->tree->states);

    for (int digit = 0; digit < radix; digit++) {
        int state = radix == p->tree->states ? digit : digit ? p->plan->only_state : 0;

        if (!add_entries(p, cmb_tree_child(p->tree, node, level, state), cell + 1, key * radix + digit))
            return false;
    }
    return true;
}

static bool plan_entries(lookup_planner *p)
{
    cmb_lookup_stage *stage = p->stage;
    bool has_sign;

    stage->result_bits = result_bits(p, &has_sign);
    double keys = (double)stage->places * (1 << stage->result_bits);

    for (int cell = 0; cell < stage->cell_count; cell++)
        keys *= cmb_lookup_radix(p->plan, stage->levels[cell], p->tree->states);
    bool fits = keys <= INT32_MAX && spend(p, (size_t)(stage->cell_count + (stage->places > 1)) * COMBINATOR);

    for (int place = 0; place < stage->places && fits; place++)
        fits = add_entries(p, p->starts.items[place], 0, place);
    return fits;
}

/* The combinators that delay the state for later stages, and that add it to its change. */
static int carriers(const cmb_lookup *plan, cmb_era era, int stages)
{
    if (era == CMB_ERA_2_0)
        return stages - 1 + (plan->as_change ? 1 + (stages > 1) : 0);
    return 3 * (stages - 1 + plan->as_change) + 2 * cmb_lookup_sieves(plan);
}

/* NULL if it costs more than the budget. */
static cmb_lookup *try_plan(lookup_planner p, const cmb_lookup *outline, cmb_node root, int stages)
{
    cmb_lookup *plan = p.plan = memcpy(cmb_alloc(1, sizeof *plan), outline, sizeof *plan);
    bool fits = spend(&p, (size_t)carriers(plan, p.g->era, stages) * COMBINATOR);

    plan->is_direct = p.g->era == CMB_ERA_2_0 && p.tree->states == 2 && stages == 1 && !plan->as_change;
    p.results = cmb_alloc(cmb_tree_size(p.tree), sizeof *p.results);
    CMB_PUSH(p.starts, root);
    for (int first = 0; plan->stage_count < stages && fits; first += p.stage->cell_count) {
        int stages_left = stages - plan->stage_count,
            count = (plan->level_count - first + stages_left - 1) / stages_left;
        node_list done = p.starts;

        p.stage = &plan->stages[plan->stage_count++];
        *p.stage = (cmb_lookup_stage){
            .levels = plan->levels + first, .cell_count = count, .places = (int)done.count};
        p.end = p.stage->levels[count - 1] + 1;
        number_stops(&p, stages_left == 1);
        fits = p.g->era == CMB_ERA_2_0 ? plan_deciders(&p) : plan_entries(&p);
        p.starts = p.stops;
        p.stops = done;
    }
    free(p.starts.items);
    free(p.stops.items);
    free(p.results);
    if (fits)
        return plan;
    cmb_lookup_free(plan);
    return NULL;
}

/* Finds the cells that matter, and whether neighbours matter only by being in one state. */
static void outline_plan(cmb_lookup *outline, const cmb_tree *tree, cmb_era era)
{
    bool matters[CMB_LOOKUP_LEVELS] = {true};
    int specials = 0;

    for (cmb_node node = CMB_LEAVES; node < cmb_tree_size(tree); node++)
        matters[cmb_tree_level(tree, node)] = true;
    for (int level = 0; level < CMB_LOOKUP_LEVELS; level++) {
        if (matters[level])
            outline->levels[outline->level_count++] = level;
    }
    for (int state = 1; state < tree->states; state++) {
        if (!cmb_tree_treats_alike(tree, 0, state)) {
            specials++;
            outline->only_state = state;
        }
    }
    if (specials != 1 || tree->states == 2 || era == CMB_ERA_2_0)
        outline->only_state = CMB_MAX_STATES;
}

cmb_lookup *cmb_lookup_plan(cmb_generator *g, size_t most)
{
    cmb_tree blank = {.states = g->rule->states, .interrupt = g->rule->tree.interrupt},
             trees[2] = {blank, blank};
    cmb_lookup outlines[2] = {{.as_change = false}, {.as_change = true}}, *best = NULL;
    cmb_node roots[2];

    for (int i = 0; i < 2; i++) {
        roots[i] = cmb_rule_tabulate(g->rule, outlines[i].as_change, &trees[i]);
        outline_plan(&outlines[i], &trees[i], g->era);
    }
    for (size_t budget = FIRST_BUDGET, tried = 0; !best && tried < most; budget *= BUDGET_STEP) {
        tried = CMB_MIN(budget, most);
        for (int cells = outlines[0].level_count, stages = 1; stages <= cells; stages++) {
            /* Covers are dear to find, so 2.0 tries no further stage that leaves the largest as it is. */
            if (g->era == CMB_ERA_2_0 && stages > 1 && (cells - 1) / stages == (cells - 1) / (stages - 1))
                continue;
            for (int i = 1; i >= 0; i--) {
                lookup_planner p = {.g = g, .tree = &trees[i], .budget = best ? best->cost - 1 : tried};
                cmb_lookup *better =
                    cmb_tree_gave_up(p.tree) ? NULL : try_plan(p, &outlines[i], roots[i], stages);

                cmb_lookup_free(better ? best : NULL);
                best = better ? better : best;
            }
        }
    }
    cmb_tree_free(&trees[0]);
    cmb_tree_free(&trees[1]);
    return best;
}
