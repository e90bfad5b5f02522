/* Cells that an ant walks on. The ant is a signal that deciders hand from one cell's wire to another's. */
#include "cell/generator.h"

static const char *const heading_names[] = {NULL, "north", "east", "west", "south"};
static const char *const turn_names[] = {NULL, "ahead", "right", "left", "back"};

#define SIGNALS_TEXT                                                                            \
    "# On the tile wire, C is the cell's colour, and H is the ant's heading while the ant is\n" \
    "# here: 1 north, 2 east, 3 west, 4 south.\n"

static cmb_number_set no_colors(const cmb_rule *rule)
{
    return (cmb_number_set){'C', 0, rule->colors - 1};
}

static cmb_number_set colors_moving(const cmb_rule *rule, int turn, int stride)
{
    cmb_number_set set = no_colors(rule);

    for (int color = 0; color < rule->colors; color++)
        set.members |= (uint64_t)(rule->moves[color].turn == turn && rule->moves[color].stride == stride)
                       << color;
    return set;
}

/* The least stride above `stride` that the ant takes, or -1. */
static int next_stride(const cmb_rule *rule, int stride)
{
    int next = -1;

    for (int color = 0; color < rule->colors; color++) {
        if (rule->moves[color].stride > stride && (next < 0 || rule->moves[color].stride < next))
            next = rule->moves[color].stride;
    }
    return next;
}

static const char *with_stride(cmb_generator *g, const char *name, int stride)
{
    return stride == 1 ? name : cmb_gen_string(g, "%s%d", name, stride);
}

static const char *target_tile(cmb_generator *g, int heading, int stride)
{
    cmb_offset step = cmb_heading_offset(heading, stride);

    return stride == 1 ? cmb_gen_string(g, "tile@%c", heading_names[heading][0])
                       : cmb_gen_string(g, "tile@(%d, %d)", step.dx, step.dy);
}

/* The lamp, the states and the stops. */
static void add_states(cmb_generator *g)
{
    static const char *const sides[] = {NULL, "top", "right side", "left side", "bottom"};

    cmb_gen_unit(g, NULL, "lamp C > 0", "tile", NULL);
    cmb_gen_line(g, "\n  state color = C on tile states %d", g->rule->colors);
    cmb_gen_line(g, "  state ant = H on tile states %d\n  start ant = %d\n", CMB_HEADINGS, CMB_NORTH);
    for (int heading = CMB_NORTH; heading < CMB_HEADINGS; heading++)
        cmb_gen_line(g, "  stop when H == %d on tile beyond edge \"the ant walked off the %s\"", heading,
                     sides[heading]);
}

/* Those, and the part of the hold form that keeps the ant from leaving. */
static void begin_hold(cmb_generator *g)
{
    add_states(g);
    cmb_gen_line(g,
                 "\n  # To pin the cell, it is given its colour and its ant, and hands nothing on.\n  hold");
    for (int stride = next_stride(g->rule, -1); stride >= 0; stride = next_stride(g->rule, stride)) {
        for (int heading = CMB_NORTH; heading < CMB_HEADINGS; heading++)
            cmb_gen_line(g, "    %s: H != H -> H = 1", with_stride(g, heading_names[heading], stride));
    }
}

static void add_mover_2_0(cmb_generator *g, int leaving, int stride)
{
    const char *condition = NULL;

    for (int heading = CMB_NORTH; heading < CMB_HEADINGS; heading++) {
        for (int turn = CMB_TURN_NONE; turn <= CMB_TURN_BACK; turn++) {
            if (cmb_heading_turn(heading, turn) == leaving)
                condition = cmb_gen_or_member(g, condition, cmb_gen_string(g, "H == %d", heading),
                                              colors_moving(g->rule, turn, stride));
        }
    }
    cmb_gen_unit(g, with_stride(g, heading_names[leaving], stride),
                 cmb_gen_string(g, "%s -> H = %d", condition, leaving), "tile",
                 target_tile(g, leaving, stride));
}

/* The colours that go up by `change`. Those that become 0 need no unit, since nothing keeps them. */
static cmb_number_set colors_changing(const cmb_rule *rule, int change)
{
    cmb_number_set set = no_colors(rule);

    for (int color = 0; color < rule->colors; color++) {
        int next = rule->moves[color].next_color;

        set.members |= (uint64_t)(next != 0 && next - color == change) << color;
    }
    return set;
}

/* Returns the number of painters besides the unit called "color". */
static int add_painters_2_0(cmb_generator *g)
{
    const cmb_rule *rule = g->rule;
    int painters = 0;

    if (rule->colors == 2) {
        cmb_number_set to_one = colors_changing(rule, 0);

        to_one.members |= colors_changing(rule, 1).members;
        cmb_gen_unit(
            g, "color",
            cmb_gen_string(g, "%s -> C = 1", cmb_gen_or_member(g, "H == 0 and C == 1", "H > 0", to_one)),
            "tile", "tile");
        return 0;
    }
    cmb_gen_unit(g, "color", "H == 0 -> C", "tile", "tile");
    for (int change = -rule->colors; change < rule->colors; change++) {
        const char *condition = cmb_gen_or_member(g, NULL, "H > 0", colors_changing(rule, change));

        if (condition)
            cmb_gen_unit(g, cmb_gen_string(g, "paint%d", ++painters),
                         cmb_gen_string(g, "%s -> C, C = %d", condition, change), "tile", "tile");
    }
    return painters;
}

void cmb_gen_ant_2_0(cmb_generator *g)
{
    cmb_gen_begin(
        g,
        SIGNALS_TEXT
        "# Each way out has a decider, which lists the headings and colours that turn the ant that\n"
        "# way, and puts it on the wire of the cell it steps to. The rest keep or change the colour.",
        1);
    cmb_gen_line(g, "  wire tile\n");
    for (int stride = next_stride(g->rule, -1); stride >= 0; stride = next_stride(g->rule, stride)) {
        for (int heading = CMB_NORTH; heading < CMB_HEADINGS; heading++)
            add_mover_2_0(g, heading, stride);
    }
    int painters = add_painters_2_0(g);

    begin_hold(g);
    cmb_gen_line(g, "    color: H == H -> C = color, H = ant");
    for (int i = 1; i <= painters; i++)
        cmb_gen_line(g, "    paint%d: H != H -> C = 1", i);
    cmb_gen_line(g, "  end");
}

static void add_movers_1_1(cmb_generator *g, int stride)
{
    const char *turned = with_stride(g, "turned", stride), *leaving = with_stride(g, "leaving", stride);

    cmb_gen_line(g, "\n  # Steps of %d: sort the ant by its turn, multiply its heading, and hand it on.",
                 stride);
    cmb_gen_line(g, "  wire %s, %s", turned, leaving);
    for (int turn = CMB_TURN_NONE; turn <= CMB_TURN_BACK; turn++) {
        if (colors_moving(g->rule, turn, stride).members)
            cmb_gen_line(g, "  wire %s", with_stride(g, turn_names[turn], stride));
    }
    for (int turn = CMB_TURN_NONE; turn <= CMB_TURN_BACK; turn++) {
        const char *wire = with_stride(g, turn_names[turn], stride);
        cmb_generated_unit sorter = {cmb_gen_string(g, "%s_if", wire), "H", "tile", wire};

        if (cmb_gen_member_deciders(g, colors_moving(g->rule, turn, stride), sorter))
            cmb_gen_unit(g, cmb_gen_string(g, "turn-%s", wire), cmb_gen_string(g, "H * %d -> H", turn), wire,
                         turned);
    }
    cmb_gen_unit(g, with_stride(g, "reduce", stride), "H % 5 -> H", turned, leaving);
    for (int heading = CMB_NORTH; heading < CMB_HEADINGS; heading++)
        cmb_gen_unit(g, with_stride(g, heading_names[heading], stride),
                     cmb_gen_string(g, "H == %d -> H", heading), leaving, target_tile(g, heading, stride));
}

/* For the colours that do not lead to the next one, but `skip` further. */
static void add_skip_1_1(cmb_generator *g, int skip)
{
    const cmb_rule *rule = g->rule;
    cmb_number_set set = no_colors(rule);

    for (int color = 0; color < rule->colors; color++)
        set.members |= (uint64_t)(rule->moves[color].next_color == (color + 1 + skip) % rule->colors)
                       << color;
    if (!set.members)
        return;
    const char *ant = cmb_gen_string(g, "skipper%d", skip), *flag = cmb_gen_string(g, "skipping%d", skip);

    cmb_gen_line(g, "\n  # Colours that go up by %d more.\n  wire %s, %s", skip, ant, flag);
    cmb_gen_member_deciders(g, set,
                            (cmb_generated_unit){cmb_gen_string(g, "skip%d_if", skip), "H", "tile", ant});
    cmb_gen_unit(g, cmb_gen_string(g, "skip%d_flag", skip), "H > 0 -> C = 1", ant, flag);
    cmb_gen_unit(g, cmb_gen_string(g, "skip%d", skip), cmb_gen_string(g, "C * %d -> C", skip), flag, "total");
}

void cmb_gen_ant_1_1(cmb_generator *g)
{
    cmb_gen_begin(g,
                  SIGNALS_TEXT
                  "# In that order, a turn is a product modulo 5: by 2 for right, 3 for left and 4 for back.",
                  4);
    cmb_gen_line(g, "  wire tile");
    for (int stride = next_stride(g->rule, -1); stride >= 0; stride = next_stride(g->rule, stride))
        add_movers_1_1(g, stride);
    cmb_gen_line(g, "\n  # The colour goes up by one under the ant, and waits until the ant has moved.");
    cmb_gen_line(g, "  wire raised, waiting, total");
    cmb_gen_unit(g, "keep", "C + 0 -> C", "tile", "raised");
    cmb_gen_unit(g, "raise", "H > 0 -> C = 1", "tile", "raised");
    cmb_gen_unit(g, "wait1", "C + 0 -> C", "raised", "waiting");
    cmb_gen_unit(g, "wait2", "C + 0 -> C", "waiting", "total");
    cmb_gen_unit(g, "color", cmb_gen_string(g, "C %% %d -> C", g->rule->colors), "total", "tile");
    for (int skip = 1; skip < g->rule->colors; skip++)
        add_skip_1_1(g, skip);
    cmb_gen_line(g, "\n  # `place` is idle except while the cell is held.");
    cmb_gen_unit(g, "place", "0 + 0 -> H", NULL, "tile");
    begin_hold(g);
    cmb_gen_line(g, "    color: color + 0 -> C\n    place: ant + 0 -> H\n  end");
}

static const char *way_out(cmb_generator *g, int heading, int stride)
{
    return cmb_gen_string(g, "to-%s", with_stride(g, heading_names[heading], stride));
}

/* 0.12 has no remainder, and its deciders copy only the signal that they test. */
void cmb_gen_ant_0_12(cmb_generator *g)
{
    const cmb_rule *rule = g->rule;
    uint64_t painted = 0;

    cmb_gen_begin(g,
                  SIGNALS_TEXT
                  "# K tells both. A decider for each of its values flags the way out and the next colour.",
                  3);
    cmb_gen_line(g, "  wire tile, key, kept");
    for (int stride = next_stride(rule, -1); stride >= 0; stride = next_stride(rule, stride))
        cmb_gen_line(g, "  wire %s, %s, %s, %s", way_out(g, CMB_NORTH, stride), way_out(g, CMB_EAST, stride),
                     way_out(g, CMB_WEST, stride), way_out(g, CMB_SOUTH, stride));
    for (int color = 0; color < rule->colors; color++)
        painted |= UINT64_C(1) << rule->moves[color].next_color;
    for (int color = 1; color < rule->colors; color++) {
        if (painted >> color & 1)
            cmb_gen_line(g, "  wire to-color%d", color);
    }
    cmb_gen_line(g, "%s", "");
    cmb_gen_unit(g, "under", "C + 0 -> K", "tile", "key");
    cmb_gen_unit(g, "heading", cmb_gen_string(g, "H * %d -> K", rule->colors), "tile", "key");
    cmb_gen_unit(g, "alone", cmb_gen_string(g, "K < %d -> K", rule->colors), "key", "kept");
    for (int key = rule->colors; key < rule->states; key++) {
        cmb_ant_move move = rule->moves[key % rule->colors];
        const char *out = way_out(g, cmb_heading_turn(key / rule->colors, move.turn), move.stride);

        cmb_gen_unit(g, cmb_gen_string(g, "case%d", key), cmb_gen_string(g, "K == %d -> F = 1", key), "key",
                     move.next_color ? cmb_gen_string(g, "%s, to-color%d", out, move.next_color) : out);
    }
    for (int stride = next_stride(rule, -1); stride >= 0; stride = next_stride(rule, stride)) {
        for (int heading = CMB_NORTH; heading < CMB_HEADINGS; heading++)
            cmb_gen_unit(g, with_stride(g, heading_names[heading], stride),
                         cmb_gen_string(g, "F * %d -> H", heading), way_out(g, heading, stride),
                         target_tile(g, heading, stride));
    }
    for (int color = 1; color < rule->colors; color++) {
        if (painted >> color & 1)
            cmb_gen_unit(g, cmb_gen_string(g, "paint%d", color), cmb_gen_string(g, "F * %d -> C", color),
                         cmb_gen_string(g, "to-color%d", color), "tile");
    }
    cmb_gen_unit(g, "color", "K + 0 -> C", "kept", "tile");
    add_states(g);
}
