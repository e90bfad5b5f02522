/* A layout drawn to scale. Every position and curve is given, so Graphviz only paints. */
#include <math.h>

#include "base/limits.h"
#include "circuit/entity_facts.h"
#include "export/game/exporter.h"
#include "export/layout/arrange.h"
#include "export/layout/floor.h"
#include "read/netlist.h"
#include "view/floor_plan.h"

enum { TILE = 36, INCH = 72, COPPER = 5 }; /* TILE is in points */

static void put_label(cmb_text *dot, const cmb_circuit *circuit, const cmb_unit *unit, bool is_wide)
{
    static const char *const arrows[] = {"&#9650;", "&#9654;", "&#9660;", "&#9664;"};
    cmb_kind kind = unit->settings->kind;
    cmb_text name = {0};

    if (kind == CMB_LAMP || kind == CMB_POLE)
        return;
    if (unit->name || !cmb_kind_is_combinator(kind))
        cmb_text_put(&name, unit->name          ? unit->name
                            : kind == CMB_OTHER ? unit->prototype
                                                : cmb_kind_name(kind));
    else
        cmb_netlist_put_formula(&name, circuit, unit, unit->settings);
    cmb_text_put(dot, " label=<");
    if (cmb_kind_is_combinator(kind))
        cmb_text_printf(dot, "%s<br/>", arrows[unit->direction / 4 % 4]);
    cmb_graph_put_text(dot, cmb_text_string(&name), is_wide ? 16 : 8,
                       is_wide || !cmb_kind_is_combinator(kind) ? 2 : 4);
    cmb_text_putc(dot, '>');
    cmb_text_free(&name);
}

static void put_unit(cmb_text *dot, const cmb_circuit *circuit, const cmb_unit *unit)
{
    cmb_entity_facts facts = cmb_unit_facts(circuit, unit);
    cmb_kind kind = unit->settings->kind;
    bool is_round = kind == CMB_LAMP || kind == CMB_POLE;
    double gap = kind == CMB_POLE ? 0.4 : 0.1;

    cmb_text_printf(dot,
                    "u%u [class=\"unit unit-%u\" pos=\"%.1f,%.1f\" width=%.2f height=%.2f fillcolor=\"%s\"%s",
                    unit->id, unit->id, unit->position.x * TILE, -unit->position.y * TILE,
                    (facts.width - gap) * TILE / INCH, (facts.height - gap) * TILE / INCH,
                    cmb_kinds[kind].on_paper, is_round ? " shape=circle" : "");
    put_label(dot, circuit, unit, facts.width > 1);
    cmb_text_put(dot, "]\n");
}

/* In points. A combinator's output is at its front, and the colours hang side by side. */
static cmb_point connector_position(const cmb_unit *unit, int connector)
{
    double angle = unit->direction * M_PI / 8, aside = connector >= COPPER ? 0 : connector % 2 ? -0.15 : 0.15;
    double ahead = !cmb_kind_is_combinator(unit->settings->kind) ? 0 : connector > 2 ? 0.75 : -0.75;

    return (cmb_point){(unit->position.x + ahead * sin(angle) + aside * cos(angle)) * TILE,
                       -(unit->position.y - ahead * cos(angle) + aside * sin(angle)) * TILE};
}

/* A slight bow keeps the wires along one row apart. */
static void put_link(cmb_text *dot, const cmb_circuit *circuit, const cmb_link *link)
{
    const cmb_unit *first = &circuit->units.items[link->unit[0]],
                   *second = &circuit->units.items[link->unit[1]];
    cmb_point a = connector_position(first, link->connector[0]),
              b = connector_position(second, link->connector[1]);
    bool is_copper = link->connector[0] >= COPPER, is_red = link->connector[0] % 2;
    double dx = b.x - a.x, dy = b.y - a.y, bow = is_copper ? 0.03 : is_red ? 0.08 : -0.08;

    cmb_text_printf(dot, "u%u -- u%u [pos=\"%.1f,%.1f", first->id, second->id, a.x, a.y);
    for (int third = 1; third <= 2; third++)
        cmb_text_printf(dot, " %.1f,%.1f", a.x + dx * third / 3 - dy * bow, a.y + dy * third / 3 + dx * bow);
    cmb_text_printf(dot, " %.1f,%.1f\" %s]\n", b.x, b.y,
                    is_copper ? "color=\"#b87333a0\" style=dashed"
                    : is_red  ? "color=\"#d62728c0\""
                              : "color=\"#1a9641c0\"");
}

static void put_floor_plan(cmb_text *dot, const cmb_circuit *circuit)
{
    cmb_rect all = cmb_circuit_footprint(circuit);

    cmb_text_printf(
        dot,
        "graph layout {\n"
        "graph [layout=nop2 outputorder=nodesfirst pad=0.3 fontname=Helvetica fontsize=10\n"
        "  label=\"%zu %s on %lld x %lld tiles\\nGrey: poles. Yellow: lamps. Dashed: copper.\"]\n"
        "node [shape=box style=filled fixedsize=shape margin=0 color=\"#777777\" fontname=Helvetica "
        "fontsize=7 label=\"\"]\n"
        "edge [penwidth=1.3]\n",
        circuit->units.count, circuit->units.count == 1 ? "entity" : "entities", (long long)all.width,
        (long long)all.height);
    CMB_EACH (const cmb_unit, unit, circuit->units)
        put_unit(dot, circuit, unit);
    CMB_EACH (const cmb_link, link, circuit->links)
        put_link(dot, circuit, link);
    cmb_text_put(dot, "}\n");
}

bool cmb_floor_plan_draw(cmb_sim *sim, const cmb_export_options *options, cmb_graph *graph, cmb_diags *diags)
{
    cmb_export_options chosen = *options;
    uint64_t own = sim->world.circuit->game;

    /* A picture need not be refused for what another game lacks. */
    if (!chosen.game && (own == 0 || cmb_era_of(own) != CMB_ERA_2_0))
        chosen.game = own == 0 ? "2.1" : cmb_circuit_is_built(sim->world.circuit) ? "1.1" : NULL;
    cmb_circuit *whole = cmb_export_layout(sim, &chosen, diags);
    bool fits = whole && whole->units.count <= CMB_LIMIT_PLAN_ENTITIES;

    if (fits) {
        put_floor_plan(&graph->dot, whole);
    } else if (whole) {
        cmb_fail(diags, "the layout has %zu entities, and the limit for a floor plan is %d",
                 whole->units.count, CMB_LIMIT_PLAN_ENTITIES);
        cmb_hint(diags, "draw a smaller --grid");
    }
    cmb_circuit_free(whole);
    return fits;
}
