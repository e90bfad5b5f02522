#include "cell/unknown_run.h"

#include <string.h>

/* What a remembered choice costs, besides its cases. */
enum { WORK_OF_A_MOMENT = 8 };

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

void cmb_unknown_run_init(cmb_unknown_run *run, const cmb_circuit *circuit, cmb_unknown_board *board)
{
    *run = (cmb_unknown_run){.circuit = circuit, .board = board, .evaluator = {.signals = &circuit->signals}};
    cmb_drivers_init(&run->drivers, circuit);
    cmb_influence_init(&run->influence, circuit, &run->drivers);
}

void cmb_unknown_run_free(cmb_unknown_run *run)
{
    cmb_drivers_free(&run->drivers);
    cmb_influence_free(&run->influence);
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

    cmb_evaluate(&e->run->evaluator, e->settings, &inputs, &e->run->scratch[2]);
    return number_of(e->run, &e->run->scratch[2]);
}

static cmb_choice apply(cmb_unknown_run *run, const cmb_settings *settings, const cmb_choice inputs[2])
{
    return cmb_choice_combine(run->board->logic, evaluate, &(unit_in_run){run, settings}, inputs[0],
                              inputs[1]);
}

static cmb_choice apply_held(cmb_unknown_run *run, const cmb_unit *unit, const cmb_choice inputs[2],
                             cmb_moment at)
{
    cmb_choice state = cmb_unknown_board_state(run->board, (int)at.loaded, at.x, at.y);
    cmb_choice *branches = cmb_alloc(state.count, sizeof *branches);

    for (size_t i = 0; i < state.count; i++) {
        const cmb_settings *form = unit->held[state.items[i].value];

        branches[i] = i > 0 && form == unit->held[state.items[i - 1].value] ? branches[i - 1]
                                                                            : apply(run, form, inputs);
    }
    cmb_choice output = cmb_choice_select(run->board->logic, state, branches);

    free(branches);
    return output;
}

static cmb_choice work_out_output(cmb_unknown_run *run, const cmb_unit *unit, cmb_moment at)
{
    cmb_choice inputs[2];

    if (at.tick == -run->circuit->cell.settle) {
        cmb_initial_output(unit->settings, true, &run->scratch[0]);
        return cmb_choice_fixed(run->board->logic, number_of(run, &run->scratch[0]));
    }
    for (int i = 0; i < 2; i++) {
        cmb_port port = unit->in[i];
        cmb_moment before = {at.loaded, at.tick - 1, at.x + port.dx, at.y + port.dy};

        inputs[i] = port.wire == CMB_NONE ? cmb_choice_fixed(run->board->logic, 0)
                                          : cmb_unknown_run_wire(run, port.wire, before);
    }
    return unit->held && at.tick <= 0 ? apply_held(run, unit, inputs, at)
                                      : apply(run, unit->settings, inputs);
}

static uint32_t keep_relevant(void *context, uint32_t wire, uint32_t number)
{
    cmb_unknown_run *run = context;
    cmb_set *set = set_of(run, number, 0);
    size_t kept = 0;

    for (size_t i = 0; i < set->count; i++) {
        if (cmb_influence_covers(&run->influence, wire, set->items[i].signal))
            set->items[kept++] = set->items[i];
    }
    set->count = kept;
    return number_of(run, set);
}

cmb_choice cmb_unknown_run_output(cmb_unknown_run *run, uint32_t unit, uint32_t wire, cmb_moment at)
{
    cmb_logic *logic = run->board->logic;
    moment_key key = {unit, at};
    cmb_choice output;

    if (!run->influence.units[unit] || !cmb_logic_spend(logic, WORK_OF_A_MOMENT))
        return cmb_choice_fixed(logic, 0);
    if (!cmb_choice_recall(&run->outputs, &key, sizeof key, &output)) {
        output = work_out_output(run, &run->circuit->units.items[unit], at);
        output = cmb_choice_if(logic, cmb_unknown_board_contains(run->board, at.x, at.y), output);
        cmb_choice_remember(&run->outputs, &key, sizeof key, output);
    }
    return cmb_choice_map(logic, keep_relevant, run, wire, output);
}

static uint32_t add_sets(void *run, uint32_t a, uint32_t b)
{
    if (a == 0 || b == 0)
        return a + b;
    cmb_set *sum = set_of(run, a, 0);

    cmb_set_add_all(sum, set_of(run, b, 1));
    return number_of(run, sum);
}

cmb_choice cmb_unknown_run_wire(cmb_unknown_run *run, uint32_t wire, cmb_moment at)
{
    cmb_logic *logic = run->board->logic;
    int64_t fact[] = {wire, at.tick};
    int period = run->circuit->cell.period;

    if (cmb_index_find(&run->advanced, fact, sizeof fact) != CMB_NONE)
        at = (cmb_moment){at.loaded + (at.tick + period - 1) / period, 0, at.x, at.y};
    moment_key key = {wire, at};
    cmb_choice sum = cmb_choice_fixed(logic, 0);

    if (run->circuit->wires.items[wire].scope != CMB_LOCAL || logic->exhausted ||
        cmb_choice_recall(&run->wires, &key, sizeof key, &sum))
        return sum;
    for (size_t i = run->drivers.first[wire]; i < run->drivers.first[wire + 1]; i++) {
        cmb_driver driver = run->drivers.items[i];
        cmb_moment there = {at.loaded, at.tick, at.x - driver.dx, at.y - driver.dy};

        sum = cmb_choice_combine(logic, add_sets, run, cmb_unknown_run_output(run, driver.unit, wire, there),
                                 sum);
    }
    return cmb_choice_remember(&run->wires, &key, sizeof key, sum);
}

static uint32_t read_field(void *context, uint32_t number, uint32_t set)
{
    cmb_unknown_run *run = context;
    const cmb_field *field = &run->circuit->cell.fields[number];
    uint32_t value = (uint32_t)cmb_set_get(set_of(run, set, 0), field->signal);

    return CMB_MIN(value, (uint32_t)field->states - 1);
}

cmb_choice cmb_unknown_run_field(cmb_unknown_run *run, int field, cmb_moment at)
{
    cmb_choice wire = cmb_unknown_run_wire(run, run->circuit->cell.fields[field].wire, at);

    return cmb_choice_map(run->board->logic, read_field, run, (uint32_t)field, wire);
}

void cmb_unknown_run_learn(cmb_unknown_run *run, uint32_t wire, int64_t tick)
{
    int64_t fact[] = {wire, tick};

    cmb_index_add(&run->advanced, fact, sizeof fact);
}
