/* Reads what a builder has written beside the units: display panels on no wire, and rows of the letters
 * of the Text Plates mod. */
#include <math.h>
#include <string.h>

#include "base/json.h"
#include "view/structure/blocks.h"

enum {
    FURTHEST = 5,      /* game tiles from a sign to its unit, for each tile of its letters' size */
    MOST_SIGNS = 2000, /* each is compared with every unit */
    FIRST_LETTER = 3,  /* a plate's `variation` */
};

static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

typedef struct plate {
    cmb_point at;
    int size;
    char letter;
} plate;

/* A panel beside a pole names a port, and no unit. */
static void post(cmb_structure *structure, const char *text, const cmb_point corners[2], int size,
                 bool is_panel)
{
    const cmb_circuit *circuit = structure->circuit;
    double nearest = FURTHEST * size;
    uint32_t weight = size > 1 ? 1000 : 4;
    cmb_block *beside = NULL;

    for (uint32_t i = 0; i < circuit->units.count; i++) {
        cmb_block *unit = &structure->blocks.items[i];

        if (fabs(unit->corners[0].y - corners[0].y) < nearest &&
            (is_panel || cmb_unit_is_drawn(&circuit->units.items[i])) &&
            cmb_unit_is_wired(&circuit->units.items[i]) && cmb_block_gap(unit->corners, corners) < nearest) {
            nearest = cmb_block_gap(unit->corners, corners);
            beside = unit;
        }
    }
    if (beside && weight > beside->sign_weight) {
        beside->sign = cmb_arena_strdup(&structure->arena, text);
        beside->sign_weight = weight;
    }
}

static plate read_plate(const cmb_unit *unit)
{
    json_t *extra = json_loads(unit->extra, 0, NULL);
    json_int_t number = json_integer_value(json_object_get(extra, "variation")) - FIRST_LETTER;

    json_decref(extra);
    return (plate){unit->position, strstr(unit->prototype, "-large") ? 2 : 1,
                   (char)(number >= 0 && number < (json_int_t)strlen(letters) ? letters[number] : ' ')};
}

static int in_reading_order(const void *first, const void *second)
{
    const plate *a = first, *b = second;

    return a->at.y != b->at.y ? (a->at.y > b->at.y) - (a->at.y < b->at.y)
                              : (a->at.x > b->at.x) - (a->at.x < b->at.x);
}

void cmb_find_signs(cmb_structure *structure)
{
    CMB_LIST(plate) plates = {0};
    cmb_text text = {0};
    size_t signs = 0;

    CMB_EACH (const cmb_unit, unit, structure->circuit->units) {
        if (unit->extra && cmb_is_among(unit->prototype, "textplate-*"))
            CMB_PUSH(plates, read_plate(unit));
        else if (cmb_unit_is_sign(unit) && signs++ < MOST_SIGNS)
            post(structure, unit->settings->panel.fixed.text, (cmb_point[]){unit->position, unit->position},
                 1, true);
    }
    if (plates.count)
        qsort(plates.items, plates.count, sizeof *plates.items, in_reading_order);
    for (size_t first = 0, end; first < plates.count && signs++ < MOST_SIGNS; first = end) {
        const plate *row = plates.items;

        cmb_text_clear(&text);
        cmb_text_putc(&text, row[first].letter);
        for (end = first + 1; end < plates.count && row[end].at.y == row[first].at.y &&
                              row[end].at.x - row[end - 1].at.x <= 2 * row[first].size;
             end++)
            cmb_text_printf(&text, "%s%c", row[end].at.x - row[end - 1].at.x > row[first].size ? " " : "",
                            row[end].letter);
        /* Numbers and single letters mark rows and wires, and name nothing. */
        if (text.count > 1 && text.items[strspn(text.items, " 0123456789")])
            post(structure, text.items, (cmb_point[]){row[first].at, row[end - 1].at}, row[first].size,
                 false);
    }
    cmb_text_free(&text);
    free(plates.items);
}
