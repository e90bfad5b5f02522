#include "engine/hashlife/move.h"

#include <string.h>

/* Looking up this many tiles takes about as long as making a node. */
enum { TILES_A_NODE = 4 };
/* So does this many of a kernel's instructions, each on a sheet of packs. */
enum { INSTRUCTIONS_A_NODE = 250 };

enum { PACK_SHEET_LEVEL = 2 };

void cmb_mover_init(cmb_mover *mover, cmb_nodes *nodes, const cmb_engine_options *options)
{
    size_t reach = (size_t)nodes->tiles.cone.reach;

    *mover = (cmb_mover){.nodes = nodes, .tile_level = 2 + __builtin_ctzl(reach), .pitch = 6 * reach};
    mover->answer_work =
        (uint64_t)(cmb_table_work_of(nodes->tiles.world->circuit).evaluation / CMB_NODE_WORK);
    cmb_packs_init(&mover->packs, &nodes->tiles, options);
    for (int i = 0; i < 2; i++)
        mover->sheets[i] = cmb_alloc(mover->pitch * mover->pitch, sizeof(cmb_tile));
}

void cmb_mover_free(cmb_mover *mover)
{
    cmb_packs_free(&mover->packs);
    free(mover->sheets[0]);
    free(mover->sheets[1]);
}

/* Puts the query to the tiles of the centre and those within `spread` of it. Within a stride, tiles near
 * the rim read the margin, or tiles that were left behind. What they make of it is wrong, but by the light
 * cone it cannot reach the centre in time. */
static void ask_sheet(cmb_mover *mover, cmb_query query, int spread)
{
    cmb_tiles *tiles = &mover->nodes->tiles;
    size_t pitch = mover->pitch, first = (size_t)(2 * tiles->cone.reach - spread), end = pitch - first;
    cmb_tile *now = mover->sheets[0], *next = mover->sheets[1];
    size_t answers = tiles->tables.answers.count;

    for (size_t y = first; y < end; y++) {
        for (size_t at = y * pitch + first; at < y * pitch + end; at++)
            next[at] = cmb_tile_answer(tiles, query, now + at, (ptrdiff_t)pitch);
    }
    mover->nodes->work += (end - first) * (end - first) / TILES_A_NODE;
    mover->nodes->work += (tiles->tables.answers.count - answers) * mover->answer_work;
    mover->sheets[0] = next;
    mover->sheets[1] = now;
}

/* The check that makes the core alone exact: in no tile of the centre did the last tick change it. With
 * `strips`, those tiles are then left with nothing else. */
static void expect_core_unchanged(cmb_mover *mover, bool strips)
{
    cmb_tiles *tiles = &mover->nodes->tiles;
    size_t pitch = mover->pitch, first = 2 * (size_t)tiles->cone.reach, end = pitch - first;

    for (size_t y = first; y < end; y++) {
        for (size_t at = y * pitch + first; at < y * pitch + end; at++) {
            cmb_tile core = cmb_tile_stripped(tiles, mover->sheets[0][at], true);

            if (core != cmb_tile_stripped(tiles, mover->sheets[1][at], true))
                longjmp(mover->escape, CMB_MOVE_UNSETTLED);
            if (strips)
                mover->sheets[0][at] = core;
        }
    }
}

static void stride_sheet(cmb_mover *mover, bool core_only)
{
    const cmb_cone *cone = &mover->nodes->tiles.cone;

    for (int i = 0; core_only && i < cone->depth; i++)
        ask_sheet(mover, CMB_QUERY_DERIVED, cone->reach);
    for (int left = cone->stride - 1; left >= 0; left--) {
        ask_sheet(mover, CMB_QUERY_OUTLETS, cone->spread[left]);
        if (core_only && left < cone->depth)
            expect_core_unchanged(mover, left == 0);
    }
}

/* The sixteen squares two levels down, row by row. */
static void split(const cmb_nodes *nodes, uint32_t node, uint32_t grid[16])
{
    for (size_t corner = 0; corner < 4; corner++) {
        const uint32_t *parts = cmb_node_at(nodes, cmb_node_at(nodes, node)->parts[corner])->parts;
        uint32_t *first = grid + corner / 2 * 8 + corner % 2 * 2;

        memcpy(first, parts, 2 * sizeof *parts);
        memcpy(first + 4, parts + 2, 2 * sizeof *parts);
    }
}

static uint32_t move_packs(cmb_mover *mover, uint32_t node, int move)
{
    int passes = 1 << (move - CMB_MOVE_STRIDES + mover->packs.power);
    cmb_tile sheet[16], centre[4];

    split(mover->nodes, node, sheet);
    if (!cmb_packs_move(&mover->packs, sheet, passes, centre))
        longjmp(mover->escape, CMB_MOVE_UNSETTLED);
    mover->nodes->work +=
        2 + (size_t)passes * mover->packs.plan.program.instructions.count / INSTRUCTIONS_A_NODE;
    return cmb_nodes_join_parts(mover->nodes, PACK_SHEET_LEVEL - 1, centre);
}

static uint32_t move_base(cmb_mover *mover, uint32_t node, int move)
{
    if (mover->packed)
        return move_packs(mover, node, move);
    const cmb_tiles *tiles = &mover->nodes->tiles;
    size_t corner = (size_t)tiles->cone.reach * (mover->pitch + 1);

    cmb_square_read(mover->nodes, node, mover->sheets[0] + corner, mover->pitch);
    if (move < CMB_MOVE_STRIDES)
        ask_sheet(mover, (cmb_query)move, 0);
    else
        stride_sheet(mover, cmb_tile_get(tiles, mover->sheets[0][corner], CMB_TILE_NOTE) == CMB_CORE_ONLY);
    return cmb_square_make(mover->nodes, mover->base_level - 1, mover->sheets[0] + 2 * corner, mover->pitch);
}

static uint32_t compute_longest(cmb_mover *mover, uint32_t node);

static inline uint32_t move_longest(cmb_mover *mover, uint32_t node)
{
    uint32_t known = cmb_node_at(mover->nodes, node)->longest;

    return known ? known : compute_longest(mover, node);
}

static void check_limits(cmb_mover *mover)
{
    if (cmb_nodes_bytes(mover->nodes) > mover->budget)
        longjmp(mover->escape, CMB_MOVE_FULL);
    if (mover->nodes->work > mover->most_work)
        longjmp(mover->escape, CMB_MOVE_OVERDUE);
    if (mover->interrupt && *mover->interrupt)
        longjmp(mover->escape, CMB_MOVE_INTERRUPTED);
}

/* The square of four that starts at `first`, in rows of `pitch`. */
static void take_four(uint32_t parts[4], const uint32_t *first, size_t pitch)
{
    memcpy(parts, first, 2 * sizeof *parts);
    memcpy(parts + 2, first + pitch, 2 * sizeof *parts);
}

/* The four overlapping squares that nine make. */
static void join_nine(cmb_nodes *nodes, int level, const uint32_t nine[9], uint32_t four[4])
{
    uint32_t parts[4][4];

    for (size_t i = 0; i < 4; i++)
        take_four(parts[i], nine + i / 2 * 3 + i % 2, 3);
    cmb_nodes_join_all(nodes, level, 4, parts, four);
}

/* Nine overlapping squares go half the way, and four made of their results go the rest. */
static uint32_t move_in_halves(cmb_mover *mover, uint32_t node, int level)
{
    static const size_t between_corners[] = {1, 4, 5, 6, 9};
    cmb_nodes *nodes = mover->nodes;
    uint32_t grid[16], parts[5][4], five[5], four[4];

    split(nodes, node, grid);
    for (size_t i = 0; i < 5; i++)
        take_four(parts[i], grid + between_corners[i], 4);
    cmb_nodes_join_all(nodes, level - 1, 5, parts, five);
    const uint32_t *corners = cmb_node_at(nodes, node)->parts;
    uint32_t nine[] = {corners[0], five[0],    corners[1], five[1],   five[2],
                       five[3],    corners[2], five[4],    corners[3]};

    for (size_t i = 0; i < 9; i++)
        nine[i] = move_longest(mover, nine[i]);
    join_nine(nodes, level - 1, nine, four);
    for (size_t i = 0; i < 4; i++)
        four[i] = move_longest(mover, four[i]);
    return cmb_nodes_join_parts(nodes, level - 1, four);
}

static uint32_t compute_longest(cmb_mover *mover, uint32_t node)
{
    int level = cmb_node_at(mover->nodes, node)->level;

    check_limits(mover);
    uint32_t result = level == mover->base_level ? move_base(mover, node, CMB_MOVE_STRIDES)
                                                 : move_in_halves(mover, node, level);

    return cmb_node_at(mover->nodes, node)->longest = result;
}

static uint32_t move_node(cmb_mover *mover, uint32_t node, int move);

static uint32_t move_quarters(cmb_mover *mover, uint32_t node, int level, int move)
{
    uint32_t grid[16], nine[9], four[4];

    split(mover->nodes, node, grid);
    for (size_t i = 0; i < 9; i++) {
        const uint32_t *first = grid + i / 3 * 4 + i % 3;

        nine[i] = cmb_nodes_middle(mover->nodes, level - 2, first[0], first[1], first[4], first[5]);
    }
    join_nine(mover->nodes, level - 1, nine, four);
    for (size_t i = 0; i < 4; i++)
        four[i] = move_node(mover, four[i], move);
    return cmb_nodes_join_parts(mover->nodes, level - 1, four);
}

static uint32_t move_node(cmb_mover *mover, uint32_t node, int move)
{
    cmb_node *known = cmb_node_at(mover->nodes, node);
    int level = known->level;

    if (move == CMB_MOVE_STRIDES + level - mover->base_level)
        return move_longest(mover, node);
    if (known->recent && known->recent_move == move)
        return known->recent;
    check_limits(mover);
    uint32_t result =
        level == mover->base_level ? move_base(mover, node, move) : move_quarters(mover, node, level, move);

    known = cmb_node_at(mover->nodes, node);
    known->recent_move = (uint8_t)move;
    return known->recent = result;
}

/* The level of the smallest square that decides the move. */
static int level_for(const cmb_mover *mover, int move)
{
    return mover->base_level + CMB_MAX(move - CMB_MOVE_STRIDES, 0);
}

static cmb_tile move_background(cmb_mover *mover, cmb_tile background, int move)
{
    int level = level_for(mover, move);
    uint32_t uniform[CMB_LEVELS];

    cmb_nodes_uniform(mover->nodes, background, level, uniform);
    uint32_t moved = move_node(mover, uniform[level], move);

    while (--level > 0)
        moved = cmb_node_at(mover->nodes, moved)->parts[0];
    return moved;
}

static cmb_plane move_plane(cmb_mover *mover, cmb_plane plane, int move)
{
    cmb_nodes *nodes = mover->nodes;
    cmb_grid grid = nodes->tiles.world->grid;
    int own = cmb_plane_level(nodes, plane);

    /* Tile numbers change with a collection, so the margins cannot be filled once and for all. */
    for (size_t at = 0; !mover->packed && at < mover->pitch * mover->pitch; at++)
        mover->sheets[0][at] = mover->sheets[1][at] = plane.background;
    if (grid.edge == CMB_EDGE_WRAP) {
        uint32_t copies = cmb_plane_repeat(nodes, plane, grid, CMB_MAX(own + 1, level_for(mover, move)));

        plane.root = move_node(mover, copies, move);
        return cmb_plane_crop(nodes, plane, grid, move_background(mover, plane.background, move));
    }
    /* The centre must hold all that the pattern can grow to. */
    plane = cmb_plane_pad(nodes, plane, CMB_MAX(own + 1, level_for(mover, move)) + 1);
    plane.root = move_node(mover, plane.root, move);
    plane.background = move_background(mover, plane.background, move);
    return cmb_plane_trim(nodes, plane);
}

static uint32_t pack_square(cmb_mover *mover, uint32_t node)
{
    cmb_tile tiles[CMB_PACK_TILES];

    cmb_square_read(mover->nodes, node, tiles, CMB_PACK_SIDE);
    cmb_tile pack = cmb_pack_of(&mover->packs, tiles);

    if (!pack)
        longjmp(mover->escape, CMB_MOVE_UNSETTLED);
    mover->nodes->work += CMB_PACK_SIDE;
    return pack;
}

static uint32_t unpack_square(cmb_mover *mover, cmb_tile pack)
{
    cmb_tile_code codes[CMB_PACK_TILES];
    cmb_tile tiles[CMB_PACK_TILES];

    cmb_pack_read(&mover->packs, pack, codes);
    for (size_t i = 0; i < CMB_PACK_TILES; i++) {
        if (!mover->unpacked[codes[i]])
            mover->unpacked[codes[i]] = cmb_packs_tile(&mover->packs, codes[i]);
        tiles[i] = mover->unpacked[codes[i]];
    }
    return cmb_square_make(mover->nodes, CMB_PACK_LEVEL, tiles, CMB_PACK_SIDE);
}

static uint32_t reform_node(cmb_mover *mover, uint32_t node, int move)
{
    cmb_node whole = *cmb_node_at(mover->nodes, node);
    bool packs = move == CMB_MOVE_PACK;
    uint32_t result;

    if (whole.recent && whole.recent_move == move)
        return whole.recent;
    check_limits(mover);
    if (packs && whole.level == CMB_PACK_LEVEL) {
        result = pack_square(mover, node);
    } else {
        for (uint32_t *part = whole.parts; part < whole.parts + 4; part++)
            *part =
                !packs && whole.level == 1 ? unpack_square(mover, *part) : reform_node(mover, *part, move);
        result = cmb_nodes_join_parts(mover->nodes, whole.level + (packs ? -CMB_PACK_LEVEL : CMB_PACK_LEVEL),
                                      whole.parts);
    }
    cmb_node_at(mover->nodes, node)->recent_move = (uint8_t)move;
    return cmb_node_at(mover->nodes, node)->recent = result;
}

static cmb_plane reform_plane(cmb_mover *mover, cmb_plane plane, int move)
{
    cmb_nodes *nodes = mover->nodes;
    uint32_t uniform[CMB_LEVELS];
    cmb_tile_code codes[CMB_PACK_TILES];

    if (move == CMB_MOVE_PACK) {
        plane = cmb_plane_pad(nodes, plane, CMB_PACK_LEVEL + CMB_LOWEST_ROOT);
        cmb_nodes_uniform(nodes, plane.background, CMB_PACK_LEVEL, uniform);
        plane.background = pack_square(mover, uniform[CMB_PACK_LEVEL]);
    } else {
        memset(mover->unpacked, 0, sizeof mover->unpacked);
        cmb_pack_read(&mover->packs, plane.background, codes);
        plane.background = cmb_packs_tile(&mover->packs, codes[0]);
    }
    plane.root = reform_node(mover, plane.root, move);
    return cmb_plane_trim(nodes, plane);
}

cmb_move_result cmb_move(cmb_mover *mover, cmb_plane *plane, int move)
{
    switch (setjmp(mover->escape)) {
    case CMB_MOVE_FULL: return CMB_MOVE_FULL;
    case CMB_MOVE_INTERRUPTED: return CMB_MOVE_INTERRUPTED;
    case CMB_MOVE_UNSETTLED: return CMB_MOVE_UNSETTLED;
    case CMB_MOVE_OVERDUE: return CMB_MOVE_OVERDUE;
    default: break;
    }
    mover->packed = cmb_tile_is_pack(&mover->nodes->tiles, plane->background);
    mover->base_level = mover->packed ? PACK_SHEET_LEVEL : mover->tile_level;
    cmb_plane moved = (move >= CMB_MOVE_PACK ? reform_plane : move_plane)(mover, *plane, move);

    if (cmb_plane_level(mover->nodes, moved) + cmb_plane_scale(mover->nodes, moved) > CMB_HIGHEST_ROOT) {
        const uint32_t *parts = cmb_node_at(mover->nodes, moved.root)->parts;

        if (mover->packed || (move != CMB_QUERY_STATE && move != CMB_QUERY_SHOWN))
            return CMB_MOVE_TOO_FAR;
        /* Wires driven past the last coordinates belong to no cell. */
        moved.root = cmb_nodes_middle(mover->nodes, CMB_HIGHEST_ROOT, parts[0], parts[1], parts[2], parts[3]);
    }
    *plane = moved;
    return CMB_MOVED;
}
