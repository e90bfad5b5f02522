/* What users change in a running circuit: units, wires and cells. */
#include <inttypes.h>

#include "base/limits.h"
#include "base/source.h"
#include "circuit/hold.h"
#include "circuit/wiring.h"
#include "read/netlist.h"
#include "workspace/workspace.h"

static bool check_area(cmb_grid grid, cmb_rect area, cmb_diags *diags)
{
    if (CMB_MIN(area.x, area.y) < -CMB_LIMIT_COORDINATE || CMB_MAX(area.x, area.y) > CMB_LIMIT_COORDINATE)
        return cmb_fail(diags, "(%" PRId64 ", %" PRId64 ") is past the limit of %" PRId64 " on coordinates",
                        area.x, area.y, CMB_LIMIT_COORDINATE);
    if (area.width == 0 || area.height == 0 ||
        (cmb_grid_contains(grid, area.x, area.y) &&
         cmb_grid_contains(grid, area.x + area.width - 1, area.y + area.height - 1)))
        return true;
    if (area.width == 1 && area.height == 1)
        return cmb_fail(diags,
                        "(%" PRId64 ", %" PRId64 ") is not on the grid, which is %" PRId64 " x %" PRId64,
                        area.x, area.y, grid.width, grid.height);
    return cmb_fail(diags,
                    "%" PRId64 " x %" PRId64 " cells at (%" PRId64 ", %" PRId64 ") do not lie on the %" PRId64
                    " x %" PRId64 " board",
                    area.width, area.height, area.x, area.y, grid.width, grid.height);
}

bool cmb_workspace_check_area(const cmb_workspace *workspace, cmb_rect tiles, cmb_diags *diags)
{
    return check_area(workspace->sim->world.grid, tiles, diags) ||
           (cmb_cell_count(&workspace->circuit->cell) > 1 &&
            cmb_hint(diags, "wires and units are found by their tile, and a tile is %d x %d cells",
                     cmb_cell_columns(&workspace->circuit->cell), cmb_cell_rows(&workspace->circuit->cell)));
}

static bool check_cell(const cmb_workspace *workspace, int64_t x, int64_t y, cmb_diags *diags)
{
    return check_area(cmb_world_board(&workspace->sim->world), (cmb_rect){x, y, 1, 1}, diags);
}

static bool check_site(const cmb_workspace *workspace, cmb_site site, cmb_diags *diags)
{
    return cmb_workspace_check_area(workspace, (cmb_rect){site.x, site.y, 1, 1}, diags) &&
           (cmb_world_has(&workspace->sim->world, site) ||
            cmb_fail(diags, "this unit's cell lies beyond the board's edge"));
}

static bool check_tile(const cmb_workspace *workspace, int64_t x, int64_t y, cmb_diags *diags)
{
    return cmb_workspace_check_area(workspace, (cmb_rect){x, y, 1, 1}, diags);
}

bool cmb_workspace_edit(cmb_workspace *workspace, cmb_site site, const char *formula, cmb_diags *diags)
{
    const cmb_unit *unit = &workspace->circuit->units.items[site.unit];
    cmb_source source = cmb_source_of("formula", formula);
    const cmb_settings *settings = cmb_netlist_parse_formula(workspace->circuit, unit, &source, diags);

    if (!settings || !check_site(workspace, site, diags))
        return false;
    if (settings->kind != unit->settings->kind)
        return cmb_fail(
            diags,
            "an edit cannot turn this %s into another kind of unit, and the formula is of the kind '%s'",
            cmb_kind_name(unit->settings->kind), cmb_kind_name(settings->kind));
    if (settings->kind == CMB_MACHINE && strcmp(settings->machine.prototype, unit->prototype) != 0)
        return cmb_fail(diags, "an edit cannot turn this %s into another machine", unit->prototype);
    if (settings->kind == CMB_MACHINE && settings->machine.emits != unit->settings->machine.emits)
        return cmb_fail(diags, "an edit cannot change the wires on which a machine emits");
    cmb_sim_edit(workspace->sim, site, settings);
    return true;
}

bool cmb_workspace_press(cmb_workspace *workspace, cmb_site site, int64_t tick, cmb_diags *diags)
{
    if (!cmb_kind_is_source(workspace->circuit->units.items[site.unit].settings->kind))
        return cmb_fail(diags, "only a constant combinator, a button or a chest can be pressed");
    if (!check_site(workspace, site, diags))
        return false;
    cmb_sim_press(workspace->sim, site, tick);
    return true;
}

typedef struct driver {
    uint32_t wire;
    cmb_text name;
} driver;

static void add_driver(cmb_circuit *circuit, void *context)
{
    const driver *wanted = context;
    cmb_unit *unit =
        cmb_circuit_add_unit(circuit, &(cmb_settings){.kind = CMB_CONSTANT, .constant.on = true}, 0);

    unit->name = cmb_circuit_string(circuit, wanted->name.items);
    unit->out[circuit->wires.items[wanted->wire].color == CMB_GREEN] = (cmb_port){.wire = wanted->wire};
}

/* A wire is driven by a constant combinator that joins the circuit for the purpose. CMB_NONE on failure. */
static uint32_t driver_of(cmb_sim *sim, uint32_t wire, cmb_diags *diags)
{
    const cmb_circuit *circuit = sim->world.circuit;
    driver wanted = {.wire = wire};
    uint32_t found = CMB_NONE;

    cmb_text_put(&wanted.name, "drive ");
    cmb_wire_put_name(&wanted.name, circuit, wire);
    for (size_t i = sim->drivers.first[wire]; i < sim->drivers.first[wire + 1]; i++) {
        const cmb_unit *unit = &circuit->units.items[sim->drivers.items[i].unit];

        if (unit->settings->kind == CMB_CONSTANT && unit->name && strcmp(unit->name, wanted.name.items) == 0)
            found = sim->drivers.items[i].unit;
    }
    if (found == CMB_NONE && cmb_sim_reshape(sim, add_driver, &wanted, diags))
        found = (uint32_t)circuit->units.count - 1;
    cmb_text_free(&wanted.name);
    return found;
}

bool cmb_workspace_drive(cmb_workspace *workspace, cmb_probe wire, const cmb_set *signals, cmb_diags *diags)
{
    if (wire.wire >= CMB_STATE_WIRE)
        return cmb_fail(diags, "a state cannot be driven: drive the unit's wire, or supply what it reads");
    uint32_t unit =
        check_tile(workspace, wire.x, wire.y, diags) ? driver_of(workspace->sim, wire.wire, diags) : CMB_NONE;

    if (unit == CMB_NONE)
        return false;
    cmb_slot *slots = cmb_alloc(signals->count, sizeof *slots);
    cmb_section section = {{slots, signals->count}, .multiplier = 1, .active = true};

    for (size_t i = 0; i < signals->count; i++)
        slots[i] = (cmb_slot){signals->items[i].signal, signals->items[i].value, (int32_t)i + 1};
    cmb_sim_edit(workspace->sim, (cmb_site){unit, wire.x, wire.y},
                 &(cmb_settings){.kind = CMB_CONSTANT, .constant = {{&section, 1}, .on = true}});
    free(slots);
    return true;
}

bool cmb_workspace_get_cell(cmb_workspace *workspace, int64_t x, int64_t y, int *state, cmb_diags *diags)
{
    uint8_t cell;

    if (!cmb_require_cell(workspace->circuit, "reading a cell", diags) || !check_cell(workspace, x, y, diags))
        return false;
    cmb_sim_read_cells(workspace->sim, CMB_VIEW_STATE, (cmb_rect){x, y, 1, 1}, &cell);
    *state = cell;
    return true;
}

bool cmb_workspace_set_cell(cmb_workspace *workspace, int64_t x, int64_t y, int64_t state, cmb_diags *diags)
{
    if (!cmb_require_cell(workspace->circuit, "setting a cell", diags) || !check_cell(workspace, x, y, diags))
        return false;
    if (state < 0 || state >= workspace->circuit->cell.states)
        return cmb_fail(diags, "this cell's states are 0 to %d, not %" PRId64,
                        workspace->circuit->cell.states - 1, state);
    return cmb_sim_set_cells(workspace->sim, (cmb_rect){x, y, 1, 1}, &(uint8_t){(uint8_t)state}, diags);
}

/* A part of a pattern, and how far it moves to get onto the board. */
typedef struct stamp_part {
    cmb_rect area;
    int64_t dx, dy;
} stamp_part;

/* On a torus an area may lie anywhere, and the seams cut it into up to four pieces. Some may be empty. */
static bool cut_up(const cmb_workspace *workspace, cmb_rect area, stamp_part pieces[4], cmb_diags *diags)
{
    cmb_grid board = cmb_world_board(&workspace->sim->world);

    pieces[0].area = area;
    if (board.edge != CMB_EDGE_WRAP)
        return check_area(board, area, diags);
    if (area.width > board.width || area.height > board.height)
        return cmb_fail(diags,
                        "%" PRId64 " x %" PRId64 " cells would overlap themselves on the %" PRId64
                        " x %" PRId64 " torus",
                        area.width, area.height, board.width, board.height);
    for (int i = 0; i < 4; i++) {
        cmb_rect copy =
            cmb_rect_moved(cmb_grid_rect(board), area.x - cmb_wrap(area.x, board.width) + i % 2 * board.width,
                           area.y - cmb_wrap(area.y, board.height) + i / 2 * board.height);

        pieces[i] = (stamp_part){cmb_rect_intersect(area, copy), -copy.x, -copy.y};
    }
    return true;
}

bool cmb_workspace_load(cmb_workspace *workspace, const cmb_board *cells, cmb_diags *diags)
{
    uint8_t states[CMB_CHUNK * CMB_CHUNK];
    cmb_board wrapped = {.background = cells->background};
    stamp_part pieces[4] = {0};

    if (!cmb_require_forcible(workspace->circuit, diags) ||
        !cut_up(workspace, cmb_board_bounds(cells), pieces, diags))
        return false;
    if (workspace->sim->world.grid.edge != CMB_EDGE_WRAP)
        return cmb_sim_load(workspace->sim, cells, diags);
    for (const stamp_part *p = pieces; p < pieces + 4; p++) {
        for (cmb_rect part = {0}; cmb_rect_next_part(p->area, &part);) {
            cmb_board_read(cells, part, states);
            cmb_board_write(&wrapped, cmb_rect_moved(part, p->dx, p->dy), states);
        }
    }
    bool loaded = cmb_sim_load(workspace->sim, &wrapped, diags);

    cmb_board_free(&wrapped);
    return loaded;
}

static bool stamp_piece(cmb_sim *sim, const cmb_board *cells, stamp_part p, cmb_diags *diags)
{
    size_t count = (size_t)(p.area.width * p.area.height);
    cmb_rect area = cmb_rect_moved(p.area, p.dx, p.dy);
    uint8_t *states = cmb_alloc(count, 2), *stamped = states + count;
    uint8_t background = cmb_sim_pattern_background(sim);

    cmb_sim_read_cells(sim, CMB_VIEW_STATE, area, states);
    cmb_board_read(cells, p.area, stamped);
    for (size_t i = 0; i < count; i++)
        states[i] = stamped[i] ? cmb_state_against(stamped[i], background) : states[i];
    bool set = cmb_sim_set_cells(sim, area, states, diags);

    free(states);
    return set;
}

bool cmb_workspace_stamp(cmb_workspace *workspace, const cmb_board *cells, cmb_diags *diags)
{
    cmb_rect area = cmb_board_bounds(cells);
    stamp_part pieces[4] = {0};

    if (area.width && area.height > CMB_LIMIT_GRID_TILES / area.width)
        return cmb_fail(diags, "the pattern covers more than the limit of %" PRId64 " cells",
                        CMB_LIMIT_GRID_TILES);
    bool set = cmb_require_hold_form(workspace->circuit, cmb_board_highest_state(cells), diags) &&
               cmb_require_forcible(workspace->circuit, diags) && cut_up(workspace, area, pieces, diags) &&
               cmb_sim_finish_generation(workspace->sim, diags);

    for (const stamp_part *p = pieces; set && p < pieces + 4; p++)
        set = p->area.width == 0 || stamp_piece(workspace->sim, cells, *p, diags);
    return set;
}
