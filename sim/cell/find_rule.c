#include "cell/find_rule.h"

#include <string.h>

#include "cell/trial.h"
#include "engine/event/event.h"
#include "run/cells.h"

enum { LEAST_SIDE = 48, GENERATIONS = 3, NEIGHBORHOODS = 512, SELF = 1 << 4, PATIENCE = 16 };

/* In eighths. The even ones show every neighbourhood, and the others keep rare ones going for a while. */
static const int densities[] = {4, 4, 4, 1, 7};
enum { SOUPS = CMB_COUNT(densities), MOST_WORK = 1000000000 };

typedef struct watcher {
    const cmb_cell *cell;
    cmb_sim *sim;
    cmb_view view;
    cmb_grid grid;
    size_t most_whims;
    uint16_t *answers; /* by cell of the tile and neighbourhood: 1 + the first next state seen, or 0 */
    size_t size;
    uint8_t *boards;              /* by soup and generation */
    int64_t votes[NEIGHBORHOODS]; /* for living on, less those against */
} watcher;

static bool start(watcher *w, const cmb_circuit *circuit, int64_t side, cmb_diags *diags)
{
    int columns = cmb_cell_columns(&circuit->cell), rows = cmb_cell_rows(&circuit->cell);

    *w = (watcher){
        &circuit->cell, .view = CMB_VIEW_SHOWN,
        .grid = {(side + columns - 1) / columns * columns, (side + rows - 1) / rows * rows, CMB_EDGE_WRAP}};
    w->size = (size_t)(w->grid.width * w->grid.height);
    w->boards = cmb_alloc((size_t)SOUPS * (GENERATIONS + 1), w->size);
    w->answers = cmb_alloc((size_t)cmb_cell_count(w->cell) * NEIGHBORHOODS, sizeof *w->answers);
    w->sim = cmb_sim_new(cmb_working_parts(circuit), w->grid, &cmb_event_engine, NULL, 0, diags);
    return w->sim != NULL;
}

static void finish(watcher *w)
{
    cmb_sim_free(w->sim);
    free(w->boards);
    free(w->answers);
}

static uint8_t *board_of(const watcher *w, int soup, int generation)
{
    return w->boards + (size_t)(soup * (GENERATIONS + 1) + generation) * w->size;
}

static bool load(watcher *w, const uint8_t *cells, cmb_diags *diags)
{
    cmb_board board = {0};

    cmb_board_write(&board, cmb_grid_rect(w->grid), cells);
    bool loaded = cmb_sim_load(w->sim, &board, diags);

    cmb_board_free(&board);
    return loaded;
}

static bool step(watcher *w, uint8_t *cells, cmb_diags *diags)
{
    if (cmb_sim_run(w->sim, w->cell->period, diags) != CMB_RAN)
        return false;
    cmb_sim_read_cells(w->sim, w->view, cmb_grid_rect(w->grid), cells);
    return true;
}

/* Half the cells that are not 1 are 0. */
static bool load_soup(watcher *w, int soup, int states, cmb_diags *diags)
{
    uint8_t *cells = board_of(w, soup, 0);

    for (size_t i = 0; i < w->size; i++) {
        uint64_t random = cmb_hash_mix(i + ((uint64_t)soup << 32));

        cells[i] = (int)(random % 8) < densities[soup] ? 1
                   : states > 2 && random & 8          ? (uint8_t)(2 + (random >> 8) % (uint64_t)(states - 2))
                                                       : 0;
    }
    return load(w, cells, diags);
}

/* Which of the 3 x 3 cells are 1, with the north-west in the highest bit. */
static unsigned neighborhood_of(const watcher *w, const uint8_t *cells, size_t at)
{
    int64_t x = (int64_t)at % w->grid.width, y = (int64_t)at / w->grid.width;
    unsigned bits = 0;

    for (int i = 0; i < 9; i++)
        bits = bits << 1 | (cells[cmb_wrap(y + i / 3 - 1, w->grid.height) * w->grid.width +
                                  cmb_wrap(x + i % 3 - 1, w->grid.width)] == 1);
    return bits;
}

/* Only the first generation votes, since a faulty pipeline shows later. Gives the number of whims. */
static size_t count_votes(watcher *w, int soup, int generation)
{
    const uint8_t *cells = board_of(w, soup, generation), *next = cells + w->size;
    size_t whims = 0;

    for (size_t at = 0; at < w->size; at++) {
        if (cells[at] > 1)
            continue;
        unsigned bits = neighborhood_of(w, cells, at);
        cmb_spot spot =
            cmb_cell_locate(w->cell, (int64_t)at % w->grid.width, (int64_t)at / w->grid.width).spot;
        uint16_t *answer = &w->answers[(size_t)cmb_cell_number(w->cell, spot) * NEIGHBORHOODS + bits];

        whims += *answer && *answer != next[at] + 1;
        *answer = *answer ? *answer : next[at] + 1;
        w->votes[bits] += generation > 0 ? 0 : next[at] == 1 ? 1 : -1;
    }
    return whims;
}

/* Takes the rule if it fits better than those before. */
static void offer(const watcher *w, const char *text, cmb_found_rule *found)
{
    cmb_rule rule;
    cmb_text name = {0};
    size_t misfits = 0;

    if (found->misfits == 0 || !cmb_rule_parse_bare(&rule, text, NULL))
        return;
    uint8_t *expected = cmb_alloc(1, w->size);

    for (int i = 0; i < SOUPS * GENERATIONS; i++) {
        const uint8_t *cells = board_of(w, i % SOUPS, i / SOUPS);

        cmb_rule_step(&rule, w->grid, cells, expected);
        for (size_t at = 0; at < w->size; at++)
            misfits += expected[at] != cells[w->size + at];
    }
    cmb_rule_put_name(&name, &rule);
    if (misfits < found->misfits) {
        snprintf(found->text, sizeof found->text, "%s", name.items);
        found->misfits = misfits;
    }
    cmb_text_free(&name);
    free(expected);
}

static void offer_totalistic(const watcher *w, unsigned neighbors, const char *letter, cmb_found_rule *found)
{
    int64_t votes[2][9] = {{0}};
    cmb_text text = {0};

    for (unsigned bits = 0; bits < NEIGHBORHOODS; bits++)
        votes[!!(bits & SELF)][__builtin_popcount(bits & neighbors)] += w->votes[bits];
    for (int alive = 0; alive < 2; alive++) {
        cmb_text_put(&text, alive ? "/S" : "B");
        for (int count = 0; count < 9; count++) {
            if (votes[alive][count] > 0)
                cmb_text_printf(&text, "%d", count);
        }
    }
    if (w->cell->fields[0].states > 2)
        cmb_text_printf(&text, "/C%d", w->cell->fields[0].states);
    cmb_text_put(&text, letter);
    offer(w, text.items, found);
    cmb_text_free(&text);
}

/* A table fits any noise better, so it counts only if it fits exactly. */
static void offer_shapes(const watcher *w, cmb_found_rule *found)
{
    cmb_rule rule = {.family = CMB_SHAPES, .states = w->cell->fields[0].states};
    cmb_found_rule exact = {.misfits = 1};
    cmb_text text = {0};

    cmb_rule_complete(&rule);
    for (unsigned bits = 0; bits < NEIGHBORHOODS; bits++) {
        unsigned received = 0;

        for (int i = 0; i < rule.neighbor_count; i++)
            received |= (bits >> (4 - 3 * rule.neighbors[i].dy - rule.neighbors[i].dx) & 1) << i;
        rule.lives[!!(bits & SELF)][received] = w->votes[bits] > 0;
    }
    cmb_rule_simplify(&rule);
    cmb_rule_put_name(&text, &rule);
    offer(w, text.items, &exact);
    *found = exact.misfits == 0 ? exact : *found;
    cmb_text_free(&text);
}

static bool is_lonely(const watcher *w)
{
    for (unsigned bits = 0; bits < NEIGHBORHOODS; bits++) {
        if (w->votes[bits] && (w->votes[bits] > 0) != (w->votes[bits & SELF] > 0))
            return false;
    }
    return true;
}

static bool watch_soups(watcher *w, cmb_found_rule *found, cmb_diags *diags)
{
    for (int soup = 0; soup < SOUPS; soup++) {
        if (!load_soup(w, soup, w->cell->fields[0].states, diags))
            return false;
        for (int generation = 1; generation <= GENERATIONS; generation++) {
            if (!step(w, board_of(w, soup, generation), diags))
                return false;
            found->whims += count_votes(w, soup, generation - 1);
            if (found->whims > w->most_whims)
                return false;
        }
    }
    offer_totalistic(w, 0757, "", found);
    offer_totalistic(w, 0252, "V", found);
    offer_totalistic(w, 0653, "H", found);
    if (w->cell->fields[0].states == 4)
        offer(w, "WireWorld", found);
    if (found->misfits && !found->whims)
        offer_shapes(w, found);
    found->is_lonely = is_lonely(w) && strcmp(found->text, "WireWorld") != 0;
    return true;
}

/* Sets an ant that heads north on each colour that can come about, and sees where it goes. */
static bool watch_ant(watcher *w, cmb_found_rule *found, cmb_diags *diags)
{
    cmb_rule rule = {.family = CMB_ANT, .colors = 1};
    int colors = w->cell->fields[0].states;
    int64_t middle_x = w->grid.width / 2, middle_y = w->grid.height / 2;
    size_t middle = (size_t)(middle_y * w->grid.width + middle_x);
    cmb_text name = {0};

    w->view = CMB_VIEW_STATE;
    for (int color = 0; color < rule.colors; color++) {
        size_t at = 0;

        memset(w->boards, 0, w->size);
        w->boards[middle] = (uint8_t)(color + colors * CMB_NORTH);
        if (!load(w, w->boards, diags) || !step(w, w->boards, diags))
            return false;
        while (at < w->size && w->boards[at] < colors)
            at++;
        if (at == w->size || at == middle)
            return cmb_fail(
                diags, "the cell has an ant's states, but no ant walks on it, so give its rule with --rule");
        rule.moves[color] = (cmb_ant_move){w->boards[at] / colors,
                                           (int)(llabs((int64_t)at % w->grid.width - middle_x) +
                                                 llabs((int64_t)at / w->grid.width - middle_y)),
                                           w->boards[middle] % colors};
        rule.colors = CMB_MAX(rule.colors, rule.moves[color].next_color + 1);
    }
    cmb_rule_complete(&rule);
    cmb_rule_put_name(&name, &rule);
    bool fits = name.count < sizeof found->text;

    snprintf(found->text, sizeof found->text, "%s", name.items);
    found->misfits = 0;
    found->colors = rule.colors;
    cmb_text_free(&name);
    return fits || cmb_fail(diags, "the ant has too many colours to find its rule, so give that with --rule");
}

bool cmb_find_rule(const cmb_circuit *circuit, size_t most_whims, cmb_found_rule *found, cmb_diags *diags)
{
    const cmb_cell *cell = &circuit->cell;
    bool is_ant = cell->field_count == 2 && cell->fields[1].states == CMB_HEADINGS &&
                  cell->fields[0].states <= CMB_MAX_COLORS;
    watcher w;

    *found = (cmb_found_rule){.misfits = SIZE_MAX};
    if (cmb_find_rule_work(circuit) > MOST_WORK)
        return cmb_fail(
            diags, "the cell is too large or too slow for its rule to be found, so give that with --rule");
    bool ok = start(&w, circuit, LEAST_SIDE, diags);

    w.most_whims = most_whims;
    ok = ok && (is_ant ? watch_ant : watch_soups)(&w, found, diags);
    finish(&w);
    return ok;
}

int cmb_find_highest_state(const cmb_circuit *circuit)
{
    watcher w;
    int highest = 1;
    bool ok = start(&w, circuit, LEAST_SIDE / 3, NULL) && load_soup(&w, 0, 2, NULL);

    for (int quiet = 0; ok && quiet < PATIENCE && step(&w, w.boards, NULL); quiet++) {
        for (size_t i = 0; i < w.size; i++) {
            quiet = w.boards[i] > highest ? 0 : quiet;
            highest = CMB_MAX(highest, w.boards[i]);
        }
    }
    finish(&w);
    return highest;
}

double cmb_find_rule_work(const cmb_circuit *circuit)
{
    const cmb_cell *cell = &circuit->cell;

    return (double)cmb_circuit_count_combinators(circuit) / cmb_cell_count(cell) * LEAST_SIDE * LEAST_SIDE *
           SOUPS * ((double)GENERATIONS * cell->period + cell->settle);
}
