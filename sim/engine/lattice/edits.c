#include "engine/lattice/edits.h"

/* How many numbers to look at for one that is free, before adding another. */
enum { SEARCH_LENGTH = 4 };

typedef struct variant_use {
    size_t tiles;
    int64_t last_left; /* the moment at which a tile last gave it up */
} variant_use;

typedef struct cmb_unit_uses {
    CMB_LIST(variant_use) of_variant;
    size_t cursor;
} cmb_unit_uses;

void cmb_edits_init(cmb_edits *edits, const cmb_circuit *circuit)
{
    *edits =
        (cmb_edits){.circuit = circuit, .variants = cmb_alloc(circuit->units.count, sizeof *edits->variants)};
    edits->uses = cmb_alloc(circuit->units.count, sizeof *edits->uses);
    edits->unit_count = circuit->units.count;
}

void cmb_edits_free(cmb_edits *edits)
{
    for (size_t unit = 0; unit < edits->unit_count; unit++) {
        free(edits->variants[unit].items);
        free(edits->uses[unit].of_variant.items);
    }
    free(edits->variants);
    free(edits->uses);
    cmb_index_free(&edits->index);
    free(edits->last_number.items);
}

static uint32_t append(cmb_edits *edits, uint32_t unit, const cmb_settings *settings)
{
    CMB_PUSH(edits->uses[unit].of_variant, (variant_use){0});
    CMB_PUSH(edits->variants[unit], settings);
    return (uint32_t)edits->variants[unit].count - 1;
}

static uint32_t add_variant(cmb_edits *edits, uint32_t unit, const cmb_settings *settings, int64_t moment)
{
    cmb_unit_uses *uses = &edits->uses[unit];

    if (uses->of_variant.count == 0)
        append(edits, unit, edits->circuit->units.items[unit].settings);
    /* A few are left alone, so that a script that goes round them needs no new kernel. */
    for (int i = 0; i < SEARCH_LENGTH && uses->of_variant.count >= 2 * SEARCH_LENGTH; i++) {
        uses->cursor = uses->cursor % (uses->of_variant.count - 1) + 1;
        const variant_use *use = &uses->of_variant.items[uses->cursor];

        if (use->tiles == 0 && use->last_left < moment) {
            edits->variants[unit].items[uses->cursor] = settings;
            return (uint32_t)uses->cursor;
        }
    }
    return append(edits, unit, settings);
}

uint32_t cmb_edits_change(cmb_edits *edits, uint32_t unit, uint32_t old, const cmb_settings *settings,
                          int64_t moment, bool *added)
{
    const cmb_variant_list *variants = &edits->variants[unit];
    cmb_unit_uses *uses = &edits->uses[unit];
    uint64_t key[] = {unit, (uintptr_t)settings};

    if (old != 0)
        uses->of_variant.items[old] = (variant_use){uses->of_variant.items[old].tiles - 1, moment};
    if (settings == edits->circuit->units.items[unit].settings)
        return 0;
    uint32_t entry = cmb_index_add(&edits->index, key, sizeof key);

    if (entry == edits->last_number.count)
        CMB_PUSH(edits->last_number, 0);
    uint32_t *number = &edits->last_number.items[entry];

    if (*number >= variants->count || variants->items[*number] != settings) {
        *number = add_variant(edits, unit, settings, moment);
        *added = true;
    }
    uses->of_variant.items[*number].tiles++;
    return *number;
}

bool cmb_edits_sweep(cmb_edits *edits, uint32_t unit)
{
    cmb_variant_list *variants = &edits->variants[unit];
    bool swept = false, in_use = false;

    for (size_t i = 1; i < variants->count; i++) {
        if (edits->uses[unit].of_variant.items[i].tiles > 0) {
            in_use = true;
        } else if (variants->items[i]) {
            variants->items[i] = NULL;
            swept = true;
        }
    }
    if (!in_use)
        variants->count = edits->uses[unit].of_variant.count = 0;
    return swept;
}
