/* Wiring diagrams; docs/diagrams.md is their manual.
 *
 * In SVG, classes tell what an element stands for:
 *   unit unit-ID     a box, by entity number. A block of lamps has that of its first
 *   wire wire-N      a junction, stub, label or line, by the wire's place in the circuit, from 0. A bundle
 * has that of its first module           a closed box. Its id, "box-N", opens it frame            an opened
 * one, with the same id at_DX_DY         beside `unit` and `wire`: the tile that it belongs to, such as
 * at_0_0 or at_-1_1 */
#ifndef CMB_VIEW_DIAGRAM_H
#define CMB_VIEW_DIAGRAM_H

#include "run/sim.h"
#include "view/graphviz.h"

enum { CMB_DIAGRAM_READERS = 6 };

/* All zeros draws the whole circuit, with a legend and no values. */
typedef struct cmb_diagram_options {
    bool neighbours; /* the eight tiles around it too */
    bool collapse;   /* each block (structure.h) is one box, unless it is in `open` or holds one that is */
    CMB_SPAN(const char *) open; /* as cmb_structure_block_named() takes them */

    /* With any of these three, only what they choose is drawn. */
    const char *feeds;  /* what feeds the wire or unit of this name */
    const char *drives; /* what it drives */
    const char *find;   /* what cmb_find_mentions() finds */
    int depth;          /* of the first two, in units; 0 is any number */

    int readers;   /* a wire with more is drawn as labels; 0 is CMB_DIAGRAM_READERS */
    bool hold;     /* show the cell's hold form too */
    bool may_fold; /* what is too large to lay out is collapsed, with a note, and not refused */
    bool no_legend;
    bool no_caption; /* which leaves out the title too */

    /* The tile whose colours are shown. If `sim` is not NULL, so are its values and its edits. */
    int64_t x, y;
    cmb_sim *sim;
    /* Draw it at each tick of a generation, or if it is no cell at this tick and the next. This runs `sim`.
     */
    bool sheet;
} cmb_diagram_options;

/* Fills an empty graph, which the caller frees on failure too. What would take too long to lay out in that
 * format is refused. */
bool cmb_diagram_graph(const cmb_circuit *circuit, const cmb_diagram_options *options,
                       cmb_graph_format format, cmb_graph *graph, cmb_diags *diags);

#endif
