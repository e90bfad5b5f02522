/* Writing the cell that lookup.c has planned. */
#include <string.h>

#include "cell/lookup.h"
#include "cell/sum.h"

static cmb_offset offset_of(const cmb_generator *g, int level)
{
    return level ? g->rule->neighbors[level - 1] : (cmb_offset){0, 0};
}

/* The copy of the wire that belongs to the cell which sees this one at that level. */
static const char *toward_reader(cmb_generator *g, const char *wire, int level)
{
    return cmb_gen_port(g, wire, -offset_of(g, level).dx, -offset_of(g, level).dy);
}

static const char *cell_name(cmb_generator *g, int level)
{
    return level ? strchr(cmb_gen_port(g, "", offset_of(g, level).dx, offset_of(g, level).dy), '@') + 1
                 : "own";
}

/* A name of a stage's, which has its number if there are several. */
static const char *in_stage(cmb_generator *g, const cmb_lookup *plan, const char *name, int stage)
{
    return plan->stage_count > 1 ? cmb_gen_string(g, "%s%d", name, stage + 1) : name;
}

static const char *describe(cmb_generator *g, const cmb_lookup *plan, const char *how)
{
    return cmb_gen_string(
        g, "%s%s%s", how,
        plan->stage_count > 1
            ? "\n# The cells are read in stages. Z tells each stage what the earlier ones saw."
            : "",
        plan->as_change ? "\n# The result is what the state gains, since most cases leave it as it is." : "");
}

static void write_legend(cmb_generator *g, const cmb_lookup_stage *stage)
{
    for (int cell = 0; cell < stage->cell_count; cell += 2) {
        const char *first = cell_name(g, stage->levels[cell]);

        if (cell + 1 < stage->cell_count)
            cmb_gen_line(g, "  # %c: %s on red, %s on green", CMB_LOOKUP_SIGNALS[cell / 2], first,
                         cell_name(g, stage->levels[cell + 1]));
        else
            cmb_gen_line(g, "  # %c: %s", CMB_LOOKUP_SIGNALS[cell / 2], first);
    }
}

static const char *readers_of_pair(cmb_generator *g, const cmb_lookup_stage *stage, int cell, const char *red,
                                   const char *green)
{
    const char *first = toward_reader(g, red, stage->levels[cell]);

    if (cell + 1 == stage->cell_count)
        return first;
    return cmb_gen_string(g, "%s, %s", first, toward_reader(g, green, stage->levels[cell + 1]));
}

static void write_direct(cmb_generator *g, const cmb_lookup_stage *stage)
{
    cmb_gen_begin(
        g,
        "# Each cell of the neighbourhood has a signal on one of two wires, and a decider lists the\n"
        "# cases that give a live cell. It can drive only two wires, so a copy of it tells each two\n"
        "# of the cells that need to know.",
        1);
    cmb_gen_line(g, "  wire state red, view green\n");
    write_legend(g, stage);
    cmb_gen_line(g, "  module decide(signal) in first, second out one, other");
    cmb_gen_unit(g, "  lives",
                 cmb_gen_string(g, "%s -> signal = 1",
                                stage->digits.count ? stage->digits.items[0].conditions : "A != A"),
                 "first, second", "one, other");
    cmb_gen_line(g, "  end\n");
    for (int cell = 0; cell < stage->cell_count; cell += 2)
        cmb_gen_unit(g, cmb_gen_string(g, "tell%c", CMB_LOOKUP_SIGNALS[cell / 2]),
                     cmb_gen_string(g, "decide(%c)", CMB_LOOKUP_SIGNALS[cell / 2]), "state, view",
                     readers_of_pair(g, stage, cell, "state", "view"));
}

static void write_deciders(cmb_generator *g, const cmb_lookup *plan, int number)
{
    const cmb_lookup_stage *stage = &plan->stages[number];
    const char *red = in_stage(g, plan, "view", number), *green = in_stage(g, plan, "more", number);
    bool is_last = number + 1 == plan->stage_count;

    cmb_gen_line(g, "%s", "");
    write_legend(g, stage);
    for (int cell = 0; cell < stage->cell_count; cell += 2)
        cmb_gen_unit(g, in_stage(g, plan, cmb_gen_string(g, "tell%c", CMB_LOOKUP_SIGNALS[cell / 2]), number),
                     cmb_gen_string(g, "A + 0 -> %c", CMB_LOOKUP_SIGNALS[cell / 2]), cmb_gen_late(g, number),
                     readers_of_pair(g, stage, cell, red, green));
    CMB_EACH (const struct cmb_lookup_digit, digit, stage->digits) {
        cmb_gen_line(g, "%s", "");
        cmb_gen_unit(
            g,
            cmb_gen_string(g, "%s%s%d", is_last ? "" : cmb_gen_string(g, "stage%d-", number + 1),
                           digit->weight < 0 ? "minus" : "plus", abs(digit->weight)),
            cmb_gen_string(g, "%s -> %c = %d", digit->conditions, is_last ? 'A' : 'Z', digit->weight),
            stage->cell_count > 1 ? cmb_gen_string(g, "%s, %s", red, green) : red,
            is_last ? "state" : in_stage(g, plan, "view", number + 1));
    }
}

static void write_cell_2_0(cmb_generator *g, const cmb_lookup *plan)
{
    int stages = plan->stage_count;

    cmb_gen_begin(
        g,
        describe(g, plan,
                 "# A on the state wire is the cell's state. It is told to each cell that needs it, as a\n"
                 "# signal on one of two wires. Then a decider for each binary digit of the result lists\n"
                 "# the cases that set it."),
        stages + 1);
    cmb_gen_line(g, "  wire state");
    for (int i = 0; i < stages; i++)
        cmb_gen_line(g, "  wire %s red%s", in_stage(g, plan, "view", i),
                     plan->stages[i].cell_count > 1
                         ? cmb_gen_string(g, ", %s green", in_stage(g, plan, "more", i))
                         : "");
    cmb_gen_delays(g, stages - 1 + (plan->as_change && stages > 1));
    for (int i = 0; i < stages; i++)
        write_deciders(g, plan, i);
    cmb_gen_line(g, "%s", "");
    if (plan->as_change)
        cmb_gen_unit(g, "same", "A + 0 -> A", stages > 1 ? cmb_gen_late(g, stages) : "view", "state");
}

/* Signals that 1.1 and later games all have, but for those that the cell uses otherwise. */
static void choose_entry_signals(cmb_generator *g, const char *names[CMB_BANK_ENTRIES])
{
    cmb_signals signals;
    size_t count = 0;

    cmb_signals_init(&signals);
    CMB_EACH (const cmb_prototype, known, signals.known_prototypes) {
        if (count < CMB_BANK_ENTRIES && known->rank[0] != CMB_NONE && known->rank[1] != CMB_NONE &&
            !cmb_is_among(known->name, "signal-[AKLZ] signal-each signal-*thing"))
            names[count++] = cmb_gen_string(g, "%s", known->name);
    }
    cmb_signals_free(&signals);
}

static void write_entries(cmb_generator *g, const char *wire, const int32_t *entries, size_t count,
                          const char *const *signals)
{
    for (size_t i = 0; i < count; i++) {
        size_t slot = i % CMB_SLOTS_1_1;

        cmb_text_printf(g->out, "%s%s = %d",
                        !slot      ? "  constant "
                        : slot % 3 ? ", "
                                   : ",\n           ",
                        signals[i], entries[i]);
        if (slot + 1 == CMB_SLOTS_1_1 || i + 1 == count)
            cmb_text_printf(g->out, "   out %s\n", wire);
    }
}

static void write_banks(cmb_generator *g, const cmb_lookup *plan, int number, int *banks,
                        const char *const *signals)
{
    const cmb_lookup_stage *stage = &plan->stages[number];
    bool is_last = number + 1 == plan->stage_count;

    for (int side = 0; side < 2; side++) {
        for (size_t first = 0; first < stage->entries[side].count; first += CMB_BANK_ENTRIES) {
            const char *table = cmb_gen_string(g, "table%d", ++*banks),
                       *rest = cmb_gen_string(g, "rest%d", *banks);

            cmb_gen_line(g, "\n  wire %s, %s", table, rest);
            write_entries(g, table, stage->entries[side].items + first,
                          CMB_MIN(stage->entries[side].count - first, CMB_BANK_ENTRIES), signals);
            cmb_gen_unit(g, cmb_gen_string(g, "match%d", *banks), "each XOR K -> each",
                         cmb_gen_string(g, "%s, %s", table, in_stage(g, plan, "key", number)), rest);
            cmb_gen_unit(g, cmb_gen_string(g, "pick%d", *banks),
                         cmb_gen_string(g, "each %s%d -> %c", side ? ">= -" : "< ", 1 << stage->result_bits,
                                        is_last ? 'A' : 'Z'),
                         rest, is_last ? "state" : in_stage(g, plan, "place", number + 1));
        }
    }
}

static void write_key(cmb_generator *g, const cmb_lookup *plan, int number)
{
    const cmb_lookup_stage *stage = &plan->stages[number];
    const char *key = in_stage(g, plan, "key", number);
    bool sieves = cmb_lookup_sieves(plan);
    int weight = 1 << stage->result_bits;

    cmb_gen_line(g, "%s", "");
    for (int cell = stage->cell_count - 1; cell >= 0; cell--) {
        int level = stage->levels[cell];

        cmb_gen_unit(g, level ? cmb_gen_string(g, "tell%d", level) : "own",
                     cmb_gen_string(g, "%c * %d -> K", level && sieves ? 'L' : 'A', weight),
                     cmb_gen_late(g, 3 * number + sieves), toward_reader(g, key, level));
        weight *= cmb_lookup_radix(plan, level, g->rule->states);
    }
    if (stage->places > 1)
        cmb_gen_unit(g, in_stage(g, plan, "go-on", number), cmb_gen_string(g, "Z * %d -> K", weight),
                     in_stage(g, plan, "place", number), key);
}

static void write_cell_1_1(cmb_generator *g, const cmb_lookup *plan)
{
    int period = 3 * plan->stage_count + cmb_lookup_sieves(plan), banks = 0;
    const char *signals[CMB_BANK_ENTRIES];

    choose_entry_signals(g, signals);
    cmb_gen_begin(
        g,
        describe(g, plan,
                 "# A on the state wire is the cell's state, and K on the key wire has a digit for each\n"
                 "# cell of the neighbourhood. Each constant has such a key in its high bits and a result\n"
                 "# in its low bits. XOR leaves only the matching one small, and a decider picks it out."),
        period);
    cmb_gen_line(g, "  wire state");
    for (int i = 0; i < plan->stage_count; i++)
        cmb_gen_line(g, "  wire %s%s", in_stage(g, plan, "key", i),
                     i ? cmb_gen_string(g, ", %s", in_stage(g, plan, "place", i)) : "");
    cmb_gen_delays(g, period - (plan->as_change ? 1 : 3));
    if (cmb_lookup_sieves(plan))
        cmb_gen_unit(g, "counts", cmb_gen_string(g, "A == %d -> L = 1", plan->only_state), "state",
                     cmb_gen_late(g, 1));
    for (int i = 0; i < plan->stage_count; i++) {
        write_key(g, plan, i);
        write_banks(g, plan, i, &banks, signals);
    }
    if (plan->as_change)
        cmb_gen_unit(g, "same", "A + 0 -> A", cmb_gen_late(g, period - 1), "state");
}

bool cmb_gen_lookup_cell(cmb_generator *g)
{
    cmb_text summing = {0};
    size_t cost =
        g->era == CMB_ERA_2_0 && g->rule->family == CMB_TABLE ? cmb_gen_summing_cell(g, &summing) : SIZE_MAX;
    cmb_lookup *plan = cmb_lookup_plan(g, CMB_MIN(cost, CMB_LIMIT_CELL_CONDITIONS));

    cmb_text_put(g->out, plan ? "" : cmb_text_string(&summing));
    cmb_text_free(&summing);
    if (!plan)
        return cost != SIZE_MAX;
    if (plan->is_direct)
        write_direct(g, &plan->stages[0]);
    else
        (g->era == CMB_ERA_2_0 ? write_cell_2_0 : write_cell_1_1)(g, plan);
    cmb_gen_state(g);
    cmb_lookup_free(plan);
    return true;
}
