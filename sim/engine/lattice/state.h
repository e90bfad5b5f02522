/* The lattice engine's state, shared by its parts. docs/internals/lattice.md says how they fit together. */
#ifndef CMB_LATTICE_STATE_H
#define CMB_LATTICE_STATE_H

#include "circuit/evaluate.h"
#include "engine/lattice/board/access.h"
#include "engine/lattice/board/patches.h"
#include "engine/lattice/crew.h"
#include "engine/lattice/edits.h"
#include "engine/lattice/schedule.h"

/* Space for working out outputs, kept so that reading one stops allocating once warm. */
typedef struct cmb_output_scratch {
    cmb_evaluator evaluator;
    cmb_planes inputs[2], part, given;
    cmb_set wires[2], output;
    int32_t values[CMB_BLOCK * CMB_BLOCK];
    uint16_t twins[1024]; /* tiles, by a hash of their inputs */

    cmb_planes last; /* the outputs that were last worked out, without patches */
    uint32_t last_unit;
    cmb_rect last_part;
    int64_t last_age;
} cmb_output_scratch;

typedef enum cmb_routine_kind {
    CMB_ROUTINE_TICK,
    CMB_ROUTINE_CORE,   /* a generation of the core alone */
    CMB_ROUTINE_DERIVE, /* the other wires from the core */
    CMB_ROUTINE_KINDS
} cmb_routine_kind;

/* See core.c. */
typedef struct cmb_core {
    cmb_wire_roles roles;
    bool refused; /* with the present layout and settings, its routine would not be quicker */
    bool entered;
    bool stale;       /* the derived wires' planes mean nothing */
    int failed_tries; /* at successive ticks */
    bool phase_is_known;
    int phase;                  /* the age, within a generation, at which it was last entered */
    int64_t next_try, patience; /* an age, and the ticks to wait after the next failure */
} cmb_core;

typedef struct cmb_lattice {
    cmb_engine base;
    cmb_engine_options options;
    cmb_vectors vectors;
    bool skips, minimises_at_once;
    bool *feeds_back;      /* by wire: it is shared, and a unit that drives a wire reads it */
    bool has_shared_stops; /* a stop condition tests a shared wire */
    bool has_shared_reads; /* some wire `feeds_back` */

    cmb_store store;
    cmb_totals totals[2]; /* by epoch */
    cmb_patches patches;
    cmb_edits edits;
    bool held[2];        /* by epoch */
    bool fresh;          /* no tick has run, so outputs are the initial ones */
    int64_t tick_before; /* that of CMB_BEFORE */
    int64_t age;         /* ticks that this engine has run */
    int64_t tidy_at;     /* the age at which to drop what edits have left behind, or INT64_MAX */
    int64_t tidy_delay;
    bool may_narrow; /* something from outside has widened a wire */

    cmb_routine *routines[CMB_ROUTINE_KINDS]; /* NULL when the layout or the settings have outdated them */
    cmb_native natives[CMB_ROUTINE_KINDS];
    cmb_core core;
    int last_ticks;       /* of the last step */
    bool has_few_changes; /* so its steps have the short stride */
    bool restless;        /* the background may change, or the last step says nothing about the next */
    bool stops_unchecked; /* a stop condition may hold where nothing is changing */
    int single_steps;     /* to take before the next stride, so as to find the tick at which a flag rose */
    CMB_LIST(int32_t) last_totals;          /* for each of the routine's reads, as the last step saw it */
    size_t blocks_computed, blocks_changed; /* by the last step */
    long strips_computed;                   /* likewise */
    size_t most_block_bytes;
    uint64_t compilations, block_ticks, core_ticks;
    double heat; /* the ticks times blocks that were run outside the core since the last compilation */
    double block_tick_work; /* see cmb_lattice_costs */
    double compiling_debt;  /* the cost of compiling less that of running, in instructions times blocks */

    cmb_tasks tasks;
    CMB_LIST(const cmb_total *) totals_read;
    cmb_crew *crew;      /* NULL until a step is worth sharing */
    cmb_window *windows; /* one a thread */
    cmb_output_scratch scratch;
} cmb_lattice;

/* step.c */
typedef struct cmb_step_request {
    const cmb_routine *routine;
    int64_t tick;
    int passes;
    bool heeds_stops;
    bool only_looks; /* the step is not taken, whatever it finds */
} cmb_step_request;

typedef struct cmb_step_result {
    bool taken;
    bool escaped; /* so the step was not taken. Nor is one of several ticks that meets a stop condition */
    bool too_big; /* the board would outgrow its memory, so the step was not taken */
    bool changes; /* some tile */
    bool idle;    /* there was nothing to compute */
    uint32_t stop;
    double work; /* see cmb_rival */
} cmb_step_result;

cmb_step_result cmb_lattice_step(cmb_lattice *lattice, cmb_step_request request);
/* Runs a probe over the tiles that the next tick would compute, and widens the layout for what it finds. */
void cmb_lattice_probe(cmb_lattice *lattice, const cmb_routine *probe, int64_t tick);

/* border.c */
bool cmb_lattice_border_needs_waking(cmb_lattice *lattice, const cmb_routine *routine);

/* run.c */
cmb_outcome cmb_lattice_run(cmb_engine *engine, cmb_run *run, cmb_diags *diags);
/* Puts the initial outputs on the wires. */
bool cmb_lattice_start(cmb_lattice *lattice, cmb_diags *diags);

/* core.c */
void cmb_core_init(cmb_core *core, const cmb_circuit *circuit);
/* Enters the core if that pays for so many ticks and is exact. Returns whether to try again after one tick.
 */
bool cmb_core_try(cmb_lattice *lattice, int64_t ticks);
/* False at the ticks of a generation at which the core is known not to be enough. */
bool cmb_core_is_in_phase(const cmb_lattice *lattice);
/* With `failed`, it is not tried again soon. */
void cmb_core_leave(cmb_lattice *lattice, bool failed);

/* In ticks. A step of one tick would leave the tick before at hand, which the core does not have whole. */
static inline int cmb_core_shortest_step(const cmb_lattice *lattice)
{
    return CMB_MAX(lattice->base.world->circuit->cell.period, 2);
}

/* routines.c */
/* Whether the routine for ticks has run, or is about to, for as long as minimising one of that kind takes. */
bool cmb_lattice_is_hot(const cmb_lattice *lattice, cmb_routine_kind kind, double coming_block_ticks);
/* Sees to it that there is such a routine, if it takes few enough gates. */
bool cmb_lattice_compile(cmb_lattice *lattice, cmb_routine_kind kind, bool minimised, cmb_diags *diags);
/* After a step of that routine has escaped. */
bool cmb_lattice_widen(cmb_lattice *lattice, cmb_routine_kind kind, int64_t tick, cmb_diags *diags);
void cmb_lattice_fit_totals(cmb_lattice *lattice);
void cmb_lattice_drop_routines(cmb_lattice *lattice);
void cmb_lattice_change_layout(cmb_lattice *lattice, const cmb_channel *changes, size_t count);

/* tidy.c */
/* Notes an edit, after which the layout may hold more than the circuit needs. */
void cmb_lattice_note_edit(cmb_lattice *lattice);
void cmb_lattice_tidy(cmb_lattice *lattice);

/* outputs.c */
void cmb_lattice_write(cmb_lattice *lattice, cmb_channel_key key, cmb_rect area, const int32_t *values);
void cmb_lattice_output(cmb_engine *engine, cmb_site site, cmb_set *out);
void cmb_lattice_set_output(cmb_engine *engine, cmb_site site, const cmb_set *output);
void cmb_lattice_read_planes(cmb_engine *engine, uint32_t unit, cmb_rect area, cmb_planes *planes);
void cmb_lattice_write_planes(cmb_engine *engine, uint32_t unit, cmb_rect area, const cmb_planes *planes);
bool cmb_lattice_read_wire(cmb_engine *engine, uint32_t wire, int64_t x, int64_t y, cmb_set *out);
bool cmb_lattice_read_wire_plane(cmb_engine *engine, uint32_t wire, cmb_signal signal, cmb_rect area,
                                 int32_t *values);
void cmb_output_scratch_free(cmb_output_scratch *scratch);

/* open.c */
void cmb_lattice_regions(cmb_engine *engine, cmb_rects *chunks);
void cmb_lattice_set_background(cmb_engine *engine, uint32_t unit, const cmb_set *output);

static inline const cmb_layout *cmb_lattice_layout(const cmb_lattice *lattice)
{
    return &lattice->store.layouts[CMB_NOW];
}

static inline cmb_scope cmb_lattice_scope(const cmb_lattice *lattice, uint32_t wire)
{
    return lattice->base.world->circuit->wires.items[wire].scope;
}

/* NULL if the signal is on no copy of the shared wire. */
static inline const cmb_total *cmb_lattice_total(cmb_lattice *lattice, cmb_epoch epoch, uint32_t wire,
                                                 cmb_signal signal)
{
    const cmb_channel *shares =
        cmb_layout_find(&lattice->store.layouts[epoch], (cmb_channel_key){CMB_CHANNEL_WIRE, wire, signal});

    return shares ? cmb_totals_get(&lattice->totals[epoch], &lattice->store, epoch, shares,
                                   cmb_lattice_scope(lattice, wire))
                  : NULL;
}

#endif
