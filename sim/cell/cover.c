/* Takes a case that no term covers yet, widens it as far as the tree allows, and repeats. */
#include "cell/cover.h"

#include <string.h>

#include "circuit/circuit.h"

/* A set may cost this many comparisons for each of its states. Beyond that, separate terms are shorter. */
enum { MOST_TESTS_A_STATE = 3, MOST_TERMS_TO_PRUNE = 1000 };

typedef struct mark {
    uint32_t round;
    bool holds;
} mark;

typedef struct widening {
    cmb_tree *tree;
    cmb_node root;
    int first, level; /* of the term's first set, and of the one in question */
    cmb_state_set *term;
    bool allowed[CMB_MAX_STATES];
    uint32_t round;
    mark *marks; /* by node */
} widening;

int cmb_state_tests(const cmb_state_set *set, int states, cmb_state_test *tests)
{
    int low = 0, high = states - 1, count = 0;

    while (!cmb_state_set_has(set, low))
        low++;
    while (!cmb_state_set_has(set, high))
        high--;
    if (low == high) {
        tests[0] = (cmb_state_test){"==", low};
        return 1;
    }
    if (low > 0)
        tests[count++] = (cmb_state_test){">=", low};
    if (high < states - 1)
        tests[count++] = (cmb_state_test){"<=", high};
    for (int state = low; state < high; state++) {
        if (!cmb_state_set_has(set, state))
            tests[count++] = (cmb_state_test){"!=", state};
    }
    return count;
}

/* Whether the node gives 1 throughout the term. At the level in question, it instead strikes out the states
 * for which that is not so. */
static bool holds(widening *w, cmb_node node)
{
    if (node < CMB_LEAVES)
        return node;
    mark *known = &w->marks[node];
    const cmb_node *key = cmb_tree_key(w->tree, node);

    if (known->round == w->round)
        return known->holds;
    *known = (mark){w->round, true};
    w->tree->work += (size_t)w->tree->states / 4 + 1;
    for (int state = 0; state < w->tree->states && known->holds; state++) {
        if ((int)key[0] == w->level)
            w->allowed[state] = w->allowed[state] && holds(w, key[1 + state]);
        else if (cmb_state_set_has(&w->term[(int)key[0] - w->first], state))
            known->holds = holds(w, key[1 + state]);
    }
    return known->holds;
}

/* The set still has the one state of the case, or else all. */
static void widen(widening *w, int level, bool only_wholly)
{
    cmb_state_set *set = &w->term[level - w->first], wide = {0}, run = {0};
    cmb_state_test tests[CMB_MAX_STATES];
    int states = w->tree->states, count = 0, seed = 0;

    w->level = level;
    w->round++;
    memset(w->allowed, true, sizeof w->allowed);
    holds(w, w->root);
    for (int state = 0; state < states; state++) {
        count += w->allowed[state];
        if (w->allowed[state])
            cmb_state_set_add(&wide, state);
    }
    if (only_wholly && count < states)
        return;
    while (!cmb_state_set_has(set, seed))
        seed++;
    while (seed > 0 && w->allowed[seed - 1])
        seed--;
    for (; seed < states && w->allowed[seed]; seed++)
        cmb_state_set_add(&run, seed);
    *set = cmb_state_tests(&wide, states, tests) <= MOST_TESTS_A_STATE * count ? wide : run;
}

static void take_case(const cmb_cover *cover, const cmb_tree *tree, cmb_node node, cmb_state_set *term)
{
    for (int level = cover->first; level < cover->end; level++) {
        int state = 0;

        while (cmb_tree_child(tree, node, level, state) == 0)
            state++;
        node = cmb_tree_child(tree, node, level, state);
        term[level - cover->first] = (cmb_state_set){0};
        cmb_state_set_add(&term[level - cover->first], state);
    }
}

/* 0 within the term, and CMB_NO_MATCH elsewhere. */
static cmb_node eraser(const cmb_cover *cover, cmb_tree *tree, const cmb_state_set *term)
{
    cmb_node node = 0;

    for (int level = cover->end - 1; level >= cover->first; level--)
        node = cmb_tree_test(tree, level, &term[level - cover->first], node);
    return node;
}

/* Drops the terms that later ones have made needless. left[i] is what the first i do not cover. */
static void prune(cmb_cover *cover, cmb_tree *tree, const cmb_node *left, size_t count)
{
    size_t width = (size_t)(cover->end - cover->first), kept = count;
    cmb_state_set *sets = cover->sets.items;
    cmb_node later = CMB_NO_MATCH;

    for (size_t i = count; i-- > 0;) {
        if (cmb_tree_or_else(tree, later, left[i]) == 0)
            continue;
        later = cmb_tree_or_else(tree, eraser(cover, tree, sets + i * width), later);
        memmove(sets + --kept * width, sets + i * width, width * sizeof *sets);
    }
    cover->sets.count = (count - kept) * width;
    memmove(sets, sets + kept * width, cover->sets.count * sizeof *sets);
}

bool cmb_cover_find(cmb_cover *cover, cmb_tree *tree, cmb_node root, size_t most)
{
    size_t width = (size_t)(cover->end - cover->first), used = 0, terms = 0;
    widening w = {.tree = tree, .root = root, .first = cover->first};
    cmb_state_test tests[CMB_MAX_STATES];
    cmb_node left[MOST_TERMS_TO_PRUNE], rest = root;

    w.marks = cmb_alloc(CMB_MAX(root, CMB_LEAVES) + (size_t)1, sizeof *w.marks);
    cover->sets.count = 0;
    for (; rest != 0 && used <= most && !cmb_tree_gave_up(tree); terms++) {
        CMB_RESERVE(cover->sets, cover->sets.count + width);
        w.term = cover->sets.items + cover->sets.count;
        cover->sets.count += width;
        take_case(cover, tree, rest, w.term);
        /* A cell that can be left out saves the most. */
        for (int level = cover->end - 1; level >= cover->first && tree->states > 2; level--)
            widen(&w, level, true);
        for (int level = cover->end - 1; level >= cover->first; level--) {
            widen(&w, level, false);
            used += (size_t)cmb_state_tests(&w.term[level - cover->first], tree->states, tests);
        }
        left[terms % MOST_TERMS_TO_PRUNE] = rest;
        rest = cmb_tree_or_else(tree, eraser(cover, tree, w.term), rest);
    }
    free(w.marks);
    if (rest == 0 && terms > 1 && terms <= MOST_TERMS_TO_PRUNE)
        prune(cover, tree, left, terms);
    return rest == 0 && !cmb_tree_gave_up(tree);
}
