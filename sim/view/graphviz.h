/* Turns DOT text into a picture with the Graphviz library, which is kept from printing. */
#ifndef CMB_VIEW_GRAPHVIZ_H
#define CMB_VIEW_GRAPHVIZ_H

#include "base/diag.h"

typedef enum cmb_graph_format { CMB_GRAPH_DOT, CMB_GRAPH_SVG, CMB_GRAPH_PNG, CMB_GRAPH_PDF } cmb_graph_format;

enum { CMB_GRAPH_NAME = 32 }; /* bytes that hold a node's name */

/* A line that is routed round the nodes once they are laid out, and so moves none. */
typedef struct cmb_detour {
    char ends[2][CMB_GRAPH_NAME];
    char *attributes;
} cmb_detour;

/* All zeros is empty. */
typedef struct cmb_graph {
    /* A whole graph. Its `layout` attribute picks the engine: `dot` by default, `nop` for given positions. */
    cmb_text dot;
    CMB_LIST(cmb_detour) detours;
    bool may_turn; /* to run from top to bottom, if it fits a page better so */
} cmb_graph;

void cmb_graph_add_detour(cmb_graph *graph, const char *tail, const char *head, const char *attributes);
/* Goes by the extension. "-" is DOT. */
bool cmb_graph_format_of(const char *path, cmb_graph_format *format, cmb_diags *diags);
/* Appends the picture's bytes. A graph without detours is not laid out to give DOT. Threads take turns. */
bool cmb_graph_render(const cmb_graph *graph, cmb_graph_format format, cmb_text *out, cmb_diags *diags);
bool cmb_graph_write(const cmb_graph *graph, const char *path, cmb_diags *diags);
void cmb_graph_free(cmb_graph *graph);

/* Appends anybody's text for use between the tags of an HTML-like label (label=<...>), where it stays
 * text. It is wrapped at `columns`, and cut short after `lines`. Empty text becomes a space, since
 * Graphviz refuses an empty element. */
void cmb_graph_put_text(cmb_text *out, const char *text, size_t columns, size_t lines);

#endif
