/* Laying out one tile so that its copies fit together. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "export/layout/arrange.h"

enum { SMALL_TILE = 16, MOST_ATTEMPTS = 48 };

typedef struct arranger {
    cmb_circuit *tile;
    cmb_groups groups;
    cmb_rect window; /* where the placed units lie, modulo the first pitch */
    size_t unplaced;
    int columns, rows; /* how many squares make the window, each of which grows */
} arranger;

/* For each wire that leaves the tile, the pole at which the other tiles meet it; for the rest CMB_NONE. */
static uint32_t *make_anchors(cmb_circuit *tile)
{
    uint32_t *anchors = cmb_alloc(tile->wires.count, sizeof *anchors);
    bool *leaves = cmb_alloc(tile->wires.count, sizeof *leaves);

    memset(anchors, 0xFF, tile->wires.count * sizeof *anchors);
    for (uint32_t number = 0; number < tile->units.count; number++) {
        const cmb_unit *unit = &tile->units.items[number];

        for (int i = 0; i < 4; i++) {
            cmb_port port = i < 2 ? unit->in[i] : unit->out[i - 2];

            if (port.wire == CMB_NONE)
                continue;
            leaves[port.wire] |= port.dx || port.dy || tile->wires.items[port.wire].scope != CMB_LOCAL;
            if (unit->settings->kind == CMB_POLE && !port.dx && !port.dy)
                anchors[port.wire] = CMB_MIN(anchors[port.wire], number);
        }
    }
    for (uint32_t wire = 0; wire < tile->wires.count; wire++) {
        if (!leaves[wire]) {
            anchors[wire] = CMB_NONE;
        } else if (anchors[wire] == CMB_NONE) {
            anchors[wire] = (uint32_t)tile->units.count;
            cmb_circuit_add_unit(tile, &(cmb_settings){.kind = CMB_POLE}, 0)->in[0].wire = wire;
        }
    }
    free(leaves);
    return anchors;
}

static void add_bus(cmb_groups *groups, uint32_t wire, uint32_t anchor, int32_t dx, int32_t dy)
{
    cmb_group bus = {.port = {wire, 0, 0}};

    cmb_group_add(&bus, anchor, CMB_SIDE_MAIN, 0, 0);
    cmb_group_add(&bus, anchor, CMB_SIDE_MAIN, dx, dy);
    CMB_PUSH(*groups, bus);
}

/* No wire passes through another tile's unit, which would be missing at the board's edge. */
static cmb_groups make_groups(cmb_circuit *tile)
{
    uint32_t *anchors = make_anchors(tile);
    cmb_groups groups = cmb_groups_of(tile);

    CMB_EACH (cmb_group, group, groups) {
        if (group->port.dx || group->port.dy)
            cmb_group_add(group, anchors[group->port.wire], CMB_SIDE_MAIN, group->port.dx, group->port.dy);
    }
    for (uint32_t wire = 0; wire < tile->wires.count; wire++) {
        cmb_scope scope = anchors[wire] == CMB_NONE ? CMB_LOCAL : tile->wires.items[wire].scope;

        if (!cmb_scope_varies_in_x(scope))
            add_bus(&groups, wire, anchors[wire], 1, 0);
        if (!cmb_scope_varies_in_y(scope))
            add_bus(&groups, wire, anchors[wire], 0, 1);
    }
    free(anchors);
    return groups;
}

/* It starts at the lamps, so that room which is added later does not split them. */
static cmb_rect first_window(const arranger *a)
{
    const cmb_circuit *tile = a->tile;
    cmb_rect placed = cmb_circuit_footprint(tile), lamps = {0};
    int64_t tiles = 0;

    CMB_EACH (const cmb_unit, unit, tile->units) {
        cmb_rect own = cmb_unit_footprint(tile, unit);

        tiles += own.width * own.height;
        if (unit->placed && unit->settings->kind == CMB_LAMP)
            lamps = cmb_rect_union(lamps, own);
    }
    int64_t side = CMB_MAX((int64_t)ceil(sqrt((double)tiles / (a->columns * a->rows))), 2);
    cmb_rect start = lamps.width ? lamps : placed;

    if (tile->pitch.x > 0 && tile->pitch.y > 0)
        return (cmb_rect){start.x, start.y, (int64_t)ceil(tile->pitch.x), (int64_t)ceil(tile->pitch.y)};
    side = CMB_MAX(side, CMB_MAX(placed.width, placed.height));
    return (cmb_rect){placed.x, placed.y, side * a->columns, side * a->rows};
}

/* A unit that stands in a neighbour's window moves with that neighbour. */
static void stretch(const arranger *a, int64_t growth)
{
    CMB_EACH (cmb_unit, unit, a->tile->units) {
        unit->position.x +=
            (double)growth * floor((unit->position.x - (double)a->window.x) / (double)a->window.width);
        unit->position.y +=
            (double)growth * floor((unit->position.y - (double)a->window.y) / (double)a->window.height);
    }
}

/* A large tile needs room for poles among its units, so it is spread over the whole window. */
static cmb_spacing spacing_for(const arranger *a, cmb_rect area)
{
    int level = 0;

    while (a->unplaced > SMALL_TILE && level + 1 < CMB_SPACINGS &&
           (area.width / cmb_spacings[level + 1].x) * (area.height / cmb_spacings[level + 1].y) >=
               (int64_t)a->tile->units.count)
        level++;
    return cmb_spacings[level];
}

static bool fill(arranger *a, cmb_floor *floor, cmb_diags *diags)
{
    if (!cmb_place(floor, &a->groups, spacing_for(a, floor->area)))
        return cmb_fail(diags, "there is no room for the tile's unplaced units");
    if (!cmb_power_units(floor, 0, diags))
        return false;
    CMB_EACH (const cmb_group, group, a->groups) {
        bool is_lone = group->terminals.count == 1 &&
                       a->tile->units.items[group->terminals.items[0].unit].settings->kind != CMB_POLE;

        if (!(is_lone ? cmb_route_stub : cmb_route)(floor, group, diags))
            return false;
    }
    return true;
}

static bool attempt(arranger *a, int64_t growth, cmb_strands *strands, cmb_diags *diags)
{
    cmb_floor floor = {.circuit = a->tile, .wraps = true};
    cmb_rect area = {a->window.x, a->window.y, a->window.width + growth * a->columns,
                     a->window.height + growth * a->rows};

    stretch(a, growth);
    bool ok = cmb_floor_open(&floor, area, false, diags) && fill(a, &floor, diags);

    if (ok) {
        a->tile->pitch = (cmb_point){(double)area.width, (double)area.height};
        *strands = floor.strands;
        floor.strands = (cmb_strands){0};
    }
    cmb_floor_close(&floor);
    return ok;
}

static bool fits_its_own_pitch(const arranger *a, cmb_diags *diags)
{
    cmb_floor floor = {.circuit = a->tile, .wraps = true};
    bool ok = cmb_floor_open(&floor, a->window, false, diags);

    cmb_floor_close(&floor);
    return ok;
}

bool cmb_arrange_tile(cmb_circuit *tile, cmb_strands *strands, cmb_diags *diags)
{
    arranger a = {.tile = tile, .groups = make_groups(tile)};
    size_t count = tile->units.count;
    cmb_unit *units = cmb_arena_copy(&tile->arena, tile->units.items, count, sizeof *units);
    uint32_t last_id = tile->last_id;
    bool had_pitch = tile->pitch.x > 0, ok = false;
    int64_t growth = 0;

    CMB_EACH (const cmb_unit, unit, tile->units)
        a.unplaced += !unit->placed;
    /* Where the netlist leaves it open, each cell gets a square, so that the lamps are evenly spaced. */
    bool is_free = !had_pitch && a.unplaced == count;

    a.columns = is_free ? cmb_cell_columns(&tile->cell) : 1;
    a.rows = is_free ? cmb_cell_rows(&tile->cell) : 1;
    a.window = first_window(&a);
    for (int left = fits_its_own_pitch(&a, diags) ? MOST_ATTEMPTS : 0; left > 0; left--) {
        ok = attempt(&a, growth, strands, left == 1 ? diags : NULL);
        if (ok)
            break;
        for (size_t i = 0; i < count; i++)
            tile->units.items[i] = units[i];
        tile->units.count = count;
        tile->last_id = last_id;
        growth += 1 + (a.window.width / a.columns + growth) / 16;
    }
    if (ok && had_pitch && growth)
        cmb_note(diags,
                 "the pitch has grown from %" PRId64 " x %" PRId64 " to %g x %g tiles, to fit everything in",
                 a.window.width, a.window.height, tile->pitch.x, tile->pitch.y);
    cmb_groups_free(&a.groups);
    return ok;
}
