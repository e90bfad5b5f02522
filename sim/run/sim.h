/* A running circuit: a world, the engine that has its state, and the tick. Commands, scripts and the
 * workbench all go through this, so at one tick they all see the same values. */
#ifndef CMB_RUN_SIM_H
#define CMB_RUN_SIM_H

#include <jansson.h>

#include "run/presses.h"
#include "run/race.h"
#include "run/state.h"

typedef struct cmb_sim cmb_sim;

#define CMB_NEVER INT64_MAX

/* A script handler is called with the wires of tick t just before that tick is computed, and may edit.
 * An observer is called on arriving at tick t, and only reads. So does a last look, which comes on leaving
 * it, once every change at that tick has been made. */
typedef enum cmb_hook_kind { CMB_HOOK_SCRIPT, CMB_HOOK_OBSERVER, CMB_HOOK_LAST_LOOK } cmb_hook_kind;

typedef struct cmb_hook {
    cmb_hook_kind kind;
    void *context;
    /* The first tick from `tick` on at which it wants a call, or CMB_NEVER. NULL means every tick. */
    int64_t (*next)(void *context, int64_t tick);
    /* Anything but CMB_RAN ends the run with that outcome. An observer that fails is not called again. */
    cmb_outcome (*call)(void *context, cmb_sim *sim, cmb_diags *diags);
} cmb_hook;

/* Read the fields freely; change them through the functions. */
struct cmb_sim {
    cmb_world world; /* owns its circuit */
    int64_t tick;
    int64_t generation_origin; /* a tick at which a generation began */
    const cmb_stop *stopped;   /* the condition that ended the last run, or NULL */
    uint64_t revision;         /* grows with every change other than the passing of ticks */

    cmb_engine *engine;
    const cmb_engine_type *required_engine; /* NULL: `auto` */
    cmb_engine_options options;
    int64_t slice; /* ticks that the engine gets at a time, so that it comes back a few times a second */
    cmb_race race;
    cmb_drivers drivers;
    uint32_t *partners;      /* see cmb_reading_partners() */
    cmb_board held;          /* while the cells are stopped */
    int64_t held_generation; /* and the generation at which they were */
    cmb_presses presses;
    uint64_t last_order; /* of a press */
    json_t *recipes;     /* the game data that machines with a set recipe follow, or NULL */
    CMB_LIST(cmb_hook) hooks;
    bool outlives_observers;     /* one that fails leaves its error, and the run goes on for the others */
    bool lost_observer;          /* one has failed */
    struct cmb_history *history; /* NULL unless kept; see history.h */
    bool travelling;             /* to a given tick, past observers and stop conditions */

    /* Called a few times a second during a long run. May be NULL. */
    void (*progress)(void *context, int64_t done, int64_t total);
    void *progress_context;
};

/* Takes the circuit, on failure too. `engine` NULL is `auto`; `options` may be NULL and is copied. */
cmb_sim *cmb_sim_new(cmb_circuit *circuit, cmb_grid grid, const cmb_engine_type *engine,
                     const cmb_engine_options *options, uint64_t seed, cmb_diags *diags);
void cmb_sim_free(cmb_sim *sim);

cmb_outcome cmb_sim_run(cmb_sim *sim, int64_t ticks, cmb_diags *diags);
/* Runs the engine from the present state without counting the ticks, calling hooks or testing stops. */
bool cmb_sim_settle(cmb_sim *sim, int ticks, cmb_diags *diags);
/* Moves the whole state to another engine; NULL is `auto`. On failure nothing has changed. */
bool cmb_sim_use_engine(cmb_sim *sim, const cmb_engine_type *engine, cmb_diags *diags);
/* The same for one run: to `type`, or if that is NULL to the best engine other than `excluded`. */
bool cmb_sim_move_state(cmb_sim *sim, const cmb_engine_type *type, const cmb_engine_type *excluded,
                        cmb_diags *diags);
/* Takes an engine that has the present state, and frees the old one. */
void cmb_sim_replace_engine(cmb_sim *sim, cmb_engine *engine);
/* A new engine for the world, which the caller owns. `type` and `excluded` are as above. */
cmb_engine *cmb_sim_create_engine(const cmb_sim *sim, const cmb_engine_type *type,
                                  const cmb_engine_type *excluded, cmb_diags *diags);
/* Starts a new engine in a captured state, after the caller has changed the world. */
bool cmb_sim_rebuild(cmb_sim *sim, const cmb_state *state, cmb_diags *diags);
void cmb_sim_add_hook(cmb_sim *sim, cmb_hook hook);
void cmb_sim_remove_hooks(cmb_sim *sim, const void *context);

/* Reading. Sites must be on the grid; wires may be read anywhere. */
void cmb_sim_output(cmb_sim *sim, cmb_site site, cmb_set *out);
void cmb_sim_wire(cmb_sim *sim, uint32_t wire, int64_t x, int64_t y, cmb_set *out);
/* The wire on a port of a unit in tile (x, y); empty if the port is unconnected. */
void cmb_sim_port(cmb_sim *sim, cmb_port port, int64_t x, int64_t y, cmb_set *out);
/* For a lamp or a machine, 1 if it is lit or enabled. For a display panel, the number of its message from 1,
 * or 0. */
int32_t cmb_sim_shown(cmb_sim *sim, cmb_site site);
uint32_t cmb_sim_lamp_color(cmb_sim *sim, cmb_site site);

/* Editing. The old output stays on the wires at this tick, and the new one is there at the next.
 * The settings are copied, and must be of the unit's kind. Switching a button on presses it. */
void cmb_sim_edit(cmb_sim *sim, cmb_site site, const cmb_settings *settings);
/* `tick` is the present one or later, and the unit a source. */
void cmb_sim_press(cmb_sim *sim, cmb_site site, int64_t tick);
/* Any kind of press, unchecked; stimulus.h is the way to supply values. */
void cmb_sim_schedule(cmb_sim *sim, cmb_press press);
/* An edit that history does not record, for one that follows from another change. */
void cmb_sim_put_settings(cmb_sim *sim, cmb_site site, const cmb_settings *settings);
/* Lets `change` alter the circuit itself: append units and wires, reconnect ports, or give a unit other
 * settings in every tile. Units keep their outputs, and new ones start with their initial output. */
bool cmb_sim_reshape(cmb_sim *sim, void (*change)(cmb_circuit *circuit, void *context), void *context,
                     cmb_diags *diags);

#endif
