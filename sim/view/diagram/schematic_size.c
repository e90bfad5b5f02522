/* Foresees whether Graphviz would take long over a schematic. It cannot be stopped once it has begun. */
#include "base/limits.h"
#include "view/diagram/schematic.h"

/* Boxes, then nets, as the vertices of one graph. */
typedef struct ranking {
    const cmb_schematic *schematic;
    uint32_t *first_pin, *next_pin; /* the lines that leave each vertex, numbered from 1 */
    enum { UNSEEN, ON_PATH, RANKED } * marks;
    int *columns; /* counted from the right */
} ranking;

static uint32_t end_of(const cmb_schematic *schematic, const cmb_schematic_pin *pin, bool head)
{
    return (pin->writes || pin->feedback) == head ? (uint32_t)schematic->boxes.count + pin->net : pin->box;
}

/* Recursion is bounded by the limit on boxes. */
static void rank(ranking *r, uint32_t vertex)
{
    r->marks[vertex] = ON_PATH;
    for (uint32_t pin = r->first_pin[vertex]; pin; pin = r->next_pin[pin - 1]) {
        uint32_t head = end_of(r->schematic, &r->schematic->pins.items[pin - 1], true);

        if (r->marks[head] == UNSEEN)
            rank(r, head);
        if (r->marks[head] == RANKED)
            r->columns[vertex] = CMB_MAX(r->columns[vertex], r->columns[head] + 1);
    }
    r->marks[vertex] = RANKED;
}

/* Graphviz's work follows the number of columns that all the lines cross. */
static size_t total_span(const cmb_schematic *schematic)
{
    size_t vertices = schematic->boxes.count + schematic->nets.count, span = 0;
    cmb_arena arena = {0};
    ranking r = {schematic, cmb_arena_alloc(&arena, vertices, sizeof *r.first_pin),
                 cmb_arena_alloc(&arena, schematic->pins.count, sizeof *r.next_pin),
                 cmb_arena_alloc(&arena, vertices, sizeof *r.marks),
                 cmb_arena_alloc(&arena, vertices, sizeof *r.columns)};

    for (size_t pin = schematic->pins.count; pin > 0; pin--) {
        uint32_t tail = end_of(schematic, &schematic->pins.items[pin - 1], false);

        if (schematic->pins.items[pin - 1].style == CMB_PIN_LINE) {
            r.next_pin[pin - 1] = r.first_pin[tail];
            r.first_pin[tail] = (uint32_t)pin;
        }
    }
    for (uint32_t vertex = 0; vertex < vertices; vertex++) {
        if (r.marks[vertex] == UNSEEN)
            rank(&r, vertex);
    }
    CMB_EACH (const cmb_schematic_pin, pin, schematic->pins) {
        if (pin->style == CMB_PIN_LINE)
            span += (size_t)abs(r.columns[end_of(schematic, pin, false)] -
                                r.columns[end_of(schematic, pin, true)]);
        else
            span += pin->style != CMB_PIN_HIDDEN;
    }
    cmb_arena_free(&arena);
    return span;
}

bool cmb_schematic_check_size(const cmb_schematic *schematic, cmb_diags *diags)
{
    if (schematic->boxes.count > CMB_LIMIT_DIAGRAM_BOXES)
        cmb_fail(diags, "the diagram is too large to lay out: it has %zu boxes, and the limit is %d",
                 schematic->boxes.count, CMB_LIMIT_DIAGRAM_BOXES);
    else if (total_span(schematic) > CMB_LIMIT_DIAGRAM_SPAN)
        cmb_fail(diags, "the diagram is too large to lay out: its lines cross more than %d columns in all",
                 CMB_LIMIT_DIAGRAM_SPAN);
    else
        return true;
    return cmb_hint(
        diags, "fold it into one page with --collapse, and look inside with --open BOX; draw a part with "
               "--feeds or --drives and a small --depth; turn lines into labels with --labels 2; or write "
               "a .dot file, which is not laid out");
}
