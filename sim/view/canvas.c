/* Shapes go into the graph's background, in Graphviz's xdot language, and each text is a node. */
#include "view/canvas.h"

#include <string.h>

enum { LONGEST_TEXT = 160, POINTS_A_LINE = 16 };

static const double LETTER_WIDTH = 0.602; /* of DejaVu Sans Mono, and near enough of its kin */

/* DOT's reader takes only so much of a string at a time, so lines are continued. */
static void put_points(cmb_canvas *canvas, char operation, const cmb_point *points, size_t count)
{
    cmb_text_printf(&canvas->shapes, "%c %zu ", operation, count);
    for (size_t i = 0; i < count; i++)
        cmb_text_printf(&canvas->shapes, "%.1f %.1f %s", points[i].x, canvas->height - points[i].y,
                        i + 1 == count || i % POINTS_A_LINE == POINTS_A_LINE - 1 ? "\\\n" : "");
}

static void put_pen(cmb_canvas *canvas, const char *color, double width)
{
    char style[32];
    int length = snprintf(style, sizeof style, "setlinewidth(%.1f)", width);

    cmb_text_printf(&canvas->shapes, "S %d -%s c %zu -%s ", length, style, strlen(color), color);
}

void cmb_canvas_line(cmb_canvas *canvas, const char *color, double width, const cmb_point *points,
                     size_t count)
{
    put_pen(canvas, color, width);
    put_points(canvas, 'L', points, count);
}

void cmb_canvas_polygon(cmb_canvas *canvas, const char *line, const char *fill, const cmb_point *points,
                        size_t count)
{
    put_pen(canvas, line, 0.8);
    cmb_text_printf(&canvas->shapes, "C %zu -%s ", strlen(fill), fill);
    put_points(canvas, 'P', points, count);
}

void cmb_canvas_box(cmb_canvas *canvas, const char *fill, cmb_point from, cmb_point to)
{
    cmb_canvas_polygon(canvas, "transparent", fill, (cmb_point[]){from, {to.x, from.y}, to, {from.x, to.y}},
                       4);
}

double cmb_canvas_text_width(const char *text, int size)
{
    size_t letters = 0;

    for (; *text && letters < LONGEST_TEXT; text++)
        letters += !cmb_utf8_continues(*text);
    return (double)letters * size * LETTER_WIDTH;
}

void cmb_canvas_text(cmb_canvas *canvas, cmb_lettering lettering, cmb_point at, const char *text)
{
    cmb_text_printf(&canvas->texts, "t%zu [pos=\"%.1f,%.1f\" fontsize=%d fontcolor=\"%s\" label=<",
                    canvas->text_count++,
                    at.x - lettering.anchor * cmb_canvas_text_width(text, lettering.size) / 2,
                    canvas->height - at.y, lettering.size, lettering.color);
    cmb_graph_put_text(&canvas->texts, text, LONGEST_TEXT, 1);
    cmb_text_put(&canvas->texts, ">]\n");
}

void cmb_canvas_finish(cmb_canvas *canvas, cmb_graph *graph)
{
    cmb_text_printf(&graph->dot,
                    "graph drawing {\ngraph [layout=nop2 notranslate=true pad=0.15 _background=\"%s\"]\n"
                    "node [shape=plain fontname=\"DejaVu Sans Mono,Menlo,Consolas,monospace\"]\n"
                    "low [pos=\"0,0\" label=\"\"]\nhigh [pos=\"%.1f,%.1f\" label=\"\"]\n%s}\n",
                    cmb_text_string(&canvas->shapes), canvas->width, canvas->height,
                    cmb_text_string(&canvas->texts));
    cmb_text_free(&canvas->shapes);
    cmb_text_free(&canvas->texts);
}
