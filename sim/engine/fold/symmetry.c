#include "engine/fold/symmetry.h"

#include "base/limits.h"
#include "circuit/evaluate.h"
#include "circuit/hold.h"
#include "engine/observe.h"

/* A sum is a set whose "signals" number the cells around, and whose values are their weights. */
enum { REACH = CMB_LIMIT_WIRE_OFFSET, SIDE = 2 * REACH + 1, OWN_BIT = REACH * SIDE + REACH };
enum { BITS_WIRE, SUMS_WIRE, MOST_SUMS = 'Z' - 'A' };

typedef struct tile_folder {
    const cmb_circuit *tile;
    cmb_circuit *folded;
    cmb_drivers drivers;
    cmb_set *outputs; /* by unit: all that it gives */
    cmb_index sums;   /* number i is on the signal after i letters */
    cmb_set sum;
    bool failed;
} tile_folder;

static cmb_operand letter(tile_folder *f, uint32_t number)
{
    return (cmb_operand){cmb_signal_parse(&f->folded->signals, (char[]){(char)('A' + number), '\0'}), 0,
                         CMB_BOTH_WIRES};
}

/* The output of a decider that pays no heed to its input. */
static void fixed_output(tile_folder *f, const cmb_settings *settings, cmb_set *out)
{
    cmb_evaluator evaluator = {.signals = &f->tile->signals};
    cmb_set nothing = {0};

    CMB_EACH (const cmb_condition, condition, settings->decider.conditions)
        f->failed |= !cmb_signal_is_named(condition->left.signal) ||
                     condition->left.signal != condition->right.signal ||
                     condition->left.wires != condition->right.wires;
    CMB_EACH (const cmb_decider_output, output, settings->decider.outputs)
        f->failed |= output->copy || !cmb_signal_is_named(output->signal);
    f->failed |= settings->decider.else_outputs.count > 0 || cmb_settings_problem(settings);
    cmb_evaluate(&evaluator, settings, &(cmb_inputs){{&nothing, &nothing}, .connected = true}, out);
    cmb_evaluator_free(&evaluator);
}

static void find_output(tile_folder *f, const cmb_unit *unit, cmb_set *output)
{
    f->failed |= unit->settings->kind != CMB_DECIDER || !unit->held || !cmb_unit_has_input(unit) ||
                 cmb_settings_problem(unit->settings);
    if (f->failed)
        return;
    cmb_settings always = *unit->settings;
    cmb_operand any = {f->tile->cell.fields[0].signal, 0, CMB_BOTH_WIRES};
    cmb_condition holds = {any, any, CMB_CMP_EQ, false};

    always.decider.conditions.items = &holds;
    always.decider.conditions.count = 1;
    fixed_output(f, &always, output);
    fixed_output(f, unit->held[1], &f->sum);
    f->failed |= !cmb_set_equal(&f->sum, output);
    fixed_output(f, unit->held[0], &f->sum);
    f->failed |= f->sum.count > 0;
}

static void add_port(tile_folder *f, cmb_spot reader, cmb_port port, cmb_signal signal)
{
    if (port.wire == CMB_NONE)
        return;
    f->failed |= f->tile->wires.items[port.wire].scope != CMB_LOCAL;
    for (size_t i = f->drivers.first[port.wire]; i < f->drivers.first[port.wire + 1]; i++) {
        cmb_driver driver = f->drivers.items[i];
        cmb_rect from =
            cmb_site_cell(f->tile, (cmb_site){driver.unit, port.dx - driver.dx, port.dy - driver.dy});
        int64_t dx = from.x - reader.x, dy = from.y - reader.y;
        int32_t weight = cmb_set_get(&f->outputs[driver.unit], signal);

        f->failed |= weight && CMB_MAX(llabs(dx), llabs(dy)) > REACH;
        if (!f->failed)
            cmb_set_add(&f->sum, (cmb_signal)(OWN_BIT + dy * SIDE + dx), weight);
    }
}

/* The folded cell's operand for the sum at hand, which gets its adders if it is new. */
static cmb_operand take_sum(tile_folder *f)
{
    size_t known = f->sums.keys.count;
    uint32_t number =
        f->failed ? 0 : cmb_index_add(&f->sums, f->sum.items, f->sum.count * sizeof *f->sum.items);

    f->failed |= number >= MOST_SUMS;
    cmb_operand result = letter(f, f->failed ? 0 : number + 1);

    for (size_t i = 0; number == known && !f->failed && i < f->sum.count; i++) {
        cmb_entry term = f->sum.items[i];
        cmb_arithmetic weighing = {letter(f, 0), {0, term.value, CMB_BOTH_WIRES}, CMB_OP_MUL, result.signal};
        cmb_unit *adder =
            cmb_circuit_add_unit(f->folded, &(cmb_settings){CMB_ARITHMETIC, .arithmetic = weighing}, 0);

        adder->in[0] = (cmb_port){BITS_WIRE, (int32_t)(term.signal % SIDE) - REACH,
                                  (int32_t)(term.signal / SIDE) - REACH};
        adder->out[0].wire = SUMS_WIRE;
    }
    return result;
}

static cmb_operand fold_operand(tile_folder *f, const cmb_unit *unit, cmb_operand operand)
{
    f->failed |= !cmb_signal_is_named(operand.signal);
    f->sum.count = 0;
    for (int side = 0; side < 2; side++)
        add_port(f, unit->cell, operand.wires >> side & 1 ? unit->in[side] : CMB_NO_PORT, operand.signal);
    return take_sum(f);
}

static const cmb_settings *fold_decider(tile_folder *f, const cmb_unit *unit)
{
    cmb_decider_output bit = {letter(f, 0).signal, false, 1, CMB_BOTH_WIRES};
    cmb_settings settings = {CMB_DECIDER, .decider = {unit->settings->decider.era, .outputs = {&bit, 1}}};
    CMB_LIST(cmb_condition) conditions = {0};

    CMB_EACH (const cmb_condition, original, unit->settings->decider.conditions) {
        cmb_condition condition = *original;

        condition.left = fold_operand(f, unit, condition.left);
        if (condition.right.signal)
            condition.right = fold_operand(f, unit, condition.right);
        CMB_PUSH(conditions, condition);
    }
    settings.decider.conditions.items = conditions.items;
    settings.decider.conditions.count = conditions.count;
    const cmb_settings *folded = cmb_circuit_settings(f->folded, &settings);

    free(conditions.items);
    return folded;
}

/* Leaves the sum of one bit at hand. */
static void check_states(tile_folder *f)
{
    const cmb_cell *cell = &f->tile->cell;

    for (int i = 0; i < cmb_cell_count(cell) && !f->failed; i++) {
        cmb_field field = cmb_cell_nth_field(cell, i);

        f->sum.count = 0;
        add_port(f, cmb_cell_spot(cell, i), cmb_field_port(field), field.signal);
        f->failed |= f->sum.count != 1 || cmb_set_get(&f->sum, OWN_BIT) != 1;
    }
}

/* Each cell's state is the bit of a decider of its own, so counting them shows that it has no other. */
static void find_outputs(tile_folder *f)
{
    int deciders = 0;

    for (uint32_t i = 0; i < f->tile->units.count && !f->failed; i++) {
        const cmb_unit *unit = &f->tile->units.items[i];

        if (cmb_kind_has(unit->settings->kind, CMB_DRIVES) || unit->held) {
            find_output(f, unit, &f->outputs[i]);
            deciders++;
        }
    }
    f->failed |= deciders != cmb_cell_count(&f->tile->cell);
}

static void fold(tile_folder *f)
{
    cmb_circuit *folded = f->folded;
    const cmb_settings *decider = NULL;

    cmb_circuit_add_wire(folded, "bits", CMB_LOCAL, CMB_UNCOLORED);
    cmb_circuit_add_wire(folded, "sums", CMB_LOCAL, CMB_UNCOLORED);
    cmb_circuit_add_unit(folded, &(cmb_settings){.kind = CMB_DECIDER}, 0)->out[0].wire = BITS_WIRE;
    cmb_circuit_add_unit(folded, &(cmb_settings){.kind = CMB_LAMP}, 0);
    find_outputs(f);
    check_states(f);
    cmb_lamp lamp = {{take_sum(f), {.wires = CMB_BOTH_WIRES}, CMB_CMP_NE, false}, .conditional = true};

    for (uint32_t i = 0; i < f->tile->units.count && !f->failed; i++) {
        if (!f->tile->units.items[i].held)
            continue;
        const cmb_settings *own = fold_decider(f, &f->tile->units.items[i]);

        f->failed |= decider && own != decider;
        decider = own;
    }
    if (f->failed)
        return;
    folded->units.items[CMB_FOLDED_DECIDER].settings = decider;
    folded->units.items[CMB_FOLDED_LAMP].settings =
        cmb_circuit_settings(folded, &(cmb_settings){CMB_LAMP, .lamp = lamp});
    folded->units.items[CMB_FOLDED_DECIDER].in[0].wire = folded->units.items[CMB_FOLDED_LAMP].in[0].wire =
        SUMS_WIRE;
    folded->cell = (cmb_cell){.period = CMB_FOLDED_TICKS, .field_count = 1, .states = 2};
    folded->cell.fields[0] = (cmb_field){"bit", BITS_WIRE, letter(f, 0).signal, .states = 2};
    cmb_cell_finish(folded);
}

cmb_circuit *cmb_fold_circuit(const cmb_circuit *tile)
{
    if (cmb_cell_count(&tile->cell) == 1 || tile->cell.field_count != 1 || tile->cell.states != 2 ||
        tile->stops.count)
        return NULL;
    tile_folder f = {tile, cmb_circuit_new(), .outputs = cmb_alloc(tile->units.count, sizeof *f.outputs)};

    cmb_drivers_init(&f.drivers, tile);
    fold(&f);
    for (size_t i = 0; i < tile->units.count; i++)
        cmb_set_free(&f.outputs[i]);
    free(f.outputs);
    cmb_set_free(&f.sum);
    cmb_index_free(&f.sums);
    cmb_drivers_free(&f.drivers);
    if (!f.failed)
        return f.folded;
    cmb_circuit_free(f.folded);
    return NULL;
}
