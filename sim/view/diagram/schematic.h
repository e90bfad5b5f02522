/* What a wiring diagram shows, apart from how it looks: boxes and nets, joined by pins, in nested groups. */
#ifndef CMB_VIEW_DIAGRAM_SCHEMATIC_H
#define CMB_VIEW_DIAGRAM_SCHEMATIC_H

#include "view/diagram.h"
#include "view/structure.h"

/* The nine tiles of a neighbourhood are numbered row by row. A compass has a bit for each. */
enum { CMB_CENTRE_TILE = 4, CMB_TILES = 9, CMB_COMPASS_FAR = 1 << CMB_TILES };

/* A tile or an opened block. The first CMB_TILES groups are the tiles, and parents precede children. */
typedef struct cmb_schematic_group {
    uint32_t block, parent, depth;
    uint32_t modules; /* how many of it and those around it are */
} cmb_schematic_group;

/* A unit, some like lamps, or a closed block. */
typedef struct cmb_schematic_box {
    uint32_t unit, count; /* the first, and how many */
    uint32_t group;
    int tile;
    uint32_t block; /* or CMB_NONE */
    bool mixed;     /* lamps whose settings differ */
    uint32_t lit;   /* lamps that are, if there is a simulation */
} cmb_schematic_box;

enum { CMB_NAMED_BOXES = 4 };

/* One copy of a wire, or a bundle that it is the first of. What comes in twos is for reading, then writing.
 */
typedef struct cmb_schematic_net {
    cmb_port port; /* as the centre tile sees it */
    cmb_color color;
    uint32_t wires, next; /* in the bundle, and the next of them or CMB_NONE */
    uint32_t group;       /* of its junction, or CMB_NONE if it has none */
    uint32_t pins[2];     /* boxes on it */
    uint32_t drivers;     /* units that write it from any tile; of a shared wire, from one */
    uint32_t unshown[2];  /* units that were not asked for */
    uint32_t outside[2]
                    [CMB_NAMED_BOXES]; /* the first blocks on it that there is no room for, then CMB_NONE */
    uint32_t pole;                     /* a pole on it, or CMB_NONE */
    unsigned peers[2];                 /* compasses of the neighbours not drawn */
    bool wanted;                       /* it belongs to what was asked for */
    bool target;                       /* it was asked for itself */
} cmb_schematic_net;

typedef enum cmb_pin_style {
    CMB_PIN_LINE,
    CMB_PIN_LABEL,    /* a flag beside the box names the wire */
    CMB_PIN_CROSSING, /* a label, with a line to the junction in another tile */
    CMB_PIN_HIDDEN,   /* inside a closed block */
} cmb_pin_style;

typedef struct cmb_schematic_pin {
    uint32_t box, net;
    bool writes;
    bool two_way;   /* its box both reads and writes the net */
    bool feedback;  /* and this is the pin that reads */
    bool box_first; /* on the page, the box comes before the junction */
    cmb_pin_style style;
} cmb_schematic_pin;

typedef struct cmb_schematic {
    const cmb_circuit *circuit;
    const cmb_diagram_options *options;
    cmb_structure structure;
    CMB_LIST(cmb_schematic_group) groups;
    CMB_LIST(cmb_schematic_box) boxes;
    CMB_LIST(cmb_schematic_net) nets;
    CMB_LIST(cmb_schematic_pin) pins;
    bool inside_only;     /* what surrounds the opened blocks is left out */
    bool by_cell;         /* a tile whose wires each go to most of its cells: every combinator stands alone */
    bool uncolorable;     /* the wires cannot all be red or green */
    cmb_grid color_block; /* if their colours were chosen here, the tiles after which those repeat */
} cmb_schematic;

/* Borrows the circuit and the options. Free the schematic on failure too. */
bool cmb_schematic_build(cmb_schematic *schematic, const cmb_circuit *circuit,
                         const cmb_diagram_options *options, cmb_diags *diags);
void cmb_schematic_free(cmb_schematic *schematic);
/* Chooses which end of each line comes first. */
void cmb_schematic_orient(cmb_schematic *schematic);
/* Fails, naming the options that help, if laying it out would take long. */
bool cmb_schematic_check_size(const cmb_schematic *schematic, cmb_diags *diags);
/* Appends its nodes, frames and lines to an open graph. Their names start with `prefix`. */
void cmb_schematic_put_dot(const cmb_schematic *schematic, const char *prefix, cmb_graph *graph);
/* Opens a graph. */
void cmb_schematic_put_header(const cmb_schematic *schematic, cmb_text *out);
/* These append the rows of a box's label, and the heading of a frame. */
void cmb_schematic_put_box_rows(const cmb_schematic *schematic, const cmb_schematic_box *box, cmb_text *out);
void cmb_schematic_put_frame_title(const cmb_schematic *schematic, uint32_t block, cmb_text *out);
void cmb_schematic_note_outside(cmb_schematic_net *net, bool writes, uint32_t block);
/* The title and the legend, as the inside of an HTML-like label. */
void cmb_schematic_put_caption(const cmb_schematic *schematic, cmb_text *out);

/* Where a unit of one of the nine tiles is in the simulation. False without one, or beyond a dead edge. */
bool cmb_schematic_site(const cmb_schematic *schematic, uint32_t unit, int tile, cmb_site *site);

static inline bool cmb_schematic_box_drives(const cmb_schematic *schematic, size_t box)
{
    return cmb_kind_has(schematic->circuit->units.items[schematic->boxes.items[box].unit].settings->kind,
                        CMB_DRIVES);
}

/* Graphviz packs unconnected parts in rows, and then turns the page. So for them to stand in reading order,
 * it must be given them by columns, each from its foot. This is the number of the part to give i-th. */
static inline int cmb_packed_part(int i, int rows, int columns)
{
    return (rows - 1 - i % rows) * columns + i / rows;
}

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

#define CMB_DOT_TABLE "<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\">"
#define CMB_DOT_NOTE "<font point-size=\"10\" color=\"#4b5563\">"

/* Moves `words` into a row of a label, in that font, or in bold for NULL. No words make no row. */
void cmb_dot_put_row(cmb_text *out, cmb_text *words, const char *font, size_t lines);
/* The same for the first few of the values, which are emptied too. */
void cmb_dot_put_values(cmb_text *out, const char *before, cmb_set *values, const cmb_signals *signals);

/* How a diagram tells wires and units apart. */
typedef struct cmb_diagram_ink {
    const char *name, *line, *fill;
} cmb_diagram_ink;

extern const cmb_diagram_ink cmb_wire_inks[3];  /* by colour */
extern const cmb_diagram_ink cmb_block_inks[2]; /* any closed box, and a repeat */
cmb_diagram_ink cmb_kind_ink(cmb_kind kind);

#endif
