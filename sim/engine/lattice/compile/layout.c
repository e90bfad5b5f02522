#include "engine/lattice/compile/layout.h"

int cmb_channel_key_compare(cmb_channel_key a, cmb_channel_key b)
{
    if (a.kind != b.kind)
        return a.kind < b.kind ? -1 : 1;
    if (a.id != b.id)
        return a.id < b.id ? -1 : 1;
    return (a.signal > b.signal) - (a.signal < b.signal);
}

static size_t first_from(const cmb_layout *layout, cmb_channel_key key)
{
    size_t low = 0, high = layout->channels.count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (cmb_channel_key_compare(layout->channels.items[middle].key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const cmb_channel *cmb_layout_find(const cmb_layout *layout, cmb_channel_key key)
{
    size_t at = first_from(layout, key);

    return at < layout->channels.count && cmb_channel_key_compare(layout->channels.items[at].key, key) == 0
               ? &layout->channels.items[at]
               : NULL;
}

cmb_channels cmb_layout_span(const cmb_layout *layout, cmb_channel_kind kind, uint32_t id)
{
    size_t first = first_from(layout, (cmb_channel_key){kind, id, 0});
    size_t end = first_from(layout, (cmb_channel_key){kind, id + 1, 0});

    return (cmb_channels){first < end ? layout->channels.items + first : NULL, end - first, 0};
}

static cmb_range range_held(const cmb_layout *layout, cmb_channel_key key)
{
    const cmb_channel *channel = cmb_layout_find(layout, key);

    return channel ? cmb_channel_range(channel) : (cmb_range){0, 0};
}

bool cmb_layout_holds(const cmb_layout *layout, cmb_channel_key key, cmb_range range)
{
    return cmb_range_covers(range_held(layout, key), range);
}

/* Each widening means a new kernel, so large values take large steps. */
static uint32_t rounded_bits(cmb_range range)
{
    uint32_t bits = cmb_range_bits(range);

    return bits <= 10 ? bits : bits <= 20 ? (bits + 3) / 4 * 4 : CMB_WORD_BITS;
}

cmb_channel cmb_layout_widened(const cmb_layout *layout, cmb_channel_key key, cmb_range needed,
                               cmb_range possible)
{
    cmb_range held = range_held(layout, key), range = cmb_range_union(held, needed);

    possible = cmb_range_union(possible, range);
    if (cmb_range_bits(range) > 1 && cmb_range_bits(possible) <= cmb_range_bits(range) + 1)
        range = possible;
    uint32_t bits = rounded_bits(range);
    int64_t spare = ((int64_t)1 << bits) - 1 - (range.high - range.low);
    /* Spare room goes where the values are heading. Starting at the lowest possible value saves an adder. */
    int64_t origin = needed.low < held.low ? CMB_MAX(range.low - spare, possible.low) : range.low;

    if (bits == CMB_WORD_BITS)
        origin = INT32_MIN;
    origin = CMB_MIN(origin, (int64_t)INT32_MAX + 1 - ((int64_t)1 << bits));
    return (cmb_channel){key, (int32_t)origin, bits, 0};
}

static void append(cmb_layout *layout, cmb_channel channel)
{
    if (channel.bits == 0)
        return;
    channel.plane = layout->stored_planes;
    if (channel.key.kind <= CMB_CHANNEL_VARIANT)
        layout->stored_planes += channel.bits;
    if (channel.key.kind == CMB_CHANNEL_WIRE)
        layout->wire_planes = layout->stored_planes;
    CMB_PUSH(layout->channels, channel);
}

void cmb_layout_merge(cmb_layout *to, const cmb_layout *from, const cmb_channel *changes, size_t count)
{
    const cmb_channels *old = &from->channels;

    to->channels.count = to->wire_planes = to->stored_planes = 0;
    for (size_t i = 0, j = 0; i < old->count || j < count;) {
        int order = i == old->count ? 1
                    : j == count    ? -1
                                    : cmb_channel_key_compare(old->items[i].key, changes[j].key);

        append(to, order < 0 ? old->items[i] : changes[j++]);
        i += order <= 0;
    }
}

void cmb_layout_free(cmb_layout *layout)
{
    free(layout->channels.items);
    *layout = (cmb_layout){0};
}

cmb_port cmb_port_within_scope(const cmb_circuit *circuit, cmb_port port)
{
    cmb_scope scope = circuit->wires.items[port.wire].scope;

    return (cmb_port){port.wire, scope == CMB_LOCAL || scope == CMB_COLUMN ? port.dx : 0,
                      scope == CMB_LOCAL || scope == CMB_ROW ? port.dy : 0};
}
