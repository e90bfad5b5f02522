/* The blueprint that an export would give, drawn to scale with its wires. */
#ifndef CMB_VIEW_FLOOR_PLAN_H
#define CMB_VIEW_FLOOR_PLAN_H

#include "export/blueprint.h"
#include "view/graphviz.h"

/* Fills an empty graph. */
bool cmb_floor_plan_draw(cmb_sim *sim, const cmb_export_options *options, cmb_graph *graph, cmb_diags *diags);

#endif
