/* A beam search. One step of it marks one cell or none, and a turn ends after as many steps as the level
 * allows cells. */
#include "puzzle/search.h"

#include <string.h>

#include "base/index.h"

enum { NO_CELL = -1 };

typedef struct node {
    puzzle_position position;
    uint32_t parent;
    int cell; /* the one marked on the way from the parent, as y * PUZZLE_WIDTH + x */
    int spent;
} node;

typedef struct candidate {
    uint64_t hash;
    uint32_t parent;
    int cell, score;
} candidate;

typedef struct search {
    const puzzle_level *level;
    CMB_LIST(node) nodes;
    size_t first; /* of the nodes that the latest step kept */
    CMB_LIST(candidate) candidates;
} search;

static uint32_t row_mask(const puzzle_level *level)
{
    return UINT32_MAX >> (PUZZLE_WIDTH - level->width);
}

puzzle_position puzzle_forecast(const puzzle_level *level, const puzzle_position *position)
{
    puzzle_cells now = puzzle_union(position->alive, &position->marks), next = {0};

    for (int y = 0; y < level->height; y++) {
        uint32_t above = y ? now.rows[y - 1] : 0, row = now.rows[y];
        uint32_t below = y + 1 < level->height ? now.rows[y + 1] : 0;
        uint32_t around[] = {above << 1, above,      above >> 1, row << 1,
                             row >> 1,   below << 1, below,      below >> 1};
        uint32_t ones = 0, twos = 0, crowded = 0;

        for (size_t i = 0; i < CMB_COUNT(around) && (above | row | below); i++) {
            uint32_t carry = ones & around[i];

            crowded |= twos & carry;
            twos ^= carry;
            ones ^= around[i];
        }
        next.rows[y] = twos & ~crowded & (ones | row) & row_mask(level);
    }
    return puzzle_after(level, position, next);
}

bool puzzle_plan_wins(const puzzle_level *level, puzzle_position position, const puzzle_plan *plan)
{
    while (puzzle_judge(level, &position) == PUZZLE_PLAYING) {
        const puzzle_cells *marks = &plan->turns[position.turn];

        for (int y = 0; y < level->height; y++) {
            if (position.marks.rows[y] & ~marks->rows[y] || marks->rows[y] & position.alive.rows[y])
                return false;
        }
        position.marks = *marks;
        position = puzzle_forecast(level, &position);
    }
    return puzzle_judge(level, &position) == PUZZLE_WON;
}

/* High when the nearest cell is near the target, and has company. */
static int closeness(const puzzle_level *level, const puzzle_cells *alive)
{
    int nearest = PUZZLE_WIDTH, company = 0;

    for (int y = 0; y < level->height; y++) {
        for (uint32_t row = alive->rows[y]; row; row &= row - 1) {
            int distance = CMB_MAX(abs(__builtin_ctz(row) - level->target_x), abs(y - level->target_y));

            nearest = CMB_MIN(nearest, distance);
            company += CMB_MAX(5 - distance, 0);
        }
    }
    return CMB_MIN(company, 24) - 12 * nearest;
}

static puzzle_position with_cell(puzzle_position position, int cell)
{
    if (cell != NO_CELL)
        puzzle_flip(&position.marks, cell % PUZZLE_WIDTH, cell / PUZZLE_WIDTH);
    return position;
}

static void offer(search *s, uint32_t parent, int cell, bool ends_turn)
{
    const node *from = &s->nodes.items[parent];
    puzzle_position marked = with_cell(from->position, cell), next = puzzle_forecast(s->level, &marked);
    puzzle_position later = puzzle_forecast(s->level, &next);

    if (ends_turn && puzzle_judge(s->level, &next) == PUZZLE_LOST)
        return;
    int score = 60 * next.streak + 30 * later.streak + closeness(s->level, &next.alive) +
                closeness(s->level, &later.alive) - 4 * (from->spent + (cell != NO_CELL));

    if (puzzle_judge(s->level, &next) == PUZZLE_WON)
        score = INT16_MAX - from->spent - (cell != NO_CELL);
    CMB_PUSH(s->candidates,
             (candidate){cmb_hash_bytes(ends_turn ? &next : &marked, sizeof next), parent, cell, score});
}

/* A cell further than two from all others has no effect by itself. */
static uint32_t useful_cells(const puzzle_level *level, const puzzle_cells *taken, int y)
{
    uint32_t near = 0;

    for (int row = CMB_MAX(y - 2, 0); row <= CMB_MIN(y + 2, level->height - 1); row++)
        near |= taken->rows[row];
    near |= near << 1 | near >> 1;
    if (abs(y - level->target_y) <= 1)
        near |= UINT32_C(1) << level->target_x;
    return (near | near << 1 | near >> 1) & ~taken->rows[y] & row_mask(level);
}

static void offer_moves(search *s, uint32_t parent, bool ends_turn)
{
    const puzzle_position *position = &s->nodes.items[parent].position;
    puzzle_cells taken = puzzle_union(position->alive, &position->marks);

    offer(s, parent, NO_CELL, ends_turn);
    for (int y = 0; y < s->level->height && puzzle_count(&position->marks) < s->level->cells; y++) {
        for (uint32_t row = useful_cells(s->level, &taken, y); row; row &= row - 1)
            offer(s, parent, y * PUZZLE_WIDTH + __builtin_ctz(row), ends_turn);
    }
}

static int best_first(const void *a, const void *b)
{
    const candidate *first = a, *second = b;

    if (first->score != second->score)
        return second->score - first->score;
    if (first->hash != second->hash)
        return first->hash < second->hash ? -1 : 1;
    return first->parent != second->parent ? (first->parent < second->parent ? -1 : 1)
                                           : first->cell - second->cell;
}

static void take_step(search *s, size_t breadth, bool ends_turn)
{
    cmb_index seen = {0};

    s->candidates.count = 0;
    for (; s->first < s->nodes.count; s->first++)
        offer_moves(s, (uint32_t)s->first, ends_turn);
    if (s->candidates.count)
        qsort(s->candidates.items, s->candidates.count, sizeof(candidate), best_first);
    for (size_t i = 0, kept = 0; i < s->candidates.count && kept < breadth; i++) {
        const candidate *best = &s->candidates.items[i];
        const node *from = &s->nodes.items[best->parent];

        if (cmb_index_add(&seen, &best->hash, sizeof best->hash) < kept)
            continue;
        node added = {with_cell(from->position, best->cell), best->parent, best->cell,
                      from->spent + (best->cell != NO_CELL)};

        if (ends_turn)
            added.position = puzzle_forecast(s->level, &added.position);
        CMB_PUSH(s->nodes, added);
        kept++;
    }
    cmb_index_free(&seen);
}

static void trace_plan(const search *s, puzzle_plan *plan)
{
    const node *nodes = s->nodes.items;

    memset(plan, 0, sizeof *plan);
    plan->turns[nodes->position.turn] = nodes->position.marks;
    for (const node *at = &nodes[s->first]; at != nodes; at = &nodes[at->parent]) {
        if (at->cell != NO_CELL)
            puzzle_flip(&plan->turns[nodes[at->parent].position.turn], at->cell % PUZZLE_WIDTH,
                        at->cell / PUZZLE_WIDTH);
    }
}

bool puzzle_search(const puzzle_level *level, const puzzle_position *position, size_t breadth,
                   puzzle_plan *plan)
{
    search s = {.level = level};
    bool won = false;

    if (puzzle_judge(level, position) != PUZZLE_PLAYING)
        return false;
    CMB_PUSH(s.nodes, (node){.position = *position, .cell = NO_CELL});
    for (int step = 1; !won && s.first < s.nodes.count; step++) {
        take_step(&s, breadth, step % level->cells == 0);
        won = s.first < s.nodes.count && puzzle_judge(level, &s.nodes.items[s.first].position) == PUZZLE_WON;
    }
    if (won)
        trace_plan(&s, plan);
    free(s.nodes.items);
    free(s.candidates.items);
    return won;
}
