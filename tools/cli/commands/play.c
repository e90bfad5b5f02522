/* combsim play: the puzzle in a terminal. */
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/source.h"
#include "cli/cli.h"
#include "cli/terminal.h"
#include "puzzle/progress.h"
#include "puzzle/search.h"

enum { BOARD_ROW = 3, BOARD_COLUMN = 2, DYING = 0xA8884A };

typedef struct player {
    puzzle_game *game;
    int x, y; /* the cursor */
    cmb_palette palette;
    bool quit;
    cmb_diags *diags;
} player;

static puzzle_game *open_number(int64_t number, cmb_diags *diags)
{
    puzzle_level level;
    puzzle_game *game = puzzle_level_built_in(&level, number, diags) ? puzzle_game_new(&level, diags) : NULL;

    puzzle_level_free(&level);
    return game;
}

static puzzle_game *open_level(const char *name, cmb_diags *diags)
{
    puzzle_level level = {0};
    puzzle_game *game = NULL;
    cmb_source source;
    int64_t number;

    if (cmb_parse_integer("", name, INT32_MIN, INT32_MAX, &number, NULL))
        return open_number(number, diags);
    if (cmb_source_read(&source, name, diags) && puzzle_level_parse(&level, &source, diags))
        game = puzzle_game_new(&level, diags);
    puzzle_level_free(&level);
    cmb_source_free(&source);
    return game;
}

static bool is_target(const puzzle_game *game, int x, int y)
{
    return x == game->level.target_x && y == game->level.target_y;
}

/* Text fills the rest of its row, so a row is drawn from left to right. */
static void draw_cell(const player *p, const puzzle_cells *next, int x, int y)
{
    const puzzle_game *game = p->game;
    bool alive = puzzle_has(&game->now.alive, x, y), marked = puzzle_has(&game->now.marks, x, y);
    int row = BOARD_ROW + y, column = BOARD_COLUMN + 2 * x;
    uint32_t color = puzzle_has(next, x, y) ? p->palette.states[1] : DYING;
    const char *sign = x == p->x && y == p->y            ? "[]"
                       : is_target(game, x, y)           ? "()"
                       : marked                          ? "++"
                       : puzzle_has(&game->hinted, x, y) ? "??"
                                                         : NULL;

    if (sign)
        cli_terminal_put_text(row, column, alive || marked ? CLI_TEXT_BAR : CLI_TEXT_PLAIN, sign);
    else if (alive)
        cli_terminal_put_frame(row, column, &(cmb_frame){1, 1, {&color, 1, 1}}, 2, &p->palette);
    else
        cli_terminal_put_text(row, column, CLI_TEXT_FAINT, puzzle_has(next, x, y) ? " o" : " .");
}

/* On two rows, broken at a space. */
static void draw_level_text(const char *text)
{
    size_t length = strlen(text), room = (size_t)CMB_MAX(cli_terminal_columns() - 2, 1);

    while (length > room || (length > 0 && text[length] && text[length] != ' '))
        length--;
    char *first = cmb_strndup(text, length);

    cli_terminal_put_text(1, 1, CLI_TEXT_PLAIN, first);
    cli_terminal_put_text(2, 1, CLI_TEXT_PLAIN, text + length + (text[length] == ' '));
    free(first);
}

static void draw(const player *p)
{
    const puzzle_level *level = &p->game->level;
    puzzle_position next = puzzle_forecast(level, &p->game->now);
    puzzle_verdict verdict = puzzle_judge(level, &p->game->now);
    int bottom = cli_terminal_rows() - 3;
    cmb_text line = {0};

    cli_terminal_clear();
    if (level->number)
        cmb_text_printf(&line, " Level %d of %d:", level->number, puzzle_level_count());
    cmb_text_printf(&line, " %s", level->name);
    cli_terminal_put_text(0, 0, CLI_TEXT_BAR, cmb_text_string(&line));
    draw_level_text(level->text);
    for (int y = 0; y < level->height; y++) {
        for (int x = 0; x < level->width; x++)
            draw_cell(p, verdict == PUZZLE_PLAYING ? &next.alive : &p->game->now.alive, x, y);
        cli_terminal_put_text(BOARD_ROW + y, BOARD_COLUMN + 2 * level->width, CLI_TEXT_PLAIN, "");
    }
    cli_terminal_put_text(bottom, 1, p->game->remark.count ? CLI_TEXT_PLAIN : CLI_TEXT_FAINT,
                          p->game->remark.count   ? cmb_text_string(&p->game->remark)
                          : verdict == PUZZLE_WON ? "Press n for the next level."
                                                  : "() target  [] cursor  ++ yours  o about to be born");
    cmb_text_clear(&line);
    cmb_text_putc(&line, ' ');
    puzzle_put_status(&line, p->game);
    cmb_text_printf(&line, " | cursor %d,%d", p->x, p->y);
    cli_terminal_put_text(bottom + 1, 0, CLI_TEXT_BAR, cmb_text_string(&line));
    cli_terminal_put_text(bottom + 2, 0, CLI_TEXT_FAINT,
                          " space mark  enter end turn  u undo  r restart  h hint  n/p level  q quit");
    cmb_text_free(&line);
}

static bool change_level(player *p, int step)
{
    int number = p->game->level.number + step;

    if (number < 1 || number > puzzle_level_count())
        return true;
    puzzle_game *game = open_number(number, p->diags);

    if (game) {
        puzzle_game_free(p->game);
        p->game = game;
        p->x = p->y = 0;
    }
    return game != NULL;
}

static bool obey(player *p, int key)
{
    switch (key) {
    case CLI_KEY_LEFT: p->x = CMB_MAX(p->x - 1, 0); break;
    case CLI_KEY_RIGHT: p->x = CMB_MIN(p->x + 1, p->game->level.width - 1); break;
    case CLI_KEY_UP: p->y = CMB_MAX(p->y - 1, 0); break;
    case CLI_KEY_DOWN: p->y = CMB_MIN(p->y + 1, p->game->level.height - 1); break;
    case ' ': puzzle_toggle(p->game, p->x, p->y); break;
    case CLI_KEY_ENTER: return puzzle_end_turn(p->game, p->diags);
    case 'u': return puzzle_undo(p->game, p->diags);
    case 'r': return puzzle_restart(p->game, p->diags);
    case 'h':
    case '?': puzzle_hint(p->game); break;
    case 'n': return change_level(p, 1);
    case 'p': return change_level(p, -1);
    case 'q':
    case CLI_KEY_ESCAPE:
    case CLI_KEY_HANG_UP: p->quit = true; break;
    default: break;
    }
    return true;
}

static cli_status play_on_screen(player *p)
{
    bool ok = cmb_palette_choose(&p->palette, NULL, NULL, p->diags);

    if (!ok || !cli_terminal_open(p->diags))
        return CLI_BAD_INPUT;
    while (ok && !p->quit) {
        draw(p);
        ok = obey(p, cli_terminal_key(-1));
        puzzle_note_level(p->game, NULL);
    }
    bool interrupted = cli_terminal_close();

    return !ok ? CLI_BAD_INPUT : interrupted ? CLI_INTERRUPTED : CLI_DONE;
}

static cli_status print_result(puzzle_game *game)
{
    puzzle_verdict verdict = puzzle_judge(&game->level, &game->now);
    puzzle_cells cells = puzzle_union(game->now.alive, &game->now.marks);
    cmb_text out = {0};

    for (int y = 0; y < game->level.height; y++) {
        for (int x = 0; x < game->level.width; x++)
            cmb_text_putc(&out, ".OxX"[2 * is_target(game, x, y) + puzzle_has(&cells, x, y)]);
        cmb_text_putc(&out, '\n');
    }
    puzzle_put_status(&out, game);
    if (verdict == PUZZLE_PLAYING) {
        puzzle_hint(game);
        cmb_text_printf(&out, "\n%s", cmb_text_string(&game->remark));
    }
    puts(cmb_text_string(&out));
    cmb_text_free(&out);
    return verdict == PUZZLE_WON ? CLI_DONE : CLI_CHECK_FAILED;
}

static cli_status play(cli_args *args)
{
    const char *moves = cli_value(args, "moves");
    player p = {.game = args->operands.count ? open_level(args->operands.items[0], &args->diags)
                                             : open_number(moves ? 1 : puzzle_reached_level(), &args->diags),
                .diags = &args->diags};
    cli_status status = CLI_BAD_INPUT;

    if (p.game && !moves)
        status = play_on_screen(&p);
    else if (p.game && puzzle_make_moves(p.game, moves, &args->diags))
        status = print_result(p.game);
    puzzle_game_free(p.game);
    return status;
}

static const cmb_option options[] = {
    CMB_OPTION("moves", "MOVES",
               "play these, such as '3,4 4,4 / /' where / ends a turn, and print the result"),
    {0},
};

const cli_command cli_command_play = {
    .name = "play",
    .operands = "[LEVEL]",
    .summary = "play the puzzle on a board of combinators",
    .details =
        "Each turn you bring a few cells to life, and then a generation runs. Keep the target alive for "
        "three turns to win. LEVEL is a built-in level's number, or a Lua file; without it, the game goes on "
        "from the level that you had reached. The arrows move, space marks "
        "a cell, Enter ends the turn, u undoes, r restarts, h gives a hint, n and p change the level, q "
        "quits. "
        "`combsim view` has the same game in the browser.",
    .example = "combsim play 1",
    .most_operands = 1,
    .options = {options},
    .run = play,
};
