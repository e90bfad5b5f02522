/* What --pattern, --at and --rule do to a set-up. A pattern of all zeros stands for none. */
#ifndef CMB_WORKSPACE_SETUP_PATTERN_H
#define CMB_WORKSPACE_SETUP_PATTERN_H

#include "read/pattern.h"
#include "workspace/setup.h"

/* The generated cell for --rule, else for the pattern's own rule, else for Life. NULL on failure. */
cmb_circuit *cmb_setup_generate(const cmb_setup *setup, const cmb_pattern *pattern, cmb_diags *diags);
/* A named circuit runs as it is, so --rule must be what it plays. A file's own rule is only a default. */
bool cmb_setup_check_rule(const cmb_setup *setup, const cmb_pattern *pattern, const cmb_circuit *circuit,
                          cmb_diags *diags);
/* --grid and --edge, else the bounded grid of the rule, else for a pattern the endless plane. */
bool cmb_setup_grid(const cmb_setup *setup, const cmb_pattern *pattern, cmb_circuit *circuit, cmb_grid *grid,
                    cmb_diags *diags);
/* Adds the pattern to the board, at its place and in the cell's own states. */
bool cmb_setup_place(const cmb_setup *setup, cmb_pattern *pattern, const cmb_circuit *circuit, cmb_grid grid,
                     cmb_board *board, cmb_diags *diags);

/* Fills an empty tree with a macrocell pattern for an open board, likewise, and centres it on (0, 0). */
bool cmb_setup_place_tree(const cmb_setup *setup, const cmb_pattern *pattern, const cmb_circuit *circuit,
                          cmb_quadtree *tree, cmb_diags *diags);

#endif
