/* What a timing table holds, for the files that show one. */
#ifndef CMB_VIEW_TIMING_ROWS_H
#define CMB_VIEW_TIMING_ROWS_H

#include "view/waveforms.h"

typedef struct cmb_timing_row {
    int64_t first_tick, last_tick;
    CMB_LIST(int32_t) values; /* by curve; later curves were 0 */
} cmb_timing_row;

struct cmb_timing_table {
    cmb_trace trace;               /* first, so that a sample finds the rest */
    CMB_LIST(cmb_timing_row) rows; /* a ring, once it has `most` */
    size_t most, added;
    int64_t origin, steady_from; /* since that tick, generations have been counted from this one */
};

/* Counts from the oldest that is kept. */
static inline const cmb_timing_row *cmb_timing_row_at(const cmb_timing_table *table, size_t number)
{
    return &table->rows.items[(table->added - table->rows.count + number) % table->most];
}

static inline int32_t cmb_timing_value(const cmb_timing_row *row, uint32_t curve)
{
    return curve < row->values.count ? row->values.items[curve] : 0;
}

/* Appends "count@2,1:B". */
void cmb_timing_put_name(cmb_text *out, const cmb_timing_table *table, uint32_t curve);

#endif
