/* The search over wirings: an exact cover of the neighbours by adders, which must also take colours. */
#include <string.h>

#include "cell/design/design.h"
#include "engine/lattice/crew.h"

enum {
    CENTRE = -1, /* in place of a neighbour's number */
    NOWHERE = -2,
    STEPS_A_TURN = 1 << 20,
    MOST_WITH_TIES = 12, /* with more neighbours, there are too many equal designs to look for the plainest */
    STRIPES = 8,
};

/* One thread's place in the search. It takes every nth choice of the first adder. */
typedef struct wiring_cursor {
    int depth; /* -1 when it is done */
    size_t next[CMB_SUM_NEIGHBORS];
    uint64_t counted[CMB_SUM_NEIGHBORS];
    uint64_t tried;
    cmb_design partial, best;
} wiring_cursor;

typedef struct wiring_search {
    const cmb_sum_rule *sums;
    const cmb_design_goal *goal;
    int period;
    cmb_judge judges[CMB_MOST_JUDGES];
    int judge_count, least_judge;
    CMB_LIST(cmb_adder) adders; /* by the first neighbour that they count */
    size_t first[CMB_SUM_NEIGHBORS + 1];
    size_t lane_count;
    wiring_cursor *lanes;
} wiring_search;

static cmb_offset plus(cmb_offset a, cmb_offset b)
{
    return (cmb_offset){a.dx + b.dx, a.dy + b.dy};
}

static cmb_offset minus(cmb_offset a, cmb_offset b)
{
    return (cmb_offset){a.dx - b.dx, a.dy - b.dy};
}

static int length_of(cmb_offset offset)
{
    return abs(offset.dx) + abs(offset.dy);
}

static int neighbor_at(const cmb_sum_rule *sums, cmb_offset offset)
{
    for (int i = 0; i < sums->count; i++) {
        if (length_of(minus(offset, sums->offsets[i])) == 0)
            return i;
    }
    return length_of(offset) ? NOWHERE : CENTRE;
}

/* Whether it counts neighbours of one weight, each once. */
static bool find_counts(cmb_adder *adder, const cmb_sum_rule *sums)
{
    for (int i = 0; i < adder->ins * adder->outs; i++) {
        int number = neighbor_at(sums, minus(adder->in[i % adder->ins], adder->out[i / adder->ins]));

        adder->own += number == CENTRE;
        if (number == CENTRE)
            continue;
        if (number == NOWHERE || adder->counts >> number & 1 ||
            (adder->weight && adder->weight != sums->weights[number]))
            return false;
        adder->counts |= UINT64_C(1) << number;
        adder->weight = sums->weights[number];
    }
    adder->own *= adder->weight;
    return adder->counts != 0;
}

/* An adder beyond a dead edge is missing. That is harmless if it lies between whatever it reads and drives.
 */
static bool lies_between(const cmb_adder *adder)
{
    for (int i = 0; i < 4; i++) {
        cmb_offset in = adder->in[i % 2], out = adder->out[i / 2];

        if (in.dx * out.dx > 0 || in.dy * out.dy > 0)
            return false;
    }
    return true;
}

/* It is plainer to read a neighbour than to drive one. */
static int length_of_wires(const cmb_adder *adder)
{
    return 2 * (length_of(adder->in[0]) + length_of(adder->in[1])) +
           3 * (length_of(adder->out[0]) + length_of(adder->out[1]));
}

/* Moving an adder changes nothing that it counts. It goes where its wires are shortest, which is level with
 * one of its ports in each direction. */
static bool place(cmb_adder *adder, cmb_edge edge)
{
    const cmb_adder start = *adder;
    const cmb_offset ports[] = {start.in[0], start.in[1], start.out[0], start.out[1]};
    bool placed = false;

    for (int i = 0; i < 16; i++) {
        cmb_offset to = {ports[i % 4].dx, ports[i / 4].dy};
        cmb_adder moved = start;

        for (int port = 0; port < 2; port++) {
            moved.in[port] = minus(start.in[port], to);
            moved.out[port] = minus(start.out[port], to);
        }
        if ((edge != CMB_EDGE_DEAD || lies_between(&moved)) &&
            (!placed || length_of_wires(&moved) < length_of_wires(adder))) {
            *adder = moved;
            placed = true;
        }
    }
    return placed;
}

static bool comes_before(cmb_offset a, cmb_offset b)
{
    return a.dy != b.dy ? a.dy < b.dy : a.dx < b.dx;
}

/* What an adder counts is a parallelogram: `corner`, the corners next to it, and the fourth. */
static void add_adder(wiring_search *s, cmb_offset corner, cmb_offset also_read, cmb_offset also_told)
{
    cmb_offset across = minus(also_read, corner), along = minus(corner, also_told);
    cmb_adder adder = {1 + (length_of(across) > 0), 1 + (length_of(along) > 0), .in = {{0, 0}, across}};

    adder.out[0] = minus(adder.in[0], corner);
    adder.out[1] = plus(adder.out[0], along);
    if (comes_before(also_read, corner) || comes_before(also_told, corner) || !find_counts(&adder, s->sums))
        return;
    if (s->period == 1 ? adder.ins == 1 && !adder.own : place(&adder, s->goal->edge))
        CMB_PUSH(s->adders, adder);
}

/* Those that count the most come first, so that the first wiring is already good. */
static int compare_adders(const void *first, const void *second)
{
    const cmb_adder *a = first, *b = second;
    int order = __builtin_ctzll(a->counts) - __builtin_ctzll(b->counts);

    order = order ? order : __builtin_popcountll(b->counts) - __builtin_popcountll(a->counts);
    order = order ? order : length_of_wires(a) - length_of_wires(b);
    order = order ? order : memcmp(a->in, b->in, sizeof a->in);
    return order ? order : memcmp(a->out, b->out, sizeof a->out);
}

static void list_adders(wiring_search *s)
{
    cmb_offset cells[CMB_SUM_NEIGHBORS + 1] = {{0}};
    int count = s->sums->count + 1;

    memcpy(cells, s->sums->offsets, (size_t)s->sums->count * sizeof *cells);
    for (int i = 0; i < count * count * count; i++)
        add_adder(s, cells[i % count], cells[i / count % count], cells[i / count / count]);
    if (s->adders.count)
        qsort(s->adders.items, s->adders.count, sizeof *s->adders.items, compare_adders);
    for (size_t i = 0; i < s->adders.count; i++) {
        for (int later = __builtin_ctzll(s->adders.items[i].counts) + 1; later <= s->sums->count; later++)
            s->first[later] = i + 1;
    }
}

/* A wire's copies are coloured in stripes: that of cell (x, y) by whether (slope.dx x + slope.dy y) modulo 8
 * is below 4. An adder's two ports must then always differ, or always agree and so need a second wire.
 * Returns false if they do neither, and otherwise gives the adders of the second kind. */
static bool colour(const cmb_design *design, cmb_offset slope, bool outputs, uint64_t *agreeing)
{
    *agreeing = 0;
    for (int i = 0; i < design->adder_count; i++) {
        const cmb_adder *adder = &design->adders[i];
        cmb_offset gap = outputs ? minus(adder->out[1], adder->out[0]) : minus(adder->in[1], adder->in[0]);
        int shift = (slope.dx * gap.dx + slope.dy * gap.dy) % STRIPES;

        if (shift % (STRIPES / 2))
            return false;
        *agreeing |= (uint64_t)(shift == 0 && length_of(gap) > 0) << i;
    }
    return true;
}

static cmb_offset slope_of(int number)
{
    return (cmb_offset){number % STRIPES, number / STRIPES};
}

/* The cells in the block that repeats. */
static int block_of(cmb_offset slope)
{
    return (STRIPES >> __builtin_ctz((unsigned)slope.dx | STRIPES)) *
           (STRIPES >> __builtin_ctz((unsigned)slope.dy | STRIPES));
}

/* Chooses the colours for the inputs, the outputs or both. Returns how much fuss they are, or -1. */
static int colour_ports(cmb_design *design, bool inputs, bool outputs)
{
    enum { FUSS_OF_A_WIRE = STRIPES * STRIPES };
    const cmb_judge *judge = &design->judge;
    /* A decider that has no port to spare reads only one wire of counts. A pair's state wire is a second. */
    int seconds = judge->form == CMB_BY_PAIR ? 1 : judge->direct || judge->period == 1 ? 0 : -1;
    int least = -1;

    for (int i = 0; i < STRIPES * STRIPES; i++) {
        uint64_t in = 0, out = 0;

        if ((inputs && !colour(design, slope_of(i), false, &in)) ||
            (outputs && (!colour(design, slope_of(i), true, &out) ||
                         (seconds >= 0 && __builtin_popcountll(out) != seconds))))
            continue;
        int fuss = FUSS_OF_A_WIRE * ((in != 0) + (out != 0)) + block_of(slope_of(i));

        if (least >= 0 && fuss >= least)
            continue;
        least = fuss;
        design->second_in = inputs ? in : design->second_in;
        design->second_out = outputs ? out : design->second_out;
    }
    return least;
}

/* A decider that reads the state wire beside the count wire ties their colours together. */
static int colour_design(cmb_design *design)
{
    if (design->judge.direct || design->judge.period == 1)
        return colour_ports(design, true, true);
    return colour_ports(design, true, false) + colour_ports(design, false, true);
}

static bool is_better(const cmb_design *a, const cmb_design *b)
{
    if (!a->units || !b->units || a->units != b->units)
        return a->units && (!b->units || a->units < b->units);
    if (a->judge.period != b->judge.period || a->fuss != b->fuss)
        return a->judge.period != b->judge.period ? a->judge.period < b->judge.period : a->fuss < b->fuss;
    /* So that the number of threads changes nothing. */
    for (int i = 0; i < CMB_MIN(a->adder_count, b->adder_count); i++) {
        if (compare_adders(&a->adders[i], &b->adders[i]))
            return compare_adders(&a->adders[i], &b->adders[i]) < 0;
    }
    return false;
}

/* Tries each judge on a whole wiring. */
static void complete(const wiring_search *s, cmb_design *design, cmb_design *best)
{
    int own = 0, length = 0;

    for (int i = 0; i < design->adder_count; i++) {
        own += design->adders[i].own;
        length += length_of_wires(&design->adders[i]);
    }
    for (const cmb_judge *judge = s->judges; judge < s->judges + s->judge_count; judge++) {
        design->judge = *judge;
        design->units = design->adder_count + judge->units;
        if ((!judge->selves && judge->own != own) || (best->units && design->units > best->units))
            continue;
        int colours = colour_design(design);

        if (colours < 0)
            continue;
        int64_t strangeness = 4 * judge->form + 2 * (judge->scale != 1 + judge->direct) + (own != 0);

        design->judge.own = own;
        design->fuss = strangeness << 32 | (int64_t)colours << 16 | length;
        if (is_better(design, best))
            *best = *design;
    }
}

static bool may_win(const wiring_search *s, const wiring_cursor *l, int adders, int uncounted)
{
    int widest = s->period == 1 ? 2 : 4, least = adders + (uncounted + widest - 1) / widest + s->least_judge;

    return !l->best.units || least < l->best.units ||
           (least == l->best.units && (s->period < l->best.judge.period || s->sums->count <= MOST_WITH_TIES));
}

/* Each step gives the first neighbour that is not yet counted its next adder. */
static void take_turn(void *context, size_t number, int worker)
{
    const wiring_search *s = context;
    wiring_cursor *l = &s->lanes[number];

    (void)worker;
    for (int step = 0; step < STEPS_A_TURN && l->depth >= 0; step++) {
        size_t choice = l->next[l->depth];
        uint64_t counted = l->counted[l->depth];

        if (choice >= s->first[__builtin_ctzll(~counted) + 1]) {
            l->depth--;
            continue;
        }
        const cmb_adder *adder = &s->adders.items[choice];
        int uncounted = s->sums->count - __builtin_popcountll(counted | adder->counts);

        l->next[l->depth] += l->depth ? 1 : s->lane_count;
        if (adder->counts & counted || !may_win(s, l, l->depth + 1, uncounted))
            continue;
        l->tried++;
        l->partial.adders[l->depth] = *adder;
        l->partial.adder_count = l->depth + 1;
        if (uncounted == 0) {
            complete(s, &l->partial, &l->best);
            step += STRIPES * STRIPES * s->sums->count;
            continue;
        }
        l->counted[++l->depth] = counted |= adder->counts;
        l->next[l->depth] = s->first[__builtin_ctzll(~counted)];
    }
}

static void release_crew(void *crew)
{
    cmb_crew_free(crew);
}

/* The lanes share their best between turns. */
static bool run_lanes(wiring_search *s, cmb_design *best)
{
    cmb_crew *crew = cmb_hold(cmb_crew_new((int)s->lane_count), release_crew);
    bool done = false, goes_on = true;

    while (!done && goes_on) {
        uint64_t tried = 0;

        for (size_t i = 0; i < s->lane_count; i++)
            s->lanes[i].best = *best;
        cmb_crew_run(crew, take_turn, s, s->lane_count);
        done = true;
        for (const wiring_cursor *l = s->lanes; l < s->lanes + s->lane_count; l++) {
            if (is_better(&l->best, best))
                *best = l->best;
            done &= l->depth < 0;
            tried += l->tried;
        }
        goes_on = !s->goal->goes_on || s->goal->goes_on(s->goal->context, best, tried);
    }
    cmb_crew_free(cmb_let_go(crew));
    return done;
}

static bool search_period(const cmb_sum_rule *sums, const cmb_design_goal *goal, int period, cmb_design *best)
{
    wiring_search s = {sums, goal, period, .least_judge = INT16_MAX,
                       .lane_count = (size_t)CMB_MAX(goal->threads, 1)};

    /* No set-up script can load a pair in its own game, so it is only for those who ask for one tick. */
    s.judge_count = cmb_find_judges(sums, goal->era, period, goal->period == 1, s.judges);
    for (int i = 0; i < s.judge_count; i++)
        s.least_judge = CMB_MIN(s.least_judge, s.judges[i].units);
    if (s.judge_count == 0 || sums->count == 0) {
        complete(&s, &(cmb_design){0}, best);
        return true;
    }
    list_adders(&s);
    s.lanes = cmb_alloc(s.lane_count, sizeof *s.lanes);
    for (size_t i = 0; i < s.lane_count; i++)
        s.lanes[i].next[0] = i;
    bool done = run_lanes(&s, best);

    free(s.adders.items);
    free(s.lanes);
    return done;
}

/* A third tick saves nothing: a table is no smaller than a list. */
bool cmb_design_find(const cmb_sum_rule *sums, const cmb_design_goal *goal, cmb_design *best)
{
    *best = (cmb_design){0};
    return search_period(sums, goal, goal->period ? goal->period : 2, best) &&
           (goal->period || search_period(sums, goal, 1, best));
}

void cmb_design_put_family(cmb_text *out, const cmb_design_goal *goal, const char *indent)
{
    static const char *const judges[] = {
        [CMB_ERA_2_0] = "a list of conditions",
        [CMB_ERA_1_1] = "one comparison, a list in constants or a table of bits",
        [CMB_ERA_0_12] = "one comparison or a list in constants",
    };

    cmb_text_printf(out,
                    "one cell to a tile; each neighbour is counted once, by %s;\n%sthe total is judged by %s",
                    goal->period == 1 ? "a copy of the decider"
                    : goal->period    ? "an adder"
                                      : "an adder or a copy of the decider",
                    indent, judges[goal->era]);
    if (goal->era != CMB_ERA_2_0 && goal->period != 1)
        cmb_text_printf(out, ";\n%smultipliers are 1, 2 or multiples of 2^22", indent);
}
