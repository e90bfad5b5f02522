/* `--print json`: every entity with its wires and its output. Jansson only quotes the strings: with a tree
 * for each entity, the 40 MB report of 100 x 100 Life cells took more than twice as long. */
#include <inttypes.h>

#include "base/json.h"
#include "circuit/entities.h"
#include "view/machines.h"
#include "view/report.h"

/* A wire's copy as last written. Thousands of lamps may share one with thousands of signals. */
typedef struct written_wire {
    int64_t x, y;
    cmb_text json;
} written_wire;

typedef struct json_report {
    FILE *out;
    cmb_sim *sim;
    written_wire *wires;
    cmb_set value;
    cmb_text text;
} json_report;

/* Appends {"signal-A": 1, "iron-plate": 5}. */
static void put_set(cmb_text *out, const cmb_signals *signals, const cmb_set *set)
{
    cmb_set ordered = {0};
    cmb_text name = {0};

    cmb_set_copy(&ordered, set);
    cmb_set_sort_for_display(&ordered, signals);
    cmb_text_putc(out, '{');
    CMB_EACH (const cmb_entry, entry, ordered) {
        cmb_text_clear(&name);
        cmb_signal_put_name(&name, signals, entry->signal);
        cmb_text_put(out, entry == ordered.items ? "" : ", ");
        cmb_json_put_text(out, name.items);
        cmb_text_printf(out, ": %" PRId32, entry->value);
    }
    cmb_text_putc(out, '}');
    cmb_text_free(&name);
    cmb_set_free(&ordered);
}

static const char *wire_json(json_report *report, cmb_port port, cmb_site site)
{
    if (port.wire == CMB_NONE)
        return "{}";
    const cmb_circuit *circuit = report->sim->world.circuit;
    cmb_scope scope = circuit->wires.items[port.wire].scope;
    int64_t x = cmb_scope_varies_in_x(scope) ? site.x + port.dx : 0;
    int64_t y = cmb_scope_varies_in_y(scope) ? site.y + port.dy : 0;
    written_wire *written = &report->wires[port.wire];

    if (written->json.count == 0 || written->x != x || written->y != y) {
        written->x = x;
        written->y = y;
        cmb_text_clear(&written->json);
        cmb_sim_wire(report->sim, port.wire, x, y, &report->value);
        put_set(&written->json, &circuit->signals, &report->value);
    }
    return written->json.items;
}

static void put_machine_state(json_report *report, cmb_site site)
{
    json_t *state = cmb_machine_state_json(report->sim, site), *value;
    const char *key;

    json_object_foreach (state, key, value) {
        cmb_text_printf(&report->text, ", \"%s\": ", key);
        cmb_json_put(&report->text, json_incref(value), JSON_ENCODE_ANY);
    }
    json_decref(state);
}

static void write_entity(json_report *report, cmb_site site, uint64_t id)
{
    const cmb_world *world = &report->sim->world;
    const cmb_unit *unit = &world->circuit->units.items[site.unit];
    const cmb_settings *settings = cmb_world_settings(world, site);
    cmb_text *text = &report->text;

    cmb_text_clear(text);
    cmb_text_printf(text, "\n{\"id\": %" PRIu64 ", \"name\": ", id);
    cmb_json_put_text(text, unit->prototype);
    for (int side = 0; side < 2; side++) {
        cmb_text_put(text, side ? ", \"green\": " : ", \"red\": ");
        cmb_text_put(text, wire_json(report, *cmb_unit_main_port(unit, side), site));
    }
    cmb_sim_emitted(report->sim, site, &report->value);
    cmb_text_put(text, ", \"out\": ");
    put_set(text, &world->circuit->signals, &report->value);
    if (settings->kind == CMB_LAMP)
        cmb_text_printf(text, ", \"lit\": %s", cmb_sim_shown(report->sim, site) ? "true" : "false");
    uint32_t color = settings->kind == CMB_LAMP ? cmb_sim_lamp_color(report->sim, site) : CMB_NONE;

    if (color != CMB_NONE)
        cmb_text_printf(text, ", \"color\": \"#%06" PRIx32 "\"", color);
    if (settings->kind == CMB_PANEL) {
        const cmb_message *message = cmb_panel_message(report->sim, site);

        cmb_text_put(text, ", \"text\": ");
        cmb_json_put_text(text, message && message->text ? message->text : "");
    }
    if (settings->kind == CMB_MACHINE)
        put_machine_state(report, site);
    cmb_text_putc(text, '}');
    fwrite(text->items, 1, text->count, report->out);
}

bool cmb_report_json(FILE *out, cmb_sim *sim, cmb_rect area, cmb_diags *diags)
{
    if (!cmb_report_area(sim, &area, diags))
        return false;
    const cmb_circuit *circuit = sim->world.circuit;
    bool open = sim->world.grid.edge == CMB_EDGE_OPEN;
    json_report report = {
        .out = out, .sim = sim, .wires = cmb_alloc(circuit->wires.count, sizeof *report.wires)};
    const char *separator = "";
    cmb_entities entities;

    area = cmb_tiles_over(&circuit->cell, area);
    cmb_entities_init(&entities, &sim->world);
    fprintf(out, "{\"tick\": %" PRId64 ", \"entities\": [", sim->tick);
    for (int64_t tile = 0; tile < area.width * area.height && !ferror(out); tile++) {
        for (uint32_t unit = 0; unit < circuit->units.count; unit++) {
            cmb_site site = {unit, area.x + tile % area.width, area.y + tile / area.width};

            if (!cmb_entities_exists(&entities, site))
                continue;
            fputs(separator, out);
            /* An endless board has no first row, so its copies are numbered within the area. */
            write_entity(&report, site,
                         cmb_world_entity_id(&sim->world, open ? (cmb_site){unit, tile, 0} : site));
            separator = ",";
        }
    }
    fputs("\n]}\n", out);
    for (size_t i = 0; i < circuit->wires.count; i++)
        cmb_text_free(&report.wires[i].json);
    free(report.wires);
    cmb_set_free(&report.value);
    cmb_text_free(&report.text);
    cmb_entities_free(&entities);
    return true;
}
