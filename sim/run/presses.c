#include "run/presses.h"

static bool precedes(const cmb_press *a, const cmb_press *b)
{
    return a->tick != b->tick ? a->tick < b->tick : a->order < b->order;
}

void cmb_presses_add(cmb_presses *presses, cmb_press press)
{
    size_t at = presses->count;

    CMB_PUSH(*presses, press);
    for (; at > 0 && precedes(&press, &presses->items[(at - 1) / 2]); at = (at - 1) / 2)
        presses->items[at] = presses->items[(at - 1) / 2];
    presses->items[at] = press;
}

cmb_press cmb_presses_take(cmb_presses *presses)
{
    cmb_press *items = presses->items, earliest = items[0], last = items[--presses->count];
    size_t at = 0;

    for (size_t child = 1; child < presses->count; at = child, child = 2 * at + 1) {
        child += child + 1 < presses->count && precedes(&items[child + 1], &items[child]);
        if (!precedes(&items[child], &last))
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return earliest;
}
