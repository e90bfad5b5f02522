#include "engine/lattice/board/totals.h"

#include "engine/lattice/board/access.h"

const cmb_total *cmb_totals_get(cmb_totals *totals, const cmb_store *store, cmb_epoch epoch,
                                const cmb_channel *channel, cmb_scope scope)
{
    const cmb_channels *channels = &store->layouts[epoch].channels;

    while (totals->by_channel.count < channels->count)
        CMB_PUSH(totals->by_channel, (cmb_total){0});
    cmb_total *total = &totals->by_channel.items[channel - channels->items];

    if (!total->values) {
        int64_t count = scope == CMB_ROW      ? store->domain.height
                        : scope == CMB_COLUMN ? store->domain.width
                                              : 1;

        *total = (cmb_total){cmb_alloc((size_t)count, sizeof *total->values), (size_t)count, scope};
        cmb_store_sum(store, epoch, channel, scope, total->values);
    }
    return total;
}

void cmb_totals_clear(cmb_totals *totals)
{
    CMB_EACH (cmb_total, total, totals->by_channel)
        free(total->values);
    free(totals->by_channel.items);
    *totals = (cmb_totals){0};
}

int32_t cmb_total_at(const cmb_total *total, const cmb_store *store, int64_t x, int64_t y)
{
    if (total->scope == CMB_BOARD)
        return total->values[0];
    cmb_stretch place =
        total->scope == CMB_ROW ? cmb_stretch_down(store, y, 1) : cmb_stretch_across(store, x, 1);

    if (place.outside)
        return 0;
    return total->values[place.at - (total->scope == CMB_ROW ? store->domain.y : store->domain.x)];
}
