/* A circuit as a blueprint that the game can build; docs/export.md is the manual. */
#ifndef CMB_EXPORT_BLUEPRINT_H
#define CMB_EXPORT_BLUEPRINT_H

#include "run/sim.h"

/* All zeros gives a blueprint string of the whole grid, for the default game. */
typedef struct cmb_export_options {
    const char *game; /* "1.1", "2.0" or "2.1". NULL is 2.0, or the circuit's own if that is newer */
    bool json;        /* the JSON instead of the string */
    bool with_switch; /* even if the board is empty; any other board gets its switch anyway */
    bool block;       /* of a tile, only the smallest block that repeats, whatever the grid and its cells */
    bool has_board;   /* its grid or edge was asked for, so a form that cannot hold them is refused */
} cmb_export_options;

/* Appends the blueprint of the simulation's world, with its edits and its present board. If `script` is
 * not NULL, appends to it a console command that stops, loads and starts that board. The simulation is
 * only read. */
bool cmb_export_blueprint(cmb_sim *sim, const cmb_export_options *options, cmb_text *blueprint,
                          cmb_text *script, cmb_diags *diags);
/* The same blueprint as a circuit in which every unit is placed, or NULL. */
cmb_circuit *cmb_export_layout(cmb_sim *sim, const cmb_export_options *options, cmb_diags *diags);
/* The game tiles that one copy of the circuit takes up in that blueprint, or 0 if there can be none. */
double cmb_export_area(cmb_sim *sim);

#endif
