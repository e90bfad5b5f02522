/* Adding up a neighbourhood of any shape. Rows that have the same places share their adders. */
#include <string.h>

#include "cell/sum.h"

enum { MIDDLE = CMB_LIMIT_RULE_RANGE, SIDE = 2 * MIDDLE + 1 };

typedef struct adding {
    const char *formula, *from, *to;
    cmb_offset step;
} adding;

/* A unit has two wires in and two out, so it adds up to four places of a line, from `first` on, into each
 * cell. It stands between what it reads and what it drives, so a dead edge takes away none that is needed.
 * Returns how many it took of the `count` in a row. */
static int add_adder(cmb_generator *g, adding line, int first, int count)
{
    const char *in = cmb_gen_port(g, line.from, line.step.dx * first, line.step.dy * first), *out = line.to;

    if (count >= 2)
        in = cmb_gen_string(
            g, "%s, %s", in,
            cmb_gen_port(g, line.from, line.step.dx * (first + 1), line.step.dy * (first + 1)));
    if (count >= 4)
        out = cmb_gen_string(g, "%s, %s", out, cmb_gen_port(g, out, -2 * line.step.dx, -2 * line.step.dy));
    cmb_gen_unit(g, NULL, line.formula, in, out);
    return count >= 4 ? 4 : CMB_MIN(count, 2);
}

static void add_line(cmb_generator *g, adding line, const bool places[SIDE])
{
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (int first = sign < 0, count = 0; first <= MIDDLE; count = 0) {
            while (first + count <= MIDDLE && places[MIDDLE + sign * (first + count)])
                count++;
            first += count ? add_adder(g, line, first, count) : 1;
        }
        line.step = (cmb_offset){-line.step.dx, -line.step.dy};
    }
}

void cmb_gen_adders(cmb_generator *g, const char *from)
{
    bool rows[SIDE][SIDE] = {[MIDDLE][MIDDLE] = true}, done[SIDE] = {false};

    for (int i = 0; i < g->rule->neighbor_count; i++)
        rows[MIDDLE + g->rule->neighbors[i].dy][MIDDLE + g->rule->neighbors[i].dx] = true;
    for (int y = 0, kinds = 0; y < SIDE; y++) {
        bool alike[SIDE];

        if (done[y] || !memchr(rows[y], true, sizeof rows[y]))
            continue;
        for (int other = 0; other < SIDE; other++) {
            alike[other] = memcmp(rows[other], rows[y], sizeof rows[y]) == 0;
            done[other] |= alike[other];
        }
        const char *row = cmb_gen_string(g, "row%d", ++kinds);

        cmb_gen_line(g, "\n  wire %s", row);
        add_line(g, (adding){"A + 0 -> B", from, row, {1, 0}}, rows[y]);
        add_line(g, (adding){"B + 0 -> B", row, "count", {0, 1}}, alike);
    }
    cmb_gen_line(g, "%s", "");
}
