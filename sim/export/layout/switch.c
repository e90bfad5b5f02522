#include "export/layout/switch.h"

#include <string.h>

#include "circuit/evaluate.h"
#include "export/layout/floor.h"
#include "export/layout/gate.h"
#include "run/cells.h"

/* The signals on the bus. All but AGE are 1 or absent. */
#define ON "S"         /* the switch is on */
#define AGE "K"        /* ticks since the board was built, until it has settled */
#define YOUNG "W"      /* it has not settled yet, so the switch must wait */
#define RUNNING "R"    /* the gates are to open */
#define HELD "H"       /* they are to close */
#define CORRECTING "T" /* HELD, a tick later */

/* What one unit of every cell adds to a wire while the board is held. */
typedef struct correction {
    cmb_port out[2];
    cmb_signal signal;
} correction;

typedef struct switcher {
    cmb_world *world;
    cmb_circuit *cell;
    cmb_sim *settled; /* the cell as it was, just released from its hold form */
    cmb_loop_gates gates;
    uint32_t bus;
    size_t own_count;      /* the cell's units, before the switch's */
    cmb_index corrections; /* numbered like the units that follow those */
    CMB_LIST(int32_t) amounts;
    cmb_evaluator evaluator;
    cmb_set inputs[2], got, wanted;
} switcher;

static cmb_settings product(cmb_circuit *circuit, const char *factor, int32_t value, cmb_signal signal)
{
    cmb_operand left = {cmb_signal_parse(&circuit->signals, factor), 0, CMB_BOTH_WIRES};

    return (cmb_settings){
        CMB_ARITHMETIC,
        .arithmetic = {left, {.constant = value, .wires = CMB_BOTH_WIRES}, CMB_OP_MUL, signal}};
}

static void add_driver(switcher *s, const char *name, cmb_settings settings, const cmb_port out[2])
{
    cmb_unit *unit = cmb_circuit_add_unit(s->cell, &settings, 0);

    unit->name = name;
    unit->in[0].wire = s->bus;
    unit->out[0] = out[0];
    unit->out[1] = out[1];
}

static void add_gate_drivers(switcher *s)
{
    CMB_EACH (const cmb_loop_gate, gate, s->gates) {
        const cmb_port out[] = {gate->port, CMB_NO_PORT};

        if (gate->held)
            add_driver(s, "stops the cell", product(s->cell, HELD, gate->held, gate->signal), out);
        if (gate->running)
            add_driver(s, "lets the cell run", product(s->cell, RUNNING, gate->running, gate->signal), out);
    }
}

/* What a port carries while the switch is off. */
static void read_held_port(switcher *s, cmb_port port, int64_t x, int64_t y, cmb_set *out)
{
    cmb_sim_port(s->settled, port, x, y, out);
    CMB_EACH (const cmb_loop_gate, gate, s->gates) {
        if (gate->port.wire == port.wire && gate->held &&
            cmb_grid_contains(s->world->grid, x + port.dx - gate->port.dx, y + port.dy - gate->port.dy))
            cmb_set_add(out, gate->signal, gate->held);
    }
}

static void add_amount(switcher *s, const cmb_unit *unit, cmb_signal signal, int32_t amount)
{
    correction key = {{unit->out[0], unit->out[1]}, signal};
    uint32_t number = cmb_index_add(&s->corrections, &key, sizeof key);

    if (number == s->amounts.count)
        CMB_PUSH(s->amounts, 0);
    s->amounts.items[number] = cmb_add(s->amounts.items[number], amount);
}

/* Cells that share wires have many signals, and a correction for each would outnumber the cells' own units.
 * So a gated decider that is to give all its outputs gets "or GATE != 0" instead. */
static bool hold_by_condition(switcher *s, cmb_site site, const cmb_inputs *inputs)
{
    cmb_settings settings = *cmb_world_unheld_settings(s->world, site);
    size_t count = settings.kind == CMB_DECIDER ? settings.decider.conditions.count : 0;
    bool is_gated = false;

    CMB_EACH (const cmb_loop_gate, gate, s->gates)
        is_gated |= count > 1 && gate->held == 1 &&
                    gate->signal == settings.decider.conditions.items[count - 1].left.signal;
    if (!is_gated)
        return false;
    cmb_condition *conditions = cmb_alloc(count + 1, sizeof *conditions);
    cmb_set output = {0};

    memcpy(conditions, settings.decider.conditions.items, count * sizeof *conditions);
    conditions[count] =
        (cmb_condition){conditions[count - 1].left, conditions[count - 1].right, CMB_CMP_NE, false};
    settings.decider.conditions.items = conditions;
    settings.decider.conditions.count++;
    const cmb_settings *held = cmb_circuit_settings(s->cell, &settings);

    cmb_evaluate(&s->evaluator, held, inputs, &output);
    bool suits = cmb_set_equal(&output, &s->wanted);

    if (suits)
        cmb_world_edit(s->world, site, held);
    cmb_set_free(&output);
    free(conditions);
    return suits;
}

/* Makes up the difference between what the hold form has the unit emit and what it will. */
static void correct_unit(switcher *s, cmb_site site)
{
    const cmb_unit *unit = &s->cell->units.items[site.unit];
    cmb_inputs inputs = {{&s->inputs[0], &s->inputs[1]}, .connected = cmb_unit_has_input(unit)};

    if ((unit->out[0].wire == CMB_NONE && unit->out[1].wire == CMB_NONE) || !cmb_world_has(s->world, site))
        return;
    for (int slot = 0; slot < 2; slot++)
        read_held_port(s, unit->in[slot], site.x, site.y, &s->inputs[slot]);
    cmb_evaluate(&s->evaluator, cmb_world_unheld_settings(s->world, site), &inputs, &s->got);
    s->wanted.count = 0;
    if (site.unit < s->settled->world.circuit->units.count)
        cmb_sim_output(s->settled, site, &s->wanted);
    if (s->wanted.count && cmb_cell_count(&s->cell->cell) > 1 && hold_by_condition(s, site, &inputs))
        return;
    CMB_EACH (const cmb_entry, entry, s->got)
        cmb_set_add(&s->wanted, entry->signal, cmb_op_apply(CMB_OP_SUB, 0, entry->value));
    CMB_EACH (const cmb_entry, entry, s->wanted)
        add_amount(s, unit, entry->signal, entry->value);
}

static void correct_tile(switcher *s, int64_t x, int64_t y)
{
    for (uint32_t unit = 0; unit < s->own_count; unit++)
        correct_unit(s, (cmb_site){unit, x, y});
    for (size_t i = 0; i < s->amounts.count; i++) {
        const correction *key = (const void *)s->corrections.keys.items[i].bytes;
        cmb_site site = {(uint32_t)(s->own_count + i), x, y};
        cmb_settings settings = product(s->cell, CORRECTING, s->amounts.items[i], key->signal);

        if (site.unit == s->cell->units.count)
            add_driver(s, "holds the pattern", product(s->cell, CORRECTING, 0, key->signal), key->out);
        if (s->amounts.items[i])
            cmb_world_edit(s->world, site, cmb_circuit_settings(s->cell, &settings));
        s->amounts.items[i] = 0;
    }
}

static cmb_sim *settle(const cmb_world *world, const cmb_board *board, cmb_diags *diags)
{
    cmb_sim *sim =
        cmb_sim_new(cmb_circuit_copy(world->circuit), cmb_world_board(world), NULL, NULL, world->seed, diags);

    if (!sim)
        return NULL;
    CMB_EACH (const cmb_edit, edit, world->edits)
        cmb_sim_edit(sim, edit->site, edit->settings);
    if (cmb_sim_load(sim, board, diags))
        return sim;
    cmb_sim_free(sim);
    return NULL;
}

bool cmb_switch_add_to_cell(cmb_world *world, const cmb_board *board, bool modern, uint32_t *bus,
                            cmb_diags *diags)
{
    switcher s = {world, world->circuit, settle(world, board, diags),
                  .evaluator.signals = &world->circuit->signals};
    bool ok = s.settled && cmb_gate_loops(world, modern, &s.gates, diags);

    if (ok) {
        *bus = s.bus = cmb_circuit_add_wire(s.cell, CMB_SWITCH_NAME, CMB_BOARD, CMB_RED);
        s.own_count = s.cell->units.count;
        for (int64_t tile = 0; tile < world->grid.width * world->grid.height; tile++)
            correct_tile(&s, tile % world->grid.width, tile / world->grid.width);
        add_gate_drivers(&s);
    }
    cmb_sim_free(s.settled);
    free(s.gates.items);
    free(s.amounts.items);
    cmb_index_free(&s.corrections);
    cmb_evaluator_free(&s.evaluator);
    cmb_set_free(&s.inputs[0]);
    cmb_set_free(&s.inputs[1]);
    cmb_set_free(&s.got);
    cmb_set_free(&s.wanted);
    return ok;
}

static cmb_unit *add_on_bus(cmb_circuit *board, uint32_t bus, cmb_settings settings, const char *name,
                            cmb_point at)
{
    cmb_unit *unit = cmb_circuit_add_unit(board, &settings, 0);

    unit->name = name;
    unit->placed = true;
    unit->position = at;
    unit->out[0].wire = bus;
    if (cmb_kind_is_combinator(settings.kind))
        unit->in[0].wire = bus;
    return unit;
}

static cmb_operand operand(cmb_circuit *board, const char *signal, int32_t constant)
{
    return (cmb_operand){cmb_signal_parse(&board->signals, signal), constant, CMB_BOTH_WIRES};
}

static void add_test(cmb_circuit *board, uint32_t bus, cmb_condition condition, const char *result,
                     const char *name, cmb_point at)
{
    cmb_decider_output output = {cmb_signal_parse(&board->signals, result), false, 1, CMB_BOTH_WIRES};

    add_on_bus(
        board, bus,
        (cmb_settings){CMB_DECIDER, .decider = {.conditions = {&condition, 1}, .outputs = {&output, 1}}},
        name, at);
}

uint32_t cmb_switch_add_to_board(cmb_circuit *board, uint32_t bus, const cmb_cell *cell)
{
    cmb_rect all = cmb_circuit_footprint(board);
    double x = (double)all.x + 0.5, y = (double)all.y - 2;
    cmb_operand on = operand(board, ON, 0), young = operand(board, YOUNG, 0), age = operand(board, AGE, 0);
    cmb_operand settled = operand(board, "", cell->settle + cell->period + 2);
    cmb_slot slot = {on.signal, 1, 1};
    cmb_section section = {{&slot, 1}, .multiplier = 1, .active = true};

    add_test(board, bus, (cmb_condition){on, young, CMB_CMP_LE, false}, HELD, "held", (cmb_point){x + 2, y});
    add_test(board, bus, (cmb_condition){on, young, CMB_CMP_GT, false}, RUNNING, "running",
             (cmb_point){x + 3, y});
    add_on_bus(board, bus, product(board, HELD, 1, cmb_signal_parse(&board->signals, CORRECTING)), "was held",
               (cmb_point){x + 4, y});
    add_test(board, bus, (cmb_condition){age, settled, CMB_CMP_LT, false}, YOUNG, "just built",
             (cmb_point){x + 5, y});
    add_on_bus(board, bus, (cmb_settings){CMB_ARITHMETIC, .arithmetic = {age, young, CMB_OP_ADD, age.signal}},
               "age", (cmb_point){x + 6, y});
    add_on_bus(board, bus, (cmb_settings){CMB_CONSTANT, .constant = {.sections = {&section, 1}}},
               CMB_SWITCH_NAME, (cmb_point){x, y - 0.5})
        ->description = "Off holds the pattern. On runs it.";
    return (uint32_t)board->units.count - 1;
}
