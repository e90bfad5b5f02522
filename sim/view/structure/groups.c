/* Groups blocks until they fit a page. A wire, a square of the floor and a word in descriptions each tie some
 * blocks together, the more tightly the fewer they are. Small blocks with strong ties merge first. */
#include <math.h>

#include "base/partition.h"
#include "view/structure/blocks.h"

enum {
    MOST_GROUPS = 14,
    FEWEST_GROUPS = 5,
    MOST_LINES = 52, /* between a page's boxes and its bundles of wires */
    WINDOW = 6,      /* of a long tie, each block is compared with so many that follow it */
    SAME_TOPIC = 6,  /* how much sooner blocks merge that are wholly about one thing */
    HASTY = 600,     /* with more blocks, each round makes as many merges as it well can */
    CAREFUL = 32,    /* with so few blocks left, one merge at a time */
};

typedef enum reason { BY_WIRE, BY_SQUARE, BY_TOPIC, BY_NOTHING } reason;

static const double strengths[] = {[BY_WIRE] = 1, [BY_SQUARE] = 0.4, [BY_TOPIC] = 1.5, [BY_NOTHING] = 0.002};

typedef struct tie {
    uint64_t name;
    reason reason;
    uint32_t member;
} tie;

typedef struct bond {
    uint32_t members[2];
    double strength;
} bond;

typedef struct cluster {
    double mass;
    cmb_point corners[2];
    uint64_t topic; /* if all its units have the same, its hash; otherwise 0 */
    size_t round;   /* in which it last merged */
} cluster;

typedef struct grouper {
    uint32_t *together; /* a partition of the blocks */
    cluster *clusters;  /* by its roots */
    size_t count, round;
    CMB_LIST(tie) ties;
    CMB_LIST(bond) bonds;
} grouper;

static void add_unit(grouper *g, const cmb_unit *unit, uint32_t member)
{
    cluster *own = &g->clusters[member];
    bool is_post = cmb_settings_are_post(unit->settings) && cmb_unit_is_wired(unit);
    const char *words;
    size_t length = cmb_unit_topic(unit, &words);
    uint64_t topic = length ? cmb_hash_bytes(words, length) : 0;

    own->topic = own->mass == 0 || own->topic == topic ? topic : 0;
    own->mass += is_post ? 0.05 : 1;
    for (int port = 0; port < 4; port++) {
        if (cmb_unit_own_wire(unit, port) != CMB_NONE)
            CMB_PUSH(g->ties, (tie){cmb_unit_own_wire(unit, port), BY_WIRE, member});
    }
    if (is_post)
        return;
    /* Each size of square is laid twice, so that no seam parts two neighbours. */
    for (int grid = 0; unit->placed && grid < 4; grid++) {
        double side = grid < 2 ? 4 : 16, shift = grid % 2 * 0.5;
        int64_t square[] = {grid, (int64_t)floor(unit->position.x / side + shift),
                            (int64_t)floor(unit->position.y / side + shift)};

        CMB_PUSH(g->ties, (tie){cmb_hash_bytes(square, sizeof square), BY_SQUARE, member});
    }
    if (length)
        CMB_PUSH(g->ties, (tie){topic, BY_TOPIC, member});
}

static bool is_same_tie(const tie *a, const tie *b)
{
    return a->reason == b->reason && a->name == b->name;
}

static int compare_ties(const void *first, const void *second)
{
    const tie *a = first, *b = second;

    if (is_same_tie(a, b))
        return cmb_order(a->member, b->member);
    return a->reason != b->reason ? cmb_order(a->reason, b->reason) : cmb_order(a->name, b->name);
}

static size_t end_of_tie(const grouper *g, size_t first)
{
    size_t end = first;

    while (end < g->ties.count && is_same_tie(&g->ties.items[first], &g->ties.items[end]))
        end++;
    return end;
}

/* Leaves each tie with each of its clusters once, and drops those that have only one. */
static void refresh(grouper *g)
{
    tie *ties = g->ties.items;
    size_t kept = 0;

    CMB_EACH (tie, each, g->ties)
        each->member = cmb_partition_root(g->together, each->member);
    qsort(ties, g->ties.count, sizeof *ties, compare_ties);
    for (size_t first = 0, end; first < g->ties.count; first = end) {
        end = end_of_tie(g, first);
        bool is_shared = ties[first].member != ties[end - 1].member;

        for (size_t i = first; is_shared && i < end; i++) {
            if (kept == 0 || compare_ties(&ties[kept - 1], &ties[i]) != 0)
                ties[kept++] = ties[i];
        }
    }
    g->ties.count = kept;
}

/* Wires between the same boxes are drawn as one bundle, with a line to each box. */
static size_t count_lines(const grouper *g)
{
    cmb_index bundles = {0};
    size_t lines = 0;

    for (size_t first = 0, end; first < g->ties.count && g->ties.items[first].reason == BY_WIRE;
         first = end) {
        size_t known = bundles.keys.count;
        uint64_t members = 0;

        end = end_of_tie(g, first);
        for (size_t i = first; i < end; i++)
            members += cmb_hash_mix(g->ties.items[i].member);
        if (cmb_index_add(&bundles, &members, sizeof members) == known)
            lines += end - first;
    }
    cmb_index_free(&bundles);
    return lines;
}

static int by_falling_strength(const void *first, const void *second)
{
    const bond *a = first, *b = second;
    int side = a->members[0] == b->members[0];

    return a->strength != b->strength ? (a->strength > b->strength ? -1 : 1)
                                      : cmb_order(a->members[side], b->members[side]);
}

static void find_bonds(grouper *g)
{
    size_t window = g->count <= CAREFUL ? CAREFUL : g->count > HASTY ? WINDOW / 2 : WINDOW;
    const tie *ties = g->ties.items;
    cmb_index known = {0};

    g->bonds.count = 0;
    for (size_t first = 0, end; first < g->ties.count; first = end) {
        end = end_of_tie(g, first);
        for (size_t i = first; i < end; i++) {
            for (size_t j = i + 1; j < end && j <= i + window; j++) {
                bond added = {{ties[i].member, ties[j].member}, 0};
                uint32_t number = cmb_index_add(&known, added.members, sizeof added.members);

                if (number == g->bonds.count)
                    CMB_PUSH(g->bonds, added);
                g->bonds.items[number].strength += strengths[ties[i].reason] / (double)(end - first - 1);
            }
        }
    }
    cmb_index_free(&known);
    CMB_EACH (bond, each, g->bonds) {
        const cluster *a = &g->clusters[each->members[0]], *b = &g->clusters[each->members[1]];

        each->strength = sqrt(each->strength) / CMB_MIN(a->mass, b->mass) / pow(a->mass + b->mass, 0.25) /
                         (1 + cmb_block_gap(a->corners, b->corners) / 16);
        if (a->topic && a->topic == b->topic)
            each->strength *= SAME_TOPIC;
    }
    if (g->bonds.items)
        qsort(g->bonds.items, g->bonds.count, sizeof *g->bonds.items, by_falling_strength);
}

static void merge_round(grouper *g)
{
    size_t wanted = g->count <= CAREFUL ? 1 : g->count / (g->count > HASTY ? 3 : 7);

    g->round++;
    find_bonds(g);
    for (const bond *each = g->bonds.items; wanted > 0 && each < g->bonds.items + g->bonds.count; each++) {
        cluster *kept = &g->clusters[each->members[0]], *other = &g->clusters[each->members[1]];

        if (kept->round == g->round || other->round == g->round)
            continue;
        kept->round = other->round = g->round;
        kept->topic = kept->topic == other->topic ? kept->topic : 0;
        kept->mass += other->mass;
        kept->corners[0].x = fmin(kept->corners[0].x, other->corners[0].x);
        kept->corners[0].y = fmin(kept->corners[0].y, other->corners[0].y);
        kept->corners[1].x = fmax(kept->corners[1].x, other->corners[1].x);
        kept->corners[1].y = fmax(kept->corners[1].y, other->corners[1].y);
        cmb_partition_join(g->together, each->members[0], each->members[1]);
        g->count--;
        wanted--;
    }
    refresh(g);
}

static bool is_topic_split(const grouper *g, size_t count)
{
    cmb_index topics = {0};
    size_t pure = 0;

    for (size_t i = 0; i < count; i++) {
        if (g->together[i] == i && g->clusters[i].topic) {
            cmb_index_add(&topics, &g->clusters[i].topic, sizeof(uint64_t));
            pure++;
        }
    }
    bool is_split = topics.keys.count > 1 && topics.keys.count < pure;

    cmb_index_free(&topics);
    return is_split;
}

/* Each cluster of several blocks becomes a group. */
static void make_groups(cmb_structure *structure, grouper *g, cmb_blocks *blocks)
{
    cmb_blocks groups = {0}, members = {0};

    for (uint32_t root = 0; root < blocks->count; root++) {
        members.count = 0;
        for (uint32_t i = root; g->together[root] == root && i < blocks->count; i++) {
            if (cmb_partition_root(g->together, i) == root)
                CMB_PUSH(members, blocks->items[i]);
        }
        if (members.count)
            CMB_PUSH(groups, members.count == 1
                                 ? members.items[0]
                                 : cmb_block_add(structure, CMB_BLOCK_GROUP, members.items, members.count));
    }
    free(members.items);
    free(blocks->items);
    *blocks = groups;
}

void cmb_group_blocks(cmb_structure *structure, cmb_blocks *blocks)
{
    if (blocks->count <= CMB_PAGE_BOXES)
        return;
    grouper g = {.together = cmb_partition_new(blocks->count),
                 .clusters = cmb_alloc(blocks->count, sizeof *g.clusters),
                 .count = blocks->count};
    size_t wanted = 0;
    cmb_blocks units = {0};

    for (uint32_t i = 0; i < blocks->count; i++) {
        const cmb_block *block = &structure->blocks.items[blocks->items[i]];

        g.clusters[i] = (cluster){.corners = {block->corners[0], block->corners[1]}};
        units.count = 0;
        cmb_block_list_units(structure, blocks->items[i], &units);
        CMB_EACH (const uint32_t, unit, units)
            add_unit(&g, &structure->circuit->units.items[*unit], i);
        wanted += (size_t)fmin(g.clusters[i].mass + 0.5, CMB_PAGE_BOXES);
        CMB_PUSH(g.ties, (tie){0, BY_NOTHING, i});
    }
    /* A group should be worth opening. */
    wanted = CMB_MIN(CMB_MAX(wanted / 6, FEWEST_GROUPS), MOST_GROUPS);
    refresh(&g);
    while (g.count > wanted ||
           (g.count > FEWEST_GROUPS && (count_lines(&g) > MOST_LINES || is_topic_split(&g, blocks->count))))
        merge_round(&g);
    make_groups(structure, &g, blocks);
    free(units.items);
    free(g.together);
    free(g.clusters);
    free(g.ties.items);
    free(g.bonds.items);
}
