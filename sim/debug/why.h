/* Why a wire has its value: a tree that splits the sum by driver, and follows each driver's inputs back
 * through earlier ticks. */
#ifndef CMB_DEBUG_WHY_H
#define CMB_DEBUG_WHY_H

#include "debug/probe.h"
#include "run/sim.h"

/* Why a node has fewer children than it might. */
typedef enum cmb_why_ending {
    CMB_WHY_WHOLE,
    CMB_WHY_DEPTH,    /* not followed further */
    CMB_WHY_START,    /* the unit computed this before history began */
    CMB_WHY_LOADED,   /* the unit did not compute this: it was put there by setting cells */
    CMB_WHY_REPEATED, /* explained elsewhere in the tree */
    CMB_WHY_OLDER,    /* held since `since` at least: the search for the write ended there */
} cmb_why_ending;

/* A wire's children are its drivers at the same tick. A unit's are the wires it read a tick earlier. */
typedef struct cmb_why_node {
    bool is_unit;
    cmb_probe probe; /* for a unit, just the signal */
    cmb_site site;
    const cmb_settings *settings; /* those that computed this output */
    int32_t value;
    int64_t tick;
    /* A wire that feeds itself was last written at this tick, which its children then explain.
     * Otherwise this is `tick`. */
    int64_t since;
    bool counts;         /* the loop has been adding to the value since then, rather than holding it */
    int32_t first_value; /* at `since` */
    int side;            /* of the unit above, on which it reads this wire */
    int32_t otherwise;   /* what that unit would have given, had the wire's value been another */
    cmb_why_ending ending;
    size_t omitted;                             /* children left out, of a long list */
    uint32_t parent, first_child, next_sibling; /* or CMB_NONE */
    int depth;                                  /* units above it */
} cmb_why_node;

/* The roots, one for each signal asked about, are node 0 and its siblings. */
typedef struct cmb_why {
    cmb_why_node *items;
    size_t count, capacity;
    bool all; /* the caller sets it to have the drivers that gave nothing; a question about a 0 has some
                 anyway */
} cmb_why;

/* Explains the probe's signal, or else each signal on the wire, at the present tick, through `depth`
 * units (0: a default). It travels in the simulation's history (run/history.h) and comes back.
 * free(why->items) releases the tree, on failure too. */
bool cmb_why_explain(cmb_why *why, cmb_sim *sim, cmb_probe probe, int depth, cmb_diags *diags);

#endif
