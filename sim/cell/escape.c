/* Two copies of the board run a period apart, for a period. Where they differ is a head: a spaceship, or
 * the front of a stream. Suppose that all round each head, the later copy is the earlier one moved by that
 * head's step. A tile's next generation follows from the tiles within its reach, and these then repeat
 * either in place or moved. So the next period is the same again, with each head a step further, for as
 * long as no head comes near another, another's trail, or anything that stays. */
#include "cell/escape.h"

#include "base/limits.h"
#include "base/partition.h"

enum { SMALLEST_SQUARE = 8 };

/* A square of the plane in which something happened. Its side is twice a generation's reach, or more. */
typedef struct square {
    cmb_rect box;
    bool differs;
    cmb_rect first, last; /* the bounds of the differences as the period began and ended */
} square;

typedef struct head {
    cmb_rect box; /* of all its differences, and a square more */
    int64_t dx, dy;
    uint32_t body;  /* the same for heads that something connects */
    cmb_rect trail; /* what stays within a step behind it */
} head;

typedef struct escape_survey {
    const cmb_replay *replay;
    int64_t period, side;
    int64_t time; /* within the period */
    cmb_index places;
    CMB_LIST(square) squares;
    uint32_t recent; /* the square that was last looked up */
    CMB_LIST(head) heads;
    cmb_rects obstacles;
} escape_survey;

static bool meet(cmb_rect a, cmb_rect b)
{
    return cmb_rect_intersect(a, b).width > 0;
}

static square *square_at(escape_survey *s, int64_t x, int64_t y)
{
    if (s->squares.count == 0 || !cmb_rect_contains(s->squares.items[s->recent].box, x, y)) {
        cmb_rect box = {x - cmb_wrap(x, s->side), y - cmb_wrap(y, s->side), s->side, s->side};

        s->recent = cmb_index_add(&s->places, &box, sizeof box);
        if (s->recent == s->squares.count)
            CMB_PUSH(s->squares, (square){.box = box});
    }
    return &s->squares.items[s->recent];
}

static bool note_presence(void *s, int64_t x, int64_t y)
{
    square_at(s, x, y);
    return true;
}

static bool note_difference(void *context, int64_t x, int64_t y)
{
    escape_survey *s = context;
    square *at = square_at(s, x, y);

    at->differs = true;
    if (s->time == 0)
        at->first = cmb_rect_union(at->first, (cmb_rect){x, y, 1, 1});
    if (s->time == s->period)
        at->last = cmb_rect_union(at->last, (cmb_rect){x, y, 1, 1});
    return true;
}

static bool map_squares(escape_survey *s, cmb_engine *early, cmb_engine *late)
{
    return cmb_replay_matches(s->replay,
                              (cmb_match){early, late, .tolerates = note_difference, .context = s}) &&
           cmb_replay_matches(s->replay, (cmb_match){early, early, .tolerates = note_presence, .context = s});
}

/* Where a head is in this period and the next. */
static cmb_rect stride(const head *h)
{
    return cmb_rect_union(h->box, cmb_rect_moved(h->box, h->dx, h->dy));
}

static bool heads_move(escape_survey *s, cmb_engine *early, cmb_engine *late)
{
    CMB_EACH (const head, h, s->heads) {
        if (!cmb_replay_matches(s->replay, (cmb_match){early, late, h->dx, h->dy, .within = stride(h)}))
            return false;
    }
    return true;
}

static bool holds_for_a_period(escape_survey *s,
                               bool (*holds)(escape_survey *, cmb_engine *early, cmb_engine *late))
{
    cmb_engine *early = cmb_replay_start(s->replay, 0), *late = cmb_replay_start(s->replay, s->period);

    for (s->time = 0; s->time <= s->period && holds(s, early, late); s->time++) {
        early = cmb_replay_advance(early, 1);
        late = cmb_replay_advance(late, 1);
    }
    cmb_replay_end(early);
    cmb_replay_end(late);
    return s->time > s->period;
}

/* Joins the squares that touch. The caller frees the partition. */
static uint32_t *connect(const escape_survey *s, bool only_differences)
{
    uint32_t *groups = cmb_partition_new(s->squares.count);

    for (size_t i = 0; i < s->squares.count; i++) {
        for (int k = 0; k < 4; k++) {
            cmb_rect beside =
                cmb_rect_moved(s->squares.items[i].box, (k % 3 - 1) * s->side, (k / 3 - 1) * s->side);
            uint32_t other = cmb_index_find(&s->places, &beside, sizeof beside);

            if (other != CMB_NONE &&
                (!only_differences || (s->squares.items[i].differs && s->squares.items[other].differs)))
                cmb_partition_join(groups, i, other);
        }
    }
    return groups;
}

/* The two ends of a gap in a stream, or of a row of spaceships, make one head. */
static void add_head(escape_survey *s, head added)
{
    CMB_EACH (head, h, s->heads) {
        if (h->body == added.body && h->dx == added.dx && h->dy == added.dy) {
            h->box = cmb_rect_union(h->box, added.box);
            return;
        }
    }
    CMB_PUSH(s->heads, added);
}

/* Guesses each head's step. False if something differs and does not move. */
static bool find_heads(escape_survey *s)
{
    uint32_t *bodies = connect(s, false), *groups = connect(s, true);
    square *totals = cmb_alloc(s->squares.count, sizeof *totals);
    bool all_move = true;

    for (size_t i = 0; i < s->squares.count; i++) {
        const square *part = &s->squares.items[i];
        square *total = &totals[cmb_partition_root(groups, i)];

        *total = (square){cmb_rect_union(total->box, part->box), part->differs,
                          cmb_rect_union(total->first, part->first), cmb_rect_union(total->last, part->last)};
    }
    for (size_t i = 0; i < s->squares.count && all_move; i++) {
        const square *total = &totals[i];
        head found = {cmb_rect_grow(total->box, s->side), total->last.x - total->first.x,
                      total->last.y - total->first.y, .body = cmb_partition_root(bodies, i)};

        if (!total->differs)
            continue;
        all_move = total->first.width && total->last.width && (found.dx || found.dy);
        add_head(s, found);
    }
    free(totals);
    free(groups);
    free(bodies);
    return all_move && s->heads.count > 0;
}

static bool is_in_a_head(void *context, int64_t x, int64_t y)
{
    CMB_EACH (const head, h, ((escape_survey *)context)->heads) {
        if (cmb_rect_contains(h->box, x, y))
            return true;
    }
    return false;
}

static void find_obstacles(escape_survey *s)
{
    CMB_EACH (const square, part, s->squares) {
        if (is_in_a_head(s, part->box.x, part->box.y))
            continue;
        CMB_PUSH(s->obstacles, part->box);
        CMB_EACH (head, h, s->heads) {
            if (meet(part->box, cmb_rect_moved(h->box, -h->dx, -h->dy)))
                h->trail = cmb_rect_union(h->trail, part->box);
        }
    }
    /* An edited tile may be idle, and still treat a spaceship differently. */
    CMB_EACH (const cmb_edit, edit, s->replay->sim->world.edits)
        CMB_PUSH(s->obstacles, (cmb_rect){edit->site.x, edit->site.y, 1, 1});
}

/* A box whose lower and upper sides, in x and in y, each move by their own step a period. */
typedef struct course {
    int64_t low[2], high[2], low_step[2], high_step[2];
} course;

/* With `trails`, the sides at the back stay where they are. */
static course course_of(cmb_rect box, int64_t dx, int64_t dy, bool trails)
{
    return (course){{box.x, box.y},
                    {box.x + box.width, box.y + box.height},
                    {trails ? CMB_MIN(dx, 0) : dx, trails ? CMB_MIN(dy, 0) : dy},
                    {trails ? CMB_MAX(dx, 0) : dx, trails ? CMB_MAX(dy, 0) : dy}};
}

/* The first period in which they overlap, or CMB_NEVER. */
static int64_t first_meeting(course a, course b)
{
    int64_t from = 0, to = CMB_NEVER;

    for (int i = 0; i < 4; i++) {
        const course *one = i % 2 ? &a : &b, *other = i % 2 ? &b : &a;
        int64_t lead = one->high[i / 2] - other->low[i / 2],
                gain = one->high_step[i / 2] - other->low_step[i / 2];

        if (lead <= 0 && gain <= 0)
            return CMB_NEVER;
        if (lead <= 0)
            from = CMB_MAX(from, -lead / gain + 1);
        else if (gain < 0)
            to = CMB_MIN(to, (lead - 1) / -gain);
    }
    return from <= to ? from : CMB_NEVER;
}

static int64_t clear_periods(const escape_survey *s)
{
    int64_t clear = CMB_NEVER;

    CMB_EACH (const head, h, s->heads) {
        course own = course_of(stride(h), h->dx, h->dy, false);

        CMB_EACH (const cmb_rect, obstacle, s->obstacles) {
            int64_t meeting = first_meeting(own, course_of(*obstacle, 0, 0, false));

            clear = CMB_MIN(clear, meeting);
        }
        CMB_EACH (const head, other, s->heads) {
            cmb_rect box = cmb_rect_union(stride(other), cmb_rect_moved(other->box, -other->dx, -other->dy));
            int64_t meeting = first_meeting(own, course_of(box, other->dx, other->dy, other->trail.width));

            if (other->dx != h->dx || other->dy != h->dy)
                clear = CMB_MIN(clear, meeting);
        }
    }
    return clear;
}

/* A stream and a puffer's trail both repeat in place and moved. Spaceships repeat sooner moved, and what a
 * puffer leaves, sooner in place. */
static bool leaves_stream(const escape_survey *s, const head *h, cmb_engine *early)
{
    cmb_engine *late = cmb_replay_start(s->replay, 0);
    bool stays = false, flies = false;

    for (int64_t time = 1; time <= s->period && !stays && !flies; time++) {
        late = cmb_replay_advance(late, 1);
        stays = s->period % time == 0 &&
                cmb_replay_matches(s->replay, (cmb_match){early, late, .within = h->trail});
        flies = h->dx * time % s->period == 0 && h->dy * time % s->period == 0 &&
                cmb_replay_matches(s->replay, (cmb_match){early, late, h->dx * time / s->period,
                                                          h->dy * time / s->period, .within = h->trail});
    }
    cmb_replay_end(late);
    return flies && !stays;
}

/* False if some head leaves another trail than a stream. */
static bool find_gun_period(escape_survey *s, int64_t *period)
{
    cmb_engine *early = cmb_replay_start(s->replay, 0), *late = cmb_replay_start(s->replay, 0);
    bool trails = false, streams = true;

    CMB_EACH (const head, h, s->heads) {
        trails |= h->trail.width > 0;
        streams = streams && (!h->trail.width || leaves_stream(s, h, early));
    }
    for (*period = 0; trails && streams && *period < s->period;) {
        late = cmb_replay_advance(late, 1);
        if (s->period % ++*period == 0 &&
            cmb_replay_matches(s->replay, (cmb_match){early, late, .tolerates = is_in_a_head, .context = s}))
            break;
    }
    cmb_replay_end(early);
    cmb_replay_end(late);
    return streams;
}

bool cmb_escape_prove(const cmb_replay *replay, int64_t period, cmb_escape *escape)
{
    escape_survey s = {.replay = replay, .period = period};

    s.side = CMB_MAX(2 * cmb_replay_reach(replay), SMALLEST_SQUARE);
    *escape = (cmb_escape){.period = period};
    bool proved = holds_for_a_period(&s, map_squares) && find_heads(&s) && holds_for_a_period(&s, heads_move);

    if (proved) {
        find_obstacles(&s);
        int64_t clear = clear_periods(&s);

        escape->lasts = clear == CMB_NEVER ? clear : CMB_MIN(clear, CMB_LIMIT_TICK / period) * period;
        proved = clear == 0 || find_gun_period(&s, &escape->gun_period);
    }
    cmb_index_free(&s.places);
    free(s.squares.items);
    free(s.heads.items);
    free(s.obstacles.items);
    return proved;
}
