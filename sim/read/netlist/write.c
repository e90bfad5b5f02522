/* A whole circuit as a netlist. */
#include <inttypes.h>
#include <string.h>

#include "circuit/board.h"
#include "read/netlist/writer.h"

/* Where a unit's parts start, if what is before them is short enough. */
enum { WIRES_COLUMN = 40, PLACE_COLUMN = 76 };

static void begin_line(cmb_nl_writer *w, const char *start)
{
    w->line_start = w->out->count;
    cmb_text_put(w->out, start);
}

static void pad_to(cmb_nl_writer *w, size_t column)
{
    size_t used = w->out->count - w->line_start;

    cmb_text_printf(w->out, "%*s", (int)(used < column ? column - used : 1), "");
}

static void put_string_attribute(cmb_nl_writer *w, const char *before, const char *string, const char *after)
{
    if (!string)
        return;
    cmb_text_put(w->out, before);
    cmb_nl_put_string(w->out, string);
    cmb_text_put(w->out, after);
}

static void put_pair(cmb_text *out, const char *before, cmb_point point, const char *between)
{
    cmb_text_put(out, before);
    cmb_nl_put_number(out, point.x);
    cmb_text_put(out, between);
    cmb_nl_put_number(out, point.y);
}

void cmb_netlist_put_look(cmb_text *out, bool hexagons, const uint32_t *colors, int count)
{
    cmb_text_put(out, hexagons ? "  show hexagons\n" : "");
    for (int i = 0; i < count; i++)
        cmb_text_printf(out, "%s0x%06X%s",
                        !i      ? "  show colors "
                        : i % 8 ? ", "
                                : ",\n              ",
                        (unsigned)colors[i], i + 1 == count ? "\n" : "");
}

static void put_heading(cmb_nl_writer *w)
{
    const cmb_circuit *circuit = w->circuit;

    cmb_text_printf(w->out, "netlist %d\n\n%s", CMB_NETLIST_VERSION,
                    cmb_circuit_is_cell(circuit) ? "cell" : "circuit");
    if (circuit->name) {
        cmb_text_putc(w->out, ' ');
        cmb_netlist_put_name(w->out, circuit->name);
    }
    cmb_text_putc(w->out, '\n');
    for (int field = 0; field < 4 && (field < 2 ? circuit->game : circuit->game << (16 * field)); field++)
        cmb_text_printf(w->out, field ? ".%u" : "  game %u",
                        (unsigned)(circuit->game >> (48 - 16 * field) & 0xFFFF));
    if (circuit->game)
        cmb_text_putc(w->out, '\n');
    put_string_attribute(w, "  note ", circuit->description, "\n");
    put_string_attribute(w, "  rule ", circuit->cell.rule, "\n");
    cmb_netlist_put_look(w->out, circuit->cell.hexagons, circuit->cell.colors, circuit->cell.color_count);
    if (circuit->cell.period)
        cmb_text_printf(w->out, "  period %d\n", circuit->cell.period);
    if (cmb_cell_count(&circuit->cell) > 1)
        cmb_text_printf(w->out, "  cells %d x %d\n", cmb_cell_columns(&circuit->cell),
                        cmb_cell_rows(&circuit->cell));
    if (circuit->pitch.x != 0 || circuit->pitch.y != 0) {
        put_pair(w->out, "  pitch ", circuit->pitch, " x ");
        cmb_text_putc(w->out, '\n');
    }
}

static void put_wires(cmb_nl_writer *w)
{
    static const char *const colors[] = {"", " red", " green"};
    static const char *const scopes[] = {"", " across row", " across column", " across board"};

    for (uint32_t i = 0; i < w->circuit->wires.count; i++) {
        const cmb_wire *wire = &w->circuit->wires.items[i];

        if (i == 0)
            begin_line(w, "  wire ");
        else
            cmb_nl_put_comma(w);
        cmb_netlist_put_port(w->out, w->circuit, (cmb_port){i, 0, 0});
        cmb_text_printf(w->out, "%s%s", colors[wire->color], scopes[wire->scope]);
    }
    cmb_text_put(w->out, w->circuit->wires.count ? "\n\n" : "\n");
}

static void put_connector(cmb_nl_writer *w, const char *word, const cmb_port ports[2])
{
    bool has_first = ports[0].wire != CMB_NONE, has_second = ports[1].wire != CMB_NONE;

    if (!has_first && !has_second)
        return;
    pad_to(w, WIRES_COLUMN);
    cmb_text_put(w->out, word);
    /* A green wire finds its own side; an uncoloured one needs the first side filled. */
    if (has_first || w->circuit->wires.items[ports[1].wire].color != CMB_GREEN) {
        cmb_netlist_put_port(w->out, w->circuit, ports[0]);
        cmb_text_put(w->out, has_second ? ", " : "");
    }
    if (has_second)
        cmb_netlist_put_port(w->out, w->circuit, ports[1]);
}

static void put_place(cmb_nl_writer *w, const cmb_unit *unit)
{
    static const char *const directions[] = {"north", "east", "south", "west"};

    if (unit->placed)
        put_pair(w->out, " at ", unit->position, ", ");
    if (unit->direction % 4)
        cmb_text_printf(w->out, " facing %d", unit->direction % 16);
    else if (unit->direction)
        cmb_text_printf(w->out, " facing %s", directions[unit->direction / 4 % 4]);
}

static void put_spot(cmb_nl_writer *w, cmb_spot spot)
{
    if (cmb_cell_count(&w->circuit->cell) > 1)
        cmb_text_printf(w->out, " cell %d, %d", spot.x, spot.y);
}

static void put_label(cmb_nl_writer *w, const char *indent, const cmb_unit *unit)
{
    begin_line(w, indent);
    if (unit->name) {
        cmb_netlist_put_name(w->out, unit->name);
        cmb_text_put(w->out, ": ");
    }
}

/* Whether `other` is the unit again, so many tiles away, and neither has anything of its own to say. */
static bool is_repeat(const cmb_unit *unit, const cmb_unit *other, size_t column, size_t row)
{
    return unit->settings->kind == CMB_LAMP && other->settings == unit->settings && unit->placed &&
           other->placed && other->position.x == unit->position.x + (double)column &&
           other->position.y == unit->position.y + (double)row && cmb_port_equal(unit->in[0], other->in[0]) &&
           cmb_port_equal(unit->in[1], other->in[1]) && cmb_spot_equal(unit->cell, other->cell) &&
           strcmp(unit->prototype, other->prototype) == 0 && unit->quality == other->quality &&
           unit->direction == other->direction && !other->name && !other->description && !other->extra;
}

/* The columns and rows of the block of lamps that starts with this unit, of the `count` that are left. */
static cmb_rect find_block(const cmb_unit *unit, size_t count)
{
    size_t columns = 0, end = 0;

    while (columns < count && is_repeat(unit, unit + columns, columns, 0))
        columns++;
    while (columns && end < count && is_repeat(unit, unit + end, end % columns, end / columns))
        end++;
    return columns ? (cmb_rect){0, 0, (int64_t)columns, (int64_t)(end / columns)} : (cmb_rect){0, 0, 1, 1};
}

static void put_unit(cmb_nl_writer *w, const cmb_unit *unit, cmb_rect block, bool with_id)
{
    cmb_kind kind = unit->settings->kind;

    put_label(w, "  ", unit);
    cmb_nl_put_formula(w, unit, unit->settings);
    put_connector(w, cmb_kind_is_source(kind) ? " out " : " in ",
                  (cmb_port[]){*cmb_unit_main_port(unit, 0), *cmb_unit_main_port(unit, 1)});
    if (!cmb_kind_is_source(kind))
        put_connector(w, " out ", unit->out);
    if (with_id || unit->placed)
        pad_to(w, PLACE_COLUMN);
    if (with_id)
        cmb_text_printf(w->out, " id %" PRIu32, unit->id);
    put_place(w, unit);
    if (block.width * block.height > 1)
        cmb_text_printf(w->out, " block %" PRId64 " x %" PRId64, block.width, block.height);
    put_spot(w, unit->cell);
    if (kind != CMB_OTHER && kind != CMB_MACHINE && strcmp(unit->prototype, cmb_kind_prototype(kind)) != 0)
        put_string_attribute(w, " as ", unit->prototype, "");
    if (unit->quality != CMB_NORMAL) {
        cmb_text_put(w->out, " quality ");
        cmb_nl_put_quality(w->out, &w->circuit->signals, unit->quality);
    }
    put_string_attribute(w, " \\\n      note ", unit->description, "");
    put_string_attribute(w, " \\\n      extra ", unit->extra, "");
    cmb_text_putc(w->out, '\n');
}

/* A blueprint's numbers are written even where they are in order, so that they survive editing. */
static bool needs_ids(const cmb_circuit *circuit)
{
    for (size_t i = 0; i < circuit->units.count; i++) {
        if (circuit->units.items[i].id != i + 1)
            return true;
    }
    return circuit->links.count > 0 || circuit->stimuli.count > 0 ||
           (circuit->game != 0 && !cmb_circuit_is_cell(circuit));
}

static void put_hold_form(cmb_nl_writer *w)
{
    const cmb_cell *cell = &w->circuit->cell;

    cmb_text_printf(w->out, "  hold settle %d\n", cell->settle);
    for (int state = 0; state < cell->states && !cell->hold_derived; state++) {
        for (int field = 0; field < cell->field_count; field++)
            cmb_text_printf(w->out, "%s %s == %d", field ? " and" : "    if", cell->fields[field].name,
                            cmb_cell_field_of(cell, state, field));
        cmb_text_putc(w->out, '\n');
        CMB_EACH (const cmb_unit, unit, w->circuit->units) {
            if (!unit->held)
                continue;
            put_label(w, "      ", unit);
            cmb_nl_put_formula(w, unit, unit->held[state]);
            cmb_text_putc(w->out, '\n');
        }
        cmb_text_put(w->out, "    end\n");
    }
    cmb_text_put(w->out, "  end\n");
}

static void put_wire_of(cmb_nl_writer *w, cmb_port port)
{
    cmb_text_put(w->out, " on ");
    cmb_netlist_put_port(w->out, w->circuit, port);
}

static void put_cell(cmb_nl_writer *w)
{
    const cmb_cell *cell = &w->circuit->cell;

    cmb_text_putc(w->out, '\n');
    for (int i = 0; i < cell->field_count * cmb_cell_count(cell); i++) {
        cmb_spot spot = cmb_cell_spot(cell, i / cell->field_count);
        cmb_field field = cmb_cell_field(cell, spot, i % cell->field_count);

        cmb_text_printf(w->out, "  state %s = ", field.name);
        cmb_netlist_put_signal(w->out, &w->circuit->signals, field.signal);
        put_wire_of(w, cmb_field_port(field));
        cmb_text_printf(w->out, " states %d", field.states);
        put_spot(w, spot);
        cmb_text_putc(w->out, '\n');
    }
    if (cell->start_value)
        cmb_text_printf(w->out, "  start %s = %d\n", cell->fields[cell->start_field].name, cell->start_value);
    if (cell->settle && (!cell->hold_derived || cell->settle != CMB_MAX(cell->period, 2)))
        put_hold_form(w);
}

static void put_stop(cmb_nl_writer *w, const cmb_stop *stop)
{
    cmb_text_put(w->out, "  stop when ");
    cmb_netlist_put_signal(w->out, &w->circuit->signals, stop->signal);
    cmb_text_printf(w->out, " %s %" PRId32, cmb_comparator_name(stop->comparator), stop->constant);
    put_wire_of(w, (cmb_port){stop->wire, 0, 0});
    cmb_text_put(w->out, stop->outside ? " beyond edge" : "");
    put_string_attribute(w, " ", stop->message, "");
    cmb_text_putc(w->out, '\n');
}

static void put_links(cmb_nl_writer *w)
{
    const cmb_circuit *circuit = w->circuit;

    CMB_EACH (const cmb_link, link, circuit->links) {
        if (link == circuit->links.items) {
            cmb_text_put(w->out, "\n  # Where the blueprint's wires hang, as id:connector pairs. Only export "
                                 "and `check` read these.\n");
            begin_line(w, "  link ");
        } else {
            cmb_nl_put_comma(w);
        }
        cmb_text_printf(w->out, "%" PRIu32 ":%d %" PRIu32 ":%d", circuit->units.items[link->unit[0]].id,
                        link->connector[0], circuit->units.items[link->unit[1]].id, link->connector[1]);
        cmb_text_put(w->out, link->dropped ? " dropped" : "");
    }
    if (circuit->links.count)
        cmb_text_putc(w->out, '\n');
}

/* Gives every wire a name of its own: an unnamed one's stand-in may be another's real name. */
static void name_wires(cmb_circuit *view, cmb_index *names)
{
    cmb_text name = {0};

    CMB_EACH (const cmb_wire, wire, view->wires) {
        if (wire->name)
            cmb_index_add(names, wire->name, strlen(wire->name));
    }
    for (uint32_t i = 0; i < view->wires.count; i++) {
        if (view->wires.items[i].name)
            continue;
        cmb_text_clear(&name);
        cmb_wire_put_name(&name, view, i);
        while (cmb_index_find(names, name.items, name.count) != CMB_NONE)
            cmb_text_putc(&name, '_');
        uint32_t number = cmb_index_add(names, name.items, name.count);

        view->wires.items[i].name = names->keys.items[number].bytes;
    }
    cmb_text_free(&name);
}

void cmb_netlist_write(cmb_text *out, const cmb_circuit *circuit)
{
    cmb_circuit view = *circuit;
    cmb_nl_writer w = {.out = out, .circuit = &view, .wraps = true};
    cmb_index names = {0};
    bool with_ids = needs_ids(circuit);

    view.wires.items =
        cmb_arena_copy(&names.arena, circuit->wires.items, circuit->wires.count, sizeof(cmb_wire));
    name_wires(&view, &names);
    CMB_EACH (const cmb_wire, wire, view.wires)
        w.colors_name_wires |= cmb_nl_is_color_name(wire);
    put_heading(&w);
    put_wires(&w);
    /* Reading imagines the last ones again. Any others keep their place, as constants that are switched off.
     */
    while (view.units.count && view.units.items[view.units.count - 1].imagined)
        view.units.count--;
    for (size_t i = 0; i < view.units.count;) {
        cmb_rect block = find_block(&view.units.items[i], with_ids ? 0 : view.units.count - i);

        put_unit(&w, &view.units.items[i], block, with_ids);
        i += (size_t)(block.width * block.height);
    }
    if (cmb_circuit_is_cell(circuit))
        put_cell(&w);
    CMB_EACH (const cmb_stop, stop, circuit->stops)
        put_stop(&w, stop);
    cmb_nl_put_stimuli(&w);
    put_links(&w);
    put_string_attribute(&w, "  extra ", circuit->extra, "\n");
    cmb_text_put(out, "end\n");
    cmb_index_free(&names);
}
