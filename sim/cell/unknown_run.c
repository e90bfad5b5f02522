#include "cell/unknown_run.h"

#include <string.h>

/* What a remembered choice costs, besides its cases. */
enum { WORK_OF_A_MOMENT = 8, FEWEST_LISTED_CONDITIONS = 16 };

typedef struct moment_key {
    int64_t subject;
    cmb_moment at;
} moment_key;

static uint32_t number_of(cmb_unknown_run *run, const cmb_set *set)
{
    cmb_logic_spend(run->board->logic, set->count / 2);
    return set->count ? cmb_index_add(&run->sets, set->items, set->count * sizeof *set->items) + 1 : 0;
}

static cmb_set *set_of(cmb_unknown_run *run, uint32_t number, int scratch)
{
    cmb_set *set = &run->scratch[scratch];

    set->count = 0;
    if (number) {
        const cmb_index_key *key = &run->sets.keys.items[number - 1];

        CMB_RESERVE(*set, key->length / sizeof *set->items);
        memcpy(set->items, key->bytes, key->length);
        set->count = key->length / sizeof *set->items;
    }
    return set;
}

static bool may_emit(const cmb_circuit *circuit, uint32_t number, const cmb_wire_view *view)
{
    const cmb_unit *unit = &circuit->units.items[number];
    cmb_reads reads = {0};
    bool emits = false;

    for (int form = 0; !emits && cmb_unit_form(circuit, unit, form); form++) {
        for (size_t i = 0; !emits && i < view->signals.count; i++)
            emits = cmb_lowered_reads(&cmb_unit_form(circuit, unit, form)->lowered, view->signals.items[i],
                                      &reads);
    }
    free(reads.items);
    return emits;
}

/* The view of these signals, whose values mean nothing, that a cell of tile (0, 0) has through a port. */
static uint32_t add_view(cmb_unknown_run *run, cmb_spot reader, cmb_port port, const cmb_set *signals)
{
    if (port.wire == CMB_NONE || signals->count == 0)
        return CMB_NONE;
    cmb_signal *key = cmb_arena_alloc(&run->view_index.arena, signals->count + 1, sizeof *key);
    bool all = cmb_set_get(signals, CMB_SIGNAL_EACH);
    size_t count = all ? 1 : signals->count;

    key[0] = port.wire;
    for (size_t i = 0; i < count; i++)
        key[i + 1] = all ? CMB_SIGNAL_EACH : signals->items[i].signal;
    uint32_t number = cmb_index_add(&run->view_index, key, (count + 1) * sizeof *key);

    if (number == run->views.count) {
        CMB_PUSH(run->views, (cmb_wire_view){port.wire, .signals = {key + 1, count}});
        for (size_t i = run->drivers.first[port.wire]; i < run->drivers.first[port.wire + 1]; i++) {
            if (cmb_logic_spend(run->board->logic, count) &&
                may_emit(run->circuit, run->drivers.items[i].unit, &run->views.items[number]))
                CMB_PUSH(run->views.items[number].drivers, run->drivers.items[i]);
        }
    }
    cmb_rect tile = cmb_cells_of(&run->circuit->cell, (cmb_rect){-port.dx, -port.dy, 1, 1});

    CMB_PUSH(run->views.items[number].readers, (cmb_offset){(int)tile.x + reader.x, (int)tile.y + reader.y});
    return number;
}

static bool is_plain_list(const cmb_settings *settings)
{
    bool plain = settings->kind == CMB_DECIDER && settings->decider.else_outputs.count == 0;

    for (size_t i = 0; plain && i < settings->decider.conditions.count; i++) {
        const cmb_condition *condition = &settings->decider.conditions.items[i];

        plain = cmb_signal_is_named(condition->left.signal) &&
                !cmb_signal_is_wildcard(condition->right.signal) && condition->comparator != CMB_CMP_INVALID;
    }
    for (size_t i = 0; plain && i < settings->decider.outputs.count; i++)
        plain = cmb_signal_is_named(settings->decider.outputs.items[i].signal) &&
                !settings->decider.outputs.items[i].copy;
    return plain;
}

/* A rule table's decider reads so many signals that their combinations are too many to evaluate. */
static bool is_listed(const cmb_circuit *circuit, const cmb_unit *unit)
{
    for (int form = 0; cmb_unit_form(circuit, unit, form); form++) {
        if (!is_plain_list(cmb_unit_form(circuit, unit, form)))
            return false;
    }
    return unit->settings->decider.conditions.count >= FEWEST_LISTED_CONDITIONS;
}

static void add_input_view(cmb_unknown_run *run, uint32_t number, int side)
{
    const cmb_unit *unit = &run->circuit->units.items[number];
    cmb_set *signals = set_of(run, 0, 0);
    cmb_reads reads = {0};

    for (int form = 0; run->influence.units[number] && cmb_unit_form(run->circuit, unit, form); form++) {
        cmb_lowered_reads(&cmb_unit_form(run->circuit, unit, form)->lowered, CMB_SIGNAL_EACH, &reads);
        CMB_EACH (const cmb_read, read, reads)
            cmb_set_add(signals, read->signal, (int32_t)(read->wires >> side & 1));
    }
    free(reads.items);
    run->is_listed[number] = is_listed(run->circuit, unit);
    for (size_t i = 0; run->is_listed[number] && i < signals->count; i++)
        add_view(run, unit->cell, unit->in[side], &(cmb_set){&signals->items[i], 1, 1});
    run->input_views[number][side] =
        run->is_listed[number] ? CMB_NONE : add_view(run, unit->cell, unit->in[side], signals);
}

void cmb_unknown_run_init(cmb_unknown_run *run, const cmb_circuit *circuit, cmb_unknown_board *board)
{
    *run = (cmb_unknown_run){.circuit = circuit, .board = board, .evaluator = {.signals = &circuit->signals}};
    cmb_drivers_init(&run->drivers, circuit);
    cmb_influence_init(&run->influence, circuit, &run->drivers);
    int cells = cmb_cell_count(&circuit->cell);

    run->field_views = cmb_alloc((size_t)cells * (size_t)circuit->cell.field_count, sizeof *run->field_views);
    for (int i = 0; i < cells * circuit->cell.field_count; i++) {
        cmb_field field = cmb_cell_nth_field(&circuit->cell, i);

        run->field_views[i] = add_view(run, cmb_cell_spot(&circuit->cell, i % cells), cmb_field_port(field),
                                       &(cmb_set){&(cmb_entry){field.signal, 1}, 1, 1});
    }
    run->input_views = cmb_alloc(circuit->units.count, sizeof *run->input_views);
    run->is_listed = cmb_alloc(circuit->units.count, sizeof *run->is_listed);
    for (uint32_t i = 0; i < 2 * circuit->units.count; i++)
        add_input_view(run, i / 2, (int)(i % 2));
}

void cmb_unknown_run_free(cmb_unknown_run *run)
{
    cmb_drivers_free(&run->drivers);
    cmb_influence_free(&run->influence);
    CMB_EACH (cmb_wire_view, view, run->views) {
        free(view->drivers.items);
        free(view->readers.items);
    }
    free(run->views.items);
    free(run->input_views);
    free(run->is_listed);
    free(run->field_views);
    cmb_index_free(&run->view_index);
    cmb_index_free(&run->sets);
    cmb_index_free(&run->advanced);
    cmb_choice_memo_free(&run->wires);
    cmb_choice_memo_free(&run->outputs);
    cmb_evaluator_free(&run->evaluator);
    for (size_t i = 0; i < CMB_COUNT(run->scratch); i++)
        cmb_set_free(&run->scratch[i]);
}

typedef struct unit_in_run {
    cmb_unknown_run *run;
    const cmb_settings *settings;
} unit_in_run;

static uint32_t evaluate(void *context, uint32_t first, uint32_t second)
{
    const unit_in_run *e = context;
    cmb_inputs inputs = {{set_of(e->run, first, 0), set_of(e->run, second, 1)}, .connected = true};

    cmb_logic_spend(e->run->board->logic,
                    e->settings->kind == CMB_DECIDER ? e->settings->decider.conditions.count / 16 : 0);
    cmb_evaluate(&e->run->evaluator, e->settings, &inputs, &e->run->scratch[2]);
    return number_of(e->run, &e->run->scratch[2]);
}

static uint32_t value_in_set(void *run, uint32_t signal, uint32_t set)
{
    return (uint32_t)cmb_set_get(set_of(run, set, 0), signal);
}

static uint32_t add_values(void *unused, uint32_t a, uint32_t b)
{
    (void)unused;
    return a + b;
}

static uint32_t compare_values(void *comparator, uint32_t a, uint32_t b)
{
    return cmb_compare(*(cmb_comparator *)comparator, (int32_t)a, (int32_t)b);
}

static cmb_choice read_view(cmb_unknown_run *run, uint32_t view, cmb_port port, cmb_moment at)
{
    if (view == CMB_NONE)
        return cmb_choice_fixed(run->board->logic, 0);
    return cmb_unknown_run_wire(run, view,
                                (cmb_moment){at.loaded, at.tick - 1, at.x + port.dx, at.y + port.dy});
}

static cmb_choice read_operand(cmb_unknown_run *run, const cmb_unit *unit, cmb_operand operand, cmb_moment at)
{
    cmb_logic *logic = run->board->logic;
    cmb_choice sum = cmb_choice_fixed(logic, operand.signal ? 0 : (uint32_t)operand.constant);

    for (int side = 0; side < 2 && operand.signal; side++) {
        cmb_signal key[] = {unit->in[side].wire, operand.signal};
        uint32_t view =
            operand.wires >> side & 1 ? cmb_index_find(&run->view_index, key, sizeof key) : CMB_NONE;
        cmb_choice wire = read_view(run, view, unit->in[side], at);

        sum = cmb_choice_combine(logic, add_values, NULL, sum,
                                 cmb_choice_map(logic, value_in_set, run, operand.signal, wire));
    }
    return sum;
}

static cmb_choice apply_list(cmb_unknown_run *run, const cmb_unit *unit, const cmb_decider *decider,
                             cmb_moment at)
{
    cmb_logic *logic = run->board->logic;
    cmb_literal any = CMB_FALSE, group = CMB_FALSE;
    cmb_choice_memo verdicts = {0};

    CMB_EACH (const cmb_condition, condition, decider->conditions) {
        cmb_operand left = condition->left, right = condition->right;
        cmb_comparator comparator = condition->comparator;
        uint32_t key[] = {left.signal,  left.wires,  comparator,
                          right.signal, right.wires, (uint32_t)right.constant};
        cmb_choice verdict;

        if (!cmb_choice_recall(&verdicts, key, sizeof key, &verdict)) {
            cmb_choice first = read_operand(run, unit, left, at);

            verdict = cmb_choice_combine(logic, compare_values, &comparator, first,
                                         read_operand(run, unit, right, at));
            cmb_choice_remember(&verdicts, key, sizeof key, verdict);
        }
        if (condition == decider->conditions.items || !condition->and_previous) {
            any = cmb_logic_or(logic, any, group);
            group = CMB_TRUE;
        }
        group = cmb_logic_and(logic, group, cmb_choice_is(verdict, true));
    }
    cmb_choice_memo_free(&verdicts);
    cmb_set *outputs = set_of(run, 0, 0);

    CMB_EACH (const cmb_decider_output, output, decider->outputs)
        cmb_set_add(outputs, output->signal, output->constant);
    return cmb_choice_if(logic, cmb_logic_or(logic, any, group),
                         cmb_choice_fixed(logic, number_of(run, outputs)));
}

static cmb_choice apply(cmb_unknown_run *run, uint32_t number, const cmb_settings *settings, cmb_moment at)
{
    const cmb_unit *unit = &run->circuit->units.items[number];
    cmb_choice inputs[2];

    if (run->is_listed[number])
        return apply_list(run, unit, &settings->decider, at);
    for (int i = 0; i < 2; i++)
        inputs[i] = read_view(run, run->input_views[number][i], unit->in[i], at);
    return cmb_choice_combine(run->board->logic, evaluate, &(unit_in_run){run, settings}, inputs[0],
                              inputs[1]);
}

static cmb_choice apply_held(cmb_unknown_run *run, uint32_t number, cmb_choice state, cmb_moment at)
{
    const cmb_unit *unit = &run->circuit->units.items[number];
    cmb_choice *branches = cmb_alloc(state.count, sizeof *branches);

    for (size_t i = 0; i < state.count; i++) {
        const cmb_settings *form = unit->held[state.items[i].value];

        branches[i] = i > 0 && form == unit->held[state.items[i - 1].value] ? branches[i - 1]
                                                                            : apply(run, number, form, at);
    }
    cmb_choice output = cmb_choice_select(run->board->logic, state, branches);

    free(branches);
    return output;
}

static cmb_choice work_out_output(cmb_unknown_run *run, uint32_t number, cmb_rect cell, cmb_moment at)
{
    const cmb_unit *unit = &run->circuit->units.items[number];

    if (at.tick == -run->circuit->cell.settle) {
        cmb_initial_output(unit->settings, true, &run->scratch[0]);
        return cmb_choice_fixed(run->board->logic, number_of(run, &run->scratch[0]));
    }
    if (!unit->held || at.tick > 0)
        return apply(run, number, unit->settings, at);
    return apply_held(run, number, cmb_unknown_board_state(run->board, (int)at.loaded, cell.x, cell.y), at);
}

static bool is_in_view(const cmb_unknown_run *run, const cmb_wire_view *view, cmb_signal signal)
{
    for (size_t i = 0; i < view->signals.count; i++) {
        if (view->signals.items[i] == signal || view->signals.items[i] == CMB_SIGNAL_EACH)
            return cmb_influence_covers(&run->influence, view->wire, signal);
    }
    return false;
}

static uint32_t keep_relevant(void *context, uint32_t view, uint32_t number)
{
    cmb_unknown_run *run = context;
    cmb_set *set = set_of(run, number, 0);
    size_t kept = 0;

    for (size_t i = 0; i < set->count; i++) {
        if (is_in_view(run, &run->views.items[view], set->items[i].signal))
            set->items[kept++] = set->items[i];
    }
    set->count = kept;
    return number_of(run, set);
}

static cmb_moment after_learning(const cmb_unknown_run *run, uint32_t subject, cmb_moment at)
{
    int64_t fact[] = {subject, at.tick};
    int period = run->circuit->cell.period;

    if (cmb_index_find(&run->advanced, fact, sizeof fact) == CMB_NONE)
        return at;
    return (cmb_moment){at.loaded + (at.tick + period - 1) / period, 0, at.x, at.y};
}

cmb_choice cmb_unknown_run_output(cmb_unknown_run *run, uint32_t unit, uint32_t view, cmb_moment at)
{
    cmb_logic *logic = run->board->logic;

    at = after_learning(run, (uint32_t)run->views.count + unit, at);
    moment_key key = {unit, at};
    cmb_choice output;

    if (!run->influence.units[unit] || !cmb_logic_spend(logic, WORK_OF_A_MOMENT))
        return cmb_choice_fixed(logic, 0);
    if (!cmb_choice_recall(&run->outputs, &key, sizeof key, &output)) {
        cmb_rect cell = cmb_site_cell(run->circuit, (cmb_site){unit, at.x, at.y});

        output = work_out_output(run, unit, cell, at);
        output = cmb_choice_if(logic, cmb_unknown_board_contains(run->board, cell.x, cell.y), output);
        cmb_choice_remember(&run->outputs, &key, sizeof key, output);
    }
    return view == CMB_NONE ? output : cmb_choice_map(logic, keep_relevant, run, view, output);
}

static uint32_t add_sets(void *run, uint32_t a, uint32_t b)
{
    if (a == 0 || b == 0)
        return a + b;
    cmb_set *sum = set_of(run, a, 0);

    cmb_set_add_all(sum, set_of(run, b, 1));
    return number_of(run, sum);
}

cmb_choice cmb_unknown_run_wire(cmb_unknown_run *run, uint32_t view, cmb_moment at)
{
    const cmb_wire_view *seen = &run->views.items[view];
    cmb_logic *logic = run->board->logic;

    at = after_learning(run, view, at);
    moment_key key = {view, at};
    cmb_choice sum = cmb_choice_fixed(logic, 0);

    if (run->circuit->wires.items[seen->wire].scope != CMB_LOCAL || logic->exhausted ||
        cmb_choice_recall(&run->wires, &key, sizeof key, &sum))
        return sum;
    CMB_EACH (const cmb_driver, driver, seen->drivers) {
        cmb_moment there = {at.loaded, at.tick, at.x - driver->dx, at.y - driver->dy};

        sum = cmb_choice_combine(logic, add_sets, run, cmb_unknown_run_output(run, driver->unit, view, there),
                                 sum);
    }
    return cmb_choice_remember(&run->wires, &key, sizeof key, sum);
}

static uint32_t read_field(void *context, uint32_t number, uint32_t set)
{
    cmb_unknown_run *run = context;
    cmb_field field = cmb_cell_nth_field(&run->circuit->cell, (int)number);
    uint32_t value = (uint32_t)cmb_set_get(set_of(run, set, 0), field.signal);

    return CMB_MIN(value, (uint32_t)field.states - 1);
}

cmb_choice cmb_unknown_run_field(cmb_unknown_run *run, int field, cmb_moment at)
{
    cmb_field where = cmb_cell_nth_field(&run->circuit->cell, field);
    cmb_choice wire = cmb_unknown_run_wire(
        run, run->field_views[field], (cmb_moment){at.loaded, at.tick, at.x + where.dx, at.y + where.dy});

    return cmb_choice_map(run->board->logic, read_field, run, (uint32_t)field, wire);
}

void cmb_unknown_run_learn(cmb_unknown_run *run, uint32_t subject, int64_t tick)
{
    int64_t fact[] = {subject, tick};

    cmb_index_add(&run->advanced, fact, sizeof fact);
}
