#include "debug/probe.h"

#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "base/number.h"
#include "circuit/duties.h"
#include "circuit/signal_lookup.h"
#include "circuit/wiring.h"

enum { MOST_TILED_PROBES = 65536 };

static bool is_one_tile(const cmb_world *world)
{
    return world->grid.width == 1 && world->grid.height == 1;
}

static cmb_scope scope_of(const cmb_world *world, uint32_t wire)
{
    return wire < CMB_STATE_WIRE ? world->circuit->wires.items[wire].scope : CMB_LOCAL;
}

cmb_probe cmb_probe_at_port(const cmb_world *world, cmb_port port, int64_t x, int64_t y, cmb_signal signal)
{
    cmb_scope scope = scope_of(world, port.wire);
    cmb_probe probe = {port.wire, cmb_scope_varies_in_x(scope) ? x + port.dx : 0,
                       cmb_scope_varies_in_y(scope) ? y + port.dy : 0, signal};

    if (world->grid.edge == CMB_EDGE_WRAP) {
        probe.x = cmb_wrap(probe.x, world->grid.width);
        probe.y = cmb_wrap(probe.y, world->grid.height);
    }
    return probe;
}

static bool fail_no_wire(const cmb_circuit *circuit, const char *name, cmb_diags *diags)
{
    enum { MOST_LISTED = 12 };
    cmb_suggestion suggestion = {.typed = name};
    cmb_text names = {0};

    CMB_EACH (const cmb_wire, wire, circuit->wires) {
        if (!wire->name)
            continue;
        cmb_suggestion_offer(&suggestion, wire->name);
        if (circuit->wires.count <= MOST_LISTED)
            cmb_text_printf(&names, "%s%s", names.count ? ", " : " (", wire->name);
    }
    cmb_fail(diags, "no wire named '%s'", name);
    if (suggestion.best)
        cmb_hint(diags, "did you mean '%s'?", suggestion.best);
    else
        cmb_hint(
            diags,
            "give a wire's name%s%s, or a unit's name or number and then .red, .green or .out, as in 101.red",
            cmb_text_string(&names), names.count ? ")" : "");
    cmb_text_free(&names);
    return false;
}

bool cmb_site_parse(const cmb_world *world, const char *name, cmb_site *site, cmb_diags *diags)
{
    cmb_suggestion suggestion = {.typed = name};
    int64_t id;

    site->unit = cmb_circuit_find_unit(world->circuit, name);
    if (site->unit != CMB_NONE || (cmb_parse_integer("", name + (name[0] == '#'), 1, INT64_MAX, &id, NULL) &&
                                   cmb_world_find_entity(world, (uint64_t)id, site)))
        return true;
    CMB_EACH (const cmb_unit, unit, world->circuit->units) {
        if (unit->name && diags)
            cmb_suggestion_offer(&suggestion, unit->name);
    }
    cmb_fail(diags, "there is no unit '%s'", name);
    return suggestion.best ? cmb_hint(diags, "did you mean '%s'?", suggestion.best)
                           : cmb_hint(diags, "give a unit's name, or an entity number from 1 to %" PRIu32,
                                      world->circuit->last_id);
}

static bool find_port(const cmb_world *world, char *name, cmb_site *site, cmb_port *port, cmb_diags *diags)
{
    const cmb_circuit *circuit = world->circuit;
    char *dot = strrchr(name, '.');
    const char *side = dot ? dot + 1 : "";

    *port = (cmb_port){cmb_circuit_find_wire(circuit, name), 0, 0};
    if (port->wire != CMB_NONE)
        return true;
    if (cmb_site_parse(world, name, site, NULL) &&
        cmb_kind_has(circuit->units.items[site->unit].settings->kind, CMB_SHOWS)) {
        port->wire = CMB_STATE_WIRE + site->unit;
        return true;
    }
    if (strcmp(side, "red") != 0 && strcmp(side, "green") != 0 && strcmp(side, "out") != 0)
        return fail_no_wire(circuit, name, diags);
    *dot = '\0';
    if (!cmb_site_parse(world, name, site, diags))
        return false;
    const cmb_unit *unit = &circuit->units.items[site->unit];

    const cmb_port *out = unit->settings->kind == CMB_MACHINE ? unit->in : unit->out;

    *port = side[0] == 'o' ? out[out[0].wire == CMB_NONE] : *cmb_unit_main_port(unit, side[0] == 'g');
    return port->wire != CMB_NONE ||
           cmb_fail(diags, "unit %s has no %s wire", name, side[0] == 'o' ? "output" : side);
}

static bool parse_tile(const cmb_world *world, const char *text, cmb_site *site, cmb_diags *diags)
{
    int64_t at[2];

    if (!cmb_parse_integer_pair("the tile after @", text, -CMB_LIMIT_COORDINATE, CMB_LIMIT_COORDINATE, at,
                                diags))
        return false;
    site->x = at[0];
    site->y = at[1];
    if (world->grid.edge == CMB_EDGE_OPEN ||
        cmb_rect_contains(
            cmb_rect_grow(cmb_grid_rect(world->grid), cmb_circuit_largest_offset(world->circuit)), at[0],
            at[1]))
        return true;
    return cmb_fail(diags, "the tile (%s) is not on the %" PRId64 " x %" PRId64 " grid%s", text,
                    world->grid.width, world->grid.height,
                    cmb_cell_count(&world->circuit->cell) > 1 ? " of tiles" : "");
}

/* Reads what follows a name: [@X,Y][:SIGNAL]. */
static bool parse_suffix(const cmb_world *world, const char *text, cmb_site *site, cmb_signal *signal,
                         cmb_diags *diags)
{
    const char *colon = strchrnul(text, ':');
    char *tile = cmb_strndup(text, (size_t)(colon - text));
    bool parsed = !tile[0] || parse_tile(world, tile + 1, site, diags);

    free(tile);
    *signal =
        parsed && *colon ? cmb_signal_or_state(&world->circuit->signals, colon + 1, diags) : CMB_SIGNAL_NONE;
    return parsed && (!*colon || *signal);
}

static bool parse_port(const cmb_world *world, const char *text, size_t length, cmb_site *site,
                       cmb_port *port, cmb_diags *diags)
{
    char *name = cmb_strndup(text, length);
    bool found = find_port(world, name, site, port, diags);

    free(name);
    return found;
}

/* A name may hold the marks that end one, so the longest that the circuit has counts. */
static size_t name_length(const cmb_world *world, const char *text)
{
    size_t shortest = strcspn(text, ":@"), known = shortest;
    cmb_signal signal;
    cmb_site site;
    cmb_port port;

    for (size_t length = strlen(text); length > shortest; length--) {
        if (!strchr(":@", text[length]) || !parse_port(world, text, length, &site, &port, NULL))
            continue;
        if (parse_suffix(world, text + length, &site, &signal, NULL))
            return length;
        known = length;
    }
    return parse_port(world, text, shortest, &site, &port, NULL) ? shortest : known;
}

/* The field that NAME[@X,Y] names, unless a wire has that name too; else -1. */
static int find_state(const cmb_circuit *circuit, const char *text)
{
    for (int i = 0; i < circuit->cell.field_count; i++) {
        const char *name = circuit->cell.fields[i].name;

        if (strcspn(text, "@") == strlen(name) && strncmp(text, name, strlen(name)) == 0 &&
            cmb_circuit_find_wire(circuit, name) == CMB_NONE)
            return i;
    }
    return -1;
}

static bool parse_state(const cmb_world *world, int number, const char *place, cmb_probe *probe,
                        cmb_diags *diags)
{
    cmb_grid board = cmb_world_board(world);
    int64_t cell[] = {0, 0};

    if (*place && !cmb_parse_integer_pair("the cell after @", place + 1, -CMB_LIMIT_COORDINATE,
                                          CMB_LIMIT_COORDINATE, cell, diags))
        return false;
    if (!cmb_grid_contains(board, cell[0], cell[1]))
        return cmb_fail(diags, "the cell (%s) is not on the %" PRId64 " x %" PRId64 " board", place + 1,
                        board.width, board.height);
    cmb_location at = cmb_cell_locate(&world->circuit->cell, cell[0], cell[1]);
    cmb_field field = cmb_cell_field(&world->circuit->cell, at.spot, number);

    *probe = cmb_probe_at_port(world, cmb_field_port(field), at.x, at.y, field.signal);
    return true;
}

bool cmb_probe_parse(const cmb_world *world, const char *text, cmb_probe *probe, cmb_diags *diags)
{
    size_t length = name_length(world, text);
    cmb_site site = {0};
    cmb_signal signal;
    cmb_port port;
    int state = find_state(world->circuit, text);

    if (state >= 0)
        return parse_state(world, state, strchrnul(text, '@'), probe, diags);
    if (!parse_suffix(world, text + length, &site, &signal, diags) ||
        !parse_port(world, text, length, &site, &port, diags))
        return false;
    *probe = cmb_probe_at_port(world, port, site.x, site.y, signal);
    return true;
}

/* A curve starts when its signal first appears, which a machine that stays disabled would never show. */
static void add_probe(cmb_probes *probes, const cmb_circuit *circuit, cmb_probe probe)
{
    const cmb_settings *settings =
        probe.wire < CMB_STATE_WIRE ? NULL : circuit->units.items[probe.wire - CMB_STATE_WIRE].settings;

    CMB_PUSH(*probes, probe);
    if (settings && !probe.signal) {
        probe.signal = settings->kind == CMB_MACHINE ? CMB_SIGNAL_ENABLED : CMB_SIGNAL_SHOWN;
        CMB_PUSH(*probes, probe);
    }
}

bool cmb_probes_add(cmb_probes *probes, const cmb_world *world, const char *text, cmb_diags *diags)
{
    cmb_probe probe;
    cmb_site site = {0};

    if (text[0] != '@' || name_length(world, text) > 0) {
        if (!cmb_probe_parse(world, text, &probe, diags))
            return false;
        add_probe(probes, world->circuit, probe);
        return true;
    }
    if (!parse_suffix(world, text, &site, &probe.signal, diags))
        return false;
    for (uint32_t wire = 0; wire < world->circuit->wires.count; wire++)
        CMB_PUSH(*probes, cmb_probe_at_port(world, (cmb_port){wire, 0, 0}, site.x, site.y, probe.signal));
    return true;
}

bool cmb_probes_add_all(cmb_probes *probes, const cmb_world *world, cmb_rect area, cmb_diags *diags)
{
    const cmb_circuit *circuit = world->circuit;
    int64_t tiles = CMB_MIN(area.width, MOST_TILED_PROBES + 1) * CMB_MIN(area.height, MOST_TILED_PROBES + 1);

    if (tiles > 1 && tiles * (int64_t)circuit->wires.count > MOST_TILED_PROBES) {
        cmb_fail(diags, "this grid has too many wires to follow them all");
        return cmb_hint(diags, "choose some with --probe WIRE@X,Y, or a whole tile with --probe @X,Y");
    }
    for (int64_t tile = 0; tile < tiles; tile++) {
        int64_t x = area.x + tile % area.width, y = area.y + tile / area.width;

        for (uint32_t wire = 0; wire < circuit->wires.count; wire++) {
            cmb_probe probe = cmb_probe_at_port(world, (cmb_port){wire, 0, 0}, x, y, CMB_SIGNAL_NONE);

            if (probe.x == x && probe.y == y)
                CMB_PUSH(*probes, probe);
        }
        for (uint32_t number = 0; number < circuit->units.count; number++) {
            const cmb_unit *unit = &circuit->units.items[number];

            if (unit->settings->kind == CMB_MACHINE && cmb_unit_has_input(unit) &&
                cmb_machine_obeys(&unit->settings->machine))
                add_probe(probes, circuit, (cmb_probe){CMB_STATE_WIRE + number, x, y, CMB_SIGNAL_NONE});
        }
    }
    return true;
}

static void put_located(cmb_text *out, cmb_text *name, bool located, int64_t x, int64_t y)
{
    cmb_text_put_printable(out, name->items, name->count);
    if (located)
        cmb_text_printf(out, "@%" PRId64 ",%" PRId64, x, y);
    cmb_text_free(name);
}

void cmb_probe_put_wire(cmb_text *out, const cmb_world *world, const cmb_probe *probe)
{
    bool only_copy =
        scope_of(world, probe->wire) == CMB_BOARD || (is_one_tile(world) && !probe->x && !probe->y);
    cmb_text name = {0};

    cmb_wire_put_name(&name, world->circuit, probe->wire);
    put_located(out, &name, !only_copy, probe->x, probe->y);
}

void cmb_site_put_name(cmb_text *out, const cmb_world *world, cmb_site site)
{
    cmb_text name = {0};

    cmb_unit_put_name(&name, &world->circuit->units.items[site.unit]);
    put_located(out, &name, !is_one_tile(world), site.x, site.y);
}
