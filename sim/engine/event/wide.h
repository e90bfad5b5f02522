/* An arithmetic or decider combinator that is more than a lane. */
#ifndef CMB_ENGINE_EVENT_WIDE_H
#define CMB_ENGINE_EVENT_WIDE_H

#include "engine/event/plan.h"

typedef struct wide_operand {
    uint32_t slots[2]; /* of a named signal */
    uint32_t position; /* of that signal in the domain, or CMB_NONE */
} wide_operand;

/* An output of the settings. Only one with a named signal uses it. */
typedef struct wide_output {
    cmb_signal signal;
    int32_t value;
    uint32_t copied[2];    /* slots */
    uint32_t positions[2]; /* in the output nets, or CMB_NONE */
} wide_output;

/* Its wildcards range over a domain: the signals that can be on the wires that they read. Its output is
 * the sum of an array over the domain and the named outputs. */
typedef struct wide_unit {
    const layout *domain;
    area whole;
    uint32_t in[2], out[2]; /* the nets that wildcards read and write; 0 for the others */
    const mapping *in_mappings[2], *out_mappings[2];
    int32_t *output; /* NULL without a wildcard output */
    uint64_t live;   /* the other chunks of `output` are all 0 */
    bool uses_each;
    wide_operand *operands;        /* left and right, for each condition in turn */
    CMB_LIST(wide_output) outputs; /* else-outputs come last */
} wide_unit;

/* Makes `next` the wildcard part of the output. It is 0 outside `chunks`. */
void cmb_wide_update(plan *p, wide_unit *unit, const int32_t *next, uint64_t chunks);
void cmb_wide_update_named(plan *p, const instance *it, wide_output *output, int32_t value);

static inline const cmb_decider_output *decider_output(const cmb_decider *unit, size_t number)
{
    return number < unit->outputs.count ? &unit->outputs.items[number]
                                        : &unit->else_outputs.items[number - unit->outputs.count];
}

#endif
