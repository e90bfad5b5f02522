/* What the steps that build a schematic share. */
#ifndef CMB_VIEW_DIAGRAM_BUILDER_H
#define CMB_VIEW_DIAGRAM_BUILDER_H

#include "view/diagram/schematic.h"

/* A unit in one of the tiles drawn. What comes in twos is for reading, then for writing. */
typedef struct cmb_part {
    uint32_t unit;
    int tile;
    uint32_t nets[2][2]; /* or CMB_NONE */
    uint32_t next[2][2]; /* for each, the next part that uses it in the same way */
    bool chosen;
    bool outside;          /* of the boxes that were opened, when there is no room for more */
    uint32_t group, block; /* the closed block that it is in, or CMB_NONE */
} cmb_part;

/* All the parts on a net, drawn or not. */
typedef struct cmb_net_users {
    uint32_t first[2], count[2];
} cmb_net_users;

typedef struct cmb_schematic_builder {
    cmb_schematic *schematic;
    const cmb_circuit *circuit;
    const cmb_diagram_options *options;
    CMB_LIST(cmb_part) parts;
    CMB_LIST(cmb_net_users) users; /* by net */
    CMB_LIST(uint32_t) blocks_in_display;
    cmb_index nets, frames, boxes, pins, displays, blocks;
} cmb_schematic_builder;

/* The net on a port of a unit in that tile, which is added if it is new; or CMB_NONE. */
uint32_t cmb_schematic_net_at(cmb_schematic_builder *b, cmb_port port, int tile);
void cmb_schematic_add_pin(cmb_schematic_builder *b, uint32_t box, uint32_t net, bool writes);

/* Marks the parts and nets that `feeds`, `drives` and `find` ask for. */
bool cmb_schematic_choose(cmb_schematic_builder *b, cmb_diags *diags);
/* Gives each chosen part its frame, and its closed block. */
bool cmb_schematic_place_parts(cmb_schematic_builder *b, cmb_diags *diags);
/* Makes one net of those that join the same closed boxes. */
void cmb_schematic_bundle(cmb_schematic_builder *b);
void cmb_schematic_color(cmb_schematic *schematic);

static inline bool cmb_diagram_chooses(const cmb_diagram_options *options)
{
    return options->feeds || options->drives || options->find;
}

static inline uint32_t cmb_diagram_most_lines(const cmb_diagram_options *options)
{
    return options->readers > 0 ? (uint32_t)options->readers : CMB_DIAGRAM_READERS;
}

#endif
