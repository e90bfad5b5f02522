#include "circuit/spans.h"

const cmb_signal_span *cmb_spans_intern(cmb_spans *spans, const cmb_signal *sorted, size_t count)
{
    uint32_t number = cmb_index_add(&spans->index, count ? (const void *)sorted : "", count * sizeof *sorted);

    if (number == spans->all.count) {
        cmb_signal_span copy = {cmb_arena_copy(&spans->arena, sorted, count, sizeof *sorted), count, number};

        CMB_PUSH(spans->all, cmb_arena_copy(&spans->arena, &copy, 1, sizeof copy));
        spans->held += count;
    }
    return spans->all.items[number];
}

static const cmb_signal_span *merge(cmb_spans *spans, const cmb_signal_span *a, const cmb_signal_span *b)
{
    cmb_signal *signals = cmb_alloc(a->count + b->count, sizeof *signals);
    size_t count = 0;

    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        cmb_signal first = i < a->count ? a->items[i] : UINT32_MAX;
        cmb_signal second = j < b->count ? b->items[j] : UINT32_MAX;

        signals[count++] = CMB_MIN(first, second);
        i += first <= second;
        j += second <= first;
    }
    const cmb_signal_span *joined = cmb_spans_intern(spans, signals, count);

    free(signals);
    spans->merged += a->count + b->count;
    return joined;
}

/* A bus repeats the same few unions thousands of times. */
const cmb_signal_span *cmb_spans_union(cmb_spans *spans, const cmb_signal_span *a, const cmb_signal_span *b)
{
    uint32_t key[] = {CMB_MIN(a->number, b->number), CMB_MAX(a->number, b->number)};

    if (a == b || a->count == 0 || b->count == 0)
        return a->count ? a : b;
    uint32_t number = cmb_index_add(&spans->union_index, key, sizeof key);

    if (number == spans->unions.count)
        CMB_PUSH(spans->unions, merge(spans, a, b));
    return spans->unions.items[number];
}

void cmb_spans_free(cmb_spans *spans)
{
    free(spans->all.items);
    free(spans->unions.items);
    cmb_index_free(&spans->index);
    cmb_index_free(&spans->union_index);
    cmb_arena_free(&spans->arena);
    *spans = (cmb_spans){0};
}

uint32_t cmb_signal_span_find(const cmb_signal_span *span, cmb_signal signal)
{
    size_t at = CMB_SIGNAL_POSITION(span, signal);

    return at < span->count && span->items[at] == signal ? (uint32_t)at : CMB_NONE;
}
