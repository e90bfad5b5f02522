/* Requests about one cell, unit or wire: its settings, its values, why it has them, and its waveform. */
#include <inttypes.h>

#include "circuit/signal_lookup.h"
#include "read/netlist.h"
#include "view/machines.h"
#include "view/why.h"
#include "workbench/api.h"

enum { DEEPEST = 40, LISTED_SIGNALS = 200 };

static bool put_site(wb_call *call, cmb_site site)
{
    wb_answer(call, "{sIsI}", "x", (json_int_t)site.x, "y", (json_int_t)site.y);
    return site.unit == CMB_NONE ||
           wb_answer(call, "{sI}", "id", (json_int_t)call->workspace->circuit->units.items[site.unit].id);
}

/* What lies at a place of the floor plan or the board. In a tile of several cells, a cell's first combinator
 * stands for it. */
static bool pick(wb_call *call)
{
    const cmb_circuit *circuit = call->workspace->circuit;
    cmb_site site;
    int64_t x, y;

    if (!wb_point(call, &x, &y))
        return false;
    if (wb_flag(call, "plan")) {
        wb_floor_plan_update(&call->bench->plan, call->sim);
        return !wb_floor_plan_find(&call->bench->plan, x, y, &site) || put_site(call, site);
    }
    cmb_location place = cmb_cell_locate(&circuit->cell, x, y);

    site = (cmb_site){CMB_NONE, place.x, place.y};
    for (uint32_t i = (uint32_t)circuit->units.count; cmb_cell_count(&circuit->cell) > 1 && i-- > 0;) {
        const cmb_unit *unit = &circuit->units.items[i];

        site.unit = cmb_spot_equal(unit->cell, place.spot) && cmb_kind_is_combinator(unit->settings->kind)
                        ? i
                        : site.unit;
    }
    return !cmb_grid_contains(cmb_world_board(&call->sim->world), x, y) || put_site(call, site);
}

static void put_signals(wb_call *call, cmb_set *set)
{
    const cmb_signals *signals = &call->sim->world.circuit->signals;
    json_t *listed = json_array();

    cmb_set_sort_for_display(set, signals);
    for (size_t i = 0; i < CMB_MIN(set->count, LISTED_SIGNALS); i++) {
        cmb_netlist_put_signal(&call->scratch, signals, set->items[i].signal);
        json_array_append_new(listed, json_pack("[oi]", wb_take_scratch(call), set->items[i].value));
    }
    wb_answer(call, "{sosI}", "signals", listed, "unlisted",
              (json_int_t)(set->count - json_array_size(listed)));
}

/* These reach a wire even where it has too many drivers to draw. */
static json_t *wires_of(wb_call *call, const cmb_unit *unit)
{
    const cmb_port ports[] = {unit->in[0], unit->in[1], unit->out[0], unit->out[1]};
    json_t *wires = json_array();

    for (size_t i = 0; i < CMB_COUNT(ports); i++) {
        if (ports[i].wire == CMB_NONE)
            continue;
        cmb_netlist_put_port(&call->scratch, call->workspace->circuit, ports[i]);
        json_array_append_new(wires, json_pack("{sosisbsisisi}", "name", wb_take_scratch(call), "side",
                                               (int)i % 2, "isOutput", i >= CMB_COUNT(unit->in), "number",
                                               (int)ports[i].wire, "dx", ports[i].dx, "dy", ports[i].dy));
    }
    return wires;
}

static bool describe_unit(wb_call *call)
{
    const cmb_world *world = &call->sim->world;
    cmb_site site;

    if (!wb_site(call, true, &site))
        return false;
    const cmb_unit *unit = &world->circuit->units.items[site.unit];
    const cmb_settings *settings = cmb_world_unheld_settings(world, site);
    int32_t message = settings->kind == CMB_PANEL ? cmb_sim_shown(call->sim, site) : 0;
    const char *note = message > 0 && (size_t)message <= settings->panel.messages.count
                           ? settings->panel.messages.items[message - 1].text
                           : unit->description;

    wb_floor_plan_update(&call->bench->plan, call->sim);
    json_t *facts =
        json_pack("{sosososbsbso}", "prototype", cmb_json_text(unit->prototype), "note", cmb_json_text(note),
                  "footprint", wb_rect(wb_floor_plan_footprint(&call->bench->plan, site)), "editable",
                  cmb_kind_has(settings->kind, CMB_HAS_SETTINGS), "pressable",
                  cmb_kind_is_source(settings->kind), "wires", wires_of(call, unit));

    json_object_update_new(
        facts, json_pack("{sosbsb}", "cell", wb_rect(cmb_site_cell(world->circuit, site)), "reads",
                         !cmb_kind_is_source(settings->kind), "emits",
                         cmb_kind_is_source(settings->kind) || cmb_kind_is_combinator(settings->kind)));
    cmb_machine_put_state(&call->scratch, call->sim, site);
    json_object_set_new(facts, "state", wb_take_scratch(call));
    cmb_site_put_name(&call->scratch, world, site);
    json_object_set_new(facts, "name", wb_take_scratch(call));
    cmb_netlist_put_formula(&call->scratch, world->circuit, unit, settings);
    json_object_set_new(facts, "formula", wb_take_scratch(call));
    if (settings->kind == CMB_CONSTANT)
        json_object_set_new(facts, "on", json_boolean(settings->constant.on));
    return wb_answer(call, "o", facts);
}

/* The page names a wire as the user typed it, or by its number and the tile that owns the copy. */
static bool read_probe(wb_call *call, cmb_probe *probe)
{
    const cmb_world *world = &call->sim->world;
    const char *name;
    int64_t wire, x, y;

    if (wb_has(call, "name"))
        return wb_string(call, "name", &name) && cmb_probe_parse(world, name, probe, &call->diags);
    if (!wb_integer(call, "wire", 0, (int64_t)world->circuit->wires.count - 1, &wire) ||
        !wb_point(call, &x, &y))
        return false;
    *probe = cmb_probe_at_port(world, (cmb_port){(uint32_t)wire, 0, 0}, x, y, CMB_SIGNAL_NONE);
    return !wb_has(call, "signal") || (wb_string(call, "signal", &name) &&
                                       (probe->signal = cmb_signal_lookup(&world->circuit->signals, name,
                                                                          &call->diags)) != CMB_SIGNAL_NONE);
}

static bool read_wire(wb_call *call)
{
    cmb_set set = {0};
    cmb_probe probe;

    if (!read_probe(call, &probe))
        return false;
    cmb_probe_put_wire(&call->scratch, &call->sim->world, &probe);
    wb_answer(call, "{so}", "name", wb_take_scratch(call));
    cmb_sim_wire(call->sim, probe.wire, probe.x, probe.y, &set);
    put_signals(call, &set);
    cmb_set_free(&set);
    return true;
}

static bool why(wb_call *call)
{
    cmb_why tree = {0};
    cmb_probe probe;
    int64_t depth;
    bool explained = wb_integer(call, "depth", 0, DEEPEST, &depth) && read_probe(call, &probe) &&
                     cmb_why_explain(&tree, call->sim, probe, (int)depth, &call->diags);

    if (explained) {
        cmb_why_put_text(&call->scratch, &tree, &call->sim->world);
        wb_answer(call, "{so}", "text", wb_take_scratch(call));
    }
    free(tree.items);
    return explained;
}

static bool add_wave(wb_call *call)
{
    cmb_probe probe;

    return read_probe(call, &probe) && wb_waves_add(&call->bench->waves, probe, &call->diags);
}

static bool remove_wave(wb_call *call)
{
    int64_t number;

    if (!wb_integer(call, "number", 0, INT32_MAX, &number))
        return false;
    wb_waves_remove(&call->bench->waves, (size_t)number);
    return true;
}

const wb_route wb_inspect_routes[] = {
    {"pick", .on_bench = pick},
    {"unit", .on_bench = describe_unit},
    {"wire", .on_bench = read_wire},
    {"why", .on_bench = why},
    {"add-wave", .on_bench = add_wave, .changes = true},
    {"remove-wave", .on_bench = remove_wave, .changes = true},
    {0},
};
