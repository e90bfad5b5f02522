/* A layout drawn to scale. Every position and curve is given, so Graphviz only paints. */
#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "circuit/entity_facts.h"
#include "export/game/exporter.h"
#include "export/layout/arrange.h"
#include "export/layout/floor.h"
#include "read/netlist.h"
#include "view/floor_plan.h"
#include "view/structure.h"

/* Lengths are in points. */
enum { TILE = 56, INCH = 72, COPPER = 5, LINE_HEIGHT = 9, STEP = 2, CLEARANCE = 3, MOST_STEPS = 2000 };

static const double LETTER_WIDTH = 4.4;

/* The room that a label takes, listed under one of the floor's tiles that it reaches. */
typedef struct label {
    cmb_point centre, reach;
    uint32_t next; /* under that tile, or CMB_NONE */
} label;

typedef struct floor_drawing {
    const cmb_circuit *circuit;
    cmb_text *dot;
    CMB_LIST(label) labels;
    cmb_index tiles;
    CMB_LIST(uint32_t) first_labels; /* by tile */
    cmb_index terminals;
} floor_drawing;

/* `text` has its lines ended and its marks escaped as in a label. */
static void keep_clear(floor_drawing *p, const cmb_unit *unit, const char *text)
{
    label added = {{unit->position.x * TILE, -unit->position.y * TILE}, {0, CLEARANCE}, 0};

    for (int letters = 0;; text++) {
        if (*text == '<' || !*text) {
            added.reach.x = fmax(added.reach.x, letters * LETTER_WIDTH / 2 + CLEARANCE);
            added.reach.y += LINE_HEIGHT / 2.0;
            letters = -1;
        }
        if (!*text)
            break;
        letters += !cmb_utf8_continues(*text);
        text += *text == '<' ? strcspn(text, ">") : *text == '&' ? strcspn(text, ";") : 0;
    }
    for (int32_t x = (int32_t)floor((added.centre.x - added.reach.x) / TILE);
         (double)x * TILE < added.centre.x + added.reach.x; x++) {
        for (int32_t y = (int32_t)floor((added.centre.y - added.reach.y) / TILE);
             (double)y * TILE < added.centre.y + added.reach.y; y++) {
            uint32_t tile = cmb_index_add(&p->tiles, (int32_t[]){x, y}, 2 * sizeof x);

            if (tile == p->first_labels.count)
                CMB_PUSH(p->first_labels, CMB_NONE);
            added.next = p->first_labels.items[tile];
            p->first_labels.items[tile] = (uint32_t)p->labels.count;
            CMB_PUSH(p->labels, added);
        }
    }
}

static bool is_on_label(const floor_drawing *p, cmb_point at)
{
    const int32_t key[] = {(int32_t)floor(at.x / TILE), (int32_t)floor(at.y / TILE)};
    uint32_t tile = cmb_index_find(&p->tiles, key, sizeof key);

    for (uint32_t i = tile == CMB_NONE ? tile : p->first_labels.items[tile]; i != CMB_NONE;
         i = p->labels.items[i].next) {
        const label *each = &p->labels.items[i];

        if (fabs(at.x - each->centre.x) < each->reach.x && fabs(at.y - each->centre.y) < each->reach.y)
            return true;
    }
    return false;
}

/* There is room for "alu.add" of "core.alu.add". */
static const char *short_name(const char *name)
{
    while (strchr(name, '.') != strrchr(name, '.'))
        name = strchr(name, '.') + 1;
    return name;
}

static void put_label(floor_drawing *p, const cmb_unit *unit, bool is_wide)
{
    const cmb_circuit *circuit = p->circuit;
    cmb_text *dot = p->dot;
    static const char *const arrows[] = {"&#9650;", "&#9654;", "&#9660;", "&#9664;"};
    cmb_kind kind = unit->settings->kind;
    cmb_text name = {0};

    if (kind == CMB_LAMP || kind == CMB_POLE)
        return;
    if (unit->name || !cmb_kind_is_combinator(kind))
        cmb_text_put(&name, unit->name ? short_name(unit->name) : cmb_unit_noun(unit));
    else
        cmb_netlist_put_formula(&name, circuit, unit, unit->settings);
    cmb_text_put(dot, " label=<");
    size_t start = dot->count;

    if (cmb_kind_is_combinator(kind))
        cmb_text_printf(dot, "%s<br/>", arrows[unit->direction / 4 % 4]);
    cmb_graph_put_text(dot, cmb_text_string(&name), is_wide ? 16 : 8,
                       is_wide || !cmb_kind_is_combinator(kind) ? 2 : 4);
    keep_clear(p, unit, dot->items + start);
    cmb_text_putc(dot, '>');
    cmb_text_free(&name);
}

static void put_unit(floor_drawing *p, const cmb_unit *unit)
{
    cmb_text *dot = p->dot;
    cmb_entity_facts facts = cmb_unit_facts(p->circuit, unit);
    cmb_kind kind = unit->settings->kind;
    bool is_round = kind == CMB_LAMP || kind == CMB_POLE;
    double gap = kind == CMB_POLE ? 0.4 : 0.1;

    cmb_text_printf(dot,
                    "u%u [class=\"unit unit-%u\" pos=\"%.1f,%.1f\" width=%.2f height=%.2f fillcolor=\"%s\"%s",
                    unit->id, unit->id, unit->position.x * TILE, -unit->position.y * TILE,
                    (facts.width - gap) * TILE / INCH, (facts.height - gap) * TILE / INCH,
                    cmb_kinds[kind].on_paper, is_round ? " shape=circle" : "");
    put_label(p, unit, facts.width > 1);
    cmb_text_put(dot, "]\n");
}

/* A combinator's output is at its front, another unit's connector below its label, and the colours hang side
 * by side. */
static cmb_point connector_position(const cmb_unit *unit, int connector)
{
    cmb_kind kind = unit->settings->kind;
    double angle = cmb_kind_is_combinator(kind) ? unit->direction * M_PI / 8 : 0;
    double aside = connector >= COPPER ? 0 : connector % 2 ? -0.15 : 0.15;
    double ahead = kind == CMB_LAMP || kind == CMB_POLE ? 0
                   : !cmb_kind_is_combinator(kind)      ? -0.35
                   : connector > 2                      ? 0.8
                                                        : -0.8;

    return (cmb_point){(unit->position.x + ahead * sin(angle) + aside * cos(angle)) * TILE,
                       -(unit->position.y - ahead * cos(angle) + aside * sin(angle)) * TILE};
}

/* A wire is a cubic curve, which is looked at in steps. */
typedef struct curve {
    cmb_point points[4];
    int steps;
} curve;

static curve bowed(cmb_point a, cmb_point b, double bow, double lead)
{
    double dx = b.x - a.x, dy = b.y - a.y, length = fmax(hypot(dx, dy), 1), aside = bow / length;

    return (curve){{a,
                    {a.x + dx * lead - dy * aside, a.y + dy * lead + dx * aside},
                    {b.x - dx * lead - dy * aside, b.y - dy * lead + dx * aside},
                    b},
                   (int)fmin((length + 2 * fabs(bow)) / STEP + 1, MOST_STEPS)};
}

/* The curve's polar form: with equal steps a point on it, and otherwise a control point of a part of it. */
static cmb_point blend(const curve *c, int first, int second, int third)
{
    const int steps[] = {first, second, third};
    cmb_point at[4];

    memcpy(at, c->points, sizeof at);
    for (int level = 0; level < 3; level++) {
        double t = (double)steps[level] / c->steps;

        for (int i = 0; i < 3 - level; i++)
            at[i] = (cmb_point){at[i].x + (at[i + 1].x - at[i].x) * t, at[i].y + (at[i + 1].y - at[i].y) * t};
    }
    return at[0];
}

static bool is_hidden(const floor_drawing *p, const curve *c, int step)
{
    return is_on_label(p, blend(c, step, step, step));
}

/* A slight bow keeps the wires along one row apart, and a deeper one may clear the labels. */
static curve choose_curve(const floor_drawing *p, cmb_point a, cmb_point b, double side, double slight)
{
    static const double bows[] = {0, 0.5, -0.5, 0.8, -0.8, 1.1, -1.1};
    curve best = {0};
    int least = INT32_MAX;

    for (size_t i = 0; i < CMB_COUNT(bows) && least > 0; i++) {
        curve tried = i ? bowed(a, b, side * bows[i] * TILE, 0.08)
                        : bowed(a, b, side * slight * hypot(b.x - a.x, b.y - a.y), 1 / 3.0);
        int hidden = 0;

        for (int step = 0; step <= tried.steps && hidden < least; step += 2)
            hidden += is_hidden(p, &tried, step);
        if (hidden < least) {
            best = tried;
            least = hidden;
        }
    }
    return best;
}

/* A dot tells a wire that ends at a unit from one that passes over it. */
static void put_terminal(floor_drawing *p, const cmb_unit *unit, int connector)
{
    const uint32_t key[] = {unit->id, (uint32_t)connector};
    size_t known = p->terminals.keys.count;
    cmb_point at = connector_position(unit, connector);

    if (connector < COPPER && cmb_index_add(&p->terminals, key, sizeof key) == known &&
        unit->settings->kind != CMB_LAMP)
        cmb_text_printf(p->dot, "t%zu [shape=point width=0.07 pos=\"%.1f,%.1f\" color=\"%s\"]\n", known, at.x,
                        at.y, connector % 2 ? "#d62728" : "#1a9641");
}

/* Where a wire cannot go round a label, it has a gap. */
static void put_link(floor_drawing *p, const cmb_link *link)
{
    const cmb_unit *first = &p->circuit->units.items[link->unit[0]],
                   *second = &p->circuit->units.items[link->unit[1]];
    bool is_copper = link->connector[0] >= COPPER, is_red = link->connector[0] % 2;
    curve c = choose_curve(p, connector_position(first, link->connector[0]),
                           connector_position(second, link->connector[1]), is_red ? 1 : -1,
                           is_copper ? 0.03 : 0.08);
    cmb_text pieces = {0};

    put_terminal(p, first, link->connector[0]);
    put_terminal(p, second, link->connector[1]);
    for (int from = 0, to; from < c.steps; from = to + 1) {
        for (to = from; to <= c.steps && !is_hidden(p, &c, to);)
            to++;
        for (int i = 0; i < 4 && to - 1 > from; i++) {
            cmb_point at = blend(&c, i > 0 ? to - 1 : from, i > 1 ? to - 1 : from, i > 2 ? to - 1 : from);

            cmb_text_printf(&pieces, "%s%.1f,%.1f", i ? " " : pieces.count ? ";" : "", at.x, at.y);
        }
    }
    if (pieces.count)
        cmb_text_printf(p->dot, "u%u -- u%u [pos=\"%s\" %s]\n", first->id, second->id, pieces.items,
                        is_copper ? "color=\"#b87333a0\" style=dashed"
                        : is_red  ? "color=\"#d62728c0\""
                                  : "color=\"#1a9641c0\"");
    cmb_text_free(&pieces);
}

static void put_floor_plan(cmb_text *dot, const cmb_circuit *circuit)
{
    cmb_rect all = cmb_circuit_footprint(circuit);
    floor_drawing p = {.circuit = circuit, .dot = dot};

    cmb_text_printf(dot,
                    "graph layout {\n"
                    "graph [layout=nop2 outputorder=nodesfirst pad=0.3 fontname=Helvetica fontsize=13\n"
                    "  label=\"\\n%zu %s on %lld x %lld tiles\\nGrey: poles. Yellow: lamps. Dashed: copper. "
                    "An arrow points to the output.\"]\n"
                    "node [shape=box style=filled fixedsize=shape margin=0 color=\"#777777\" "
                    "fontname=\"DejaVu Sans Mono,Menlo,Consolas,monospace\" "
                    "fontsize=7 label=\"\"]\n"
                    "edge [penwidth=1.3]\n",
                    circuit->units.count, circuit->units.count == 1 ? "entity" : "entities",
                    (long long)all.width, (long long)all.height);
    CMB_EACH (const cmb_unit, unit, circuit->units)
        put_unit(&p, unit);
    CMB_EACH (const cmb_link, link, circuit->links)
        put_link(&p, link);
    cmb_text_put(dot, "}\n");
    free(p.labels.items);
    free(p.first_labels.items);
    cmb_index_free(&p.tiles);
    cmb_index_free(&p.terminals);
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
