/* Reading a level's Lua file, in a sandbox that has no library at all. */
#include "puzzle/level.h"

#include <inttypes.h>
#include <string.h>

#include "console/sandbox.h"

enum { FORMAT = 1, SECONDS = 2, LONGEST_NAME = 60, LONGEST_TEXT = 400 };

extern const cmb_source cmb_embedded_levels[];

typedef struct reading {
    puzzle_level *level;
    const cmb_source *source;
    const char *chunk_name;
} reading;

static int integer_field(cmb_lua_call *call, const char *name, int least, int most)
{
    cmb_lua_raw_field(call->L, 1, name);
    int value = (int)cmb_lua_integer(call, -1, name, least, most);

    lua_pop(call->L, 1);
    return value;
}

static char *string_field(cmb_lua_call *call, const char *name, const char *otherwise, size_t longest)
{
    cmb_lua_raw_field(call->L, 1, name);
    const char *value = cmb_lua_optional_string(call, -1, name);

    if (value && strlen(value) > longest)
        cmb_lua_fail(call, "the level's %s is longer than %zu bytes", name, longest);
    return cmb_strdup(value ? value : otherwise);
}

/* Returns how many targets the row has. */
static int read_row(cmb_lua_call *call, puzzle_level *level, int y, const char *row)
{
    int targets = 0;

    if (strlen(row) != (size_t)level->width)
        cmb_lua_fail(call, "row %d of the board is not as long as the first", y + 1);
    for (int x = 0; x < level->width; x++) {
        if (!strchr(".OxX", row[x]))
            cmb_lua_fail(call, "row %d of the board has a character other than . O x X in column %d", y + 1,
                         x + 1);
        if (row[x] == 'O' || row[x] == 'X')
            puzzle_flip(&level->start, x, y);
        if (row[x] == 'x' || row[x] == 'X') {
            level->target_x = x;
            level->target_y = y;
            targets++;
        }
    }
    return targets;
}

static void read_board(cmb_lua_call *call, puzzle_level *level)
{
    int targets = 0;

    cmb_lua_raw_field(call->L, 1, "board");
    cmb_lua_expect_table(call, -1, "board");
    for (int y = 0; lua_rawgeti(call->L, -1, y + 1) != LUA_TNIL; y++, lua_pop(call->L, 1)) {
        const char *row = cmb_lua_string(call, -1, "a row of the board");

        if (y == PUZZLE_HEIGHT || strlen(row) > PUZZLE_WIDTH)
            cmb_lua_fail(call, "the board is larger than %d x %d cells", PUZZLE_WIDTH, PUZZLE_HEIGHT);
        if (y == 0)
            level->width = (int)strlen(row);
        level->height = y + 1;
        targets += read_row(call, level, y, row);
    }
    if (targets != 1)
        cmb_lua_fail(call, "the board needs one target, x or X, and has %d", targets);
}

static int coordinate(cmb_lua_call *call, int index, const char *what, int size)
{
    lua_rawgeti(call->L, -1, index);
    int value = (int)cmb_lua_integer(call, -1, what, 0, size - 1);

    lua_pop(call->L, 1);
    return value;
}

static void read_turn(cmb_lua_call *call, puzzle_level *level, int turn)
{
    cmb_lua_expect_table(call, -1, "a turn of the solution");
    for (int i = 1; lua_rawgeti(call->L, -1, i) != LUA_TNIL; i++, lua_pop(call->L, 1)) {
        if (i > level->cells)
            cmb_lua_fail(call, "turn %d of the solution has more cells than the level allows", turn + 1);
        cmb_lua_expect_table(call, -1, "a cell of the solution");
        int x = coordinate(call, 1, "a cell's x", level->width);

        level->solution.turns[turn].rows[coordinate(call, 2, "a cell's y", level->height)] |= UINT32_C(1)
                                                                                              << x;
    }
    lua_pop(call->L, 1);
}

static void read_solution(cmb_lua_call *call, puzzle_level *level)
{
    if (cmb_lua_raw_field(call->L, 1, "solution") == LUA_TNIL)
        return;
    cmb_lua_expect_table(call, -1, "solution");
    for (int turn = 0; lua_rawgeti(call->L, -1, turn + 1) != LUA_TNIL; turn++, lua_pop(call->L, 1)) {
        if (turn == level->turns)
            cmb_lua_fail(call, "the solution has more turns than the level allows");
        read_turn(call, level, turn);
    }
}

static int read_level(cmb_lua_call *call)
{
    puzzle_level *level = call->context;

    cmb_lua_expect_table(call, 1, "what a level's file returns");
    int format = integer_field(call, "format", 1, INT32_MAX);

    if (format != FORMAT)
        cmb_lua_fail(call, "this level has format %d, and this combsim reads format %d", format, FORMAT);
    level->name = string_field(call, "name", "Untitled", LONGEST_NAME);
    level->text = string_field(call, "text", "", LONGEST_TEXT);
    level->cells = integer_field(call, "cells", 1, PUZZLE_MOST_CELLS);
    level->turns = integer_field(call, "turns", 3, PUZZLE_MOST_TURNS);
    read_board(call, level);
    read_solution(call, level);
    return 0;
}

static int run_file(lua_State *L)
{
    static const cmb_lua_function functions[] = {{"read", read_level}, {0}};
    const reading *it = lua_touserdata(L, 1);

    lua_newtable(L);
    cmb_lua_add_functions(L, functions, it->level);
    lua_getfield(L, -1, "read");
    if (luaL_loadbufferx(L, it->source->text, it->source->size, it->chunk_name, "t") != LUA_OK)
        return lua_error(L);
    lua_call(L, 0, 1);
    lua_call(L, 1, 0);
    return 0;
}

bool puzzle_level_parse(puzzle_level *level, const cmb_source *source, cmb_diags *diags)
{
    cmb_sandbox *sandbox = cmb_sandbox_new(SECONDS, NULL);
    reading it = {level, source, cmb_sandbox_add_script(sandbox, source)};

    *level = (puzzle_level){0};
    bool read = cmb_sandbox_call(sandbox, run_file, &it, diags) == CMB_RAN;

    cmb_sandbox_free(sandbox);
    return read || cmb_hint(diags, "a level returns a table with format, cells, turns and board");
}

int puzzle_level_count(void)
{
    int count = 0;

    while (cmb_embedded_levels[count].name)
        count++;
    return count;
}

bool puzzle_level_built_in(puzzle_level *level, int64_t number, cmb_diags *diags)
{
    *level = (puzzle_level){0};
    if (number < 1 || number > puzzle_level_count())
        return cmb_fail(diags, "there is no level %" PRId64 ": they run from 1 to %d", number,
                        puzzle_level_count());
    bool read = puzzle_level_parse(level, &cmb_embedded_levels[number - 1], diags);

    level->number = (int)number;
    return read;
}

void puzzle_level_free(puzzle_level *level)
{
    free(level->name);
    free(level->text);
    level->name = level->text = NULL;
}
