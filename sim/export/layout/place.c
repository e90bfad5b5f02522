/* Placing units. They go on a lattice of slots, in the order they were written, and then change places for
 * as long as that shortens their wires. The draws are from a fixed seed, and all sums are whole numbers. */
#include <math.h>

#include "circuit/entity_facts.h"
#include "export/layout/floor.h"

enum {
    LARGEST_TIE = 16, /* a wire with more terminals goes everywhere anyway */
    BAND_ROWS = 4,
    LAMPS_IN_A_ROW = 64,
    FEW_MOVERS = 64,
    MOVES_PER_UNIT = 300,
    FEWEST_MOVES = 6000,
    MOST_MOVES = 6000000,
};

#define BLOCKED (CMB_NONE - 1)

typedef struct spot {
    int64_t x, y;
} spot;

typedef struct mover {
    uint32_t unit;
    size_t slot;
    const cmb_group *ties[8];
    int tie_count;
} mover;

typedef struct placer {
    cmb_floor *floor;
    cmb_spacing spacing;
    CMB_LIST(mover) movers;
    spot *spots; /* by unit */
    cmb_rect field;
    int64_t columns, rows;
    uint32_t *slots; /* a mover, CMB_NONE or BLOCKED */
    uint64_t draws;
} placer;

static int64_t draw(placer *p, int64_t bound)
{
    return (int64_t)(cmb_hash_mix(p->draws++) % (uint64_t)bound);
}

static spot spot_of(const placer *p, size_t slot)
{
    return (spot){p->field.x + (int64_t)slot % p->columns * p->spacing.x,
                  p->field.y + (int64_t)slot / p->columns * p->spacing.y};
}

/* Lays the lattice over the field, and counts its free slots. */
static size_t make_slots(placer *p)
{
    size_t count = 0;

    p->columns = (p->field.width + p->spacing.x - 1) / p->spacing.x;
    p->rows = (p->field.height + p->spacing.y - 2) / p->spacing.y;
    free(p->slots);
    p->slots = cmb_alloc((size_t)(p->columns * p->rows), sizeof *p->slots);
    for (size_t slot = 0; slot < (size_t)(p->columns * p->rows); slot++) {
        spot at = spot_of(p, slot);
        bool is_free = cmb_floor_is_free(p->floor, (cmb_rect){at.x, at.y, 1, 2});

        p->slots[slot] = is_free ? CMB_NONE : BLOCKED;
        count += is_free;
    }
    return count;
}

static bool is_tie(const cmb_group *group)
{
    return group->terminals.count > 1 && group->terminals.count <= LARGEST_TIE;
}

/* Around the placed units that the others are wired to, or failing those, beside all that is placed. */
static cmb_rect first_field(const placer *p, const cmb_groups *groups)
{
    const cmb_circuit *circuit = p->floor->circuit;
    cmb_rect field = {0}, placed = cmb_circuit_footprint(circuit);

    CMB_EACH (const cmb_group, group, *groups) {
        cmb_rect pinned = {0};
        bool moves = false;

        CMB_EACH (const cmb_terminal, terminal, group->terminals) {
            const cmb_unit *unit = &circuit->units.items[terminal->unit];

            moves |= !unit->placed;
            if (unit->placed && is_tie(group))
                pinned = cmb_rect_union(pinned, cmb_unit_footprint(circuit, unit));
        }
        if (moves && pinned.width)
            field = cmb_rect_union(field, pinned);
    }
    return field.width ? cmb_rect_grow(field, 2) : (cmb_rect){placed.x, placed.y + placed.height, 1, 2};
}

static bool find_field(placer *p, const cmb_groups *groups)
{
    cmb_rect area = p->floor->area;

    p->field = p->floor->wraps ? area : cmb_rect_intersect(first_field(p, groups), area);
    while (make_slots(p) < p->movers.count + (p->floor->wraps ? 0 : p->movers.count / 8)) {
        if (p->field.width == area.width && p->field.height == area.height)
            return false;
        p->field = cmb_rect_intersect(
            cmb_rect_grow(p->field, 1 + CMB_MIN(p->field.width, p->field.height) / 32), area);
    }
    return true;
}

static void move_to(placer *p, uint32_t number, size_t slot)
{
    p->slots[slot] = number;
    if (number == CMB_NONE)
        return;
    p->movers.items[number].slot = slot;
    p->spots[p->movers.items[number].unit] = spot_of(p, slot);
}

/* Back and forth in bands, which keeps units that were written together close. */
static void fill_in_order(placer *p)
{
    uint32_t next = 0;

    for (int64_t top = 0; top < p->rows; top += BAND_ROWS) {
        for (int64_t step = 0; step < p->columns; step++) {
            int64_t column = top / BAND_ROWS % 2 ? p->columns - 1 - step : step;

            for (int64_t row = top; row < CMB_MIN(top + BAND_ROWS, p->rows); row++) {
                size_t slot = (size_t)(row * p->columns + column);

                if (next < p->movers.count && p->slots[slot] == CMB_NONE)
                    move_to(p, next++, slot);
            }
        }
    }
}

static spot terminal_spot(const placer *p, const cmb_terminal *terminal)
{
    spot own = p->spots[terminal->unit];

    return (spot){own.x + terminal->dx * p->floor->area.width, own.y + terminal->dy * p->floor->area.height};
}

/* Half the perimeter of the box around each of its wires. What is beyond reach counts twice. */
static int64_t cost_of(const placer *p, uint32_t number)
{
    int64_t cost = 0;

    for (int i = 0; number != CMB_NONE && i < p->movers.items[number].tie_count; i++) {
        spot low = {INT64_MAX, INT64_MAX}, high = {INT64_MIN, INT64_MIN};

        CMB_EACH (const cmb_terminal, terminal, p->movers.items[number].ties[i]->terminals) {
            spot at = terminal_spot(p, terminal);

            low = (spot){CMB_MIN(low.x, at.x), CMB_MIN(low.y, at.y)};
            high = (spot){CMB_MAX(high.x, at.x), CMB_MAX(high.y, at.y)};
        }
        int64_t length = high.x - low.x + high.y - low.y;

        cost += length + CMB_MAX(length - CMB_POLE_REACH, 0);
    }
    return cost;
}

/* A slot near the mover, or near a unit that it is wired to. */
static size_t draw_slot(placer *p, const mover *m)
{
    spot near = p->spots[m->unit];

    if (m->tie_count && draw(p, 2)) {
        const cmb_group *tie = m->ties[draw(p, m->tie_count)];

        near = terminal_spot(p, &tie->terminals.items[draw(p, (int64_t)tie->terminals.count)]);
    }
    int64_t column = (near.x - p->field.x) / p->spacing.x + draw(p, 9) - 4;
    int64_t row = (near.y - p->field.y) / p->spacing.y + draw(p, 5) - 2;

    return (size_t)(CMB_MIN(CMB_MAX(row, 0), p->rows - 1) * p->columns +
                    CMB_MIN(CMB_MAX(column, 0), p->columns - 1));
}

/* Takes a change for the worse if it is below a threshold, which falls to nothing. */
static void improve(placer *p)
{
    int64_t moves = CMB_MIN(FEWEST_MOVES + MOVES_PER_UNIT * (int64_t)p->movers.count, MOST_MOVES);

    for (int64_t left = moves; left > 0; left--) {
        /* In a large layout they take turns, so that each move finds its neighbours in the cache. */
        int64_t count = (int64_t)p->movers.count;
        uint32_t first = (uint32_t)(count > FEW_MOVERS ? left % count : draw(p, count));
        size_t from = p->movers.items[first].slot, to = draw_slot(p, &p->movers.items[first]);
        uint32_t second = p->slots[to];

        if (second == BLOCKED || second == first)
            continue;
        int64_t allowed =
            cost_of(p, first) + cost_of(p, second) + 2 * left * (p->spacing.x + p->spacing.y) / moves;

        move_to(p, first, to);
        move_to(p, second, from);
        if (cost_of(p, first) + cost_of(p, second) >= allowed) {
            move_to(p, first, from);
            move_to(p, second, to);
        }
    }
}

static void gather_movers(placer *p, const cmb_groups *groups)
{
    const cmb_circuit *circuit = p->floor->circuit;
    uint32_t *numbers = cmb_alloc(circuit->units.count, sizeof *numbers);

    p->movers.count = 0;
    for (uint32_t i = 0; i < circuit->units.count; i++) {
        const cmb_unit *unit = &circuit->units.items[i];

        numbers[i] = unit->placed ? CMB_NONE : (uint32_t)p->movers.count;
        p->spots[i] = (spot){(int64_t)floor(unit->position.x), (int64_t)floor(unit->position.y - 0.5)};
        if (!unit->placed)
            CMB_PUSH(p->movers, (mover){.unit = i});
    }
    CMB_EACH (const cmb_group, group, *groups) {
        CMB_EACH (const cmb_terminal, terminal, group->terminals) {
            mover *m =
                numbers[terminal->unit] < p->movers.count ? &p->movers.items[numbers[terminal->unit]] : NULL;

            if (m && is_tie(group) && m->tie_count < (int)CMB_COUNT(m->ties))
                m->ties[m->tie_count++] = group;
        }
    }
    free(numbers);
}

/* At the first free place of `region`, row by row from where the last one went. */
static bool put_anywhere(cmb_floor *floor, uint32_t unit, cmb_rect region, int64_t *cursor)
{
    cmb_entity_facts facts = cmb_unit_facts(floor->circuit, &floor->circuit->units.items[unit]);

    for (; *cursor < region.width * region.height; ++*cursor) {
        cmb_rect rect = {region.x + *cursor % region.width, region.y + *cursor / region.width, facts.width,
                         facts.height};

        if (cmb_floor_is_free(floor, rect)) {
            cmb_floor_put(floor, unit, rect.x, rect.y);
            return true;
        }
    }
    return false;
}

/* Puts down the unplaced units that do not fit a slot, or those that take a single tile. */
static bool put_odd_sizes(cmb_floor *floor, bool small)
{
    cmb_rect placed = cmb_circuit_footprint(floor->circuit), region = floor->area;
    int64_t cursor = 0;

    if (!floor->wraps)
        region = cmb_rect_intersect(region, (cmb_rect){placed.x, placed.y, region.width, region.height});
    for (uint32_t i = 0; i < floor->circuit->units.count; i++) {
        const cmb_unit *unit = &floor->circuit->units.items[i];
        cmb_entity_facts facts = cmb_unit_facts(floor->circuit, unit);
        bool is_odd = small ? facts.width * facts.height == 1 : facts.width > 1 || facts.height > 2;

        if (!unit->placed && is_odd && !put_anywhere(floor, i, region, &cursor))
            return false;
    }
    return true;
}

/* Lamps are there to be read, so they stand in rows, in order, above the rest. */
static void line_up_lamps(cmb_floor *floor, cmb_spacing spacing)
{
    cmb_rect placed = cmb_circuit_footprint(floor->circuit);
    int64_t count = 0, next = 0;

    CMB_EACH (const cmb_unit, unit, floor->circuit->units)
        count += !unit->placed && unit->settings->kind == CMB_LAMP;
    int64_t length = CMB_MAX(LAMPS_IN_A_ROW, (int64_t)sqrt((double)count));
    int64_t top = placed.y - (count + length - 1) / length * spacing.y;

    for (uint32_t i = 0; i < floor->circuit->units.count; i++) {
        const cmb_unit *unit = &floor->circuit->units.items[i];

        if (unit->placed || unit->settings->kind != CMB_LAMP)
            continue;
        cmb_rect tile = {placed.x + next % length, top + next / length * spacing.y, 1, 1};

        next++;
        if (cmb_floor_is_free(floor, tile))
            cmb_floor_put(floor, i, tile.x, tile.y);
    }
}

/* A tile's lamps are the board's picture, so each stands in its own cell's share of the floor. */
static bool put_lamps_in_cells(cmb_floor *floor)
{
    const cmb_cell *cell = &floor->circuit->cell;
    cmb_rect area = floor->area;
    int columns = cmb_cell_columns(cell), rows = cmb_cell_rows(cell);

    for (uint32_t i = 0; cmb_cell_count(cell) > 1 && i < floor->circuit->units.count; i++) {
        const cmb_unit *unit = &floor->circuit->units.items[i];
        cmb_rect share = {area.x + unit->cell.x * area.width / columns,
                          area.y + unit->cell.y * area.height / rows, area.width / columns,
                          area.height / rows};

        if (!unit->placed && unit->settings->kind == CMB_LAMP &&
            !put_anywhere(floor, i, share, &(int64_t){0}))
            return false;
    }
    return true;
}

bool cmb_place(cmb_floor *floor, const cmb_groups *groups, cmb_spacing spacing)
{
    placer p = {.floor = floor, .spacing = spacing};

    CMB_EACH (cmb_unit, unit, floor->circuit->units) {
        if (!unit->placed && cmb_kind_is_combinator(unit->settings->kind) && unit->direction != 8)
            unit->direction = 0;
    }
    if (!floor->wraps)
        line_up_lamps(floor, spacing);
    if ((floor->wraps && !put_lamps_in_cells(floor)) || !put_odd_sizes(floor, false))
        return false;
    p.spots = cmb_alloc(floor->circuit->units.count, sizeof *p.spots);
    gather_movers(&p, groups);
    bool fits = p.movers.count == 0 || find_field(&p, groups);

    if (!fits && put_odd_sizes(floor, true)) {
        gather_movers(&p, groups);
        fits = p.movers.count == 0 || find_field(&p, groups);
    }
    if (fits && p.movers.count) {
        fill_in_order(&p);
        improve(&p);
        CMB_EACH (const mover, m, p.movers)
            cmb_floor_put(floor, m->unit, p.spots[m->unit].x, p.spots[m->unit].y);
    }
    free(p.movers.items);
    free(p.spots);
    free(p.slots);
    return fits;
}
