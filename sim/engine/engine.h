/* What every engine offers. The whole state of a world is each unit's output in each tile; a wire's
 * value is the sum of the outputs that drive it, so it needs no state of its own. */
#ifndef CMB_ENGINE_ENGINE_H
#define CMB_ENGINE_ENGINE_H

#include <signal.h>

#include "base/diag.h"
#include "circuit/quadtree.h"
#include "circuit/world.h"

typedef struct cmb_engine_options {
    int threads;        /* 0: one a core */
    size_t memory;      /* bytes that a growing engine may use; 0: its default */
    const char *tuning; /* "name=value,..." for benchmarks and tests, or NULL. Never changes a result */
    const volatile sig_atomic_t *interrupt; /* a long run ends early once this is set; may be NULL */
} cmb_engine_options;

static inline bool cmb_engine_interrupted(const cmb_engine_options *options)
{
    return options->interrupt && *options->interrupt;
}

typedef enum cmb_outcome {
    CMB_RAN,         /* all the ticks asked for */
    CMB_STOPPED,     /* one of the circuit's stop conditions holds */
    CMB_INTERRUPTED, /* by the user */
    CMB_FAILED,      /* the diagnostics say why. The state is whole, so another engine may take over */
} cmb_outcome;

/* The lattice engine, as hashlife must know it to tell which of them is quicker. Work is counted and never
 * timed, so that choices repeat. Its unit is about a nanosecond. */
typedef struct cmb_rival {
    double chunk_tick; /* its work for one tick of a chunk in which something changes */
    double work;       /* that it has done so far */
    double stake;      /* what hashlife may spend whatever it gains */
    int64_t tick;      /* of the state with which it waits, or -1 if it has none */
} cmb_rival;

typedef struct cmb_run {
    int64_t tick;           /* the tick of the present state; the engine advances it */
    int64_t until;          /* greater than `tick` */
    int64_t horizon;        /* where the caller expects to end, if this is one slice of a longer run */
    bool ignore_stops;      /* otherwise they are tested after every tick */
    double most_work;       /* unless 0, an engine that has done this much may end early with CMB_RAN */
    double work;            /* `lattice` and `hashlife` add what they do */
    const cmb_rival *rival; /* unless NULL, hashlife fails where that would be quicker */
    /* Unless NULL, an engine that cannot end early calls this now and then, with the tick that it has
     * reached. */
    void (*report)(void *context, int64_t tick);
    void *report_context;
    uint32_t stop; /* with CMB_STOPPED, the first one in the circuit that holds */
} cmb_run;

/* One unit's outputs over an area: for each signal, a value for each tile, row by row. */
typedef struct cmb_planes {
    CMB_LIST(cmb_signal) signals; /* distinct; planes of zeros may be there or not */
    CMB_LIST(int32_t) values;
} cmb_planes;

typedef struct cmb_tile_tree cmb_tile_tree; /* see tile_tree.h */

/* A coordinate that no pattern reaches. */
#define CMB_FAR ((int64_t)3 << 61)

/* The first member of each engine's own struct. */
typedef struct cmb_engine {
    const struct cmb_engine_type *type;
    const cmb_world *world;
} cmb_engine;

/* Units, wires and the grid stay as they are while an engine lives. Signals may be added. */
typedef struct cmb_engine_type {
    const char *name;
    bool runs_unsliced; /* it heeds interruption by itself, and cutting a run into slices would slow it */
    bool is_sparse;     /* it keeps a background on a large bounded board too, if the world is uniform */

    /* Every unit starts with cmb_initial_output() of its settings at that site. An engine that cannot
     * run the world says why and returns NULL. */
    cmb_engine *(*create)(const cmb_world *world, const cmb_engine_options *options, cmb_diags *diags);
    void (*destroy)(cmb_engine *engine);
    cmb_outcome (*run)(cmb_engine *engine, cmb_run *run, cmb_diags *diags);

    void (*output)(cmb_engine *engine, cmb_site site, cmb_set *out);
    /* Any set, until the next tick computes the unit's output afresh. */
    void (*set_output)(cmb_engine *engine, cmb_site site, const cmb_set *output);

    /* cmb_world_settings() has changed, at one site or wherever a unit has a hold form. Outputs change
     * only with the next tick. */
    void (*edited)(cmb_engine *engine, cmb_site site);
    void (*held_changed)(cmb_engine *engine);

    /* Optional shortcuts. Callers go through observe.h, which manages without them. Areas lie on the grid. */
    void (*read_planes)(cmb_engine *engine, uint32_t unit, cmb_rect area, cmb_planes *planes);
    void (*write_planes)(cmb_engine *engine, uint32_t unit, cmb_rect area, const cmb_planes *planes);
    /* These may decline by returning false. */
    bool (*read_wire)(cmb_engine *engine, uint32_t wire, int64_t x, int64_t y, cmb_set *out);
    bool (*read_wire_plane)(cmb_engine *engine, uint32_t wire, cmb_signal signal, cmb_rect area,
                            int32_t *values);
    /* The number of tiles in which a local wire carries the signal. */
    bool (*count_present)(cmb_engine *engine, uint32_t wire, cmb_signal signal, uint64_t *count);

    /* For boards with a background. Outside the areas that `regions` appends, each within a chunk, every tile
     * is in one background state, which output() gives at (CMB_FAR, CMB_FAR). `set_background` replaces a
     * unit's output in all those tiles. */
    void (*regions)(cmb_engine *engine, cmb_rects *chunks);
    void (*set_background)(cmb_engine *engine, uint32_t unit, const cmb_set *output);
    /* Optional: whether it has been given more tiles than it could ever run, so that a caller can stop. */
    bool (*is_overfull)(const cmb_engine *engine);

    /* For an engine that keeps an open board as a tree, whose chunks may be too many to list. Both trees
     * that are read start empty; cells come as cmb_state_against() the background. Writing needs a new
     * engine. `hold_cells` takes a tree centred on (0, 0) in place of the world's held board, which must
     * be empty, until the next held_changed(). */
    void (*read_tree)(cmb_engine *engine, cmb_tile_tree *tiles);
    void (*write_tree)(cmb_engine *engine, const cmb_tile_tree *tiles);
    void (*read_cells)(cmb_engine *engine, bool shown_only, cmb_quadtree *cells);
    void (*hold_cells)(cmb_engine *engine, const cmb_quadtree *cells);
} cmb_engine_type;

static inline bool cmb_engine_is_overfull(const cmb_engine *engine)
{
    return engine->type->is_overfull && engine->type->is_overfull(engine);
}

extern const cmb_engine_type cmb_reference_engine;

/* Every engine, ending with NULL. */
extern const cmb_engine_type *const cmb_engine_types[];
const cmb_engine_type *cmb_engine_type_find(const char *name);
/* Creates the engine best suited to the world, other than `excluded` (which may be NULL). */
cmb_engine *cmb_engine_choose(const cmb_world *world, const cmb_engine_options *options,
                              const cmb_engine_type *excluded, cmb_diags *diags);

/* Whether `tuning` holds the setting, such as "skip=off". */
bool cmb_engine_tuned(const cmb_engine_options *options, const char *setting);
/* The options' memory, or by default half of what the machine lets this process have. */
size_t cmb_engine_memory(const cmb_engine_options *options);
/* Refuses a world in which a tile's future depends on more than its neighbours: on shared wires, or on
 * its place or the tick. */
bool cmb_engine_check_uniform(const cmb_world *world, cmb_diags *diags);
/* The work that may be risked on hashlife, if the lattice engine has `done` some and has this much `left`. It
 * is at most the latter divided by CMB_STAKE_SHARE. */
enum { CMB_STAKE_SHARE = 8 };
double cmb_stake(double left, double done);
/* The work that a tile's tables add, in long lists of conditions or in constants. It is 0 if they are small.
 */
typedef struct cmb_table_work {
    double evaluation; /* to that of evaluating one tile */
    double kernel;     /* to the lattice engine's for making its kernel */
    double chunk_tick; /* and for one tick of a chunk */
} cmb_table_work;

cmb_table_work cmb_table_work_of(const cmb_circuit *circuit);
/* The work of copying so many tiles from one engine to another. */
double cmb_copying_work(const cmb_world *world, double tiles);
/* For engines that keep every unit of every tile: refuses oversized worlds. Open ones go to open_flat.h. */
bool cmb_engine_check_flat(const cmb_engine_type *type, const cmb_world *world, cmb_diags *diags);

#endif
