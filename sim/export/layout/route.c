/* Wiring a group of terminals: a spanning tree, shortest wires first, in which a chain of relay poles stands
 * in for a wire that would be too long. Lengths are centre to centre, which every game allows. */
#include <math.h>

#include "base/partition.h"
#include "circuit/entity_facts.h"
#include "export/layout/blame.h"
#include "export/layout/floor.h"

enum { FEW_TERMINALS = 64, LONGEST_REACH = 64, PATIENCE = 2000 };

/* A relay is worth this many tiles of progress, and one that is there already somewhat fewer. */
static const double new_pole_cost = 6, shared_pole_cost = 3;

typedef struct point {
    cmb_point at;
    double reach;
    uint32_t terminal;
    int64_t strip;
} point;

typedef CMB_LIST(point) point_list;

typedef struct pair {
    const point *ends[2];
    double squared;
    bool direct;
} pair;

typedef CMB_LIST(pair) pair_list;

typedef struct stop {
    int64_t x, y;
    uint32_t before;
    double cost, estimate;
} stop;

typedef struct router {
    cmb_floor *floor;
    const cmb_group *group;
    uint32_t *parts; /* a partition of the terminals */
    size_t part_count;
    int slot; /* which of a relay's ports the wire takes */
    CMB_LIST(stop) stops;
    CMB_LIST(uint32_t) heap;
} router;

static double squared_distance(cmb_point a, cmb_point b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

static cmb_point centre_of(int64_t x, int64_t y)
{
    return (cmb_point){(double)x + 0.5, (double)y + 0.5};
}

static bool comes_first(const router *r, uint32_t a, uint32_t b)
{
    return r->stops.items[a].estimate < r->stops.items[b].estimate;
}

static void push_stop(router *r, stop next)
{
    uint32_t number = (uint32_t)r->stops.count;
    size_t at = r->heap.count;

    CMB_PUSH(r->stops, next);
    CMB_PUSH(r->heap, number);
    for (; at > 0 && comes_first(r, number, r->heap.items[(at - 1) / 2]); at = (at - 1) / 2)
        r->heap.items[at] = r->heap.items[(at - 1) / 2];
    r->heap.items[at] = number;
}

static uint32_t pop_stop(router *r)
{
    uint32_t *heap = r->heap.items, best = heap[0], last = heap[--r->heap.count];
    size_t at = 0;

    for (size_t child; (child = 2 * at + 1) < r->heap.count; at = child) {
        child += child + 1 < r->heap.count && comes_first(r, heap[child + 1], heap[child]);
        if (!comes_first(r, heap[child], last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return best;
}

/* A pole of ours takes a red and a green wire. In a tile it takes one, whose colour varies with the copy. */
static bool can_share(const router *r, uint32_t unit)
{
    const cmb_floor *floor = r->floor;

    return unit >= floor->first_added && unit < floor->circuit->units.count && !floor->wraps &&
           r->group->port.wire != CMB_NONE &&
           floor->circuit->units.items[unit].in[r->slot].wire == CMB_NONE &&
           floor->circuit->units.items[unit].prototype == cmb_kind_prototype(CMB_POLE);
}

/* Offers every place for a pole that is within reach of `from`. */
static void offer_stops(router *r, cmb_point from, double reach, uint32_t before, cmb_point goal)
{
    cmb_floor *ground = r->floor;
    double cost = before == CMB_NONE ? 0 : r->stops.items[before].cost;
    cmb_rect around =
        cmb_rect_grow((cmb_rect){(int64_t)floor(from.x), (int64_t)floor(from.y), 1, 1}, CMB_POLE_REACH);

    for (int64_t y = around.y; y < around.y + around.height; y++) {
        for (int64_t x = around.x; x < around.x + around.width; x++) {
            size_t at = cmb_floor_index(ground, x, y);

            /* On ground that wraps, the copies of a tile are one, and which comes first is chance. */
            if (at == SIZE_MAX || (ground->visits[at] == ground->search && !ground->wraps) ||
                squared_distance(from, centre_of(x, y)) > reach * reach ||
                (ground->owners[at] && !can_share(r, ground->owners[at] - 1)))
                continue;
            double total = cost + (ground->owners[at] ? shared_pole_cost : new_pole_cost);

            ground->visits[at] = ground->wraps ? ground->visits[at] : ground->search;
            push_stop(r, (stop){x, y, before, total, total + sqrt(squared_distance(centre_of(x, y), goal))});
        }
    }
}

/* There, a tile is taken when a chain uses it, so that the chain cannot land on its own copy. */
static bool claim_stop(router *r, const stop *candidate)
{
    uint32_t *visit = &r->floor->visits[cmb_floor_index(r->floor, candidate->x, candidate->y)];
    bool taken = r->floor->wraps && *visit == r->floor->search;

    *visit = r->floor->search;
    return !taken;
}

/* The last stop of a chain from one point to the other, or CMB_NONE. */
static uint32_t find_chain(router *r, const point *from, const point *to)
{
    double last_reach = fmin(to->reach, CMB_POLE_REACH);
    int64_t patience = PATIENCE + (int64_t)sqrt(squared_distance(from->at, to->at));

    r->stops.count = r->heap.count = 0;
    r->floor->search++;
    offer_stops(r, from->at, fmin(from->reach, CMB_POLE_REACH), CMB_NONE, to->at);
    while (r->heap.count && patience > 0) {
        uint32_t best = pop_stop(r);
        cmb_point at = centre_of(r->stops.items[best].x, r->stops.items[best].y);

        if (!claim_stop(r, &r->stops.items[best]))
            continue;
        if (squared_distance(at, to->at) <= last_reach * last_reach)
            return best;
        offer_stops(r, at, CMB_POLE_REACH, best, to->at);
        patience--;
    }
    return CMB_NONE;
}

static void add_strand(router *r, cmb_terminal a, cmb_terminal b)
{
    CMB_PUSH(r->floor->strands, (cmb_strand){{a, b}, r->group->port});
}

/* Builds the chain that ends at `last`, wired on to `end`. Returns its first pole. */
static cmb_terminal build_chain(router *r, uint32_t last, cmb_terminal end)
{
    cmb_floor *floor = r->floor;

    for (; last != CMB_NONE; last = r->stops.items[last].before) {
        const stop *at = &r->stops.items[last];
        uint32_t owner = floor->owners[cmb_floor_index(floor, at->x, at->y)];
        cmb_terminal relay = {.unit = owner ? owner - 1 : cmb_floor_add_pole(floor, NULL, at->x, at->y),
                              .side = r->group->port.wire == CMB_NONE ? CMB_SIDE_COPPER : CMB_SIDE_MAIN};

        floor->circuit->units.items[relay.unit].in[r->slot] = r->group->port;
        add_strand(r, relay, end);
        end = relay;
    }
    return end;
}

static bool refuse_chain(const router *r, const point *from, cmb_diags *diags)
{
    cmb_blame(diags, r->floor->circuit, r->group->terminals.items[from->terminal].unit,
              "cannot be wired up: there is no room for the relay poles that it needs");
    return cmb_hint(diags, "leave free tiles between the placed units, or leave out some of their positions");
}

static int compare_points(const void *first, const void *second)
{
    const point *a = first, *b = second;

    if (a->strip != b->strip)
        return a->strip < b->strip ? -1 : 1;
    if (a->at.x != b->at.x)
        return a->at.x < b->at.x ? -1 : 1;
    return a->terminal < b->terminal ? -1 : a->terminal > b->terminal;
}

static int compare_pairs(const void *first, const void *second)
{
    const pair *a = first, *b = second;

    if (a->direct != b->direct)
        return a->direct ? -1 : 1;
    if (a->squared != b->squared)
        return a->squared < b->squared ? -1 : 1;
    int end = a->ends[0] == b->ends[0];

    return a->ends[end] < b->ends[end] ? -1 : a->ends[end] > b->ends[end];
}

/* Sorted into strips as high as the radius. Over long distances a few points stand for each part. */
static point_list choose_points(router *r, const point_list *all, double radius)
{
    bool thin = radius > CMB_POLE_REACH && all->count > FEW_TERMINALS && r->floor->owners;
    point_list chosen = {0};
    cmb_index seen = {0};

    CMB_EACH (const point, each, *all) {
        int64_t key[] = {cmb_partition_root(r->parts, each->terminal),
                         (int64_t)floor(4 * each->at.x / radius), (int64_t)floor(4 * each->at.y / radius)};

        if (!thin || cmb_index_add(&seen, key, sizeof key) == chosen.count)
            CMB_PUSH(chosen,
                     (point){each->at, each->reach, each->terminal, (int64_t)floor(each->at.y / radius)});
    }
    cmb_index_free(&seen);
    if (chosen.count)
        qsort(chosen.items, chosen.count, sizeof *chosen.items, compare_points);
    return chosen;
}

static void add_pairs(router *r, pair_list *pairs, const point *a, const point *b, const point *end,
                      int64_t strip, double radius)
{
    uint32_t part = cmb_partition_root(r->parts, a->terminal);

    for (; b < end && b->strip == strip && b->at.x <= a->at.x + radius; b++) {
        double squared = squared_distance(a->at, b->at), reach = fmin(a->reach, b->reach);

        if (squared <= radius * radius && part != cmb_partition_root(r->parts, b->terminal))
            CMB_PUSH(*pairs, (pair){{a, b}, squared, squared <= reach * reach});
    }
}

/* The pairs within the radius that are not yet joined, best first. */
static pair_list find_pairs(router *r, const point_list *points, double radius)
{
    const point *below = points->items, *end = points->items + points->count;
    pair_list pairs = {0};

    CMB_EACH (const point, a, *points) {
        while (below < end &&
               (below->strip <= a->strip || (below->strip == a->strip + 1 && below->at.x < a->at.x - radius)))
            below++;
        add_pairs(r, &pairs, a, a + 1, end, a->strip, radius);
        add_pairs(r, &pairs, a, below, end, a->strip + 1, radius);
    }
    if (pairs.count)
        qsort(pairs.items, pairs.count, sizeof *pairs.items, compare_pairs);
    return pairs;
}

static bool join_pair(router *r, const pair *ends, cmb_diags *diags)
{
    const point *a = ends->ends[0], *b = ends->ends[1];
    const cmb_terminal *terminals = r->group->terminals.items;

    if ((!ends->direct && !r->floor->owners) || !cmb_partition_join(r->parts, a->terminal, b->terminal))
        return true;
    uint32_t last = ends->direct ? CMB_NONE : find_chain(r, a, b);

    if (!ends->direct && last == CMB_NONE)
        return refuse_chain(r, a, diags);
    add_strand(r, terminals[a->terminal], build_chain(r, last, terminals[b->terminal]));
    r->part_count--;
    return true;
}

static bool join_within(router *r, const point_list *all, double radius, cmb_diags *diags)
{
    point_list points = choose_points(r, all, radius);
    pair_list pairs = find_pairs(r, &points, radius);
    bool ok = true;

    for (size_t i = 0; ok && i < pairs.count; i++)
        ok = join_pair(r, &pairs.items[i], diags);
    free(pairs.items);
    free(points.items);
    return ok;
}

static point point_of(const router *r, uint32_t number)
{
    const cmb_terminal *terminal = &r->group->terminals.items[number];
    const cmb_circuit *circuit = r->floor->circuit;

    return (point){cmb_floor_position(r->floor, terminal),
                   cmb_unit_facts(circuit, &circuit->units.items[terminal->unit]).reach, number, 0};
}

static router start_router(cmb_floor *floor, const cmb_group *group)
{
    router r = {floor, group, cmb_partition_new(group->terminals.count),
                .part_count = group->terminals.count};

    r.slot = group->port.wire != CMB_NONE && floor->circuit->wires.items[group->port.wire].color == CMB_GREEN;
    for (size_t i = 0; i < group->terminals.count; i++)
        r.part_count -= cmb_partition_join(r.parts, i, group->terminals.items[i].joined);
    return r;
}

static void free_router(router *r)
{
    free(r->parts);
    free(r->stops.items);
    free(r->heap.items);
}

bool cmb_route(cmb_floor *floor, const cmb_group *group, cmb_diags *diags)
{
    router r = start_router(floor, group);
    point_list points = {0};
    double radius = CMB_POLE_REACH / 4.0;
    bool ok = true;

    for (uint32_t i = 0; r.part_count > 1 && i < group->terminals.count; i++)
        CMB_PUSH(points, point_of(&r, i));
    while (ok && r.part_count > 1 && (floor->owners || radius < 2 * LONGEST_REACH)) {
        ok = join_within(&r, &points, radius, diags);
        radius *= 2;
    }
    free(points.items);
    free_router(&r);
    return ok;
}

bool cmb_route_stub(cmb_floor *floor, const cmb_group *group, cmb_diags *diags)
{
    router r = start_router(floor, group);
    point lone = point_of(&r, 0);
    uint32_t pole = find_chain(&r, &lone, &lone);

    if (pole == CMB_NONE)
        refuse_chain(&r, &lone, diags);
    else
        build_chain(&r, pole, group->terminals.items[0]);
    free_router(&r);
    return pole != CMB_NONE;
}
