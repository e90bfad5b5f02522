#include "cell/trail.h"

#include "read/rule.h"

static bool has_ant(const cmb_sim *sim, int state)
{
    const cmb_cell *cell = &sim->world.circuit->cell;

    return state && cmb_cell_field_of(cell, state, cell->start_field);
}

static void record(cmb_trail *trail, cmb_footprint step)
{
    int64_t place[] = {step.x, step.y};

    if (cmb_index_add(&trail->places, place, sizeof place) == trail->first_visits.count)
        CMB_PUSH(trail->first_visits, trail->steps.count);
    trail->walked = cmb_rect_union(trail->walked, (cmb_rect){step.x, step.y, 1, 1});
    CMB_PUSH(trail->steps, step);
}

bool cmb_trail_init(cmb_trail *trail, cmb_sim *sim)
{
    const cmb_cell *cell = &sim->world.circuit->cell;

    *trail = (cmb_trail){.sim = sim, .first_generation = cmb_sim_generation(sim)};
    if (!cell->start_value || cell->start_field == 0 || sim->world.edits.count || cmb_cell_count(cell) > 1)
        return false;
    cmb_sim_read_board(sim, CMB_VIEW_STATE, &trail->ground);
    CMB_EACH (cmb_chunk, chunk, trail->ground.chunks) {
        for (int i = 0; i < CMB_CHUNK * CMB_CHUNK && trail->steps.count < 2; i++) {
            if (!has_ant(sim, chunk->cells[i]))
                continue;
            record(trail,
                   (cmb_footprint){chunk->x + i % CMB_CHUNK, chunk->y + i / CMB_CHUNK, chunk->cells[i]});
            chunk->cells[i] = (uint8_t)cmb_cell_field_of(cell, chunk->cells[i], 0);
        }
    }
    return trail->steps.count == 1;
}

void cmb_trail_free(cmb_trail *trail)
{
    cmb_board_free(&trail->ground);
    free(trail->steps.items);
    cmb_index_free(&trail->places);
    free(trail->first_visits.items);
}

static uint8_t state_at(cmb_sim *sim, int64_t x, int64_t y)
{
    cmb_grid grid = cmb_world_board(&sim->world);
    uint8_t state = 0;

    if (grid.edge == CMB_EDGE_WRAP) {
        x = cmb_wrap(x, grid.width);
        y = cmb_wrap(y, grid.height);
    }
    if (cmb_grid_contains(grid, x, y))
        cmb_sim_read_cells(sim, CMB_VIEW_STATE, (cmb_rect){x, y, 1, 1}, &state);
    return state;
}

bool cmb_trail_follow(cmb_trail *trail)
{
    const cmb_circuit *circuit = trail->sim->world.circuit;
    cmb_footprint last = trail->steps.items[trail->steps.count - 1];
    int reach = cmb_circuit_largest_offset(circuit);

    /* Standing still is tried last, being rare. */
    for (int tried = 1; tried <= reach + 1; tried++) {
        for (int heading = CMB_NORTH; heading < CMB_HEADINGS; heading++) {
            cmb_offset step = cmb_heading_offset(heading, tried % (reach + 1));
            uint8_t state = state_at(trail->sim, last.x + step.dx, last.y + step.dy);

            if (has_ant(trail->sim, state)) {
                record(trail, (cmb_footprint){last.x + step.dx, last.y + step.dy, state});
                return true;
            }
        }
    }
    return false;
}

/* The steps from `start` on repeat with this period, each time moved by (dx, dy). */
typedef struct repeat {
    size_t start, period;
    int64_t dx, dy;
} repeat;

/* Whether a cell was untouched, and of colour 0, when the repeat began. */
static bool was_blank(const cmb_trail *trail, repeat r, int64_t x, int64_t y)
{
    int64_t place[] = {x, y};
    uint32_t number = cmb_index_find(&trail->places, place, sizeof place);

    return !cmb_board_get(&trail->ground, x, y) &&
           (number == CMB_NONE || trail->first_visits.items[number] >= r.start);
}

/* How many more steps of (dx, dy) keep the box on a dead-edged board, or on a torus, away from the far side
 * of all that is `used`. Negative if it is too late already. */
static int64_t laps_with_room(cmb_grid grid, cmb_rect used, cmb_rect box, repeat r)
{
    cmb_rect behind = grid.edge == CMB_EDGE_DEAD ? cmb_grid_rect(grid) : used;
    int64_t across =
        r.dx > 0 ? behind.x + grid.width - box.x - box.width : box.x - (behind.x + behind.width - grid.width);
    int64_t down = r.dy > 0 ? behind.y + grid.height - box.y - box.height
                            : box.y - (behind.y + behind.height - grid.height);

    if (used.width > grid.width || used.height > grid.height)
        return -1;
    return CMB_MIN(r.dx ? across / llabs(r.dx) : CMB_NEVER, r.dy ? down / llabs(r.dy) : CMB_NEVER);
}

/* The ant goes on if all that it now steps on is blank or the highway's own, and the way is clear. On a
 * bounded board, that is so up to the generation `until`. */
static bool is_highway(const cmb_trail *trail, repeat r, int64_t *until)
{
    const cmb_footprint *end = trail->steps.items + trail->steps.count, *lap = end - r.period;
    cmb_rect used = cmb_rect_union(trail->walked, cmb_board_bounds(&trail->ground)), box = {0};
    cmb_grid grid = cmb_world_board(&trail->sim->world);

    for (const cmb_footprint *step = lap; step < end; step++)
        box = cmb_rect_union(box, (cmb_rect){step->x, step->y, 1, 1});
    if (grid.edge != CMB_EDGE_OPEN) {
        int64_t laps = laps_with_room(grid, used, box, r);

        if (laps < 0)
            return false;
        *until = trail->first_generation + (int64_t)trail->steps.count - 1 + laps * (int64_t)r.period;
    }
    int64_t overlapping_laps = CMB_MAX(box.width, box.height) / CMB_MAX(llabs(r.dx), llabs(r.dy));

    if ((int64_t)((trail->steps.count - r.start) / r.period) < overlapping_laps + 2)
        return false;
    for (int64_t k = 0; cmb_rect_intersect(box, used).width; k++, box.x += r.dx, box.y += r.dy) {
        for (const cmb_footprint *step = lap; step < end; step++) {
            if (!was_blank(trail, r, step->x + k * r.dx, step->y + k * r.dy))
                return false;
        }
    }
    return true;
}

/* How many periods bring the ant back to the same cell, if it has walked that many twice. Otherwise 0. */
static size_t laps_to_return(const cmb_trail *trail, repeat r)
{
    cmb_grid grid = cmb_world_board(&trail->sim->world);

    if (r.dx == 0 && r.dy == 0)
        return 1;
    for (size_t laps = 1; grid.edge == CMB_EDGE_WRAP && 2 * laps * r.period < trail->steps.count - r.start;
         laps++) {
        if ((int64_t)laps * r.dx % grid.width == 0 && (int64_t)laps * r.dy % grid.height == 0)
            return laps;
    }
    return 0;
}

static void judge_repeat(const cmb_trail *trail, repeat r, cmb_analysis *analysis)
{
    cmb_grid grid = cmb_world_board(&trail->sim->world);
    int64_t stride = cmb_circuit_largest_offset(trail->sim->world.circuit);
    /* On a torus that two strides span, there is no telling which way the ant went. */
    bool is_tiny = grid.edge == CMB_EDGE_WRAP && 2 * stride + 1 > CMB_MIN(grid.width, grid.height);
    size_t laps = laps_to_return(trail, r);
    int64_t until = CMB_NEVER;

    if (!laps && (is_tiny || !is_highway(trail, r, &until)))
        return;
    analysis->until = until;
    analysis->start = trail->first_generation + (int64_t)r.start;
    analysis->period = (int64_t)(r.period * CMB_MAX(laps, 1));
    analysis->fate = analysis->period > 1 ? CMB_FATE_OSCILLATOR : CMB_FATE_STILL_LIFE;
    if (!laps) {
        analysis->fate = CMB_FATE_HIGHWAY;
        analysis->dx = r.dx;
        analysis->dy = r.dy;
    }
}

/* For each shift, how many of the last steps equal those that came that much earlier: the Z algorithm. */
static size_t *match_lengths(const cmb_trail *trail)
{
    size_t count = trail->steps.count, *lengths = cmb_alloc(count, sizeof *lengths);
    const cmb_footprint *steps = trail->steps.items;

    for (size_t shift = 1, left = 0, right = 0; shift < count; shift++) {
        size_t length = shift < right ? CMB_MIN(right - shift, lengths[shift - left]) : 0;

        while (shift + length < count &&
               steps[count - 1 - length].state == steps[count - 1 - shift - length].state)
            length++;
        if (shift + length > right) {
            left = shift;
            right = shift + length;
        }
        lengths[shift] = length;
    }
    return lengths;
}

void cmb_trail_judge(const cmb_trail *trail, cmb_analysis *analysis)
{
    size_t count = trail->steps.count, *lengths = match_lengths(trail), judged_from = count;
    const cmb_footprint *last = &trail->steps.items[count - 1];

    for (size_t period = 1; period < count && !analysis->fate; period++) {
        size_t start = count - period - lengths[period];
        const cmb_footprint *before = last - period;

        /* A longer period over no longer a stretch is only a multiple of the last. */
        if (lengths[period] <= period || start >= judged_from)
            continue;
        judged_from = start;
        judge_repeat(trail, (repeat){start, period, last->x - before->x, last->y - before->y}, analysis);
    }
    free(lengths);
}
