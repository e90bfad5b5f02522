/* Writes a schematic as DOT. Users' text gets in only through cmb_graph_put_text(). */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "circuit/reach.h"
#include "read/netlist.h"
#include "view/diagram/schematic.h"

enum { QUICK_LAYOUT_BOXES = 100, MANY_LINES = 48, MOST_SIGNALS = 5, LONGEST_SIGNALS = 24, ANY_SIGNAL = 300 };

#define TABLE CMB_DOT_TABLE
#define NOTE CMB_DOT_NOTE

const cmb_diagram_ink cmb_wire_inks[3] = {
    [CMB_UNCOLORED] = {"wire", "#475569", "#f1f5f9"},
    [CMB_RED] = {"red", "#c81e1e", "#fef2f2"},
    [CMB_GREEN] = {"green", "#15803d", "#f0fdf4"},
};

const cmb_diagram_ink cmb_block_inks[2] = {{"box", "#000000", "#f3f4f6"}, {"N ×", "#000000", "#e0f2fe"}};

cmb_diagram_ink cmb_kind_ink(cmb_kind kind)
{
    return (cmb_diagram_ink){kind == CMB_OTHER ? "not simulated" : cmb_kind_name(kind), cmb_kinds[kind].line,
                             cmb_kinds[kind].fill};
}

static const char *const tile_names[CMB_TILES] = {
    "north-west", "north", "north-east", "west", "centre", "east", "south-west", "south", "south-east",
};

/* What the pins on a net come to. */
typedef struct net_facts {
    uint32_t labels;
    bool is_folded; /* a closed box of a folded diagram is on it */
} net_facts;

typedef struct dot_writer {
    const cmb_schematic *schematic;
    const cmb_circuit *circuit;
    const cmb_diagram_options *options;
    const char *prefix;
    cmb_reach reach;  /* solved for a folded diagram */
    cmb_text *out;    /* the text of the group at hand */
    cmb_text *groups; /* each group's nodes */
    cmb_text lines;
    cmb_text words; /* on their way into a row */
    cmb_set values;
} dot_writer;

static void put_row(dot_writer *w, const char *font, size_t lines)
{
    cmb_dot_put_row(w->out, &w->words, font, lines);
}

static void put_box(dot_writer *w, size_t number)
{
    const cmb_schematic_box *box = &w->schematic->boxes.items[number];
    const cmb_unit *unit = &w->circuit->units.items[box->unit];
    const cmb_kind_row *ink = &cmb_kinds[unit->settings->kind];

    w->out = &w->groups[box->group];
    cmb_text_printf(w->out, "%sb%zu [", w->prefix, number);
    if (box->block == CMB_NONE) {
        cmb_text_printf(w->out, "class=\"unit unit-%" PRIu32 " at_%d_%d\", color=\"%s\", fillcolor=\"%s\"",
                        unit->id, cmb_tile_dx(box->tile), cmb_tile_dy(box->tile), ink->line, ink->fill);
    } else {
        bool repeats = cmb_block_repeats(&w->schematic->structure, box->block);

        cmb_text_printf(w->out, "class=module, shape=box3d, margin=\"0.16,0.12\", fillcolor=\"%s\"",
                        cmb_block_inks[repeats].fill);
        if (box->tile == CMB_CENTRE_TILE)
            cmb_text_printf(w->out, ", id=\"%sbox-%" PRIu32 "\"", w->prefix, box->block);
    }
    cmb_text_put(w->out, ", label=<" TABLE);
    cmb_schematic_put_box_rows(w->schematic, box, w->out);
    cmb_text_put(w->out, "</table>>]\n");
}

/* Green is dashed and red is thick, so that they differ in grey too. `style` is NULL for a line. */
static void put_wire_look(cmb_text *out, const cmb_schematic_net *net, const char *style)
{
    cmb_color color = net->color;

    cmb_text_printf(out, "class=\"wire wire-%" PRIu32 " at_%d_%d\", color=\"%s\", penwidth=%s",
                    net->port.wire, net->port.dx, net->port.dy, cmb_wire_inks[color].line,
                    net->wires > 1           ? "3"
                    : color == CMB_UNCOLORED ? "1.1"
                                             : "1.8");
    if (style)
        cmb_text_printf(out, ", fillcolor=\"%s\", style=\"%s%s\"", cmb_wire_inks[color].fill, style,
                        color == CMB_GREEN ? ",dashed" : "");
    else if (color == CMB_GREEN)
        cmb_text_put(out, ", style=dashed");
}

/* A map of the neighbourhood, with the tiles of the compass filled in. */
static void put_compass(dot_writer *w, unsigned compass, const char *color)
{
    cmb_text_put(w->out, "<table border=\"0\" cellspacing=\"1\" cellpadding=\"0\" fixedsize=\"true\" "
                         "width=\"26\" height=\"26\">");
    for (int tile = 0; tile < CMB_TILES; tile++) {
        const char *rest = tile == CMB_CENTRE_TILE ? "#ffffff" : "#cbd5e1";

        cmb_text_printf(w->out, "%s<td fixedsize=\"true\" width=\"7\" height=\"7\" bgcolor=\"%s\"></td>%s",
                        tile % 3 == 0 ? "<tr>" : "", compass >> tile & 1 ? color : rest,
                        tile % 3 == 2 ? "</tr>" : "");
    }
    cmb_text_put(w->out, "</table>");
}

static void put_net_name(dot_writer *w, const cmb_schematic_net *net)
{
    if (net->wires > 1)
        cmb_text_printf(&w->words, "%" PRIu32 " wires", net->wires);
    else if (net->port.dx || net->port.dy)
        cmb_netlist_put_port(&w->words, w->circuit, net->port);
    else
        cmb_wire_put_name(&w->words, w->circuit, net->port.wire);
    put_row(w, NULL, 2);
}

static void put_net_values(dot_writer *w, const cmb_schematic_net *net)
{
    if (w->options->sim && net->wires == 1) {
        cmb_sim_port(w->options->sim, net->port, w->options->x, w->options->y, &w->values);
        cmb_dot_put_values(w->out, "", &w->values, &w->circuit->signals);
    }
}

static bool is_stub(const dot_writer *w, const cmb_schematic_net *net)
{
    return !w->options->neighbours && (net->port.dx || net->port.dy);
}

static void note_fields(dot_writer *w, const cmb_schematic_net *net)
{
    const cmb_cell *cell = &w->circuit->cell;

    for (int number = 0; number < cmb_cell_count(cell); number++) {
        cmb_spot spot = cmb_cell_spot(cell, number);

        for (int i = 0; i < cell->field_count; i++) {
            cmb_field field = cmb_cell_field(cell, spot, i);
            const char *name = cell->field_count > 1 && cell->fields[i].name ? cell->fields[i].name : "state";

            if (field.wire != net->port.wire ||
                (!w->options->neighbours && !cmb_port_equal(cmb_field_port(field), net->port)))
                continue;
            cmb_netlist_put_signal(&w->words, &w->circuit->signals, field.signal);
            if (cmb_cell_count(cell) > 1)
                cmb_text_printf(&w->words, " is the %s of cell %d,%d\n", name, spot.x, spot.y);
            else
                cmb_text_printf(&w->words, " is the cell's %s\n", name);
        }
    }
}

/* Between closed boxes, a wire is known by what it can carry. */
static void note_signals(dot_writer *w, const cmb_schematic_net *net)
{
    const cmb_schematic_net *nets = w->schematic->nets.items;
    const cmb_signal_span *all = w->reach.wires[net->port.wire];
    size_t start = w->words.count, shown = 0;

    for (uint32_t next = net->next; next != CMB_NONE; next = nets[next].next)
        all = cmb_spans_union(&w->reach.sets, all, w->reach.wires[nets[next].port.wire]);
    if (all->count > ANY_SIGNAL) /* a count would say nothing */
        return;
    for (size_t i = 0; i < all->count && all->count <= MOST_SIGNALS; i++)
        CMB_PUSH(w->values, (cmb_entry){all->items[i], 1});
    cmb_set_sort_for_display(&w->values, &w->circuit->signals);
    CMB_EACH (const cmb_entry, entry, w->values) {
        cmb_text_put(&w->words, shown++ ? ", " : "");
        cmb_netlist_put_signal(&w->words, &w->circuit->signals, entry->signal);
    }
    w->values.count = 0;
    if (all->count > MOST_SIGNALS || (shown > 1 && w->words.count - start > LONGEST_SIGNALS)) {
        w->words.count = start;
        cmb_text_printf(&w->words, "up to %zu signals", all->count);
    }
    cmb_text_put(&w->words, all->count ? "\n" : "");
}

static void note_outside(dot_writer *w, const cmb_schematic_net *net, bool writes)
{
    const uint32_t *outside = net->outside[writes];

    for (int i = 0; i < CMB_NAMED_BOXES && outside[i] != CMB_NONE; i++) {
        const cmb_block *block = &w->schematic->structure.blocks.items[outside[i]];

        cmb_text_put(&w->words, i ? ", " : writes ? "from " : "to ");
        if (i + 1 == CMB_NAMED_BOXES)
            cmb_text_put(&w->words, "…");
        else if (block->kind == CMB_BLOCK_UNIT)
            cmb_unit_put_name(&w->words, &w->circuit->units.items[outside[i]]);
        else
            cmb_text_printf(&w->words, "%s%s", i || block->kind == CMB_BLOCK_MODULE ? "" : "box ",
                            block->name);
    }
    cmb_text_put(&w->words, outside[0] == CMB_NONE ? "" : "\n");
}

static void put_net_notes(dot_writer *w, const cmb_schematic_net *net, uint32_t labels, bool is_folded)
{
    static const char *const scopes[] = {"", "shared by the row\n", "shared by the column\n",
                                         "shared by the board\n"};
    const cmb_wire *wire = &w->circuit->wires.items[net->port.wire];
    int tile = cmb_tile_at(net->port.dx, net->port.dy);

    if (net->wires > 1) {
        cmb_wire_put_name(&w->words, w->circuit, net->port.wire);
        cmb_text_put(&w->words, ", …\n");
    }
    if (is_stub(w, net) && tile != CMB_TILES)
        cmb_text_printf(&w->words, "%s neighbour\n", tile_names[tile]);
    note_fields(w, net);
    cmb_text_put(&w->words, scopes[wire->scope]);
    if (is_folded && w->reach.wires && !(w->options->sim && net->wires == 1))
        note_signals(w, net);
    if (net->pole != CMB_NONE && !wire->name && net->wires == 1 &&
        (!is_folded || !net->pins[0] || !net->pins[1]))
        cmb_text_printf(&w->words, "on pole #%" PRIu32 "\n", w->circuit->units.items[net->pole].id);
    if (net->unshown[1] && !w->options->drives)
        cmb_text_printf(&w->words, "from %" PRIu32 " not shown\n", net->unshown[1]);
    if (net->drivers > 1 && !is_folded && (net->pins[1] || !is_stub(w, net)))
        cmb_text_printf(&w->words, "sum of %" PRIu32 "%s\n", net->drivers,
                        wire->scope == CMB_LOCAL ? "" : " a tile");
    if (net->unshown[0] && (w->options->drives || w->options->find))
        cmb_text_printf(&w->words, "to %" PRIu32 " not shown\n", net->unshown[0]);
    note_outside(w, net, true);
    note_outside(w, net, false);
    if (labels)
        cmb_text_printf(&w->words, "to %" PRIu32 " label%s\n", labels, cmb_plural(labels));
    put_row(w, NOTE, 8);
}

/* `more` is attributes, each followed by a comma. */
static void put_line(cmb_text *out, const char *near, const char *far, bool outward,
                     const cmb_schematic_net *net, const char *more)
{
    cmb_text_printf(out, "%s -> %s [%s", outward ? near : far, outward ? far : near, more);
    put_wire_look(out, net, NULL);
    cmb_text_put(out, "]\n");
}

/* The stub for the neighbours that read a wire of this tile, or that write it. */
static void put_peers(dot_writer *w, const char *junction, const cmb_schematic_net *net, bool writes)
{
    unsigned compass = net->peers[writes];
    int count = __builtin_popcount(compass);
    char *stub = cmb_format("%s_%s", junction, writes ? "from" : "to");

    w->out = &w->groups[CMB_CENTRE_TILE];
    cmb_text_printf(w->out, "%s [", stub);
    put_wire_look(w->out, net, "filled,rounded");
    cmb_text_put(w->out, ", label=<" TABLE "<tr><td>");
    put_compass(w, compass, cmb_wire_inks[net->color].line);
    cmb_text_printf(w->out, "</td><td>" NOTE "%s ", writes ? "from" : "to");
    if (compass & CMB_COMPASS_FAR)
        cmb_text_put(w->out, "other tiles");
    else if (count == 1)
        cmb_text_printf(w->out, "the %s<br/>neighbour", tile_names[__builtin_ctz(compass)]);
    else
        cmb_text_printf(w->out, "%d<br/>neighbours", count);
    cmb_text_put(w->out, "</font></td></tr></table>>]\n");
    put_line(&w->lines, junction, stub, !writes, net, "");
    free(stub);
}

static void put_junction(dot_writer *w, size_t number, net_facts facts)
{
    const cmb_schematic_net *net = &w->schematic->nets.items[number];
    int tile = cmb_tile_at(net->port.dx, net->port.dy);
    bool mapped = is_stub(w, net) && tile != CMB_TILES;
    char *name = cmb_format("%sn%zu", w->prefix, number);

    w->out = &w->groups[net->group];
    cmb_text_printf(w->out, "%s [", name);
    put_wire_look(w->out, net, "filled,rounded");
    cmb_text_printf(w->out, "%s, label=<", net->target ? ", peripheries=2" : "");
    if (mapped) {
        cmb_text_put(w->out, TABLE "<tr><td>");
        put_compass(w, 1u << tile, cmb_wire_inks[net->color].line);
        cmb_text_put(w->out, "</td><td width=\"112\">");
    }
    cmb_text_put(w->out, TABLE);
    put_net_name(w, net);
    put_net_notes(w, net, facts.labels, facts.is_folded);
    put_net_values(w, net);
    cmb_text_printf(w->out, "</table>%s>]\n", mapped ? "</td></tr></table>" : "");
    for (int writes = 0; writes < 2; writes++) {
        if (net->peers[writes])
            put_peers(w, name, net, writes);
    }
    free(name);
}

static void put_label(dot_writer *w, const char *name, const cmb_schematic_pin *pin)
{
    const cmb_schematic_net *net = &w->schematic->nets.items[pin->net];
    int tile = cmb_tile_at(net->port.dx, net->port.dy);

    w->out = &w->groups[w->schematic->boxes.items[pin->box].group];
    cmb_text_printf(w->out, "%s [shape=cds, fontsize=10, height=0.36, margin=\"0.16,0.14\", ", name);
    put_wire_look(w->out, net, "filled");
    cmb_text_put(w->out, ", label=<" TABLE);
    put_net_name(w, net);
    if (is_stub(w, net) && tile != CMB_TILES)
        cmb_text_printf(&w->words, "%s neighbour", tile_names[tile]);
    else if (net->group == CMB_NONE && net->unshown[1] && !pin->writes)
        cmb_text_printf(&w->words, "from %" PRIu32 " not shown", net->unshown[1]);
    else if (net->pole != CMB_NONE && !w->circuit->wires.items[net->port.wire].name)
        cmb_text_printf(&w->words, "%s pole #%" PRIu32, net->pins[1] ? "on" : "input on",
                        w->circuit->units.items[net->pole].id);
    put_row(w, NOTE, 1);
    if (net->group == CMB_NONE)
        put_net_values(w, net);
    cmb_text_put(w->out, "</table>>]\n");
}

static void put_pin(dot_writer *w, size_t number, cmb_graph *graph)
{
    const cmb_schematic_pin *pin = &w->schematic->pins.items[number];
    const cmb_schematic_net *net = &w->schematic->nets.items[pin->net];
    char box[CMB_GRAPH_NAME], junction[CMB_GRAPH_NAME], label[CMB_GRAPH_NAME];

    snprintf(box, sizeof box, "%sb%" PRIu32, w->prefix, pin->box);
    snprintf(junction, sizeof junction, "%sn%" PRIu32, w->prefix, pin->net);
    snprintf(label, sizeof label, "%sl%zu", w->prefix, number);
    if (pin->style == CMB_PIN_LINE) {
        bool is_shared = pin->two_way && w->schematic->boxes.items[pin->box].block != CMB_NONE;

        /* For a closed box, one line does for both ways. */
        if (!is_shared || pin->writes)
            put_line(&w->lines, box, junction, pin->box_first, net,
                     is_shared                       ? "dir=both, "
                     : pin->box_first != pin->writes ? "dir=back, "
                                                     : "");
        return;
    }
    put_label(w, label, pin);
    put_line(&w->lines, box, label, pin->writes, net, "");
    if (pin->style == CMB_PIN_CROSSING) {
        put_wire_look(&w->words, net, NULL);
        cmb_graph_add_detour(graph, pin->writes ? label : junction, pin->writes ? junction : label,
                             w->words.items);
        cmb_text_clear(&w->words);
    }
}

/* Wraps a group's text in its frame, and hands it to its parent. */
static void close_frame(dot_writer *w, size_t number)
{
    const cmb_schematic_group *group = &w->schematic->groups.items[number];
    cmb_text *out = &w->groups[group->parent];

    cmb_text_printf(out, "subgraph cluster_%s%zu {\nfillcolor=\"%s\"; class=frame; ", w->prefix, number,
                    group->depth % 2 ? "#fafaf9" : "#ffffff");
    if (!w->options->neighbours)
        cmb_text_printf(out, "id=\"%sbox-%" PRIu32 "\"; ", w->prefix, group->block);
    cmb_text_put(out, "label=<");
    cmb_schematic_put_frame_title(w->schematic, group->block, out);
    cmb_text_printf(out, ">\n%s}\n", cmb_text_string(&w->groups[number]));
}

static void put_tiles(const dot_writer *w, cmb_text *out)
{
    for (int i = 0; i < CMB_TILES; i++) {
        int tile = cmb_packed_part(i, 3, 3);

        cmb_text_printf(out, "subgraph cluster_%d {\nfontsize=20; fillcolor=\"%s\"; label=\"%s\"\n%s", tile,
                        tile == CMB_CENTRE_TILE ? "#fffbeb" : "#fafaf9", tile_names[tile],
                        cmb_text_string(&w->groups[tile]));
        if (w->groups[tile].count == 0)
            cmb_text_printf(out, "empty%d [style=invis]\n", tile);
        cmb_text_put(out, "}\n");
    }
}

static void put_groups(dot_writer *w, cmb_text *out)
{
    for (size_t group = w->schematic->groups.count - 1; group >= CMB_TILES; group--) {
        if (w->groups[group].count)
            close_frame(w, group);
    }
    /* Frames inherit their look from this subgraph, and not the caption's from the graph. */
    cmb_text_printf(
        out, "subgraph %scircuit {\nlabelloc=t; labeljust=l; style=\"rounded,filled\"; color=\"#a8a29e\"\n",
        w->prefix);
    if (w->options->neighbours)
        put_tiles(w, out);
    else
        cmb_text_put(out, cmb_text_string(&w->groups[CMB_CENTRE_TILE]));
    cmb_text_put(out, "}\n");
}

/* Names the combinators so that they are packed as the tile's cells stand, with the wires below them. */
static void put_cell_order(const cmb_schematic *schematic, cmb_text *out)
{
    CMB_LIST(size_t) parts = {0};
    int columns = cmb_cell_columns(&schematic->circuit->cell);

    for (size_t box = 0; box < schematic->boxes.count; box++) {
        if (cmb_schematic_box_drives(schematic, box))
            CMB_PUSH(parts, box);
    }
    int boxes = (int)parts.count;

    for (size_t net = 0; net < schematic->nets.count; net++) {
        if (schematic->nets.items[net].group != CMB_NONE)
            CMB_PUSH(parts, net);
    }
    int rows = ((int)parts.count + columns - 1) / columns;

    cmb_text_printf(out, "pack=24; packmode=array_i%d\n", rows);
    for (int i = 0; i < rows * columns; i++) {
        int part = cmb_packed_part(i, rows, columns);

        if (part < (int)parts.count)
            cmb_text_printf(out, "%c%zu\n", part < boxes ? 'b' : 'n', parts.items[part]);
        else
            cmb_text_printf(out, "gap%d [style=invis]\n", part);
    }
    free(parts.items);
}

void cmb_schematic_put_header(const cmb_schematic *schematic, cmb_text *out)
{
    static const char font[] = "fontname=\"DejaVu Sans,Verdana,sans-serif\", fontsize=12";
    bool is_flat = schematic->groups.count == CMB_TILES && !schematic->options->sheet;

    cmb_text_printf(
        out, "digraph circuit {\ngraph [%s, rankdir=LR, nodesep=0.16, ranksep=0.45, pad=0.2, splines=true]\n",
        font);
    cmb_text_printf(
        out, "node [%s, shape=box, style=filled, margin=\"0.1,0.04\", height=0.3]\nedge [arrowsize=0.7]\n",
        font);
    if (schematic->options->neighbours)
        cmb_text_put(out, "pack=64; packmode=array_i3\n");
    else if (is_flat && schematic->by_cell)
        put_cell_order(schematic, out);
    else if (is_flat) /* unconnected parts would make one tall column */
        cmb_text_put(out, "pack=12; packmode=\"graph\"\n");
    if (schematic->structure.found)
        cmb_text_printf(out, "nodesep=0.25; ranksep=%s; mclimit=4\n",
                        schematic->pins.count > MANY_LINES ? "0.65" : "0.42");
    if (schematic->boxes.count > QUICK_LAYOUT_BOXES)
        cmb_text_put(out, "nslimit=2; mclimit=0.5\n");
}

/* A machine emits whatever it is given. */
static bool has_unknown_signals(const cmb_circuit *circuit)
{
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if (!cmb_kind_has(unit->settings->kind, CMB_DRIVES) &&
            (cmb_unit_flow(unit, true, 0).wire != CMB_NONE || cmb_unit_flow(unit, true, 1).wire != CMB_NONE))
            return true;
    }
    return false;
}

void cmb_schematic_put_dot(const cmb_schematic *schematic, const char *prefix, cmb_graph *graph)
{
    dot_writer w = {.schematic = schematic,
                    .circuit = schematic->circuit,
                    .options = schematic->options,
                    .prefix = prefix};
    net_facts *facts = cmb_alloc(schematic->nets.count, sizeof *facts);

    w.groups = cmb_alloc(schematic->groups.count, sizeof *w.groups);
    if (schematic->structure.found && !has_unknown_signals(w.circuit))
        cmb_reach_solve(&w.reach, w.circuit);
    for (size_t box = 0; box < schematic->boxes.count; box++)
        put_box(&w, box);
    for (size_t pin = 0; pin < schematic->pins.count; pin++) {
        const cmb_schematic_pin *each = &schematic->pins.items[pin];

        facts[each->net].labels += each->style == CMB_PIN_LABEL && !each->writes && !w.options->neighbours;
        facts[each->net].is_folded |=
            schematic->structure.found && schematic->boxes.items[each->box].block != CMB_NONE;
        if (each->style != CMB_PIN_HIDDEN)
            put_pin(&w, pin, graph);
    }
    for (size_t net = 0; net < schematic->nets.count; net++) {
        if (schematic->nets.items[net].group != CMB_NONE)
            put_junction(&w, net, facts[net]);
    }
    put_groups(&w, &graph->dot);
    cmb_text_put(&graph->dot, cmb_text_string(&w.lines));

    for (size_t group = 0; group < schematic->groups.count; group++)
        cmb_text_free(&w.groups[group]);
    free(w.groups);
    free(facts);
    cmb_reach_free(&w.reach);
    cmb_text_free(&w.lines);
    cmb_text_free(&w.words);
    cmb_set_free(&w.values);
}
