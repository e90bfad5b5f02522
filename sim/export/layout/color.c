#include "export/layout/color.h"

#include <string.h>

#include "base/limits.h"
#include "base/partition.h"
#include "check/finding.h"
#include "read/netlist.h"

enum { LARGEST_BLOCK = 1024, SEARCH_STEPS = 20000000, CONFLICTS_SHOWN = 20, STEPS_SHOWN = 8 };

/* Two nets that must differ. Without a unit, one is a wire declared green and the other stands for red,
 * or one is declared red and the other stands for green. */
typedef struct difference {
    size_t net[2];
    uint32_t unit;
    const cmb_port *ports;
    uint32_t wire;
} difference;

typedef struct solver {
    cmb_coloring *coloring;
    const cmb_circuit *circuit;
    size_t red, green; /* two more nets, which stand for the colours */
    uint32_t *alike;   /* a partition in which 2n is net n's colour and 2n + 1 the other colour */
    CMB_LIST(difference) accepted;
    cmb_findings *conflicts; /* NULL while searching */
    bool *blamed;            /* by unit */
    size_t conflict_count;
} solver;

static void put_step(cmb_text *out, const solver *s, const difference *step)
{
    if (step->unit == CMB_NONE) {
        cmb_wire_put_name(out, s->circuit, step->wire);
        cmb_text_printf(out, " is declared %s",
                        s->circuit->wires.items[step->wire].color == CMB_RED ? "red" : "green");
        return;
    }
    cmb_finding_put_unit(out, s->circuit, step->unit);
    cmb_text_put(out, step->ports == s->circuit->units.items[step->unit].in ? " reads " : " drives ");
    cmb_netlist_put_port(out, s->circuit, step->ports[0]);
    cmb_text_put(out, " and ");
    cmb_netlist_put_port(out, s->circuit, step->ports[1]);
}

/* Whether every unit that drives the wire could drive a second one. */
static bool can_be_doubled(const cmb_circuit *circuit, uint32_t wire)
{
    CMB_EACH (const cmb_unit, unit, circuit->units) {
        if ((unit->out[0].wire == wire && unit->out[1].wire != CMB_NONE) ||
            (unit->out[1].wire == wire && unit->out[0].wire != CMB_NONE))
            return false;
    }
    return true;
}

static bool put_doubling(cmb_text *out, const solver *s, const difference *step)
{
    if (step->unit == CMB_NONE || step->ports != s->circuit->units.items[step->unit].in)
        return false;
    for (int slot = 0; slot < 2; slot++) {
        if (!can_be_doubled(s->circuit, step->ports[slot].wire))
            continue;
        cmb_text_put(out, ". To fix it without delay, let whatever drives ");
        cmb_wire_put_name(out, s->circuit, step->ports[slot].wire);
        cmb_text_put(out, " drive a new wire too, and let ");
        cmb_finding_put_unit(out, s->circuit, step->unit);
        cmb_text_put(out, " read that one instead");
        return true;
    }
    return false;
}

/* For each net, 1 + the accepted difference that leads from it towards `root`. They form a forest. */
static size_t *paths_to(const solver *s, size_t root)
{
    size_t count = s->green + 1, *towards = cmb_alloc(count, sizeof *towards);
    size_t *first = cmb_alloc(count, sizeof *first), *next = cmb_alloc(2 * s->accepted.count, sizeof *next);
    size_t *queue = cmb_alloc(count, sizeof *queue), queued = 1;

    for (size_t end = 0; end < 2 * s->accepted.count; end++) {
        next[end] = first[s->accepted.items[end / 2].net[end % 2]];
        first[s->accepted.items[end / 2].net[end % 2]] = end + 1;
    }
    queue[0] = root;
    for (size_t i = 0; i < queued; i++) {
        for (size_t end = first[queue[i]]; end--; end = next[end]) {
            size_t other = s->accepted.items[end / 2].net[1 - end % 2];

            if (other != root && !towards[other]) {
                towards[other] = end / 2 + 1;
                queue[queued++] = other;
            }
        }
    }
    free(first);
    free(next);
    free(queue);
    return towards;
}

/* Names the ring of differences that `closing` would make odd. */
static void report(solver *s, const difference *closing)
{
    CMB_LIST(const difference *) ring = {0};
    size_t *towards = paths_to(s, closing->net[0]);
    cmb_text message = {0};
    bool advised = false;

    CMB_PUSH(ring, closing);
    for (size_t net = closing->net[1]; towards[net];) {
        const difference *step = &s->accepted.items[towards[net] - 1];

        net = step->net[step->net[0] == net];
        if (step->unit != CMB_NONE || step->wire != CMB_NONE)
            CMB_PUSH(ring, step);
    }
    cmb_text_put(&message, "a connector takes one red and one green wire, and no colours allow that when ");
    for (size_t i = 0; i < CMB_MIN(ring.count, STEPS_SHOWN); i++) {
        cmb_text_put(&message, i ? "; " : "");
        put_step(&message, s, ring.items[i]);
    }
    if (ring.count > STEPS_SHOWN)
        cmb_text_printf(&message, "; and %zu more close the ring", ring.count - STEPS_SHOWN);
    for (size_t i = 0; i < CMB_MIN(ring.count, STEPS_SHOWN) && !advised; i++)
        advised = put_doubling(&message, s, ring.items[i]);
    if (!advised)
        cmb_text_put(&message,
                     ". To fix it without delay, add a copy of a unit that drives one of these wires, "
                     "and let it drive a new wire that takes that one's place here");
    cmb_finding *finding = cmb_finding_add(s->conflicts, CMB_FINDING_COLOR_CONFLICT, &message, CMB_NONE);

    for (size_t i = 0; i < ring.count; i++) {
        if (ring.items[i]->unit != CMB_NONE && !s->blamed[ring.items[i]->unit]) {
            CMB_PUSH(finding->units, ring.items[i]->unit);
            s->blamed[ring.items[i]->unit] = true;
        }
    }
    free(towards);
    free(ring.items);
}

static bool are_alike(solver *s, size_t a, size_t b)
{
    return cmb_partition_root(s->alike, 2 * a) == cmb_partition_root(s->alike, 2 * b);
}

static bool make_differ(solver *s, size_t a, size_t b)
{
    cmb_partition_join(s->alike, 2 * a, 2 * b + 1);
    return cmb_partition_join(s->alike, 2 * a + 1, 2 * b);
}

static void require(solver *s, difference wanted)
{
    if (!are_alike(s, wanted.net[0], wanted.net[1])) {
        if (make_differ(s, wanted.net[0], wanted.net[1]) && s->conflicts)
            CMB_PUSH(s->accepted, wanted);
    } else if (!s->blamed[wanted.unit]) { /* declared colours come first, so a unit is at fault */
        if (s->conflicts && s->conflict_count < CONFLICTS_SHOWN)
            report(s, &wanted);
        s->blamed[wanted.unit] = true;
        s->conflict_count++;
    }
}

static void require_declared(solver *s)
{
    const size_t *first = s->coloring->nets.first;

    require(s, (difference){{s->red, s->green}, CMB_NONE, NULL, CMB_NONE});
    for (uint32_t wire = 0; wire < s->circuit->wires.count; wire++) {
        cmb_color color = s->circuit->wires.items[wire].color;

        for (size_t net = first[wire]; color && net < first[wire + 1]; net++)
            require(s, (difference){{net, color == CMB_RED ? s->green : s->red}, CMB_NONE, NULL, wire});
    }
}

static void require_connector(solver *s, cmb_site site, const cmb_port ports[2])
{
    const cmb_nets *nets = &s->coloring->nets;

    if (ports[0].wire != CMB_NONE && ports[1].wire != CMB_NONE)
        require(s, (difference){{cmb_nets_at(nets, ports[0], site.x, site.y),
                                 cmb_nets_at(nets, ports[1], site.x, site.y)},
                                site.unit,
                                ports,
                                CMB_NONE});
}

/* Where there is a choice, a connector's first wire is red, as it counts in the simulator. */
static void prefer_written_order(solver *s, cmb_site site, const cmb_port ports[2])
{
    for (int slot = 0; slot < 2; slot++) {
        if (ports[slot].wire == CMB_NONE)
            continue;
        size_t net = cmb_nets_at(&s->coloring->nets, ports[slot], site.x, site.y);
        size_t other = slot ? s->red : s->green;

        if (!are_alike(s, net, other))
            make_differ(s, net, other);
    }
}

static void visit_connectors(solver *s, void (*visit)(solver *, cmb_site, const cmb_port[2]))
{
    cmb_grid grid = s->coloring->block.grid;

    for (int64_t tile = 0; tile < grid.width * grid.height; tile++) {
        for (uint32_t unit = 0; unit < s->circuit->units.count; unit++) {
            cmb_site site = {unit, tile % grid.width, tile / grid.width};

            visit(s, site, s->circuit->units.items[unit].in);
            visit(s, site, s->circuit->units.items[unit].out);
        }
    }
}

static bool color_grid(cmb_coloring *coloring, cmb_grid grid, cmb_findings *conflicts)
{
    solver s = {.coloring = coloring, .circuit = coloring->block.circuit, .conflicts = conflicts};

    cmb_nets_free(&coloring->nets);
    coloring->block.grid = grid;
    cmb_nets_init(&coloring->nets, &coloring->block);
    s.red = coloring->nets.count;
    s.green = s.red + 1;
    s.alike = cmb_partition_new(2 * (s.green + 1));
    s.blamed = cmb_alloc(s.circuit->units.count, sizeof *s.blamed);
    require_declared(&s);
    visit_connectors(&s, require_connector);
    if (s.conflict_count == 0) {
        visit_connectors(&s, prefer_written_order);
        free(coloring->colors);
        coloring->colors = cmb_alloc(coloring->nets.count, 1);
        for (size_t net = 0; net < coloring->nets.count; net++)
            coloring->colors[net] = are_alike(&s, net, s.green) ? CMB_GREEN : CMB_RED;
    }
    free(s.alike);
    free(s.blamed);
    free(s.accepted.items);
    return s.conflict_count == 0;
}

static bool color_block(cmb_coloring *coloring, int64_t tile_size)
{
    int64_t steps = 0;

    for (int64_t area = 1; area <= LARGEST_BLOCK && steps < SEARCH_STEPS; area++) {
        for (int64_t height = 1; height <= area; height++) {
            if (area % height)
                continue;
            if (color_grid(coloring, (cmb_grid){area / height, height, CMB_EDGE_WRAP}, NULL))
                return true;
            steps += area * tile_size;
        }
    }
    return false;
}

bool cmb_coloring_find(cmb_coloring *coloring, cmb_circuit *circuit, cmb_grid grid, cmb_findings *conflicts)
{
    int64_t reach = cmb_circuit_largest_offset(circuit), side = 4 * reach + 3;
    int64_t tile_size = (int64_t)(circuit->units.count + circuit->wires.count);

    *coloring = (cmb_coloring){.block.circuit = circuit};
    if (reach == 0)
        return color_grid(coloring, (cmb_grid){1, 1, CMB_EDGE_WRAP}, conflicts);
    while (side > 1 && side * side * tile_size > CMB_LIMIT_ENTITIES)
        side /= 2;
    cmb_grid sample = {side, side, CMB_EDGE_DEAD};

    /* What fails on a sample fails on every block, so the search is spared. */
    return (color_grid(coloring, sample, NULL) && color_block(coloring, tile_size)) ||
           color_grid(coloring, grid.width ? grid : sample, conflicts);
}

void cmb_coloring_free(cmb_coloring *coloring)
{
    cmb_nets_free(&coloring->nets);
    free(coloring->colors);
    *coloring = (cmb_coloring){0};
}

cmb_color cmb_coloring_at(const cmb_coloring *coloring, cmb_port port, int64_t x, int64_t y)
{
    return (cmb_color)coloring->colors[cmb_nets_at(&coloring->nets, port, x, y)];
}

bool cmb_coloring_swaps(const cmb_coloring *coloring, const cmb_port ports[2], int64_t x, int64_t y)
{
    if (ports[0].wire != CMB_NONE)
        return cmb_coloring_at(coloring, ports[0], x, y) == CMB_GREEN;
    return ports[1].wire != CMB_NONE && cmb_coloring_at(coloring, ports[1], x, y) == CMB_RED;
}

const cmb_settings *cmb_settings_swap_wires(cmb_circuit *circuit, const cmb_settings *settings)
{
    static const cmb_wire_mask swapped[] = {0, CMB_SECOND_WIRE, CMB_FIRST_WIRE, CMB_BOTH_WIRES};

    return cmb_settings_map_wires(circuit, settings, swapped);
}

void cmb_check_colors(cmb_circuit *circuit, cmb_findings *findings)
{
    cmb_coloring coloring;

    cmb_coloring_find(&coloring, circuit, (cmb_grid){0}, findings);
    cmb_coloring_free(&coloring);
}
