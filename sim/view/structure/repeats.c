/* Finds the parts that a circuit repeats. Like pieces form a family. Two families whose members are wired one
 * to one become a family of larger pieces, the commonest pairing first, until each piece is a whole copy.
 * Then the members of a family that stand together become a repeat, which is a piece in its turn. */
#include <math.h>

#include "base/partition.h"
#include "view/structure/blocks.h"

enum {
    MOST_PARTNERS = 12,  /* a wire with more kinds of piece is a bus, and pairs none */
    MOST_WORK = 2000000, /* pins and pairs looked at, after which the pieces grow no further */
    DEEPEST_REPEAT = 4,
    MANY = 6,        /* pairs that are no chance */
    WHOLE_PART = 6,  /* units in a piece that is worth keeping though it joined no repeat */
    NEAR_UNITS = 6,  /* game tiles between single units of one repeat, */
    NEAR_PARTS = 20, /* and between larger copies */
};

typedef struct repeat_piece {
    uint32_t block; /* CMB_NONE once it is part of its successor */
    uint32_t successor;
    uint32_t family;
    uint32_t crowd; /* the most of its like on one of its wires */
    size_t stamp;
    bool grown; /* by pairing */
} repeat_piece;

typedef struct pin {
    uint32_t wire, piece, family;
    uint64_t place; /* the unit's shape, and whether it reads or writes */
} pin;

typedef struct piece_pair {
    uint64_t pairing; /* the two families and places */
    uint32_t pieces[2];
    double gap;
} piece_pair;

typedef struct pairing {
    size_t first, end, matches; /* its pairs, and how many of them share no piece */
    double gap;
} pairing;

typedef struct piece_family {
    size_t size;
    bool busy; /* in this pass */
} piece_family;

typedef struct repeat_finder {
    cmb_structure *structure;
    CMB_LIST(repeat_piece) pieces;
    CMB_LIST(pin) pins;
    CMB_LIST(piece_pair) pairs;
    CMB_LIST(pairing) pairings;
    CMB_LIST(piece_family) families;
    cmb_index family_index;
    cmb_blocks scratch;
    size_t work, stamp;
} repeat_finder;

static const cmb_block *block_of(const repeat_finder *f, uint32_t number)
{
    return &f->structure->blocks.items[f->pieces.items[number].block];
}

static uint32_t family_named(repeat_finder *f, uint64_t name)
{
    uint32_t number = cmb_index_add(&f->family_index, &name, sizeof name);

    if (number == f->families.count)
        CMB_PUSH(f->families, (piece_family){0});
    return number;
}

static uint64_t exact_shape(repeat_finder *f, uint32_t block)
{
    uint64_t shape = 0;

    f->scratch.count = 0;
    cmb_block_list_units(f->structure, block, &f->scratch);
    CMB_EACH (const uint32_t, unit, f->scratch)
        shape += cmb_unit_shape(&f->structure->circuit->units.items[*unit], true);
    return shape;
}

static void add_piece(repeat_finder *f, uint32_t block)
{
    uint32_t number = (uint32_t)f->pieces.count, kin = family_named(f, exact_shape(f, block));

    CMB_PUSH(f->pieces, (repeat_piece){.block = block, .successor = number, .family = kin});
    CMB_EACH (const uint32_t, unit, f->scratch) {
        for (int port = 0; port < 4; port++) {
            uint32_t wire = cmb_unit_own_wire(&f->structure->circuit->units.items[*unit], port);

            if (wire != CMB_NONE)
                CMB_PUSH(f->pins,
                         (pin){wire, number, 0, f->structure->blocks.items[*unit].shape + (port > 1)});
        }
    }
}

static int compare_places(const pin *a, const pin *b)
{
    if (a->wire != b->wire)
        return cmb_order(a->wire, b->wire);
    return a->family != b->family ? cmb_order(a->family, b->family) : cmb_order(a->place, b->place);
}

static int compare_pins(const void *a, const void *b)
{
    int order = compare_places(a, b);

    return order ? order : cmb_order(((const pin *)a)->piece, ((const pin *)b)->piece);
}

/* Brings pins and families up to date, and drops the wires that stay within one piece. */
static void refresh(repeat_finder *f)
{
    pin *pins = f->pins.items;
    size_t kept = 0;

    CMB_EACH (piece_family, each, f->families)
        *each = (piece_family){0};
    CMB_EACH (repeat_piece, each, f->pieces) {
        f->families.items[each->family].size += each->block != CMB_NONE;
        each->crowd = 0;
    }
    CMB_EACH (pin, each, f->pins) {
        while (f->pieces.items[each->piece].block == CMB_NONE)
            each->piece = f->pieces.items[each->piece].successor;
        each->family = f->pieces.items[each->piece].family;
    }
    if (pins)
        qsort(pins, f->pins.count, sizeof *pins, compare_pins);
    for (size_t first = 0, end; first < f->pins.count; first = end) {
        bool shared = false;

        for (end = first; end < f->pins.count && pins[end].wire == pins[first].wire; end++)
            shared |= pins[end].piece != pins[first].piece;
        for (size_t i = first; shared && i < end; i++) {
            if (kept == 0 || compare_pins(&pins[kept - 1], &pins[i]) != 0)
                pins[kept++] = pins[i];
        }
    }
    f->pins.count = kept;
    f->work += kept + f->pieces.count / 16;
}

static void add_pairs(repeat_finder *f, const pin *const *alone, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count; j++) {
            const pin *a = alone[i], *b = alone[j];

            if (a->family != b->family)
                CMB_PUSH(f->pairs, (piece_pair){cmb_hash_pair(cmb_hash_pair(a->family, a->place),
                                                              cmb_hash_pair(b->family, b->place)),
                                                {a->piece, b->piece},
                                                cmb_block_gap(block_of(f, a->piece)->corners,
                                                              block_of(f, b->piece)->corners)});
        }
    }
}

/* Pairs the pieces that are each the only one of their like on a wire. */
static void find_pairs(repeat_finder *f)
{
    const pin *pins = f->pins.items, *alone[MOST_PARTNERS];
    size_t count = 0;

    f->pairs.count = 0;
    for (size_t first = 0, end; first < f->pins.count; first = end) {
        for (end = first; end < f->pins.count && compare_places(&pins[first], &pins[end]) == 0;)
            end++;
        for (size_t i = first; i < end; i++) {
            repeat_piece *member = &f->pieces.items[pins[i].piece];

            member->crowd = CMB_MAX(member->crowd, (uint32_t)(end - first));
        }
        if (end - first == 1 && f->families.items[pins[first].family].size > 1 && count++ < MOST_PARTNERS)
            alone[count - 1] = &pins[first];
        if (end == f->pins.count || pins[end].wire != pins[first].wire) {
            add_pairs(f, alone, count <= MOST_PARTNERS ? count : 0);
            count = 0;
        }
    }
    f->work += f->pairs.count;
}

static int compare_pairs(const void *first, const void *second)
{
    const piece_pair *a = first, *b = second;

    if (a->pairing != b->pairing)
        return cmb_order(a->pairing, b->pairing);
    if (a->gap != b->gap)
        return a->gap < b->gap ? -1 : 1;
    return a->pieces[0] != b->pieces[0] ? cmb_order(a->pieces[0], b->pieces[0])
                                        : cmb_order(a->pieces[1], b->pieces[1]);
}

static int compare_pairings(const void *first, const void *second)
{
    const pairing *a = first, *b = second;

    if (a->matches != b->matches)
        return cmb_order(b->matches, a->matches);
    return a->gap != b->gap ? (a->gap < b->gap ? -1 : 1) : cmb_order(a->first, b->first);
}

/* Whether the pair's other piece is a mere addition to this one, which then stays in its family. */
static bool outweighs(const repeat_finder *f, const piece_pair *both, int side)
{
    return block_of(f, both->pieces[side])->units >= 4 * block_of(f, both->pieces[!side])->units;
}

/* A few of a memory's cells must not be taken from the rest by whatever is wired to its ends. */
static bool may_take(const repeat_finder *f, const piece_pair *both, int side, size_t taken)
{
    const repeat_piece *member = &f->pieces.items[both->pieces[side]];

    return member->stamp != f->stamp &&
           ((taken >= MANY && outweighs(f, both, side)) ||
            taken * (block_of(f, both->pieces[side])->units > 2 ? 3 : 8) >= member->crowd);
}

/* Moves the pairs that can all be joined to the front, supposing that `expected` will be. */
static size_t match(repeat_finder *f, size_t first, size_t end, size_t expected)
{
    size_t count = 0;

    f->stamp++;
    for (size_t i = first; i < end; i++) {
        piece_pair each = f->pairs.items[i];

        if (may_take(f, &each, 0, expected) && may_take(f, &each, 1, expected)) {
            f->pieces.items[each.pieces[0]].stamp = f->pieces.items[each.pieces[1]].stamp = f->stamp;
            f->pairs.items[first + count++] = each;
        }
    }
    return count;
}

static void find_pairings(repeat_finder *f)
{
    f->pairings.count = 0;
    if (f->pairs.count)
        qsort(f->pairs.items, f->pairs.count, sizeof *f->pairs.items, compare_pairs);
    for (size_t first = 0, end; first < f->pairs.count; first = end) {
        for (end = first;
             end < f->pairs.count && f->pairs.items[end].pairing == f->pairs.items[first].pairing;)
            end++;
        size_t matches = match(f, first, end, f->pieces.count);

        matches = match(f, first, first + matches, matches);
        if (matches > 1)
            CMB_PUSH(f->pairings,
                     (pairing){first, first + matches, matches, f->pairs.items[first + matches / 2].gap});
    }
    if (f->pairings.count)
        qsort(f->pairings.items, f->pairings.count, sizeof *f->pairings.items, compare_pairings);
}

static void list_contents(const repeat_finder *f, uint32_t number, cmb_blocks *contents)
{
    if (!f->pieces.items[number].grown) {
        CMB_PUSH(*contents, f->pieces.items[number].block);
        return;
    }
    CMB_EACH (const uint32_t, child, block_of(f, number)->children)
        CMB_PUSH(*contents, *child);
}

static void absorb(repeat_finder *f, uint32_t into, uint32_t number)
{
    f->pieces.items[number].block = CMB_NONE;
    f->pieces.items[number].successor = into;
}

/* The copy at the end of a row often lacks a unit or two, and stays in the family all the same. */
static void keep_stragglers(repeat_finder *f, const pairing *joined, uint32_t old, uint32_t like)
{
    if (joined->matches * 2 < f->families.items[old].size)
        return;
    for (uint32_t i = 0; i < f->pieces.count; i++) {
        repeat_piece *each = &f->pieces.items[i];

        if (each->block != CMB_NONE && each->family == old && block_of(f, i)->units > 2 &&
            block_of(f, i)->units * 4 >= block_of(f, like)->units * 3)
            each->family = f->pieces.items[like].family;
    }
    f->work += f->pieces.count / 16;
}

static void join(repeat_finder *f, const pairing *joined, const uint32_t old[2])
{
    uint32_t kin = family_named(f, f->pairs.items[joined->first].pairing), kept = 0;

    for (int side = 0; side < 2; side++)
        kin = outweighs(f, &f->pairs.items[joined->first], side) ? old[side] : kin;
    for (size_t i = joined->first; i < joined->end; i++) {
        const uint32_t *both = f->pairs.items[i].pieces;

        f->scratch.count = 0;
        list_contents(f, both[0], &f->scratch);
        list_contents(f, both[1], &f->scratch);
        f->work += f->scratch.count;
        kept = CMB_MIN(both[0], both[1]);
        f->pieces.items[kept] = (repeat_piece){
            .block = cmb_block_add(f->structure, CMB_BLOCK_GROUP, f->scratch.items, f->scratch.count),
            .family = kin,
            .grown = true};
        absorb(f, kept, CMB_MAX(both[0], both[1]));
    }
    for (int side = 0; side < 2; side++)
        keep_stragglers(f, joined, old[side], kept);
}

/* A family takes part only in its best pairing, and waits if its partner has a better one. */
static bool join_pairs(repeat_finder *f)
{
    CMB_LIST(pairing) chosen = {0};

    refresh(f);
    find_pairs(f);
    find_pairings(f);
    CMB_EACH (const pairing, each, f->pairings) {
        const uint32_t *both = f->pairs.items[each->first].pieces;
        piece_family *a = &f->families.items[f->pieces.items[both[0]].family],
                     *b = &f->families.items[f->pieces.items[both[1]].family];

        if (!a->busy && !b->busy)
            CMB_PUSH(chosen, *each);
        a->busy = b->busy = true;
    }
    CMB_EACH (const pairing, each, chosen) {
        const uint32_t *both = f->pairs.items[each->first].pieces;

        join(f, each, (uint32_t[]){f->pieces.items[both[0]].family, f->pieces.items[both[1]].family});
    }
    free(chosen.items);
    return chosen.count > 0;
}

static void grow(repeat_finder *f)
{
    while (f->work < MOST_WORK && join_pairs(f))
        continue;
}

/* From here on, signals do not tell pieces apart: each row of a memory may have its own. */
static void forget_signals(repeat_finder *f)
{
    uint32_t *renamed = cmb_alloc(f->families.count, sizeof *renamed);

    for (uint32_t i = 0; i < f->pieces.count; i++) {
        repeat_piece *each = &f->pieces.items[i];

        if (each->block == CMB_NONE)
            continue;
        if (!renamed[each->family])
            renamed[each->family] =
                1 + (block_of(f, i)->kind == CMB_BLOCK_REPEAT ? each->family
                                                              : family_named(f, ~block_of(f, i)->shape));
        each->family = renamed[each->family] - 1;
    }
    free(renamed);
}

/* Finds which pieces stand together, by the squares of the floor that they are in. */
typedef struct gathering {
    uint32_t *together; /* a partition of the pieces */
    double *sides;      /* of the squares, by family */
    cmb_index squares;
    cmb_blocks firsts; /* the first piece in each */
} gathering;

/* A family may have drifted apart through what its members took in. Banks of any size make one memory. */
static bool are_of_a_size(const cmb_block *a, const cmb_block *b)
{
    return (a->kind == CMB_BLOCK_REPEAT && b->kind == CMB_BLOCK_REPEAT && a->most > 1) ||
           2 * (uint64_t)CMB_MAX(a->units, b->units) <= 3 * (uint64_t)CMB_MIN(a->units, b->units);
}

static void meet(repeat_finder *f, gathering *g, uint32_t number, uint64_t reason)
{
    uint32_t kin = f->pieces.items[number].family;
    cmb_point corner = block_of(f, number)->corners[0];

    if (f->families.items[kin].size < 2)
        return;
    for (int i = 0; i < 9; i++) {
        int64_t key[] = {kin, (int64_t)reason, (int64_t)floor(corner.x / g->sides[kin]) + i % 3 - 1,
                         (int64_t)floor(corner.y / g->sides[kin]) + i / 3 - 1};
        uint32_t square = i == 4 ? cmb_index_add(&g->squares, key, sizeof key)
                                 : cmb_index_find(&g->squares, key, sizeof key);

        if (square == g->firsts.count)
            CMB_PUSH(g->firsts, number);
        if (square != CMB_NONE && are_of_a_size(block_of(f, g->firsts.items[square]), block_of(f, number)))
            cmb_partition_join(g->together, g->firsts.items[square], number);
    }
}

static void gather(repeat_finder *f, gathering *g)
{
    f->stamp++;
    for (uint32_t i = 0; i < f->pieces.count; i++) {
        if (f->pieces.items[i].block == CMB_NONE)
            continue;
        const cmb_block *block = block_of(f, i);
        double *side = &g->sides[f->pieces.items[i].family];

        *side = fmax(*side, (block->units > 1 ? NEAR_PARTS : NEAR_UNITS) +
                                fmin(block->corners[1].x - block->corners[0].x,
                                     block->corners[1].y - block->corners[0].y));
    }
    /* Single units are too easily alike: they must use a wire in the same way, or use the same signals. */
    CMB_EACH (const pin, each, f->pins) {
        bool is_single = block_of(f, each->piece)->units == 1;

        f->pieces.items[each->piece].stamp = f->stamp;
        if (is_single &&
            cmb_settings_are_post(
                f->structure->circuit->units.items[block_of(f, each->piece)->first_unit].settings))
            continue;
        meet(f, g, each->piece, cmb_hash_pair(each->wire, is_single ? each->place : 0));
        if (is_single)
            meet(f, g, each->piece,
                 cmb_hash_pair(each->wire, ~exact_shape(f, f->pieces.items[each->piece].block)));
    }
    for (uint32_t i = 0; i < f->pieces.count; i++) {
        if (f->pieces.items[i].block != CMB_NONE &&
            (f->pieces.items[i].stamp != f->stamp || block_of(f, i)->units > 2))
            meet(f, g, i, 0);
    }
}

/* Banks of a memory are one memory, but rows of lamps stay rows. */
static void list_copies(const repeat_finder *f, uint32_t number, cmb_blocks *copies)
{
    const cmb_block *block = block_of(f, number);

    if (block->kind != CMB_BLOCK_REPEAT || block->most == 1) {
        CMB_PUSH(*copies, f->pieces.items[number].block);
        return;
    }
    CMB_EACH (const uint32_t, child, block->children)
        CMB_PUSH(*copies, *child);
}

/* Makes a repeat of each part of the partition that is worth one. Lamps always are. */
static bool make_repeats(repeat_finder *f, uint32_t *together, bool of_lamps)
{
    uint32_t *next = cmb_alloc(f->pieces.count, sizeof *next); /* in its part; 0 ends that */
    bool made = false;

    for (uint32_t i = (uint32_t)f->pieces.count; i-- > 0;) {
        uint32_t first = cmb_partition_root(together, i);

        if (first != i) {
            next[i] = next[first];
            next[first] = i;
        }
    }
    for (uint32_t first = 0; first < f->pieces.count; first++) {
        if (together[first] != first || !next[first])
            continue;
        f->scratch.count = 0;
        list_copies(f, first, &f->scratch);
        for (uint32_t i = next[first]; i; i = next[i])
            list_copies(f, i, &f->scratch);
        if (!of_lamps && f->scratch.count * block_of(f, first)->units < (f->scratch.count > 2 ? 4 : 6))
            continue;
        uint32_t repeat = cmb_block_add(f->structure, CMB_BLOCK_REPEAT, f->scratch.items, f->scratch.count);
        const cmb_block *blocks = f->structure->blocks.items;
        /* Banks of any size are alike. Rows of units are if their lengths are. */
        uint64_t name = cmb_hash_pair(
            blocks[blocks[repeat].sample].kind == CMB_BLOCK_UNIT ? blocks[blocks[repeat].sample].shape
                                                                 : f->pieces.items[first].family,
            blocks[repeat].most == 1 ? (uint64_t)__builtin_clz(blocks[repeat].copies) : 0);

        f->pieces.items[first] = (repeat_piece){.block = repeat, .family = family_named(f, name)};
        for (uint32_t i = next[first]; i; i = next[i])
            absorb(f, first, i);
        made = true;
    }
    free(next);
    return made;
}

static bool fold_families(repeat_finder *f)
{
    gathering g = {.together = cmb_partition_new(f->pieces.count),
                   .sides = cmb_alloc(f->families.count, sizeof *g.sides)};

    refresh(f);
    gather(f, &g);
    bool made = make_repeats(f, g.together, false);

    free(g.together);
    free(g.sides);
    free(g.firsts.items);
    cmb_index_free(&g.squares);
    return made;
}

/* Lamps, and whatever else only listens, on the same wires. */
static void fold_listeners(repeat_finder *f)
{
    uint32_t *together = cmb_partition_new(f->pieces.count);
    cmb_blocks firsts = {0};
    cmb_index index = {0};

    for (uint32_t i = 0; i < f->pieces.count; i++) {
        const cmb_unit *unit = &f->structure->circuit->units.items[block_of(f, i)->first_unit];
        const uint32_t key[] = {f->pieces.items[i].family, unit->in[0].wire, unit->in[1].wire};

        if (block_of(f, i)->kind != CMB_BLOCK_UNIT || cmb_kind_has(unit->settings->kind, CMB_DRIVES))
            continue;
        uint32_t number = cmb_index_add(&index, key, sizeof key);

        if (number == firsts.count)
            CMB_PUSH(firsts, i);
        cmb_partition_join(together, firsts.items[number], i);
    }
    make_repeats(f, together, true);
    free(together);
    free(firsts.items);
    cmb_index_free(&index);
}

void cmb_fold_repeats(cmb_structure *structure, cmb_blocks *blocks)
{
    repeat_finder f = {.structure = structure};

    CMB_EACH (const uint32_t, block, *blocks)
        add_piece(&f, *block);
    fold_listeners(&f);
    grow(&f);
    for (int depth = 0; depth < DEEPEST_REPEAT; depth++) {
        forget_signals(&f);
        grow(&f);
        if (!fold_families(&f))
            break;
    }
    blocks->count = 0;
    for (uint32_t i = 0; i < f.pieces.count; i++) {
        if (f.pieces.items[i].block == CMB_NONE)
            continue;
        f.pieces.items[i].grown &= block_of(&f, i)->units < WHOLE_PART;
        list_contents(&f, i, blocks);
    }
    free(f.pieces.items);
    free(f.pins.items);
    free(f.pairs.items);
    free(f.pairings.items);
    free(f.families.items);
    free(f.scratch.items);
    cmb_index_free(&f.family_index);
}
