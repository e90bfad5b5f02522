/* A unit that is more than a lane: its steps run one by one, with vector loops for those that are per signal.
 */
#ifndef CMB_ENGINE_EVENT_WIDE_H
#define CMB_ENGINE_EVENT_WIDE_H

#include "engine/event/plan.h"

/* An array over the domain that is 0 outside `chunks`. */
typedef struct view {
    const int32_t *values;
    uint64_t chunks;
} view;

typedef struct wide_step {
    cmb_step is;
    const int32_t *terms[3][2]; /* each of its values that is one number is the sum of these two; the others
                                   count as 1 */
    struct wide_step
        *settles;     /* an `or` that holds if this test does, so that the steps between are spared */
    view signals;     /* its result, if that is per signal; it lasts for one evaluation */
    int32_t number;   /* else its result; or what it is emitting by name */
    bool joins_tests; /* it is the `or` of two tests */
    union {
        uint32_t excepted;     /* where a comparison's `signal` lies in the domain, or CMB_NONE */
        uint32_t positions[2]; /* where a named output lies in the output nets, or CMB_NONE */
    };
} wide_step;

/* Its wildcards range over a domain: the signals that can be on the wires that they read. Its output is
 * the sum of an array over the domain and the named outputs. */
typedef struct wide_unit {
    const layout *domain;
    area whole;
    uint32_t in[2], out[2]; /* the nets that wildcards read and write; 0 for the others */
    const mapping *in_mappings[2], *out_mappings[2];
    int32_t *output; /* NULL without a wildcard output */
    uint64_t live;   /* the other chunks of `output` are all 0 */
    CMB_LIST(wide_step) steps;
} wide_unit;

/* Makes `next` the wildcard part of the output. It is 0 outside `chunks`. */
void cmb_wide_update(plan *p, wide_unit *unit, const int32_t *next, uint64_t chunks);
void cmb_wide_update_named(plan *p, const instance *it, wide_step *step, int32_t value);

static inline bool emits_by_name(const wide_step *step)
{
    return step->is.primitive == CMB_STEP_EMIT && step->is.signal != CMB_SIGNAL_EACH;
}

#endif
