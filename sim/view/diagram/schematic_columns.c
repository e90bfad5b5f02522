/* The columns that Graphviz will give a schematic, and whether it would take long over them: it cannot be
 * stopped once it has begun. */
#include "base/limits.h"
#include "view/diagram/schematic.h"

enum { MOST_COLUMNS = 10, FOLDED_BOXES = 30, BUS_BOXES = 4 };

/* Boxes, then nets, as the vertices of one graph. */
typedef struct ranking {
    const cmb_schematic *schematic;
    uint32_t *first_pin, *next_pin; /* the lines that leave each vertex, numbered from 1 */
    enum { UNSEEN, ON_PATH, RANKED } * marks;
    bool has_loop;
    int *columns; /* counted from the right */
} ranking;

static uint32_t end_of(const cmb_schematic *schematic, const cmb_schematic_pin *pin, bool head)
{
    return pin->box_first == head ? (uint32_t)schematic->boxes.count + pin->net : pin->box;
}

/* Recursion is bounded by the limit on boxes. */
static void rank(ranking *r, uint32_t vertex)
{
    r->marks[vertex] = ON_PATH;
    for (uint32_t pin = r->first_pin[vertex]; pin; pin = r->next_pin[pin - 1]) {
        uint32_t head = end_of(r->schematic, &r->schematic->pins.items[pin - 1], true);

        r->has_loop |= r->marks[head] == ON_PATH;
        if (r->marks[head] == UNSEEN)
            rank(r, head);
        if (r->marks[head] == RANKED)
            r->columns[vertex] = CMB_MAX(r->columns[vertex], r->columns[head] + 1);
    }
    r->marks[vertex] = RANKED;
}

typedef struct column_spread {
    size_t span; /* the columns that all the lines cross, which Graphviz's work follows */
    int columns;
    bool has_loop;
} column_spread;

static column_spread measure(const cmb_schematic *schematic)
{
    size_t vertices = schematic->boxes.count + schematic->nets.count, span = 0;
    int columns = 0;
    cmb_arena arena = {0};
    ranking r = {schematic,
                 cmb_arena_alloc(&arena, vertices, sizeof *r.first_pin),
                 cmb_arena_alloc(&arena, schematic->pins.count, sizeof *r.next_pin),
                 cmb_arena_alloc(&arena, vertices, sizeof *r.marks),
                 false,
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
        columns = CMB_MAX(columns, r.columns[vertex] + 1);
    }
    CMB_EACH (const cmb_schematic_pin, pin, schematic->pins) {
        if (pin->style == CMB_PIN_LINE)
            span += (size_t)abs(r.columns[end_of(schematic, pin, false)] -
                                r.columns[end_of(schematic, pin, true)]);
        else
            span += pin->style != CMB_PIN_HIDDEN;
    }
    cmb_arena_free(&arena);
    return (column_spread){span, columns, r.has_loop};
}

/* A unit that reads its own output stands with the wire's other writers. Between closed boxes that both read
 * and write it, a wire stands in the middle. */
static void follow_flow(cmb_schematic *schematic)
{
    uint32_t *writers = cmb_alloc(schematic->nets.count, sizeof *writers); /* a box before each net, from 1 */

    CMB_EACH (const cmb_schematic_pin, pin, schematic->pins) {
        if (pin->writes && (!pin->two_way || !writers[pin->net]))
            writers[pin->net] = pin->box + 1;
    }
    CMB_EACH (cmb_schematic_pin, pin, schematic->pins)
        pin->box_first = !pin->two_way ? pin->writes
                                       : schematic->boxes.items[pin->box].block == CMB_NONE ||
                                             writers[pin->net] == pin->box + 1;
    free(writers);
}

/* Gives boxes their columns, breadth first. Two that share a wire get different ones, so that it can run
 * between them, unless it is a bus. `on` has a bit for each box on each net. */
static void choose_columns(const cmb_schematic *schematic, const uint32_t *on, int *columns)
{
    uint32_t queue[FOLDED_BOXES], queued = 0, seen = 0;

    for (uint32_t next = 0; next < schematic->boxes.count; next++) {
        if (next == queued) {
            queue[queued++] = (uint32_t)__builtin_ctz(~seen);
            seen |= ~seen & (seen + 1);
        }
        uint32_t box = queue[next], near = 0, rivals = 0;
        uint64_t taken = 0;

        for (size_t net = 0; net < schematic->nets.count; net++) {
            near |= on[net] >> box & 1 ? on[net] : 0;
            rivals |= on[net] >> box & 1 && __builtin_popcount(on[net]) < BUS_BOXES ? on[net] : 0;
        }
        for (uint32_t i = 0; i < next; i++)
            taken |= (uint64_t)(rivals >> queue[i] & 1) << columns[queue[i]];
        while (taken >> columns[box] & 1)
            columns[box]++;
        for (uint32_t fresh = near & ~seen; fresh; fresh &= fresh - 1) {
            queue[queued] = (uint32_t)__builtin_ctz(fresh);
            columns[queue[queued++]] = columns[box] + 1;
        }
        seen |= near;
    }
}

/* A wire comes after the boxes in the first half of the columns that it spans. */
static void spread_out(cmb_schematic *schematic)
{
    uint32_t *on = cmb_alloc(schematic->nets.count, sizeof *on);
    int columns[FOLDED_BOXES] = {0};

    CMB_EACH (const cmb_schematic_pin, pin, schematic->pins)
        on[pin->net] |= 1u << pin->box;
    choose_columns(schematic, on, columns);
    CMB_EACH (cmb_schematic_pin, pin, schematic->pins) {
        int first = INT32_MAX, last = 0;

        for (uint32_t rest = on[pin->net]; rest; rest &= rest - 1) {
            first = CMB_MIN(first, columns[__builtin_ctz(rest)]);
            last = CMB_MAX(last, columns[__builtin_ctz(rest)]);
        }
        if (on[pin->net] != 1u << pin->box)
            pin->box_first = first == last || 2 * columns[pin->box] < first + last;
    }
    free(on);
}

/* Round a computer's loops the flow has no start, and following it would string the boxes out. */
void cmb_schematic_orient(cmb_schematic *schematic)
{
    size_t closed = 0;

    follow_flow(schematic);
    CMB_EACH (const cmb_schematic_box, box, schematic->boxes)
        closed += box->block != CMB_NONE;
    if (!schematic->structure.found || schematic->boxes.count > FOLDED_BOXES ||
        2 * closed <= schematic->boxes.count)
        return;
    column_spread along = measure(schematic);

    if (along.has_loop && along.columns > MOST_COLUMNS)
        spread_out(schematic);
}

bool cmb_schematic_check_size(const cmb_schematic *schematic, cmb_diags *diags)
{
    if (schematic->boxes.count > CMB_LIMIT_DIAGRAM_BOXES)
        cmb_fail(diags, "the diagram is too large to lay out: it has %zu boxes, and the limit is %d",
                 schematic->boxes.count, CMB_LIMIT_DIAGRAM_BOXES);
    else if (measure(schematic).span > CMB_LIMIT_DIAGRAM_SPAN)
        cmb_fail(diags, "the diagram is too large to lay out: its lines cross more than %d columns in all",
                 CMB_LIMIT_DIAGRAM_SPAN);
    else
        return true;
    return cmb_hint(
        diags, "fold it into one page with --collapse, and look inside with --open BOX; draw a part with "
               "--feeds or --drives and a small --depth; turn lines into labels with --labels 2; or write "
               "a .dot file, which is not laid out");
}
