/* Writes a schematic as DOT. Users' text gets in only through cmb_graph_put_text(). */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "read/netlist.h"
#include "view/diagram/schematic.h"

enum { COLUMNS = 36, MOST_VALUES = 6, QUICK_LAYOUT_BOXES = 100 };

#define TABLE "<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\">"
#define NOTE "<font point-size=\"10\" color=\"#4b5563\">"
#define FORMULA "<font face=\"DejaVu Sans Mono,Menlo,Consolas,monospace\" point-size=\"12\">"
#define VALUE "<font point-size=\"11\" color=\"#1d4ed8\">"

const cmb_diagram_ink cmb_wire_inks[3] = {
    [CMB_UNCOLORED] = {"wire", "#475569", "#f1f5f9"},
    [CMB_RED] = {"red", "#c81e1e", "#fef2f2"},
    [CMB_GREEN] = {"green", "#15803d", "#f0fdf4"},
};

cmb_diagram_ink cmb_kind_ink(cmb_kind kind)
{
    return (cmb_diagram_ink){kind == CMB_OTHER ? "not simulated" : cmb_kind_name(kind), cmb_kinds[kind].line,
                             cmb_kinds[kind].fill};
}

static const char *const tile_names[CMB_TILES] = {
    "north-west", "north", "north-east", "west", "centre", "east", "south-west", "south", "south-east",
};

typedef struct dot_writer {
    const cmb_schematic *schematic;
    const cmb_circuit *circuit;
    const cmb_diagram_options *options;
    cmb_text *out;    /* the text of the group at hand */
    cmb_text *groups; /* each group's nodes */
    cmb_text lines;
    cmb_text words; /* on their way into a row */
    cmb_set values;
} dot_writer;

/* Moves `words` into a row of the label. */
static void put_row(dot_writer *w, const char *font, size_t lines)
{
    cmb_text_printf(w->out, "<tr><td>%s", font ? font : "<b>");
    cmb_graph_put_text(w->out, cmb_text_string(&w->words), COLUMNS, lines);
    cmb_text_printf(w->out, "%s</td></tr>", font ? "</font>" : "</b>");
    cmb_text_clear(&w->words);
}

static void put_values(dot_writer *w, const char *before)
{
    cmb_set_sort_for_display(&w->values, &w->circuit->signals);
    cmb_text_printf(&w->words, "%s%s", before, w->values.count ? "" : "no signal");
    for (size_t i = 0; i < w->values.count && i < MOST_VALUES; i++) {
        cmb_netlist_put_signal(&w->words, &w->circuit->signals, w->values.items[i].signal);
        cmb_text_printf(&w->words, " = %" PRId32 "\n", w->values.items[i].value);
    }
    if (w->values.count > MOST_VALUES)
        cmb_text_printf(&w->words, "and %zu more", w->values.count - MOST_VALUES);
    w->values.count = 0;
    put_row(w, VALUE, 2 * MOST_VALUES + 1);
}

static void put_box_heading(dot_writer *w, const cmb_schematic_box *box, const cmb_unit *unit)
{
    cmb_kind kind = unit->settings->kind;
    const char *name = unit->name;

    if (box->count > 1) {
        cmb_text_printf(&w->words, "%" PRIu32 " %ss", box->count,
                        kind == CMB_OTHER ? "unit" : cmb_kind_name(kind));
    } else if (name) {
        for (uint32_t dots = 0; dots < w->schematic->groups.items[box->group].depth; dots++)
            name = strchr(name, '.') + 1;
        cmb_text_put(&w->words, name);
    } else {
        cmb_unit_put_name(&w->words, unit);
    }
    cmb_text_put(w->out, "<tr><td><b>");
    cmb_graph_put_text(w->out, cmb_text_string(&w->words), COLUMNS, 1);
    cmb_text_put(w->out, "</b>");
    if (box->count == 1 || kind == CMB_OTHER)
        cmb_text_printf(w->out, NOTE "  %s</font>", cmb_kind_ink(kind).name);
    cmb_text_put(w->out, "</td></tr>");
    cmb_text_clear(&w->words);
}

/* A formula that needs several lines reads best with each alternative, and the outputs, on their own. */
static void break_formula(cmb_text *formula)
{
    for (size_t i = 0; i < formula->count && formula->count > COLUMNS; i++) {
        const char *rest = formula->items + i;

        if (strncmp(rest, " or ", 4) == 0 || strncmp(rest, " -> ", 4) == 0 || strncmp(rest, " else ", 6) == 0)
            formula->items[i] = '\n';
    }
}

static void put_unit_rows(dot_writer *w, const cmb_schematic_box *box, const cmb_unit *unit)
{
    cmb_site site;
    bool live = cmb_schematic_site(w->schematic, box->unit, box->tile, &site);
    const cmb_settings *settings = live ? cmb_world_settings(&w->options->sim->world, site) : unit->settings;

    put_box_heading(w, box, unit);
    if (settings->kind == CMB_OTHER)
        cmb_text_put(&w->words, unit->prototype);
    else
        cmb_netlist_put_formula(&w->words, w->circuit, unit, settings);
    break_formula(&w->words);
    put_row(w, FORMULA, 12);
    if (box->mixed) {
        cmb_text_put(&w->words, "is the first one's; the others differ");
        put_row(w, NOTE, 2);
    } else if (unit->description && box->count == 1) {
        cmb_text_put(&w->words, unit->description);
        put_row(w, NOTE, 3);
    }
    if (live && settings->kind == CMB_LAMP) {
        if (box->lit > 0 && box->lit < box->count)
            cmb_text_printf(&w->words, "%" PRIu32 " ", box->lit);
        cmb_text_put(&w->words, box->lit ? "lit" : "dark");
        put_row(w, VALUE, 1);
    } else if (live && cmb_kind_is_combinator(settings->kind)) {
        cmb_sim_output(w->options->sim, site, &w->values);
        put_values(w, "out: ");
    }
}

static void put_box(dot_writer *w, size_t number)
{
    const cmb_schematic_box *box = &w->schematic->boxes.items[number];
    const cmb_unit *unit = &w->circuit->units.items[box->unit];
    const cmb_kind_row *ink = &cmb_kinds[unit->settings->kind];

    w->out = &w->groups[box->group];
    if (box->module) {
        cmb_text_printf(w->out,
                        "b%zu [class=module, shape=box3d, margin=0.18, fillcolor=\"#f3f4f6\", label=<" TABLE,
                        number);
        cmb_text_put(&w->words, box->module);
        put_row(w, NULL, 1);
        cmb_text_printf(&w->words, "module of %" PRIu32 " unit%s", box->count, cmb_plural(box->count));
        put_row(w, NOTE, 1);
    } else {
        cmb_text_printf(
            w->out,
            "b%zu [class=\"unit unit-%" PRIu32 " at_%d_%d\", color=\"%s\", fillcolor=\"%s\", label=<" TABLE,
            number, unit->id, cmb_tile_dx(box->tile), cmb_tile_dy(box->tile), ink->line, ink->fill);
        put_unit_rows(w, box, unit);
    }
    cmb_text_put(w->out, "</table>>]\n");
}

static cmb_color color_of(const dot_writer *w, const cmb_schematic_net *net)
{
    return w->circuit->wires.items[net->port.wire].color;
}

/* Green is dashed and red is thick, so that they differ in grey too. `style` is NULL for a line. */
static void put_wire_look(const dot_writer *w, cmb_text *out, const cmb_schematic_net *net, const char *style)
{
    cmb_color color = color_of(w, net);

    cmb_text_printf(out, "class=\"wire wire-%" PRIu32 " at_%d_%d\", color=\"%s\", penwidth=%s",
                    net->port.wire, net->port.dx, net->port.dy, cmb_wire_inks[color].line,
                    color == CMB_UNCOLORED ? "1.1" : "1.8");
    if (style)
        cmb_text_printf(out, ", fillcolor=\"%s\", style=\"%s%s\"", cmb_wire_inks[color].fill, style,
                        color == CMB_GREEN ? ",dashed" : "");
    else if (color == CMB_GREEN)
        cmb_text_put(out, ", style=dashed");
}

/* A map of the neighbourhood, with the tiles of the compass filled in. */
static void put_compass(dot_writer *w, unsigned compass, const char *color)
{
    cmb_text_put(w->out, "<table border=\"0\" cellspacing=\"1\" cellpadding=\"0\">");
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
    if (net->port.dx || net->port.dy)
        cmb_netlist_put_port(&w->words, w->circuit, net->port);
    else
        cmb_wire_put_name(&w->words, w->circuit, net->port.wire);
    put_row(w, NULL, 2);
}

static void put_net_values(dot_writer *w, const cmb_schematic_net *net)
{
    if (w->options->sim) {
        cmb_sim_port(w->options->sim, net->port, w->options->x, w->options->y, &w->values);
        put_values(w, "");
    }
}

static bool is_stub(const dot_writer *w, const cmb_schematic_net *net)
{
    return !w->options->neighbours && (net->port.dx || net->port.dy);
}

static void put_net_notes(dot_writer *w, const cmb_schematic_net *net, uint32_t labels)
{
    static const char *const scopes[] = {"", "shared by the row\n", "shared by the column\n",
                                         "shared by the board\n"};
    const cmb_wire *wire = &w->circuit->wires.items[net->port.wire];
    const cmb_cell *cell = &w->circuit->cell;
    int tile = cmb_tile_at(net->port.dx, net->port.dy);

    if (is_stub(w, net) && tile != CMB_TILES)
        cmb_text_printf(&w->words, "%s neighbour\n", tile_names[tile]);
    for (int i = 0; i < cell->field_count && !is_stub(w, net); i++) {
        if (cell->fields[i].wire == net->port.wire) {
            cmb_netlist_put_signal(&w->words, &w->circuit->signals, cell->fields[i].signal);
            cmb_text_printf(&w->words, " is the cell's %s\n",
                            cell->field_count > 1 && cell->fields[i].name ? cell->fields[i].name : "state");
        }
    }
    cmb_text_put(&w->words, scopes[wire->scope]);
    if (net->pole != CMB_NONE && !wire->name)
        cmb_text_printf(&w->words, "on pole #%" PRIu32 "\n", w->circuit->units.items[net->pole].id);
    if (net->unshown)
        cmb_text_printf(&w->words, "from %" PRIu32 " not shown\n", net->unshown);
    if (net->pins[1] > 1)
        cmb_text_printf(&w->words, "sum of %" PRIu32 "\n", net->pins[1] + net->unshown);
    if (labels)
        cmb_text_printf(&w->words, "to %" PRIu32 " label%s\n", labels, cmb_plural(labels));
    if (w->words.count)
        put_row(w, NOTE, 8);
}

/* `more` is attributes, each followed by a comma. */
static void put_line(dot_writer *w, cmb_text *out, const char *near, const char *far, bool outward,
                     const cmb_schematic_net *net, const char *more)
{
    cmb_text_printf(out, "%s -> %s [%s", outward ? near : far, outward ? far : near, more);
    put_wire_look(w, out, net, NULL);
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
    put_wire_look(w, w->out, net, "filled,rounded");
    cmb_text_put(w->out, ", label=<" TABLE "<tr><td>");
    put_compass(w, compass, cmb_wire_inks[color_of(w, net)].line);
    cmb_text_printf(w->out, "</td><td>" NOTE "%s ", writes ? "from" : "to");
    if (compass & CMB_COMPASS_FAR)
        cmb_text_put(w->out, "other tiles");
    else if (count == 1)
        cmb_text_printf(w->out, "the %s<br/>neighbour", tile_names[__builtin_ctz(compass)]);
    else
        cmb_text_printf(w->out, "%d<br/>neighbours", count);
    cmb_text_put(w->out, "</font></td></tr></table>>]\n");
    put_line(w, &w->lines, junction, stub, !writes, net, "");
    free(stub);
}

static void put_junction(dot_writer *w, size_t number, uint32_t labels)
{
    const cmb_schematic_net *net = &w->schematic->nets.items[number];
    int tile = cmb_tile_at(net->port.dx, net->port.dy);
    bool mapped = is_stub(w, net) && tile != CMB_TILES;
    char *name = cmb_format("n%zu", number);

    w->out = &w->groups[net->group];
    cmb_text_printf(w->out, "%s [", name);
    put_wire_look(w, w->out, net, "filled,rounded");
    cmb_text_printf(w->out, "%s, label=<", net->target ? ", peripheries=2" : "");
    if (mapped) {
        cmb_text_put(w->out, TABLE "<tr><td>");
        put_compass(w, 1u << tile, cmb_wire_inks[color_of(w, net)].line);
        cmb_text_put(w->out, "</td><td width=\"112\">");
    }
    cmb_text_put(w->out, TABLE);
    put_net_name(w, net);
    put_net_notes(w, net, labels);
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
    put_wire_look(w, w->out, net, "filled");
    cmb_text_put(w->out, ", label=<" TABLE);
    put_net_name(w, net);
    if (is_stub(w, net) && tile != CMB_TILES)
        cmb_text_printf(&w->words, "%s neighbour", tile_names[tile]);
    else if (net->group == CMB_NONE && net->unshown && !pin->writes)
        cmb_text_printf(&w->words, "from %" PRIu32 " not shown", net->unshown);
    else if (net->pole != CMB_NONE && !w->circuit->wires.items[net->port.wire].name)
        cmb_text_printf(&w->words, "%s pole #%" PRIu32, net->pins[1] ? "on" : "input on",
                        w->circuit->units.items[net->pole].id);
    if (w->words.count)
        put_row(w, NOTE, 1);
    if (net->group == CMB_NONE)
        put_net_values(w, net);
    cmb_text_put(w->out, "</table>>]\n");
}

static void put_pin(dot_writer *w, size_t number, cmb_text *overlay)
{
    const cmb_schematic_pin *pin = &w->schematic->pins.items[number];
    const cmb_schematic_net *net = &w->schematic->nets.items[pin->net];
    char box[32], junction[32], label[32];

    snprintf(box, sizeof box, "b%" PRIu32, pin->box);
    snprintf(junction, sizeof junction, "n%" PRIu32, pin->net);
    snprintf(label, sizeof label, "l%zu", number);
    if (pin->style == CMB_PIN_LINE) {
        /* A unit that reads its own output stands with the wire's other writers. */
        put_line(w, &w->lines, box, junction, pin->writes || pin->feedback, net,
                 pin->feedback ? "dir=back, " : "");
        return;
    }
    put_label(w, label, pin);
    put_line(w, &w->lines, box, label, pin->writes, net, "");
    if (pin->style == CMB_PIN_CROSSING)
        put_line(w, overlay, label, junction, pin->writes, net, "");
}

/* Wraps a group's text in its frame, and hands it to its parent. */
static void close_module(dot_writer *w, size_t number)
{
    const cmb_schematic_group *group = &w->schematic->groups.items[number];
    cmb_text *out = &w->groups[group->parent];

    cmb_text_printf(out, "subgraph cluster_%zu {\nfillcolor=\"%s\"; label=<<b>", number,
                    group->depth % 2 ? "#fafaf9" : "#ffffff");
    cmb_graph_put_text(out, group->name, COLUMNS, 1);
    cmb_text_printf(out, "</b>>\n%s}\n", cmb_text_string(&w->groups[number]));
}

/* Graphviz packs the tiles in rows of three, and then turns the page to run from left to right. */
static void put_tiles(const dot_writer *w, cmb_text *out)
{
    for (int i = 0; i < CMB_TILES; i++) {
        int tile = cmb_tile_at(i / 3 - 1, 1 - i % 3);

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
            close_module(w, group);
    }
    /* Frames inherit their look from this subgraph, and not the caption's from the graph. */
    cmb_text_put(
        out, "subgraph circuit {\nlabelloc=t; labeljust=l; style=\"rounded,filled\"; color=\"#a8a29e\"\n");
    if (w->options->neighbours)
        put_tiles(w, out);
    else
        cmb_text_put(out, cmb_text_string(&w->groups[CMB_CENTRE_TILE]));
    cmb_text_put(out, "}\n");
}

static void put_header(const dot_writer *w, cmb_text *out)
{
    static const char font[] = "fontname=\"DejaVu Sans,Verdana,sans-serif\", fontsize=12";

    cmb_text_printf(
        out, "digraph circuit {\ngraph [%s, rankdir=LR, nodesep=0.16, ranksep=0.45, pad=0.2, splines=true]\n",
        font);
    cmb_text_printf(
        out, "node [%s, shape=box, style=filled, margin=\"0.1,0.04\", height=0.3]\nedge [arrowsize=0.7]\n",
        font);
    if (w->options->neighbours)
        cmb_text_put(out, "pack=40; packmode=array_i3\n");
    else if (w->schematic->groups.count == CMB_TILES)
        cmb_text_put(out, "pack=30; packmode=array\n"); /* unconnected parts would make one tall column */
    if (w->schematic->boxes.count > QUICK_LAYOUT_BOXES)
        cmb_text_put(out, "nslimit=2; mclimit=0.5\n");
}

void cmb_schematic_put_dot(const cmb_schematic *schematic, cmb_graph *graph)
{
    dot_writer w = {.schematic = schematic, .circuit = schematic->circuit, .options = schematic->options};
    uint32_t *labels = cmb_alloc(schematic->nets.count + 1, sizeof *labels);

    w.groups = cmb_alloc(schematic->groups.count, sizeof *w.groups);
    for (size_t box = 0; box < schematic->boxes.count; box++)
        put_box(&w, box);
    for (size_t pin = 0; pin < schematic->pins.count; pin++) {
        const cmb_schematic_pin *each = &schematic->pins.items[pin];

        labels[each->net] += each->style == CMB_PIN_LABEL && !each->writes && !w.options->neighbours;
        if (each->style != CMB_PIN_HIDDEN)
            put_pin(&w, pin, &graph->overlay);
    }
    for (size_t net = 0; net < schematic->nets.count; net++) {
        if (schematic->nets.items[net].group != CMB_NONE)
            put_junction(&w, net, labels[net]);
    }

    /* Routing around the boxes takes cubic time, so these lines go straight, and under them. */
    if (graph->overlay.count)
        cmb_text_put(&graph->overlay, "splines=line; outputorder=edgesfirst\n");
    put_header(&w, &graph->dot);
    put_groups(&w, &graph->dot);
    cmb_text_put(&graph->dot, cmb_text_string(&w.lines));
    if (!w.options->no_caption) {
        cmb_text_put(&graph->dot, "label=<");
        cmb_schematic_put_caption(schematic, &graph->dot);
        cmb_text_put(&graph->dot, ">\n");
    }
    cmb_text_put(&graph->dot, "}\n");

    for (size_t group = 0; group < schematic->groups.count; group++)
        cmb_text_free(&w.groups[group]);
    free(w.groups);
    free(labels);
    cmb_text_free(&w.lines);
    cmb_text_free(&w.words);
    cmb_set_free(&w.values);
}
