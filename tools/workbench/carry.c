#include "workbench/carry.h"

#include <inttypes.h>
#include <string.h>

#include "base/source.h"
#include "read/netlist.h"
#include "run/stimulus.h"

void wb_kept_board_update(wb_kept_board *kept, cmb_sim *sim, uint64_t load, cmb_diags *diags)
{
    if (!cmb_circuit_is_cell(sim->world.circuit) ||
        (kept->exists && kept->load == load && kept->revision == sim->revision && kept->tick == sim->tick))
        return;
    kept->exists = true;
    kept->grid = cmb_world_board(&sim->world);
    if (!cmb_sim_finish_generation(sim, NULL) || !cmb_sim_read_board(sim, CMB_VIEW_STATE, &kept->cells)) {
        cmb_board_free(&kept->cells);
        cmb_warn(diags, "the board has too many cells to be carried over; Undo brings it back");
    }
    wb_kept_board_hand_on(kept, sim, load);
}

static bool fits(cmb_rect area, cmb_grid grid)
{
    return cmb_grid_contains(grid, area.x, area.y) &&
           cmb_grid_contains(grid, area.x + area.width - 1, area.y + area.height - 1);
}

bool wb_kept_board_load(const wb_kept_board *kept, cmb_sim *sim, cmb_diags *diags)
{
    cmb_rect bounds = cmb_board_bounds(&kept->cells), place = bounds;
    cmb_board moved = {.background = kept->cells.background};
    cmb_grid grid = cmb_world_board(&sim->world);
    cmb_diags refusal = {0};

    if (bounds.width == 0)
        return true;
    if (!fits(place, grid)) {
        place.x = (grid.width - place.width) / 2;
        place.y = (grid.height - place.height) / 2;
    }
    if (!fits(place, grid))
        return cmb_fail(diags, "the cells need a board of %" PRId64 " x %" PRId64, bounds.width,
                        bounds.height);
    cmb_board_paste(&moved, &kept->cells, place.x - bounds.x, place.y - bounds.y);
    if (!cmb_sim_load(sim, &moved, &refusal))
        cmb_warn(diags, "the board is empty for now: %s", refusal.list.items[0].message);
    cmb_diags_free(&refusal);
    cmb_board_free(&moved);
    return true;
}

void wb_kept_board_hand_on(wb_kept_board *kept, const cmb_sim *sim, uint64_t load)
{
    kept->load = load;
    kept->revision = sim->revision;
    kept->tick = sim->tick;
}

void wb_kept_board_free(wb_kept_board *kept)
{
    cmb_board_free(&kept->cells);
    *kept = (wb_kept_board){0};
}

/* The same settings in another circuit, or NULL. */
static const cmb_settings *translate(cmb_circuit *to, const cmb_circuit *from, const cmb_settings *settings)
{
    cmb_text formula = {0};

    cmb_netlist_put_formula(&formula, from, NULL, settings);
    cmb_source source = cmb_source_of("edit", cmb_text_string(&formula));

    settings = cmb_netlist_parse_formula(to, NULL, &source, NULL);
    cmb_text_free(&formula);
    return settings;
}

static uint32_t find_again(const cmb_circuit *circuit, const cmb_unit *unit)
{
    cmb_text name = {0};

    cmb_unit_put_name(&name, unit);
    uint32_t found = cmb_circuit_find_unit(circuit, name.items);

    cmb_text_free(&name);
    return found;
}

/* What a machine was made to read. False if it no longer can. */
static bool supply_again(cmb_sim *to, cmb_site machine, const cmb_settings *reading)
{
    bool supplied = reading != NULL;

    for (size_t i = 0; reading && i < reading->constant.sections.count; i++) {
        CMB_EACH (const cmb_slot, slot, reading->constant.sections.items[i].slots)
            supplied &= cmb_sim_supply(
                to,
                (cmb_stimulus){
                    .unit = machine.unit, .signal = slot->signal, .value = slot->count, .tick = to->tick},
                machine.x, machine.y, NULL);
    }
    return supplied;
}

void wb_carry_edits(cmb_sim *to, const cmb_sim *from, cmb_diags *diags)
{
    cmb_circuit *circuit = to->world.circuit;
    const cmb_circuit *old = from->world.circuit;
    int64_t dropped = 0;

    CMB_EACH (const cmb_edit, edit, from->world.edits) {
        const cmb_unit *unit = &old->units.items[edit->site.unit];

        if (edit->settings == unit->settings)
            continue;
        cmb_site site = {find_again(circuit, unit), edit->site.x, edit->site.y};
        bool is_there = site.unit != CMB_NONE && cmb_grid_contains(to->world.grid, site.x, site.y);
        const cmb_settings *own = is_there ? circuit->units.items[site.unit].settings : NULL;
        cmb_settings plain = *edit->settings;

        plain.kind = cmb_unit_is_reading(unit) ? CMB_CONSTANT : plain.kind;
        const cmb_settings *edited = translate(circuit, old, &plain);

        if (cmb_unit_is_reading(unit))
            dropped += !own || !supply_again(to, site, edited);
        else if (own && edited && own == translate(circuit, old, unit->settings))
            cmb_sim_edit(to, site, edited);
        else
            dropped += !own || own != edited;
    }
    if (dropped)
        cmb_warn(diags, "%" PRId64 " edit%s did not carry over, since the unit is gone or has a new formula",
                 dropped, cmb_plural(dropped));
}
