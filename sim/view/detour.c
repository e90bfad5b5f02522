/* Shortest paths on a lattice of points, in which a turn costs extra and no two lines share a stretch. */
#include "view/detour.h"

#include <math.h>
#include <string.h>

enum {
    MOST_POINTS = 150000,
    FINEST_STEP = 7, /* lengths are in the page's points */
    MARGIN = 3,
    ARROW = 7,
    TURN_COST = 10,
    FRAME_COST = 2,
    CROSSING_COST = 4,
    COSTS = 32, /* more than any one move costs */
};

enum { ACROSS = 1, DOWN = 2, SOLID = 4, IN_FRAME = 8 }; /* what is at a point */

enum { LEFTWARD = 2 }; /* against the flow, so no line starts or ends that way */

static const int steps_x[] = {1, 0, -1, 0}, steps_y[] = {0, 1, 0, -1};

/* A state is a point and the direction in which it is left or was reached. */
typedef struct detour_finder {
    double step;
    int width, height;
    uint8_t *points;
    uint32_t *costs, *previous;       /* by state */
    CMB_LIST(uint32_t) queues[COSTS]; /* by cost, in a ring */
    size_t queued;
} detour_finder;

static cmb_point place_of(const detour_finder *r, uint32_t state)
{
    int point = (int)(state / 4), row = point / r->width;

    return (cmb_point){point % r->width * r->step, row * r->step};
}

static void mark(detour_finder *r, const cmb_point corners[2], double margin, uint8_t what)
{
    int left = (int)ceil((corners[0].x - margin) / r->step),
        right = (int)floor((corners[1].x + margin) / r->step);
    int low = (int)ceil((corners[0].y - margin) / r->step),
        high = (int)floor((corners[1].y + margin) / r->step);

    for (int y = CMB_MAX(low, 0); y <= high && y < r->height; y++) {
        for (int x = CMB_MAX(left, 0); x <= right && x < r->width; x++)
            r->points[y * r->width + x] |= what;
    }
}

static double margin_of(const detour_finder *r)
{
    return fmax(MARGIN, r->step / 2);
}

/* Whether a line at this point, heading that way, is about to meet the box well away from its corners. */
static bool faces(const detour_finder *r, cmb_point at, int direction, const cmb_point box[2],
                  cmb_point *meeting)
{
    bool across = direction % 2 == 0;
    int side = direction / 2;
    double gap = across ? box[side].x - at.x : box[side].y - at.y;
    double aside = across ? at.y - (box[0].y + box[1].y) / 2 : at.x - (box[0].x + box[1].x) / 2;

    *meeting = across ? (cmb_point){box[side].x, at.y} : (cmb_point){at.x, box[side].y};
    gap = side ? -gap : gap;
    return gap > 0 && gap <= margin_of(r) + r->step &&
           fabs(aside) <= fmax(r->step / 2, across ? 0 : (box[1].x - box[0].x) / 2 - 20);
}

static void offer(detour_finder *r, uint32_t state, uint32_t cost, uint32_t previous)
{
    uint8_t there = r->points[state / 4];

    if (there & (SOLID | (state % 2 ? DOWN : ACROSS)) || cost >= r->costs[state])
        return;
    r->costs[state] = cost;
    r->previous[state] = previous;
    CMB_PUSH(r->queues[cost % COSTS], state);
    r->queued++;
}

static void move_on(detour_finder *r, uint32_t state)
{
    int point = (int)(state / 4), heading = (int)(state % 4);

    for (int direction = 0; direction < 4; direction++) {
        int x = point % r->width + steps_x[direction], y = point / r->width + steps_y[direction];
        bool turns = direction != heading;

        if (x < 0 || y < 0 || x >= r->width || y >= r->height || direction == (heading + 2) % 4 ||
            (turns && (r->points[point] & (ACROSS | DOWN) || r->previous[state] == CMB_NONE)))
            continue;
        uint8_t there = r->points[y * r->width + x];

        offer(r, (uint32_t)(4 * (y * r->width + x) + direction),
              r->costs[state] + 1 + turns * TURN_COST + (there & IN_FRAME ? FRAME_COST : 0) +
                  (there & (ACROSS | DOWN) ? CROSSING_COST : 0),
              state);
    }
}

/* The last state of the cheapest way, or CMB_NONE. */
static uint32_t search(detour_finder *r, const cmb_point *from, const cmb_point *to)
{
    uint32_t states = 4 * (uint32_t)(r->width * r->height);
    cmb_point meeting;

    memset(r->costs, 0xFF, states * sizeof *r->costs);
    r->queued = 0;
    for (int i = 0; i < COSTS; i++)
        r->queues[i].count = 0;
    for (uint32_t state = 0; state < states; state++) {
        if (state % 4 != LEFTWARD && faces(r, place_of(r, state), (int)(state + 2) % 4, from, &meeting))
            offer(r, state, 0, CMB_NONE);
    }
    for (uint32_t cost = 0; r->queued > 0; cost++) {
        while (r->queues[cost % COSTS].count > 0) {
            uint32_t state = r->queues[cost % COSTS].items[--r->queues[cost % COSTS].count];

            r->queued--;
            if (r->costs[state] == cost && state % 4 != LEFTWARD &&
                faces(r, place_of(r, state), (int)(state % 4), to, &meeting))
                return state;
            if (r->costs[state] == cost)
                move_on(r, state);
        }
    }
    return CMB_NONE;
}

/* Takes the way's points, and appends it as the straight pieces of a spline. */
static void put_way(cmb_text *dot, detour_finder *r, uint32_t last, const cmb_point *from,
                    const cmb_point *to)
{
    CMB_LIST(cmb_point) corners = {0};
    cmb_point tip, start;

    faces(r, place_of(r, last), (int)(last % 4), to, &tip);
    CMB_PUSH(corners, (cmb_point){tip.x - ARROW * steps_x[last % 4], tip.y - ARROW * steps_y[last % 4]});
    for (uint32_t state = last; state != CMB_NONE; state = r->previous[state]) {
        uint32_t before = r->previous[state];

        r->points[state / 4] |= state % 2 ? DOWN : ACROSS;
        if (before == CMB_NONE) {
            faces(r, place_of(r, state), (int)(state + 2) % 4, from, &start);
        } else if (before % 4 != state % 4) {
            r->points[before / 4] |= ACROSS | DOWN;
            CMB_PUSH(corners, place_of(r, before));
        }
    }
    cmb_text_printf(dot, "pos=\"e,%.1f,%.1f %.1f,%.1f", tip.x, tip.y, start.x, start.y);
    for (size_t i = corners.count; i-- > 0; start = corners.items[i])
        cmb_text_printf(dot, " %.1f,%.1f %.1f,%.1f %.1f,%.1f", start.x, start.y, corners.items[i].x,
                        corners.items[i].y, corners.items[i].x, corners.items[i].y);
    cmb_text_putc(dot, '"');
    free(corners.items);
}

static const cmb_point *box_named(const char *name, const cmb_obstacle *obstacles, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(obstacles[i].name, name) == 0)
            return obstacles[i].corners;
    }
    return NULL;
}

void cmb_detours_route(cmb_text *dot, const cmb_graph *graph, const cmb_obstacle *obstacles, size_t count)
{
    cmb_point page = {0};

    for (size_t i = 0; i < count; i++) {
        if (obstacles[i].kind == CMB_OBSTACLE_PAGE)
            page = obstacles[i].corners[1];
    }
    detour_finder r = {.step = fmax(FINEST_STEP, sqrt(page.x * page.y / MOST_POINTS))};

    r.width = (int)(page.x / r.step) + 1;
    r.height = (int)(page.y / r.step) + 1;
    r.points = cmb_alloc((size_t)r.width * (size_t)r.height, 1);
    r.costs = cmb_alloc((size_t)r.width * (size_t)r.height, 4 * sizeof *r.costs);
    r.previous = cmb_alloc((size_t)r.width * (size_t)r.height, 4 * sizeof *r.previous);
    for (size_t i = 0; i < count; i++) {
        if (obstacles[i].kind != CMB_OBSTACLE_PAGE)
            mark(&r, obstacles[i].corners,
                 obstacles[i].kind == CMB_OBSTACLE_SOLID ? margin_of(&r) : 2 * MARGIN,
                 obstacles[i].kind == CMB_OBSTACLE_SOLID ? SOLID : IN_FRAME);
    }
    CMB_EACH (const cmb_detour, detour, graph->detours) {
        const cmb_point *from = box_named(detour->ends[0], obstacles, count),
                        *to = box_named(detour->ends[1], obstacles, count);
        uint32_t last = from && to ? search(&r, from, to) : CMB_NONE;

        if (last == CMB_NONE)
            continue;
        cmb_text_printf(dot, "%s -> %s [%s, ", detour->ends[0], detour->ends[1], detour->attributes);
        put_way(dot, &r, last, from, to);
        cmb_text_put(dot, "]\n");
    }
    for (int i = 0; i < COSTS; i++)
        free(r.queues[i].items);
    free(r.points);
    free(r.costs);
    free(r.previous);
}
