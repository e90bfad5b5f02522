/* A simulation as a board of cells. */
#include "combsim/natives.h"

static cmb_sim *board_argument(cmb_lua_call *call, const char *what)
{
    cmb_sim *sim = cmb_module_sim(call);

    cmb_lua_check(call, cmb_require_cell(sim->world.circuit, what, &call->diags));
    return sim;
}

static int native_cell(cmb_lua_call *call)
{
    int state = 0;

    cmb_lua_check(call,
                  cmb_workspace_get_cell(cmb_module_workspace(call, 1), cmb_module_coordinate(call, 2, "x"),
                                         cmb_module_coordinate(call, 3, "y"), &state, &call->diags));
    lua_pushinteger(call->L, state);
    return 1;
}

static int native_set_cell(cmb_lua_call *call)
{
    cmb_module_conclude(call, cmb_workspace_set_cell(
                                  cmb_module_workspace(call, 1), cmb_module_coordinate(call, 2, "x"),
                                  cmb_module_coordinate(call, 3, "y"),
                                  cmb_lua_integer(call, 4, "the state", INT64_MIN, INT64_MAX), &call->diags));
    return 0;
}

/* The cells of the pattern in argument 2, with its top-left cell at arguments 3 and 4. */
static const cmb_board *placed_pattern(cmb_lua_call *call)
{
    const cmb_pattern_box *pattern = cmb_module_pattern(call, 2);
    int64_t x = cmb_module_coordinate(call, 3, "x"), y = cmb_module_coordinate(call, 4, "y");
    cmb_board *board = cmb_module_scratch_board(call);

    cmb_board_paste(board, &pattern->board, x - pattern->frame.x, y - pattern->frame.y);
    board->background = cmb_cell_background(cmb_module_sim(call)->world.circuit, pattern->board.background);
    return board;
}

static int native_load(cmb_lua_call *call)
{
    board_argument(call, "load()");
    cmb_module_conclude(
        call, cmb_workspace_load(cmb_module_workspace(call, 1), placed_pattern(call), &call->diags));
    return 0;
}

static int native_stamp(cmb_lua_call *call)
{
    board_argument(call, "stamp()");
    cmb_module_conclude(
        call, cmb_workspace_stamp(cmb_module_workspace(call, 1), placed_pattern(call), &call->diags));
    return 0;
}

static int native_board(cmb_lua_call *call)
{
    cmb_sim *sim = board_argument(call, "board()");
    cmb_pattern_box *pattern = cmb_module_new_pattern(call->L);
    const char *rule = sim->world.circuit->cell.rule;

    cmb_lua_check(call, cmb_sim_read_pattern(sim, &pattern->board) ||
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
