/* What a wiring diagram shows, apart from how it looks: boxes and nets, joined by pins, in nested groups. */
#ifndef CMB_VIEW_DIAGRAM_SCHEMATIC_H
#define CMB_VIEW_DIAGRAM_SCHEMATIC_H

#include "view/diagram.h"

/* The nine tiles of a neighbourhood are numbered row by row. A compass has a bit for each. */
enum { CMB_CENTRE_TILE = 4, CMB_TILES = 9, CMB_COMPASS_FAR = 1 << CMB_TILES };

/* A tile or an opened module. The first CMB_TILES groups are the tiles, and parents precede children. */
typedef struct cmb_schematic_group {
    const char *name; /* a module's last part */
    uint32_t parent, depth;
} cmb_schematic_group;

/* A unit, a block of like units, or a collapsed module. */
typedef struct cmb_schematic_box {
    uint32_t unit, count; /* the first, and how many */
    uint32_t group;
    int tile;
    const char *module; /* its last part, or NULL */
    bool mixed;         /* a block whose settings differ */
    uint32_t lit;       /* lamps that are, if there is a simulation */
} cmb_schematic_box;

/* One copy of a wire. */
typedef struct cmb_schematic_net {
    cmb_port port;     /* as the centre tile sees it */
    uint32_t group;    /* of its junction, or CMB_NONE if it has none */
    uint32_t pins[2];  /* how many boxes read it, and how many write it */
    uint32_t unshown;  /* writers that the diagram leaves out */
    uint32_t pole;     /* a pole on it, or CMB_NONE */
    unsigned peers[2]; /* compasses of the neighbours not drawn that read it, and that write it */
    bool wanted;       /* it is, or leads to, what `feeds` names */
    bool target;
} cmb_schematic_net;

typedef enum cmb_pin_style {
    CMB_PIN_LINE,
    CMB_PIN_LABEL,    /* a flag beside the box names the wire */
    CMB_PIN_CROSSING, /* a label, with a line to the junction in another tile */
    CMB_PIN_HIDDEN,   /* inside a collapsed module */
} cmb_pin_style;

typedef struct cmb_schematic_pin {
    uint32_t box, net;
    bool writes;
    bool feedback; /* it reads a net that its box also writes */
    cmb_pin_style style;
} cmb_schematic_pin;

typedef struct cmb_schematic {
    const cmb_circuit *circuit;
    const cmb_diagram_options *options;
    CMB_LIST(cmb_schematic_group) groups;
    CMB_LIST(cmb_schematic_box) boxes;
    CMB_LIST(cmb_schematic_net) nets;
    CMB_LIST(cmb_schematic_pin) pins;
    cmb_arena arena;
} cmb_schematic;

/* Borrows the circuit and the options. Free the schematic on failure too. */
bool cmb_schematic_build(cmb_schematic *schematic, const cmb_circuit *circuit,
                         const cmb_diagram_options *options, cmb_diags *diags);
void cmb_schematic_free(cmb_schematic *schematic);
/* Fails, naming the options that help, if laying it out would take long. */
bool cmb_schematic_check_size(const cmb_schematic *schematic, cmb_diags *diags);
void cmb_schematic_put_dot(const cmb_schematic *schematic, cmb_graph *graph);
/* The title and the legend, as the inside of an HTML-like label. */
void cmb_schematic_put_caption(const cmb_schematic *schematic, cmb_text *out);

/* Where a unit of one of the nine tiles is in the simulation. False without one, or beyond a dead edge. */
bool cmb_schematic_site(const cmb_schematic *schematic, uint32_t unit, int tile, cmb_site *site);

static inline int cmb_tile_dx(int tile)
{
    return tile % 3 - 1;
}

static inline int cmb_tile_dy(int tile)
{
    return tile / 3 - 1;
}

/* CMB_TILES if that is further than a neighbour. */
static inline int cmb_tile_at(int dx, int dy)
{
    return abs(dx) > 1 || abs(dy) > 1 ? CMB_TILES : CMB_CENTRE_TILE + 3 * dy + dx;
}

/* How a diagram tells wires and units apart. */
typedef struct cmb_diagram_ink {
    const char *name, *line, *fill;
} cmb_diagram_ink;

extern const cmb_diagram_ink cmb_wire_inks[3];
cmb_diagram_ink cmb_kind_ink(cmb_kind kind);

#endif
