/* Requests that play the puzzle. Each is answered with the whole game. */
#include "base/source.h"
#include "puzzle/search.h"
#include "workbench/api.h"

static json_t *rows_of(const puzzle_level *level, const puzzle_cells *cells)
{
    json_t *rows = json_array();

    for (int y = 0; y < level->height; y++)
        json_array_append_new(rows, json_integer(cells->rows[y]));
    return rows;
}

static bool put_game(wb_call *call)
{
    static const char *const verdicts[] = {"playing", "won", "lost"};
    const puzzle_game *game = call->bench->game;
    const puzzle_level *level = &game->level;
    puzzle_position next = puzzle_forecast(level, &game->now);

    wb_answer(call, "{sisososiso}", "number", level->number, "name", cmb_json_text(level->name), "text",
              cmb_json_text(level->text), "width", level->width, "target",
              wb_rect((cmb_rect){level->target_x, level->target_y, 1, 1}));
    wb_answer(call, "{sosososo}", "alive", rows_of(level, &game->now.alive), "marks",
              rows_of(level, &game->now.marks), "hinted", rows_of(level, &game->hinted), "next",
              rows_of(level, &next.alive));
    puzzle_put_status(&call->scratch, game);
    return wb_answer(call, "{sisisssoso}", "streak", game->now.streak, "goal", PUZZLE_STREAK, "verdict",
                     verdicts[puzzle_judge(level, &game->now)], "remark",
                     cmb_json_text(cmb_text_string(&game->remark)), "status", wb_take_scratch(call));
}

static bool list_levels(wb_call *call)
{
    json_t *names = json_array();
    bool read = true;

    for (int number = 1; read && number <= puzzle_level_count(); number++) {
        puzzle_level level;

        read = puzzle_level_built_in(&level, number, &call->diags);
        json_array_append_new(names, cmb_json_text(read ? level.name : ""));
        puzzle_level_free(&level);
    }
    return wb_answer(call, "{so}", "names", names) && read;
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

static bool start(wb_call *call)
{
    puzzle_level level = {0};
    puzzle_game *game = read_level(call, &level) ? puzzle_game_new(&level, &call->diags) : NULL;

    puzzle_level_free(&level);
    if (!game)
        return false;
    puzzle_game_free(call->bench->game);
    call->bench->game = game;
    return put_game(call);
}

static bool has_game(wb_call *call)
{
    return call->bench->game || cmb_fail(&call->diags, "no level has been started");
}

static bool toggle(wb_call *call)
{
    int64_t x, y;

    if (!has_game(call) || !wb_point(call, &x, &y))
        return false;
    puzzle_toggle(call->bench->game, x, y);
    return put_game(call);
}

static bool end_turn(wb_call *call)
{
    return has_game(call) && puzzle_end_turn(call->bench->game, &call->diags) && put_game(call);
}

static bool undo(wb_call *call)
{
    return has_game(call) && puzzle_undo(call->bench->game, &call->diags) && put_game(call);
}

static bool restart(wb_call *call)
{
    return has_game(call) && puzzle_restart(call->bench->game, &call->diags) && put_game(call);
}

static bool hint(wb_call *call)
{
    if (!has_game(call))
        return false;
    puzzle_hint(call->bench->game);
    return put_game(call);
}

const wb_route wb_puzzle_routes[] = {
    {"puzzle/levels", list_levels, false}, {"puzzle/start", start, false},
    {"puzzle/toggle", toggle, false},      {"puzzle/end-turn", end_turn, false},
    {"puzzle/undo", undo, false},          {"puzzle/restart", restart, false},
    {"puzzle/hint", hint, false},          {0},
};
