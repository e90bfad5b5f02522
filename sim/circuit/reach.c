/* Wires and units are the nodes of one graph, in which a node inherits its sources' signals. Nodes on a
 * loop all get the same set, so one pass over the strongly connected components is enough. */
#include "circuit/reach.h"

#include "base/limits.h"

typedef struct cmb_allowance {
    const cmb_settings *settings; /* or NULL */
    uint32_t unit;
    cmb_signal signal;
} cmb_allowance;

enum { QUALITY_COUNT = 1 << CMB_QUALITY_BITS };

/* Lists kept by node, as chains through one array. Link 0 ends a chain. */
typedef struct link {
    uint32_t value, next;
} link;

typedef struct reach_node {
    uint32_t sources, seeds, transfers; /* chains */
    uint32_t order, low, cursor;        /* Tarjan's algorithm; `order` is 0 until visited */
    const cmb_signal_span *set;         /* NULL until its component is complete */
} reach_node;

typedef struct reach_solver {
    cmb_reach *reach;
    const cmb_circuit *circuit;
    reach_node *nodes; /* wires, then units */
    CMB_LIST(link) links;
    CMB_LIST(cmb_value) transfers; /* the qualities that they give */
    CMB_LIST(uint32_t) open, path;
    CMB_LIST(cmb_signal) gathered;
    CMB_LIST(const cmb_signal_span *) inherited;
    CMB_LIST(uint32_t) inherited_by; /* by set: the component that last took it */
    uint32_t visited, component;
    size_t steps;
} reach_solver;

static void allow(cmb_reach *reach, cmb_allowance allowance)
{
    uint64_t key[] = {(uintptr_t)allowance.settings, (uint64_t)allowance.unit << 32 | allowance.signal};

    if (cmb_index_add(&reach->allowed, key, sizeof key) == reach->allowances.count)
        CMB_PUSH(reach->allowances, allowance);
}

void cmb_reach_allow_settings(cmb_reach *reach, uint32_t unit, const cmb_settings *settings)
{
    allow(reach, (cmb_allowance){.settings = settings, .unit = unit});
}

void cmb_reach_allow_signal(cmb_reach *reach, uint32_t unit, cmb_signal signal)
{
    allow(reach, (cmb_allowance){.unit = unit, .signal = signal});
}

void cmb_reach_allow_world(cmb_reach *reach, const cmb_world *world)
{
    const cmb_circuit *circuit = world->circuit;

    CMB_EACH (const cmb_edit, edit, world->edits)
        cmb_reach_allow_settings(reach, edit->site.unit, edit->settings);
    for (uint32_t unit = 0; unit < circuit->units.count; unit++) {
        for (int state = 0; circuit->units.items[unit].held && state < circuit->cell.states; state++)
            cmb_reach_allow_settings(reach, unit, circuit->units.items[unit].held[state]);
    }
}

static void chain(reach_solver *s, uint32_t *head, uint32_t value)
{
    CMB_PUSH(s->links, (link){value, *head});
    *head = (uint32_t)s->links.count - 1;
}

static reach_node *unit_node(reach_solver *s, uint32_t unit)
{
    return &s->nodes[s->circuit->wires.count + unit];
}

static void add_form(reach_solver *s, uint32_t unit, const cmb_lowered *form)
{
    const cmb_port *in = s->circuit->units.items[unit].in;
    reach_node *it = unit_node(s, unit);

    CMB_EACH (const cmb_signal, signal, form->named)
        chain(s, &it->seeds, *signal);
    s->steps += form->named.count;
    CMB_EACH (const cmb_step, step, form->steps) {
        if (step->primitive == CMB_STEP_TRANSFER) {
            chain(s, &it->transfers, (uint32_t)s->transfers.count);
            CMB_PUSH(s->transfers, step->b);
        }
    }
    for (int side = 0; side < 2; side++) {
        if (in[side].wire != CMB_NONE && form->passes >> side & 1)
            chain(s, &it->sources, in[side].wire);
    }
}

static bool within_limit(const reach_solver *s)
{
    return s->steps + s->reach->sets.merged <= CMB_LIMIT_REACH_STEPS;
}

static void build_graph(reach_solver *s)
{
    const cmb_circuit *circuit = s->circuit;

    CMB_PUSH(s->links, (link){0});
    for (uint32_t i = 0; i < circuit->units.count && within_limit(s); i++) {
        const cmb_unit *unit = &circuit->units.items[i];

        add_form(s, i, &unit->settings->lowered);
        for (int side = 0; side < 2; side++) {
            if (unit->out[side].wire != CMB_NONE)
                chain(s, &s->nodes[unit->out[side].wire].sources, (uint32_t)circuit->wires.count + i);
        }
    }
    CMB_EACH (const cmb_allowance, allowance, s->reach->allowances) {
        if (!allowance->settings)
            chain(s, &unit_node(s, allowance->unit)->seeds, allowance->signal);
        else if (within_limit(s))
            add_form(s, allowance->unit, &allowance->settings->lowered);
    }
}

static int compare_signals(const void *a, const void *b)
{
    cmb_signal first = *(const cmb_signal *)a, second = *(const cmb_signal *)b;

    return (first > second) - (first < second);
}

static const cmb_signal_span *intern_gathered(reach_solver *s)
{
    cmb_signal *items = s->gathered.items;
    size_t kept = 0;

    if (s->gathered.count > 1)
        qsort(items, s->gathered.count, sizeof *items, compare_signals);
    for (size_t i = 0; i < s->gathered.count; i++) {
        if (kept == 0 || items[kept - 1] != items[i])
            items[kept++] = items[i];
    }
    return cmb_spans_intern(&s->reach->sets, items, kept);
}

static const cmb_signal_span *join(reach_solver *s, const cmb_signal_span *a, const cmb_signal_span *b)
{
    return cmb_spans_union(&s->reach->sets, a, b);
}

static void inherit(reach_solver *s, const cmb_signal_span *set)
{
    while (set && s->inherited_by.count <= set->number)
        CMB_PUSH(s->inherited_by, 0);
    if (set && s->inherited_by.items[set->number] != s->component) {
        s->inherited_by.items[set->number] = s->component;
        CMB_PUSH(s->inherited, set);
    }
}

/* The members' own signals, with those of their sources in other components. */
static const cmb_signal_span *gather(reach_solver *s, const uint32_t *members, size_t count)
{
    const cmb_signal_span *largest = s->reach->sets.all.items[0];

    s->component++;
    s->inherited.count = s->gathered.count = 0;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t at = s->nodes[members[i]].sources; at; at = s->links.items[at].next)
            inherit(s, s->nodes[s->links.items[at].value].set);
        for (uint32_t at = s->nodes[members[i]].seeds; at; at = s->links.items[at].next)
            CMB_PUSH(s->gathered, s->links.items[at].value);
    }
    for (size_t i = 0; i < s->inherited.count; i++)
        largest = s->inherited.items[i]->count > largest->count ? s->inherited.items[i] : largest;
    if (s->inherited.count == 2 && s->gathered.count == 0)
        return join(s, s->inherited.items[0], s->inherited.items[1]);
    for (size_t i = 0; i < s->inherited.count && within_limit(s); i++) {
        const cmb_signal_span *set = s->inherited.items[i];

        for (size_t j = 0; set != largest && j < set->count; j++, s->steps++) {
            if (cmb_signal_span_find(largest, set->items[j]) == CMB_NONE)
                CMB_PUSH(s->gathered, set->items[j]);
        }
    }
    return join(s, largest, intern_gathered(s));
}

/* Adds each prototype in every quality that a transfer among the members could give it. */
static const cmb_signal_span *requalify(reach_solver *s, const uint32_t *members, size_t count,
                                        const cmb_signal_span *set)
{
    bool qualities[QUALITY_COUNT] = {0}, any = false, from_input = false;

    for (size_t i = 0; i < count; i++) {
        for (uint32_t at = s->nodes[members[i]].transfers; at; at = s->links.items[at].next) {
            cmb_value quality = s->transfers.items[s->links.items[at].value];

            any = true;
            from_input |= quality.per_signal;
            qualities[(unsigned)quality.number % QUALITY_COUNT] |= !quality.per_signal;
        }
    }
    if (!any)
        return set;
    for (size_t i = 0; from_input && i < set->count; i++)
        qualities[cmb_signal_quality(set->items[i])] = true;
    s->gathered.count = 0;
    for (unsigned quality = 0; quality < QUALITY_COUNT && within_limit(s); quality++) {
        for (size_t i = 0; qualities[quality] && i < set->count; i++, s->steps++)
            CMB_PUSH(s->gathered, cmb_signal_with_quality(set->items[i], quality));
    }
    return join(s, set, intern_gathered(s));
}

static void complete_component(reach_solver *s, uint32_t root)
{
    size_t first = s->open.count - 1;

    while (s->open.items[first] != root)
        first--;
    const uint32_t *members = s->open.items + first;
    size_t count = s->open.count - first;
    const cmb_signal_span *set = requalify(s, members, count, gather(s, members, count));

    for (size_t i = 0; i < count; i++)
        s->nodes[members[i]].set = set;
    s->open.count = first;
}

static void enter(reach_solver *s, uint32_t number)
{
    reach_node *it = &s->nodes[number];

    it->order = it->low = ++s->visited;
    it->cursor = it->sources;
    CMB_PUSH(s->open, number);
    CMB_PUSH(s->path, number);
}

static void solve_from(reach_solver *s, uint32_t start)
{
    enter(s, start);
    while (s->path.count > 0 && within_limit(s)) {
        uint32_t number = s->path.items[s->path.count - 1];
        reach_node *it = &s->nodes[number];

        if (!it->cursor) {
            s->path.count--;
            if (it->low == it->order)
                complete_component(s, number);
            continue;
        }
        link edge = s->links.items[it->cursor];
        const reach_node *source = &s->nodes[edge.value];

        if (!source->order) {
            enter(s, edge.value);
            continue;
        }
        if (!source->set)
            it->low = CMB_MIN(it->low, source->low);
        it->cursor = edge.next;
    }
}

static void forget_solution(cmb_reach *reach)
{
    reach->wires = reach->outputs = NULL;
    cmb_spans_free(&reach->sets);
}

static void free_solver(reach_solver *s)
{
    free(s->nodes);
    free(s->links.items);
    free(s->transfers.items);
    free(s->open.items);
    free(s->path.items);
    free(s->gathered.items);
    free(s->inherited.items);
    free(s->inherited_by.items);
}

bool cmb_reach_solve(cmb_reach *reach, const cmb_circuit *circuit)
{
    size_t node_count = circuit->wires.count + circuit->units.count;
    reach_solver s = {.reach = reach, .circuit = circuit, .nodes = cmb_alloc(node_count, sizeof(reach_node))};

    forget_solution(reach);
    cmb_spans_intern(&reach->sets, NULL, 0);
    build_graph(&s);
    for (uint32_t i = 0; i < node_count && within_limit(&s); i++) {
        if (!s.nodes[i].order)
            solve_from(&s, i);
    }
    bool solved = within_limit(&s);

    if (solved) {
        reach->wires = cmb_arena_alloc(&reach->sets.arena, node_count + 1, sizeof(cmb_signal_span *));
        reach->outputs = reach->wires + circuit->wires.count;
        for (size_t i = 0; i < node_count; i++)
            reach->wires[i] = s.nodes[i].set;
    }
    free_solver(&s);
    return solved;
}

void cmb_reach_free(cmb_reach *reach)
{
    forget_solution(reach);
    free(reach->allowances.items);
    cmb_index_free(&reach->allowed);
    *reach = (cmb_reach){0};
}

const cmb_signal_span *cmb_reach_port(const cmb_reach *reach, cmb_port port)
{
    return port.wire == CMB_NONE ? reach->sets.all.items[0] : reach->wires[port.wire];
}
