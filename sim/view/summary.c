/* What `run` shows unasked of a circuit that is no cell: lamps, panels, machines, and the first wires. */
#include <inttypes.h>
#include <string.h>

#include "base/roster.h"
#include "circuit/entities.h"
#include "debug/probe.h"
#include "read/netlist.h"
#include "view/machines.h"
#include "view/report.h"

enum {
    MOST_LINES = 40,
    MOST_WIRES = 24,
    MOST_SIGNALS = 8,
    MOST_TILES = 256,
    LONGEST_TEXT = 100,
    LARGEST_PICTURE = 20000
};

typedef struct summary {
    cmb_sim *sim;
    cmb_roster units;
    cmb_text wires, name, said;
    cmb_set value;
    size_t wire_count;
    bool is_cut;
} summary;

static void put_signals(summary *s, cmb_text *out)
{
    const cmb_signals *signals = &s->sim->world.circuit->signals;
    size_t count = s->value.count;

    cmb_set_sort_for_display(&s->value, signals);
    s->value.count = CMB_MIN(count, MOST_SIGNALS);
    cmb_set_put_text(out, signals, &s->value);
    if (count > MOST_SIGNALS)
        cmb_text_printf(out, " and %zu more", count - MOST_SIGNALS);
    s->is_cut |= count > MOST_SIGNALS;
}

static void put_panel(summary *s, cmb_site site)
{
    const cmb_message *message = cmb_panel_message(s->sim, site);
    size_t length = message && message->text ? strlen(message->text) : 0,
           shown = CMB_MIN(length, LONGEST_TEXT);

    while (shown < length && cmb_utf8_continues(message->text[shown]))
        shown++;
    if (message && message->icon) {
        cmb_netlist_put_signal(&s->said, &s->sim->world.circuit->signals, message->icon);
        cmb_text_put(&s->said, length ? " " : "");
    }
    for (size_t i = 0; length && i <= shown + 1; i++)
        cmb_text_putc(&s->said, i == 0 || i > shown            ? '"'
                                : message->text[i - 1] == '\n' ? ' '
                                                               : message->text[i - 1]);
    cmb_text_put(&s->said, shown < length ? " ..." : "");
}

static void add_unit(summary *s, cmb_site site)
{
    const cmb_unit *unit = &s->sim->world.circuit->units.items[site.unit];
    cmb_kind kind = unit->settings->kind;

    if (!cmb_unit_is_wired(unit) || (kind != CMB_PANEL && !cmb_kind_has_reading(kind)))
        return;
    cmb_text_clear(&s->said);
    cmb_text_printf(&s->said, "%s: ", unit->prototype);
    size_t start = s->said.count;

    if (kind == CMB_PANEL)
        put_panel(s, site);
    else if (kind == CMB_MACHINE && cmb_machine_obeys(&unit->settings->machine))
        cmb_machine_put_state(&s->said, s->sim, site);
    cmb_sim_emitted(s->sim, site, &s->value);
    if (s->value.count) {
        cmb_text_put(&s->said, s->said.count > start ? "; emits " : "emits ");
        put_signals(s, &s->said);
    }
    cmb_text_clear(&s->name);
    cmb_site_put_name(&s->name, &s->sim->world, site);
    if (s->said.count > start)
        cmb_roster_add(&s->units, s->name.items, s->said.items, "");
}

static void add_wire(summary *s, uint32_t wire, cmb_site tile, bool located)
{
    cmb_sim_wire(s->sim, wire, tile.x, tile.y, &s->value);
    if (s->value.count == 0 || s->wire_count++ >= MOST_WIRES)
        return;
    cmb_netlist_put_port(&s->wires, s->sim->world.circuit, (cmb_port){wire, 0, 0});
    if (located)
        cmb_text_printf(&s->wires, "@%" PRId64 ",%" PRId64, tile.x, tile.y);
    cmb_text_put(&s->wires, ": ");
    put_signals(s, &s->wires);
    cmb_text_putc(&s->wires, '\n');
}

/* A computer's lamps lie all over it, so that their picture is mostly blank. A grid's is what was asked for.
 */
static bool write_lamps(FILE *out, cmb_sim *sim, cmb_rect area, cmb_diags *diags)
{
    const cmb_report *lamps = cmb_report_find("lamps", sim->world.circuit, diags);
    size_t lit = 0, dark = 0;
    cmb_text picture = {0};

    if (sim->world.grid.width * sim->world.grid.height != 1 || sim->world.circuit->flat)
        return lamps->write(out, sim, area, diags);
    FILE *stream = cmb_text_open(&picture);
    bool written = lamps->write(stream, sim, area, diags);

    cmb_text_close(stream);
    CMB_EACH (const char, c, picture) {
        lit += *c == 'O';
        dark += *c == '.';
    }
    if (picture.count > LARGEST_PICTURE && lit + dark < picture.count / 4)
        fprintf(out, "%zu of %zu lamps are lit; --print lamps and --png show them\n", lit, lit + dark);
    else
        fputs(cmb_text_string(&picture), out);
    cmb_text_free(&picture);
    return written;
}

bool cmb_report_summary(FILE *out, cmb_sim *sim, cmb_rect area, cmb_diags *diags)
{
    const cmb_circuit *circuit = sim->world.circuit;

    if (!write_lamps(out, sim, area, diags) || !cmb_report_area(sim, &area, diags))
        return false;
    area = cmb_tiles_over(&circuit->cell, area);
    int64_t tiles = area.width * area.height;
    summary s = {sim, .units.indent = ""};
    cmb_text text = {0};
    cmb_entities entities;

    cmb_entities_init(&entities, &sim->world);
    for (int64_t tile = 0; tile < CMB_MIN(tiles, MOST_TILES); tile++) {
        cmb_site site = {0, area.x + tile % area.width, area.y + tile / area.width};

        for (; site.unit < circuit->units.count; site.unit++) {
            if (cmb_entities_exists(&entities, site))
                add_unit(&s, site);
        }
        for (uint32_t wire = 0; wire < circuit->wires.count; wire++)
            add_wire(&s, wire, site, tiles > 1 || sim->world.grid.edge == CMB_EDGE_OPEN);
    }
    s.is_cut |= s.units.groups.count > MOST_LINES || s.wire_count > MOST_WIRES || tiles > MOST_TILES;
    cmb_roster_finish(&s.units, MOST_LINES, &text);
    cmb_text_put(&text, cmb_text_string(&s.wires));
    if (s.wire_count > MOST_WIRES)
        cmb_text_printf(&text, "and %zu more wires that carry something\n", s.wire_count - MOST_WIRES);
    if (tiles > MOST_TILES)
        cmb_text_printf(&text, "those are of the first %d copies\n", MOST_TILES);
    cmb_text_put(&text, s.is_cut ? "--print wires and --print json show everything\n" : "");
    fputs(cmb_text_string(&text), out);
    cmb_entities_free(&entities);
    cmb_text_free(&text);
    cmb_text_free(&s.wires);
    cmb_text_free(&s.name);
    cmb_text_free(&s.said);
    cmb_set_free(&s.value);
    return true;
}
