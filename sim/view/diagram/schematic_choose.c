/* The part of a circuit that is asked for: what feeds something, what it drives, or what a search finds. */
#include "view/diagram/builder.h"
#include "view/mentions.h"

/* A search, breadth first, with the flow or against it. */
typedef struct walk {
    cmb_schematic_builder *b;
    bool back;
    int *distances; /* by part, in units and counting itself; 0 if not reached */
    cmb_index crossed;
    CMB_LIST(uint32_t) queue;
} walk;

static void reach_part(walk *w, uint32_t number, int distance)
{
    if (w->distances[number] == 0) {
        w->distances[number] = distance;
        w->b->parts.items[number].chosen = true;
        CMB_PUSH(w->queue, number);
    }
}

/* Following a bus would bring in the whole machine. */
static bool is_bus(const cmb_schematic_builder *b, uint32_t net)
{
    const uint32_t *count = b->users.items[net].count;

    return !b->schematic->nets.items[net].target && !b->options->neighbours &&
           CMB_MIN(count[0], count[1]) > cmb_diagram_most_lines(b->options);
}

static void reach_net(walk *w, uint32_t net, int distance)
{
    cmb_schematic_builder *b = w->b;
    size_t known = w->crossed.keys.count;

    if (net == CMB_NONE || cmb_index_add(&w->crossed, &net, sizeof net) != known)
        return;
    b->schematic->nets.items[net].wanted = true;
    if ((b->options->depth > 0 && distance > b->options->depth) || is_bus(b, net))
        return;
    for (uint32_t number = b->users.items[net].first[w->back]; number != CMB_NONE;) {
        const cmb_part *user = &b->parts.items[number];

        reach_part(w, number, distance);
        number = user->next[w->back][user->nets[w->back][0] != net];
    }
}

static uint32_t mark_target(cmb_schematic_builder *b, cmb_port port)
{
    uint32_t net = cmb_schematic_net_at(b, port, CMB_CENTRE_TILE);

    if (net != CMB_NONE)
        b->schematic->nets.items[net].wanted = b->schematic->nets.items[net].target = true;
    return net;
}

static bool fail_unknown_target(const cmb_circuit *circuit, const char *option, const char *name,
                                cmb_diags *diags)
{
    cmb_suggestion suggestion = {.typed = name};

    CMB_EACH (const cmb_wire, wire, circuit->wires) {
        if (wire->name)
            cmb_suggestion_offer(&suggestion, wire->name);
    }
    cmb_fail(diags, "--%s: no wire or unit named '%s'", option, name);
    if (suggestion.best)
        return cmb_hint(diags, "did you mean '%s'?", suggestion.best);
    return cmb_hint(diags,
                    "a blueprint's units go by entity number, such as 12; `combsim find` searches for one");
}

static void start_at_unit(walk *w, uint32_t number)
{
    cmb_schematic_builder *b = w->b;
    const cmb_unit *unit = &b->circuit->units.items[number];

    for (uint32_t i = 0; i < b->parts.count; i++) {
        if (b->parts.items[i].unit == number && b->parts.items[i].tile == CMB_CENTRE_TILE)
            reach_part(w, i, 1);
    }
    /* A pole stands for its wires. Any other unit also shows those on its far side. */
    for (int i = 0; i < 2; i++) {
        if (unit->settings->kind == CMB_POLE)
            reach_net(w, mark_target(b, unit->in[i]), 1);
        else
            mark_target(b, cmb_unit_flow(unit, w->back, i));
    }
}

static bool follow(cmb_schematic_builder *b, const char *name, bool back, cmb_diags *diags)
{
    uint32_t wire = cmb_circuit_find_wire(b->circuit, name);
    uint32_t unit = wire == CMB_NONE ? cmb_circuit_find_unit(b->circuit, name) : CMB_NONE;

    if (wire == CMB_NONE && unit == CMB_NONE)
        return fail_unknown_target(b->circuit, back ? "feeds" : "drives", name, diags);
    walk w = {.b = b, .back = back, .distances = cmb_alloc(b->parts.count, sizeof *w.distances)};

    if (unit == CMB_NONE)
        reach_net(&w, mark_target(b, (cmb_port){wire, 0, 0}), 1);
    else
        start_at_unit(&w, unit);
    for (size_t next = 0; next < w.queue.count; next++) {
        uint32_t reached = w.queue.items[next];

        for (int i = 0; i < 2; i++)
            reach_net(&w, b->parts.items[reached].nets[!back][i], w.distances[reached] + 1);
    }
    free(w.distances);
    free(w.queue.items);
    cmb_index_free(&w.crossed);
    return true;
}

static bool choose_matches(cmb_schematic_builder *b, cmb_diags *diags)
{
    bool *found = cmb_alloc(b->circuit->units.count, sizeof *found);
    cmb_mentions matches = {0};

    cmb_find_mentions(b->circuit, b->options->find, &matches);
    CMB_EACH (const cmb_mention, match, matches) {
        if (match->unit != CMB_NONE)
            found[match->unit] = true;
        else
            mark_target(b, (cmb_port){match->wire, 0, 0});
    }
    CMB_EACH (cmb_part, part, b->parts) {
        part->chosen |= found[part->unit];
        for (int i = 0; i < 4 && found[part->unit]; i++) {
            if (part->nets[i / 2][i % 2] != CMB_NONE)
                b->schematic->nets.items[part->nets[i / 2][i % 2]].wanted = true;
        }
    }
    free(found);
    free(matches.items);
    return matches.count > 0 ||
           cmb_fail(diags, "--find: no name, description or signal matches '%s'", b->options->find);
}

bool cmb_schematic_choose(cmb_schematic_builder *b, cmb_diags *diags)
{
    const cmb_diagram_options *options = b->options;

    return (!options->feeds || follow(b, options->feeds, true, diags)) &&
           (!options->drives || follow(b, options->drives, false, diags)) &&
           (!options->find || choose_matches(b, diags));
}
