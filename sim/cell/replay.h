/* Copies of a simulation's engine that run ahead or behind it, and exact comparisons between them. */
#ifndef CMB_CELL_REPLAY_H
#define CMB_CELL_REPLAY_H

#include "run/cells.h"

typedef struct cmb_wire_signal {
    uint32_t wire;
    cmb_signal signal;
} cmb_wire_signal;

/* A saved generation. It serves for as long as nobody edits the simulation. */
typedef struct cmb_replay {
    cmb_sim *sim;
    const cmb_engine_type *type;
    cmb_state state;
    /* Whatever can affect the cells' fields, themselves included. */
    CMB_LIST(cmb_wire_signal) signals;
    bool foreseeable; /* the future follows from the wires, as it does not where a selector reads the clock */
} cmb_replay;

void cmb_replay_init(cmb_replay *replay, cmb_sim *sim);
void cmb_replay_free(cmb_replay *replay);
/* How far news can travel in a generation, from the ports alone. */
int64_t cmb_replay_reach(const cmb_replay *replay);

/* An engine so many generations after the saved one. The three functions give and take NULL for one that
 * could not get there. */
cmb_engine *cmb_replay_start(const cmb_replay *replay, int64_t generations);
cmb_engine *cmb_replay_advance(cmb_engine *engine, int64_t generations);
void cmb_replay_end(cmb_engine *engine);

/* Does `late` have what `early` has, moved by (dx, dy)? */
typedef struct cmb_match {
    cmb_engine *early, *late; /* if they are the same, an open board's background stands for `early` */
    int64_t dx, dy;           /* in tiles, but with `fields_only` in cells */
    bool fields_only;
    cmb_rect within; /* all zeros: everywhere */
    /* May be NULL. Gets the tiles that differ, once for each signal, and says whether to let them pass. */
    bool (*tolerates)(void *context, int64_t x, int64_t y);
    void *context;
} cmb_match;

bool cmb_replay_matches(const cmb_replay *replay, cmb_match match);

#endif
