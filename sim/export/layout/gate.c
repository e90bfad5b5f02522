#include "export/layout/gate.h"

#include "base/limits.h"
#include "circuit/reach.h"
#include "export/layout/blame.h"

/* Beyond any value that a cell computes, and still in range when both input wires carry it. */
enum { HUGE_VALUE = 1 << 29 };

typedef struct gater {
    cmb_world *world;
    cmb_circuit *cell;
    cmb_loop_gates *gates;
    CMB_LIST(uint32_t) units; /* the combinators */
    bool *feeds;              /* by pair of those */
    bool *gated;              /* by one of those */
    bool *edited;             /* by unit */
    cmb_signal jammed;        /* only one is, or two that are compared could cancel */
    int32_t jam;
    bool overflows; /* the cell has huge values of its own */
} gater;

/* For CMB_SIGNAL_SHOWN, which nothing names, this tells whether it reads every signal. */
static bool reads(const cmb_settings *settings, cmb_signal signal)
{
    cmb_reads all = {0};
    bool found = false;

    cmb_lowered_reads(&settings->lowered, CMB_SIGNAL_EACH, &all);
    CMB_EACH (const cmb_read, read, all)
        found |= read->signal == signal || read->signal == CMB_SIGNAL_EACH;
    free(all.items);
    return found;
}

static bool listens_to(const cmb_unit *unit, uint32_t wire)
{
    return wire != CMB_NONE && (unit->in[0].wire == wire || unit->in[1].wire == wire);
}

static bool feeds(const gater *g, uint32_t from, uint32_t to)
{
    const cmb_unit *driver = &g->cell->units.items[from], *reader = &g->cell->units.items[to];
    bool heard = driver->settings->lowered.passes || g->edited[from] || g->edited[to];

    if (!listens_to(reader, driver->out[0].wire) && !listens_to(reader, driver->out[1].wire))
        return false;
    CMB_EACH (const cmb_signal, signal, driver->settings->lowered.named)
        heard = heard || reads(reader->settings, *signal);
    return heard;
}

static void find_feeds(gater *g)
{
    size_t count = g->units.count;

    g->feeds = cmb_alloc(count * count, sizeof *g->feeds);
    for (size_t from = 0; from < count; from++) {
        for (size_t to = 0; to < count; to++)
            g->feeds[from * count + to] = feeds(g, g->units.items[from], g->units.items[to]);
    }
}

/* Through units that are not gated, in any tile. */
static bool feeds_itself(const gater *g, size_t start)
{
    size_t count = g->units.count, *queue = cmb_alloc(count + 1, sizeof *queue), queued = 1;
    bool *reached = cmb_alloc(count, sizeof *reached);

    queue[0] = start;
    for (size_t i = 0; i < queued && !reached[start]; i++) {
        for (size_t to = 0; to < count; to++) {
            if (g->feeds[queue[i] * count + to] && !reached[to] && !g->gated[to]) {
                reached[to] = true;
                queue[queued++] = to;
            }
        }
    }
    bool found = reached[start];

    free(queue);
    free(reached);
    return found;
}

/* One that the cell does not use: a letter if there is any left, and otherwise an item of every game. */
static cmb_signal fresh_signal(cmb_signals *signals)
{
    for (char name[] = "signal-Z"; name[7] >= 'A'; name[7]--) {
        if (!cmb_signal_find(signals, CMB_TYPE_VIRTUAL, name))
            return cmb_signal_intern(signals, CMB_TYPE_VIRTUAL, name, CMB_NORMAL);
    }
    CMB_EACH (const cmb_prototype, known, signals->known_prototypes) {
        if (known->rank[0] != CMB_NONE && known->rank[1] != CMB_NONE &&
            !cmb_signal_find(signals, known->type, known->name))
            return cmb_signal_intern(signals, known->type, known->name, CMB_NORMAL);
    }
    return CMB_SIGNAL_NONE;
}

/* The signal of a gate with these values, which is made if there is none. Without a signal, any will do. */
static cmb_signal use_gate(gater *g, cmb_loop_gate wanted)
{
    CMB_EACH (const cmb_loop_gate, gate, *g->gates) {
        if (cmb_port_equal(gate->port, wanted.port) && gate->running == wanted.running &&
            gate->held == wanted.held &&
            (wanted.signal ? gate->signal == wanted.signal : gate->signal != g->jammed))
            return gate->signal;
    }
    wanted.signal = wanted.signal ? wanted.signal : fresh_signal(&g->cell->signals);
    if (wanted.signal)
        CMB_PUSH(*g->gates, wanted);
    return wanted.signal;
}

/* Whether adding the signal to the wire while the board is held would spoil its picture or its state. */
static bool is_shown(const gater *g, uint32_t wire, cmb_signal signal)
{
    for (int i = 0; i < g->cell->cell.field_count * cmb_cell_count(&g->cell->cell); i++) {
        cmb_field field = cmb_cell_nth_field(&g->cell->cell, i);

        if (field.wire == wire && field.signal == signal)
            return true;
    }
    CMB_EACH (const cmb_unit, unit, g->cell->units) {
        if (unit->settings->kind == CMB_LAMP && listens_to(unit, wire) && reads(unit->settings, signal))
            return true;
    }
    return false;
}

/* The input port on which a gate can reach the unit, or none. It is best if it has a gate already, and
 * next best if it is the cell's own. */
static cmb_port choose_port(const gater *g, const cmb_unit *unit, cmb_wire_mask wires, cmb_signal signal)
{
    cmb_port best = CMB_NO_PORT;
    int best_score = -1;

    for (int slot = 0; slot < 2; slot++) {
        cmb_port port = unit->in[slot];

        if (port.wire == CMB_NONE || !(wires >> slot & 1) ||
            g->cell->wires.items[port.wire].scope != CMB_LOCAL || (signal && is_shown(g, port.wire, signal)))
            continue;
        int score = !port.dx && !port.dy;

        CMB_EACH (const cmb_loop_gate, gate, *g->gates)
            score |= 2 * cmb_port_equal(gate->port, port);
        score |= 4 * !is_shown(g, port.wire, CMB_SIGNAL_SHOWN);
        best = score > best_score ? port : best;
        best_score = CMB_MAX(score, best_score);
    }
    return best;
}

/* For a gate that is on the wire while the cell runs: nothing else may notice it, or read it twice. */
static cmb_port choose_quiet_port(const gater *g, const cmb_unit *unit)
{
    cmb_wire_mask wires = unit->in[0].wire == unit->in[1].wire ? 0 : CMB_BOTH_WIRES;

    CMB_EACH (const cmb_unit, other, g->cell->units) {
        for (int slot = 0; slot < 2; slot++) {
            if (listens_to(other, unit->in[slot].wire) && reads(other->settings, CMB_SIGNAL_SHOWN))
                wires &= ~(1u << slot);
        }
    }
    return choose_port(g, unit, wires, CMB_SIGNAL_NONE);
}

static bool are_fixed(const cmb_decider_outputs *outputs)
{
    CMB_EACH (const cmb_decider_output, output, *outputs) {
        if (output->signal && (output->copy || !cmb_signal_is_named(output->signal)))
            return false;
    }
    return true;
}

static bool is_fixed_when(const cmb_decider *decider, bool verdict)
{
    return !cmb_decider_uses_each(decider) ? are_fixed(verdict ? &decider->outputs : &decider->else_outputs)
                                           : !verdict && decider->else_outputs.count == 0;
}

/* The decider with "and GATE == 0" in each of its alternatives. */
static const cmb_settings *with_condition(cmb_circuit *cell, const cmb_settings *original, cmb_signal gate)
{
    const cmb_condition open = {{gate, 0, CMB_BOTH_WIRES}, {.wires = CMB_BOTH_WIRES}, CMB_CMP_EQ, true};
    cmb_settings settings = *original;
    CMB_LIST(cmb_condition) conditions = {0};

    CMB_EACH (const cmb_condition, condition, original->decider.conditions) {
        if (conditions.count && !condition->and_previous)
            CMB_PUSH(conditions, open);
        CMB_PUSH(conditions, *condition);
    }
    if (conditions.count)
        CMB_PUSH(conditions, open);
    settings.decider.conditions.items = conditions.items;
    settings.decider.conditions.count = conditions.count;
    original = cmb_circuit_settings(cell, &settings);
    free(conditions.items);
    return original;
}

static bool gate_by_condition(gater *g, uint32_t number)
{
    cmb_unit *unit = &g->cell->units.items[number];
    cmb_port port = choose_port(g, unit, CMB_BOTH_WIRES, CMB_SIGNAL_NONE);

    if (port.wire == CMB_NONE || !is_fixed_when(&unit->settings->decider, false))
        return false;
    cmb_signal gate = use_gate(g, (cmb_loop_gate){port, .held = 1});

    if (!gate)
        return false;
    unit->settings = with_condition(g->cell, unit->settings, gate);
    CMB_EACH (cmb_edit, edit, g->world->edits) {
        if (edit->site.unit == number)
            edit->settings = with_condition(g->cell, edit->settings, gate);
    }
    return true;
}

/* The huge value that makes the comparison fail if it can, when it is added to that side. */
static int32_t spoiler(cmb_comparator comparator, bool left)
{
    return cmb_compare(comparator, left, !left) ? -HUGE_VALUE : HUGE_VALUE;
}

/* Swamps one side of a decider's only comparison, which leaves the unit as it is. */
static bool gate_by_jamming(gater *g, const cmb_unit *unit, bool left)
{
    const cmb_condition *condition = unit->settings->decider.conditions.items;
    const cmb_operand *operand = left ? &condition->left : &condition->right;
    int32_t jam = g->jammed ? g->jam : spoiler(condition->comparator, left);
    cmb_port port = choose_port(g, unit, operand->wires, operand->signal);

    if (!operand->signal || (g->jammed && g->jammed != operand->signal) || port.wire == CMB_NONE ||
        condition->left.signal == condition->right.signal ||
        !is_fixed_when(&unit->settings->decider,
                       cmb_compare(condition->comparator, left ? jam : 0, left ? 0 : jam)))
        return false;
    g->jammed = operand->signal;
    g->jam = jam;
    return use_gate(g, (cmb_loop_gate){port, operand->signal, .held = jam});
}

/* For `anything ==` a constant, every signal that can come in is swamped. No other jam may then be used. */
static bool gate_by_jamming_all(gater *g, const cmb_unit *unit)
{
    cmb_reach reach = {0};

    cmb_reach_allow_world(&reach, g->world);
    bool gated = (!g->jammed || g->jammed == CMB_SIGNAL_EVERYTHING) && cmb_reach_solve(&reach, g->cell);

    for (int slot = 0; slot < 2 && gated; slot++) {
        CMB_EACH (const cmb_signal, signal, *cmb_reach_port(&reach, unit->in[slot])) {
            cmb_port port = choose_port(g, unit, CMB_BOTH_WIRES, *signal);

            gated = gated && port.wire != CMB_NONE &&
                    use_gate(g, (cmb_loop_gate){port, *signal, .held = HUGE_VALUE});
            g->jammed = CMB_SIGNAL_EVERYTHING;
        }
    }
    cmb_reach_free(&reach);
    return gated;
}

/* Makes a constant operand a signal, which has another value while the cell is held. */
static bool replace_constant(gater *g, const cmb_unit *unit, cmb_operand *operand, int32_t held)
{
    cmb_port port = choose_quiet_port(g, unit);

    if (operand->signal || port.wire == CMB_NONE)
        return false;
    *operand = (cmb_operand){use_gate(g, (cmb_loop_gate){port, .running = operand->constant, .held = held}),
                             0, CMB_BOTH_WIRES};
    return operand->signal;
}

/* Gives a decider's only comparison another constant while the cell is held. */
static bool gate_by_constant(gater *g, cmb_unit *unit)
{
    cmb_settings settings = *unit->settings;
    cmb_condition condition = *settings.decider.conditions.items;
    bool is_below = condition.comparator == CMB_CMP_LT || condition.comparator == CMB_CMP_LE;
    int32_t held = !g->overflows ? spoiler(condition.comparator, false) / 2 /* unlike the jam */
                   : is_below    ? INT32_MIN
                                 : INT32_MAX;

    if (!is_fixed_when(&settings.decider, cmb_compare(condition.comparator, 0, held)) ||
        !replace_constant(g, unit, &condition.right, held))
        return false;
    settings.decider.conditions.items = &condition;
    unit->settings = cmb_circuit_settings(g->cell, &settings);
    return true;
}

static bool gate_old_decider(gater *g, cmb_unit *unit)
{
    const cmb_decider *decider = &unit->settings->decider;
    const cmb_condition *condition = decider->conditions.items;

    if (decider->conditions.count != 1 || cmb_decider_uses_each(decider))
        return false;
    if (condition->left.signal == CMB_SIGNAL_ANYTHING && condition->comparator == CMB_CMP_EQ)
        return condition->right.signal ? gate_by_jamming(g, unit, false)
                                       : is_fixed_when(decider, false) && gate_by_jamming_all(g, unit);
    return cmb_signal_is_named(condition->left.signal) &&
           ((g->overflows && gate_by_constant(g, unit)) || gate_by_jamming(g, unit, true) ||
            gate_by_jamming(g, unit, false) || gate_by_constant(g, unit));
}

/* Whether a few of its results can add up to more than a jam outweighs. */
static bool has_huge_factor(const cmb_settings *settings)
{
    const cmb_arithmetic *unit = &settings->arithmetic;

    return settings->kind == CMB_ARITHMETIC && unit->op == CMB_OP_MUL &&
           CMB_MAX(llabs(unit->left.constant), llabs(unit->right.constant)) >= HUGE_VALUE >> 8;
}

/* One term of a sum, times a gate that is its sign. */
static const cmb_settings *gated_term(gater *g, const cmb_unit *unit, cmb_operand term, int32_t sign)
{
    cmb_settings product = {
        CMB_ARITHMETIC,
        .arithmetic = {term, {.constant = sign}, CMB_OP_MUL, unit->settings->arithmetic.output}};

    return replace_constant(g, unit, &product.arithmetic.right, 0) ? cmb_circuit_settings(g->cell, &product)
                                                                   : NULL;
}

/* No operand silences a sum. But wires add too, so each term can have a multiplier of its own. */
static bool gate_sum(gater *g, uint32_t number)
{
    cmb_unit unit = g->cell->units.items[number];
    cmb_arithmetic sum = unit.settings->arithmetic;
    bool has_right = sum.right.signal || sum.right.constant;
    const cmb_settings *left = gated_term(g, &unit, sum.left, 1);
    const cmb_settings *right =
        has_right ? gated_term(g, &unit, sum.right, sum.op == CMB_OP_ADD ? 1 : -1) : left;

    if (!left || !right)
        return false;
    g->cell->units.items[number].settings = left;
    if (!has_right)
        return true;
    cmb_unit *second = cmb_circuit_add_unit(g->cell, right, 0);

    second->cell = unit.cell;
    second->name = unit.name;
    for (int slot = 0; slot < 2; slot++) {
        second->in[slot] = unit.in[slot];
        second->out[slot] = unit.out[slot];
    }
    if (unit.held) {
        const cmb_settings **idle =
            cmb_arena_alloc(&g->cell->arena, (size_t)g->cell->cell.states, sizeof *idle);

        for (int state = 0; state < g->cell->cell.states; state++)
            idle[state] =
                cmb_circuit_settings(g->cell, &(cmb_settings){CMB_ARITHMETIC, .arithmetic.op = CMB_OP_MUL});
        second->held = idle;
    }
    return true;
}

static bool gate_arithmetic(gater *g, uint32_t number)
{
    cmb_unit *unit = &g->cell->units.items[number];
    cmb_settings settings = *unit->settings;
    cmb_arithmetic *formula = &settings.arithmetic;
    cmb_op op = formula->op;

    if (op == CMB_OP_ADD || op == CMB_OP_SUB)
        return gate_sum(g, number);
    if (op == CMB_OP_SHL && !formula->right.signal) {
        formula->right.constant = cmb_op_apply(op, 1, formula->right.constant);
        op = formula->op = CMB_OP_MUL;
    }
    int32_t absorbing = op == CMB_OP_OR ? -1 : 0;
    bool is_shift = op == CMB_OP_SHL || op == CMB_OP_SHR;

    if (op == CMB_OP_XOR || !((!is_shift && replace_constant(g, unit, &formula->right, absorbing)) ||
                              replace_constant(g, unit, &formula->left, op == CMB_OP_POW ? 1 : absorbing)))
        return false;
    unit->settings = cmb_circuit_settings(g->cell, &settings);
    return true;
}

static bool gate_unit(gater *g, uint32_t number, bool modern)
{
    cmb_unit *unit = &g->cell->units.items[number];
    cmb_kind kind = unit->settings->kind;

    if (kind == CMB_DECIDER && modern && gate_by_condition(g, number))
        return true;
    if (g->edited[number])
        return false;
    return kind == CMB_DECIDER ? gate_old_decider(g, unit)
                               : kind == CMB_ARITHMETIC && gate_arithmetic(g, number);
}

/* The units that the hold form overrides are the natural ones to gate, and deciders are the cheapest. */
static bool gate_all(gater *g, bool modern, cmb_diags *diags)
{
    enum { ROUNDS = 3 };

    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < g->units.count; i++) {
            const cmb_unit *unit = &g->cell->units.items[g->units.items[i]];
            int turn = unit->held ? 0 : unit->settings->kind == CMB_DECIDER ? 1 : 2;

            if (turn == round && feeds_itself(g, i))
                g->gated[i] = gate_unit(g, g->units.items[i], modern);
        }
    }
    for (size_t i = 0; i < g->units.count; i++) {
        if (g->gated[i] || !feeds_itself(g, i))
            continue;
        cmb_blame(diags, g->cell, g->units.items[i],
                  "is in a feedback loop that a switch cannot stop without a delay");
        return cmb_hint(
            diags, "put a decider in the loop, or export the board empty and load it with --setup-script");
    }
    return true;
}

bool cmb_gate_loops(cmb_world *world, bool modern, cmb_loop_gates *gates, cmb_diags *diags)
{
    gater g = {.world = world, .cell = world->circuit, .gates = gates};

    if (cmb_circuit_count_combinators(g.cell) > CMB_LIMIT_SWITCHED_COMBINATORS)
        return cmb_fail(diags, "the limit for a cell with a switch is %d combinators",
                        CMB_LIMIT_SWITCHED_COMBINATORS);
    for (uint32_t i = 0; i < g.cell->units.count; i++) {
        if (cmb_kind_is_combinator(g.cell->units.items[i].settings->kind))
            CMB_PUSH(g.units, i);
        g.overflows |= has_huge_factor(g.cell->units.items[i].settings);
    }
    g.gated = cmb_alloc(g.units.count, sizeof *g.gated);
    g.edited = cmb_alloc(g.cell->units.count, sizeof *g.edited);
    CMB_EACH (const cmb_edit, edit, world->edits)
        g.edited[edit->site.unit] = true;
    find_feeds(&g);
    bool ok = gate_all(&g, modern, diags);

    free(g.units.items);
    free(g.feeds);
    free(g.gated);
    free(g.edited);
    return ok;
}
