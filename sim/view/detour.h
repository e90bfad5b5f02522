/* Routes lines at right angles round the boxes of a graph that is laid out. */
#ifndef CMB_VIEW_DETOUR_H
#define CMB_VIEW_DETOUR_H

#include "circuit/circuit.h"
#include "view/graphviz.h"

/* Lines stay on the page, never enter what is solid, and prefer the gaps between frames. */
typedef enum cmb_obstacle_kind {
    CMB_OBSTACLE_PAGE,
    CMB_OBSTACLE_FRAME,
    CMB_OBSTACLE_SOLID
} cmb_obstacle_kind;

typedef struct cmb_obstacle {
    char name[CMB_GRAPH_NAME]; /* a node's, or "" */
    cmb_obstacle_kind kind;
    cmb_point corners[2];
} cmb_obstacle;

/* Appends an edge, with its course, for each of the graph's detours that finds a way. */
void cmb_detours_route(cmb_text *dot, const cmb_graph *graph, const cmb_obstacle *obstacles, size_t count);

#endif
