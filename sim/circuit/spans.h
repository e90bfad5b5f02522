/* Sets of signals without values, each stored once, and their unions, each worked out once. */
#ifndef CMB_CIRCUIT_SPANS_H
#define CMB_CIRCUIT_SPANS_H

#include "circuit/signal.h"

/* Sorted by signal number. */
typedef struct cmb_signal_span {
    const cmb_signal *items;
    size_t count;
    uint32_t number; /* its place in its cmb_spans */
} cmb_signal_span;

/* All zeros is empty. Equal spans share an address. */
typedef struct cmb_spans {
    CMB_LIST(const cmb_signal_span *) all, unions;
    cmb_index index, union_index;
    size_t held, merged; /* signals stored, and signals gone through for unions */
    cmb_arena arena;
} cmb_spans;

const cmb_signal_span *cmb_spans_intern(cmb_spans *spans, const cmb_signal *sorted, size_t count);
/* Both must be from `spans`. */
const cmb_signal_span *cmb_spans_union(cmb_spans *spans, const cmb_signal_span *a, const cmb_signal_span *b);
/* Leaves it all zeros. */
void cmb_spans_free(cmb_spans *spans);

/* The signal's position in the span, or CMB_NONE. */
uint32_t cmb_signal_span_find(const cmb_signal_span *span, cmb_signal signal);

#endif
