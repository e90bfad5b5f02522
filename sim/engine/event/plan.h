/* The event engine's compiled world; see docs/internals/event.md.
 *
 * Every signal that can reach a net has a slot, which holds the sum of the outputs that drive it. A tick
 * first evaluates the units that are awake, against the old slots, and then adds what changed in their
 * outputs to the slots and wakes the readers. A unit runs in one of three ways:
 *
 *   lane    one operation on named signals, in a block with others of its kind (lanes.c)
 *   wide    other lowered forms, step by step, with vector loops for the wildcards (wide.c)
 *   plain   everything else, through cmb_evaluate(); also any unit that an edit has outgrown (plain.c) */
#ifndef CMB_ENGINE_EVENT_PLAN_H
#define CMB_ENGINE_EVENT_PLAN_H

#include "circuit/evaluate.h"
#include "engine/event/layout.h"
#include "engine/event/wake.h"

/* Absent signals are read from the first slot, and writes that go nowhere land in the second. */
enum { ZERO_SLOT, SINK_SLOT, FIRST_NET_SLOT = VECTOR_PADDING };

/* One copy of a wire. Net 0 stands for every unconnected port. */
typedef struct net {
    const layout *signals;
    uint32_t first_slot;
    uint32_t readers;            /* the audience of the units that read all of it */
    area live;                   /* the other chunks are all 0 */
    uint64_t written;            /* chunks that may have become all 0 */
    uint64_t pinned;             /* chunks that lanes write, which always count as live */
    uint64_t watched;            /* chunks with a slot that has readers of its own */
    struct chunk_ranges *ranges; /* NULL until a value is looked up on it */
} net;

/* The least and the greatest value other than 0 in each chunk that is `measured` and has not `changed`. */
typedef struct chunk_ranges {
    int32_t lows[64], highs[64];
    uint64_t measured, changed;
} chunk_ranges;

typedef enum method { AS_PLAIN, AS_LANE, AS_WIDE } method;

/* One unit in one tile. They are numbered unit by unit, so that the copies of a unit lie side by side. */
typedef struct instance {
    const cmb_settings *settings;
    uint32_t in[2], out[2]; /* nets */
    uint32_t bit;           /* in the wake set */
    method method;
    union {
        cmb_signal lane_signal;
        struct wide_unit *wide;
        struct plain_unit *plain;
    };
} instance;

/* Changes that the tick has yet to put on the nets. */
typedef struct slot_change {
    uint32_t net, position;
    int32_t delta;
} slot_change;

typedef struct block_change {
    lane_block *block;
    uint64_t lanes;
} block_change;

typedef struct wide_change {
    const struct wide_unit *unit;
    const int32_t *deltas;
    uint64_t chunks;
} wide_change;

/* One stop condition on one slot. */
typedef struct probe {
    uint32_t stop, slot;
} probe;

/* An array as long as the longest layout, all 0 outside `used`. */
typedef struct scratch {
    int32_t *values;
    area used;
} scratch;

/* The wake set's bits, in order. Nothing in the circuit reads a display, and probes are not units. */
typedef enum region { COMBINATORS, DISPLAYS, PROBES, REGION_COUNT } region;

typedef struct plan {
    const cmb_world *world;
    const vector_loops *loops;
    cmb_nets numbering;
    layout_cache layouts;
    net *nets;
    instance *instances;
    size_t instance_count, tile_count;

    int32_t *slots;
    uint32_t *slot_readers; /* audiences */
    size_t slot_count;

    wake_set wake;
    size_t first_flag[REGION_COUNT + 1];
    lane_block **blocks;   /* by word; NULL if it has no lanes */
    uint32_t *instance_at; /* by bit */
    CMB_LIST(probe) probes;
    CMB_LIST(struct plain_unit *) restless; /* units that run in every tick, and some that have ceased to */

    CMB_LIST(slot_change) slot_changes;
    CMB_LIST(block_change) block_changes;
    CMB_LIST(wide_change) wide_changes;
    int32_t *wide_deltas;
    size_t wide_deltas_used, wide_size, longest_layout;

    int64_t tick;
    bool overflowed;            /* some output holds a signal that its net has no slot for */
    uint64_t work, evaluations; /* of late: about a nanosecond each, and the units that woke */
    int64_t debt;               /* work spent on demoted units, which compiling again would end */

    scratch views[CMB_BOTH_WIRES + 1], result;
    scratch *temporaries; /* for the steps of one wide unit */
    size_t temporary_count;
    int32_t *given; /* an output that is being set */
    cmb_evaluator evaluator;
    cmb_set inputs[2], next;
    uint32_t input_nets[2]; /* what `inputs` hold, until the next commit */
    cmb_arena arena;
} plan;

/* compile.c. Every output starts empty and every unit awake. NULL if it is past CMB_LIMIT_EVENT_SLOTS. */
plan *cmb_plan_new(const cmb_world *world, const cmb_reach *reach, const vector_loops *loops);
void cmb_plan_free(plan *p);
/* Finds the slots whose sum is the operand, and subscribes the unit to them. The first is ZERO_SLOT only
 * if both are. */
void cmb_plan_link_operand(plan *p, const instance *it, cmb_value operand, uint32_t slots[2]);

/* tick.c */
void cmb_plan_evaluate(plan *p, region which);
void cmb_plan_commit(plan *p);
/* The first stop condition that holds, or CMB_NONE. */
uint32_t cmb_plan_find_stop(plan *p);

/* outputs.c */
void cmb_plan_output(const plan *p, const instance *it, cmb_set *out);
/* False, with nothing done, if the unit's method cannot hold that output. */
bool cmb_plan_try_output(plan *p, const instance *it, const cmb_set *output);
/* Makes it a plain unit, with that output. */
void cmb_plan_demote(plan *p, instance *it, const cmb_set *output);
/* Does the one or the other, and wakes the unit. */
void cmb_plan_put_output(plan *p, instance *it, const cmb_set *output);

/* Each method offers the same: whether it can run some settings, linking, evaluating, and access to the
 * output. Its `retune` and `set_output` return false, having done nothing, if the change does not fit.
 * `set_output` leaves changes to commit. */

/* lanes.c. Lanes of one kind can share a block, and sorting by kind and then style keeps columns uniform. */
enum { LANE_KINDS = COMPARES * CMB_OP_INVALID + CMB_CMP_INVALID, LANE_STYLES = 27 };
bool cmb_lane_classify(const plan *p, const instance *it, uint32_t *kind, uint32_t *style);
void cmb_lane_link(plan *p, instance *it);
void cmb_lanes_finish(plan *p, lane_block *block);
void cmb_lanes_evaluate(plan *p, lane_block *block, uint64_t lanes);
void cmb_lanes_commit(plan *p, block_change change);
bool cmb_lane_retune(plan *p, const instance *it, const cmb_lowered *form);
void cmb_lane_output(const plan *p, const instance *it, cmb_set *out);
bool cmb_lane_set_output(plan *p, const instance *it, const cmb_set *output);

/* wide_link.c and wide.c */
bool cmb_wide_can_run(const cmb_lowered *form);
void cmb_wide_link(plan *p, instance *it);
void cmb_wide_evaluate(plan *p, const instance *it);
void cmb_wide_commit(plan *p, wide_change change);
bool cmb_wide_retune(const instance *it, const cmb_lowered *form);
void cmb_wide_output(const instance *it, cmb_set *out);
bool cmb_wide_set_output(plan *p, const instance *it, const cmb_set *output);

/* select.c. The output of a selector that picks one signal by its index, without sorting them all. */
void cmb_event_select_one(const cmb_signals *signals, const cmb_selector *selector, cmb_set *input,
                          cmb_set *out);

/* plain.c */
typedef struct plain_unit {
    cmb_set output;
    uint64_t random_key;
    uint32_t instance;
    cmb_signal lost; /* the latest signal that found no slot, if any */
    bool restless;
    const instance *former; /* what a demoted unit was, whose subscriptions it is left with; else NULL */
} plain_unit;

void cmb_plain_link(plan *p, instance *it);
/* These take over, and give back, a unit whose output is empty. */
void cmb_plain_demote(plan *p, instance *it);
void cmb_plain_promote(plan *p, instance *it);
void cmb_plain_retune(plan *p, const instance *it);
void cmb_plain_evaluate(plan *p, const instance *it);
void cmb_plain_set_output(plan *p, const instance *it, const cmb_set *output);
void cmb_plan_read_net(plan *p, net *from, cmb_set *out);

/* Zeroed, and aligned so that no vector straddles two cache lines. */
static inline void *plan_alloc_vectors(plan *p, size_t count, size_t size)
{
    enum { ALIGNMENT = VECTOR_PADDING * sizeof(int32_t) };
    char *block = cmb_arena_alloc(&p->arena, count * size + ALIGNMENT, 1);

    return block + -(uintptr_t)block % ALIGNMENT;
}

static inline cmb_site plan_site(const plan *p, const instance *it)
{
    size_t number = (size_t)(it - p->instances);
    int64_t tile = (int64_t)(number % p->tile_count);

    return (cmb_site){(uint32_t)(number / p->tile_count), tile % p->world->grid.width,
                      tile / p->world->grid.width};
}

static inline uint32_t plan_net_at(const plan *p, cmb_port port, int64_t x, int64_t y)
{
    return port.wire == CMB_NONE ? 0 : (uint32_t)cmb_nets_at(&p->numbering, port, x, y) + 1;
}

static inline uint32_t net_slot(const net *on, cmb_signal signal)
{
    uint32_t position = cmb_signal_span_find(on->signals, signal);

    return position == CMB_NONE ? ZERO_SLOT : on->first_slot + position;
}

static inline uint64_t net_chunk(const net *on, uint32_t position)
{
    return (uint64_t)1 << (position >> on->live.shift);
}

/* Only nets with padding need the vector loop, since those of one chunk are pinned. */
static inline area net_live_area(const plan *p, net *it)
{
    uint64_t unsure = it->written & ~it->pinned;

    if (unsure) {
        it->live.chunks &= ~unsure;
        it->live.chunks |= p->loops->occupied(p->slots + it->first_slot, area_part(it->live, unsure));
        it->written = 0;
        if (it->ranges)
            it->ranges->changed |= unsure;
    }
    return it->live;
}

static inline bool probe_holds(const plan *p, const int32_t *slots, probe it)
{
    const cmb_stop *stop = &p->world->circuit->stops.items[it.stop];

    return cmb_compare(stop->comparator, slots[it.slot], stop->constant);
}

static inline int32_t difference(int32_t a, int32_t b)
{
    return cmb_op_apply(CMB_OP_SUB, a, b);
}

#endif
