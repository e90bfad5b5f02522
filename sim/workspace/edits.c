/* What users change in a running circuit: units, wires and cells. */
#include <inttypes.h>

#include "base/limits.h"
#include "base/source.h"
#include "read/netlist.h"
#include "workspace/workspace.h"

bool cmb_workspace_check_area(const cmb_workspace *workspace, cmb_rect area, cmb_diags *diags)
{
    cmb_grid grid = workspace->sim->world.grid;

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

static bool check_tile(const cmb_workspace *workspace, int64_t x, int64_t y, cmb_diags *diags)
{
    return cmb_workspace_check_area(workspace, (cmb_rect){x, y, 1, 1}, diags);
}

bool cmb_workspace_edit(cmb_workspace *workspace, cmb_site site, const char *formula, cmb_diags *diags)
{
    const cmb_unit *unit = &workspace->circuit->units.items[site.unit];
    cmb_source source = cmb_source_of("formula", formula);
    const cmb_settings *settings = cmb_netlist_parse_formula(workspace->circuit, unit, &source, diags);

    if (!settings || !check_tile(workspace, site.x, site.y, diags))
        return false;
    if (settings->kind != unit->settings->kind)
        return cmb_fail(
            diags,
            "an edit cannot turn this %s into another kind of unit, and the formula is of the kind '%s'",
            cmb_kind_name(unit->settings->kind), cmb_kind_name(settings->kind));
    cmb_sim_edit(workspace->sim, site, settings);
    return true;
}

bool cmb_workspace_press(cmb_workspace *workspace, cmb_site site, int64_t tick, cmb_diags *diags)
{
    if (!cmb_kind_is_source(workspace->circuit->units.items[site.unit].settings->kind))
        return cmb_fail(diags, "only a constant combinator, a button or a chest can be pressed");
    if (!check_tile(workspace, site.x, site.y, diags))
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

    if (!cmb_require_cell(workspace->circuit, "reading a cell", diags) || !check_tile(workspace, x, y, diags))
        return false;
    cmb_sim_read_cells(workspace->sim, CMB_VIEW_STATE, (cmb_rect){x, y, 1, 1}, &cell);
    *state = cell;
    return true;
}

bool cmb_workspace_set_cell(cmb_workspace *workspace, int64_t x, int64_t y, int64_t state, cmb_diags *diags)
{
    if (!cmb_require_cell(workspace->circuit, "setting a cell", diags) || !check_tile(workspace, x, y, diags))
        return false;
    if (state < 0 || state >= workspace->circuit->cell.states)
        return cmb_fail(diags, "this cell's states are 0 to %d, not %" PRId64,
                        workspace->circuit->cell.states - 1, state);
    return cmb_sim_set_cells(workspace->sim, (cmb_rect){x, y, 1, 1}, &(uint8_t){(uint8_t)state}, diags);
}

bool cmb_workspace_stamp(cmb_workspace *workspace, const cmb_board *cells, cmb_diags *diags)
{
    cmb_rect area = cmb_board_bounds(cells);

    if (area.width && area.height > CMB_LIMIT_GRID_TILES / area.width)
        return cmb_fail(diags, "the pattern covers more than the limit of %" PRId64 " cells",
                        CMB_LIMIT_GRID_TILES);
    if (!cmb_require_hold_form(workspace->circuit, cmb_board_highest_state(cells), diags) ||
        !cmb_workspace_check_area(workspace, area, diags) ||
        !cmb_sim_finish_generation(workspace->sim, diags))
        return false;
    size_t count = (size_t)(area.width * area.height);
    uint8_t *states = cmb_alloc(count, 2), *stamped = states + count;
    uint8_t background = cmb_sim_pattern_background(workspace->sim);

    cmb_sim_read_cells(workspace->sim, CMB_VIEW_STATE, area, states);
    cmb_board_read(cells, area, stamped);
    for (size_t i = 0; i < count; i++)
        states[i] = stamped[i] ? cmb_state_against(stamped[i], background) : states[i];
    bool set = cmb_sim_set_cells(workspace->sim, area, states, diags);

    free(states);
    return set;
}
