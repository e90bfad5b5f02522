/* The tree of reasons as text, and as a diagram. */
#include <inttypes.h>

#include "read/netlist.h"
#include "view/why.h"

enum { LONGEST_FORMULA = 100, LABEL_COLUMNS = 40, LABEL_LINES = 4 };

static void put_value(cmb_text *out, const cmb_why_node *node, const cmb_world *world)
{
    cmb_netlist_put_signal(out, &world->circuit->signals, node->probe.signal);
    cmb_text_printf(out, " = %" PRId32, node->value);
}

static void put_name(cmb_text *out, const cmb_why_node *node, const cmb_world *world)
{
    if (node->is_unit)
        cmb_site_put_name(out, world, node->site);
    else
        cmb_probe_put_wire(out, world, &node->probe);
}

/* A constant's whole table would bury the one slot that matters. */
static void put_formula(cmb_text *out, const cmb_why_node *node, const cmb_world *world)
{
    size_t start = out->count;

    if (cmb_kind_is_source(node->settings->kind)) {
        cmb_text_printf(out, "%s%s", cmb_kind_name(node->settings->kind),
                        node->settings->constant.on || node->value ? "" : ", off");
        return;
    }
    cmb_netlist_put_formula(out, world->circuit, &world->circuit->units.items[node->site.unit],
                            node->settings);
    if (out->count - start > LONGEST_FORMULA) {
        for (out->count = start + LONGEST_FORMULA; out->count > start && out->items[out->count] != ' ';)
            out->count--;
        cmb_text_put(out, " ...");
    }
}

static void put_remark(cmb_text *out, const cmb_why_node *node, const char *before)
{
    if (node->ending == CMB_WHY_OLDER) {
        cmb_text_printf(out, "%s%s for at least %" PRId64 " tick%s", before,
                        node->counts ? "counting" : "held", node->tick - node->since,
                        cmb_plural(node->tick - node->since));
    } else if (node->since != node->tick && node->counts) {
        cmb_text_printf(out, "%scounting from %" PRId32 " since tick %" PRId64, before, node->first_value,
                        node->since);
        before = ", ";
    } else if (node->since != node->tick) {
        cmb_text_printf(out, "%sheld since tick %" PRId64, before, node->since);
        before = ", ";
    }
    if (node->ending == CMB_WHY_REPEATED)
        cmb_text_printf(out, "%sexplained elsewhere", before);
    else if (node->ending == CMB_WHY_LOADED)
        cmb_text_printf(out, "%sbecause cells were set at this tick", before);
    else if (node->ending == CMB_WHY_START && !cmb_kind_is_source(node->settings->kind))
        cmb_text_printf(out, "%sas at the start", before);
}

static void put_line(cmb_text *out, const cmb_why_node *node, const cmb_world *world)
{
    put_name(out, node, world);
    if (node->is_unit) {
        cmb_text_put(out, " (");
        put_formula(out, node, world);
        cmb_text_put(out, ") gives ");
        put_value(out, node, world);
    } else {
        cmb_text_put(out, " has ");
        put_value(out, node, world);
        cmb_text_printf(out, " at tick %" PRId64, node->tick);
    }
    put_remark(out, node, ", ");
    cmb_text_putc(out, '\n');
}

static void put_subtree(cmb_text *out, const cmb_why *why, uint32_t number, const cmb_world *world,
                        cmb_text *indent)
{
    const cmb_why_node *node = &why->items[number];
    size_t outer = indent->count;

    put_line(out, node, world);
    for (uint32_t child = node->first_child; child != CMB_NONE; child = why->items[child].next_sibling) {
        bool last = why->items[child].next_sibling == CMB_NONE && node->omitted == 0;

        cmb_text_printf(out, "%.*s%s", (int)outer, cmb_text_string(indent), last ? "└─ " : "├─ ");
        indent->count = outer;
        cmb_text_put(indent, last ? "   " : "│  ");
        put_subtree(out, why, child, world, indent);
    }
    if (node->omitted)
        cmb_text_printf(out, "%.*s└─ and %zu more\n", (int)outer, cmb_text_string(indent), node->omitted);
    indent->count = outer;
}

void cmb_why_put_text(cmb_text *out, const cmb_why *why, const cmb_world *world)
{
    cmb_text indent = {0};

    for (uint32_t root = why->count ? 0 : CMB_NONE; root != CMB_NONE; root = why->items[root].next_sibling)
        put_subtree(out, why, root, world, &indent);
    cmb_text_free(&indent);
}

static void put_label_line(cmb_text *dot, cmb_text *line, const char *open, const char *close)
{
    cmb_text_put(dot, open);
    cmb_graph_put_text(dot, cmb_text_string(line), LABEL_COLUMNS, LABEL_LINES);
    cmb_text_put(dot, close);
    cmb_text_clear(line);
}

static void draw_node(cmb_text *dot, const cmb_why_node *node, const cmb_world *world)
{
    cmb_text line = {0};

    cmb_text_printf(dot, " [style=\"%s\", fillcolor=\"%s\", fontcolor=\"%s\", label=<",
                    node->is_unit ? "filled" : "filled,rounded",
                    node->value == 0 ? "white"
                    : node->is_unit  ? "#dbe9f6"
                                     : "#fdf0c8",
                    node->value ? "black" : "gray45");
    put_name(&line, node, world);
    put_label_line(dot, &line, "<b>", "</b>");
    if (node->is_unit) {
        put_formula(&line, node, world);
    } else {
        put_value(&line, node, world);
        cmb_text_printf(&line, " at tick %" PRId64, node->tick);
    }
    put_remark(&line, node, ", ");
    if (node->omitted)
        cmb_text_printf(&line, " (%zu more not shown)", node->omitted);
    put_label_line(dot, &line, "<br/>", ">];\n");
    cmb_text_free(&line);
}

void cmb_why_draw(cmb_graph *graph, const cmb_why *why, const cmb_world *world)
{
    cmb_text *dot = &graph->dot;

    cmb_text_put(dot, "digraph why {\n  graph [rankdir=LR, nodesep=0.15, pad=0.2];\n"
                      "  node [shape=box, fontname=\"DejaVu Sans\", fontsize=11, margin=\"0.15,0.08\"];\n"
                      "  edge [fontname=\"DejaVu Sans\", fontsize=10];\n");
    CMB_EACH (const cmb_why_node, node, *why) {
        size_t number = (size_t)(node - why->items);

        cmb_text_printf(dot, "  n%zu", number);
        draw_node(dot, node, world);
        if (node->parent == CMB_NONE)
            continue;
        cmb_text_printf(dot, "  n%zu -> n%" PRIu32 " [color=%s", number, node->parent,
                        node->value ? "black" : "gray65");
        if (node->is_unit)
            cmb_text_printf(dot, ", label=\"%+" PRId32 "\"", node->value);
        cmb_text_put(dot, "];\n");
    }
    cmb_text_put(dot, "}\n");
}
