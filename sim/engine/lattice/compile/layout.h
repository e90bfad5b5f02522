/* Which numbers each tile has, and the bit planes that hold them. */
#ifndef CMB_LATTICE_LAYOUT_H
#define CMB_LATTICE_LAYOUT_H

#include "circuit/world.h"
#include "engine/lattice/compile/number.h"

typedef enum cmb_channel_kind {
    /* The board stores these. */
    CMB_CHANNEL_WIRE,    /* a signal on wire `id`; for a shared wire, this tile's share of it */
    CMB_CHANNEL_HELD,    /* the state that the tile's cell number `id` is held at */
    CMB_CHANNEL_VARIANT, /* which settings unit `id` has here; 0 is the circuit's */
    /* These are worked out for the kernel. */
    CMB_CHANNEL_EXISTS, /* 0 beyond a dead edge; `id` has CMB_LACKS_ bits */
    CMB_CHANNEL_TOTAL,  /* a signal on the whole of shared wire `id` */
    CMB_CHANNEL_TICK,
    CMB_CHANNEL_TICK_OF_DAY,
    CMB_CHANNEL_DRAW, /* a piece of a random number: `id` is unit * CMB_DRAW_PIECES + piece, `signal` the
                         interval */
    /* The kernel sets these and never clears them. */
    CMB_CHANNEL_ESCAPED, /* some wire has left its range, so the results are wrong */
    CMB_CHANNEL_STOP,    /* stop condition `id` has held */
} cmb_channel_kind;

/* For the units that the last column, or row, of tiles lacks; see `cut` in world.h. */
enum { CMB_LACKS_COLUMN = 1, CMB_LACKS_ROW = 2 };

enum { CMB_DRAW_PIECES = 4, CMB_DRAW_PIECE_BITS = 16 };

typedef struct cmb_channel_key {
    cmb_channel_kind kind;
    uint32_t id;
    cmb_signal signal;
} cmb_channel_key;

/* One number a tile: `origin` plus the unsigned number in `bits` planes, the lowest being `plane`. */
typedef struct cmb_channel {
    cmb_channel_key key;
    int32_t origin;
    uint32_t bits, plane;
} cmb_channel;

typedef CMB_LIST(cmb_channel) cmb_channels;

/* A number that has no channel is 0 everywhere, and every channel can hold 0. All zeros is empty. */
typedef struct cmb_layout {
    cmb_channels channels; /* sorted by key */
    uint32_t wire_planes;  /* these come first */
    uint32_t stored_planes;
} cmb_layout;

int cmb_channel_key_compare(cmb_channel_key a, cmb_channel_key b);
/* NULL if there is none. */
const cmb_channel *cmb_layout_find(const cmb_layout *layout, cmb_channel_key key);
/* The channels of one wire, whatever their signals. The list borrows from the layout. */
cmb_channels cmb_layout_span(const cmb_layout *layout, cmb_channel_kind kind, uint32_t id);
bool cmb_layout_holds(const cmb_layout *layout, cmb_channel_key key, cmb_range range);

/* A channel for what the layout holds under that key and for `needed` too. `possible` is all that the
 * number could become at the next tick, which is taken whole if that costs little. */
cmb_channel cmb_layout_widened(const cmb_layout *layout, cmb_channel_key key, cmb_range needed,
                               cmb_range possible);
/* Fills `to` with `from` and the changes, which are sorted by key. One of no bits removes its channel. */
void cmb_layout_merge(cmb_layout *to, const cmb_layout *from, const cmb_channel *changes, size_t count);
void cmb_layout_free(cmb_layout *layout);

/* The port with an offset that means nothing for its wire's scope set to 0. */
cmb_port cmb_port_within_scope(const cmb_circuit *circuit, cmb_port port);

static inline cmb_channel_key cmb_held_key(const cmb_cell *cell, cmb_spot spot)
{
    return (cmb_channel_key){CMB_CHANNEL_HELD, (uint32_t)cmb_cell_number(cell, spot), 0};
}

static inline cmb_range cmb_channel_range(const cmb_channel *channel)
{
    return (cmb_range){channel->origin,
                       CMB_MIN(channel->origin + ((int64_t)1 << channel->bits) - 1, INT32_MAX)};
}

#endif
