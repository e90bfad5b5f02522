/* Edits leave things behind that would slow the kernel for good: variants that no tile uses any more, and
 * wires that were widened for a passing value. They are dropped once the edits have stopped. */
#include "engine/lattice/state.h"

/* In ticks. It doubles with each tidying, so edits that come at intervals soon cause no more of them. */
enum { FIRST_DELAY = 32 };

void cmb_lattice_note_edit(cmb_lattice *lattice)
{
    lattice->tidy_at = lattice->age + FIRST_DELAY + lattice->tidy_delay;
}

static void narrow_wires(const cmb_lattice *lattice, cmb_channels *changes)
{
    CMB_EACH (const cmb_channel, channel, cmb_lattice_layout(lattice)->channels) {
        if (channel->key.kind != CMB_CHANNEL_WIRE)
            continue;
        cmb_range range = cmb_store_range(&lattice->store, channel);
        cmb_channel narrow = cmb_layout_widened(&(cmb_layout){0}, channel->key, range, range);

        if (narrow.bits < channel->bits)
            CMB_PUSH(*changes, narrow);
    }
}

static bool sweep_variants(cmb_lattice *lattice, cmb_channels *changes)
{
    bool swept = false;

    for (uint32_t unit = 0; unit < lattice->edits.unit_count; unit++) {
        if (!cmb_edits_sweep(&lattice->edits, unit))
            continue;
        swept = true;
        if (lattice->edits.variants[unit].count == 0)
            CMB_PUSH(*changes, (cmb_channel){.key = {CMB_CHANNEL_VARIANT, unit, 0}});
    }
    return swept;
}

void cmb_lattice_tidy(cmb_lattice *lattice)
{
    cmb_channels variants = {0}, changes = {0};
    bool swept = sweep_variants(lattice, &variants);

    if (swept || lattice->may_narrow)
        narrow_wires(lattice, &changes);
    CMB_EACH (const cmb_channel, channel, variants)
        CMB_PUSH(changes, *channel);
    if (changes.count > 0)
        cmb_lattice_change_layout(lattice, changes.items, changes.count);
    if (swept || changes.count > 0) {
        cmb_lattice_drop_routines(lattice);
        lattice->tidy_delay = 2 * lattice->tidy_delay + FIRST_DELAY;
    }
    lattice->tidy_at = INT64_MAX;
    lattice->may_narrow = false;
    free(variants.items);
    free(changes.items);
}
