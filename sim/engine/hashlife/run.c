/* A run as a series of moves. All ticks but the last keep only the outlets, and go in powers of two of
 * strides; the last works out every unit's output. Where it can, a long run keeps only the core (cone.h), or
 * packs (packs.h), in which form it may also end. */
#include <inttypes.h>
#include <math.h>

#include "engine/hashlife/state.h"

enum {
    /* A move may be followed by a longer one if it took less than this share of the budget. */
    ROOMY_SHARE = 8,
    /* A pattern that takes more than this share leaves too little room to remember anything. */
    CROWDED_SHARE = 4,
    /* For fewer, stripping the tiles to their cores and back costs more than it saves. */
    FEWEST_CORE_STRIDES = 16,
    /* The work of giving the core of one chunk back to the lattice engine. */
    RETURNING_WORK = 20000,
    /* The first comparison with the rival comes after this much work at most. */
    LATEST_REVIEW = 100000000,
    /* After an interruption, the most nodes that reaching a whole state may take. */
    GRACE_NODES = 1 << 18,
    NODES_BETWEEN_REPORTS = 1 << 19,
};

typedef enum ending { GOING, AT_STOP, INTERRUPTED, FULL, TOO_FAR, UNSETTLED, OUTPACED } ending;

typedef struct journey {
    cmb_hashlife *hashlife;
    const cmb_run *run;
    cmb_plane plane;
    int64_t ticks; /* that the plane is ahead of the engine's */
    int longest;   /* the next move is of 2^longest strides at most, or one tick if this is negative */
    bool watches, core_only, packed;
    bool stranded; /* in a form that it cannot end in */
    uint32_t stop;

    /* In nodes: the work at the start, at which to compare with the rival, and unless 0, at which to give up.
     */
    uint64_t work_before, next_review, deadline;
    uint64_t next_report;
    int64_t ticks_reviewed; /* or that the rival has run itself */
    double rival_work;      /* that it would have needed for those which it has not */
    bool abandoned;         /* the rival had better run those ticks again than be given the state */
} journey;

void cmb_hashlife_collect(cmb_hashlife *hashlife, cmb_plane *other)
{
    cmb_plane *planes[3] = {&hashlife->plane};
    size_t count = 1;

    if (hashlife->before.root)
        planes[count++] = &hashlife->before;
    if (other)
        planes[count++] = other;
    cmb_nodes_collect(&hashlife->nodes, planes, count);
    hashlife->kept = cmb_nodes_bytes(&hashlife->nodes);
    hashlife->seen_plane.root = 0;
}

void cmb_hashlife_move(cmb_hashlife *hashlife, cmb_plane *plane, int move)
{
    hashlife->mover.budget = SIZE_MAX;
    hashlife->mover.most_work = UINT64_MAX;
    hashlife->mover.interrupt = NULL;
    cmb_move(&hashlife->mover, plane, move);
}

void cmb_hashlife_unpack(cmb_hashlife *hashlife)
{
    cmb_plane plane = hashlife->before;

    if (!plane.root)
        return;
    cmb_hashlife_move(hashlife, &plane, CMB_MOVE_UNPACK);
    for (int i = 0; i < hashlife->nodes.tiles.cone.depth; i++)
        cmb_hashlife_move(hashlife, &plane, CMB_QUERY_DERIVED);
    for (int left = hashlife->mover.packs.ticks; left-- > 0;)
        cmb_hashlife_move(hashlife, &plane, left > 0 ? CMB_QUERY_OUTLETS : CMB_QUERY_OUTPUTS);
    hashlife->plane = plane;
    hashlife->before.root = 0;
}

static int jump(const journey *j, int power)
{
    return cmb_mover_jump(&j->hashlife->mover, j->packed, power);
}

/* The ticks of jump(j, 0). */
static int64_t stride_of(const journey *j)
{
    return j->packed ? j->hashlife->mover.packs.ticks : j->hashlife->nodes.tiles.cone.stride;
}

/* The rival computes the chunks that change. */
static double rival_tick_work(journey *j)
{
    cmb_plane later = j->plane;

    j->hashlife->mover.most_work = UINT64_MAX;
    if (cmb_move(&j->hashlife->mover, &later, jump(j, 1)) != CMB_MOVED)
        return INFINITY;
    return (1.0 + cmb_plane_count_changes(&j->hashlife->nodes, j->plane, later)) * j->run->rival->chunk_tick;
}

static double handover_work(journey *j)
{
    cmb_nodes *nodes = &j->hashlife->nodes;
    double chunks = cmb_plane_count_changes(nodes, j->plane, cmb_plane_uniform(nodes, j->plane.background));

    if (j->packed)
        return chunks * RETURNING_WORK;
    return cmb_copying_work(j->hashlife->base.world, chunks * CMB_CHUNK * CMB_CHUNK);
}

/* A journey may take what the rival would have taken for the same ticks, and a stake on those to come. */
static bool is_outpaced(journey *j)
{
    const cmb_rival *rival = j->run->rival;
    double done = (double)(j->hashlife->nodes.work - j->work_before) * CMB_NODE_WORK;
    double tick_work = rival_tick_work(j), handover = handover_work(j);

    if (isinf(tick_work)) {
        j->next_review += j->next_review - j->work_before + 1;
        return false;
    }
    j->rival_work += tick_work * (double)CMB_MAX(j->ticks - j->ticks_reviewed, 0);
    j->ticks_reviewed = CMB_MAX(j->ticks, j->ticks_reviewed);
    bool starts_again = rival->tick >= 0 && j->rival_work < handover;
    double left = tick_work * (double)(j->run->until - j->run->tick - j->ticks);
    double allowed = rival->stake + j->rival_work + cmb_stake(left, rival->work + j->rival_work) +
                     (starts_again ? 0 : handover);

    j->next_review = j->hashlife->nodes.work +
                     (uint64_t)(CMB_MAX(done / 8, CMB_MIN(allowed - done, 8 * done)) / CMB_NODE_WORK);
    j->abandoned = starts_again && done > allowed;
    return done > allowed;
}

/* Tries again after a collection, unless the move had most of the room already. A move that `finishes` the
 * journey is made in spite of the rival, and for a while in spite of the user. */
static ending try_move(journey *j, int move, bool finishes, cmb_plane *moved)
{
    static const ending endings[] = {
        [CMB_MOVED] = GOING,          [CMB_MOVE_FULL] = FULL,        [CMB_MOVE_INTERRUPTED] = INTERRUPTED,
        [CMB_MOVE_TOO_FAR] = TOO_FAR, [CMB_MOVE_OVERDUE] = OUTPACED, [CMB_MOVE_UNSETTLED] = UNSETTLED};
    cmb_hashlife *hashlife = j->hashlife;
    bool is_long = move > jump(j, 0) && move < CMB_MOVE_PACK;
    bool resumes = false;
    size_t before = 0;

    hashlife->mover.budget = hashlife->budget;
    while (!j->abandoned) {
        before = resumes ? before : cmb_nodes_bytes(&hashlife->nodes);
        resumes = false;
        bool had_room = before <= hashlife->kept + (is_long ? hashlife->budget / 2 : 0);

        *moved = j->plane;
        hashlife->mover.interrupt = j->deadline ? NULL : hashlife->interrupt;
        hashlife->mover.most_work =
            j->deadline ? j->deadline : CMB_MIN(j->next_report, finishes ? UINT64_MAX : j->next_review);
        cmb_move_result result = cmb_move(&hashlife->mover, moved, move);

        if (result == CMB_MOVED &&
            cmb_nodes_bytes(&hashlife->nodes) - before < hashlife->budget / ROOMY_SHARE)
            j->longest += j->longest < cmb_mover_longest(&hashlife->mover) && j->stop == CMB_NONE;
        if (result == CMB_MOVE_INTERRUPTED)
            j->deadline = hashlife->nodes.work + GRACE_NODES;
        if (result == CMB_MOVE_OVERDUE && j->deadline)
            return INTERRUPTED;
        if (result == CMB_MOVE_OVERDUE && hashlife->nodes.work > j->next_report) {
            j->run->report(j->run->report_context, j->run->tick + j->ticks);
            j->next_report = hashlife->nodes.work + NODES_BETWEEN_REPORTS;
            resumes = true;
            continue;
        }
        if ((result == CMB_MOVE_INTERRUPTED && finishes) || (result == CMB_MOVE_OVERDUE && !is_outpaced(j)))
            continue;
        if (result != CMB_MOVE_FULL)
            return endings[result];
        cmb_hashlife_collect(hashlife, &j->plane);
        if (had_room)
            return FULL;
    }
    return OUTPACED;
}

static cmb_tile start_watching(cmb_tiles *tiles, cmb_tile tile, void *context)
{
    (void)context;
    return cmb_tile_with(tiles, tile, CMB_TILE_NOTE, CMB_WATCHING);
}

static cmb_tile note_stop(cmb_tiles *tiles, cmb_tile tile, void *context)
{
    uint32_t note = cmb_tile_get(tiles, tile, CMB_TILE_NOTE), *first = context;

    if (note >= CMB_FIRST_STOP)
        *first = CMB_MIN(*first, note - CMB_FIRST_STOP);
    return tile;
}

/* Whether a stop condition held during the move that gave this plane. */
static bool met_stop(journey *j, cmb_plane moved)
{
    uint32_t first = CMB_NONE;

    if (j->watches)
        cmb_plane_map(&j->hashlife->nodes, moved, note_stop, &first);
    if (first != CMB_NONE)
        j->stop = first;
    return first != CMB_NONE;
}

/* Short moves go first, while a growing pattern is still small. */
static ending travel(journey *j, int64_t ticks)
{
    int64_t stride = stride_of(j);

    while (j->ticks < ticks) {
        int64_t strides = (ticks - j->ticks) / stride;
        int power = strides ? CMB_MIN(__builtin_ctzll((uint64_t)strides), j->longest) : -1;
        cmb_plane moved;
        ending end = try_move(j, power < 0 ? CMB_QUERY_OUTLETS : jump(j, power), false, &moved);

        if (end == GOING && met_stop(j, moved))
            end = AT_STOP;
        if (end == GOING) {
            j->plane = moved;
            j->ticks += power < 0 ? 1 : stride << power;
        } else if (power < 0 || end == INTERRUPTED || end == UNSETTLED || end == OUTPACED ||
                   (power == 0 && (j->core_only || j->packed)) ||
                   (end == FULL && j->hashlife->kept > j->hashlife->budget / CROWDED_SHARE)) {
            return end;
        } else {
            j->longest = power - 1;
        }
    }
    return GOING;
}

static cmb_tile strip(cmb_tiles *tiles, cmb_tile tile, void *core_only)
{
    return cmb_tile_stripped(tiles, tile, *(bool *)core_only);
}

/* Strips the plane to its cores, if deriving the rest from them gives back exactly this plane. */
static bool try_core(journey *j)
{
    cmb_nodes *nodes = &j->hashlife->nodes;
    cmb_plane whole = cmb_plane_trim(nodes, cmb_plane_map(nodes, j->plane, strip, &(bool){false}));
    cmb_plane core = cmb_plane_map(nodes, j->plane, strip, &(bool){true}), derived = core;

    j->hashlife->mover.budget = j->hashlife->budget;
    j->hashlife->mover.most_work = UINT64_MAX;
    j->hashlife->mover.interrupt = j->hashlife->interrupt;
    for (int i = 0; i < nodes->tiles.cone.depth; i++) {
        if (cmb_move(&j->hashlife->mover, &derived, CMB_QUERY_DERIVED) != CMB_MOVED)
            return false;
    }
    j->core_only = derived.root == whole.root && derived.background == whole.background;
    if (j->core_only)
        j->plane = core;
    return j->core_only;
}

static ending leave_core(journey *j)
{
    for (int i = 0; i < j->hashlife->nodes.tiles.cone.depth; i++) {
        cmb_plane derived;
        ending end = try_move(j, CMB_QUERY_DERIVED, true, &derived);

        if (end != GOING)
            return end;
        j->plane = derived;
    }
    j->core_only = false;
    return GOING;
}

/* The core is enough at one tick of each stride, if at all, so each is tried in turn. */
static ending lighten(journey *j)
{
    const cmb_cone *cone = &j->hashlife->nodes.tiles.cone;
    ending end = GOING;
    cmb_plane packed;

    while (cone->depth > 0 && end == GOING && j->ticks < 2 * (int64_t)cone->stride && !try_core(j))
        end = travel(j, j->ticks + 1);
    if (end != GOING || (cone->depth > 0 && !j->core_only) || !cmb_packs_prepare(&j->hashlife->mover.packs))
        return end;
    if (try_move(j, CMB_MOVE_PACK, false, &packed) == GOING) {
        j->plane = packed;
        j->packed = true;
        j->core_only = false;
    }
    return GOING;
}

/* Stops one pass short of the end. If no pass leads there, it unpacks. */
static ending travel_packed(journey *j, int64_t ticks)
{
    int64_t rest = (ticks - j->ticks) % stride_of(j);
    ending end = travel(j, ticks - (rest ? rest : stride_of(j)));
    cmb_plane moved;

    if (end != UNSETTLED && (end != GOING || !rest) && try_move(j, jump(j, 0), true, &moved) != UNSETTLED)
        return end;
    ending unpacked = try_move(j, CMB_MOVE_UNPACK, true, &moved);

    if (unpacked != GOING) {
        j->stranded = true;
        return unpacked;
    }
    j->plane = moved;
    j->packed = false;
    j->core_only = j->hashlife->nodes.tiles.cone.depth > 0;
    return end == UNSETTLED ? GOING : end;
}

/* Stops one tick short of the end, or if the journey is still packed, one pass. */
static ending travel_light(journey *j, int64_t ticks)
{
    int64_t stride = j->hashlife->nodes.tiles.cone.stride;
    ending end = j->packed || ticks / stride <= FEWEST_CORE_STRIDES ? GOING : lighten(j);

    if (j->packed)
        end = travel_packed(j, ticks);
    if (j->packed)
        return end;
    if (j->core_only) {
        end = end == GOING ? travel(j, ticks - 1 - (ticks - 1 - j->ticks) % stride) : end;
        ending left = leave_core(j);

        j->stranded = left != GOING;
        end = left != GOING ? left : j->deadline ? INTERRUPTED : end;
    }
    return end == GOING || end == UNSETTLED ? travel(j, ticks - 1) : end;
}

static journey set_out(cmb_hashlife *hashlife, const cmb_run *run)
{
    return (journey){
        .hashlife = hashlife,
        .run = run,
        .plane = hashlife->plane,
        .packed = hashlife->before.root != 0,
        .stop = CMB_NONE,
        .next_report = run->report ? hashlife->nodes.work + NODES_BETWEEN_REPORTS : UINT64_MAX,
        .work_before = hashlife->nodes.work,
        .ticks_reviewed = run->rival ? CMB_MAX(run->rival->tick - run->tick, 0) : 0,
        .next_review = run->rival ? hashlife->nodes.work +
                                        (uint64_t)(CMB_MIN(run->rival->stake, LATEST_REVIEW) / CMB_NODE_WORK)
                                  : UINT64_MAX};
}

/* Goes ahead with watching tiles to learn how long the run is. A tile tests the wires that it moves on
 * from, so the watch starts one tick in and ends one tick after the run. */
static ending scout(cmb_hashlife *hashlife, cmb_run *run, int64_t *ticks)
{
    cmb_hashlife_unpack(hashlife);
    journey j = set_out(hashlife, run);
    ending end = travel(&j, 1);

    if (end == GOING) {
        j.plane = cmb_plane_map(&hashlife->nodes, j.plane, start_watching, NULL);
        j.watches = true;
        end = travel(&j, *ticks + 1);
    }
    run->stop = j.stop;
    *ticks = end == AT_STOP ? j.ticks : end == INTERRUPTED || end == OUTPACED ? 0 : CMB_MAX(j.ticks - 1, 0);
    return end;
}

/* A run that is cut short still takes its last tick if it can, so that it ends in a whole state. */
static ending advance(cmb_hashlife *hashlife, cmb_run *run, int64_t ticks)
{
    journey j = set_out(hashlife, run);
    ending end = travel_light(&j, ticks);
    cmb_plane whole = {0};
    ending last = j.stranded ? end : try_move(&j, j.packed ? jump(&j, 0) : CMB_QUERY_OUTPUTS, true, &whole);

    if (last != GOING) {
        /* There is no room for that tick here, so make for a nearer one, where the board was smaller. */
        if (last == FULL && j.ticks > 1)
            advance(hashlife, run, j.ticks / 2);
        return last;
    }
    hashlife->plane = whole;
    hashlife->before = j.packed ? j.plane : (cmb_plane){0};
    j.ticks += j.packed ? stride_of(&j) : 1;
    run->tick += j.ticks;
    return j.ticks == ticks ? GOING : end;
}

static cmb_outcome report(const cmb_hashlife *hashlife, const cmb_run *run, ending end, cmb_diags *diags)
{
    switch (end) {
    case GOING: return CMB_RAN;
    case AT_STOP: return CMB_STOPPED;
    case INTERRUPTED: return CMB_INTERRUPTED;
    case FULL:
        cmb_fail(diags, "after tick %" PRId64 " the board outgrows its %.3g MB of memory", run->tick,
                 (double)hashlife->memory / (1 << 20));
        cmb_hint(diags, "--memory raises the limit");
        break;
    case TOO_FAR:
        cmb_fail(diags, "after tick %" PRId64 " the pattern leaves the coordinates, which end at 2^%d",
                 run->tick, CMB_HIGHEST_ROOT - 1);
        break;
    case UNSETTLED: /* never ends a run */
    case OUTPACED: cmb_fail(diags, "too little repeats on this board for hashlife to pay"); break;
    }
    return CMB_FAILED;
}

static bool check_edits(cmb_hashlife *hashlife, cmb_diags *diags)
{
    if (hashlife->timed_edits && !cmb_engine_check_uniform(hashlife->base.world, diags))
        return false;
    hashlife->timed_edits = false;
    return true;
}

cmb_outcome cmb_hashlife_run(cmb_engine *engine, cmb_run *run, cmb_diags *diags)
{
    cmb_hashlife *hashlife = (cmb_hashlife *)engine;
    int64_t ticks = run->until - run->tick;
    uint64_t work_before = hashlife->nodes.work;

    if (!check_edits(hashlife, diags))
        return CMB_FAILED;
    ending scouted =
        !run->ignore_stops && cmb_world_can_stop(engine->world) ? scout(hashlife, run, &ticks) : GOING;
    ending end = ticks > 0 ? advance(hashlife, run, ticks) : GOING;

    run->work += (double)(hashlife->nodes.work - work_before) * CMB_NODE_WORK;
    return report(hashlife, run, end == GOING ? scouted : end, diags);
}
