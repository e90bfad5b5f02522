#include "engine/hashlife/packs.h"

#include <string.h>

enum {
    /* A longer kernel spends most of its time on tiles that look-ups would have skipped. */
    MOST_INSTRUCTIONS = 400,
    MOST_GATES = 20 * MOST_INSTRUCTIONS,
    FEWEST_PASSES = 2, /* of the longest move, for a cell that looks far */

    /* A pack's tuple has a tile's first two words, and then these for each plane. */
    HEAD_WORDS = CMB_TILE_NOTE + 1,
    PLANE_WORDS = sizeof(cmb_vector) / sizeof(uint32_t),
    MOST_WORDS = HEAD_WORDS + CMB_MOST_PACK_PLANES * PLANE_WORDS,

    /* Four by four packs are one column of a window, with room above and below for what the kernel reads. */
    SHEET_ROWS = 4 * CMB_PACK_SIDE,
    MARGIN_ROWS = CMB_PACK_SIDE + 2 * CMB_STRIP,
    PLANE_ROWS = SHEET_ROWS + MARGIN_ROWS,
    LINE_BYTES = 64,
};

#define PACK_ROW 0xFFFFu

/* Word i of a plane has the rows i, i + 4, i + 8 and i + 12, so four whole rows of a window take one shift.
 */
typedef uint64_t pack_plane __attribute__((vector_size(sizeof(cmb_vector)), aligned(4), may_alias));

void cmb_packs_init(cmb_packs *packs, cmb_tiles *tiles, const cmb_engine_options *options)
{
    *packs = (cmb_packs){
        .tiles = tiles, .vectors = cmb_engine_vectors(options), .native = cmb_native_new(options)};
}

void cmb_packs_free(cmb_packs *packs)
{
    cmb_native_finish(&packs->native);
    cmb_native_reset(&packs->native);
    cmb_kernel_free(&packs->kernel);
    cmb_tile_plan_free(&packs->plan);
    cmb_layout_free(&packs->layout);
    free(packs->roles.items);
    free(packs->window);
}

/* The outlet by which a tile drives its own copy of a wire, or CMB_NONE. Only echoes may come by others. */
static uint32_t outlet_of(const cmb_packs *packs, uint32_t wire)
{
    const cmb_taps *taps = &packs->tiles->cone.wire_taps[wire];

    CMB_EACH (const cmb_tap, tap, *taps) {
        if (tap->dx == 0 && tap->dy == 0 && (taps->count == 1 || packs->roles.echoed))
            return tap->outlet;
    }
    return CMB_NONE;
}

static bool lay_out_fields(cmb_packs *packs, const cmb_cell *cell)
{
    for (int i = 0; i < cell->field_count; i++) {
        cmb_field field = cell->fields[i];
        cmb_channel channel = {.key = {CMB_CHANNEL_WIRE, field.wire, field.signal},
                               .bits = cmb_range_bits((cmb_range){0, field.states - 1})};
        cmb_layout before = packs->layout;

        if (field.dx || field.dy || outlet_of(packs, field.wire) == CMB_NONE)
            return false;
        packs->layout = (cmb_layout){0};
        cmb_layout_merge(&packs->layout, &before, &channel, 1);
        cmb_layout_free(&before);
    }
    return packs->layout.wire_planes > 0 && packs->layout.wire_planes <= CMB_MOST_PACK_PLANES;
}

static bool derives_the_rest(const cmb_cone *cone, const cmb_wire_roles *roles)
{
    if (roles->echoed)
        return cone->depth == 0;
    for (size_t outlet = 0; outlet < cone->outlets.count; outlet++) {
        if (!cone->in_core[outlet] && (cone->depth == 0 || roles->depth == 0 ||
                                       roles->items[cone->outlets.items[outlet].wire] != CMB_WIRE_DERIVED))
            return false;
    }
    return true;
}

static bool make_plan(cmb_packs *packs)
{
    const cmb_world *world = packs->tiles->world;
    const cmb_program *program = &packs->plan.program;
    const cmb_wire_roles *roles = cmb_roles_have_core(&packs->roles) ? &packs->roles : NULL;

    packs->ticks = roles ? world->circuit->cell.period : 1;
    bool made = derives_the_rest(&packs->tiles->cone, &packs->roles) &&
                cmb_tile_plan_init(&packs->plan, &(cmb_tile_plan_request){.circuit = world->circuit,
                                                                          .grid = world->grid,
                                                                          .layout = &packs->layout,
                                                                          .ticks = packs->ticks,
                                                                          .roles = roles,
                                                                          .minimise = true,
                                                                          .most_gates = MOST_GATES});

    return made && program->instructions.count <= MOST_INSTRUCTIONS && program->calls.count == 0 &&
           packs->plan.reads.count == 0;
}

static bool find_power(cmb_packs *packs)
{
    int passes = cmb_program_light_cone(&packs->plan.program, packs->plan.planes, CMB_PACK_SIDE,
                                        CMB_PACK_SIDE, packs->cone);

    passes -= CMB_MAX(packs->cone[passes].x, packs->cone[passes].y) > CMB_PACK_SIDE;
    while (2 << packs->power <= passes)
        packs->power++;
    return passes >= FEWEST_PASSES;
}

static size_t buffer_words(const cmb_packs *packs)
{
    return (size_t)packs->plan.planes * PLANE_ROWS;
}

bool cmb_packs_prepare(cmb_packs *packs)
{
    const cmb_world *world = packs->tiles->world;
    const cmb_cell *cell = &world->circuit->cell;

    if (packs->tried || world->held)
        return packs->window && !world->held;
    packs->tried = true;
    cmb_wire_roles_init(&packs->roles, world->circuit);
    if (world->grid.edge != CMB_EDGE_OPEN || cmb_cell_count(cell) != 1 || !lay_out_fields(packs, cell) ||
        !make_plan(packs) || !find_power(packs))
        return false;
    packs->variant = cmb_tiles_plain_variant(packs->tiles, 0);
    cmb_program_share_rows(&packs->plan.program);
    /* The column is its own neighbour. What comes round the side cannot reach the centre in time. */
    cmb_kernel_init(&packs->kernel, &packs->plan.program, (cmb_strides){PLANE_ROWS, 0}, packs->vectors);
    packs->window =
        cmb_alloc(LINE_BYTES + MARGIN_ROWS + 2 * buffer_words(packs) + packs->kernel.scratch_words,
                  sizeof *packs->window);
    return true;
}

/* -1 if a field is out of its range. */
static int code_of(const cmb_packs *packs, cmb_tile tile)
{
    const cmb_tiles *tiles = packs->tiles;
    int code = 0;

    CMB_EACH (const cmb_channel, channel, packs->layout.channels) {
        cmb_set set = cmb_tiles_set(
            tiles, cmb_tile_get(tiles, tile, CMB_TILE_OUTLETS + outlet_of(packs, channel->key.id)));
        int32_t value = cmb_set_get(&set, channel->key.signal);

        if ((uint32_t)value >> channel->bits)
            return -1;
        code |= value << channel->plane;
    }
    return code;
}

static void add_echoes(cmb_packs *packs, int state)
{
    cmb_tiles *tiles = packs->tiles;
    const cmb_circuit *circuit = tiles->world->circuit;

    for (size_t i = 0; i < 2 * circuit->units.count; i++) {
        const cmb_unit *unit = &circuit->units.items[i / 2];
        uint32_t outlet = tiles->cone.unit_outlets[i / 2][i % 2];

        if (outlet == CMB_NONE)
            continue;
        cmb_echo_of(&tiles->evaluator, unit, state, &tiles->output);
        CMB_EACH (const cmb_entry, entry, tiles->output) {
            if (!cmb_roles_carry(&packs->roles, unit->out[i % 2].wire, entry->signal))
                cmb_set_add(&tiles->outlets[outlet], entry->signal, entry->value);
        }
    }
}

cmb_tile cmb_packs_tile(cmb_packs *packs, cmb_tile_code code)
{
    cmb_tiles *tiles = packs->tiles;

    CMB_EACH (const cmb_channel, channel, packs->layout.channels)
        cmb_set_add(&tiles->outlets[outlet_of(packs, channel->key.id)], channel->key.signal,
                    cmb_code_value(channel, code));
    if (packs->roles.echoed && code < packs->roles.echoed->states)
        add_echoes(packs, code);
    return cmb_tile_of_outlets(tiles, packs->variant, tiles->cone.depth > 0 ? CMB_CORE_ONLY : CMB_UNWATCHED);
}

/* The code that says all of the tile, or -1. `checked` has a tile for each code that was found to, or 0. */
static int exact_code_of(cmb_packs *packs, cmb_tile tile, cmb_tile checked[CMB_TILE_CODES])
{
    int code = code_of(packs, tile);

    if (code < 0 ||
        (checked[code] != tile && cmb_packs_tile(packs, (cmb_tile_code)code) !=
                                      cmb_tile_stripped(packs->tiles, tile, packs->tiles->cone.depth > 0)))
        return -1;
    checked[code] = tile;
    return code;
}

static cmb_tile add_pack(cmb_packs *packs, uint32_t words[MOST_WORDS])
{
    words[CMB_TILE_VARIANT] = packs->variant;
    words[CMB_TILE_NOTE] = CMB_PACK;
    return cmb_tuples_add(&packs->tiles->tables.tiles, words,
                          HEAD_WORDS + packs->layout.wire_planes * PLANE_WORDS);
}

static const pack_plane *planes_of(const cmb_packs *packs, cmb_tile pack)
{
    return (const pack_plane *)(cmb_tuple_words(&packs->tiles->tables.tiles, pack) + HEAD_WORDS);
}

cmb_tile cmb_pack_of(cmb_packs *packs, const cmb_tile tiles[CMB_PACK_TILES])
{
    uint32_t words[MOST_WORDS] = {0};
    pack_plane *planes = (pack_plane *)(words + HEAD_WORDS);
    cmb_tile checked[CMB_TILE_CODES] = {0};
    int code = 0;

    for (int i = 0; i < CMB_PACK_TILES; i++) {
        int row = i / CMB_PACK_SIDE;

        code = i > 0 && tiles[i] == tiles[i - 1] ? code : exact_code_of(packs, tiles[i], checked);
        if (code < 0)
            return 0;
        for (int plane = 0; code >> plane; plane++)
            planes[plane][row % 4] |= (uint64_t)(code >> plane & 1)
                                      << (row / 4 * CMB_PACK_SIDE + i % CMB_PACK_SIDE);
    }
    return add_pack(packs, words);
}

void cmb_pack_read(const cmb_packs *packs, cmb_tile pack, cmb_tile_code codes[CMB_PACK_TILES])
{
    const pack_plane *planes = planes_of(packs, pack);

    memset(codes, 0, CMB_PACK_TILES);
    for (uint32_t i = 0; i < 4 * packs->layout.wire_planes; i++) {
        for (uint64_t bits = planes[i / 4][i % 4]; bits; bits &= bits - 1) {
            uint32_t bit = (uint32_t)__builtin_ctzll(bits), row = bit / CMB_PACK_SIDE * 4 + i % 4;

            codes[row * CMB_PACK_SIDE + bit % CMB_PACK_SIDE] |= (cmb_tile_code)(1 << i / 4);
        }
    }
}

CMB_INLINE void fill_window(const cmb_packs *packs, const cmb_tile sheet[16], uint64_t *window)
{
    for (uint32_t plane = 0; plane < packs->layout.wire_planes; plane++, window += PLANE_ROWS) {
        for (int band = 0; band < 4; band++) {
            const cmb_tile *row = sheet + 4 * band;
            pack_plane a = planes_of(packs, row[0])[plane], b = planes_of(packs, row[1])[plane];
            pack_plane c = planes_of(packs, row[2])[plane], d = planes_of(packs, row[3])[plane];

#pragma GCC unroll 4
            for (int shift = 0; shift < 64; shift += CMB_PACK_SIDE)
                CMB_VECTOR_AT(window + band * CMB_PACK_SIDE + shift / 4) =
                    (a >> shift & PACK_ROW) | (b >> shift & PACK_ROW) << 16 | (c >> shift & PACK_ROW) << 32 |
                    d >> shift << 48;
        }
    }
    memset(window, 0, (packs->plan.planes - packs->layout.wire_planes) * sizeof(uint64_t[PLANE_ROWS]));
}

CMB_INLINE void take_plane(const uint64_t *rows, int column, pack_plane *plane)
{
    pack_plane bits = {0};

#pragma GCC unroll 4
    for (int shift = 0; shift < 64; shift += CMB_PACK_SIDE)
        bits |= (CMB_VECTOR_AT(rows + shift / 4) >> column & PACK_ROW) << shift;
    *plane = bits;
}

cmb_tile cmb_pack_of_planes(cmb_packs *packs, const uint64_t *const *planes, int column, int row)
{
    uint32_t words[MOST_WORDS] = {0};

    for (uint32_t plane = 0; plane < packs->layout.wire_planes; plane++) {
        if (planes[plane])
            take_plane(planes[plane] + row, column, (pack_plane *)(words + HEAD_WORDS) + plane);
    }
    return add_pack(packs, words);
}

/* `window` points at the pack's top row. */
CMB_INLINE cmb_tile take_pack(cmb_packs *packs, const uint64_t *window, int column)
{
    uint32_t words[MOST_WORDS];

    for (uint32_t plane = 0; plane < packs->layout.wire_planes; plane++, window += PLANE_ROWS)
        take_plane(window, column, (pack_plane *)(words + HEAD_WORDS) + plane);
    return add_pack(packs, words);
}

static bool centre_escaped(const cmb_packs *packs, const uint64_t *window)
{
    uint64_t raised = 0;

    CMB_EACH (const cmb_channel, flag, packs->plan.writes) {
        for (int row = CMB_PACK_SIDE; flag->key.kind == CMB_CHANNEL_ESCAPED && row < 3 * CMB_PACK_SIDE; row++)
            raised |= window[flag->plane * PLANE_ROWS + (uint32_t)row];
    }
    return (uint32_t)(raised >> CMB_PACK_SIDE) != 0;
}

CMB_INLINE bool move(cmb_packs *packs, const cmb_tile sheet[16], int passes, cmb_tile centre[4])
{
    uint64_t *in = packs->window + -(uintptr_t)packs->window % LINE_BYTES / sizeof *in + MARGIN_ROWS;
    uint64_t *out = in + buffer_words(packs), *scratch = out + buffer_words(packs);

    fill_window(packs, sheet, in);
    while (passes-- > 0) {
        long top = CMB_PACK_SIDE - cmb_whole_strips(packs->cone[passes].y);
        uint64_t *written = out;

        cmb_kernel_run(&packs->kernel, in + top, out + top, SHEET_ROWS - 2 * top, 1, scratch);
        out = in;
        in = written;
    }
    if (centre_escaped(packs, in))
        return false;
    for (int corner = 0; corner < 4; corner++)
        centre[corner] =
            take_pack(packs, in + (1 + corner / 2) * CMB_PACK_SIDE, (1 + corner % 2) * CMB_PACK_SIDE);
    return true;
}

static bool move_portable(cmb_packs *packs, const cmb_tile sheet[16], int passes, cmb_tile centre[4])
{
    return move(packs, sheet, passes, centre);
}

CMB_AVX2 static bool move_avx2(cmb_packs *packs, const cmb_tile sheet[16], int passes, cmb_tile centre[4])
{
    return move(packs, sheet, passes, centre);
}

/* A run is guessed to go on for three times as long as it has. */
bool cmb_packs_move(cmb_packs *packs, const cmb_tile sheet[16], int passes, cmb_tile centre[4])
{
    cmb_kernel_tend(&packs->kernel, &packs->native, passes * (double)SHEET_ROWS / CMB_STRIP,
                    3 * ++packs->moves);
    return (packs->vectors == CMB_VECTORS_PORTABLE ? move_portable : move_avx2)(packs, sheet, passes, centre);
}
