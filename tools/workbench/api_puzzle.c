/* Requests that play the puzzle. The page keeps its game as a level and the moves made, and each request
 * plays those again, so any number of tabs can each have their own. */
#include "base/source.h"
#include "puzzle/progress.h"
#include "puzzle/search.h"
#include "workbench/api.h"

static json_t *rows_of(const puzzle_level *level, const puzzle_cells *cells)
{
    json_t *rows = json_array();

    for (int y = 0; y < level->height; y++)
        json_array_append_new(rows, json_integer(cells->rows[y]));
    return rows;
}

/* The page hands it back, so that one hint carries on from the last. */
static json_t *plan_of(const puzzle_game *game)
{
    json_t *turns = json_array();

    for (int turn = 0; turn < game->level.turns; turn++)
        json_array_append_new(turns, rows_of(&game->level, &game->plan.turns[turn]));
    return turns;
}

static void read_plan(const json_t *turns, puzzle_game *game)
{
    for (size_t turn = 0; turn < (size_t)game->level.turns; turn++) {
        for (size_t y = 0; y < (size_t)game->level.height; y++)
            game->plan.turns[turn].rows[y] =
                (uint32_t)json_integer_value(json_array_get(json_array_get(turns, turn), y)) &
                UINT32_MAX >> (PUZZLE_WIDTH - game->level.width);
    }
}

static bool put_game(wb_call *call, const puzzle_game *game)
{
    static const char *const verdicts[] = {"playing", "won", "lost"};
    const puzzle_level *level = &game->level;
    puzzle_position next = puzzle_forecast(level, &game->now);

    wb_answer(call, "{sisososiso}", "number", level->number, "name", cmb_json_text(level->name), "text",
              cmb_json_text(level->text), "width", level->width, "target",
              wb_rect((cmb_rect){level->target_x, level->target_y, 1, 1}));
    wb_answer(call, "{sosososo}", "alive", rows_of(level, &game->now.alive), "marks",
              rows_of(level, &game->now.marks), "hinted", rows_of(level, &game->hinted), "next",
              rows_of(level, &next.alive));
    puzzle_put_moves(&call->scratch, game);
    wb_answer(call, "{soso}", "moves", wb_take_scratch(call), "plan", plan_of(game));
    puzzle_put_status(&call->scratch, game);
    return wb_answer(call, "{sisisssoso}", "streak", game->now.streak, "goal", PUZZLE_STREAK, "verdict",
                     verdicts[puzzle_judge(level, &game->now)], "remark",
                     cmb_json_text(cmb_text_string(&game->remark)), "status", wb_take_scratch(call));
}

static bool list_levels(wb_call *call)
{
    json_t *levels = json_array();
    bool read = true;

    for (int number = 1; read && number <= puzzle_level_count(); number++) {
        puzzle_level level;

        read = puzzle_level_built_in(&level, number, &call->diags);
        json_array_append_new(levels, json_pack("{sosb}", "name", cmb_json_text(read ? level.name : ""),
                                                "won", puzzle_was_won(number)));
        puzzle_level_free(&level);
    }
    return wb_answer(call, "{sosi}", "levels", levels, "reached", puzzle_reached_level()) && read;
}

static bool read_level(wb_call *call, puzzle_level *level)
{
    const char *text;
    int64_t number;

    if (wb_has(call, "number"))
        return wb_integer(call, "number", 1, INT32_MAX, &number) &&
               puzzle_level_built_in(level, number, &call->diags);
    if (!wb_string(call, "text", &text))
        return false;
    cmb_source source = cmb_source_of("level", text);

    return puzzle_level_parse(level, &source, &call->diags);
}

static bool act(wb_call *call, puzzle_game *game, const char *action)
{
    int64_t x, y;

    if (strcmp(action, "end-turn") == 0)
        return puzzle_end_turn(game, &call->diags);
    if (strcmp(action, "undo") == 0)
        return puzzle_undo(game, &call->diags);
    if (strcmp(action, "restart") == 0)
        return puzzle_restart(game, &call->diags);
    if (strcmp(action, "hint") == 0) {
        puzzle_hint(game);
        return true;
    }
    if (strcmp(action, "toggle") != 0)
        return cmb_fail(&call->diags, "there is no action named '%s'", action);
    if (!wb_point(call, &x, &y))
        return false;
    puzzle_toggle(game, x, y);
    return true;
}

/* Without an action, it starts the level or takes up the game that was left in it. */
static bool play(wb_call *call)
{
    const char *action = wb_text(call, "action"), *moves;
    puzzle_level level = {0};
    puzzle_game *game = read_level(call, &level) ? puzzle_game_new(&level, &call->diags) : NULL;
    bool played = game != NULL;

    puzzle_level_free(&level);
    if (game && action) {
        read_plan(json_object_get(call->request, "plan"), game);
        played = wb_string(call, "moves", &moves) && puzzle_make_moves(game, moves, &call->diags) &&
                 act(call, game, action);
    } else if (game) {
        played = puzzle_resume(game, &call->diags);
    }
    if (played &&
        !(puzzle_note_level(game, &call->diags) && (!action || puzzle_note_moves(game, &call->diags))))
        cmb_text_printf(&game->remark, " Progress is not being saved: %s", call->diags.list.items[0].message);
    played = played && put_game(call, game);
    puzzle_game_free(game);
    return played;
}

const wb_route wb_puzzle_routes[] = {
    {"puzzle/levels", .aside = list_levels},
    {"puzzle/play", .aside = play},
    {0},
};
