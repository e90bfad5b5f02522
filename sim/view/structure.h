/* A circuit as a tree of blocks: the modules that its names give, and the structure found in its wiring.
 * docs/internals/structure.md says how. */
#ifndef CMB_VIEW_STRUCTURE_H
#define CMB_VIEW_STRUCTURE_H

#include "base/diag.h"
#include "circuit/duties.h"

/* What a few units are recognised as, from their settings and wiring alone. */
typedef enum cmb_role {
    CMB_ROLE_NONE,
    CMB_ROLE_MEMORY,
    CMB_ROLE_LATCH,
    CMB_ROLE_CLOCK,
    CMB_ROLE_COUNTER,
    CMB_ROLE_DELAY,
    CMB_ROLE_COUNT
} cmb_role;

extern const char *const cmb_role_names[CMB_ROLE_COUNT];

typedef enum cmb_block_kind {
    CMB_BLOCK_UNIT,
    CMB_BLOCK_MODULE,
    CMB_BLOCK_GROUP,  /* units that belong together */
    CMB_BLOCK_REPEAT, /* copies of one part, which may differ in constants, in signals and in a few units */
} cmb_block_kind;

typedef struct cmb_block {
    cmb_block_kind kind;
    cmb_role role;    /* of all of it */
    const char *name; /* "core.alu", or for what was found, its place among its like: "3", "core.alu.2" */
    uint32_t parent;  /* CMB_NONE for the root, and for units that diagrams leave out */
    CMB_SPAN(uint32_t) children;
    uint32_t units, first_unit;
    uint32_t roles[CMB_ROLE_COUNT]; /* how many of each it holds */

    uint32_t copies, copies_before; /* a repeat's own, and those before it in the repeat that it is part of */
    uint32_t sample;                /* its first copy */
    uint32_t fewest, most;          /* units in a copy */
    bool opens_with_parent;

    uint64_t shape;       /* equal for blocks of like units */
    cmb_point corners[2]; /* around its units' centres */
    const char *sign;     /* for a unit, the text that stands beside it, or NULL */
    uint32_t sign_weight; /* greater for larger letters */
} cmb_block;

/* The first blocks are the units, by number. A block that the root does not lead to means nothing. */
typedef struct cmb_structure {
    const cmb_circuit *circuit;
    CMB_LIST(cmb_block) blocks;
    uint32_t root;
    bool found; /* it has blocks other than modules */
    cmb_arena arena;
} cmb_structure;

/* Borrows the circuit. Without `fold`, the only blocks are modules. With it, each block fits a page. */
void cmb_structure_find(cmb_structure *structure, const cmb_circuit *circuit, bool fold);
void cmb_structure_free(cmb_structure *structure);
/* A block by its name, by "box-N" with its number, or by a unit that it holds. CMB_NONE if there is none. */
uint32_t cmb_structure_block_named(const cmb_structure *structure, const char *name);

/* "decider", or for a machine "fast-inserter". */
const char *cmb_unit_noun(const cmb_unit *unit);
/* Whether it is a repeat, or mostly one. */
bool cmb_block_repeats(const cmb_structure *structure, uint32_t number);
/* Appends what a block is: "alu", "256 × memory cell". */
void cmb_block_put_title(cmb_text *out, const cmb_structure *structure, uint32_t number);
/* Appends lines about what it holds. */
void cmb_block_put_contents(cmb_text *out, const cmb_structure *structure, uint32_t number);
/* Appends the words that its units' names and descriptions, and the signs beside them, use most. */
void cmb_block_put_topics(cmb_text *out, const cmb_structure *structure, uint32_t number);

/* A pole only conducts, and scenery is on no wire. */
static inline bool cmb_unit_is_drawn(const cmb_unit *unit)
{
    return !unit->imagined && unit->settings->kind != CMB_POLE && unit->settings->kind != CMB_READING &&
           ((unit->settings->kind != CMB_OTHER && unit->settings->kind != CMB_MACHINE) ||
            cmb_unit_is_wired(unit));
}

/* The wire of that colour which a unit reads, or writes. A machine may do both on one connector. */
cmb_port cmb_unit_flow(const cmb_unit *unit, bool writes, int color);

/* Builders hang wires on empty constants as they do on poles. */
static inline bool cmb_settings_are_post(const cmb_settings *settings)
{
    return settings->kind == CMB_CONSTANT && settings->constant.total.count == 0;
}

#endif
