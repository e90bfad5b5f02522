/* What a tile's next state depends on, and how fast news can spread, worked out from the ports alone.
 *
 * An outlet is the sum of what one tile's units put on one wire at one offset. The outlets of all tiles
 * decide every wire, and so the future: they are usually far fewer than the units.
 *
 * The core is the outlets of the wires that carry a cell's state. If the others form no loop, then once
 * the core has stood still for `depth` ticks they all follow from it, and need not be kept. */
#ifndef CMB_HASHLIFE_CONE_H
#define CMB_HASHLIFE_CONE_H

#include "circuit/world.h"

/* What is asked of a tile. */
typedef enum cmb_query {
    CMB_QUERY_OUTLETS, /* its outlets at the next tick */
    CMB_QUERY_OUTPUTS, /* those, and every unit's output */
    CMB_QUERY_DERIVED, /* the same outlets, if the core stood still */
    CMB_QUERY_STATE,   /* its cell's state now */
    CMB_QUERY_SHOWN,   /* the first field of that */
    CMB_QUERY_COUNT
} cmb_query;

/* An outlet of the tile at (dx, dy). */
typedef struct cmb_tap {
    uint32_t outlet;
    int32_t dx, dy;
} cmb_tap;

typedef CMB_LIST(cmb_tap) cmb_taps;

enum { CMB_MOST_STRIDE_TICKS = 12 };

typedef struct cmb_cone {
    CMB_LIST(cmb_port) outlets;
    uint32_t (*unit_outlets)[2];           /* by unit and side, or CMB_NONE */
    cmb_taps *wire_taps;                   /* by wire: what a tile's own copy is the sum of */
    cmb_taps taps[CMB_QUERY_COUNT];        /* all that each query reads */
    int reach;                             /* of the furthest tap, rounded up to a power of two */
    int stride;                            /* ticks in which the outlets' news travels `reach` at most */
    int spread[CMB_MOST_STRIDE_TICKS + 1]; /* how far it travels in each number of ticks up to that */
    bool *in_core;                         /* by outlet */
    int depth;                             /* 0 if the core cannot stand for the whole over a stride */
} cmb_cone;

void cmb_cone_init(cmb_cone *cone, const cmb_world *world);
void cmb_cone_free(cmb_cone *cone);

/* Only a dead edge has an outside. */
static inline bool cmb_stop_can_hold(const cmb_world *world, const cmb_stop *stop)
{
    return !stop->outside || world->grid.edge == CMB_EDGE_DEAD;
}

static inline bool cmb_world_can_stop(const cmb_world *world)
{
    CMB_EACH (const cmb_stop, stop, world->circuit->stops) {
        if (cmb_stop_can_hold(world, stop))
            return true;
    }
    return false;
}

static inline bool cmb_unit_drives(const cmb_unit *unit)
{
    return unit->out[0].wire != CMB_NONE || unit->out[1].wire != CMB_NONE;
}

#endif
