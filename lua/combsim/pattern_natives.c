/* Patterns: cells apart from any circuit. A pattern never changes once it is made. */
#include "base/limits.h"
#include "base/output.h"
#include "base/source.h"
#include "combsim/natives.h"
#include "read/pattern.h"

#define PATTERN_BOX "combsim.PatternBox"

static void empty_box(void *object)
{
    cmb_pattern_box *box = object;

    cmb_board_free(&box->board);
    free(box->rule);
    *box = (cmb_pattern_box){0};
}

static int free_box(lua_State *L)
{
    empty_box(luaL_checkudata(L, 1, PATTERN_BOX));
    return 0;
}

cmb_pattern_box *cmb_module_new_pattern(lua_State *L)
{
    enum { PATTERN_KILOBYTES = 64 }; /* towards the next collection, since Lua does not see the cells */

    if (lua_gc(L, LUA_GCISRUNNING) == 1)
        lua_gc(L, LUA_GCSTEP, PATTERN_KILOBYTES);
    cmb_pattern_box *box = lua_newuserdatauv(L, sizeof *box, 0);

    *box = (cmb_pattern_box){0};
    if (luaL_newmetatable(L, PATTERN_BOX)) {
        lua_pushcfunction(L, free_box);
        lua_setfield(L, -2, "__gc");
    }
    lua_setmetatable(L, -2);
    return cmb_hold(box, empty_box);
}

cmb_pattern_box *cmb_module_pattern(cmb_lua_call *call, int index)
{
    cmb_pattern_box *box = luaL_testudata(call->L, index, PATTERN_BOX);

    if (!box)
        cmb_lua_fail(call, "a pattern was expected");
    return box;
}

static void release_board(void *board)
{
    cmb_board_free(board);
}

cmb_board *cmb_module_scratch_board(cmb_lua_call *call)
{
    return cmb_lua_scratch(call, sizeof(cmb_board), release_board);
}

/* Files number an ant's states as Golly does, and patterns here as its cell does. */
static void use_cell_states(cmb_pattern_box *pattern)
{
    uint8_t states[CMB_MAX_STATES] = {0};
    cmb_rule rule;

    if (!pattern->rule || !cmb_rule_parse(&rule, pattern->rule, NULL, NULL) || rule.family != CMB_ANT)
        return;
    for (int state = 0; state < rule.states; state++)
        states[cmb_rule_file_state(&rule, state)] = (uint8_t)state;
    CMB_EACH (cmb_chunk, chunk, pattern->board.chunks) {
        for (int i = 0; i < CMB_CHUNK * CMB_CHUNK; i++)
            chunk->cells[i] = states[chunk->cells[i]];
    }
}

static void release_pattern(void *pattern)
{
    cmb_pattern_free(pattern);
}

static int native_read_pattern(cmb_lua_call *call)
{
    cmb_pattern *pattern = cmb_lua_scratch(call, sizeof *pattern, release_pattern);
    cmb_source text = cmb_source_of("pattern", cmb_lua_string(call, 1, "the pattern"));
    bool read = lua_toboolean(call->L, 2) ? cmb_pattern_parse(pattern, &text, &call->diags)
                                          : cmb_pattern_read(pattern, text.text, &call->diags);

    cmb_module_conclude(call, read && cmb_pattern_expand(pattern, &call->diags));
    cmb_pattern_box *box = cmb_module_new_pattern(call->L);

    *box = (cmb_pattern_box){pattern->board, pattern->frame, pattern->rule};
    pattern->board = (cmb_board){0};
    pattern->rule = NULL;
    use_cell_states(box);
    return 1;
}

static int native_pattern_facts(cmb_lua_call *call)
{
    const cmb_pattern_box *pattern = cmb_module_pattern(call, 1);
    lua_State *L = call->L;

    lua_newtable(L);
    cmb_lua_set_integer(L, "x", pattern->frame.x);
    cmb_lua_set_integer(L, "y", pattern->frame.y);
    cmb_lua_set_integer(L, "width", pattern->frame.width);
    cmb_lua_set_integer(L, "height", pattern->frame.height);
    cmb_lua_set_integer(L, "population", (int64_t)cmb_board_population(&pattern->board));
    cmb_lua_set_string(L, "rule", pattern->rule);
    return 1;
}

static int native_pattern_cell(cmb_lua_call *call)
{
    const cmb_pattern_box *pattern = cmb_module_pattern(call, 1);

    lua_pushinteger(call->L,
                    cmb_board_get(&pattern->board, pattern->frame.x + cmb_module_coordinate(call, 2, "x"),
                                  pattern->frame.y + cmb_module_coordinate(call, 3, "y")));
    return 1;
}

static int native_soup(cmb_lua_call *call)
{
    int64_t width = cmb_lua_integer(call, 1, "the width", 1, CMB_LIMIT_GRID_SIDE);
    int64_t height = cmb_lua_integer(call, 2, "the height", 1, CMB_LIMIT_GRID_SIDE);
    double density = cmb_lua_number(call, 3, "the density");
    int64_t seed = cmb_lua_integer(call, 4, "the seed", 0, INT64_MAX);
    int states = (int)cmb_lua_integer(call, 5, "the number of states", 2, CMB_MAX_STATES);

    if (!(density >= 0 && density <= 1))
        cmb_lua_fail(call, "the density is from 0 to 1, not %g", density);
    if ((size_t)((width + CMB_CHUNK - 1) / CMB_CHUNK * ((height + CMB_CHUNK - 1) / CMB_CHUNK)) >
        CMB_LIMIT_PATTERN_CHUNKS)
        cmb_lua_check(call, cmb_fail_too_many_cells(&call->diags, "soup()"));
    cmb_pattern_box *box = cmb_module_new_pattern(call->L);

    box->frame = (cmb_rect){0, 0, width, height};
    cmb_board_fill_soup(&box->board, width, height, density, (uint64_t)seed, states);
    return 1;
}

static int compare_chunks(const void *first, const void *second)
{
    const cmb_chunk *a = first, *b = second;

    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

/* The cells that are not 0, row by row from the pattern's corner, as string.unpack("i8i8B") reads them. */
static int native_live_cells(cmb_lua_call *call)
{
    const cmb_pattern_box *pattern = cmb_module_pattern(call, 1);
    size_t count = pattern->board.chunks.count;
    cmb_chunk *chunks = cmb_alloc(count, sizeof *chunks);

    for (size_t i = 0; i < count; i++)
        chunks[i] = pattern->board.chunks.items[i];
    qsort(chunks, count, sizeof *chunks, compare_chunks);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && chunks[end].y == chunks[first].y)
            end++;
        for (size_t row = 0; row < (end - first) * CMB_CHUNK; row++) {
            const cmb_chunk *chunk = &chunks[first + row % (end - first)];
            int64_t y = (int64_t)(row / (end - first));

            for (int64_t x = 0; x < CMB_CHUNK; x++) {
                int64_t place[] = {chunk->x + x - pattern->frame.x, chunk->y + y - pattern->frame.y};

                if (!chunk->cells[y * CMB_CHUNK + x])
                    continue;
                cmb_text_append(&call->text, place, sizeof place);
                cmb_text_append(&call->text, &chunk->cells[y * CMB_CHUNK + x], 1);
            }
        }
    }
    free(chunks);
    return cmb_lua_push_text(call);
}

/* Mirrors left to right, top to bottom and then about the diagonal, as asked. The corner stays put. */
static int native_transform(cmb_lua_call *call)
{
    const cmb_pattern_box *from = cmb_module_pattern(call, 1);
    bool flip_x = lua_toboolean(call->L, 2), flip_y = lua_toboolean(call->L, 3),
         swap = lua_toboolean(call->L, 4);
    cmb_pattern_box *to = cmb_module_new_pattern(call->L);
    cmb_rect frame = from->frame;

    to->frame = swap ? (cmb_rect){frame.x, frame.y, frame.height, frame.width} : frame;
    to->rule = from->rule ? cmb_strdup(from->rule) : NULL;
    CMB_EACH (const cmb_chunk, chunk, from->board.chunks) {
        for (int i = 0; i < CMB_CHUNK * CMB_CHUNK; i++) {
            int64_t x = chunk->x + i % CMB_CHUNK - frame.x, y = chunk->y + i / CMB_CHUNK - frame.y;

            x = flip_x ? frame.width - 1 - x : x;
            y = flip_y ? frame.height - 1 - y : y;
            if (chunk->cells[i])
                cmb_board_set(&to->board, frame.x + (swap ? y : x), frame.y + (swap ? x : y),
                              chunk->cells[i]);
        }
    }
    return 1;
}

/* The cells with the top-left corner of `area` moved to (0, 0). */
static const cmb_board *moved_to_origin(cmb_lua_call *call, const cmb_board *cells, cmb_rect area)
{
    cmb_board *board = cmb_module_scratch_board(call);

    cmb_board_paste(board, cells, -area.x, -area.y);
    return board;
}

static int native_same_shape(cmb_lua_call *call)
{
    const cmb_board *a = &cmb_module_pattern(call, 1)->board, *b = &cmb_module_pattern(call, 2)->board;

    lua_pushboolean(call->L, cmb_board_equal(moved_to_origin(call, a, cmb_board_bounds(a)),
                                             moved_to_origin(call, b, cmb_board_bounds(b))));
    return 1;
}

static int native_write_pattern(cmb_lua_call *call)
{
    const cmb_pattern_box *pattern = cmb_module_pattern(call, 1);
    const char *path = cmb_lua_optional_string(call, 2, "the path");
    cmb_rule rule;

    cmb_pattern_write(&call->text, path ? cmb_pattern_format_of(path) : CMB_RLE, &pattern->board,
                      (cmb_grid){0}, pattern->rule ? cmb_rule_for_file(&rule, pattern->rule) : NULL);
    if (!path)
        return cmb_lua_push_text(call);
    cmb_module_conclude(call, cmb_write_file(path, call->text.items, call->text.count, &call->diags));
    return 0;
}

const cmb_lua_function cmb_module_pattern_natives[] = {
    {"read_pattern", native_read_pattern},
    {"pattern_facts", native_pattern_facts},
    {"pattern_cell", native_pattern_cell},
    {"soup", native_soup},
    {"live_cells", native_live_cells},
    {"transform", native_transform},
    {"same_shape", native_same_shape},
    {"write_pattern", native_write_pattern},
    {0},
};
