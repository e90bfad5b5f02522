/* Requests about one cell, unit or wire: its schematic, its values, why it has them, and its waveform. */
#include <inttypes.h>

#include "read/netlist.h"
#include "view/diagram.h"
#include "view/why.h"
#include "workbench/api.h"

/* A circuit of more combinators than this is shown as what feeds the chosen unit. */
enum { WHOLE_CIRCUIT = 16, DEEPEST = 40, LISTED_SIGNALS = 200 };

static bool pick(wb_call *call)
{
    cmb_site site;
    int64_t x, y;

    if (!wb_point(call, &x, &y))
        return false;
    wb_floor_plan_update(&call->bench->plan, call->sim);
    return !wb_floor_plan_find(&call->bench->plan, x, y, &site) ||
           wb_answer(call, "{sIsIsI}", "x", (json_int_t)site.x, "y", (json_int_t)site.y, "id",
                     (json_int_t)call->workspace->circuit->units.items[site.unit].id);
}

static void put_signals(wb_call *call, cmb_set *set)
{
    const cmb_signals *signals = &call->sim->world.circuit->signals;

    cmb_set_sort_for_display(set, signals);
    for (size_t i = 0; i < CMB_MIN(set->count, LISTED_SIGNALS); i++) {
        cmb_text_put(&call->scratch, i ? ", " : "");
        cmb_netlist_put_signal(&call->scratch, signals, set->items[i].signal);
        cmb_text_printf(&call->scratch, " = %" PRId32, set->items[i].value);
    }
    if (set->count > LISTED_SIGNALS)
        cmb_text_printf(&call->scratch, ", and %zu more", set->count - LISTED_SIGNALS);
    wb_answer(call, "{so}", "signals", wb_take_scratch(call));
}

/* These reach a wire even where it has too many drivers to draw. */
static json_t *wires_of(wb_call *call, const cmb_unit *unit)
{
    const cmb_port ports[] = {unit->in[0], unit->in[1], unit->out[0], unit->out[1]};
    json_t *wires = json_array();

    for (size_t i = 0; i < CMB_COUNT(ports); i++) {
        if (ports[i].wire == CMB_NONE)
            continue;
        cmb_text_put(&call->scratch, i < CMB_COUNT(unit->in) ? "in " : "out ");
        cmb_netlist_put_port(&call->scratch, call->workspace->circuit, ports[i]);
        json_array_append_new(wires, json_pack("{sosisisi}", "name", wb_take_scratch(call), "number",
                                               (int)ports[i].wire, "dx", ports[i].dx, "dy", ports[i].dy));
    }
    return wires;
}

static void put_unit(wb_call *call, cmb_site site)
{
    const cmb_world *world = &call->sim->world;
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

    cmb_site_put_name(&call->scratch, world, site);
    json_object_set_new(facts, "name", wb_take_scratch(call));
    cmb_netlist_put_formula(&call->scratch, world->circuit, unit, settings);
    json_object_set_new(facts, "formula", wb_take_scratch(call));
    if (settings->kind == CMB_CONSTANT)
        json_object_set_new(facts, "on", json_boolean(settings->constant.on));
    wb_answer(call, "{so}", "unit", facts);
}

/* Goes less deep if that is too much to lay out. A refusal leaves the rest of the answer standing. */
static void put_diagram(wb_call *call, cmb_diagram_options options)
{
    const cmb_circuit *circuit = call->sim->world.circuit;
    cmb_diags diags = {0};
    bool drawn;

    while (!(drawn = cmb_diagram_render(circuit, &options, CMB_GRAPH_SVG, &call->scratch, &diags)) &&
           options.depth > 1)
        options.depth--;
    if (!drawn)
        cmb_text_put(&call->scratch, diags.list.items[diags.list.count - 1].message);
    wb_answer(call, "{sosi}", drawn ? "svg" : "refusal", wb_take_scratch(call), "depth", options.depth);
    cmb_diags_free(&diags);
}

static bool inspect(wb_call *call)
{
    const cmb_circuit *circuit = call->sim->world.circuit;
    bool has_unit = wb_has(call, "id");
    cmb_diagram_options options = {.sim = call->sim, .no_caption = true};
    cmb_site site = {0};
    int64_t depth;
    char feeds[16];

    if (!wb_integer(call, "depth", 1, DEEPEST, &depth) || !wb_site(call, has_unit, &site))
        return false;
    options.x = site.x;
    options.y = site.y;
    if (has_unit)
        put_unit(call, site);
    if (has_unit && cmb_circuit_count_combinators(circuit) > WHOLE_CIRCUIT) {
        snprintf(feeds, sizeof feeds, "#%" PRIu32, circuit->units.items[site.unit].id);
        options.feeds = feeds;
        options.depth = (int)depth;
    }
    put_diagram(call, options);
    return true;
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
    return true;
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
    {"pick", pick, false},
    {"inspect", inspect, false},
    {"wire", read_wire, false},
    {"why", why, false},
    {"add-wave", add_wave, true},
    {"remove-wave", remove_wave, true},
    {0},
};
