#include "puzzle/progress.h"

#include <string.h>

#include "base/home.h"
#include "base/number.h"
#include "base/output.h"
#include "base/source.h"

/* A level's own files start with its number. */
static char *path_of(int number, const char *name, bool make, cmb_diags *diags)
{
    char *folder = cmb_state_folder("puzzle", make, diags);
    char *path = folder ? cmb_format("%s/%.0d%s", folder, number, name) : NULL;

    free(folder);
    return path;
}

/* Empty if there is no such note. */
static cmb_text recall(int number, const char *name)
{
    char *path = path_of(number, name, false, NULL);
    cmb_source file = {0};
    cmb_text text = {0};

    cmb_text_put(&text, path && cmb_source_read(&file, path, NULL) ? file.text : "");
    cmb_source_free(&file);
    free(path);
    return text;
}

static bool note(int number, const char *name, const char *text, cmb_diags *diags)
{
    cmb_text old = recall(number, name);
    bool is_noted = strcmp(cmb_text_string(&old), text) == 0;
    char *path = is_noted ? NULL : path_of(number, name, true, diags);

    is_noted = is_noted || (path && cmb_write_file(path, text, strlen(text), diags));
    cmb_text_free(&old);
    free(path);
    return is_noted;
}

bool puzzle_note_level(const puzzle_game *game, cmb_diags *diags)
{
    bool won = puzzle_judge(&game->level, &game->now) == PUZZLE_WON;
    int number = game->level.number;
    char reached[16];

    snprintf(reached, sizeof reached, "%d", CMB_MIN(number + won, puzzle_level_count()));
    return number == 0 ||
           (note(0, "reached", reached, diags) && (!won || note(number, ".won", "won\n", diags)));
}

bool puzzle_was_won(int number)
{
    cmb_text mark = recall(number, ".won");
    bool won = mark.count > 0;

    cmb_text_free(&mark);
    return won;
}

int puzzle_reached_level(void)
{
    cmb_text text = recall(0, "reached");
    int64_t number;
    bool known = cmb_parse_integer("", cmb_text_string(&text), 1, puzzle_level_count(), &number, NULL);

    cmb_text_free(&text);
    return known ? (int)number : 1;
}

bool puzzle_note_moves(const puzzle_game *game, cmb_diags *diags)
{
    cmb_text moves = {0};

    if (puzzle_judge(&game->level, &game->now) == PUZZLE_PLAYING)
        puzzle_put_moves(&moves, game);
    bool noted =
        game->level.number == 0 || note(game->level.number, ".moves", cmb_text_string(&moves), diags);

    cmb_text_free(&moves);
    return noted;
}

/* Moves that cannot be made were noted for another version of the level. */
bool puzzle_resume(puzzle_game *game, cmb_diags *diags)
{
    cmb_text moves = recall(game->level.number, ".moves");
    bool resumed = puzzle_make_moves(game, cmb_text_string(&moves), NULL) || puzzle_restart(game, diags);

    cmb_text_free(&moves);
    return resumed;
}
