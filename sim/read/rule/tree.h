/* Decision trees over the states of some cells, with equal subtrees made once. A node asks about the cell
 * of its level, and its children ask only about later levels. No node has all its children equal, so equal
 * functions have equal roots. */
#ifndef CMB_READ_RULE_TREE_H
#define CMB_READ_RULE_TREE_H

#include <signal.h>

#include "base/index.h"
#include "base/limits.h"

/* Numbers below CMB_LEAVES are leaves, which stand for themselves. */
typedef uint32_t cmb_node;
enum { CMB_NO_MATCH = 511, CMB_LEAVES, CMB_LEAF_LEVEL = INT32_MAX };

typedef struct cmb_state_set {
    uint64_t words[4];
} cmb_state_set;

/* Set `states`, perhaps `interrupt`, and leave the rest zero. */
typedef struct cmb_tree {
    int states;
    const volatile sig_atomic_t *interrupt;
    cmb_index nodes; /* each key is the level, then the children */
    struct cmb_tree_memo *memo;
    size_t work;
} cmb_tree;

void cmb_tree_free(cmb_tree *tree);
cmb_node cmb_tree_join(cmb_tree *tree, int level, const cmb_node *children);
/* `inside` where the cell of that level is in the set, and CMB_NO_MATCH elsewhere. */
cmb_node cmb_tree_test(cmb_tree *tree, int level, const cmb_state_set *set, cmb_node inside);
/* `first`, but `second` wherever that gives CMB_NO_MATCH. */
cmb_node cmb_tree_or_else(cmb_tree *tree, cmb_node first, cmb_node second);

/* Whether no node tells the two states apart, but at level 0. */
bool cmb_tree_treats_alike(const cmb_tree *tree, int a, int b);

/* Copies a node of another tree. `copies` has an entry for each of that tree's numbers: CMB_NONE, or what
 * the node becomes, which each leaf must have. */
cmb_node cmb_tree_copy(cmb_tree *to, const cmb_tree *from, cmb_node node, cmb_node *copies);
/* Such a list, in which leaves stay as they are. The caller frees it. */
cmb_node *cmb_tree_new_copies(const cmb_tree *from);

/* A function that looks at the cells in turn, and keeps a number in mind. Level 0 is the cell's own state. */
typedef struct cmb_tree_function {
    const void *context;
    int levels;
    bool keeps_all; /* no two ways lead to the same number, so nothing is worth remembering */
    /* The new number. If it cannot matter any more, CMB_NONE saves time. At level 0 the old one is 0. */
    uint32_t (*see)(const void *context, int level, uint32_t kept, int state);
    cmb_node (*leaf)(const void *context, int own, uint32_t kept);
} cmb_tree_function;

cmb_node cmb_tree_tabulate(cmb_tree *tree, const cmb_tree_function *function);

static inline bool cmb_tree_interrupted(const cmb_tree *tree)
{
    return tree->interrupt && *tree->interrupt;
}

/* At the limit on work, or at an interrupt. From then on, results mean nothing. */
static inline bool cmb_tree_gave_up(const cmb_tree *tree)
{
    return tree->work > CMB_LIMIT_RULE_WORK || cmb_tree_interrupted(tree);
}

/* One more than the highest number of a node. */
static inline size_t cmb_tree_size(const cmb_tree *tree)
{
    return CMB_LEAVES + tree->nodes.keys.count;
}

static inline const cmb_node *cmb_tree_key(const cmb_tree *tree, cmb_node node)
{
    return (const void *)tree->nodes.keys.items[node - CMB_LEAVES].bytes;
}

static inline int cmb_tree_level(const cmb_tree *tree, cmb_node node)
{
    return node < CMB_LEAVES ? CMB_LEAF_LEVEL : (int)cmb_tree_key(tree, node)[0];
}

/* The node itself, unless it asks about that level. */
static inline cmb_node cmb_tree_child(const cmb_tree *tree, cmb_node node, int level, int state)
{
    return cmb_tree_level(tree, node) == level ? cmb_tree_key(tree, node)[1 + state] : node;
}

static inline bool cmb_state_set_has(const cmb_state_set *set, int state)
{
    return set->words[state / 64] >> state % 64 & 1;
}

static inline void cmb_state_set_add(cmb_state_set *set, int state)
{
    set->words[state / 64] |= (uint64_t)1 << state % 64;
}

#endif
