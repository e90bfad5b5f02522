/* Naming a wire to look at. */
#ifndef CMB_DEBUG_PROBE_H
#define CMB_DEBUG_PROBE_H

#include "base/diag.h"
#include "circuit/world.h"

/* The copy of a wire that tile (x, y) owns, and perhaps one signal on it. */
typedef struct cmb_probe {
    uint32_t wire;
    int64_t x, y;
    cmb_signal signal; /* CMB_SIGNAL_NONE: all of them */
} cmb_probe;

typedef CMB_LIST(cmb_probe) cmb_probes;

/* Reads a unit's name or number. A number may name a later copy of the tile, which moves the site. */
bool cmb_site_parse(const cmb_world *world, const char *name, cmb_site *site, cmb_diags *diags);
/* Reads WIRE[@X,Y][:SIGNAL]. WIRE is a wire's name, or a unit's name or number and then `.red` or
 * `.green` (its input or only connector) or `.out`; or a lamp, panel or machine alone, for its state. Without
 * @X,Y the tile is (0, 0). STATE[@X,Y] is a state's signal in that cell of the board. */
bool cmb_probe_parse(const cmb_world *world, const char *text, cmb_probe *probe, cmb_diags *diags);
/* The same, but "@X,Y" alone adds every wire of that tile. */
bool cmb_probes_add(cmb_probes *probes, const cmb_world *world, const char *text, cmb_diags *diags);
/* Every wire of those tiles, and the state of each machine that obeys one, unless they are too many. */
bool cmb_probes_add_all(cmb_probes *probes, const cmb_world *world, cmb_rect area, cmb_diags *diags);

/* These append "count@3,4" and "born@3,4", safe for a terminal. A world of one tile needs no "@". */
void cmb_probe_put_wire(cmb_text *out, const cmb_world *world, const cmb_probe *probe);
void cmb_site_put_name(cmb_text *out, const cmb_world *world, cmb_site site);
/* The probe on a unit's port, with its coordinates brought onto a wrapped grid. */
cmb_probe cmb_probe_at_port(const cmb_world *world, cmb_port port, int64_t x, int64_t y, cmb_signal signal);

#endif
