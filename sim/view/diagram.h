/* Wiring diagrams; docs/diagrams.md is their manual.
 *
 * In SVG, classes tell what an element stands for:
 *   unit unit-ID     a box, by entity number. A block of lamps has that of its first
 *   wire wire-N      a junction, stub, label or line, by the wire's place in the circuit, from 0
 *   module           a collapsed module
 *   at_DX_DY         beside `unit` and `wire`: the tile that it belongs to, such as at_0_0 or at_-1_1 */
#ifndef CMB_VIEW_DIAGRAM_H
#define CMB_VIEW_DIAGRAM_H

#include "run/sim.h"
#include "view/graphviz.h"

enum { CMB_DIAGRAM_READERS = 6 };

/* All zeros draws the whole circuit, with a legend and no values. */
typedef struct cmb_diagram_options {
    bool neighbours; /* the eight tiles around it too */
    bool collapse;   /* a module is one box, unless it is in `open` or holds one that is */
    CMB_SPAN(const char *) open;
    const char *feeds; /* only what feeds the wire or unit of this name */
    int depth;         /* and through at most so many units; 0 is any number */
    int readers;       /* a wire with more is drawn as labels; 0 is CMB_DIAGRAM_READERS */
    bool no_legend;
    bool no_caption; /* which leaves out the title too */

    /* If not NULL, a simulation of the circuit. Its tile (x, y) gives the values and the edits to show. */
    cmb_sim *sim;
    int64_t x, y;
} cmb_diagram_options;

/* Appends the picture's bytes. What would take too long to lay out is refused, except as DOT. */
bool cmb_diagram_render(const cmb_circuit *circuit, const cmb_diagram_options *options,
                        cmb_graph_format format, cmb_text *out, cmb_diags *diags);
/* The path's extension gives the format. */
bool cmb_diagram_write(const cmb_circuit *circuit, const cmb_diagram_options *options, const char *path,
                       cmb_diags *diags);

#endif
