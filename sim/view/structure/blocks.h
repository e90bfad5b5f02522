/* What the steps that find a circuit's structure share. Each takes a list of blocks and shortens it. */
#ifndef CMB_VIEW_STRUCTURE_BLOCKS_H
#define CMB_VIEW_STRUCTURE_BLOCKS_H

#include "view/structure.h"

/* As many boxes as can be taken in at once. */
enum { CMB_PAGE_BOXES = 16 };

typedef CMB_LIST(uint32_t) cmb_blocks;

/* Adding a block moves them all. */
uint32_t cmb_block_add(cmb_structure *structure, cmb_block_kind kind, const uint32_t *children, size_t count);
/* Appends the numbers of its units. */
void cmb_block_list_units(const cmb_structure *structure, uint32_t block, cmb_blocks *units);
/* The distance between the nearest points of two blocks, in game tiles. */
double cmb_block_gap(const cmb_point a[2], const cmb_point b[2]);
/* Equal for units that differ only in constants and colours, and unless `with_signals`, in signals. */
uint64_t cmb_unit_shape(const cmb_unit *unit, bool with_signals);

/* Ports 0 and 1 are the inputs, 2 and 3 the outputs. A neighbouring tile's wire counts as none. */
static inline uint32_t cmb_unit_own_wire(const cmb_unit *unit, int port)
{
    cmb_port at = cmb_unit_flow(unit, port > 1, port % 2);

    return at.dx || at.dy ? CMB_NONE : at.wire;
}

static inline bool cmb_unit_is_sign(const cmb_unit *unit)
{
    return unit->settings->kind == CMB_PANEL && unit->settings->panel.fixed.text && unit->placed &&
           !cmb_unit_is_wired(unit);
}

static inline int cmb_order(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static inline uint64_t cmb_hash_pair(uint64_t a, uint64_t b)
{
    return cmb_hash_mix(cmb_hash_mix(a) + b);
}

/* Gives units their roles, and in `mates`, a partition, joins those that play one together. */
void cmb_find_roles(cmb_structure *structure, uint32_t *mates);
void cmb_find_signs(cmb_structure *structure);
void cmb_fold_repeats(cmb_structure *structure, cmb_blocks *blocks);
/* Groups them if they do not fit a page. The new groups may not fit one either. */
void cmb_group_blocks(cmb_structure *structure, cmb_blocks *blocks);
/* The length of the part of a name or description that says what it is about: "route" of "route_b2", and
 * of "cpu.alu.add", which an export writes, "cpu.alu". */
size_t cmb_unit_topic(const cmb_unit *unit, const char **topic);

#endif
