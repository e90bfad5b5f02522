#include "read/rule/tree.h"

#include <string.h>

#include "circuit/circuit.h"

/* Work is counted in children. A node that is kept counts several times, which bounds memory too. */
enum { WORK_OF_A_NODE = 16, WEIGHT_OF_A_NEW_NODE = 3, MEMO_SIZE = 1 << 17 };

/* A result of cmb_tree_or_else(), which the next with the same hash replaces. */
struct cmb_tree_memo {
    cmb_node first, second, result;
};

void cmb_tree_free(cmb_tree *tree)
{
    cmb_index_free(&tree->nodes);
    free(tree->memo);
    *tree = (cmb_tree){.states = tree->states};
}

cmb_node cmb_tree_join(cmb_tree *tree, int level, const cmb_node *children)
{
    size_t states = (size_t)tree->states, known = tree->nodes.keys.count;
    cmb_node key[1 + CMB_MAX_STATES];

    tree->work += states;
    if (memcmp(children, children + 1, (states - 1) * sizeof *children) == 0 || cmb_tree_gave_up(tree))
        return children[0];
    key[0] = (cmb_node)level;
    memcpy(key + 1, children, states * sizeof *children);
    uint32_t number = cmb_index_add(&tree->nodes, key, (1 + states) * sizeof *key);

    tree->work += WORK_OF_A_NODE + (number == known ? WEIGHT_OF_A_NEW_NODE * (states + WORK_OF_A_NODE) : 0);
    return CMB_LEAVES + number;
}

cmb_node cmb_tree_test(cmb_tree *tree, int level, const cmb_state_set *set, cmb_node inside)
{
    cmb_node children[CMB_MAX_STATES];

    for (int state = 0; state < tree->states; state++)
        children[state] = cmb_state_set_has(set, state) ? inside : CMB_NO_MATCH;
    return cmb_tree_join(tree, level, children);
}

cmb_node cmb_tree_or_else(cmb_tree *tree, cmb_node first, cmb_node second)
{
    cmb_node children[CMB_MAX_STATES];

    if (first == CMB_NO_MATCH)
        return second;
    if (first < CMB_LEAVES || second == CMB_NO_MATCH || first == second || cmb_tree_gave_up(tree))
        return first;
    if (!tree->memo)
        tree->memo = cmb_alloc(MEMO_SIZE, sizeof *tree->memo);
    struct cmb_tree_memo *memo = &tree->memo[cmb_hash_mix((uint64_t)first << 32 | second) % MEMO_SIZE];
    int level = CMB_MIN(cmb_tree_level(tree, first), cmb_tree_level(tree, second));

    if (memo->first == first && memo->second == second)
        return memo->result;
    for (int state = 0; state < tree->states; state++)
        children[state] = cmb_tree_or_else(tree, cmb_tree_child(tree, first, level, state),
                                           cmb_tree_child(tree, second, level, state));
    *memo = (struct cmb_tree_memo){first, second, cmb_tree_join(tree, level, children)};
    return memo->result;
}

bool cmb_tree_treats_alike(const cmb_tree *tree, int a, int b)
{
    for (cmb_node node = CMB_LEAVES; node < cmb_tree_size(tree) && a != b; node++) {
        const cmb_node *key = cmb_tree_key(tree, node);

        if (key[0] > 0 && key[1 + a] != key[1 + b])
            return false;
    }
    return true;
}

cmb_node *cmb_tree_new_copies(const cmb_tree *from)
{
    cmb_node *copies = cmb_alloc(cmb_tree_size(from), sizeof *copies);

    for (cmb_node node = 0; node < cmb_tree_size(from); node++)
        copies[node] = node < CMB_LEAVES ? node : CMB_NONE;
    return copies;
}

cmb_node cmb_tree_copy(cmb_tree *to, const cmb_tree *from, cmb_node node, cmb_node *copies)
{
    cmb_node children[CMB_MAX_STATES];

    if (copies[node] != CMB_NONE)
        return copies[node];
    for (int state = 0; state < from->states; state++)
        children[state] = cmb_tree_copy(to, from, cmb_tree_key(from, node)[1 + state], copies);
    return copies[node] = cmb_tree_join(to, cmb_tree_level(from, node), children);
}

typedef struct tabulation {
    cmb_tree *tree;
    const cmb_tree_function *function;
    int own;
    cmb_index known; /* a level and a number */
    CMB_LIST(cmb_node) nodes;
} tabulation;

static cmb_node tabulate_from(tabulation *t, int level, uint32_t kept)
{
    const cmb_tree_function *function = t->function;
    cmb_node children[CMB_MAX_STATES];
    uint32_t key[] = {(uint32_t)level, kept};

    if (level == function->levels || kept == CMB_NONE)
        return function->leaf(function->context, t->own, kept);
    if (cmb_tree_gave_up(t->tree))
        return 0;
    uint32_t number = cmb_index_find(&t->known, key, sizeof key);

    if (number != CMB_NONE)
        return t->nodes.items[number];
    for (int state = 0; state < t->tree->states; state++)
        children[state] = tabulate_from(t, level + 1, function->see(function->context, level, kept, state));
    cmb_node node = cmb_tree_join(t->tree, level, children);

    if (!function->keeps_all) {
        t->tree->work += WORK_OF_A_NODE;
        cmb_index_add(&t->known, key, sizeof key);
        CMB_PUSH(t->nodes, node);
    }
    return node;
}

cmb_node cmb_tree_tabulate(cmb_tree *tree, const cmb_tree_function *function)
{
    cmb_node children[CMB_MAX_STATES];

    for (int own = 0; own < tree->states; own++) {
        tabulation t = {.tree = tree, .function = function, .own = own};

        children[own] = tabulate_from(&t, 1, function->see(function->context, 0, 0, own));
        cmb_index_free(&t.known);
        free(t.nodes.items);
    }
    return cmb_tree_join(tree, 0, children);
}
