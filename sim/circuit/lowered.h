/* The lowered form: what a unit does, as a short list of primitive steps. See docs/internals/units.md.
 *
 * lower.c makes it when settings are interned. Whatever compiles or analyses a unit reads this form, and so
 * knows nothing of kinds, eras, condition lists, else-outputs or illegal settings.
 *
 * A value is either one number, or "per signal": a number for each signal on the unit's input wires. A step
 * gives 0 wherever its guard is 0. It visits the signals for which a per-signal guard is not 0, or, if its
 * guard is one number, those for which one of its per-signal operands is not 0. */
#ifndef CMB_CIRCUIT_LOWERED_H
#define CMB_CIRCUIT_LOWERED_H

#include "circuit/operation.h"
#include "circuit/set.h"

/* Which of a unit's two input wires to read. A red wire is always the first and a green the second. */
typedef uint32_t cmb_wire_mask;
enum { CMB_FIRST_WIRE = 1, CMB_SECOND_WIRE = 2, CMB_BOTH_WIRES = 3 };

#define CMB_SPAN(type)     \
    struct {               \
        type const *items; \
        size_t count;      \
    }

typedef enum cmb_origin {
    CMB_FROM_CONSTANT, /* `number` */
    CMB_FROM_WIRES,    /* the count of `signal` on `wires`; per signal if that is `each` */
    CMB_FROM_STEP,     /* the result of an earlier `step` */
    CMB_FROM_FACT,     /* the cmb_fact `number` of each signal; needs a per-signal guard */
    CMB_FROM_TICK,
    CMB_FROM_TICK_OF_DAY,
    CMB_FROM_CALLER, /* an unknown, which a compiler has put in place of an adjustable constant */
} cmb_origin;

typedef enum cmb_fact {
    CMB_FACT_SIGNAL,    /* the cmb_signal itself */
    CMB_FACT_PROTOTYPE, /* the same in normal quality */
    CMB_FACT_QUALITY,
    CMB_FACT_TYPE_BIT, /* 1 << its cmb_signal_type */
    CMB_FACT_STACK_SIZE,
    CMB_FACT_ROCKET_CAPACITY,
} cmb_fact;

/* All zeros is the constant 0. Neither this nor a step has padding, so both can be compared as bytes. */
typedef struct cmb_value {
    uint8_t origin;
    uint8_t wires; /* a per-signal value is 0 for the signals that are on none of these */
    bool per_signal;
    bool adjustable; /* a constant of the settings, which a change may leave in the same step */
    union {
        int32_t number;
        cmb_signal signal;
        uint32_t step;
    };
} cmb_value;

/* Tests give 1 or 0. */
typedef enum cmb_primitive {
    CMB_STEP_CALCULATE, /* a `op` b */
    CMB_STEP_COMPARE,   /* tests a `comparator` b; it fails for `signal` */
    CMB_STEP_DRAW,      /* a random number below a, which changes every b ticks; b is a constant */
    CMB_STEP_EMIT,      /* adds a to the output, as `signal`, or for `each` as the signal visited */
    /* The rest look at all the signals at once, and unrolling replaces them. */
    CMB_STEP_ANY,   /* tests whether some count of a, other than 0 and that of `signal`, compares so with b */
    CMB_STEP_SUM,   /* of a, as one number */
    CMB_STEP_FIRST, /* tests whether the signal is the first visited, in the game's order */
    CMB_STEP_BEST,  /* tests that no higher (`comparator` >) or lower (<) quality of it is visited */
    CMB_STEP_RANK, /* its place from 0 when sorted by falling a (>) and the game's order, or in reverse (<) */
    CMB_STEP_TRANSFER, /* emits a in another quality: the constant b, or that of the signal for which b holds
                        */
} cmb_primitive;

typedef struct cmb_step {
    uint8_t primitive;
    union {
        uint8_t op, comparator;
    };
    uint8_t wires; /* as in the value that it gives */
    bool per_signal;
    cmb_signal signal;
    union {
        struct {
            cmb_value a, b, guard;
        };
        cmb_value values[3];
    };
} cmb_step;

typedef CMB_LIST(cmb_step) cmb_steps;

typedef struct cmb_lowered {
    CMB_SPAN(cmb_step) steps;
    bool needs_wire; /* without an input wire the unit keeps its cmb_initial_output(), whatever the steps say
                      */

    /* These follow from the steps. No guard is judged, and a source counts even while it is switched off. */
    CMB_SPAN(cmb_signal) named;   /* what it may emit by name; in no order, and may repeat */
    cmb_wire_mask passes;         /* the input wires whose signals it may emit, perhaps in another quality */
    cmb_wire_mask scans;          /* the input wires of which it reads every signal */
    uint32_t primitives, origins; /* a bit for each that it uses */
} cmb_lowered;

#define CMB_ZERO ((cmb_value){0})
#define CMB_ALWAYS cmb_fixed_value(1)

static inline cmb_value cmb_fixed_value(int32_t number)
{
    return (cmb_value){.number = number};
}

static inline bool cmb_value_is(cmb_value value, int32_t number)
{
    return value.origin == CMB_FROM_CONSTANT && value.number == number;
}

static inline bool cmb_step_emits(const cmb_step *step)
{
    return step->primitive == CMB_STEP_EMIT || step->primitive == CMB_STEP_TRANSFER;
}

/* Settings whose steps have the same shapes differ only in their constants. */
static inline cmb_step cmb_step_shape(cmb_step step)
{
    for (size_t i = 0; i < CMB_COUNT(step.values); i++)
        step.values[i].number = step.values[i].adjustable ? 0 : step.values[i].number;
    return step;
}

static inline bool cmb_lowered_uses(const cmb_lowered *form, cmb_primitive primitive)
{
    return form->primitives >> primitive & 1;
}

/* Whether the output can change while the inputs do not. */
static inline bool cmb_lowered_is_timed(const cmb_lowered *form)
{
    return cmb_lowered_uses(form, CMB_STEP_DRAW) ||
           form->origins & (1u << CMB_FROM_TICK | 1u << CMB_FROM_TICK_OF_DAY);
}

/* One use of a unit's input. */
typedef struct cmb_read {
    cmb_signal signal; /* `each` stands for all */
    cmb_wire_mask wires;
    bool sign_only; /* it is only compared with 0 */
} cmb_read;

typedef CMB_LIST(cmb_read) cmb_reads;

/* Replaces `reads` with all that can affect one signal of the output, or for `each` with all reads. What is
 * emitted comes before what is tested. Returns false if the signal cannot be in the output. */
bool cmb_lowered_reads(const cmb_lowered *form, cmb_signal output, cmb_reads *reads);

#endif
