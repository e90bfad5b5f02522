/* Writing a board as a pattern file. */
#include "base/output.h"
#include "read/pattern.h"

enum { LINE_LENGTH = 70, LETTERS = 24, END_OF_ROW = -1, END_OF_PATTERN = -2 };

typedef struct rle_writer {
    cmb_text *out;
    size_t line_start;
    bool many_states;
    int symbol; /* of the run being gathered */
    int64_t count;
    int64_t x, y; /* the cell after that run */
} rle_writer;

static char *prepend_symbol(char *at, int symbol, bool many_states)
{
    if (symbol < 0)
        *--at = symbol == END_OF_ROW ? '$' : '!';
    else if (!many_states)
        *--at = symbol ? 'o' : 'b';
    else
        *--at = symbol ? (char)('A' + (symbol - 1) % LETTERS) : '.';
    if (symbol > LETTERS)
        *--at = (char)('o' + (symbol - 1) / LETTERS);
    return at;
}

static void flush_run(rle_writer *w)
{
    char buffer[24], *end = buffer + sizeof buffer, *at = prepend_symbol(end, w->symbol, w->many_states);

    for (int64_t rest = w->count > 1 ? w->count : 0; rest; rest /= 10)
        *--at = (char)('0' + rest % 10);
    if (w->out->count - w->line_start + (size_t)(end - at) > LINE_LENGTH) {
        cmb_text_putc(w->out, '\n');
        w->line_start = w->out->count;
    }
    cmb_text_append(w->out, at, (size_t)(end - at));
    w->count = 0;
}

static void add_run(rle_writer *w, int symbol, int64_t count)
{
    if (count == 0)
        return;
    if (w->count && symbol != w->symbol)
        flush_run(w);
    w->symbol = symbol;
    w->count += count;
}

static void add_chunk_row(rle_writer *w, const cmb_chunk *chunk, int row, int64_t left)
{
    for (int column = 0; column < CMB_CHUNK; column++) {
        int state = chunk->cells[row * CMB_CHUNK + column];
        int64_t x = chunk->x + column, y = chunk->y + row;

        if (!state)
            continue;
        add_run(w, END_OF_ROW, y - w->y);
        add_run(w, 0, x - (y == w->y ? w->x : left));
        add_run(w, state, 1);
        w->x = x + 1;
        w->y = y;
    }
}

static int compare_chunks(const void *left, const void *right)
{
    const cmb_chunk *a = left, *b = right;

    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

/* Visits only the chunks in use, so that far-flung cells cost nothing. */
static void write_runs(cmb_text *out, const cmb_board *board, cmb_rect bounds, bool many_states)
{
    rle_writer w = {out, out->count, many_states, 0, 0, bounds.x, bounds.y};
    size_t count = board->chunks.count;
    cmb_chunk *chunks = cmb_alloc(count, sizeof *chunks);

    for (size_t i = 0; i < count; i++)
        chunks[i] = board->chunks.items[i];
    qsort(chunks, count, sizeof *chunks, compare_chunks);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && chunks[end].y == chunks[first].y)
            end++;
        for (int row = 0; row < CMB_CHUNK; row++) {
            for (size_t i = first; i < end; i++)
                add_chunk_row(&w, &chunks[i], row, bounds.x);
        }
    }
    add_run(&w, END_OF_PATTERN, 1);
    flush_run(&w);
    cmb_text_putc(out, '\n');
    free(chunks);
}

void cmb_pattern_put_edge(cmb_text *out, const cmb_rule *rule, cmb_grid grid)
{
    if (rule && grid.width && grid.edge == CMB_EDGE_DEAD && cmb_rule_background(rule, 1))
        cmb_text_put(out, CMB_DEAD_EDGE_COMMENT "\n");
}

static void write_rle(cmb_text *out, const cmb_board *board, cmb_grid grid, const cmb_rule *rule)
{
    cmb_rect bounds = cmb_board_bounds(board);
    bool is_odd = board->background && rule && cmb_rule_blinks(rule);

    if (bounds.width || is_odd)
        cmb_text_printf(out, "#CXRLE Pos=%lld,%lld%s\n", (long long)(bounds.x - grid.width / 2),
                        (long long)(bounds.y - grid.height / 2), is_odd ? " Gen=1" : "");
    cmb_pattern_put_edge(out, rule, grid);
    cmb_text_printf(out, "x = %lld, y = %lld", (long long)bounds.width, (long long)bounds.height);
    if (rule) {
        cmb_text_put(out, ", rule = ");
        cmb_rule_put_header(out, rule, grid);
    }
    cmb_text_putc(out, '\n');
    write_runs(out, board, bounds, (rule && rule->states > 2) || cmb_board_highest_state(board) > 1);
}

static void write_macrocell(cmb_text *out, const cmb_board *board, cmb_grid grid, const cmb_rule *rule)
{
    cmb_quadtree tree = {0};

    cmb_quadtree_from_board(&tree, board, grid.width / 2, grid.height / 2 + 1);
    cmb_macrocell_write(out, &tree, board->background, grid, rule);
    cmb_quadtree_free(&tree);
}

char cmb_state_character(int state)
{
    static const char characters[] = ".O23456789abcdefghijklmnopqrstuvwxyz#";

    return characters[CMB_MIN((size_t)state, sizeof characters - 2)];
}

static void write_plaintext(cmb_text *out, const cmb_board *board, cmb_grid grid, const cmb_rule *rule)
{
    cmb_rect area = grid.width == 0 ? cmb_board_bounds(board) : cmb_grid_rect(grid);
    int shown_states = rule && rule->family == CMB_ANT ? rule->colors : CMB_MAX_STATES;
    uint8_t *row = cmb_alloc((size_t)area.width, 1);

    for (int64_t y = area.y; y < area.y + area.height; y++) {
        cmb_board_read(board, (cmb_rect){area.x, y, area.width, 1}, row);
        for (int64_t x = 0; x < area.width; x++)
            cmb_text_putc(out, cmb_state_character(row[x] % shown_states));
        cmb_text_putc(out, '\n');
    }
    free(row);
}

static void renumber_for_file(cmb_board *board, const cmb_rule *rule)
{
    CMB_EACH (cmb_chunk, chunk, board->chunks) {
        for (uint8_t *cell = chunk->cells; cell < chunk->cells + CMB_CHUNK * CMB_CHUNK; cell++)
            *cell = *cell < rule->states ? (uint8_t)cmb_rule_file_state(rule, *cell) : *cell;
    }
}

void cmb_pattern_write(cmb_text *out, cmb_pattern_format format, const cmb_board *board, cmb_grid grid,
                       const cmb_rule *rule)
{
    cmb_board renumbered = {0};

    if (grid.edge == CMB_EDGE_OPEN)
        grid.width = grid.height = 0;
    if (format != CMB_PLAINTEXT && rule && rule->family == CMB_ANT) {
        cmb_board_paste(&renumbered, board, 0, 0);
        renumber_for_file(&renumbered, rule);
        board = &renumbered;
    } else if (rule &&
               board->background != cmb_rule_background(rule, format != CMB_PLAINTEXT && board->background)) {
        cmb_board_copy(&renumbered, board);
        cmb_board_rebase(&renumbered, cmb_grid_rect(grid), cmb_rule_background(rule, 0));
        board = &renumbered;
    }
    switch (format) {
    case CMB_RLE: write_rle(out, board, grid, rule); break;
    case CMB_MACROCELL: write_macrocell(out, board, grid, rule); break;
    case CMB_PLAINTEXT: write_plaintext(out, board, grid, rule); break;
    }
    cmb_board_free(&renumbered);
}

void cmb_pattern_write_tree(cmb_text *out, const cmb_quadtree *tree, uint8_t background, const cmb_rule *rule)
{
    uint8_t states[CMB_MAX_STATES];
    cmb_quadtree centered = {0};

    for (int state = 0; state < CMB_MAX_STATES; state++)
        states[state] = (uint8_t)(rule && state < rule->states ? cmb_rule_file_state(rule, state) : state);
    cmb_quadtree_center(&centered, tree, 0, 1, states);
    cmb_macrocell_write(out, &centered, background, (cmb_grid){.edge = CMB_EDGE_OPEN}, rule);
    cmb_quadtree_free(&centered);
}

cmb_pattern_format cmb_pattern_format_of(const char *path)
{
    if (cmb_path_has_extension(path, ".mc"))
        return CMB_MACROCELL;
    return cmb_path_has_extension(path, ".cells") ? CMB_PLAINTEXT : CMB_RLE;
}
