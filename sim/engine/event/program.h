/* The native tier: a plan's combinators, unrolled for their slots, as C. See docs/internals/event.md.
 *
 * Units that the same slot tends to wake form a group, which is one function. It reports the outputs that
 * change, and a loop that is the same for every circuit adds those to the slots and wakes other groups. */
#ifndef CMB_ENGINE_EVENT_PROGRAM_H
#define CMB_ENGINE_EVENT_PROGRAM_H

#include "engine/event/plan.h"
#include "engine/native/native.h"

typedef struct flat_unit {
    uint32_t instance;
    uint32_t trigger; /* of the changing slots that it reads, the one with the most readers */
    uint32_t first_step, step_count, first_output, output_count;
} flat_unit;

/* One signal of one unit's output. */
typedef struct flat_output {
    uint32_t targets[2];        /* slots */
    uint32_t first_wake, wakes; /* in the program's `wakes` */
} flat_output;

typedef struct group_wake {
    uint64_t mask;
    size_t word;
} group_wake;

typedef struct output_change {
    uint32_t output;
    int32_t value;
} output_change;

/* Appends the changes, and returns the end of the list. */
typedef output_change *group_function(const int32_t *slots, const int32_t *outputs, output_change *changes);

typedef struct program {
    const plan *plan;
    cmb_steps steps;
    CMB_LIST(flat_unit) units;
    CMB_LIST(uint32_t) group_ends; /* in `units` */
    CMB_LIST(flat_output) outputs;
    CMB_LIST(cmb_signal) signals; /* by output */
    CMB_LIST(group_wake) wakes;

    /* The state, while native code runs. */
    int32_t *slots, *values, *first_values;
    uint64_t *awake;
    output_change *changes;
    cmb_set set; /* scratch space */
} program;

/* program.c. NULL if it would be too long, or some unit reads the clock. */
program *cmb_program_of_plan(const plan *p);
void cmb_program_of_plan_free(program *it);
/* The slots whose sum is a value on the unit's wires. Either may be ZERO_SLOT. */
void cmb_flat_slots(const plan *p, const flat_unit *unit, cmb_value value, uint32_t slots[2]);

/* emit.c. Its `kernel` takes cmb_power(), and returns a function for each group. */
void cmb_program_put_source(cmb_text *out, const void *context);
typedef group_function *const *program_kernel(int32_t (*power)(int32_t, int32_t));

/* sprint.c. Runs at most so many ticks, and leaves the plan as they would. Returns how many: it ends before
 * a tick at which a stop condition holds, and does not start unless every output is one that it can keep. */
int64_t cmb_program_sprint(program *it, plan *p, program_kernel *kernel, int64_t ticks, bool heeds_stops);

static inline size_t count_group_words(const program *it)
{
    return it->group_ends.count / 64 + 1;
}

#endif
