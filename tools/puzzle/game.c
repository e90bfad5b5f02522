#include "puzzle/game.h"

#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "puzzle/search.h"
#include "read/netlist.h"
#include "run/cells.h"

/* A hint weighs about this many positions' moves, in its wide search. */
enum { NARROW = 24, HINT_POSITIONS = 6000 };

static bool load(puzzle_game *game, const puzzle_cells *alive, cmb_diags *diags)
{
    cmb_board board = {0};

    for (int y = 0; y < game->level.height; y++) {
        for (int x = 0; x < game->level.width; x++)
            cmb_board_set(&board, x, y, puzzle_has(alive, x, y));
    }
    bool loaded = cmb_sim_load(game->sim, &board, diags);

    cmb_board_free(&board);
    return loaded;
}

static puzzle_cells read_board(puzzle_game *game)
{
    uint8_t states[PUZZLE_WIDTH * PUZZLE_HEIGHT];
    puzzle_cells alive = {0};

    cmb_sim_read_cells(game->sim, CMB_VIEW_SHOWN, cmb_grid_rect(game->sim->world.grid), states);
    for (int i = 0; i < game->level.width * game->level.height; i++) {
        if (states[i])
            puzzle_flip(&alive, i % game->level.width, i / game->level.width);
    }
    return alive;
}

static void arrive(puzzle_game *game, puzzle_position position)
{
    game->now = position;
    game->hinted = (puzzle_cells){0};
    cmb_text_clear(&game->remark);
}

puzzle_game *puzzle_game_new(puzzle_level *level, cmb_diags *diags)
{
    puzzle_game *game = cmb_alloc(1, sizeof *game);
    cmb_circuit *life = cmb_netlist_parse(cmb_library_find("life"), CMB_INCLUDE_LIBRARY, diags);
    cmb_grid grid = {level->width, level->height, CMB_EDGE_DEAD};

    game->level = *level;
    level->name = level->text = NULL;
    /* The board is small, and this engine compiles nothing. */
    game->sim = life ? cmb_sim_new(life, grid, &cmb_reference_engine, NULL, 0, diags) : NULL;
    if (game->sim && puzzle_restart(game, diags))
        return game;
    puzzle_game_free(game);
    return NULL;
}

void puzzle_game_free(puzzle_game *game)
{
    if (!game)
        return;
    puzzle_level_free(&game->level);
    cmb_sim_free(game->sim);
    cmb_text_free(&game->remark);
    free(game);
}

bool puzzle_toggle(puzzle_game *game, int64_t x, int64_t y)
{
    const puzzle_level *level = &game->level;
    puzzle_position *now = &game->now;

    cmb_text_clear(&game->remark);
    if (puzzle_judge(level, now) != PUZZLE_PLAYING)
        cmb_text_put(&game->remark, "The game is over.");
    else if (!cmb_grid_contains(game->sim->world.grid, x, y))
        cmb_text_printf(&game->remark, "%" PRId64 ",%" PRId64 " is not on the board.", x, y);
    else if (puzzle_has(&now->alive, (int)x, (int)y))
        cmb_text_printf(&game->remark, "%" PRId64 ",%" PRId64 " is alive already.", x, y);
    else if (!puzzle_has(&now->marks, (int)x, (int)y) && puzzle_count(&now->marks) == level->cells)
        cmb_text_printf(&game->remark, "Only %d cell%s a turn.", level->cells, cmb_plural(level->cells));
    else
        puzzle_flip(&now->marks, (int)x, (int)y);
    return game->remark.count == 0;
}

bool puzzle_end_turn(puzzle_game *game, cmb_diags *diags)
{
    puzzle_cells cells = puzzle_union(game->now.alive, &game->now.marks);

    if (puzzle_judge(&game->level, &game->now) != PUZZLE_PLAYING)
        return true;
    if (puzzle_count(&game->now.marks) && !load(game, &cells, diags))
        return false;
    if (cmb_sim_run(game->sim, game->sim->world.circuit->cell.period, diags) != CMB_RAN)
        return false;
    game->past[game->now.turn] = game->now;
    arrive(game, puzzle_after(&game->level, &game->now, read_board(game)));
    return true;
}

bool puzzle_make_moves(puzzle_game *game, const char *moves, cmb_diags *diags)
{
    bool ok = true;

    while (ok && *(moves += strspn(moves, " \t\n"))) {
        size_t length = CMB_MAX(strcspn(moves, " \t\n/"), 1);
        char *word = cmb_strndup(moves, length);
        int64_t at[2];

        if (*word == '/')
            ok = puzzle_end_turn(game, diags);
        else
            ok = cmb_parse_integer_pair("--moves", word, 0, INT32_MAX, at, diags) &&
                 (puzzle_toggle(game, at[0], at[1]) ||
                  cmb_fail(diags, "--moves: cannot play %s. %s", word, cmb_text_string(&game->remark)));
        free(word);
        moves += length;
    }
    return ok;
}

void puzzle_put_moves(cmb_text *out, const puzzle_game *game)
{
    for (int turn = 0; turn <= game->now.turn; turn++) {
        const puzzle_cells *marks = turn < game->now.turn ? &game->past[turn].marks : &game->now.marks;

        cmb_text_put(out, turn ? "/ " : "");
        for (int y = 0; y < game->level.height; y++) {
            for (uint32_t row = marks->rows[y]; row; row &= row - 1)
                cmb_text_printf(out, "%d,%d ", __builtin_ctz(row), y);
        }
    }
}

static puzzle_position unmarked(puzzle_position position)
{
    position.marks = (puzzle_cells){0};
    return position;
}

/* Where one undo leads. False at the very start. */
static bool step_back(const puzzle_game *game, puzzle_position *position)
{
    bool marked = puzzle_count(&position->marks) > 0;

    if (!marked && position->turn == 0)
        return false;
    *position = unmarked(marked ? *position : game->past[position->turn - 1]);
    return true;
}

bool puzzle_undo(puzzle_game *game, cmb_diags *diags)
{
    step_back(game, &game->now);
    arrive(game, game->now);
    return load(game, &game->now.alive, diags);
}

bool puzzle_restart(puzzle_game *game, cmb_diags *diags)
{
    arrive(game, (puzzle_position){.alive = game->level.start});
    return load(game, &game->now.alive, diags);
}

static bool find_plan(puzzle_game *game, const puzzle_position *from, bool thorough)
{
    const puzzle_level *level = &game->level;
    size_t breadth = HINT_POSITIONS / (size_t)CMB_MAX((level->turns - from->turn) * level->cells, 1);

    if (puzzle_plan_wins(level, *from, &game->plan))
        return true;
    if (puzzle_plan_wins(level, *from, &level->solution)) {
        game->plan = level->solution;
        return true;
    }
    return puzzle_search(level, from, CMB_MIN(NARROW, breadth / 8), &game->plan) ||
           (thorough && puzzle_search(level, from, breadth, &game->plan));
}

static void hint_at_plan(puzzle_game *game)
{
    const puzzle_cells *wanted = &game->plan.turns[game->now.turn];

    for (int y = 0; y < game->level.height; y++) {
        game->hinted.rows[y] = wanted->rows[y] & ~game->now.marks.rows[y];
        for (uint32_t row = game->hinted.rows[y]; row; row &= row - 1)
            cmb_text_printf(&game->remark, "%s %d,%d", game->remark.count ? " and" : "Hint: bring",
                            __builtin_ctz(row), y);
    }
    cmb_text_put(&game->remark, game->remark.count ? " to life." : "Hint: end the turn as it is.");
}

void puzzle_hint(puzzle_game *game)
{
    puzzle_position earlier = game->now;

    arrive(game, game->now);
    if (puzzle_judge(&game->level, &game->now) == PUZZLE_WON)
        return;
    if (find_plan(game, &game->now, true)) {
        hint_at_plan(game);
        return;
    }
    for (int undos = 1; step_back(game, &earlier); undos++) {
        if (find_plan(game, &earlier, undos == 1 || earlier.turn == 0)) {
            cmb_text_printf(&game->remark, "Hint: no win is in sight from here. Undo %d time%s.", undos,
                            cmb_plural(undos));
            return;
        }
    }
    cmb_text_put(&game->remark, "Hint: no way to win this level was found.");
}

void puzzle_put_status(cmb_text *out, const puzzle_game *game)
{
    const puzzle_position *now = &game->now;
    int left = game->level.cells - puzzle_count(&now->marks);

    switch (puzzle_judge(&game->level, now)) {
    case PUZZLE_WON: cmb_text_printf(out, "won in %d turns", now->turn); break;
    case PUZZLE_LOST: cmb_text_put(out, "lost: too few turns are left"); break;
    case PUZZLE_PLAYING:
        cmb_text_printf(out, "turn %d of %d, %d cell%s left, target alive %d of %d", now->turn + 1,
                        game->level.turns, left, cmb_plural(left), now->streak, PUZZLE_STREAK);
    }
}
