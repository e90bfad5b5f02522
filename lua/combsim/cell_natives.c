/* A simulation as a board of cells. */
#include "base/limits.h"
#include "combsim/natives.h"
#include "run/cells.h"

static cmb_sim *board_argument(cmb_lua_call *call, const char *what)
{
    cmb_sim *sim = cmb_module_sim(call);

    cmb_lua_check(call, cmb_require_cell(sim->world.circuit, what, &call->diags));
    return sim;
}

/* An area of that size whose top-left cell is in arguments `index` and `index + 1`. */
static cmb_rect area_on_board(cmb_lua_call *call, const cmb_sim *sim, int index, int64_t width,
                              int64_t height)
{
    cmb_grid grid = sim->world.grid;
    cmb_rect area = {cmb_module_coordinate(call, index, "x"), cmb_module_coordinate(call, index + 1, "y"),
                     width, height};

    if (width > 0 && height > 0 &&
        !(cmb_grid_contains(grid, area.x, area.y) &&
          cmb_grid_contains(grid, area.x + width - 1, area.y + height - 1)))
        cmb_lua_fail(call, "%lld x %lld cells at (%lld, %lld) do not lie on the %lld x %lld board",
                     (long long)width, (long long)height, (long long)area.x, (long long)area.y,
                     (long long)grid.width, (long long)grid.height);
    return area;
}

static int native_cell(cmb_lua_call *call)
{
    cmb_sim *sim = board_argument(call, "cell()");
    uint8_t state;

    cmb_sim_read_cells(sim, CMB_VIEW_STATE, area_on_board(call, sim, 2, 1, 1), &state);
    lua_pushinteger(call->L, state);
    return 1;
}

static int native_set_cell(cmb_lua_call *call)
{
    cmb_sim *sim = board_argument(call, "set_cell()");
    uint8_t state = (uint8_t)cmb_lua_integer(call, 4, "the state", 0, sim->world.circuit->cell.states - 1);

    cmb_module_conclude(call,
                        cmb_sim_set_cells(sim, area_on_board(call, sim, 2, 1, 1), &state, &call->diags));
    return 0;
}

static int native_load(cmb_lua_call *call)
{
    cmb_sim *sim = board_argument(call, "load()");
    const cmb_pattern_box *pattern = cmb_module_pattern(call, 2);
    cmb_rect area = area_on_board(call, sim, 3, pattern->frame.width, pattern->frame.height);
    cmb_board *board = cmb_module_scratch_board(call);

    cmb_board_paste(board, &pattern->board, area.x - pattern->frame.x, area.y - pattern->frame.y);
    cmb_module_conclude(call, cmb_sim_load(sim, board, &call->diags));
    return 0;
}

static int native_stamp(cmb_lua_call *call)
{
    cmb_sim *sim = board_argument(call, "stamp()");
    const cmb_pattern_box *pattern = cmb_module_pattern(call, 2);
    cmb_rect area = area_on_board(call, sim, 3, pattern->frame.width, pattern->frame.height);

    if ((double)area.width * (double)area.height > (double)CMB_LIMIT_GRID_TILES)
        cmb_lua_fail(call, "the pattern covers more than the limit of %lld cells",
                     (long long)CMB_LIMIT_GRID_TILES);
    size_t count = (size_t)(area.width * area.height);
    uint8_t *cells = cmb_arena_alloc(&call->arena, count, 1),
            *stamped = cmb_arena_alloc(&call->arena, count, 1);

    cmb_lua_check(call, cmb_sim_finish_generation(sim, &call->diags));
    if (count == 0)
        return 0;
    cmb_sim_read_cells(sim, CMB_VIEW_STATE, area, cells);
    cmb_board_read(&pattern->board, pattern->frame, stamped);
    for (size_t i = 0; i < count; i++)
        cells[i] = stamped[i] ? stamped[i] : cells[i];
    cmb_module_conclude(call, cmb_sim_set_cells(sim, area, cells, &call->diags));
    return 0;
}

static int native_board(cmb_lua_call *call)
{
    cmb_sim *sim = board_argument(call, "board()");
    cmb_pattern_box *pattern = cmb_module_new_pattern(call->L);
    const char *rule = sim->world.circuit->cell.rule;

    cmb_lua_check(call, cmb_sim_read_board(sim, CMB_VIEW_STATE, &pattern->board) ||
                            cmb_fail_too_many_cells(&call->diags, "board()"));
    pattern->frame = cmb_board_bounds(&pattern->board);
    pattern->rule = rule ? cmb_strdup(rule) : NULL;
    return 1;
}

static int native_population(cmb_lua_call *call)
{
    cmb_count population = cmb_sim_count_cells(board_argument(call, "population()"));

    if (population <= LUA_MAXINTEGER)
        lua_pushinteger(call->L, (lua_Integer)population);
    else
        lua_pushnumber(call->L, (lua_Number)population);
    return 1;
}

static int native_stop(cmb_lua_call *call)
{
    cmb_module_conclude(call, cmb_sim_stop_cells(board_argument(call, "stop()"), &call->diags));
    return 0;
}

static int native_start(cmb_lua_call *call)
{
    cmb_module_conclude(call, cmb_sim_start_cells(board_argument(call, "start()"), &call->diags));
    return 0;
}

const cmb_lua_function cmb_module_cell_natives[] = {
    {"cell", native_cell},   {"set_cell", native_set_cell}, {"load", native_load},
    {"stamp", native_stamp}, {"board", native_board},       {"population", native_population},
    {"stop", native_stop},   {"start", native_start},       {0},
};
