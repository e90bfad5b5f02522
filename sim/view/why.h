/* The tree of debug/why.h as text, and as a picture. */
#ifndef CMB_VIEW_WHY_H
#define CMB_VIEW_WHY_H

#include "debug/why.h"
#include "view/graphviz.h"

void cmb_why_put_text(cmb_text *out, const cmb_why *why, const cmb_world *world);
void cmb_why_draw(cmb_graph *graph, const cmb_why *why, const cmb_world *world);

#endif
