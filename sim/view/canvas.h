/* A drawing whose every position is given, so that Graphviz only paints. Lengths are in points, from the top
 * left, and colours are such as "#475569". */
#ifndef CMB_VIEW_CANVAS_H
#define CMB_VIEW_CANVAS_H

#include "circuit/circuit.h"
#include "view/graphviz.h"

/* Start with the size and zeros. All text lies over all shapes. */
typedef struct cmb_canvas {
    double width, height;
    cmb_text shapes, texts;
    size_t text_count;
} cmb_canvas;

typedef struct cmb_lettering {
    int size;
    const char *color;
    int anchor; /* -1: the text starts at its point; 0: it is centred on it; 1: it ends there */
} cmb_lettering;

void cmb_canvas_line(cmb_canvas *canvas, const char *color, double width, const cmb_point *points,
                     size_t count);
void cmb_canvas_polygon(cmb_canvas *canvas, const char *line, const char *fill, const cmb_point *points,
                        size_t count);
void cmb_canvas_box(cmb_canvas *canvas, const char *fill, cmb_point from, cmb_point to);
/* One line of anybody's text, in a font of fixed width. */
void cmb_canvas_text(cmb_canvas *canvas, cmb_lettering lettering, cmb_point at, const char *text);
double cmb_canvas_text_width(const char *text, int size);
/* Fills an empty graph, and frees the canvas. */
void cmb_canvas_finish(cmb_canvas *canvas, cmb_graph *graph);

#endif
