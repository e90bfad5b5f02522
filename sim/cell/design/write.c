/* A design as a netlist, with comments that say how it works. */
#include <inttypes.h>
#include <string.h>

#include "cell/design/design.h"

typedef struct design_writer {
    cmb_generator *g;
    const cmb_sum_rule *sums;
    const cmb_design *design;
    const cmb_judge *judge;
    int8_t next[CMB_JUDGED_TOTALS]; /* by total, for the forms that list them */
    const char *total;              /* its signal */
    const char *in;                 /* what a decider reads */
    int raise;                      /* what the constants add to the total */
    int key;                        /* the value that an offset signal has at its total */
} design_writer;

static const char *number(const design_writer *w, int32_t value)
{
    enum { PLAIN = 1 << 16 };

    return value > -PLAIN && value < PLAIN
               ? cmb_gen_string(w->g, "%" PRId32, value)
               : cmb_gen_string(w->g, "%s0x%" PRIX64, value < 0 ? "-" : "", (uint64_t)llabs(value));
}

static const char *port(const design_writer *w, const char *wire, cmb_offset at)
{
    return cmb_gen_port(w->g, wire, at.dx, at.dy);
}

/* `second` may be NULL. */
static const char *both(const design_writer *w, const char *first, const char *second)
{
    return second ? cmb_gen_string(w->g, "%s, %s", first, second) : first;
}

static const char *ports(const design_writer *w, const char *wire, const cmb_offset at[2], int count,
                         bool second)
{
    return both(w, port(w, wire, at[0]),
                count == 1 ? NULL : port(w, second ? cmb_gen_string(w->g, "%s2", wire) : wire, at[1]));
}

/* A 2.0 decider has the state wire's bit apart, as A, so its wires carry half the total. */
static int32_t on_wire(const design_writer *w, int32_t value)
{
    return w->judge->form == CMB_BY_CONDITIONS && w->judge->direct ? value / 2 : value;
}

/* Totals that cannot arise join the runs beside them. */
static void put_runs(cmb_text *out, const design_writer *w, int first, const char *guard)
{
    int step = 1 + w->judge->direct;

    for (int low = first; low < CMB_JUDGED_TOTALS; low += step) {
        if (w->next[low] != 1)
            continue;
        int high = low, after = low;

        for (; after < CMB_JUDGED_TOTALS && w->next[after] != 0; after += step)
            high = w->next[after] == 1 ? after : high;
        cmb_text_printf(out, "%s%sB %s %d", out->count ? " or " : "", guard,
                        low == high ? "==" : ">=", low / step);
        if (low < high && after < CMB_JUDGED_TOTALS)
            cmb_text_printf(out, " and B <= %d", high / step);
        low = after;
    }
}

static const char *condition(const design_writer *w)
{
    const cmb_judge *judge = w->judge;
    cmb_text runs = {0};

    if (judge->form == CMB_BY_COMPARISON)
        return cmb_gen_string(w->g, "%s %s %s", w->total, cmb_comparator_name(judge->comparator),
                              number(w, judge->constant));
    if (judge->form == CMB_BY_LIST)
        return cmb_gen_string(w->g, "anything == %s", w->total);
    if (judge->form != CMB_BY_CONDITIONS)
        return cmb_gen_string(w->g, "anything == %d", judge->form == CMB_BY_PAIR ? judge->constant : w->key);
    put_runs(&runs, w, 0, judge->direct ? "A == 0 and " : "");
    if (judge->direct)
        put_runs(&runs, w, 1, "A == 1 and ");
    const char *text = cmb_gen_string(w->g, "%s", runs.count ? runs.items : "B < 0");

    cmb_text_free(&runs);
    return text;
}

static void add_decider(const design_writer *w, const char *name, const char *signal, int32_t value,
                        const char *out)
{
    cmb_gen_unit(w->g, name,
                 cmb_gen_string(w->g, "%s -> %s = %" PRId32, condition(w),
                                w->judge->form == CMB_BY_OFFSETS ? "everything" : signal, value),
                 w->in, out);
}

static void add_product(const design_writer *w, const char *name, int32_t factor, const char *signal,
                        const char *in, const char *out)
{
    bool each = w->judge->form == CMB_BY_OFFSETS;

    cmb_gen_unit(
        w->g, name,
        cmb_gen_string(w->g, "%s * %s -> %s", each ? "each" : "A", number(w, factor), each ? "each" : signal),
        in, out);
}

static void add_constants(const design_writer *w)
{
    enum { LETTERS = 26 };
    bool offsets = w->judge->form == CMB_BY_OFFSETS;
    const char *slots = w->raise ? cmb_gen_string(w->g, "%s = %d", w->total, w->raise) : NULL;
    int filled = w->raise != 0, name = offsets ? 0 : 2, units = 0, left = 0;

    for (int total = 0; total < CMB_JUDGED_TOTALS; total++)
        left += w->next[total] == 1;
    for (int total = 0; left > 0; total++) {
        if (w->next[total] != 1)
            continue;
        const char *slot = cmb_gen_string(w->g, "%s%c = %d", name < LETTERS ? "" : "signal-",
                                          name < LETTERS ? 'A' + name : '0' + name - LETTERS,
                                          offsets ? w->key - total : total + w->raise);

        name++;
        slots = slots ? both(w, slots, slot) : slot;
        if (--left > 0 && ++filled < cmb_judge_slots(w->g->era))
            continue;
        cmb_gen_unit(w->g, units++ ? cmb_gen_string(w->g, "list%d", units) : "list",
                     cmb_gen_string(w->g, "constant %s", slots), NULL, "count");
        slots = NULL;
        filled = 0;
    }
}

static const char *relay_wire(const design_writer *w, int relay)
{
    return relay == 0 ? "state" : relay == w->judge->relays ? "late" : cmb_gen_string(w->g, "delay%d", relay);
}

/* What the judge, or the relay of that number, drives. */
static const char *relay_outputs(const design_writer *w, int relay)
{
    const char *wire = relay_wire(w, relay);

    return both(w, wire,
                relay == w->judge->relays && w->design->second_in ? cmb_gen_string(w->g, "%s2", wire) : NULL);
}

static void add_table(const design_writer *w)
{
    uint32_t table = 0;

    for (int total = 0; total < 32; total++)
        table |= (uint32_t)(w->next[total] == 1) << total;
    cmb_gen_unit(w->g, "table", cmb_gen_string(w->g, "0x%" PRIX32 " >> %s -> C", table, w->total), w->in,
                 "shifted");
    cmb_gen_unit(w->g, "lives", "C AND 1 -> A", "shifted", relay_outputs(w, 0));
}

static void write_with_adders(design_writer *w)
{
    const cmb_design *design = w->design;
    const cmb_judge *judge = w->judge;
    const char *source = relay_wire(w, judge->relays), *wires = relay_outputs(w, 0);
    const char *counts = design->second_out ? "count, count2" : design->units > 1 ? "count" : NULL;

    for (int relay = 1; relay <= judge->relays; relay++)
        wires = both(w, wires, relay_outputs(w, relay));
    cmb_gen_line(w->g, "  wire %s\n",
                 both(w, both(w, wires, counts), judge->form == CMB_BY_TABLE ? "shifted" : NULL));
    w->in = !judge->direct ? counts : counts ? "count, state" : "state";
    for (int relay = 1; relay <= judge->relays; relay++)
        add_product(w, cmb_gen_string(w->g, "relay%d", relay), 1, "A", relay_wire(w, relay - 1),
                    relay_outputs(w, relay));
    for (int i = 0; i < design->adder_count; i++) {
        const cmb_adder *adder = &design->adders[i];

        add_product(w, cmb_gen_string(w->g, "add%d", i + 1),
                    cmb_op_apply(CMB_OP_MUL, on_wire(w, judge->scale), adder->weight), w->total,
                    ports(w, source, adder->in, adder->ins, design->second_in >> i & 1),
                    ports(w, "count", adder->out, adder->outs, design->second_out >> i & 1));
    }
    if (judge->selves)
        add_product(
            w, "self",
            on_wire(w, cmb_add(judge->own_weight, cmb_op_apply(CMB_OP_MUL, judge->scale, -judge->own))),
            w->total, source, "count");
    if (judge->form == CMB_BY_TABLE)
        add_table(w);
    else
        add_decider(w, "lives", "A", 1, relay_outputs(w, 0));
}

/* One port of one teller drives the state wire, from which that neighbour reads it. Loading a pattern puts B
 * there, and nothing else in the cell ever names B. */
static void write_pair(design_writer *w)
{
    const cmb_design *design = w->design;
    const cmb_adder *carrier = &design->adders[__builtin_ctzll(design->second_out)];

    cmb_gen_line(w->g, "  wire state, count\n");
    w->in = both(w, "count", port(w, "state", (cmb_offset){-carrier->out[1].dx, -carrier->out[1].dy}));
    for (const cmb_adder *adder = design->adders; adder < design->adders + design->adder_count; adder++)
        add_decider(w, cmb_gen_string(w->g, "tell%d", (int)(adder - design->adders) + 1), "everything", 1,
                    adder == carrier ? both(w, port(w, "count", adder->out[0]), "state")
                                     : ports(w, "count", adder->out, adder->outs, false));
    add_decider(w, "self", "A", 1, "count");
}

static void write_with_tellers(design_writer *w)
{
    const cmb_judge *judge = w->judge;
    int weight = judge->own_weight;

    cmb_gen_line(w->g, "  wire state, count%s\n", judge->selves > 1 ? ", own" : "");
    w->in = judge->selves > 1 ? "count, own" : judge->direct || weight == 2 ? "count, state" : "count";
    for (int i = 0; i < w->design->adder_count; i++) {
        const cmb_adder *adder = &w->design->adders[i];

        add_decider(w, cmb_gen_string(w->g, "tell%d", i + 1), w->total, adder->weight,
                    ports(w, "count", adder->out, adder->outs, false));
    }
    add_decider(w, "lives", "A", 1, weight ? "state, count" : "state");
    for (int i = 1; i < judge->selves; i++)
        add_decider(w, cmb_gen_string(w->g, "self%d", i), "A", 1, 2 * i < weight ? "count, own" : "own");
}

/* A map of the neighbourhood, with the number of the unit that counts each neighbour. */
static void put_map(cmb_text *out, const design_writer *w)
{
    int reach = cmb_rule_reach(w->g->rule);

    for (int y = -reach; y <= reach; y++) {
        cmb_text_put(out, "# ");
        for (int x = -reach; x <= reach; x++) {
            int counter = 0;

            for (int i = 0; i < w->sums->count * w->design->adder_count; i++) {
                int neighbor = i % w->sums->count, adder = i / w->sums->count;
                cmb_offset at = w->sums->offsets[neighbor];

                if (at.dx == x && at.dy == y && w->design->adders[adder].counts >> neighbor & 1)
                    counter = adder + 1;
            }
            cmb_text_printf(out, "%3s", counter ? cmb_gen_string(w->g, "%d", counter) : ".");
        }
        cmb_text_putc(out, '\n');
    }
}

static void put_total(cmb_text *out, const design_writer *w)
{
    const cmb_judge *judge = w->judge;
    bool weighted = w->sums->highest > w->sums->count;

    cmb_text_printf(out, "# The total is %s",
                    judge->form == CMB_BY_OFFSETS ? "" : cmb_gen_string(w->g, "%s: ", w->total));
    if (on_wire(w, judge->scale) != 1)
        cmb_text_printf(out, "%s times ", number(w, judge->scale));
    cmb_text_printf(out, "the %s of live neighbours", weighted ? "weighted sum" : "number");
    if (judge->own_weight)
        cmb_text_printf(out, ", plus %s if the cell lives", number(w, on_wire(w, judge->own_weight)));
    cmb_text_put(out, ".\n");
    if (judge->direct && judge->form != CMB_BY_CONDITIONS)
        cmb_text_put(out, "# The state wire is read with it, which adds 1 if the cell lives.\n");
}

static const char *explain(const design_writer *w)
{
    static const char *const forms[] = {
        [CMB_BY_CONDITIONS] = "# The decider lists the cases that give a live cell.",
        [CMB_BY_COMPARISON] = "# One comparison picks out the totals that give a live cell.",
        [CMB_BY_TABLE] =
            "# The rule is a table of bits, and the total is the number of the next state's bit.",
        [CMB_BY_LIST] =
            "# The constants are the totals that give a live cell, and `anything` looks for it among them.",
        [CMB_BY_OFFSETS] =
            "# Each total that gives a live cell has a signal. All of them carry the total, and the\n"
            "# constants add to each what its own total lacks of the value that the decider looks for.",
        [CMB_BY_PAIR] =
            "# B is the same without the cell itself, and the cell lives on if either has the right value.\n"
            "# Both are there whenever it does, so `everything` passes both on.",
    };
    cmb_text text = {0};

    cmb_text_put(
        &text,
        w->judge->period == 1
            ? "# With no tick to spare for adding, copies of one decider tell the neighbours, two each.\n"
              "# These are the tellers from which a cell hears:\n#\n"
            : "# An adder reads two cells and drives two, so it can count four neighbours. These are the\n"
              "# adders from which a cell hears:\n#\n");
    put_map(&text, w);
    cmb_text_put(&text, "#\n");
    put_total(&text, w);
    cmb_text_put(&text, forms[w->judge->form]);
    if (w->judge->scale != 1 + w->judge->direct)
        cmb_text_put(&text,
                     "\n# It relies on overflow: totals wrap round at 32 bits, as they do in the game.");
    if (w->design->second_in || (w->design->second_out && w->judge->form != CMB_BY_PAIR))
        cmb_text_put(&text, "\n# A wire whose name ends in 2 is there for its colour.");
    const char *how = cmb_gen_string(w->g, "%s", text.items);

    cmb_text_free(&text);
    return how;
}

void cmb_design_write(cmb_generator *g, const cmb_sum_rule *sums, const cmb_design *design)
{
    const cmb_judge *judge = &design->judge;
    bool shares_signal = judge->form != CMB_BY_CONDITIONS && (judge->direct || judge->period == 1);
    char state = judge->form == CMB_BY_PAIR ? 'B' : 'A';
    design_writer w = {
        g, sums, design, judge, .total = shares_signal ? "A" : "B", .key = sums->highest < 24 ? 100 : 10000};

    cmb_judge_tabulate(judge, sums, w.next);
    w.raise = judge->form == CMB_BY_LIST && w.next[0] == 1;
    cmb_gen_begin(g, explain(&w), judge->period);
    (judge->period > 1            ? write_with_adders
     : judge->form == CMB_BY_PAIR ? write_pair
                                  : write_with_tellers)(&w);
    if (judge->form == CMB_BY_LIST || judge->form == CMB_BY_OFFSETS)
        add_constants(&w);
    cmb_gen_unit(g, NULL, cmb_gen_string(g, "lamp %c > 0", state), "state", NULL);
    cmb_gen_line(g, "\n  state alive = %c on state", state);
    /* A derived hold form would name each signal, which takes 2.0. */
    if (judge->form == CMB_BY_OFFSETS && judge->period > 1)
        cmb_gen_line(g, "\n  hold\n    if alive\n      lives: A == A -> everything = 1\n    else\n      "
                        "lives: A < A -> everything = 1\n    end\n  end");
}
