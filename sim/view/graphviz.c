/* The one place that calls Graphviz. */
#include "view/graphviz.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#include <gvc.h>

#include "base/output.h"
#include "view/detour.h"

enum { PAGE_POINTS = 1200 }; /* the long side of A3, or about a screen */

enum { TITLE_PLACES = 24, CURVE_STEPS = 48 };

static const char *const extensions[] = {".dot", ".svg", ".png", ".pdf"};

/* Graphviz keeps its state in globals. */
static pthread_mutex_t graphviz_lock = PTHREAD_MUTEX_INITIALIZER;
/* Never freed: the font plug-in keeps pointers into it, and would follow them under the next one. */
static GVC_t *context;

bool cmb_graph_format_of(const char *path, cmb_graph_format *format, cmb_diags *diags)
{
    *format = CMB_GRAPH_DOT;
    if (cmb_path_is_standard(path) || cmb_path_has_extension(path, ".gv"))
        return true;
    for (size_t i = 0; i < CMB_COUNT(extensions); i++) {
        if (cmb_path_has_extension(path, extensions[i])) {
            *format = (cmb_graph_format)i;
            return true;
        }
    }
    cmb_fail(diags, "cannot tell what kind of diagram '%s' should be", path);
    return cmb_hint(diags, "end the name in .svg, .png, .pdf or .dot");
}

static void set_attribute(Agraph_t *graph, const char *name, const char *value)
{
    /* Older versions take these as `char *`, though they only read them. */
    agsafeset(graph, (char *)name, (char *)value, (char *)"");
}

static void write_obstacle(FILE *stream, const char *name, cmb_obstacle_kind kind, boxf box)
{
    cmb_obstacle obstacle = {.kind = kind, .corners = {{box.LL.x, box.LL.y}, {box.UR.x, box.UR.y}}};

    snprintf(obstacle.name, sizeof obstacle.name, "%s", name);
    fwrite(&obstacle, sizeof obstacle, 1, stream);
}

static boxf box_around(pointf centre, double width, double height)
{
    return (boxf){{centre.x - width / 2, centre.y - height / 2},
                  {centre.x + width / 2, centre.y + height / 2}};
}

static void write_frames(FILE *stream, Agraph_t *graph)
{
    const textlabel_t *title = GD_label(graph);

    if (title)
        write_obstacle(stream, "", CMB_OBSTACLE_SOLID,
                       box_around(title->pos, title->dimen.x, title->dimen.y));
    write_obstacle(stream, "", agroot(graph) == graph ? CMB_OBSTACLE_PAGE : CMB_OBSTACLE_FRAME, GD_bb(graph));
    for (int i = 1; i <= GD_n_cluster(graph); i++)
        write_frames(stream, GD_clust(graph)[i]);
}

static void write_obstacles(FILE *stream, Agraph_t *graph)
{
    write_frames(stream, graph);
    for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node))
        write_obstacle(
            stream, agnameof(node), CMB_OBSTACLE_SOLID,
            box_around(ND_coord(node), ND_width(node) * POINTS_PER_INCH, ND_height(node) * POINTS_PER_INCH));
}

/* How many points along the graph's lines lie in the box. */
static int count_crossings(Agraph_t *root, boxf box)
{
    int count = 0;

    for (Agnode_t *node = agfstnode(root); node; node = agnxtnode(root, node)) {
        for (Agedge_t *edge = agfstout(root, node); edge; edge = agnxtout(root, edge)) {
            const bezier *line = ED_spl(edge) ? ED_spl(edge)->list : NULL;

            for (int piece = 0; line && piece + 3 < (int)line->size; piece += 3) {
                const pointf *p = line->list + piece;

                if (fmax(fmax(p[0].y, p[1].y), fmax(p[2].y, p[3].y)) < box.LL.y ||
                    fmin(fmin(p[0].y, p[1].y), fmin(p[2].y, p[3].y)) > box.UR.y)
                    continue;
                for (int step = 0; step <= CURVE_STEPS; step++) {
                    double t = (double)step / CURVE_STEPS, s = 1 - t;
                    double x = s * s * (s * p[0].x + 3 * t * p[1].x) + t * t * (3 * s * p[2].x + t * p[3].x);
                    double y = s * s * (s * p[0].y + 3 * t * p[1].y) + t * t * (3 * s * p[2].y + t * p[3].y);

                    count += x > box.LL.x && x < box.UR.x && y > box.LL.y && y < box.UR.y;
                }
            }
        }
    }
    return count;
}

/* Graphviz routes lines through frames' titles, so each slides along its frame to where fewest cross it. */
static void clear_titles(Agraph_t *graph)
{
    for (int i = 1; i <= GD_n_cluster(graph); i++) {
        Agraph_t *frame = GD_clust(graph)[i];
        textlabel_t *title = GD_label(frame);

        clear_titles(frame);
        if (!title)
            continue;
        double left = title->pos.x, room = GD_bb(frame).UR.x - title->dimen.x / 2 - left;

        for (int place = 0, least = INT32_MAX; place <= TITLE_PLACES && least > 0; place++) {
            pointf at = {left + room * place / TITLE_PLACES, title->pos.y};
            int crossings = count_crossings(agroot(graph), box_around(at, title->dimen.x, title->dimen.y));

            if (crossings < least) {
                least = crossings;
                title->pos = at;
            }
        }
    }
}

/* The long side of the smallest sheet of the usual shape that holds the graph, or 0 on failure. */
static double paper_needed(const char *dot, const char *direction)
{
    Agraph_t *graph = agmemread(dot);
    double side = 0;

    if (!graph)
        return 0;
    set_attribute(graph, "rankdir", direction);
    if (gvLayout(context, graph, "dot") == 0) {
        double width = GD_bb(graph).UR.x - GD_bb(graph).LL.x, height = GD_bb(graph).UR.y - GD_bb(graph).LL.y;

        side = fmax(fmax(width, height), M_SQRT2 * fmin(width, height));
        gvFreeLayout(context, graph);
    }
    agclose(graph);
    return side;
}

static bool is_better_turned(const char *dot)
{
    double across = paper_needed(dot, "LR");

    return across > PAGE_POINTS && paper_needed(dot, "TB") < 0.9 * across;
}

static bool lay_out_and_render(Agraph_t *graph, cmb_graph_format format, FILE *stream, FILE *obstacles)
{
    bool ok;

    if (format == CMB_GRAPH_PNG) {
        /* In inches. A larger picture shrinks to fit, where Cairo would complain on standard error. */
        set_attribute(graph, "size", "64,64");
        set_attribute(graph, "dpi", "120");
    }
    if (gvLayout(context, graph, "dot") != 0)
        return false;
    clear_titles(graph);
    if (format == CMB_GRAPH_DOT)
        set_attribute(graph, "layout", "nop2"); /* whoever reads this keeps its positions */
    ok = gvRender(context, graph, extensions[format] + 1, stream) == 0;
    if (obstacles)
        write_obstacles(obstacles, graph);
    gvFreeLayout(context, graph);
    return ok;
}

/* Unless it is NULL, `obstacles` gets an array of them. Nothing between the lock and the unlock may jump. */
static bool render(const char *dot, bool may_turn, cmb_graph_format format, cmb_text *out,
                   cmb_text *obstacles, cmb_diags *diags)
{
    FILE *stream = cmb_text_open(out), *second = obstacles ? cmb_text_open(obstacles) : NULL;

    pthread_mutex_lock(&graphviz_lock);
    agerrlevel_t level = agseterr(AGMAX);

    if (!context)
        context = gvContext();
    bool turned = may_turn && is_better_turned(dot);
    Agraph_t *graph = agmemread(dot);

    if (graph && turned)
        set_attribute(graph, "rankdir", "TB");
    bool ok = graph && lay_out_and_render(graph, format, stream, second);
    char *complaint = ok ? NULL : aglasterr();

    if (graph)
        agclose(graph);
    agreseterrors();
    agseterr(level);
    pthread_mutex_unlock(&graphviz_lock);
    const char *reason = complaint ? cmb_hold(complaint, free) : "it gave no reason";

    cmb_text_close(stream);
    if (second)
        cmb_text_close(second);
    if (!ok)
        cmb_fail(diags, "Graphviz could not draw the diagram: %.*s", (int)strcspn(reason, "\n"), reason);
    free(complaint);
    return ok;
}

void cmb_graph_add_detour(cmb_graph *graph, const char *tail, const char *head, const char *attributes)
{
    cmb_detour detour = {.attributes = cmb_strdup(attributes)};

    snprintf(detour.ends[0], sizeof detour.ends[0], "%s", tail);
    snprintf(detour.ends[1], sizeof detour.ends[1], "%s", head);
    CMB_PUSH(graph->detours, detour);
}

/* Graphviz's own routing round fixed nodes takes cubic time. */
static bool add_detours(const cmb_graph *graph, cmb_text *dot, cmb_diags *diags)
{
    cmb_text obstacles = {0};
    bool ok = render(cmb_text_string(&graph->dot), false, CMB_GRAPH_DOT, dot, &obstacles, diags);

    while (dot->count > 0 && dot->items[--dot->count] != '}')
        continue;
    if (ok)
        cmb_detours_route(dot, graph, (const void *)obstacles.items, obstacles.count / sizeof(cmb_obstacle));
    cmb_text_put(dot, "}\n");
    cmb_text_free(&obstacles);
    return ok;
}

bool cmb_graph_render(const cmb_graph *graph, cmb_graph_format format, cmb_text *out, cmb_diags *diags)
{
    cmb_text routed = {0};
    bool ok = graph->detours.count == 0 || add_detours(graph, &routed, diags);
    const char *dot = cmb_text_string(graph->detours.count ? &routed : &graph->dot);

    if (ok && format == CMB_GRAPH_DOT)
        cmb_text_put(out, dot);
    else if (ok)
        ok = render(dot, graph->may_turn, format, out, NULL, diags);
    cmb_text_free(&routed);
    return ok;
}

bool cmb_graph_write(const cmb_graph *graph, const char *path, cmb_diags *diags)
{
    cmb_graph_format format;
    cmb_text bytes = {0};
    bool ok = cmb_graph_format_of(path, &format, diags) && cmb_graph_render(graph, format, &bytes, diags) &&
              cmb_write_file(path, cmb_text_string(&bytes), bytes.count, diags);

    cmb_text_free(&bytes);
    return ok;
}

void cmb_graph_free(cmb_graph *graph)
{
    cmb_text_free(&graph->dot);
    CMB_EACH (cmb_detour, detour, graph->detours)
        free(detour->attributes);
    free(graph->detours.items);
    *graph = (cmb_graph){0};
}

static void put_escaped(cmb_text *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        switch (text[i]) {
        case '<': cmb_text_put(out, "&lt;"); break;
        case '>': cmb_text_put(out, "&gt;"); break;
        case '&': cmb_text_put(out, "&amp;"); break;
        case '"': cmb_text_put(out, "&quot;"); break;
        case ']': cmb_text_put(out, "&#93;"); break;
        case '\\': cmb_text_put(out, "\\\\"); break; /* or \N would become the node's name */
        default:
            /* U+FFFE and U+FFFF are good UTF-8 that XML forbids. */
            if (length - i >= 3 && memcmp(text + i, "\xEF\xBF", 2) == 0 && (uint8_t)text[i + 2] >= 0xBE) {
                cmb_text_put(out, "\xEF\xBF\xBD");
                i += 2;
            } else {
                cmb_text_putc(out, text[i]);
            }
        }
    }
}

/* The bytes that fit on a line, which ends at a space if it can, or else between the parts of a name.
 * `text` is good UTF-8. */
static size_t line_length(const char *text, size_t columns)
{
    size_t length = 0, space = 0, joint = 0;

    for (size_t column = 0; column < columns; column++) {
        if (text[length] == '\n' || text[length] == '\0')
            return length;
        for (length++; cmb_utf8_continues(text[length]);)
            length++;
        if (text[length] == ' ' || text[length] == '\n' || text[length] == '\0')
            space = length;
        else if (strchr("._-/", text[length - 1]) || text[length] == '[')
            joint = length;
    }
    return space ? space : joint ? joint : length;
}

void cmb_graph_put_text(cmb_text *out, const char *text, size_t columns, size_t lines)
{
    cmb_text clean = {0};
    const char *end = text + strnlen(text, 4 * (columns + 1) * (lines + 1)), *rest;

    while (text < end) {
        size_t length = CMB_MIN(strcspn(text, "\r\n"), (size_t)(end - text));

        cmb_text_put_printable(&clean, text, length);
        cmb_text_putc(&clean, '\n');
        text += length;
        text += strspn(text, "\r\n");
    }
    rest = cmb_text_string(&clean);
    if (*rest == '\0' || *rest == '\n')
        cmb_text_putc(out, ' ');
    for (size_t line = 0; *rest && line < lines; line++) {
        size_t length = line_length(rest, columns);

        if (line > 0)
            cmb_text_put(out, "<br/>");
        put_escaped(out, rest, length);
        rest += length;
        rest += strspn(rest, " \n");
    }
    if (*rest)
        cmb_text_put(out, "…");
    cmb_text_free(&clean);
}
