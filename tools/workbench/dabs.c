#include "workbench/dabs.h"

#include <string.h>

/* Setting cells costs in step with the rectangle around them, so scattered ones are set a patch at a time. A
 * patch costs about as much as reloading this many cells of the whole board. */
enum { PATCH = 8, PATCH_WORTH = 4096 };

static int compare_patches(const void *left, const void *right)
{
    const wb_dab *a = left, *b = right;
    int64_t down = (a->y & -PATCH) - (b->y & -PATCH), order = down ? down : (a->x & -PATCH) - (b->x & -PATCH);

    return (order > 0) - (order < 0);
}

static size_t patch_length(const wb_dab *first, const wb_dab *end)
{
    const wb_dab *next = first;

    while (next < end && compare_patches(first, next) == 0)
        next++;
    return (size_t)(next - first);
}

static bool is_cheaper_at_once(const cmb_sim *sim, const wb_dabs *dabs)
{
    cmb_grid grid = cmb_world_board(&sim->world);
    int64_t patches = 0;

    CMB_EACH (const cmb_wire, wire, sim->world.circuit->wires) {
        if (wire->scope != CMB_LOCAL) /* then any change reloads the whole board */
            return true;
    }
    for (size_t i = 0; i < dabs->count; i += patch_length(dabs->items + i, dabs->items + dabs->count))
        patches++;
    return grid.edge != CMB_EDGE_OPEN && patches * PATCH_WORTH > grid.width * grid.height;
}

static bool swap_patch(wb_dab *dabs, size_t count, cmb_sim *sim, bool blends, cmb_diags *diags)
{
    int shown = blends ? sim->world.circuit->cell.fields[0].states : 0;
    cmb_rect area = {0};

    for (size_t i = 0; i < count; i++)
        area = cmb_rect_union(area, (cmb_rect){dabs[i].x, dabs[i].y, 1, 1});
    size_t size = (size_t)(area.width * area.height);
    uint8_t *old = cmb_alloc(size, 2), *states = old + size;

    cmb_sim_read_cells(sim, CMB_VIEW_STATE, area, old);
    memcpy(states, old, size);
    for (wb_dab *dab = dabs; dab < dabs + count; dab++) {
        int64_t at = (dab->y - area.y) * area.width + (dab->x - area.x);

        states[at] = (uint8_t)(dab->state < shown ? old[at] - old[at] % shown + dab->state : dab->state);
        dab->state = old[at];
    }
    bool set = cmb_sim_set_cells(sim, area, states, diags);

    free(old);
    return set;
}

bool wb_dabs_swap(wb_dabs *dabs, cmb_sim *sim, bool blends, cmb_diags *diags)
{
    if (dabs->count)
        qsort(dabs->items, dabs->count, sizeof(wb_dab), compare_patches);
    bool at_once = is_cheaper_at_once(sim, dabs);

    for (size_t done = 0, length; done < dabs->count; done += length) {
        length = at_once ? dabs->count : patch_length(dabs->items + done, dabs->items + dabs->count);
        if (cmb_engine_interrupted(&sim->options) ||
            !swap_patch(dabs->items + done, length, sim, blends, diags)) {
            dabs->count = done;
            return cmb_fail(diags, "only some of the cells were set");
        }
    }
    return true;
}
