/* What one unit does in one tick. This is the game's semantics in code; see docs/semantics.md. */
#ifndef CMB_CIRCUIT_EVALUATE_H
#define CMB_CIRCUIT_EVALUATE_H

#include "circuit/circuit.h"

enum { CMB_TICKS_A_DAY = 25200 };

typedef struct cmb_inputs {
    const cmb_set *wires[2]; /* an unconnected one is the empty set, not NULL */
    bool connected;          /* unwired lamps and panels ignore their conditions */
    int64_t tick;            /* for `time` and `random` selectors */
    uint64_t random_key;     /* see cmb_world_random_key() */
} cmb_inputs;

/* Scratch space, so that evaluation stops allocating once warm. Zero it and set `signals`. */
typedef struct cmb_evaluator {
    const cmb_signals *signals;
    cmb_set part;
    CMB_LIST(bool) verdicts, passes;
    CMB_LIST(struct cmb_reading) readings;
} cmb_evaluator;

void cmb_evaluator_free(cmb_evaluator *evaluator);

/* Replaces `out` with the unit's output for the next tick. */
void cmb_evaluate(cmb_evaluator *evaluator, const cmb_settings *settings, const cmb_inputs *inputs,
                  cmb_set *out);
/* Its output before any tick has run. */
void cmb_initial_output(const cmb_settings *settings, bool connected, cmb_set *out);

/* The selector's part of cmb_evaluate(). `input` is the sum of both wires, and gets reordered. */
void cmb_evaluate_selector(const cmb_signals *signals, const cmb_selector *selector, cmb_set *input,
                           const cmb_inputs *inputs, cmb_set *out);

/* The machines' parts of cmb_evaluate() and cmb_initial_output(), which add to `out`. */
void cmb_evaluate_machine(cmb_evaluator *evaluator, const cmb_machine *machine, const cmb_inputs *inputs,
                          cmb_set *out);
void cmb_machine_initial_state(const cmb_machine *machine, bool connected, cmb_set *out);
/* Whether the condition of a lamp, a panel or a machine is met. */
bool cmb_enables(cmb_evaluator *evaluator, const cmb_condition *condition, const cmb_inputs *inputs);

/* The colour that a lamp's wires give it as 0xRRGGBB, or CMB_NONE. It follows them without a tick's lag. */
uint32_t cmb_lamp_color(const cmb_circuit *circuit, const cmb_lamp *lamp, const cmb_inputs *inputs);

/* A `random` selector takes this modulo the number of its inputs. */
static inline uint64_t cmb_random_draw(uint64_t key, int64_t tick, int32_t interval)
{
    return cmb_hash_mix(key ^ cmb_hash_mix((uint64_t)(tick / CMB_MAX(interval, 1))));
}

static inline int32_t cmb_inputs_get(const cmb_inputs *inputs, cmb_wire_mask wires, cmb_signal signal)
{
    return cmb_add(wires & CMB_FIRST_WIRE ? cmb_set_get(inputs->wires[0], signal) : 0,
                   wires & CMB_SECOND_WIRE ? cmb_set_get(inputs->wires[1], signal) : 0);
}

#endif
