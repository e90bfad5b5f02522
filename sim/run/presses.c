#include "run/presses.h"

void cmb_presses_add(cmb_presses *presses, cmb_press press)
{
    size_t at = presses->count;

    CMB_PUSH(*presses, press);
    for (; at > 0 && presses->items[(at - 1) / 2].tick > press.tick; at = (at - 1) / 2)
        presses->items[at] = presses->items[(at - 1) / 2];
    presses->items[at] = press;
}

cmb_press cmb_presses_take(cmb_presses *presses)
{
    cmb_press *items = presses->items, earliest = items[0], last = items[--presses->count];
    size_t at = 0;

    for (size_t child = 1; child < presses->count; at = child, child = 2 * at + 1) {
        child += child + 1 < presses->count && items[child + 1].tick < items[child].tick;
        if (items[child].tick >= last.tick)
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return earliest;
}
